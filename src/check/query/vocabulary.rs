//! The names that a query knows. Letter case, blanks, hyphens and underscores in a name do not count.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use crate::catalog::Prop::{self, *};
use crate::catalog::vendors::VENDORS;
use crate::catalog::{Metric, extensions};
use crate::check::needs::{self, Condition, Test};
use crate::profile::badges::Badge;
use crate::profile::{Class, Located, Value};
use crate::text::{bare_name, steers};

/// The names that always count, and the extensions of some devices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vocabulary {
    /// Only those without a note in the catalogue.
    extensions: BTreeSet<String>,
}

/// What can stand on the left of a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Subject {
    Property(Prop),
    Figure(Metric),
    Name,
    Vendor,
    Class,
}

#[derive(Clone, Debug)]
pub(super) enum Meaning {
    /// A condition in itself.
    Holds(Condition),
    Compared(Subject),
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    /// The usual spelling.
    pub name: String,
    pub help: &'static str,
    pub meaning: Meaning,
}

const SHORT_NAMES: [(&str, Prop); 12] = [
    ("memory", CL_DEVICE_GLOBAL_MEM_SIZE),
    ("local_memory", CL_DEVICE_LOCAL_MEM_SIZE),
    ("allocation", CL_DEVICE_MAX_MEM_ALLOC_SIZE),
    ("cache", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
    ("units", CL_DEVICE_MAX_COMPUTE_UNITS),
    ("clock", CL_DEVICE_MAX_CLOCK_FREQUENCY),
    ("work_group_size", CL_DEVICE_MAX_WORK_GROUP_SIZE),
    ("opencl", CL_DEVICE_VERSION),
    ("opencl_c", CL_DEVICE_OPENCL_C_VERSION),
    ("driver", CL_DRIVER_VERSION),
    ("platform", CL_PLATFORM_NAME),
    ("extensions", CL_DEVICE_EXTENSIONS),
];

/// Other words for a name, already bare. They are understood, but not offered.
const SYNONYMS: [(&str, &str); 15] = [
    ("mem", "memory"),
    ("vram", "memory"),
    ("ram", "memory"),
    ("local", "localmemory"),
    ("workgroup", "workgroupsize"),
    ("computeunits", "units"),
    ("frequency", "clock"),
    ("bandwidth", "memorybandwidth"),
    ("double", "fp64"),
    ("half", "fp16"),
    ("svm", "svmcoarse"),
    ("extension", "extensions"),
    ("device", "name"),
    ("type", "class"),
    ("gpus", "gpu"),
];

/// What a query calls a property: its short name, if it has one.
pub(super) fn name_of(prop: Prop) -> &'static str {
    SHORT_NAMES.iter().find(|(_, named)| *named == prop).map_or(prop.name, |(name, _)| name)
}

pub(super) fn has_extension(name: &str) -> Condition {
    Condition::Property(CL_DEVICE_EXTENSIONS, Test::Has(Value::Words(vec![name.into()])))
}

/// OpenCL's own four go by the type, so that an APU is a GPU as well.
pub(super) fn is_of_class(class: Class) -> Condition {
    match Class::of_type(class.type_bit()) == Some(class) {
        true => Condition::Property(CL_DEVICE_TYPE, Test::Has(Value::Flags(class.type_bit()))),
        false => Condition::Class(class),
    }
}

fn term(name: &str, help: &'static str, meaning: Meaning) -> Term {
    Term { name: name.into(), help, meaning }
}

pub(super) fn extension_term(name: &str) -> Term {
    let help = extensions::describe(name).1.unwrap_or("An extension.");
    term(name, help, Meaning::Holds(has_extension(name)))
}

fn class_term(class: Class) -> Term {
    term(&class.to_string().to_lowercase(), "A class of device.", Meaning::Holds(is_of_class(class)))
}

fn property_term(name: &str, prop: Prop) -> Term {
    let help = if prop.help.is_empty() { prop.label } else { prop.help };
    term(name, help, Meaning::Compared(Subject::Property(prop)))
}

