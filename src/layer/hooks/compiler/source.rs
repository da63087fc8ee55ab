//! Puts lines before a program's source and options before its own, and takes both off again when it asks for them.
//!
//! Nothing is remembered: both additions say where they end.

use super::capabilities::{MISSING, NO_HALF};

const START: &str = "/* clscope */\n";
const START_AFTER_MARK: &str = "/* clscope, after a byte order mark */\n";
const END: &str = "#endif\n#line 1\n";
const END_OF_OPTIONS: &str = "-D__CLSCOPE_END ";
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();
const HALF: &str = "cl_khr_fp16";

/// The option that makes a build fail, because its OpenCL C version is gone.
pub const NO_LANGUAGE: &str = "-D__CLSCOPE_NO_LANGUAGE ";

/// The options that mark a build or a compilation whose end a callback tells.
pub const BUILT_LATER: &str = "-D__CLSCOPE_BUILT_LATER ";
pub const COMPILED_LATER: &str = "-D__CLSCOPE_COMPILED_LATER ";

/// The option that switches on the lines for the device at this place in the machine.
pub fn switch(place: usize) -> String {
    format!("-D__CLSCOPE_AS_{place} ")
}

/// `blocks` has each device's place and lines. A source may be built for any of its context's devices, and so
/// carries the lines of all.
pub fn prefixed(source: &[u8], blocks: &[(usize, String)], has_no_half: bool) -> Vec<u8> {
    // A compiler accepts the mark only at the very start.
    let (start, source) =
        source.strip_prefix(BYTE_ORDER_MARK).map_or((START, source), |rest| (START_AFTER_MARK, rest));
    let blocks: String =
        blocks.iter().map(|(place, lines)| format!("#ifdef __CLSCOPE_AS_{place}\n{lines}#endif\n")).collect();
    // A header that is passed as a program has the lines too.
    let once = "#ifndef __CLSCOPE_SEEN\n#define __CLSCOPE_SEEN\n";
    let language = format!("#ifdef __CLSCOPE_NO_LANGUAGE\n#error {MISSING}such_opencl_c_version\n#endif\n");
    // A program may define a missing name itself, and have warnings be errors.
    let quiet = "#ifdef __clang__\n#pragma clang diagnostic ignored \"-Wmacro-redefined\"\n#endif\n";
    let mut whole = [start, once, quiet, &language, &blocks, END].concat().into_bytes();
    let own = whole.len();
    whole.extend(source);
    // No macro reaches into a pragma, which alone allows arithmetic on `half`.
    if has_no_half {
        replace_in_pragmas(&mut whole[own..], HALF, NO_HALF);
    }
    whole
}

/// `None` for a source that has no prefix.
pub fn own_source(whole: &[u8]) -> Option<Vec<u8>> {
    let has_mark = whole.starts_with(START_AFTER_MARK.as_bytes());
    (has_mark || whole.starts_with(START.as_bytes())).then_some(())?;
    let mut own = whole[find(whole, END)? + END.len()..].to_vec();
    replace_in_pragmas(&mut own, NO_HALF, HALF);
    Some([if has_mark { BYTE_ORDER_MARK } else { &[] }, &own].concat())
}

pub fn with_options(added: &str, own: &[u8]) -> Vec<u8> {
    [added.as_bytes(), END_OF_OPTIONS.as_bytes(), own, &[0]].concat()
}

pub fn own_options(whole: &[u8]) -> Option<&[u8]> {
    let rest = &whole[find(whole, END_OF_OPTIONS.trim_end())? + END_OF_OPTIONS.len() - 1..];
    Some(rest.strip_prefix(b" ").unwrap_or(rest))
}

fn find(bytes: &[u8], text: &str) -> Option<usize> {
    bytes.windows(text.len()).position(|window| window == text.as_bytes())
}

/// The two names are of one length.
fn replace_in_pragmas(source: &mut [u8], from: &str, to: &str) {
    for line in source.split_mut(|byte| *byte == b'\n') {
        if let Some(after) = find(line, "EXTENSION")
            && let Some(at) = find(&line[after..], from)
        {
            line[after + at..][..to.len()].copy_from_slice(to.as_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::profile::tests::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_program_gets_back_what_it_gave(
            own in "\u{FEFF}?(é|\n| |#endif\n#line 1\n|EXTENSION |cl_khr_fp16|-D__CLSCOPE_END ){0,8}",
            has_no_half: bool,
        ) {
            let whole = prefixed(own.as_bytes(), &[(3, "#ifndef a\n#endif\n".into())], has_no_half);
            prop_assert_eq!(own_source(&whole), Some(own.clone().into_bytes()));
            prop_assert_eq!(own_source(own.as_bytes()), None);
            let options = with_options(&switch(3), own.as_bytes());
            prop_assert_eq!(own_options(&options), Some(&[own.as_bytes(), &[0]].concat()[..]));
        }
    }
}
