//! Writes patterns over most of the device's memory, and reads them back on the device.
//!
//! All of it is written before any is read, and it is read in a shuffled order, so that two addresses
//! which share a cell show up. Where the device finds a fault, the host reads that slice to name the words.

use std::time::{Duration, Instant};

use super::session::{Argument, Kernel, Memory, Result, Session, Stop};
use crate::profile::display::bytes;
use crate::profile::measured::{MemoryFault, TestOutcome, TestResult};
use crate::text::counted;

const SOURCE: &str = include_str!("kernels/memory_test.cl");
/// Above 90 % a desktop freezes.
pub const SHARE_IN_PERCENT: u64 = 80;
const BUFFER_BYTES: usize = 256 << 20;
const ITEM_BYTES: usize = 256;
/// Slices are this times a power of two, and so whole work-groups.
const SMALLEST_SLICE: usize = 64 << 10;
/// On a slow device no more memory is taken once the first pattern has been written for this long.
const FILLING_TIME: Duration = Duration::from_secs(15);
const MOST_FAULTS_LISTED: usize = 16;

/// Each as mask and flip: a hash of the address and its inverse, then alternating bits both ways, zeros and ones.
const PATTERNS: [(u32, u32); 6] = [(!0, 0), (!0, !0), (0, 0x5555_5555), (0, 0xAAAA_AAAA), (0, 0), (0, !0)];

pub fn run(session: &Session) -> Result<TestResult> {
    let kernel = |name| session.kernel(name, SOURCE, &[SOURCE]);
    let mut test = Test {
        session,
        write: kernel("write_pattern")?,
        check: kernel("check_pattern")?,
        out: session.results_buffer(session.modest(BUFFER_BYTES) / ITEM_BYTES)?,
        key: fastrand::u32(..),
        buffers: Vec::new(),
        slices: Vec::new(),
        findings: Findings::default(),
    };
    let limit = test.fill()?;
    for (pass, pattern) in PATTERNS.into_iter().enumerate() {
        if pass > 0 {
            test.slices.iter().try_for_each(|slice| test.write(*slice, pattern).map(drop))?;
        }
        fastrand::shuffle(&mut test.slices);
        for (done, slice) in test.slices.clone().into_iter().enumerate() {
            test.check(slice, pattern)?;
            if done % 16 == 0 {
                session.report_progress((1.0 + pass as f32 + done as f32 / test.slices.len() as f32) / 7.0);
            }
        }
        // More patterns would name the same cells again.
        if test.findings.wrong_words + test.findings.passing_faults > 0 && pass > 0 {
            break;
        }
    }
    let covered = test.slices.iter().map(|slice| slice.bytes as u64).sum();
    Ok(test.findings.result(covered, limit))
}

/// What one launch writes or checks.
#[derive(Clone, Copy)]
struct Slice {
    buffer: usize,
    /// In its buffer.
    offset: usize,
    bytes: usize,
    /// Where its buffer starts in the memory under test.
    base: u64,
}

struct Test<'a> {
    session: &'a Session<'a>,
    write: Kernel,
    check: Kernel,
    out: Memory,
    key: u32,
    buffers: Vec<Memory>,
    slices: Vec<Slice>,
    findings: Findings,
}