/// The most useful come first.
static TERMS: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let compared = |name, help, subject| term(name, help, Meaning::Compared(subject));
    let mut terms: Vec<Term> = SHORT_NAMES.map(|(name, prop)| property_term(name, prop)).into();
    terms.extend(Badge::all().map(|it| term(&it.key(), it.meaning, Meaning::Holds(Condition::Badge(it)))));
    terms.extend(Class::all().take(4).map(class_term));
    terms.extend([
        compared("name", "A part of the device's name.", Subject::Name),
        compared("vendor", "A part of the vendor's name.", Subject::Vendor),
        compared("class", "GPU, CPU, ACCELERATOR, CUSTOM, or a slot from APU to ZPU.", Subject::Class),
    ]);
    terms.extend(Metric::all().map(|metric| compared(metric.key, metric.help, Subject::Figure(metric))));
    terms.extend(VENDORS.iter().map(|(_, name)| {
        term(&name.to_lowercase(), "A vendor.", Meaning::Holds(Condition::Vendor((*name).into())))
    }));
    terms.extend(extensions::known().map(extension_term));
    let testable = Prop::all().filter(|prop| !needs::tests_for(*prop).is_empty());
    terms.extend(testable.map(|prop| property_term(prop.name, prop)));
    terms
});

impl Vocabulary {
    /// Adds the extensions of these devices, so that they are completed and never taken for a slip.
    pub fn of(devices: &[Located]) -> Self {
        let records = devices.iter().map(|at| &at.device.properties);
        let listed: HashSet<&str> =
            records.flat_map(|it| it.words(needs::fuller_list(it, CL_DEVICE_EXTENSIONS))).collect();
        let is_new = |name: &&str| extensions::describe(name).1.is_none() && !name.contains(steers);
        Self { extensions: listed.into_iter().filter(is_new).map(String::from).collect() }
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = Term> {
        TERMS.iter().cloned().chain(self.extensions.iter().map(|name| extension_term(name)))
    }

    /// `fp64` is a badge on its own and a figure in a comparison, so `is_compared` chooses.
    pub(super) fn find(&self, typed: &str, is_compared: bool) -> Option<Term> {
        static BARE: LazyLock<Vec<String>> =
            LazyLock::new(|| TERMS.iter().map(|it| bare_name(&it.name)).collect());
        if self.extensions.contains(typed) && typed.starts_with("cl_") {
            return Some(extension_term(typed));
        }
        let bare = bare_name(typed);
        let bare = SYNONYMS.iter().find(|(word, _)| *word == bare).map_or(&*bare, |(_, name)| name);
        let named = TERMS.iter().zip(&*BARE).filter(|(_, name)| *name == bare).map(|(term, _)| term);
        let labelled = || Prop::all().find(|prop| bare_name(prop.label) == bare);
        let listed = || self.extensions.iter().find(|name| name.eq_ignore_ascii_case(typed));
        (named.min_by_key(|term| matches!(term.meaning, Meaning::Compared(_)) != is_compared).cloned())
            .or_else(|| typed.parse().ok().map(class_term))
            .or_else(|| Prop::typed(typed).or_else(labelled).map(|prop| property_term(name_of(prop), prop)))
            .or_else(|| listed().map(|name| extension_term(name)))
    }

    /// An extension's name in the letter case in which devices list it.
    pub(super) fn as_listed(&self, typed: String) -> String {
        let names = || extensions::known().map(String::from).chain(self.extensions.iter().cloned());
        let known =
            names().filter(|name| name.eq_ignore_ascii_case(&typed)).min_by_key(|name| *name != typed);
        known.unwrap_or_else(|| if typed.starts_with("CL") { typed.to_ascii_lowercase() } else { typed })
    }

    /// The name that `typed` is most likely a slip for.
    pub(super) fn nearest(&self, typed: &str, is_compared: bool) -> Option<String> {
        let typed = Some(bare_name(typed)).filter(|typed| typed.len() < 100)?;
        let rank = |term: Term| {
            let name = bare_name(&term.name);
            // People leave these off, and they say nothing of how near two names are.
            let ends =
                ["", "cl", "clkhr", "cldevice", "cldevicemax"].iter().filter_map(|it| name.strip_prefix(it));
            let distance = ends.map(|end| strsim::osa_distance(&typed, end)).min()?;
            let is_misfit = matches!(term.meaning, Meaning::Compared(_)) != is_compared;
            (distance <= (typed.len() / 3).min(3)).then_some(((distance, is_misfit), term.name))
        };
        self.terms().filter_map(rank).min_by_key(|(rank, _)| *rank).map(|(_, name)| name)
    }
}
