//! GPUs that are on the bus and in no list.

use super::*;
use crate::doctor::facts::{Architecture, LibraryFile};
use crate::profile::Value;

fn amd_without_device() -> Facts {
    let mut facts = amd_desktop();
    facts.drivers.truncate(1);
    facts.drivers[0].alone.platforms[0].devices.clear();
    facts
}

fn nvidia_without_platform() -> Facts {
    Facts { drivers: vec![idle_on_linux("libnvidia-opencl.so.1", Opening::Driver)], ..nvidia_server() }
}

fn intel_graphics(model: u16) -> Gpu {
    let (address, kernel_driver) = (Some("0000:00:02.0".into()), Some("i915".into()));
    Gpu { address, vendor: 0x8086, model, kernel_driver, ..Gpu::default() }
}

#[test]
fn a_second_gpu_without_a_driver_is_a_caution_unless_it_is_the_processors_own() {
    let mut facts = amd_desktop();
    facts.drivers.truncate(1);
    facts.gpus.as_mut().unwrap().push(intel_graphics(0x4680));
    assert_eq!(only_notes(&facts), [Cause::GpuWithoutDriver]);
    gpu(&mut facts).address = Some("0000:08:00.0".into());
    worst(&facts, Cause::GpuWithoutDriver, Caution);
    gpu(&mut facts).kernel_driver = Some("vfio-pci".into());
    assert_eq!(only_notes(&facts), [Cause::GpuReserved]);
}

#[test]
fn a_device_without_an_address_stands_for_one_gpu_of_its_maker() {
    let mut facts = nvidia_server();
    let devices = &mut facts.drivers[0].alone.platforms[0].devices;
    devices
        .iter_mut()
        .for_each(|it| drop(it.properties.remove(crate::catalog::Prop::CL_DEVICE_PCI_BUS_INFO_KHR)));
    only_notes(&facts);
    facts.drivers[0].alone.platforms[0].devices.pop();
    assert_eq!(worst(&facts, Cause::GpuNotOffered, Caution).evidence.len(), 1);
}

#[test]
fn a_node_that_cannot_be_opened_gets_the_advice_that_fits() {
    for (index, title) in
        ["You may not open /dev/dri/renderD128", "You may not open /dev/kfd"].iter().enumerate()
    {
        let mut facts = amd_without_device();
        facts.nodes[index].accessible = false;
        let finding = worst(&facts, Cause::NodeDenied, Broken);
        assert_eq!(
            (&*finding.title, finding.command.unwrap().as_str()),
            (*title, "sudo usermod -aG render \"$USER\"")
        );
        facts.nodes[index].lists_user = true;
        assert_eq!(worst(&facts, Cause::NodeDenied, Broken).command, None);
        facts.system.enclosures.push(Enclosure::Container);
        assert!(worst(&facts, Cause::NodeDenied, Broken).advice.contains("--group-add 105"));
    }
}

#[test]
fn a_missing_node_or_kernel_driver_is_told_apart_from_a_container() {
    let mut facts = amd_without_device();
    facts.nodes.pop();
    assert_eq!(worst(&facts, Cause::NodeMissing, Broken).title, "/dev/kfd is missing");
    facts.system.enclosures.push(Enclosure::Container);
    assert!(worst(&facts, Cause::GpuNotPassedIn, Broken).advice.contains("--device /dev/kfd"));
    gpu(&mut facts).kernel_driver = None;
    worst(&facts, Cause::NoKernelDriver, Broken);
}

#[test]
fn a_container_that_was_given_some_of_its_hosts_gpus_gets_no_alarm() {
    let mut facts = nvidia_server();
    facts.system.enclosures.push(Enclosure::Container);
    facts.drivers[0].alone.platforms[0].devices.pop();
    facts.gpus.as_mut().unwrap().push(gpu(&mut amd_desktop()).clone());
    assert!(only_notes(&facts).contains(&Cause::GpuNotPassedIn));
}

