//! Turns whatever a person opens or pastes into a profile. `docs/importing.md` says what is read.
//!
//! Bytes are decoded, [`clean`] undoes what copying did to them, [`detect`] picks the dialects, and
//! each of those names its labels for [`scan`], [`values`] and [`assemble`] to do the reading.

mod assemble;
mod clean;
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
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use flate2::read::MultiGzDecoder;

use crate::profile::Profile;
use crate::{json, text};

const SIZE_LIMIT: u64 = 256 << 20;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("it is larger than 256 MiB, the most that clscope reads")]
    TooLarge,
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

/// How far a load has come, shared with whoever shows it.
#[derive(Debug, Default)]
pub struct Progress(AtomicU32);

impl Progress {
    pub fn set(&self, fraction: f32) {
        self.0.store(fraction.to_bits(), Ordering::Relaxed);
    }

    /// From 0 to 1.
    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Ordering::Relaxed))
    }

    /// Moves on to `done` out of `total` within a stage, and never back.
    fn advance(&self, stage: Stage, done: usize, total: usize) {
        let (from, to) = match stage {
            Stage::Loading => (0.0, 0.2),
            Stage::Cleaning => (0.2, 0.5),
            Stage::Reading => (0.5, 1.0),
        };
        self.set(self.get().max(from + (to - from) * (done as f32 / total.max(1) as f32).min(1.0)));
    }
}

#[derive(Clone, Copy)]
enum Stage {
    Loading,
    Cleaning,
    Reading,
}

/// A file's bytes, within the size limit.
pub fn read_file(path: &Path, progress: &Progress) -> Result<Vec<u8>, Error> {
    let file = std::fs::File::open(path)?;
    match file.metadata()?.len() {
        size if size > SIZE_LIMIT => Err(Error::TooLarge),
        size => read_within_limit(file, Some(size as usize), progress),
    }
}

/// A stream's bytes, within the size limit.
pub fn read_stream(stream: impl Read, progress: &Progress) -> Result<Vec<u8>, Error> {
    read_within_limit(stream, None, progress)
}

fn read_within_limit(
    mut stream: impl Read,
    size: Option<usize>,
    progress: &Progress,
) -> Result<Vec<u8>, Error> {
    const STEP: u64 = 1 << 20;
    let mut bytes = Vec::with_capacity(size.unwrap_or(0));
    while stream.by_ref().take(STEP).read_to_end(&mut bytes)? > 0 {
        if bytes.len() as u64 > SIZE_LIMIT {
            return Err(Error::TooLarge);
        }
        progress.advance(Stage::Loading, bytes.len(), size.unwrap_or(SIZE_LIMIT as usize));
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
    let text = text::decode(bytes);
    let profile = match own_file::read(&text, progress) {
        Some(own) => own?,
        None => detect::read(&clean::clean(&text, progress), progress)?,
    };
    progress.set(1.0);
    Ok(profile)
}

fn gunzip(bytes: &[u8], progress: &Progress) -> Result<Vec<u8>, Error> {
    read_stream(MultiGzDecoder::new(bytes), progress).map_err(|error| match error {
        Error::Io(cause) => Error::Gzip(cause),
        other => other,
    })
}

#[cfg(test)]
mod tests;
