//! GPUs for which no OpenCL driver is installed, or none that serves them, and which driver would.

use super::rusticl::mesa_drivers_off;
use super::setup::Setup;
use crate::catalog::Prop;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::facts::{Enclosure, Facts, Gpu, Os};
use crate::doctor::family::Family;
use crate::doctor::generations::Generation::{self, *};
use crate::doctor::packages::Package;
use crate::probe::trial::Opening;

/// The build number in the platform version of ROCm 6.0, which removed `ROC_ENABLE_PRE_VEGA`.
const ROCM_6_BUILD: u32 = 3602;

/// What has to be known of a generation before a driver is chosen for it.
const LIMITS: [(&[Generation], &str); 6] = [
    (
        &[AmdBeforeGcn],
        "It is too old for ROCm and for all but experimental support in Mesa's Rusticl. PoCL can use the \
         processor instead.",
    ),
    (&[AmdGfx6And7, AmdGfx8], "ROCm's OpenCL leaves this generation out."),
    (
        &[IntelBeforeBroadwell],
        "Neither Intel's compute runtime nor Mesa's Rusticl serves this generation. PoCL can use the \
         processor instead.",
    ),
    (
        &[IntelGen8To11],
        "From release 24.35 on, Intel's runtime serves this generation only in its legacy1 packages.",
    ),
    (&[NvidiaBeforeFermi], "NVIDIA's drivers dropped this generation long ago."),
    (&[NvidiaBlackwell], "It needs NVIDIA's open kernel module."),
];

/// A sentence on which of its maker's drivers serve the GPU, where not all do.
pub fn limit(gpu: &Gpu) -> Option<String> {
    let generation = gpu.generation()?;
    let known = LIMITS.iter().find(|(generations, _)| generations.contains(&generation));
    known.map(|(_, limit)| (*limit).into()).or_else(|| {
        let branch = generation.last_nvidia_branch()?;
        Some(format!("The last branch of NVIDIA's driver that serves this generation is {branch}."))
    })
}

/// Whether no current driver of its maker serves it, in any packaging.
pub fn is_dropped(gpu: &Gpu) -> bool {
    matches!(gpu.generation(), Some(AmdBeforeGcn | AmdGfx6And7 | AmdGfx8 | IntelBeforeBroadwell))
}

/// Whether this system's own package of the maker's driver is known to serve it.
fn is_packaged(facts: &Facts, gpu: &Gpu) -> bool {
    facts.packages(Some(gpu)).any(|(package, _)| Some(package) == gpu.maker().map(Package::Driver))
}

/// Advice on getting a driver for the GPU, and a command where a package is known to serve it.
fn remedy(setup: &Setup, gpu: &Gpu) -> (String, Option<String>) {
    let facts = setup.facts;
    let is_new = |family: &Family| family.drives(gpu) && !setup.has(*family);
    let packaged = facts.packages(Some(gpu)).find_map(|(package, _)| match package {
        Package::Driver(family) => Some(family).filter(is_new),
        _ => None,
    });
    let families = match packaged {
        Some(family) => vec![family],
        None => {
            let rusticl = Some(Family::Rusticl)
                .filter(|it| facts.drives(*it, gpu) && gpu.maker() != Some(Family::Nvidia));
            gpu.maker().filter(|_| !is_dropped(gpu)).into_iter().chain(rusticl).filter(is_new).collect()
        }
    };
    let wanted = |family: &Family| match (family, gpu.mesa_driver()) {
        (Family::Rusticl, Some(driver)) => format!("{} with RUSTICL_ENABLE={driver}", family.name()),
        (Family::Nvidia, _) => format!("{} in the same version as its kernel module", family.name()),
        _ => family.name().into(),
    };
    let wanted = families.iter().map(wanted).collect::<Vec<_>>().join(", or ");
    let sentences = [
        limit(gpu).filter(|_| !is_packaged(facts, gpu)),
        facts.rusticl_gap(gpu).map(String::from),
        (!wanted.is_empty()).then(|| format!("Install {wanted}.")),
        (packaged == Some(Family::Nvidia)).then(|| "It may be in a non-free repository.".into()),
    ];
    let command = packaged.and_then(|family| facts.install_for(Package::Driver(family), Some(gpu)));
    let is_served = gpu.maker() == Some(Family::Nvidia) && gpu.generation() > Some(NvidiaKepler);
    let command = command.or_else(|| facts.choose_nvidia_driver().filter(|_| is_served));
    (sentences.into_iter().flatten().collect::<Vec<_>>().join(" "), command)
}

