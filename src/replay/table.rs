//! What the replay driver is told: a machine's platforms and devices, and the answer to each query.
//!
//! The file is lines of words, with replies in hex as a driver would lay them out. It is private to one
//! version of clscope.

use std::collections::BTreeMap;
use std::fmt;
use std::str::{FromStr, Split};

/// Names the table file.
pub const TABLE_VARIABLE: &str = "CLSCOPE_REPLAY_TABLE";
/// Unless it is empty, the driver does not name the unknown values that a program asks for.
pub const QUIET_VARIABLE: &str = "CLSCOPE_REPLAY_QUIET";
/// A platform query, in no registry, by which clscope tells a replayed platform from a real one. The reply is
/// the platform's place in the table, as a `usize`.
pub const PLACE_IN_TABLE: u32 = 0xC15C_09E2;
const HEADER: &str = "clscope-replay-table 1";

/// By the query's code. A query that is missing does not apply.
pub type Answers = BTreeMap<u32, Answer>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    pub platforms: Vec<Platform>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Platform {
    pub answers: Answers,
    pub devices: Vec<Device>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Device {
    pub answers: Answers,
    /// `None` if they are unknown.
    pub formats: Option<Vec<Format>>,
    /// The error that the real device gave on the way to a kernel.
    pub build_error: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Bytes(Vec<u8>),
    /// An array of pointers to these C strings, each with its terminator.
    Texts(Vec<Vec<u8>>),
    /// An array of device handles, by their positions in the platform.
    Peers(Vec<usize>),
    /// The error that the real driver gave.
    Failed(i32),
    /// The real driver may have an answer to the query of this name, but the source does not hold it.
    Unknown(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub image_type: u32,
    pub order: u32,
    pub channel_type: u32,
    /// The `cl_mem_flags` that it is supported for.
    pub access: u64,
}

struct Hex<'a>(&'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let answers = |f: &mut fmt::Formatter, answers: &Answers| {
            answers.iter().try_for_each(|(code, answer)| writeln!(f, "answer {code} {answer}"))
        };
        writeln!(f, "{HEADER}")?;
        for platform in &self.platforms {
            writeln!(f, "platform")?;
            answers(f, &platform.answers)?;
            for device in &platform.devices {
                writeln!(f, "device")?;
                answers(f, &device.answers)?;
                device.build_error.iter().try_for_each(|error| writeln!(f, "build {error}"))?;
                device.formats.iter().try_for_each(|_| writeln!(f, "formats"))?;
                for Format { image_type, order, channel_type, access } in device.formats.iter().flatten() {
                    writeln!(f, "format {image_type} {order} {channel_type} {access}")?;
                }
            }
        }
        writeln!(f, "end")
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bytes(bytes) => write!(f, "bytes {}", Hex(bytes)),
            Self::Texts(texts) => {
                f.write_str("texts")?;
                texts.iter().try_for_each(|text| write!(f, " {}", Hex(text)))
            }
            Self::Peers(peers) => {
                f.write_str("peers")?;
                peers.iter().try_for_each(|peer| write!(f, " {peer}"))
            }
            Self::Failed(error) => write!(f, "failed {error}"),
            Self::Unknown(name) => write!(f, "unknown {name}"),
        }
    }
}

impl FromStr for Table {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut lines = (1..).zip(text.lines());
        if lines.next() != Some((1, HEADER)) {
            return Err("it is not a table of this version of clscope".into());
        }
        let mut table = Self::default();
        for (number, line) in lines {
            if line == "end" {
                return Ok(table);
            }
            table.add_line(line.split(' ')).ok_or_else(|| format!("line {number} is damaged"))?;
        }
        Err("its end is missing".into())
    }
}

impl Table {
    fn add_line(&mut self, mut words: Split<char>) -> Option<()> {
        let words = &mut words;
        match words.next()? {
            "platform" => self.platforms.push(Platform::default()),
            "device" => self.platforms.last_mut()?.devices.push(Device::default()),
            "answer" => {
                let Platform { answers, devices } = self.platforms.last_mut()?;
                let answers = devices.last_mut().map_or(answers, |device| &mut device.answers);
                answers.insert(number(words)?, answer(words)?);
            }
            "build" => self.last_device()?.build_error = Some(number(words)?),
            "formats" => self.last_device()?.formats = Some(Vec::new()),
            "format" => self.last_device()?.formats.as_mut()?.push(Format {
                image_type: number(words)?,
                order: number(words)?,
                channel_type: number(words)?,
                access: number(words)?,
            }),
            _ => return None,
        }
        Some(())
    }

    fn last_device(&mut self) -> Option<&mut Device> {
        self.platforms.last_mut()?.devices.last_mut()
    }
}

fn number<T: FromStr>(words: &mut Split<char>) -> Option<T> {
    words.next()?.parse().ok()
}

fn answer(words: &mut Split<char>) -> Option<Answer> {
    let bytes = |hex: &str| -> Option<Vec<u8>> {
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()).collect()
    };
    Some(match words.next()? {
        "bytes" => Answer::Bytes(bytes(words.next()?)?),
        "texts" => Answer::Texts(words.map(bytes).collect::<Option<_>>()?),
        "peers" => Answer::Peers(words.map(|word| word.parse().ok()).collect::<Option<_>>()?),
        "failed" => Answer::Failed(number(words)?),
        "unknown" => Answer::Unknown(words.next()?.into()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::option;
    use proptest::prelude::*;

    use super::*;
    use crate::profile::tests::seeded;

    fn any_answers() -> impl Strategy<Value = Answers> {
        let answer = prop_oneof![
            vec(any::<u8>(), 0..9).prop_map(Answer::Bytes),
            vec(vec(any::<u8>(), 1..4), 0..3).prop_map(Answer::Texts),
            vec(any::<usize>(), 0..3).prop_map(Answer::Peers),
            any::<i32>().prop_map(Answer::Failed),
            "CL_[A-Z_]{1,5}".prop_map(Answer::Unknown),
        ];
        btree_map(any::<u32>(), answer, 0..3)
    }

    fn any_table() -> impl Strategy<Value = Table> {
        let format = any::<(u32, u32, u32, u64)>().prop_map(|(image_type, order, channel_type, access)| {
            Format { image_type, order, channel_type, access }
        });
        let device = (any_answers(), option::of(vec(format, 0..3)), any::<Option<i32>>())
            .prop_map(|(answers, formats, build_error)| Device { answers, formats, build_error });
        let platform =
            (any_answers(), vec(device, 0..3)).prop_map(|(answers, devices)| Platform { answers, devices });
        vec(platform, 0..3).prop_map(|platforms| Table { platforms })
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_table_reads_back_whole_or_not_at_all(table in any_table(), cut: prop::sample::Index, noise in "[ é0a\n]") {
            let text = table.to_string();
            prop_assert_eq!(text.parse(), Ok(table));
            let (head, tail) = text.split_at(cut.index(text.len() - 1));
            prop_assert!(head.parse::<Table>().is_err());
            let _ = format!("{head}{noise}{tail}").parse::<Table>();
        }
    }
}
