//! A tile for each figure, with its spread and what it amounts to.

use egui::{Align2, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::queue::Job;
use super::self_tests::brief;
use crate::catalog::{Metric, SelfTest};
use crate::gui::theme::{GAP, Palette, RADIUS, font};
use crate::gui::widgets::{Widgets, line_of_text};
use crate::profile::display::{amount, bytes};
use crate::profile::measured::{Figure, Rate};
use crate::profile::{Device, Measured, Support};
use crate::text::{counted, joined};

const HEIGHT: f32 = 86.0;
const NARROWEST: f32 = 140.0;
/// More would clip their labels in a wide window, which has height to spare.
const MOST_ACROSS: usize = 5;

#[derive(Default)]
struct Tile {
    /// The figure, or why there is none.
    text: String,
    look: Look,
    /// How the figure stands to another, or what it is of.
    relation: Option<String>,
    /// Of the estimated peak.
    share: Option<f64>,
    detail: Option<String>,
}

#[derive(Clone, Copy, Default)]
enum Look {
    Value,
    Failed,
    UnderWay,
    #[default]
    Absent,
}

/// `job` is the run that is giving these figures, if one is.
pub fn show(ui: &mut Ui, device: &Device, measured: &Measured, job: Option<&Job>) {
    let mut metrics = Metric::all();
    let (width, mut left) = (ui.available_width(), Metric::all().count());
    let most_across = (((width + GAP) / (NARROWEST + GAP)) as usize).clamp(1, MOST_ACROSS);
    // The rows are as even as can be, and each fills the width.
    for rows_left in (1..=left.div_ceil(most_across)).rev() {
        let across = left.div_ceil(rows_left);
        left -= across;
        let (row, _) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::hover());
        let pitch = (width + GAP) / across as f32;
        for (index, metric) in metrics.by_ref().take(across).enumerate() {
            let place =
                Rect::from_min_size(row.min + vec2(pitch * index as f32, 0.0), vec2(pitch - GAP, HEIGHT));
            Tile::new(metric, device, measured, job).show(ui, place, metric, measured.rate(metric));
        }
    }
}

impl Tile {
    fn new(metric: Metric, device: &Device, measured: &Measured, job: Option<&Job>) -> Self {
        let words = |text: &str, look| Self { text: text.into(), look, ..Self::default() };
        let lacks = |test| device.properties.offers(test) == Support::No;
        let is_lacking = match metric {
            Metric::Fp64 => lacks(SelfTest::Fp64),
            Metric::Fp16 => lacks(SelfTest::Fp16),
            Metric::LocalBandwidth => lacks(SelfTest::LocalMemory),
            _ => false,
        };
        let because = |tile, why: &str| Self { relation: Some(brief(why)), ..tile };
        match (measured.figures.get(&metric), job) {
            (Some(Figure::Measured(rate)), _) => Self::of_rate(metric, rate, device, measured),
            (Some(Figure::Failed(reason)), _) => because(words("failed", Look::Failed), &reason.detail),
            (Some(Figure::Skipped(reason)), _) => because(words("skipped", Look::Absent), &reason.detail),
            _ if is_lacking => words("not offered", Look::Absent),
            (_, Some(job)) if job.step.is_some_and(|step| step.metrics().contains(&metric)) => {
                words("measuring…", Look::UnderWay)
            }
            (_, Some(_)) => words("to come", Look::Absent),
            _ => words("not measured", Look::Absent),
        }
    }

