//! Ranks the selected device's FP32 rate among those of the other open devices, measured or else estimated.
//! Where there is room, the reference devices that come closest join them.

use std::collections::{HashMap, HashSet};

use egui::Ui;

use crate::catalog::{Better, Metric};
use crate::gui::cached::CachedTask;
use crate::gui::widgets::{BAR_ROW_HEIGHT, Bar, Widgets, bars, chart_panel, sort_bars};
use crate::gui::workspace::{DeviceKey, Devices, LoadedSource, Place, Workspace};
use crate::profile::display::amount;
use crate::profile::{Located, Measured, Profile};
use crate::report::overview::credit;
use crate::source::references;
use crate::text::{counted, joined};

const MOST_BARS: usize = 9;
const MOST_REFERENCES: usize = 4;

#[derive(Default)]
pub struct Others(CachedTask<(u64, DeviceKey), Ranking>);

/// Both are sorted.
#[derive(Default)]
struct Ranking {
    open: Vec<Bar>,
    /// Those that have a figure and are not open.
    references: Vec<Bar>,
}

impl Others {
    /// `own` is the bar of the device `key`. Nothing is drawn where that would be an empty panel of no height.
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, key: DeviceKey, own: Bar, height: f32) {
        let ranking = self.0.get(ui, "Ranking the devices", (workspace.revision(), key), || {
            let devices = workspace.all_devices();
            move || Ranking { open: ranked(&devices, key), references: ranked_references(&devices) }
        });
        let ranking = ranking.unwrap_or_default();
        let others = &ranking.open;
        let room = if own.value.is_some() { (MOST_BARS - 1).saturating_sub(others.len()) } else { 0 };
        let neighbours = nearest(&ranking.references, &own, room.min(MOST_REFERENCES));
        if height == 0.0 && neighbours.is_empty() && others.first().is_none_or(|best| best.value.is_none()) {
            return;
        }
        let open = nearest(others, &own, MOST_BARS - 1);
        let left_out = others.len() - open.len();
        let shown = [&[Bar { highlighted: true, ..own }], open, neighbours].concat();
        chart_panel(ui, "FP32 among others", "solid: measured · dashed: estimated", |ui| {
            ui.set_min_height(height);
            bars(ui, shown, Better::More);
            if left_out > 0 {
                ui.aside(&format!("And {}.", counted(left_out, "more device")));
            } else if others.is_empty() {
                ui.add_space(BAR_ROW_HEIGHT / 2.0);
                ui.aside("Open profiles or dumps, and their devices are ranked here too.");
            }
        });
    }
}

pub fn bar(at: Located, source: &LoadedSource, measured: &Measured) -> Bar {
    let lack = if source.place == Place::Live { "not measured" } else { "not known" };
    rate_bar(at, &source.title, measured, lack)
}

/// `lack` is said where there is no figure.
fn rate_bar(at: Located, from: &str, measured: &Measured, lack: &str) -> Bar {
    let words = |gflops| amount(gflops, Metric::Fp32.unit());
    let bar = Bar { label: at.device.display_name(), marks: at.marks(), ..Bar::default() };
    let from = credit(at).unwrap_or_else(|| from.into());
    if let Some(rate) = measured.rate(Metric::Fp32) {
        let detail = format!("{from}\nMeasured{}", if rate.busy { " on a busy machine" } else { "" });
        let text = joined([
            Some(words(rate.value)),
            rate.busy.then(|| "busy".into()),
            measured.other_program().map(Into::into),
        ]);
        Bar { value: Some(rate.value), text, detail, ..bar }
    } else if let Some(estimate) = at.device.estimated_fp32() {
        let (text, detail) =
            (format!("≈ {}", words(estimate.gflops)), format!("{from}\n{}", estimate.formula));
        Bar { value: Some(estimate.gflops), text, estimated: true, detail, ..bar }
    } else {
        Bar { text: lack.into(), detail: from, ..bar }
    }
}

/// The bars of all but the device `own`. Those that would read the same, as a cluster's do, are given once.
fn ranked(devices: &Devices, own: DeviceKey) -> Vec<Bar> {
    let located = devices.0.iter().filter_map(|(source, at)| Some((source, source.profile.device(*at)?)));
    let mut all: Vec<_> = located
        .map(|(source, at)| (source.key(at.position), source, bar(at, source, &at.device.measured)))
        .collect();
    let mut seen = HashSet::new();
    all.retain(|(key, _, bar)| {
        *key == own || seen.insert((bar.label.clone(), bar.marks.clone(), bar.text.clone()))
    });
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    all.iter().for_each(|(.., bar)| *namesakes.entry(bar.label.clone()).or_default() += 1);
    // The source comes first, since it is the end of a long label that is cut.
    let told_apart = |(_, source, bar): (_, &LoadedSource, Bar)| match namesakes[&bar.label] {
        1 => bar,
        _ => Bar { label: format!("{}: {}", source.title, bar.label), ..bar },
    };
    let mut others: Vec<Bar> = all.into_iter().filter(|(key, ..)| *key != own).map(told_apart).collect();
    sort_bars(&mut others, Better::More);
    others
}

fn ranked_references(open: &Devices) -> Vec<Bar> {
    let is_open = |profile: &Profile| {
        open.0.iter().any(|(it, _)| it.place == Place::Reference && it.profile.name == profile.name)
    };
    let unopened = references().iter().filter(|profile| !is_open(profile)).flat_map(Profile::devices);
    let mut bars: Vec<Bar> = unopened.map(|at| rate_bar(at, "", &at.device.measured, "")).collect();
    bars.retain(|bar| bar.value.is_some());
    sort_bars(&mut bars, Better::More);
    bars
}

/// As many of the sorted `others` as there is `room` for, closest to `own` in rank. Bars with a value are preferred.
fn nearest<'a>(others: &'a [Bar], own: &Bar, room: usize) -> &'a [Bar] {
    let known = others.partition_point(|bar| bar.value.is_some());
    let faster = own.value.map_or(0, |_| others.partition_point(|bar| bar.value > own.value));
    let first = faster.saturating_sub(room / 2).min(known.saturating_sub(room));
    &others[first..others.len().min(first + room)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn among_many_its_neighbours_are_shown() {
        let bar = |value: Option<u32>| Bar { value: value.map(f64::from), ..Bar::default() };
        let others: Vec<Bar> = (1..=20).rev().map(|tens| bar(Some(10 * tens))).chain([bar(None)]).collect();
        for (own, fastest_other) in [(Some(999), 200), (Some(105), 140), (Some(1), 80), (None, 200)] {
            let shown = nearest(&others, &bar(own), 8);
            assert_eq!((shown.len(), &shown[0]), (8, &bar(Some(fastest_other))));
        }
    }
}
