//! Unpacks the layer or the replay driver, and its table. Programs run code from there, so only the user may
//! write to the folder.

use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use super::SEPARATOR;
use crate::probe::loader;
use crate::store;

pub const LAYER_STEM: &str = "clscope-layer";

/// The paths are text, since scripts must be able to name them.
pub struct Unpacked {
    pub library: String,
    pub table: String,
}

/// `stem` starts the library's name. The error says why each folder was refused.
pub fn unpack(stem: &str, library: &[u8], table: &str) -> Result<Unpacked, String> {
    // Not the cache folder, which cleaners empty while scripts still name the files.
    let home = store::data_folder().map(|folder| folder.join("layer"));
    let mut refusals = Vec::new();
    for folder in home.into_iter().chain([fallback_folder()]) {
        match unpack_to(&folder, stem, library, table) {
            Ok(unpacked) => return Ok(unpacked),
            Err(error) => refusals.push(format!("{}: {error}", folder.display())),
        }
    }
    Err(refusals.join("; "))
}

/// Whether this is the layer of any version of clscope.
pub fn is_own_library(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(LAYER_STEM.as_bytes()))
}

fn unpack_to(folder: &Path, stem: &str, library: &[u8], table: &str) -> io::Result<Unpacked> {
    let folder = loader::spelling(&private_folder(folder)?)?;
    let can_be_listed = |text: &&str| !text.contains(SEPARATOR) && !text.contains(char::is_control);
    let folder = (folder.to_str().filter(can_be_listed))
        .ok_or_else(|| io::Error::other("its name cannot stand in a list of paths"))?;
    Ok(Unpacked {
        library: write_once(folder, stem, DLL_EXTENSION, library)?,
        table: write_once(folder, "table", "txt", table.as_bytes())?,
    })
}

/// Writes a file named after a hash of its content, so that no run changes a file that another uses.
fn write_once(folder: &str, stem: &str, extension: &str, content: &[u8]) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    hasher.write(content);
    let path = format!("{folder}{}{stem}-{:016x}.{extension}", std::path::MAIN_SEPARATOR, hasher.finish());
    let is_there = || !Path::new(&path).is_symlink() && fs::read(&path).is_ok_and(|own| own == content);
    if !is_there() {
        // Unlike `store::write`, this makes the file private, and replaces a link rather than follow it.
        let written = store::draft::put(path.as_ref(), content, make_private);
        // Windows cannot replace the file if another run has just put it there and loaded it.
        written.or_else(|error| is_there().then_some(()).ok_or(error))?;
    }
    Ok(path)
}

#[cfg(unix)]
fn make_private(file: &fs::File) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))
}

/// It inherits the folder's access list.
#[cfg(not(unix))]
fn make_private(_: &fs::File) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
fn user() -> u32 {
    // SAFETY: `geteuid` has no preconditions.
    unsafe { libc::geteuid() }
}

/// For a user without a home to write to, as in many containers.
fn fallback_folder() -> PathBuf {
    #[cfg(unix)]
    let name = format!("clscope-layer-{}", user());
    #[cfg(not(unix))]
    let name = "clscope-layer";
    std::env::temp_dir().join(name)
}

#[cfg(unix)]
fn private_folder(folder: &Path) -> io::Result<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
    const ANYONE_WRITES: u32 = 0o002;
    const STICKY: u32 = 0o1000;

    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    if !found.is_dir() || found.uid() != user() {
        return Err(io::Error::other("it is a link, or another user's"));
    }
    if found.mode() & 0o077 != 0 {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
    if found.mode() & 0o022 != 0 {
        // Whoever left a file there could still write to it.
        for entry in fs::read_dir(folder)?.flatten() {
            if entry.metadata()?.uid() != user() {
                fs::remove_file(entry.path())?;
            }
        }
    }
    let folder = folder.canonicalize()?;
    for above in folder.ancestors().skip(1) {
        if fs::metadata(above)?.mode() & (ANYONE_WRITES | STICKY) == ANYONE_WRITES {
            return Err(io::Error::other(format!("anyone can replace it through {}", above.display())));
        }
    }
    Ok(folder)
}

/// Both folders are inside the user's profile, and inherit its access list.
#[cfg(not(unix))]
fn private_folder(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    std::path::absolute(folder)
}
