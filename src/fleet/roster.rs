//! Which machines some dumps stand for, and which dump speaks for each.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;

use super::gathered;
use super::naming::{self, Neighbours};
use crate::catalog::Prop::CL_DEVICE_UUID;
use crate::import::Flaw;
use crate::profile::anonymous::Anonymiser;
use crate::profile::{HostFailureKind, Profile, Value};
use crate::text::{counted, hosts};

pub struct Roster<'a> {
    /// In the order of their names, no two of which are the same.
    pub(super) members: Vec<Member<'a>>,
    pub(super) passed_over: Vec<String>,
}

pub(super) struct Member<'a> {
    pub host: String,
    /// What its name shares with those of its series. It stays when the name is made anonymous, and is never shown.
    pub series: String,
    pub source: String,
    pub dump: Option<usize>,
    /// A file that cannot be read has the profile of a failed host.
    pub profile: Cow<'a, Profile>,
    /// For a machine that failed, when an earlier dump of it was taken.
    pub last_answer: Option<Timestamp>,
    pub flaw: Option<Flaw>,
}

impl<'a> Member<'a> {
    fn new(path: &Path, dump: Option<usize>, profile: Cow<'a, Profile>) -> Self {
        let is_name = |host: &&String| !host.trim().is_empty() && host.split('.').next() != Some("localhost");
        Self {
            host: profile
                .origin
                .host
                .as_ref()
                .filter(is_name)
                .cloned()
                .unwrap_or_else(|| naming::split(path).0),
            series: String::new(),
            source: path.display().to_string(),
            dump,
            flaw: Flaw::of(&profile),
            profile,
            last_answer: None,
        }
    }

    fn path(&self) -> &Path {
        Path::new(&self.source)
    }

    fn has_failed(&self) -> bool {
        self.profile.origin.failure.is_some()
    }
}

impl<'a> Roster<'a> {
    /// `skipped` has the files that could not be read, each with the cause.
    pub fn new<'s>(
        read: impl IntoIterator<Item = (&'a Path, &'a Profile)>,
        skipped: impl IntoIterator<Item = (&'s Path, String)>,
    ) -> Self {
        let of_dump = |(index, (path, profile))| Member::new(path, Some(index), Cow::Borrowed(profile));
        let mut all: Vec<Member> = read.into_iter().enumerate().map(of_dump).collect();
        let mut roster = Self { members: Vec::new(), passed_over: Vec::new() };
        let neighbours = Neighbours::of(all.iter().map(Member::path));
        for (path, cause) in skipped {
            if neighbours.include(path) {
                // The first sentence says what is wrong, and the rest what else clscope reads.
                let words =
                    format!("Its dump cannot be read: {}", cause.split(". clscope").next().unwrap_or(&cause));
                let profile = Profile::of_failed_host("", HostFailureKind::Unreadable, words);
                all.push(Member::new(path, None, Cow::Owned(profile)));
            } else {
                roster.passed_over.push(format!("{}: {cause}", path.display()));
            }
        }
        let namesakes = gathered(all, |member| member.host.clone());
        let is_shared = namesakes.iter().filter(|all| all.iter().any(|it| it.dump.is_some())).count() == 1;
        namesakes.into_iter().for_each(|namesakes| roster.admit(namesakes, is_shared));
        let mut uses = HashMap::new();
        for Member { host, series, .. } in &mut roster.members {
            *series = hosts::family(host);
            let count = *uses.entry(host.clone()).and_modify(|count| *count += 1).or_insert(1);
            if count > 1 {
                *host = format!("{host} ({count})");
            }
        }
        roster.members.sort_by(|a, b| hosts::order(&a.host, &b.host));
        roster
    }

