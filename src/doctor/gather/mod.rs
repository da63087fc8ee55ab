//! Collects [`Facts`] about this machine. It loads the drivers alone, all together and, if they clash, in
//! pairs, always in worker processes so that one which crashes cannot end clscope.

mod kernels;
mod layers;
mod libraries;
mod runner;
mod shadows;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs, io};

use super::facts::{Conda, Driver, Facts, Pair};
use super::family::DEVICE_FILTERS;
use super::linker::Complaint;
use crate::probe::drivers::{Entry, Load, Place};
use crate::probe::loader::{Kind, Rules, Setting};
use crate::probe::trial::{Opening, Stage};
use crate::profile::Loader;
use crate::store::scratch::Scratch;
use runner::{Depth, TrialRunner};
#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

const VARIABLES: [&str; 3] = ["OPENCL_DYLIB_PATH", "RUSTICL_ENABLE", "ROC_ENABLE_PRE_VEGA"];
/// More at once would slow each other down until they seemed to hang.
const PAIRS_AT_ONCE: usize = 6;

/// Takes seconds, and longer with a driver that hangs: `timeout` is how long one call may take.
pub fn gather(timeout: Duration) -> Facts {
    let mut runner = TrialRunner::new(timeout);
    let variable = |name: &str| Some((name.to_owned(), env::var_os(name)?.to_string_lossy().into_owned()));
    let names = VARIABLES.into_iter().chain(DEVICE_FILTERS.map(|filter| filter.variable));
    let names = names.chain(Setting::ALL.map(Setting::name));

    let bare = runner.try_one(Load::Nothing, Depth::Listing);
    let rules = Rules::of(bare.loader.as_ref());
    let (entries, layers) = (os::entries(&rules), layers::installed(&rules));
    let mut libraries = entries.iter().flat_map(|entry| &entry.library);
    let mut facts = Facts {
        variables: names.filter_map(variable).collect(),
        isolates: bare.loader.is_some()
            && bare.platforms.is_empty()
            && libraries.all(|library| rules.can_load_alone(library)),
        system_entries: os::system_entries(&rules),
        misreading: rules.misreading(),
        missing_layers: layers::missing(&layers),
        conda: conda(&rules),
        layers,
        bare,
        rules,
        ..Facts::default()
    };
    try_drivers(&mut facts, &entries, &runner);
    facts.layer_fault = layers::find_fault(&mut facts, &mut runner);
    if facts.layer_fault.is_some() {
        try_drivers(&mut facts, &entries, &runner);
    }
    let in_work = facts.together.fatal().is_some_and(|incident| incident.stage != Stage::Loading);
    let depth = if in_work { Depth::Work } else { Depth::Listing };
    // If the pairs cannot be tried, the clash is still reported, but without naming the drivers in it.
    facts.pairs = try_pairs(&facts, &runner, depth).unwrap_or_default();
    libraries::follow_links(&mut facts);
    facts.shadows = shadows::find(&facts, &runner);
    // Last, because NVIDIA's driver makes its device files when it is first loaded.
    os::inspect(&mut facts);
    facts.system.architecture = libraries::own_architecture();
    facts
}

fn try_drivers(facts: &mut Facts, entries: &[Entry], runner: &TrialRunner) {
    facts.drivers = try_alone(entries, facts.isolates, runner);
    if facts.bare.loader_error.is_none() {
        // After the lone trials, as a GPU in exclusive mode gives only one process a context.
        let sound = facts.drivers.iter().all(|driver| driver.alone.fatal().is_none());
        facts.together = runner.try_one(Load::Installed, if sound { Depth::Work } else { Depth::Listing });
    }
    if facts.rules.kind == Kind::Windows
        && facts.together.fatal().is_some_and(|it| it.stage == Stage::Loading)
    {
        name_breakers(&mut facts.drivers, runner);
    }
    libraries::follow_links(facts);
    kernels::run_kernels(facts, runner);
}

/// On Windows a lone trial only opens the library, and so misses a crash when the loader asks for platforms.
fn name_breakers(drivers: &mut [Driver], runner: &TrialRunner) {
    for (library, incident) in runner.find_breakers() {
        for driver in drivers.iter_mut().filter(|driver| driver.alone.fatal().is_none()) {
            if driver.library().is_some_and(|own| own.eq_ignore_ascii_case(&library)) {
                driver.alone.incidents.push(incident.clone());
            }
        }
    }
}

fn try_alone(entries: &[Entry], isolates: bool, runner: &TrialRunner) -> Vec<Driver> {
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

/// The environment whose loader this program got, or else the active one. A loader of Khronos's or NVIDIA's
/// that some package brought reads the system's folder, and so does not count.
fn conda(own: &Rules) -> Option<Conda> {
    let of_active = || {
        let library = PathBuf::from(env::var_os("CONDA_PREFIX")?).join("lib/libOpenCL.so.1");
        Some(Rules::of(Some(&Loader { library: Some(library.to_str()?.into()), ..Loader::default() })))
    };
    let in_use = own.conda_prefix().is_some();
    let rules = if in_use { own.clone() } else { of_active()? };
    Some(Conda { prefix: rules.conda_prefix()?.into(), entries: rules.drivers_in(&rules.vendors), in_use })
}
