//! Writes a device, a profile, a comparison or a list of changes as a string in one of six formats.
//!
//! Reports for people are laid out as a [`page`], which the Markdown, HTML and plain-text writers render;
//! [`text`] writes devices for the terminal directly. CSV, JSON and RDF are for programs, and are written
//! from the data. Every format escapes the text that came from drivers and files. The window takes its
//! wording from here too. Devices can also be written in [`clinfo`]'s formats. `docs/reports.md` describes them all.

pub mod absence;
pub mod check;
pub mod clinfo;
mod csv;
mod data;
pub mod find;
pub mod fleet;
mod html;
pub mod markdown;
pub mod measured;
pub mod overview;
mod page;
mod plain;
mod rdf;
mod rdf_xml;
pub mod receipt;
pub mod sections;
mod selection;
pub mod text;

pub use selection::Selection;

use crate::compare::{Changes, Comparison};
use crate::json;
use crate::profile::{Located, Profile};
use page::Page;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    #[default]
    Text,
    Markdown,
    Html,
    Csv,
    Json,
    Rdf,
}

impl Format {
    pub const ALL: [Self; 6] = [Self::Text, Self::Markdown, Self::Html, Self::Csv, Self::Json, Self::Rdf];

    pub fn label(self) -> &'static str {
        match self {
            Self::Text => "Text",
            Self::Markdown => "Markdown",
            Self::Html => "HTML",
            Self::Csv => "CSV",
            Self::Json => "JSON",
            Self::Rdf => "RDF/XML",
        }
    }

    /// Without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Markdown => "md",
            Self::Html => "html",
            Self::Csv => "csv",
            Self::Json => "json",
            Self::Rdf => "rdf",
        }
    }
}

pub fn device(at: Located, format: Format) -> String {
    Selection { profile: at.profile, devices: &[at.position], props: &[] }.report(format)
}

pub fn machine(profile: &Profile, format: Format) -> String {
    Selection { profile, devices: &[], props: &[] }.report(format)
}

/// For people, only what was measured. For programs, the whole profile.
pub fn measurements(profile: &Profile, format: Format) -> String {
    match format {
        Format::Text => measured::text(profile),
        Format::Markdown => markdown::render(&Page::of_measurements(profile)),
        Format::Html => html::render(&Page::of_measurements(profile)),
        Format::Csv | Format::Json | Format::Rdf => machine(profile, format),
    }
}

/// For fewer rows, pass [`Comparison::filtered`].
pub fn comparison(comparison: &Comparison, format: Format) -> String {
    match format {
        Format::Text => plain::render(&Page::of_comparison(comparison)),
        Format::Markdown => markdown::render(&Page::of_comparison(comparison)),
        Format::Html => html::render(&Page::of_comparison(comparison)),
        Format::Csv => csv::comparison(comparison),
        Format::Json => json::to_text(&data::comparison(comparison)),
        Format::Rdf => rdf::comparison(comparison),
    }
}

pub fn changes(changes: &Changes, format: Format) -> String {
    match format {
        Format::Text => plain::render(&Page::of_changes(changes)),
        Format::Markdown => markdown::render(&Page::of_changes(changes)),
        Format::Html => html::render(&Page::of_changes(changes)),
        Format::Csv => csv::changes(changes),
        Format::Json => json::to_text(&data::changes(changes)),
        Format::Rdf => rdf::changes(changes),
    }
}
