//! What to do about a driver whose library is missing or will not load.

use crate::doctor::diagnosis::Finding;
use crate::doctor::facts::{Driver, Facts};
use crate::doctor::linker::{file_name, lacking_version};

/// Getting the driver back comes first, as setting its entry aside only hides the fault.
pub fn missing(facts: &Facts, driver: &Driver, finding: Finding) -> Finding {
    let Some(family) = driver.family() else {
        let advice = "The loader passes over it without a word. Reinstall the driver, or set the entry aside if \
                      the driver was removed.";
        return finding.advise(advice).suggest(facts.switch_off(driver));
    };
    finding
        .advise(format!("Reinstall {}. Until then the loader passes over it without a word.", family.name()))
        .suggest(facts.reinstall(family))
        .or_else("If the driver was removed on purpose, set its entry aside.", facts.switch_off(driver))
}

pub fn unloadable(facts: &Facts, driver: &Driver, finding: Finding) -> Finding {
    match driver.load_error().and_then(lacking_version) {
        Some((library, version)) => finding.advise(format!(
            "It needs a {} that has {version}. Update that library, or install a build of the driver made for \
             this system.",
            file_name(library)
        )),
        None => finding
            .advise("It is damaged or unreadable, or does not fit the libraries on this system. Reinstall the driver.")
            .suggest(driver.family().and_then(|family| facts.reinstall(family))),
    }
}
