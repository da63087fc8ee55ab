//! What the layer is told: how to know each tailored device, and what to answer for it.
//!
//! The file is lines of words, with replies in hex as the driver would lay them out. It is private to
//! one version of clscope.

use std::fmt;

/// The loaders' list of layers, separated as in `PATH`.
pub const LAYERS_VARIABLE: &str = "OPENCL_LAYERS";
/// Names the table files, separated as in `PATH`. Each applies to what those before it give.
pub const TABLES_VARIABLE: &str = "CLSCOPE_LAYER_TABLES";
pub const HEADER: &str = "clscope-layer-table 1";

/// A platform query, in no registry, by which clscope sees that the layer is at work. The reply has a
/// byte for each entry of the last table: 1 if its device was found.
pub const ROLL_CALL: u32 = 0xC15C_09E0;
/// A device query, in no registry, that succeeds only for a device which the layer answers for.
pub const IS_TAILORED: u32 = 0xC15C_09E1;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// Whether the layer refuses what the entries take away. One strict table makes the whole run strict.
    pub strict: bool,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The driver's own answers that identify this device in any process and at any position. The file calls
    /// them `mark`.
    pub identifiers: Vec<Answer>,
    /// Which of the devices with these identifiers it is, from 0.
    pub ordinal: usize,
    pub hidden: bool,
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub call: Call,
    pub code: u32,
    pub reply: Reply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Platform,
    Device,
    Kernel,
    /// No query: the limit that a strict run holds a device to, where the program is told a lower one.
    Ceiling,
    /// No query: the only image formats of the type `code`, each as three `u32`: order, channel type and access.
    Formats,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Raw bytes. As an identifier, they need match only the end of the driver's reply, because AMD's
    /// topology starts with bytes that mean nothing.
    Bytes(Vec<u8>),
    /// A C string. As an identifier, it is compared without the spaces around it.
    Text(String),
    /// An array of pointers to C strings.
    Texts(Vec<String>),
    /// An array of device handles, by their positions in the platform.
    Peers(Vec<usize>),
    /// No reply, since the tailored device does not know the query. The text is its name, a space and the reason.
    Withheld(String),
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        if self.strict {
            writeln!(f, "strict")?;
        }
        for entry in &self.entries {
            writeln!(f, "{} {}", if entry.hidden { "hide" } else { "show" }, entry.ordinal)?;
            entry.identifiers.iter().try_for_each(|identifier| writeln!(f, "mark {identifier}"))?;
            entry.answers.iter().try_for_each(|answer| writeln!(f, "answer {answer}"))?;
        }
        writeln!(f, "end")
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let (form, items): (_, Vec<String>) = match &self.reply {
            Reply::Bytes(bytes) => ("bytes", vec![hex(bytes)]),
            Reply::Text(text) => ("text", vec![hex(text.as_bytes())]),
            Reply::Texts(texts) => ("texts", texts.iter().map(|text| hex(text.as_bytes())).collect()),
            Reply::Withheld(why) => ("withheld", vec![hex(why.as_bytes())]),
            Reply::Peers(peers) => ("peers", peers.iter().map(usize::to_string).collect()),
        };
        write!(f, "{:?} {:x} {form}", self.call, self.code)?;
        items.iter().try_for_each(|item| write!(f, " {item}"))
    }
}
