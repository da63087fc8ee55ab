//! Half, single and double precision: their flags, extensions and vector widths must agree.

use super::features::{REQUIRED_EXTENSION, VERSION_EXTENSIONS};
use super::{ApiProfile, Audit, EMBEDDED_PROFILE, MACROS_AGREE, Rule};
use crate::catalog::Prop::{self, *};
use crate::catalog::names::*;
use crate::profile::Support;

const FLAGS: Rule = Rule::new("floating-point-flags");
const HALF_TEST: &str = "api/consistency_requirements_fp16";
const DOUBLE_TEST: &str = "api/consistency_requirements_fp64";

pub(super) fn check(audit: &mut Audit) {
    single(audit);
    half(audit);
    double(audit);
}

fn single(audit: &mut Audit) {
    let (prop, rule) = (CL_DEVICE_SINGLE_FP_CONFIG, FLAGS.failing("api/min_max_single_fp_config"));
    if audit.profile == Some(ApiProfile::Full) {
        audit.require_flags(rule, prop, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN, ", in the full profile");
    } else if audit.flag(prop, CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO) == Support::No {
        audit.report(rule.citing(EMBEDDED_PROFILE), prop, "CL_FP_ROUND_TO_ZERO or CL_FP_ROUND_TO_NEAREST");
    }
}

fn half(audit: &mut Audit) {
    let (prop, listed) = (CL_DEVICE_HALF_FP_CONFIG, audit.extension("cl_khr_fp16"));
    let has = |bit| audit.flag(prop, bit);
    let is_enough = has(CL_FP_ROUND_TO_ZERO).or(has(CL_FP_ROUND_TO_NEAREST).and(has(CL_FP_INF_NAN)));
    if listed == Support::Yes && is_enough == Support::No {
        let flags = "CL_FP_ROUND_TO_ZERO, or CL_FP_ROUND_TO_NEAREST and CL_FP_INF_NAN";
        // The test is content with any one of the three.
        let rule =
            FLAGS.failing(HALF_TEST).only_if(has(CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN) == Support::No);
        audit.report(rule, prop, format!("{flags}, as cl_khr_fp16 is listed"));
    }
    let props = [CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF];
    widths(audit, props, listed, "cl_khr_fp16", HALF_TEST);
}

fn double(audit: &mut Audit) {
    let (prop, listed) = (CL_DEVICE_DOUBLE_FP_CONFIG, audit.extension("cl_khr_fp64"));
    // These two offer a part of double precision, and answer the same queries.
    let in_part = audit.extension("cl_amd_fp64").or(audit.extension("cl_APPLE_fp64_basic_ops"));
    let has_flags = audit.is_on(prop) == Support::Yes;
    if listed == Support::Yes {
        let mut flags = CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM;
        if matches!(audit.version, Some((1, _))) {
            flags |= CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
        }
        let test = if has_flags { "api/min_max_double_fp_config" } else { DOUBLE_TEST };
        audit.require_flags(FLAGS.failing(test), prop, flags, ", as cl_khr_fp64 is listed");
    } else if has_flags && in_part == Support::No && audit.since((1, 2)) {
        let because = format!(", as {} has flags", prop.name);
        audit.require_members(VERSION_EXTENSIONS, CL_DEVICE_EXTENSIONS, &["cl_khr_fp64"], &because);
    }
    if has_flags && audit.profile == Some(ApiProfile::Embedded) {
        let rule =
            REQUIRED_EXTENSION.citing(EMBEDDED_PROFILE).tested_by(MACROS_AGREE).only_if(audit.has_macros());
        audit.require_members(rule, CL_DEVICE_EXTENSIONS, &["cles_khr_int64"], ", with double precision");
    }
    let offered = if has_flags || in_part != Support::No { listed.or(Support::Unknown) } else { listed };
    let props = [CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE];
    widths(audit, props, offered, "double precision", DOUBLE_TEST);
}

fn widths(audit: &mut Audit, props: [Prop; 2], offered: Support, feature: &str, test: &'static str) {
    for prop in props {
        match (offered, audit.int(prop)) {
            (Support::No, Some(1..)) => {
                audit.report(
                    Rule::new("width-without-type").failing(test),
                    prop,
                    format!("0, without {feature}"),
                );
            }
            (Support::Yes, Some(0)) => {
                let expected =
                    format!("at least 1, with {feature}; programs take 0 to mean that it is missing");
                audit.report(Rule::new("type-without-width"), prop, expected);
            }
            _ => {}
        }
    }
}
