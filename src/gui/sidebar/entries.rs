//! What the sidebar lists, worked out once for each change to the workspace.

use crate::gui::workspace::{Place, Selection, Source, Workspace};
use crate::profile::{Class, Located};
use crate::report::overview::{joined, marks, opencl_version};
use crate::text::{contains_ignoring_case, printable, shortened};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Live,
    Opened,
    Made,
    Samples,
}

impl Section {
    const ALL: [Self; 4] = [Self::Live, Self::Opened, Self::Made, Self::Samples];

    fn of(place: &Place) -> Self {
        match place {
            Place::Live => Self::Live,
            Place::File(_) | Place::Text => Self::Opened,
            Place::Made => Self::Made,
            Place::Sample => Self::Samples,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Live => "THIS MACHINE",
            Self::Opened => "OPENED FILES",
            Self::Made => "MADE HERE",
            Self::Samples => "SAMPLES",
        }
    }
}

pub enum Entry {
    Heading(Section),
    Item(Item),
}

pub struct Item {
    pub selection: Selection,
    pub section: Section,
    pub class: Option<Class>,
    pub name: String,
    pub detail: String,
    /// Words of caution, such as "tailored", which lead the detail line.
    pub marks: String,
}

pub fn list(workspace: &Workspace, filter: &str) -> Vec<Entry> {
    let fits = |item: &Item| {
        let class = item.class.map(|class| class.to_string()).unwrap_or_default();
        let text = format!("{} {} {} {class}", item.name, item.detail, item.marks);
        filter.split_whitespace().all(|word| contains_ignoring_case(&text, word))
    };
    let mut entries = Vec::new();
    for section in Section::ALL {
        let sources = workspace.sources().filter(|source| Section::of(&source.place) == section);
        let mut items = sources.flat_map(items).filter(fits).map(Entry::Item).peekable();
        if section == Section::Live || items.peek().is_some() {
            entries.push(Entry::Heading(section));
        }
        entries.extend(items);
    }
    entries
}

fn items(source: &Source) -> Vec<Item> {
    let section = Section::of(&source.place);
    let file = matches!(section, Section::Opened | Section::Made).then(|| source.title.clone());
    let item = |selection, name: &str, detail| Item {
        selection,
        section,
        class: None,
        name: shortened(&printable(name), 120).into(),
        detail,
        marks: String::new(),
    };
    let device = |at: Located| {
        let place = file.clone().unwrap_or_else(|| shortened(&printable(at.platform.name()), 120).into());
        let detail = joined([Some(place), opencl_version(at.device)]);
        Item {
            class: at.device.class(),
            marks: marks(at).join(" · "),
            ..item(Selection::Device(source.key(at.position)), at.device.name(), detail)
        }
    };
    let mut items: Vec<Item> = source.profile.devices().map(device).collect();
    for (index, platform) in
        source.profile.platforms.iter().enumerate().filter(|(_, it)| it.devices.is_empty())
    {
        let detail = joined([file.clone(), Some("platform with no devices".into())]);
        items.push(item(Selection::Platform(source.id, index), platform.name(), detail));
    }
    if items.is_empty() {
        items.push(item(Selection::Source(source.id), "No devices", file.unwrap_or("see why".into())));
    }
    items
}
