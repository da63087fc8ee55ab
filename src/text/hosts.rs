//! Host lists such as `node[01-40],login`, as Slurm, pdsh and ClusterShell write them.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};

use super::{printable, shortened};

/// The most hosts that a list may name.
pub const MOST_HOSTS: usize = 50_000;
/// The longest name that DNS allows, and more than any list needs for one host.
const LONGEST_NAME: usize = 253;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the host list is empty")]
    Empty,
    #[error("the brackets in \"{0}\" do not pair up")]
    Brackets(String),
    #[error("\"{0}\" is not a number or a rising range such as 01-40")]
    Range(String),
    #[error("the host list names more than {MOST_HOSTS} hosts")]
    TooMany,
    #[error("\"{0}\" gives a host name of more than {LONGEST_NAME} characters")]
    TooLong(String),
}

fn quoted(text: &str) -> String {
    printable(&shortened(text, 60)).into()
}

/// Every host of a list, once and in the order given. Commas or blanks part the hosts.
pub fn expand(list: &str) -> Result<Vec<String>, Error> {
    let mut is_inside = false;
    let parts_hosts = |c: char| {
        is_inside = c == '[' || is_inside && c != ']';
        !is_inside && (c == ',' || c.is_whitespace())
    };
    let mut hosts = Vec::new();
    for pattern in list.split(parts_hosts).filter(|pattern| !pattern.is_empty()) {
        hosts.extend(expand_pattern(pattern, MOST_HOSTS - hosts.len())?);
    }
    let mut seen = HashSet::new();
    hosts.retain(|host| seen.insert(host.clone()));
    if hosts.is_empty() { Err(Error::Empty) } else { Ok(hosts) }
}

fn expand_pattern(pattern: &str, room: usize) -> Result<Vec<String>, Error> {
    let unpaired = || Error::Brackets(quoted(pattern));
    let (mut names, mut rest) = (vec![String::new()], pattern);
    while !rest.is_empty() {
        let (text, bracket) = rest.split_once('[').map_or((rest, None), |(text, after)| (text, Some(after)));
        if text.contains(']') {
            return Err(unpaired());
        }
        let (numbers, after) = match bracket {
            Some(bracket) => {
                let (ranges, after) = bracket.split_once(']').ok_or_else(unpaired)?;
                (numbers(ranges)?, after)
            }
            None => (vec![String::new()], ""),
        };
        if names.len() * numbers.len() > room {
            return Err(Error::TooMany);
        }
        let longest = |texts: &[String]| texts.iter().map(String::len).max().unwrap_or(0);
        if longest(&names) + text.len() + longest(&numbers) > LONGEST_NAME {
            return Err(Error::TooLong(quoted(pattern)));
        }
        names =
            names.iter().flat_map(|name| numbers.iter().map(move |it| format!("{name}{text}{it}"))).collect();
        rest = after;
    }
    Ok(names)
}

/// What stands between brackets, such as `01-03,07`. A range is as wide as its first number.
fn numbers(ranges: &str) -> Result<Vec<String>, Error> {
    let mut numbers = Vec::new();
    for range in ranges.split(',').map(str::trim) {
        let (first, last) = range.split_once('-').map_or((range, range), |(a, b)| (a.trim(), b.trim()));
        let (from, to) = (number(first).zip(number(last)).filter(|(from, to)| from <= to))
            .ok_or_else(|| Error::Range(quoted(range)))?;
        if to - from >= (MOST_HOSTS - numbers.len()) as u64 {
            return Err(Error::TooMany);
        }
        numbers.extend((from..=to).map(|it| format!("{it:0width$}", width = first.len())));
    }
    Ok(numbers)
}

fn number(digits: &str) -> Option<u64> {
    digits.parse().ok().filter(|_| digits.len() < 19 && digits.bytes().all(|b| b.is_ascii_digit()))
}

/// A name's last number, with what stands before and after it: `node`, `07`, `.cluster`.
pub fn numbered(host: &str) -> Option<(&str, &str, &str)> {
    let head = host.trim_end_matches(|c: char| !c.is_ascii_digit());
    let stem = head.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &head[stem.len()..];
    number(digits).map(|_| (stem, digits, &host[head.len()..]))
}

/// What the names of one series share: `rn` for `r1n07` and `r2n12`.
pub fn family(host: &str) -> String {
    host.replace(|c: char| c.is_ascii_digit(), "")
}

