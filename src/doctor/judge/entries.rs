//! Driver entries, and the libraries that they name.

use super::repair;
use super::settings::redirection;
use super::setup::Setup;
use crate::doctor::diagnosis::Severity::*;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::facts::{Architecture, Driver, LibraryFile, Os};
use crate::doctor::family::Family;
use crate::doctor::fix::{self, quoted_path};
use crate::doctor::linker::{Complaint, file_name};
use crate::doctor::packages::Package;
use crate::probe::drivers::{Place, SYSTEM_FOLDER};
use crate::probe::trial::Opening;

pub fn findings(setup: &Setup) -> Vec<Finding> {
    let each = setup.facts.drivers.iter().enumerate();
    let each = each.filter_map(|(index, driver)| {
        Some(of_driver(setup, driver, &setup.offers[index].name())?.about([index]))
    });
    none(setup).into_iter().chain(each).collect()
}

fn none(setup: &Setup) -> Option<Finding> {
    let facts = setup.facts;
    let place = match (facts.system.os, redirection(facts)) {
        _ if facts.misreading.is_some() => return None,
        (Os::Macos, _) => return None,
        (Os::Windows, _) => {
            r"an adapter's OpenCLDriverName, or under HKLM\SOFTWARE\Khronos\OpenCL\Vendors".into()
        }
        (_, Some((name, value))) => format!("{value}, which {name} names"),
        _ => facts.rules.vendors.display().to_string(),
    };
    let finding = Finding::new(Cause::NoEntries, Broken, "The loader has no driver entry");
    let finding = finding.seen([format!("There is no entry in {place}.")]);
    let is_diverted = redirection(facts).is_some() || facts.conda.as_ref().is_some_and(|conda| conda.in_use);
    setup.offers.is_empty().then(|| {
        match (is_diverted, setup.unlisted.is_empty() && facts.nvidia.library.is_none()) {
            (true, _) => {
                finding.advise(format!("Put an entry there, or have the loader read {SYSTEM_FOLDER}."))
            }
            (_, false) => {
                finding.advise("The loader alone runs nothing. Install the OpenCL driver for the GPU.")
            }
            _ => finding
                .advise(
                    "The loader alone runs nothing. Install your GPU's OpenCL driver, or PoCL to \
             use the processor.",
                )
                .suggest(facts.install(Package::Driver(Family::Pocl))),
        }
    })
}

/// The library without what the loader takes for part of its name.
fn meant(library: &str) -> &str {
    library.trim_start_matches('\u{FEFF}').trim_start().lines().next().unwrap_or_default().trim_end()
}

fn of_driver(setup: &Setup, driver: &Driver, name: &str) -> Option<Finding> {
    let (facts, place) = (setup.facts, &driver.entry.place);
    let library = match &driver.entry.library {
        Ok(library) => library,
        Err(why) => {
            let finding =
                Finding::new(Cause::EntryUnreadable, Broken, format!("The entry {name} is of no use"))
                    .seen([format!("{place} {why}.")])
                    .advise(
                        "An entry is a readable file of one line, the driver's library. Reinstall the \
                 driver, or set the entry aside.",
                    );
            return Some(finding.suggest(facts.switch_off(driver)));
        }
    };
    let is_missed = driver.family().is_some_and(|family| setup.unlisted.iter().any(|gpu| family.drives(gpu)));
    let is_disabled = matches!(place, Place::Registry { enabled: false, .. });
    let finding = match (driver.load_error(), place) {
        (error, Place::Registry { .. } | Place::Adapter(_))
            if driver.file.is_none() && (error.is_some() || is_disabled) =>
        {
            let severity = if is_disabled { Note } else { setup.loss_severity() };
            Finding::new(Cause::RegistryStale, severity, format!("The registry names {name}, which is gone"))
                .advise(
                    "An update or removal left this behind. Reinstall the GPU's driver, or delete \
                 the value as administrator.",
                )
                .suggest(fix::remove_from_registry(driver))
        }
        _ if is_disabled => Finding::new(
            Cause::RegistryDisabled,
            if is_missed { setup.loss_severity() } else { setup.setting_severity() },
            format!("{name} is switched off in the registry"),
        )
        .advise(
            "The loader takes only values that are the DWORD 0. To switch it on, run this as administrator.",
        )
        .suggest(fix::enable_in_registry(driver)),
        (Some(_), _) if meant(library) != library => Finding::new(
            Cause::EntryStrayCharacters,
            Broken,
            format!("{name} has stray characters around its library"),
        )
        .advise("The loader takes blanks, a byte order mark and Windows line ends for part of the name, and Khronos's \
             takes further lines too. Write the line again.")
        .suggest(facts.repoint(driver, meant(library))),
        (Some(error), _) => unloadable(setup, driver, name, Complaint::read(error)),
        _ if driver.alone.opening == Some(Opening::OtherLibrary) => Finding::new(
            Cause::NotADriver,
            Broken,
            format!("{name} names a library that is no OpenCL driver"),
        )
        .advise("It lacks clGetExtensionFunctionAddress. Correct the entry, or set it aside.")
        .suggest(facts.switch_off(driver)),
        _ => return None,
    };
    let details = finding.evidence.clone();
    let error = driver.load_error().map(|error| format!("Loading it gives: {error}"));
    Some(
        Finding { evidence: Vec::new(), ..finding }.seen([driver.entry_evidence()]).seen(error).seen(details),
    )
}

