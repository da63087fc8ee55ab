//! Answers that the specification allows, but that mislead programs or people.

use super::{Audit, Rule};
use crate::catalog::Prop::{self, *};
use crate::profile::Support;
use crate::profile::display::bytes;

pub(super) fn check(audit: &mut Audit) {
    for prop in Prop::all() {
        if audit
            .exact(prop)
            .and(audit.at.record(prop).get(prop))
            .is_some_and(|it| it.is_zero_for_unknown(prop))
        {
            audit.report(Rule::new("zero-for-unknown"), prop, "more than 0; the driver does not know it");
        }
    }
    for prop in [CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DRIVER_VERSION] {
        if audit.text(prop) == Some("") {
            audit.report(Rule::new("empty-name"), prop, "some text, by which programs tell drivers apart");
        }
    }
    if audit.is_on(CL_DEVICE_AVAILABLE) == Support::No {
        audit.report(Rule::new("unavailable"), CL_DEVICE_AVAILABLE, "Yes; until then it takes no work");
    }
    // Khronos counts up from 0x10000. Older editions asked only for a unique number.
    if audit.int(CL_DEVICE_VENDOR_ID).is_some_and(|id| !(1..0x1_1000).contains(&id) || id == 0xFFFF) {
        audit.report(
            Rule::new("vendor-id"),
            CL_DEVICE_VENDOR_ID,
            "a PCI vendor ID, or one issued by Khronos",
        );
    }
    let largest = CL_DEVICE_MAX_MEM_ALLOC_SIZE;
    if let Some((size, global)) = audit.int(largest).zip(audit.int(CL_DEVICE_GLOBAL_MEM_SIZE))
        && size > global
    {
        let expected = format!("at most the {} of global memory", bytes(global));
        audit.report(Rule::new("allocation-above-memory"), largest, expected);
    }
}
