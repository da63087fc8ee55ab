//! A copy of a profile that can be posted in public.

use serde_json::json;

use super::{Caution, Device, ImageFormats, Outcome, Profile, Reading, Receipt, Record, Value};
use crate::catalog::{Kind, Prop, Spelling};

const LEFT_OUT: &str = "[left out]";
/// Paths under these say which driver was loaded, and nothing about a person.
const SYSTEM_FOLDERS: [&str; 7] =
    ["/usr/", "/lib/", "/lib64/", "/etc/", "/opt/", "/system/", "c:\\windows\\"];

impl Profile {
    /// Without UUIDs, LUIDs, serial-like identifiers, host names and users' paths. Free text that could
    /// hold anything goes too: the name, the notes, lines not understood and keys not known.
    /// `host` is the name of this machine, which drivers' messages may hold.
    pub fn anonymous(&self, host: Option<&str>) -> Self {
        let scrubber = Scrubber { host: host.map(String::from) };
        let mut profile = Self { name: None, notes: None, extra: Default::default(), ..self.clone() };
        profile.origin.extra.clear();
        profile.origin.system.iter_mut().for_each(|system| scrubber.scrub(system));
        if let Some(loader) = &mut profile.origin.loader {
            loader.extra.clear();
            loader.library.iter_mut().for_each(shorten_path);
        }
        for platform in &mut profile.platforms {
            platform.extra.clear();
            platform.library.iter_mut().for_each(shorten_path);
            scrubber.record(&mut platform.properties);
            platform.devices.iter_mut().for_each(|device| scrubber.device(device));
        }
        profile.receipts.iter_mut().for_each(|receipt| scrubber.receipt(receipt));
        profile.warnings.iter_mut().for_each(|warning| scrubber.scrub_prose(warning));
        profile
    }
}

fn is_identifier(prop: Prop) -> bool {
    matches!(prop.kind, Kind::Text(Spelling::Uuid | Spelling::Luid))
}

fn is_private_path(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    let rooted = ["/", "~/", "./", "../", "\\\\"].iter().any(|root| lower.starts_with(root))
        || matches!(lower.as_bytes(), [b'a'..=b'z', b':', b'\\' | b'/', ..]);
    rooted && text.len() > 1 && !SYSTEM_FOLDERS.iter().any(|folder| lower.starts_with(folder))
}

/// Of a user's path only the library's own name is left.
fn shorten_path(path: &mut String) {
    if is_private_path(path) || !path.starts_with('/') && path.contains('/') {
        *path = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    }
}

/// UUIDs, LUIDs and serial numbers all have a long run of hex digits.
fn is_serial_like(word: &str) -> bool {
    let runs = word.split(|c: char| !c.is_ascii_hexdigit());
    runs.into_iter()
        .any(|run| run.len() >= 12 && (word.contains('-') || !run.bytes().all(|b| b.is_ascii_digit())))
}

/// `user@host`, a URL or an IPv4 address with a port. Without one, four numbers are a driver's version.
fn is_address(word: &str) -> bool {
    let named_host = word
        .split_once('@')
        .is_some_and(|(user, host)| !user.is_empty() && host.starts_with(|c: char| c.is_ascii_alphabetic()));
    named_host || word.contains("://") || word.parse::<std::net::SocketAddrV4>().is_ok()
}

struct Scrubber {
    host: Option<String>,
}

impl Scrubber {
    fn device(&self, device: &mut Device) {
        device.extra.clear();
        device.unread_lines.clear();
        device.measured.scrub(|text| self.scrub_prose(text));
        device.image_formats.iter_mut().for_each(ImageFormats::drop_newer);
        self.record(&mut device.properties);
        if let Some(merged) = &mut device.merged {
            merged.extra.clear();
            merged.limits.foreign.clear();
            merged.limits.known.values_mut().for_each(|limit| limit.extra.clear());
            for part in &mut merged.devices {
                part.source = None;
                part.extra.clear();
                self.scrub(&mut part.name);
            }
        }
    }

