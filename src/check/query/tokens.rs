//! Splits a query into words, quoted texts and signs. Any text can be split, so this never fails.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    AtLeast,
    AtMost,
    Above,
    Below,
    Is,
    IsNot,
    Has,
    Contains,
}

impl Operator {
    pub(super) fn sign(self) -> &'static str {
        match self {
            Self::AtLeast => ">=",
            Self::AtMost => "<=",
            Self::Above => ">",
            Self::Below => "<",
            Self::Is => "=",
            Self::IsNot => "!=",
            Self::Has => "has",
            Self::Contains => "contains",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Quoted,
    /// A quote that runs to the end of the query.
    Unclosed,
    Compare(Operator),
    And,
    Or,
    Not,
    Open,
    Close,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub span: Range<usize>,
    /// Without its quotes.
    pub text: &'a str,
}

/// A sign stands before any that it starts with.
#[rustfmt::skip]
const SPELLINGS: &[(&[&str], Kind)] = &[
    (&[">=", "=>", "≥", "⩾"], Kind::Compare(Operator::AtLeast)),
    (&["<=", "=<", "≤", "⩽"], Kind::Compare(Operator::AtMost)),
    (&["!=", "<>", "≠"], Kind::Compare(Operator::IsNot)),
    (&[">"], Kind::Compare(Operator::Above)),
    (&["<"], Kind::Compare(Operator::Below)),
    (&["==", "=", ":", "is"], Kind::Compare(Operator::Is)),
    (&["has"], Kind::Compare(Operator::Has)),
    (&["~", "contains"], Kind::Compare(Operator::Contains)),
    (&["&&", "&", ",", "and"], Kind::And),
    (&["||", "|", "or"], Kind::Or),
    (&["!", "not"], Kind::Not),
    (&["(", "["], Kind::Open),
    (&[")", "]"], Kind::Close),
];

/// Word processors and chat programs curl the quotes of a pasted query.
const QUOTES: [&[char]; 2] = [&['"', '“', '”'], &['\'', '‘', '’']];

fn spellings() -> impl Iterator<Item = (&'static str, Kind)> {
    SPELLINGS.iter().flat_map(|(spellings, kind)| spellings.iter().map(|spelling| (*spelling, *kind)))
}

fn sign(rest: &str) -> Option<(&'static str, Kind)> {
    spellings().find(|(sign, _)| !sign.starts_with(char::is_alphabetic) && rest.starts_with(sign))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn word_length(rest: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let ends = |(at, c): &(usize, char)| {
        let (before, after) = (&rest[..*at], &rest[at + c.len_utf8()..]);
        // As in 16,384 and 0000:03:00.0.
        let is_in_number =
            matches!(c, ',' | ':') && before.starts_with(is_digit) && after.starts_with(is_digit);
        !is_in_number && (is_blank(*c) || QUOTES[0].contains(c) || sign(&rest[*at..]).is_some())
    };
    rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)
}

/// The first token's kind, its text and its length.
fn first(rest: &str) -> (Kind, &str, usize) {
    if let Some((quotes, inside)) = QUOTES.iter().find_map(|it| Some((*it, rest.strip_prefix(*it)?))) {
        return match inside.split_once(quotes) {
            Some((text, after)) => (Kind::Quoted, text, rest.len() - after.len()),
            None => (Kind::Unclosed, inside, rest.len()),
        };
    }
    let (text, kind) = sign(rest).unwrap_or_else(|| {
        let word = &rest[..word_length(rest)];
        let keyword = spellings().find(|(keyword, _)| keyword.eq_ignore_ascii_case(word));
        (word, keyword.map_or(Kind::Word, |(_, kind)| kind))
    });
    (kind, text, text.len())
}

pub(super) fn tokens(query: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = query.trim_start_matches(is_blank);
    while !rest.is_empty() {
        let (start, (kind, text, length)) = (query.len() - rest.len(), first(rest));
        tokens.push(Token { kind, span: start..start + length, text });
        rest = rest[length..].trim_start_matches(is_blank);
    }
    tokens
}

/// A text as a query would hold it: in quotes, unless it is one plain word.
pub(super) fn as_value(text: &str) -> String {
    match &tokens(text)[..] {
        [token] if token.kind == Kind::Word && token.text == text => text.into(),
        _ if text.contains(QUOTES[0]) && !text.contains(QUOTES[1]) => format!("'{text}'"),
        _ => format!("\"{text}\""),
    }
}
