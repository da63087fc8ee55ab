//! Containers, sandboxes and WSL, which see other drivers and devices than their host does.

use super::setup::Setup;
use crate::doctor::diagnosis::{Cause, Finding, Severity};
use crate::doctor::facts::Enclosure;

pub fn findings(setup: &Setup) -> Vec<Finding> {
    let finding = |enclosure: &Enclosure| {
        let (cause, severity, title, evidence, advice) = match enclosure {
            Enclosure::Container => (
                Cause::Container,
                Severity::Note,
                "This is a container",
                "A container runtime left traces in the file system or the environment.",
                "It has only the drivers in its image, and the GPUs that were passed in when it started.",
            ),
            Enclosure::Wsl => (
                Cause::Wsl,
                Severity::Note,
                "This is the Windows Subsystem for Linux",
                "The kernel's name has Microsoft's in it.",
                "NVIDIA offers no OpenCL driver here. For its GPUs, run the program in \
                 Windows itself, or build PoCL for CUDA.",
            ),
            Enclosure::Flatpak => (
                Cause::Flatpak,
                setup.setting_severity(),
                "Flatpak hides the host's drivers",
                "/.flatpak-info exists.",
                "Use a native package, or a runtime extension that has the driver, with \
                 OCL_ICD_VENDORS set to its entries.",
            ),
            Enclosure::Snap => (
                Cause::Snap,
                setup.setting_severity(),
                "Snap may hide the host's drivers",
                "This program runs from the folder that SNAP names.",
                "A confined snap has only the drivers that it brings. Use a native package.",
            ),
        };
        Finding::new(cause, severity, title).seen([evidence.into()]).advise(advice)
    };
    setup.facts.system.enclosures.iter().map(finding).collect()
}
