//! Finds which rows of a long list are visible, from their heights, so that only those are drawn.

use std::ops::Range;

use egui::Rangef;

/// Where each row ends, counted from the top of the list.
#[derive(Default)]
pub struct Heights(Vec<f32>);

impl FromIterator<f32> for Heights {
    fn from_iter<I: IntoIterator<Item = f32>>(heights: I) -> Self {
        let ends = heights.into_iter().scan(0.0, |end, height| {
            *end += height;
            Some(*end)
        });
        Self(ends.collect())
    }
}

impl Heights {
    pub fn total(&self) -> f32 {
        self.0.last().copied().unwrap_or(0.0)
    }

    pub fn span(&self, row: usize) -> Rangef {
        Rangef::new(row.checked_sub(1).map_or(0.0, |above| self.0[above]), self.0[row])
    }

    pub fn within(&self, view: Rangef) -> Range<usize> {
        let first = self.0.partition_point(|end| *end < view.min);
        first..(self.0.partition_point(|end| *end < view.max) + 1).min(self.0.len())
    }
}
