//! Reads a path from a text field.

use std::path::{Path, PathBuf};

/// The path that a person means by what they typed or pasted.
pub fn path_from(typed: &str) -> PathBuf {
    // File managers copy paths in quotes.
    let typed = Path::new(typed.trim().trim_matches('"'));
    match (typed.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}
