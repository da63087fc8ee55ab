//! One device with its context and queue, in a worker. All of measuring's OpenCL calls are here.
//!
//! Every call waits until the device has finished, and times are the host's: drivers' own timers are
//! broken on Rusticl, and in other units on Apple's.

mod kernels;
mod memory;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::{Duration, Instant};

use opencl3::types::cl_int;

pub use kernels::{Argument, Kernel, Program};
pub use memory::{Memory, free_host_memory};

use super::Effort;
use super::protocol::{Call, Message, Task};
use crate::catalog::Prop::{CL_DEVICE_NAME, CL_DEVICE_TYPE};
use crate::catalog::names::CL_DEVICE_TYPE_CPU;
use crate::probe::Outbox;
use crate::probe::opencl::{Fault, Handle, OpenCl, c_string, check};
use crate::profile::{Record, Support};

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
    /// Whether the compiler leaves vectors to the kernel. Unknown until FP32 has been timed in this worker.
    pub wants_vectors: Cell<Option<bool>>,
    /// The queue has failed, as after a reset, so the context is of no more use.
    lost: Cell<bool>,
    cl: OpenCl,
    device: Handle,
    context: Handle,
    queue: Handle,
    outbox: &'a Outbox<Task>,
    last_call: Cell<(Call, Instant)>,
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
            wants_vectors: Cell::default(),
            lost: Cell::default(),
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
        self.lost.update(|lost| lost || finished.is_err());
        let time = started.elapsed().max(Duration::from_nanos(1));
        made.and_then(|made| finished.map(|()| (made, time))).map_err(refusal(call))
    }

    pub fn is_lost(&self) -> bool {
        self.lost.get()
    }

    pub fn is_processor(&self) -> bool {
        self.record.has_any_flag(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU) == Support::Yes
    }

    /// Each shape costs a driver's compiler time, so the quick run leaves out those that cannot win.
    pub fn tries_scalars(&self) -> bool {
        self.effort == Effort::Full || !self.is_processor() || self.wants_vectors.get() != Some(true)
    }

    pub fn tries_wide_vectors(&self) -> bool {
        self.effort == Effort::Full || self.wants_vectors.get() != Some(false)
    }

    pub fn report_progress(&self, fraction: f32) {
        self.outbox.send(Message::Reached(fraction));
    }
}
