//! A bar chart for each chosen figure. They all fit in the view, so that one picture holds them.

use egui::{
    Align2, PopupCloseBehavior, Rect, RichText, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetInfo,
    vec2,
};
use egui_plot::{Bar, BarChart, GridInput, GridMark, Plot, PlotPoint, Text};

use super::options::Options;
use crate::catalog::{Better, MetricUnit, Unit};
use crate::compare::{Cell, Comparison, Gauge, Row};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{GAP, Palette, RADIUS, font};
use crate::gui::widgets::{Widgets, line_of_text, popup_menu};
use crate::profile::display::{amount, quantity};
use crate::profile::naming::compact_name;
use crate::text::shortened;

const MOST_FIGURES: usize = 12;
const MOST_IN_LEGEND: usize = 24;
/// A log scale is used once the largest amount is this many times the smallest.
const LOG_FROM_RATIO: f64 = 32.0;
const ROOM_FOR_A_VALUE: f32 = 54.0;

/// A row that is one amount for each device.
#[derive(Clone, Copy)]
struct Figure<'a> {
    /// In the settings.
    name: &'a str,
    unit: AxisUnit,
    row: &'a Row,
}

#[derive(Clone, Copy)]
enum AxisUnit {
    /// Its values are whole numbers.
    Reported(Unit),
    Rate(MetricUnit),
}

impl<'a> Figure<'a> {
    fn of(row: &'a Row) -> Option<Self> {
        row.cells.iter().find_map(Cell::number)?;
        let (name, unit) = match (row.gauge, row.prop, row.member.as_deref()) {
            (Some(gauge), _, Some(key)) => (key, AxisUnit::Rate(gauge.unit()?)),
            (_, Some(prop), None)
                if prop.better != Better::Neither && ![Unit::Hex, Unit::Version].contains(&prop.unit) =>
            {
                (prop.name, AxisUnit::Reported(prop.unit))
            }
            _ => return None,
        };
        Some(Self { name, unit, row })
    }
}

fn figures(comparison: &Comparison) -> impl Iterator<Item = Figure<'_>> {
    comparison.rows().filter_map(Figure::of)
}

pub fn show(ui: &mut Ui, comparison: &Comparison, options: &mut Options, requests: &mut Requests) {
    let chosen = |name: &String| figures(comparison).find(|figure| figure.name == name);
    let charted: Vec<Figure> = options.charted.iter().filter_map(chosen).take(MOST_FIGURES).collect();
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
        charted.iter().any(|Figure { row, .. }| {
            row.cells.iter().any(|cell| cell.number().is_none() && gap(row, cell) == "?")
        }),
    );
    let room = picture.with_min_y(ui.cursor().top());
    let across = ((charted.len() as f32).sqrt().ceil() as usize).min(charted.len());
    let size = (room.size() + vec2(GAP, GAP)) / vec2(across as f32, charted.len().div_ceil(across) as f32);
    for (index, figure) in charted.into_iter().enumerate() {
        let corner = room.min + size * vec2((index % across) as f32, (index / across) as f32);
        let panel = Rect::from_min_size(corner, size - vec2(GAP, GAP));
        chart(ui, panel, comparison, figure, options.log_scale);
    }
    if save {
        requests.push(Request::SavePicture(picture.expand(GAP * 0.75)));
    }
}

