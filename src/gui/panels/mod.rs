//! The bars, panels and dialogs that surround the current view. Like views, they hold their own state,
//! know nothing of the app, and push a `Request` for anything else.

pub mod activity_log;
pub mod connect;
pub mod drop_target;
pub mod help;
pub mod notices;
pub mod palette;
pub mod path_dialog;
pub mod reference_picker;
pub mod sidebar;
pub mod status_bar;
pub mod top_bar;
