//! Lays a value out as a driver would: the reverse of `decode`.

use super::decode::{AMD_TOPOLOGY_IS_PCI, NAME_SIZE};
use crate::catalog::{Kind, Prop, Spelling, Width};
use crate::layer::table::Reply;
use crate::profile::{PciAddress, Value};

/// `None` for a value that is not of the property's kind.
pub fn encode(prop: Prop, value: &Value) -> Option<Reply> {
    let array = |numbers: &[u64], width| numbers.iter().flat_map(|number| integer(*number, width)).collect();
    Some(Reply::Bytes(match (prop.kind, value) {
        (Kind::Text(Spelling::Plain), Value::Text(text)) => return Some(Reply::Text(text.clone())),
        (Kind::Words(separator), Value::Words(words)) => {
            return Some(Reply::Text(words.join(&separator.to_string())));
        }
        (Kind::WordPointers, Value::Words(words)) => return Some(Reply::Texts(words.clone())),
        (Kind::Peers, Value::Ints(peers)) => {
            return Some(Reply::Peers(peers.iter().map(|peer| *peer as usize).collect()));
        }
        (Kind::Bool, Value::Bool(yes)) => integer((*yes).into(), Width::U32),
        (Kind::Int(width), Value::Int(number)) => integer(*number, width),
        (Kind::Flags(_), Value::Flags(bits)) => integer(*bits, Width::U64),
        (Kind::Choice(_), Value::Choice(choice)) => integer(*choice, Width::U32),
        (Kind::Ints(width), Value::Ints(numbers)) => array(numbers, width),
        // The partition queries answer a lone 0 for none; the lists of 32-bit handle types are just empty.
        (Kind::Choices(_, width), Value::Choices(none)) if none.is_empty() && width != Width::U32 => {
            integer(0, width)
        }
        (Kind::Choices(_, width), Value::Choices(choices)) => array(choices, width),
        (Kind::Text(Spelling::Uuid | Spelling::Luid), Value::Text(text)) => {
            let digits: Vec<u32> = text.chars().filter_map(|digit| digit.to_digit(16)).collect();
            digits.as_chunks().0.iter().map(|[high, low]| (high << 4 | low) as u8).collect()
        }
        (Kind::Text(Spelling::PciKhr), Value::Text(text)) => {
            let PciAddress { domain, bus, device, function } = text.parse().ok()?;
            array(&[domain, bus, device, function].map(u64::from), Width::U32)
        }
        (Kind::Text(Spelling::PciAmd), Value::Text(text)) => {
            let PciAddress { bus, device, function, .. } = text.parse().ok()?;
            let address = [bus, device, function].map(|part| part as u8);
            [&integer(AMD_TOPOLOGY_IS_PCI, Width::U32)[..], &[0; 17], &address].concat()
        }
        (Kind::BoolStruct(names), Value::Flags(bits)) => {
            names.0.iter().flat_map(|named| integer((bits & named.value != 0).into(), Width::U32)).collect()
        }
        (Kind::Versioned, Value::Versioned(items)) => (items.iter())
            .flat_map(|item| [integer(item.version.0.into(), Width::U32), name(&item.name)].concat())
            .collect(),
        (Kind::QueueFamilies, Value::QueueFamilies(families)) => (families.iter())
            .flat_map(|family| {
                let flags = array(&[family.properties, family.capabilities.unwrap_or(0)], Width::U64);
                let mut item = [flags, integer(family.count, Width::U32), name(&family.name)].concat();
                item.resize(item.len().next_multiple_of(align_of::<u64>()), 0);
                item
            })
            .collect(),
        _ => return None,
    }))
}

fn integer(number: u64, width: Width) -> Vec<u8> {
    match width.bytes() {
        4 => u32::try_from(number).unwrap_or(u32::MAX).to_ne_bytes().into(),
        _ => number.to_ne_bytes().into(),
    }
}

/// A name in its fixed field, cut where it would leave no room for the terminator.
fn name(text: &str) -> Vec<u8> {
    let mut field = Vec::from(&text[..text.floor_char_boundary(NAME_SIZE - 1)]);
    field.resize(NAME_SIZE, 0);
    field
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::decode::decode;
    use super::*;
    use crate::profile::Reading;
    use crate::profile::tests::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn whatever_a_driver_can_say_the_layer_can_say_too(
            mut reply in prop::sample::select(vec![0, 4, 8, 16, 24, 68, 88, 136])
                .prop_flat_map(|size| prop::collection::vec(prop_oneof![0..2u8, 32..127u8], size)),
        ) {
            reply.last_mut().into_iter().for_each(|last| *last = 0);
            for prop in Prop::all().filter(|prop| !matches!(prop.kind, Kind::WordPointers | Kind::Peers)) {
                let Some(Reading::Known(value, _)) = decode(prop, &reply).reading else { continue };
                let again = match encode(prop, &value) {
                    Some(Reply::Bytes(bytes)) => bytes,
                    Some(Reply::Text(text)) => [text.as_bytes(), &[0]].concat(),
                    other => panic!("{}: {other:?}", prop.name),
                };
                prop_assert_eq!(decode(prop, &again).reading, Some(value.into()), "{}", prop.name);
            }
        }
    }
}
