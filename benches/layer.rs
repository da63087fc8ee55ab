//! Measures what the layer adds to a query, a kernel launch and an allocation, on the first device.
//! `docs/performance.md` has the figures.

use std::hint::black_box;
use std::process::Command;
use std::ptr::{null, null_mut};
use std::time::Instant;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_MAX_CLOCK_FREQUENCY, CL_DEVICE_NAME, CL_DEVICE_TYPE_ALL, Device};
use opencl3::kernel::{CL_KERNEL_WORK_GROUP_SIZE, Kernel};
use opencl3::program::Program;

const CLIENT: &str = "--client";
const ROUNDS: usize = 9;
const BATCHES: usize = 40;
const WORK: [&str; 7] = [
    "overridden query",
    "other query",
    "kernel work-group query",
    "launch",
    "launch, local size NULL",
    "set an argument",
    "make and release a buffer",
];
/// The first column runs without the layer, and the second repeats it to show the noise.
const COLUMNS: [(&str, Under); 6] = [
    ("no layer", Under::Nothing),
    ("no layer again", Under::Nothing),
    ("name and type", Under::Set(r#""NAME": "Tern", "TYPE": "GPU""#)),
    ("work-group size", Under::Set(r#""NAME": "Tern", "MAX_WORK_GROUP_SIZE": 256"#)),
    ("local memory", Under::Set(r#""NAME": "Tern", "LOCAL_MEM_SIZE": 1024"#)),
    ("strict, M4 Pro", Under::Like("ref:M4 Pro")),
];

enum Under {
    Nothing,
    /// A set with these fields.
    Set(&'static str),
    Like(&'static str),
}

/// Nanoseconds a call in the fastest batch, which other work on the machine disturbed least.
fn fastest(calls: u32, mut call: impl FnMut() -> Option<i32>) -> f64 {
    let batch = |_| {
        let start = Instant::now();
        (0..calls).for_each(|_| assert_eq!(black_box(call()), Some(0)));
        start.elapsed().as_secs_f64() * 1e9 / f64::from(calls)
    };
    (0..BATCHES).map(batch).fold(f64::INFINITY, f64::min)
}

/// Prints a figure for each of [`WORK`].
fn client() {
    let cl = cl3::load_library().as_ref().expect("an OpenCL loader");
    let device = opencl3::device::get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0];
    let context = Context::from_device(&Device::new(device)).unwrap();
    let queue = CommandQueue::create_default(&context, 0).unwrap();
    let program =
        Program::create_and_build_from_source(&context, "kernel void idle(int unused) {}", "").unwrap();
    let kernel = Kernel::create(&program, "idle").unwrap();
    let (queue, kernel) = (queue.get(), kernel.get());
    let mut reply = [0u64; 64];
    let (room, reply) = (size_of_val(&reply), reply.as_mut_ptr().cast());
    let query = |code| fastest(5000, || cl.clGetDeviceInfo(device, code, room, reply, null_mut()));
    let group =
        || cl.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, room, reply, null_mut());
    let launch = |local: *const usize| {
        fastest(200, || {
            let status =
                cl.clEnqueueNDRangeKernel(queue, kernel, 1, null(), &512, local, 0, null(), null_mut());
            cl.clFinish(queue).and(status)
        })
    };
    let set_argument = || cl.clSetKernelArg(kernel, 0, size_of::<i32>(), std::ptr::from_ref(&7).cast());
    assert_eq!(set_argument(), Some(0));
    let allocate =
        || cl.clReleaseMemObject(cl.clCreateBuffer(context.get(), 1, 4096, null_mut(), null_mut())?);
    let figures = [
        query(CL_DEVICE_NAME),
        query(CL_DEVICE_MAX_CLOCK_FREQUENCY),
        fastest(5000, group),
        launch(&256),
        launch(null()),
        fastest(5000, set_argument),
        fastest(1000, allocate),
    ];
    println!("{figures:?}");
}

fn main() {
    if std::env::args().any(|argument| argument == CLIENT) {
        return client();
    }
    let folder = tempfile::tempdir().unwrap();
    let (own, set) = (std::env::current_exe().unwrap(), folder.path().join("set.json"));
    let mut best = [[f64::INFINITY; WORK.len()]; COLUMNS.len()];
    for _ in 0..ROUNDS {
        for ((_, under), best) in COLUMNS.iter().zip(&mut best) {
            let mut command = Command::new(env!("CARGO_BIN_EXE_clscope"));
            command.env("CLSCOPE_DATA_DIR", folder.path()).arg("run");
            match under {
                Under::Nothing => command = Command::new(&own),
                Under::Set(fields) => {
                    let rules = format!(r#""rules": [{{"set": {{{fields}}}}}]"#);
                    std::fs::write(
                        &set,
                        format!(r#"{{"format": "clscope-tailoring", "version": 1, {rules}}}"#),
                    )
                    .unwrap();
                    command.arg(&set).arg("--").arg(&own);
                }
                Under::Like(source) => drop(command.args(["--like", source, "--"]).arg(&own)),
            }
            let ran = command.arg(CLIENT).output().unwrap();
            assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
            let figures: Vec<f64> = serde_json::from_slice(&ran.stdout).unwrap();
            best.iter_mut().zip(figures).for_each(|(best, figure)| *best = best.min(figure));
        }
    }
    println!("{:26}{}", "ns a call", COLUMNS.map(|(name, _)| format!("{name:>17}")).concat());
    for (row, work) in WORK.iter().enumerate() {
        println!("{work:26}{}", best.map(|column| format!("{:17.0}", column[row])).concat());
    }
}
