//! Keeps the layer in the environment that the program's children inherit.
//!
//! To split `OPENCL_LAYERS`, ocl-icd and the Khronos loaders before 2026 write a zero over each colon in the
//! environment itself. That leaves only the first layer, and ours is the last.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::{env, fs};

use super::super::table::LAYERS_VARIABLE;
use super::session::library_at;

pub fn restore_list() {
    let own = library_at(restore_list as *const () as usize);
    let (Some(left), Some(own)) = (env::var_os(LAYERS_VARIABLE), own) else { return };
    let environment = || fs::read("/proc/self/environ").unwrap_or_default();
    if let Some(list) = restored(left.as_bytes(), &own, environment) {
        // SAFETY: the variable exists, so this only replaces one pointer, and the loader has just written to
        // the text behind it.
        unsafe { env::set_var(LAYERS_VARIABLE, OsStr::from_bytes(&list)) };
    }
}

/// `None` where the list has `own`. The layers between the first and ours are still in the block of
/// variables that the process started with, where they look like variables of their own.
fn restored(left: &[u8], own: &[u8], environment: impl FnOnce() -> Vec<u8>) -> Option<Vec<u8>> {
    if left.split(|byte| *byte == b':').any(|layer| layer == own) {
        return None;
    }
    let (environment, start) = (environment(), [LAYERS_VARIABLE.as_bytes(), b"=", left].concat());
    let after: Vec<&[u8]> =
        environment.split(|byte| *byte == 0).skip_while(|it| *it != start).skip(1).collect();
    let between = &after[..after.iter().position(|piece| *piece == own).unwrap_or(0)];
    Some([&[left], between, &[own]].concat().join(&b':'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_list_gets_back_what_it_lost_and_nothing_else() {
        for (left, block, expected) in [
            ("own", "", None),
            ("a:own", "", None),
            ("a", "X=1\0OPENCL_LAYERS=a\0b\0c=d\0own\0Y=2\0", Some("a:b:c=d:own")),
            ("", "OPENCL_LAYERS=\0own\0", Some(":own")),
            // The program set the variable itself, or there is no such block to read.
            ("a", "OPENCL_LAYERS=a\0Y=2\0", Some("a:own")),
            ("a", "", Some("a:own")),
        ] {
            assert_eq!(restored(left.as_bytes(), b"own", || block.into()), expected.map(Vec::from));
        }
    }
}
