//! What a reader should know of a group, though it makes no machine odd.

use jiff::{SignedDuration, Timestamp};

use super::Machine;
use super::inventory::Models;
use super::kinds::Kind;
use super::roster::Member;
use crate::text::{counted, hosts};

/// No one collection takes so long.
const OLD: SignedDuration = SignedDuration::from_hours(24);
const LONGEST_HOST_LIST: usize = 60;

/// Machines that all lost the same cards look just like a smaller design.
pub fn fewer_devices(group: &[usize], kind: &Kind, members: &[Member], models: &Models) -> Option<String> {
    let fuller = group.iter().find_map(|index| kind.fuller_namesakes.get(&members[*index].series))?;
    Some(format!("others named like them have {}", models.describe_counts(fuller)))
}

/// A folder that is collected into again keeps the files of the machines that were not asked.
pub fn old_dumps(group: &[usize], machines: &[Machine], newest: Option<Timestamp>) -> Option<String> {
    let is_old = |it: &&Machine| newest.zip(it.time).is_some_and(|(new, own)| new.duration_since(own) > OLD);
    let old: Vec<&Machine> = group.iter().map(|index| &machines[*index]).filter(is_old).collect();
    let day = old.iter().filter_map(|machine| machine.time).max()?.strftime("%Y-%m-%d");
    let who = match hosts::fold(old.iter().map(|machine| machine.host.as_str())) {
        _ if old.len() == group.len() => return Some(format!("not read since {day}")),
        list if list.len() <= LONGEST_HOST_LIST => list,
        _ => counted(old.len(), "machine"),
    };
    Some(format!("{who} not read since {day}"))
}
