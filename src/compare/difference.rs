//! The rows in which two devices differ, without the cost of laying out the rest.

use super::rows::Table;
use super::{Cell, Row, Topic};
use crate::catalog::{Panel, Prop};
use crate::profile::Located;

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub topic: Topic,
    /// Its two cells are the old or usual device's, then the new or odd one's.
    pub row: Row,
}

impl Difference {
    pub fn before(&self) -> &Cell {
        &self.row.cells[0]
    }

    pub fn after(&self) -> &Cell {
        &self.row.cells[1]
    }

    /// `added`, `removed` or `altered`.
    pub fn verb(&self) -> &'static str {
        match (self.before(), self.after()) {
            (Cell::No | Cell::NotApplicable, _) => "added",
            (_, Cell::No | Cell::NotApplicable) => "removed",
            _ => "altered",
        }
    }

    /// `Global memory: 16 GiB → 8 GiB`.
    pub fn describe(&self) -> String {
        format!("{}: {} → {}", self.row.label, self.before().describe(), self.after().describe())
    }
}

/// Something that two devices can differ in.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Capabilities,
    Class,
    Property(Prop),
    Extensions,
    ImageFormats,
}

impl Aspect {
    pub fn all() -> impl Iterator<Item = Self> {
        let props = Prop::all().filter(|prop| prop.panel != Panel::Extensions).map(Self::Property);
        [Self::Capabilities, Self::Class]
            .into_iter()
            .chain(props)
            .chain([Self::Extensions, Self::ImageFormats])
    }

    pub fn differences(self, before: Located, after: Located) -> Vec<Difference> {
        let table = Table { devices: &[before, after], baseline: 0 };
        let same = |prop| before.record(prop).get(prop) == after.record(prop).get(prop);
        let (topic, rows) = match self {
            Self::Property(prop) if same(prop) => return Vec::new(),
            Self::Extensions if Panel::Extensions.props().all(same) => return Vec::new(),
            Self::ImageFormats if before.device.image_formats == after.device.image_formats => {
                return Vec::new();
            }
            Self::Capabilities => (Topic::Capabilities, table.topic(Topic::Capabilities)),
            Self::Class => (Topic::Panel(Panel::Identity), table.class().into_iter().collect()),
            Self::Property(prop) => (Topic::Panel(prop.panel), table.property(prop)),
            Self::Extensions => (Topic::Panel(Panel::Extensions), table.extensions()),
            Self::ImageFormats => (Topic::ImageFormats, table.image_formats()),
        };
        rows.into_iter().filter(|row| row.differs).map(|row| Difference { topic, row }).collect()
    }
}
