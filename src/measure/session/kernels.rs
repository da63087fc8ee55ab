//! Building programs, and launching their kernels.

use std::cell::Cell;
use std::ffi::CString;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use opencl3::kernel::CL_KERNEL_WORK_GROUP_SIZE;
use opencl3::program::CL_PROGRAM_BUILD_LOG;

use super::{Memory, Result, Session, Stop, created};
use crate::catalog::Prop::CL_DEVICE_MAX_WORK_ITEM_SIZES;
use crate::measure::protocol::Call;
use crate::probe::opencl::{Handle, c_string, check, fetch};
use crate::profile::Value;
use crate::text::shortened;

/// Fills a GPU's compute units, and is small enough for kernels with many registers.
pub(super) const LARGEST_GROUP: usize = 128;
const COOLING: Duration = Duration::from_millis(200);

/// Programs and kernels last as long as the worker.
#[derive(Clone, Copy)]
pub struct Program(Handle);

pub struct Kernel {
    handle: Handle,
    /// The work-group size of every launch: a power of two, up to [`LARGEST_GROUP`].
    pub group: usize,
    has_run: Cell<bool>,
}

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Memory(&'a Memory),
    Word(u32),
}

impl Session<'_> {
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
        // The processor was at work meanwhile, but another device may have lowered its clock.
        if time > COOLING && !self.is_processor() {
            self.is_warm.set(false);
        }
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
