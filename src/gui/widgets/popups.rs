//! Makes dialogs, menus and drop-down lists. Use these in place of egui's own, so that they all look alike.

use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{
    Color32, ComboBox, Context, Frame, Id, Modal, ModalResponse, Popup, Response, RichText, Style, Ui, vec2,
};

use crate::gui::theme::{CONTROL_HEIGHT, RADIUS, font};

fn modal(title: &str) -> Modal {
    Modal::new(Id::unique(title)).backdrop_color(Color32::from_black_alpha(130))
}

/// Only the backdrop of the [`dialog`] with this title. Gives the backdrop's response.
pub fn dimmed(ctx: &Context, title: &str) -> Response {
    modal(title).frame(Frame::NONE).show(ctx, |_| {}).backdrop_response
}

pub fn dialog<R>(
    ctx: &Context,
    title: &str,
    width: f32,
    body: impl FnOnce(&mut Ui) -> R,
) -> ModalResponse<R> {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(20).corner_radius(RADIUS + 2);
    modal(title).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 80.0));
        ui.label(RichText::new(title).font(font::strong(16.0)));
        body(ui)
    })
}

/// A drop-down list, whose first entry is labelled `none` and clears the choice.
pub fn choice<T: PartialEq + Copy>(
    ui: &mut Ui,
    name: &str,
    none: &str,
    chosen: &mut Option<T>,
    options: impl Iterator<Item = T>,
    label: impl Fn(T) -> String,
    width: f32,
) {
    let shown = chosen.map_or_else(|| RichText::new(none).weak(), |it| RichText::new(label(it)));
    let list = ComboBox::from_id_salt(name)
        .selected_text(shown)
        .width(width)
        .height(240.0)
        .truncate()
        .popup_style(roomy_menu.into());
    // Without a fixed allocation, the box would grow to fit its text.
    ui.allocate_ui(vec2(width, CONTROL_HEIGHT), |ui| {
        let list = list.show_ui(ui, |ui| {
            ui.selectable_value(chosen, None, none);
            for option in options {
                ui.selectable_value(chosen, Some(option), label(option));
            }
        });
        list.response.accessible_name(name);
    });
}

/// The menu that a click on `button` opens.
pub fn popup_menu(button: &Response) -> Popup<'_> {
    Popup::menu(button).style(roomy_menu).gap(4.0)
}

pub fn context_menu(target: &Response) -> Popup<'_> {
    Popup::context_menu(target).style(roomy_menu)
}

pub fn sub_menu(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) {
    let button = SubMenuButton::new(title).config(MenuConfig::new().style(roomy_menu));
    button.ui(ui, items).0.accessible_name(title);
}

fn roomy_menu(style: &mut Style) {
    egui::containers::menu::menu_style(style);
    style.spacing.button_padding = vec2(8.0, 5.0);
    style.spacing.item_spacing.y = 2.0;
}