    fn record(&self, record: &mut Record) {
        let mut kept = Record::default();
        for (prop, reading) in record.iter().filter(|(prop, _)| !is_identifier(*prop)) {
            let mut reading = reading.clone();
            match &mut reading {
                // Hex in a version names a build of the driver, which a bug report needs.
                Reading::Known(Value::Text(text), _) if prop.name.ends_with("_VERSION") => {
                    replace_words(text, |word| is_private_path(word) || is_address(word));
                }
                Reading::Known(Value::Text(text), _) => self.scrub(text),
                Reading::Known(..) => {}
                Reading::Failed(failure) => {
                    failure.extra.clear();
                    self.scrub_prose(&mut failure.message);
                }
            }
            kept.insert(prop, reading);
        }
        *record = kept;
    }

    fn receipt(&self, receipt: &mut Receipt) {
        receipt.extra.clear();
        self.scrub_prose(&mut receipt.set);
        for change in &mut receipt.changes {
            change.extra.clear();
            if let Some(Caution::Other(unknown)) = &mut change.caution {
                *unknown = json!({ "kind": "unknown" });
            }
            self.scrub(&mut change.device);
            match &mut change.outcome {
                Outcome::Nack { reason } => self.scrub_prose(reason),
                Outcome::Ack { old, new } => {
                    for value in [old, new] {
                        if let Some(mut text) = value.as_str().map(String::from) {
                            self.scrub(&mut text);
                            *value = json!(text);
                        }
                    }
                }
            }
        }
    }

    fn scrub(&self, text: &mut String) {
        replace_words(text, |word| is_private_path(word) || is_serial_like(word) || is_address(word));
    }

    /// For messages, which may name this host. A device's name is spared, as hosts are named after theirs.
    fn scrub_prose(&self, text: &mut String) {
        self.scrub(text);
        let Some(host) = &self.host else { return };
        replace_words(text, |word| word.split(['.', ':']).any(|part| part.eq_ignore_ascii_case(host)));
    }
}

fn replace_words(text: &mut String, is_private: impl Fn(&str) -> bool) {
    let ends_word = |c: char| c.is_whitespace() || "\"'`“”()[]<>,;=".contains(c);
    let mut scrubbed = String::new();
    let mut in_path = false;
    for piece in text.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word).trim_end_matches(['.', ':']);
        // A path with a blank in it, as in `C:\Users\Ann Lee\x.dll`, goes on in the next word.
        let private = is_private(word) || in_path && word.contains(['/', '\\']);
        in_path = private && word.contains(['/', '\\']);
        scrubbed += if private { LEFT_OUT } else { word };
        scrubbed += &piece[word.len()..];
    }
    *text = scrubbed;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::tests::FROZEN_V1;

    #[test]
    fn private_words_go_and_figures_stay() {
        let scrubbed = |text: &str| {
            let mut text = text.to_owned();
            Scrubber { host: Some("node17".into()) }.scrub_prose(&mut text);
            text
        };
        for (text, expected) in [
            ("cannot load /home/ann/libx.so: gone.", "cannot load [left out]: gone."),
            (r"in C:\Users\Ann Lee\x.dll now", "in [left out] [left out] now"),
            ("ann@rack3:~$ clinfo", "[left out] clinfo"),
            ("on node17.example.org (10.0.0.7:1092)", "on [left out] ([left out])"),
            ("GPU-5f3a9c0e12d4b7a8 failed", "[left out] failed"),
        ] {
            assert_eq!(scrubbed(text), expected);
        }
        for text in [
            "Xeon(R) CPU @ 2.20GHz",
            "31.0.101.4502",
            "/usr/lib/libpocl.so.2",
            "DRM 3.1 / 4.4",
            "137438953472",
        ] {
            assert_eq!(scrubbed(text), text);
        }
    }

    #[test]
    fn an_anonymous_profile_keeps_only_what_describes_the_devices() {
        let mut profile = Profile::from_json(FROZEN_V1).unwrap();
        profile.platforms[0].library = Some("/home/ann lee/build/libtest.so".into());
        let saved = profile.anonymous(None).to_json();
        for gone in ["00112233", "ann lee", "Test bench", "Made-up devices", "cheerful", "x-later", "X_LATER"]
        {
            assert!(!saved.contains(gone), "{gone}");
        }
        for kept in ["Falcon 900", "\"libtest.so\"", "8589934592", "\"tailored\": true", "Plans"] {
            assert!(saved.contains(kept), "{kept}");
        }
    }
}
