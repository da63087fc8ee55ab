//! Writes a [`Page`] as plain text. Long cells of a comparison are wrapped, and nothing is cut off.

use unicode_width::UnicodeWidthStr;

use super::page::{Block, Page, cell_words, column_place};
use super::text::{badge_rows, table};
use crate::compare::{Cell, Comparison};
use crate::profile::bracketed;
use crate::text::joined;

/// A longer cell goes on in the next line, so that one long name does not push the columns apart.
const CELL_WIDTH: usize = 32;
const LABEL_WIDTH: usize = 46;

pub fn render(page: &Page) -> String {
    let mut text = format!("{}\n{}\n", page.title, page.subtitle);
    for block in &page.blocks {
        text += &match block {
            Block::Heading { name, tags, subline, .. } => {
                format!("\n{name}{}\n{subline}\n", bracketed(tags))
            }
            Block::Lines(title, lines) => {
                let title = if title.is_empty() { String::new() } else { format!("\n{title}\n") };
                title + &lines.iter().map(|line| format!("  {line}\n")).collect::<String>()
            }
            Block::Badges(title, badges) => badge_rows(title, badges),
            Block::Tiles(tiles) => {
                joined(tiles.iter().map(|(label, figure)| Some(format!("{label} {figure}")))) + "\n"
            }
            Block::Table(it) => format!("  {}\n{}", it.title, table(&it.rows, "    ")),
            Block::Matrix(comparison) => format!("\n{}", matrix(comparison)),
            Block::Nodes(_) => continue,
        };
    }
    text
}

fn matrix(comparison: &Comparison) -> String {
    let columns = &comparison.columns;
    // Names and sources stay whole here, where they can be searched for.
    let legend = columns.iter().enumerate().map(|(index, column)| {
        vec![
            format!("#{}", index + 1),
            column.marked_name(),
            column_place(comparison, index),
            column.subline.clone(),
        ]
    });
    let numbers = (0..columns.len()).map(|index| format!("#{}", index + 1));
    let mut lines = Vec::new();
    for group in comparison.sections() {
        lines.push(Vec::new());
        lines.push([group.topic.title().into()].into_iter().chain(numbers.clone()).collect());
        for row in &group.rows {
            let words = |cell: &Cell| match cell {
                Cell::Number(number) if number.best => format!("{} *", cell_words(cell)),
                _ => cell_words(cell),
            };
            let mut cells = vec![wrapped(&row.label, LABEL_WIDTH)];
            cells.extend(row.cells.iter().map(|cell| wrapped(&words(cell), CELL_WIDTH)));
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let mut pieces: Vec<String> =
                    cells.iter().map(|cell| cell.get(line).cloned().unwrap_or_default()).collect();
                pieces[0].insert_str(
                    0,
                    if line > 0 {
                        "    "
                    } else if row.differs {
                        "≠ "
                    } else {
                        "  "
                    },
                );
                lines.push(pieces);
            }
        }
    }
    let key = if comparison.differs() { "\n≠ differs   * best\n" } else { "" };
    format!("{}{}{key}", table(&legend.collect::<Vec<_>>(), ""), table(&lines, ""))
}

/// Breaks only at blanks, so a long name stays whole.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.width() + word.width() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
