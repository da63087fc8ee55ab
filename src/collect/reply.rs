//! Gathers what one machine prints for the [`script`](super::script), and makes a profile of it.

use std::time::Duration;

use memchr::memmem;

use super::script::{LINE_END, MARK, NO_FOLDER, NO_PROGRAM};
use crate::import;
use crate::profile::{HostFailureKind, Profile};
use crate::progress::Progress;
use crate::text::shortened;

/// Many times what a machine full of devices prints.
const MOST_MIB: usize = 16;
const LONGEST_MESSAGE: usize = 400;

#[derive(Default)]
pub struct Reply {
    /// The parts whose closing mark has come.
    parts: Vec<Vec<u8>>,
    open_part: Vec<u8>,
    size: usize,
}

/// Why a reply is not waited for any longer.
pub enum Silence {
    TimedOut(Duration),
    /// `ssh` or `srun` could not get through, or lost the machine, and said this.
    Lost(String),
    /// The login worked, but ended early with these words.
    Ended(String),
}

impl Reply {
    /// Takes the next bytes, which may be cut anywhere.
    pub fn take(&mut self, bytes: &[u8]) {
        if self.is_settled() {
            return;
        }
        self.size += bytes.len();
        let mut from = self.open_part.len().saturating_sub(MARK.len());
        let text = bytes.iter().filter(|byte| !b"\r\n".contains(byte));
        self.open_part.extend(text.map(|byte| if *byte == LINE_END { b'\n' } else { *byte }));
        while let Some(at) = memmem::find(&self.open_part[from..], MARK.as_bytes())
            && !self.is_complete()
        {
            let rest = self.open_part.split_off(from + at + MARK.len());
            self.open_part.truncate(from + at);
            self.parts.push(std::mem::replace(&mut self.open_part, rest));
            from = 0;
        }
    }

    fn is_complete(&self) -> bool {
        self.parts.len() == 4
    }

    pub fn is_flooded(&self) -> bool {
        self.size > MOST_MIB << 20
    }

    /// Whether more output would change nothing.
    pub fn is_settled(&self) -> bool {
        self.is_complete() || self.is_flooded()
    }

    /// Under Slurm, the node's name and the list of the step's nodes, once they have come.
    pub fn node_and_list(&self) -> Option<(&str, &str)> {
        let mut words = str::from_utf8(self.parts.get(1)?).ok()?.split_whitespace();
        Some((words.next()?, words.next().unwrap_or_default()))
    }

    /// The machine's profile, or the record of its failure. `silence` is asked only if the reply is not settled.
    pub fn profile(&self, host: &str, silence: impl FnOnce() -> Silence) -> Profile {
        use HostFailureKind::{NotReached, Unreadable};
        let (kind, message) = match &self.parts[..] {
            [_, _, dump, ending] => match read(dump, &String::from_utf8_lossy(ending)) {
                Ok(profile) => return profile,
                Err(message) => (Unreadable, message),
            },
            _ if self.is_flooded() => (Unreadable, format!("It printed more than {MOST_MIB} MiB.")),
            parts => match (silence(), parts.len() > 1) {
                (Silence::TimedOut(limit), has_begun) => {
                    let what = if has_begun { "It began, but did not finish" } else { "It did not answer" };
                    (NotReached, format!("{what} within {} s.", limit.as_secs_f64()))
                }
                (Silence::Lost(words), _) => (NotReached, words),
                (Silence::Ended(words), _) => {
                    let printed = String::from_utf8_lossy(&self.open_part);
                    let words = if words.is_empty() && parts.is_empty() { &printed } else { words.as_str() };
                    (Unreadable, sentence("The login ended without a dump", words))
                }
            },
        };
        Profile::of_failed_host(host, kind, shortened(&message, LONGEST_MESSAGE))
    }
}

