//! The OpenCL library that programs link to.

use super::drivers::account;
use super::setup::Setup;
use crate::doctor::diagnosis::Severity::*;
use crate::doctor::diagnosis::{Cause, Finding};
use crate::doctor::facts::{Facts, Os};
use crate::doctor::fix::quoted_path;
use crate::doctor::linker::file_name;
use crate::doctor::packages::Package;
use crate::probe::drivers::Entry;
use crate::probe::loader::Setting;
use crate::probe::trial::Stage;

pub fn findings(setup: &Setup) -> Vec<Finding> {
    let facts = setup.facts;
    let all =
        [no_worker(facts), absent(facts), faulty(facts), unversioned(facts), conda(setup), chosen(facts)];
    all.into_iter().flatten().collect()
}

fn no_worker(facts: &Facts) -> Option<Finding> {
    let mut trials =
        [&facts.bare, &facts.together].into_iter().chain(facts.drivers.iter().map(|it| &it.alone));
    let error = trials.find_map(|trial| trial.start_error.clone())?;
    let finding =
        Finding::new(Cause::NoWorker, Broken, "clscope could not start a process to try the drivers in");
    Some(
        finding
            .seen([error])
            .advise("This says nothing about OpenCL. Check the limits on processes and open files."),
    )
}

fn absent(facts: &Facts) -> Option<Finding> {
    let error = facts.bare.loader_error.clone()?;
    let advice = match facts.system.os {
        Os::Linux => {
            "Programs reach every driver through libOpenCL.so.1. Install an ICD loader, such as ocl-icd."
        }
        Os::Windows => "OpenCL.dll comes with the GPU's driver. Install the one from the GPU's maker.",
        Os::Macos => "Apple's OpenCL framework is part of macOS, so the system needs repair.",
    };
    let finding = Finding::new(Cause::NoLoader, Broken, "The OpenCL loader cannot be loaded");
    Some(finding.seen([error]).advise(advice).suggest(facts.install(Package::Loader)))
}

/// A fault of the loader. It shows in every driver's trial, though no driver causes it.
pub fn faulty(facts: &Facts) -> Option<Finding> {
    // Only on Linux does the bare loader run without drivers.
    let is_bare = facts.system.os == Os::Linux && facts.bare.platforms.is_empty();
    let incident = facts.bare.incidents.iter().find(|it| is_bare && it.stage == Stage::Loading)?;
    let finding = Finding::new(Cause::LoaderFault, Broken, "The loader fails before any driver is loaded");
    Some(finding.seen(account("It", incident)).advise("Reinstall the ICD loader."))
}

fn unversioned(facts: &Facts) -> Option<Finding> {
    facts.lacks_unversioned_loader.then(|| {
        Finding::new(Cause::NoUnversionedLoader, Note, "There is no libOpenCL.so")
            .seen(["Only libOpenCL.so.1 was found, which is all that most programs need.".into()])
            .advise(
                "If one program finds no OpenCL where others do, it may ask for the name without a version.",
            )
            .suggest(facts.install(Package::UnversionedLoader))
    })
}

/// The system's entries for libraries that `read` does not have.
pub fn passed_over<'a>(facts: &'a Facts, read: impl Iterator<Item = &'a Entry> + Clone) -> Vec<String> {
    let name = |entry: &'a Entry| entry.library.as_deref().ok().map(file_name);
    let is_read = |entry: &'a Entry| read.clone().any(|other| name(other) == name(entry));
    let unread = facts.system_entries.iter().filter(|entry| name(entry).is_some() && !is_read(entry));
    unread.map(|entry| format!("Not read: {}.", entry.place)).collect()
}

fn conda(setup: &Setup) -> Option<Finding> {
    let facts = setup.facts;
    let is_overruled =
        [Setting::Vendors, Setting::VendorPath].iter().any(|it| facts.variable(it.name()).is_some());
    let conda = facts.conda.as_ref().filter(|_| !is_overruled)?;
    let unread = Some(passed_over(facts, conda.entries.iter())).filter(|unread| !unread.is_empty())?;
    let users = if conda.in_use { "clscope got that loader too" } else { "clscope got the system's loader" };
    let severity = if conda.in_use { setup.loss_severity() } else { Caution };
    let finding = Finding::new(
        Cause::CondaLoader,
        severity,
        "conda's own loader does not see the system's drivers",
    )
    .seen([format!("Programs in {} use its loader and its entries; {users}.", conda.prefix.display())])
    .seen(unread)
    .advise("Link the system's entries into the environment, or set OCL_ICD_VENDORS to /etc/OpenCL/vendors.");
    Some(
        finding.suggest(format!(
            "conda install -p {} -c conda-forge ocl-icd-system",
            quoted_path(&conda.prefix)
        )),
    )
}

fn chosen(facts: &Facts) -> Option<Finding> {
    let choice = facts.variable("OPENCL_DYLIB_PATH")?;
    let loaded = facts.bare.loader.as_ref().and_then(|loader| loader.library.as_ref());
    let finding = Finding::new(Cause::LoaderChosen, Note, "OPENCL_DYLIB_PATH chooses clscope's loader")
        .seen([format!("OPENCL_DYLIB_PATH={choice}")])
        .seen(loaded.map(|library| format!("Loaded: {library}.")))
        .advise("Most other programs ignore this variable, and may see other devices.");
    Some(finding.suggest(facts.unset("OPENCL_DYLIB_PATH")))
}