pub fn no_driver(setup: &Setup, gpu: &Gpu) -> Option<Finding> {
    let facts = setup.facts;
    let is_sandboxed =
        facts.system.enclosures.iter().any(|it| matches!(it, Enclosure::Flatpak | Enclosure::Snap));
    let lacks_only_entry = gpu.maker()? == Family::Nvidia && setup.nvidia_without_entry().is_some();
    if setup.is_installed(|family| facts.drives(family, gpu)) || lacks_only_entry || is_sandboxed {
        return None;
    }
    let (advice, command) = match facts.system.os {
        Os::Windows => (
            "Reinstall the driver from the GPU's maker; the one from Windows Update may lack OpenCL.".into(),
            None,
        ),
        _ => remedy(setup, gpu),
    };
    let title = format!("{} has no OpenCL driver", gpu.label());
    Some(Finding::new(Cause::GpuWithoutDriver, setup.loss_severity(), title).advise(advice).suggest(command))
}

fn left_out(setup: &Setup, gpu: &Gpu) -> Finding {
    let title = format!("{} has a driver, which does not list it", gpu.label());
    Finding::new(Cause::GpuNotOffered, setup.loss_severity(), title)
}

/// The build of ROCm's runtime, from a version such as `OpenCL 2.1 AMD-APP (3590.0)`.
fn rocm_build(setup: &Setup) -> Option<u32> {
    let rocm = setup.offers.iter().find(|offer| offer.family() == Some(Family::Amd))?;
    let version = rocm.platforms.first()?.1.properties.text(Prop::CL_PLATFORM_VERSION)?;
    version.split_once('(')?.1.split(['.', ')']).next()?.parse().ok()
}

/// Only its maker's driver is installed, and that has dropped it, so mending anything else would not help.
pub fn dropped(setup: &Setup, gpu: &Gpu) -> Option<Finding> {
    let facts = setup.facts;
    let has_rusticl = setup.has(Family::Rusticl) && facts.drives(Family::Rusticl, gpu);
    if facts.system.os != Os::Linux || !is_dropped(gpu) || !setup.has(gpu.maker()?) || has_rusticl {
        return None;
    }
    let has_switch =
        gpu.generation() == Some(AmdGfx8) && rocm_build(setup).is_some_and(|build| build < ROCM_6_BUILD);
    let (advice, command) = match (has_switch, facts.variable("ROC_ENABLE_PRE_VEGA")) {
        (true, Some("1")) => return None,
        (true, _) => (
            "This ROCm leaves the generation out unless it is asked for. ROCm 6.0 removed that switch."
                .into(),
            Some("export ROC_ENABLE_PRE_VEGA=1".into()),
        ),
        (false, _) => remedy(setup, gpu),
    };
    Some(left_out(setup, gpu).advise(advice).suggest(command))
}

/// Its driver runs, and nothing else explains why it leaves this GPU out.
pub fn not_offered(setup: &Setup, gpu: &Gpu) -> Option<Finding> {
    let (facts, maker) = (setup.facts, gpu.maker()?);
    let mut own =
        setup.offers.iter().filter(|it| it.family().is_some_and(|family| facts.drives(family, gpu)));
    let runs = own.any(|offer| {
        !offer.platforms.is_empty()
            || offer.driver.is_some_and(|it| it.alone.opening == Some(Opening::Driver))
    });
    let is_switched_off = gpu.mesa_driver().is_some_and(|driver| mesa_drivers_off(setup).contains(driver));
    let was_asked = facts.bare.loader.is_some() && (facts.isolates || facts.together.fatal().is_none());
    if !runs || !was_asked || is_switched_off || setup.filters(maker).next().is_some() {
        return None;
    }
    let (advice, command) = match maker {
        _ if facts.system.os == Os::Windows => {
            ("Reinstall the driver from the GPU's maker, and check the adapter in Device Manager.".into(), None)
        }
        _ if setup.has(maker) && gpu.generation() == Some(IntelGen8To11) && !is_packaged(facts, gpu) => {
            remedy(setup, gpu)
        }
        Family::Nvidia if setup.has(maker) => (
            "This can happen after a suspend. Close the programs that use the GPU and load nvidia_uvm again, \
             or restart."
                .into(),
            Some(["modprobe -r nvidia_uvm", "modprobe nvidia_uvm"].map(|it| facts.as_root(it)).join(" && ")),
        ),
        Family::Amd if setup.has(maker) && !is_dropped(gpu) => (
            "This version of ROCm may not support it, or its slot may lack PCIe atomics. The kernel's log has \
             lines on kfd."
                .into(),
            None,
        ),
        _ => ("The driver may be older than the GPU or the kernel. Update it.".into(), None),
    };
    let enabled = facts.variable("RUSTICL_ENABLE").filter(|_| setup.has(Family::Rusticl));
    let finding = left_out(setup, gpu).seen(enabled.map(|value| format!("RUSTICL_ENABLE={value}")));
    Some(finding.advise(advice).suggest(command))
}
