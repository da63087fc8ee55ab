//! The machine's OpenCL setup as the rules see it: the facts, what each driver offers, and the GPUs that no
//! driver lists. It is worked out once, since most rules need it.

use std::path::Path;

use super::kernels::has_outcome;
use crate::catalog::Prop;
use crate::doctor::diagnosis::Severity;
use crate::doctor::facts::{Driver, Facts, Gpu};
use crate::doctor::family::{DEVICE_FILTERS, DeviceFilter, Family, NVIDIA_CONTROL_NODE};
use crate::doctor::linker::file_name;
use crate::probe::drivers::Place;
use crate::probe::trial::{Incident, Stage, Trial};
use crate::profile::measured::TestOutcome;
use crate::profile::{Class, Device, Platform, Support};

pub struct Setup<'a> {
    pub facts: &'a Facts,
    /// One for each row: the drivers in order, then the platforms that no known entry accounts for.
    pub offers: Vec<Offer<'a>>,
    pub usable: usize,
    /// The GPUs that could run OpenCL and that no driver lists.
    pub unlisted: Vec<&'a Gpu>,
}

/// The platforms and devices that one driver offers.
pub struct Offer<'a> {
    pub driver: Option<&'a Driver>,
    trial: &'a Trial,
    /// With their indexes in the trial.
    pub platforms: Vec<(usize, &'a Platform)>,
    /// The earlier row that has the same library.
    pub repeats: Option<usize>,
}

impl<'a> Setup<'a> {
    pub fn new(facts: &'a Facts) -> Self {
        let together = || facts.together.platforms.iter().enumerate();
        let mut offers: Vec<Offer> = Vec::new();
        for driver in &facts.drivers {
            let (trial, platforms): (_, Vec<_>) = match facts.isolates {
                true => (&driver.alone, driver.alone.platforms.iter().enumerate().collect()),
                false => (&facts.together, together().filter(|(_, it)| driver.supplies(it)).collect()),
            };
            let library =
                |platforms: &[(usize, &Platform)]| platforms.first().and_then(|(_, it)| it.library.clone());
            let repeats = offers.iter().position(|it| {
                library(&platforms).is_some() && library(&it.platforms) == library(&platforms)
            });
            let platforms = if repeats.is_some() { Vec::new() } else { platforms };
            offers.push(Offer { driver: Some(driver), trial, platforms, repeats });
        }
        let is_known = |platform: &Platform| {
            let mut known = offers.iter().flat_map(|offer| &offer.platforms);
            known.any(|(_, it)| platform.is_listing_of(it))
        };
        let strays: Vec<_> = together().filter(|(_, platform)| !is_known(platform)).collect();
        let stray = |platform| Offer {
            driver: None,
            trial: &facts.together,
            platforms: vec![platform],
            repeats: None,
        };
        offers.extend(strays.into_iter().map(stray));
        let usable = offers.iter().map(Offer::usable).sum();
        Self { facts, unlisted: unlisted(facts, &offers), offers, usable }
    }

    /// The severity of a fault that loses a device: broken if no usable device is left, else a caution.
    pub fn loss_severity(&self) -> Severity {
        if self.usable == 0 { Severity::Broken } else { Severity::Caution }
    }

    /// The severity of a setting that may be deliberate: a caution if a device is missing, else a note.
    pub fn setting_severity(&self) -> Severity {
        if self.usable == 0 || self.unlisted.iter().any(|gpu| !self.is_spare(gpu)) {
            Severity::Caution
        } else {
            Severity::Note
        }
    }

    /// An unlisted GPU that nobody is likely to miss: the processor's own, beside a card that works.
    pub fn is_spare(&self, gpu: &Gpu) -> bool {
        let capable = self.gpus().filter(|gpu| gpu.maker().is_some() && !gpu.is_reserved()).count();
        gpu.is_in_intel_processor() && capable > self.unlisted.len() && self.usable > 0
    }

    pub fn gpus(&self) -> impl Iterator<Item = &'a Gpu> {
        self.facts.gpus.iter().flatten()
    }

    pub fn has(&self, family: Family) -> bool {
        self.offers.iter().any(|offer| offer.family() == Some(family))
    }

    /// Whether such a driver is installed, even if a variable or conda's loader hides it. Those cases have
    /// findings of their own.
    pub fn is_installed(&self, fits: impl Fn(Family) -> bool) -> bool {
        let libraries = self.facts.system_entries.iter().flat_map(|entry| &entry.library);
        let families = libraries.map(|library| Family::of_library(library));
        families.chain(self.offers.iter().map(|offer| offer.family())).flatten().any(fits)
    }

    /// NVIDIA's OpenCL library, if there is a GPU for it and no entry names it.
    pub fn nvidia_without_entry(&self) -> Option<&'a Path> {
        let has_gpu = self.facts.node(NVIDIA_CONTROL_NODE).is_some()
            || self.unlisted.iter().any(|gpu| Family::Nvidia.drives(gpu));
        self.facts
            .nvidia
            .library
            .as_deref()
            .filter(|_| has_gpu && !self.is_installed(|it| it == Family::Nvidia))
    }

    pub fn filters_in_force(&self) -> impl Iterator<Item = DeviceFilter> {
        DEVICE_FILTERS.into_iter().filter(|filter| {
            self.facts
                .variables
                .get(filter.variable)
                .is_some_and(|it| filter.empty_hides_all || !it.is_empty())
        })
    }

    /// Those that choose among this family's devices.
    pub fn filters(&self, family: Family) -> impl Iterator<Item = DeviceFilter> {
        self.filters_in_force().filter(move |filter| filter.family == family)
    }
}

