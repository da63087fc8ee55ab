//! Words the hints that mention dropping a file, which not every window can take.

use egui::{Context, Id};

fn key() -> Id {
    Id::unique("takes no drops")
}

/// From now on, no hint offers dropping.
pub fn never_offer_dropping(ctx: &Context) {
    ctx.data_mut(|data| data.insert_temp(key(), true));
}

/// The ways to bring in a dump, to go in the middle of a sentence.
pub fn ways_to_open(ctx: &Context) -> &'static str {
    let takes_no_drops = ctx.data(|data| data.get_temp(key())).unwrap_or(false);
    if takes_no_drops { "open or paste" } else { "open, drop or paste" }
}
