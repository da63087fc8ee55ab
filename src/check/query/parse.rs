//! The grammar of a query. `not` binds before `and`, and `and` before `or`.

use std::ops::Range;

use super::comparison::{self, Comparison};
use super::mistake::quoted;
use super::tokens::{Kind, Operator, Token, as_value, tokens};
use super::vocabulary::{Meaning, Subject, Term, extension_term};
use super::{Mistake, Vocabulary};
use crate::catalog::{self, Prop};
use crate::check::needs::{Condition, Rule, Test};
use crate::profile::Value;
use crate::text::printable;

pub(super) const EVERY_DEVICE: &str = "all";
/// In bytes.
pub(super) const LONGEST: usize = 4096;
/// Of brackets and `not`. A bracket can add two levels to a needs file, which may have 32.
pub(super) const DEEPEST: usize = 14;

const EXAMPLE: &str = "such as fp64, gpu or memory >= 8 GiB";

/// A condition with its text in the usual spelling.
pub(super) enum Expression {
    Single(Condition, String),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Expression {
    fn condition(&self) -> Condition {
        match self {
            Self::Single(condition, _) => condition.clone(),
            Self::Not(part) => Condition::Not(part.condition().into()),
            Self::All(parts) => Condition::All(parts.iter().map(Self::condition).collect()),
            Self::Any(parts) => Condition::Any(parts.iter().map(Self::condition).collect()),
        }
    }

    fn text(&self, is_nested: bool) -> String {
        let (parts, word) = match self {
            Self::Single(_, text) => return printable(text).into(),
            Self::Not(part) => return format!("not {}", part.text(true)),
            Self::All(parts) => (parts, " and "),
            Self::Any(parts) => (parts, " or "),
        };
        let text = parts.iter().map(|part| part.text(true)).collect::<Vec<_>>().join(word);
        if is_nested { format!("({text})") } else { text }
    }

    fn conjuncts(self) -> Vec<Self> {
        if let Self::All(parts) = self {
            parts.into_iter().flat_map(Self::conjuncts).collect()
        } else {
            vec![self]
        }
    }
}

pub(super) fn rules(query: &str, vocabulary: &Vocabulary) -> Result<Vec<Rule>, Mistake> {
    if query.len() > LONGEST {
        let message = format!("the query is longer than {LONGEST} bytes; a needs file holds more");
        return Err(Mistake::new(query.floor_char_boundary(LONGEST)..query.len(), message));
    }
    if query.trim().eq_ignore_ascii_case(EVERY_DEVICE) {
        return Ok(Vec::new());
    }
    let tokens = tokens(query);
    if let Some(token) = tokens.last().filter(|token| token.kind == Kind::Unclosed) {
        let typed = &query[token.span.clone()];
        let closed = typed.chars().chain(typed.chars().next()).collect::<String>();
        return Err(Mistake::new(token.span.clone(), "this quote is not closed").mended_by(closed));
    }
    let mut parser = Parser { query, vocabulary, rest: &tokens };
    let whole = parser.any(0)?;
    if let Some(token) = parser.rest.first() {
        return Err(parser.stray(token));
    }
    let parts = whole.conjuncts();
    let rule =
        |part: &Expression| Rule { label: Some(part.text(parts.len() > 1)), ..part.condition().into() };
    Ok(parts.iter().map(rule).collect())
}

struct Parser<'a> {
    query: &'a str,
    vocabulary: &'a Vocabulary,
    rest: &'a [Token<'a>],
}

fn span_of(words: &[Token]) -> Range<usize> {
    words[0].span.start..words[words.len() - 1].span.end
}

fn phrase(words: &[Token]) -> String {
    words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")
}

impl<'a> Parser<'a> {
    fn take(&mut self, kind: Kind) -> Option<&'a Token<'a>> {
        let (first, rest) = self.rest.split_first().filter(|(first, _)| first.kind == kind)?;
        self.rest = rest;
        Some(first)
    }

