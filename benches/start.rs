//! clscope beside its peers: `show` against clinfo, and the window against a bare eframe window.
//!
//! The two sides take turns, so that a change in the machine's load hits both. It needs Linux, and what
//! `.ci/install` installs.

#[cfg(target_os = "linux")]
#[path = "../tests/common/mod.rs"]
mod common;

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("SKIPPED: this benchmark needs Linux");
}

#[cfg(target_os = "linux")]
fn main() {
    match std::env::args().any(|argument| argument == linux::BARE) {
        true => linux::bare_window(),
        false => linux::measure(),
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, File};
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::FileExt;
    use std::process::{Child, Command, Stdio};
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    use crate::common::screen::Running;
    use crate::common::{Driver, Machine};

    pub const BARE: &str = "--bare-window";
    const RUNS: usize = 31;
    const WINDOW_RUNS: usize = 15;
    const SIZE: [u16; 2] = [1280, 820];
    /// Inside the class tag of the sidebar's first device, and that tag's colour for a CPU.
    const TAG: ([u64; 2], u32) = ([21, 101], 0x19414D);
    const BARE_COLOUR: u32 = 0x1B1B1B;

    pub fn bare_window() {
        let viewport = egui::ViewportBuilder::default().with_inner_size(SIZE.map(f32::from));
        let options = eframe::NativeOptions { viewport, ..Default::default() };
        let draw = |ui: &mut egui::Ui, _: &mut eframe::Frame| {
            drop(egui::CentralPanel::default().show(ui, |ui| ui.label("Hello")))
        };
        eframe::run_ui_native("bare", options, draw).unwrap();
    }

    fn median(mut figures: Vec<f64>) -> f64 {
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    }

    fn report(what: &str, unit: &str, pairs: impl Iterator<Item = [f64; 2]>) {
        let (ours, theirs): (Vec<f64>, Vec<f64>) = pairs.map(|[ours, theirs]| (ours, theirs)).unzip();
        let (ours, theirs) = (median(ours), median(theirs));
        println!("{what:52} {ours:7.1} {unit} against {theirs:7.1} {unit}   ratio {:.2}", ours / theirs);
    }

    /// Runs the commands side by side.
    fn milliseconds(commands: impl IntoIterator<Item = Command>) -> f64 {
        let started = Instant::now();
        let start =
            |mut command: Command| command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let children: Vec<Child> = commands.into_iter().map(start).collect();
        children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
        started.elapsed().as_secs_f64() * 1000.0
    }

    fn with_arguments(mut command: Command, arguments: &[&str]) -> Command {
        command.args(arguments);
        command
    }

    /// Beside `show` it times the floor: a bare C program for each driver, all at once.
    fn against_clinfo(what: &str, drivers: &[Driver]) {
        let machine = Machine::with(drivers).expect("the drivers are installed");
        let alone: Vec<Machine> = drivers.iter().filter_map(|driver| Machine::with(&[*driver])).collect();
        let bare = machine.compile("bare_probe.c", &["-O2", "-l:libOpenCL.so.1"]).expect("a C compiler");
        let floor = |arguments| {
            milliseconds(alone.iter().map(|it| with_arguments(it.prepare(Command::new(&bare)), arguments)))
        };
        let turn = |_| {
            [
                milliseconds([with_arguments(machine.clinfo().expect("clinfo is installed"), &["--json"])]),
                milliseconds([with_arguments(machine.clscope(), &["show", "--format", "json"])]),
                floor(&["kernel"]),
                floor(&[]),
            ]
        };
        // The first turn fills the file cache and PoCL's own kernel cache, for all sides.
        let turns: Vec<[f64; 4]> = (0..=RUNS).map(turn).skip(1).collect();
        println!("Against clinfo, with {what}");
        for (side, name) in [(1, "  show"), (2, "  loading and building a kernel"), (3, "  loading alone")] {
            report(name, "ms", turns.iter().map(|turn| [turn[side], turn[0]]));
        }
    }

    /// An X server that keeps its pixels in a file, in xwd's layout.
    struct Screen {
        _server: Running,
        display: String,
        pixels: File,
        first_pixel: u64,
    }

    impl Screen {
        fn start(machine: &Machine) -> Self {
            let mut command = Command::new("Xvfb");
            command.args([
                "-displayfd",
                "1",
                "-noreset",
                "-screen",
                "0",
                &format!("{}x{}x24", SIZE[0], SIZE[1]),
            ]);
            let mut server =
                Running(command.arg("-fbdir").arg(machine.path("")).stdout(Stdio::piped()).spawn().unwrap());
            let mut number = String::new();
            BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
            let pixels = File::open(machine.path("Xvfb_screen0")).unwrap();
            let first_pixel = pixels.metadata().unwrap().len() - 4 * u64::from(SIZE[0]) * u64::from(SIZE[1]);
            Self { _server: server, display: format!(":{}", number.trim()), pixels, first_pixel }
        }

        fn wait_for(&self, colour: u32) {
            let (started, mut pixel) = (Instant::now(), [0; 4]);
            let offset = self.first_pixel + 4 * (TAG.0[1] * u64::from(SIZE[0]) + TAG.0[0]);
            while self.pixels.read_exact_at(&mut pixel, offset).is_ok()
                && u32::from_le_bytes(pixel) & 0xFFFFFF != colour
            {
                assert!(started.elapsed().as_secs() < 30, "the pixel is {pixel:x?}, not {colour:x}");
                sleep(Duration::from_millis(1));
            }
        }
    }

    struct Opening {
        milliseconds: f64,
        mebibytes: f64,
        /// How often the UI thread woke in an idle second.
        wakes: f64,
    }

    fn open(screen: &Screen, mut command: Command, colour: u32) -> Opening {
        screen.wait_for(0);
        let started = Instant::now();
        let window = Running(command.env("DISPLAY", &screen.display).spawn().unwrap());
        screen.wait_for(colour);
        let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
        let figure = |key: &str| -> f64 {
            let status = fs::read_to_string(format!("/proc/{}/status", window.0.id())).unwrap();
            status
                .lines()
                .find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok())
                .unwrap()
        };
        sleep(Duration::from_millis(2000));
        let before = figure("voluntary_ctxt_switches:");
        sleep(Duration::from_secs(1));
        Opening {
            milliseconds,
            mebibytes: figure("VmRSS:") / 1024.0,
            wakes: figure("voluntary_ctxt_switches:") - before,
        }
    }

    fn against_a_bare_window() {
        let machine = Machine::with(&[Driver::Pocl]).expect("PoCL is installed");
        let screen = Screen::start(&machine);
        let pair = |_| {
            let (mut ours, mut bare) = (machine.clscope(), Command::new(std::env::current_exe().unwrap()));
            ours.env("CLSCOPE_DATA_DIR", machine.path("data"));
            bare.arg(BARE).env_remove("WAYLAND_DISPLAY");
            [open(&screen, ours, TAG.1), open(&screen, bare, BARE_COLOUR)]
        };
        let pairs: Vec<[Opening; 2]> = (0..=WINDOW_RUNS).map(pair).collect();
        let figures = |of: fn(&Opening) -> f64| pairs[1..].iter().map(move |pair| pair.each_ref().map(of));
        report("Start to devices on screen, and a bare window", "ms", figures(|it| it.milliseconds));
        report("Resident memory of each", "MiB", figures(|it| it.mebibytes));
        let wakes: f64 = figures(|it| it.wakes).map(|[ours, _]| ours).sum();
        println!("The idle UI thread woke {wakes} times in {WINDOW_RUNS} seconds");
    }

    pub fn measure() {
        let all = [Driver::Pocl, Driver::Rusticl, Driver::Clover, Driver::Oclgrind];
        against_clinfo("PoCL, Rusticl, Clover, Oclgrind", &all);
        against_clinfo("PoCL", &[Driver::Pocl]);
        against_a_bare_window();
    }
}
