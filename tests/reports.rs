//! Every report, read back by a parser of its format.

mod common;

use std::fs;

use common::{Machine, clscope, fixture, run};
use oxrdfxml::RdfXmlParser;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

const FORMATS: [&str; 6] = ["text", "markdown", "html", "csv", "json", "rdf"];
const SUBJECTS: [&str; 5] = [
    "show bench.json",
    "compare bench.json bench.json",
    "compare --changes bench.json tailored.json",
    "merge bench.json",
    "tailor bench.json set.json",
];

/// The frozen profile with `name` in every place where it has a device's or an extension's name.
fn bench(name: &str) -> Machine {
    let (scratch, quoted) = (Machine::empty(), json!(name).to_string());
    let mut profile = fs::read_to_string(fixture("profile-v1.json")).unwrap();
    for old in ["Falcon 900", "Heron 8-core", "cl_test_unheard_of", "Test bench", "Test platform", "Plans"] {
        profile = profile.replace(&format!("\"{old}\""), &quoted);
    }
    fs::write(scratch.path("bench.json"), profile).unwrap();
    fs::write(scratch.path("set.json"), r#"{"GPU": {"CL_DEVICE_MAX_COMPUTE_UNITS": 2}}"#).unwrap();
    fs::write(scratch.path("tailored.json"), report(&scratch, "tailor bench.json set.json", "json")).unwrap();
    scratch
}

fn report(scratch: &Machine, subject: &str, format: &str) -> String {
    let ran =
        run(clscope().current_dir(scratch.path("")).args(subject.split(' ')).args(["--format", format]));
    assert_eq!(ran.status, 0, "{subject}: {}", ran.stderr);
    ran.stdout
}

/// Subject, predicate and object, with the vocabulary's prefix and the literals' quoting taken off.
fn triples(rdf: &str) -> Vec<[String; 3]> {
    let parsed = RdfXmlParser::new().for_slice(rdf.as_bytes()).map(|triple| {
        let triple = triple.expect("valid RDF/XML");
        let object = triple.object.to_string();
        let literal =
            serde_json::Deserializer::from_str(&object).into_iter::<String>().next().and_then(Result::ok);
        let predicate = triple.predicate.as_str().trim_start_matches("urn:clscope:report:1#");
        [triple.subject.to_string(), predicate.into(), literal.unwrap_or(object)]
    });
    parsed.collect()
}

fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// The text that a reader of the format sees, and the markup around it.
fn read(report: &str, format: &str) -> (String, Vec<String>) {
    let (mut text, mut markup) = (String::new(), Vec::new());
    match format {
        "markdown" => {
            for event in Parser::new_ext(
                report,
                Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH,
            ) {
                match event {
                    Event::Text(piece) => text += &piece,
                    Event::Start(Tag::TableCell) => markup.push("cell".into()),
                    other => markup.push(format!("{other:?}")),
                }
            }
        }
        "html" => {
            let (_, body) = report.split_once("<!DOCTYPE html>").unwrap();
            for node in roxmltree::Document::parse(body).expect("well-formed").descendants() {
                text += node.text().filter(|_| node.is_text()).unwrap_or_default();
                markup.extend(
                    node.is_element().then(|| format!("{:?} {}", node.tag_name(), node.attributes().len())),
                );
            }
        }
        "csv" => {
            for record in
                csv::ReaderBuilder::new().has_headers(false).from_reader(report.as_bytes()).records()
            {
                for field in &record.expect("records of one length") {
                    text += field;
                    markup.push(
                        if field.trim_start().starts_with(['=', '+', '-', '@']) {
                            "formula"
                        } else {
                            "field"
                        }
                        .into(),
                    );
                }
            }
        }
        "rdf" => triples(report).into_iter().for_each(|[_, predicate, object]| {
            text += &object;
            markup.push(predicate);
        }),
        "json" => text = strings(&serde_json::from_str(report).unwrap()).concat(),
        _ => text = report.into(),
    }
    markup.sort();
    (text, markup)
}

#[test]
fn a_name_stays_text_in_every_format() {
    const MARKUP: &str = "=1+1,\"<b>&amp;</b>'|*x*_`y`[a](b)\\|~~z~~$m$]]>";
    let (plain, odd) = (bench("Plain"), bench(&format!("{MARKUP}\u{1b}[2J\r\n\0\u{202e}\u{ffff}.")));
    for subject in SUBJECTS {
        for format in FORMATS {
            let printed = report(&odd, subject, format);
            assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{subject} as {format}");
            let (text, markup) = read(&printed, format);
            assert!(text.contains(MARKUP), "{subject} as {format}");
            assert!(markup == read(&report(&plain, subject, format), format).1, "{subject} as {format}");
        }
    }
}

#[test]
fn a_tailored_device_says_so_in_every_format() {
    let scratch = bench("Plain");
    for (file, is_tailored) in [("bench.json", false), ("tailored.json", true)] {
        fs::write(scratch.path("one.json"), report(&scratch, &format!("show {file} --device 0:0"), "json"))
            .unwrap();
        for subject in [
            "show one.json",
            "show one.json --prop name",
            "compare one.json",
            "merge one.json",
            "compare --changes one.json one.json",
        ] {
            for format in FORMATS {
                let printed = report(&scratch, subject, format);
                let word = if format == "rdf" { "<mark>tailored<" } else { "tailored" };
                assert_eq!(printed.contains(word), is_tailored, "{subject} of {file} as {format}");
            }
        }
    }
}

#[test]
fn rdf_has_what_was_sensed_reasoned_and_acted_on() {
    let scratch = bench("Plain");
    let holds = |subject: &str, path: &[&str], wanted: &str| {
        let graph = triples(&report(&scratch, subject, "rdf"));
        let start: Vec<&String> =
            graph.iter().filter(|[_, predicate, _]| predicate == "subject").map(|it| &it[0]).collect();
        let ends = path.iter().fold(start, |nodes, step| {
            graph
                .iter()
                .filter(|[from, predicate, _]| predicate == step && nodes.contains(&from))
                .map(|it| &it[2])
                .collect()
        });
        assert!(ends.iter().any(|end| *end == wanted), "{subject}: no {wanted} at {path:?}, only {ends:?}");
    };
    for subject in
        ["show tailored.json", "compare tailored.json", "compare --changes bench.json tailored.json"]
    {
        holds(subject, &["sensed", "reading", "property"], "CL_DEVICE_MAX_COMPUTE_UNITS");
        holds(subject, &["sensed", "reading", "value"], "2");
        holds(subject, &["sensed", "reading", "of", "name"], "Plain");
        holds(subject, &["actedOn", "receipt", "change", "old"], "40");
    }
    holds("show bench.json", &["reasoned", "badge", "verdict"], "unknown");
    holds("show bench.json", &["reasoned", "finding", "text"], "The driver libtest.so is made up.");
    holds("show bench.json", &["actedOn", "receipt", "change", "status"], "NACK");
}

#[test]
fn html_has_badges_and_bars_and_needs_no_other_file() {
    let html = report(&bench("Plain"), "compare bench.json", "html");
    for part in
        ["pill yes", "pill unknown", "class=\"bar rest\" style=\"width:20.0%\"", "prefers-color-scheme: dark"]
    {
        assert!(html.contains(part), "{part}");
    }
    for part in ["<script", "<link", "src=", "href=", "url(", "@import"] {
        assert!(!html.contains(part), "{part}");
    }
}

#[test]
fn csv_gives_bare_numbers_and_keeps_doubts() {
    let csv = report(&bench("Plain"), "compare bench.json", "csv");
    let line = "Memory,Global memory,CL_DEVICE_GLOBAL_MEM_SIZE,,bytes,true,8589934592,≈ 34359738368,unknown";
    assert!(csv.lines().any(|it| it == line), "{csv}");
}

/// The frozen measured profile as a card with an estimate, a copy that reaches half its FP32, and a set.
fn measured_bench(detail: &str) -> Machine {
    let scratch = Machine::empty();
    let turing = r#""CL_DEVICE_VENDOR_ID": 4318, "CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV": 7,
        "CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV": 5, "CL_DEVICE_MAX_COMPUTE_UNITS": 68,
        "CL_DEVICE_MAX_CLOCK_FREQUENCY": 1545, "CL_DRIVER_VERSION""#;
    let mut fast = fs::read_to_string(fixture("profile-v1-measured.json")).unwrap();
    fast = fast.replace("\"CL_DRIVER_VERSION\"", turing);
    for old in
        ["3 of 4096 results were wrong", "8 chains of float", "the device does not offer it", "clscope 0.1.0"]
    {
        fast = fast.replace(&format!("\"{old}\""), &json!(detail).to_string());
    }
    fs::write(scratch.path("slow.json"), fast.replace("12600.5", "6300.5")).unwrap();
    fs::write(scratch.path("fast.json"), fast).unwrap();
    fs::write(scratch.path("set.json"), r#"{"GPU": {"CL_DEVICE_MAX_COMPUTE_UNITS": 2}}"#).unwrap();
    scratch
}

#[test]
fn every_format_tells_measured_from_estimated_and_keeps_the_marks() {
    let scratch = measured_bench("Plain");
    for format in FORMATS {
        let (measured, estimated) = match format {
            "csv" | "json" | "rdf" => ("12600.5", "13447.68"),
            _ => ("12.6 TFLOPS", "≈ 13.4 TFLOPS"),
        };
        for subject in ["show fast.json", "compare fast.json slow.json"] {
            let printed = report(&scratch, subject, format);
            for words in [measured, estimated, "busy", "passed", "failed", "skipped", "easure", "stimate"] {
                assert!(printed.contains(words), "{subject} as {format} lacks {words}");
            }
        }
        let changes = report(&scratch, "compare --changes fast.json slow.json", format);
        assert!(changes.contains(measured) && changes.contains("FP32 (measured)"), "{format}");
        assert!(!changes.contains(estimated), "{format}");
        for subject in
            ["merge fast.json slow.json", "tailor fast.json set.json", "show fast.json --prop units"]
        {
            let printed = report(&scratch, subject, format);
            assert!(!printed.contains(measured) && !printed.contains(estimated), "{subject} as {format}");
        }
    }
}

#[test]
fn what_a_test_said_stays_text_in_every_format() {
    const MARKUP: &str = "=1+1,\"<b>&amp;</b>'|*x*_`y`[a](b)";
    let (plain, odd) = (measured_bench("Plain"), measured_bench(&format!("{MARKUP}\u{1b}[2J\r\n.")));
    for subject in ["show fast.json", "compare fast.json slow.json"] {
        for format in FORMATS {
            let printed = report(&odd, subject, format);
            assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{subject} as {format}");
            assert!(
                read(&printed, format).1 == read(&report(&plain, subject, format), format).1,
                "{subject} as {format}"
            );
        }
    }
}

#[test]
fn programs_get_bare_figures_with_their_basis_after_the_reported_rows() {
    let scratch = measured_bench("Plain");
    let has = |subject, line: &str| assert!(report(&scratch, subject, "csv").contains(line), "{line}");
    has(
        "show fast.json",
        "busy,Performance,Memory bandwidth (measured),measurements.memory_bandwidth,measured,548.2,GB/s,± 30.0 %",
    );
    has("show fast.json", ",estimates.fp32,estimated,13447.68,GFLOPS,68 units");
    has("show fast.json", ",measurements.memory_latency.8192,measured,28.5,ns,");
    has(
        "compare fast.json slow.json",
        "\nPerformance,FP32 (measured),,measurements.fp32,GFLOPS,true,12600.5,6300.5\n",
    );

    let table: Value =
        serde_json::from_str(&report(&scratch, "compare fast.json slow.json", "json")).unwrap();
    let mut bases: Vec<&Value> = table["rows"].as_array().unwrap().iter().map(|row| &row["basis"]).collect();
    bases.dedup();
    assert_eq!(bases, ["reported", "estimated", "measured"]);

    let graph = triples(&report(&scratch, "show fast.json", "rdf"));
    let leads_to = |value: &str| {
        let node =
            &graph.iter().find(|[_, predicate, object]| predicate == "value" && object == value).unwrap()[0];
        graph.iter().find(|[.., object]| object == node).unwrap()[1].clone()
    };
    assert_eq!([leads_to("12600.5"), leads_to("13447.68")], ["measurement", "estimate"]);
}

#[test]
fn a_set_drops_the_measurements_of_just_the_devices_that_it_changes() {
    let scratch = measured_bench("Plain");
    let device = |subject| {
        serde_json::from_str::<Value>(&report(&scratch, subject, "json")).unwrap()["platforms"][0]["devices"]
            [0]
        .take()
    };
    // With the estimate in it, which must not outlive the figures that it came from.
    fs::write(scratch.path("shown.json"), report(&scratch, "show fast.json", "json")).unwrap();
    fs::write(scratch.path("cpu.json"), r#"{"CPU": {"CL_DEVICE_MAX_COMPUTE_UNITS": 2}}"#).unwrap();
    fs::write(scratch.path("small.json"), report(&scratch, "tailor shown.json set.json", "json")).unwrap();
    assert_eq!(device("show small.json")["estimates"]["fp32"]["value"], 395.52);
    assert_eq!(device("tailor shown.json cpu.json")["measurements"]["fp32"]["value"], 12600.5);
    for subject in
        ["show small.json", "tailor fast.json --like small.json", "tailor small.json --like fast.json"]
    {
        let device = device(subject);
        assert!(
            ["measured", "measurements", "self_test"].iter().all(|key| device[key].is_null()),
            "{subject}"
        );
    }
}
