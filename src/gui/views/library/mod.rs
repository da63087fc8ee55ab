//! The Library view: a table of the saved, open and reference devices, and a query over them. It also keeps
//! the library's profiles in the workspace, where the sidebar and the other views find them.
//!
//! Three tasks feed it, each from the one before: a [`Listing`] of the workspace, what is [`Found`] in that
//! for the query and the options, and an [`Overview`] of what was found.

mod actions;
mod chooser;
mod column;
mod editing;
mod folder;
mod found;
mod heading;
mod listing;
mod options;
mod overview;
mod query_field;
mod spread;
mod summary;
mod table;

use std::path::Path;
use std::sync::Arc;

use egui::{Align, Context, Frame, Id, Layout, Margin, Ui, vec2};

use crate::check::query::{Limit, SHARES_CAVEAT};
use crate::gui::cached::{Cached, CachedTask};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{CONTROL_HEIGHT, PAGE_MARGIN};
use crate::gui::widgets::{Widgets, field, surface, ways_to_open};
use crate::gui::workspace::{Place, Selection, Workspace};
use crate::profile::Profile;
use crate::text::Search;
use actions::RowAction;
use editing::{Answer, Editing};
use folder::LibraryFolder;
use found::{Found, Question};
use listing::Listing;
pub use options::Options;
use overview::Overview;
use query_field::QueryField;
use table::Table;

const FOOTER_HEIGHT: f32 = 34.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Devices,
    Features,
    Limits,
}

#[derive(Default)]
pub struct LibraryView {
    folder: LibraryFolder,
    options: Options,
    field: QueryField,
    only_meeting: bool,
    tab: Tab,
    /// Narrows the lists of features and limits.
    filter: String,
    open_limit: Option<Limit>,
    editing: Option<Editing>,

    listing: CachedTask<u64, Listing>,
    /// The query is read again for each listing, which may know more extensions.
    reading: Cached<u64, ()>,
    found: CachedTask<Question, Found>,
    overview: CachedTask<Question, Overview>,
}

impl LibraryView {
    pub fn new(data_folder: Option<&Path>, options: Options) -> Self {
        Self { folder: LibraryFolder::within(data_folder), options, ..Self::default() }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn ask(&mut self, query: String) {
        self.field.set(query);
        (self.tab, self.reading) = (Tab::Devices, Cached::default());
    }

    pub fn scan(&mut self, ctx: &Context) {
        self.folder.scan(ctx);
    }

    pub fn is_scanning(&self) -> bool {
        self.folder.is_scanning()
    }

    pub fn damaged_files(&self) -> usize {
        self.folder.damaged().len()
    }

    pub fn add(&mut self, ctx: &Context, workspace: &Workspace, selection: Selection) {
        if let Some(profile) = named_copy(workspace, selection) {
            self.folder.add(ctx, profile);
        }
    }

    pub fn update(&mut self, ctx: &Context, workspace: &mut Workspace, requests: &mut Requests) {
        self.editing = self.folder.update(ctx, workspace, requests).or(self.editing.take());
    }

    /// `search` is the text of the window's search field.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        search: &str,
        anonymous: &mut bool,
        requests: &mut Requests,
    ) {
        Frame::NONE.inner_margin(Margin { bottom: 0, ..PAGE_MARGIN }).show(ui, |ui| {
            let Some((listing, found)) = self.find(ui, workspace, search) else {
                return heading::title_bar(ui, None, 0, false, anonymous, requests);
            };
            let sound = Some(&*found).filter(|_| !self.field.has_mistake());
            heading::title_bar(
                ui,
                sound,
                found.outcome.counts.yes,
                self.tab != Tab::Devices,
                anonymous,
                requests,
            );
            heading::banners(ui, &mut self.folder);
            self.field.show(ui, &listing.vocabulary);
            summary::show(ui, &found, &mut self.options, |ui| {
                self.field.show_mistake(ui, &listing.vocabulary)
            });
            ui.allocate_ui((ui.available_size() - vec2(0.0, FOOTER_HEIGHT)).max(vec2(0.0, 120.0)), |ui| {
                surface(ui, 8, |ui| {
                    ui.take_available_height();
                    ui.spacing_mut().item_spacing.y = 4.0;
                    self.tool_bar(ui, &listing);
                    self.body(ui, &listing, &found, workspace, requests);
                });
            });
            ui.add_space(-4.0);
            heading::footer(ui, &self.folder, listing.saved_profiles, workspace, requests);
        });
        self.show_editing(ui, workspace);
    }

