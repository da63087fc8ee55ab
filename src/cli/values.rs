//! How the command line spells choices whose types belong to the modules below it.

use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::launch::Shell;
use crate::report::Format;
use crate::report::clinfo::Form;

/// The formats that one command offers.
pub trait Formats: ValueEnum + Default + Send + Sync + 'static {}

impl<F: ValueEnum + Default + Send + Sync + 'static> Formats for F {}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ListFormat {
    #[default]
    Text,
    Json,
    Clinfo,
}

#[derive(Clone, Copy)]
pub enum ShowFormat {
    Report(Format),
    Clinfo(Form),
}

impl Default for ShowFormat {
    fn default() -> Self {
        Self::Report(Format::default())
    }
}

impl ValueEnum for ShowFormat {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<ShowFormat>> = LazyLock::new(|| {
            let clinfo = [Form::Json, Form::Raw].map(ShowFormat::Clinfo);
            Format::ALL.map(ShowFormat::Report).into_iter().chain(clinfo).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Report(format) => format.to_possible_value(),
            Self::Clinfo(Form::Json) => Some("clinfo-json".into()),
            Self::Clinfo(Form::Raw) => Some("clinfo-raw".into()),
            Self::Clinfo(Form::List) => None,
        }
    }
}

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
