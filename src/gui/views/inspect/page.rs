//! Works out a device's page as plain data, narrowed by the search, so that a frame only has to draw it.

use crate::catalog::extensions::Group;
use crate::catalog::names::{CHANNEL_ORDERS, CHANNEL_TYPES};
use crate::catalog::{Kind, Panel, Prop, Scope};
use crate::check::{self, Finding};
use crate::compare;
use crate::profile::badges::{BADGES, Badge, OPTIONAL_IN_3, Verdict};
use crate::profile::{Certainty, ImageFormats, Located, Reading, Record, Support, Value};
use crate::report::{overview, sections, text};
use crate::text::{Search, printable, shortened};

/// A driver can report thousands of items. Copying still gives them all.
const MOST_CHIPS: usize = 60;
const MOST_CHARACTERS: usize = 600;
const MOST_REMARKS: usize = 7;
const MOST_LINES: usize = 500;

pub struct Page {
    /// What it was merged from, and which other devices are the same hardware.
    pub remarks: Vec<String>,
    pub limits: Vec<Row>,
    pub badges: Vec<(&'static Badge, Verdict)>,
    /// Empty unless the device is OpenCL 3.
    pub optional: Vec<(&'static Badge, Verdict)>,
    pub sections: Vec<Section>,
    pub unread_lines: Vec<Row>,
}

pub struct Section {
    pub panel: Panel,
    pub summary: String,
    pub caveat: Option<String>,
    pub rows: Vec<Row>,
    pub extensions: Vec<(Group, Vec<Row>)>,
    pub has_image_formats: bool,
}

pub struct Row {
    pub label: String,
    pub prop: Option<Prop>,
    /// What an override of this row would change.
    pub overridable: Option<Prop>,
    pub shown: Shown,
    /// The exact figure, or an extension's version.
    pub aside: Option<String>,
    pub caveat: Option<&'static str>,
    pub findings: Vec<Finding>,
    /// The whole value on one line, to copy and to search.
    pub text: String,
}

pub enum Shown {
    Text(String),
    /// No value, and why.
    Absent(String),
    Failed(String),
    Answers(Vec<(String, Support)>),
    Members(Vec<String>),
}

impl Page {
    pub fn new(at: Located, query: &str) -> Self {
        let search = Search::new(query);
        let record = &at.device.properties;
        let verdicts = |badges: &'static [Badge]| {
            let fitting = badges.iter().filter(|badge| search.fits(&[badge.label]));
            fitting.map(|badge| (badge, badge.verdict(record))).collect()
        };
        let is_3 = record.is_at_least(Scope::Device, (3, 0)) == Support::Yes;
        let unread =
            at.device.unread_lines.iter().map(|it| Row::plain(&format!("line {}", it.line), &it.text));
        let findings = check::findings(at);
        let limits = sections::limits(at).into_iter().map(|(prop, why)| Row::plain(prop.label, &why));
        Self {
            remarks: remarks(at),
            limits: limits.filter(|row| row.fits(&search)).collect(),
            badges: verdicts(BADGES),
            optional: verdicts(if is_3 { OPTIONAL_IN_3 } else { &[] }),
            sections: Panel::ALL
                .into_iter()
                .filter_map(|panel| Section::new(at, panel, &search, &findings))
                .collect(),
            unread_lines: unread.filter(|row| row.fits(&search)).take(MOST_LINES).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.badges.is_empty()
            && self.limits.is_empty()
            && self.optional.is_empty()
            && self.sections.is_empty()
            && self.unread_lines.is_empty()
    }
}

fn remarks(at: Located) -> Vec<String> {
    let mut remarks = at.device.merged.as_ref().map(overview::merged_lines).unwrap_or_default();
    if remarks.len() > MOST_REMARKS {
        let more = format!("and {} more", remarks.len() - MOST_REMARKS);
        remarks.splice(MOST_REMARKS.., [more]);
    }
    let twins = compare::twins(at.profile).into_iter().filter(|set| set.contains(&at.position)).flatten();
    for twin in twins.filter(|twin| *twin != at.position).filter_map(|twin| at.profile.device(twin)) {
        let remark = format!(
            "The same hardware is also listed as {}, under {}.",
            twin.device.display_name(),
            twin.platform.name()
        );
        remarks.push(printable(&remark).into());
    }
    remarks
}

impl Section {
    fn new(at: Located, panel: Panel, search: &Search, findings: &[Finding]) -> Option<Self> {
        let is_searching = !search.is_blank();
        let row = |prop: Prop| match at.record(prop).get(prop).filter(|_| !at.record(prop).is_void(prop)) {
            // The grouped list replaces this panel's own rows, unless they are searched for by name.
            Some(Reading::Known(..)) if panel == Panel::Extensions => {
                (is_searching && search.fits(&[prop.name])).then(|| Row::of(at.record(prop), prop)).flatten()
            }
            Some(_) => Row::of(at.record(prop), prop).filter(|row| row.fits(search)),
            // Someone who looks a property up is told why it has no value.
            None => (is_searching && search.fits(&[prop.label, prop.name])).then(|| Row::absent(at, prop)),
        };
        let mut rows: Vec<Row> =
            panel.props().filter_map(row).map(|row| Row { overridable: row.prop, ..row }).collect();
        let findings: Vec<Finding> =
            findings.iter().filter(|finding| finding.prop.panel == panel).cloned().collect();
        for finding in &findings {
            // A finding about a missing value, or about the extension list, has no row yet, so one is added.
            if !is_searching && rows.iter().all(|row| row.prop != Some(finding.prop)) {
                let listed =
                    Row { prop: Some(finding.prop), ..Row::plain(finding.prop.label, "listed below") };
                rows.push(if at.record(finding.prop).get(finding.prop).is_some() {
                    listed
                } else {
                    Row::absent(at, finding.prop)
                });
            }
            rows.iter_mut()
                .filter(|row| row.prop == Some(finding.prop))
                .for_each(|row| row.findings.push(finding.clone()));
        }
        if panel == Panel::Platform {
            let facts = sections::platform_facts(at.profile, at.platform);
            rows.extend(
                facts.iter().map(|(label, fact)| Row::plain(label, fact)).filter(|row| row.fits(search)),
            );
        }
        let is_extensions = panel == Panel::Extensions;
        let extensions =
            if is_extensions { extension_rows(&at.device.properties, search) } else { Vec::new() };
        let formats = at.device.image_formats.as_ref().filter(|_| panel == Panel::Images);
        let has_image_formats = formats.is_some_and(|formats| lists_a_fitting_format(formats, search));
        let is_known_to_be_empty =
            is_extensions && !is_searching && sections::rows(at, panel).next().is_some();
        (!rows.is_empty() || !extensions.is_empty() || has_image_formats || is_known_to_be_empty).then(|| {
            Self {
                panel,
                summary: shortened(&sections::summary(at, panel), 200).into(),
                caveat: caveat(at, panel).or((!findings.is_empty()).then(|| check::tally(&findings))),
                rows,
                extensions,
                has_image_formats,
            }
        })
    }
}

fn lists_a_fitting_format(formats: &ImageFormats, search: &Search) -> bool {
    formats.distinct(|format| (format.order, format.channel_type)).into_iter().any(|(order, channel_type)| {
        search.fits(&["image formats", &CHANNEL_ORDERS.name(order), &CHANNEL_TYPES.name(channel_type)])
    })
}

fn caveat(at: Located, panel: Panel) -> Option<String> {
    let readings = || sections::rows(at, panel).map(|(_, reading)| reading);
    let is_cut = |reading: &Reading| match reading {
        Reading::Known(Value::Words(_) | Value::Versioned(_), certainty) => *certainty != Certainty::Exact,
        _ => false,
    };
    match readings().filter(|reading| matches!(reading, Reading::Failed(_))).count() {
        0 => readings().any(is_cut).then(|| "list cut short in the source".into()),
        1 => Some("1 query failed".into()),
        failures => Some(format!("{failures} queries failed")),
    }
}

fn extension_rows(record: &Record, search: &Search) -> Vec<(Group, Vec<Row>)> {
    let mut groups: Vec<(Group, Vec<Row>)> = Vec::new();
    let fitting = sections::device_extensions(record).into_iter().filter_map(|extension| {
        let aside = extension.version.map(|version| version.to_string());
        let row = Row {
            aside,
            overridable: Some(Prop::CL_DEVICE_EXTENSIONS),
            ..Row::plain(extension.name, extension.note.unwrap_or_default())
        };
        row.fits(search).then_some((extension.group, row))
    });
    for (group, row) in fitting.take(MOST_LINES) {
        match groups.last_mut() {
            Some((last, rows)) if *last == group => rows.push(row),
            _ => groups.push((group, vec![row])),
        }
    }
    groups
}

impl Row {
    fn fits(&self, search: &Search) -> bool {
        let names = self.prop.map(|prop| prop.spellings().collect::<Vec<_>>().join(" ")).unwrap_or_default();
        search.fits(&[&self.label, &names, &self.text, self.aside.as_deref().unwrap_or_default()])
    }

    pub fn plain(label: &str, text: &str) -> Self {
        let text = printable(text).into_owned();
        let shown = Shown::Text(shortened(&text, MOST_CHARACTERS).into());
        Self {
            label: shortened(&printable(label), 120).into(),
            prop: None,
            overridable: None,
            shown,
            aside: None,
            caveat: None,
            findings: Vec::new(),
            text,
        }
    }

    fn absent(at: Located, prop: Prop) -> Self {
        let why = text::state(at, prop);
        Self { prop: Some(prop), shown: Shown::Absent(why.clone()), ..Self::plain(prop.label, &why) }
    }

    pub fn of(record: &Record, prop: Prop) -> Option<Self> {
        let reading = record.get(prop)?;
        let row = Self { prop: Some(prop), ..Self::plain(prop.label, &reading.describe(prop)) };
        Some(match reading {
            Reading::Failed(failure) => {
                Self { shown: Shown::Failed(printable(&failure.to_string()).into()), ..row }
            }
            Reading::Known(value, certainty) => Self {
                shown: shown(record, prop, reading, value),
                aside: value.exact(prop).filter(|_| *certainty == Certainty::Exact),
                caveat: reading.caveat(prop),
                ..row
            },
        })
    }
}

fn shown(record: &Record, prop: Prop, reading: &Reading, value: &Value) -> Shown {
    let mut members = value.members(prop);
    match (value, prop.kind) {
        (Value::Bool(yes), _) => {
            Shown::Answers(vec![(Support::from(Some(*yes)).word().into(), Some(*yes).into())])
        }
        // For the device type, only the bits that are set are worth showing.
        (Value::Flags(bits), Kind::Flags(names) | Kind::BoolStruct(names))
            if prop != Prop::CL_DEVICE_TYPE =>
        {
            let answer = |bit| (names.label(bit), record.has_any_flag(prop, bit));
            Shown::Answers(names.split(names.mask() | bits).map(answer).collect())
        }
        (Value::Flags(_) | Value::Words(_) | Value::Versioned(_) | Value::Choices(_), _)
            if !members.is_empty() =>
        {
            if members.len() > MOST_CHIPS {
                let more = format!("and {} more", members.len() - MOST_CHIPS);
                members.splice(MOST_CHIPS.., [more]);
            }
            Shown::Members(members.iter().map(|member| shortened(member, 120).into()).collect())
        }
        _ => Shown::Text(shortened(&reading.brief(prop), MOST_CHARACTERS).into()),
    }
}
