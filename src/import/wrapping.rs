//! Undoes what a fixed width did to a dump: rejoins the lines that a terminal or a mail program broke, and marks
//! with a `$` those that were clipped.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::{landmarks, listings, scan, values};

const WIDTHS: RangeInclusive<usize> = 56..=320;
/// Widths that people choose. One row that ends at such a width says more than one that ends at another.
const USUAL_WIDTHS: [usize; 6] = [80, 100, 120, 132, 160, 200];
/// How many lines must show the same width before it is believed.
const CONVINCING: usize = 3;
/// Where clinfo starts a value. The blanks up to here vanish when the whole value moves down.
const VALUE_COLUMN: usize = 50;
/// How many blanks a text may have between two words. A copy drops them at the end of a line.
const LOST_BLANKS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Damage {
    Clipped,
    BrokenAnywhere,
    /// As that, for a dump that was one long line, such as clinfo's JSON.
    OneLineBroken,
    BrokenBetweenWords,
    /// Too few lines look broken to join them, and too many to trust them.
    PerhapsBroken,
}

#[derive(Clone, Copy)]
struct Wrapping {
    width: usize,
    damage: Damage,
}

/// Rejoins wrapped lines. Blank lines take the place of the joined parts, so that line numbers stay the same.
pub fn undo(text: String) -> String {
    let Some(wrapping) = Wrapping::of(&text) else { return text };
    if wrapping.damage == Damage::OneLineBroken {
        let is_full = |line: &str| line.chars().count() == wrapping.width;
        return rejoin(&text, |line, _, _| {
            if is_full(line) { LineEnd::Joined(&line[line.trim_end().len()..]) } else { LineEnd::Whole }
        });
    }
    let mut is_row_so_far = false;
    rejoin(&text, |line, next, is_rest| {
        is_row_so_far = is_row(line) || (is_rest && is_row_so_far);
        if is_row_so_far { wrapping.end(line, next) } else { LineEnd::Whole }
    })
}

/// As [`undo`], for a log that was cut to a width after its lines got their prefix, which then shows where each
/// starts. `content` gives what follows a line's prefix, if it has one.
pub fn undo_around<'a>(text: &'a str, content: impl Fn(&str) -> Option<&str>) -> Cow<'a, str> {
    let rows = || text.lines().filter_map(|line| Some((line, content(line).filter(|it| !is_framed(it))?)));
    let width = rows().map(|(line, _)| line.chars().count()).max().unwrap_or(0);
    let is_rest = |line: &str, next: &str| {
        let may_go_on = next.starts_with(' ') || has_no_room(line.chars().count(), next, width);
        // Not even the label may have had room after the prefix.
        let is_moved_label =
            content(line).is_some_and(|own| own.trim().is_empty()) && landmarks::starts(next);
        let is_new =
            content(next).is_some() || next.trim().is_empty() || landmarks::starts(next) && !is_moved_label;
        !is_new && (may_go_on || is_moved_label || !has_value(content(line).unwrap_or(line)))
    };
    let (mut broken, mut whole, mut amid_words, mut early, mut is_in_row) = (0, 0, 0, 0, false);
    for (line, next) in pairs(text) {
        let own = content(line);
        whole += usize::from(own.is_none() && !is_in_row && landmarks::starts(line));
        is_in_row = (own.is_some() || is_in_row) && is_rest(line, next);
        broken += usize::from(is_in_row);
        if is_in_row && own.is_none_or(has_value) && !next.starts_with([' ', '0']) {
            amid_words += 1;
            early += usize::from(line.chars().count() + LOST_BLANKS < width);
        }
    }
    let full = rows().filter(|(line, _)| line.chars().count() == width).map(|(_, content)| content);
    let full: HashSet<&str> = full.filter(|content| !ends_in_a_number(content)).collect();
    let room = full.iter().map(|content| content.chars().count()).max().unwrap_or(width);
    // Rows for like devices are as long as each other, and end in the same letters.
    let letters =
        |content: &&str| content.rsplit(' ').next().map(|it| it.replace(|c: char| !c.is_alphabetic(), ""));
    let endings: HashSet<String> = full.iter().filter_map(letters).collect();
    if !WIDTHS.contains(&width) {
        text.into()
    } else if broken >= CONVINCING.max(2 * whole) && (amid_words > 0 || !full.is_empty()) {
        let end = |line, next, is_joined| match (is_joined || content(line).is_some()) && is_rest(line, next)
        {
            false => LineEnd::Whole,
            true if length(line) < width => LineEnd::Joined(blanks_after(line, next)),
            true if early * 4 > amid_words && line.contains(' ') => LineEnd::Joined(" "),
            true if amid_words >= CONVINCING && early * 8 < amid_words => LineEnd::Joined(""),
            true => LineEnd::Marked("$"),
        };
        rejoin(text, end).into()
    } else if (endings.len() >= CONVINCING || full.len() >= 2 * CONVINCING) && room <= *WIDTHS.start() {
        // What is left without the prefix is too narrow for `undo` to believe.
        let is_cut =
            |line: &str| line.chars().count() + LOST_BLANKS >= width || !content(line).is_none_or(has_value);
        rejoin(text, |line, _, _| if is_cut(line) { LineEnd::Marked("$") } else { LineEnd::Whole }).into()
    } else if broken > 0 && whole == 0 {
        // Too few rows look broken to join them.
        let is_broken = |line: &str, next: &str| {
            content(line).is_some() && is_rest(line, next) && has_no_room(line.chars().count(), next, width)
        };
        rejoin(
            text,
            |line, next, _| if is_broken(line, next) { LineEnd::Marked("$") } else { LineEnd::Whole },
        )
        .into()
    } else {
        text.into()
    }
}

