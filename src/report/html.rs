//! A page as one HTML file that needs nothing else: no script, font or picture.

use html_escape::encode_quoted_attribute as escape;

use super::page::{Block, Page, QUERY, Table, Tag, column_place};
use crate::catalog::Panel;
use crate::compare::{Cell, Comparison, Group, Number, Quantity, Row, Status, Topic};
use crate::fleet::Standing;
use crate::profile::{Class, Support};
use crate::text::counted;

const STYLE: &str = include_str!("report.css");

pub fn render(page: &Page) -> String {
    let (title, subtitle) = (escape(&page.title), escape(&page.subtitle));
    let body: String = page.blocks.iter().map(block).collect();
    let wide = page.blocks.iter().any(|block| matches!(block, Block::Matrix(it) if it.columns.len() > 4));
    let html = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
         <title>{title} · clscope</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
         <main class=\"{}\">\n<header><h1>{title}</h1><p class=\"dim\">{subtitle}</p></header>\n{body}\
         <footer>Made by clscope {}</footer>\n</main>\n</body>\n</html>\n",
        if wide { "wide" } else { "narrow" },
        env!("CARGO_PKG_VERSION"),
    );
    spell_noncharacters(&html)
}

/// Neither HTML nor XML can hold these, even as references.
pub fn spell_noncharacters(text: &str) -> String {
    text.replace('\u{FFFE}', "\\u{fffe}").replace('\u{FFFF}', "\\u{ffff}")
}

fn titled(title: &str) -> String {
    if title.is_empty() { String::new() } else { format!("<h3>{title}</h3>") }
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading { name, class, tags, subline } => {
            format!(
                "<h2>{}</h2>\n<p class=\"dim\">{}</p>\n",
                device_name(name, *class, tags),
                escape(subline)
            )
        }
        Block::Lines(title, lines) => {
            let items: String = lines.iter().map(|line| format!("<li>{}</li>", escape(line))).collect();
            format!("{}<ul class=\"card\">{items}</ul>\n", titled(title))
        }
        Block::Badges(title, badges) => {
            let pills: String =
                badges.iter().map(|(label, it)| pill(it.support, label, &it.reason)).collect();
            format!("{}<p class=\"pills\">{pills}</p>\n", titled(title))
        }
        Block::Tiles(tiles) => {
            let tile = |(label, figure): &(&str, String)| {
                format!("<div><dt>{}</dt><dd>{}</dd></div>", escape(label), escape(figure))
            };
            format!("<dl class=\"tiles\">{}</dl>\n", tiles.iter().map(tile).collect::<String>())
        }
        Block::Table(it) => table(it),
        Block::Matrix(comparison) => matrix(comparison),
        Block::Nodes(nodes) => {
            format!("<p class=\"pills\">{}</p>\n", nodes.iter().map(node).collect::<String>())
        }
    }
}

fn node((host, standing): &(String, Standing)) -> String {
    let class = match standing {
        Standing::Alike => "yes",
        Standing::Doubtful => "mark",
        Standing::Broken => "bad",
        Standing::Unknown => "unknown",
    };
    format!(
        "<span class=\"pill {class}\">{}</span>",
        format!("{} {}", standing.sign(), escape(host)).trim_start()
    )
}

fn device_name(name: &str, class: Option<Class>, tags: &[Tag]) -> String {
    let hue = if class == Some(Class::CPU) { "cpu" } else { "gpu" };
    let class = class.map(|class| format!("<span class=\"class {hue}\">{class}</span> ")).unwrap_or_default();
    let mark = |mark: &Tag| {
        format!(
            " <span class=\"pill {}\">{mark}</span>",
            if *mark == Tag::Status(Status::Unchanged) { "no" } else { "mark" }
        )
    };
    let marks: String = tags.iter().map(mark).collect();
    format!("{class}{}{marks}", escape(name))
}

fn pill(support: Support, label: &str, hint: &str) -> String {
    let sign = match support {
        Support::Yes => '✓',
        Support::No => '×',
        Support::Unknown => '?',
    };
    format!("<span class=\"pill {}\"{}>{sign} {}</span>", support.word(), hint_attribute(hint), escape(label))
}

fn hint_attribute(hint: &str) -> String {
    if hint.is_empty() { String::new() } else { format!(" title=\"{}\"", escape(hint)) }
}

fn details(title: &str, summary: &str, open: bool, body: &str) -> String {
    let open = if open { " open=\"open\"" } else { "" };
    let (title, summary) = (escape(title), escape(summary));
    format!(
        "<details{open}><summary><b>{title}</b><span class=\"dim\">{summary}</span></summary>\n{body}</details>\n"
    )
}

