//! OpenCL's calling conventions: how a status, a new object, a reply and a list reach the program.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;

use super::errors::{CL_INVALID_VALUE, CL_OUT_OF_HOST_MEMORY, CL_SUCCESS};

pub type Status = i32;
pub type Outcome<T = ()> = Result<T, Status>;
pub type Pointer = *mut c_void;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Handle(pub usize);

pub const NULL: Handle = Handle(0);

/// A panic must not unwind into the program.
fn caught<T>(call: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(CL_OUT_OF_HOST_MEMORY))
}

/// The body of an entry point that returns its status.
pub fn status(call: impl FnOnce() -> Outcome) -> Status {
    caught(call).err().unwrap_or(CL_SUCCESS)
}

/// The body of an entry point that returns a new object.
pub unsafe fn created(status: *mut Status, call: impl FnOnce() -> Outcome<Handle>) -> Handle {
    let outcome = caught(call);
    unsafe { put(status, outcome.err().unwrap_or(CL_SUCCESS)) };
    outcome.unwrap_or(NULL)
}

/// The body of a query. A buffer that is too small is an error, and stays untouched.
pub unsafe fn replied(
    room: usize,
    value: Pointer,
    size: *mut usize,
    call: impl FnOnce() -> Outcome<Vec<u8>>,
) -> Status {
    status(|| {
        let reply = call()?;
        if !value.is_null() {
            require(room >= reply.len(), CL_INVALID_VALUE)?;
            // SAFETY: the program gave `room` bytes.
            unsafe { value.cast::<u8>().copy_from_nonoverlapping(reply.as_ptr(), reply.len()) };
        }
        unsafe { put(size, reply.len()) };
        Ok(())
    })
}

/// Gives as many items as there is room for, and the number of them all.
pub unsafe fn list<T: Copy>(items: &[T], room: u32, list: *mut T, count: *mut u32) {
    if !list.is_null() {
        for (at, item) in items.iter().take(room as usize).enumerate() {
            // SAFETY: the program gave room for `room` items.
            unsafe { list.add(at).write_unaligned(*item) };
        }
    }
    unsafe { put(count, items.len() as u32) };
}

/// A call that lists platforms or devices must ask for their number, or give room for at least one.
pub fn check_listing(room: u32, list: *mut Handle, count: *mut u32) -> Outcome {
    require(if list.is_null() { !count.is_null() } else { room > 0 }, CL_INVALID_VALUE)
}

/// Writes to a result pointer, which may be null.
pub unsafe fn put<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the program gave room for a `T`.
        unsafe { place.write_unaligned(value) };
    }
}

pub fn require(holds: bool, otherwise: Status) -> Outcome {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// An array that the program may leave out, with a null pointer and a count of 0.
pub unsafe fn array<'a, T>(items: *const T, count: u32) -> Outcome<&'a [T]> {
    require(items.is_null() == (count == 0), CL_INVALID_VALUE)?;
    // SAFETY: the program gave `count` items.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(items, count as usize) } })
}

/// A list of names and values, with the 0 that ends it. A null list is empty.
pub unsafe fn property_list<T: Copy + Default + PartialEq>(list: *const T) -> Vec<T> {
    if list.is_null() {
        return Vec::new();
    }
    // SAFETY: each name but the last, 0, has a value after it.
    unsafe {
        let pairs = (0..).take_while(|pair| *list.add(2 * pair) != T::default()).count();
        slice::from_raw_parts(list, 2 * pairs + 1).into()
    }
}

/// The pairs of a [`property_list`], unless a name comes twice.
pub fn pairs<T: PartialEq>(list: &[T]) -> Option<&[[T; 2]]> {
    let (pairs, _) = list.as_chunks::<2>();
    let is_new = |(at, [name, _]): (usize, &[T; 2])| pairs[..at].iter().all(|[earlier, _]| earlier != name);
    pairs.iter().enumerate().all(is_new).then_some(pairs)
}

pub fn uint(number: u32) -> Vec<u8> {
    number.to_ne_bytes().into()
}

pub fn words(words: impl IntoIterator<Item = usize>) -> Vec<u8> {
    words.into_iter().flat_map(usize::to_ne_bytes).collect()
}

pub fn c_string(text: impl AsRef<[u8]>) -> Vec<u8> {
    [text.as_ref(), &[0]].concat()
}
