//! What is wrong with a query, where, and what may have been meant.

use std::ops::Range;

use crate::text::{printable, shortened};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Mistake {
    /// In bytes. It is empty where something is missing.
    pub span: Range<usize>,
    /// Safe to print. It starts in lower case, and names the suggestion if there is one.
    pub message: String,
    /// Text to put in place of `span`. [`Self::corrected`] does that.
    pub suggestion: Option<String>,
}

impl Mistake {
    pub(super) fn new(span: Range<usize>, message: impl AsRef<str>) -> Self {
        Self { span, message: printable(message.as_ref()).into(), suggestion: None }
    }

    /// For a message that already says what to do.
    pub(super) fn mended_by(self, suggestion: impl Into<String>) -> Self {
        Self { suggestion: Some(suggestion.into()), ..self }
    }

    pub(super) fn did_you_mean(self, suggestion: &str) -> Self {
        let message = format!("{}; did you mean {}?", self.message, shortened(suggestion, 80));
        Self::new(self.span, message).mended_by(suggestion)
    }

    /// The whole query, with the suggestion taken.
    pub fn corrected(&self, query: &str) -> Option<String> {
        Some([query.get(..self.span.start)?, self.suggestion.as_ref()?, query.get(self.span.end..)?].concat())
    }

    /// Where it starts, in characters from 1.
    pub fn column(&self, query: &str) -> usize {
        query.get(..self.span.start).map_or(0, |before| before.chars().count()) + 1
    }
}

/// A piece of the query, for a message.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, 60))
}
