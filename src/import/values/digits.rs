//! Numbers with separators, as locales write them. One that could mean two things is not read.

const GROUP_MARKS: [char; 5] = [',', '.', ' ', '\'', '’'];

/// The number at the start of `text`, with its separators, and what follows it.
pub fn split_figure(text: &str) -> (&str, &str) {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let (mut end, mut group) = (digits(0), digits(0));
    while let Some(mark) = text[end..].chars().next().filter(|mark| end > 0 && GROUP_MARKS.contains(mark)) {
        let next = digits(end + mark.len_utf8());
        // A blank also stands between two numbers.
        if next == 0 || (mark == ' ' && (next != 3 || group > 3)) {
            break;
        }
        (end, group) = (end + mark.len_utf8() + next, next);
    }
    text.split_at(end)
}

/// A count, whose separators can only stand between groups of digits.
pub fn whole(figure: &str) -> Option<u64> {
    let Some(mark) = figure.chars().find(|c| !c.is_ascii_digit()) else { return figure.parse().ok() };
    let groups: Vec<&str> = figure.split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    // India groups by twos before the last three.
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && middle.iter().all(|group| matches!(group.len(), 2 | 3));
    let may_be_two = mark == ' ' && middle.is_empty() && first.len() == 3;
    let may_be_a_float = mark == '.' && middle.is_empty() && *last == "000";
    (is_grouped && !may_be_a_float && !may_be_two).then(|| groups.concat().parse().ok())?
}

/// A figure before a unit such as MB, which may have a fraction.
pub fn rounded(figure: &str, is_large_unit: bool) -> Option<f64> {
    let Some((before, after)) = figure.rsplit_once(['.', ',']) else { return Some(whole(figure)? as f64) };
    let mark = char::from(figure.as_bytes()[before.len()]);
    let with_fraction = || format!("{}.{after}", whole(before)?).parse().ok();
    let Some(thousands) = whole(figure) else { return (!before.contains(mark)).then(with_fraction)? };
    match (mark, is_large_unit) {
        _ if before.contains(mark) => Some(thousands as f64),
        // No device has thousands of gigabytes, but some programs print a gigabyte with three decimals.
        ('.', true) => with_fraction(),
        (',', false) => Some(thousands as f64),
        _ => None,
    }
}

/// `1,024 / 1,024 / 64`, where the marks between the sizes show that the others stand within them.
pub fn grouped_sizes(text: &str) -> Option<Vec<u64>> {
    let text = text.trim_matches(['[', ']', '(', ')', '{', '}', ' ']);
    let between = ["/", "x", "×", "; ", ", ", " "].into_iter().find(|mark| text.contains(mark))?;
    text.split(between).map(|size| whole(size.trim()).filter(|_| !size.trim().starts_with('0'))).collect()
}
