//! Reads and judges fleets of 1,000 and 10,000 nodes with 8 cards each, and times the frames of their page.
//! Other sizes can be given, as in `cargo bench --bench fleet -- 100 1000`.

mod cost;
mod frames;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use egui::{Context, Vec2, vec2};

use clscope::catalog::{Metric, Prop};
use clscope::gui::SettingsStore;
use clscope::gui::app::App;
use clscope::profile::measured::{Figure, Rate};
use clscope::profile::{HostFailureKind, Profile, Value};
use clscope::report::Selection;
use clscope::report::clinfo::Form;
use clscope::source::Input;
use cost::{least_cost, write_pieces};
use frames::{frame, host, report, settle};

const CARDS: usize = 8;
const FRAMES: usize = 300;
/// A log of more nodes would pass the size limit of one file.
const MOST_IN_A_LOG: usize = 1000;

/// A real card as `collect` saves it. The dump that it comes from has no image formats, so it gets PoCL's.
fn card() -> Profile {
    let read = |json| Profile::from_json(json).unwrap();
    let mut card = read(include_str!("../assets/references/nvidia-geforce-rtx-3090.json"));
    let mut pocl = read(include_str!("../tests/fixtures/sample-pocl.json"));
    card.platforms[0].devices[0].image_formats = pocl.platforms[0].devices[0].image_formats.take();
    card.platforms[0].devices[0].credit = None;
    Profile { platforms: card.platforms, ..Profile::default() }
}

/// Four in each hundred are odd, each in another way.
fn node(card: &Profile, number: usize) -> Profile {
    let host = format!("node{number:05}");
    if number % 100 == 36 {
        return Profile::of_failed_host(&host, HostFailureKind::NotReached, "ssh: connection timed out");
    }
    let (mut node, mut random) = (card.clone(), fastrand::Rng::with_seed(number as u64));
    let unit = |slot: usize| {
        let mut unit = card.platforms[0].devices[0].clone();
        for prop in [Prop::CL_DEVICE_UUID, Prop::CL_DRIVER_UUID] {
            unit.properties.insert(prop, Value::Text(format!("{number:08x}-0000-4000-8000-{slot:012x}")));
        }
        unit.properties
            .insert(Prop::CL_DEVICE_PCI_BUS_INFO_KHR, Value::Text(format!("0000:{:02x}:00.0", slot + 1)));
        if number % 100 == 7 {
            unit.properties.insert(Prop::CL_DRIVER_VERSION, Value::Text("470.1".into()));
        }
        for metric in Metric::all() {
            let usual = if (number % 100, slot, metric) == (12, 2, Metric::ToDevice) { 25.0 } else { 100.0 };
            let rate = Rate { value: usual + random.f64(), spread: Some(0.01), ..Rate::default() };
            unit.measured.figures.insert(metric, Figure::Measured(rate));
        }
        unit
    };
    node.platforms[0].devices = (0..CARDS - usize::from(number % 100 == 23)).map(unit).collect();
    node.origin.host = Some(host);
    node
}

/// What `pdsh clinfo --raw` would print for it.
fn as_pdsh(node: &Profile) -> String {
    let host = node.origin.host.as_deref().unwrap();
    if node.origin.failure.is_some() {
        return format!("pdsh@head: {host}: ssh exited with exit code 255\n");
    }
    let dump = Form::Raw.write(Selection { profile: node, devices: &[], props: &[] });
    dump.lines().map(|line| format!("{host}: {line}\n")).collect()
}

fn judge(what: &str, source: &Path, nodes: usize) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_clscope"));
    command.arg("fleet").arg(source);
    let started = Instant::now();
    let said = String::from_utf8(command.output().unwrap().stdout).unwrap();
    let on_the_clock = started.elapsed();
    let cost = least_cost(&mut command, 1, 1);
    let (cpu, mebibytes) = (cost.time, cost.peak_bytes >> 20);
    println!("{what:14}{on_the_clock:>9.2?} on the clock {cpu:>9.2?} of CPU {mebibytes:>6} MiB");
    let tally = said.lines().nth(1).unwrap_or_default();
    assert!(tally.starts_with(&format!("{nodes} machines")) && tally.contains("alike"), "{said}");
}

fn draw(folder: &Path, nodes: usize) {
    let (ctx, data) = (&Context::default(), tempfile::tempdir().unwrap());
    let app =
        &mut App::new(ctx, host(data.path()), SettingsStore::default(), vec![Input::File(folder.into())]);
    report(&format!("Opening the page of {nodes} nodes"), vec![settle(ctx, app)]);
    assert_eq!(app.workspace().folders().map(|(_, it)| it.fleet.machines.len()).sum::<usize>(), nodes);
    report("Its frame", (0..FRAMES).map(|_| frame(ctx, app, Vec2::ZERO)).collect());
    report("Its frame, while scrolling", (0..FRAMES).map(|_| frame(ctx, app, vec2(0.0, -10.0))).collect());
}

fn main() {
    let mut sizes: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    if sizes.is_empty() {
        sizes = vec![1000, 10_000];
    }
    let (card, scratch) = (card(), tempfile::tempdir().unwrap());
    let folder = |nodes: usize| scratch.path().join(nodes.to_string());
    for &nodes in &sizes {
        let all = || (1..=nodes).map(|number| node(&card, number));
        std::fs::create_dir(folder(nodes)).unwrap();
        for node in all() {
            write_pieces(
                &folder(nodes).join(format!("{}.json", node.origin.host.as_ref().unwrap())),
                [node.to_json()],
            );
        }
        println!("{nodes} nodes of {CARDS} cards, {} KB for each", node(&card, 1).to_json().len() / 1000);
        judge("A folder", &folder(nodes), nodes);
        if nodes <= MOST_IN_A_LOG {
            let log = scratch.path().join("pdsh.txt");
            write_pieces(&log, all().map(|node| as_pdsh(&node)));
            judge("pdsh's output", &log, nodes);
        }
    }
    // Last, since a child's peak memory starts at ours.
    sizes.iter().for_each(|nodes| draw(&folder(*nodes), *nodes));
}
