//! The recorded machine: the table, read once, with a handle for each platform and device.

use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;
use std::{env, fs};

use super::api::{Handle, NULL, Outcome, require, words};
use super::errors::*;
use super::explain;
use super::objects::new_handle;
use super::table::{self, Answer, Answers, TABLE_VARIABLE, Table};

const CL_DEVICE_TYPE: u32 = 0x1000;
const CL_DEVICE_EXTENSIONS: u32 = 0x1030;
const CL_DEVICE_TYPE_DEFAULT: u64 = 1;
const CL_DEVICE_TYPE_CUSTOM: u64 = 1 << 4;
const CL_DEVICE_TYPE_ALL: u64 = 0xFFFF_FFFF;

pub static PLATFORMS: LazyLock<Vec<Platform>> = LazyLock::new(|| {
    let table = read().inspect_err(|why| explain::tell(&format!("the replay has no platforms: {why}")));
    table.unwrap_or_default().platforms.into_iter().enumerate().map(Platform::new).collect()
});

pub struct Platform {
    pub handle: Handle,
    pub place: usize,
    pub answers: Answers,
    pub devices: Vec<Device>,
    /// Whether the loader is still deciding if it will list the platform.
    pub is_on_offer: AtomicBool,
}

pub struct Device {
    pub handle: Handle,
    platform_place: usize,
    pub recorded: table::Device,
}

fn read() -> Result<Table, String> {
    let path = env::var_os(TABLE_VARIABLE).ok_or(format!("{TABLE_VARIABLE} is not set"))?;
    let table = fs::read_to_string(&path).map_err(|error| error.to_string()).and_then(|text| text.parse());
    table.map_err(|why| format!("cannot read {}: {why}", path.display()))
}

/// A null handle stands for the first.
pub fn platform(handle: Handle) -> Outcome<&'static Platform> {
    PLATFORMS.iter().find(|platform| handle == NULL || platform.handle == handle).ok_or(CL_INVALID_PLATFORM)
}

pub fn device(handle: Handle) -> Outcome<&'static Device> {
    among(PLATFORMS.iter().flat_map(|platform| &platform.devices), handle)
}

pub fn among(devices: impl IntoIterator<Item = &'static Device>, handle: Handle) -> Outcome<&'static Device> {
    devices.into_iter().find(|device| device.handle == handle).ok_or(CL_INVALID_DEVICE)
}

impl Platform {
    fn new((place, recorded): (usize, table::Platform)) -> Self {
        let device = |recorded| Device { handle: new_handle(), platform_place: place, recorded };
        let devices = recorded.devices.into_iter().map(device).collect();
        Self { handle: new_handle(), place, answers: recorded.answers, devices, is_on_offer: false.into() }
    }

    /// What the real driver gave for a query of this platform, or of one of its devices.
    pub fn reply(&self, answers: &'static Answers, code: u32) -> Outcome<Vec<u8>> {
        match answers.get(&code).ok_or(CL_INVALID_VALUE)? {
            Answer::Bytes(bytes) => Ok(bytes.clone()),
            Answer::Texts(texts) => Ok(words(texts.iter().map(|text| text.as_ptr().expose_provenance()))),
            Answer::Peers(peers) => {
                let handle = |peer: &usize| Some(self.devices.get(*peer)?.handle.0);
                peers.iter().map(handle).collect::<Option<Vec<_>>>().map(words).ok_or(CL_INVALID_VALUE)
            }
            Answer::Failed(error) => Err(*error),
            Answer::Unknown(name) => Err(explain::unknown(name)),
        }
    }

    /// At least one device. One of unknown type is never taken for a GPU or a CPU.
    pub fn devices_of_type(&self, wanted: u64) -> Outcome<Vec<&Device>> {
        require(wanted & (2 * CL_DEVICE_TYPE_CUSTOM - 1) != 0, CL_INVALID_DEVICE_TYPE)?;
        let is_all = wanted & CL_DEVICE_TYPE_ALL == CL_DEVICE_TYPE_ALL;
        let default = self.default_device().filter(|_| wanted & CL_DEVICE_TYPE_DEFAULT != 0);
        let fits = |device: &&Device| {
            is_all
                || device.has_type(wanted & !CL_DEVICE_TYPE_DEFAULT)
                || default.is_some_and(|default| default.handle == device.handle)
        };
        let devices: Vec<&Device> = self.devices.iter().filter(fits).collect();
        require(!devices.is_empty(), CL_DEVICE_NOT_FOUND).and(Ok(devices))
    }

    /// Some drivers mark it in its type. It may be a custom device only if there is no other.
    fn default_device(&self) -> Option<&Device> {
        let rank = |it: &&Device| (!it.has_type(CL_DEVICE_TYPE_DEFAULT), it.has_type(CL_DEVICE_TYPE_CUSTOM));
        self.devices.iter().min_by_key(rank)
    }
}

/// The recorded reply, where it is plain bytes.
pub fn bytes(answers: &Answers, code: u32) -> Option<&[u8]> {
    if let Answer::Bytes(bytes) = answers.get(&code)? { Some(bytes) } else { None }
}

/// Whether a reply that is a list of words has this one.
pub fn has_word(reply: &[u8], word: &str) -> bool {
    reply.split(|byte| matches!(byte, b' ' | 0)).any(|listed| listed == word.as_bytes())
}

impl Device {
    pub fn platform(&self) -> &'static Platform {
        &PLATFORMS[self.platform_place]
    }

    pub fn flags(&self, code: u32) -> Option<u64> {
        bytes(&self.recorded.answers, code)?.try_into().ok().map(u64::from_ne_bytes)
    }

    /// Whether a `cl_bool` is known to be false.
    pub fn denies(&self, code: u32) -> bool {
        bytes(&self.recorded.answers, code) == Some(&[0; 4])
    }

    pub fn has_extension(&self, name: &str) -> bool {
        bytes(&self.recorded.answers, CL_DEVICE_EXTENSIONS).is_some_and(|list| has_word(list, name))
    }

    fn has_type(&self, types: u64) -> bool {
        self.flags(CL_DEVICE_TYPE).is_some_and(|own| own & types != 0)
    }
}
