//! The image formats that every device with images must have.

use super::{ApiProfile, Audit, EMBEDDED_PROFILE, Rule};
use crate::catalog::Prop::CL_DEVICE_IMAGE_SUPPORT;
use crate::catalog::names::*;
use crate::check::Citation;
use crate::profile::{ImageFormat, Support};

const CHANNEL_TYPES_FOR_ALL: [u64; 10] = [
    CL_UNORM_INT8,
    CL_UNORM_INT16,
    CL_SIGNED_INT8,
    CL_SIGNED_INT16,
    CL_SIGNED_INT32,
    CL_UNSIGNED_INT8,
    CL_UNSIGNED_INT16,
    CL_UNSIGNED_INT32,
    CL_HALF_FLOAT,
    CL_FLOAT,
];

/// Only 2D images are held to the list, since the other types have exceptions that differ by edition.
pub(super) fn check(audit: &mut Audit) {
    let Some(formats) = &audit.at.device.image_formats else { return };
    let image_type = CL_MEM_OBJECT_IMAGE2D;
    // No readable format at all means that listing the formats failed, not that the device lacks them.
    let was_listed = formats
        .iter()
        .any(|(format, access)| format.image_type == image_type && access & CL_MEM_READ_ONLY != 0);
    if !was_listed || audit.is_on(CL_DEVICE_IMAGE_SUPPORT) != Support::Yes {
        return;
    }
    let mut required: Vec<(u64, u64)> = CHANNEL_TYPES_FOR_ALL.map(|channel| (CL_RGBA, channel)).into();
    let mut citation = EMBEDDED_PROFILE;
    if audit.profile == Some(ApiProfile::Full) {
        citation = Citation::Unified("Minimum List of Supported Image Formats");
        required.push((CL_BGRA, CL_UNORM_INT8));
        if audit.is_version_2() {
            for order in [CL_R, CL_RG] {
                required.extend(CHANNEL_TYPES_FOR_ALL.map(|channel| (order, channel)));
            }
            for order in [CL_R, CL_RG, CL_RGBA] {
                required.extend([(order, CL_SNORM_INT8), (order, CL_SNORM_INT16)]);
            }
            required.extend([(CL_DEPTH, CL_UNORM_INT16), (CL_DEPTH, CL_FLOAT), (CL_sRGBA, CL_UNORM_INT8)]);
        }
    }
    let missing: Vec<String> = (required.into_iter())
        .map(|(order, channel_type)| ImageFormat { image_type, order, channel_type })
        .filter(|format| formats.access(*format) == 0)
        .map(ImageFormat::label)
        .collect();
    if !missing.is_empty() {
        let (rule, value) = (
            Rule::new("required-image-format").failing("api/min_image_formats"),
            format!("Yes, but lacks {}", missing.join(", ")),
        );
        let required = format!("every format of the minimum list{}", audit.for_version());
        audit.report_value(rule.citing(citation), CL_DEVICE_IMAGE_SUPPORT, &value, required);
    }
}
