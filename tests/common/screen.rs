//! A real X server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::{needs_program, run};

/// Generous, so that a loaded machine does not fail the test.
const PATIENCE: Duration = Duration::from_secs(180);
const TIME_TO_REACT: Duration = Duration::from_secs(2);

pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    _server: Running,
    pub display: String,
}

impl Screen {
    pub fn start() -> Option<Self> {
        needs_program("xdotool")?;
        let mut command = Command::new(needs_program("Xvfb")?);
        command.args(["-displayfd", "1", "-screen", "0", "1280x820x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Some(Self { _server: server, display: format!(":{}", number.trim()) })
    }

    pub fn xdotool(&self, arguments: &[&str]) -> bool {
        run(Command::new("xdotool").env("DISPLAY", &self.display).args(arguments)).status == 0
    }

    /// Presses a key, and gives the window a moment to react.
    pub fn press(&self, key: &str) {
        assert!(self.xdotool(&["key", key]));
        std::thread::sleep(Duration::from_millis(700));
    }
}

/// Repeats `attempt` until it gives something.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Does `act`, and again now and then until `check` gives something. A window that is not ready loses keys.
pub fn repeat_until<T>(what: &str, mut act: impl FnMut(), mut check: impl FnMut() -> Option<T>) -> T {
    let mut acted: Option<Instant> = None;
    eventually(what, || {
        let result = check();
        if result.is_none() && acted.is_none_or(|acted| acted.elapsed() > TIME_TO_REACT) {
            act();
            acted = Some(Instant::now());
        }
        result
    })
}
