//! How the command line spells choices whose types belong to the modules below it.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::launch::Shell;
use crate::report::Format;

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Text => PossibleValue::new("text"),
            Self::Markdown => PossibleValue::new("markdown").alias("md"),
            Self::Html => PossibleValue::new("html"),
            Self::Csv => PossibleValue::new("csv"),
            Self::Json => PossibleValue::new("json"),
            Self::Rdf => PossibleValue::new("rdf"),
        })
    }
}

impl ValueEnum for Shell {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Posix => PossibleValue::new("sh").aliases(["posix", "bash", "zsh"]).help("sh, bash or zsh"),
            Self::Pwsh => PossibleValue::new("powershell").alias("pwsh").help("PowerShell"),
            Self::Cmd => PossibleValue::new("cmd").help("A batch file"),
            Self::Plain => PossibleValue::new("plain")
                .help("NAME=value without quoting, for a launcher's or a CI job's settings"),
        })
    }
}
