//! The sidebar of a narrow window: a strip that names the selection, and opens the list over the view.

use egui::{Area, Button, Frame, Id, Key, Margin, Order, Panel, Popup, RichText, Sides, Ui, vec2};
use lucide_icons::Icon;

use super::Sidebar;
use crate::gui::requests::Requests;
use crate::gui::theme::{CONTROL_HEIGHT, Palette, SIDEBAR_WIDTH, font};
use crate::gui::widgets::in_drawing_order;
use crate::gui::workspace::{Selection, Workspace};
use crate::profile::naming::compact_marked_name;

impl Sidebar {
    pub(super) fn show_drawer(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        probing: bool,
        requests: &mut Requests,
    ) {
        let (surface, has_menu) = (Palette::of(ui).surface, Popup::is_any_open(ui));
        let frame = Frame::NONE.fill(surface).inner_margin(Margin::symmetric(8, 4));
        let strip = Panel::top("device strip").resizable(false).frame(frame).show(ui, |ui| {
            let chevron = if self.is_drawn_out { Icon::ChevronUp } else { Icon::ChevronDown };
            let button = Button::new(("Devices", RichText::new(char::from(chevron)).font(font::icon())));
            let list = |ui: &mut Ui| {
                let button = ui.add(button.min_size(vec2(0.0, CONTROL_HEIGHT)));
                ui.weak(in_drawing_order(&selection_title(workspace)));
                button.accessible_name("List of devices")
            };
            Sides::new().height(CONTROL_HEIGHT).shrink_left().truncate().show(ui, list, |_| {}).0
        });
        self.is_drawn_out ^= strip.inner.clicked();
        // A right click selects too, but its menu needs the list.
        self.is_drawn_out &= self.revealed == workspace.selection() || has_menu || strip.inner.clicked();
        if !self.is_drawn_out {
            return;
        }
        let room = ui.available_rect_before_wrap();
        let area = Area::new(Id::unique("device drawer")).order(Order::Middle).fixed_pos(room.min);
        let drawer = area.show(ui, |ui| {
            frame.shadow(ui.visuals().popup_shadow).show(ui, |ui| {
                ui.set_width(SIDEBAR_WIDTH);
                ui.set_height(room.height() - frame.inner_margin.sum().y);
                self.list(ui, workspace, probing, requests);
            });
        });
        let is_left = drawer.response.clicked_elsewhere() && !strip.inner.clicked()
            || ui.input(|input| input.key_pressed(Key::Escape));
        self.is_drawn_out = has_menu || !is_left;
    }
}

fn selection_title(workspace: &Workspace) -> String {
    let title = match workspace.selection() {
        Some(Selection::Device(key)) => workspace.device(key).map(compact_marked_name),
        Some(Selection::Folder(id)) => workspace.folder(id).map(|folder| folder.title.clone()),
        _ => workspace.selected_source().map(|source| source.title.clone()),
    };
    title.unwrap_or_default()
}
