//! The field in which a query is typed. It offers names at the cursor, and underlines a mistake.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::{TextEditOutput, TextEditState};
use egui::text_selection::text_cursor_state::{byte_index_from_char_index, char_index_from_byte_index};
use egui::{
    Button, Event, EventFilter, FontId, Id, Key, Label, Modifiers, Popup, Rect, RectAlign, RichText, Stroke,
    Ui, vec2,
};

use crate::check::query::{Completions, Mistake, Query, Vocabulary};
use crate::gui::theme::{Palette, font};
use crate::gui::widgets::{Widgets, field};
use crate::text::shortened;

const HINT: &str = "Which devices can? Try: fp64 and memory >= 8 GiB";
const MOST_OFFERS: usize = 8;
const OFFERS_WIDTH: f32 = 480.0;

fn id() -> Id {
    Id::unique("query")
}

#[derive(Default)]
pub struct QueryField {
    text: String,
    /// The last query that had no mistake. It stays in force while the next is half typed.
    query: Option<Query>,
    mistake: Option<Mistake>,
    offers: Option<Offers>,
}

struct Offers {
    completions: Completions,
    /// Where the cursor was, in bytes. They go when it moves.
    cursor: usize,
    /// The one that the arrow keys have reached.
    reached: Option<usize>,
}

impl QueryField {
    pub fn query(&self) -> Option<&Query> {
        self.query.as_ref()
    }

    pub fn has_mistake(&self) -> bool {
        self.mistake.is_some()
    }

    /// It counts once it has been read.
    pub fn set(&mut self, text: String) {
        self.text = text;
    }

    /// Narrows the query by one more condition.
    pub fn add(&mut self, condition: &str, vocabulary: &Vocabulary) {
        self.text = match self.query.as_ref().filter(|query| **query != Query::default()) {
            Some(query) if query.to_string().contains(" or ") => format!("({query}) and {condition}"),
            Some(query) => format!("{query} and {condition}"),
            None => condition.into(),
        };
        self.read(vocabulary);
    }

