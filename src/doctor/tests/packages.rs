//! The tables of GPU generations and of packages.

use super::*;
use crate::doctor::generations::Generation::{self, *};
use crate::doctor::generations::{AMD, INTEL, NVIDIA};
use crate::probe::loader::Kind;

/// One GPU on its usual kernel driver, with no OpenCL driver. NVIDIA's module is of this branch.
fn bare(system: &str, (vendor, model): (u16, u16), branch: u32) -> Facts {
    let driver = [(AMD, "amdgpu"), (INTEL, "i915"), (NVIDIA, "nvidia")].into_iter().find(|it| it.0 == vendor);
    let gpu = Gpu { vendor, model, kernel_driver: driver.map(|it| it.1.into()), ..Gpu::default() };
    let mut facts = Facts { gpus: Some(vec![gpu]), drivers: Vec::new(), ..amd_desktop() };
    facts.nvidia.module_version = (branch > 0).then(|| format!("{branch}.10.01"));
    move_to(&mut facts, system);
    facts
}

#[test]
fn a_gpu_without_a_driver_gets_a_package_only_if_that_is_known_to_serve_it() {
    let (navi, polaris, terascale) = ((AMD, 0x73BF), (AMD, 0x67DF), (AMD, 0x6898));
    let (kaby_lake, tiger_lake, battlemage) = ((INTEL, 0x5917), (INTEL, 0x9A49), (INTEL, 0xE20B));
    let (kepler, pascal, ampere) = ((NVIDIA, 0x1180), (NVIDIA, 0x1B80), (NVIDIA, 0x2204));
    for (system, gpu, branch, command) in [
        ("debian/bookworm", navi, 0, None),
        ("debian/bookworm", polaris, 0, None),
        ("debian/trixie", navi, 0, Some("sudo apt install mesa-opencl-icd")),
        ("debian/trixie", terascale, 0, None),
        ("debian/bookworm", kaby_lake, 0, Some("sudo apt install intel-opencl-icd")),
        ("debian/bookworm", battlemage, 0, None),
        ("debian/trixie", tiger_lake, 0, Some("sudo apt install mesa-opencl-icd")),
        ("debian", tiger_lake, 0, None),
        ("debian/trixie", ampere, 550, Some("sudo apt install nvidia-opencl-icd")),
        ("debian/bookworm", ampere, 580, None),
        ("debian/bookworm", kepler, 470, Some("sudo apt install nvidia-tesla-470-opencl-icd")),
        ("pop ubuntu debian/jammy", ampere, 550, Some("sudo apt install libnvidia-compute-550")),
        ("ubuntu debian/noble", ampere, 0, Some("sudo ubuntu-drivers install")),
        ("linuxmint ubuntu debian/noble", kaby_lake, 0, Some("sudo apt install intel-opencl-icd")),
        ("fedora", navi, 0, Some("sudo dnf install rocm-opencl")),
        ("fedora", (AMD, 0xFFF0), 0, None),
        ("rocky rhel centos fedora", navi, 0, None),
        ("manjaro arch", tiger_lake, 0, Some("sudo pacman -S intel-compute-runtime")),
        ("arch", kaby_lake, 0, Some("sudo pacman -S opencl-mesa")),
        ("arch", ampere, 590, Some("sudo pacman -S opencl-nvidia")),
        ("arch", pascal, 580, None),
        ("opensuse-tumbleweed opensuse suse", tiger_lake, 0, Some("sudo zypper install intel-opencl")),
        ("alpine", navi, 0, Some("doas apk add mesa-rusticl")),
        ("gentoo", navi, 0, None),
    ] {
        let finding = found(&bare(system, gpu, branch), Cause::GpuWithoutDriver);
        assert_eq!(finding.command.as_deref(), command, "{system} {gpu:x?}");
    }
}

#[test]
fn no_system_is_told_to_install_a_runtime_that_refuses_the_gpu() {
    for system in ["debian/bookworm", "debian/trixie", "ubuntu/noble", "fedora", "arch", "opensuse", "gentoo"]
    {
        // Polaris 20, Vega M, Fiji, Tonga and Hawaii.
        for model in [0x6FDF, 0x694C, 0x694E, 0x694F, 0x7300, 0x6939, 0x67B0] {
            let finding = found(&bare(system, (AMD, model), 0), Cause::GpuWithoutDriver);
            assert!(!finding.advice.contains("Install ROCm"), "{finding:?}");
            assert!(finding.command.is_none_or(|command| command.to_lowercase().contains("mesa")));
        }
        // Sandy Bridge, Haswell and Cherry View.
        for model in [0x0102, 0x0126, 0x0412, 0x22B0] {
            let finding = found(&bare(system, (INTEL, model), 0), Cause::GpuWithoutDriver);
            assert!(!finding.advice.contains("Install") && finding.command.is_none(), "{finding:?}");
        }
    }
}

#[test]
fn an_old_nvidia_gpu_without_its_module_is_told_the_last_branch_for_it() {
    let mut facts = bare("arch", (NVIDIA, 0x1B80), 0);
    gpu(&mut facts).kernel_driver = None;
    assert!(found(&facts, Cause::NoKernelDriver).advice.ends_with("is 580."));
}

#[test]
fn fedora_gets_packages_that_go_with_the_loader_that_it_has() {
    let mut facts = Facts { lacks_unversioned_loader: true, ..bare("fedora", (AMD, 0x73BF), 0) };
    let command = |facts: &Facts, cause| found(facts, cause).command.unwrap();
    assert_eq!(command(&facts, Cause::NoUnversionedLoader), "sudo dnf install ocl-icd-devel");
    facts.rules.kind = Kind::Khronos;
    assert_eq!(command(&facts, Cause::NoUnversionedLoader), "sudo dnf install OpenCL-ICD-Loader-devel");
    assert_eq!(command(&facts, Cause::GpuWithoutDriver), "sudo dnf install mesa-libOpenCL");
}

