//! The folder of a collection, with one file for each machine.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Arrival, Outcome};
use crate::activity::{self, Kind};
use crate::probe;
use crate::profile::Profile;
use crate::progress::Progress;
use crate::store::{self, WriteError};
use crate::text::decode;

const FAILED: &str = ".failed";
const NOT_MEASURED: &str = "Nothing was measured, because this machine has no clscope on its PATH.";

pub struct Folder {
    path: PathBuf,
    is_new: bool,
}

impl Folder {
    /// Makes the folder and tries it, so that no machine works in vain.
    pub fn prepare(path: &Path) -> Result<Self, WriteError> {
        let folder = Self { path: path.into(), is_new: !path.exists() };
        let made = match path.is_file() {
            true => Err(std::io::Error::other("it is a file, not a folder")),
            false => fs::create_dir_all(path),
        };
        let tried = made.and_then(|()| tempfile::tempfile_in(path));
        tried.map(|_| folder).map_err(|source| WriteError { path: path.into(), source })
    }

    /// A failure goes beside an earlier file, unless that records a failure too.
    pub fn save(&self, host: &str, mut profile: Profile, was_to_measure: bool) -> Arrival {
        // The name that it was reached by and this machine's clock, since nodes may share a name or lack the time.
        (profile.origin.host, profile.origin.time) = (Some(host.into()), Some(probe::now()));
        let stem = file_stem(host);
        let [usual, beside] = ["", FAILED].map(|kind| self.path.join(format!("{stem}{kind}.json")));
        let keeps_earlier = profile.origin.failure.is_some() && usual.exists() && !records_a_failure(&usual);
        let outcome = match profile.origin.failure.clone() {
            Some(failure) => Outcome::Failed { failure, keeps_earlier },
            None => {
                let lacks_clscope = was_to_measure && !profile.origin.is_live();
                if lacks_clscope {
                    profile.warn(NOT_MEASURED);
                }
                let fails_a_test = profile.devices().any(|at| at.device.measured.has_failure());
                Outcome::Collected { devices: profile.devices().count(), lacks_clscope, fails_a_test }
            }
        };
        let logged = if outcome.is_collected() { Ok(outcome.to_string()) } else { Err(&outcome) };
        activity::record(Kind::Probe, host, logged);
        let file = if keeps_earlier { &beside } else { &usual };
        let saved = store::save(file, profile.to_json().as_bytes());
        if saved.is_ok() && !keeps_earlier && records_a_failure(&beside) {
            // If it has to stay, its time shows that it is the older one.
            let _ = fs::remove_file(&beside);
        }
        let outcome = saved.map_or_else(|error| Outcome::NotSaved(error.to_string()), |()| outcome);
        Arrival { host: host.into(), file: file.clone(), outcome }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_new {
            // This works only if nothing arrived.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

fn records_a_failure(file: &Path) -> bool {
    let profile = |bytes: Vec<u8>| Profile::from_json(&decode(&bytes)).ok();
    store::read(file, &Progress::default())
        .ok()
        .and_then(profile)
        .is_some_and(|it| it.origin.failure.is_some())
}

/// The name, with `%XX` for whatever would lead out of the folder, hide the file, make it another host's or
/// trouble Windows.
fn file_stem(host: &str) -> String {
    let failed_at = host.strip_suffix(FAILED).map(str::len);
    let is_device = cfg!(windows) && names_a_windows_device(host);
    let mut stem = String::new();
    for (at, c) in host.char_indices() {
        let is_plain = match c {
            _ if at == 0 && is_device => false,
            '.' => at != 0 && Some(at) != failed_at,
            _ => c.is_alphanumeric() || "_-+@".contains(c),
        };
        if is_plain {
            stem.push(c);
        } else {
            stem.extend(c.to_string().bytes().map(|byte| format!("%{byte:02X}")));
        }
    }
    stem
}

fn names_a_windows_device(host: &str) -> bool {
    let first = host.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let numbered = first.strip_suffix(|c: char| c.is_ascii_digit());
    matches!(first.as_str(), "con" | "prn" | "aux" | "nul") || matches!(numbered, Some("com" | "lpt"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::HostFailureKind;
    use crate::profile::tests::FROZEN_V1;

    #[test]
    fn a_name_stays_in_the_folder_in_sight_and_its_own() {
        for (host, stem) in [
            ("me@n01.lab", "me@n01.lab"),
            ("../../x", "%2E.%2F..%2Fx"),
            (r"C:\x", "C%3A%5Cx"),
            ("n1.failed", "n1%2Efailed"),
            ("n1%2Efailed", "n1%252Efailed"),
        ] {
            assert_eq!(file_stem(host), stem);
        }
        assert_eq!(
            ["AUX.lab", "com1", "com", "conan"].map(names_a_windows_device),
            [true, true, false, false]
        );
    }

    #[test]
    fn a_failure_never_replaces_a_good_file() {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::prepare(root.path()).unwrap();
        let [usual, beside] = ["n1.json", "n1.failed.json"].map(|name| root.path().join(name));
        let fail = |words| {
            folder.save("n1", Profile::of_failed_host("n1", HostFailureKind::NotReached, words), false)
        };
        let succeed = || folder.save("n1", Profile::from_json(FROZEN_V1).unwrap(), false);

        assert_eq!([fail("first").file, fail("second").file], [usual.clone(), usual.clone()]);
        assert!(fs::read_to_string(&usual).unwrap().contains("second"));
        assert!(succeed().outcome.is_collected());
        let good = fs::read(&usual).unwrap();
        assert_eq!(fail("third").file, beside);
        assert!(fs::read(&usual).unwrap() == good && records_a_failure(&beside));
        assert!(succeed().file == usual && !beside.exists());

        fs::write(&usual, "what a later clscope wrote").unwrap();
        assert_eq!(fail("fourth").file, beside);
        fs::remove_file(&usual).unwrap();
        fs::create_dir(&usual).unwrap();
        assert!(matches!(succeed().outcome, Outcome::NotSaved(why) if why.contains("n1.json")));
    }
}
