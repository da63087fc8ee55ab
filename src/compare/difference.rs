//! The rows in which two devices differ, without the cost of laying out the rest.

use super::known::Known;
use super::performance::{Results, figure_rows, test_rows};
use super::rows::Table;
use super::{Cell, Row, Topic};
use crate::catalog::{Kind, Panel, Prop};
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

/// The measured figures and self-tests whose rows count.
pub fn measured_differences(
    before: Results,
    after: Results,
    counts: impl Fn(&Row) -> bool,
) -> Vec<Difference> {
    let rows = [figure_rows(&[before, after], 0), test_rows(&[before, after])].into_iter().flatten();
    rows.filter(counts).filter_map(|row| Some(Difference { topic: row.gauge?.topic(), row })).collect()
}

/// Something that two devices can differ in, of what they report.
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

    pub fn differs(self, a: Located, b: Located) -> bool {
        match self {
            // Most properties are like this, and need no rows to tell.
            Self::Property(prop) if matches!(prop.kind, Kind::Int(_) | Kind::Text(_)) => {
                Known::of(a, prop).conflicts(Known::of(b, prop), prop)
            }
            _ => !self.differences(a, b).is_empty(),
        }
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
            Self::Capabilities => (Topic::Capabilities, table.badges()),
            Self::Class => (Topic::Panel(Panel::Identity), table.class().into_iter().collect()),
            Self::Property(prop) => (Topic::Panel(prop.panel), table.property(prop)),
            Self::Extensions => (Topic::Panel(Panel::Extensions), table.extensions()),
            Self::ImageFormats => (Topic::ImageFormats, table.image_formats()),
        };
        rows.into_iter().filter(|row| row.differs).map(|row| Difference { topic, row }).collect()
    }
}
