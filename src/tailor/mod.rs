//! Tailoring sets: rules that change what devices report.
//!
//! A [`TailoringSet`] is a list of rules, each of which selects devices and overrides their fields or hides
//! them. [`apply_all`] takes a profile and some sets, and gives a changed copy with a receipt for each set.
//! The receipt lists each override as applied (ACK) or refused (NACK), so applying never fails. Nothing here
//! touches a driver; `launch` shows the result to other programs. `docs/tailoring.md` describes the rules.

mod apply;
mod caution;
mod editing;
mod enforcement;
mod field;
mod file;
mod follow;
mod look_like;
mod measurements;
mod selector;
mod spelling;
mod stand_in;
mod subject;

pub use apply::{Applied, apply_all};
pub use enforcement::{CEILINGS, Enforcement};
pub use field::{Field, Override};
pub use file::{FORMAT, VERSION, is_set};
pub use look_like::look_like;
pub use selector::{Condition, Selector};
pub use stand_in::{Shortfall, StandIn};

use crate::json::Extra;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TailoringSet {
    pub name: Option<String>,
    pub rules: Vec<Rule>,
    pub extra: Extra,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// A rule that is off does nothing, but keeps its number.
    pub enabled: bool,
    pub selector: Selector,
    pub action: Action,
    /// At most one for each field, and none when the action is to hide.
    pub overrides: Vec<Override>,
    pub extra: Extra,
}

impl Default for Rule {
    fn default() -> Self {
        let (selector, action, overrides, extra) = Default::default();
        Self { enabled: true, selector, action, overrides, extra }
    }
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
