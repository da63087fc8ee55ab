//! What the names of files say of the machines behind them.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use crate::text::hosts;

/// What people keep beside their dumps.
const DOCUMENTS: [&str; 12] = [
    "readme",
    "notes",
    "todo",
    "license",
    "licence",
    "hosts",
    "hostfile",
    "nodes",
    "inventory",
    "report",
    "fleet",
    "summary",
];

/// Any other ending belongs to the host's name, as in `n01.east`.
const EXTENSIONS: [&str; 24] = [
    "txt", "text", "json", "log", "out", "output", "stdout", "err", "stderr", "raw", "dump", "clinfo", "md",
    "html", "csv", "xml", "yml", "yaml", "ini", "sh", "py", "pdf", "png", "bak",
];

/// A file's name as its stem and its extension: `n01` and `json` for `n01.failed.json.gz`. An address keeps its
/// last number.
pub fn split(path: &Path) -> (String, String) {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let without = |name: &str, ends: &[&str]| -> String {
        let stem = ends.iter().find_map(|end| name.strip_suffix(end)).filter(|stem| !stem.is_empty());
        stem.unwrap_or(name).into()
    };
    let name = without(&name, &[".gz", ".xz"]);
    let is_extension =
        |(stem, end): &(&str, &str)| !stem.is_empty() && EXTENSIONS.contains(&end.to_lowercase().as_str());
    let (stem, extension) = name.rsplit_once('.').filter(is_extension).unwrap_or((&name, ""));
    (without(stem, &[".failed", ".clinfo"]), extension.to_lowercase())
}

/// Tells a machine's broken dump from a stray file, by the names of the dumps that were read.
pub struct Neighbours {
    extensions: HashSet<String>,
    families: HashSet<String>,
    /// The one name of several dumps that go by their folders, as `n01/clinfo.txt` does.
    shared_stem: Option<String>,
}

impl Neighbours {
    pub fn of<'a>(read: impl Iterator<Item = &'a Path>) -> Self {
        let (stems, extensions): (Vec<String>, _) = read.map(split).unzip();
        let is_shared = stems.len() > 1 && stems.iter().all(|stem| *stem == stems[0]);
        let families = stems.iter().map(|stem| hosts::family(stem)).collect();
        Self { extensions, families, shared_stem: is_shared.then(|| stems[0].clone()) }
    }

    pub fn include(&self, path: &Path) -> bool {
        let (stem, extension) = split(path);
        if let Some(shared) = self.shared_stem.as_ref().filter(|stem| !stem.contains(char::is_numeric)) {
            return stem == *shared;
        }
        let is_like_them = self.extensions.contains(&extension);
        match self.families.contains(&hosts::family(&stem)) {
            true => is_like_them || stem.contains(char::is_numeric),
            false => is_like_them && !DOCUMENTS.contains(&stem.to_lowercase().as_str()),
        }
    }
}

/// Names for files that would have the same: the stems, or else with the folders that tell them apart. Where a stem
/// is `shared` by every dump, as in `n01/clinfo.txt`, the folders alone.
pub fn apart(paths: &[&Path], shared: bool) -> Vec<String> {
    let stems: Vec<String> = paths.iter().map(|path| split(path).0).collect();
    if stems.iter().collect::<HashSet<_>>().len() == stems.len() {
        return stems;
    }
    let folders: Vec<Vec<&OsStr>> =
        paths.iter().map(|path| path.parent().into_iter().flatten().collect()).collect();
    let shortest = folders.iter().map(Vec::len).min().unwrap_or(0);
    let start = (0..shortest).take_while(|at| folders.iter().all(|it| it[*at] == folders[0][*at])).count();
    let from_end = |folder: &[&OsStr], back: usize| folder[folder.len() - 1 - back].to_owned();
    let is_common =
        |back: &usize| folders.iter().all(|it| from_end(it, *back) == from_end(&folders[0], *back));
    let end = if shared { (0..shortest - start).take_while(is_common).count() } else { 0 };
    let name = |(folder, stem): (&Vec<&OsStr>, &String)| {
        let mut steps: Vec<_> =
            folder[start..folder.len() - end].iter().map(|it| it.to_string_lossy()).collect();
        steps.extend((!shared || steps.is_empty()).then(|| stem.into()));
        steps.join("/")
    };
    folders.iter().zip(&stems).map(name).collect()
}
