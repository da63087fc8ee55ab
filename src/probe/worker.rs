//! The child process that talks to drivers. It announces each call before making it, so that the
//! supervisor knows which one to blame, and to skip next time.

use super::decode::decode;
use super::loader::Rules;
use super::opencl::{self, Context, Fault, Handle, OpenCl};
use super::process::{Outbox, WorkerTask};
use super::protocol::{Call, Message, Step, Subject, Survey, Task};
use super::{layer_trial, os, replay_trial};
use crate::catalog::Prop::{self, *};
use crate::catalog::names::{
    CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D, IMAGE_ACCESS, IMAGE_TYPES,
};
use crate::catalog::{Kind, Scope};
use crate::profile::{Failure, ImageFormat, Reading, Record, Support, Value};

/// These decide which other queries apply, so they are asked first.
const DECIDING: [Prop; 8] = [
    CL_PLATFORM_NAME,
    CL_PLATFORM_VERSION,
    CL_PLATFORM_EXTENSIONS,
    CL_DEVICE_NAME,
    CL_DEVICE_TYPE,
    CL_DEVICE_VERSION,
    CL_DEVICE_EXTENSIONS,
    CL_DEVICE_NUM_P2P_DEVICES_AMD,
];

impl WorkerTask for Task {
    const ARGUMENT: &str = "--probe-worker";
    type Message = Message;

    fn carry_out(self, outbox: Outbox<Self>) {
        let mut worker = Worker { survey: Survey::default(), outbox };
        match self {
            Task::ReadDevices(survey) => {
                worker.survey = survey;
                worker.read_devices();
            }
            Task::OpenLibrary(library) => {
                worker.send(Message::Begin(Step { subject: Subject::Loader, call: Call::Start }));
                let opening = opencl::open(&Rules::of(None), &library);
                os::flush_c_streams();
                worker.send(Message::Opened(opening));
            }
            Task::TryLayer(library) => worker.send(Message::LayerTrial(layer_trial::carry_out(&library))),
            Task::TryReplay(library) => worker.send(Message::ReplayTrial(replay_trial::carry_out(&library))),
        }
        worker.send(Message::Done);
    }
}

struct Worker {
    survey: Survey,
    outbox: Outbox<Task>,
}

struct ListedDevice {
    subject: Subject,
    platform: Handle,
    handle: Handle,
    record: Record,
}

impl Worker {
    fn send(&mut self, message: Message) {
        self.outbox.send(message);
    }

    fn is_open(&self, subject: Subject, call: Call) -> bool {
        !self.survey.skip.contains(&Step { subject, call }) && !self.survey.abandoned.contains(&subject)
    }

    /// Makes a call unless it is to be skipped.
    fn step<T>(&mut self, subject: Subject, call: Call, make: impl FnOnce() -> T) -> Option<T> {
        self.is_open(subject, call).then(|| {
            self.send(Message::Begin(Step { subject, call }));
            let result = make();
            os::flush_c_streams();
            result
        })
    }

    /// As [`Self::step`], for a call whose failure is worth a warning.
    fn attempt<T>(
        &mut self,
        subject: Subject,
        call: Call,
        make: impl FnOnce() -> Result<T, Fault>,
    ) -> Option<T> {
        let result = self.step(subject, call, make)?;
        if let Err(fault) = &result {
            self.send(Message::Misbehaved(fault.to_string()));
        }
        result.ok()
    }

