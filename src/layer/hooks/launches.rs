//! Holds kernels to a lowered work-group size and local memory.

use std::slice;

use super::super::usage::Use;
use super::api::*;
use super::explain::{Bytes, refuse};
use super::machine::{Device, Machine, machine};
use super::session::is_strict;
use super::{arguments, guard, record};

/// The queries that [`GroupLimits`] reads.
pub const LIMITS: [u32; 3] =
    [CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_DEVICE_LOCAL_MEM_SIZE];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupLimits {
    size: usize,
    sides: [usize; 3],
    /// Only where it was lowered, since checking it takes a call to the driver.
    local_memory: Option<u64>,
    /// Work-groups must divide the range, though the driver would not mind.
    is_uniform: bool,
}

impl GroupLimits {
    pub const NONE: Self =
        Self { size: usize::MAX, sides: [usize::MAX; 3], local_memory: None, is_uniform: false };

    /// The lesser of the driver's limits and the set's, if the set lowered any.
    pub fn lowered(device: &Device) -> Option<Self> {
        let is_uniform = is_strict()
            && (device.has_lost(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)
                || device.lowered_version(CL_DEVICE_VERSION).is_some_and(|it| it.0 < 2));
        (is_uniform || LIMITS.iter().any(|code| device.answers.get(*code).is_some())).then_some(())?;
        let real = |code| ask(get_device_info::next, device.handle, code);
        let driver = Self::from_replies(real);
        let real_memory = real(CL_DEVICE_LOCAL_MEM_SIZE).and_then(|reply| integer(&reply));
        let local_memory =
            device.answers.integer(CL_DEVICE_LOCAL_MEM_SIZE).filter(|it| Some(*it) < real_memory);
        let set = Self {
            local_memory,
            is_uniform,
            ..Self::from_replies(|code| device.answers.get(code).map(Vec::from))
        };
        Some(set.and(driver)).filter(|limits| *limits != driver)
    }

    fn from_replies(reply: impl Fn(u32) -> Option<Vec<u8>>) -> Self {
        let word = |code, index| reply(code).and_then(|reply| words(&reply).nth(index)).unwrap_or(usize::MAX);
        let sides = [0, 1, 2].map(|index| word(CL_DEVICE_MAX_WORK_ITEM_SIZES, index));
        Self { size: word(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0), sides, ..Self::NONE }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            size: self.size.min(other.size),
            sides: [0, 1, 2].map(|index| self.sides[index].min(other.sides[index])),
            local_memory: self.local_memory.into_iter().chain(other.local_memory).min(),
            is_uniform: self.is_uniform || other.is_uniform,
        }
    }

    pub fn admit(&self, group: &[usize]) -> Result<(), Status> {
        if group.iter().fold(1usize, |size, side| size.saturating_mul(*side)) > self.size {
            return Err(CL_INVALID_WORK_GROUP_SIZE);
        }
        let is_within = group.iter().zip(self.sides).all(|(side, most)| *side <= most);
        is_within.then_some(()).ok_or(CL_INVALID_WORK_ITEM_SIZE)
    }

    /// As [`Self::admit`], with the explanation.
    fn require(&self, group: &[usize]) -> Result<(), Status> {
        self.admit(group).map_err(|error| match error {
            CL_INVALID_WORK_GROUP_SIZE => refuse(
                LAUNCH,
                error,
                work_group(group),
                format_args!("the device allows {} work-items in one", self.size),
            ),
            _ => refuse(
                LAUNCH,
                error,
                work_group(group),
                format_args!("its sides are at most {}", spelled(&self.sides)),
            ),
        })
    }

    fn splits_unevenly(&self, global: &[usize], local: Option<&[usize]>) -> bool {
        let is_uneven = |(whole, side): (&usize, &usize)| *side > 0 && !whole.is_multiple_of(*side);
        self.is_uniform && global.iter().zip(local.unwrap_or_default()).any(is_uneven)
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

const LAUNCH: &str = "clEnqueueNDRangeKernel";

fn spelled(sizes: &[usize]) -> String {
    sizes.iter().map(usize::to_string).collect::<Vec<_>>().join(" x ")
}

fn work_group(sides: &[usize]) -> String {
    format!("a work-group of {}", spelled(sides))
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
        let chosen = match verdict
            .unwrap_or(Ok(None))
            .and_then(|it| arguments::check(LAUNCH, queue, kernel).map(|()| it))
        {
            Ok(chosen) => chosen,
            Err(status) => return status,
        };
        let group = chosen.as_ref().map_or(local, |group| group.as_ptr());
        // Before the launch, since a kernel may crash the program.
        note_launch(queue, kernel, sizes(global).zip(sizes(local)));
        unsafe {
            enqueue_nd_range_kernel::next(
                queue, kernel, dimensions, offset, global, group, waits, wait_list, event,
            )
        }
    })
}

