//! The state of each link, and how far each driver got.

use super::kernels::has_outcome;
use super::setup::{Offer, Setup};
use crate::doctor::diagnosis::{ChainLink, DriverRow, Finding, Link, Severity, State};
use crate::doctor::facts::{Gpu, Os};
use crate::doctor::linker::file_name;
use crate::probe::drivers::Place;
use crate::probe::trial::Opening;
use crate::profile::measured::TestOutcome;
use crate::text::{counted, printable};

fn shown(text: &str) -> String {
    printable(text).into()
}

/// `findings` come worst first.
pub fn rows(setup: &Setup, findings: &[Finding]) -> Vec<DriverRow> {
    let row = |(index, offer): (usize, &Offer)| {
        let worst = findings.iter().find(|finding| finding.drivers.contains(&index));
        let fault = worst.filter(|finding| finding.severity != Severity::Note);
        let tried = offer.repeats.map_or(offer, |earlier| &setup.offers[earlier]);
        let (passed, failed) = kernels(tried);
        let (state, summary) = match (fault, offer.repeats, worst) {
            (Some(finding), ..) => (finding.severity.state(), finding.title.clone()),
            (_, Some(earlier), _) => {
                (State::Fine, shown(&format!("The same library as {}", setup.offers[earlier].name())))
            }
            _ if offer.usable() > 0 => (State::Fine, counted(offer.usable(), "usable device")),
            (.., Some(note)) => (State::Fine, note.title.clone()),
            _ => (State::NotChecked, "Not followed further".into()),
        };
        DriverRow {
            name: shown(&offer.name()),
            entry: offer.driver.map(|driver| shown(&driver.entry.place.to_string())),
            library: offer.library().map(shown),
            reached: reached(tried),
            runs_a_kernel: (passed + failed > 0).then_some(failed == 0),
            state,
            fault: fault.map(|finding| finding.link),
            summary,
            devices: offer.devices().map(|(_, device)| shown(device.name())).collect(),
        }
    };
    setup.offers.iter().enumerate().map(row).collect()
}

/// How many of its devices ran the kernel, and how many failed to.
fn kernels(offer: &Offer) -> (usize, usize) {
    let count = |outcome| offer.ready().filter(|(_, device)| has_outcome(device, outcome)).count();
    (count(TestOutcome::Passed), count(TestOutcome::Failed))
}

fn reached(offer: &Offer) -> Option<Link> {
    let passed = [
        (Link::Device, offer.ready().next().is_some()),
        (Link::Platform, !offer.platforms.is_empty()),
        (Link::Library, offer.driver.is_some_and(|it| it.alone.opening == Some(Opening::Driver))),
        (
            Link::Entry,
            offer.driver.is_some_and(|it| {
                it.library().is_some() && !matches!(it.entry.place, Place::Registry { enabled: false, .. })
            }),
        ),
    ];
    passed.into_iter().find(|(_, passed)| *passed).map(|(link, _)| link)
}

pub fn links(setup: &Setup, rows: &[DriverRow], findings: &[Finding]) -> [ChainLink; Link::ALL.len()] {
    let facts = setup.facts;
    let reaching = |link| rows.iter().filter(|row| row.reached >= Some(link)).count();
    let platforms: usize = setup.offers.iter().map(|offer| offer.platforms.len()).sum();
    let ready: usize = setup.offers.iter().map(|offer| offer.ready().count()).sum();
    let (passed, failed) = setup.offers.iter().map(kernels).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    Link::ALL.map(|link| {
        let (checked, summary) = match link {
            Link::Hardware => (facts.gpus.is_some(), hardware(setup)),
            Link::Loader => (facts.bare.loader.is_some(), loader(setup)),
            Link::Entry => match facts.drivers.len() {
                0 if facts.system.os == Os::Macos => (false, "Not used on macOS".into()),
                0 => (false, "None found".into()),
                1 => (true, "1 entry".into()),
                count => (true, format!("{count} entries")),
            },
            Link::Library if reaching(Link::Entry) > 0 => {
                (reaching(link) > 0, format!("{} of {} loaded", reaching(link), reaching(Link::Entry)))
            }
            Link::Platform if reaching(Link::Library) > 0 => (platforms > 0, counted(platforms, "platform")),
            Link::Device if platforms > 0 => (ready > 0, format!("{} ready", counted(ready, "device"))),
            Link::Kernel if passed + failed > 0 => {
                (true, format!("{passed} of {ready} gave the right answer"))
            }
            Link::Kernel if ready > 0 => (false, "Not tried".into()),
            _ => (false, "Not reached".into()),
        };
        let fault =
            findings.iter().find(|finding| finding.link == link && finding.severity != Severity::Note);
        let otherwise = if checked { State::Fine } else { State::NotChecked };
        ChainLink { link, state: fault.map_or(otherwise, |it| it.severity.state()), summary: shown(&summary) }
    })
}

fn hardware(setup: &Setup) -> String {
    let gpus: Vec<&Gpu> = setup.gpus().filter(|gpu| gpu.maker().is_some()).collect();
    match gpus[..] {
        _ if setup.facts.gpus.is_none() => "The PCI bus was not read".into(),
        [] => "No AMD, Intel or NVIDIA GPU".into(),
        [only] => only.label(),
        _ => counted(gpus.len(), "GPU"),
    }
}

fn loader(setup: &Setup) -> String {
    let Some(loader) = &setup.facts.bare.loader else {
        return if setup.facts.bare.loader_error.is_some() { "Not loaded" } else { "Gave no answer" }.into();
    };
    let name = setup.facts.rules.label().or(loader.name.as_deref());
    let name = name.or(loader.library.as_deref().map(file_name)).unwrap_or("Loaded");
    loader.version.as_ref().map_or(name.into(), |version| format!("{name} {version}"))
}
