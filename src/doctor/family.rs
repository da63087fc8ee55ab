//! The drivers and GPU makers that the Doctor knows by name.

use super::facts::Gpu;
use super::linker::file_name;
use crate::catalog::vendors::vendor_name;

pub const NVIDIA_LIBRARY: &str = "libnvidia-opencl.so.1";
pub const NVIDIA_CONTROL_NODE: &str = "/dev/nvidiactl";
pub const NVIDIA_MEMORY_NODE: &str = "/dev/nvidia-uvm";
pub const AMD_COMPUTE_NODE: &str = "/dev/kfd";

/// The variables that choose among a driver's devices.
pub const DEVICE_FILTERS: [(&str, Family); 5] = [
    ("CUDA_VISIBLE_DEVICES", Family::Nvidia),
    ("ROCR_VISIBLE_DEVICES", Family::Amd),
    ("GPU_DEVICE_ORDINAL", Family::Amd),
    ("ZE_AFFINITY_MASK", Family::IntelGpu),
    ("POCL_DEVICES", Family::Pocl),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Nvidia,
    Amd,
    IntelGpu,
    Rusticl,
    Clover,
    Pocl,
}

impl Family {
    pub fn of_library(library: &str) -> Option<Self> {
        const NAME_PARTS: [(&str, Family); 8] = [
            ("nvidia-opencl", Family::Nvidia),
            ("nvopencl", Family::Nvidia),
            ("amdocl", Family::Amd),
            ("igdrcl", Family::IntelGpu),
            ("rusticl", Family::Rusticl),
            ("mesaopencl", Family::Clover),
            ("libpocl", Family::Pocl),
            ("pocl.dll", Family::Pocl),
        ];
        let name = file_name(library).to_ascii_lowercase();
        NAME_PARTS.into_iter().find(|(part, _)| name.contains(part)).map(|(_, family)| family)
    }

    /// Clover is left out: it drives few of the GPUs in use, and Mesa has dropped it.
    pub fn drives(self, gpu: &Gpu) -> bool {
        match self {
            Self::Rusticl => gpu.mesa_driver().is_some(),
            _ => gpu.maker() == Some(self),
        }
    }
}

/// Generations that their maker's current driver leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OldGeneration {
    AmdPolaris,
    IntelGen7,
    IntelGen8To11,
}

impl Gpu {
    /// The family of its maker's own driver; `None` for an adapter that only shows a picture.
    pub fn maker(&self) -> Option<Family> {
        match (self.vendor, self.model) {
            // The Rage XL and ES1000 on server boards.
            (0x1002, 0x4752 | 0x515E) => None,
            (0x1002, _) => Some(Family::Amd),
            (0x10DE, _) => Some(Family::Nvidia),
            (0x8086, _) => Some(Family::IntelGpu),
            _ => None,
        }
    }

    pub fn old_generation(&self) -> Option<OldGeneration> {
        match (self.maker()?, self.model, self.model >> 8) {
            (Family::Amd, 0x67C0..=0x67FF | 0x6980..=0x699F, _) => Some(OldGeneration::AmdPolaris),
            (Family::IntelGpu, 0x0A84 | 0x1A84 | 0x1A85 | 0x5A84 | 0x5A85, _)
            | (
                Family::IntelGpu,
                _,
                0x16 | 0x19 | 0x22 | 0x31 | 0x3E | 0x45 | 0x4E | 0x59 | 0x87 | 0x8A | 0x9B,
            ) => Some(OldGeneration::IntelGen8To11),
            (Family::IntelGpu, 0x0152..=0x016A, _)
            | (Family::IntelGpu, _, 0x04 | 0x0A | 0x0C | 0x0D | 0x0F) => Some(OldGeneration::IntelGen7),
            _ => None,
        }
    }

    /// Its name in `RUSTICL_ENABLE`.
    pub fn mesa_driver(&self) -> Option<&'static str> {
        match self.kernel_driver.as_deref()? {
            "amdgpu" => Some("radeonsi"),
            "i915" | "xe" if self.old_generation() != Some(OldGeneration::IntelGen7) => Some("iris"),
            "nouveau" => Some("nouveau"),
            _ => None,
        }
    }

    /// Set aside for a virtual machine.
    pub fn is_reserved(&self) -> bool {
        matches!(self.kernel_driver.as_deref(), Some("vfio-pci" | "pci-stub" | "pciback"))
    }

    pub fn is_in_intel_processor(&self) -> bool {
        self.maker() == Some(Family::IntelGpu) && self.address.as_deref() == Some("0000:00:02.0")
    }

    pub fn label(&self) -> String {
        let by_number = || {
            let numbers = format!("{:04x}:{:04x}", self.vendor, self.model);
            vendor_name(self.vendor.into())
                .map_or(format!("Adapter {numbers}"), |maker| format!("{maker} GPU {numbers}"))
        };
        self.name.clone().unwrap_or_else(by_number)
    }

    /// A line of evidence.
    pub fn describe(&self) -> String {
        let address = self.address.as_ref().map(|address| format!(" at {address}")).unwrap_or_default();
        let driver = self.kernel_driver.as_deref().unwrap_or("none");
        format!("PCI device {:04x}:{:04x}{address}; kernel driver: {driver}.", self.vendor, self.model)
    }
}
