//! Listing platforms and answering their queries.
//!
//! A loader drops a platform that lacks `cl_khr_icd` or a suffix, as Apple's and those of short dumps do. Each
//! loader asks for the suffix last. So between the offer of a platform and that question, the driver supplies
//! what is missing, and the program gets only what was recorded.

use std::sync::atomic::Ordering::Relaxed;

use super::api::{self, Handle, Pointer, Status, c_string, require, uint, words};
use super::errors::CL_PLATFORM_NOT_FOUND_KHR;
use super::machine::{self, PLATFORMS, Platform, bytes, has_word};
use super::table::PLACE_IN_TABLE;

const CL_PLATFORM_EXTENSIONS: u32 = 0x0904;
const CL_PLATFORM_ICD_SUFFIX_KHR: u32 = 0x0920;
const CL_PLATFORM_UNLOADABLE_KHR: u32 = 0x0921;

/// `clIcdGetPlatformIDsKHR`, which only loaders call.
pub unsafe extern "system" fn offer(room: u32, list: *mut Handle, count: *mut u32) -> Status {
    PLATFORMS.iter().for_each(|platform| platform.is_on_offer.store(true, Relaxed));
    unsafe { self::list(room, list, count) }
}

pub unsafe extern "system" fn list(room: u32, list: *mut Handle, count: *mut u32) -> Status {
    api::status(|| {
        api::check_listing(room, list, count)?;
        let handles: Vec<Handle> = PLATFORMS.iter().map(|platform| platform.handle).collect();
        unsafe { api::list(&handles, room, list, count) };
        require(!handles.is_empty(), CL_PLATFORM_NOT_FOUND_KHR)
    })
}

pub unsafe extern "system" fn info(
    platform: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    let reply = || {
        let platform = machine::platform(platform)?;
        let for_loader = platform.is_on_offer.load(Relaxed).then(|| for_loader(platform, code)).flatten();
        // Any other query also shows that the loader has finished.
        if for_loader.is_none() || code == CL_PLATFORM_ICD_SUFFIX_KHR && !value.is_null() {
            platform.is_on_offer.store(false, Relaxed);
        }
        match for_loader {
            Some(reply) => Ok(reply),
            None if code == PLACE_IN_TABLE => Ok(words([platform.place])),
            None => platform.reply(&platform.answers, code),
        }
    };
    unsafe { api::replied(room, value, size, reply) }
}

/// `None` for a query that loaders do not make.
fn for_loader(platform: &Platform, code: u32) -> Option<Vec<u8>> {
    let recorded = bytes(&platform.answers, code);
    let (recorded, supplied) = match code {
        CL_PLATFORM_EXTENSIONS => (recorded.filter(|it| has_word(it, "cl_khr_icd")), c_string("cl_khr_icd")),
        CL_PLATFORM_ICD_SUFFIX_KHR => (recorded, c_string("CLSCOPE")),
        CL_PLATFORM_UNLOADABLE_KHR => (recorded, uint(0)),
        _ => return None,
    };
    Some(recorded.map_or(supplied, Vec::from))
}

/// There is no compiler, so the hint has nothing to do.
pub extern "system" fn unload_compiler_of(platform: Handle) -> Status {
    api::status(|| machine::platform(platform).map(drop))
}

pub extern "system" fn unload_compiler() -> Status {
    api::status(|| Ok(()))
}
