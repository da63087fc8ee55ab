//! Recognises clscope's own files, also where they were pasted into a message.

use super::clean::clean;
use super::{Error, Progress, loose};
use crate::json::Document;
use crate::profile::{self, Profile};
use crate::tailor;

/// `None` where the text does not claim to be a profile.
pub fn read(text: &str, progress: &Progress) -> Option<Result<Profile, Error>> {
    let claim = format_key(text)?;
    // Try the text as written first, because cleaning would change names that hold `&amp;` or `**`.
    let as_written = read_document(&document_around(text, claim));
    Some(as_written.or_else(|error| {
        let cleaned = clean(text, progress);
        let retried = format_key(&cleaned).map(|claim| read_document(&document_around(&cleaned, claim)));
        match retried {
            Some(retried) if retried.is_ok() || !text.lines().any(|line| line.starts_with('{')) => retried,
            _ => Err(error),
        }
    }))
}

/// Where a `format` key names the profile format.
fn format_key(text: &str) -> Option<usize> {
    let name = profile::FORMAT.as_bytes();
    let is_name = |start: &usize| {
        text.as_bytes()[*start..].get(..name.len()).is_some_and(|word| word.eq_ignore_ascii_case(name))
    };
    // Its hyphen has no case, and is rare.
    let lead = profile::FORMAT.find('-')?;
    let starts = memchr::memchr_iter(b'-', text.as_bytes()).filter_map(|hyphen| hyphen.checked_sub(lead));
    starts.filter(is_name).find(|start| {
        let before = &text.as_bytes()[start.saturating_sub(40)..*start];
        String::from_utf8_lossy(before).to_ascii_lowercase().contains("format")
    })
}

/// The JSON text alone, on the lines where it stood, so that errors name the right line.
fn document_around(text: &str, claim: usize) -> std::borrow::Cow<'_, str> {
    if text.trim_start().starts_with(['{', '[', '/']) {
        return text.into();
    }
    let after_fence = text[..claim].rfind("```").unwrap_or(0);
    let start = text[after_fence..claim].find('{').map_or(0, |brace| after_fence + brace);
    let fenced = text[claim..].find("```").map(|fence| claim + fence);
    let end = fenced.or_else(|| Some(loose::parse(text, start).ok()?.end)).unwrap_or(text.len());
    ("\n".repeat(text[..start].matches('\n').count()) + &text[start..end]).into()
}

fn read_document(text: &str) -> Result<Profile, Error> {
    Ok(Profile::from_node(Document::parse(text)?.root())?)
}

/// Why a tailoring set, or JSON that has a profile's shape but not its `format`, is not a profile.
pub fn why_not_a_profile(text: &str) -> Option<Error> {
    // Also where it stands in a message.
    let braced = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    if tailor::is_set(braced.unwrap_or(text)) {
        return Some(Error::TailoringSet);
    }
    let shaped = ["\"platforms\"", "\"properties\"", "\"CL_"].iter().all(|key| text.contains(key));
    (shaped && text.trim_start().starts_with('{')).then(|| read_document(text).err()).flatten()
}
