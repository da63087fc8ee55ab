//! What the supervisor and a worker say to each other.
//!
//! The worker's messages share standard output with whatever the driver prints there, which shows
//! during which call it printed. They travel in marked frames, each small enough for one atomic pipe
//! write, so that what a driver's own threads print cannot land inside one.

use std::fmt;
use std::io::{self, BufRead, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::trial::Opening;
use super::{LayerTrial, ReplayTrial};
use crate::catalog::{Prop, Scope};
use crate::profile::{ImageFormat, Loader, Reading};

const MARK: &[u8] = b"\x1eclscope";
const MORE: u8 = b'+';
const LAST: u8 = b'.';
/// With the mark and newlines, within the 512 bytes that POSIX promises to write whole.
const FRAME_PAYLOAD: usize = 496;
const LINE_LIMIT: u64 = 4096;

/// What a worker is started for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    ReadDevices(Survey),
    /// Only open this driver's library, without the loader.
    OpenLibrary(String),
    /// See whether this library is at work as a layer.
    TryLayer(String),
    /// See whether this replay driver's platforms are listed, and no others.
    TryReplay(String),
}

/// Which devices to read, and how much of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// The driver that the loader was told to load alone.
    pub driver: Option<String>,
    /// Read only this platform.
    pub platform: Option<usize>,
    /// Stop at the platforms.
    pub skip_devices: bool,
    /// Also ask what needs a context: image formats and the kernel query.
    pub contexts: bool,
    /// Steps that killed an earlier worker, or that it finished and are slow.
    pub skip: Vec<Step>,
    /// Platforms and devices that failed too often to go on with.
    pub abandoned: Vec<Subject>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Subject {
    Loader,
    Platform(usize),
    Device(usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Call {
    Start,
    DescribeLoader,
    ListPlatforms,
    FindLibrary,
    ListDevices,
    Query(Prop),
    AskLayer,
    CreateContext,
    ListImageFormats,
    BuildKernel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub subject: Subject,
    pub call: Call,
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Start => "loading the OpenCL library",
            Self::DescribeLoader => "clGetICDLoaderInfoOCLICD",
            Self::ListPlatforms => "clGetPlatformIDs, which loads it",
            Self::FindLibrary => "a look at its dispatch table",
            Self::ListDevices => "clGetDeviceIDs",
            Self::AskLayer => "a query meant for the tailoring layer",
            Self::CreateContext => "clCreateContext",
            Self::ListImageFormats => "clGetSupportedImageFormats",
            Self::BuildKernel => "clBuildProgram",
            Self::Query(prop) => {
                let function = match prop.scope() {
                    Scope::Platform => "clGetPlatformInfo",
                    Scope::Device => "clGetDeviceInfo",
                    Scope::Kernel => "clGetKernelWorkGroupInfo",
                };
                return write!(f, "{function}({})", prop.name);
            }
        })
    }
}

/// All but `Begin` are about the step that began last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    Begin(Step),
    NoLibrary(String),
    Loader(Loader),
    /// What came of opening the driver directly, as the loader gave no platform for it.
    Opened(Opening),
    /// The loader is about to open this library. Said only under `Load::Except`.
    Loading(String),
    Platforms(usize),
    Library(String),
    Devices(usize),
    Reading(Prop, Reading),
    ImageFormats(Vec<(ImageFormat, u64)>),
    /// Completes "The driver …", as in "gave a reply of 3 bytes".
    Misbehaved(String),
    /// A warning that stands on its own.
    Warning(String),
    /// This process runs under the layer, which answers for the device.
    Tailored,
    LayerTrial(LayerTrial),
    ReplayTrial(ReplayTrial),
    /// Everything that needs no context has been sent.
    Listed,
    Done,
}

/// What the supervisor hears from a worker.
#[derive(Debug, PartialEq)]
pub enum Heard<M = Message> {
    Message(M),
    /// The first line that the driver printed since the last message.
    Chatter(String),
    Closed,
}

pub fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_vec(message)?;
    let mut chunks = json.chunks(FRAME_PAYLOAD).peekable();
    while let Some(chunk) = chunks.next() {
        let continuation = if chunks.peek().is_some() { MORE } else { LAST };
        pipe.write_all(&[b"\n", MARK, &[continuation], chunk, b"\n"].concat())?;
    }
    pipe.flush()
}

/// Reads until the pipe closes, or until `hear` says that nobody listens.
pub fn listen<M: DeserializeOwned>(mut pipe: impl BufRead, mut hear: impl FnMut(Heard<M>) -> bool) {
    let (mut line, mut json, mut chattered) = (Vec::new(), Vec::new(), false);
    loop {
        line.clear();
        if !matches!(pipe.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line), Ok(1..)) {
            hear(Heard::Closed);
            return;
        }
        let heard = match line.strip_prefix(MARK).and_then(|frame| frame.strip_suffix(b"\n")) {
            Some([MORE, chunk @ ..]) => {
                json.extend_from_slice(chunk);
                continue;
            }
            Some([LAST, chunk @ ..]) => {
                json.extend_from_slice(chunk);
                chattered = false;
                let Ok(message) = serde_json::from_slice(&std::mem::take(&mut json)) else { continue };
                Heard::Message(message)
            }
            _ if chattered || line.trim_ascii().is_empty() => continue,
            _ => {
                chattered = true;
                Heard::Chatter(String::from_utf8_lossy(line.trim_ascii()).into())
            }
        };
        if !hear(heard) {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A pipe into which another thread prints between every two writes.
    struct Crowded(Vec<u8>);

    impl Write for Crowded {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            assert!(bytes.len() <= 512);
            self.0.extend(b"banner without a newline");
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_long_message_survives_chatter_between_its_frames() {
        let message = Message::Warning("é\n".repeat(3000));
        let mut pipe = Crowded(Vec::new());
        send(&mut pipe, &message).unwrap();
        let mut heard = Vec::new();
        listen(pipe.0.as_slice(), |item| {
            heard.push(item);
            true
        });
        let chatter = Heard::Chatter("banner without a newline".into());
        assert_eq!(heard, [chatter, Heard::Message(message), Heard::Closed]);
    }
}
