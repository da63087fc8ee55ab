//! One device: what the driver says of it, and what the program is told.

use super::api::*;
use super::compiler::Lacks;
use super::launches::GroupLimits;
use super::machine::Answers;

/// Major and minor.
pub type Version = (u32, u32);

#[derive(Default)]
pub struct Device {
    pub handle: Handle,
    /// Among all the machine's devices.
    pub place: usize,
    pub hidden: bool,
    /// Only the tailored ones.
    pub answers: Answers,
    /// The queries that a strict run refuses, each with the reason.
    pub withheld: Answers,
    pub kernel_answers: Answers,
    /// The limits of the device that it stands in for, where the real one has less.
    pub ceilings: Answers,
    /// By image type, where the formats of the device that it stands in for are known.
    pub image_formats: Answers,
    /// Only where a set lowered one of them.
    pub limits: Option<GroupLimits>,
    /// Empty unless the run is strict.
    pub lacks: Lacks,
}

impl Device {
    /// The driver's answer. It is asked each time.
    pub fn real(&self, code: u32) -> Option<Vec<u8>> {
        ask(get_device_info::next, self.handle, code)
    }

    /// What the program is told, or `None` if its query fails.
    pub fn seen(&self, code: u32) -> Option<Vec<u8>> {
        self.withheld.get(code).is_none().then_some(())?;
        self.answers.get(code).map(Vec::from).or_else(|| self.real(code))
    }

    /// The answer of the device that it stands in for, where the program is told less.
    pub fn original(&self, code: u32) -> Option<Vec<u8>> {
        self.ceilings.get(code).map(Vec::from).or_else(|| self.seen(code))
    }

    pub fn seen_integer(&self, code: u32) -> Option<u64> {
        integer(&self.seen(code)?)
    }

    pub fn real_integer(&self, code: u32) -> Option<u64> {
        integer(&self.real(code)?)
    }

    pub fn seen_text(&self, code: u32) -> Option<String> {
        self.seen(code).map(|reply| text(&reply))
    }

    pub fn real_text(&self, code: u32) -> Option<String> {
        self.real(code).map(|reply| text(&reply))
    }

    /// The tailored figure, where it is below the driver's.
    pub fn lowered(&self, code: u32) -> Option<u64> {
        self.answers.integer(code).filter(|figure| Some(*figure) < self.real_integer(code))
    }

    /// The limit that a strict run holds the program to, where a set gives one.
    pub fn ceiling(&self, code: u32) -> Option<u64> {
        self.ceilings.integer(code).or_else(|| self.answers.integer(code))
    }

    /// The bits that the driver reports and the program does not see.
    pub fn lost_flags(&self, code: u32) -> u64 {
        let is_tailored = self.answers.get(code).or(self.withheld.get(code)).is_some();
        if is_tailored {
            self.real_integer(code).unwrap_or(0) & !self.seen_integer(code).unwrap_or(0)
        } else {
            0
        }
    }

    /// Whether the driver reports some, and the program sees none.
    pub fn has_lost(&self, code: u32) -> bool {
        self.lost_flags(code) != 0 && self.seen_integer(code).unwrap_or(0) == 0
    }

    /// The names of its extensions and OpenCL C features, each of which is a macro in kernels.
    pub fn macros(&self, ask: fn(&Self, u32) -> Option<Vec<u8>>) -> Vec<String> {
        let extensions = text(&ask(self, CL_DEVICE_EXTENSIONS).unwrap_or_default());
        let features = named_versions(&ask(self, CL_DEVICE_OPENCL_C_FEATURES).unwrap_or_default());
        extensions
            .split_whitespace()
            .map(String::from)
            .chain(features.into_iter().map(|(name, _)| name))
            .collect()
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.seen_text(CL_DEVICE_EXTENSIONS).is_some_and(|all| all.split_whitespace().any(|own| own == name))
    }

    /// The tailored version in `CL_DEVICE_VERSION` or `CL_DEVICE_OPENCL_C_VERSION`, where it is below the driver's.
    pub fn lowered_version(&self, code: u32) -> Option<Version> {
        let real = || version(&self.real_text(code)?);
        version(&text(self.answers.get(code)?)).filter(|seen| Some(*seen) < real())
    }

    /// The extensions that the driver lists and the program does not see.
    pub fn lost_extensions(&self) -> Vec<String> {
        let Some(seen) = self.answers.get(CL_DEVICE_EXTENSIONS).map(text) else { return Vec::new() };
        let is_lost = |name: &&str| seen.split_whitespace().all(|kept| kept != *name);
        let real = self.real_text(CL_DEVICE_EXTENSIONS).unwrap_or_default();
        real.split_whitespace().filter(is_lost).map(String::from).collect()
    }
}

/// The first `major.minor` in a text such as "OpenCL C 1.2 PoCL".
pub fn version(text: &str) -> Option<Version> {
    text.split_whitespace().find_map(|word| {
        let (major, rest) = word.split_once('.')?;
        Some((major.parse().ok()?, rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?))
    })
}
