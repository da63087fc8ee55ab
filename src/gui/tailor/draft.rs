//! A tailoring set as it is being typed, which may hold text that is not valid yet.

use crate::json::Extra;
use crate::profile::Class;
use crate::tailor::{Action, Condition, Field, Override, Rule, Selector, TailoringSet};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub name: String,
    pub rules: Vec<RuleDraft>,
    extra: Extra,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RuleDraft {
    /// Stays with the rule as it moves, so that its widgets keep their state.
    pub key: u64,
    pub class: Option<Class>,
    pub conditions: Vec<(Condition, String)>,
    pub enabled: bool,
    pub action: Action,
    pub fields: Vec<FieldDraft>,
    extra: Extra,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldDraft {
    pub field: Field,
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Unchanged,
    Typed(String),
    /// From a file or a picker, and never put through text, which could lose something.
    Chosen(Override),
}

impl From<TailoringSet> for Draft {
    fn from(set: TailoringSet) -> Self {
        let mut draft = Self { name: set.name.unwrap_or_default(), rules: Vec::new(), extra: set.extra };
        set.rules.into_iter().for_each(|rule| draft.add(rule));
        draft
    }
}

impl Draft {
    pub fn add(&mut self, rule: Rule) {
        let key = self.rules.iter().map(|rule| rule.key + 1).max().unwrap_or(0);
        let chosen = |change: Override| FieldDraft { field: change.field(), entry: Entry::Chosen(change) };
        let mut fields: Vec<FieldDraft> = rule.overrides.into_iter().map(chosen).collect();
        // Every rule offers the two fields that are tailored most.
        for field in [Field::Type, Field::ID] {
            if fields.iter().all(|present| present.field.prop() != field.prop()) {
                fields.insert(0, FieldDraft { field, entry: Entry::Unchanged });
            }
        }
        let conditions =
            Condition::ALL.iter().filter_map(|it| Some((*it, rule.selector.typed(*it)?))).collect();
        let (class, action, extra) = (rule.selector.class, rule.action, rule.extra);
        self.rules.push(RuleDraft { key, enabled: rule.enabled, class, conditions, action, fields, extra });
    }

    /// The set, without whatever is faulty.
    pub fn to_set(&self) -> TailoringSet {
        TailoringSet {
            name: Some(self.name.clone()).filter(|name| !name.is_empty()),
            rules: self.rules.iter().map(RuleDraft::to_rule).collect(),
            extra: self.extra.clone(),
        }
    }

    pub fn is_faulty(&self) -> bool {
        self.rules.iter().any(RuleDraft::is_faulty)
    }
}

impl RuleDraft {
    pub fn selector(&self) -> Option<Selector> {
        let mut selector = Selector { class: self.class, ..Selector::default() };
        self.conditions.iter().try_for_each(|(condition, text)| selector.require(*condition, text)).ok()?;
        Some(selector)
    }

    pub fn is_faulty(&self) -> bool {
        self.selector().is_none() || self.fields_in_use().any(|field| field.value().is_err())
    }

    /// A rule that hides keeps its fields, in case the user changes it back.
    fn fields_in_use(&self) -> impl Iterator<Item = &FieldDraft> {
        self.fields.iter().filter(|_| self.action != Action::Hide)
    }

    /// With a faulty match it does nothing, but keeps its place, so that the rules keep their numbers.
    fn to_rule(&self) -> Rule {
        let Some(selector) = self.selector() else { return Rule::default() };
        let overrides = self.fields_in_use().filter_map(|field| field.value().ok()?).collect();
        Rule { enabled: self.enabled, selector, action: self.action, overrides, extra: self.extra.clone() }
    }
}

impl FieldDraft {
    pub fn value(&self) -> Result<Option<Override>, String> {
        match &self.entry {
            Entry::Unchanged => Ok(None),
            Entry::Typed(text) if text.trim().is_empty() => Ok(None),
            Entry::Typed(text) => self.field.parse(text).map(Some),
            Entry::Chosen(change) => Ok(Some(change.clone())),
        }
    }

    pub fn text(&self) -> String {
        match &self.entry {
            Entry::Unchanged => String::new(),
            Entry::Typed(text) => text.clone(),
            Entry::Chosen(change) => change.typed(),
        }
    }

    pub fn is_always_offered(&self) -> bool {
        [Field::ID, Field::Type].contains(&self.field)
    }

    pub fn label(&self) -> &'static str {
        if self.is_always_offered() { self.field.key() } else { self.field.prop().label }
    }
}