#[test]
fn nvidias_missing_library_is_reinstalled_from_its_package_except_in_a_container() {
    let mut facts = bare("debian/bookworm", (NVIDIA, 0x2204), 535);
    let error = "libnvidia-opencl.so.1: cannot open shared object file: No such file or directory";
    facts.drivers.push(idle_on_linux("libnvidia-opencl.so.1", Opening::Failed(error.into())));
    let finding = found(&facts, Cause::LibraryMissing);
    assert_eq!(finding.command.unwrap(), "sudo apt install --reinstall nvidia-opencl-icd");
    assert!(finding.otherwise.unwrap().command.starts_with("sudo mv -i"));
    facts.system.enclosures.push(Enclosure::Container);
    assert_eq!(found(&facts, Cause::LibraryMissing).command, None);
}

#[test]
fn a_driver_built_for_a_newer_system_is_not_told_to_be_reinstalled() {
    let mut facts = amd_desktop();
    let error = "/lib64/libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by /opt/libigdrcl.so)";
    facts.drivers[1] = idle_on_linux("/opt/libigdrcl.so", Opening::Failed(error.into()));
    let finding = worst(&facts, Cause::LibraryUnloadable, Broken);
    assert!(finding.advice.starts_with("It needs a libstdc++.so.6 that has GLIBCXX_3.4.32"), "{finding:?}");
}

/// How `pci.ids` begins the names of each generation's chips, or for Intel, words within them.
#[rustfmt::skip]
const NAMES: &[(u16, &[Generation], &[&str])] = &[
    (AMD, &[AmdBeforeGcn], &[
        "R3", "R4", "R5", "R6", "RV3", "RV4", "RV5", "RV6", "RV7", "Cedar", "Redwood", "Juniper", "Cypress",
        "Barts", "Turks", "Caicos", "Cayman", "Sumo", "Wrestler", "Trinity", "Richland",
    ]),
    (AMD, &[AmdGfx6And7], &[
        "Tahiti", "Pitcairn", "Cape Verde", "Oland", "Hainan", "Bonaire", "Hawaii", "Kaveri", "Kabini", "Mullins",
    ]),
    (AMD, &[AmdGfx8], &["Topaz", "Tonga", "Fiji", "Ellesmere", "Baffin", "Lexa", "Polaris", "Wani", "Stoney"]),
    (AMD, &[AmdVegaOrLater], &[
        "Vega", "Navi", "Raven", "Picasso", "Renoir", "Cezanne", "Rembrandt", "Raphael", "Phoenix", "Arcturus",
        "Aldebaran",
    ]),
    (INTEL, &[IntelBeforeBroadwell], &[
        "2nd Generation Core", "3rd Gen Core", "4th Gen", "Haswell", "Crystal Well", "Z36xxx", "x5-E8000",
    ]),
    (INTEL, &[IntelGen8To11], &[
        "Broadwell", "Skylake", "HD Graphics 5", "HD Graphics 6", "Kaby", "CoffeeLake", "CometLake", "GeminiLake",
        "Ice Lake", "JasperLake", "Elkhart",
    ]),
    (INTEL, &[IntelGen12, IntelRecent], &["TigerLake", "RocketLake", "Alder Lake", "Raptor Lake", "DG1"]),
    (INTEL, &[IntelMeteorLake], &["Meteor Lake-P"]),
    (NVIDIA, &[NvidiaBeforeFermi], &["G7", "G8", "G9", "GT2"]),
    (NVIDIA, &[NvidiaFermi], &["GF1"]),
    (NVIDIA, &[NvidiaKepler], &["GK10", "GK110", "GK2"]),
    (NVIDIA, &[NvidiaMaxwellToVolta], &["GM1", "GM2", "GP1", "GV1"]),
    (NVIDIA, &[NvidiaTuringToAda], &["TU1", "GA1", "AD1", "GH1"]),
    (NVIDIA, &[NvidiaBlackwell], &["GB2"]),
];

#[test]
fn the_generations_agree_with_the_names_in_pci_ids() {
    let Ok(list) = std::fs::read("/usr/share/misc/pci.ids") else {
        assert!(std::env::var_os("CI").is_none(), "pci.ids is missing; .ci/install installs it");
        let _ = std::io::Write::write_all(&mut std::io::stderr(), b"SKIPPED: pci.ids is missing\n");
        return;
    };
    let (list, mut vendor) = (String::from_utf8_lossy(&list), 0);
    let (mut checked, mut wrong) = (0, Vec::new());
    for (id, name) in list.lines().filter_map(|line| line.split_once("  ")) {
        let Ok(number) = u16::from_str_radix(id.strip_prefix('\t').unwrap_or(id), 16) else { continue };
        if !id.starts_with('\t') {
            vendor = number;
        }
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_gpu = has(&["Radeon", "FirePro", "Instinct", "Graphics", "GeForce", "Quadro", "Tesla", "RTX"])
            && !has(&["Audio", "Bridge", "Port", "Secondary"]);
        let fits = |word: &&str| if vendor == INTEL { name.contains(word) } else { name.starts_with(word) };
        let row = NAMES.iter().find(|(maker, _, words)| *maker == vendor && is_gpu && words.iter().any(fits));
        if let Some((_, expected, _)) = row {
            checked += 1;
            let found = Generation::of(vendor, number);
            if found.is_none_or(|found| !expected.contains(&found)) {
                wrong.push(format!("{vendor:04x}:{number:04x} {name}: {found:?}"));
            }
        }
    }
    assert!(checked > 1000 && wrong.is_empty(), "of {checked}: {wrong:#?}");
}
