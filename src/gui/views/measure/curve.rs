//! Draws memory latency by working set, with a line at the cache size that the driver reports.
//!
//! Both axes are logarithmic, since each level of cache is some times larger and slower than the last.

use egui::{Align2, Pos2, Rangef, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, remap, vec2};

use crate::catalog::{Metric, Prop};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{chart_panel, line_of_text};
use crate::profile::Device;
use crate::profile::display::{amount, bytes};
use crate::profile::measured::{CurvePoint, Rate};

/// Of the panel's content.
pub const HEIGHT: f32 = 256.0;
const TITLE: &str = "Memory latency by working set";
const ROOM_FOR_A_SIZE: f32 = 70.0;
const MOST_GRID_LINES: usize = 7;

pub fn show(ui: &mut Ui, device: &Device, rate: Option<&Rate>, is_running: bool) {
    let points: Vec<CurvePoint> =
        rate.iter().flat_map(|rate| &rate.curve).filter(|point| point.bytes > 0).copied().collect();
    let cache = device.properties.int(Prop::CL_DEVICE_GLOBAL_MEM_CACHE_SIZE).filter(|size| *size > 0);
    chart_panel(ui, TITLE, if points.is_empty() { "" } else { "log scale" }, |ui| {
        let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        let Some(axes) = Axes::fitting(&points, room) else {
            let why = if is_running { "The curve comes last." } else { "There is no curve." };
            line_of_text(ui, room, Align2::CENTER_CENTER, why, font::BODY, Palette::of(ui).weak);
            return;
        };
        axes.paint(ui);
        let cache = cache.map(|size| (size, format!("reported cache {}", bytes(size))));
        if let Some((size, words)) = &cache {
            axes.paint_cache(ui, *size, words);
        }
        let colour = Palette::of(ui).series(0);
        let line: Vec<Pos2> = points.iter().map(|point| axes.place(point)).collect();
        line.iter().for_each(|place| _ = ui.painter().circle_filled(*place, 2.5, colour));
        ui.painter().add(Shape::line(line, Stroke::new(2.0, colour)));

        let name = format!("Chart of {} working sets", points.len());
        let name = cache.map_or(name.clone(), |(_, words)| format!("{name}, {words}"));
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &name));
        let nearest = response.hover_pos().and_then(|pointer| {
            let distance = |point: &CurvePoint| (axes.x(point.bytes) - pointer.x).abs();
            points.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
        });
        if let Some(point) = nearest {
            ui.painter().circle_filled(axes.place(point), 5.0, colour);
            let latency = amount(point.value, Metric::MemoryLatency.unit());
            response.on_hover_text_at_pointer(format!("{latency} in {}", bytes(point.bytes)));
        }
    });
}

struct Axes {
    plot: Rect,
    /// As powers of two.
    sizes: Rangef,
    /// Round latencies, from the lowest grid line to the highest.
    levels: Vec<f64>,
}

impl Axes {
    fn fitting(points: &[CurvePoint], room: Rect) -> Option<Self> {
        let sizes = || points.iter().map(|point| (point.bytes as f32).log2());
        let (smallest, largest) = (sizes().reduce(f32::min)?, sizes().reduce(f32::max)?);
        let values = || points.iter().map(|point| point.value);
        Some(Self {
            plot: Rect::from_min_max(room.min + vec2(52.0, 18.0), room.max - vec2(8.0, 22.0)),
            sizes: Rangef::new(smallest, largest).expand(0.4),
            levels: round_levels(values().reduce(f64::min)?, values().reduce(f64::max)?),
        })
    }

    fn x(&self, size: u64) -> f32 {
        remap((size as f32).log2(), self.sizes, self.plot.x_range())
    }

    fn y(&self, latency: f64) -> f32 {
        let (low, high) = (self.levels[0].ln(), self.levels[self.levels.len() - 1].ln());
        self.plot.bottom() - self.plot.height() * ((latency.ln() - low) / (high - low)).clamp(0.0, 1.0) as f32
    }

    fn place(&self, point: &CurvePoint) -> Pos2 {
        pos2(self.x(point.bytes), self.y(point.value))
    }

    fn paint(&self, ui: &Ui) {
        let (palette, plot) = (Palette::of(ui), self.plot);
        let label = |at, align, text: String| ui.painter().text(at, align, text, font::SMALL, palette.weak);
        for &level in &self.levels {
            let text = if level < 1000.0 { format!("{level} ns") } else { format!("{} µs", level / 1000.0) };
            ui.painter().hline(plot.x_range(), self.y(level).round() + 0.5, Stroke::new(1.0, palette.line));
            label(pos2(plot.left() - 8.0, self.y(level)), Align2::RIGHT_CENTER, text);
        }
        let every = (self.sizes.span() * ROOM_FOR_A_SIZE / plot.width()).ceil().max(1.0) as usize;
        for power in (self.sizes.min.ceil() as u32..=(self.sizes.max as u32).min(63)).step_by(every) {
            let x = self.x(1 << power).min(plot.right() - 14.0);
            label(pos2(x, plot.bottom() + 8.0), Align2::CENTER_TOP, bytes(1 << power));
        }
    }

    /// A size beyond the curve is only named, at that end.
    fn paint_cache(&self, ui: &Ui, size: u64, words: &str) {
        let (colour, plot, x) = (Palette::of(ui).caution.text, self.plot, self.x(size));
        let (top, edge) = (plot.top() - 18.0, plot.x_range().clamp(x));
        if x == edge {
            let ends = [pos2(x.round() + 0.5, top), pos2(x.round() + 0.5, plot.bottom())];
            ui.painter().extend(Shape::dashed_line(&ends, Stroke::new(1.0, colour), 4.0, 3.0));
        }
        let words = match x {
            _ if x > edge => format!("{words} →"),
            _ if x < edge => format!("← {words}"),
            _ => words.into(),
        };
        let (offset, align) =
            if x > plot.center().x { (-6.0, Align2::RIGHT_TOP) } else { (6.0, Align2::LEFT_TOP) };
        ui.painter().text(pos2(edge + offset, top), align, words, font::SMALL, colour);
    }
}

/// At least two round numbers that enclose `least` and `most`, within what a latency in nanoseconds can be.
fn round_levels(least: f64, most: f64) -> Vec<f64> {
    let enclosing = |steps: &[f64]| {
        let all: Vec<f64> =
            (0..=11).flat_map(|power| steps.iter().map(move |it| it * 10f64.powi(power) / 100.0)).collect();
        let first = all.iter().rposition(|level| *level <= least).unwrap_or(0).min(all.len() - 2);
        let last = all.iter().position(|level| *level >= most).unwrap_or(all.len() - 1).max(first + 1);
        all[first..=last].to_vec()
    };
    let finer = [&[1.0, 2.0, 5.0][..], &[1.0, 3.0]].map(enclosing);
    finer.into_iter().find(|levels| levels.len() <= MOST_GRID_LINES).unwrap_or_else(|| enclosing(&[1.0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_encloses_any_curve_in_a_few_round_steps() {
        assert_eq!(round_levels(28.0, 270.0), [20.0, 50.0, 100.0, 200.0, 500.0]);
        assert_eq!(round_levels(1.2, 130.0), [1.0, 3.0, 10.0, 30.0, 100.0, 300.0]);
        assert_eq!(round_levels(10.0, 10.0), [10.0, 20.0]);
        for (least, most) in [(1e-300, 1e-300), (1e-300, 1e300), (1e300, 1e300)] {
            assert!((2..=12).contains(&round_levels(least, most).len()));
        }
    }
}