fn choose_figures(ui: &mut Ui, comparison: &Comparison, count: usize, options: &mut Options) {
    for Figure { name: own, row, .. } in figures(comparison) {
        let mut chosen = options.charted.iter().any(|name| name == own);
        if ui
            .add_enabled_ui(chosen || count < MOST_FIGURES, |ui| ui.check(&mut chosen, &row.label))
            .inner
            .changed()
        {
            options.charted.retain(|name| name != own);
            options.charted.extend(chosen.then(|| own.into()));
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
    fn fitting(amounts: impl Iterator<Item = f64> + Clone, may_be_log: bool) -> Self {
        match (amounts.clone().filter(|amount| *amount > 0.0).reduce(f64::min), amounts.reduce(f64::max)) {
            (Some(least), Some(most)) if may_be_log && most / least >= LOG_FROM_RATIO => {
                Self::Log(least.log2().floor() - 1.0)
            }
            _ => Self::Linear,
        }
    }

    fn height(self, amount: f64) -> f64 {
        match self {
            Self::Linear => amount,
            Self::Log(floor) => (amount.log2() - floor).max(0.0),
        }
    }

    fn label(self, height: f64, unit: AxisUnit) -> String {
        let value = if let Self::Log(floor) = self { (height + floor).exp2() } else { height };
        match unit {
            AxisUnit::Reported(_) if value > 0.0 && value < 1.0 => String::new(),
            AxisUnit::Reported(unit) => quantity(value as u64, unit),
            AxisUnit::Rate(_) if value == 0.0 => "0".into(),
            AxisUnit::Rate(unit) => amount(value, unit).replace(".00 ", " ").replace(".0 ", " "),
        }
    }

    /// About four round steps up to `top`. Sizes are round in powers of two.
    fn step(self, top: f64, unit: AxisUnit) -> f64 {
        let rough = if let AxisUnit::Rate(_) = unit { top / 4.0 } else { (top / 4.0).max(1.0) };
        let decade = 10f64.powf(rough.log10().floor());
        match (self, unit) {
            (Self::Log(_), _) => rough.ceil(),
            (_, AxisUnit::Reported(Unit::Bytes | Unit::Kibibytes)) => rough.log2().ceil().exp2(),
            _ => [1.0, 2.0, 5.0].into_iter().find(|it| it * decade >= rough).unwrap_or(10.0) * decade,
        }
    }
}

/// What stands in place of a missing bar, which must not pass for zero.
fn gap(row: &Row, cell: &Cell) -> &'static str {
    match cell {
        Cell::NotApplicable => "n/a",
        Cell::Failed(_) if row.gauge.is_some() => "failed",
        _ => "?",
    }
}

fn marks(step: f64, input: GridInput) -> Vec<GridMark> {
    let values =
        (0..).map(|index| f64::from(index) * step).take_while(|value| *value <= input.bounds.1).take(200);
    values.filter(|value| *value >= input.bounds.0).map(|value| GridMark { value, step_size: step }).collect()
}

fn chart(ui: &mut Ui, panel: Rect, comparison: &Comparison, figure: Figure, may_be_log: bool) {
    let Figure { name, unit, row } = figure;
    let palette = Palette::of(ui);
    let amount = |cell: &Cell| Some(cell.number()?.value.as_f64());
    let scale = Scale::fitting(row.cells.iter().filter_map(amount), may_be_log);
    let heights: Vec<Option<f64>> =
        row.cells.iter().map(|cell| amount(cell).map(|it| scale.height(it))).collect();
    let top =
        heights.iter().flatten().copied().filter(|height| *height > 0.0).reduce(f64::max).unwrap_or(1.0);
    let count = heights.len();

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
        let name = format!("{}\n{}", comparison.columns[index].marked_name(), row.cells[index].describe());
        let bar = Bar::new(index as f64 + 1.0, (*height)?).width(0.7).name(name);
        let colour = palette.series(index);
        // An estimate is only an outline.
        Some(match row.gauge {
            Some(Gauge::Estimate) => bar.fill(colour.gamma_multiply(0.15)).stroke(Stroke::new(1.5, colour)),
            _ => bar.fill(colour).stroke(Stroke::NONE),
        })
    };
    let bars = BarChart::new(&row.label, heights.iter().enumerate().filter_map(bar).collect());
    let (step, every) = (scale.step(top, unit), (count as f64 / 8.0).ceil());
    let plot = Plot::new(name)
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
            axis(egui_plot::AxisHints::new_y(), palette).formatter(|mark, _| scale.label(mark.value, unit)),
        ])
        .x_grid_spacer(|input| marks(every, input))
        .y_grid_spacer(|input| marks(step, input));
    let has_room_for_values = (room.width() - 60.0) / count as f32 > ROOM_FOR_A_VALUE;
    let shown = plot.show(&mut ui.new_child(UiBuilder::new().id_salt(name).max_rect(room)), |plot| {
        plot.set_plot_bounds_x(0.4..=count as f64 + 0.6);
        plot.set_plot_bounds_y(0.0..=top * if row.gauge.is_some() { 1.45 } else { 1.2 });
        plot.bar_chart(bars.element_formatter(Box::new(|bar, _| bar.name.clone())));
        for (index, (cell, height)) in row.cells.iter().zip(&heights).enumerate() {
            let words = match cell.number() {
                Some(number) => {
                    // A rate's unit is long, so it goes under the number.
                    let value = match number.text.rsplit_once(' ').filter(|_| row.gauge.is_some()) {
                        Some((digits, unit)) => vec![digits, unit],
                        None => vec![&*number.text],
                    };
                    let value = value.into_iter().filter(|_| has_room_for_values);
                    number.marks().into_iter().chain(value).collect::<Vec<&str>>().join("\n")
                }
                None => gap(row, cell).into(),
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
