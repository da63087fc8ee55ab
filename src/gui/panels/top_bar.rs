//! The bar along the top. It has a tab for each view, the search field, Save, Open, Help and the menu.

use std::path::PathBuf;

use egui::{Align, Frame, Id, Key, Layout, Margin, Panel, Response, RichText, Ui};
use lucide_icons::Icon;

use crate::gui::commands::{Command, MENUS, View};
use crate::gui::glossary;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{Palette, SIDEBAR_WIDTH, font};
use crate::gui::widgets::{Widgets, field, popup_menu, sub_menu};
use crate::source::file_title;
use crate::text::{printable, shortened};

const RECENT: &str = "Recent files";
const ROOM_FOR_GAPS: f32 = 1330.0;
/// In a narrower bar the name goes, and the buttons become icons.
const ROOM_FOR_WORDS: f32 = 980.0;

pub fn search_id() -> Id {
    Id::unique("search")
}

pub struct TopBar<'a> {
    pub view: View,
    pub query: &'a mut String,
    /// How many devices are ticked.
    pub ticks: usize,
    pub recent: &'a [PathBuf],
}

impl TopBar<'_> {
    pub fn show(mut self, ui: &mut Ui, requests: &mut Requests) {
        let width = ui.available_width();
        let has_words = width >= ROOM_FOR_WORDS;
        let margin = Margin::symmetric(if has_words { 14 } else { 8 }, 0);
        let frame = Frame::NONE.fill(Palette::of(ui).surface).inner_margin(margin);
        Panel::top("top bar").exact_size(46.0).resizable(false).frame(frame).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                if has_words {
                    let name = ui.label(RichText::new("clscope").font(font::strong(15.0)));
                    ui.add_space(if width >= ROOM_FOR_GAPS {
                        SIDEBAR_WIDTH - name.rect.right()
                    } else {
                        8.0
                    });
                }
                ui.scope(|ui| {
                    ui.spacing_mut().item_spacing.x = if has_words { 4.0 } else { 0.0 };
                    if width < 1100.0 {
                        ui.spacing_mut().button_padding.x = 7.0;
                    }
                    self.tabs(ui, requests);
                });
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.tools(ui, has_words, requests)
                });
            });
        });
    }

    fn tabs(&self, ui: &mut Ui, requests: &mut Requests) {
        for view in View::ALL {
            requests.button(ui, Command::Show(view), |ui, label| {
                let text = match view == View::Compare && self.ticks > 0 {
                    true => format!("{label} · {}", self.ticks),
                    false => label.into(),
                };
                let tab = ui.tab(self.view == view, &text).accessible_name(label);
                tab.on_hover_ui(|ui| drop(ui.label(glossary::meaning(label))))
            });
        }
    }

    /// From the right. Those that only some views have come last, so that the others keep their places.
    fn tools(&mut self, ui: &mut Ui, has_words: bool, requests: &mut Requests) {
        ui.spacing_mut().item_spacing.x = if has_words { 4.0 } else { 0.0 };
        let button = |ui: &mut Ui, icon, label: &str| -> Response {
            if has_words { ui.action_button(label) } else { ui.icon_button(icon, label) }
        };
        popup_menu(&ui.icon_button(Icon::Menu, "Menu")).show(|ui| self.menu(ui, requests));
        requests.button(ui, Command::Help, |ui, label| ui.icon_button(Icon::CircleQuestionMark, label));
        popup_menu(&ui.icon_button(Icon::History, RECENT)).show(|ui| self.recent_files(ui, requests));
        requests.button(ui, Command::Open, |ui, label| button(ui, Icon::FolderOpen, label));
        if matches!(self.view, View::Inspect | View::Measure) {
            popup_menu(&button(ui, Icon::Save, "Save profile")).show(|ui| {
                requests.menu_item(ui, self.view, Command::SaveDevice);
                requests.menu_item(ui, self.view, Command::SaveMachine);
            });
        }
        if let Some(what) = self.view.searches() {
            ui.add_space(4.0);
            self.search(ui, what);
        }
    }

    fn search(&mut self, ui: &mut Ui, what: &str) {
        let width = (ui.available_width() - 4.0).min(240.0);
        let shortcut = Command::Search.shortcut_text(ui, self.view);
        let hint = if width > 200.0 { format!("Search {what}   {shortcut}") } else { "Search".into() };
        let input = field(ui, self.query, search_id(), false).hint_text(hint).desired_width(width);
        let response = ui.add(input).accessible_name(Command::Search.label());
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.query.clear();
        }
    }

    fn menu(&self, ui: &mut Ui, requests: &mut Requests) {
        ui.set_min_width(180.0);
        for (title, groups) in MENUS {
            sub_menu(ui, title, |ui| {
                for (index, group) in groups.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    group.iter().for_each(|command| requests.menu_item(ui, self.view, *command));
                }
            });
        }
        ui.separator();
        requests.menu_item(ui, self.view, Command::Palette);
    }

    fn recent_files(&self, ui: &mut Ui, requests: &mut Requests) {
        if self.recent.is_empty() {
            ui.weak("What you open, paste or save is listed here.");
        }
        for path in self.recent {
            let name = shortened(&printable(&file_title(path)), 60).into_owned();
            if ui.button(name).on_hover_text(printable(&path.to_string_lossy())).clicked() {
                requests.push(Request::Open(path.clone()));
            }
        }
    }
}
