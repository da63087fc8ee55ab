//! What Linux says of itself in `/sys`, `/dev`, `/proc` and `/etc`. Other systems lack most of these files.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::libraries;
use crate::doctor::facts::{Enclosure, Facts, Gpu, Node, Nvidia, Os, System};
use crate::doctor::family::{AMD_COMPUTE_NODE, NVIDIA_CONTROL_NODE, NVIDIA_LIBRARY, NVIDIA_MEMORY_NODE};
use crate::probe::drivers::{Entry, Place, SYSTEM_FOLDER};
use crate::probe::loader::Rules;
use crate::text::parse_integer;

pub fn inspect(facts: &mut Facts) {
    let root = Root(Path::new("/"));
    facts.system = root.system();
    facts.system.enclosures.extend(enclosure_by_variables().filter(|_| !root.has_container_file()));
    facts.gpus = root.gpus();
    facts.nodes = root.nodes(&env::var("USER").unwrap_or_default());
    let library = libraries::find(NVIDIA_LIBRARY, None).and_then(|file| fs::canonicalize(file.path).ok());
    facts.nvidia = Nvidia { module_version: root.read("sys/module/nvidia/version"), library };
    let loader = facts.bare.loader.as_ref().and_then(|loader| loader.library.as_deref());
    facts.lacks_unversioned_loader = loader.is_some_and(|loader| {
        loader.contains("libOpenCL.so.1")
            && libraries::find("libOpenCL.so", Path::new(loader).parent()).is_none()
    });
}

pub fn entries(rules: &Rules) -> Vec<Entry> {
    by_name(rules.drivers())
}

pub fn system_entries(rules: &Rules) -> Vec<Entry> {
    by_name(rules.drivers_in(Path::new(SYSTEM_FOLDER)))
}

fn by_name(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by_cached_key(|entry| entry.place.to_string());
    entries
}

pub fn is_editable(place: &Place) -> bool {
    matches!(place, Place::File(path) if path.parent().is_some_and(may_write))
}

pub fn may_write(folder: &Path) -> bool {
    may(folder, libc::W_OK)
}

pub fn library_folders() -> Vec<PathBuf> {
    const USUAL: [&str; 8] = [
        "/usr/lib64",
        "/usr/lib",
        "/usr/lib32",
        "/usr/local/lib",
        "/usr/local/nvidia/lib64",
        "/usr/lib/wsl/lib",
        "/opt/rocm/lib",
        "/opt/rocm/opencl/lib",
    ];
    let chosen = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let lists = children(Path::new("/etc/ld.so.conf.d")).into_iter().flat_map(fs::read_to_string);
    let listed =
        |list: String| list.lines().filter(|it| it.starts_with('/')).map(PathBuf::from).collect::<Vec<_>>();
    let chosen = env::split_paths(&chosen).filter(|folder| folder.is_absolute());
    chosen.chain(lists.flat_map(listed)).chain(USUAL.map(PathBuf::from)).collect()
}

/// In order of name; none if the folder cannot be read.
fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

/// Asks rather than opens, as opening a device file wakes its GPU.
fn may(path: &Path, mode: i32) -> bool {
    // SAFETY: the path is a C string that outlives the call.
    CString::new(path.as_os_str().as_bytes())
        .is_ok_and(|path| unsafe { libc::access(path.as_ptr(), mode) } == 0)
}

fn enclosure_by_variables() -> Option<Enclosure> {
    // A terminal inside a snap passes `SNAP` on to programs that are not in it.
    if env::var_os("SNAP").zip(env::current_exe().ok()).is_some_and(|(snap, own)| own.starts_with(snap)) {
        return Some(Enclosure::Snap);
    }
    let marks = ["KUBERNETES_SERVICE_HOST", "APPTAINER_CONTAINER", "SINGULARITY_CONTAINER"];
    marks.iter().any(|name| env::var_os(name).is_some()).then_some(Enclosure::Container)
}

/// The root of the file system, for which tests build a stand-in.
struct Root<'a>(&'a Path);

