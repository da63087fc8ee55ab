//! Decides, word by word, what stays of a text.
//!
//! A message keeps only the words that are listed in `words.txt` or the catalogue, and small numbers. No list
//! could hold every product, so a device's description keeps the words that are shaped like a product's.

use std::collections::HashSet;
use std::net::Ipv4Addr;
use std::sync::LazyLock;

use super::{Anonymiser, paths};
use crate::catalog::{Kind, Prop, errors, extensions};
use crate::profile::PciAddress;

pub const LEFT_OUT: &str = "[left out]";

/// In lower case.
static VOCABULARY: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let constants =
        Prop::all().filter_map(|prop| prop.kind.names()).flat_map(|names| names.0).map(|it| it.name);
    let catalogue = Prop::all()
        .flat_map(Prop::spellings)
        .chain(constants)
        .chain(errors::names())
        .chain(extensions::known());
    listed(include_str!("words.txt")).chain(catalogue).map(str::to_lowercase).collect()
});

/// The words of a list with comments.
pub fn listed(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Text {
    /// Anything that a driver, a system or a person may have written.
    Message,
    /// Of a device, a platform or a vendor.
    Name,
    /// Hex in it names a build of the driver, which a bug report needs.
    Version,
    /// Of a list, such as a built-in kernel.
    Member,
}

impl Text {
    pub fn of(prop: Prop) -> Self {
        match prop.kind {
            Kind::Text(_) if prop.name.contains("_VERSION") => Self::Version,
            Kind::Text(_) if prop.name.ends_with("_PROFILE") => Self::Message,
            Kind::Text(_) => Self::Name,
            _ => Self::Member,
        }
    }
}

impl Anonymiser {
    pub fn message(&mut self, text: &mut String) {
        self.rewrite(text, Text::Message);
    }

    pub fn product_name(&mut self, text: &mut String) {
        self.rewrite(text, Text::Name);
    }

    pub fn version(&mut self, text: &mut String) {
        self.rewrite(text, Text::Version);
    }

    pub(super) fn keeps_member(&mut self, prop: Prop, member: &str) -> bool {
        let is_extension = |name: &str| {
            let prefixes = ["cl_", "cles_", "__opencl_", "spv_"];
            prefixes.iter().any(|it| name.starts_with(it))
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let lists_extensions = prop.name.contains("_EXTENSIONS") || prop == Prop::CL_DEVICE_OPENCL_C_FEATURES;
        if lists_extensions && !is_extension(&member.to_lowercase()) {
            return false;
        }
        let is_plain = member.split(' ').all(|word| product_word(word, Text::Member, false).is_some());
        self.public.extend(is_plain.then(|| member.to_lowercase()));
        is_plain
    }

    pub(super) fn rewrite(&mut self, text: &mut String, mut kind: Text) {
        let (mut kept, mut rest) = (String::new(), text.as_str());
        while let Some(start) = rest.find(|c| !ends_word(c) && !"'*#+-".contains(c)) {
            kept += &rest[..start];
            rest = &rest[start..];
            let mut word = first_word(rest);
            let is_count =
                [" byte", " item", " wrong", " result"].iter().any(|it| rest[word.len()..].starts_with(it));
            let is_version_due = kept.is_empty() || kept.ends_with("Version ");
            let product = (kind != Text::Message).then(|| product_word(word, kind, is_version_due)).flatten();
            if let Some(product) = product {
                self.public.insert(product.to_lowercase());
                kept += product;
            } else if self.is_known(word) || is_count && is_number(word, 20) {
                kept += word;
            } else {
                // A name that has run into something private is no longer just a product's.
                kind = if kind == Text::Version { kind } else { Text::Message };
                if paths::is_path(word) {
                    word = paths::with_its_blanks(rest, word);
                    kept += &self.pseudonymous(word);
                } else if kept.strip_suffix(' ').is_some_and(|kept| kept.ends_with(LEFT_OUT)) {
                    kept.pop();
                } else {
                    kept += LEFT_OUT;
                }
            }
            rest = &rest[word.len()..];
        }
        *text = kept + rest;
    }

    pub(super) fn is_known(&self, word: &str) -> bool {
        let lower = word.to_lowercase();
        let lower = lower.strip_suffix("'s").unwrap_or(&lower);
        is_listed(lower)
            || self.public.contains(lower)
            || is_figure(lower)
            || is_call(word)
            || is_coded(lower)
            || is_constant(lower)
            || is_release(lower)
    }
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "\"`“”‘’()[]{}<>,;=|".contains(c)
}

/// Without the punctuation after it, unless that is all there is.
pub fn first_word(text: &str) -> &str {
    let word = &text[..text.find(ends_word).unwrap_or(text.len())];
    Some(word.trim_end_matches(['.', ':', '!', '?', '\'', '*', '%']))
        .filter(|it| !it.is_empty())
        .unwrap_or(word)
}

pub fn is_listed(lower: &str) -> bool {
    let inflected = ["s", "es", "d", "ed", "ing"].iter().filter_map(|ending| lower.strip_suffix(ending));
    // A short stem would make names of endings, as with "ned".
    VOCABULARY.contains(lower)
        || inflected.filter(|stem| stem.len() > 3).any(|stem| VOCABULARY.contains(stem))
}

pub fn is_number(word: &str, most_digits: usize) -> bool {
    (1..=most_digits).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Too short for a serial number, and with too few parts for a network address.
fn is_figure(lower: &str) -> bool {
    let has_parts = |separator, most| {
        lower.split(separator).count() <= most && lower.split(separator).all(|it| is_number(it, 5))
    };
    let is_hex = |digits: &str| digits.len() <= 10 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_pci =
        lower.parse::<PciAddress>().is_ok_and(|it| lower.len() >= 7 && it.to_string().ends_with(lower));
    let is_sign = lower.chars().all(|c| c.is_ascii_punctuation() || "±≈→·×…–—®™".contains(c));
    let is_letter = lower.len() == 1 && lower.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_fraction =
        lower.split_once('.').is_some_and(|(whole, _)| is_number(whole, 5)) && lower.parse::<f64>().is_ok();
    has_parts('.', 3)
        || has_parts(':', 2)
        || lower.strip_prefix("0x").is_some_and(is_hex)
        || is_pci
        || is_sign
        || is_letter
        || is_fraction
}

/// A function such as `clGetDeviceInfo`, whose every part is a listed word.
fn is_call(word: &str) -> bool {
    let Some(name) = word.strip_prefix("cl").filter(|name| name.starts_with(char::is_uppercase)) else {
        return false;
    };
    let name =
        ["KHR", "EXT", "INTEL", "AMD", "NV"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name);
    let spaced: String = name
        .replace("ID", "Id")
        .replace("NDRange", "Range")
        .chars()
        .flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c]))
        .collect();
    spaced.to_lowercase().split_whitespace().all(is_listed)
}