    fn read_devices(&mut self) -> Option<()> {
        let cl = match self.step(Subject::Loader, Call::Start, OpenCl::load)? {
            Ok(cl) => cl,
            Err(error) => {
                self.send(Message::NoLibrary(error));
                return None;
            }
        };
        if let Some(warning) = opencl::ignored_choice() {
            self.send(Message::Warning(warning));
        }
        let platforms = self.attempt(Subject::Loader, Call::ListPlatforms, || cl.platforms())?;
        if let (Some(driver), true) = (self.survey.driver.clone(), platforms.is_empty()) {
            let rules = Rules::of(Some(&cl.describe_loader()));
            self.send(Message::Opened(opencl::open(&rules, &driver)));
        }
        self.send(Message::Platforms(platforms.len()));
        if let Some(loader) = self.step(Subject::Loader, Call::DescribeLoader, || cl.describe_loader()) {
            self.send(Message::Loader(loader));
        }
        let mut devices = Vec::new();
        for (index, platform) in platforms.into_iter().enumerate() {
            if self.survey.platform.is_none_or(|only| only == index) {
                devices.extend(self.read_platform(cl, index, platform));
            }
        }
        self.send(Message::Listed);
        for device in devices {
            if self.survey.contexts {
                self.read_through_context(cl, device);
            }
        }
        Some(())
    }

    fn read_platform(&mut self, cl: OpenCl, index: usize, platform: Handle) -> Vec<ListedDevice> {
        let subject = Subject::Platform(index);
        let record =
            self.read_record(subject, Scope::Platform, &[], |prop, _| cl.platform_info(platform, prop.code));
        // SAFETY: it is called only for a platform with the extension.
        let find_library = || unsafe { opencl::library_of(platform) };
        if record.has_extension(Scope::Platform, "cl_khr_icd") == Support::Yes
            && let Some(library) = self.step(subject, Call::FindLibrary, find_library).flatten()
        {
            self.send(Message::Library(library));
        }
        if self.survey.skip_devices {
            return Vec::new();
        }
        let Some(handles) = self.attempt(subject, Call::ListDevices, || cl.devices(platform)) else {
            return Vec::new();
        };
        self.send(Message::Devices(handles.len()));
        let read_device = |(position, &handle): (usize, &Handle)| {
            let subject = Subject::Device(index, position);
            let get = |prop, record: &Record| cl.device_info(handle, prop, fixed_size(prop, record));
            let record = self.read_record(subject, Scope::Device, &handles, get);
            if self.step(subject, Call::AskLayer, || cl.is_tailored(handle)) == Some(true) {
                self.send(Message::Tailored);
            }
            ListedDevice { subject, platform, handle, record }
        };
        handles.iter().enumerate().map(read_device).collect()
    }

    fn read_record(
        &mut self,
        subject: Subject,
        scope: Scope,
        peers: &[Handle],
        get: impl Fn(Prop, &Record) -> Result<Vec<u8>, Fault>,
    ) -> Record {
        let mut record = Record::default();
        let order = DECIDING.into_iter().chain(Prop::all().filter(|prop| !DECIDING.contains(prop)));
        for prop in order.filter(|prop| prop.scope() == scope) {
            let applies = record.applies(prop);
            if applies == Support::No {
                continue;
            }
            let Some(reply) = self.step(subject, Call::Query(prop), || get(prop, &record)) else { continue };
            // With a version or extension list unread, a refusal may only mean that it does not apply.
            if applies == Support::Unknown && matches!(reply, Err(Fault::Code(_))) {
                continue;
            }
            if let Some(reading) = self.report(prop, reply, peers) {
                record.insert(prop, reading);
            }
        }
        record
    }

    fn report(&mut self, prop: Prop, reply: Result<Vec<u8>, Fault>, peers: &[Handle]) -> Option<Reading> {
        let (reading, fault) = match reply.map(|reply| decode(prop, &reply)) {
            // SAFETY: the reply is the driver's own, from this process.
            Ok(decoded) => {
                (decoded.reading.map(|reading| unsafe { resolve(prop, reading, peers) }), decoded.fault)
            }
            Err(Fault::Code(code)) => (Some(Reading::Failed(Failure::from_code(code))), None),
            Err(Fault::Misbehaved(how)) => (None, Some(how)),
        };
        let reading = reading
            .or_else(|| Some(Reading::Failed(Failure::new(format!("the driver {}", fault.as_ref()?)))));
        if let Some(fault) = fault {
            self.send(Message::Misbehaved(fault));
        }
        self.send(Message::Reading(prop, reading.clone()?));
        reading
    }

