//! The two menus that add a rule. One adds an empty rule for some devices, and the other a rule that copies
//! another device.

use egui::{Button, Response, RichText, Ui};

use super::draft::Draft;
use crate::gui::theme::font;
use crate::gui::widgets::{MOST_CHOICES, Widgets, picker, popup_menu};
use crate::gui::workspace::Workspace;
use crate::profile::Class;
use crate::profile::naming::{compact_marked_name, short_name};
use crate::tailor::{Rule, Selector, look_like};
use crate::text::shortened;

/// The menu offers OpenCL's own classes. The other slots can be chosen within the rule.
const USUAL_CLASSES: usize = 4;

pub fn menu(button: &Response, draft: &mut Draft, workspace: &Workspace) {
    let device = workspace.selected_device().and_then(|key| workspace.device(key));
    let mut offer = |ui: &mut Ui, label: &str, selector: &dyn Fn() -> Selector| {
        if ui.button(label).clicked() {
            draft.add(Rule { selector: selector(), ..Rule::default() });
        }
    };
    popup_menu(button).show(|ui| {
        if let Some(at) = device {
            offer(ui, &format!("Only {}", short_name(&at.device.display_name(), 40)), &|| {
                Selector::for_device(at)
            });
            ui.separator();
        }
        let own_class = device.and_then(|at| at.device.class());
        for (_, class) in Class::all()
            .enumerate()
            .filter(|(rank, class)| *rank < USUAL_CLASSES || Some(*class) == own_class)
        {
            offer(ui, &format!("Every {class}"), &|| Selector::for_class(class));
        }
        offer(ui, "Every device", &Selector::default);
    });
}

pub fn look_alike(button: &Response, draft: &mut Draft, workspace: &Workspace) {
    let selected = workspace.selected_device();
    let base = selected.and_then(|key| workspace.device(key));
    picker(button, "Find a device", |ui, filter| {
        let subject = base.map_or("every device".into(), |at| compact_marked_name(at));
        ui.horizontal_wrapped(|ui| {
            ui.aside(&format!("Make {subject} look like one of these. Open a dump to add it here."))
        });
        let unopened = workspace.references().filter(|source| !workspace.is_open(source));
        let devices = workspace
            .open_sources()
            .chain(unopened)
            .flat_map(|source| source.profile.devices().map(move |at| (source, at)));
        let others = devices.filter(|(source, at)| Some(source.key(at.position)) != selected);
        let fitting = others.filter(|(source, at)| {
            filter.search.fits(&[at.device.name(), &at.device.display_name(), &source.title])
        });
        for (index, (source, target)) in fitting.take(MOST_CHOICES).enumerate() {
            let name = compact_marked_name(target);
            let origin = RichText::new(shortened(source.origin(), 24)).font(font::SMALL).weak();
            let choice = ui
                .add(Button::new(&name).right_text(origin).truncate())
                .accessible_name(format!("Look like {name}"));
            if choice.clicked() || index == 0 && filter.submitted {
                draft.add(look_like(target, base));
                if draft.name.is_empty() {
                    draft.name = format!("Like {}", target.device.display_name());
                }
                ui.close();
            }
        }
    });
}
