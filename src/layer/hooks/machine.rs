//! The platforms and devices of this process, each with its answers. Found once, then only read.

use std::cell::Cell;
use std::ffi::CString;

use super::super::table::{Answer, Call, Entry, IS_TAILORED, Reply, Table};
use super::api::*;
use super::arguments::{self, Amounts};
use super::compiler::Lacks;
pub use super::device::Device;
use super::device::{Version, version};
use super::launches::GroupLimits;
use super::session::{Session, is_strict};

pub struct Machine {
    pub platforms: Vec<Platform>,
    /// The first platform in the loader's own order.
    pub loaders_first: Handle,
    /// For each entry of the last table, 1 if its device is here.
    pub roll_call: Vec<u8>,
    /// The lowest limits of any device. A launch within them is allowed without asking which device it is
    /// for.
    pub tightest: GroupLimits,
    pub tightest_arguments: Amounts,
}

pub struct Platform {
    pub handle: Handle,
    pub answers: Answers,
    /// As a device's.
    pub withheld: Answers,
    /// The tailored version, where it is below the driver's.
    pub lowered_version: Option<Version>,
    pub devices: Vec<Device>,
}

/// Replies, in the order of their codes.
#[derive(Default)]
pub struct Answers(Vec<(u32, Vec<u8>)>);

impl Answers {
    pub fn get(&self, code: u32) -> Option<&[u8]> {
        self.find(code).ok().map(|index| self.0[index].1.as_slice())
    }

    pub fn integer(&self, code: u32) -> Option<u64> {
        integer(self.get(code)?)
    }

    fn find(&self, code: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&code, |(code, _)| *code)
    }

    fn remove(&mut self, code: u32) {
        self.0.retain(|(other, _)| *other != code);
    }

    fn insert(&mut self, code: u32, reply: Vec<u8>) {
        match self.find(code) {
            Ok(index) => self.0[index].1 = reply,
            Err(index) => self.0.insert(index, (code, reply)),
        }
    }
}

/// `None` only for a driver that calls back into OpenCL while it is being surveyed, and would otherwise
/// wait for itself. The survey is not made as the layer loads, because the loader is not ready then.
pub fn machine() -> Option<&'static Machine> {
    thread_local!(static IS_SURVEYING: Cell<bool> = const { Cell::new(false) });
    let Session { tables, machine, .. } = Session::latest()?;
    machine.get().or_else(|| {
        let surveyed =
            (!IS_SURVEYING.replace(true)).then(|| machine.get_or_init(|| Machine::survey(tables)))?;
        IS_SURVEYING.set(false);
        Some(surveyed)
    })
}

impl Machine {
    fn survey(tables: &[Table]) -> Self {
        let platform = |handle| {
            let device = |handle| Device { handle, ..Device::default() };
            let devices = real_devices(handle, CL_DEVICE_TYPE_ALL).into_iter().map(device).collect();
            Platform {
                handle,
                answers: Answers::default(),
                withheld: Answers::default(),
                lowered_version: None,
                devices,
            }
        };
        // SAFETY: `list` gives as much room as it states.
        let handles = list(|room, handles, count| unsafe { get_platform_ids::next(room, handles, count) });
        let loaders_first = handles.first().copied().unwrap_or(NULL);
        let mut platforms: Vec<Platform> = handles.into_iter().map(platform).collect();
        let mut roll_call = Vec::new();
        for table in tables {
            // Find every device before changing any, since the identifiers describe them as they were.
            let places: Vec<_> = table.entries.iter().map(|entry| find(&platforms, entry)).collect();
            roll_call = places.iter().map(|place| place.is_some().into()).collect();
            for (entry, place) in table.entries.iter().zip(places) {
                if let Some((platform, device)) = place {
                    platforms[platform].tailor(device, entry);
                }
            }
        }
        // Move platforms whose devices are all hidden to the end, since many programs just take the first.
        platforms.sort_by_key(Platform::is_emptied);
        let mut tightest = GroupLimits::NONE;
        let mut tightest_arguments = Amounts::default().map(|_| u64::MAX);
        for (place, device) in platforms.iter_mut().flat_map(|platform| &mut platform.devices).enumerate() {
            device.place = place;
            device.limits = GroupLimits::lowered(device);
            tightest = tightest.and(device.limits.unwrap_or(GroupLimits::NONE));
            if is_strict() && !device.hidden {
                device.lacks = Lacks::of(device);
                let own = arguments::limits_of(device);
                tightest_arguments = std::array::from_fn(|index| own[index].min(tightest_arguments[index]));
            }
        }
        for platform in &mut platforms {
            let real =
                || version(&text(&ask(get_platform_info::next, platform.handle, CL_PLATFORM_VERSION)?));
            let seen = platform.answers.get(CL_PLATFORM_VERSION).and_then(|reply| version(&text(reply)));
            platform.lowered_version = seen.filter(|seen| Some(*seen) < real());
        }
        Self { platforms, loaders_first, roll_call, tightest, tightest_arguments }
    }

    pub fn platform_of(&self, device: &Device) -> Option<&Platform> {
        self.platforms.iter().find(|platform| platform.devices.iter().any(|own| own.handle == device.handle))
    }

    /// Whether the context has devices, and they all fit.
    pub fn all_of(&self, context: Handle, fits: impl Fn(&Device) -> bool) -> bool {
        let mut devices = self.devices_of(context).peekable();
        devices.peek().is_some() && devices.all(fits)
    }

