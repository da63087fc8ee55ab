//! Finds library files and reads their headers, without loading them.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::os;
use crate::doctor::facts::{Architecture, Facts, LibraryFile};

/// Finds a library by name, preferring one built for this program's architecture.
///
/// This looks in more places than the dynamic linker does, so it explains a failure but cannot foretell one.
pub fn find(name: &str, also_in: Option<&Path>) -> Option<LibraryFile> {
    let candidates: Vec<PathBuf> = match Path::new(name).components().count() {
        1 => also_in
            .map(PathBuf::from)
            .into_iter()
            .chain(os::library_folders())
            .map(|it| it.join(name))
            .collect(),
        _ => vec![name.into()],
    };
    let own = own_architecture();
    let files = candidates.into_iter().filter(|path| path.is_file());
    files
        .map(|path| LibraryFile { architecture: architecture_of(&path), path })
        .min_by_key(|it| it.architecture != own)
}

/// Gives each platform's library one name in all trials, though entries may reach it by several. Where drivers
/// cannot be loaded alone the names stay, as they are all that ties a platform to its entry.
pub fn follow_links(facts: &mut Facts) {
    let alone = facts.drivers.iter_mut().map(|driver| &mut driver.alone);
    let trials = alone.chain(facts.pairs.iter_mut().map(|pair| &mut pair.trial)).chain([&mut facts.together]);
    let libraries = trials.flat_map(|trial| &mut trial.platforms).flat_map(|platform| &mut platform.library);
    for library in libraries.filter(|_| facts.isolates) {
        if let Ok(file) = fs::canonicalize(&library) {
            *library = file.to_string_lossy().into();
        }
    }
}

pub fn own_architecture() -> Option<Architecture> {
    architecture_of(&env::current_exe().ok()?)
}

fn architecture_of(path: &Path) -> Option<Architecture> {
    let mut head = Vec::new();
    File::open(path).ok()?.take(4096).read_to_end(&mut head).ok()?;
    architecture(&head)
}

/// From the start of an ELF or PE file.
fn architecture(head: &[u8]) -> Option<Architecture> {
    use Architecture::*;
    const BIG_ENDIAN: u8 = 2;
    let (machine, known) = match head {
        [0x7F, b'E', b'L', b'F', _, order, ..] => {
            let read = if *order == BIG_ENDIAN { u16::from_be_bytes } else { u16::from_le_bytes };
            (read(*head.get(18..)?.first_chunk()?), [(3, X86), (62, X86_64), (40, Arm), (183, Aarch64)])
        }
        [b'M', b'Z', ..] => {
            let start = u32::from_le_bytes(*head.get(0x3C..)?.first_chunk()?) as usize;
            let machine = u16::from_le_bytes(*head.get(start..)?.strip_prefix(b"PE\0\0")?.first_chunk()?);
            (machine, [(0x14C, X86), (0x8664, X86_64), (0x1C4, Arm), (0xAA64, Aarch64)])
        }
        _ => return None,
    };
    Some(known.into_iter().find(|(number, _)| *number == machine).map_or(Other(machine), |(_, it)| it))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn header(parts: &[(usize, &[u8])]) -> Vec<u8> {
        let mut head = vec![0; 0x86];
        parts.iter().for_each(|(at, bytes)| head[*at..][..bytes.len()].copy_from_slice(bytes));
        head
    }

    proptest! {
        #![proptest_config(crate::profile::tests::seeded())]

        #[test]
        fn a_header_gives_its_architecture_and_a_cut_one_gives_no_other(length in 0..0x86usize) {
            for (head, expected) in [
                (header(&[(0, b"\x7fELF\x02\x01"), (18, &[183, 0])]), Architecture::Aarch64),
                (header(&[(0, b"\x7fELF\x02\x02"), (18, &[0, 22])]), Architecture::Other(22)),
                (header(&[(0, b"MZ"), (0x3C, &[0x80]), (0x80, b"PE\0\0\x4c\x01")]), Architecture::X86),
            ] {
                prop_assert_eq!(architecture(&head), Some(expected));
                prop_assert!(architecture(&head[..length]).is_none_or(|it| it == expected));
            }
        }
    }
}
