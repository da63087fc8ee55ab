//! Tailoring sets: rules that change what devices report.

mod apply;
mod field;
mod file;
mod selector;

pub use apply::{apply, apply_traced};
pub use field::{Field, Override};
pub use file::{FORMAT, VERSION, is_set};
pub use selector::{Condition, Selector};

use crate::json::Extra;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TailoringSet {
    pub name: Option<String>,
    pub rules: Vec<Rule>,
    pub extra: Extra,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    pub selector: Selector,
    pub action: Action,
    /// At most one for each field, and none when the action is to hide.
    pub overrides: Vec<Override>,
    pub extra: Extra,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    /// Changes the named fields and leaves the others.
    #[default]
    Set,
    /// Starts the device afresh with only the named fields.
    Init,
    Hide,
}

impl TailoringSet {
    pub fn title(&self) -> &str {
        self.name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or("Untitled set")
    }
}

#[cfg(test)]
mod tests;
