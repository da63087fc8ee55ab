//! The commands that take several sources: `compare` and `merge`.

use std::path::Path;
use std::time::Duration;

use super::args::{Compare, ReportOutput};
use super::loading::{load_all, one_standard_input};
use super::{Answer, Error, tell};
use crate::compare::{self, Changes, Column, Comparison, Fate, Labelled};
use crate::fleet::{Concern, Fleet, Roster};
use crate::probe::Options;
use crate::profile::{Bound, Profile};
use crate::report::{self, Format, overview};
use crate::source::{Dumps, Source};
use crate::text::{contains_ignoring_case, counted};

type Loaded = Vec<(String, Profile)>;

pub(super) fn load(sources: &[Source], timeout: Duration, output: &ReportOutput) -> Result<Loaded, Error> {
    Ok(named(read(sources, timeout)?, output))
}

fn read(sources: &[Source], timeout: Duration) -> Result<Dumps, Error> {
    one_standard_input(sources, &[])?;
    let mut dumps = Dumps::default();
    for source in sources {
        dumps.extend(load_all(source, Options { timeout, contexts: true })?);
    }
    Ok(dumps)
}

fn named(dumps: Dumps, output: &ReportOutput) -> Loaded {
    let mut loaded = Loaded::new();
    for (path, profile) in dumps.read {
        // Dumps are mostly named after their hosts.
        let name = if output.anonymous {
            format!("source {}", loaded.len() + 1)
        } else {
            path.display().to_string()
        };
        if let Some(why) = overview::why_no_devices(&profile) {
            tell(&format!("{name}: {why}"));
        }
        loaded.push((name, output.shown(profile)));
    }
    loaded
}

/// Groups of devices cannot show a device that is not there. Tells of each machine that lacks one, or gave no dump.
fn lacks_devices(dumps: &Dumps, anonymous: bool) -> bool {
    let mut roster = dumps.roster();
    if anonymous {
        Roster::make_anonymous(&mut [&mut roster]);
    }
    let (fleet, mut any) = (Fleet::judge(&roster), false);
    for case in &fleet.cases {
        let is_unseen =
            |concern| matches!(concern, Concern::DeviceMissing | Concern::ExtraDevice | Concern::Unreadable);
        for reason in fleet.reasons(case).iter().filter(|reason| is_unseen(reason.concern)) {
            tell(&format!("{}: {}", case.hosts, reason.text));
            any = true;
        }
    }
    any
}

pub(super) fn devices(loaded: &Loaded) -> Vec<Labelled<'_>> {
    loaded.iter().flat_map(|(name, profile)| profile.devices().map(|at| (name.as_str(), at))).collect()
}

pub fn compare(arguments: &Compare, timeout: Duration) -> Result<Answer, Error> {
    if arguments.changes {
        return changes(arguments, timeout);
    }
    let dumps = read(&arguments.sources, timeout)?;
    let lacks_devices = arguments.group && lacks_devices(&dumps, arguments.output.anonymous);
    let loaded = named(dumps, &arguments.output);
    let devices = devices(&loaded);
    let baseline = arguments.baseline.as_deref().map(|wanted| baseline(&devices, wanted)).transpose()?;
    let comparison = match arguments.group {
        true => Comparison::of_clusters(&devices, baseline),
        false => compare::check_size(&devices).map(|()| Comparison::new(&devices, baseline.unwrap_or(0))),
    };
    let comparison = comparison.map_err(|too_large| Error::Usage(too_large.to_string()))?;
    check_receipts(comparison.columns.iter(), arguments.output.format)?;
    // A source that has lost all its devices is not the same as one that has some.
    let differs = comparison.differs()
        || lacks_devices
        || loaded.iter().any(|(_, profile)| profile.devices().next().is_none());
    let shown = if arguments.diff { comparison.filtered("", true) } else { comparison };
    Ok(Answer {
        text: report::comparison(&shown, arguments.output.format),
        positive: !(devices.is_empty() || arguments.exit_code && differs),
    })
}

/// JSON repeats a profile's receipts for each of its tailored devices.
fn check_receipts<'a>(columns: impl Iterator<Item = &'a Column>, format: Format) -> Result<(), Error> {
    const MOST_LINES: usize = 1_000_000;
    let lines: usize =
        columns.flat_map(|column| &*column.receipts).map(|receipt| receipt.changes.len()).sum();
    match format == Format::Json && lines > MOST_LINES {
        true => Err(Error::Usage(format!(
            "as JSON these devices would repeat {lines} lines of receipts, and the limit is {MOST_LINES}; \
             compare fewer devices, or choose another format"
        ))),
        false => Ok(()),
    }
}

fn baseline(devices: &[Labelled], wanted: &str) -> Result<usize, Error> {
    let number = wanted.parse::<usize>().ok().filter(|number| (1..=devices.len()).contains(number));
    let by_source = || devices.iter().position(|(source, _)| *source == wanted);
    // A small number that is out of range is a slip, not a part of a name such as "GTX 1080".
    let by_part = || {
        let fits = |(source, at): &Labelled| {
            [at.device.name(), &at.device.display_name(), source]
                .iter()
                .any(|text| contains_ignoring_case(text, wanted))
        };
        devices.iter().position(fits).filter(|_| wanted.parse::<u8>().ok().is_none_or(|number| number > 99))
    };
    number.map(|number| number - 1).or_else(by_source).or_else(by_part).ok_or_else(|| {
        let there = counted(devices.len(), "device");
        Error::Usage(format!(
            "the baseline \"{wanted}\" is none of the {there}; give its number from 1, or a part of its name or source"
        ))
    })
}

fn changes(arguments: &Compare, timeout: Duration) -> Result<Answer, Error> {
    let wrong = || {
        Error::Usage(
            "--changes takes an old and a new source, and no folder; `clscope fleet --changes` takes two"
                .into(),
        )
    };
    let sources = match &arguments.sources[..] {
        [old] if *old != Source::Live => [old.clone(), Source::Live],
        [old, new] => [old.clone(), new.clone()],
        _ => return Err(wrong()),
    };
    if sources.iter().any(|source| source.path().is_some_and(Path::is_dir)) {
        return Err(wrong());
    }
    let loaded = load(&sources, timeout, &arguments.output)?;
    let [(old_name, old), (new_name, new)] = &loaded[..] else { return Err(wrong()) };
    let mut changes = Changes::new((old_name, old), (new_name, new));
    changes.devices.retain(|device| device.is_changed() || !arguments.diff);
    let columns = changes.devices.iter().flat_map(|change| {
        let old = if let Fate::Kept { old, .. } = &change.fate { Some(&**old) } else { None };
        old.into_iter().chain([&change.device])
    });
    check_receipts(columns, arguments.output.format)?;
    Ok(Answer {
        text: report::changes(&changes, arguments.output.format),
        positive: !(arguments.exit_code && changes.any()),
    })
}

pub fn merge(
    sources: &[Source],
    union: bool,
    timeout: Duration,
    output: &ReportOutput,
) -> Result<Answer, Error> {
    let loaded = load(sources, timeout, output)?;
    let devices = devices(&loaded);
    let merged = compare::merge(&devices, if union { Bound::Union } else { Bound::Floor });
    Ok(Answer { text: report::machine(&merged, output.format), positive: !devices.is_empty() })
}
