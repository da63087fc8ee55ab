//! The settings file, which `docs/formats.md` describes. Keys and words that this version does not know
//! are kept.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use egui::ThemePreference;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::bookmarks::Bookmark;
use super::typed::{self, Word};
use crate::catalog::{Panel, Prop};
use crate::gui::commands::View;
use crate::gui::views::{compare, library};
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
    #[serde(skip_serializing_if = "library::Options::is_default")]
    pub library: library::Options,
    pub anonymous_reports: bool,
    #[serde(flatten)]
    pub extra: Extra,
    #[serde(skip)]
    pub unknown_words: Vec<UnknownWord>,
}

/// A misspelt word, or a later release's. It is written back until the user changes that setting.
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownWord {
    /// A JSON pointer.
    place: String,
    typed: Value,
    used_instead: Value,
    pub complaint: json::Error,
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
            library: library::Options::default(),
            anonymous_reports: false,
            extra: Extra::new(),
            unknown_words: Vec::new(),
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
        let mut words = Vec::new();
        let tidy = typed::members(&Vec::from_iter(fields.remaining()), &Self::model(), "", &mut words)?;
        // Each member is first read on its own, so that an error can name its line.
        for (key, value) in &tidy {
            let node = document.root().member(key).unwrap_or(document.root());
            Self::deserialize(json!({ key: value })).map_err(|error| node.error(error.to_string()))?;
        }
        let tidy = Value::Object(tidy);
        let mut settings =
            Self::deserialize(&tidy).map_err(|error| document.root().error(error.to_string()))?;
        let understood = json!(settings);
        for Word { place, node } in words {
            if let Some(used) = understood.pointer(&place).filter(|used| Some(*used) != tidy.pointer(&place))
            {
                let (typed, used_instead) = (node.to_value(), used.clone());
                let complaint = node.error(format!("{typed} is not known, so {used} is used"));
                settings.unknown_words.push(UnknownWord { place, typed, used_instead, complaint });
            }
        }
        settings.respell_names();
        settings.compare.replace_old_default();
        Ok(settings)
    }

    /// Has every key, each with a value of its type.
    fn model() -> Value {
        let mut model = json!(Self::default());
        let bookmark = json!({ "file": null, "platform": null, "device": null, "position": null });
        (model["ticked"], model["selected"], model["baseline"]) =
            (json!([bookmark]), bookmark.clone(), bookmark);
        model["compare"]["group_identical"] = false.into();
        model["library"] = json!(library::Options::default());
        model
    }

    fn respell_names(&mut self) {
        let title = |typed: &String| {
            let mut titles = Panel::ALL.into_iter().map(Panel::title);
            titles.find(|title| title.eq_ignore_ascii_case(typed.trim())).unwrap_or(typed).to_owned()
        };
        for titles in [&mut self.open_panels, &mut self.compare.closed_groups] {
            *titles = titles.iter().map(title).collect();
        }
        for name in &mut self.compare.charted {
            *name = Prop::typed(name).map_or(name.clone(), |prop| prop.name.into());
        }
    }

    /// Lets go of the unknown words of settings that the user has changed since.
    pub fn forget_replaced_words(&mut self) {
        if !self.unknown_words.is_empty() {
            let now = json!(self);
            self.unknown_words.retain(|word| now.pointer(&word.place) == Some(&word.used_instead));
        }
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            settings: &'a Settings,
        }
        let mut file = json!(File { format: FORMAT, version: VERSION, settings: self });
        for word in &self.unknown_words {
            if let Some(value) = file.pointer_mut(&word.place).filter(|value| **value == word.used_instead) {
                *value = word.typed.clone();
            }
        }
        json::to_text(&file)
    }
}
