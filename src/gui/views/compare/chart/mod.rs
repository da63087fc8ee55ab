//! The Chart tab: a panel of sorted bars for each chosen figure.
//!
//! `figures.rs` works out what the chart holds, and [`Chart::draw`] is its only layout. A saved picture is that
//! same drawing, made off the screen at a width of its own.

mod figures;
mod picture;
mod png;
mod svg;

use std::sync::Arc;

use egui::{Label, PopupCloseBehavior, ScrollArea, Ui, vec2};

use super::compared::{ByIdentity, Compared};
use super::options::Options;
use super::summary::Duel;
use crate::gui::cached::CachedTask;
use crate::gui::requests::{Requests, Save};
use crate::gui::theme::GAP;
use crate::gui::widgets::{BAR_ROW_HEIGHT, Widgets, bars, chart_panel, popup_menu, scroll_by_keys};
use crate::gui::workspace::DeviceKey;
use figures::{Chart, MOST_FIGURES, Panel};
use picture::{Picture, Style};

/// From this width on, two panels stand side by side.
const WIDE: f32 = 800.0;
/// The same for long panels, whose many small bars need more room to be told apart.
const WIDE_FOR_MANY: f32 = 1100.0;
/// Beside a panel of about so many bars, the summary fills its half of the row.
const BARS_BESIDE_SUMMARY: std::ops::RangeInclusive<usize> = 6..=12;

#[derive(Default)]
pub struct ChartView {
    chart: CachedTask<(ByIdentity, Vec<String>, bool, Option<DeviceKey>), Chart>,
    /// The device whose bar was clicked. The summary holds the baseline against it.
    rival: Option<DeviceKey>,
}

impl ChartView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        compared: Arc<Compared>,
        options: &mut Options,
        requests: &mut Requests,
    ) {
        let (log_scale, rival) = (options.log_scale, self.rival);
        let key = (ByIdentity(compared.clone()), options.charted.clone(), log_scale, rival);
        let chart = self.chart.get(ui, "Laying out the chart", key, || {
            let charted = options.charted.clone();
            move || Chart::new(&compared, &charted, log_scale, rival)
        });
        let Some(chart) = chart else { return };
        let caption =
            |ui: &mut Ui| drop(ui.add(Label::new(egui::RichText::new(&chart.caption).weak()).truncate()));
        ui.title_bar(caption, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.add_enabled_ui(!chart.panels.is_empty(), |ui| save_menu(ui, &chart, requests));
            figures_menu(ui, &chart, options);
        });
        if chart.panels.is_empty() {
            return ui.empty_state(
                "No figures to chart",
                "Choose figures that these devices report.",
                |_| {},
            );
        }
        ScrollArea::vertical().id_salt("chart").auto_shrink(false).show(ui, |ui| {
            self.rival = chart.draw(ui).or(self.rival);
            ui.add_space(GAP);
            scroll_by_keys(ui);
        });
    }
}

fn figures_menu(ui: &mut Ui, chart: &Chart, options: &mut Options) {
    popup_menu(&ui.action_button("Figures…")).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
        |ui| {
            ui.check(&mut options.log_scale, "Log scale where sizes need it");
            ui.separator();
            ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (own, label) in &chart.choices {
                    let mut chosen = options.charted.contains(own);
                    let has_room = chosen || chart.panels.len() < MOST_FIGURES;
                    if ui.add_enabled_ui(has_room, |ui| ui.check(&mut chosen, label)).inner.changed() {
                        options.charted.retain(|name| name != own);
                        options.charted.extend(chosen.then(|| own.clone()));
                    }
                }
            });
        },
    );
}

