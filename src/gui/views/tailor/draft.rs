//! A [`Draft`] is a tailoring set as it is being typed. It may hold text that is not valid yet, which is
//! left out when it is turned into a set.

use crate::catalog::{Kind, Prop};
use crate::json::{Document, Extra};
use crate::profile::{Certainty, Class, Located, Value};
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
    /// A value from a file or a picker. It is not turned into text and back, which could change it.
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
        for (place, field) in [Field::ID, Field::Type].into_iter().enumerate() {
            if fields.iter().all(|present| present.field.prop() != field.prop()) {
                fields.insert(place, FieldDraft { field, entry: Entry::Unchanged });
            }
        }
        let conditions =
            Condition::ALL.iter().filter_map(|it| Some((*it, rule.selector.typed(*it)?))).collect();
        let (class, action, extra) = (rule.selector.class, rule.action, rule.extra);
        self.rules.push(RuleDraft { key, enabled: rule.enabled, class, conditions, action, fields, extra });
    }

    /// The last working rule with this match, or a new one. A later rule that `overrules` it calls for a new one too.
    fn rule_matching(
        &mut self,
        selector: Selector,
        action: Action,
        overrules: impl Fn(&RuleDraft, &Selector) -> bool,
    ) -> &mut RuleDraft {
        let working =
            |rule: &RuleDraft| rule.selector().filter(|_| rule.enabled && rule.action != Action::Hide);
        let last = self
            .rules
            .iter()
            .rposition(|rule| working(rule).is_some_and(|it| it == selector || overrules(rule, &it)));
        let own = last.filter(|index| self.rules[*index].selector().as_ref() == Some(&selector));
        let index = own.unwrap_or(self.rules.len());
        if own.is_none() {
            self.add(Rule { selector, action, ..Rule::default() });
        }
        &mut self.rules[index]
    }

    /// The rule that has the last word on these properties of this device, and on no other model's.
    pub fn rule_for(&mut self, at: Located, props: &[Prop]) -> &mut RuleDraft {
        let sets_one = |it: &FieldDraft| it.entry != Entry::Unchanged && props.contains(&it.field.prop());
        self.rule_matching(Selector::for_device(at), Action::Set, |rule, selector| {
            selector.matches(at) && (rule.action == Action::Init || rule.fields.iter().any(sets_one))
        })
    }

    /// Sets the ID in the rule for this class. If there is no such rule, adds one with `action`.
    pub fn give_id(&mut self, class: Class, id: u64, action: Action) {
        let is_new = |rule: &RuleDraft| rule.fields.iter().all(|field| field.entry == Entry::Unchanged);
        let rule = self.rule_matching(Selector::for_class(class), action, |_, _| false);
        let plans = rule.action == Action::Init && is_new(rule);
        for field in &mut rule.fields {
            match field.field {
                Field::ID => field.entry = Entry::Typed(id.to_string()),
                Field::Type if plans => field.entry = Entry::Chosen(Override::Type(class)),
                _ => {}
            }
        }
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
    /// Makes sure that there is a field for `prop`, which starts from the device's value.
    pub fn offer(&mut self, prop: Prop, device: Option<Located>) -> Field {
        if let Some(present) = self.fields.iter().find(|present| present.field.prop() == prop) {
            return present.field;
        }
        // Word lists start empty, since they are edited with additions and removals. So do uncertain values,
        // which an override would make look certain.
        let own = device
            .filter(|at| at.record(prop).certainty(prop) == Some(Certainty::Exact))
            .and_then(|at| at.record(prop).value(prop))
            .filter(|value| !matches!(value, Value::Words(_)));
        let entry = own.map_or(Entry::Unchanged, |value| Entry::Chosen(Override::Value(prop, value.clone())));
        self.fields.push(FieldDraft { field: Field::Property(prop), entry });
        Field::Property(prop)
    }

    pub fn reset(&mut self) {
        self.fields.retain(FieldDraft::is_always_offered);
        self.fields.iter_mut().for_each(|field| field.entry = Entry::Unchanged);
        self.action = Action::Set;
    }

    pub fn selector(&self) -> Option<Selector> {
        let (selector, is_whole) = self.valid_part_of_selector();
        is_whole.then_some(selector)
    }

    fn valid_part_of_selector(&self) -> (Selector, bool) {
        let mut selector = Selector { class: self.class, ..Selector::default() };
        let faults = self
            .conditions
            .iter()
            .filter(|(condition, text)| selector.require(*condition, text).is_err())
            .count();
        (selector, faults == 0)
    }

    pub fn is_faulty(&self) -> bool {
        self.selector().is_none() || self.fields_in_use().any(|field| field.value().is_err())
    }

    /// A rule that hides keeps its fields, in case the user changes it back.
    fn fields_in_use(&self) -> impl Iterator<Item = &FieldDraft> {
        self.fields.iter().filter(|_| self.action != Action::Hide)
    }

    /// A rule with a faulty match is switched off, but keeps its place and its fields.
    fn to_rule(&self) -> Rule {
        let (selector, is_whole) = self.valid_part_of_selector();
        let overrides = self.fields_in_use().filter_map(|field| field.value().ok()?).collect();
        Rule {
            enabled: self.enabled && is_whole,
            selector,
            action: self.action,
            overrides,
            extra: self.extra.clone(),
        }
    }
}

impl FieldDraft {
    pub fn value(&self) -> Result<Option<Override>, String> {
        match &self.entry {
            Entry::Unchanged => Ok(None),
            Entry::Typed(text) if text.trim().is_empty() => Ok(None),
            Entry::Typed(text) if self.is_typed_as_json() => {
                let read =
                    Document::parse(text).and_then(|json| Value::from_json(self.field.prop(), json.root()));
                read.map(|value| Some(Override::Value(self.field.prop(), value)))
                    .map_err(|error| error.message)
            }
            Entry::Typed(text) => self.field.parse(text).map(Some),
            Entry::Chosen(change) => Ok(Some(change.clone())),
        }
    }

    pub fn text(&self) -> String {
        match &self.entry {
            Entry::Unchanged => String::new(),
            Entry::Typed(text) => text.clone(),
            Entry::Chosen(Override::Value(prop, value)) if self.is_typed_as_json() => {
                value.to_json(*prop).to_string()
            }
            Entry::Chosen(change) => change.typed(),
        }
    }

    fn is_typed_as_json(&self) -> bool {
        matches!(self.field.prop().kind, Kind::QueueFamilies)
    }

    pub fn is_always_offered(&self) -> bool {
        [Field::ID, Field::Type].contains(&self.field)
    }

    pub fn label(&self) -> &'static str {
        if self.is_always_offered() { self.field.key() } else { self.field.prop().label }
    }
}
