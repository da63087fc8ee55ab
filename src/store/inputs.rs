//! Keeps output from destroying the input that it was made from.
//!
//! A file is known by what it is, not by its name, so links and other spellings make no difference. It may
//! still be replaced by the same bytes, or as a profile by a profile, which is how one is updated in place.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use same_file::Handle;

use crate::import::SIZE_LIMIT;
use crate::profile::Profile;
use crate::text::decode;

/// What this command has read.
static NOTED: Mutex<Vec<Spared>> = Mutex::new(Vec::new());

/// Something that a save must not destroy.
#[derive(Clone)]
pub enum Spared {
    /// A file that the command has read.
    Read(PathBuf),
    /// A file that is open in the window.
    Open(PathBuf),
    /// The file that the shell has put on standard input.
    StandardInput,
    /// What came through a pipe, by its hash. As in `cat FILE |`, only the content tells which file it was.
    Piped(u64),
}

fn note(input: Spared) {
    NOTED.lock().unwrap_or_else(PoisonError::into_inner).push(input);
}

pub fn note_file(path: &Path) {
    // Opening a pipe again, to compare it, would wait for a writer.
    if path.is_file() {
        note(Spared::Read(path.into()));
    }
}

pub fn note_piped(bytes: &[u8]) {
    note(Spared::Piped(hash(bytes)));
}

pub fn note_standard_input(bytes: &[u8]) {
    match Handle::stdin().and_then(|input| input.as_file().metadata()).is_ok_and(|it| it.is_file()) {
        true => note(Spared::StandardInput),
        false => note_piped(bytes),
    }
}

pub(super) fn noted() -> Vec<Spared> {
    NOTED.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Refuses to let `content` take the place of the plain file at `path`, if that would lose one of `spared`.
pub(super) fn check(path: &Path, content: &[u8], spared: &[Spared]) -> io::Result<()> {
    // What cannot be opened, or is too large to be read, was no input.
    let is_readable = |file: &Handle| file.as_file().metadata().is_ok_and(|it| it.len() <= SIZE_LIMIT);
    let Some(target) = Handle::from_path(path).ok().filter(is_readable) else { return Ok(()) };
    let is_target = |input: &&Spared| match input {
        Spared::Read(file) | Spared::Open(file) => {
            file.is_file() && Handle::from_path(file).is_ok_and(|it| it == target)
        }
        Spared::StandardInput => Handle::stdin().is_ok_and(|it| it == target),
        Spared::Piped(piped) => fs::read(path).is_ok_and(|bytes| hash(&bytes) == *piped),
    };
    let Some(input) = spared.iter().find(is_target) else { return Ok(()) };
    let (old, is_profile) = (fs::read(path)?, |bytes| Profile::from_json(&decode(bytes)).is_ok());
    if old == content || is_profile(content) && is_profile(&old) {
        return Ok(());
    }
    let what = match input {
        Spared::Read(file) if file == path => "it is an input of this command".into(),
        Spared::Read(file) => format!("it is {}, an input of this command", file.display()),
        Spared::Open(_) => "it is open in clscope".into(),
        Spared::StandardInput | Spared::Piped(_) => "it is the input that was passed to this command".into(),
    };
    Err(io::Error::other(format!("{what}, and its content would be lost; choose another name")))
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
