//! Finds what a source needs, by building it again without each thing. Code that a macro guards so needs nothing.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ptr::null_mut;
use std::sync::Mutex;

use super::super::super::usage::Use;
use super::super::api::*;
use super::super::device::version;
use super::super::machine::Device;
use super::super::{locked, record};
use super::capabilities::CAPABILITIES;
use super::lacks::{Lacks, asked_language, languages};
use super::{Build, source};

/// One thing to go without.
struct Candidate {
    need: Use,
    take_away: Box<dyn Fn(&mut Lacks)>,
}

fn candidates(device: &Device, text: &str, options: &str) -> Vec<Candidate> {
    let mut found = Vec::new();
    let mut add = |need, take_away| found.push(Candidate { need, take_away });
    let has_unseen_parts = text.contains("include");
    for capability in CAPABILITIES.iter().filter(|it| it.is_seen_on(device)) {
        if has_unseen_parts || capability.is_mentioned_in(text) {
            add(capability.as_use(), Box::new(move |lacks: &mut Lacks| lacks.capabilities.push(capability)));
        }
    }
    // A source may stop with `#error` where one of these is not defined.
    let is_other = |name: &String| CAPABILITIES.iter().all(|it| !it.macros.contains(&name.as_str()));
    for name in device.macros(Device::seen).into_iter().filter(|name| is_other(name) && text.contains(name)) {
        let need =
            if name.starts_with("__") { Use::Feature(name.clone()) } else { Use::Extension(name.clone()) };
        add(need, Box::new(move |lacks: &mut Lacks| lacks.macros.push(name.clone())));
    }
    let is_newer = device.seen_text(CL_DEVICE_VERSION).and_then(|text| version(&text)) >= Some((2, 0));
    if is_newer && asked_language(options).is_none() {
        add(Use::NewerLanguage, Box::new(|lacks: &mut Lacks| lacks.languages = Some(vec![(1, 2)])));
    }
    found.retain(|candidate| !record::has(&candidate.need));
    found
}

/// For a build that has succeeded. `handle` is the device or one of its parts.
pub fn note_needs(build: &Build, handle: Handle, device: &Device, own: &[u8]) {
    static TRIED: Mutex<Vec<u64>> = Mutex::new(Vec::new());
    let mut hasher = DefaultHasher::new();
    (own, &build.options, handle.0).hash(&mut hasher);
    if locked(&TRIED).contains(&hasher.finish()) {
        return;
    }
    locked(&TRIED).push(hasher.finish());
    let options = String::from_utf8_lossy(&build.options);
    if let Some((major, minor)) =
        asked_language(&options).and_then(|asked| version(asked.strip_prefix("CL")?))
    {
        // Some drivers take OpenCL C 2.0 though they do not list it, and a device must meet its own recording.
        let is_unlisted = major == 2 && !languages(device, Device::seen).contains(&(major, minor));
        record::note(if is_unlisted { Use::NewerLanguage } else { Use::Language(major, minor) });
    }
    let Some(context) = ask_word(get_program_info::next, build.program, CL_PROGRAM_CONTEXT) else { return };
    let builds_without = |gone: &[Candidate]| {
        let mut lacks = device.lacks.clone();
        gone.iter().for_each(|candidate| (candidate.take_away)(&mut lacks));
        let whole = source::prefixed(own, &[(0, lacks.directives())], lacks.has_no_half());
        // Without warnings, since the program may have asked that they be errors.
        let added = source::switch(0) + &Lacks::options([&lacks].into_iter(), &options) + "-w ";
        // SAFETY: one text of the stated length, and a program that only this function sees.
        unsafe {
            let program = create_program_with_source::next(
                Handle(context),
                1,
                &whole.as_ptr().cast(),
                &whole.len(),
                null_mut(),
            );
            let options = source::with_options(&added, &build.options);
            let status = build.repeat(program, &[handle], &options, null_mut(), null_mut());
            release_program::next(program);
            status == CL_SUCCESS
        }
    };
    let candidates = candidates(device, &format!("{} {options}", String::from_utf8_lossy(own)), &options);
    // Most sources need none of them, and one build shows it.
    if candidates.is_empty() || builds_without(&candidates) || !builds_without(&[]) {
        return;
    }
    for alone in candidates.chunks(1) {
        if candidates.len() == 1 || !builds_without(alone) {
            record::note(alone[0].need.clone());
        }
    }
}