fn unlisted<'a>(facts: &'a Facts, offers: &[Offer]) -> Vec<&'a Gpu> {
    let mut gpus: Vec<&Gpu> =
        facts.gpus.iter().flatten().filter(|gpu| gpu.maker().is_some() && !gpu.is_reserved()).collect();
    let address = |device: &Device| device.pci_address().map(|address| address.to_string());
    let has_addresses = gpus.iter().all(|gpu| gpu.address.is_some());
    let platforms = || offers.iter().flat_map(|offer| &offer.platforms).map(|(_, platform)| platform);
    gpus.retain(|gpu| {
        !has_addresses || !platforms().flat_map(|it| &it.devices).any(|it| address(it) == gpu.address)
    });
    // A device without a PCI address is taken to be one of its maker's GPUs. Those likeliest to work are
    // matched first.
    let is_open = |gpu: &Gpu| {
        gpu.render_node.as_ref().and_then(|path| facts.node(path)).is_some_and(|it| it.accessible)
    };
    gpus.sort_by_key(|gpu| (gpu.kernel_driver.is_none(), !is_open(gpu)));
    let count = |platform: &Platform, vendor: u16| {
        let is_makers = |it: &&Device| it.properties.int(Prop::CL_DEVICE_VENDOR_ID) == Some(vendor.into());
        let is_placed =
            |it: &Device| facts.gpus.iter().flatten().any(|gpu| has_addresses && gpu.address == address(it));
        platform
            .devices
            .iter()
            .filter(is_makers)
            .filter(|it| it.class() == Some(Class::GPU) && !is_placed(it))
            .count()
    };
    let is_left_over = |(index, gpu): &(usize, &&Gpu)| {
        let earlier = gpus[..*index].iter().filter(|other| other.vendor == gpu.vendor).count();
        platforms().all(|platform| count(platform, gpu.vendor) <= earlier)
    };
    gpus.iter().enumerate().filter(is_left_over).map(|(_, gpu)| *gpu).collect()
}

impl<'a> Offer<'a> {
    pub fn devices(&self) -> impl Iterator<Item = ((usize, usize), &'a Device)> {
        let of = |&(p, platform): &(usize, &'a Platform)| {
            platform.devices.iter().enumerate().map(move |(d, it)| ((p, d), it))
        };
        self.platforms.iter().flat_map(of)
    }

    /// Whether the driver listed its devices without error, and has none.
    pub fn is_empty(&self) -> bool {
        let failed = self.incidents().any(|it| it.stage == Stage::ListingDevices);
        !self.platforms.is_empty() && self.devices().next().is_none() && !failed
    }

    /// This driver's incidents, leaving out those of other drivers in the same trial.
    pub fn incidents(&self) -> impl Iterator<Item = &'a Incident> {
        let before_platforms =
            self.driver.into_iter().flat_map(|it| &it.alone.incidents).filter(|it| it.platform.is_none());
        let is_own = |it: &&Incident| self.platforms.iter().any(|(index, _)| it.platform == Some(*index));
        before_platforms.chain(self.trial.incidents.iter().filter(is_own))
    }

    /// What went wrong when this device was given a context and a kernel to build.
    pub fn failure_at_work(&self, device: (usize, usize)) -> Option<&'a Incident> {
        self.incidents().find(|it| it.is_at_work_on(device))
    }

    /// The devices that are available, give a context and build a kernel.
    pub fn ready(&self) -> impl Iterator<Item = ((usize, usize), &'a Device)> {
        let is_on = |device: &Device| device.properties.is_on(Prop::CL_DEVICE_AVAILABLE) != Support::No;
        self.devices().filter(move |(at, device)| is_on(device) && self.failure_at_work(*at).is_none())
    }

    /// Those of them that did not then fail to run one.
    pub fn usable_devices(&self) -> impl Iterator<Item = &'a Device> {
        self.ready().map(|(_, device)| device).filter(|device| !has_outcome(device, TestOutcome::Failed))
    }

    pub fn usable(&self) -> usize {
        self.usable_devices().count()
    }

    pub fn library(&self) -> Option<&'a str> {
        self.driver.and_then(Driver::library).or_else(|| self.platforms.first()?.1.library.as_deref())
    }

    pub fn family(&self) -> Option<Family> {
        Family::of_library(self.library()?)
    }

    pub fn name(&self) -> String {
        let named = self.platforms.first().and_then(|(_, it)| it.properties.text(Prop::CL_PLATFORM_NAME));
        let entry = self.driver.and_then(|driver| match &driver.entry.place {
            Place::File(path) => path.file_name()?.to_str(),
            _ => None,
        });
        named
            .filter(|it| !it.is_empty())
            .or(entry)
            .or(self.library().map(file_name))
            .unwrap_or("Unnamed driver")
            .into()
    }
}

impl Driver {
    pub fn family(&self) -> Option<Family> {
        Family::of_library(self.library()?)
    }

    /// Whether the platform comes from this driver, going by the library's name. For systems where a driver
    /// cannot be loaded alone.
    fn supplies(&self, platform: &Platform) -> bool {
        let names = self.library().zip(platform.library.as_deref());
        let was_loaded = self.alone != Trial::default() && self.load_error().is_none();
        was_loaded && names.is_some_and(|(own, its)| file_name(own).eq_ignore_ascii_case(file_name(its)))
    }

    /// A line of evidence that says which library the entry names.
    pub fn entry_evidence(&self) -> String {
        format!("{} names {}.", self.entry.place, self.library().unwrap_or("nothing"))
    }
}
