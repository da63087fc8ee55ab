//! The vendor's name for each known vendor ID.

/// PCI vendor numbers, then the numbers that Khronos issues to makers without one.
pub const VENDORS: &[(u64, &str)] = &[
    (0x1002, "AMD"),
    (0x10DE, "NVIDIA"),
    (0x8086, "Intel"),
    (0x13B5, "Arm"),
    (0x5143, "Qualcomm"),
    (0x106B, "Apple"),
    (0x1010, "Imagination"),
    (0x1022, "AMD"),
    (0x1014, "IBM"),
    (0x10EE, "Xilinx"),
    (0x1172, "Altera"),
    (0x1414, "Microsoft"),
    (0x144D, "Samsung"),
    (0x14E4, "Broadcom"),
    (0x10004, "Codeplay"),
    (0x10005, "Mesa"),
    (0x10006, "PoCL"),
];

pub fn vendor_name(id: u64) -> Option<&'static str> {
    VENDORS.iter().find(|(known, _)| *known == id).map(|(_, name)| *name)
}

/// For a vendor with two IDs, the one that its GPUs report.
pub fn vendor_id(name: &str) -> Option<u64> {
    VENDORS.iter().find(|(_, known)| known.eq_ignore_ascii_case(name.trim())).map(|(id, _)| *id)
}