    fn of_rate(metric: Metric, rate: &Rate, device: &Device, measured: &Measured) -> Self {
        let text = amount(rate.value, metric.unit());
        let mut tile = Self { text, look: Look::Value, ..Self::default() };
        match metric {
            // A tailored device's estimate is of other hardware than was measured.
            Metric::Fp32 if !device.tailored => {
                if let Some(estimate) = device.estimated_fp32() {
                    let (share, peak) =
                        (rate.value / estimate.gflops, amount(estimate.gflops, metric.unit()));
                    tile.share = Some(share);
                    tile.relation = Some(format!("{:.0} % of the estimated peak", 100.0 * share));
                    tile.detail = Some(format!("The estimated peak is {peak}: {}", estimate.formula));
                }
            }
            Metric::Fp64 | Metric::Fp16 => {
                tile.relation = measured.rate(Metric::Fp32).map(|fp32| beside_fp32(rate.value / fp32.value));
            }
            Metric::MemoryLatency => {
                tile.relation = rate.curve.last().map(|it| format!("in {}", bytes(it.bytes)))
            }
            _ => {}
        }
        tile
    }

    fn show(self, ui: &Ui, place: Rect, metric: Metric, rate: Option<&Rate>) {
        let (palette, room) = (Palette::of(ui), place.shrink2(vec2(12.0, 10.0)));
        ui.painter().rect_filled(place, RADIUS, palette.surface);
        let small =
            |room, align, text: &str, colour| line_of_text(ui, room, align, text, font::SMALL, colour);
        let label = small(room, Align2::LEFT_TOP, metric.label, palette.weak);
        let (font, colour) = match self.look {
            Look::Value => (font::strong(if room.width() > 140.0 { 20.0 } else { 17.0 }), palette.text),
            Look::Failed => (font::strong(17.0), palette.bad.text),
            Look::UnderWay => (font::strong(17.0), palette.link),
            Look::Absent => (egui::FontId::proportional(17.0), palette.weak),
        };
        line_of_text(ui, room.translate(vec2(0.0, -5.0)), Align2::LEFT_CENTER, &self.text, font, colour);
        if let Some(share) = self.share {
            let track = Rect::from_min_size(room.left_bottom() - vec2(0.0, 22.0), vec2(room.width(), 4.0));
            let filled = track.with_max_x(track.left() + track.width() * share.min(1.0) as f32);
            ui.painter().rect_filled(track, 2, palette.line);
            ui.painter().rect_filled(filled, 2, palette.series(0));
        }

        let is_busy = rate.is_some_and(|rate| rate.busy);
        let spread = rate.and_then(|rate| rate.spread).map(|spread| format!("± {:.1} %", 100.0 * spread));
        let trust = joined([is_busy.then(|| "busy".into()), spread]);
        let tint = if is_busy { palette.caution.text } else { palette.weak };
        // The share of the peak needs the whole of the last line.
        if let (Some(relation), Some(_)) = (&self.relation, self.share) {
            small(room.with_min_x(label.right() + GAP), Align2::RIGHT_TOP, &trust, tint);
            let short = relation.replace("the estimated peak", "the estimate");
            small(
                room,
                Align2::LEFT_BOTTOM,
                if room.width() > 150.0 { relation } else { &short },
                palette.weak,
            );
        } else {
            let samples = rate.and_then(|rate| rate.samples).map(|count| counted(count as usize, "sample"));
            // The warning takes the room.
            let rest = self.relation.clone().or(samples).filter(|_| !is_busy);
            let end = small(room, Align2::LEFT_BOTTOM, &trust, tint).right();
            if let Some(rest) = rest {
                let rest = if trust.is_empty() { rest } else { format!(" · {rest}") };
                small(room.with_min_x(end), Align2::LEFT_BOTTOM, &rest, palette.weak);
            }
        }

        let summary = joined([Some(self.text), Some(trust).filter(|it| !it.is_empty()), self.relation]);
        let summary = format!("{}: {summary}", metric.label);
        let response = ui.interact(place, ui.auto_id_with(metric.key), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &summary));
        response.on_hover_ui(|ui| {
            ui.label(&summary);
            ui.weak(metric.help);
            self.detail.iter().for_each(|detail| drop(ui.aside(detail)));
        });
    }
}

/// `1/32 of FP32`, as makers put it, where it is that far below.
fn beside_fp32(ratio: f64) -> String {
    match ratio {
        ..0.1 => format!("1/{:.0} of FP32", 1.0 / ratio),
        _ => format!("{ratio:.2} × FP32"),
    }
}
