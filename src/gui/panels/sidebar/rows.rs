//! Draws the sidebar's headings and devices, and turns clicks on them into requests.

use egui::{
    Align, Align2, Id, Label, Layout, Rect, RichText, Role, Sense, Spinner, Ui, UiBuilder, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::entries::{Item, Section};
use crate::gui::commands::{Command, View};
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::{CONTROL_RADIUS, Palette, font};
use crate::gui::widgets::{Widgets, context_menu, focus_ring, line_of_text, tick_box};
use crate::gui::workspace::{Place, Selection, Workspace};
use crate::profile::Class;
use crate::profile::naming::fitted;

const TICK_WIDTH: f32 = 34.0;

pub struct Rows<'a> {
    pub workspace: &'a Workspace,
    pub probing: bool,
    pub requests: &'a mut Requests,
}

impl Rows<'_> {
    pub fn heading(&mut self, ui: &mut Ui, rect: Rect, section: Section, title: &str) {
        let room =
            rect.with_min_y(rect.top() + 8.0).with_min_x(rect.left() + 8.0).with_max_x(rect.right() - 2.0);
        let ui = &mut ui.new_child(
            UiBuilder::new().id_salt(section).max_rect(room).layout(Layout::right_to_left(Align::Center)),
        );
        ui.spacing_mut().item_spacing.x = 0.0;
        match section {
            Section::Live if self.probing => drop(ui.add(Spinner::new().size(14.0))),
            Section::Live => {
                self.requests
                    .button(ui, Command::Refresh, |ui, label| ui.icon_button(Icon::RefreshCw, label));
                if let Some(live) = self.workspace.at(&Place::Live) {
                    self.page_button(ui, "Platforms, loader and warnings", Selection::Source(live.id));
                }
            }
            Section::Folder(id) => {
                if ui.icon_button(Icon::X, "Close the folder").clicked() {
                    self.requests.push(Request::CloseFolder(id));
                }
                self.page_button(ui, "Groups and odd ones", Selection::Folder(id));
            }
            Section::References => {
                if ui.icon_button(Icon::X, "Close the references").clicked() {
                    self.workspace
                        .references()
                        .for_each(|source| self.requests.push(Request::Close(source.id)));
                }
                self.requests
                    .button(ui, Command::OpenReference, |ui, label| ui.icon_button(Icon::Plus, label));
            }
            _ => {}
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(title).font(font::SMALL).weak()).truncate());
        });
    }

    fn page_button(&mut self, ui: &mut Ui, name: &str, page: Selection) {
        if ui.icon_button(Icon::Info, name).clicked() {
            self.requests.push(Request::Select(page));
            self.requests.push(Command::Show(View::Inspect));
        }
    }

    pub fn item(&mut self, ui: &mut Ui, rect: Rect, item: &Item, selected: bool) {
        let rect = rect.shrink2(vec2(0.0, 1.0));
        let response = ui.interact(rect, Id::unique(("sidebar", item.selection)), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, selected, format!("{}, {}", item.name, item.detail))
        });
        if selected || response.contains_pointer() {
            let palette = Palette::of(ui);
            ui.painter().rect_filled(
                rect,
                CONTROL_RADIUS,
                if selected { palette.selected } else { palette.stripe },
            );
        }
        focus_ring(ui, &response);
        paint(ui, rect, item);
        if let Selection::Device(key) = item.selection {
            let (room, ticked) =
                (rect.with_min_x(rect.right() - TICK_WIDTH), self.workspace.ticked.contains(&key));
            let tick =
                tick_box(ui, room, Id::unique(("tick", key)), ticked, &format!("Compare {}", item.name));
            if tick.on_hover_text("Tick to compare").clicked() {
                self.requests.push(Request::Tick(key, !ticked));
            }
        }
        if response.clicked() {
            self.requests.push(Request::Visit(item.selection));
        } else if response.secondary_clicked() {
            self.requests.push(Request::Select(item.selection));
        }
        context_menu(&response).show(|ui| self.menu(ui, item.selection));
        let other_name = item.other_name.as_ref().map(|name| format!("\nThe driver calls it {name}"));
        response.on_hover_text(format!("{}\n{}{}", item.name, item.detail, other_name.unwrap_or_default()));
    }

    fn menu(&mut self, ui: &mut Ui, selection: Selection) {
        if let Selection::Folder(id) = selection
            && ui.button("Close").clicked()
        {
            self.requests.push(Request::CloseFolder(id));
        }
        let Some(source) = selection.source().and_then(|id| self.workspace.source(id)) else { return };
        if let Selection::Device(key) = selection {
            if source.place != Place::Live && ui.button("Compare with mine").clicked() {
                self.requests.push(Request::CompareWithMine(key));
            }
            if !source.is_tailored_copy() {
                self.requests.button(ui, Command::ChangeIdentity, |ui, label| ui.button(label));
            }
            if source.place != Place::Live {
                self.requests.button(ui, Command::RunAs, |ui, label| ui.button(label));
            }
            self.requests.button(ui, Command::SaveDevice, |ui, label| ui.button(label));
        }
        self.requests.button(ui, Command::SaveMachine, |ui, label| ui.button(label));
        if ui.button("Add to library").clicked() {
            self.requests.push(Request::AddToLibrary(selection));
        }
        if !matches!(source.place, Place::Live | Place::Reference)
            && ui.button("What changed since").clicked()
        {
            self.requests.push(Request::ChangesSince(source.id));
        }
        if source.place.can_be_closed() && ui.button("Close").clicked() {
            self.requests.push(Request::Close(source.id));
        }
    }
}

fn paint(ui: &Ui, rect: Rect, item: &Item) {
    let (palette, is_device) = (Palette::of(ui), matches!(item.selection, Selection::Device(_)));
    let (tint, is_fleet) = (palette.class(item.class), matches!(item.selection, Selection::Folder(_)));
    let class = match item.class {
        Some(Class::Accelerator) => "ACC".into(),
        Some(Class::Custom) => "CUS".into(),
        Some(slot) => slot.to_string(),
        None if is_fleet => "ALL".into(),
        None => if is_device { "?" } else { "–" }.into(),
    };
    let tag = Rect::from_center_size(rect.left_center() + vec2(25.0, 0.0), vec2(34.0, 19.0));
    ui.painter().rect_filled(tag, 4, tint.fill);
    line_of_text(ui, tag, Align2::CENTER_CENTER, &class, font::strong(10.5), tint.text);

    let mut room = Rect::from_min_max(rect.min + vec2(50.0, 5.0), rect.max - vec2(TICK_WIDTH, 5.0));
    line_of_text(
        ui,
        room,
        Align2::LEFT_TOP,
        &fitted(&item.name, |name| {
            ui.painter().layout_no_wrap(name.into(), font::BODY, palette.text).size().x <= room.width()
        }),
        font::BODY,
        if is_device || is_fleet { palette.text } else { palette.weak },
    );
    if !item.marks.is_empty() {
        room.min.x =
            line_of_text(ui, room, Align2::LEFT_BOTTOM, &item.marks, font::SMALL, palette.caution.text)
                .right()
                + 6.0;
    }
    if room.width() > 30.0 {
        line_of_text(ui, room, Align2::LEFT_BOTTOM, &item.detail, font::SMALL, palette.weak);
    }
}
