//! What can be measured on a device, as against asked of it: the self-tests and the figures.

use serde::{Deserialize, Serialize};

use super::Better;

/// One figure. The variants are in display order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Metric {
    Fp32,
    Fp64,
    Fp16,
    Int32,
    MemoryBandwidth,
    LocalBandwidth,
    ToDevice,
    FromDevice,
    LaunchLatency,
    MemoryLatency,
}

/// One check that a device gives right answers. The variants are in display order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SelfTest {
    Runs,
    Integers,
    Fp32,
    Fp64,
    Fp16,
    LocalMemory,
    Atomics,
    Images,
    Copies,
    /// Takes long, and runs only when asked for.
    Memory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricUnit {
    Gflops,
    Giops,
    /// In 1000s.
    GigabytesPerSecond,
    Microseconds,
    Nanoseconds,
}

/// What a metric or a self-test is called.
#[derive(Debug)]
pub struct Naming {
    /// In a profile file.
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
}

const fn naming(key: &'static str, label: &'static str, help: &'static str) -> Naming {
    Naming { key, label, help }
}

#[rustfmt::skip]
static METRICS: [(Metric, MetricUnit, Naming); 10] = {
    use MetricUnit::*;
    [
        (Metric::Fp32, Gflops, naming("fp32", "FP32",
            "Single-precision operations a second. A multiply-add counts as two.")),
        (Metric::Fp64, Gflops, naming("fp64", "FP64",
            "Double-precision operations a second. A multiply-add counts as two.")),
        (Metric::Fp16, Gflops, naming("fp16", "FP16",
            "Half-precision operations a second. A multiply-add counts as two.")),
        (Metric::Int32, Giops, naming("int32", "INT32",
            "32-bit integer operations a second. A multiply-add counts as two.")),
        (Metric::MemoryBandwidth, GigabytesPerSecond, naming("memory_bandwidth", "Memory bandwidth",
            "How fast kernels read global memory that is not in a cache.")),
        (Metric::LocalBandwidth, GigabytesPerSecond, naming("local_bandwidth", "Local memory bandwidth",
            "How fast kernels read their work-groups' local memory.")),
        (Metric::ToDevice, GigabytesPerSecond, naming("to_device", "To the device",
            "How fast the host's memory is copied into a buffer on the device.")),
        (Metric::FromDevice, GigabytesPerSecond, naming("from_device", "From the device",
            "How fast a buffer on the device is copied into the host's memory.")),
        (Metric::LaunchLatency, Microseconds, naming("launch_latency", "Launch, round trip",
            "From asking for a tiny kernel until the host knows that it has run.")),
        (Metric::MemoryLatency, Nanoseconds, naming("memory_latency", "Memory latency",
            "How long one work-item waits for a read at a random place in the largest working set.")),
    ]
};

#[rustfmt::skip]
static SELF_TESTS: [(SelfTest, Naming); 10] = [
    (SelfTest::Runs, naming("runs", "Builds and runs a kernel",
        "A context and a queue are made, and a small kernel is built and gives the right answer.")),
    (SelfTest::Integers, naming("integers", "Integers",
        "Multiplying, dividing, shifting and rotating give exact answers.")),
    (SelfTest::Fp32, naming("fp32", "FP32", "Single-precision sums, products, quotients and roots are accurate.")),
    (SelfTest::Fp64, naming("fp64", "FP64", "Double-precision sums, products, quotients and roots are accurate.")),
    (SelfTest::Fp16, naming("fp16", "FP16", "Half-precision sums, products, quotients and roots are accurate.")),
    (SelfTest::LocalMemory, naming("local_memory", "Local memory",
        "Work-items pass values through local memory, and barriers hold them back until those are there.")),
    (SelfTest::Atomics, naming("atomics", "Atomics",
        "Thousands of work-items update one counter, and no update is lost.")),
    (SelfTest::Images, naming("images", "Images", "A kernel reads one 2D image and writes another.")),
    (SelfTest::Copies, naming("copies", "Copies",
        "Data comes back unchanged from a copy to the device, within it and from it.")),
    (SelfTest::Memory, naming("memory", "Memory test",
        "Patterns written over most of the device's memory are read back unchanged.")),
];

impl Metric {
    pub fn all() -> impl Iterator<Item = Self> {
        METRICS.iter().map(|(metric, ..)| *metric)
    }

    pub fn with_key(key: &str) -> Option<Self> {
        Self::all().find(|metric| metric.key.eq_ignore_ascii_case(key.trim()))
    }

    pub fn unit(self) -> MetricUnit {
        METRICS[self as usize].1
    }

    pub fn better(self) -> Better {
        match self.unit() {
            MetricUnit::Microseconds | MetricUnit::Nanoseconds => Better::Less,
            _ => Better::More,
        }
    }
}

impl SelfTest {
    pub fn all() -> impl Iterator<Item = Self> {
        SELF_TESTS.iter().map(|(test, _)| *test)
    }

    pub fn with_key(key: &str) -> Option<Self> {
        Self::all().find(|test| test.key.eq_ignore_ascii_case(key.trim()))
    }
}

impl std::ops::Deref for Metric {
    type Target = Naming;

    fn deref(&self) -> &'static Naming {
        &METRICS[*self as usize].2
    }
}

impl std::ops::Deref for SelfTest {
    type Target = Naming;

    fn deref(&self) -> &'static Naming {
        &SELF_TESTS[*self as usize].1
    }
}

impl MetricUnit {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Gflops => "GFLOPS",
            Self::Giops => "GIOPS",
            Self::GigabytesPerSecond => "GB/s",
            Self::Microseconds => "µs",
            Self::Nanoseconds => "ns",
        }
    }

    /// The symbols for a thousandth of the unit, and for a thousand of it.
    pub fn neighbours(self) -> [&'static str; 2] {
        match self {
            Self::Gflops => ["MFLOPS", "TFLOPS"],
            Self::Giops => ["MIOPS", "TIOPS"],
            Self::GigabytesPerSecond => ["MB/s", "TB/s"],
            Self::Microseconds => ["ns", "ms"],
            Self::Nanoseconds => ["ps", "µs"],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_variant_finds_its_own_row() {
        assert!(Metric::all().all(|metric| Metric::with_key(metric.key) == Some(metric)));
        assert!(SelfTest::all().all(|test| SelfTest::with_key(test.key) == Some(test)));
    }
}
