//! A page as GitHub-flavoured Markdown, fit for a bug report.

use super::page::{Block, Page, Table, badge_lines, cell_words, column_place};
use crate::compare::{Cell, Comparison};
use crate::text::joined;

/// Escapes text so that it is not read as markup, at the start of a line, in a heading or in a table.
pub fn escape(text: &str) -> String {
    let chars: Vec<char> = text.trim().chars().collect();
    let leading_digits = chars.iter().take_while(|c| c.is_ascii_digit()).count();
    let mut escaped = String::new();
    for (index, c) in chars.iter().enumerate() {
        let (before, after) = (chars[..index].last(), chars.get(index + 1));
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' => true,
            // Inside a word it is plain, which keeps `cl_khr_fp64` readable.
            '_' => ![before, after].iter().all(|c| c.is_some_and(|c| c.is_alphanumeric())),
            '-' | '+' | '=' => index == 0,
            '.' | ')' if index == leading_digits => after.is_none_or(|c| *c == ' '),
            // These would become links.
            ':' => after == Some(&'/'),
            '.' => chars[..index].ends_with(&['w'; 3]),
            '@' => after.is_some_and(|c| c.is_alphanumeric()),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(*c);
    }
    escaped
}

pub fn line(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |\n", cells.into_iter().collect::<Vec<_>>().join(" | "))
}

pub fn header(cells: Vec<String>) -> String {
    let rule = line(vec!["---".into(); cells.len()]);
    line(cells) + &rule
}

pub(super) fn render(page: &Page) -> String {
    let mut parts = vec![format!("# {}\n", escape(&page.title)), format!("{}\n", escape(&page.subtitle))];
    let titled =
        |title: &str, body: String| if title.is_empty() { body } else { format!("### {title}\n\n{body}") };
    for block in &page.blocks {
        parts.push(match block {
            Block::Heading { name, class, tags, subline } => {
                let marks: String = tags.iter().map(|tag| format!(" \\[{tag}\\]")).collect();
                let subline = joined([class.map(|class| class.to_string()), Some(subline.clone())]);
                format!("## {}{marks}\n\n{}", escape(name), escape(&subline)).trim_end().to_owned() + "\n"
            }
            Block::Lines(title, lines) => {
                titled(title, lines.iter().map(|line| format!("- {}\n", escape(line))).collect())
            }
            Block::Badges(title, badges) => {
                let lines = badge_lines(badges)
                    .into_iter()
                    .map(|(support, labels)| format!("- **{}:** {labels}\n", support.word()));
                titled(title, lines.collect())
            }
            Block::Tiles(tiles) => {
                header(tiles.iter().map(|(label, _)| escape(label)).collect())
                    + &line(tiles.iter().map(|(_, figure)| escape(figure)))
            }
            Block::Table(it) => table(it),
            Block::Matrix(comparison) => matrix(comparison),
            Block::Nodes(_) => continue,
        });
    }
    parts.join("\n")
}

fn table(table: &Table) -> String {
    let rows: String = table.rows.iter().map(|row| line(row.iter().map(|cell| escape(cell)))).collect();
    let summary =
        if table.summary.is_empty() { String::new() } else { format!("{}\n\n", escape(&table.summary)) };
    let head = header(table.header.iter().map(|title| escape(title)).collect());
    format!("### {}\n\n{summary}{head}{rows}", escape(&table.title))
}

fn matrix(comparison: &Comparison) -> String {
    let mut text = header(["#", "Device", "Source", "Driver"].map(escape).into());
    let mut names = vec!["Property".to_owned()];
    for (index, column) in comparison.columns.iter().enumerate() {
        let number = (index + 1).to_string();
        names.push(format!("{number}: {}", escape(&column.marked_name())));
        text += &line(
            [number, column.marked_name(), column_place(comparison, index), column.subline.clone()]
                .map(|it| escape(&it)),
        );
    }
    let words = |cell: &Cell| match cell {
        Cell::Number(number) if number.best => format!("**{}**", escape(&cell_words(cell))),
        _ => escape(&cell_words(cell)),
    };
    for group in comparison.sections() {
        text += &format!("\n## {}\n\n{}", group.topic.title(), header(names.clone()));
        for row in &group.rows {
            let label = format!("{}{}", if row.differs { "≠ " } else { "" }, escape(&row.label));
            text += &line([label].into_iter().chain(row.cells.iter().map(words)));
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn markup_is_escaped_and_ordinary_names_are_not() {
        for text in ["cl_khr_fp64", "24.85 GiB (2×)", "Xeon(R) CPU @ 2.20GHz", "1.0.0"] {
            assert_eq!(escape(text), text);
        }
        assert_eq!(escape("- <b>*a*|_b_ [c](http://d)"), r"\- \<b\>\*a\*\|\_b\_ \[c\](http\://d)");
        assert_eq!(escape("    1. www.x"), r"1\. www\.x");
    }
}
