//! Why a GPU on the bus is in no driver's list. The first reason that holds is told.

use std::path::Path;

use super::case::Case;
use super::devices::mesa_drivers_off;
use crate::catalog::Prop;
use crate::doctor::diagnosis::Severity::*;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::facts::{Enclosure, Gpu, Node, Os};
use crate::doctor::family::{
    AMD_COMPUTE_NODE, Family, NVIDIA_CONTROL_NODE, NVIDIA_LIBRARY, NVIDIA_MEMORY_NODE, Vintage,
};
use crate::doctor::fix::{Package, quoted};
use crate::probe::drivers::SYSTEM_FOLDER;
use crate::probe::trial::Opening;

pub fn findings(case: &Case) -> Vec<Finding> {
    let mut findings: Vec<Finding> = nvidia_entry(case).into_iter().collect();
    let unlisted = case.unlisted.iter().filter_map(|gpu| {
        let reasons = [no_kernel_driver, not_passed_in, no_driver, node_fault, versions_differ, not_offered];
        let finding = reasons.iter().find_map(|reason| reason(case, gpu))?;
        Some((*gpu, if case.is_spare(gpu) { Finding { severity: Note, ..finding } } else { finding }))
    });
    let others = case.gpus().filter_map(|gpu| Some((gpu, not_for_opencl(case, gpu)?)));
    for (gpu, finding) in unlisted.chain(others) {
        // A node with eight like GPUs gets one finding.
        match findings.iter().position(|known| known.title == finding.title) {
            Some(known) => findings[known] = findings[known].clone().seen([gpu.describe()]),
            None => findings.push(finding.seen([gpu.describe()])),
        }
    }
    findings
}

fn not_for_opencl(case: &Case, gpu: &Gpu) -> Option<Finding> {
    let is_listed = case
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
    let in_wsl = case.facts.system.enclosures.contains(&Enclosure::Wsl);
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

fn has_driver(case: &Case, gpu: &Gpu) -> bool {
    case.offers.iter().any(|offer| offer.family().is_some_and(|family| family.drives(gpu)))
}

/// Installed, though a variable or a private loader may keep it out. Those have findings of their own.
fn is_installed(case: &Case, fits: impl Fn(Family) -> bool) -> bool {
    let libraries = case.facts.system_entries.iter().flat_map(|entry| &entry.library);
    let families = libraries.map(|library| Family::of_library(library));
    families.chain(case.offers.iter().map(|offer| offer.family())).flatten().any(fits)
}

fn no_kernel_driver(case: &Case, gpu: &Gpu) -> Option<Finding> {
    let is_nvidia = gpu.maker() == Some(Family::Nvidia);
    let advice = match (gpu.kernel_driver.as_deref(), case.facts.system.os) {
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
        (Some("nouveau"), _) if case.has(Family::Nvidia) => {
            "nouveau holds it, so NVIDIA's OpenCL driver cannot. Install NVIDIA's kernel module, and restart."
        }
        _ => return None,
    };
    let title = format!("{} lacks its maker's kernel driver", gpu.label());
    Some(Finding::new(Cause::NoKernelDriver, case.costly(), title).advise(advice))
}

/// The device files that its drivers open.
fn nodes_needed<'a>(case: &Case, gpu: &'a Gpu) -> Vec<&'a str> {
    let computes = gpu.maker() == Some(Family::Amd) && case.has(Family::Amd);
    match gpu.kernel_driver.as_deref() {
        _ if case.facts.system.os != Os::Linux => Vec::new(),
        Some("nvidia") => vec![NVIDIA_CONTROL_NODE, NVIDIA_MEMORY_NODE],
        _ => gpu.render_node.as_deref().into_iter().chain(computes.then_some(AMD_COMPUTE_NODE)).collect(),
    }
}

