//! Device4Xi traces: Python dictionaries with a slot for each processing unit, APU to ZPU.

use memchr::memmem;

use super::amd::byte_order;
use crate::catalog::Prop::*;
use crate::catalog::names::*;
use crate::import::assemble::unread_line;
use crate::import::flaw;
use crate::import::labels::Meaning::{self, *};
use crate::import::loose::{self, Node};
use crate::import::scan::LineCounter;
use crate::import::{Error, values};
use crate::profile::{self, Class, Device, Platform, Profile, Record};
use crate::tailor;

const STATE: &str = "GOT DEVICE";
const TYPE: &str = "TYPE";
/// The platform's address and the tracer's own step codes, for which OpenCL has no property.
const KEPT_AS_WRITTEN: [&str; 3] = ["ID2PLATFORM", "ACK2RETURN", "NACK2RETURN"];

/// In the order of reading, which the work-item sizes depend on.
const FIELDS: &[(Meaning, &str)] = &[
    (Value(CL_DEVICE_VENDOR_ID), "ID"),
    (Value(CL_DEVICE_NAME), "NAME"),
    (Value(CL_DEVICE_VENDOR), "VENDOR"),
    (Value(CL_DEVICE_VERSION), "VERSION"),
    (Value(CL_DEVICE_PROFILE), "PROFILE"),
    (Value(CL_DEVICE_EXTENSIONS), "EXTENSIONS"),
    (Value(CL_DEVICE_AVAILABLE), "AVAILABLE"),
    (Value(CL_DEVICE_COMPILER_AVAILABLE), "AVAILABLE2COMPILER"),
    (Value(CL_DEVICE_MAX_COMPUTE_UNITS), "MAX2UNITS4COMPUTE"),
    (Value(CL_DEVICE_MAX_CLOCK_FREQUENCY), "MAX2FREQUENCY4CLOCK"),
    (Value(CL_DEVICE_MAX_WORK_GROUP_SIZE), "MAX2SIZE4WORKGROUP"),
    (Value(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), "MAX2DIMENSIONS4WORKITEMS"),
    (Value(CL_DEVICE_ADDRESS_BITS), "BITS2ADDRESS"),
    (Value(CL_DEVICE_MAX_MEM_ALLOC_SIZE), "MAX2ALLOCATION4MEMORY"),
    (Value(CL_DEVICE_IMAGE_SUPPORT), "SUPPORT2IMAGE"),
    (Value(CL_DEVICE_MAX_PARAMETER_SIZE), "MAX2SIZE4KERNELARGUMENT"),
    (Value(CL_DEVICE_MEM_BASE_ADDR_ALIGN), "ALIGNMENT2ADDRESS4BASE"),
    (Value(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE), "MINIMUM2ALIGNMENT4DATATYPE"),
    (Value(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE), "TYPE4CACHE"),
    (Value(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE), "SIZE2LINE4CACHE"),
    (Value(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), "SIZE2CACHE"),
    (Value(CL_DEVICE_GLOBAL_MEM_SIZE), "SIZE2MEMORY4GLOBAL"),
    (Value(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), "SIZE2BUFFER4CONSTANT"),
    (Value(CL_DEVICE_MAX_CONSTANT_ARGS), "MAX2NUMBER4CONSTANTARGS"),
    (Value(CL_DEVICE_LOCAL_MEM_TYPE), "TYPE2MEMORY4LOCAL"),
    (Value(CL_DEVICE_LOCAL_MEM_SIZE), "SIZE2MEMORY4LOCAL"),
    (Value(CL_DEVICE_ERROR_CORRECTION_SUPPORT), "SUPPORT2CORRECTION4ERROR"),
    (Value(CL_DEVICE_HOST_UNIFIED_MEMORY), "MEMORY2UNIFIED4HOSTANDDEVICE"),
    (Value(CL_DEVICE_PROFILING_TIMER_RESOLUTION), "RESOLUTION2TIMER4PROFILING"),
    (Value(CL_DRIVER_VERSION), "VERSION2DRIVER"),
    (Value(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), "SIZE2PREFERREDWORKGROUPMULTIPLE4KERNEL"),
    (Value(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR), "PREFERRED2WIDTHCHAR4VECTOR"),
    (Value(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT), "PREFERRED2WIDTHSHORT4VECTOR"),
    (Value(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT), "PREFERRED2WIDTHINT4VECTOR"),
    (Value(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG), "PREFERRED2WIDTHLONG4VECTOR"),
    (Value(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT), "PREFERRED2WIDTHFLOAT4VECTOR"),
    (Value(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE), "PREFERRED2WIDTHDOUBLE4VECTOR"),
    (Value(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR), "NATIVE2WIDTHCHAR4VECTOR"),
    (Value(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT), "NATIVE2WIDTHSHORT4VECTOR"),
    (Value(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT), "NATIVE2WIDTHINT4VECTOR"),
    (Value(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG), "NATIVE2WIDTHLONG4VECTOR"),
    (Value(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), "NATIVE2WIDTHFLOAT4VECTOR"),
    (Value(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), "NATIVE2WIDTHDOUBLE4VECTOR"),
    (Dimension(0), "MAX2WORKITEM0"),
    (Dimension(1), "MAX2WORKITEM1"),
    (Dimension(2), "MAX2WORKITEM2"),
    (Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM), "DENORMS2SINGLEPRECISION4FLOATINGPOINTCAPABILITY"),
    (Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN), "QUIET2NANS"),
    (Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST), "ROUND2NEAREST4EVEN"),
    (Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_ZERO), "ROUND2ZERO"),
    (Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_INF), "ROUND2+VE3INFINITY"),
    (Flag(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_FMA), "IEEE754-2008FUSED2MULTIPLY-ADD"),
    (Flag(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL), "EXECUTE2KERNELS4OPENCL"),
    (Flag(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL), "EXECUTE2FUNCTION4NATIVE"),
    (Flag(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), "OUT-OF-ORDER2QUEUE"),
    (Flag(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_PROFILING_ENABLE), "PROFILING2QUEUE"),
    (Split(CL_DEVICE_ENDIAN_LITTLE, byte_order), "ENDIANESS2DEVICE"),
];