fn unloadable(setup: &Setup, driver: &Driver, name: &str, complaint: Option<Complaint>) -> Finding {
    let facts = setup.facts;
    let needed = complaint.filter(|it| !it.is_about(driver.library().unwrap_or_default()));
    let file = if needed.is_some() { &driver.dependency } else { &driver.file }.as_ref();
    let foreign =
        file.and_then(|it| it.architecture).zip(facts.system.architecture).filter(|(its, own)| its != own);
    let found = |file: &LibraryFile| {
        format!("{} exists, but the dynamic linker does not look there.", file.path.display())
    };
    match (complaint, needed.map(Complaint::library), file) {
        _ if foreign.is_some() || matches!(complaint, Some(Complaint::WrongClass(_))) => {
            wrong_architecture(setup, driver, name, needed.is_some(), file.zip(foreign))
        }
        (_, Some(needed), file) => {
            let title = format!("{name} needs {}, which is missing", file_name(needed));
            let finding = Finding::new(Cause::DependencyMissing, Broken, title).seen(file.map(found));
            match file.and_then(|file| file.path.parent()) {
                Some(folder) => finding
                    .advise(
                        "Add its folder to the library path: for this shell as below, for good in \
                     /etc/ld.so.conf.d.",
                    )
                    .suggest(format!(
                        "export LD_LIBRARY_PATH={}\"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}\"",
                        quoted_path(folder)
                    )),
                None => finding
                    .advise("Install the package that has it, or a build of the driver made for this system.")
                    .suggest(facts.look_up(file_name(needed))),
            }
        }
        (Some(_), None, file) => {
            let title = format!("{name} names a library that is missing");
            let finding = Finding::new(Cause::LibraryMissing, Broken, title).seen(file.map(found));
            match file {
                Some(file) => finding
                    .advise("Name the library by its full path.")
                    .suggest(facts.repoint(driver, &file.path.to_string_lossy())),
                None => repair::missing(facts, driver, finding),
            }
        }
        (None, ..) => {
            let title = format!("The library of {name} cannot be loaded");
            repair::unloadable(facts, driver, Finding::new(Cause::LibraryUnloadable, Broken, title))
        }
    }
}

fn wrong_architecture(
    setup: &Setup,
    driver: &Driver,
    name: &str,
    in_dependency: bool,
    foreign: Option<(&LibraryFile, (Architecture, Architecture))>,
) -> Finding {
    let evidence = foreign.map(|(file, (its, own))| {
        format!("{} is for {its}; this program is for {own}.", file.path.display())
    });
    // Makers ship a 32-bit twin under the same name, or with 32 in place of 64.
    let stem = |driver: &Driver| driver.library().map(|it| file_name(it).replace("32", "").replace("64", ""));
    let has_twin =
        setup.offers.iter().any(|it| !it.platforms.is_empty() && it.driver.and_then(stem) == stem(driver));
    let finding = match (has_twin, in_dependency) {
        (true, _) => Finding::new(
            Cause::WrongArchitecture,
            Note,
            format!("{name} is for programs of another architecture"),
        )
        .advise("The same driver is also installed for this one, so nothing is lost."),
        (false, true) => Finding::new(
            Cause::WrongArchitecture,
            Broken,
            format!("{name} needs a library that is built for another architecture"),
        )
        .advise("Install that library for this architecture."),
        (false, false) => Finding::new(
            Cause::WrongArchitecture,
            Broken,
            format!("{name} is built for another architecture"),
        )
        .advise("Install the driver for this architecture."),
    };
    finding.seen(evidence)
}