pub unsafe extern "system" fn enqueue_one(
    queue: Handle,
    kernel: Handle,
    waits: u32,
    wait_list: Pointer,
    event: Pointer,
) -> Status {
    guard(|| {
        let verdict = machine().map_or(Ok(None), |machine| judge(machine, queue, kernel, &[1], Some(&[1])));
        verdict.and_then(|_| arguments::check("clEnqueueTask", queue, kernel)).err().unwrap_or_else(|| {
            note_launch(queue, kernel, None);
            unsafe { enqueue_task::next(queue, kernel, waits, wait_list, event) }
        })
    })
}

/// `sizes` has the range and the work-group, where the program chose one.
fn note_launch(queue: Handle, kernel: Handle, sizes: Option<(&[usize], &[usize])>) {
    if !record::is_on() || kernel == NULL {
        return;
    }
    let device = ask_word(get_command_queue_info::next, queue, CL_QUEUE_DEVICE).map_or(NULL, Handle);
    let most = kernel_figure::<usize>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE).unwrap_or(0);
    let required =
        kernel_figure::<[usize; 3]>(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE).unwrap_or_default();
    let group = sizes.map_or(&required[..], |(_, local)| local);
    let size = group.iter().fold(1usize, |size, side| size.saturating_mul(*side));
    // A program may try a size that the driver then refuses.
    if size > most {
        return;
    }
    record::amount(CL_DEVICE_MAX_WORK_GROUP_SIZE, size as u64);
    for (dimension, length) in group.iter().enumerate().filter(|(_, length)| **length > 1) {
        record::note(Use::Side { dimension, length: *length as u64 });
    }
    record::amount(
        CL_DEVICE_LOCAL_MEM_SIZE,
        kernel_figure(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE).unwrap_or(0),
    );
    arguments::note_launch(kernel);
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
    let tightest = &machine.tightest;
    let uses = |device| kernel_figure::<u64>(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
    // Without a device the query works for a kernel that has only one, and so spares asking the queue.
    let has_room = |most| uses(NULL).is_some_and(|used| used <= most);
    let fits_all = || {
        tightest.admit(largest).is_ok()
            && !tightest.splits_unevenly(global, local)
            && tightest.local_memory.is_none_or(has_room)
    };
    if kernel == NULL || fits_all() {
        return Ok(None);
    }
    let device = ask_word(get_command_queue_info::next, queue, CL_QUEUE_DEVICE).map_or(NULL, Handle);
    let Some(limits) = machine.root_of(device).and_then(|root| root.limits) else { return Ok(None) };
    local.map_or(Ok(()), |group| limits.require(group))?;
    if limits.splits_unevenly(global, local) {
        let asked = format!("{} in a range of {}", work_group(largest), spelled(global));
        return Err(refuse(
            LAUNCH,
            CL_INVALID_WORK_GROUP_SIZE,
            asked,
            "the device's work-groups must divide the range",
        ));
    }
    if let Some((most, used)) =
        limits.local_memory.and_then(|most| Some((most, uses(device).filter(|used| *used > most)?)))
    {
        let asked = format!("{} of local memory", Bytes(used));
        return Err(refuse(
            LAUNCH,
            CL_OUT_OF_RESOURCES,
            asked,
            format_args!("the device has {}", Bytes(most)),
        ));
    }
    if limits.admit(largest).is_ok() || global.contains(&0) {
        return Ok(None);
    }
    match kernel_figure::<[usize; 3]>(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE) {
        Some([0, 0, 0]) => Ok(kernel_figure::<usize>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE)
            .map(|most| GroupLimits { size: most.min(limits.size), ..limits }.largest_group(global))),
        Some(required) => limits.require(&required).map(|()| None),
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
            let limits = GroupLimits { size, sides, ..GroupLimits::NONE };
            let group = limits.largest_group(&global);
            prop_assert_eq!(limits.admit(&group), Ok(()));
            prop_assert!(global.iter().zip(group).all(|(whole, side)| whole % side == 0));
            prop_assert_eq!(limits.largest_group(&[size.min(sides[0]) * 7])[0], size.min(sides[0]));
        }
    }
}
