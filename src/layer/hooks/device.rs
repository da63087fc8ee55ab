//! One device: what the driver says of it, and what the program is told.

use super::api::*;
use super::launches::GroupLimits;
use super::machine::Answers;

/// Major and minor.
pub type Version = (u32, u32);

#[derive(Default)]
pub struct Device {
    pub handle: Handle,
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