fn save_menu(ui: &mut Ui, chart: &Arc<Chart>, requests: &mut Requests) {
    type Write = fn(Picture) -> Vec<u8>;
    let formats: [(&str, &str, Write); 2] =
        [("PNG file…", "chart.png", png::write), ("SVG file…", "chart.svg", svg::write)];
    popup_menu(&ui.action_button("Save picture…")).show(|ui| {
        for (label, file_name, write) in formats {
            if ui.button(label).clicked() {
                let (chart, style) = (chart.clone(), Style::of(ui));
                let draw = move |ui: &mut Ui| {
                    ui.title(&chart.title);
                    ui.add_space(-4.0);
                    ui.weak(&chart.caption);
                    ui.add_space(2.0);
                    chart.draw(ui);
                };
                requests.push(Save::new("Save picture", file_name.into(), move || {
                    write(Picture::new(style, draw))
                }));
            }
        }
    });
}

impl Chart {
    /// Gives the device whose bar was clicked.
    fn draw(&self, ui: &mut Ui) -> Option<DeviceKey> {
        let has_many = self.panels.iter().any(|panel| panel.bars.len() > *BARS_BESIDE_SUMMARY.end());
        let is_wide = ui.available_width() >= if has_many { WIDE_FOR_MANY } else { WIDE };
        let (mut panels, mut beside_summary, mut clicked) = (&self.panels[..], None, None);
        let mut draw = |ui: &mut Ui, panel: &Panel, height: f32| panel.draw(ui, height, &mut clicked);
        if let ([first, after_first @ ..], [before_last @ .., last]) = (panels, panels)
            && is_wide
            && panels.len() % 2 == 1
        {
            // The odd one shares a row with the summary, or else the first takes a whole row.
            if self.duel.is_some() && BARS_BESIDE_SUMMARY.contains(&last.bars.len()) {
                (panels, beside_summary) = (before_last, Some(last));
            } else {
                draw(ui, first, 0.0);
                panels = after_first;
            }
        }
        for row in panels.chunks(if is_wide { 2 } else { 1 }) {
            ui.columns(row.len(), |cells| {
                // The longer goes first, and sets the height of both.
                let mut cells: Vec<_> = cells.iter_mut().zip(row).collect();
                cells.sort_by_key(|(_, panel)| std::cmp::Reverse(panel.bars.len()));
                let mut height = 0.0;
                cells.into_iter().for_each(|(ui, panel)| height = draw(ui, panel, height));
            });
        }
        match (&self.duel, beside_summary) {
            (Some(duel), Some(panel)) => ui.columns_const(|[left, right]| {
                let height = draw_summary(right, duel, BAR_ROW_HEIGHT * panel.bars.len() as f32);
                draw(left, panel, height);
            }),
            (Some(duel), None) => drop(draw_summary(ui, duel, 0.0)),
            (None, _) => {}
        }
        self.remarks.iter().for_each(|remark| drop(ui.aside(remark)));
        clicked
    }
}

/// A panel whose body has at least this height. Gives the height that it took.
fn tall_panel(ui: &mut Ui, title: &str, remark: &str, mut height: f32, body: impl FnOnce(&mut Ui)) -> f32 {
    chart_panel(ui, title, remark, |ui| {
        let shown = ui.vertical(|ui| {
            ui.set_min_height(height);
            ui.push_id(title, body);
        });
        height = shown.response.rect.height();
    });
    height
}

fn draw_summary(ui: &mut Ui, duel: &Duel, height: f32) -> f32 {
    tall_panel(ui, &duel.title(), "", height, |ui| duel.show(ui))
}

impl Panel {
    fn draw(&self, ui: &mut Ui, height: f32, clicked: &mut Option<DeviceKey>) -> f32 {
        tall_panel(ui, &self.title, self.remark, height, |ui| {
            if let Some(rank) = bars(ui, self.bars.clone(), self.better) {
                *clicked = Some(self.devices[rank]);
            }
            if !self.footnote.is_empty() {
                // Short of the edge, since an SVG may be shown in a wider font.
                ui.allocate_ui(vec2(0.9 * ui.available_width(), 0.0), |ui| ui.aside(&self.footnote));
            }
        })
    }
}
