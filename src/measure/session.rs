//! One device with its context and queue, in a worker. All of measuring's OpenCL calls are here.
//!
//! Every call waits until the device has finished, and times are the host's: drivers' own timers are
//! broken on Rusticl, and in other units on Apple's.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::CString;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use opencl3::kernel::CL_KERNEL_WORK_GROUP_SIZE;
use opencl3::memory::{
    CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_ONLY,
    CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, CL_RGBA, CL_UNSIGNED_INT8, cl_image_format,
};
use opencl3::program::CL_PROGRAM_BUILD_LOG;
use opencl3::types::{CL_BLOCKING, cl_int};

use super::Effort;
use super::protocol::{Call, Message, Task};
use crate::catalog::Prop::*;
use crate::catalog::names::CL_DEVICE_TYPE_CPU;
use crate::probe::Outbox;
use crate::probe::opencl::{Fault, Handle, OpenCl, c_string, check, fetch};
use crate::profile::{Record, Support, Value};
use crate::text::shortened;

/// Fills a GPU's compute units, and is small enough for kernels with many registers.
pub const LARGEST_GROUP: usize = 128;
const SIGN_OF_LIFE: Duration = Duration::from_millis(100);

/// Why a step ends without passing.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Stop {
    /// The driver said no, so another way may still work.
    #[error("{0}")]
    Refused(String),
    /// The driver said yes, and the answer is wrong.
    #[error("{0}")]
    Wrong(String),
    #[error("{0}")]
    Skipped(String),
}

pub type Result<T> = std::result::Result<T, Stop>;

pub struct Session<'a> {
    pub record: Record,
    pub effort: Effort,
    pub separately: bool,
    /// By source text.
    pub programs: RefCell<HashMap<String, Result<Program>>>,
    /// The time spent in the driver's compiler so far.
    pub compiling: Cell<Duration>,
    pub is_warm: Cell<bool>,
    cl: OpenCl,
    device: Handle,
    context: Handle,
    queue: Handle,
    outbox: &'a Outbox<Task>,
    last_call: Cell<(Call, Instant)>,
}

/// Programs and kernels last as long as the worker.
#[derive(Clone, Copy)]
pub struct Program(Handle);

pub struct Kernel {
    handle: Handle,
    /// The work-group size of every launch: a power of two, up to [`LARGEST_GROUP`].
    pub group: usize,
    has_run: Cell<bool>,
}

/// A buffer or an image, released when dropped.
pub struct Memory {
    cl: OpenCl,
    handle: Handle,
    pub bytes: usize,
}

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Memory(&'a Memory),
    Word(u32),
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.cl.0.clReleaseMemObject(self.handle);
    }
}

fn refusal(call: Call) -> impl Fn(Fault) -> Stop {
    move |fault| Stop::Refused(format!("the driver {fault} {call}"))
}

/// For the calls that return an object, and their status through a pointer.
fn created(create: impl FnOnce(*mut cl_int) -> Option<Handle>) -> std::result::Result<Handle, Fault> {
    let mut status = 0;
    let handle = create(&mut status);
    check(handle.map(|_| status))?;
    handle.filter(|handle| !handle.is_null()).ok_or(Fault::Misbehaved("gave nothing, and no error,".into()))
}

impl<'a> Session<'a> {
    pub fn open(task: &Task, outbox: &'a Outbox<Task>) -> Result<Self> {
        let mut record = Record::default();
        task.readings.iter().for_each(|(prop, reading)| _ = record.insert(*prop, reading.clone()));
        let gone = || Stop::Refused("the device is no longer where it was listed".into());
        let cl = OpenCl::load()
            .map_err(|error| Stop::Refused(format!("the OpenCL library cannot be loaded: {error}")))?;
        let platform =
            *cl.platforms().map_err(refusal(Call::FindDevice))?.get(task.platform).ok_or_else(gone)?;
        let device =
            *cl.devices(platform).map_err(refusal(Call::FindDevice))?.get(task.device).ok_or_else(gone)?;
        if let Some(name) = record.text(CL_DEVICE_NAME)
            && cl.device_info(device, CL_DEVICE_NAME, None).is_ok_and(|reply| c_string(&reply) != name)
        {
            return Err(gone());
        }
        outbox.send(Message::Calling(Call::CreateContext));
        let context = cl.context(platform, device).map_err(refusal(Call::CreateContext))?.handle();
        outbox.send(Message::Calling(Call::CreateQueue));
        let queue = created(|status| cl.0.clCreateCommandQueue(context, device, 0, status));
        Ok(Self {
            record,
            effort: task.effort,
            separately: task.separately,
            programs: RefCell::default(),
            compiling: Cell::default(),
            is_warm: Cell::default(),
            cl,
            device,
            context,
            queue: queue.map_err(refusal(Call::CreateQueue))?,
            outbox,
            last_call: Cell::new((Call::CreateQueue, Instant::now())),
        })
    }

    /// Announces the calls, then makes them and waits for the queue. Gives the time of those two alone.
    fn call<T>(
        &self,
        call: Call,
        make: impl FnOnce() -> std::result::Result<T, Fault>,
    ) -> Result<(T, Duration)> {
        let (last, when) = self.last_call.get();
        if call != last || when.elapsed() > SIGN_OF_LIFE {
            self.outbox.send(Message::Calling(call));
            self.last_call.set((call, Instant::now()));
        }
        let started = Instant::now();
        let made = make();
        let finished = check(self.cl.0.clFinish(self.queue));
        let time = started.elapsed().max(Duration::from_nanos(1));
        made.and_then(|made| finished.map(|()| (made, time))).map_err(refusal(call))
    }