/// A column of figures may end at one place by design.
fn ends_in_a_number(line: &str) -> bool {
    line.rsplit(' ').next().is_some_and(|word| word.parse::<f64>().is_ok())
}

/// For another program's listing as it was pasted, whose longest lines end at a usual width and go on in the next.
/// This needs no three rows, which a short listing does not have.
pub fn undo_usual(text: &str) -> Cow<'_, str> {
    let mut widths = text.lines().map(|line| line.chars().count());
    let width = widths.try_fold(0, |widest, width| (width <= *WIDTHS.end()).then(|| width.max(widest)));
    let Some(width) = width.filter(|width| USUAL_WIDTHS.contains(width)) else { return text.into() };
    let is_full = |line: &str| line.chars().count() == width && !is_framed(line);
    let start = |line: &str| {
        line.chars().take(4).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect::<String>()
    };
    let goes_on = |line: &str, next: &str| {
        let is_rule = |text: &str| !text.contains(char::is_alphanumeric);
        let is_new = next.starts_with("  ") || start(line) == start(next) || landmarks::first(next).is_some();
        !next.trim().is_empty() && !is_new && (!is_rule(next) || next.len() < 3)
    };
    let full: Vec<_> =
        pairs(text).filter(|(line, _)| is_full(line) && line.contains(char::is_alphanumeric)).collect();
    // A full line that does not go on was clipped.
    if full.is_empty() || !full.iter().all(|(line, next)| goes_on(line, next)) || !listings::are_in(text) {
        return text.into();
    }
    rejoin(text, |line, next, _| {
        if is_full(line) && goes_on(line, next) {
            LineEnd::Joined(&line[line.trim_end().len()..])
        } else {
            LineEnd::Whole
        }
    })
    .into()
}

/// How a line really ended.
enum LineEnd<'a> {
    Whole,
    /// It goes on in the next line, with this in between.
    Joined(&'a str),
    /// It may have lost its end. The mark tells whether its last word is whole.
    Marked(&'static str),
}

/// `end` gets a line, the next one, and whether the line is itself the rest of one.
fn rejoin<'a>(text: &'a str, mut end: impl FnMut(&'a str, &'a str, bool) -> LineEnd<'a>) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut lines = text.split('\n').peekable();
    let mut owed_newlines = 0;
    while let Some(line) = lines.next() {
        joined.push_str(line.trim_end());
        let Some(next) = lines.peek() else { break };
        let line_end = end(line, next, owed_newlines > 0);
        owed_newlines += 1;
        match line_end {
            LineEnd::Joined(joint) => {
                joined.push_str(joint);
                continue;
            }
            LineEnd::Marked(mark) if !line.trim_end().ends_with('$') => joined.push_str(mark),
            _ => {}
        }
        joined.extend(std::iter::repeat_n('\n', std::mem::take(&mut owed_newlines)));
    }
    joined
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split('\n').zip(text.split('\n').skip(1))
}

