//! Works out what the Library shows for one question: the rows in their order, the answers and the shares in
//! the header. It reads every device, so it runs in a task.

use std::sync::Arc;

use rayon::prelude::*;

use super::column::{Cell, Column};
use super::listing::{Listing, Row};
use super::options::Options;
use crate::check::query::{Counts, Outcome, Query};
use crate::gui::workspace::Devices;
use crate::profile::{Located, Support};
use crate::text::Search;

/// Everything that a [`Found`] depends on.
#[derive(Clone, PartialEq)]
pub struct Question {
    /// The listing's.
    pub revision: u64,
    pub options: Options,
    pub search: String,
    pub query: Option<Query>,
    /// Leaves out the rows that do not say yes.
    pub only_meeting: bool,
}

pub struct Found {
    pub question: Question,
    listing: Arc<Listing>,
    /// Indexes into the listing, with each device's answer.
    pub rows: Vec<(usize, Support)>,
    /// The devices in view that are left out of the rows, for not meeting the query.
    left_out: Vec<(usize, Support)>,
    /// Those that scroll. A column of yes and no has its share of the rows.
    pub columns: Vec<(Column, Option<Counts>)>,
    /// Without a query, every device meets it.
    pub outcome: Outcome,
}

impl Found {
    pub fn new(listing: Arc<Listing>, question: Question) -> Self {
        let (Question { options, query, .. }, search) = (&question, Search::new(&question.search));
        let is_in_view = |row: &Row| options.looks_in(row.shelf) && row.fits(&search);
        let in_view = (0..listing.rows.len()).filter(|index| is_in_view(&listing.rows[*index]));
        let (indexes, empty): (Vec<usize>, Vec<usize>) =
            in_view.partition(|index| listing.rows[*index].key().is_some());
        let devices: Vec<Located> =
            indexes.iter().filter_map(|index| listing.rows[*index].device()).collect();
        let outcome = query.clone().unwrap_or_default().ask(&devices);

        let (mut rows, left_out): (Vec<_>, Vec<_>) =
            (indexes.into_iter().zip(outcome.answers.iter().copied()))
                .partition(|(_, answer)| *answer == Support::Yes || !question.only_meeting);
        let cells = |column: &Column, rows: &[(usize, Support)]| -> Vec<Cell> {
            rows.par_iter().map(|(index, answer)| listing.rows[*index].cell(column, *answer)).collect()
        };
        let with_share = |column: Column| {
            let share =
                column.is_yes_or_no().then(|| cells(&column, &rows).iter().map(Cell::support).collect());
            (column, share)
        };
        let columns = [Column::From].into_iter().chain(options.chosen_columns()).map(with_share).collect();
        rows = sorted(&rows, &cells(&Column::Answer, &rows), true);
        if let Some(column) = options.sorted_by() {
            rows = sorted(&rows, &cells(&column, &rows), options.descending);
        }
        if query.is_none() || !question.only_meeting {
            rows.extend(empty.into_iter().map(|index| (index, Support::Unknown)));
        }
        Self { question, listing, rows, left_out, columns, outcome }
    }

    pub fn row(&self, index: usize) -> (&Row, Support) {
        let (index, answer) = self.rows[index];
        (&self.listing.rows[index], answer)
    }

    /// The rows that are devices, in the table's order.
    fn device_rows(&self) -> impl Iterator<Item = (&Row, Support)> {
        (0..self.rows.len()).map(|index| self.row(index)).filter(|(row, _)| row.key().is_some())
    }

    pub fn located(&self) -> Vec<Located<'_>> {
        self.device_rows().filter_map(|(row, _)| row.device()).collect()
    }

    /// All that the query was asked of, so that an export has the counts that the window shows.
    pub fn devices(&self) -> Devices {
        let rows = self.rows.iter().chain(&self.left_out).map(|(index, _)| &self.listing.rows[*index]);
        Devices(rows.filter_map(|row| Some(((*row.source).clone(), row.key()?.position))).collect())
    }

    pub fn meeting(&self) -> impl Iterator<Item = &Row> {
        self.device_rows().filter(|(_, answer)| *answer == Support::Yes).map(|(row, _)| row)
    }
}

/// Equals keep their order, and the unknown come last in either direction.
fn sorted<T: Copy>(rows: &[T], cells: &[Cell], descending: bool) -> Vec<T> {
    let mut ranked: Vec<_> = cells.iter().map(Cell::rank).zip(rows).collect();
    ranked.sort_by(|(a, _), (b, _)| match (a, b) {
        (Some(a), Some(b)) => {
            let order = a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1));
            if descending { order.reverse() } else { order }
        }
        _ => b.is_some().cmp(&a.is_some()),
    });
    ranked.into_iter().map(|(_, row)| *row).collect()
}