pub fn read(text: &str) -> Result<Option<Profile>, Error> {
    let last_state = memmem::rfind_iter(text.as_bytes(), STATE).find_map(|at| {
        let brace = at + text[at..].bytes().take(STATE.len() + 16).position(|byte| byte == b'{')?;
        opens_dictionary(&text[brace..]).then_some(brace)
    });
    let dictionary = match last_state {
        Some(start) => loose::parse(text, start)?,
        None => match only_dictionary(text)? {
            Some(dictionary) => dictionary,
            None => return Ok(None),
        },
    };
    let mut lines = LineCounter::new(text);
    let mut devices: Vec<Device> = (dictionary.entries())
        .filter_map(|(slot, fields)| Some(read_device(text, slot.parse().ok()?, fields, &mut lines)))
        .collect();
    devices.sort_by_key(Device::class);
    let mut profile =
        Profile { platforms: vec![Platform { devices, ..Platform::default() }], ..Profile::default() };
    if dictionary.cut {
        profile.warn(flaw::cut_short("the dictionary of devices"));
    }
    Ok(Some(profile))
}

/// Whether `text` starts like `{'GPU': {`.
fn opens_dictionary(text: &str) -> bool {
    let mut signs = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let head: [Option<u8>; 8] = std::array::from_fn(|_| signs.next());
    matches!(head.map(|byte| byte.unwrap_or(0)), [b'{', b'\'' | b'"', b'A'..=b'Z', b'P', b'U', _, b':', b'{'])
}

fn only_dictionary(text: &str) -> Result<Option<Node<'_>>, Error> {
    let mut starts =
        memchr::memchr_iter(b'{', text.as_bytes()).filter(|start| opens_dictionary(&text[*start..]));
    let Some(first) = starts.next().map(|start| loose::parse(text, start)).transpose()? else {
        return Ok(None);
    };
    let keys = || first.entries().flat_map(|(_, fields)| fields.entries()).map(|(key, _)| key);
    if !keys().any(|key| key == TYPE || FIELDS.iter().any(|(_, known)| *known == key)) {
        return Ok(None);
    }
    let written = &text[first.start..first.end];
    // A tailoring set's short form has the same shape, but is JSON and lacks the tracer's own keys.
    if !keys().any(is_tracer_key) && tailor::is_set(written) {
        return Ok(None);
    }
    if let Some(other) = starts.find(|start| *start >= first.end && !text[*start..].starts_with(written)) {
        let mut lines = LineCounter::new(text);
        return Err(Error::SeveralDictionaries { first: lines.at(first.start), other: lines.at(other) });
    }
    Ok(Some(first))
}

/// The tracer joins words with 2 and 4, as no OpenCL name does.
fn is_tracer_key(key: &str) -> bool {
    key.contains(['2', '4'])
        && (KEPT_AS_WRITTEN.contains(&key) || FIELDS.iter().any(|(_, known)| *known == key))
}

fn read_device(text: &str, slot: Class, fields: &Node, lines: &mut LineCounter) -> Device {
    let mut device = Device::default();
    let mut understood: Vec<&str> = (FIELDS.iter())
        .filter(|(meaning, key)| {
            fields.get(key).and_then(|node| set(&mut device.properties, *meaning, node)).is_some()
        })
        .map(|(_, key)| *key)
        .collect();
    if let Some(class) = fields.get(TYPE).and_then(|node| node.text()?.parse::<Class>().ok()) {
        device.properties.insert(CL_DEVICE_TYPE, profile::Value::Flags(class.type_bit()));
        understood.push(TYPE);
    }
    device.set_class(Some(slot));
    for key in KEPT_AS_WRITTEN {
        if let Some(written) = fields.get(key).and_then(Node::text) {
            device.extra.entry("device4xi").or_insert(serde_json::Value::Null)[key] = written.trim().into();
            understood.push(key);
        }
    }
    for member in fields.members() {
        if !member.key.as_deref().is_some_and(|key| understood.contains(&key)) {
            device
                .unread_lines
                .push(unread_line(lines.at(member.start), &text[member.start..member.value.end]));
        }
    }
    device
}

fn set(record: &mut Record, meaning: Meaning, node: &Node) -> Option<()> {
    match meaning {
        Value(prop) => drop(record.insert(prop, values::read_quoted(prop, node.scalar()?, node.cut)?)),
        Flag(prop, bit) => values::set_flag(record, prop, bit, values::boolean(node.text()?)?.0),
        Dimension(index) => values::set_dimension(record, index, node.integer()?, false).then_some(())?,
        Split(_, split) => {
            split(node.text()?)?.0.into_iter().for_each(|(prop, value)| drop(record.insert(prop, value)))
        }
        _ => return None,
    }
    Some(())
}
