//! How long a large library takes to load, and how much CPU a frame takes with it open. Then the same for
//! the Library's table and its query, over 10,000 devices.

mod frames;

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Context, Event, Id, Key, Modifiers, Vec2, vec2};

use clscope::catalog::Prop;
use clscope::gui::app::App;
use clscope::gui::commands::{Command, View};
use clscope::gui::host::Host;
use clscope::gui::requests::Request;
use clscope::gui::{SettingsStore, task};
use clscope::profile::{Profile, Value};
use frames::{frame, frame_with, host, report, settle};

const PROFILES: usize = 1000;
const CROWD: usize = 10_000;
const COMPARED: usize = 100;
const FRAMES: usize = 300;

/// Two in three are full probes with image formats, the largest kind of profile.
fn fill_library(folder: &Path, count: usize, with_images: bool) {
    let samples = [
        include_str!("../tests/fixtures/sample-pocl.json"),
        include_str!("../tests/fixtures/sample-rusticl.json"),
        include_str!("../assets/references/intel-arc-b580.json"),
    ];
    let samples = samples.map(|json| Profile::from_json(json).unwrap());
    std::fs::create_dir(folder).unwrap();
    for (number, sample) in samples.iter().cycle().take(count).enumerate() {
        let mut profile = Profile { name: Some(format!("node {number}")), ..sample.clone() };
        profile.platforms[0].devices[0].image_formats.take_if(|_| !with_images);
        let record = &mut profile.platforms[0].devices[0].properties;
        record.insert(Prop::CL_DEVICE_MAX_COMPUTE_UNITS, Value::Int(1 + number as u64));
        record.insert(Prop::CL_DEVICE_GLOBAL_MEM_SIZE, Value::Int((1 + number as u64 % 96) << 28));
        std::fs::write(folder.join(format!("{number}.json")), profile.to_json()).unwrap();
    }
}

/// Types the query over the last one, and draws a frame whenever a task has ended.
fn ask(ctx: &Context, app: &mut App, query: &str) -> Duration {
    ctx.memory_mut(|memory| memory.request_focus(Id::unique("query")));
    settle(ctx, app);
    assert!(ctx.text_edit_focused());
    let select_all = Event::Key {
        key: Key::A,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    };
    let started = Instant::now();
    frame_with(ctx, app, Vec2::ZERO, vec![select_all, Event::Text(query.into())]);
    // The first starts the task, and the second shows its answer.
    for _ in 0..2 {
        while task::any_running(ctx) {
            std::thread::sleep(Duration::from_micros(200));
        }
        frame(ctx, app, Vec2::ZERO);
    }
    started.elapsed()
}

fn find_in_a_crowd(host: Host) {
    let data = tempfile::tempdir().unwrap();
    fill_library(&data.path().join("library"), CROWD, false);
    let (ctx, host) = (&Context::default(), Host { data_folder: Some(data.path().into()), ..host });
    let app = &mut App::new(ctx, host, SettingsStore::default(), Vec::new());
    app.act(Command::Show(View::Library));
    settle(ctx, app);
    assert!(app.workspace().sources().len() > CROWD);
    let times = (1..=21).map(|size| ask(ctx, app, &format!("fp64 and memory >= {size} GiB")));
    report("From a query to its table of 10,000 devices", times.collect());
    let times = (0..FRAMES).map(|_| frame(ctx, app, vec2(0.0, -400.0)));
    report("Frame of that table, while scrolling", times.collect());
}

fn main() {
    let data = tempfile::tempdir().unwrap();
    fill_library(&data.path().join("library"), PROFILES, true);
    let host = host(data.path());
    let start = || {
        let (ctx, started) = (Context::default(), Instant::now());
        let mut app = App::new(&ctx, host.clone(), SettingsStore::default(), Vec::new());
        settle(&ctx, &mut app);
        assert_eq!(app.workspace().sources().len(), PROFILES + 1);
        (ctx, app, started.elapsed())
    };
    report("Start with 1,000 profiles in the library", (0..7).map(|_| start().2).collect());

    let (ctx, mut app, _) = start();
    app.act(Command::TickAll);
    let devices = app.workspace().ticked.clone();
    app.act(Command::Show(View::Compare));
    let compare = |first: usize| {
        app.act(Command::TickNone);
        devices[first..first + COMPARED].iter().for_each(|key| app.act(Request::Tick(*key, true)));
        settle(&ctx, &mut app)
    };
    report("From 100 ticks to their table", (0..7).map(compare).collect());
    for view in [View::Compare, View::Inspect, View::Library] {
        app.act(Command::Show(view));
        settle(&ctx, &mut app);
        report(
            &format!("Frame of {view:?}, while scrolling"),
            (0..FRAMES).map(|_| frame(&ctx, &mut app, vec2(-30.0, -40.0))).collect(),
        );
    }
    drop(app);
    find_in_a_crowd(host);
}
