//! Turns a driver's reply into a value, trusting nothing about its size or content.

use crate::catalog::{Kind, Prop, Spelling, Width};
use crate::profile::{Certainty, NamedVersion, PciAddress, QueueFamily, Reading, Value, Version, spell};

pub const NAME_SIZE: usize = 64;
pub const AMD_TOPOLOGY_IS_PCI: u64 = 1;

/// What a reply came to, and how the driver broke the rules in giving it. Either may be absent.
#[derive(Debug, PartialEq)]
pub struct Decoded {
    pub reading: Option<Reading>,
    pub fault: Option<String>,
}

/// Arrays of pointers and of handles come out as [`Value::Ints`], for the worker to resolve.
pub fn decode(prop: Prop, reply: &[u8]) -> Decoded {
    let size = reply.len();
    let whole = |value: Option<Value>| Decoded { reading: value.map(Reading::from), fault: None };
    let ill_sized = |expected: String| format!("gave a reply of {size} bytes where {expected} belong");
    let refused = |expected: String| Decoded { reading: None, fault: Some(ill_sized(expected)) };
    let exactly = |length: usize, read: &dyn Fn() -> Option<Value>| match size == length {
        true => whole(read()),
        false => refused(length.to_string()),
    };
    let items = |length: usize, read: &dyn Fn(std::slice::Chunks<u8>) -> Value| match size % length {
        0 => whole(Some(read(reply.chunks(length)))),
        _ => refused(format!("items of {length}")),
    };
    // Real drivers mix up the two integer widths, and the number is still right.
    let scalar = |width: Width, wrap: fn(u64) -> Value| match size {
        4 | 8 if integer(reply) <= width.max() => whole(Some(wrap(integer(reply)))),
        _ => refused(width.bytes().to_string()),
    };
    let text = |wrap: &dyn Fn(&str) -> Value| match reply.is_empty() || reply.contains(&0) {
        true => whole(Some(wrap(&c_string(reply)))),
        false => Decoded {
            reading: Some(Reading::Known(wrap(&c_string(reply)), Certainty::PossiblyCut)),
            fault: Some("gave text without a terminator".into()),
        },
    };
    match prop.kind {
        Kind::Bool => scalar(Width::U32, |number| Value::Bool(number != 0)),
        Kind::Int(width) => scalar(width, Value::Int),
        Kind::Flags(_) => scalar(Width::U64, Value::Flags),
        Kind::Choice(_) => scalar(Width::U32, Value::Choice),
        Kind::Ints(width) => items(width.bytes(), &|items| Value::Ints(items.map(integer).collect())),
        Kind::WordPointers | Kind::Peers => {
            items(Width::Pointer.bytes(), &|items| Value::Ints(items.map(integer).collect()))
        }
        // A lone 0 stands for an empty list.
        Kind::Choices(_, width) => items(width.bytes(), &|items| {
            Value::Choices(items.map(integer).filter(|item| *item != 0).collect())
        }),
        Kind::Text(Spelling::Plain) => text(&|text| Value::Text(text.into())),
        Kind::Words(separator) => text(&|text| {
            let words = text.split(|c: char| c == separator || separator == ' ' && c.is_whitespace());
            Value::Words(words.map(str::trim).filter(|word| !word.is_empty()).map(String::from).collect())
        }),
        Kind::Text(spelling @ (Spelling::Uuid | Spelling::Luid)) => {
            exactly(if spelling == Spelling::Uuid { 16 } else { 8 }, &|| {
                let digits: String = reply.iter().map(|byte| format!("{byte:02x}")).collect();
                spell(spelling, &digits).ok().map(Value::Text)
            })
        }
        Kind::Text(Spelling::PciKhr) => exactly(16, &|| {
            let [domain, bus, device, function] = [0, 4, 8, 12].map(|at| integer(&reply[at..at + 4]) as u32);
            Some(Value::Text(PciAddress { domain, bus, device, function }.to_string()))
        }),
        Kind::Text(Spelling::PciAmd) => exactly(24, &|| {
            let [bus, device, function] = [21, 22, 23].map(|at| u32::from(reply[at]));
            let address = PciAddress { domain: 0, bus, device, function };
            (integer(&reply[..4]) == AMD_TOPOLOGY_IS_PCI).then(|| Value::Text(address.to_string()))
        }),
        Kind::BoolStruct(names) => exactly(4 * names.0.len(), &|| {
            let members = reply.chunks(4).zip(names.0).filter(|(member, _)| integer(member) != 0);
            Some(Value::Flags(members.map(|(_, named)| named.value).sum()))
        }),
        Kind::Versioned => items(4 + NAME_SIZE, &|items| {
            let read = |item: &[u8]| NamedVersion {
                version: Version(integer(&item[..4]) as u32),
                name: c_string(&item[4..]),
            };
            Value::Versioned(items.map(read).collect())
        }),
        Kind::QueueFamilies => items((20 + NAME_SIZE).next_multiple_of(align_of::<u64>()), &|items| {
            let read = |item: &[u8]| QueueFamily {
                properties: integer(&item[..8]),
                capabilities: Some(integer(&item[8..16])),
                count: integer(&item[16..20]),
                name: c_string(&item[20..20 + NAME_SIZE]),
            };
            Value::QueueFamilies(items.map(read).collect())
        }),
    }
}

