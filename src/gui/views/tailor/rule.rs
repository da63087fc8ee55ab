//! Draws one rule as a card, where the user edits which devices it matches and what it does to them.

use egui::{Button, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::draft::RuleDraft;
use super::editors::{self, form_row};
use super::sets::Editor;
use crate::catalog::Prop;
use crate::gui::theme::font;
use crate::gui::widgets::{Card, Widgets, picker, popup_menu, tick_box};
use crate::profile::{Located, Profile};
use crate::tailor::{Action, Condition, Field, Selector};
use crate::text::counted;

/// Each with its label, and what it does.
const ACTIONS: [(Action, &str, &str); 3] = [
    (Action::Set, "Set", "Changes the fields below, and leaves the others."),
    (
        Action::Init,
        "Init",
        "Starts the device afresh with only the fields below. If there is none of this class, adds a planned one.",
    ),
    (Action::Hide, "Hide", "Removes the device from the list."),
];

pub enum Move {
    Up,
    Down,
    Away,
}

pub struct RuleCard<'a> {
    pub index: usize,
    pub count: usize,
    /// The selected source and device, for the count of matches and for values to start from.
    pub profile: Option<&'a Profile>,
    pub device: Option<Located<'a>>,
    pub focus: Option<Field>,
    pub editor: &'a mut Editor,
}

impl RuleCard<'_> {
    pub fn show(mut self, ui: &mut Ui, rule: &mut RuleDraft) -> Option<Move> {
        let (key, number, selector) = (rule.key, self.index + 1, rule.selector());
        let title =
            format!("{number}. {}", selector.as_ref().map_or("Unfinished match".into(), Selector::describe));
        let matches = (selector.as_ref().zip(self.profile))
            .map(|(selector, profile)| profile.devices().filter(|at| selector.matches(*at)).count());
        let verb = if rule.action == Action::Hide { "hides " } else { "" };
        let summary = matches.map(|count| format!("{verb}{}", counted(count, "device"))).unwrap_or_default();
        let summary = if rule.enabled { summary } else { "off".into() };
        let open = !self.editor.closed_rules.contains(&key);
        let card = Card {
            title: &title,
            summary: &summary,
            caveat: (!open && rule.is_faulty()).then_some("has errors"),
            open,
        };
        let (mut moved, mut enabled, mut reset, count) = (None, rule.enabled, false, self.count);
        let tools = |ui: &mut Ui| {
            popup_menu(&ui.icon_button(Icon::Ellipsis, &format!("More for rule {number}"))).show(|ui| {
                reset = ui.button("Reset rule").clicked();
                let moves = [
                    ("Move up", Move::Up, number > 1),
                    ("Move down", Move::Down, number < count),
                    ("Delete rule", Move::Away, true),
                ];
                for (label, how, enabled) in moves {
                    if ui.add_enabled(enabled, Button::new(label)).clicked() {
                        moved = Some(how);
                    }
                }
            });
            let (id, room) = ui.allocate_space(vec2(26.0, 26.0));
            let switch = tick_box(ui, room, id, enabled, &format!("Rule {number} is on"));
            enabled ^= switch.on_hover_text("Switches the rule on and off").clicked();
        };
        if card.show(ui, tools, |ui| self.body(ui, rule)).clicked() && !self.editor.closed_rules.remove(&key)
        {
            self.editor.closed_rules.insert(key);
        }
        rule.enabled = enabled;
        if reset {
            rule.reset();
        }
        moved
    }

    fn body(&mut self, ui: &mut Ui, rule: &mut RuleDraft) {
        if !rule.enabled {
            ui.multiply_opacity(0.5);
        }
        form_row(ui, "Class", None, None, |ui| editors::class(ui, "Class", "Any", &mut rule.class));
        rule.conditions.retain_mut(|(condition, text)| {
            let fault = Selector::default().require(*condition, text).err();
            let (label, faulty) = (condition.label(), fault.is_some());
            !form_row(ui, label, fault, Some("Remove"), |ui| {
                drop(editors::text(ui, label, text, faulty, "", None))
            })
        });
        form_row(ui, "Action", None, None, |ui| action(ui, &mut rule.action));
        editors::remark(ui, ACTIONS.iter().find(|it| it.0 == rule.action).map_or("", |it| it.2));
        if rule.action != Action::Hide {
            ui.add_space(4.0);
            ui.separator();
            ui.add_space(4.0);
            rule.fields.retain_mut(|field| {
                let focus = self.focus == Some(field.field);
                editors::field_row(ui, field, self.device, focus)
            });
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if rule.action != Action::Hide {
                self.add_field(ui, rule);
            }
            self.add_condition(ui, rule);
        });
    }

    fn add_field(&mut self, ui: &mut Ui, rule: &mut RuleDraft) {
        picker(&ui.text_button("+ Override a property"), "Find a property", |ui, filter| {
            let mut fitting: Vec<Prop> =
                Prop::all().filter(|prop| filter.search.fits(&[prop.label, prop.name])).collect();
            fitting.sort_by_key(|prop| self.device.is_some_and(|at| at.record(*prop).get(*prop).is_none()));
            for (index, prop) in fitting.into_iter().enumerate() {
                let panel = RichText::new(prop.panel.title()).font(font::SMALL).weak();
                let choice = ui.add(Button::new(prop.label).right_text(panel)).accessible_name(prop.name);
                if choice.on_hover_text(format!("{}\n{}", prop.help, prop.name)).clicked()
                    || index == 0 && filter.submitted
                {
                    self.editor.focus = Some((rule.key, rule.offer(prop, self.device)));
                    ui.close();
                }
            }
        });
    }

    fn add_condition(&self, ui: &mut Ui, rule: &mut RuleDraft) {
        popup_menu(&ui.text_button("+ Narrow the match")).show(|ui| {
            for condition in Condition::ALL {
                let is_free = rule.conditions.iter().all(|(present, _)| *present != condition);
                if ui.add_enabled(is_free, Button::new(format!("{}…", condition.label()))).clicked() {
                    let own = self.device.and_then(|at| Selector::of(at).typed(condition));
                    rule.conditions.push((condition, own.unwrap_or_default()));
                }
            }
        });
    }
}

fn action(ui: &mut Ui, chosen: &mut Action) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (action, label, help) in ACTIONS {
        if ui.tab(*chosen == action, label).on_hover_text(help).clicked() {
            *chosen = action;
        }
    }
}