/// As in `HSA_STATUS_ERROR`, whose every part is a listed word. With dashes it could be a host's name.
fn is_constant(lower: &str) -> bool {
    lower.split('_').all(|part| part.len() > 1 && is_listed(part))
}

/// A kernel's or a package's, as in `6.8.0-45-generic`, that nobody has signed.
fn is_release(lower: &str) -> bool {
    let is_usual = |part: &str| {
        let word = part.trim_matches(|c: char| c.is_ascii_digit());
        part.len() - word.len() <= 4 && (word.is_empty() || is_listed(word))
    };
    lower.split_once('-').is_some_and(|(number, local)| {
        let parts = || local.split(['-', '.', '+', '~', '_']);
        number.matches('.').count() == 2 && is_figure(number) && !has_address(local) && parts().all(is_usual)
    })
}

fn has_address(word: &str) -> bool {
    let mut runs = word.split(|c: char| !c.is_ascii_digit() && c != '.');
    runs.any(|run| run.trim_matches('.').parse::<Ipv4Addr>().is_ok())
}

/// A vector type such as `float16`, a processor such as `gfx90a`, or a symbol's version such as `GLIBC_2.38`.
pub fn is_coded(lower: &str) -> bool {
    let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| lower.strip_prefix(prefix));
    after(&["float", "double", "half", "int", "uint", "znver"]).is_some_and(|lanes| is_number(lanes, 2))
        || after(&["gfx", "sm_"]).is_some_and(|code| {
            code.len() <= 4
                && code.starts_with(|c: char| c.is_ascii_digit())
                && u16::from_str_radix(code, 16).is_ok()
        })
        || after(&["glibc_", "glibcxx_", "cxxabi_", "gcc_", "llvm_", "opencl_", "rocr_"])
            .is_some_and(is_figure)
}

/// What stays of a word in a device's description. Four small numbers are a version only where one is due.
fn product_word(word: &str, kind: Text, is_due: bool) -> Option<&str> {
    // As in `23.2.1-1ubuntu3~22.04` and `1.17@6210866`.
    let is_build = |(release, build)| kind == Text::Version && is_figure(release) && is_number(build, 8);
    let is_tagged = word.split_once('@').is_some_and(is_build) && word.contains('.');
    let is_numbered = word.starts_with(|c: char| c.is_ascii_digit());
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.+:/&'#®™".contains(c) || c == '~' && is_numbered;
    let is_product = is_tagged || word.chars().all(is_allowed) && !word.contains("::");
    // As in `470/480`, `PCIe/SSE2`, `Picasso/Raven` and `v3/4th`.
    let is_choice = |part: &str| {
        let is_lower = part.chars().take(2).all(|c| !c.is_ascii_digit() && !c.is_uppercase());
        !is_lower && !part.ends_with(':') && !paths::is_home(part)
    };
    let is_path = word.contains('/') && !word.split('/').all(is_choice);
    let has_domain = word
        .split(':')
        .filter_map(|part| part.rsplit_once('.'))
        .any(|(_, last)| last.len() > 1 && last.chars().all(char::is_alphabetic));
    let has_address = has_address(word);
    let is_hex = |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_ascii_hexdigit());
    let has_hex_groups = word.split(['-', ':']).filter(is_hex).count() >= 5;
    let has_serial = word
        .split(|c: char| !c.is_ascii_hexdigit())
        .any(|run| run.len() >= 12 || is_number(run, 12) && run.len() >= 9);
    let is_refused = match kind {
        Text::Version if is_due => has_domain && !is_numbered,
        Text::Version => has_domain || has_address,
        Text::Member => has_address || has_serial,
        Text::Name | Text::Message => has_domain || has_address || has_serial,
    };
    (is_product && !is_path && !has_hex_groups && !is_refused)
        .then(|| if kind == Text::Name { without_local_version(word) } else { word })
}

/// Mesa puts the kernel's release in a device's name, and whoever builds a kernel may sign that.
fn without_local_version(word: &str) -> &str {
    let (number, local) =
        word.split_at(word.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(word.len()));
    let is_usual = |part: &str| part.len() <= 2 || is_listed(&part.to_lowercase());
    let is_signed =
        number.matches('.').count() == 2 && !local.split(|c: char| !c.is_alphabetic()).all(is_usual);
    if is_signed { number } else { word }
}
