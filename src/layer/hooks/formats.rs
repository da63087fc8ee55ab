//! Offers only the image formats of the device that is stood in for.

use super::api::*;
use super::explain::refuse;
use super::guard;
use super::machine::{Device, machine};

/// `cl_image_format`: the channel order and the channel type.
pub type Format = [u32; 2];

const ACCESS: u64 = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY | CL_MEM_KERNEL_READ_AND_WRITE;

/// What the source does not say is left to the driver.
fn offers(device: &Device, kind: u32, flags: u64, format: Format) -> bool {
    let access = if flags & ACCESS == 0 { CL_MEM_READ_WRITE } else { flags & ACCESS };
    let table = device.image_formats.get(kind).unwrap_or_default();
    let rows = || {
        let word = |row: &[u8; 12], at: usize| u32::from_ne_bytes(row.as_chunks().0[at]);
        table.as_chunks().0.iter().map(move |row| ([word(row, 0), word(row, 1)], u64::from(word(row, 2))))
    };
    let known = access & rows().fold(0, |known, (_, access)| known | access);
    known == 0 || rows().any(|(own, access)| own == format && access & known == known)
}

pub fn require(call: &str, context: Handle, kind: u32, flags: u64, format: Format) -> Result<(), Status> {
    let Some(machine) =
        machine().filter(|it| it.devices().any(|device| !offers(device, kind, flags, format)))
    else {
        return Ok(());
    };
    if machine.all_of(context, |device| !offers(device, kind, flags, format)) {
        let asked = format!("channel order {:#06x} with channel type {:#06x}", format[0], format[1]);
        let limit = "the device has no such format for this kind of image and access";
        return Err(refuse(call, CL_IMAGE_FORMAT_NOT_SUPPORTED, asked, limit));
    }
    Ok(())
}

pub unsafe extern "system" fn supported(
    context: Handle,
    flags: u64,
    kind: u32,
    room: u32,
    list: *mut Format,
    count: *mut u32,
) -> Status {
    let ask = |room, list, count| unsafe {
        get_supported_image_formats::next(context, flags, kind, room, list, count)
    };
    guard(|| {
        let (mut all, devices): (_, Vec<&Device>) =
            (0, machine().into_iter().flat_map(|it| it.devices_of(context)).collect());
        let is_refused = devices.is_empty() || room == 0 && !list.is_null();
        if is_refused || ask(0, std::ptr::null_mut(), &raw mut all) != CL_SUCCESS || all == 0 {
            return ask(room, list, count);
        }
        let mut formats = vec![Format::default(); all as usize];
        let status = ask(all, formats.as_mut_ptr(), std::ptr::null_mut());
        let with_images: Vec<_> =
            devices.into_iter().filter(|it| !it.has_lost(CL_DEVICE_IMAGE_SUPPORT)).collect();
        formats.retain(|format| with_images.iter().any(|device| offers(device, kind, flags, *format)));
        // SAFETY: the caller gave room for `room` formats.
        unsafe {
            put(count, formats.len() as u32);
            if !list.is_null() {
                list.copy_from_nonoverlapping(formats.as_ptr(), formats.len().min(room as usize));
            }
        }
        status
    })
}