    pub fn report_progress(&self, fraction: f32) {
        self.outbox.send(Message::Reached(fraction));
    }

    /// Whether the device's memory is the host's.
    pub fn shares_host_memory(&self) -> bool {
        let is_processor = self.record.has_any_flag(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU);
        self.record.is_on(CL_DEVICE_HOST_UNIFIED_MEMORY).or(is_processor) == Support::Yes
    }

    /// The device's memory, or as much of it as the host has free where they share it.
    pub fn room(&self) -> u64 {
        let own = self.record.int(CL_DEVICE_GLOBAL_MEM_SIZE).filter(|size| *size > 0).unwrap_or(u64::MAX);
        if self.shares_host_memory() || own == u64::MAX { own.min(free_host_memory()) } else { own }
    }

    /// `wanted`, or less where one buffer of that size is not allowed or would take over a quarter of the room.
    pub fn modest(&self, wanted: usize) -> usize {
        let allowed =
            self.record.int(CL_DEVICE_MAX_MEM_ALLOC_SIZE).filter(|size| *size > 0).unwrap_or(u64::MAX);
        (wanted as u64).min(allowed).min(self.room() / 4) as usize
    }

    pub fn build(&self, source: &str, call: Call) -> Result<Program> {
        let (cl, mut log) = (self.cl.0, String::new());
        let built = self.call(call, || {
            let (text, length) = (source.as_ptr().cast(), source.len());
            let program =
                created(|status| cl.clCreateProgramWithSource(self.context, 1, &text, &length, status))?;
            check(cl.clBuildProgram(program, 1, &self.device, c"".as_ptr(), None, null_mut())).inspect_err(
                |_| {
                    let get = |size, buffer, written| {
                        cl.clGetProgramBuildInfo(
                            program,
                            self.device,
                            CL_PROGRAM_BUILD_LOG,
                            size,
                            buffer,
                            written,
                        )
                    };
                    log = fetch(None, get).map(|reply| c_string(&reply)).unwrap_or_default();
                },
            )?;
            Ok(Program(program))
        });
        let complaint = log.lines().find(|line| line.to_lowercase().contains("error")).or(log.lines().next());
        let (program, time) = built.map_err(|stop| match complaint {
            Some(line) => Stop::Refused(format!("{stop}. It said: {}", shortened(line.trim(), 200))),
            None => stop,
        })?;
        self.compiling.update(|so_far| so_far + time);
        Ok(program)
    }

    pub fn kernel_in(&self, program: Program, name: &str) -> Result<Kernel> {
        let name = CString::new(name).expect("kernel names are ours");
        let (kernel, time) = self.call(Call::Build, || {
            let handle = created(|status| self.cl.0.clCreateKernel(program.0, name.as_ptr(), status))?;
            let mut allowed = 0usize;
            let (room, reply) = (size_of::<usize>(), (&raw mut allowed).cast());
            check(self.cl.0.clGetKernelWorkGroupInfo(
                handle,
                self.device,
                CL_KERNEL_WORK_GROUP_SIZE,
                room,
                reply,
                null_mut(),
            ))?;
            if let Some(Value::Ints(sizes)) = self.record.value(CL_DEVICE_MAX_WORK_ITEM_SIZES) {
                allowed = sizes.first().map_or(allowed, |size| (*size).min(allowed as u64) as usize);
            }
            Ok(Kernel {
                handle,
                group: 1 << allowed.clamp(1, LARGEST_GROUP).ilog2(),
                has_run: Cell::new(false),
            })
        })?;
        self.compiling.update(|so_far| so_far + time);
        Ok(kernel)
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
        self.call(Call::Allocate, unmap).and(result)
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

    /// `items` is a multiple of the kernel's group, or 1.
    pub fn launch(&self, kernel: &Kernel, items: usize, arguments: &[Argument]) -> Result<Duration> {
        self.launch_times(1, kernel, items, arguments)
    }

    /// Launches one after another, without waiting in between.
    pub fn launch_times(
        &self,
        times: u32,
        kernel: &Kernel,
        items: usize,
        arguments: &[Argument],
    ) -> Result<Duration> {
        let (cl, group) = (self.cl.0, kernel.group.min(items));
        let (time, _) = self.call(Call::Launch, || {
            for (index, argument) in (0..).zip(arguments) {
                check(match argument {
                    Argument::Memory(memory) => cl.clSetKernelArg(
                        kernel.handle,
                        index,
                        size_of::<Handle>(),
                        (&raw const memory.handle).cast(),
                    ),
                    Argument::Word(word) => {
                        cl.clSetKernelArg(kernel.handle, index, 4, (&raw const *word).cast())
                    }
                })?;
            }
            let started = Instant::now();
            for _ in 0..times {
                check(cl.clEnqueueNDRangeKernel(
                    self.queue,
                    kernel.handle,
                    1,
                    null(),
                    &items,
                    &group,
                    0,
                    null(),
                    null_mut(),
                ))?;
            }
            check(cl.clFinish(self.queue))?;
            Ok(started.elapsed().max(Duration::from_nanos(1)))
        })?;
        // Many drivers finish compiling at the first launch.
        if !kernel.has_run.replace(true) {
            self.compiling.update(|so_far| so_far + time);
        }
        Ok(time)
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
