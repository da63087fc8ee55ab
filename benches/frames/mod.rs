//! Draws the window's frames without a screen, and times them.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Context, Event, Modifiers, MouseWheelUnit, RawInput, Rect, TouchPhase, Vec2, pos2, vec2};

use clscope::gui::app::App;
use clscope::gui::host::{Host, PathAnswer};
use clscope::gui::task;
use clscope::profile::Profile;

/// A machine with one device, on which nothing can be run.
pub fn host(data_folder: &Path) -> Host {
    Host {
        probe: Arc::new(|_| {
            Profile::from_json(include_str!("../../tests/fixtures/sample-pocl.json")).unwrap()
        }),
        measure: Arc::new(|_, _, _, _| Err("not in a benchmark".into())),
        dialog: Arc::new(|_| PathAnswer::Cancelled),
        launch: Arc::new(|_, _| Err("not in a benchmark".into())),
        gather: Arc::new(Default::default),
        collect: Arc::new(|_, _, _| Err("not in a benchmark".into())),
        driver_timeout: Duration::MAX,
        data_folder: Some(data_folder.into()),
    }
}

/// Layout and tessellation: everything but the GPU's part.
pub fn frame(ctx: &Context, app: &mut App, scroll: Vec2) -> Duration {
    frame_with(ctx, app, scroll, Vec::new())
}

pub fn frame_with(ctx: &Context, app: &mut App, scroll: Vec2, events: Vec<Event>) -> Duration {
    let wheel = Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: scroll,
        phase: TouchPhase::Move,
        source: egui::MouseWheelSource::Trackpad,
        modifiers: Modifiers::NONE,
    };
    let input = RawInput {
        screen_rect: Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(1920.0, 1080.0))),
        events: [vec![Event::PointerMoved(pos2(900.0, 600.0)), wheel], events].concat(),
        ..RawInput::default()
    };
    let started = Instant::now();
    let mut output = ctx.run_ui(input, |ui| app.frame(ui));
    output.textures_delta.clear();
    std::hint::black_box(ctx.tessellate(output.shapes, output.pixels_per_point));
    started.elapsed()
}

/// Draws frames until the results of all tasks are on screen.
pub fn settle(ctx: &Context, app: &mut App) -> Duration {
    let (started, mut calm_frames) = (Instant::now(), 0);
    // A task that ends during one frame is only polled in the next.
    while calm_frames < 2 {
        frame(ctx, app, Vec2::ZERO);
        calm_frames += 1;
        if task::was_busy(ctx) {
            calm_frames = 0;
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    started.elapsed()
}

pub fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1000.0;
    println!("{what:44} median {:7.2} ms   99th percentile {:7.2} ms", at(50), at(99));
}