/// The order in which people list hosts: `node2` comes before `node10`.
pub fn order(a: &str, b: &str) -> Ordering {
    /// Runs of digits and of other characters. Without its leading zeros, a longer number is a larger one.
    fn runs(host: &str) -> impl Iterator<Item = (usize, &[u8])> {
        host.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|run| {
            let rest = &run[run.iter().take_while(|b| **b == b'0').count()..];
            (if run[0].is_ascii_digit() { rest.len() } else { usize::MAX }, rest)
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

/// The hosts as one short list, each once, which [`expand`] reads back.
pub fn fold<'a>(hosts: impl IntoIterator<Item = &'a str>) -> String {
    let mut families: BTreeMap<(&str, Option<&str>), Vec<&str>> = BTreeMap::new();
    for host in hosts {
        match numbered(host) {
            Some((stem, digits, end)) => families.entry((stem, Some(end))).or_default().push(digits),
            None => _ = families.entry((host, None)).or_default(),
        }
    }
    let fold_family = |((stem, end), mut digits): ((&str, Option<&str>), Vec<&str>)| {
        digits.sort_by_key(|digits| (digits.len(), *digits));
        digits.dedup();
        match digits[..] {
            [] | [_] => [stem, &digits.concat(), end.unwrap_or_default()].concat(),
            _ => format!("{stem}[{}]{}", ranges(&digits), end.unwrap_or_default()),
        }
    };
    let mut lists: Vec<String> = families.into_iter().map(fold_family).collect();
    lists.sort_by(|a, b| order(a, b));
    lists.join(",")
}

fn ranges(digits: &[&str]) -> String {
    let follows = |a: &&str, b: &&str| number(a).is_some_and(|it| format!("{:01$}", it + 1, a.len()) == *b);
    let range = |run: &[&str]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run.concat(),
    };
    digits.chunk_by(follows).map(range).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_as_people_type_them() {
        for (list, hosts) in [
            ("node[01-03],login", "node01 node02 node03 login"),
            (" a, b\n c,,a ", "a b c"),
            ("n[8-10, 007]", "n8 n9 n10 n007"),
            ("me@r[1-2]n[1,3].lab", "me@r1n1.lab me@r1n3.lab me@r2n1.lab me@r2n3.lab"),
        ] {
            assert_eq!(expand(list).unwrap().join(" "), hosts);
        }
    }

    #[test]
    fn a_mistake_is_named() {
        assert_eq!(expand(" , "), Err(Error::Empty));
        for list in ["n[1-3", "n1-3]"] {
            assert_eq!(expand(list), Err(Error::Brackets(list.into())));
        }
        for range in ["3-1", "a-c", "", "1-", "+1", "[1"] {
            assert_eq!(expand(&format!("n[{range}]")), Err(Error::Range(range.into())));
        }
        for list in ["n[0-999999999999]", "r[1-999]n[1-999]", "a[1-50000],b"] {
            assert_eq!(expand(list), Err(Error::TooMany));
        }
        assert!(matches!(expand(&"n[1]".repeat(200)), Err(Error::TooLong(_))));
    }

    #[test]
    fn hosts_fold_into_ranges_and_sort_by_number() {
        let mut hosts = ["n10", "n9", "login", "n03.lab", "n02.lab", "n12", "n9", "gpu7"];
        assert_eq!(fold(hosts), "gpu7,login,n[02-03].lab,n[9-10,12]");
        hosts.sort_by(|a, b| order(a, b));
        assert_eq!(hosts, ["gpu7", "login", "n02.lab", "n03.lab", "n9", "n9", "n10", "n12"]);
    }

    #[test]
    fn a_folded_list_names_the_same_hosts() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let mut host = || {
                let stem = ["n", "r1n", "", "gpu-"][random.usize(..4)];
                let end = ["", "", ".lab"][random.usize(..3)];
                format!("{stem}{:01$}{end}", random.u8(..14) + [0, 95][random.usize(..2)], random.usize(..4))
            };
            let hosts: HashSet<String> = (0..60).map(|_| host()).collect();
            let folded = fold(hosts.iter().map(String::as_str));
            assert_eq!(expand(&folded).unwrap().into_iter().collect::<HashSet<_>>(), hosts, "{folded}");
        }
    }
}
