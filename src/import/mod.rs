//! Turns whatever a person opens or pastes into a profile.

use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::json::{self, Document};
use crate::profile::{self, Profile};
use crate::text;

const SIZE_LIMIT: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("it is larger than 256 MiB, the most that clscope reads")]
    TooLarge,
    #[error("{0}")]
    Json(#[from] json::Error),
    #[error("it is not a clscope profile")]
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
}

/// A file's bytes, within the size limit.
pub fn read_file(path: &Path, progress: &Progress) -> Result<Vec<u8>, Error> {
    let file = std::fs::File::open(path)?;
    if file.metadata()?.len() > SIZE_LIMIT {
        return Err(Error::TooLarge);
    }
    read_stream(file, progress)
}

/// A stream's bytes, within the size limit.
pub fn read_stream(stream: impl Read, progress: &Progress) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    stream.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
    progress.set(0.2);
    if bytes.len() as u64 > SIZE_LIMIT { Err(Error::TooLarge) } else { Ok(bytes) }
}

/// Reads devices from any format that clscope knows, which it tells from the content.
pub fn profile(bytes: &[u8], progress: &Progress) -> Result<Profile, Error> {
    let text = text::decode(bytes);
    if !text::contains_ignoring_case(&text, profile::FORMAT) {
        return Err(Error::Unrecognised);
    }
    progress.set(0.5);
    Ok(Profile::from_node(Document::parse(&text)?.root())?)
}
