//! Holds the source to the layout in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A module imports from earlier rows, and from its own without a circle.
const ROWS: [&[&str]; 9] = [
    &["layer", "json", "text", "progress"],
    &["catalog"],
    &["profile"],
    &["import", "compare", "tailor", "check", "fleet"],
    &["report", "schema"],
    &["probe", "measure", "replay"],
    &["doctor", "launch", "store", "activity"],
    &["source", "collect"],
    &["cli", "gui"],
];

/// The rows below this one touch no file, process, clock or driver. The layer is a program of its own.
const FIRST_IMPURE_ROW: usize = 5;
const IMPURE: [&str; 8] =
    ["std::fs", "std::env", "std::process", "std::time", "jiff::tz", "cl3", "opencl3", "libloading"];

type Imports = BTreeMap<String, BTreeSet<String>>;

/// Each file's path under `src`, and its code without tests and comments.
fn sources() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.strip_prefix(&root).unwrap().to_owned(), code.join("\n"))
    };
    let is_test = |path: &Path| path.with_extension("").iter().any(|part| part == "tests");
    (files.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(read))
        .filter(|(path, _)| !is_test(path) && !["lib", "main"].contains(&module(path).as_str()))
        .collect()
}

fn module(path: &Path) -> String {
    path.with_extension("").iter().next().unwrap().to_string_lossy().into()
}

fn row(module: &str) -> usize {
    ROWS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("give `{module}` a row"))
}

/// The first name of each path that starts with `prefix`, as in `crate::a::b` or `crate::{a::{b, c}, d}`.
fn named_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let name =
        |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let mut names = BTreeSet::new();
    for path in code.split(prefix).skip(1) {
        names.insert(name(path));
        let mut depth = 0;
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => _ = names.insert(name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names.remove("");
    names
}

/// The modules that are in a circle, or import from one.
fn tangled(mut imports: Imports) -> Vec<String> {
    loop {
        let left: BTreeSet<String> = imports.keys().cloned().collect();
        imports.retain(|own, used| used.iter().any(|other| other != own && left.contains(other)));
        if imports.len() == left.len() {
            return left.into_iter().collect();
        }
    }
}

#[test]
fn no_import_goes_up_or_round() {
    let mut imports = Imports::new();
    for (path, code) in sources() {
        let own = module(&path);
        let mut used = named_after("crate::", &code);
        // Enough `super`s reach the crate's root too.
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        used.extend(named_after(&"super::".repeat(depth), &code));
        for other in &used {
            assert!(row(other) <= row(&own), "{} imports `{other}`, which is above it", path.display());
        }
        imports.entry(own).or_default().extend(used);
    }
    assert_eq!(imports.len(), ROWS.concat().len());
    assert_eq!(tangled(imports), [""; 0]);
}

#[test]
fn crates_and_the_machine_stay_in_their_rows() {
    for (path, code) in sources() {
        let own = module(&path);
        let pure = if row(&own) < FIRST_IMPURE_ROW && own != "layer" { &IMPURE[..] } else { &[] };
        let owned = [("clap", "cli"), ("egui", "gui"), ("eframe", "gui")];
        let others = owned.iter().filter(|(_, owner)| *owner != own).map(|(name, _)| name);
        assert!(pure.is_empty() || !code.contains("::now("), "{} reads the clock", path.display());
        for name in pure.iter().chain(others) {
            let is_used = code.contains(&format!("{name}::")) || code.contains(&format!("use {name};"));
            assert!(!is_used, "{} uses {name}", path.display());
        }
    }
}

#[test]
fn the_check_sees_grouped_imports_and_circles() {
    let names = named_after("crate::", "use crate::{a::{x, y}, b};\nfn f() { crate::c::z(1, d) }");
    assert_eq!(Vec::from_iter(names), ["a", "b", "c"]);
    let uses = |own: &str, other: &str| (own.to_owned(), BTreeSet::from([other.to_owned()]));
    assert_eq!(tangled([uses("a", "b"), uses("b", "a"), uses("c", "c")].into()), ["a", "b"]);
}

/// The parts of `gui`, from the bottom up. The same rule holds as for [`ROWS`].
const GUI_ROWS: [&[&str]; 5] = [
    &[
        "theme",
        "glossary",
        "typed_path",
        "startup",
        "workspace",
        "task",
        "host",
        "commands",
        "export",
        "requests",
        "widgets",
        "cached",
    ],
    &["views"],
    &["panels", "services"],
    &["app"],
    &["mod"],
];

/// Every path in the code, with groups such as `a::{b, c::d}` spelled out.
fn paths(code: &str) -> Vec<Vec<&str>> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut found, mut path, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for piece in code.split_inclusive(|c| !is_name(c)) {
        let name = piece.trim_end_matches(|c| !is_name(c));
        path.extend(Some(name).filter(|name| !name.is_empty()));
        match &piece[name.len()..] {
            ":" => continue,
            "{" => groups.push(path.clone()),
            "}" => _ = groups.pop(),
            _ => {}
        }
        if !name.is_empty() {
            found.push(path);
        }
        path = groups.last().cloned().unwrap_or_default();
    }
    found
}