fn table(table: &Table) -> String {
    let row = |row: &Vec<String>| {
        let cell = |(text, title): (&String, &&str)| match (*title, text.as_str()) {
            (QUERY, name) => format!("<td><code>{}</code></td>", escape(name)),
            ("Value", "Yes") | ("Before" | "After", "yes") => {
                format!("<td>{}</td>", pill(Support::Yes, "yes", ""))
            }
            ("Value", "No") | ("Before" | "After", "no") => {
                format!("<td>{}</td>", pill(Support::No, "no", ""))
            }
            ("Result" | "Before" | "After", "passed") => {
                format!("<td>{}</td>", pill(Support::Yes, "passed", ""))
            }
            ("Result", "failed") => "<td><span class=\"pill mark\">failed</span></td>".into(),
            (_, text) => format!("<td>{}</td>", escape(text)),
        };
        format!("<tr>{}</tr>\n", row.iter().zip(table.header).map(cell).collect::<String>())
    };
    let header: String = table.header.iter().map(|title| format!("<th scope=\"col\">{title}</th>")).collect();
    let rows: String = table.rows.iter().map(row).collect();
    let body = format!("<table><thead><tr>{header}</tr></thead><tbody>\n{rows}</tbody></table>");
    details(&table.title, &table.summary, !table.folded, &body)
}

/// A grid and not a table, so that groups can fold under one sticky header without a script.
fn matrix(comparison: &Comparison) -> String {
    let head = |index: usize| {
        let column = &comparison.columns[index];
        // Long text is clipped, to keep the sticky header low. The marks never are.
        let clipped =
            |tag: &str, text: &str| format!("<{tag}{}>{}</{tag}>", hint_attribute(text), escape(text));
        // The end of a path is what tells sources apart.
        let place = column_place(comparison, index);
        let tail = column.source.rmatch_indices(['/', '\\']).nth(1).map(|(at, _)| &column.source[at..]);
        let short =
            tail.map_or_else(|| place.clone(), |tail| place.replacen(&column.source, &format!("…{tail}"), 1));
        format!(
            "<div role=\"columnheader\">{}{}<small{}>{}</small>{}</div>",
            device_name("", column.class, &Tag::of(&column.marks)),
            clipped("b", &column.display_name),
            hint_attribute(&place),
            escape(&short),
            clipped("small", &column.subline),
        )
    };
    let group = |group: &Group| {
        let differing = group.rows.iter().filter(|row| row.differs).count();
        let summary = match differing {
            _ if group.topic == Topic::Headline => String::new(),
            0 => "no known difference".into(),
            _ => counted(differing, "difference"),
        };
        let is_long =
            matches!(group.topic, Topic::ImageFormats | Topic::Panel(Panel::Extensions | Panel::Platform))
                && group.rows.len() > 20;
        details(
            group.topic.title(),
            &summary,
            !is_long,
            &group.rows.iter().map(matrix_row).collect::<String>(),
        )
    };
    let toggle = match comparison.rows().any(|row| !row.differs) {
        true => "<label class=\"toggle\"><input type=\"checkbox\" id=\"diff\"/> Differences only</label>",
        false => "",
    };
    format!(
        "<div class=\"matrix\" role=\"table\" style=\"--columns:{}\">\n\
         <div class=\"row head\" role=\"row\"><div role=\"columnheader\">{toggle}</div>{}</div>\n{}</div>\n",
        comparison.columns.len(),
        (0..comparison.columns.len()).map(head).collect::<String>(),
        comparison.sections().map(group).collect::<String>(),
    )
}

fn matrix_row(row: &Row) -> String {
    let hint = row.prop.map_or_else(|| row.help.into(), |prop| format!("{} {}", prop.name, row.help));
    let cells: String = row.cells.iter().map(|it| format!("<div role=\"cell\">{}</div>", cell(it))).collect();
    let class = if row.differs { "differs" } else { "same" };
    format!(
        "<div class=\"row {class}\" role=\"row\"><div role=\"rowheader\"{}>{}</div>{cells}</div>\n",
        hint_attribute(&hint),
        escape(&row.label)
    )
}

fn cell(cell: &Cell) -> String {
    match cell {
        Cell::Yes(None) => pill(Support::Yes, "yes", ""),
        Cell::Yes(Some(note)) => pill(Support::Yes, note, ""),
        Cell::No => pill(Support::No, "no", ""),
        Cell::Unknown => pill(Support::Unknown, "unknown", ""),
        Cell::Failed(why) => format!("<span class=\"pill mark\"{}>failed</span>", hint_attribute(why)),
        Cell::Passed => pill(Support::Yes, "passed", ""),
        Cell::Skipped(why) => format!("<span class=\"dim\"{}>skipped</span>", hint_attribute(why)),
        Cell::NotApplicable | Cell::NotMeasured => format!("<span class=\"dim\">{}</span>", cell.text()),
        Cell::Text(text) => escape(text).into(),
        Cell::Number(number @ Number { value, text, bar, best, .. }) => {
            let class = if *best { "best" } else { "rest" };
            let ratio =
                number.ratio_text().map(|ratio| format!(" <span class=\"ratio {class}\">{ratio}</span>"));
            let text = match number.aside() {
                Some(aside) => format!("<span{}>{}</span>", hint_attribute(&aside), escape(text)),
                None => escape(text).into(),
            };
            let marks: String = number
                .marks()
                .iter()
                .map(|mark| format!(" <span class=\"pill mark\">{mark}</span>"))
                .collect();
            let class = if let Quantity::Estimated(_) = value { "estimated" } else { class };
            let bar = bar.map(|bar| {
                format!("<span class=\"bar {class}\" style=\"width:{:.1}%\"></span>", bar * 100.0)
            });
            format!("{text}{}{marks}{}", ratio.unwrap_or_default(), bar.unwrap_or_default())
        }
    }
}