/// Four or eight bytes, in the machine's order.
fn integer(bytes: &[u8]) -> u64 {
    match bytes.try_into() {
        Ok(wide) => u64::from_ne_bytes(wide),
        Err(_) => bytes.try_into().map_or(0, u32::from_ne_bytes).into(),
    }
}

pub fn c_string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::catalog::Prop::*;
    use crate::profile::tests::seeded;

    fn value(prop: Prop, reply: &[u8]) -> Option<Value> {
        match decode(prop, reply).reading? {
            Reading::Known(value, _) => Some(value),
            Reading::Failed(_) => None,
        }
    }

    #[test]
    fn integers_are_read_by_the_returned_size() {
        assert_eq!(value(CL_DEVICE_MAX_COMPUTE_UNITS, &7u64.to_ne_bytes()), Some(Value::Int(7)));
        assert_eq!(value(CL_DEVICE_MAX_PARAMETER_SIZE, &7u32.to_ne_bytes()), Some(Value::Int(7)));
        for reply in [&[][..], &[1], &[1, 0, 0], &[0xFF; 8], &[0; 16]] {
            let decoded = decode(CL_DEVICE_MAX_COMPUTE_UNITS, reply);
            assert_eq!((decoded.reading, decoded.fault.is_some()), (None, true), "{reply:?}");
        }
    }

    #[test]
    fn structures_are_read_as_vendors_lay_them_out() {
        let mut topology = [0; 24];
        topology[..4].copy_from_slice(&1u32.to_ne_bytes());
        topology[21..].copy_from_slice(&[0xC3, 0, 1]);
        assert_eq!(value(CL_DEVICE_TOPOLOGY_AMD, &topology), Some(Value::Text("0000:c3:00.1".into())));
        assert_eq!(decode(CL_DEVICE_TOPOLOGY_AMD, &[0; 24]), Decoded { reading: None, fault: None });

        let pci: Vec<u8> = [1u32, 0x65, 2, 3].iter().flat_map(|part| part.to_ne_bytes()).collect();
        assert_eq!(value(CL_DEVICE_PCI_BUS_INFO_KHR, &pci), Some(Value::Text("0001:65:02.3".into())));

        let uuid: Vec<u8> = (0..16).collect();
        assert_eq!(
            value(CL_DEVICE_UUID, &uuid),
            Some(Value::Text("00010203-0405-0607-0809-0a0b0c0d0e0f".into()))
        );

        let dot: Vec<u8> = [1u32, 0, 0, 0, 0, 1].iter().flat_map(|part| part.to_ne_bytes()).collect();
        assert_eq!(
            value(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT, &dot),
            Some(Value::Flags(0b100001))
        );

        let mut family =
            [&3u64.to_ne_bytes()[..], &256u64.to_ne_bytes(), &4u32.to_ne_bytes(), b"bcs"].concat();
        family.resize(84usize.next_multiple_of(align_of::<u64>()), 0);
        let expected = QueueFamily { name: "bcs".into(), count: 4, properties: 3, capabilities: Some(256) };
        assert_eq!(
            value(CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL, &family),
            Some(Value::QueueFamilies(vec![expected]))
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn whatever_a_reply_decodes_to_can_be_saved_and_read_back(
            reply in prop::sample::select(vec![0, 1, 4, 8, 16, 24, 68, 88, 99])
                .prop_flat_map(|size| prop::collection::vec(any::<u8>(), size)),
        ) {
            for prop in Prop::all().filter(|prop| !matches!(prop.kind, Kind::WordPointers | Kind::Peers)) {
                let Some(value) = value(prop, &reply) else { continue };
                let json = value.to_json(prop).to_string();
                let document = crate::json::Document::parse(&json).unwrap();
                prop_assert_eq!(Value::from_json(prop, document.root()), Ok(value));
            }
        }
    }
}
