//! The dialog that finds a reference device. In Compare the chosen one is ticked, and elsewhere it is shown.

use egui::{Button, Context, Id, Key, Modifiers, RichText, ScrollArea, Ui, vec2};

use crate::catalog::Prop;
use crate::gui::commands::View;
use crate::gui::requests::{Request, Requests};
use crate::gui::theme::font;
use crate::gui::widgets::{Widgets, dialog, field};
use crate::gui::workspace::{DeviceKey, Place, Selection, Workspace};
use crate::profile::Located;
use crate::profile::naming::{figure, opencl_version};
use crate::source::references_fitting;
use crate::text::joined;

const CHOICE_HEIGHT: f32 = 28.0;
/// Half a row shows that there is more.
const LIST_HEIGHT: f32 = 11.5 * CHOICE_HEIGHT;

#[derive(Default)]
pub struct ReferencePicker {
    typed: String,
    cursor: usize,
}

impl ReferencePicker {
    /// Returns whether it should close.
    pub fn show(
        &mut self,
        ctx: &Context,
        view: View,
        workspace: &Workspace,
        requests: &mut Requests,
    ) -> bool {
        let shown = dialog(ctx, "Reference devices", 560.0, |ui| {
            ui.weak("Real devices, with the figures that their drivers gave in public dumps.");
            self.list(ui, workspace)
        });
        if let Some(key) = shown.inner {
            let has_mine = workspace.at(&Place::Live).is_some_and(|it| it.profile.devices().next().is_some());
            requests.push(match view {
                View::Compare if workspace.ticked.is_empty() && has_mine => Request::CompareWithMine(key),
                View::Compare => Request::Tick(key, true),
                _ => Request::Visit(Selection::Device(key)),
            });
        }
        shown.inner.is_some() || shown.should_close()
    }

    fn list(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<DeviceKey> {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let input = field(ui, &mut self.typed, Id::unique("reference filter"), false);
        let input = ui.add(input.hint_text("A maker or a model")).accessible_name("Find a reference device");
        input.request_focus();
        // Asking sooner would read them on this thread.
        let is_loaded = workspace.references().next().is_some();
        let fitting = if is_loaded { references_fitting(&self.typed) } else { Vec::new() };
        let moved = (self.cursor + usize::from(down)).saturating_sub(usize::from(up));
        self.cursor = if input.changed() { 0 } else { moved.min(fitting.len().saturating_sub(1)) };

        let area = ScrollArea::vertical()
            .auto_shrink(false)
            .max_height(LIST_HEIGHT)
            .min_scrolled_height(LIST_HEIGHT);
        let mut chosen = None;
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if is_loaded && fitting.is_empty() {
                ui.aside("No reference device has that name. A dump of it can be opened or pasted.");
            }
            let sources = fitting.iter().filter_map(|index| workspace.references().nth(*index));
            for (row, (source, at)) in
                sources.filter_map(|it| Some((it, it.profile.devices().next()?))).enumerate()
            {
                let aside = RichText::new(summary(at)).font(font::SMALL).weak();
                let button =
                    Button::selectable(row == self.cursor, &source.title).right_text(aside).truncate();
                let response = ui
                    .add(button.min_size(vec2(ui.available_width(), CHOICE_HEIGHT)))
                    .accessible_name(format!("Open {}", source.title));
                if row == self.cursor && (up || down || input.changed()) {
                    response.scroll_to_me(None);
                }
                if response.clicked() || enter && row == self.cursor {
                    chosen = Some(source.key(at.position));
                }
            }
        });
        chosen
    }
}

fn summary(at: Located) -> String {
    let class = at.device.class().map(|class| class.to_string());
    joined([class, Some(figure(at.device, Prop::CL_DEVICE_GLOBAL_MEM_SIZE)), opencl_version(at.device)])
}
