//! The bar along the top. It has a tab for each view, the search field, Open, Save and the menu.

use std::path::PathBuf;

use egui::{Align, Frame, Id, Key, Layout, Margin, Panel, RichText, Ui};
use lucide_icons::Icon;

use crate::gui::commands::{Command, MENUS, View};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{Palette, SIDEBAR_WIDTH, font};
use crate::gui::widgets::{Widgets, field, popup_menu, sub_menu};
use crate::source::file_title;
use crate::text::{printable, shortened};

pub fn search_id() -> Id {
    Id::unique("search")
}

pub struct TopBar<'a> {
    /// Typing a search switches to Inspect from the views that have nothing to search.
    pub view: &'a mut View,
    pub query: &'a mut String,
    /// How many devices are ticked.
    pub ticks: usize,
    pub recent: &'a [PathBuf],
}

impl TopBar<'_> {
    pub fn show(mut self, ui: &mut Ui, requests: &mut Requests) {
        let frame = Frame::NONE.fill(Palette::of(ui).surface).inner_margin(Margin::symmetric(14, 0));
        Panel::top("top bar").exact_size(46.0).resizable(false).frame(frame).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                let is_roomy = ui.available_width() > 1200.0;
                let name = ui
                    .label(RichText::new("clscope").font(font::strong(15.0)))
                    .on_hover_text(concat!("Version ", env!("CARGO_PKG_VERSION")));
                ui.add_space(if is_roomy { SIDEBAR_WIDTH - name.rect.right() } else { 0.0 });
                ui.spacing_mut().item_spacing.x = if is_roomy { 4.0 } else { 0.0 };
                let padding = ui.spacing().button_padding;
                if ui.available_width() < 900.0 {
                    ui.spacing_mut().button_padding.x = 8.0;
                }
                for view in View::ALL {
                    let ticks = self.ticks;
                    requests.button(ui, Command::Show(view), |ui, label| {
                        match view == View::Compare && ticks > 0 {
                            true => ui
                                .tab(*self.view == view, &format!("{label} · {ticks}"))
                                .accessible_name(label),
                            false => ui.tab(*self.view == view, label),
                        }
                    });
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = 6.0;
                    ui.spacing_mut().button_padding = padding;
                    popup_menu(&ui.icon_button(Icon::Menu, "Menu")).show(|ui| self.menu(ui, requests));
                    popup_menu(&ui.primary_button("Save profile")).show(|ui| {
                        requests.menu_item(ui, *self.view, Command::SaveDevice);
                        requests.menu_item(ui, *self.view, Command::SaveMachine);
                    });
                    requests.button(ui, Command::Open, Ui::action_button);
                    self.search(ui);
                });
            });
        });
    }

    fn search(&mut self, ui: &mut Ui) {
        let width = (ui.available_width() - 8.0).min(240.0);
        let shortcut = Command::Search.shortcut_text(ui, *self.view);
        let what = if *self.view == View::Library { "the library" } else { "properties" };
        let hint = if width > 200.0 { format!("Search {what}   {shortcut}") } else { "Search".into() };
        let input = field(ui, self.query, search_id(), false).hint_text(hint).desired_width(width);
        let response = ui.add(input).accessible_name(Command::Search.label());
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.query.clear();
        }
        if response.changed() && [View::Measure, View::Tailor, View::Check, View::Doctor].contains(self.view)
        {
            *self.view = View::Inspect;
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
                    group.iter().for_each(|command| requests.menu_item(ui, *self.view, *command));
                }
            });
        }
        ui.add_enabled_ui(!self.recent.is_empty(), |ui| {
            sub_menu(ui, "Recent files", |ui| {
                for path in self.recent {
                    let name = shortened(&printable(&file_title(path)), 60).into_owned();
                    if ui.button(name).on_hover_text(printable(&path.to_string_lossy())).clicked() {
                        requests.push(Request::Open(path.clone()));
                    }
                }
            });
        });
        ui.separator();
        requests.menu_item(ui, *self.view, Command::Palette);
    }
}