/// For each file of `gui`, the other files of `gui` that it names. A file is written as `gui/views/check`.
fn gui_imports() -> Imports {
    let name = |path: &Path| {
        let parts: Vec<_> =
            path.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()).collect();
        parts.join("/").trim_end_matches("/mod").to_owned()
    };
    let files: BTreeMap<String, String> = sources()
        .into_iter()
        .filter(|(path, _)| module(path) == "gui")
        .map(|(path, code)| (name(&path), code))
        .collect();
    let resolve = |own: &str, path: Vec<&str>| {
        let mut at: Vec<&str> = own.split('/').collect();
        for step in path {
            match step {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                _ if files.contains_key(&[&at[..], &[step]].concat().join("/")) => at.push(step),
                _ => break,
            }
        }
        Some(at.join("/")).filter(|other| other != own && files.contains_key(other))
    };
    let used = |own: &str, code| {
        paths(code).into_iter().filter(|path| path.len() > 1).filter_map(|path| resolve(own, path)).collect()
    };
    files.iter().map(|(own, code)| (own.clone(), used(own, code))).collect()
}

/// The part of `gui` that a file is in, and the part within that, such as a view.
fn gui_part(file: &str) -> (&str, Option<&str>) {
    let mut parts = file.split('/').skip(1);
    (parts.next().unwrap_or("mod"), parts.next())
}

#[test]
fn a_view_knows_neither_the_app_nor_another_view() {
    let row = |part: &str| {
        GUI_ROWS
            .iter()
            .position(|row| row.contains(&part))
            .unwrap_or_else(|| panic!("give `gui::{part}` a row"))
    };
    for (own, used) in gui_imports() {
        for other in &used {
            let (from, to) = (gui_part(&own), gui_part(other));
            assert!(row(to.0) <= row(from.0), "{own} imports {other}, which is above it");
            assert!(
                from.0 != "views" || to.0 != "views" || from == to,
                "{own} imports another view: {other}"
            );
        }
    }
}

#[test]
fn the_window_has_no_import_circle() {
    let (files, mut parts) = (gui_imports(), Imports::new());
    for (own, used) in &files {
        parts
            .entry(gui_part(own).0.into())
            .or_default()
            .extend(used.iter().map(|other| gui_part(other).0.into()));
    }
    assert_eq!(parts.len(), GUI_ROWS.concat().len());
    assert_eq!(tangled(parts), [""; 0]);
    assert_eq!(tangled(files), [""; 0]);
}

#[test]
fn the_window_s_check_follows_each_kind_of_import() {
    let found: Vec<String> =
        paths("use a::{b::{c, d},\n e}; f::g()").iter().map(|path| path.join("::")).collect();
    assert_eq!(found, ["use", "a::b::c", "a::b::d", "a::e", "f::g"]);
    let imports = gui_imports();
    assert!(imports["gui/app/actions"].contains("gui/app"), "through `super`");
    assert!(imports["gui/app/commands"].contains("gui/views/tailor"), "through `crate`");
    assert!(imports["gui/views/tailor"].contains("gui/views/tailor/sets"), "a child");
}