impl Test<'_> {
    /// Takes memory and writes the first pattern to it. Gives the reason, where it stopped early.
    fn fill(&mut self) -> Result<Option<&'static str>> {
        let wanted = self.session.room() / 100 * SHARE_IN_PERCENT;
        let (started, mut base, mut slice_bytes) = (Instant::now(), 0, SMALLEST_SLICE);
        let largest = self.session.modest(BUFFER_BYTES) as u64;
        loop {
            let size = (wanted - base).min(largest) as usize / SMALLEST_SLICE * SMALLEST_SLICE;
            if size == 0 {
                return if base > 0 {
                    Ok(None)
                } else {
                    Err(Stop::Skipped("the device has too little memory".into()))
                };
            }
            let mut offset = 0;
            // Drivers may allocate only at the first use, so a refusal can come from a launch.
            let taken = self.session.buffer(size).and_then(|buffer| {
                self.buffers.push(buffer);
                while offset < size && (offset == 0 || started.elapsed() < FILLING_TIME) {
                    let slice = Slice {
                        buffer: self.buffers.len() - 1,
                        offset,
                        bytes: slice_bytes.min(size - offset),
                        base,
                    };
                    if self.write(slice, PATTERNS[0])? * 2 < self.session.effort.launch() {
                        slice_bytes = (2 * slice_bytes).min(BUFFER_BYTES);
                    }
                    self.slices.push(slice);
                    offset += slice.bytes;
                }
                Ok(())
            });
            match taken {
                Err(Stop::Refused(_)) if base > 0 && offset == 0 => {
                    return Ok(Some("the driver gave no more"));
                }
                taken => taken?,
            }
            base += size as u64;
            if offset < size {
                return Ok(Some("the device is too slow for more"));
            }
            self.session.report_progress(base as f32 / wanted as f32 / 7.0);
        }
    }

    /// The hash differs from buffer to buffer, as if they were one.
    fn key(&self, slice: Slice) -> u32 {
        self.key.wrapping_add((slice.base / 4) as u32).wrapping_add((slice.base >> 34) as u32)
    }

    fn arguments(&self, slice: Slice, (mask, flip): (u32, u32)) -> Vec<Argument<'_>> {
        let words = [(slice.offset / 16) as u32, self.key(slice), mask, flip].map(Argument::Word);
        [Argument::Memory(&self.buffers[slice.buffer])].into_iter().chain(words).collect()
    }

    fn write(&self, slice: Slice, pattern: (u32, u32)) -> Result<Duration> {
        self.session.launch(&self.write, slice.bytes / ITEM_BYTES, &self.arguments(slice, pattern))
    }

    fn check(&mut self, slice: Slice, (mask, flip): (u32, u32)) -> Result<()> {
        let (items, token) = (slice.bytes / ITEM_BYTES, fastrand::u32(..));
        let arguments =
            [self.arguments(slice, (mask, flip)), vec![Argument::Memory(&self.out), Argument::Word(token)]];
        self.session.launch(&self.check, items, &arguments.concat())?;
        if self.session.read::<u32>(&self.out, items)? == vec![token; items] {
            return Ok(());
        }
        let (mut words, key) = (vec![0u32; slice.bytes / 4], self.key(slice));
        self.session.read_into(&self.buffers[slice.buffer], slice.offset, &mut words)?;
        let before = self.findings.wrong_words;
        for (index, found) in (slice.offset / 4..).zip(words) {
            let word = key.wrapping_add(index as u32).wrapping_mul(0x9E37_79B1);
            let expected = (word ^ word >> 15) & mask ^ flip;
            if found != expected {
                self.findings.add(MemoryFault { offset: slice.base + 4 * index as u64, expected, found });
            }
        }
        if self.findings.wrong_words == before {
            self.findings.passing_faults += 1;
            self.findings.widen(slice.base + slice.offset as u64, slice.bytes as u64);
        }
        Ok(())
    }
}

#[derive(Default)]
struct Findings {
    wrong_words: usize,
    /// Slices that the device found wrong and the host found right.
    passing_faults: usize,
    flipped_bits: u32,
    /// From the first faulty byte to the last.
    range: Option<(u64, u64)>,
    listed: Vec<MemoryFault>,
}

impl Findings {
    fn add(&mut self, fault: MemoryFault) {
        self.wrong_words += 1;
        self.flipped_bits |= fault.expected ^ fault.found;
        self.widen(fault.offset, 4);
        if self.listed.len() < MOST_FAULTS_LISTED {
            self.listed.push(fault);
        }
    }

    fn widen(&mut self, offset: u64, bytes: u64) {
        let (first, last) = self.range.unwrap_or((u64::MAX, 0));
        self.range = Some((first.min(offset), last.max(offset + bytes - 1)));
    }

    fn result(mut self, covered: u64, limit: Option<&str>) -> TestResult {
        let covered = bytes(covered) + &limit.map(|why| format!(" ({why})")).unwrap_or_default();
        let Some((first, last)) = self.range else {
            return TestResult::new(
                TestOutcome::Passed,
                Some(format!("{} patterns over {covered}", PATTERNS.len())),
            );
        };
        let what = match self.wrong_words {
            0 => format!(
                "{} failed on the device, but read back right,",
                counted(self.passing_faults, "check")
            ),
            count => format!("{}, with the bits {:#010x},", counted(count, "wrong word"), self.flipped_bits),
        };
        self.listed.sort_by_key(|fault| fault.offset);
        let detail = format!("{what} from offset {first:#x} to {last:#x} of {covered}");
        TestResult { faults: self.listed, ..TestResult::new(TestOutcome::Failed, Some(detail)) }
    }
}
