//! The rows that the Library's table can show: one for each device in the workspace, and one for each saved
//! profile that has none. They are listed in a task, once for each change to the workspace.

use std::collections::HashSet;
use std::sync::Arc;

use super::column::{Cell, Column};
use super::options::Shelf;
use crate::catalog::Prop;
use crate::check::query::Vocabulary;
use crate::gui::workspace::{DeviceKey, LoadedSource, Place, Selection};
use crate::profile::{Located, Mark, Support};
use crate::source::file_title;
use crate::text::{Search, joined, printable, shortened};

/// Its texts are printable.
pub struct Row {
    pub source: Arc<LoadedSource>,
    /// What a click opens.
    pub page: Selection,
    pub shelf: Shelf,
    pub name: String,
    pub marks: Vec<&'static str>,
    /// Its source, with a saved profile's notes.
    pub from: String,
    /// The rest of what the search looks at.
    searched: String,
}

pub struct Listing {
    /// The workspace's, when it was listed.
    pub revision: u64,
    /// This machine, open files, the library and the references, each by name.
    pub rows: Vec<Row>,
    pub saved_profiles: usize,
    pub vocabulary: Vocabulary,
    /// All that some device lists.
    pub extensions: Vec<String>,
}

impl Listing {
    pub fn new(revision: u64, sources: Vec<LoadedSource>) -> Self {
        let saved_profiles = sources.iter().filter(|it| shelf(&it.place) == Shelf::Mine).count();
        let mut rows = Vec::new();
        for source in sources.into_iter().map(Arc::new) {
            let before = rows.len();
            rows.extend(source.profile.devices().map(|at| Row::new(&source, Some(at))));
            if rows.len() == before && shelf(&source.place) == Shelf::Mine {
                rows.push(Row::new(&source, None));
            }
        }
        rows.sort_by_cached_key(|row| {
            (row.source.place != Place::Live, row.shelf, row.name.to_lowercase(), row.from.to_lowercase())
        });
        let devices: Vec<Located> = rows.iter().filter_map(Row::device).collect();
        let listed: HashSet<&str> =
            devices.iter().flat_map(|at| at.device.properties.words(Prop::CL_DEVICE_EXTENSIONS)).collect();
        let (vocabulary, extensions) =
            (Vocabulary::of(&devices), listed.into_iter().map(String::from).collect());
        Self { revision, rows, saved_profiles, vocabulary, extensions }
    }
}

fn shelf(place: &Place) -> Shelf {
    match place {
        Place::Library(_) => Shelf::Mine,
        Place::Reference => Shelf::References,
        Place::Live | Place::File(_) | Place::InFolder(_) | Place::Text | Place::InText | Place::Made => {
            Shelf::Open
        }
    }
}

impl Row {
    fn new(source: &Arc<LoadedSource>, at: Option<Located>) -> Self {
        let shelf = shelf(&source.place);
        let name = at.map_or("No devices".into(), |at| at.device.display_name());
        let notes = source.profile.notes.as_deref().filter(|_| shelf == Shelf::Mine).unwrap_or_default();
        let notes = printable(&notes.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned();
        let file = source.place.path().map(|path| printable(&file_title(path)).into_owned());
        let place = match shelf {
            _ if source.place == Place::Live => "this machine",
            Shelf::References => "reference",
            Shelf::Mine if at.is_some_and(|at| source.title == at.device.name()) || source.title == name => {
                "library"
            }
            Shelf::Mine => &source.title,
            Shelf::Open => file.as_ref().unwrap_or(&source.title),
        };
        let from = joined([Some(place.into()), Some(notes.clone()).filter(|it| !it.is_empty())]);
        let mut marks = at.map(Located::marks).unwrap_or_default();
        marks.retain(|mark| *mark != Mark::Reference || shelf != Shelf::References);
        Self {
            source: source.clone(),
            page: at.map_or(Selection::Source(source.id), |at| Selection::Device(source.key(at.position))),
            shelf,
            name,
            marks: Mark::words(&marks),
            from: shortened(&from, 200).into(),
            searched: joined([Some(notes), at.map(|at| printable(at.device.name()).into())]),
        }
    }

    pub fn key(&self) -> Option<DeviceKey> {
        if let Selection::Device(key) = self.page { Some(key) } else { None }
    }

    pub fn device(&self) -> Option<Located<'_>> {
        self.source.profile.device(self.key()?.position)
    }

    pub fn cell(&self, column: &Column, answer: Support) -> Cell {
        match column {
            Column::Device => Cell::Text(self.name.clone()),
            Column::From => Cell::Text(self.from.clone()),
            Column::Answer => Cell::Answer(answer),
            _ => self.device().map_or(Cell::Unknown, |at| column.cell(at)),
        }
    }

    pub fn fits(&self, search: &Search) -> bool {
        search.is_blank()
            || search.fits(&[
                &self.name,
                &self.from,
                &self.source.title,
                &self.searched,
                &self.marks.join(" "),
            ])
    }

    /// The names and the source in full, a line each.
    pub fn details(&self) -> String {
        let from = if let Place::InFolder(_) | Place::InText = self.source.place {
            &self.source.title
        } else {
            &self.from
        };
        let driver = self
            .device()
            .map(|at| joined([at.device.other_name(), Some(printable(at.platform.name()).into())]));
        [Some(self.name.clone()), driver, Some(from.clone())]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n")
    }
}