fn read(dump: &[u8], ending: &str) -> Result<Profile, String> {
    let mut words = ending.trim().splitn(3, ' ');
    let [program, status, said] = [(); 3].map(|()| words.next().unwrap_or_default());
    match (program, status) {
        (NO_PROGRAM, _) => Err("It has neither clscope nor clinfo on its PATH.".into()),
        (NO_FOLDER, _) => Err("It has no temporary folder to work in.".into()),
        // For clscope, 1 is a negative answer with complete output.
        (_, "0") | ("clscope", "1") => {
            let profile = import::profile(dump, &Progress::default()).map_err(|error| match error {
                import::Error::Unrecognised(_) => {
                    let printed = String::from_utf8_lossy(dump);
                    let first_line = printed.lines().find(|line| !line.trim().is_empty());
                    sentence(
                        &format!("{program} printed no dump"),
                        &shortened(first_line.unwrap_or(said), 120),
                    )
                }
                _ => format!("The output of {program} cannot be read: {error}"),
            })?;
            match import::Flaw::of(&profile).filter(import::Flaw::hides_devices) {
                Some(flaw) => Err(format!("The output of {program} is not whole: {}.", flaw.words)),
                None => Ok(profile),
            }
        }
        // What it printed before it failed may lack a device, and must not pass for the whole machine.
        _ => Err(sentence(&format!("{program} ended with status {status}"), said)),
    }
}

fn sentence(what: &str, words: &str) -> String {
    match words.split_whitespace().collect::<Vec<_>>().join(" ") {
        words if words.is_empty() => format!("{what}."),
        words => format!("{what}: {words}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::tests::FROZEN_V1;

    const CUT: &str =
        "Number of platforms  1\n  Platform Name   Acme\nNumber of devices   2\n  Device Name   Tern\n";

    const FIRST_OF_TWO: &str = "Number of platforms  2\n  Platform Name   Acme\nNumber of devices   0\n";

    fn printed(dump: &str, ending: &str) -> Vec<u8> {
        let body = format!("{dump}{MARK} {ending} {MARK}").replace('\n', "\x1e");
        format!("Welcome {{\r\n{MARK} n2 n[1-2] {MARK}\n{body}\nBye {MARK}\n").into()
    }

    fn failure(bytes: &[u8], silence: Silence) -> String {
        let mut reply = Reply::default();
        reply.take(bytes);
        let failure = reply.profile("n2", || silence).origin.failure.unwrap();
        format!("{}: {}", failure.kind.label(), failure.message)
    }

    #[test]
    fn a_dump_survives_banners_and_line_breaks_anywhere() {
        let mut expected = Profile::from_json(FROZEN_V1).unwrap();
        expected.warn("Grüße 世界");
        let bytes = printed(&expected.to_json(), "clscope 1 a warning");
        for size in [1, 7, 1024, bytes.len()] {
            let mut reply = Reply::default();
            bytes.chunks(size).for_each(|piece| reply.take(&[piece, b"\n"].concat()));
            assert_eq!(reply.node_and_list(), Some(("n2", "n[1-2]")));
            assert_eq!(reply.profile("n2", || unreachable!()).to_json(), expected.to_json());
        }
    }

    #[test]
    fn each_way_to_fail_has_its_words() {
        let late = || Silence::TimedOut(Duration::from_secs(5));
        for (dump, ending, words) in [
            (FROZEN_V1, "clinfo 139 bad\nluck", "clinfo ended with status 139: bad luck"),
            ("\n?!\nmore", "clinfo 0", "clinfo printed no dump: ?!"),
            ("", "clscope 0", "clscope printed no dump."),
            (&FROZEN_V1[..400], "clscope 0", "The output of clscope cannot be read: "),
            (CUT, "clinfo 0", "The output of clinfo is not whole: Acme announces 2 devices"),
            (FIRST_OF_TWO, "clinfo 0", "The output of clinfo is not whole: the dump announces 2 platforms"),
            ("", NO_PROGRAM, "It has neither clscope nor clinfo"),
            ("", NO_FOLDER, "It has no temporary folder"),
        ] {
            let failure = failure(&printed(dump, ending), late());
            assert!(failure.starts_with(&format!("unreadable: {words}")), "{failure}");
        }
        assert_eq!(failure(b"Welcome", late()), "not reached: It did not answer within 5 s.");
        let half = &printed(FROZEN_V1, "clscope 0")[..500];
        assert_eq!(failure(half, late()), "not reached: It began, but did not finish within 5 s.");
        assert_eq!(failure(half, Silence::Lost("Broken pipe".into())), "not reached: Broken pipe");
        assert_eq!(
            failure(b"This account is not available.\n", Silence::Ended(String::new())),
            "unreadable: The login ended without a dump: This account is not available."
        );
    }
}
