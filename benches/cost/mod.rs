//! What one run of a program costs, and inputs that are written without being held in memory.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    pub peak_bytes: u64,
}

/// CPU time, which other work on the machine hardly changes.
#[cfg(unix)]
fn cost_of(child: Child, expected: i32) -> Cost {
    // SAFETY: `rusage` is plain numbers, and both pointers are valid for the call.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        assert!(libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) > 0);
        (status, usage)
    };
    assert_eq!(libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)), Some(expected), "the exit status");
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Cost {
        time: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_bytes: usage.ru_maxrss as u64 * unit,
    }
}

/// Time on the clock, and no figure for memory.
#[cfg(not(unix))]
fn cost_of(mut child: Child, expected: i32) -> Cost {
    let start = std::time::Instant::now();
    assert_eq!(child.wait().unwrap().code(), Some(expected), "the exit status");
    Cost { time: start.elapsed(), peak_bytes: 0 }
}

/// The quickest of some runs, each of which must end with this exit status.
pub fn least_cost(command: &mut Command, runs: usize, status: i32) -> Cost {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    (0..runs).map(|_| cost_of(command.spawn().unwrap(), status)).min_by_key(|cost| cost.time).unwrap()
}

/// The pieces are streamed, since a child's peak memory starts at ours.
pub fn write_pieces(file: &Path, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let mut writer = BufWriter::new(File::create(file).unwrap());
    pieces.into_iter().for_each(|piece| writer.write_all(piece.as_ref()).unwrap());
    writer.flush().unwrap();
}
