//! The views, one for each tab of the window.
//!
//! A view is a struct that holds its own state and its own tasks. `show` draws it from the arguments that
//! it is given, and `update`, where there is one, polls its tasks in every frame, whether or not it is
//! shown. A view never imports the app, a panel, a service or another view: it pushes a `Request` instead.

pub mod check;
pub mod compare;
pub mod doctor;
pub mod inspect;
pub mod library;
pub mod measure;
pub mod tailor;
