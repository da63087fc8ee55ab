//! Why a GPU on the PCI bus is in no driver's list. The reasons are tried in order, and the first that holds
//! is reported.

use std::path::Path;

use super::setup::Setup;
use super::supply::{dropped, is_dropped, limit, no_driver, not_offered};
use crate::catalog::Prop;
use crate::doctor::diagnosis::Severity::*;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::facts::{Enclosure, Gpu, Node, Os};
use crate::doctor::family::{
    AMD_COMPUTE_NODE, Family, NVIDIA_CONTROL_NODE, NVIDIA_LIBRARY, NVIDIA_MEMORY_NODE,
};
use crate::doctor::fix::quoted;
use crate::probe::drivers::SYSTEM_FOLDER;

pub fn findings(setup: &Setup) -> Vec<Finding> {
    let mut findings: Vec<Finding> = nvidia_entry(setup).into_iter().collect();
    let unlisted = setup.unlisted.iter().filter_map(|gpu| {
        let reasons =
            [no_kernel_driver, not_passed_in, no_driver, dropped, node_fault, versions_differ, not_offered];
        let finding = reasons.iter().find_map(|reason| reason(setup, gpu))?;
        Some((*gpu, if setup.is_spare(gpu) { Finding { severity: Note, ..finding } } else { finding }))
    });
    let others = setup.gpus().filter_map(|gpu| Some((gpu, not_for_opencl(setup, gpu)?)));
    for (gpu, finding) in unlisted.chain(others) {
        // Several identical GPUs with the same fault share one finding.
        match findings.iter().position(|known| known.title == finding.title) {
            Some(known) => findings[known] = findings[known].clone().seen([gpu.describe()]),
            None => findings.push(finding.seen([gpu.describe()])),
        }
    }
    findings
}

fn not_for_opencl(setup: &Setup, gpu: &Gpu) -> Option<Finding> {
    let is_listed = setup
        .offers
        .iter()
        .flat_map(|offer| offer.devices())
        .any(|(_, device)| device.properties.int(Prop::CL_DEVICE_VENDOR_ID) == Some(gpu.vendor.into()));
    if gpu.is_reserved() {
        let finding = Finding::new(
            Cause::GpuReserved,
            Note,
            format!("{} is set aside for a virtual machine", gpu.label()),
        );
        return Some(finding.advise("To use it here, bind it to its usual kernel driver."));
    }
    // WSL shows each of the host's GPUs as an adapter of Microsoft's.
    let in_wsl = setup.facts.system.enclosures.contains(&Enclosure::Wsl);
    (gpu.maker().is_none() && !is_listed && !in_wsl).then(|| {
        Finding::new(
            Cause::DisplayOnlyAdapter,
            Note,
            format!("No OpenCL driver is known for {}", gpu.label()),
        )
        .advise(
            "The display adapters of servers and virtual machines only show a picture. Nothing needs doing.",
        )
    })
}

fn has_driver(setup: &Setup, gpu: &Gpu) -> bool {
    setup.offers.iter().any(|offer| offer.family().is_some_and(|family| setup.facts.drives(family, gpu)))
}

fn no_kernel_driver(setup: &Setup, gpu: &Gpu) -> Option<Finding> {
    let is_nvidia = gpu.maker() == Some(Family::Nvidia);
    let advice = match (gpu.kernel_driver.as_deref(), setup.facts.system.os) {
        (None, Os::Windows) => {
            "Windows runs it as a basic display. Install the driver from the GPU's maker, \
             which includes OpenCL."
        }
        (None, _) if is_nvidia => {
            "Install NVIDIA's driver and restart. If it is installed, Secure Boot may \
             refuse its module, or it may not be built for this kernel."
        }
        (None, _) => {
            "The kernel may be too old for it, lack its firmware, or have been started \
             with nomodeset. The kernel's log says which."
        }
        (Some("nouveau"), _) if setup.has(Family::Nvidia) => {
            "nouveau holds it, so NVIDIA's OpenCL driver cannot. Install NVIDIA's kernel module, and restart."
        }
        _ => return None,
    };
    let title = format!("{} lacks its maker's kernel driver", gpu.label());
    let limit = limit(gpu).filter(|_| is_nvidia && setup.facts.system.os == Os::Linux);
    let advice = limit.map_or(advice.into(), |limit| format!("{advice} {limit}"));
    Some(Finding::new(Cause::NoKernelDriver, setup.loss_severity(), title).advise(advice))
}

/// The device files that its drivers open.
fn nodes_needed<'a>(setup: &Setup, gpu: &'a Gpu) -> Vec<&'a str> {
    let computes = gpu.maker() == Some(Family::Amd) && setup.has(Family::Amd) && !is_dropped(gpu);
    match gpu.kernel_driver.as_deref() {
        _ if setup.facts.system.os != Os::Linux => Vec::new(),
        Some("nvidia") => vec![NVIDIA_CONTROL_NODE, NVIDIA_MEMORY_NODE],
        _ => gpu.render_node.as_deref().into_iter().chain(computes.then_some(AMD_COMPUTE_NODE)).collect(),
    }
}

