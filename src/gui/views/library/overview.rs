//! The Library's other two tabs: the share of the devices in view that have each badge and extension, and
//! how each limit is spread among them.

use egui::{Align2, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::spread::{Bin, MOST_BINS, Spread};
use super::summary::share_bar;
use crate::check::query::{Counts, Limit, Share, Shares};
use crate::gui::theme::{GAP, Palette, font};
use crate::gui::widgets::{focus_ring, line_of_text, scroll_by_keys};
use crate::profile::Located;
use crate::text::{Search, counted, shortened};

const LINE_HEIGHT: f32 = 28.0;
const LIMIT_COLUMNS: [f32; 5] = [0.3, 0.16, 0.16, 0.16, 0.22];

pub struct Overview {
    /// The badges, and then the extensions.
    features: Vec<Share>,
    limits: Vec<Spread>,
}

impl Overview {
    pub fn of(devices: &[Located]) -> Self {
        let Shares { badges, extensions, mut limits, .. } = Shares::of(devices);
        // The well-known limits are those with a short name. The vendors' own, which few devices give, go last.
        limits.sort_by_key(|it| {
            (
                it.limit.name().starts_with("CL_"),
                2 * it.known() < devices.len() && matches!(it.limit, Limit::Property(_)),
            )
        });
        Self { features: [badges, extensions].concat(), limits: limits.iter().map(Spread::of).collect() }
    }

    /// Gives the name of the one that was clicked.
    pub fn show_features(&self, ui: &mut Ui, filter: &Search) -> Option<&str> {
        let fitting: Vec<&Share> =
            self.features.iter().filter(|it| filter.fits(&[&it.label, &it.name])).collect();
        let mut clicked = None;
        lines(ui, "features", &fitting, |ui, share, response| {
            let (palette, counts, label) = (Palette::of(ui), share.counts, shortened(&share.label, 120));
            let [name, bar, percent, rest] = cut(response.rect, [0.37, 0.24, 0.09, 0.3]);
            let others = format!("{} of {} · {}", counts.yes, counts.total(), counts.others());
            let brief = if rest.width() > 240.0 { others.clone() } else { counts.others() };
            line_of_text(ui, name, Align2::LEFT_CENTER, &label, font::BODY, palette.text);
            share_bar(ui, Rect::from_center_size(bar.center(), vec2(bar.width(), 10.0)), counts);
            let percent_text = format!("{} %", counts.percent());
            line_of_text(
                ui,
                percent.expand2(vec2(4.0, 0.0)),
                Align2::RIGHT_CENTER,
                &percent_text,
                font::strong(13.0),
                palette.text,
            );
            line_of_text(ui, rest, Align2::RIGHT_CENTER, &brief, font::SMALL, palette.weak);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{label}: {others}")));
            if response.on_hover_text_at_pointer(format!("Add {label} to the query")).clicked() {
                clicked = Some(share.name.as_str());
            }
        });
        clicked
    }

    /// A click on a limit makes it the `open` one, whose values are listed under it.
    pub fn show_limits(&self, ui: &mut Ui, filter: &Search, open: &mut Option<Limit>) {
        let (_, header) = ui.allocate_space(vec2(ui.available_width(), 20.0));
        let titles = ["Limit", "Lowest", "Median", "Highest", "Devices by value"];
        for (index, (title, room)) in titles.iter().zip(cut(header, LIMIT_COLUMNS)).enumerate() {
            let align = if index == 0 { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
            line_of_text(ui, room, align, title, font::CHIP, Palette::of(ui).weak);
        }
        let mut listed: Vec<(&Spread, Option<&Bin>)> = Vec::new();
        for spread in self.limits.iter().filter(|it| filter.fits(&[it.limit.label(), it.limit.name()])) {
            let bins = spread.bins.iter().rev().filter(|bin| bin.devices > 0 && *open == Some(spread.limit));
            listed.extend([None].into_iter().chain(bins.map(Some)).map(|bin| (spread, bin)));
        }
        lines(ui, "limits", &listed, |ui, (spread, bin), response| {
            let is_open = *open == Some(spread.limit);
            match bin {
                Some(bin) => bin_line(ui, spread, bin, &response),
                None if limit_line(ui, spread, is_open, response) => {
                    *open = (!is_open).then_some(spread.limit)
                }
                None => {}
            }
        });
    }
}

/// Striped lines, of which only those in view are drawn.
fn lines<T: Copy>(ui: &mut Ui, name: &str, items: &[T], mut draw: impl FnMut(&Ui, T, Response)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt(name).auto_shrink(false).show_rows(
        ui,
        LINE_HEIGHT,
        items.len(),
        |ui, visible| {
            scroll_by_keys(ui);
            for index in visible {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), LINE_HEIGHT), Sense::click());
                let palette = Palette::of(ui);
                if response.hovered() || index % 2 == 1 {
                    ui.painter().rect_filled(
                        rect,
                        4,
                        if response.hovered() { palette.control } else { palette.stripe },
                    );
                }
                focus_ring(ui, &response);
                draw(ui, items[index], response);
            }
        },
    );
}

