//! The settings file, which `docs/formats.md` describes. Keys that this version does not know are kept.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use egui::ThemePreference;
use serde::{Deserialize, Serialize};

use super::bookmarks::Bookmark;
use crate::catalog::Panel;
use crate::gui::commands::View;
use crate::gui::views::compare;
use crate::json::{self, Document, Extra};
use crate::text::decode;

const FORMAT: &str = "clscope-settings";
const VERSION: u64 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Light,
    Dark,
    #[default]
    #[serde(other)]
    System,
}

impl From<ThemePreference> for Theme {
    fn from(preference: ThemePreference) -> Self {
        match preference {
            ThemePreference::Light => Self::Light,
            ThemePreference::Dark => Self::Dark,
            ThemePreference::System => Self::System,
        }
    }
}

impl From<Theme> for ThemePreference {
    fn from(theme: Theme) -> Self {
        match theme {
            Theme::Light => Self::Light,
            Theme::Dark => Self::Dark,
            Theme::System => Self::System,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub theme: Theme,
    pub window_size: [u16; 2],
    pub view: View,
    /// Files and folders.
    pub open: Vec<PathBuf>,
    pub tailoring_sets: Vec<PathBuf>,
    pub recent: Vec<PathBuf>,
    pub last_folder: Option<PathBuf>,
    pub selected: Option<Bookmark>,
    pub ticked: Vec<Bookmark>,
    pub baseline: Option<Bookmark>,
    pub open_panels: BTreeSet<String>,
    pub compare: compare::Options,
    pub anonymous_reports: bool,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::default(),
            window_size: [1280, 820],
            view: View::default(),
            open: Vec::new(),
            tailoring_sets: Vec::new(),
            recent: Vec::new(),
            last_folder: None,
            selected: None,
            ticked: Vec::new(),
            baseline: None,
            open_panels: [Panel::Memory.title().into()].into(),
            compare: compare::Options::default(),
            anonymous_reports: false,
            extra: Extra::new(),
        }
    }
}

pub fn path_within(data_folder: &Path) -> PathBuf {
    data_folder.join("settings.json")
}

impl Settings {
    /// Gives the defaults if there is no file.
    pub fn load(path: &Path) -> Result<Self, String> {
        match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
            Ok(bytes) => Self::from_json(&decode(&bytes)).map_err(|error| error.to_string()),
        }
    }

    pub fn from_json(text: &str) -> json::Result<Self> {
        let document = Document::parse(text)?;
        let mut fields = document.root().fields()?;
        fields.header(FORMAT, VERSION)?;
        let members: Vec<_> =
            fields.remaining().map(|(key, node)| ((key.to_owned(), node.to_value()), node)).collect();
        // Each member is first read on its own, so that an error can name its line.
        for (member, node) in &members {
            serde_json::from_value::<Self>([member.clone()].into_iter().collect())
                .map_err(|error| node.error(error.to_string()))?;
        }
        let all = members.into_iter().map(|(member, _)| member).collect();
        serde_json::from_value(all).map_err(|error| document.root().error(error.to_string()))
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            settings: &'a Settings,
        }
        json::to_text(&File { format: FORMAT, version: VERSION, settings: self })
    }
}
