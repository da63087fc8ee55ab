//! Adds up a process's allocations against global memory, and takes them off when they are released.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::api::*;
use super::explain::{Bytes, refuse};
use super::machine::{Machine, machine};
use super::session::{is_strict, is_watching};
use super::{locked, record};

/// The memory of one device, or of a context's several, among which the driver may place an object anywhere.
struct Pool {
    devices: Vec<Handle>,
    /// `None` where no set says anything of it.
    size: Option<u64>,
    used: AtomicU64,
}

/// Bytes that are counted until this is dropped.
pub struct Charge {
    pool: &'static Pool,
    bytes: u64,
}

static POOLS: Mutex<Vec<&'static Pool>> = Mutex::new(Vec::new());
/// By the address of a block of shared virtual memory.
static SHARED: Mutex<BTreeMap<usize, Charge>> = Mutex::new(BTreeMap::new());

impl Drop for Charge {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(self.bytes, Relaxed);
    }
}

fn pool_of(machine: &Machine, context: Handle) -> Option<&'static Pool> {
    let mut devices: Vec<Handle> = machine.devices_of(context).map(|root| root.handle).collect();
    devices.sort_unstable_by_key(|handle| handle.0);
    devices.dedup();
    let mut pools = locked(&POOLS);
    if let Some(pool) = pools.iter().find(|pool| pool.devices == devices) {
        return Some(pool);
    }
    let roots = || machine.devices().filter(|device| devices.contains(&device.handle));
    let is_limited = is_strict() && roots().any(|root| root.ceiling(CL_DEVICE_GLOBAL_MEM_SIZE).is_some());
    let sizes = roots()
        .map(|root| root.ceiling(CL_DEVICE_GLOBAL_MEM_SIZE).or(root.real_integer(CL_DEVICE_GLOBAL_MEM_SIZE)));
    let size = sizes.flatten().reduce(u64::saturating_add).filter(|_| is_limited);
    // Never freed: there is one for each set of devices.
    pools.push(Box::leak(Box::new(Pool { devices, size, used: AtomicU64::new(0) })));
    pools.last().copied()
}

/// `None` in a run that does not count.
pub fn charge(call: &str, context: Handle, bytes: usize, error: Status) -> Result<Option<Charge>, Status> {
    /// A driver may tell of a release on another thread, a moment after the call.
    const PATIENCE: usize = 20;
    let Some(pool) = machine().filter(|_| is_watching()).and_then(|it| pool_of(it, context)) else {
        return Ok(None);
    };
    let (bytes, size) = (bytes as u64, pool.size.unwrap_or(u64::MAX));
    for _ in 0..PATIENCE {
        let more = |used: u64| used.checked_add(bytes).filter(|total| *total <= size);
        if pool.used.fetch_update(Relaxed, Relaxed, more).is_ok() {
            return Ok(Some(Charge { pool, bytes }));
        }
        std::thread::sleep(Duration::from_micros(500));
    }
    let asked = format!("{} beside {} in use", Bytes(bytes), Bytes(pool.used.load(Relaxed)));
    Err(refuse(call, error, asked, format_args!("the device has {} of global memory", Bytes(size))))
}

impl Charge {
    fn note(&self) {
        record::amount(CL_DEVICE_GLOBAL_MEM_SIZE, self.pool.used.load(Relaxed));
    }

    /// Lasts until the driver destroys the object, which sub-buffers and queued commands may put off.
    pub fn keep_with(self, object: Handle) {
        extern "system" fn give_back(_: Handle, charge: Pointer) {
            // SAFETY: it is the box below, and the driver calls once.
            drop(unsafe { Box::from_raw(charge.cast::<Charge>()) });
        }
        self.note();
        let charge = Box::into_raw(Box::new(self)).cast();
        // SAFETY: the object is one that the driver has just made.
        if unsafe { set_mem_object_destructor_callback::next(object, give_back as Pointer, charge) }
            != CL_SUCCESS
        {
            give_back(object, charge);
        }
    }

    pub fn keep_with_shared(self, address: Handle) {
        self.note();
        locked(&SHARED).insert(address.0, self);
    }
}

pub unsafe extern "system" fn free_shared(context: Handle, address: Handle) {
    locked(&SHARED).remove(&address.0);
    unsafe { svm_free::next(context, address) }
}

pub unsafe extern "system" fn enqueue_free_shared(
    queue: Handle,
    count: u32,
    addresses: *const Handle,
    free: Pointer,
    data: Pointer,
    waits: u32,
    wait_list: Pointer,
    event: Pointer,
) -> Status {
    // Read first, since the driver may be done with them, and another thread be given one, before the call returns.
    let listed = if free.is_null() { unsafe { items(addresses, count) } } else { &[] };
    let charges: Vec<_> =
        listed.iter().filter_map(|address| locked(&SHARED).remove_entry(&address.0)).collect();
    let status =
        unsafe { enqueue_svm_free::next(queue, count, addresses, free, data, waits, wait_list, event) };
    if status != CL_SUCCESS {
        locked(&SHARED).extend(charges);
    }
    status
}