    /// Call it when the vocabulary has changed, too.
    pub fn read(&mut self, vocabulary: &Vocabulary) {
        match (!self.text.trim().is_empty()).then(|| Query::parse(&self.text, vocabulary)).transpose() {
            Ok(query) => (self.query, self.mistake) = (query, None),
            Err(mistake) => self.mistake = Some(mistake),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, vocabulary: &Vocabulary) {
        let has_focus = ui.memory(|memory| memory.has_focus(id()));
        let is_offering = self.offers.is_some();
        // Letters that come in the same frame as a key are not in the text yet, so the offers are out of date.
        if has_focus && !ui.input(|input| input.events.iter().any(|it| matches!(it, Event::Text(_)))) {
            self.take_keys(ui, vocabulary);
        }
        let is_faulty = self.shown_mistake().is_some();
        let keys = EventFilter {
            tab: is_offering,
            escape: is_offering,
            horizontal_arrows: true,
            vertical_arrows: true,
        };
        let input = field(ui, &mut self.text, id(), is_faulty).font(FontId::monospace(13.0)).hint_text(HINT);
        let output = input.event_filter(keys).show(ui);
        let response = (*output.response).clone().accessible_name("Query");
        let cursor = output.cursor_range.map(|it| byte_index_from_char_index(&self.text, it.primary.index).0);
        if response.changed() {
            self.read(vocabulary);
        }
        let wants_all = has_focus && !is_offering && ui.input(|input| input.key_pressed(Key::ArrowDown));
        if let Some(cursor) = cursor.filter(|_| response.changed() || wants_all) {
            self.offer(vocabulary, cursor, wants_all);
        }
        let is_pointed_at = self.show_offers(ui, &output, vocabulary);
        self.offers.take_if(|it| !is_pointed_at && (!response.has_focus() || Some(it.cursor) != cursor));
        if let Some(Mistake { span, .. }) = self.shown_mistake() {
            let (left, y) = (self.x_of(&output, span.start), response.rect.bottom() - 4.0);
            let right = self.x_of(&output, span.end).max(left + 8.0);
            ui.painter().hline(left..=right, y, Stroke::new(2.0, Palette::of(ui).bad.text));
        }
    }

    fn offer(&mut self, vocabulary: &Vocabulary, cursor: usize, is_asked_for: bool) {
        let completions = vocabulary.complete(&self.text, cursor);
        let typed = &self.text[completions.span.clone()];
        let is_complete = completions.candidates.first().is_none_or(|it| it.text.eq_ignore_ascii_case(typed));
        let is_wanted =
            if is_asked_for { !completions.candidates.is_empty() } else { !typed.is_empty() && !is_complete };
        self.offers = is_wanted.then_some(Offers { completions, cursor, reached: None });
    }

    fn take_keys(&mut self, ui: &Ui, vocabulary: &Vocabulary) {
        let Some(offers) = &mut self.offers else { return };
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let count = offers.completions.candidates.len();
        if pressed(Key::ArrowDown) {
            offers.reached = Some((offers.reached.unwrap_or(0) + 1) % count);
        }
        if pressed(Key::ArrowUp) {
            offers.reached = Some((offers.reached.unwrap_or(0) + count - 1) % count);
        }
        let reached = offers.reached;
        // Enter after a query that is whole means that one is done, unless an offer was picked.
        if pressed(Key::Tab) || (reached.is_some() || self.mistake.is_some()) && pressed(Key::Enter) {
            self.accept(ui, reached.unwrap_or(0), vocabulary);
        } else if pressed(Key::Escape) {
            self.offers = None;
        }
    }

    fn accept(&mut self, ui: &Ui, index: usize, vocabulary: &Vocabulary) {
        let Some(Offers { completions, .. }) = self.offers.take() else { return };
        let (text, cursor) = completions.accept(&self.text, &completions.candidates[index]);
        self.replace(ui, text, cursor, vocabulary);
    }

    fn replace(&mut self, ui: &Ui, text: String, cursor: usize, vocabulary: &Vocabulary) {
        self.text = text;
        self.read(vocabulary);
        let mut state = TextEditState::load(ui.ctx(), id()).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(self.cursor_at(cursor))));
        state.store(ui.ctx(), id());
        if !ui.memory(|memory| memory.has_focus(id())) {
            ui.memory_mut(|memory| memory.request_focus(id()));
        }
        ui.ctx().request_repaint();
    }

    fn cursor_at(&self, byte: usize) -> CCursor {
        CCursor::new(char_index_from_byte_index(&self.text, byte.into()))
    }

    fn x_of(&self, output: &TextEditOutput, byte: usize) -> f32 {
        let x = output.galley_pos.x + output.galley.pos_from_cursor(self.cursor_at(byte)).left();
        output.text_clip_rect.x_range().clamp(x)
    }

    /// Gives whether the pointer is on them. A click there takes the focus from the field before it counts.
    fn show_offers(&mut self, ui: &Ui, output: &TextEditOutput, vocabulary: &Vocabulary) -> bool {
        let Some(Offers { completions, reached, .. }) = &self.offers else { return false };
        let reached = reached.unwrap_or(0);
        let left = self.x_of(output, completions.span.start) - 16.0;
        let anchor = Rect::from_x_y_ranges(left..=left, output.response.rect.y_range());
        let popup = Popup::new(id().with("offers"), ui.ctx().clone(), anchor, ui.layer_id());
        let shown = popup.align(RectAlign::BOTTOM_START).gap(4.0).show(|ui| {
            ui.set_width(OFFERS_WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().button_padding.x = 8.0;
            let all = completions.candidates.iter().enumerate();
            let mut clicked = None;
            for (index, candidate) in all.skip((reached + 1).saturating_sub(MOST_OFFERS)).take(MOST_OFFERS) {
                let name = shortened(&candidate.text, 56);
                let help = shortened(candidate.help, 68_usize.saturating_sub(name.len() * 4 / 3).max(1));
                let help = RichText::new(if name.len() < 40 { &help } else { "" }).font(font::SMALL).weak();
                let button =
                    Button::selectable(index == reached, RichText::new(name).font(FontId::monospace(12.5)));
                let response =
                    ui.add(button.right_text(help).stroke(Stroke::NONE).min_size(vec2(OFFERS_WIDTH, 26.0)));
                clicked = clicked.or(response.accessible_name(&candidate.text).clicked().then_some(index));
            }
            clicked
        });
        let Some(shown) = shown else { return false };
        if let Some(index) = shown.inner {
            self.accept(ui, index, vocabulary);
        }
        shown.response.contains_pointer() && ui.input(|input| input.pointer.any_down())
    }

    /// While a word is being completed, it is no mistake yet.
    fn shown_mistake(&self) -> Option<&Mistake> {
        self.mistake.as_ref().filter(|_| self.offers.is_none())
    }

    /// Says what is wrong, and offers the correction. Gives false if nothing is.
    pub fn show_mistake(&mut self, ui: &mut Ui, vocabulary: &Vocabulary) -> bool {
        let Some(mistake) = self.shown_mistake().cloned() else { return false };
        let message = format!("At character {}: {mistake}", mistake.column(&self.text));
        ui.add(Label::new(RichText::new(message).color(Palette::of(ui).bad.text)).wrap());
        if let Some((suggestion, text)) = mistake.suggestion.as_ref().zip(mistake.corrected(&self.text)) {
            let label = match suggestion.trim() {
                "" => "Remove it".into(),
                words => format!("Use {}", shortened(words, 60)),
            };
            if ui.action_button(&label).clicked() {
                self.replace(ui, text, mistake.span.start + suggestion.len(), vocabulary);
            }
        }
        true
    }
}
