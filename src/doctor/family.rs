//! The drivers and GPU makers that the Doctor knows by name.

use super::facts::Gpu;
use super::generations::{AMD, Generation, INTEL, NVIDIA};
use super::linker::file_name;
use crate::catalog::vendors::vendor_name;

pub const NVIDIA_LIBRARY: &str = "libnvidia-opencl.so.1";
pub const NVIDIA_CONTROL_NODE: &str = "/dev/nvidiactl";
pub const NVIDIA_MEMORY_NODE: &str = "/dev/nvidia-uvm";
pub const AMD_COMPUTE_NODE: &str = "/dev/kfd";

/// A variable that chooses among a driver's devices.
#[derive(Clone, Copy)]
pub struct DeviceFilter {
    pub variable: &'static str,
    pub family: Family,
    /// Otherwise an empty one is as good as none.
    pub empty_hides_all: bool,
}

pub const DEVICE_FILTERS: [DeviceFilter; 5] = [
    DeviceFilter { variable: "CUDA_VISIBLE_DEVICES", family: Family::Nvidia, empty_hides_all: true },
    DeviceFilter { variable: "ROCR_VISIBLE_DEVICES", family: Family::Amd, empty_hides_all: true },
    DeviceFilter { variable: "GPU_DEVICE_ORDINAL", family: Family::Amd, empty_hides_all: false },
    DeviceFilter { variable: "ZE_AFFINITY_MASK", family: Family::IntelGpu, empty_hides_all: false },
    DeviceFilter { variable: "POCL_DEVICES", family: Family::Pocl, empty_hides_all: true },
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

    /// For the middle of a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia => "NVIDIA's OpenCL driver",
            Self::Amd => "ROCm's OpenCL runtime",
            Self::IntelGpu => "Intel's compute runtime",
            Self::Rusticl => "Mesa's Rusticl",
            Self::Clover => "Mesa's Clover",
            Self::Pocl => "PoCL",
        }
    }

    /// Clover is left out: it drives few of the GPUs in use, and Mesa has dropped it.
    pub fn drives(self, gpu: &Gpu) -> bool {
        match self {
            Self::Rusticl => gpu.mesa_driver().is_some(),
            _ => gpu.maker() == Some(self),
        }
    }
}

impl Gpu {
    /// The family of its maker's own driver; `None` for an adapter that only shows a picture.
    pub fn maker(&self) -> Option<Family> {
        match self.vendor {
            _ if self.generation() == Some(Generation::AmdDisplayOnly) => None,
            AMD => Some(Family::Amd),
            NVIDIA => Some(Family::Nvidia),
            INTEL => Some(Family::IntelGpu),
            _ => None,
        }
    }

    pub fn generation(&self) -> Option<Generation> {
        Generation::of(self.vendor, self.model)
    }

    /// Its name in `RUSTICL_ENABLE`.
    pub fn mesa_driver(&self) -> Option<&'static str> {
        match (self.kernel_driver.as_deref()?, self.generation()) {
            (_, Some(Generation::IntelBeforeBroadwell | Generation::NvidiaBeforeFermi)) => None,
            ("amdgpu", _) | ("radeon", Some(Generation::AmdGfx6And7)) => Some("radeonsi"),
            ("i915" | "xe", _) => Some("iris"),
            ("nouveau", _) => Some("nouveau"),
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
