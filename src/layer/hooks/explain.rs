//! Tells the user why a call was refused.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

use super::super::refusal::{LOG_VARIABLE, Refusal};
use super::super::usage::Use;
use super::api::{Status, error_name};
use super::record;
use super::session::is_strict;

/// Gives `error` back, and in a strict run explains it: "it asked for `asked`, but `limit`". A call and limit
/// are explained once, so `limit` holds nothing that varies. `CL_SUCCESS` stands for a null result.
#[cold]
pub fn refuse(call: &str, error: Status, asked: impl Display, limit: impl Display) -> Status {
    static EXPLAINED: Mutex<Vec<Refusal>> = Mutex::new(Vec::new());
    record::note(Use::Refused);
    if !is_strict() {
        return error;
    }
    let one_line = |text: &dyn Display| text.to_string().replace(char::is_control, " ");
    let (asked, limit) = (one_line(&asked), one_line(&limit));
    let refusal = Refusal { call: call.into(), result: error_name(error).into(), asked, limit };
    let mut explained = EXPLAINED.lock().unwrap_or_else(PoisonError::into_inner);
    if !explained.iter().any(|earlier| refusal.repeats(earlier)) {
        // One write each, so that the lines of several processes do not mix.
        let line = format!("{refusal}\n");
        let _ = io::stderr().write_all(line.as_bytes());
        if let Some(log) = env::var_os(LOG_VARIABLE) {
            let _ =
                fs::File::options().append(true).open(log).and_then(|mut log| log.write_all(line.as_bytes()));
        }
        explained.push(refusal);
    }
    error
}

/// A size in its largest unit. One that had to be rounded has its bytes too, so that it does not read as a limit
/// that it just exceeds.
pub struct Bytes(pub u64);

impl Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let units = [(40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")];
        match units.into_iter().find(|(shift, _)| self.0 >> shift > 0) {
            Some((shift, unit)) if self.0.trailing_zeros() >= shift => {
                write!(f, "{} {unit}", self.0 >> shift)
            }
            Some((shift, unit)) => {
                write!(f, "{:.2} {unit} ({} bytes)", self.0 as f64 / (1u64 << shift) as f64, self.0)
            }
            None if self.0 == 1 => f.write_str("1 byte"),
            None => write!(f, "{} bytes", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_just_over_a_limit_does_not_read_as_the_limit() {
        let words = [0, 1, 1 << 30, (1 << 30) + 1].map(|size| Bytes(size).to_string());
        assert_eq!(words, ["0 bytes", "1 byte", "1 GiB", "1.00 GiB (1073741825 bytes)"]);
    }
}
