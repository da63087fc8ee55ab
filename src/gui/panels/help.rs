//! Help: how to start, what each view and term means, the keys, and what this program is.

use std::path::Path;

use egui::{Context, Id, RichText, ScrollArea, Ui};

use crate::gui::commands::{Command, View};
use crate::gui::glossary::{self, Entry};
use crate::gui::theme::font;
use crate::gui::widgets::{Widgets, columns, dialog, field, striped_row};
use crate::text::{Search, printable};

const FIRST_STEPS: [(&str, &str); 4] = [
    (
        "Inspect a device",
        "Choose it in the list of devices. To see someone else's, paste their clinfo output anywhere in the \
         window, or open it as a file.",
    ),
    ("Compare devices", "Tick two or more in the list of devices, and turn to Compare."),
    (
        "Change its ID or TYPE",
        "Click “Change ID or TYPE…” on its page, choose the new values, and save them as a tailoring set.",
    ),
    (
        "Find it again",
        "What you saved, opened or pasted is under “Recent files”, the clock at the top right.",
    ),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Basics,
    Terms,
    Keys,
    About,
}

impl Topic {
    const ALL: [Self; 4] = [Self::Basics, Self::Terms, Self::Keys, Self::About];

    fn label(self) -> &'static str {
        match self {
            Self::Basics => "Basics",
            Self::Terms => "Terms",
            Self::Keys => "Keys",
            Self::About => "About",
        }
    }
}

pub struct Help {
    topic: Topic,
    typed: String,
    sections: Vec<Section>,
}

struct Section {
    topic: Topic,
    title: &'static str,
    entries: Vec<Entry>,
}

impl Help {
    pub fn new(ctx: &Context, topic: Topic, data_folder: Option<&Path>) -> Self {
        let section = |topic, title, entries: &[(&'static str, &str)]| Section {
            topic,
            title,
            entries: entries
                .iter()
                .map(|(term, meaning)| Entry { term, meaning: (*meaning).into() })
                .collect(),
        };
        let mut sections = vec![section(Topic::Basics, "First steps", &FIRST_STEPS)];
        // The glossary begins with the views.
        let topics = std::iter::once(Topic::Basics).chain(std::iter::repeat(Topic::Terms));
        sections.extend((glossary::sections().zip(topics)).map(|((title, entries), topic)| Section {
            topic,
            title,
            entries: entries.collect(),
        }));
        sections.extend(keys(ctx));
        let folder = data_folder.map(|folder| printable(&folder.to_string_lossy()).into_owned());
        let about = [
            ("Version", env!("CARGO_PKG_VERSION")),
            ("Purpose", concat!(env!("CARGO_PKG_DESCRIPTION"), ".")),
            ("Licence", concat!(env!("CARGO_PKG_LICENSE"), ". The packages list the licences of its parts.")),
            ("Your data", folder.as_deref().unwrap_or("Nothing is kept, since there is no home folder.")),
            ("Command line", "Run clscope --help in a terminal."),
        ];
        sections.push(section(Topic::About, "clscope", &about));
        Self { topic, typed: String::new(), sections }
    }

    /// Returns whether it should close.
    pub fn show(&mut self, ctx: &Context) -> bool {
        let shown = dialog(ctx, "Help", 720.0, |ui| {
            ui.horizontal(|ui| self.topics(ui));
            // Fixed, so that the dialog does not jump about as one types.
            let height = (ctx.content_rect().height() - 240.0).clamp(120.0, 560.0);
            let area = ScrollArea::vertical().id_salt((self.topic.label(), &self.typed)).auto_shrink(false);
            area.max_height(height).min_scrolled_height(height).show(ui, |ui| self.entries(ui));
            let mut closed = false;
            ui.button_row(|ui| closed = ui.action_button("Close").clicked());
            closed
        });
        shown.inner || shown.should_close()
    }

    fn topics(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 4.0;
        for topic in Topic::ALL {
            if ui.tab(self.topic == topic && self.typed.is_empty(), topic.label()).clicked() {
                self.topic = topic;
                self.typed.clear();
            }
        }
        ui.add_space(12.0);
        let input = field(ui, &mut self.typed, Id::unique("help search"), false).hint_text("Look up a word");
        let input = ui.add(input).accessible_name("Look up a word");
        if ui.memory(|memory| memory.focused().is_none()) {
            input.request_focus();
        }
    }

    /// Those of the topic, or those of all topics that fit what was typed.
    fn entries(&self, ui: &mut Ui) {
        let (search, mut is_empty) = (Search::new(&self.typed), true);
        ui.spacing_mut().item_spacing.y = 0.0;
        for section in self.sections.iter().filter(|it| it.topic == self.topic || !search.is_blank()) {
            let mut fitting: Vec<&Entry> =
                section.entries.iter().filter(|entry| search.fits(&[entry.term, &entry.meaning])).collect();
            if fitting.is_empty() {
                continue;
            }
            fitting.sort_by_key(|entry| !search.fits(&[entry.term]));
            is_empty = false;
            ui.add_space(10.0);
            ui.label(RichText::new(section.title).font(font::strong(12.0)).weak());
            ui.add_space(4.0);
            ui.push_id(section.title, |ui| {
                for (index, entry) in fitting.into_iter().enumerate() {
                    striped_row(ui, index + 1, |ui| {
                        columns(ui, &[1.0, 2.4], |ui, column| match column {
                            0 => drop(ui.small_heading(entry.term)),
                            _ => drop(ui.label(&entry.meaning)),
                        })
                    });
                }
            });
        }
        if is_empty {
            ui.aside("Nothing matches.");
        }
    }
}

fn keys(ctx: &Context) -> [Section; 2] {
    let entries = |view, wanted: &dyn Fn(Command) -> bool| {
        let commands = [Command::Palette].into_iter().chain(Command::all()).filter(|it| wanted(*it));
        let entries = commands.map(|it| Entry { term: it.label(), meaning: it.shortcut_text(ctx, view) });
        entries.filter(|entry| !entry.meaning.is_empty()).collect()
    };
    let is_tailors_own = |command: Command| command.shortcut_text(ctx, View::Inspect).is_empty();
    [
        Section { topic: Topic::Keys, title: "Shortcuts", entries: entries(View::Inspect, &|_| true) },
        Section { topic: Topic::Keys, title: "In Tailor", entries: entries(View::Tailor, &is_tailors_own) },
    ]
}
