//! The widgets that views and panels share. Each has an accessible name, which is also how tests find it.

mod bars;
mod card;
mod chip;
mod command;
mod controls;
mod direction;
mod dropping;
mod export_menu;
mod grid;
mod list;
mod paint;
mod picker;
mod popups;
mod results;

pub use bars::{BAR_ROW_HEIGHT, Bar, bars, sort_bars};
pub use card::{Card, chart_panel, columns, striped_row, surface};
pub use chip::Chip;
pub use command::command_to_copy;
pub use controls::{Widgets, field, scroll_by_keys};
pub use direction::in_drawing_order;
pub use dropping::{never_offer_dropping, ways_to_open};
pub use export_menu::{export_devices_menu, export_menu, export_menu_of};
pub use grid::{Grid, GridShape, clipped};
pub use list::Heights;
pub use paint::{device_header, fits, focus_ring, line_of_text, tick_box, two_lines};
pub use picker::{MOST_CHOICES, picker};
pub use popups::{choice, context_menu, dialog, dimmed, popup_menu, sub_menu};
pub use results::{differences, finding_line};
