//! Every report, read back by a parser of its format.

mod common;

use std::fs;

use common::{Machine, clscope, fixture, run};
use oxrdfxml::RdfXmlParser;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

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
        for format in ["text", "markdown", "html", "csv", "json", "rdf"] {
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
            for format in ["text", "markdown", "html", "csv", "json", "rdf"] {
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
