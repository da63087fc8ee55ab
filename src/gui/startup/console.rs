//! On Windows the program starts with no console, so commands print to the one that they were typed in.

use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE,
    STD_OUTPUT_HANDLE, SetStdHandle,
};

/// Does nothing after a double-click, or where there already is a console.
pub fn attach() {
    // SAFETY: these calls take any handle, valid or not, and no other thread uses the streams yet.
    unsafe {
        let given = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].map(|stream| {
            let handle = GetStdHandle(stream);
            (GetFileType(handle) != FILE_TYPE_UNKNOWN).then_some((stream, handle))
        });
        if AttachConsole(ATTACH_PARENT_PROCESS) != 0 {
            // Attaching can replace the streams that were redirected to a file or a pipe.
            for (stream, handle) in given.into_iter().flatten() {
                SetStdHandle(stream, handle);
            }
        }
    }
}
