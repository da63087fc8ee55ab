//! Tries a driver that cannot be loaded again, without each item of the variables that choose its libraries.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::runner::{Depth, TrialRunner};
use crate::doctor::facts::{Driver, Facts, LinkerVariable, Shadow};
use crate::probe::drivers::Load;
use crate::probe::loader::Rules;
use crate::probe::trial::{Conduct, Opening, Stage, Trial};

pub fn find(facts: &Facts, runner: &TrialRunner) -> Vec<Shadow> {
    let suspects =
        facts.drivers.iter().enumerate().filter(|(_, driver)| facts.isolates && is_suspect(driver));
    let shadow =
        |(index, driver)| LinkerVariable::ALL.iter().find_map(|it| try_without(*it, index, driver, runner));
    // A crash may come by chance, and would then seem cured by whatever was taken out.
    let fails_again = |shadow: &Shadow| {
        let library = facts.drivers[shadow.driver].library();
        library.is_some_and(|library| !loads(&runner.try_one(Load::Alone(library.into()), Depth::Listing)))
    };
    suspects.filter_map(shadow).filter(fails_again).collect()
}

/// A hang is left out, because each further trial would cost the whole timeout.
fn is_suspect(driver: &Driver) -> bool {
    let crashes = (driver.alone.fatal()).is_some_and(|it| {
        it.conduct == Conduct::Crashed && matches!(it.stage, Stage::Loading | Stage::ListingDevices)
    });
    driver.file.is_some() && (driver.load_error().is_some() || crashes)
}

fn loads(trial: &Trial) -> bool {
    trial.fatal().is_none() && (!trial.platforms.is_empty() || trial.opening == Some(Opening::Driver))
}

fn try_without(
    variable: LinkerVariable,
    index: usize,
    driver: &Driver,
    runner: &TrialRunner,
) -> Option<Shadow> {
    let (value, library) = (env::var(variable.name()).ok().filter(|it| !it.is_empty())?, driver.library()?);
    let items: Vec<PathBuf> = value.split(variable.separators()).map(PathBuf::from).collect();
    let singly = items.iter().filter(|item| item.exists()).map(|item| vec![item.clone()]);
    let shadow = |culprits: Vec<PathBuf>| {
        let others: Vec<PathBuf> = items.iter().filter(|item| !culprits.contains(item)).cloned().collect();
        let trial =
            runner.try_with(Load::Alone(library.into()), (variable.name(), env::join_paths(&others).ok()?));
        loads(&trial).then_some(())?;
        let own = &driver.file.as_ref()?.path;
        let is_culprit = |file: &PathBuf| culprits.iter().any(|it| file == it || file.parent() == Some(it));
        let files: Vec<_> = libraries_of(own).into_iter().chain([own.clone()]).filter(is_culprit).collect();
        // The folder may only have held a loader that binds all symbols at once, and so shows an undefined one.
        let [is_lazy, was_lazy] =
            [&trial, &driver.alone].map(|it| Rules::of(it.loader.as_ref()).is_ocl_icd());
        let is_loaders_doing = files.is_empty() && is_lazy && !was_lazy;
        (!is_loaders_doing).then_some(Shadow { driver: index, variable, culprits, others, files })
    };
    singly.chain([items.clone()]).find_map(shadow)
}

/// The files that the dynamic linker would load with this one; none where there is no `ldd`.
fn libraries_of(library: &Path) -> Vec<PathBuf> {
    let listing = Command::new("ldd").arg(library).output().map(|it| it.stdout).unwrap_or_default();
    let file = |line: &str| {
        let (named, _address) = line.strip_prefix('\t')?.rsplit_once(" (")?;
        Some(named.split_once(" => ").map_or(named, |(_, file)| file).into())
    };
    String::from_utf8_lossy(&listing).lines().filter_map(file).collect()
}
