//! A bar chart for each chosen figure. They all fit in the view, so that one picture holds them.

use egui::{
    Align2, PopupCloseBehavior, Rect, RichText, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetInfo,
    vec2,
};
use egui_plot::{Bar, BarChart, GridInput, GridMark, Plot, PlotPoint, Text};

use super::options::Options;
use crate::catalog::{Better, Prop, Unit};
use crate::compare::{Cell, Comparison, Row};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{GAP, Palette, RADIUS, font};
use crate::gui::widgets::{Widgets, line_of_text, popup_menu};
use crate::profile::display::quantity;
use crate::profile::naming::compact_name;
use crate::text::shortened;

const MOST_FIGURES: usize = 12;
const MOST_IN_LEGEND: usize = 24;
/// A log scale is used once the largest amount is this many times the smallest.
const LOG_FROM_RATIO: u64 = 32;
const ROOM_FOR_A_VALUE: f32 = 54.0;

/// The rows that are one amount for each device.
fn figures(comparison: &Comparison) -> impl Iterator<Item = (Prop, &Row)> {
    let has_numbers =
        |row: &&Row| row.member.is_none() && row.cells.iter().any(|cell| matches!(cell, Cell::Number(_)));
    let is_amount =
        |prop: &Prop| prop.better != Better::Neither && ![Unit::Hex, Unit::Version].contains(&prop.unit);
    comparison.rows().filter(has_numbers).filter_map(move |row| Some((row.prop.filter(is_amount)?, row)))
}

pub fn show(ui: &mut Ui, comparison: &Comparison, options: &mut Options, requests: &mut Requests) {
    let chosen = |name: &String| figures(comparison).find(|(prop, _)| prop.name == name);
    let charted: Vec<(Prop, &Row)> = options.charted.iter().filter_map(chosen).take(MOST_FIGURES).collect();
    let mut save = false;
    let choices = |ui: &mut Ui| {
        let menu = ui.action_button("Choose figures");
        popup_menu(&menu).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ScrollArea::vertical()
                .max_height(420.0)
                .show(ui, |ui| choose_figures(ui, comparison, charted.len(), options));
        });
        ui.check(&mut options.log_scale, "Log scale where sizes need it");
    };
    ui.title_bar(choices, |ui| save = ui.action_button("Save picture…").clicked());
    if charted.is_empty() {
        return ui.empty_state("No figures to chart", "Choose figures that these devices report.", |_| {});
    }
    let picture = ui.available_rect_before_wrap().with_max_y(ui.max_rect().bottom() - 2.0 * GAP);
    legend(
        ui,
        comparison,
        charted.iter().any(|(_, row)| {
            row.cells.iter().any(|cell| !matches!(cell, Cell::Number(_) | Cell::NotApplicable))
        }),
    );
    let room = picture.with_min_y(ui.cursor().top());
    let across = ((charted.len() as f32).sqrt().ceil() as usize).min(charted.len());
    let size = (room.size() + vec2(GAP, GAP)) / vec2(across as f32, charted.len().div_ceil(across) as f32);
    for (index, (prop, row)) in charted.into_iter().enumerate() {
        let corner = room.min + size * vec2((index % across) as f32, (index / across) as f32);
        let panel = Rect::from_min_size(corner, size - vec2(GAP, GAP));
        chart(ui, panel, comparison, prop, row, options.log_scale);
    }
    if save {
        requests.push(Request::SavePicture(picture.expand(GAP * 0.75)));
    }
}

fn choose_figures(ui: &mut Ui, comparison: &Comparison, count: usize, options: &mut Options) {
    for (prop, row) in figures(comparison) {
        let mut chosen = options.charted.iter().any(|name| name == prop.name);
        if ui
            .add_enabled_ui(chosen || count < MOST_FIGURES, |ui| ui.check(&mut chosen, &row.label))
            .inner
            .changed()
        {
            options.charted.retain(|name| name != prop.name);
            options.charted.extend(chosen.then(|| prop.name.into()));
        }
    }
}

fn legend(ui: &mut Ui, comparison: &Comparison, has_unknowns: bool) {
    let palette = Palette::of(ui);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(16.0, 2.0);
        for (index, column) in comparison.columns.iter().enumerate().take(MOST_IN_LEGEND) {
            // The marks come first, so that a long name cannot push them out of the picture.
            let marks: String = column.marks.iter().map(|mark| format!("[{mark}] ")).collect();
            let name = format!("{}  {marks}{}", index + 1, shortened(&compact_name(&column.name), 36));
            let galley = ui.painter().layout_no_wrap(name.clone(), font::CHIP, palette.text);
            let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 16.0, 20.0), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &name));
            ui.painter().rect_filled(
                Align2::LEFT_CENTER.align_size_within_rect(vec2(10.0, 10.0), rect),
                2,
                palette.series(index),
            );
            ui.painter().galley(
                Align2::RIGHT_CENTER.align_size_within_rect(galley.size(), rect).min,
                galley,
                palette.text,
            );
        }
        if has_unknowns {
            ui.aside("?  not known");
        }
        if comparison.columns.len() > MOST_IN_LEGEND {
            ui.aside(&format!("and {} more devices", comparison.columns.len() - MOST_IN_LEGEND));
        }
    });
}

/// How amounts become heights.
#[derive(Clone, Copy)]
enum Scale {
    Linear,
    /// Base 2. The axis starts at this exponent.
    Log(f64),
}