/// The line in parts of these shares of its width.
fn cut<const N: usize>(line: Rect, shares: [f32; N]) -> [Rect; N] {
    let mut right = line.left();
    shares.map(|share| {
        let left = right;
        right = left + share * line.width();
        Rect::from_x_y_ranges(left + GAP..=right - GAP, line.y_range())
    })
}

/// Gives whether it was clicked.
fn limit_line(ui: &Ui, spread: &Spread, is_open: bool, response: Response) -> bool {
    let (palette, label) = (Palette::of(ui), spread.limit.label());
    let [name, lowest, median, highest, chart] = cut(response.rect, LIMIT_COLUMNS);
    let chevron = char::from(if is_open { Icon::ChevronDown } else { Icon::ChevronRight }).to_string();
    let chevron = line_of_text(ui, name, Align2::LEFT_CENTER, &chevron, font::icon(), palette.weak);
    line_of_text(
        ui,
        name.with_min_x(chevron.right() + 4.0),
        Align2::LEFT_CENTER,
        label,
        font::BODY,
        palette.text,
    );
    let looks = [(lowest, palette.weak), (median, palette.text), (highest, palette.weak)];
    for (text, (room, colour)) in spread.figures.iter().zip(looks) {
        line_of_text(ui, room.with_min_x(room.left() - GAP), Align2::RIGHT_CENTER, text, font::CHIP, colour);
    }
    let (width, most) = (chart.width().min(150.0) / MOST_BINS as f32, most(spread));
    for (index, bin) in spread.bins.iter().rev().enumerate() {
        let corner = pos2(chart.right() - width * index as f32, chart.bottom() - 5.0);
        let (height, colour) = match bin.devices {
            0 => (1.0, palette.line),
            devices => (2.0 + 16.0 * devices as f32 / most, palette.series(0)),
        };
        ui.painter().rect_filled(Rect::from_two_pos(corner, corner - vec2(width - 2.0, height)), 1, colour);
    }
    let ([lowest, median, highest], Counts { yes, no, unknown }) = (&spread.figures, spread.counts);
    let words = format!("{label}: {lowest} to {highest}, median {median}");
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, &words));
    let basis = format!("Given by {} · none on {no} · unknown on {unknown}", counted(yes, "device"));
    response
        .on_hover_text_at_pointer(format!("{words}\n{basis}\nIn a query: {}", spread.limit.name()))
        .clicked()
}

fn most(spread: &Spread) -> f32 {
    spread.bins.iter().map(|bin| bin.devices).max().unwrap_or(1) as f32
}

fn bin_line(ui: &Ui, spread: &Spread, bin: &Bin, response: &Response) {
    let palette = Palette::of(ui);
    let [values, bar, rest] = cut(response.rect, [0.36, 0.34, 0.3]);
    line_of_text(ui, values, Align2::RIGHT_CENTER, &bin.values, font::CHIP, palette.text);
    let size = vec2(3.0 + (bar.width() - 44.0) * bin.devices as f32 / most(spread), 10.0);
    let filled = Align2::LEFT_CENTER.align_size_within_rect(size, bar);
    ui.painter().rect_filled(filled, 2, palette.series(0));
    let count = bin.devices.to_string();
    line_of_text(
        ui,
        bar.with_min_x(filled.right() + 6.0),
        Align2::LEFT_CENTER,
        &count,
        font::CHIP,
        palette.text,
    );
    let share = Counts { yes: bin.at_least, no: spread.counts.total() - bin.at_least, unknown: 0 }.percent();
    let share = format!("{share} % have this or more");
    line_of_text(ui, rest, Align2::RIGHT_CENTER, &share, font::SMALL, palette.weak);
    let words = || format!("{}: {}, {share}", bin.values, counted(bin.devices, "device"));
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, words()));
}
