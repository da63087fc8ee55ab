//! Shows how the time and peak memory of commands grow, from a large input to one of ten times the size.
//! `docs/performance.md` has the figures.
//!
//! After `--`, the path of a program measures that one instead, and any other word picks the cases that
//! have it in their name.

mod cost;

use std::io::Write;
use std::iter::once;
use std::path::{Path, PathBuf};
use std::process::Command;

use cost::{Cost, least_cost, write_pieces};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

const RUNS: usize = 3;

struct Case {
    /// What the size counts.
    of: &'static str,
    /// The smaller of the two sizes.
    size: usize,
    write: fn(&Path, usize),
    /// Each is run on the file `input`, beside a one-device profile `one`.
    commands: &'static [&'static str],
    status: i32,
}

const CASES: &[Case] = &[
    Case {
        of: "identical devices",
        size: 100,
        write: identical_devices,
        status: 0,
        commands: &["compare --changes input input"],
    },
    Case {
        of: "differing devices",
        size: 1000,
        write: differing_devices,
        status: 0,
        commands: &[
            "compare --group input",
            "show input --format html",
            "check input --needs opencv",
            "tailor input --like one",
        ],
    },
    Case {
        of: "differing devices",
        size: 10_000,
        write: differing_devices,
        status: 0,
        commands: &["merge input", "list input"],
    },
    Case {
        of: "adding rules",
        size: 1000,
        write: adding_rules,
        status: 0,
        commands: &["tailor one input", "tailor one input --format json"],
    },
    Case {
        of: "extensions",
        size: 10_000,
        write: extensions,
        status: 0,
        commands: &[
            "show input",
            "show input --format markdown",
            "show input --format html",
            "show input --format csv",
            "show input --format json",
            "show input --format rdf",
            "tailor one --like input",
        ],
    },
    Case {
        of: "newlines in gzip",
        size: 1_000_000,
        write: packed_newlines,
        status: 2,
        commands: &["list input"],
    },
    // Both sizes are past the limit on lines.
    Case {
        of: "newlines in gzip",
        size: 25_000_000,
        write: packed_newlines,
        status: 2,
        commands: &["list input"],
    },
];

/// Writes `before`, the items with commas between them, and `after`.
fn write_list(file: &Path, before: &str, items: impl Iterator<Item = serde_json::Value>, after: &str) {
    let items =
        items.enumerate().map(|(index, item)| format!("{}{item}", if index == 0 { "" } else { ",\n" }));
    write_pieces(file, once(before.to_owned()).chain(items).chain(once(after.to_owned())));
}

const BEFORE_DEVICES: &str = r#"{"format": "clscope-profile", "version": 1, "platforms": [{"devices": ["#;

fn write_devices(file: &Path, memory_sizes: impl Iterator<Item = usize>) {
    let device = |mebibytes: usize| {
        json!({ "properties": {
            "CL_DEVICE_NAME": "Falcon 900", "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"], "CL_DEVICE_VENDOR_ID": 4098,
            "CL_DEVICE_VERSION": "OpenCL 3.0", "CL_DEVICE_AVAILABLE": true, "CL_DEVICE_MAX_COMPUTE_UNITS": 40,
            "CL_DEVICE_GLOBAL_MEM_SIZE": format!("{mebibytes} MiB"), "CL_DEVICE_EXTENSIONS": ["cl_khr_icd", "cl_khr_fp64"],
        }})
    };
    write_list(file, BEFORE_DEVICES, memory_sizes.map(device), "]}]}");
}

fn identical_devices(file: &Path, count: usize) {
    write_devices(file, std::iter::repeat_n(8192, count));
}

fn differing_devices(file: &Path, count: usize) {
    write_devices(file, (1024..).take(count));
}

fn adding_rules(file: &Path, count: usize) {
    let rule =
        |number| json!({ "set": { "CL_DEVICE_EXTENSIONS": { "add": [format!("cl_acme_{number}")] } } });
    write_list(
        file,
        r#"{"format": "clscope-tailoring", "version": 1, "rules": ["#,
        (0..count).map(rule),
        "]}",
    );
}

fn extensions(file: &Path, count: usize) {
    let before = format!(r#"{BEFORE_DEVICES}{{"properties": {{"CL_DEVICE_EXTENSIONS": ["#);
    write_list(file, &before, (0..count).map(|number| json!(format!("cl_acme_{number}"))), "]}}]}]}");
}

/// A gzip file may be many members in a row, so one million newlines are packed once.
fn packed_newlines(file: &Path, count: usize) {
    let mut member = GzEncoder::new(Vec::new(), Compression::default());
    (0..1000).for_each(|_| member.write_all(&[b'\n'; 1000]).unwrap());
    write_pieces(file, std::iter::repeat_n(member.finish().unwrap(), count / 1_000_000));
}

fn main() {
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (programs, words): (Vec<String>, Vec<String>) = arguments.partition(|it| Path::new(it).is_file());
    let program = programs.first().map_or(PathBuf::from(env!("CARGO_BIN_EXE_clscope")), PathBuf::from);
    let (program, folder) = (std::path::absolute(program).unwrap(), tempfile::tempdir().unwrap());
    let run = |line: &str, status| {
        least_cost(Command::new(&program).args(line.split(' ')).current_dir(&folder), RUNS, status)
    };
    identical_devices(&folder.path().join("one"), 1);
    let start_up = run("--version", 0).time;
    println!("start-up takes {start_up:.1?}; the times include it, and the ratios do not\n");
    println!("| Command | Input | Time | Peak memory | At ten times | Peak memory | Ratio of times |");
    println!("|---|---|---|---|---|---|---|");
    for Case { of, size, write, commands, status } in CASES {
        for line in
            commands.iter().filter(|line| words.iter().all(|word| line.contains(word) || of.contains(word)))
        {
            let [small, large] = [*size, 10 * size].map(|size| {
                write(&folder.path().join("input"), size);
                run(line, *status)
            });
            let cells = |cost: Cost| format!("{} ms | {} MiB", cost.time.as_millis(), cost.peak_bytes >> 20);
            let ratio =
                large.time.saturating_sub(start_up).div_duration_f64(small.time.saturating_sub(start_up));
            println!("| `{line}` | {size} {of} | {} | {} | {ratio:.1} |", cells(small), cells(large));
        }
    }
}
