//! The image formats that a device supports.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize, Serializer};

use crate::catalog::names::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES, Names};
use crate::json::{self, Node};

/// Raw OpenCL constants, so that a vendor's own formats are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ImageFormat {
    pub image_type: u64,
    pub order: u64,
    pub channel_type: u64,
}

impl ImageFormat {
    fn parts(self) -> [(&'static Names, u64); 3] {
        [(&IMAGE_TYPES, self.image_type), (&CHANNEL_ORDERS, self.order), (&CHANNEL_TYPES, self.channel_type)]
    }

    /// `2D · RGBA · float`.
    pub fn label(self) -> String {
        self.parts().map(|(names, value)| names.label(value)).join(" · ")
    }

    /// The three registry names.
    pub fn name(self) -> String {
        self.parts().map(|(names, value)| names.name(value)).join(" ")
    }
}

/// Each supported format, with the `IMAGE_ACCESS` flags that it is supported for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ImageFormats(BTreeMap<ImageFormat, u64>);

impl ImageFormats {
    pub fn add(&mut self, format: ImageFormat, access: u64) {
        if access != 0 {
            *self.0.entry(format).or_default() |= access;
        }
    }

    pub fn access(&self, format: ImageFormat) -> u64 {
        self.0.get(&format).copied().unwrap_or(0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ImageFormat, u64)> {
        self.0.iter().map(|(format, access)| (*format, *access))
    }

    /// The different values that one part of a format takes, in order.
    pub fn distinct<T: Ord>(&self, part: impl Fn(&ImageFormat) -> T) -> BTreeSet<T> {
        self.0.keys().map(part).collect()
    }

    pub fn from_json(node: Node) -> json::Result<Self> {
        let constant = |names: &Names, key: &str, node: Node| {
            names.parse(key).ok_or_else(|| node.error(format!("\"{key}\" is not an image format constant")))
        };
        let mut formats = Self::default();
        for (key, orders) in node.members()? {
            let image_type = constant(&IMAGE_TYPES, key, orders)?;
            for (key, channel_types) in orders.members()? {
                let order = constant(&CHANNEL_ORDERS, key, channel_types)?;
                for (key, access) in channel_types.members()? {
                    let format = ImageFormat {
                        image_type,
                        order,
                        channel_type: constant(&CHANNEL_TYPES, key, access)?,
                    };
                    for word in access.text()?.split_whitespace() {
                        formats.add(format, constant(&IMAGE_ACCESS, word, access)?);
                    }
                }
            }
        }
        Ok(formats)
    }
}

/// `r w rw krw`, or the part of it that holds.
pub fn access_words(access: u64) -> String {
    IMAGE_ACCESS.split(access).map(|bit| IMAGE_ACCESS.label(bit)).collect::<Vec<_>>().join(" ")
}

impl Serialize for ImageFormats {
    /// Nested by image type, channel order and channel type, which gives one line per format.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tree = serde_json::json!({});
        for (format, access) in self.iter() {
            tree[IMAGE_TYPES.name(format.image_type)][CHANNEL_ORDERS.name(format.order)]
                [CHANNEL_TYPES.name(format.channel_type)] = access_words(access).into();
        }
        tree.serialize(serializer)
    }
}
