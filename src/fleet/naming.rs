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

/// A file's name as its stem and its extension: `n01` and `json` for `n01.failed.json.gz`. An address keeps its
/// last number.
pub fn split(path: &Path) -> (String, String) {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let without = |name: &str, ends: &[&str]| -> String {
        let stem = ends.iter().find_map(|end| name.strip_suffix(end)).filter(|stem| !stem.is_empty());
        stem.unwrap_or(name).into()
    };
    let name = without(&name, &[".gz", ".xz"]);
    let is_extension = |(stem, end): &(&str, &str)| !stem.is_empty() && end.chars().all(char::is_alphabetic);
    let (stem, extension) = name.rsplit_once('.').filter(is_extension).unwrap_or((&name, ""));
    (without(stem, &[".failed", ".clinfo"]), extension.to_lowercase())
}

/// Tells a machine's broken dump from a stray file, by the names of the dumps that were read.
pub struct Neighbours {
    extensions: HashSet<String>,
    families: HashSet<String>,
}

impl Neighbours {
    pub fn of<'a>(read: impl Iterator<Item = &'a Path>) -> Self {
        let (families, extensions) = read.map(split).map(|(stem, end)| (hosts::family(&stem), end)).unzip();
        Self { extensions, families }
    }

    pub fn include(&self, path: &Path) -> bool {
        let (stem, extension) = split(path);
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