    fn read_through_context(&mut self, cl: OpenCl, device: ListedDevice) {
        let ListedDevice { subject, record, .. } = &device;
        let prop = CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
        let images = record.is_on(CL_DEVICE_IMAGE_SUPPORT) != Support::No
            && self.is_open(*subject, Call::ListImageFormats);
        let kernel = record.applies(prop).and(record.is_on(CL_DEVICE_COMPILER_AVAILABLE)) != Support::No
            && self.is_open(*subject, Call::BuildKernel)
            && self.is_open(*subject, Call::Query(prop));
        if !(images || kernel) || record.is_on(CL_DEVICE_AVAILABLE) == Support::No {
            return;
        }
        let create = || cl.context(device.platform, device.handle);
        let Some(context) = self.attempt(*subject, Call::CreateContext, create) else { return };
        if images
            && let Some(formats) =
                self.attempt(*subject, Call::ListImageFormats, || image_formats(&context, record))
        {
            self.send(Message::ImageFormats(formats));
        }
        if kernel
            && let Some(kernel) = self.attempt(*subject, Call::BuildKernel, || context.build_kernel())
            && let Some(reply) = self.step(*subject, Call::Query(prop), || context.kernel_info(kernel, prop))
        {
            self.report(prop, reply, &[]);
        }
    }
}

/// The size of a reply whose driver cannot be asked for it.
fn fixed_size(prop: Prop, record: &Record) -> Option<usize> {
    let words = match prop {
        // The driver fills as much as it is given room for: the total, then the largest block.
        CL_DEVICE_GLOBAL_FREE_MEMORY_AMD => 2,
        CL_DEVICE_P2P_DEVICES_AMD => record.int(CL_DEVICE_NUM_P2P_DEVICES_AMD)? as usize,
        _ => return None,
    };
    Some(words.saturating_mul(size_of::<usize>()))
}

/// Replaces pointers by their texts and handles by positions, as neither means anything outside this process.
///
/// # Safety
/// `reading` is what a driver in this process answered for `prop`.
unsafe fn resolve(prop: Prop, reading: Reading, peers: &[Handle]) -> Reading {
    let Reading::Known(Value::Ints(addresses), _) = &reading else { return reading };
    let resolved = match prop.kind {
        Kind::WordPointers => {
            // SAFETY: the specification promises C strings that live as long as the device.
            addresses
                .iter()
                .map(|at| unsafe { opencl::string_at(*at) })
                .collect::<Option<_>>()
                .map(Value::Words)
        }
        Kind::Peers => {
            let position =
                |at: &u64| peers.iter().position(|peer| *peer as u64 == *at).map(|index| index as u64);
            addresses.iter().map(position).collect::<Option<_>>().map(Value::Ints)
        }
        _ => return reading,
    };
    resolved
        .map_or_else(|| Reading::Failed(Failure::new("the driver gave a pointer to nothing")), Reading::from)
}

fn image_formats(context: &Context, device: &Record) -> Result<Vec<(ImageFormat, u64)>, Fault> {
    let has_all_types = device.is_at_least(Scope::Device, (1, 2)) == Support::Yes;
    let has_read_write = device.is_on(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) == Support::Yes;
    let mut formats = Vec::new();
    for image_type in IMAGE_TYPES.0.iter().map(|named| named.value) {
        if !has_all_types && !matches!(image_type, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE3D) {
            continue;
        }
        for access in IMAGE_ACCESS.0.iter().map(|named| named.value) {
            if access != CL_MEM_KERNEL_READ_AND_WRITE || has_read_write {
                let format =
                    |(order, channel_type)| (ImageFormat { image_type, order, channel_type }, access);
                formats.extend(context.image_formats(image_type, access)?.into_iter().map(format));
            }
        }
    }
    Ok(formats)
}
