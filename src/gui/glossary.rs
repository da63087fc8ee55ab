//! The manual's glossary, which Help lists and views quote. Its entries are one line each.

const TEXT: &str = include_str!("../../docs/glossary.md");

pub struct Entry {
    pub term: &'static str,
    pub meaning: String,
}

/// Each heading with its entries.
pub fn sections() -> impl Iterator<Item = (&'static str, impl Iterator<Item = Entry>)> {
    let entry = |line: &'static str| {
        let (term, meaning) = line.strip_prefix("- **")?.split_once("**: ")?;
        Some(Entry { term, meaning: meaning.replace('`', "") })
    };
    TEXT.split("\n## ").skip(1).map(move |section| {
        let mut lines = section.lines();
        (lines.next().unwrap_or_default(), lines.filter_map(entry))
    })
}

pub fn meaning(term: &str) -> String {
    let found = sections().flat_map(|(_, entries)| entries).find(|entry| entry.term == term);
    debug_assert!(found.is_some(), "the glossary lacks {term}");
    found.map(|entry| entry.meaning).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_under_a_heading_is_an_entry() {
        let lines = TEXT.lines().skip_while(|line| !line.starts_with("## "));
        let written = lines.filter(|line| !line.is_empty() && !line.starts_with("## ")).count();
        assert_eq!(sections().flat_map(|(_, entries)| entries).count(), written);
    }
}
