//! Collects [`Facts`] about this machine. It loads the drivers alone, all together and, if they clash, in
//! pairs, always in worker processes so that one which crashes cannot end clscope.

mod kernels;
mod libraries;
mod runner;
mod shadows;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use super::facts::{Conda, Driver, Facts, Pair};
use super::family::DEVICE_FILTERS;
use super::linker::Complaint;
use crate::probe::drivers::{self, Entry, Load, Place, SYSTEM_FOLDER};
use crate::probe::trial::{Opening, Stage, Trial};
use crate::store::scratch::Scratch;
use runner::{Depth, TrialRunner};
#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

const VARIABLES: [&str; 7] = [
    "OCL_ICD_VENDORS",
    "OCL_ICD_FILENAMES",
    "OPENCL_VENDOR_PATH",
    "OPENCL_LAYERS",
    "OPENCL_DYLIB_PATH",
    "RUSTICL_ENABLE",
    "ROC_ENABLE_PRE_VEGA",
];
/// More at once would slow each other down until they seemed to hang.
const PAIRS_AT_ONCE: usize = 6;

/// Takes seconds, and longer with a driver that hangs: `timeout` is how long one call may take.
pub fn gather(timeout: Duration) -> Facts {
    let runner = TrialRunner::new(timeout);
    let variable = |name: &str| Some((name.to_owned(), env::var_os(name)?.to_string_lossy().into_owned()));
    let names = VARIABLES.into_iter().chain(DEVICE_FILTERS.map(|filter| filter.variable));

    let mut facts = Facts {
        variables: names.filter_map(variable).collect(),
        bare: runner.try_one(Load::Nothing, Depth::Listing),
        system_entries: drivers::entries_in(Path::new(SYSTEM_FOLDER)),
        missing_layers: missing_layers(),
        ..Facts::default()
    };
    let has_answered = facts.bare.loader.is_some();
    facts.isolates =
        cfg!(not(any(windows, target_os = "macos"))) && has_answered && facts.bare.platforms.is_empty();
    facts.conda = conda(&facts.bare);
    facts.drivers = try_alone(entries(&facts), facts.isolates, &runner);
    if facts.bare.loader_error.is_none() {
        // After the lone trials, as a GPU in exclusive mode gives only one process a context.
        let sound = facts.drivers.iter().all(|driver| driver.alone.fatal().is_none());
        facts.together = runner.try_one(Load::Installed, if sound { Depth::Work } else { Depth::Listing });
    }
    let in_work = facts.together.fatal().is_some_and(|incident| incident.stage != Stage::Loading);
    let depth = if in_work { Depth::Work } else { Depth::Listing };
    // ocl-icd loads layers only once it has a platform, so the bare loader does not show their faults.
    if facts.together.fatal().is_some() && facts.variable("OPENCL_LAYERS").is_some() {
        facts.without_layers = Some(runner.try_one(Load::WithoutLayers, depth));
    }
    // If the pairs cannot be tried, the clash is still reported, but without naming the drivers in it.
    facts.pairs = try_pairs(&facts, &runner, depth).unwrap_or_default();
    facts.shadows = shadows::find(&facts, &runner);
    libraries::follow_links(&mut facts);
    kernels::run_kernels(&mut facts, &runner);
    // Last, because NVIDIA's driver makes its device files when it is first loaded.
    os::inspect(&mut facts);
    facts.system.architecture = libraries::own_architecture();
    facts
}

fn entries(facts: &Facts) -> Vec<Entry> {
    let conda = facts.conda.as_ref().filter(|conda| conda.in_use);
    let folders = conda.map_or_else(|| vec![SYSTEM_FOLDER.into()], |conda| conda_folders(&conda.prefix));
    let mut entries = os::entries(&folders);
    if facts.loader_is_ocl_icd() {
        entries.retain(|entry| entry.place != Place::Variable("OCL_ICD_FILENAMES".into()));
    }
    entries
}

