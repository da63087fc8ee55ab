//! What a tailored device's compiler lacks, as lines for the preprocessor and as build options.

use super::super::api::*;
use super::super::device::{Version, version};
use super::super::machine::Device;
use super::capabilities::{CAPABILITIES, Capability, FP16, FP64, KEEP};

#[derive(Clone, Default)]
pub struct Lacks {
    pub capabilities: Vec<&'static Capability>,
    /// The extensions and features that are gone.
    pub macros: Vec<String>,
    /// The device's version, where it was lowered.
    pub version: Option<Version>,
    /// The OpenCL C versions that are left, where a set speaks of them.
    pub languages: Option<Vec<Version>>,
}

/// The versions of OpenCL C in a device's answers.
pub fn languages(device: &Device, ask: fn(&Device, u32) -> Option<Vec<u8>>) -> Vec<Version> {
    let listed = named_versions(&ask(device, CL_DEVICE_OPENCL_C_ALL_VERSIONS).unwrap_or_default());
    let newest = ask(device, CL_DEVICE_OPENCL_C_VERSION).and_then(|reply| version(&text(&reply)));
    let older = [(1, 0), (1, 1), (1, 2), (2, 0), (3, 0)]
        .into_iter()
        .filter(|it| listed.is_empty() && Some(*it) <= newest);
    listed.iter().map(|(_, packed)| (packed >> 22, packed >> 12 & 0x3FF)).chain(older).collect()
}

impl Lacks {
    pub fn of(device: &Device) -> Self {
        let (seen, left) = (device.macros(Device::seen), languages(device, Device::original));
        let lowered_language = device.lowered_version(CL_DEVICE_OPENCL_C_VERSION);
        let is_kept =
            |language: &Version| language.0 >= 3 || lowered_language.is_none_or(|most| *language <= most);
        let left: Vec<Version> = left.into_iter().filter(is_kept).collect();
        let has_lost_one = languages(device, Device::real).iter().any(|language| !left.contains(language));
        let is_told = [CL_DEVICE_VERSION, CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_OPENCL_C_FEATURES]
            .iter()
            .any(|code| device.answers.get(*code).is_some());
        Self {
            capabilities: CAPABILITIES
                .iter()
                .filter(|it| it.is_really_on(device) && !it.is_seen_on(device))
                .collect(),
            macros: device.macros(Device::real).into_iter().filter(|name| !seen.contains(name)).collect(),
            version: device.lowered_version(CL_DEVICE_VERSION),
            languages: (has_lost_one || is_told).then_some(left),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.capabilities.is_empty()
            && self.macros.is_empty()
            && self.version.is_none()
            && self.languages.is_none()
    }

    fn includes(&self, key: &str) -> bool {
        self.capabilities.iter().any(|capability| capability.key == key)
    }

    pub fn has_no_half(&self) -> bool {
        self.includes(FP16)
    }

    /// What the specification has a program built as that asks for no version. Some drivers take their newest.
    fn default_language(&self) -> Option<Version> {
        self.languages.as_ref()?.iter().copied().filter(|language| language.0 == 1).max()
    }

    pub fn directives(&self) -> String {
        let is_name = |name: &&String| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let mut lines: String =
            self.macros.iter().filter(is_name).map(|name| format!("#undef {name}\n")).collect();
        lines.extend(self.capabilities.iter().map(|capability| capability.directives()));
        // No build option asks for OpenCL C 1.0.
        let language = self.default_language().filter(|language| *language == (1, 0));
        for (name, version) in [("__OPENCL_VERSION__", self.version), ("__OPENCL_C_VERSION__", language)] {
            lines.extend(
                version.map(|(major, minor)| format!("#undef {name}\n#define {name} {major}{minor}0\n")),
            );
        }
        lines
    }

    /// The options that a build for all of these needs, beside the program's `own`.
    pub fn options<'a>(all: impl Iterator<Item = &'a Self> + Clone, own: &str) -> String {
        let mut options = String::new();
        if all.clone().any(|lacks| lacks.includes(FP64)) {
            options += "-cl-single-precision-constant ";
        }
        let capabilities = || all.clone().flat_map(|lacks| &lacks.capabilities);
        for name in defined_names(own).filter(|name| capabilities().any(|it| it.undefines(name))) {
            options += &format!("-D{KEEP}{name} ");
        }
        if let Some(language) =
            all.filter_map(Self::default_language).min().filter(|_| asked_language(own).is_none())
        {
            options += &format!("-cl-std=CL1.{} ", language.1.max(1));
        }
        options
    }

    /// The newest version left, if the one that was `asked` for is gone.
    pub fn refuses_language(&self, asked: &str) -> Option<Version> {
        let left = self.languages.as_ref()?;
        let is_left = match asked.strip_prefix("CL").and_then(version) {
            Some(language) => left.contains(&language),
            // C++ for OpenCL builds on OpenCL C 2.0 or 3.0.
            None => left.iter().any(|language| language.0 > 1),
        };
        left.iter().copied().max().filter(|_| !is_left)
    }
}

/// The macros that `-D` options define.
fn defined_names(options: &str) -> impl Iterator<Item = &str> {
    options.split("-D").skip(1).filter_map(|rest| rest.trim_start().split(['=', '(', ' ']).next())
}

/// What follows `-cl-std=`.
pub fn asked_language(options: &str) -> Option<&str> {
    options.split_whitespace().rev().find_map(|option| option.strip_prefix("-cl-std="))
}
