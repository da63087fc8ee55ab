//! The Library view's options. They are saved with the settings.

use serde::{Deserialize, Serialize};

use super::column::Column;
use crate::catalog::Prop;
use crate::json::Extra;

/// The kinds of source that the table draws on, each of which can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shelf {
    Open,
    Mine,
    References,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub mine: bool,
    pub open_files: bool,
    pub references: bool,
    /// They are names, so that ones which only a later version knows are kept.
    pub columns: Vec<String>,
    /// A column's name. Without one, the devices that meet the query come first.
    pub sort: Option<String>,
    pub descending: bool,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Default for Options {
    fn default() -> Self {
        let columns = ["OpenCL", "FP32", Prop::CL_DEVICE_GLOBAL_MEM_SIZE.name, "FP64", "FP16"];
        Self {
            mine: true,
            open_files: true,
            references: true,
            columns: columns.map(String::from).into(),
            sort: None,
            descending: false,
            extra: Extra::new(),
        }
    }
}

impl Options {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub fn looks_in(&self, shelf: Shelf) -> bool {
        match shelf {
            Shelf::Mine => self.mine,
            Shelf::Open => self.open_files,
            Shelf::References => self.references,
        }
    }

    pub(super) fn chosen_columns(&self) -> impl Iterator<Item = Column> {
        self.columns.iter().filter_map(|name| Column::named(name)).filter(|column| !column.is_fixed())
    }

    /// Adds the column at the right, or removes it.
    pub(super) fn toggle(&mut self, column: &Column) {
        if self.chosen_columns().any(|chosen| chosen == *column) {
            self.columns.retain(|name| Column::named(name).as_ref() != Some(column));
            self.sort.take_if(|name| Column::named(name).as_ref() == Some(column));
        } else {
            self.columns.push(column.name());
        }
    }

    pub(super) fn sorted_by(&self) -> Option<Column> {
        Column::named(self.sort.as_ref()?)
    }

    /// Words start from A and all else from the best. Asking again turns the order round.
    pub(super) fn sort_by(&mut self, column: &Column) {
        let is_again = self.sorted_by().as_ref() == Some(column);
        self.descending = if is_again { !self.descending } else { column.starts_descending() };
        self.sort = Some(column.name());
    }
}
