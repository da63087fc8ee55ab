//! Evaluates the conditions that rest on more than one property: names, vendors and figures of speed.

use crate::catalog::Prop::{self, *};
use crate::catalog::vendors::{VENDORS, vendor_name};
use crate::catalog::{Metric, MetricUnit};
use crate::profile::badges::Badge;
use crate::profile::display::amount;
use crate::profile::{Certainty, Device, Support};
use crate::text::{contains_ignoring_case, shortened};

fn text_has(device: &Device, prop: Prop, part: &str) -> Support {
    let is_whole = device.properties.certainty(prop) == Some(Certainty::Exact);
    let found = device.properties.text(prop).map(|text| contains_ignoring_case(text, part));
    found.filter(|found| *found || is_whole).into()
}

/// In the name that people know, or in the driver's.
pub(super) fn is_named(device: &Device, part: &str) -> Support {
    let is_unnamed =
        [CL_DEVICE_NAME, CL_DEVICE_BOARD_NAME_AMD].iter().all(|it| device.properties.text(*it).is_none());
    if device.merged.is_some() || is_unnamed {
        return Support::Unknown;
    }
    match text_has(device, CL_DEVICE_NAME, part) {
        Support::Yes => Support::Yes,
        _ if contains_ignoring_case(&device.display_name(), part) => Support::Yes,
        support => support,
    }
}

/// In the vendor's text, or in its usual name: "Advanced Micro Devices, Inc." is AMD.
pub(super) fn is_from(device: &Device, part: &str) -> Support {
    let by_id = device.properties.int(CL_DEVICE_VENDOR_ID).and_then(vendor_name);
    let is_amd = text_has(device, CL_DEVICE_VENDOR, "Advanced Micro Devices") == Support::Yes;
    let usual = by_id.or(is_amd.then_some("AMD")).map(|name| contains_ignoring_case(name, part));
    match (text_has(device, CL_DEVICE_VENDOR, part), usual) {
        (_, Some(true)) => Support::Yes,
        // A vendor with a known number is none of the others that have one.
        (Support::Unknown, Some(false))
            if VENDORS.iter().any(|(_, name)| name.eq_ignore_ascii_case(part)) =>
        {
            Support::No
        }
        (support, _) => support,
    }
}

/// The measured figure, or for FP32 else the estimate. Without one: no where the device lacks the number
/// format, and otherwise unknown.
pub fn figure(device: &Device, metric: Metric) -> Result<f64, Support> {
    match (device.measured.rate(metric), metric) {
        (Some(rate), _) => Ok(rate.value),
        (None, Metric::Fp32) => device.estimated_fp32().map(|it| it.gflops).ok_or(Support::Unknown),
        (None, Metric::Fp64 | Metric::Fp16) if device.merged.is_none() => {
            let badge = Badge::all().find(|badge| badge.label == metric.label);
            Err(badge
                .map_or(Support::Unknown, |badge| badge.support(&device.properties).and(Support::Unknown)))
        }
        (None, _) => Err(Support::Unknown),
    }
}

pub(super) fn figure_in_words(device: &Device, metric: Metric) -> String {
    let how = if device.measured.rate(metric).is_some() { "measured" } else { "estimated" };
    match figure(device, metric) {
        Ok(value) => format!("{} is {} ({how})", metric.label, amount(value, metric.unit())),
        Err(Support::No) => format!("{} is not offered", metric.label),
        Err(_) => format!("{} has no measured figure", metric.label),
    }
}

/// Reads `10 TFLOPS` or `5us` as a number of `unit`, which is also what a bare number counts.
pub fn read_figure(text: &str, unit: MetricUnit) -> Result<f64, String> {
    let plain = |symbol: &str| symbol.trim().to_lowercase().replace(['µ', 'μ'], "u").replace(['/', ' '], "");
    let symbol = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let (number, symbol) = (text[..text.len() - symbol.len()].trim(), plain(symbol));
    let [smaller, larger] = unit.neighbours();
    let fits = |known: &str| {
        symbol == plain(known) || known.ends_with("OPS") && format!("{symbol}s") == plain(known)
    };
    let power =
        [(unit.symbol(), 0), ("", 0), (smaller, -3), (larger, 3)].into_iter().find(|(known, _)| fits(known));
    // As an exponent, so that 1.1 TFLOPS is just 1100 GFLOPS.
    let value = power.and_then(|(_, power)| format!("{number}e{power}").parse::<f64>().ok());
    value.filter(|value| value.is_finite() && value.is_sign_positive()).ok_or_else(|| {
        format!("\"{}\" is not a figure in {smaller}, {} or {larger}", shortened(text, 60), unit.symbol())
    })
}

/// With all its digits, so that [`read_figure`] gives the same number.
pub fn spell_figure(value: f64, unit: MetricUnit) -> String {
    let larger = format!("{} {}", value / 1000.0, unit.neighbours()[1]);
    match value >= 1000.0 && read_figure(&larger, unit) == Ok(value) {
        true => larger,
        false => format!("{value} {}", unit.symbol()),
    }
}
