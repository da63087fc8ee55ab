//! Tells which words of a prefix name a sender, and which only count time, lines or threads.

use std::collections::{HashMap, HashSet};

use super::Sighting;
use super::shape::is_time;
use crate::import::landmarks::OPENINGS;

/// The places, among the prefix's words, of those that together name the sender.
pub fn naming_places(sightings: &[Sighting]) -> Vec<usize> {
    let Some(first) = sightings.first() else { return Vec::new() };
    let mut places = Vec::new();
    for place in
        (0..first.words.len()).filter(|place| !is_time(first.words[*place]) && !is_level(first.words[*place]))
    {
        let mut by_sender: HashMap<Vec<&str>, Vec<(&str, &str)>> = HashMap::new();
        for Sighting { words, label, .. } in sightings {
            let so_far = places.iter().map(|place: &usize| words[*place]).collect();
            by_sender.entry(so_far).or_default().push((words[place], label));
        }
        if by_sender.values().any(|lines| each_has_its_own_dump(lines)) {
            places.push(place);
        }
    }
    places
}

/// One program may print a dump's lines at several levels, or to both of its streams.
fn is_level(word: &str) -> bool {
    ["trace", "debug", "info", "warn", "warning", "error", "stdout", "stderr"]
        .iter()
        .any(|it| word.eq_ignore_ascii_case(it))
}

/// `lines` has the word and the label of each line, in order.
fn each_has_its_own_dump(lines: &[(&str, &str)]) -> bool {
    let (mut openings, mut owners) = (HashMap::new(), HashMap::new());
    let (mut take_turns, mut share_a_label, mut previous) = (false, false, "");
    for (word, label) in lines {
        take_turns |= *word != previous && openings.contains_key(word);
        share_a_label |= owners.entry(label).or_insert(word) != &word;
        openings.entry(word).or_insert(*label);
        previous = word;
    }
    let first = lines[0].1;
    let alike = openings.values().filter(|opening| **opening == first).count();
    // A mere number may be a counter that went on between two devices.
    let words: HashSet<&&str> = openings.into_keys().collect();
    let are_names = words.iter().any(|word| word.parse::<u64>().is_err());
    (take_turns && share_a_label)
        || (alike >= 2 && 2 * alike >= words.len() && (are_names || OPENINGS.contains(&first)))
}
