//! Shortens a display name around its model, which is the first word with a digit.

/// Words that can go without a trace, in the order in which they do.
const DISPENSABLE: [&str; 12] = [
    "NVIDIA", "AMD", "Intel", "GeForce", "GPU", "Series", "Radeon", "Instinct", "Graphics", "Core", "APU",
    "Device",
];

/// `name` in at most `limit` characters, or an ellipsis alone.
pub fn short_name(name: &str, limit: usize) -> String {
    fitted(name, |text| text.chars().count() <= limit)
}

/// The fullest form of `name` that `fits`: `GeForce RTX 3060 Laptop GPU`, `RTX 3060 Laptop`, `…3060 Laptop`,
/// `…3060…`. The maker goes first and the model last, and an ellipsis stands for whatever could matter.
pub fn fitted(name: &str, mut fits: impl FnMut(&str) -> bool) -> String {
    if fits(name) {
        return name.into();
    }
    let mut words: Vec<&str> = name.split_whitespace().collect();
    let is_model = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    // Without a model, the words after the maker are all that there is to know it by.
    let dispensable = if words.iter().any(is_model) { &DISPENSABLE[..] } else { &DISPENSABLE[..4] };
    for word in dispensable {
        if let Some(index) = words.iter().position(|it| it == word).filter(|_| words.len() > 1) {
            words.remove(index);
            if fits(&words.join(" ")) {
                return words.join(" ");
            }
        }
    }
    let model = words.iter().position(is_model).unwrap_or(0);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let from_front = (1..=model).map(|start| format!("…{}", words[start..].join(" ")));
    let rest = words[model..].join(" ");
    let ends = rest.char_indices().rev().map(|(end, _)| end).filter(|end| *end > 0);
    // A number is dropped whole, because a part of it reads as another model.
    let splits_number = |end: &usize| rest.as_bytes()[end - 1..=*end].iter().all(u8::is_ascii_digit);
    let from_back = ends
        .filter(|end| !splits_number(end))
        .map(|end| format!("{}{}…", dots(model > 0), rest[..end].trim_end()));
    from_front.chain(from_back).find(|text| fits(text)).unwrap_or_else(|| "…".into())
}
