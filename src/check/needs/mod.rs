//! A program's needs: the conditions that it tests on a device before it will start.
//!
//! [`Needs`] come from a JSON file, from the bundled programs, or from a device that is known to work.
//! [`Needs::judge`] holds them against a device and gives a [`Verdict`]: yes, no or unknown, with a reason
//! for each rule.

mod condition;
mod derived;
mod evaluate;
mod file;
mod from_device;
mod judge;

use std::sync::LazyLock;

pub(super) use condition::dotted;
pub use condition::{Condition, Side, Test, Threshold};
pub(super) use derived::{figure, read_figure, spell_figure};
pub(super) use evaluate::{fuller_list, reading};
pub(super) use file::read_version;
pub use file::{FORMAT, VERSION, is_needs, tests_for};
pub use judge::Verdict;

use crate::json::Extra;

/// The disclaimer that is shown with verdicts.
pub const CAVEAT: &str = "These are start-up gates, not proof that the kernels build.";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Needs {
    /// For a bundled program, what `--needs` takes.
    pub name: String,
    /// The program's name as people write it, where that is not `name`.
    pub title: Option<String>,
    pub program_version: Option<String>,
    /// Where the rules were read.
    pub source: Option<String>,
    /// A sentence on what the rules decide, and on what they leave out.
    pub gate: Option<String>,
    pub rules: Vec<Rule>,
    pub extra: Extra,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub condition: Condition,
    /// What is needed, in words that follow "needs": `double precision`.
    pub label: Option<String>,
    /// A warning is shown when it is not met, but does not affect the verdict.
    pub warning: bool,
}

const BUNDLED: [&str; 9] = [
    include_str!("../../../assets/needs/clblast.json"),
    include_str!("../../../assets/needs/darktable.json"),
    include_str!("../../../assets/needs/fluidx3d.json"),
    include_str!("../../../assets/needs/gimp.json"),
    include_str!("../../../assets/needs/gromacs.json"),
    include_str!("../../../assets/needs/hashcat.json"),
    include_str!("../../../assets/needs/libreoffice.json"),
    include_str!("../../../assets/needs/llama.cpp.json"),
    include_str!("../../../assets/needs/opencv.json"),
];

impl Needs {
    pub fn bundled() -> &'static [Self] {
        static READ: LazyLock<[Needs; 9]> = LazyLock::new(|| {
            BUNDLED.map(|text| Needs::from_json(text).expect("the bundled needs are tested"))
        });
        &*READ
    }

    /// By its name, its title or a part of that between slashes, whatever the letter case and punctuation.
    pub fn bundled_named(name: &str) -> Option<&'static Self> {
        let bare = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '/', "");
        Self::bundled().iter().find(|needs| {
            let mut spellings = [&needs.name, needs.title()].into_iter().chain(needs.title().split('/'));
            spellings.any(|spelling| bare(spelling) == bare(name))
        })
    }

    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.name)
    }
}

impl Rule {
    /// The label, or else the condition in words.
    pub fn describe(&self) -> String {
        self.label
            .as_deref()
            .map_or_else(|| self.condition.to_string(), |it| crate::text::printable(it).into())
    }
}

impl From<Condition> for Rule {
    fn from(condition: Condition) -> Self {
        Self { condition, label: None, warning: false }
    }
}
