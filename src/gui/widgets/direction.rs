//! Right-to-left text. egui shapes each word properly, but sets the words from left to right.

use std::borrow::Cow;

use unicode_bidi::{Level, ParagraphBidiInfo};

/// One line, with its words in the order that they must be drawn in.
pub fn in_drawing_order(line: &str) -> Cow<'_, str> {
    if line.is_ascii() {
        return line.into();
    }
    let info = ParagraphBidiInfo::new(line, Some(Level::ltr()));
    if !info.has_rtl() {
        return line.into();
    }
    let (levels, runs) = info.visual_runs(0..line.len());
    let drawn = runs.into_iter().map(|run| match levels[run.start].is_rtl() {
        true => line[run].rsplit(' ').collect::<Vec<_>>().join(" "),
        false => line[run].into(),
    });
    drawn.collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_right_to_left_words_change_places() {
        let (first, second) = ("\u{5DB}\u{5E8}\u{5D8}\u{5D9}\u{5E1}", "\u{5DE}\u{5E1}\u{5DA}");
        assert_eq!(in_drawing_order(&format!("GPU {first} {second} 30")), format!("GPU 30 {second} {first}"));
        assert_eq!(in_drawing_order("Gerät 显卡 2"), "Gerät 显卡 2");
    }
}