fn has_columns(line: &str) -> bool {
    line.trim().contains("   ")
}

/// A dump's rows can be told from the prose around them, which has a width of its own.
fn is_row(line: &str) -> bool {
    !is_framed(line) && (line.starts_with("  ") || has_columns(line) || landmarks::first(line).is_some())
}

/// A table's rows are all one length by design.
fn is_framed(line: &str) -> bool {
    line.trim_start().starts_with(['|', '│']) && line.trim_end().ends_with(['|', '│'])
}

fn starts_afresh(line: &str) -> bool {
    let is_rule = line.len() > 2 && !line.contains(char::is_alphanumeric);
    let is_mark = line.trim().is_empty() || is_rule || scan::is_gap(line.trim());
    // A set of flags may be broken before one of its bars.
    let is_table = line.starts_with(['|', '│']) && (is_framed(line) || !line.starts_with("| CL_"));
    is_mark || line.starts_with("  ") || is_table || landmarks::starts(line)
}

/// Rows of clinfo's versioned lists are all one length by design.
fn is_versioned_row(line: &str) -> bool {
    let mut words = line.split_whitespace().rev();
    words.next().is_some_and(|last| last.starts_with('(') && last.ends_with(')'))
        && words.next().is_some_and(|version| version.starts_with("0x"))
}

fn length(line: &str) -> usize {
    line.trim_end().chars().count()
}

/// Whether the first word of `next` had no room after `used` columns.
fn has_no_room(used: usize, next: &str, width: usize) -> bool {
    next.split_whitespace().next().is_some_and(|word| used + LOST_BLANKS + length(word) >= width)
}

/// Whether `next` reads as the rest of `line`, moved down for want of room.
fn spills(line: &str, next: &str, width: usize) -> bool {
    let column = if line.starts_with("  ") { VALUE_COLUMN } else { 0 };
    let used = length(line).max(column).max(line.chars().count().min(width));
    has_no_room(used, next, width) && !has_columns(next) && !starts_afresh(next)
}

/// The blanks at which a line was broken: those that it still has, or else one.
fn blanks_after<'a>(line: &'a str, next: &str) -> &'a str {
    match &line[line.trim_end().len()..] {
        "" if next.starts_with(' ') => "",
        kept if (1..=LOST_BLANKS).contains(&kept.len()) => kept,
        _ => " ",
    }
}

/// The lines from the first landmark to the end of the last one's paragraph.
fn dump_in(text: &str) -> Option<&str> {
    let first = landmarks::all(text).next()?.0;
    let last_line = text.rsplit('\n').find(|line| landmarks::first(line).is_some()).unwrap_or(text);
    let last = (last_line.as_ptr().addr() - text.as_ptr().addr()).max(first);
    let start = text[..first].rfind('\n').map_or(0, |newline| newline + 1);
    Some(&text[start..text[last..].find("\n\n").map_or(text.len(), |end| last + end + 1)])
}