impl Root<'_> {
    fn read(&self, path: impl AsRef<Path>) -> Option<String> {
        Some(String::from_utf8_lossy(&fs::read(self.0.join(path)).ok()?).trim().into())
    }

    fn has_container_file(&self) -> bool {
        [".dockerenv", "run/.containerenv", "run/systemd/container"].iter().any(|mark| {
            // WSL's own start-up writes the last of these.
            self.read(mark).is_some_and(|content| content != "wsl")
        })
    }

    fn system(&self) -> System {
        let release =
            self.read("etc/os-release").or_else(|| self.read("usr/lib/os-release")).unwrap_or_default();
        let field = |key: &str| {
            let value = release.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))?;
            Some(value.trim().trim_matches(['"', '\'']))
        };
        let kernel = self.read("proc/sys/kernel/osrelease").unwrap_or_default();
        let marks = [
            (self.has_container_file(), Enclosure::Container),
            (self.0.join(".flatpak-info").exists(), Enclosure::Flatpak),
            (kernel.to_ascii_lowercase().contains("microsoft"), Enclosure::Wsl),
        ];
        let ids = ["ID", "ID_LIKE"].into_iter().filter_map(field).flat_map(str::split_whitespace);
        System {
            os: if cfg!(target_os = "macos") { Os::Macos } else { Os::Linux },
            name: field("PRETTY_NAME").unwrap_or(env::consts::OS).into(),
            distribution: ids.map(String::from).collect(),
            codename: ["UBUNTU_CODENAME", "DEBIAN_CODENAME", "VERSION_CODENAME"]
                .into_iter()
                .find_map(field)
                .map(String::from),
            architecture: None,
            // SAFETY: `geteuid` has no preconditions.
            is_root: unsafe { libc::geteuid() } == 0,
            enclosures: marks.into_iter().filter(|(holds, _)| *holds).map(|(_, it)| it).collect(),
        }
    }

    fn gpus(&self) -> Option<Vec<Gpu>> {
        let bus = Some(self.0.join("sys/bus/pci/devices")).filter(|bus| bus.is_dir())?;
        let mut gpus: Vec<Gpu> = children(&bus).iter().filter_map(|device| self.gpu(device)).collect();
        let lists = ["usr/share/hwdata/pci.ids", "usr/share/misc/pci.ids", "usr/share/pci.ids"];
        if let Some(names) = lists.iter().filter(|_| !gpus.is_empty()).find_map(|list| self.read(list)) {
            gpus.iter_mut().for_each(|gpu| gpu.name = model_name(&names, gpu));
        }
        Some(gpus)
    }

    fn gpu(&self, device: &Path) -> Option<Gpu> {
        const DISPLAY: u64 = 0x03;
        const ACCELERATOR: u64 = 0x12;
        let number = |file| parse_integer(&self.read(device.join(file))?);
        let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
        let (class, vendor) = (number("class")? >> 16, number("vendor")?.try_into().ok()?);
        // AMD's Instinct cards have no display class. A virtual function is a slice of a GPU already listed.
        if !(class == DISPLAY || class == ACCELERATOR && vendor == 0x1002) || device.join("physfn").exists() {
            return None;
        }
        let mut nodes = children(&device.join("drm")).into_iter().filter_map(|node| name(&node));
        Some(Gpu {
            address: name(device),
            vendor,
            model: number("device")?.try_into().ok()?,
            name: None,
            kernel_driver: fs::read_link(device.join("driver")).ok().and_then(|driver| name(&driver)),
            render_node: nodes
                .find(|node| node.starts_with("renderD"))
                .map(|node| format!("/dev/dri/{node}")),
        })
    }

    fn nodes(&self, user: &str) -> Vec<Node> {
        let groups = self.read("etc/group").unwrap_or_default();
        let node = |path: String| {
            let file = self.0.join(path.trim_start_matches('/'));
            let group_id = fs::metadata(&file).ok()?.gid();
            let mut lines = groups.lines().map(|line| line.split(':').collect::<Vec<_>>());
            let line = lines.find(|fields| fields.len() == 4 && fields[2].parse() == Ok(group_id));
            Some(Node {
                path,
                accessible: may(&file, libc::R_OK | libc::W_OK),
                group_id,
                group: line.as_ref().map(|fields| fields[0].into()),
                lists_user: !user.is_empty()
                    && line.is_some_and(|fields| fields[3].split(',').any(|it| it == user)),
            })
        };
        let drm = children(&self.0.join("dev/dri"));
        let drm = drm.iter().filter_map(|path| Some(format!("/dev/dri/{}", path.file_name()?.to_str()?)));
        let others = [AMD_COMPUTE_NODE, NVIDIA_CONTROL_NODE, NVIDIA_MEMORY_NODE].map(String::from);
        drm.filter(|path| path.contains("renderD")).chain(others).filter_map(node).collect()
    }
}