fn try_alone(entries: Vec<Entry>, isolates: bool, runner: &TrialRunner) -> Vec<Driver> {
    let is_off = |entry: &&Entry| matches!(entry.place, Place::Registry { enabled: false, .. });
    let mut libraries: Vec<&String> =
        entries.iter().filter(|entry| !is_off(entry)).flat_map(|it| &it.library).collect();
    libraries.sort();
    libraries.dedup();
    let load = if isolates { Load::Alone } else { Load::WithoutLoader };
    let trials = runner.try_all(libraries.iter().map(|library| load((*library).clone())), Depth::Work);
    let driver = |entry: &Entry| {
        let library = entry.library.as_ref().ok();
        let index = libraries.iter().position(|tried| Some(*tried) == library);
        let alone = index.map(|index| trials[index].clone()).unwrap_or_default();
        let file = library.and_then(|library| libraries::find(library, None));
        let dependency = match &alone.opening {
            Some(Opening::Failed(error)) => Complaint::read(error)
                .filter(|complaint| library.is_some_and(|library| !complaint.is_about(library)))
                .and_then(|it| {
                    libraries::find(it.library(), file.as_ref().and_then(|file| file.path.parent()))
                }),
            _ => None,
        };
        Driver { editable: os::is_editable(&entry.place), entry: entry.clone(), file, dependency, alone }
    };
    entries.iter().map(driver).collect()
}

/// Loads each driver that may be in a clash together with each other one. Both orders are tried, as the one
/// loaded first often wins.
fn try_pairs(facts: &Facts, runner: &TrialRunner, depth: Depth) -> io::Result<Vec<Pair>> {
    let (vanishing, all_suspect) = (facts.vanishing(), facts.fail_only_together());
    let loads =
        |driver: &Driver| facts.isolates && driver.alone.fatal().is_none() && driver.load_error().is_none();
    let loadable: Vec<(usize, &str)> = (facts.drivers.iter().enumerate())
        .filter_map(|(index, driver)| Some((index, driver.library().filter(|_| loads(driver))?)))
        .collect();
    let couples: Vec<[(usize, &str); 2]> = (loadable.iter())
        .flat_map(|first| loadable.iter().map(|second| [*first, *second]))
        .filter(|[a, b]| a.1 != b.1 && (all_suspect || vanishing.contains(&a.0) || vanishing.contains(&b.0)))
        .collect();
    let mut pairs = Vec::new();
    for batch in couples.chunks(PAIRS_AT_ONCE) {
        let folders = batch.iter().map(folder_of_entries).collect::<io::Result<Vec<_>>>()?;
        let trials = runner.try_all(folders.iter().map(|folder| Load::Folder(folder.path().into())), depth);
        pairs.extend(batch.iter().zip(trials).map(|([a, b], trial)| Pair { drivers: [a.0, b.0], trial }));
    }
    Ok(pairs)
}

fn folder_of_entries(couple: &[(usize, &str); 2]) -> io::Result<Scratch> {
    let folder = Scratch::new()?;
    for (name, (_, library)) in ["first.icd", "second.icd"].iter().zip(couple) {
        fs::write(folder.path().join(name), format!("{library}\n"))?;
    }
    Ok(folder)
}

fn missing_layers() -> Vec<String> {
    let layers = env::var_os("OPENCL_LAYERS").unwrap_or_default();
    // A bare name may be anywhere that the dynamic linker looks.
    let is_missing = |layer: &PathBuf| layer.components().count() > 1 && !layer.exists();
    env::split_paths(&layers).filter(is_missing).map(|layer| layer.display().to_string()).collect()
}

/// The environment whose loader this program got, or else the active one.
fn conda(bare: &Trial) -> Option<Conda> {
    let has_loader =
        |prefix: &PathBuf| prefix.join("conda-meta").is_dir() && prefix.join("lib/libOpenCL.so.1").exists();
    let library = bare.loader.as_ref().and_then(|loader| fs::canonicalize(loader.library.as_ref()?).ok());
    let used = library.and_then(|library| Some(library.parent()?.parent()?.to_owned())).filter(has_loader);
    let in_use = used.is_some();
    let prefix = used.or_else(|| env::var_os("CONDA_PREFIX").map(PathBuf::from).filter(has_loader))?;
    let entries = conda_folders(&prefix).iter().flat_map(|folder| drivers::entries_in(folder)).collect();
    Some(Conda { prefix, in_use, entries })
}

/// conda's loader also reads subfolders, which is how `ocl-icd-system` links the system's entries in.
fn conda_folders(prefix: &Path) -> Vec<PathBuf> {
    let folder = prefix.join("etc/OpenCL/vendors");
    let inner = children(&folder).into_iter().filter(|path| path.is_dir());
    [folder].into_iter().chain(inner).collect()
}

/// In order of name; none if the folder cannot be read.
fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}