impl Wrapping {
    fn of(text: &str) -> Option<Self> {
        let dump = dump_in(text)?;
        let mut widths = dump.lines().filter(|line| is_row(line)).map(length);
        let width =
            widths.try_fold(0, |widest, width| (width <= *WIDTHS.end()).then(|| width.max(widest)))?;
        // `cut` and `fold` leave the blanks at which they stopped.
        let padded = dump.lines().filter(|line| line.ends_with("   ")).map(|line| line.chars().count());
        let mut padded = padded.filter(|padded| *padded >= width).peekable();
        let stop = padded.peek().copied().filter(|stop| padded.all(|other| other == *stop));
        let width = stop.filter(|_| dump.lines().any(|line| !line.ends_with(' '))).unwrap_or(width);
        if !WIDTHS.contains(&width) {
            return None;
        }
        let solid = dump.lines().filter(|line| line.chars().count() == width).count();
        if solid >= CONVINCING && solid + 1 >= dump.lines().count() && dump.starts_with('{') {
            return Some(Self { width, damage: Damage::OneLineBroken });
        }
        let (mut endings, mut is_plainly_cut) = (HashSet::new(), false);
        let (mut full, mut full_and_ended, mut broken, mut broken_early) = (0, 0, 0, 0);
        let (mut is_rest_of_row, mut was_in_columns, mut row_resumes) = (false, false, false);
        for (line, next) in pairs(dump) {
            let is_rest = std::mem::take(&mut is_rest_of_row);
            if !(is_rest || is_row(line)) || length(line) > width {
                continue;
            }
            row_resumes |= was_in_columns && is_rest && has_columns(next) && !line.contains(": ");
            was_in_columns = has_columns(line) && line.starts_with("  ");
            let last_word = line.split_whitespace().next_back().unwrap_or_default();
            if length(line) == width && last_word.contains(char::is_alphanumeric) && !is_versioned_row(line) {
                endings.extend((!ends_in_a_number(last_word)).then_some(last_word));
                full += 1;
                full_and_ended += usize::from(starts_afresh(next));
                is_plainly_cut |= values::is_broken_extension(last_word)
                    || last_word.starts_with("cl_") && USUAL_WIDTHS.contains(&width);
            }
            is_plainly_cut |= has_lost_its_version(line);
            // Rows that have lost their indent are told by their labels.
            let is_next_row = !is_rest
                && !line.starts_with(' ')
                && (next.starts_with('<') || next.contains(": ") || next.contains(" = "));
            if !is_next_row && spills(line, next, width) {
                is_rest_of_row = true;
                broken += 1;
                broken_early += usize::from(length(line) + LOST_BLANKS < width && has_value(line));
            }
        }
        let is_limited = endings.len() >= CONVINCING || is_plainly_cut;
        let damage = if broken >= CONVINCING && broken_early * 4 > broken {
            Damage::BrokenBetweenWords
        } else if is_limited && 2 * full_and_ended >= full {
            Damage::Clipped
        } else if is_limited {
            Damage::BrokenAnywhere
        } else {
            (row_resumes || broken >= 2 * CONVINCING).then_some(Damage::PerhapsBroken)?
        };
        Some(Self { width, damage })
    }

    fn end<'a>(self, line: &'a str, next: &str) -> LineEnd<'a> {
        let (used, width) = (length(line), self.width);
        let is_full = (width - LOST_BLANKS..=width).contains(&used) && !is_versioned_row(line);
        let marked = LineEnd::Marked(if used == width { "$" } else { " $" });
        match self.damage {
            _ if line.ends_with('$') => LineEnd::Whole,
            Damage::BrokenAnywhere if used == width && !starts_afresh(next) => LineEnd::Joined(""),
            // The version that belongs to a name in one of clinfo's lists.
            _ if next.trim_start().starts_with("0x") => LineEnd::Joined(" "),
            Damage::BrokenAnywhere if is_full && !starts_afresh(next) && !has_columns(next) => {
                LineEnd::Joined(blanks_after(line, next))
            }
            // The rest of the line may be among those left out.
            Damage::BrokenBetweenWords if scan::is_gap(next.trim()) => LineEnd::Marked("$"),
            // A word that is longer than a line is broken anywhere.
            Damage::BrokenBetweenWords if used >= width && !line.contains(' ') && !starts_afresh(next) => {
                LineEnd::Joined("")
            }
            Damage::BrokenBetweenWords if spills(line, next, width) => {
                LineEnd::Joined(blanks_after(line, next))
            }
            Damage::BrokenBetweenWords => LineEnd::Whole,
            _ if spills(line, next, width) => LineEnd::Marked("$"),
            Damage::Clipped | Damage::BrokenAnywhere if is_full => marked,
            _ => LineEnd::Whole,
        }
    }
}

/// A label alone may have lost its value to a break of any kind.
fn has_value(line: &str) -> bool {
    has_columns(line) || line.trim_end().contains(": ") || !line.starts_with("  ") && !landmarks::starts(line)
}

/// clinfo follows each name in these lists with a version, far to the right.
fn has_lost_its_version(line: &str) -> bool {
    // `contains` is far quicker to say no.
    let label = ["with Version   ", "all versions   "].into_iter().find(|label| line.contains(label));
    let value = label.and_then(|label| line.split_once(label));
    value.is_some_and(|(_, value)| !value.trim().is_empty() && !value.contains([')', '<']))
}