impl Scale {
    fn fitting(amounts: impl Iterator<Item = u64> + Clone, may_be_log: bool) -> Self {
        match (amounts.clone().filter(|amount| *amount > 0).min(), amounts.max()) {
            (Some(least), Some(most)) if may_be_log && most / least >= LOG_FROM_RATIO => {
                Self::Log(f64::from(least.ilog2()) - 1.0)
            }
            _ => Self::Linear,
        }
    }

    fn height(self, amount: u64) -> f64 {
        match self {
            Self::Linear => amount as f64,
            Self::Log(floor) => ((amount as f64).log2() - floor).max(0.0),
        }
    }

    fn label(self, height: f64, unit: Unit) -> String {
        match self {
            Self::Linear => quantity(height as u64, unit),
            Self::Log(floor) if height + floor < 0.0 => String::new(),
            Self::Log(floor) => quantity((height + floor).exp2() as u64, unit),
        }
    }

    /// About four round steps up to `top`. Sizes are round in powers of two.
    fn step(self, top: f64, unit: Unit) -> f64 {
        let rough = (top / 4.0).max(1.0);
        let decade = 10f64.powf(rough.log10().floor());
        match (self, unit) {
            (Self::Log(_), _) => rough.ceil(),
            (_, Unit::Bytes | Unit::Kibibytes) => rough.log2().ceil().exp2(),
            _ => [1.0, 2.0, 5.0].into_iter().find(|it| it * decade >= rough).unwrap_or(10.0) * decade,
        }
    }
}

fn marks(step: f64, input: GridInput) -> Vec<GridMark> {
    let values =
        (0..).map(|index| f64::from(index) * step).take_while(|value| *value <= input.bounds.1).take(200);
    values.filter(|value| *value >= input.bounds.0).map(|value| GridMark { value, step_size: step }).collect()
}

fn chart(ui: &mut Ui, panel: Rect, comparison: &Comparison, prop: Prop, row: &Row, may_be_log: bool) {
    let palette = Palette::of(ui);
    let amount = |cell: &Cell| if let Cell::Number(number) = cell { Some(number.value) } else { None };
    let scale = Scale::fitting(row.cells.iter().filter_map(amount), may_be_log);
    let heights: Vec<Option<f64>> =
        row.cells.iter().map(|cell| amount(cell).map(|it| scale.height(it))).collect();
    let (top, count) = (heights.iter().flatten().fold(1.0, |top, height| height.max(top)), heights.len());

    ui.painter().rect_filled(panel, RADIUS, palette.surface);
    let room = panel.shrink2(vec2(12.0, 10.0));
    let remark = if let Scale::Log(_) = scale { "log scale" } else { "" };
    let aside = line_of_text(ui, room, Align2::RIGHT_TOP, remark, font::SMALL, palette.weak);
    line_of_text(
        ui,
        room.with_max_x(aside.left() - GAP),
        Align2::LEFT_TOP,
        &row.label,
        font::heading(),
        palette.text,
    );
    let room = room.with_min_y(room.top() + 28.0);

    let bar = |(index, height): (usize, &Option<f64>)| {
        let name = format!("{}\n{}", comparison.columns[index].marked_name(), row.cells[index].text());
        let bar = Bar::new(index as f64 + 1.0, (*height)?).width(0.7).name(name);
        Some(bar.fill(palette.series(index)).stroke(Stroke::NONE))
    };
    let bars = BarChart::new(&row.label, heights.iter().enumerate().filter_map(bar).collect());
    let (step, every) = (scale.step(top, prop.unit), (count as f64 / 8.0).ceil());
    let plot = Plot::new(prop.name)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_background(false)
        .show_crosshair(false)
        .show_grid([false, true])
        .grid_color(palette.line)
        .grid_fade(0.0)
        .min_size(vec2(10.0, 10.0))
        .custom_x_axes(vec![
            axis(egui_plot::AxisHints::new_x(), palette).formatter(|mark, _| mark.value.to_string()),
        ])
        .custom_y_axes(vec![
            axis(egui_plot::AxisHints::new_y(), palette)
                .formatter(|mark, _| scale.label(mark.value, prop.unit)),
        ])
        .x_grid_spacer(|input| marks(every, input))
        .y_grid_spacer(|input| marks(step, input));
    let has_room_for_values = (room.width() - 60.0) / count as f32 > ROOM_FOR_A_VALUE;
    let shown = plot.show(&mut ui.new_child(UiBuilder::new().id_salt(prop.name).max_rect(room)), |plot| {
        plot.set_plot_bounds_x(0.4..=count as f64 + 0.6);
        plot.set_plot_bounds_y(0.0..=top * 1.2);
        plot.bar_chart(bars.element_formatter(Box::new(|bar, _| bar.name.clone())));
        for (index, (cell, height)) in row.cells.iter().zip(&heights).enumerate() {
            // A missing bar must not pass for zero.
            let words = match height {
                Some(_) if has_room_for_values => cell.text(),
                Some(_) => continue,
                None if *cell == Cell::NotApplicable => "n/a",
                None => "?",
            };
            let place = PlotPoint::new(index as f64 + 1.0, height.unwrap_or(0.0) + top * 0.02);
            let text = Text::new("", place, RichText::new(words).font(font::SMALL).color(palette.text));
            plot.text(text.anchor(Align2::CENTER_BOTTOM).allow_hover(false));
        }
    });
    shown.response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, format!("Chart of {} {remark}", row.label).trim())
    });
}

fn axis<'a>(hints: egui_plot::AxisHints<'a>, palette: &Palette) -> egui_plot::AxisHints<'a> {
    hints.label_spacing(8.0..=9.0).tick_label_font(font::SMALL).tick_label_color(palette.weak)
}