/// A container sees all of its host's bus, whatever it was given.
fn not_passed_in(setup: &Setup, gpu: &Gpu) -> Option<Finding> {
    setup.facts.system.enclosures.contains(&Enclosure::Container).then_some(())?;
    let missing = nodes_needed(setup, gpu).into_iter().find(|path| setup.facts.node(path).is_none());
    let makers = || setup.offers.iter().filter(|offer| offer.family() == gpu.maker());
    // NVIDIA's GPUs share these device files, so the only sign that one was left out is that others work.
    let has_sibling = gpu.maker() == Some(Family::Nvidia) && makers().any(|offer| offer.usable() > 0);
    let evidence = missing.map(|path| format!("{path} is missing."));
    let evidence = evidence.or_else(|| has_sibling.then(|| "Its driver lists only other GPUs.".into()))?;
    // With no driver for it in the image, or with others of its kind at work, it was left out on purpose.
    let is_wanted = setup.usable == 0 || makers().any(|offer| offer.usable() == 0);
    let severity = if is_wanted { setup.loss_severity() } else { Note };
    let flags = match gpu.maker()? {
        Family::Nvidia => "--gpus all, and with compute among NVIDIA_DRIVER_CAPABILITIES",
        Family::Amd => "--device /dev/kfd --device /dev/dri",
        _ => "--device /dev/dri",
    };
    let finding = Finding::new(
        Cause::GpuNotPassedIn,
        severity,
        format!("The host's {} was not passed into this container", gpu.label()),
    );
    Some(finding.seen([evidence]).advise(format!("To use it, start the container with {flags}.")))
}

fn nvidia_entry(setup: &Setup) -> Option<Finding> {
    let (facts, library) = (setup.facts, setup.nvidia_without_entry()?);
    let folder = facts.as_root(&format!("mkdir -p {SYSTEM_FOLDER}"));
    let entry = facts.write_entry(&Path::new(SYSTEM_FOLDER).join("nvidia.icd"), NVIDIA_LIBRARY, false);
    let finding = Finding::new(
        Cause::NvidiaEntryMissing,
        setup.loss_severity(),
        "NVIDIA's OpenCL library has no entry",
    )
    .seen([format!("{} exists, but no entry names it.", library.display())])
    .advise("Write the entry. Older versions of NVIDIA's container toolkit bring in the library without it.");
    Some(finding.suggest(format!("{folder} && {entry}")))
}

fn node_fault(setup: &Setup, gpu: &Gpu) -> Option<Finding> {
    let facts = setup.facts;
    nodes_needed(setup, gpu).into_iter().filter(|_| has_driver(setup, gpu)).find_map(|path| {
        match facts.node(path) {
            Some(node) => (!node.accessible).then(|| denied(setup, node)),
            None if path == NVIDIA_MEMORY_NODE => Some(
                Finding::new(Cause::NoNvidiaUvm, setup.loss_severity(), format!("{path} is missing"))
                    .advise(
                        "Graphics work without it, but OpenCL does not. Load the nvidia_uvm module \
                 and make its device file.",
                    )
                    .suggest(facts.as_root("nvidia-modprobe -u -c 0")),
            ),
            None => Some(
                Finding::new(Cause::NodeMissing, setup.loss_severity(), format!("{path} is missing")).advise(
                    "The driver reaches the GPU through this file. The kernel's log may say why \
                 it was not made.",
                ),
            ),
        }
    })
}

fn denied(setup: &Setup, node: &Node) -> Finding {
    let facts = setup.facts;
    let group = node.group.clone().unwrap_or(node.group_id.to_string());
    let finding =
        Finding::new(Cause::NodeDenied, setup.loss_severity(), format!("You may not open {}", node.path))
            .seen([format!("It belongs to the group {group}, and cannot be read and written by this user.")]);
    if node.group_id == 0 || facts.system.is_root {
        finding.advise(
            "No group gives you access. It needs a udev rule, or the leave of whatever \
         confines this program, such as a job scheduler.",
        )
    } else if facts.system.enclosures.contains(&Enclosure::Container) {
        finding.advise(format!("Start the container with --group-add {}.", node.group_id))
    } else if node.lists_user {
        finding.advise("You are in that group already. If you joined since logging in, log out and in again.")
    } else {
        let join = facts.as_root(&format!("usermod -aG {} \"$USER\"", quoted(&group)));
        finding.advise("Join that group, then log out and in again.").suggest(join)
    }
}

fn versions_differ(setup: &Setup, gpu: &Gpu) -> Option<Finding> {
    let nvidia = &setup.facts.nvidia;
    let module =
        nvidia.module_version.as_deref().filter(|_| Family::Nvidia.drives(gpu) && has_driver(setup, gpu))?;
    let (_, library) = nvidia.library.as_ref()?.file_name()?.to_str()?.split_once(".so.")?;
    (library.contains('.') && library != module).then(|| {
        Finding::new(
            Cause::NvidiaVersionsDiffer,
            setup.loss_severity(),
            "NVIDIA's library and kernel module differ in version",
        )
        .seen([format!("The library is {library}; the module that is loaded is {module}.")])
        .advise("The driver was updated while the old module ran. Restart the machine.")
    })
}