    /// The latest results, which may be a moment behind the workspace and the query.
    fn find(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        search: &str,
    ) -> Option<(Arc<Listing>, Arc<Found>)> {
        let revision = workspace.revision();
        let listing = self.listing.get(ui, "Listing the devices", revision, || {
            let sources = workspace.sources().cloned().collect();
            move || Listing::new(revision, sources)
        })?;
        self.reading.get(listing.revision, || self.field.read(&listing.vocabulary));
        let question = Question {
            revision: listing.revision,
            options: self.options.clone(),
            search: search.into(),
            query: self.field.query().cloned(),
            only_meeting: self.only_meeting,
        };
        let found = self.found.get(ui, "Answering the query", question.clone(), || {
            let listing = listing.clone();
            move || Found::new(listing, question)
        })?;
        Some((listing, found))
    }

    fn tool_bar(&mut self, ui: &mut Ui, listing: &Listing) {
        let size = vec2(ui.available_width(), CONTROL_HEIGHT);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (tab, label) in
                [(Tab::Devices, "Devices"), (Tab::Features, "Features"), (Tab::Limits, "Limits")]
            {
                if ui.tab(self.tab == tab, label).clicked() {
                    self.tab = tab;
                    self.filter.clear();
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                if self.tab == Tab::Devices {
                    chooser::show(ui, &mut self.options, &listing.extensions);
                } else {
                    let width = (ui.available_width() - 190.0).clamp(60.0, 200.0);
                    let input = field(ui, &mut self.filter, Id::unique("overview filter"), false);
                    ui.add(input.hint_text("Filter").desired_width(width)).accessible_name("Filter the list");
                }
                if self.field.query().is_some() {
                    ui.check(&mut self.only_meeting, "Only those that meet it");
                }
            });
        });
    }

    fn body(
        &mut self,
        ui: &mut Ui,
        listing: &Listing,
        found: &Arc<Found>,
        workspace: &Workspace,
        requests: &mut Requests,
    ) {
        if found.rows.is_empty() {
            let elsewhere = format!("Look in more places, or {} a dump.", ways_to_open(ui.ctx()));
            let (heading, advice) = match (found.outcome.counts.total(), found.question.search.trim()) {
                (1.., _) => ("No device meets it", "Loosen the condition that loses most."),
                (0, "") => ("No device in view", elsewhere.as_str()),
                (0, _) => ("No device matches", "The search looks at names, notes and sources."),
            };
            return ui.empty_state(heading, advice, |_| {});
        }
        if self.tab == Tab::Devices {
            let asked = Table { found, workspace, options: &mut self.options, requests }.show(ui);
            if let Some((action, page)) = asked {
                self.act(ui.ctx(), action, page, workspace, requests);
            }
            return;
        }
        let overview = self.overview.get(ui, "Counting the shares", found.question.clone(), || {
            let found = found.clone();
            move || Overview::of(&found.located())
        });
        Frame::NONE.inner_margin(Margin::symmetric(8, 2)).show(ui, |ui| ui.aside(SHARES_CAVEAT));
        let (Some(overview), filter) = (overview, Search::new(&self.filter)) else { return };
        if self.tab == Tab::Limits {
            overview.show_limits(ui, &filter, &mut self.open_limit);
        } else if let Some(name) = overview.show_features(ui, &filter) {
            self.field.add(name, &listing.vocabulary);
        }
    }

    fn act(
        &mut self,
        ctx: &Context,
        action: RowAction,
        page: Selection,
        workspace: &Workspace,
        requests: &mut Requests,
    ) {
        // The table may be a moment behind, and still list what has been closed.
        let Some(source) = page.source().and_then(|id| workspace.source(id)) else { return };
        match action {
            RowAction::Inspect => requests.push(Request::Visit(page)),
            RowAction::CompareWithMine(key) => requests.push(Request::CompareWithMine(key)),
            RowAction::AddToLibrary => self.add(ctx, workspace, page),
            RowAction::WhatChanged => requests.push(Request::ChangesSince(source.id)),
            RowAction::Rename => self.editing = Some(Editing::of(source)),
            RowAction::Delete => self.folder.delete(ctx, source),
        }
    }

    fn show_editing(&mut self, ui: &Ui, workspace: &Workspace) {
        let Some(answer) = self.editing.as_mut().and_then(|editing| editing.show(ui)) else { return };
        if let (Some(editing), Answer::Save) = (self.editing.take(), answer)
            && let Some(source) = workspace.source(editing.source)
        {
            self.folder.edit(ui.ctx(), source, editing);
        }
    }
}

/// The selected device or source as a profile of its own, with the name that it gets in the library.
fn named_copy(workspace: &Workspace, selection: Selection) -> Option<Profile> {
    let source = workspace.source(selection.source()?)?;
    let (name, profile) = match selection {
        Selection::Device(key) => {
            (workspace.device(key)?.device.display_name(), source.profile.only(&[key.position]))
        }
        _ if source.place == Place::Live => {
            (format!("{}, {}", source.title, jiff::Zoned::now().date()), (*source.profile).clone())
        }
        _ => (source.profile.name.clone().unwrap_or(source.title.clone()), (*source.profile).clone()),
    };
    Some(Profile { name: Some(name), ..profile })
}
