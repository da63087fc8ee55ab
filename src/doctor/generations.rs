//! Which generation a GPU is, by its PCI ID. Generations are cut where the OpenCL drivers that serve them change.
//!
//! The ranges follow the ID lists of the kernel's radeon, amdgpu and i915 drivers, Intel's compute runtime,
//! Mesa and NVIDIA's driver, and a test holds them against `pci.ids`. A GPU that is in none has no
//! generation, and gets no advice that depends on one.

use std::ops::RangeInclusive;

use Generation::*;

pub const AMD: u16 = 0x1002;
pub const INTEL: u16 = 0x8086;
pub const NVIDIA: u16 = 0x10DE;

/// Each maker's are in order of age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    /// The Rage XL and ES1000 on server boards, which only show a picture.
    AmdDisplayOnly,
    AmdBeforeGcn,
    /// Southern Islands and Sea Islands, such as Tahiti and Hawaii.
    AmdGfx6And7,
    /// Tonga, Fiji, Polaris and their kin.
    AmdGfx8,
    AmdVegaOrLater,
    /// Up to Haswell, and Cherry View.
    IntelBeforeBroadwell,
    IntelGen8To11,
    /// Tiger Lake to Raptor Lake, and the Alchemist cards: those that release 22.43 of Intel's runtime has.
    IntelGen12,
    /// Meteor Lake, which release 23.43 has.
    IntelMeteorLake,
    /// Later chips, and later models of the earlier ones.
    IntelRecent,
    NvidiaBeforeFermi,
    NvidiaFermi,
    NvidiaKepler,
    NvidiaMaxwellToVolta,
    NvidiaTuringToAda,
    NvidiaBlackwell,
}

/// The first row that has an ID counts.
#[rustfmt::skip]
const MODELS: &[(u16, Generation, &[RangeInclusive<u16>])] = &[
    (AMD, AmdDisplayOnly, &[0x4752..=0x4752, 0x515E..=0x515E]),
    (AMD, AmdBeforeGcn, &[
        0x3150..=0x5FFF, 0x6700..=0x677F, 0x6840..=0x6849, 0x6850..=0x685F, 0x6880..=0x68FF, 0x7100..=0x72BF,
        0x7834..=0x796F, 0x9400..=0x980A, 0x9900..=0x99A4,
    ]),
    (AMD, AmdGfx6And7, &[
        0x1304..=0x131D, 0x6600..=0x666F, 0x6780..=0x67BF, 0x6800..=0x683F, 0x684C..=0x684C, 0x9830..=0x985F,
    ]),
    (AMD, AmdGfx8, &[
        0x67C0..=0x67FF, 0x6900..=0x694F, 0x6980..=0x699F, 0x6FDF..=0x6FDF, 0x7300..=0x730F, 0x9870..=0x9877,
        0x98E4..=0x98E4,
    ]),
    (AMD, AmdVegaOrLater, &[
        0x1114..=0x1114, 0x13C0..=0x13C0, 0x1506..=0x150E, 0x1586..=0x1586, 0x15BF..=0x15E7, 0x1636..=0x164E,
        0x1681..=0x1681, 0x1900..=0x1901, 0x66A0..=0x66AF, 0x6860..=0x687F, 0x69A0..=0x69AF, 0x7310..=0x75AF,
    ]),
    (INTEL, IntelGen8To11, &[
        0x0A84..=0x0A84, 0x1602..=0x163E, 0x1902..=0x193D, 0x1A84..=0x1A85, 0x3184..=0x3185, 0x3E90..=0x3EA9,
        0x4541..=0x4571, 0x4E51..=0x4E71, 0x5902..=0x593D, 0x5A84..=0x5A85, 0x87C0..=0x87CA, 0x8A50..=0x8A71,
        0x9B21..=0x9BF6,
    ]),
    (INTEL, IntelBeforeBroadwell, &[
        0x0042..=0x0176, 0x0402..=0x0A2E, 0x0BE0..=0x0D36, 0x0F30..=0x0F33, 0x22B0..=0x22B3, 0x2562..=0x2E93,
        0x3577..=0x358E, 0xA001..=0xA012,
    ]),
    (INTEL, IntelRecent, &[
        0x468B..=0x468B, 0x46D3..=0x46D4, 0x4909..=0x4909, 0x56BA..=0x56BF, 0x56C2..=0x56C2, 0x6420..=0x64B0,
        0x7D41..=0x7D41, 0x7D51..=0x7D51, 0x7D67..=0x7DD1, 0xA78A..=0xA78A, 0xA7AA..=0xA7AD, 0xB080..=0xB0B0,
        0xE202..=0xE223,
    ]),
    (INTEL, IntelGen12, &[
        0x4626..=0x46D2, 0x4905..=0x4908, 0x4C80..=0x4C9A, 0x5690..=0x56A6, 0x56B0..=0x56C1, 0x9A40..=0x9A78,
        0xA720..=0xA7A9,
    ]),
    (INTEL, IntelMeteorLake, &[0x7D40..=0x7D55, 0x7DD5..=0x7DD5]),
    (NVIDIA, NvidiaFermi, &[0x06C0..=0x06DF, 0x0DC0..=0x0F06, 0x1040..=0x109B, 0x1140..=0x1140, 0x1200..=0x1251]),
    (NVIDIA, NvidiaBeforeFermi, &[0x0020..=0x0CBC, 0x10C0..=0x10D8]),
    (NVIDIA, NvidiaKepler, &[0x0FC0..=0x103F, 0x1180..=0x11FC, 0x1280..=0x12BA]),
    (NVIDIA, NvidiaMaxwellToVolta, &[0x1340..=0x17FD, 0x1B00..=0x1DF6]),
    (NVIDIA, NvidiaTuringToAda, &[0x1E02..=0x28F8]),
    (NVIDIA, NvidiaBlackwell, &[0x2900..=0x31C3]),
];

impl Generation {
    pub fn of(vendor: u16, model: u16) -> Option<Self> {
        let has = |ranges: &[RangeInclusive<u16>]| ranges.iter().any(|range| range.contains(&model));
        MODELS.iter().find(|(maker, _, ranges)| *maker == vendor && has(ranges)).map(|row| row.1)
    }

    /// The last branch of NVIDIA's driver that serves it, if it has been dropped.
    pub fn last_nvidia_branch(self) -> Option<u32> {
        let dropped = [(NvidiaFermi, 390), (NvidiaKepler, 470), (NvidiaMaxwellToVolta, 580)];
        dropped.into_iter().find(|(generation, _)| *generation == self).map(|(_, branch)| branch)
    }
}
