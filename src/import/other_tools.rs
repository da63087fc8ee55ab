//! Outputs that people send in place of an OpenCL dump, and what to ask them for.

use std::fmt;

#[derive(Debug)]
pub struct OtherTool {
    name: &'static str,
    describes: &'static str,
    /// Any one of them tells the tool.
    signs: &'static [&'static str],
}

static OTHER_TOOLS: [OtherTool; 3] = [
    OtherTool {
        name: "rocminfo",
        describes: "AMD's HSA agents",
        signs: &["HSA Agents", "HSA System Attributes", "ROCk module", "Marketing Name:"],
    },
    OtherTool {
        name: "nvidia-smi",
        describes: "NVIDIA's cards and kernel driver",
        signs: &["NVIDIA-SMI ", "NVSMI LOG", "(UUID: GPU-", "<nvidia_smi_log>"],
    },
    OtherTool {
        name: "vulkaninfo",
        describes: "Vulkan devices",
        signs: &[
            "VULKANINFO",
            "VULKAN INFO",
            "Vulkan Instance Version",
            "VkPhysicalDeviceProperties",
            "PHYSICAL_DEVICE_TYPE_",
        ],
    },
];

pub fn recognise(text: &str) -> Option<&'static OtherTool> {
    OTHER_TOOLS.iter().find(|tool| tool.signs.iter().any(|sign| text.contains(sign)))
}

impl fmt::Display for OtherTool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, describes, .. } = self;
        write!(
            f,
            "it is the output of {name}, which describes {describes} and does not say what OpenCL sees. Ask the \
             sender to run \"clinfo\", or \"clscope doctor\" if a device is missing"
        )
    }
}
