//! What one driver's workers have reported so far.

use std::collections::BTreeMap;

use super::drivers::Load;
use super::protocol::{Call, Message, Step, Subject};
use super::trial::{Conduct, Incident, Opening, Trial};
use crate::catalog::Prop;
use crate::profile::{Device, Failure, ImageFormats, Loader, Platform, Reading};
use crate::text::shortened;

#[derive(Default)]
pub struct Findings {
    /// The library that was loaded alone.
    pub driver: Option<String>,
    pub loader: Option<Loader>,
    /// The library that the loader opened last, if the worker announces those.
    pub loading: Option<String>,
    pub platform_count: Option<usize>,
    pub platforms: BTreeMap<usize, Platform>,
    pub warnings: Vec<String>,
    pub loader_error: Option<String>,
    /// The loader was told to load nothing, so a fault is its own.
    is_bare: bool,
    chattered: bool,
    opening: Option<Opening>,
    incidents: Vec<Incident>,
}

impl Findings {
    pub fn for_load(load: &Load) -> Self {
        Self { driver: load.library(), is_bare: matches!(load, Load::Nothing), ..Self::default() }
    }

    pub fn fatal(&self) -> Option<&Incident> {
        self.incidents.iter().find(|incident| incident.is_fatal())
    }

    pub fn record(&mut self, step: Step, message: Message) {
        match message {
            Message::NoLibrary(error) => {
                self.warnings.push(format!("The OpenCL library cannot be loaded: {error}."));
                self.loader_error = Some(error);
            }
            Message::Opened(opening) => {
                let driver = self.driver.as_deref().unwrap_or_default();
                self.warnings.push(match &opening {
                    Opening::Failed(error) => format!("The driver {driver} cannot be loaded: {error}."),
                    _ => format!("The driver {driver} loads, but offers no platform."),
                });
                self.opening = Some(opening);
            }
            Message::Loader(loader) => self.loader = Some(loader),
            Message::Loading(library) => self.loading = Some(library),
            Message::Platforms(count) => self.platform_count = Some(count),
            Message::Library(library) => {
                if let Some(platform) = self.platform(step.subject) {
                    platform.library = Some(library);
                }
            }
            Message::Devices(count) => {
                if let Some(platform) = self.platform(step.subject) {
                    platform.devices.resize_with(count, Device::default);
                }
            }
            Message::Reading(prop, reading) => self.insert(step.subject, prop, reading),
            Message::ImageFormats(list) => {
                let mut formats = ImageFormats::default();
                list.into_iter().for_each(|(format, access)| formats.add(format, access));
                if let Some(device) = self.device(step.subject) {
                    device.image_formats = Some(formats);
                }
            }
            Message::Tailored => {
                if let Some(device) = self.device(step.subject) {
                    device.tailored = true;
                }
            }
            Message::Misbehaved(how) => self.blame(step, Conduct::Failed, &how, None),
            Message::Warning(warning) => self.warnings.push(warning),
            Message::LayerTrial(_) | Message::ReplayTrial(_) => {}
            Message::Begin(_) | Message::Listed | Message::Done => {}
        }
    }

    /// One warning is enough for a driver that prints all the time.
    pub fn chatter(&mut self, step: Step, line: &str) {
        if !std::mem::replace(&mut self.chattered, true) {
            self.warn(step, "wrote to standard output", Some(line));
        }
    }

    /// Warns of a step that went wrong, and marks the property that it was to give as failed.
    pub fn blame(&mut self, step: Step, conduct: Conduct, how: &str, last_words: Option<&str>) {
        self.incidents.push(Incident::new(step, conduct, how, last_words));
        let failed = |message| Reading::Failed(Failure::new(message));
        match step.call {
            Call::Query(prop) => self.insert(step.subject, prop, failed(format!("the driver {how}"))),
            Call::CreateContext | Call::BuildKernel => {
                let prop = Prop::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
                self.insert(step.subject, prop, failed(format!("the driver {how} in {}", step.call)));
            }
            _ => {}
        }
        self.warn(step, how, last_words);
    }

    pub fn warn(&mut self, step: Step, how: &str, said: Option<&str>) {
        let library = self.platform(step.subject).and_then(|platform| platform.library.clone());
        let who = match library.or_else(|| self.driver.clone()) {
            Some(library) => format!("The driver {library}"),
            None if self.is_bare => "The OpenCL loader".into(),
            None => "A driver".into(),
        };
        let device = match step.subject {
            Subject::Device(_, index) => format!(" for its device {index}"),
            _ => String::new(),
        };
        let said = said.map(|line| format!(" It said: {}", shortened(line, 200))).unwrap_or_default();
        self.warnings.push(format!("{who} {how} in {}{device}.{said}", step.call));
    }

    pub fn into_trial(self) -> Trial {
        let Self { loader, loader_error, opening, incidents, platforms, .. } = self;
        Trial {
            loader,
            loader_error,
            opening,
            incidents,
            platforms: platforms.into_values().collect(),
            ..Trial::default()
        }
    }

    fn insert(&mut self, subject: Subject, prop: Prop, reading: Reading) {
        let record = match subject {
            Subject::Device(..) => self.device(subject).map(|device| &mut device.properties),
            _ => self.platform(subject).map(|platform| &mut platform.properties),
        };
        record.map(|record| record.insert(prop, reading));
    }

    fn platform(&mut self, subject: Subject) -> Option<&mut Platform> {
        let (Subject::Platform(index) | Subject::Device(index, _)) = subject else { return None };
        let blank = || Platform { library: self.driver.clone(), ..Platform::default() };
        Some(self.platforms.entry(index).or_insert_with(blank))
    }

    fn device(&mut self, subject: Subject) -> Option<&mut Device> {
        let Subject::Device(_, index) = subject else { return None };
        self.platform(subject)?.devices.get_mut(index)
    }
}
