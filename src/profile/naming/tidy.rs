//! Takes from a name what the driver added to it. What is not recognised stays.

use crate::text::shortened;

const LONGEST: usize = 200;
const TRADEMARKS: [&str; 6] = ["(R)", "(r)", "(TM)", "(tm)", "®", "™"];
const POCL_DRIVERS: [&str; 3] = ["pthread-", "basic-", "cpu-"];
/// Found in the brackets where Mesa names its parts.
const MESA_WORDS: [&str; 7] = ["LLVM", "DRM ", "RADV", "radeonsi", "Panfrost", " GT1", " GT2"];
/// Brands that are known without their maker.
const BRANDS: [(&str, &[&str]); 3] = [
    ("NVIDIA", &["GeForce", "Quadro", "Tesla"]),
    ("AMD", &["Radeon", "Instinct", "FirePro"]),
    ("QUALCOMM", &["Adreno"]),
];
/// What AMD calls all of its integrated GPUs.
const ANY_RADEON: &str = "Radeon Graphics";

/// A driver's name for a device, as people would write it.
pub fn compact_name(name: &str) -> String {
    let name = shortened(name, LONGEST);
    let plain = TRADEMARKS.iter().fold(name.to_string(), |name, sign| name.replace(sign, " "));
    let plain = plain.replace(" -", "-");
    let (plain, chip) = without_brackets(without_pocl_prefix(plain.trim()));
    // `gfx90a:sramecc+:xnack-` has the compiler's options.
    let plain = plain
        .split_once(':')
        .filter(|_| plain.starts_with("gfx") && plain.ends_with(['+', '-']))
        .map_or(plain, |(chip, _)| chip);
    let mut words: Vec<&str> = plain.split_whitespace().collect();
    drop_from_processor(&mut words);
    drop_from_gpu(&mut words);
    match words.join(" ") {
        tidy if tidy.is_empty() => {
            Some(name.trim()).filter(|it| !it.is_empty()).unwrap_or("Unnamed device").into()
        }
        tidy if tidy.starts_with("cortex-") => tidy.to_uppercase().replace("CORTEX", "Cortex"),
        tidy => with_chip(tidy, chip),
    }
}

/// The product that an AMD board name stands for, unless it is a placeholder such as `Device 73bf`.
pub fn product(board: &str, chip: &str) -> Option<String> {
    let board = board.trim();
    let is_placeholder = ["", "n/a"].contains(&&*board.to_lowercase())
        || ["Device ", "Unknown", "0x"].iter().any(|start| board.starts_with(start));
    (!is_placeholder).then(|| with_chip(compact_name(board), Some(chip)))
}

fn with_chip(name: String, chip: Option<&str>) -> String {
    match chip {
        Some(chip) if name == ANY_RADEON => format!("{name} ({chip})"),
        _ => name,
    }
}

/// PoCL writes its driver, LLVM's name for the processor, and then the processor's own if it has one.
fn without_pocl_prefix(name: &str) -> &str {
    let Some(rest) = POCL_DRIVERS.iter().find_map(|driver| name.strip_prefix(driver)) else { return name };
    match rest.find(|c: char| c.is_uppercase() || c == ' ') {
        Some(own) => rest[..own].rfind('-').map_or(rest, |dash| &rest[dash + 1..]),
        None => rest.split("-0x").next().unwrap_or(rest),
    }
}

/// Also gives the chip, where Mesa's brackets name it.
fn without_brackets(name: &str) -> (&str, Option<&str>) {
    if let Some((before, inside)) = name.strip_suffix(']').and_then(|name| name.rsplit_once(" [")) {
        // The PCI database, which older ROCm reads, writes `Chip [Product]`.
        return match inside {
            _ if inside.starts_with("0x") => (before, None),
            _ if ["Radeon", "Instinct", "FirePro"].iter().any(|it| inside.contains(it)) => (inside, None),
            _ => (name, None),
        };
    }
    let Some((before, inside)) = name.strip_suffix(')').and_then(|name| name.split_once('(')) else {
        return (name, None);
    };
    if before.starts_with("zink") {
        (inside.rsplit_once(" (").map_or(inside, |(device, _vulkan_driver)| device), None)
    } else if MESA_WORDS.iter().any(|word| inside.contains(word)) {
        let is_chip = |part: &&str| !MESA_WORDS.iter().any(|word| part.contains(word));
        (before, inside.split([',', '/']).take(2).map(str::trim).find(is_chip))
    } else if inside.starts_with("acl") {
        // The device node of an Altera board.
        (before, None)
    } else {
        (name, None)
    }
}

/// What Intel and AMD put around the model in a processor's brand string.
fn drop_from_processor(words: &mut Vec<&str>) {
    if let [_, "Gen", "Intel", ..] = words[..] {
        words.drain(..2);
    }
    if !matches!(words[..], ["Intel" | "AMD", _, ..]) {
        return;
    }
    if let Some(graphics) = words.iter().position(|word| ["with", "w/"].contains(word)) {
        words.truncate(graphics);
    }
    let is_addition = |word: &str| {
        ["CPU", "Processor", "@"].contains(&word)
            || ["GHz", "-Core", "-Cores"].iter().any(|it| word.ends_with(it))
    };
    if words.iter().filter(|word| !is_addition(word)).count() > 1 {
        words.retain(|word| !is_addition(word));
    }
}

fn drop_from_gpu(words: &mut Vec<&str>) {
    let start = match words[..] {
        ["Mesa", "Intel", ..] => 1,
        [maker, brand, ..] => {
            BRANDS.iter().any(|(it, brands)| *it == maker && brands.contains(&brand)).into()
        }
        _ => 0,
    };
    words.drain(..start);
    let is_number = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let length = match words[..] {
        [_, .., "Compute", "Engine"] => words.len() - 2,
        ["Intel", "Arc", .., model, "Graphics"] if is_number(model) => words.len() - 1,
        // Beignet adds the generation and the size.
        ["Intel", _, "Graphics", model, .., size] if is_number(model) && size.starts_with("GT") => 4,
        // Arm adds the revision, as in `r0p0`.
        [mali, .., revision]
            if mali.starts_with("Mali-") && revision.starts_with('r') && is_number(revision) =>
        {
            words.len() - 1
        }
        _ => words.len(),
    };
    words.truncate(length);
}
