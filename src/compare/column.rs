//! What a comparison says of a device as a whole, above its cells.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{ClusterSummary, Labelled};
use crate::catalog::Prop;
use crate::profile::naming::opencl_version;
use crate::profile::{Class, Mark, Position, Profile, Receipt, bracketed};
use crate::text::{joined, printable};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Column {
    /// The driver's.
    pub name: String,
    pub display_name: String,
    pub source: String,
    pub position: Position,
    pub class: Option<Class>,
    /// Platform, driver and OpenCL version.
    pub subline: String,
    pub marks: Vec<Mark>,
    /// How a tailored device came to be so. The columns of one profile share them.
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "as_list")]
    pub receipts: Arc<[Receipt]>,
    /// In a comparison, the self-tests and figures whose work was wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<String>,
    /// In a comparison of clusters, the devices that the column stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<ClusterSummary>,
}

fn as_list<S: Serializer>(receipts: &[Receipt], serializer: S) -> Result<S::Ok, S::Error> {
    receipts.serialize(serializer)
}

/// Makes columns with their receipts, and copies those once for each profile.
#[derive(Default)]
pub(super) struct ColumnMaker(HashMap<*const Profile, Arc<[Receipt]>>);

impl ColumnMaker {
    pub fn column(&mut self, (source, at): Labelled) -> Column {
        let mut column = Column::new((source, at));
        if at.device.tailored {
            column.receipts =
                self.0.entry(at.profile).or_insert_with(|| at.profile.receipts[..].into()).clone();
        }
        column
    }
}

impl Column {
    /// Only what names the device: no receipts and no failures.
    pub fn new((source, at): Labelled) -> Self {
        let text = |prop| at.record(prop).text(prop).filter(|text| !text.is_empty()).map(printable);
        let driver = match (text(Prop::CL_PLATFORM_NAME), text(Prop::CL_DRIVER_VERSION)) {
            (Some(platform), Some(version)) if !version.starts_with(&*platform) => {
                Some(format!("{platform} {version}"))
            }
            (platform, version) => version.or(platform).map(String::from),
        };
        Self {
            name: printable(at.device.name()).into(),
            display_name: at.device.display_name(),
            source: printable(source).into(),
            position: at.position,
            class: at.device.class(),
            subline: joined([driver, opencl_version(at.device)]),
            marks: at.marks(),
            receipts: Arc::default(),
            failures: Vec::new(),
            cluster: None,
        }
    }

    /// `Falcon 900 [tailored]`.
    pub fn marked_name(&self) -> String {
        self.display_name.clone() + &bracketed(&self.marks)
    }

    /// `8 × Falcon 900`, or the name alone for one device.
    pub fn counted_name(&self) -> String {
        match self.count() {
            1 => self.display_name.clone(),
            count => format!("{count} × {}", self.display_name),
        }
    }

    /// How many devices it stands for.
    pub fn count(&self) -> usize {
        self.cluster.as_ref().map_or(1, |cluster| cluster.members.len())
    }

    /// `rack.txt 0:1`, or `rack.txt 0:1 and 7 more` for a cluster.
    pub fn place(&self) -> String {
        let more = self.count().saturating_sub(1);
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        format!("{} {}{more}", self.source, self.position).trim_start().into()
    }
}
