//! The bar along the top: views, search, open, save and the menu.

use egui::{Align, Frame, Id, Key, Layout, Margin, Panel, RichText, ThemePreference, Ui};
use lucide_icons::Icon;

use super::app::App;
use super::commands::{Command, Requests, View};
use super::sidebar;
use super::theme::{Palette, font};
use super::widgets::{Widgets, field, popup_menu};

pub fn search_id() -> Id {
    Id::unique("search")
}

pub fn show(ui: &mut Ui, app: &mut App, requests: &mut Requests) {
    let frame = Frame::NONE.fill(Palette::of(ui).surface).inner_margin(Margin::symmetric(14, 0));
    Panel::top("top bar").exact_size(46.0).resizable(false).frame(frame).show(ui, |ui| {
        ui.horizontal_centered(|ui| {
            let is_roomy = ui.available_width() > 1100.0;
            let name = ui
                .label(RichText::new("clscope").font(font::strong(15.0)))
                .on_hover_text(concat!("Version ", env!("CARGO_PKG_VERSION")));
            ui.add_space(if is_roomy { sidebar::WIDTH - name.rect.right() } else { 8.0 });
            ui.spacing_mut().item_spacing.x = 4.0;
            for view in View::ALL {
                let ticks = app.workspace.ticked.len();
                requests.button(ui, Command::Show(view), |ui, label| {
                    match view == View::Compare && ticks > 0 {
                        true => {
                            ui.tab(app.view == view, &format!("{label} · {ticks}")).accessible_name(label)
                        }
                        false => ui.tab(app.view == view, label),
                    }
                });
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                popup_menu(&ui.icon_button(Icon::Menu, "Menu")).show(|ui| menu(ui, app.view, requests));
                popup_menu(&ui.primary_button("Save profile")).show(|ui| {
                    requests.menu_item(ui, app.view, Command::SaveDevice);
                    requests.menu_item(ui, app.view, Command::SaveMachine);
                });
                requests.button(ui, Command::Open, Ui::action_button);
                search(ui, app);
            });
        });
    });
}

fn search(ui: &mut Ui, app: &mut App) {
    let width = (ui.available_width() - 8.0).min(240.0);
    let shortcut = Command::Search.shortcut_text(ui, app.view);
    let what = if app.view == View::Library { "the library" } else { "properties" };
    let hint = if width > 200.0 { format!("Search {what}   {shortcut}") } else { "Search".into() };
    let input = field(ui, &mut app.query, search_id(), false).hint_text(hint).desired_width(width);
    let response = ui.add(input).accessible_name(Command::Search.label());
    if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
        app.query.clear();
    }
    if response.changed() && app.view == View::Tailor {
        app.view = View::Inspect;
    }
}

fn menu(ui: &mut Ui, view: View, requests: &mut Requests) {
    for command in
        [Command::OpenFolder, Command::Paste, Command::Refresh, Command::ShowSamples, Command::ActivityLog]
    {
        requests.menu_item(ui, view, command);
    }
    ui.separator();
    for command in [Command::TickAll, Command::TickNone] {
        requests.menu_item(ui, view, command);
    }
    ui.separator();
    let current = ui.options(|options| options.theme_preference);
    for theme in [ThemePreference::System, ThemePreference::Light, ThemePreference::Dark] {
        requests.button(ui, Command::Theme(theme), |ui, label| ui.selectable_label(current == theme, label));
    }
    ui.separator();
    requests.menu_item(ui, view, Command::Quit);
}
