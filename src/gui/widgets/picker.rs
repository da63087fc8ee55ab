//! A menu for many choices. It has a search field, and the caller draws the choices that fit.

use egui::{Key, PopupCloseBehavior, Response, ScrollArea, Ui};

use super::controls::field;
use super::popups::popup_menu;
use crate::text::Search;

const WIDTH: f32 = 400.0;
/// Fixed, so that the menu does not jump about as one types.
const LIST_HEIGHT: f32 = 220.0;
/// The user finds the others by typing.
pub const MOST_CHOICES: usize = 250;

pub struct Filter {
    pub search: Search,
    /// Enter was pressed, which takes the first choice.
    pub submitted: bool,
}

/// Opens from `button`. It stays open until `choices` closes it or the user clicks elsewhere.
pub fn picker(button: &Response, hint: &str, choices: impl FnOnce(&mut Ui, &Filter)) {
    popup_menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).width(WIDTH).show(|ui| {
        let id = button.id.with("filter");
        let mut text: String =
            ui.data(|data| data.get_temp(id)).filter(|_| !button.clicked()).unwrap_or_default();
        let response = ui
            .add(field(ui, &mut text, id, false).hint_text(hint).desired_width(WIDTH))
            .accessible_name(hint);
        let submitted = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none_or(|focused| focused == button.id)) {
            response.request_focus();
        }
        let filter = Filter { search: Search::new(&text), submitted };
        ui.data_mut(|data| data.insert_temp(id, text));
        ui.add_space(4.0);
        let area = ScrollArea::vertical()
            .auto_shrink(false)
            .max_width(WIDTH)
            .max_height(LIST_HEIGHT)
            .min_scrolled_height(LIST_HEIGHT);
        area.show(ui, |ui| choices(ui, &filter));
    });
}
