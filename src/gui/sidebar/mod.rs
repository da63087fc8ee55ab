//! Every open device, by source.

mod entries;

use egui::{
    Align, Align2, Frame, Id, Layout, Margin, Panel, Rect, Role, ScrollArea, Sense, Spinner, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::cached::Cached;
use super::commands::{Command, Request, Requests, View};
use super::theme::{CONTROL_RADIUS, Palette, font};
use super::widgets::{Heights, Widgets, context_menu, field, focus_ring, line_of_text};
use super::workspace::{Place, Selection, Workspace};
use crate::profile::Class;
use entries::{Entry, Item, Section};

pub const WIDTH: f32 = 280.0;
/// With more sources than this, a filter is offered.
const FEW_SOURCES: usize = 8;

#[derive(Default)]
pub struct Sidebar {
    filter: String,
    entries: Cached<(u64, String), (Vec<Entry>, Heights)>,
    /// The selection that was last scrolled to.
    revealed: Option<Selection>,
}

impl Sidebar {
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, probing: bool, requests: &mut Requests) {
        let frame = Frame::NONE.fill(Palette::of(ui).surface).inner_margin(Margin::symmetric(8, 4));
        let widest = (ui.available_width() * 0.28).max(220.0);
        Panel::left("sidebar").default_size(WIDTH).size_range(200.0..=widest).frame(frame).show(ui, |ui| {
            if workspace.sources().count() > FEW_SOURCES || !self.filter.is_empty() {
                ui.add_space(6.0);
                let input = field(ui, &mut self.filter, Id::unique("device filter"), false);
                ui.add(input.hint_text("Filter devices")).accessible_name("Filter devices");
            }
            let (entries, heights) = self.entries.get((workspace.revision(), self.filter.clone()), || {
                let entries = entries::list(workspace, &self.filter);
                let heights = entries.iter().map(|entry| if let Entry::Item(_) = entry { 46.0 } else { 34.0 }).collect();
                (entries, heights)
            });
            let selection = workspace.selection();
            ScrollArea::vertical().auto_shrink(false).show_viewport(ui, |ui, viewport| {
                let (all, _) = ui.allocate_exact_size(vec2(ui.available_width(), heights.total()), Sense::hover());
                let place = |row| Rect::from_x_y_ranges(all.x_range(), heights.span(row)).translate(vec2(0.0, all.top()));
                if std::mem::replace(&mut self.revealed, selection) != selection {
                    let is_selected = |entry: &Entry| matches!(entry, Entry::Item(item) if Some(item.selection) == selection);
                    if let Some(row) = entries.iter().position(is_selected) {
                        ui.scroll_to_rect(place(row), None);
                    }
                }
                for row in heights.within(viewport.y_range()) {
                    match &entries[row] {
                        Entry::Heading(section) => heading(ui, place(row), *section, workspace, probing, requests),
                        Entry::Item(item) => show_item(ui, place(row), item, Some(item.selection) == selection, requests),
                    }
                }
            });
        });
    }
}

fn heading(
    ui: &mut Ui,
    rect: Rect,
    section: Section,
    workspace: &Workspace,
    probing: bool,
    requests: &mut Requests,
) {
    let room = rect.with_min_y(rect.top() + 8.0).with_min_x(rect.left() + 8.0);
    let builder = |layout| {
        UiBuilder::new()
            .id_salt((section.title(), layout == Layout::left_to_right(Align::Center)))
            .max_rect(room)
            .layout(layout)
    };
    ui.new_child(builder(Layout::left_to_right(Align::Center))).aside(section.title());
    let tools = &mut ui.new_child(builder(Layout::right_to_left(Align::Center)));
    tools.spacing_mut().item_spacing.x = 0.0;
    match section {
        Section::Live if probing => drop(tools.add(Spinner::new().size(14.0))),
        Section::Live => {
            requests.button(tools, Command::Refresh, |ui, label| ui.icon_button(Icon::RefreshCw, label));
            if let Some(live) = workspace.at(&Place::Live)
                && tools.icon_button(Icon::Info, "Platforms, loader and warnings").clicked()
            {
                requests.push(Request::Select(Selection::Source(live.id)));
                requests.push(Command::Show(View::Inspect));
            }
        }
        Section::Samples if tools.icon_button(Icon::X, "Hide the samples").clicked() => {
            for sample in workspace.sources().filter(|source| source.place == Place::Sample) {
                requests.push(Request::Close(sample.id));
            }
        }
        _ => {}
    }
}

fn show_item(ui: &mut Ui, rect: Rect, item: &Item, selected: bool, requests: &mut Requests) {
    let palette = Palette::of(ui);
    let rect = rect.shrink2(vec2(0.0, 1.0));
    let response = ui.interact(rect, Id::unique(("sidebar", item.selection)), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, selected, format!("{}, {}", item.name, item.detail))
    });
    if selected || response.contains_pointer() {
        ui.painter().rect_filled(
            rect,
            CONTROL_RADIUS,
            if selected { palette.selected } else { palette.stripe },
        );
    }
    focus_ring(ui, &response);

    let is_device = matches!(item.selection, Selection::Device(_));
    class_tag(
        ui,
        Rect::from_center_size(rect.left_center() + vec2(25.0, 0.0), vec2(34.0, 19.0)),
        item.class,
        is_device,
    );
    let room = Rect::from_min_max(rect.min + vec2(50.0, 5.0), rect.max - vec2(8.0, 5.0));
    let name_colour = if is_device { palette.text } else { palette.weak };
    line_of_text(ui, room, Align2::LEFT_TOP, &item.name, font::BODY, name_colour);
    let marks = line_of_text(ui, room, Align2::LEFT_BOTTOM, &item.marks, font::SMALL, palette.caution.text);
    let rest = room.with_min_x(marks.right() + if item.marks.is_empty() { 0.0 } else { 6.0 });
    line_of_text(ui, rest, Align2::LEFT_BOTTOM, &item.detail, font::SMALL, palette.weak);

    let response = response.on_hover_ui(|ui| {
        ui.label(&item.name);
        ui.weak(&item.detail);
    });
    if response.clicked() || response.secondary_clicked() {
        requests.push(Request::Select(item.selection));
    }
    context_menu(&response).show(|ui| {
        if is_device {
            requests.button(ui, Command::SaveDevice, |ui, label| ui.button(label));
        }
        requests.button(ui, Command::SaveMachine, |ui, label| ui.button(label));
        if matches!(item.section, Section::Opened | Section::Made) && ui.button("Close").clicked() {
            requests.push(Request::Close(item.selection.source()));
        }
    });
}

fn class_tag(ui: &Ui, rect: Rect, class: Option<Class>, is_device: bool) {
    let tint = Palette::of(ui).class(class);
    let text = match class {
        Some(Class::Accelerator) => "ACC".into(),
        Some(Class::Custom) => "CUS".into(),
        Some(slot) => slot.to_string(),
        None => if is_device { "?" } else { "–" }.into(),
    };
    ui.painter().rect_filled(rect, 4, tint.fill);
    line_of_text(ui, rect, Align2::CENTER_CENTER, &text, font::strong(10.5), tint.text);
}
