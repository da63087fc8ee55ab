//! Holds kernels to a lowered work-group size and local memory.

use std::slice;

use super::api::*;
use super::guard;
use super::machine::{Device, Machine, machine};

/// The queries that [`GroupLimits`] reads.
pub const LIMITS: [u32; 3] =
    [CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_DEVICE_LOCAL_MEM_SIZE];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupLimits {
    size: usize,
    sides: [usize; 3],
    /// Only where it was lowered, since checking it takes a call to the driver.
    local_memory: Option<u64>,
}

impl GroupLimits {
    pub const NONE: Self = Self { size: usize::MAX, sides: [usize::MAX; 3], local_memory: None };

    /// The lesser of the driver's limits and the set's, if the set lowered any.
    pub fn lowered(device: &Device) -> Option<Self> {
        LIMITS.iter().find(|code| device.answers.get(**code).is_some())?;
        let real = |code| ask(get_device_info::next, device.handle, code);
        let driver = Self::from_replies(real);
        let real_memory = real(CL_DEVICE_LOCAL_MEM_SIZE).and_then(|reply| integer(&reply));
        let local_memory =
            device.answers.integer(CL_DEVICE_LOCAL_MEM_SIZE).filter(|it| Some(*it) < real_memory);
        let set = Self { local_memory, ..Self::from_replies(|code| device.answers.get(code).map(Vec::from)) };
        Some(set.and(driver)).filter(|limits| *limits != driver)
    }

    fn from_replies(reply: impl Fn(u32) -> Option<Vec<u8>>) -> Self {
        let word = |code, index| reply(code).and_then(|reply| words(&reply).nth(index)).unwrap_or(usize::MAX);
        let sides = [0, 1, 2].map(|index| word(CL_DEVICE_MAX_WORK_ITEM_SIZES, index));
        Self { size: word(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0), sides, local_memory: None }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            size: self.size.min(other.size),
            sides: [0, 1, 2].map(|index| self.sides[index].min(other.sides[index])),
            local_memory: self.local_memory.into_iter().chain(other.local_memory).min(),
        }
    }

    pub fn admit(&self, group: &[usize]) -> Result<(), Status> {
        if group.iter().fold(1usize, |size, side| size.saturating_mul(*side)) > self.size {
            return Err(CL_INVALID_WORK_GROUP_SIZE);
        }
        let is_within = group.iter().zip(self.sides).all(|(side, most)| *side <= most);
        is_within.then_some(()).ok_or(CL_INVALID_WORK_ITEM_SIZE)
    }

    /// A work-group that divides `global` evenly, with each side in turn as long as there is room for.
    fn largest_group(&self, global: &[usize]) -> [usize; 3] {
        let (mut group, mut room) = ([1; 3], self.size);
        for ((side, whole), most) in group.iter_mut().zip(global).zip(self.sides) {
            *side = (1..=room.min(most).min(*whole)).rfind(|side| whole.is_multiple_of(*side)).unwrap_or(1);
            room /= *side;
        }
        group
    }
}

fn kernel_figure<T: Default>(kernel: Handle, device: Handle, code: u32) -> Option<T> {
    // SAFETY: `ask_for` gives a buffer of the stated size.
    ask_for(|room, value, size| unsafe {
        get_kernel_work_group_info::next(kernel, device, code, room, value, size)
    })
}

pub unsafe extern "system" fn work_group_info(
    kernel: Handle,
    device: Handle,
    code: u32,
    room: usize,
    value: Pointer,
    size: *mut usize,
) -> Status {
    guard(|| match machine().and_then(|machine| tailored_figure(machine, kernel, device, code)) {
        Some(figure) => unsafe { reply(&figure.to_ne_bytes(), room, value, size) },
        None => unsafe { get_kernel_work_group_info::next(kernel, device, code, room, value, size) },
    })
}

fn tailored_figure(machine: &Machine, kernel: Handle, device: Handle, code: u32) -> Option<usize> {
    matches!(code, CL_KERNEL_WORK_GROUP_SIZE | CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE).then_some(())?;
    // First, so that the driver refuses what is not valid.
    let real: usize = kernel_figure(kernel, device, code)?;
    let root = machine.root_for(kernel, device)?;
    let named = root.kernel_answers.get(code).and_then(|reply| words(reply).next());
    named.or(root.limits.map(|limits| real.min(limits.size)))
}

pub unsafe extern "system" fn enqueue(
    queue: Handle,
    kernel: Handle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    waits: u32,
    wait_list: Pointer,
    event: Pointer,
) -> Status {
    guard(|| {
        let sizes = |array| unsafe { sizes(array, dimensions) };
        let verdict = (machine().zip(sizes(global)))
            .map(|(machine, global)| judge(machine, queue, kernel, global, sizes(local)));
        let chosen = match verdict.unwrap_or(Ok(None)) {
            Ok(chosen) => chosen,
            Err(status) => return status,
        };
        let local = chosen.as_ref().map_or(local, |group| group.as_ptr());
        unsafe {
            enqueue_nd_range_kernel::next(
                queue, kernel, dimensions, offset, global, local, waits, wait_list, event,
            )
        }
    })
}

/// # Safety
/// The array is null, or has one size for each dimension.
pub unsafe fn sizes<'a>(array: *const usize, dimensions: u32) -> Option<&'a [usize]> {
    // SAFETY: the caller's promise.
    (!array.is_null() && (1..=3).contains(&dimensions))
        .then(|| unsafe { slice::from_raw_parts(array, dimensions as usize) })
}

/// Checks a launch against the lowered limits. Gives an error, `None` to pass it on unchanged, or a
/// work-group size to use where the program gave none and the driver might choose one that is too large.
pub fn judge(
    machine: &Machine,
    queue: Handle,
    kernel: Handle,
    global: &[usize],
    local: Option<&[usize]>,
) -> Result<Option<[usize; 3]>, Status> {
    let largest = local.unwrap_or(global);
    if machine.tightest.local_memory.is_none() && machine.tightest.admit(largest).is_ok() || kernel == NULL {
        return Ok(None);
    }
    let device = ask_word(get_command_queue_info::next, queue, CL_QUEUE_DEVICE).map_or(NULL, Handle);
    let Some(limits) = machine.root_of(device).and_then(|root| root.limits) else { return Ok(None) };
    local.map_or(Ok(()), |group| limits.admit(group))?;
    let is_too_little = |most| kernel_figure::<u64>(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE) > Some(most);
    if limits.local_memory.is_some_and(is_too_little) {
        return Err(CL_OUT_OF_RESOURCES);
    }
    if limits.admit(largest).is_ok() || global.contains(&0) {
        return Ok(None);
    }
    match kernel_figure::<[usize; 3]>(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE) {
        Some([0, 0, 0]) => Ok(kernel_figure::<usize>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE)
            .map(|most| GroupLimits { size: most.min(limits.size), ..limits }.largest_group(global))),
        Some(required) => limits.admit(&required).map(|()| None),
        None => Ok(None),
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
        fn a_chosen_group_divides_the_range_and_is_within_the_limits(
            size in 1..600usize,
            sides in [1..300usize, 1..300, 1..300],
            global in prop::collection::vec(1..5000usize, 1..=3),
        ) {
            let limits = GroupLimits { size, sides, local_memory: None };
            let group = limits.largest_group(&global);
            prop_assert_eq!(limits.admit(&group), Ok(()));
            prop_assert!(global.iter().zip(group).all(|(whole, side)| whole % side == 0));
            prop_assert_eq!(limits.largest_group(&[size.min(sides[0]) * 7])[0], size.min(sides[0]));
        }
    }
}
