//! NVIDIA's architectures. Its own driver and PoCL's both count multiprocessors.

use super::{Architecture, Reported};
use crate::catalog::Prop;

/// A compute capability for each card, for the dumps that lack it. The first row that fits wins. Names that
/// were given to chips of more than one kind, such as GT 730 and GTX 560, are left out.
const CARDS: &[(&str, (u64, u64))] = &[
    ("rtx 5050, rtx 5060, rtx 5070, rtx 5080, rtx 5090, rtx pro, nvidia gb10", (12, 0)),
    ("nvidia b200, nvidia b300, nvidia gb200, nvidia gb300", (10, 0)),
    ("nvidia h100, nvidia h200, nvidia h800, nvidia gh200", (9, 0)),
    ("rtx 4050, rtx 4060, rtx 4070, rtx 4080, rtx 4090, ada generation", (8, 9)),
    ("nvidia l4, nvidia l20, nvidia l40, nvidia l40s", (8, 9)),
    ("rtx 2050, rtx 3050, rtx 3060, rtx 3070, rtx 3080, rtx 3090", (8, 6)),
    ("rtx a400, rtx a500, rtx a1000, rtx a2000, rtx a3000, rtx a4000, rtx a4500, rtx a5000", (8, 6)),
    ("rtx a5500, rtx a6000, nvidia a2, nvidia a10, nvidia a10g, nvidia a16, nvidia a40", (8, 6)),
    ("nvidia a100, nvidia a30, nvidia a800, a100 sxm4, a100 pcie", (8, 0)),
    ("rtx 2060, rtx 2070, rtx 2080, gtx 1630, gtx 1650, gtx 1660, titan rtx, quadro rtx", (7, 5)),
    ("tesla t4, quadro t1000, quadro t2000, nvidia t400, nvidia t600, nvidia t1000", (7, 5)),
    ("geforce mx450, geforce mx550", (7, 5)),
    ("tesla v100, tesla v100s, titan v, quadro gv100", (7, 0)),
    ("tesla p100, quadro gp100", (6, 0)),
    ("gtx titan x, gtx 745, gtx 750, gtx 950, gtx 960, gtx 970, gtx 980", (5, 2)),
    ("gtx 850m, gtx 950m, gtx 960m, gtx 965m, gtx 970m, gtx 980m", (5, 2)),
    ("geforce 840m, geforce 930m, geforce 940m, geforce 940mx, geforce mx110, geforce mx130", (5, 0)),
    ("quadro k620, quadro k1200, quadro k2200, tegra x1", (5, 0)),
    ("quadro m2000, quadro m4000, quadro m5000, quadro m6000, tesla m40, tesla m60", (5, 2)),
    ("gt 1030, gtx 1050, gtx 1060, gtx 1070, gtx 1080, titan x, titan xp, tesla p4, tesla p40", (6, 1)),
    ("quadro p400, quadro p600, quadro p620, quadro p1000, quadro p2000, quadro p2200", (6, 1)),
    ("quadro p4000, quadro p5000, quadro p6000, geforce mx150, geforce mx250, geforce mx350", (6, 1)),
    ("gtx 650, gtx 660, gtx 670, gtx 680, gtx 690, gtx 760, gtx 770, gtx 780, gtx titan", (3, 0)),
    ("gt 650m, gt 750m, quadro k2000, quadro k4000, quadro k5000, quadro k6000", (3, 0)),
    ("tesla k20c, tesla k20m, tesla k20xm, tesla k40c, tesla k40m, tesla k80", (3, 5)),
    ("gts 450, gtx 460, gtx 550", (2, 1)),
    ("gtx 465, gtx 470, gtx 480, gtx 570, gtx 580, gtx 590", (2, 0)),
    ("tesla c2050, tesla c2070, tesla c2075, tesla m2050, tesla m2070, tesla m2090", (2, 0)),
];

pub fn architecture(device: &Reported) -> Option<Architecture> {
    let major = device.int(Prop::CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    let minor = device.int(Prop::CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    let (name, lanes, most_units) = match major.zip(minor).or_else(|| device.by_name(CARDS))? {
        (1, 0..=3) => ("NVIDIA Tesla", 8, 30),
        (2, 0) => ("NVIDIA Fermi", 32, 16),
        (2, 1) => ("NVIDIA Fermi", 48, 8),
        (3, 0..=7) => ("NVIDIA Kepler", 192, 15),
        (5, 0..=3) => ("NVIDIA Maxwell", 128, 24),
        (6, 0) => ("NVIDIA Pascal", 64, 60),
        (6, 1 | 2) => ("NVIDIA Pascal", 128, 30),
        (7, 0 | 2) => ("NVIDIA Volta", 64, 84),
        (7, 5) => ("NVIDIA Turing", 64, 72),
        (8, 0) => ("NVIDIA Ampere", 64, 128),
        (8, 6 | 7) => ("NVIDIA Ampere", 128, 84),
        (8, 9) => ("NVIDIA Ada", 128, 144),
        (9, 0) => ("NVIDIA Hopper", 128, 144),
        (10, 0 | 1 | 3) | (11, 0) | (12, 0 | 1) => ("NVIDIA Blackwell", 128, 192),
        _ => return None,
    };
    Some(Architecture::new(name, lanes, most_units))
}
