//! How much memory may be taken, and the buffers and images that take it.

use std::ptr::{null, null_mut};
use std::time::Duration;

use bytemuck::Pod;
use opencl3::memory::{
    CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_ONLY,
    CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, CL_RGBA, CL_UNSIGNED_INT8, cl_image_format,
};
use opencl3::types::{CL_BLOCKING, cl_int};

use super::kernels::LARGEST_GROUP;
use super::{Result, Session, created};
use crate::catalog::Prop::*;
use crate::measure::protocol::Call;
use crate::probe::opencl::{Handle, OpenCl, check};
use crate::profile::{Support, Value};

/// A buffer or an image, released when dropped.
pub struct Memory {
    cl: OpenCl,
    pub(super) handle: Handle,
    pub bytes: usize,
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.cl.0.clReleaseMemObject(self.handle);
    }
}

impl Session<'_> {
    /// Whether the device's memory is the host's.
    pub fn shares_host_memory(&self) -> bool {
        self.is_processor() || self.record.is_on(CL_DEVICE_HOST_UNIFIED_MEMORY) == Support::Yes
    }

    /// The device's memory, but no more than is known to be free, there or on a host that may share it.
    pub fn room(&self) -> u64 {
        let total = self.record.int(CL_DEVICE_GLOBAL_MEM_SIZE).filter(|size| *size > 0);
        let free = match self.record.value(CL_DEVICE_GLOBAL_FREE_MEMORY_AMD) {
            Some(Value::Ints(kibibytes)) => kibibytes.first().map(|free| free.saturating_mul(1024)),
            _ => None,
        };
        let is_apart =
            !self.is_processor() && self.record.is_on(CL_DEVICE_HOST_UNIFIED_MEMORY) == Support::No;
        let most = total.filter(|_| is_apart).unwrap_or_else(free_host_memory);
        [total, free.filter(|free| *free > 0)].into_iter().flatten().fold(most, u64::min)
    }

    /// `wanted`, or less where one buffer of that size is not allowed or would take over a quarter of the room.
    pub fn modest(&self, wanted: usize) -> usize {
        let allowed =
            self.record.int(CL_DEVICE_MAX_MEM_ALLOC_SIZE).filter(|size| *size > 0).unwrap_or(u64::MAX);
        (wanted as u64).min(allowed).min(self.room() / 4) as usize
    }

    fn allocate(&self, bytes: usize, create: impl FnOnce(*mut cl_int) -> Option<Handle>) -> Result<Memory> {
        Ok(self.call(Call::Allocate, || Ok(Memory { cl: self.cl, handle: created(create)?, bytes }))?.0)
    }

    /// In the device's own memory, with whatever was there before.
    pub fn buffer(&self, bytes: usize) -> Result<Memory> {
        self.allocate(bytes, |status| {
            self.cl.0.clCreateBuffer(self.context, CL_MEM_READ_WRITE, bytes, null_mut(), status)
        })
    }

    /// For one word from each work-item: from this many where there is room, and from one group in any case.
    pub fn results_buffer(&self, items: usize) -> Result<Memory> {
        self.buffer(self.modest(4 * items).max(4 * LARGEST_GROUP))
    }

    pub fn buffer_of<T: Pod>(&self, data: &[T]) -> Result<Memory> {
        let buffer = self.buffer(size_of_val(data))?;
        self.write(&buffer, 0, data)?;
        Ok(buffer)
    }

    /// Lends `work` host memory that the driver has pinned, which it can copy from without a detour.
    pub fn with_pinned<T>(&self, words: usize, work: impl FnOnce(&mut [u32]) -> Result<T>) -> Result<T> {
        let (cl, bytes) = (self.cl.0, 4 * words);
        let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
        let buffer =
            self.allocate(bytes, |status| cl.clCreateBuffer(self.context, flags, bytes, null_mut(), status))?;
        let (queue, access) = (self.queue, CL_MAP_READ | CL_MAP_WRITE);
        let map = |status| {
            cl.clEnqueueMapBuffer(
                queue,
                buffer.handle,
                CL_BLOCKING,
                access,
                0,
                bytes,
                0,
                null(),
                null_mut(),
                status,
            )
        };
        let (address, _) = self.call(Call::Allocate, || created(map))?;
        // SAFETY: the driver mapped this many bytes for us alone, aligned for any type, until they are unmapped.
        let result = work(unsafe {
            address.cast::<u32>().write_bytes(0, words);
            std::slice::from_raw_parts_mut(address.cast(), words)
        });
        let unmap =
            || check(cl.clEnqueueUnmapMemObject(queue, buffer.handle, address, 0, null(), null_mut()));
        let unmapped = self.call(Call::Allocate, unmap);
        result.and_then(|result| unmapped.map(|_| result))
    }

    /// `offset` is in bytes.
    pub fn write<T: Pod>(&self, buffer: &Memory, offset: usize, data: &[T]) -> Result<Duration> {
        let (queue, bytes, from) = (self.queue, size_of_val(data), data.as_ptr().cast());
        let write = || {
            check(self.cl.0.clEnqueueWriteBuffer(
                queue,
                buffer.handle,
                CL_BLOCKING,
                offset,
                bytes,
                from,
                0,
                null(),
                null_mut(),
            ))
        };
        Ok(self.call(Call::Copy, write)?.1)
    }

    pub fn read_into<T: Pod>(&self, buffer: &Memory, offset: usize, data: &mut [T]) -> Result<Duration> {
        let (queue, bytes, to) = (self.queue, size_of_val(data), data.as_mut_ptr().cast());
        let read = || {
            check(self.cl.0.clEnqueueReadBuffer(
                queue,
                buffer.handle,
                CL_BLOCKING,
                offset,
                bytes,
                to,
                0,
                null(),
                null_mut(),
            ))
        };
        Ok(self.call(Call::Copy, read)?.1)
    }

    /// The buffer's first `count` items.
    pub fn read<T: Pod>(&self, buffer: &Memory, count: usize) -> Result<Vec<T>> {
        let mut data = vec![T::zeroed(); count];
        self.read_into(buffer, 0, &mut data)?;
        Ok(data)
    }

    /// Copies all of `from` to this offset in `to`.
    pub fn copy(&self, from: &Memory, to: &Memory, offset: usize) -> Result<Duration> {
        let copy = || {
            check(self.cl.0.clEnqueueCopyBuffer(
                self.queue,
                from.handle,
                to.handle,
                0,
                offset,
                from.bytes,
                0,
                null(),
                null_mut(),
            ))
        };
        Ok(self.call(Call::Copy, copy)?.1)
    }

    /// A square of four-byte pixels, a format that every device with images has. Kernels read one that is
    /// given its pixels, and write one that is not.
    pub fn image(&self, side: usize, pixels: Option<&[u32]>) -> Result<Memory> {
        assert!(pixels.is_none_or(|pixels| pixels.len() == side * side));
        let mut format =
            cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNSIGNED_INT8 };
        let (flags, data) = match pixels {
            Some(pixels) => (CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, pixels.as_ptr().cast_mut().cast()),
            None => (CL_MEM_WRITE_ONLY, null_mut()),
        };
        self.allocate(4 * side * side, |status| {
            self.cl.0.clCreateImage2D(self.context, flags, &raw mut format, side, side, 0, data, status)
        })
    }

    pub fn read_image(&self, image: &Memory, side: usize) -> Result<Vec<u32>> {
        let (mut pixels, origin, region) = (vec![0u32; side * side], [0usize; 3], [side, side, 1]);
        let (origin, region, to) = (origin.as_ptr(), region.as_ptr(), pixels.as_mut_ptr().cast());
        let read = || {
            check(self.cl.0.clEnqueueReadImage(
                self.queue,
                image.handle,
                CL_BLOCKING,
                origin,
                region,
                0,
                0,
                to,
                0,
                null(),
                null_mut(),
            ))
        };
        self.call(Call::Copy, read)?;
        Ok(pixels)
    }
}

/// Within a container's limit too. Where the system does not tell, an amount that any machine can spare.
pub fn free_host_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return 1 << 30 };
    system.refresh_memory();
    let allowed =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(allowed)
}