    /// Dumps of one name are one machine's where their times say which is the last, or where they lie side by side as
    /// `n01.json` and `n01.failed.json` do. Otherwise no dump may hide another.
    fn admit(&mut self, namesakes: Vec<Member<'a>>, is_name_shared: bool) {
        let places =
            gathered(namesakes, |it| (it.path().parent().map(Path::to_owned), naming::split(it.path()).0));
        let mut each: Vec<Member> = places.into_iter().filter_map(|it| self.last_of(it)).collect();
        let times: HashSet<Timestamp> = each.iter().filter_map(|it| it.profile.origin.time).collect();
        let is_recorded = |member: &Member| member.profile.origin.host.as_ref() == Some(&member.host);
        if each.len() == 1 || times.len() == each.len() && each.iter().all(is_recorded) {
            let last = self.last_of(each);
            return self.members.extend(last);
        }
        let names = naming::apart(&each.iter().map(Member::path).collect::<Vec<_>>(), is_name_shared);
        each.iter_mut().zip(names).for_each(|(member, name)| member.host = name);
        self.members.extend(each);
    }

    fn last_of(&mut self, mut dumps: Vec<Member<'a>>) -> Option<Member<'a>> {
        dumps.sort_by_key(|it| (it.profile.origin.time, it.dump.is_some(), it.has_failed()));
        let mut last = dumps.pop()?;
        let answer = |it: &Member| if it.has_failed() { it.last_answer } else { it.profile.origin.time };
        last.last_answer = dumps.iter().filter_map(answer).max().max(last.last_answer);
        // A failure is recorded beside the last good dump on purpose.
        let replaced = dumps.iter().filter(|it| it.has_failed() || !last.has_failed());
        self.passed_over
            .extend(replaced.map(|it| format!("{}: {} speaks for {}", it.source, last.source, last.host)));
        Some(last)
    }

    /// Keeps only what is safe to post. A machine has the same number in each of the rosters.
    pub fn make_anonymous(rosters: &mut [&mut Self]) {
        let mut names: Vec<String> =
            rosters.iter().flat_map(|it| &it.members).map(|it| it.host.clone()).collect();
        names.sort_by(|a, b| hosts::order(a, b));
        names.dedup();
        // A host may be named by a common word, which the anonymiser would keep.
        let private: HashSet<String> = names.iter().flat_map(|it| words(it)).map(str::to_lowercase).collect();
        let scrub = |text: &mut String| {
            let is_private =
                |word: &str| !word.starts_with(char::is_numeric) && private.contains(&word.to_lowercase());
            let pieces = text.split_inclusive(|c: char| !c.is_alphanumeric()).map(|piece| {
                let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
                if is_private(word) { piece.replacen(word, "private-name", 1) } else { piece.into() }
            });
            *text = pieces.collect();
            Anonymiser::default().message(text);
        };
        // Stand-ins for the UUIDs, so that a replaced card still shows.
        let mut units: HashMap<String, usize> = HashMap::new();
        for roster in rosters {
            for Member { host, series: _, source, dump: _, profile, last_answer: _, flaw } in
                &mut roster.members
            {
                let number = names.partition_point(|name| hosts::order(name, host).is_lt()) + 1;
                (*host, *source) = (format!("machine{number}"), format!("source {number}"));
                let mut copy = profile.anonymous();
                let copies = copy.platforms.iter_mut().flat_map(|platform| &mut platform.devices);
                for (at, copy) in profile.devices().zip(copies) {
                    let Some(uuid) = at.device.properties.value(CL_DEVICE_UUID) else { continue };
                    let next = units.len() + 1;
                    let unit = *units.entry(format!("{uuid:?}")).or_insert(next);
                    if let Ok(stand_in) =
                        Value::parse(CL_DEVICE_UUID, &format!("00000000-0000-0000-0000-{unit:012x}"))
                    {
                        copy.properties.insert(CL_DEVICE_UUID, stand_in);
                    }
                }
                copy.origin.failure.clone_from(&profile.origin.failure);
                copy.origin.failure.iter_mut().for_each(|failure| scrub(&mut failure.message));
                flaw.iter_mut().for_each(|flaw| scrub(&mut flaw.words));
                *profile = Cow::Owned(copy);
            }
            let count = std::mem::take(&mut roster.passed_over).len();
            roster
                .passed_over
                .extend((count > 0).then(|| format!("{}, not named here", counted(count, "file"))));
        }
    }
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