/// A container sees all of its host's bus, whatever it was given.
fn not_passed_in(case: &Case, gpu: &Gpu) -> Option<Finding> {
    case.facts.system.enclosures.contains(&Enclosure::Container).then_some(())?;
    let missing = nodes_needed(case, gpu).into_iter().find(|path| case.facts.node(path).is_none());
    let makers = || case.offers.iter().filter(|offer| offer.family() == gpu.maker());
    // NVIDIA's GPUs share the files looked at here, so one that was left out shows only by its siblings.
    let has_sibling = gpu.maker() == Some(Family::Nvidia) && makers().any(|offer| offer.usable() > 0);
    let evidence = missing.map(|path| format!("{path} is missing."));
    let evidence = evidence.or_else(|| has_sibling.then(|| "Its driver lists only other GPUs.".into()))?;
    // With no driver for it in the image, or with others of its kind at work, it was left out on purpose.
    let is_wanted = case.usable == 0 || makers().any(|offer| offer.usable() == 0);
    let severity = if is_wanted { case.costly() } else { Note };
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

fn no_driver(case: &Case, gpu: &Gpu) -> Option<Finding> {
    let (facts, maker) = (case.facts, gpu.maker()?);
    let is_sandboxed =
        facts.system.enclosures.iter().any(|it| matches!(it, Enclosure::Flatpak | Enclosure::Snap));
    let lacks_only_entry = maker == Family::Nvidia && nvidia_entry(case).is_some();
    if is_installed(case, |family| family.drives(gpu)) || lacks_only_entry || is_sandboxed {
        return None;
    }
    let (package, advice) = match (maker, gpu.vintage()) {
        _ if facts.system.os == Os::Windows => {
            (None, "Reinstall the driver from the GPU's maker; the one from Windows Update may lack OpenCL.")
        }
        (_, Some(Vintage::IntelGen7)) => (None, GEN_7),
        (_, Some(Vintage::AmdPolaris | Vintage::IntelGen8To11)) => (
            Some(Package::Rusticl),
            "Its maker's current driver leaves this generation out. Mesa's Rusticl \
             supports it, once RUSTICL_ENABLE is set.",
        ),
        (Family::Nvidia, _) => (
            Some(Package::Nvidia),
            "Install the OpenCL part of NVIDIA's driver, in the same version as its \
             kernel module. It may be in a non-free repository.",
        ),
        (Family::Amd, _) => (
            Some(Package::Amd),
            "Install ROCm's OpenCL runtime, or Mesa's Rusticl, which also needs RUSTICL_ENABLE=radeonsi.",
        ),
        _ => (
            Some(Package::Intel),
            "Install Intel's compute runtime, or Mesa's Rusticl, which also needs RUSTICL_ENABLE=iris.",
        ),
    };
    let finding =
        Finding::new(Cause::GpuWithoutDriver, case.costly(), format!("{} has no OpenCL driver", gpu.label()));
    Some(finding.advise(advice).run(package.and_then(|package| facts.install(package))))
}

const GEN_7: &str = "Only Beignet, which is no longer maintained, supports this generation. PoCL \
 can use the processor instead.";

fn nvidia_entry(case: &Case) -> Option<Finding> {
    let facts = case.facts;
    let has_gpu = facts.node(NVIDIA_CONTROL_NODE).is_some()
        || case.unlisted.iter().any(|gpu| Family::Nvidia.drives(gpu));
    let library = facts
        .nvidia
        .library
        .as_ref()
        .filter(|_| has_gpu && !is_installed(case, |it| it == Family::Nvidia))?;
    let folder = facts.as_root(&format!("mkdir -p {SYSTEM_FOLDER}"));
    let entry = facts.write_entry(&Path::new(SYSTEM_FOLDER).join("nvidia.icd"), NVIDIA_LIBRARY, false);
    let finding = Finding::new(
        Cause::NvidiaEntryMissing,
        case.costly(),
        "NVIDIA's OpenCL library has no entry",
    )
    .seen([format!("{} exists, but no entry names it.", library.display())])
    .advise("Write the entry. Older versions of NVIDIA's container toolkit bring in the library without it.");
    Some(finding.run(format!("{folder} && {entry}")))
}

fn node_fault(case: &Case, gpu: &Gpu) -> Option<Finding> {
    let facts = case.facts;
    nodes_needed(case, gpu).into_iter().filter(|_| has_driver(case, gpu)).find_map(|path| {
        match facts.node(path) {
            Some(node) => (!node.accessible).then(|| denied(case, node)),
            None if path == NVIDIA_MEMORY_NODE => Some(
                Finding::new(Cause::NoNvidiaUvm, case.costly(), format!("{path} is missing"))
                    .advise(
                        "Graphics work without it, but OpenCL does not. Load the nvidia_uvm module \
                 and make its device file.",
                    )
                    .run(facts.as_root("nvidia-modprobe -u -c 0")),
            ),
            None => {
                Some(Finding::new(Cause::NodeMissing, case.costly(), format!("{path} is missing")).advise(
                    "The driver reaches the GPU through this file. The kernel's log may say why \
                 it was not made.",
                ))
            }
        }
    })
}

fn denied(case: &Case, node: &Node) -> Finding {
    let facts = case.facts;
    let group = node.group.clone().unwrap_or(node.group_id.to_string());
    let finding = Finding::new(Cause::NodeDenied, case.costly(), format!("You may not open {}", node.path))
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
        finding.advise("Join that group, then log out and in again.").run(join)
    }
}

