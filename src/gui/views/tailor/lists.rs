//! Edits the fields that hold several things, such as flags, constants and extensions, with check boxes.

use egui::{Button, PopupCloseBehavior, Response, RichText, ScrollArea, Ui, vec2};

use crate::catalog::names::Names;
use crate::catalog::{Kind, Prop, extensions};
use crate::gui::theme::CONTROL_HEIGHT;
use crate::gui::widgets::{MOST_CHOICES, Widgets, picker, popup_menu};
use crate::profile::{Located, Value};
use crate::tailor::Override;
use crate::text::printable;

/// For a set of flags or a list of constants. Gives the new value once a box is clicked.
pub fn constants(ui: &mut Ui, prop: Prop, names: &Names, value: Option<&Value>) -> Option<Value> {
    let shown =
        value.map_or_else(|| RichText::new("unchanged").weak(), |value| RichText::new(value.human(prop)));
    let button = Button::new(shown).right_text(RichText::new("▼").size(9.0)).truncate();
    let button =
        ui.add(button.min_size(vec2(ui.available_width(), CONTROL_HEIGHT))).accessible_name(prop.label);
    let mut members: Vec<u64> = match value {
        Some(Value::Flags(bits)) => names.split(*bits).collect(),
        Some(Value::Choices(members)) => members.clone(),
        _ => Vec::new(),
    };
    let mut changed = false;
    popup_menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let unnamed: Vec<u64> =
            members.iter().copied().filter(|member| names.get(*member).is_none()).collect();
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for member in names.0.iter().map(|named| named.value).chain(unnamed) {
                let mut ticked = members.contains(&member);
                if ui.check(&mut ticked, &names.label(member)).on_hover_text(names.name(member)).changed() {
                    members.retain(|other| *other != member);
                    members.extend(ticked.then_some(member));
                    changed = true;
                }
            }
        });
    });
    changed.then(|| match prop.kind {
        Kind::Choices(..) => Value::Choices(members),
        _ => Value::Flags(members.iter().fold(0, |bits, bit| bits | bit)),
    })
}

/// Ticks show the list as it will be. Gives the new override once a box is clicked.
pub fn words(
    button: &Response,
    prop: Prop,
    change: Option<&Override>,
    device: Option<Located>,
) -> Option<Override> {
    let own: Vec<&str> = device.map(|at| at.record(prop).words(prop).collect()).unwrap_or_default();
    let (whole, add, remove): (Option<&[String]>, &[String], &[String]) = match change {
        Some(Override::Value(_, Value::Words(words))) => (Some(words), &[], &[]),
        Some(Override::Edit { add, remove, .. }) => (None, add, remove),
        _ => (None, &[], &[]),
    };
    let has = |list: &[String], word: &str| list.iter().any(|other| other.eq_ignore_ascii_case(word));
    let mut clicked = None;
    picker(button, "Find a name", |ui, filter| {
        let mut offered = own.clone();
        let typed = whole.unwrap_or_default().iter().chain(add).chain(remove).map(String::as_str);
        for word in typed.chain(
            extensions::known().filter(|_| prop == Prop::CL_DEVICE_EXTENSIONS).map(|name| -> &str { name }),
        ) {
            if !offered.iter().any(|other| other.eq_ignore_ascii_case(word)) {
                offered.push(word);
            }
        }
        for word in offered.into_iter().filter(|word| filter.search.fits(&[word])).take(MOST_CHOICES) {
            let mut ticked = whole
                .map_or((own.contains(&word) || has(add, word)) && !has(remove, word), |whole| {
                    has(whole, word)
                });
            let response = ui.check(&mut ticked, &printable(word));
            if response.changed() {
                clicked = Some((word.to_owned(), ticked));
            }
            if let (_, Some(note)) = extensions::describe(word) {
                response.on_hover_text(note);
            }
        }
    });
    let (word, ticked) = clicked?;
    let with = |list: &[String], wanted: bool| -> Vec<String> {
        list.iter()
            .filter(|other| !other.eq_ignore_ascii_case(&word))
            .cloned()
            .chain(wanted.then(|| word.clone()))
            .collect()
    };
    let is_own = own.contains(&word.as_str());
    Some(match whole {
        Some(whole) => Override::Value(prop, Value::Words(with(whole, ticked))),
        None => Override::Edit {
            prop,
            add: with(add, ticked && !is_own),
            remove: with(remove, !ticked && is_own),
        },
    })
}
