//! The menu in which the table's columns are chosen.

use egui::{Align, Label, Layout, RichText, Ui};

use super::column::Column;
use super::options::Options;
use crate::gui::theme::font;
use crate::gui::widgets::{MOST_CHOICES, Widgets, picker};

/// `extensions` are those of the devices in view, which the catalogue may not know.
pub fn show(ui: &mut Ui, options: &mut Options, extensions: &[String]) {
    picker(&ui.action_button("Columns…"), "A badge, extension, limit or figure", |ui, filter| {
        let chosen: Vec<Column> = options.chosen_columns().collect();
        let choices = Column::choices(extensions);
        let mut fitting: Vec<Column> =
            choices.filter(|it| filter.search.fits(&[&it.title(), &it.name()])).collect();
        // Those that the menu opened with come first. Sorting by what is ticked now would move them under the pointer.
        let id = ui.scope_id().with("first");
        let kept: Option<(u64, Vec<Column>)> = ui.data(|data| data.get_temp(id));
        let now = ui.ctx().cumulative_pass_nr();
        let first = kept.filter(|(pass, _)| now <= pass + 1).map_or(chosen.clone(), |(_, first)| first);
        let names: Vec<String> = first.iter().map(Column::name).collect();
        fitting.sort_by_cached_key(|it| !names.contains(&it.name()));
        ui.data_mut(|data| data.insert_temp(id, (now, first)));

        if fitting.is_empty() {
            ui.aside("Nothing matches.");
        }
        for (index, column) in fitting.iter().take(MOST_CHOICES).enumerate() {
            ui.horizontal(|ui| {
                let mut is_chosen = chosen.contains(column);
                if ui.check(&mut is_chosen, &column.title()).changed() || filter.submitted && index == 0 {
                    options.toggle(column);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(10.0);
                    ui.add(Label::new(RichText::new(column.kind()).font(font::SMALL).weak()).truncate());
                });
            });
        }
    });
}
