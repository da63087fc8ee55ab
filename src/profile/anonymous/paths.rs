//! Decides what stays of a path: the names that `files.txt` lists.
//!
//! Any other becomes `private-1`, `private-2` and so on. The same name always gets the same number, so it
//! still shows which paths are the same, and which lies inside which.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::Anonymiser;
use super::text::{first_word, is_coded, is_listed, is_number, listed};

static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| listed(include_str!("files.txt")).collect());

const SLASHES: [char; 2] = ['/', '\\'];
const EXTENSIONS: [&str; 15] =
    ["so", "dll", "dylib", "icd", "lay", "exe", "cl", "c", "cc", "cpp", "h", "hpp", "bc", "json", "txt"];
/// What follows one of these is a user's name, whatever it looks like.
const HOMES: [&str; 4] = ["home", "users", "user", "media"];
pub const PSEUDONYM: &str = "private-";

impl Anonymiser {
    /// Also takes a list of paths, or a library's bare name.
    pub fn path(&mut self, path: &mut String) {
        *path = self.pseudonymous(path);
    }

    /// Only the file's name, unless its folder is the system's.
    pub(super) fn shortened_path(&mut self, path: &str) -> String {
        let (folder, file) = path.rsplit_once(SLASHES).unwrap_or(("", path));
        let is_the_systems =
            Self::default().pseudonymous(folder) == folder && !folder.starts_with(['.', '~']);
        let is_a_home = folder.rsplit(SLASHES).next().is_some_and(is_home);
        self.pseudonymous(if is_the_systems || is_a_home { path } else { file })
    }

    pub(super) fn pseudonymous(&mut self, path: &str) -> String {
        let ends_name = |c| SLASHES.contains(&c) || ":;".contains(c);
        // Doctor looks for these around an entry's library.
        let is_stray = |c: char| c.is_whitespace() || "\u{FEFF}\"'".contains(c);
        let (mut kept, mut previous, mut follows_file) = (String::new(), "", false);
        for piece in path.split_inclusive(ends_name) {
            let padded = piece.trim_end_matches(ends_name);
            let name = padded.trim_matches(is_stray);
            let (before, after) = piece.split_at(padded.len() - padded.trim_start_matches(is_stray).len());
            let is_line = follows_file && kept.ends_with(':') && is_number(name, 6);
            // As in `error:/x`, `C:\x` and `-I/x`.
            let is_prefix =
                kept.is_empty() && (piece.ends_with(':') || name.len() == 1) && self.is_known(name);
            kept += before;
            if is_line || is_prefix || ["", ".", "..", "~"].contains(&name) {
                kept += name;
            } else if is_home(previous) {
                kept += &self.pseudonym(name);
            } else {
                kept += &self.file_name(name);
            }
            kept += &after[name.len()..];
            follows_file = is_line || !split_extension(name).1.is_empty();
            previous = if name.is_empty() { previous } else { name };
        }
        kept
    }

    fn file_name(&mut self, name: &str) -> String {
        let (stem, extension) = split_extension(name);
        let parts: Vec<&str> = stem.split_inclusive(['-', '_', '.', ' ', '(', ')']).collect();
        let bare = |part: &str| part.trim_end_matches(['-', '_', '.', ' ', '(', ')']).to_lowercase();
        let is_version = |part: &&&str| is_number(&bare(part), 6);
        let words =
            parts.iter().take_while(|part| bare(part).is_empty() || is_known_part(&bare(part))).count();
        // A number by itself may be a user's, but one such as `2024.1` is a release.
        let is_release = stem.contains('.') && stem.split('.').all(|part| is_number(part, 4));
        let is_whole = (is_release || parts[..words].iter().any(|part| !bare(part).is_empty()))
            && parts.iter().filter(is_version).count() <= 3
            && parts[words..].iter().all(|part| is_version(&part) || is_known_part(&bare(part)));
        if is_whole || NAMES.contains(name.to_lowercase().as_str()) {
            return name.into();
        }
        // A driver is known by how its file's name begins.
        let known = if extension.is_empty() { String::new() } else { parts[..words].concat() };
        format!("{known}{}{extension}", self.pseudonym(stem))
    }

    fn pseudonym(&mut self, name: &str) -> String {
        let next = self.pseudonyms.len() + 1;
        format!("{PSEUDONYM}{}", self.pseudonyms.entry(name.into()).or_insert(next))
    }
}

pub fn is_home(name: &str) -> bool {
    HOMES.iter().any(|home| home.eq_ignore_ascii_case(name))
}

/// As in `vendors`, `renderD128` or `libpocl`.
fn is_known_part(lower: &str) -> bool {
    let word = lower.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_library = word
        .strip_prefix("lib")
        .is_some_and(|name| NAMES.contains(name) || is_listed(name) || name.len() == 1);
    NAMES.contains(lower)
        || is_coded(lower)
        || lower.len() - word.len() <= 3 && (NAMES.contains(word) || is_library)
}

/// `libx` and `.so.1.2`. The second is empty where the name has no known extension.
fn split_extension(name: &str) -> (&str, &str) {
    let mut stem = name;
    for _ in 0..4 {
        match stem.rsplit_once('.') {
            Some((rest, last)) if EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(last)) => {
                return name.split_at(rest.len());
            }
            Some((rest, last)) if is_number(last, 6) => stem = rest,
            _ => break,
        }
    }
    (name, "")
}

pub fn is_path(word: &str) -> bool {
    word.contains(SLASHES) || word.split(':').next().is_some_and(|name| !split_extension(name).1.is_empty())
}

/// The whole of the path with which `text` starts, and whose first word is `word`. One such as
/// `C:\Users\Ann Lee\x.dll` goes on in a later word.
pub fn with_its_blanks<'a>(text: &'a str, mut word: &'a str) -> &'a str {
    const MOST_BLANKS: usize = 5;
    const LONGEST_NAME: usize = 100;
    loop {
        let (last, rest) = (word.rsplit(SLASHES).next().unwrap_or(word), &text[word.len()..]);
        let is_in_a_name = |c: char| c.is_alphanumeric() || " .-_'’()&+,".contains(c);
        let name = &rest
            [..rest.chars().take(LONGEST_NAME).take_while(|c| is_in_a_name(*c)).map(char::len_utf8).sum()];
        let goes_on = rest[name.len()..].starts_with(SLASHES)
            && name.ends_with(|c: char| c.is_alphanumeric() || c == ')')
            && !name.contains(" -")
            && name.matches(' ').count() <= MOST_BLANKS;
        if !goes_on || !split_extension(last).1.is_empty() {
            return word;
        }
        word = &text[..word.len() + name.len() + first_word(&rest[name.len()..]).len()];
    }
}
