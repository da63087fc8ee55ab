//! Starting by double-click: with no terminal, a failure of the window must be told in some other way.

#[cfg(windows)]
pub mod console;
mod dialog;
mod log;
mod remedy;

use std::any::Any;
use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;

use crate::text::shortened;
use log::Log;
use remedy::Stage;

const LONGEST_CAUSE: usize = 400;

/// Runs the window, which sets the flag once it has opened. An error says why it could not open.
pub fn watch(
    data_folder: Option<PathBuf>,
    window: impl FnOnce(&Cell<bool>) -> eframe::Result,
) -> Result<(), String> {
    let log = Log::new(data_folder);
    log.record_panics();
    let opened = Cell::new(false);
    let (stage, cause) = match catch_unwind(AssertUnwindSafe(|| window(&opened))) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error @ (eframe::Error::Winit(_) | eframe::Error::WinitEventLoop(_)))) => {
            (Stage::Display, error.to_string())
        }
        Ok(Err(error)) => (Stage::Graphics, error.to_string()),
        Err(panic) if opened.get() => {
            let advice = "Start clscope again. If this happens again, please report it with the log.";
            announce(&log, "clscope stopped on a fault", advice, panic_text(&*panic));
            resume_unwind(panic)
        }
        // The windowing crates panic where a system library is missing.
        Err(panic) => (Stage::Display, panic_text(&*panic).to_owned()),
    };
    let remedy = remedy::for_failure_at(stage);
    let advice = format!("{remedy}\n\nThe commands, such as `clscope show`, work without a window.");
    announce(&log, "clscope cannot open its window", &advice, &cause);
    Err(format!("the window cannot open ({})", shortened(&cause, LONGEST_CAUSE)))
}

/// In the log, on standard error and, where nobody watches that, in a dialog.
fn announce(log: &Log, title: &str, advice: &str, cause: &str) {
    let kept = log.append(&format!("{title}.\n{advice}\nCause: {cause}"));
    let place = kept.map(|path| format!("\n\nThe log is {}", path.display())).unwrap_or_default();
    let _ = io::Write::write_all(&mut io::stderr(), format!("{title}. {advice}{place}\n").as_bytes());
    if !io::stderr().is_terminal() && !io::stdout().is_terminal() {
        dialog::show(title, &format!("{advice}\n\nCause: {}{place}", shortened(cause, LONGEST_CAUSE)));
    }
}

fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown")
}