#[test]
fn nvidias_faults_are_each_found_once_for_all_its_gpus() {
    let mut facts = nvidia_without_platform();
    assert!(worst(&facts, Cause::GpuNotOffered, Broken).command.unwrap().contains("modprobe -r nvidia_uvm"));
    facts.nvidia.module_version = Some("550.107.02".into());
    worst(&facts, Cause::NvidiaVersionsDiffer, Broken);
    facts.nodes.pop();
    assert_eq!(worst(&facts, Cause::NoNvidiaUvm, Broken).evidence.len(), 2);
    facts.gpus.iter_mut().flatten().for_each(|gpu| gpu.kernel_driver = Some("nouveau".into()));
    worst(&facts, Cause::NoKernelDriver, Broken);
}

#[test]
fn nvidias_library_without_its_entry_is_found_even_with_no_bus_to_read() {
    for gpus in [nvidia_server().gpus, None] {
        let mut facts = Facts { gpus, drivers: Vec::new(), ..nvidia_server() };
        facts.system.is_root = true;
        let expected = r"mkdir -p /etc/OpenCL/vendors && printf '%s\n' libnvidia-opencl.so.1 | tee /etc/OpenCL/vendors/nvidia.icd";
        assert_eq!(found(&facts, Cause::NvidiaEntryMissing).command.as_deref(), Some(expected));
        assert_eq!(found(&facts, Cause::NoEntries).command, None);
        assert!(examine(&facts).findings.iter().all(|it| it.cause != Cause::GpuWithoutDriver));
    }
}

#[test]
fn rusticl_is_enabled_for_the_gpu_at_hand() {
    let mut facts = amd_desktop();
    facts.drivers.remove(0);
    assert_eq!(worst(&facts, Cause::RusticlOff, Broken).command.unwrap(), "export RUSTICL_ENABLE=radeonsi");
    set(&mut facts, "RUSTICL_ENABLE", "iris");
    assert_eq!(
        worst(&facts, Cause::RusticlOff, Broken).command.unwrap(),
        "export RUSTICL_ENABLE=iris,radeonsi"
    );
    for (value, mended) in
        [("1", "radeonsi"), ("amdgpu, radeonsi", "radeonsi"), ("iris:0,2,on,3", "iris:0,2,radeonsi")]
    {
        set(&mut facts, "RUSTICL_ENABLE", value);
        let command = worst(&facts, Cause::RusticlOff, Broken).command.unwrap();
        assert_eq!(command, format!("export RUSTICL_ENABLE={mended}"));
    }
    set(&mut facts, "RUSTICL_ENABLE", "radeonsi:0");
    worst(&facts, Cause::GpuNotOffered, Broken);
}

#[test]
fn a_generation_that_rocm_dropped_is_offered_its_old_switch_only_where_that_exists() {
    let mut facts = amd_without_device();
    gpu(&mut facts).model = 0x67DF;
    for (version, command) in [
        ("OpenCL 2.1 AMD-APP (3590.0)", "export ROC_ENABLE_PRE_VEGA=1"),
        ("OpenCL 2.1 AMD-APP.dbg (3602.0)", "sudo dnf install mesa-libOpenCL"),
        ("OpenCL 2.1", "sudo dnf install mesa-libOpenCL"),
    ] {
        let platform = &mut facts.drivers[0].alone.platforms[0];
        platform.properties.insert(Prop::CL_PLATFORM_VERSION, Value::Text(version.into()));
        assert_eq!(worst(&facts, Cause::GpuNotOffered, Broken).command.unwrap(), command);
    }
    // Hawaii, on the kernel driver that it gets by default, has no /dev/kfd and needs none.
    (gpu(&mut facts).model, gpu(&mut facts).kernel_driver) = (0x67B0, Some("radeon".into()));
    facts.nodes.pop();
    assert!(worst(&facts, Cause::GpuNotOffered, Broken).advice.contains("RUSTICL_ENABLE=radeonsi"));
}

