//! Blocks of bare text under a host list between two rules, as `dshbak` and `clush -b` print them.

use std::collections::HashSet;

use super::complaints::Complaint;
use super::labelled;
use super::transcript::{Transcript, hosts_of};

/// clush's and dshbak's.
const RULES: [&str; 2] = ["---------------", "----------------"];

pub fn sort(text: &str, transcript: &mut Transcript) {
    if !text.contains(RULES[0]) {
        return;
    }
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let heading =
        |at: usize| match lines.get(at..at + 3)?.iter().map(|it| it.trim_end()).collect::<Vec<_>>()[..] {
            [above, list, below] if above == below => Some((list, hosts_of(list)?)),
            _ => None,
        };
    let complaints = lines.iter().filter_map(|line| Complaint::parse(line));
    let failed: HashSet<String> =
        complaints.flat_map(|it| it.hosts).take(crate::import::MOST_DUMPS + 1).collect();
    let (mut current, mut is_shell, mut has_block, mut at) = (Vec::new(), false, false, 0);
    while let Some(line) = lines.get(at).filter(|_| !transcript.is_full()) {
        if let Some((list, hosts)) = RULES.contains(&line.trim_end()).then(|| heading(at)).flatten() {
            // dshbak takes the shell's own lines for those of one more host.
            is_shell = list.starts_with("pdsh@") || list == "clush";
            current = if is_shell { Vec::new() } else { transcript.places(&hosts) };
            current.iter().for_each(|place| transcript.voice(*place).is_certain = true);
            (has_block, at) = (true, at + 3);
            continue;
        }
        at += 1;
        let complaint = Complaint::parse(line).or_else(|| is_shell.then(|| Complaint::about_hosts(line))?);
        // Standard error is not gathered. It stands before the blocks, or wherever it arrived.
        let stray = labelled::split(line).filter(|(label, _)| !has_block || failed.contains(*label));
        match (complaint, stray) {
            (Some(complaint), _) => complaint.enter(transcript),
            (None, Some((label, words))) => {
                let places = transcript.places(&hosts_of(label).unwrap_or_default());
                transcript.say(&places, words);
            }
            (None, None) => transcript.say(&current, line),
        }
    }
    match has_block {
        true => transcript.drop_strays(),
        false => *transcript = Transcript::default(),
    }
}
