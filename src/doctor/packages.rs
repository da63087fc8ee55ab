//! Which package gives a loader or a driver, by distribution, release and GPU generation.
//!
//! A row is here only if its package is known to exist and to serve those GPUs. Where no row fits, the
//! Doctor names no package.

use Condition::*;
use Distribution::*;
use Package::*;

use super::facts::{Enclosure, Facts, Gpu};
use super::family::Family;
use super::generations::Generation::{self, *};
use crate::probe::loader::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    Loader,
    UnversionedLoader,
    Driver(Family),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    Debian,
    Ubuntu,
    Fedora,
    Arch,
    OpenSuse,
    Alpine,
}

/// The IDs of os-release. Those with `None` call themselves like Fedora, and lack its packages.
const DISTRIBUTIONS: [(&str, Option<Distribution>); 9] = [
    ("debian", Some(Debian)),
    ("ubuntu", Some(Ubuntu)),
    ("fedora", Some(Fedora)),
    ("arch", Some(Arch)),
    ("opensuse", Some(OpenSuse)),
    ("alpine", Some(Alpine)),
    ("rhel", None),
    ("centos", None),
    ("amzn", None),
];

/// Releases go by code name, which the distributions built on them pass on.
const RELEASES: [(&str, u32); 9] = [
    ("bullseye", 11),
    ("bookworm", 12),
    ("trixie", 13),
    ("forky", 14),
    ("jammy", 2204),
    ("noble", 2404),
    ("plucky", 2504),
    ("questing", 2510),
    ("resolute", 2604),
];

#[derive(Clone, Copy)]
enum Condition {
    Release(u32),
    Since(u32),
    /// NVIDIA's kernel module is loaded, and its branch is from the first to the second.
    Module(u32, u32),
    NoModule,
    OclIcd,
    KhronosLoader,
}

