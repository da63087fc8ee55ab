//! The image formats that a device supports.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize, Serializer};

use super::newer::is_newer_name;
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
pub struct ImageFormats {
    known: BTreeMap<ImageFormat, u64>,
    /// Entries with a name from a later release, as they came: the three keys, and the access words.
    newer: BTreeMap<[String; 3], String>,
}

impl ImageFormats {
    pub fn add(&mut self, format: ImageFormat, access: u64) {
        if access != 0 {
            *self.known.entry(format).or_default() |= access;
        }
    }

    pub fn access(&self, format: ImageFormat) -> u64 {
        self.known.get(&format).copied().unwrap_or(0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ImageFormat, u64)> {
        self.known.iter().map(|(format, access)| (*format, *access))
    }

    /// The different values that one part of a format takes, in order.
    pub fn distinct<T: Ord>(&self, part: impl Fn(&ImageFormat) -> T) -> BTreeSet<T> {
        self.known.keys().map(part).collect()
    }

    /// These are most of a profile, so each name is looked up as seldom as it can be.
    pub fn from_json(node: Node) -> json::Result<Self> {
        let (mut formats, mut usual) = (Self::default(), Vec::new());
        let mut last_access = (None, None);
        for (type_key, orders) in node.members()? {
            let image_type = IMAGE_TYPES.parse(type_key);
            for (order_key, channel_types) in orders.members()? {
                let order = CHANNEL_ORDERS.parse(order_key);
                for (channel_key, access) in channel_types.members()? {
                    if access.scalar() != last_access.0 {
                        last_access = (access.scalar(), access.scalar().and_then(access_flags));
                    }
                    match (image_type, order, CHANNEL_TYPES.parse(channel_key), last_access.1) {
                        (Some(image_type), Some(order), Some(channel_type), Some(flags @ 1..)) => {
                            usual.push((ImageFormat { image_type, order, channel_type }, flags))
                        }
                        _ => formats.read_entry([type_key, order_key, channel_key], access)?,
                    }
                }
            }
        }
        // A map that is built at once has full nodes, and takes half the memory.
        usual.extend(std::mem::take(&mut formats.known));
        usual.sort_by_key(|(format, _)| *format);
        let join =
            |same: &[(ImageFormat, u64)]| (same[0].0, same.iter().fold(0, |all, (_, flags)| all | flags));
        formats.known = usual.chunk_by(|a, b| a.0 == b.0).map(join).collect();
        Ok(formats)
    }

    fn read_entry(&mut self, keys: [&str; 3], access: Node) -> json::Result<()> {
        let mut is_newer = false;
        let mut constant = |names: &Names, key: &str| match names.parse(key) {
            None if !is_newer_name(names, key) => {
                Err(access.error(format!("\"{key}\" is not an image format constant")))
            }
            known => {
                is_newer |= known.is_none();
                Ok(known)
            }
        };
        let parts = (
            constant(&IMAGE_TYPES, keys[0])?,
            constant(&CHANNEL_ORDERS, keys[1])?,
            constant(&CHANNEL_TYPES, keys[2])?,
        );
        for word in access.text()?.split_whitespace() {
            if let (Some(bit), (Some(image_type), Some(order), Some(channel_type))) =
                (constant(&IMAGE_ACCESS, word)?, parts)
            {
                self.add(ImageFormat { image_type, order, channel_type }, bit);
            }
        }
        if is_newer {
            self.newer.insert(keys.map(String::from), access.string()?);
        }
        Ok(())
    }

    pub(super) fn drop_newer(&mut self) {
        self.newer.clear();
    }
}

/// `None` where a word is not known.
fn access_flags(words: &str) -> Option<u64> {
    words.split_whitespace().try_fold(0, |flags, word| Some(flags | IMAGE_ACCESS.parse(word)?))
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
        for ([image_type, order, channel_type], access) in &self.newer {
            tree[image_type][order][channel_type] = access.as_str().into();
        }
        tree.serialize(serializer)
    }
}
