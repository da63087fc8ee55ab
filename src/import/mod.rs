//! Turns whatever a person opens or pastes into a profile.
//!
//! [`profile`] takes bytes and gives a [`Profile`], or an [`Error`] that says why they are no dump. A dialect
//! is one program's way of printing devices, and is recognised from the content alone. A value that was cut
//! short or rounded is marked so, and lines within a device that were not understood are kept with it.
//!
//! The bytes are decoded, [`clean`] undoes what copying did to them, and [`detect`] picks the dialects. For a
//! text dialect, [`scan`] finds the labels, [`values`] reads what follows them, and [`assemble`] sorts the
//! readings into devices. `docs/importing.md` says what is read.

mod assemble;
mod clean;
pub mod clinfo_names;
mod detect;
mod dialects;
mod labels;
mod loose;
mod names;
mod own_file;
mod scan;
mod values;
mod wrapping;

use std::io::Read;

use flate2::read::MultiGzDecoder;

use crate::profile::Profile;
use crate::progress::{Cancelled, Progress};
use crate::{json, text};

pub const SIZE_LIMIT: u64 = 256 << 20;
/// A line costs far more than a byte. No dump within the size limit has lines short enough to reach this.
const LINE_LIMIT: usize = 16_000_000;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("it is larger than 256 MiB, the most that clscope reads")]
    TooLarge,
    #[error("it has more than 16 million lines, the most that clscope reads")]
    TooManyLines,
    #[error("its gzip data is damaged: {0}")]
    Gzip(std::io::Error),
    #[error(
        "line {line}: brackets are nested more than {} deep, which no device dump is",
        loose::DEPTH_LIMIT
    )]
    TooDeep { line: u64 },
    #[error("{0}")]
    Json(#[from] json::Error),
    #[error("it is a tailoring set, which holds no devices; apply it to a device or a dump instead")]
    TailoringSet,
    #[error(
        "it has different Device4Xi dictionaries (the first on line {first}, another on line {other}) and no \
         \"GOT DEVICE\" state to choose by; keep the one that you mean"
    )]
    SeveralDictionaries { first: u64, other: u64 },
    #[error(
        "no OpenCL device dump was found in it. clscope reads its own profiles, clinfo's output (plain, --raw, \
         --json and -l), AMD's clinfo, OpenCLCapsViewer reports, \"CL_DEVICE_X: value\" listings and Device4Xi \
         traces"
    )]
    Unrecognised,
}

#[derive(Clone, Copy)]
enum Stage {
    Loading,
    Cleaning,
    Reading,
}

impl Stage {
    /// Moves on to `done` out of `total` within this stage, and never back.
    fn advance(self, progress: &Progress, done: usize, total: usize) {
        let (from, to) = match self {
            Self::Loading => (0.0, 0.2),
            Self::Cleaning => (0.2, 0.5),
            Self::Reading => (0.5, 1.0),
        };
        progress.set(progress.get().max(from + (to - from) * (done as f32 / total.max(1) as f32).min(1.0)));
    }
}

/// A stream's bytes, within the size limit. Where `size` is known, too much is refused unread.
pub fn read_stream(mut stream: impl Read, size: Option<u64>, progress: &Progress) -> Result<Vec<u8>, Error> {
    const STEP: u64 = 1 << 20;
    if size.is_some_and(|size| size > SIZE_LIMIT) {
        return Err(Error::TooLarge);
    }
    let mut bytes = Vec::with_capacity(size.unwrap_or(0) as usize);
    while stream.by_ref().take(STEP).read_to_end(&mut bytes)? > 0 {
        if bytes.len() as u64 > SIZE_LIMIT {
            return Err(Error::TooLarge);
        }
        progress.check()?;
        Stage::Loading.advance(progress, bytes.len(), size.unwrap_or(SIZE_LIMIT) as usize);
    }
    Ok(bytes)
}

/// Reads devices from any format that clscope knows, which it tells from the content.
pub fn profile(bytes: &[u8], progress: &Progress) -> Result<Profile, Error> {
    let unpacked = bytes.starts_with(GZIP_MAGIC).then(|| gunzip(bytes, progress)).transpose()?;
    let bytes = unpacked.as_deref().unwrap_or(bytes);
    if bytes.len() as u64 > SIZE_LIMIT {
        return Err(Error::TooLarge);
    }
    // Either character may end the lines.
    if [b'\n', b'\r'].iter().any(|end| memchr::memchr_iter(*end, bytes).count() > LINE_LIMIT) {
        return Err(Error::TooManyLines);
    }
    let text = text::decode(bytes);
    progress.check()?;
    let profile = match own_file::read(&text, progress) {
        Some(own) => own?,
        None => detect::read(&clean::clean(&text, progress), progress)?,
    };
    progress.set(1.0);
    Ok(profile)
}

fn gunzip(bytes: &[u8], progress: &Progress) -> Result<Vec<u8>, Error> {
    read_stream(MultiGzDecoder::new(bytes), None, progress).map_err(|error| match error {
        Error::Io(cause) => Error::Gzip(cause),
        other => other,
    })
}

#[cfg(test)]
mod tests;