    fn words(&mut self) -> &'a [Token<'a>] {
        let words;
        (words, self.rest) =
            self.rest.split_at(self.rest.iter().take_while(|it| it.kind == Kind::Word).count());
        words
    }

    /// The next token's place, or the end.
    fn here(&self) -> Range<usize> {
        self.rest.first().map_or(self.query.len()..self.query.len(), |token| token.span.clone())
    }

    fn any(&mut self, depth: usize) -> Result<Expression, Mistake> {
        let mut parts = vec![self.all(depth)?];
        while self.take(Kind::Or).is_some() {
            parts.push(self.all(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Expression::Any(parts) })
    }

    fn all(&mut self, depth: usize) -> Result<Expression, Mistake> {
        let mut parts = vec![self.one(depth)?];
        while let Some(joint) = self.take(Kind::And) {
            if joint.text == "," {
                self.take(Kind::And);
            }
            parts.push(self.one(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Expression::All(parts) })
    }

    fn one(&mut self, depth: usize) -> Result<Expression, Mistake> {
        let here = self.here();
        if depth > DEEPEST {
            return Err(Mistake::new(here, format!("brackets and nots are nested more than {DEEPEST} deep")));
        }
        if self.take(Kind::Not).is_some() {
            return Ok(Expression::Not(self.one(depth + 1)?.into()));
        }
        if self.take(Kind::Open).is_some() {
            let inside = self.any(depth + 1)?;
            return match (self.take(Kind::Close), self.rest.first()) {
                (Some(_), _) => Ok(inside),
                (None, Some(token)) => Err(self.stray(token)),
                (None, None) => Err(Mistake::new(here, "this bracket is not closed")),
            };
        }
        if let Some(text) = self.take(Kind::Quoted) {
            let (name, subject, operator) = ("name", Subject::Name, Operator::Is);
            let (operator_span, value_span) = (here.clone(), here);
            return Comparison { name, subject, operator, operator_span, value: text.text, value_span }
                .read();
        }
        // As in `has fp64` and `is gpu`.
        self.take(Kind::Compare(Operator::Has)).or_else(|| self.take(Kind::Compare(Operator::Is)));
        match self.words() {
            [] if here.is_empty() => Err(Mistake::new(here, format!("a condition is missing, {EXAMPLE}"))),
            [] => {
                let before = quoted(&self.query[here.clone()]);
                Err(Mistake::new(here, format!("a condition is missing at {before}, {EXAMPLE}")))
            }
            words => self.named(words),
        }
    }

    /// A token that follows a whole condition, and does not join it to another.
    fn stray(&self, token: &Token) -> Mistake {
        let (span, typed) = (token.span.clone(), &self.query[token.span.clone()]);
        match token.kind {
            Kind::Close => Mistake::new(span, "this bracket was never opened").mended_by(""),
            Kind::Compare(_) => Mistake::new(span, "one comparison follows another; join them with \"and\""),
            _ => Mistake::new(span, format!("\"and\" or \"or\" is missing before {}", quoted(typed)))
                .mended_by(format!("and {typed}")),
        }
    }

    fn operator(&mut self) -> Option<(Operator, Range<usize>)> {
        let Token { kind: Kind::Compare(operator), span, .. } = self.rest.first()? else { return None };
        self.rest = &self.rest[1..];
        let negation = (*operator == Operator::Is).then(|| self.take(Kind::Not)).flatten();
        Some(negation.map_or((*operator, span.clone()), |not| (Operator::IsNot, span.start..not.span.end)))
    }

    fn named(&mut self, words: &'a [Token<'a>]) -> Result<Expression, Mistake> {
        // Hyphens in a name do not count, but a search engine reads this one as "not".
        if words[0].text.starts_with('-') {
            let (start, message) = (words[0].span.start, "a condition is negated with \"not\"");
            return Err(Mistake::new(start..start + 1, message).mended_by("not "));
        }
        let operator = self.operator();
        let Term { name, meaning, .. } = match self.vocabulary.find(&phrase(words), operator.is_some()) {
            Some(term) => term,
            None => self.unlisted(words, operator.is_some())?,
        };
        let Some((operator, operator_span)) = operator else {
            let condition = match meaning {
                Meaning::Holds(condition) => condition,
                Meaning::Compared(Subject::Property(prop)) if matches!(prop.kind, catalog::Kind::Bool) => {
                    Condition::Property(prop, Test::Is(Value::Bool(true)))
                }
                Meaning::Compared(subject) => {
                    let example = comparison::example(subject);
                    let message = format!("{name} needs a comparison, as in {name} {example}");
                    return Err(Mistake::new(span_of(words), message));
                }
            };
            return Ok(Expression::Single(condition, name));
        };
        let (value, value_span) = match (self.words(), self.here()) {
            ([], here) => {
                self.take(Kind::Quoted).map_or((String::new(), here), |it| (it.text.into(), it.span.clone()))
            }
            (words, _) => {
                self.check_end(&meaning, words)?;
                (phrase(words), span_of(words))
            }
        };
        let value = match meaning {
            Meaning::Compared(Subject::Property(Prop::CL_DEVICE_EXTENSIONS)) => {
                self.vocabulary.as_listed(value)
            }
            _ => value,
        };
        // `fp64 = yes` asks for the badge, and `fp64 > 1 TFLOPS` for the figure.
        let alone = self.vocabulary.find(&name, false).map(|term| (term.name, term.meaning));
        let wanted =
            crate::json::parse_boolean(&value).filter(|_| matches!(operator, Operator::Is | Operator::IsNot));
        match (meaning, alone, wanted) {
            (_, Some((name, Meaning::Holds(condition))), Some(wanted)) => {
                let single = Expression::Single(condition, name);
                Ok(if wanted == (operator == Operator::Is) { single } else { Expression::Not(single.into()) })
            }
            (Meaning::Compared(subject), ..) => {
                Comparison { name: &name, subject, operator, operator_span, value: &value, value_span }.read()
            }
            (Meaning::Holds(_), ..) => {
                let message = format!("{name} is there or not, and cannot be compared");
                Err(Mistake::new(operator_span.start..value_span.end, message).mended_by(""))
            }
        }
    }

    /// An amount ends with its unit, and no vendor is called `amd fp64`, so a name after the first word starts
    /// the next condition. A device's name may hold any word.
    fn check_end(&self, meaning: &Meaning, value: &[Token]) -> Result<(), Mistake> {
        let is_short = match meaning {
            Meaning::Compared(Subject::Vendor | Subject::Class | Subject::Figure(_)) => true,
            Meaning::Compared(Subject::Property(_)) => {
                value[0].text.starts_with(|c: char| c.is_ascii_digit())
            }
            _ => false,
        };
        let next = (1..value.len().min(4)).find(|index| is_short && self.is_name(&value[*index..=*index]));
        next.map_or(Ok(()), |index| Err(self.stray(&value[index])))
    }

    /// Words that are no known name. They may still be an extension that is newer than the catalogue.
    fn unlisted(&self, words: &[Token], is_compared: bool) -> Result<Term, Mistake> {
        let (typed, span) = (phrase(words), span_of(words));
        let is_split = |rest: &[Token]| {
            rest[rest.len() - 1].text.starts_with(|c: char| c.is_ascii_digit())
                || self.is_name(rest)
                || self.vocabulary.nearest(&typed, is_compared).is_none()
        };
        if words.len() > 1 && is_split(&words[1..]) {
            // No name has more words than this.
            let known = (1..words.len().min(8)).rev().find(|count| self.is_name(&words[..*count]));
            if let Some(count) = known {
                return Err(self.after_name(&words[..count], &words[count..]));
            }
        }
        let mistake = Mistake::new(span, format!("{} is not a name that a query knows", quoted(&typed)));
        let lower = typed.to_ascii_lowercase();
        let is_identifier = !is_compared && typed.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let starts = |starts: &[&str]| is_identifier && starts.iter().any(|start| lower.starts_with(start));
        let is_extension = starts(&["cl_", "cles_"])
            && !starts(&["cl_device_", "cl_platform_", "cl_driver_", "cl_kernel_"])
            && typed.split('_').filter(|part| !part.is_empty()).count() > 2;
        match self.vocabulary.nearest(&typed, is_compared) {
            _ if starts(&["__opencl_c_"]) => {
                let test = Test::Has(Value::Words(vec![lower.clone()]));
                let meaning = Meaning::Holds(Condition::Property(Prop::CL_DEVICE_OPENCL_C_FEATURES, test));
                Ok(Term { name: lower, help: "", meaning })
            }
            Some(near) if is_extension => {
                let mut mistake = mistake.did_you_mean(&near);
                mistake.message += &format!(" If not, write: extensions has {typed}");
                Err(mistake)
            }
            Some(near) => Err(mistake.did_you_mean(&near)),
            None if is_extension => Ok(extension_term(&self.vocabulary.as_listed(typed))),
            None if is_compared || lower.starts_with("cl_") => Err(Mistake::new(
                mistake.span,
                mistake.message + "; `clscope properties` lists the properties",
            )),
            None => Err(mistake.did_you_mean(&format!("name = {}", as_value(&typed)))),
        }
    }

    fn is_name(&self, words: &[Token]) -> bool {
        self.vocabulary.find(&phrase(words), false).is_some()
    }

    /// A name is followed by more words, as in `opencl 2.0` or `gpu fp64`.
    fn after_name(&self, name: &[Token], more: &[Token]) -> Mistake {
        let next = &more[0];
        let joint =
            ["and", "or"].into_iter().find(|it| strsim::osa_distance(it, &next.text.to_lowercase()) == 1);
        match (self.vocabulary.find(&phrase(name), !self.is_name(&more[..1])), joint) {
            (_, Some(joint)) if more.len() > 1 && !self.is_name(&more[..1]) => {
                Mistake::new(next.span.clone(), format!("{} does not join conditions", quoted(next.text)))
                    .did_you_mean(joint)
            }
            (Some(Term { meaning: Meaning::Compared(subject), name: usual, .. }), _) => {
                let example = comparison::example(subject);
                let sign = example.split(' ').next().unwrap_or_default();
                Mistake::new(span_of(name).start..span_of(more).end, format!("{usual} needs a comparison"))
                    .did_you_mean(&format!("{usual} {sign} {}", phrase(more)))
            }
            _ => self.stray(next),
        }
    }
}
