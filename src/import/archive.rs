//! Unpacks gzip, xz, zip and tar, also one within another. Nothing is written to disk.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use lzma_rust2::XzReader;
use rawzip::{CompressionMethod, ZipArchive};

use super::{Error, MOST_DUMPS, Progress, SIZE_LIMIT, read_stream};
use crate::text::{hosts, shortened};

/// Enough for gzip files in a `.tar.xz` in a zip.
pub const DEPTH_LIMIT: usize = 4;

/// In characters. A member's name is shortened past this, since each file within it repeats it.
const LONGEST_NAME: usize = 300;

#[derive(Clone, Copy)]
enum Packing {
    Gzip,
    Xz,
    Zip,
    Tar,
}

impl Packing {
    fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ => matches!(bytes.get(257..263)?, b"ustar\0" | b"ustar ").then_some(Self::Tar),
        }
    }

    fn damaged(self, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        let format = match self {
            Self::Gzip => "gzip",
            Self::Xz => "xz",
            Self::Zip => "zip",
            Self::Tar => "tar",
        };
        Error::Packed { format, cause: io::Error::other(cause) }
    }
}

/// A file that is not packed any further. It has no name unless it was in a zip or a tar.
pub struct Member<'a> {
    pub name: String,
    pub bytes: Result<Cow<'a, [u8]>, Error>,
}

/// The files in `bytes` in order of name, or just `bytes` if they are not packed. A damaged file costs only itself.
pub fn unpack<'a>(bytes: &'a [u8], progress: &Progress) -> Result<Vec<Member<'a>>, Error> {
    let mut unpacker = Unpacker {
        members: Vec::new(),
        room: [SIZE_LIMIT; DEPTH_LIMIT],
        room_in_all: 2 * SIZE_LIMIT,
        progress,
    };
    unpacker.add(String::new(), Ok(bytes.into()), 0)?;
    unpacker.members.sort_by(|a, b| hosts::order(&a.name, &b.name));
    Ok(unpacker.members)
}

struct Unpacker<'a, 'p> {
    members: Vec<Member<'a>>,
    /// The size limit holds for all the files of one depth together.
    room: [u64; DEPTH_LIMIT],
    /// A `.tar.gz` holds each byte twice. More depths may not take more memory than that.
    room_in_all: u64,
    progress: &'p Progress,
}

impl<'a> Unpacker<'a, '_> {
    /// Fails only where a limit is passed or the user cancels.
    fn add(&mut self, name: String, bytes: Result<Cow<'a, [u8]>, Error>, depth: usize) -> Result<(), Error> {
        let bytes = match bytes.as_deref().map(|bytes| (bytes, Packing::of(bytes))) {
            Ok((_, Some(_))) if depth == DEPTH_LIMIT => Err(Error::PackedTooOften),
            Ok((packed, Some(packing))) => match self.open(&name, packed, packing, depth) {
                Ok(()) => return Ok(()),
                Err(error) => Err(error),
            },
            _ => bytes,
        };
        match bytes {
            Err(error @ (Error::TooLarge | Error::TooManyDumps | Error::Cancelled(_))) => Err(error),
            _ if self.members.len() == MOST_DUMPS => Err(Error::TooManyDumps),
            bytes => {
                self.members.push(Member { name, bytes });
                Ok(())
            }
        }
    }

    fn open(&mut self, name: &str, packed: &[u8], packing: Packing, depth: usize) -> Result<(), Error> {
        match packing {
            Packing::Gzip => self.take(name.into(), MultiGzDecoder::new(packed), packing, depth),
            Packing::Xz => {
                let reader = XzReader::new_mem_limit(packed, true, (2 * SIZE_LIMIT / 1024) as u32);
                self.take(name.into(), reader, packing, depth)
            }
            Packing::Zip => self.open_zip(name, packed, depth),
            Packing::Tar => self.open_tar(name, packed, depth),
        }
    }

    fn open_zip(&mut self, name: &str, packed: &[u8], depth: usize) -> Result<(), Error> {
        let damaged = |cause| Packing::Zip.damaged(cause);
        let archive = ZipArchive::from_slice(packed).map_err(damaged)?;
        let mut entries = archive.entries();
        while let Some(header) = entries.next_entry().map_err(damaged)? {
            let Some(path) = member_path(name, header.file_path().as_bytes()).filter(|_| !header.is_dir())
            else {
                continue;
            };
            let entry = archive.get_entry(header.wayfinder()).map_err(damaged)?;
            let reader: Box<dyn Read> = match header.compression_method() {
                CompressionMethod::STORE if !header.flags().is_encrypted() => Box::new(entry.data()),
                CompressionMethod::DEFLATE if !header.flags().is_encrypted() => {
                    Box::new(DeflateDecoder::new(entry.data()))
                }
                _ => {
                    self.add(path, Err(Error::ZipMethod), depth + 1)?;
                    continue;
                }
            };
            self.take(path, entry.verifying_reader(reader), Packing::Zip, depth)?;
        }
        Ok(())
    }

    fn open_tar(&mut self, name: &str, packed: &[u8], depth: usize) -> Result<(), Error> {
        let damaged = |cause| Packing::Tar.damaged(cause);
        for entry in tar::Archive::new(packed).entries().map_err(damaged)? {
            let entry = entry.map_err(damaged)?;
            let kind = entry.header().entry_type();
            let Some(path) = member_path(name, &entry.path_bytes()) else { continue };
            if kind.is_file() {
                self.take(path, entry, Packing::Tar, depth)?;
            } else if kind.is_hard_link() || kind.is_symlink() {
                self.add(path, Err(Error::Link), depth + 1)?;
            }
        }
        Ok(())
    }

    fn take(&mut self, name: String, reader: impl Read, packing: Packing, depth: usize) -> Result<(), Error> {
        let room = self.room[depth].min(self.room_in_all);
        let mut reader = reader.take(room + 1);
        let bytes = read_stream(&mut reader, None, self.progress).map_err(|error| match error {
            Error::Io(cause) => packing.damaged(cause),
            other => other,
        });
        let size = room - reader.limit().checked_sub(1).ok_or(Error::TooLarge)?;
        self.room[depth] -= size;
        self.room_in_all -= size;
        self.add(name, bytes.map(Cow::Owned), depth + 1)
    }
}

/// A relative path that stays within its archive. Hidden files have none: a folder leaves them out too.
fn member_path(archive: &str, path: &[u8]) -> Option<String> {
    let path = String::from_utf8_lossy(path);
    let steps = archive.split('/').chain(path.split(['/', '\\']));
    let steps: Vec<&str> = steps.filter(|step| !matches!(*step, "" | "." | "..")).collect();
    (!steps.is_empty() && !steps.iter().any(|step| step.starts_with('.')))
        .then(|| shortened(&steps.join("/"), LONGEST_NAME).into())
}