    /// A null handle means the loader's default platform, or the first if that has lost its devices. The
    /// Khronos loader has no default, and is left to refuse the handle.
    pub fn platform(&self, handle: Handle) -> Option<&Platform> {
        if handle != NULL {
            return self.platforms.iter().find(|platform| platform.handle == handle);
        }
        let sample = *real_devices(NULL, CL_DEVICE_TYPE_ALL).first()?;
        let default = self.platforms.iter().find(|it| it.devices.iter().any(|own| own.handle == sample))?;
        let other = || self.platforms.iter().find(|platform| platform.shown().next().is_some());
        default.is_emptied().then(other).flatten().or(Some(default))
    }

    pub fn devices(&self) -> impl Iterator<Item = &Device> {
        self.platforms.iter().flat_map(|platform| &platform.devices)
    }

    /// The roots of a context's devices.
    pub fn devices_of(&self, context: Handle) -> impl Iterator<Item = &Device> {
        let handles = ask_handles(get_context_info::next, context, CL_CONTEXT_DEVICES);
        handles.into_iter().filter_map(|handle| self.root_of(handle))
    }

    /// As [`Self::root_of`], in a query about a kernel, where a null device is its program's only one.
    pub fn root_for(&self, kernel: Handle, device: Handle) -> Option<&Device> {
        let only_device = || {
            let program = Handle(ask_word(get_kernel_info::next, kernel, CL_KERNEL_PROGRAM)?);
            ask_handles(get_program_info::next, program, CL_PROGRAM_DEVICES).first().copied()
        };
        self.root_of(if device == NULL { only_device()? } else { device })
    }

    /// The device itself, or the one that it is a part of. Sub-devices come and go and their handles are
    /// used again, so the driver is asked each time.
    pub fn root_of(&self, mut handle: Handle) -> Option<&Device> {
        const DEEPEST: usize = 32;
        for _ in 0..DEEPEST {
            if handle == NULL {
                break;
            }
            if let Some(device) = self.devices().find(|device| device.handle == handle) {
                return Some(device);
            }
            let parent = |code| ask_word(get_device_info::next, handle, code);
            handle = Handle(parent(CL_DEVICE_PARENT_DEVICE).or_else(|| parent(CL_DEVICE_PARENT_DEVICE_EXT))?);
        }
        None
    }
}

fn find(platforms: &[Platform], entry: &Entry) -> Option<(usize, usize)> {
    let places = platforms.iter().enumerate().flat_map(|(p, it)| (0..it.devices.len()).map(move |d| (p, d)));
    let fits = |&(p, d): &(usize, usize)| {
        let (platform, device) = (&platforms[p], &platforms[p].devices[d]);
        !device.hidden
            && entry.identifiers.iter().all(|identifier| platform.has_identifier(device, identifier))
    };
    places.filter(fits).nth(entry.ordinal)
}

impl Platform {
    pub fn shown(&self) -> impl Iterator<Item = &Device> {
        self.devices.iter().filter(|device| !device.hidden)
    }

    fn is_emptied(&self) -> bool {
        !self.devices.is_empty() && self.shown().next().is_none()
    }

    fn has_identifier(&self, device: &Device, identifier: &Answer) -> bool {
        let (answers, call, handle): (_, InfoCall, _) = match identifier.call {
            Call::Platform => (&self.answers, get_platform_info::next, self.handle),
            _ => (&device.answers, get_device_info::next, device.handle),
        };
        let reply =
            answers.get(identifier.code).map(Vec::from).or_else(|| ask(call, handle, identifier.code));
        match (reply, &identifier.reply) {
            (Some(reply), Reply::Bytes(end)) => reply.ends_with(end),
            (Some(reply), Reply::Text(own)) => text(&reply).trim() == own,
            _ => false,
        }
    }

    fn tailor(&mut self, index: usize, entry: &Entry) {
        for Answer { call, code, reply } in &entry.answers {
            let bytes = self.laid_out(reply);
            let device = &mut self.devices[index];
            let is_withheld = matches!(reply, Reply::Withheld(_));
            match call {
                Call::Platform if is_withheld => self.withheld.insert(*code, bytes),
                Call::Platform => {
                    self.withheld.remove(*code);
                    self.answers.insert(*code, bytes);
                }
                Call::Device if is_withheld => device.withheld.insert(*code, bytes),
                Call::Device => {
                    device.withheld.remove(*code);
                    device.ceilings.remove(*code);
                    device.answers.insert(*code, bytes);
                }
                Call::Kernel => device.kernel_answers.insert(*code, bytes),
                Call::Ceiling => device.ceilings.insert(*code, bytes),
                Call::Formats => device.image_formats.insert(*code, bytes),
            }
        }
        self.devices[index].answers.insert(IS_TAILORED, Vec::new());
        self.devices[index].hidden = entry.hidden;
    }

    fn laid_out(&self, reply: &Reply) -> Vec<u8> {
        // Never freed: the program may keep these pointers for as long as it runs.
        let lasting = |text: &String| CString::new(text.as_str()).unwrap_or_default().into_raw() as usize;
        match reply {
            Reply::Bytes(bytes) => bytes.clone(),
            Reply::Text(text) | Reply::Withheld(text) => [text.as_bytes(), &[0]].concat(),
            Reply::Texts(texts) => texts.iter().flat_map(|text| lasting(text).to_ne_bytes()).collect(),
            Reply::Peers(positions) => (positions.iter().filter_map(|position| self.devices.get(*position)))
                .flat_map(|peer| peer.handle.0.to_ne_bytes())
                .collect(),
        }
    }
}