/// In `pci.ids` a vendor's line is followed by its models, each after one tab.
fn model_name(names: &str, gpu: &Gpu) -> Option<String> {
    let (vendor, model) = (format!("{:04x}  ", gpu.vendor), format!("\t{:04x}  ", gpu.model));
    let lines = names.lines().skip_while(|line| !line.starts_with(&vendor)).skip(1);
    lines
        .take_while(|line| line.starts_with(['\t', '#']))
        .find_map(|line| line.strip_prefix(&model))
        .map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (path, content) in files {
            let path = root.path().join(path.replace("PCI/", "sys/bus/pci/devices/0000:"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        }
        root
    }

    #[test]
    fn gpus_are_picked_from_the_bus_with_their_names_drivers_and_nodes() {
        let root = tree(&[
            ("PCI/00:1f.0/class", "0x060100\n"),
            ("PCI/00:1f.0/vendor", "0x8086\n"),
            ("PCI/00:1f.0/device", "0x7a04\n"),
            ("PCI/03:00.0/class", "0x030000\n"),
            ("PCI/03:00.0/vendor", "0x1002\n"),
            ("PCI/03:00.0/device", "0x73bf\n"),
            ("PCI/03:00.0/drm/card1/dev", ""),
            ("PCI/03:00.0/drm/renderD129/dev", ""),
            ("usr/share/misc/pci.ids", "1001  Other\n\t73bf  Wrong\n1002  AMD\n# remark\n\t73bf  Navi 21\n"),
        ]);
        let link = root.path().join("sys/bus/pci/devices/0000:03:00.0/driver");
        std::os::unix::fs::symlink("../../../bus/pci/drivers/amdgpu", link).unwrap();
        let expected = Gpu {
            address: Some("0000:03:00.0".into()),
            vendor: 0x1002,
            model: 0x73BF,
            name: Some("Navi 21".into()),
            kernel_driver: Some("amdgpu".into()),
            render_node: Some("/dev/dri/renderD129".into()),
        };
        assert_eq!(Root(root.path()).gpus(), Some(vec![expected]));
        assert_eq!(Root(tree(&[]).path()).gpus(), None);
    }

    #[test]
    fn a_node_is_read_with_its_group() {
        let root = tree(&[("dev/dri/card0", ""), ("dev/dri/renderD128", ""), ("etc/group", "")]);
        let group_id = fs::metadata(root.path().join("dev/dri/renderD128")).unwrap().gid();
        fs::write(root.path().join("etc/group"), format!("broken\nrender:x:{group_id}:bob,ann\n")).unwrap();
        let (path, group) = ("/dev/dri/renderD128".into(), Some("render".into()));
        assert_eq!(
            Root(root.path()).nodes("ann"),
            [Node { path, accessible: true, group_id, group, lists_user: true }]
        );
        assert!(!Root(root.path()).nodes("an")[0].lists_user);
    }

    #[test]
    fn the_distribution_and_enclosures_are_recognised() {
        let release = "VERSION_ID=22\nID=linuxmint\nID_LIKE=\"ubuntu debian\"\nPRETTY_NAME='Linux Mint 22'\n\
                       VERSION_CODENAME=wilma\nUBUNTU_CODENAME=noble\n";
        let system = Root(tree(&[("etc/os-release", release)]).path()).system();
        assert_eq!(system.name, "Linux Mint 22");
        assert_eq!(system.distribution, ["linuxmint", "ubuntu", "debian"]);
        assert_eq!(system.codename.as_deref(), Some("noble"));
        for (file, content, expected) in [
            ("run/.containerenv", "", &[Enclosure::Container][..]),
            (".flatpak-info", "[Application]", &[Enclosure::Flatpak]),
            ("proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2", &[Enclosure::Wsl]),
            ("run/systemd/container", "wsl\n", &[]),
        ] {
            assert_eq!(Root(tree(&[(file, content)]).path()).system().enclosures, expected);
        }
    }
}