fn versions_differ(case: &Case, gpu: &Gpu) -> Option<Finding> {
    let nvidia = &case.facts.nvidia;
    let module =
        nvidia.module_version.as_deref().filter(|_| Family::Nvidia.drives(gpu) && has_driver(case, gpu))?;
    let (_, library) = nvidia.library.as_ref()?.file_name()?.to_str()?.split_once(".so.")?;
    (library.contains('.') && library != module).then(|| {
        Finding::new(
            Cause::NvidiaVersionsDiffer,
            case.costly(),
            "NVIDIA's library and kernel module differ in version",
        )
        .seen([format!("The library is {library}; the module that is loaded is {module}.")])
        .advise("The driver was updated while the old module ran. Restart the machine.")
    })
}

/// Its driver runs, and nothing else explains why it leaves this GPU out.
fn not_offered(case: &Case, gpu: &Gpu) -> Option<Finding> {
    let maker = gpu.maker()?;
    let runs =
        case.offers.iter().filter(|it| it.family().is_some_and(|family| family.drives(gpu))).any(|offer| {
            !offer.platforms.is_empty()
                || offer.driver.is_some_and(|it| it.alone.opening == Some(Opening::Driver))
        });
    let is_switched_off = gpu.mesa_driver().is_some_and(|driver| mesa_drivers_off(case).contains(driver));
    let was_asked =
        case.facts.bare.loader.is_some() && (case.facts.isolates || case.facts.together.fatal().is_none());
    if !runs || !was_asked || is_switched_off || case.filters(maker).next().is_some() {
        return None;
    }
    let facts = case.facts;
    let (advice, command) = match (maker, gpu.vintage()) {
        _ if facts.system.os == Os::Windows => {
            ("Reinstall the driver from the GPU's maker, and check the adapter in Device Manager.", None)
        }
        (_, Some(Vintage::AmdPolaris)) if case.has(Family::Amd) => (
            "ROCm leaves this generation out unless ROC_ENABLE_PRE_VEGA=1 is set, and its \
             newest versions do so even then. Mesa's Rusticl supports it.",
            Some("export ROC_ENABLE_PRE_VEGA=1".into())
                .filter(|_| facts.variable("ROC_ENABLE_PRE_VEGA").is_none()),
        ),
        (_, Some(Vintage::IntelGen7)) => (GEN_7, None),
        (_, Some(Vintage::IntelGen8To11)) if case.has(Family::IntelGpu) => (
            "Intel's current runtime leaves this generation out. Install Intel's legacy1 \
             packages, or Mesa's Rusticl.",
            facts.install(Package::Rusticl).filter(|_| !case.has(Family::Rusticl)),
        ),
        (Family::Nvidia, _) if case.has(Family::Nvidia) => (
            "This happens after a suspend. Close the programs that use the GPU and load \
             nvidia_uvm again, or restart.",
            Some(format!(
                "{} && {}",
                facts.as_root("modprobe -r nvidia_uvm"),
                facts.as_root("modprobe nvidia_uvm")
            )),
        ),
        (Family::Amd, _) if case.has(Family::Amd) => (
            "This version of ROCm may not support it, or its slot may lack PCIe atomics. \
             The kernel's log has lines on kfd.",
            None,
        ),
        _ => ("The driver may be older than the GPU or the kernel. Update it.", None),
    };
    let finding = Finding::new(
        Cause::GpuNotOffered,
        case.costly(),
        format!("{} has a driver, which does not list it", gpu.label()),
    );
    Some(finding.advise(advice).run(command))
}
