//! Reads JSON and Python literals that a strict parser refuses: cut short, with repeated keys, unquoted
//! values, stray commas or a driver's log messages in between.

use std::borrow::Cow;

use super::Error;
use super::scan::{LineCounter, error_length};
use crate::text::parse_integer;

pub const DEPTH_LIMIT: usize = 64;

pub struct Node<'a> {
    pub shape: Shape<'a>,
    pub start: usize,
    pub end: usize,
    /// The text ended before this value did.
    pub cut: bool,
}

pub enum Shape<'a> {
    /// A string's content, or anything unquoted.
    Scalar(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

/// One member of an object. Stray text between members becomes a member with no key.
pub struct Member<'a> {
    pub key: Option<Cow<'a, str>>,
    pub start: usize,
    pub value: Node<'a>,
}

impl<'a> Node<'a> {
    pub fn scalar(&self) -> Option<&str> {
        if let Shape::Scalar(text) = &self.shape { Some(text) } else { None }
    }

    /// The scalar's text, unless it was cut short.
    pub fn text(&self) -> Option<&str> {
        self.scalar().filter(|_| !self.cut)
    }

    pub fn integer(&self) -> Option<u64> {
        parse_integer(self.text()?)
    }

    pub fn items(&self) -> &[Self] {
        if let Shape::List(items) = &self.shape { items } else { &[] }
    }

    pub fn members(&self) -> &[Member<'a>] {
        if let Shape::Object(members) = &self.shape { members } else { &[] }
    }

    /// The members that have a key.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.members().iter().filter_map(|member| Some((member.key.as_deref()?.trim(), &member.value)))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    /// The items of the list under `key`.
    pub fn list(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }
}

/// Reads the one value that starts at `start`.
pub fn parse(text: &str, start: usize) -> Result<Node<'_>, Error> {
    Parser { text, at: start }.value(0)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next byte that is not a blank or one of `skipped`.
    fn peek(&mut self, skipped: &[u8]) -> Option<u8> {
        self.at += self
            .rest()
            .bytes()
            .take_while(|byte| byte.is_ascii_whitespace() || skipped.contains(byte))
            .count();
        self.rest().bytes().next()
    }

    fn value(&mut self, depth: usize) -> Result<Node<'a>, Error> {
        if depth > DEPTH_LIMIT {
            return Err(Error::TooDeep { line: LineCounter::new(self.text).at(self.at) });
        }
        let (first, start) = (self.peek(b""), self.at);
        let (shape, cut) = match first {
            Some(b'{') => self.object(depth)?,
            Some(b'[') => self.list(depth)?,
            Some(quote @ (b'"' | b'\'')) => {
                let (text, cut) = self.string(quote);
                (Shape::Scalar(text), cut)
            }
            _ => self.unquoted(&[',', '}', ']', '\n']),
        };
        Ok(Node { shape, start, end: self.at, cut })
    }

    fn object(&mut self, depth: usize) -> Result<(Shape<'a>, bool), Error> {
        self.at += 1;
        let mut members = Vec::new();
        while let Some(next) = self.peek(b",") {
            let start = self.at;
            let (shape, cut) = match next {
                b'}' => {
                    self.at += 1;
                    return Ok((Shape::Object(members), false));
                }
                b'"' | b'\'' => {
                    let (key, cut) = self.string(next);
                    if self.peek(b"") == Some(b':') {
                        self.at += 1;
                        members.push(Member { key: Some(key), start, value: self.value(depth + 1)? });
                        continue;
                    }
                    (Shape::Scalar(key), cut)
                }
                b'{' => {
                    members.push(Member { key: None, start, value: self.value(depth + 1)? });
                    continue;
                }
                _ => self.unquoted(&['"', '}', '\n']),
            };
            members.push(Member { key: None, start, value: Node { shape, start, end: self.at, cut } });
        }
        Ok((Shape::Object(members), true))
    }

    fn list(&mut self, depth: usize) -> Result<(Shape<'a>, bool), Error> {
        self.at += 1;
        let mut items = Vec::new();
        while let Some(next) = self.peek(b",") {
            // A brace here closes the object around a list that lost its bracket.
            if matches!(next, b']' | b'}') {
                self.at += usize::from(next == b']');
                return Ok((Shape::List(items), false));
            }
            items.push(self.value(depth + 1)?);
        }
        Ok((Shape::List(items), true))
    }

    fn unquoted(&mut self, ends: &[char]) -> (Shape<'a>, bool) {
        let rest = self.rest();
        let length = error_length(rest).or_else(|| rest.find(ends));
        self.at += length.unwrap_or(rest.len());
        let text = rest[..length.unwrap_or(rest.len())].trim_end();
        (Shape::Scalar(text.into()), length.is_none() || text.ends_with('$'))
    }

    fn string(&mut self, quote: u8) -> (Cow<'a, str>, bool) {
        let (start, bytes) = (self.at + 1, self.text.as_bytes());
        let (mut end, mut escaped) = (start, false);
        let cut = loop {
            match bytes.get(end..).and_then(|rest| memchr::memchr2(quote, b'\\', rest)) {
                Some(found) if bytes[end + found] == quote => {
                    end += found;
                    break false;
                }
                Some(found) => (end, escaped) = (end + found + 2, true),
                None => {
                    end = bytes.len();
                    break true;
                }
            }
        };
        // A string that was clipped lost its closing quote, and the one that was found opens the next.
        let ends = self.text[start..end].match_indices('\n').map(|(at, _)| start + at);
        let clipped = ends.into_iter().find(|at| bytes[at - 1] == b'$' || bytes[at + 1..].starts_with(b"  "));
        let (end, cut) = clipped.map_or((end, cut), |end| (end, true));
        self.at = end + usize::from(!cut);
        let content = &self.text[start..end];
        let unescaped = || {
            let as_json = serde_json::from_str(&format!("\"{content}\""));
            as_json
                .unwrap_or_else(|_| content.replace("\\'", "'").replace("\\\"", "\"").replace("\\\\", "\\"))
        };
        (if escaped { unescaped().into() } else { content.into() }, cut || content.trim().contains('\n'))
    }
}
