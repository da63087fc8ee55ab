//! What could be typed at a cursor: a name, a sign, a value, or the word that joins two conditions.

use std::collections::HashSet;
use std::ops::Range;

use super::Vocabulary;
use super::comparison::example;
use super::parse::LONGEST;
use super::tokens::{Kind, Token, tokens};
use super::vocabulary::{Meaning, Subject};
use crate::catalog::Prop;
use crate::catalog::vendors::VENDORS;
use crate::profile::Class;
use crate::text::bare_name;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The word at the cursor, which a candidate replaces. It is empty where no word has been started.
    pub span: Range<usize>,
    /// The best come first. There may be hundreds.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub text: String,
    /// A sentence on what it means, or nothing.
    pub help: &'static str,
}

impl Completions {
    /// The query with a candidate and a blank put in, and the cursor after them.
    pub fn accept(&self, query: &str, candidate: &Candidate) -> (String, usize) {
        let (before, after) = (query.get(..self.span.start), query.get(self.span.end..));
        let start = format!("{}{} ", before.unwrap_or_default(), candidate.text);
        (format!("{start}{}", after.unwrap_or_default().trim_start()), start.len())
    }
}

fn candidate(text: &str, help: &'static str) -> Candidate {
    Candidate { text: text.into(), help }
}

impl Vocabulary {
    /// `cursor` counts bytes.
    pub fn complete(&self, query: &str, cursor: usize) -> Completions {
        let cursor = query.floor_char_boundary(cursor);
        let tokens = if query.len() <= LONGEST { tokens(query) } else { return Completions::default() };
        let mut before = &tokens[..tokens.partition_point(|token| token.span.start < cursor)];
        let mut span = cursor..cursor;
        if let Some((last, earlier)) = before.split_last().filter(|(last, _)| cursor <= last.span.end) {
            match last.kind {
                Kind::Quoted | Kind::Unclosed | Kind::Close => {
                    return Completions { span, candidates: Vec::new() };
                }
                // A keyword may be the start of a name, as `or` is of `order`.
                _ if last.kind == Kind::Word || last.text.starts_with(char::is_alphabetic) => {
                    (span, before) = (last.span.clone(), earlier);
                }
                _ => {}
            }
        }
        let typed = bare_name(&query[span.start..cursor]);
        let mut seen = HashSet::new();
        let mut ranked: Vec<(bool, bool, Candidate)> = (self.fitting(before).into_iter())
            .filter_map(|it| {
                let name = bare_name(&it.text);
                let at = name.find(&typed).filter(|at| *at == 0 || typed.len() > 1)?;
                seen.insert(it.text.clone()).then_some((name != typed, at > 0, it))
            })
            .collect();
        ranked.sort_by_key(|(is_longer, is_inside, _)| (*is_longer && !typed.is_empty(), *is_inside));
        Completions { span, candidates: ranked.into_iter().map(|(.., it)| it).collect() }
    }

    /// All that may follow these tokens.
    fn fitting(&self, before: &[Token]) -> Vec<Candidate> {
        let joints = || vec![candidate("and", "Both must hold."), candidate("or", "One must hold.")];
        let Some((last, earlier)) = before.split_last() else { return self.names() };
        match last.kind {
            Kind::And | Kind::Or | Kind::Not | Kind::Open => self.names(),
            Kind::Compare(_) => self.subject(earlier, true).map(|it| self.values(it)).unwrap_or_default(),
            Kind::Word if let Some(subject) = self.subject(before, false) => {
                example(subject).split(' ').take(1).map(|sign| candidate(sign, "")).collect()
            }
            _ => joints(),
        }
    }

    fn names(&self) -> Vec<Candidate> {
        let names = self.terms().map(|term| Candidate { text: term.name, help: term.help });
        names.chain([candidate("not", "What follows must be known not to hold.")]).collect()
    }

    /// What the words at the end of these tokens name, if it can be compared.
    fn subject(&self, tokens: &[Token], is_compared: bool) -> Option<Subject> {
        let words = tokens.rsplit(|token| token.kind != Kind::Word).next()?;
        let phrase = words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
        if let Meaning::Compared(subject) = self.find(&phrase, is_compared)?.meaning {
            Some(subject)
        } else {
            None
        }
    }

    fn values(&self, subject: Subject) -> Vec<Candidate> {
        match subject {
            Subject::Vendor => VENDORS.iter().map(|(_, name)| candidate(name, "")).collect(),
            Subject::Class => Class::all().map(|class| candidate(&class.to_string(), "")).collect(),
            Subject::Property(Prop::CL_DEVICE_EXTENSIONS) => {
                self.names().into_iter().filter(|name| name.text.starts_with("cl_")).collect()
            }
            Subject::Property(prop) if let Some(names) = prop.kind.names() => {
                names.0.iter().map(|named| candidate(named.name, named.label)).collect()
            }
            _ => Vec::new(),
        }
    }
}
