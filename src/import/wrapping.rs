//! Rejoins the lines that a terminal or a mail program broke at a fixed width.

use std::collections::HashSet;
use std::ops::RangeInclusive;

const WIDTHS: RangeInclusive<usize> = 68..=320;
/// How many lines must show the same width before it is believed.
const CONVINCING: usize = 3;
/// Where clinfo starts a value. The blanks up to here vanish when the whole value moves down.
const VALUE_COLUMN: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Breaks {
    Anywhere,
    BetweenWords,
}

#[derive(Clone, Copy)]
struct Wrapping {
    width: usize,
    breaks: Breaks,
    /// The dump's rows can be told from the prose around them, which has a width of its own.
    has_columns: bool,
}

/// Rejoins wrapped lines. Blank lines take the place of the joined parts, so that line numbers stay the same.
pub fn undo(text: String) -> String {
    Wrapping::of(&text).map(|wrapping| wrapping.rejoin(&text)).unwrap_or(text)
}

fn has_columns(line: &str) -> bool {
    memchr::memmem::find(line.trim_start().as_bytes(), b"   ").is_some()
}

fn length(line: &str) -> usize {
    line.chars().count()
}

/// Whether `next` reads as the rest of a line, and its first word had no room after `used` columns.
fn spills(used: usize, next: &str, width: usize) -> bool {
    let first_word = next.split_whitespace().next().filter(|_| !next.starts_with("  ") && !has_columns(next));
    first_word.is_some_and(|word| used + 1 + length(word) > width)
}

impl Wrapping {
    fn of(text: &str) -> Option<Self> {
        let in_columns = text.lines().any(has_columns);
        let is_row = |line: &str| !in_columns || has_columns(line);
        let mut widths = text.lines().filter(|line| is_row(line)).map(length);
        let width =
            widths.try_fold(0, |widest, width| (width <= *WIDTHS.end()).then(|| width.max(widest)))?;
        let (mut full, mut broken, mut broken_early) = (HashSet::new(), 0, 0);
        let mut is_rest_of_row = false;
        for (line, next) in text.lines().zip(text.lines().skip(1)) {
            if !(std::mem::take(&mut is_rest_of_row) || is_row(line)) || length(line) > width {
                continue;
            }
            // Rows of clinfo's versioned lists, and ruled lines, are all one length by design.
            if length(line) == width && line.ends_with(|c: char| c.is_alphanumeric() || c == '_') {
                full.insert(line);
            }
            if in_columns && spills(length(line), next, width) {
                is_rest_of_row = true;
                broken += 1;
                broken_early += usize::from(length(line) + 1 < width);
            }
        }
        let breaks = if broken >= CONVINCING && broken_early * 4 > broken {
            Breaks::BetweenWords
        } else {
            (full.len() >= CONVINCING).then_some(Breaks::Anywhere)?
        };
        WIDTHS.contains(&width).then_some(Self { width, breaks, has_columns: in_columns })
    }

    /// What stood between `line` and `next`, if they were one line.
    fn joint(self, line: &str, next: &str) -> Option<&'static str> {
        let used = length(line);
        let starts_afresh = next.is_empty() || next.starts_with("  ") || next.starts_with('[');
        match self.breaks {
            Breaks::Anywhere if used == self.width && !starts_afresh => Some(""),
            // The version that belongs to a name in one of clinfo's lists.
            _ if next.trim_start().starts_with("0x") => Some(" "),
            Breaks::Anywhere => {
                (used + 1 == self.width && !starts_afresh && !has_columns(next)).then_some(" ")
            }
            Breaks::BetweenWords => {
                let column = if line.starts_with("  ") { VALUE_COLUMN } else { 0 };
                spills(used.max(column), next, self.width).then_some(" ")
            }
        }
    }

    /// Joins the parts of each line. A full-width line with no continuation was clipped, and gets a `$` to
    /// say so.
    fn rejoin(self, text: &str) -> String {
        let mut joined = String::with_capacity(text.len());
        let mut lines = text.split('\n').peekable();
        let mut owed_newlines = 0;
        while let Some(line) = lines.next() {
            joined.push_str(line);
            let Some(next) = lines.peek() else { break };
            let is_row =
                owed_newlines > 0 || !self.has_columns || has_columns(line) || line.starts_with("  ");
            owed_newlines += 1;
            if let Some(joint) = self.joint(line, next).filter(|_| is_row) {
                joined.push_str(joint);
                continue;
            }
            let is_full = self.breaks == Breaks::Anywhere && length(line) == self.width;
            if is_row && is_full && !line.ends_with([')', '$']) {
                joined.push('$');
            }
            joined.extend(std::iter::repeat_n('\n', std::mem::take(&mut owed_newlines)));
        }
        joined
    }
}