/// No generations stand for all.
struct Row(Distribution, Package, &'static str, &'static [Generation], &'static [Condition]);

const POCL: Package = Driver(Family::Pocl);
const RUSTICL: Package = Driver(Family::Rusticl);
const ROCM: Package = Driver(Family::Amd);
const INTEL: Package = Driver(Family::IntelGpu);
const NVIDIA: Package = Driver(Family::Nvidia);

const IRIS: &[Generation] = &[IntelGen8To11, IntelGen12, IntelMeteorLake, IntelRecent];
const RADEONSI: &[Generation] = &[AmdGfx6And7, AmdGfx8, AmdVegaOrLater];
const CURRENT_INTEL: &[Generation] = &[IntelGen12, IntelMeteorLake, IntelRecent];
const CURRENT_NVIDIA: &[Generation] = &[NvidiaTuringToAda, NvidiaBlackwell];
/// Stands for the branch of the module that is loaded.
const BRANCH: &str = "BRANCH";

/// The first row that fits counts, so the better driver for a GPU comes first.
#[rustfmt::skip]
const PACKAGES: &[Row] = &[
    Row(Debian, Loader, "ocl-icd-libopencl1", &[], &[]),
    Row(Debian, UnversionedLoader, "ocl-icd-opencl-dev", &[], &[]),
    Row(Debian, POCL, "pocl-opencl-icd", &[], &[]),
    Row(Debian, INTEL, "intel-opencl-icd", &[IntelGen8To11, IntelGen12], &[Release(12)]),
    Row(Debian, RUSTICL, "mesa-opencl-icd", &[IntelGen8To11], &[Release(12)]),
    Row(Debian, RUSTICL, "mesa-opencl-icd", IRIS, &[Since(13)]),
    Row(Debian, RUSTICL, "mesa-opencl-icd", RADEONSI, &[Since(13)]),
    Row(Debian, NVIDIA, "nvidia-opencl-icd", &[], &[Release(12), Module(535, 535)]),
    Row(Debian, NVIDIA, "nvidia-tesla-470-opencl-icd", &[], &[Release(12), Module(470, 470)]),
    Row(Debian, NVIDIA, "nvidia-opencl-icd", &[], &[Release(13), Module(550, 550)]),
    Row(Debian, NVIDIA, "nvidia-tesla-535-opencl-icd", &[], &[Release(13), Module(535, 535)]),
    Row(Debian, NVIDIA, "nvidia-opencl-icd", &[NvidiaMaxwellToVolta, NvidiaTuringToAda], &[NoModule]),

    Row(Ubuntu, Loader, "ocl-icd-libopencl1", &[], &[]),
    Row(Ubuntu, UnversionedLoader, "ocl-icd-opencl-dev", &[], &[]),
    Row(Ubuntu, POCL, "pocl-opencl-icd", &[], &[]),
    Row(Ubuntu, INTEL, "intel-opencl-icd", &[IntelGen8To11], &[Release(2204)]),
    Row(Ubuntu, INTEL, "intel-opencl-icd", &[IntelGen8To11], &[Release(2404)]),
    Row(Ubuntu, INTEL, "intel-opencl-icd", &[IntelGen12, IntelMeteorLake], &[Since(2404)]),
    Row(Ubuntu, RUSTICL, "mesa-opencl-icd", IRIS, &[Since(2404)]),
    Row(Ubuntu, RUSTICL, "mesa-opencl-icd", RADEONSI, &[Since(2404)]),
    Row(Ubuntu, NVIDIA, "libnvidia-compute-BRANCH", &[], &[Module(390, u32::MAX)]),

    // Fedora has both loaders, which conflict, and some packages have asked for ocl-icd by name.
    Row(Fedora, Loader, "ocl-icd", &[], &[]),
    Row(Fedora, UnversionedLoader, "ocl-icd-devel", &[], &[OclIcd]),
    Row(Fedora, UnversionedLoader, "OpenCL-ICD-Loader-devel", &[], &[KhronosLoader]),
    Row(Fedora, POCL, "pocl", &[], &[]),
    Row(Fedora, ROCM, "rocm-opencl", &[AmdVegaOrLater], &[OclIcd]),
    Row(Fedora, INTEL, "intel-opencl", CURRENT_INTEL, &[OclIcd]),
    Row(Fedora, RUSTICL, "mesa-libOpenCL", IRIS, &[]),
    Row(Fedora, RUSTICL, "mesa-libOpenCL", RADEONSI, &[]),
    Row(Fedora, NVIDIA, "xorg-x11-drv-nvidia-cuda", CURRENT_NVIDIA, &[]),

    Row(Arch, Loader, "ocl-icd", &[], &[]),
    Row(Arch, UnversionedLoader, "ocl-icd", &[], &[]),
    Row(Arch, POCL, "pocl", &[], &[]),
    Row(Arch, ROCM, "rocm-opencl-runtime", &[AmdVegaOrLater], &[]),
    Row(Arch, INTEL, "intel-compute-runtime", CURRENT_INTEL, &[]),
    Row(Arch, RUSTICL, "opencl-mesa", IRIS, &[]),
    Row(Arch, RUSTICL, "opencl-mesa", RADEONSI, &[]),
    Row(Arch, NVIDIA, "opencl-nvidia", CURRENT_NVIDIA, &[]),

    Row(OpenSuse, Loader, "libOpenCL1", &[], &[]),
    Row(OpenSuse, UnversionedLoader, "ocl-icd-devel", &[], &[]),
    Row(OpenSuse, POCL, "pocl", &[], &[]),
    Row(OpenSuse, INTEL, "intel-opencl", &[IntelGen12], &[]),
    Row(OpenSuse, RUSTICL, "Mesa-libRusticlOpenCL", IRIS, &[]),
    Row(OpenSuse, RUSTICL, "Mesa-libRusticlOpenCL", RADEONSI, &[]),
    Row(OpenSuse, NVIDIA, "nvidia-compute-G06", &[], &[Module(535, 580)]),

    Row(Alpine, Loader, "opencl-icd-loader", &[], &[]),
    Row(Alpine, RUSTICL, "mesa-rusticl", IRIS, &[]),
    Row(Alpine, RUSTICL, "mesa-rusticl", RADEONSI, &[]),
];

/// Mesa drivers that a release's own Rusticl is built without, and what to say of that.
const RUSTICL_GAPS: [(Distribution, u32, &str, &str); 1] = [(
    Debian,
    12,
    "radeonsi",
    "Debian 12's Rusticl has no driver for AMD's GPUs, which came with Mesa 23.1, and with Debian 13.",
)];

impl Facts {
    /// None inside Flatpak or Snap, where os-release describes the sandbox and nothing can be installed.
    pub(super) fn distribution(&self) -> Option<Distribution> {
        let is_sandbox = |it: &Enclosure| matches!(it, Enclosure::Flatpak | Enclosure::Snap);
        let mut ids = self.system.distribution.iter();
        let (_, known) = ids.find_map(|id| DISTRIBUTIONS.iter().find(|(known, _)| known == id))?;
        known.filter(|_| !self.system.enclosures.iter().any(is_sandbox))
    }

    fn release(&self) -> Option<u32> {
        let codename = self.system.codename.as_deref()?;
        RELEASES.into_iter().find(|(known, _)| *known == codename).map(|(_, number)| number)
    }

    fn nvidia_branch(&self) -> Option<u32> {
        self.nvidia.module_version.as_ref()?.split('.').next()?.parse().ok()
    }

    fn holds(&self, condition: Condition) -> bool {
        match condition {
            Release(number) => self.release() == Some(number),
            Since(number) => self.release() >= Some(number),
            Module(first, last) => self.nvidia_branch().is_some_and(|it| (first..=last).contains(&it)),
            NoModule => self.nvidia.module_version.is_none(),
            OclIcd => self.bare.loader.is_some() && self.rules.is_ocl_icd(),
            KhronosLoader => self.rules.kind == Kind::Khronos,
        }
    }

    /// What is to be had here, best first, with its name. With a GPU, only what is known to serve it.
    pub(super) fn packages(&self, gpu: Option<&Gpu>) -> impl Iterator<Item = (Package, String)> {
        let serves = move |generations: &[Generation]| {
            generations.is_empty()
                || gpu.is_none_or(|gpu| gpu.generation().is_some_and(|it| generations.contains(&it)))
        };
        let fits = move |Row(distribution, _, _, generations, conditions): &&Row| {
            self.distribution() == Some(*distribution)
                && serves(generations)
                && conditions.iter().all(|condition| self.holds(*condition))
        };
        let branch = self.nvidia_branch().unwrap_or_default().to_string();
        PACKAGES
            .iter()
            .filter(fits)
            .map(move |Row(_, package, name, ..)| (*package, name.replace(BRANCH, &branch)))
    }

    /// Why this release's Rusticl cannot drive the GPU, though later ones can.
    pub(super) fn rusticl_gap(&self, gpu: &Gpu) -> Option<&'static str> {
        let here = (self.distribution()?, self.release()?, gpu.mesa_driver()?);
        RUSTICL_GAPS.into_iter().find(|gap| (gap.0, gap.1, gap.2) == here).map(|gap| gap.3)
    }

    /// Whether a driver of this family, as this system has it, is one for the GPU.
    pub(super) fn drives(&self, family: Family, gpu: &Gpu) -> bool {
        family.drives(gpu) && (family != Family::Rusticl || self.rusticl_gap(gpu).is_none())
    }
}
