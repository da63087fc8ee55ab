//! What the window can export, and the text that each becomes. The subjects hold copies of
//! their profiles, so that a task can write the report.

use std::sync::Arc;

use super::workspace::{Collection, Devices, LoadedSource, SourceId};
use crate::check::query::{Query, Shares};
use crate::compare::{Changes, Comparison};
use crate::fleet::{self, Fleet, Roster};
use crate::profile::{Located, Position, Support};
use crate::report::clinfo::Form;
use crate::report::{self, Format, Selection};

pub enum Subject {
    Device(LoadedSource, Position),
    Machine(LoadedSource),
    /// The rows that the table shows.
    Comparison {
        devices: Devices,
        baseline: usize,
        grouped: bool,
        query: String,
        differences_only: bool,
    },
    Changes(LoadedSource, LoadedSource),
    Fleet(Arc<Collection>),
    /// From the first to the second.
    FleetChanges(Arc<Collection>, Arc<Collection>),
    /// A query's answers. With `shares`, what the devices that meet it offer.
    Found {
        devices: Devices,
        query: Query,
        shares: bool,
    },
}

pub enum Destination {
    File(Format),
    /// For a device or a machine.
    Clinfo(Form),
    /// As Markdown, for a bug report.
    Clipboard,
}

impl Subject {
    /// For the suggested file name.
    pub fn name(&self, anonymous: bool) -> String {
        match self {
            Self::Device(source, position) => {
                source.profile.device(*position).map_or("device".into(), |at| at.device.display_name())
            }
            Self::Machine(_) if anonymous => "machine".into(),
            Self::Machine(source) => source.title.clone(),
            Self::Comparison { .. } => "comparison".into(),
            Self::Found { .. } => "devices".into(),
            Self::Changes(..) | Self::FleetChanges(..) => "changes".into(),
            Self::Fleet(_) => "fleet".into(),
        }
    }

    /// Also replaces the titles, since a file is often named after its host.
    fn make_anonymous(&mut self) {
        let sources: Vec<&mut LoadedSource> = match self {
            Self::Device(source, _) | Self::Machine(source) => vec![source],
            Self::Comparison { devices, .. } | Self::Found { devices, .. } => {
                devices.0.iter_mut().map(|(source, _)| source).collect()
            }
            Self::Changes(old, new) => vec![old, new],
            // Their rosters are made anonymous, once those have named the machines.
            Self::Fleet(_) | Self::FleetChanges(..) => Vec::new(),
        };
        let mut seen: Vec<SourceId> = Vec::new();
        for source in sources {
            if !seen.contains(&source.id) {
                seen.push(source.id);
            }
            source.title = format!("source {}", 1 + seen.iter().take_while(|id| **id != source.id).count());
            source.profile = Arc::new(source.profile.anonymous());
        }
    }

    /// Empty for a subject that is not one machine's devices.
    pub fn into_clinfo(mut self, form: Form, anonymous: bool) -> String {
        if anonymous {
            self.make_anonymous();
        }
        let (source, devices) = match &self {
            Self::Device(source, position) => (source, std::slice::from_ref(position)),
            Self::Machine(source) => (source, &[][..]),
            _ => return String::new(),
        };
        form.write(Selection { profile: &source.profile, devices, props: &[] })
    }

    pub fn report(mut self, format: Format, anonymous: bool) -> String {
        if anonymous {
            self.make_anonymous();
        }
        match self {
            Self::Device(source, position) => {
                source.profile.device(position).map(|at| report::device(at, format)).unwrap_or_default()
            }
            Self::Machine(source) => report::machine(&source.profile, format),
            Self::Comparison { devices, baseline, grouped, query, differences_only } => {
                match Comparison::in_order(&devices.labelled(), baseline, grouped) {
                    Ok((all, _)) => report::comparison(&all.filtered(&query, differences_only), format),
                    Err(refusal) => format!("Not compared: {refusal}.\n"),
                }
            }
            Self::Found { devices, query, shares } => {
                let (devices, query) = (&devices.labelled(), &query);
                let mut located: Vec<Located> = devices.iter().map(|(_, at)| *at).collect();
                let outcome = &query.ask(&located);
                let mut answers = outcome.answers.iter();
                located.retain(|_| answers.next() == Some(&Support::Yes));
                let shares = shares.then(|| Shares::of(&located));
                report::find::Found { query, devices, outcome, shares: shares.as_ref() }.report(format)
            }
            Self::Changes(old, new) => {
                report::changes(&Changes::new((&old.title, &old.profile), (&new.title, &new.profile)), format)
            }
            Self::Fleet(collection) => {
                let mut roster = collection.roster();
                if anonymous {
                    Roster::make_anonymous(&mut [&mut roster]);
                }
                report::fleet::verdict(&Fleet::judge(&roster), format)
            }
            Self::FleetChanges(old, new) => {
                let (mut old, mut new) = (old.roster(), new.roster());
                if anonymous {
                    Roster::make_anonymous(&mut [&mut old, &mut new]);
                }
                report::fleet::changes(&fleet::Changes::new(&old, &new), format)
            }
        }
    }
}