#[test]
fn intels_runtime_is_said_to_have_dropped_a_generation_only_where_it_may_have() {
    let mut facts = Facts { gpus: Some(vec![intel_graphics(0x3E92)]), ..amd_desktop() };
    facts.drivers = vec![idle_on_linux("/usr/lib64/intel-opencl/libigdrcl.so", Opening::Driver)];
    assert!(worst(&facts, Cause::GpuNotOffered, Broken).advice.contains("legacy1"));
    move_to(&mut facts, "debian/bookworm");
    assert!(!examine(&facts).to_text().contains("legacy1"));
    gpu(&mut facts).model = 0x22B0;
    let finding = worst(&facts, Cause::GpuNotOffered, Broken);
    assert!(finding.advice.starts_with("Neither") && finding.command.is_none(), "{finding:?}");
}

#[test]
fn debian_12s_rusticl_is_no_driver_for_an_amd_gpu() {
    let mut facts = amd_desktop();
    facts.drivers.remove(0);
    move_to(&mut facts, "debian/bookworm");
    assert!(worst(&facts, Cause::GpuWithoutDriver, Broken).advice.contains("Install ROCm"));
    assert!(!examine(&facts).to_text().contains("radeonsi"));
    move_to(&mut facts, "debian/trixie");
    worst(&facts, Cause::RusticlOff, Broken);
}

#[test]
fn an_empty_variable_hides_devices_only_from_drivers_that_read_it_so() {
    let mut facts = amd_without_device();
    set(&mut facts, "GPU_DEVICE_ORDINAL", "");
    worst(&facts, Cause::GpuNotOffered, Broken);
    assert!(!examine(&facts).to_text().contains("GPU_DEVICE_ORDINAL"));
    set(&mut facts, "ROCR_VISIBLE_DEVICES", "");
    worst(&facts, Cause::DevicesHidden, Broken);
}

#[test]
fn a_variable_that_hides_some_gpus_is_a_note_and_one_that_hides_all_is_the_cause() {
    let mut facts = nvidia_server();
    facts.drivers[0].alone.platforms[0].devices.pop();
    set(&mut facts, "CUDA_VISIBLE_DEVICES", "0");
    assert!(only_notes(&facts).contains(&Cause::DevicesHidden));
    let mut facts = nvidia_without_platform();
    set(&mut facts, "CUDA_VISIBLE_DEVICES", "");
    assert_eq!(worst(&facts, Cause::DevicesHidden, Broken).command.unwrap(), "unset CUDA_VISIBLE_DEVICES");
}

#[test]
fn drivers_for_absent_hardware_and_for_32_bit_programs_are_harmless() {
    let mut facts = amd_desktop();
    facts.drivers[1] = idle_on_linux("libigdrcl.so", Opening::Driver);
    let file =
        Some(LibraryFile { path: "/usr/lib32/libamdocl32.so".into(), architecture: Some(Architecture::X86) });
    let error = Opening::Failed("libamdocl32.so: wrong ELF class: ELFCLASS32".into());
    facts.drivers.push(Driver { file, ..idle_on_linux("libamdocl32.so", error) });
    assert_eq!(only_notes(&facts), [Cause::WrongArchitecture, Cause::NoPlatform]);
    facts.gpus = Some(Vec::new());
    facts.drivers.remove(0);
    worst(&facts, Cause::WrongArchitecture, Broken);
    facts.drivers.pop();
    assert_eq!(worst(&facts, Cause::NoDevice, Broken).command.unwrap(), "sudo dnf install pocl");
}

#[test]
fn one_gpu_behind_two_drivers_is_noted() {
    let mut facts = amd_desktop();
    facts.drivers[1].alone.platforms[0].devices = facts.drivers[0].alone.platforms[0].devices.clone();
    assert_eq!(only_notes(&facts), [Cause::ListedTwice]);
}
