//! clinfo's three outputs for a real driver import to the values that the probe reads, however they
//! were saved.

mod common;

use std::fs;

use common::{Driver, Machine, clscope, run};
use serde_json::{Value, json};

/// clinfo prints this flag for single precision only.
const UNPRINTED_FLAG: &str = "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT";
const SQUEEZED: &str = "one line with single spaces";
const CHATTER: &str = "libacme: warning: fan 2 stalled";
const GLXINFO: &str = "$ glxinfo -B\nname of display: :0\n    Vendor: Mesa (0xffff)\n    Version: 22.3.6\n";

fn each_line(dump: &str, change: impl Fn(usize, &str) -> String) -> String {
    dump.lines().zip(1..).map(|(line, number)| change(number, line) + "\n").collect()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn with_tabs(line: &str) -> String {
    line.split("   ").map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join("\t")
}

fn as_html(dump: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("  ", "&nbsp; ")];
    let escaped = entities.iter().fold(dump.to_owned(), |text, (plain, entity)| text.replace(plain, entity));
    format!("<pre><code>{escaped}</code></pre>\n")
}

/// Between two properties of the device, which JSON has on one line.
fn with_chatter(dump: &str) -> String {
    let line_start = |at: usize| dump[..at].rfind('\n').unwrap() + 1;
    let at = dump
        .find("\"CL_DEVICE_MAX_CLOCK")
        .unwrap_or_else(|| line_start(dump.find("CL_DEVICE_MAX_CLOCK").or(dump.find("Max clock")).unwrap()));
    format!("{}{CHATTER}\n{}", &dump[..at], &dump[at..])
}

fn as_people_save(dump: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("C:\\Users\\Zoë> clinfo\n{dump}").replace('\n', "\r\n");
    let texts = [
        ("a byte order mark", format!("\u{FEFF}{dump}")),
        ("CRLF", windows.clone()),
        ("tabs", each_line(dump, |_, line| with_tabs(line))),
        ("non-breaking spaces", dump.replace(' ', "\u{A0}")),
        ("newlines as spaces", dump.replace('\n', " ")),
        (SQUEEZED, dump.split_whitespace().collect::<Vec<_>>().join(" ")),
        ("quoting", each_line(dump, |_, line| format!("> {line}"))),
        ("quoting twice", each_line(dump, |_, line| format!(">> {line}"))),
        ("a Markdown fence", format!("It fails here:\n\n```text\n{dump}\n```\nAny ideas?\n")),
        ("code marks", each_line(dump, |_, line| format!("`{line}`"))),
        ("HTML", as_html(dump)),
        ("colour codes", each_line(dump, |_, line| format!("\x1b[1;32m{line}\x1b[0m"))),
        ("cat -n", each_line(dump, |number, line| format!("{number:6}\t{line}"))),
        ("grep -n", each_line(dump, |number, line| format!("{number}:{line}"))),
        ("prompts", format!("me@big_box:~$ clinfo\n{dump}me@big_box:~$ ")),
        ("chatter", with_chatter(dump)),
        ("other tools", format!("{GLXINFO}{dump}\n{GLXINFO}")),
    ];
    let encoded = [
        ("UTF-16LE", utf16(&format!("\u{FEFF}{windows}"), u16::to_le_bytes)),
        ("UTF-16BE", utf16(&format!("\u{FEFF}{dump}"), u16::to_be_bytes)),
        ("UTF-16 with no mark", utf16(dump, u16::to_le_bytes)),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(&windows.replace("  ", "\u{A0} ")).0.into_owned()),
    ];
    texts.map(|(change, text)| (change, text.into_bytes())).into_iter().chain(encoded).collect()
}

fn import(machine: &Machine, dump: impl AsRef<[u8]>) -> Value {
    fs::write(machine.path("dump"), dump).unwrap();
    run(clscope().arg("show").arg(machine.path("dump")).args(["--format", "json"])).json()
}

/// The one platform and its one device.
fn records(profile: &Value) -> [&Value; 2] {
    assert_eq!((profile["platforms"].as_array().unwrap().len(), common::devices(profile).len()), (1, 1));
    [&profile["platforms"][0], &profile["platforms"][0]["devices"][0]]
}

fn entries(section: &Value) -> impl Iterator<Item = (&String, &Value)> {
    section.as_object().into_iter().flatten()
}

fn assert_same_as_live(imported: &Value, live: &Value, what: &str) {
    for (name, value) in entries(&imported["properties"]) {
        let mut expected = live["properties"][name].clone();
        if let Some(caveat) = imported["caveats"].get(name) {
            assert_eq!(caveat, "partial", "{what}: {name}");
            assert!(name.ends_with("DOUBLE_FP_CONFIG") || name.ends_with("HALF_FP_CONFIG"), "{what}: {name}");
            for absent in imported["absent_flags"][name].as_array().into_iter().flatten() {
                assert!(absent != UNPRINTED_FLAG && !expected.as_array().unwrap().contains(absent), "{what}");
            }
            expected.as_array_mut().unwrap().retain(|flag| flag != UNPRINTED_FLAG);
        }
        assert_eq!(value, &expected, "{what}: {name}");
    }
    for (name, failure) in entries(&imported["failures"]) {
        assert_eq!(failure["code"], live["failures"][name]["code"], "{what}: {name}");
    }
    assert_eq!(imported.get("unread_lines"), None, "{what}");
}

fn imports_like_the_probe(driver: Driver) {
    let Some(machine) = Machine::with(&[driver]) else { return };
    let dump = |flag| Some(run(machine.clinfo()?.arg(flag)).stdout);
    let Some(raw) = dump("--raw") else { return };
    let live = machine.probe();
    for flag in ["--human", "--raw", "--json"] {
        let (dump, what) = (dump(flag).unwrap(), format!("{driver:?} {flag}"));
        let clean = import(&machine, &dump);
        assert_eq!(clean["warnings"], json!([]), "{what}");
        assert_eq!(clean["origin"]["loader"]["version"], live["origin"]["loader"]["version"], "{what}");
        for (imported, live) in records(&clean).into_iter().zip(records(&live)) {
            assert_same_as_live(imported, live, &what);
            let is_printed = |name: &&String| raw.contains(&format!(" {name} "));
            for name in entries(&live["properties"]).map(|(name, _)| name).filter(is_printed) {
                assert!(imported["properties"].get(name).is_some(), "{what}: {name} was not read");
            }
        }
        for (change, saved) in as_people_save(&dump) {
            let mut changed = import(&machine, saved);
            // The doubled blank in PoCL's version does not survive this one.
            let clean = match change {
                SQUEEZED => serde_json::from_str(&clean.to_string().replace("  ", " ")).unwrap(),
                _ => clean.clone(),
            };
            if change == "chatter" {
                let unread =
                    changed["platforms"][0]["devices"][0].as_object_mut().unwrap().remove("unread_lines");
                assert_eq!(unread.unwrap()[0]["text"], CHATTER, "{what}");
            }
            for (changed, clean) in records(&changed).into_iter().zip(records(&clean)) {
                for (name, value) in entries(&clean["properties"]) {
                    assert_eq!(&changed["properties"][name], value, "{what} with {change}: {name}");
                }
            }
            assert!(
                changed["platforms"] == clean["platforms"],
                "{what} with {change}: {}",
                changed["platforms"]
            );
            assert_eq!(changed["warnings"], json!([]), "{what} with {change}");
        }
        let twice = import(&machine, format!("$ clinfo\n{dump}\n$ clinfo\n{dump}"));
        assert!(twice["platforms"] == json!([clean["platforms"][0], clean["platforms"][0]]), "{what} twice");
    }
}

#[test]
fn pocl() {
    imports_like_the_probe(Driver::Pocl);
}

#[test]
fn rusticl() {
    imports_like_the_probe(Driver::Rusticl);
}

#[test]
fn oclgrind() {
    imports_like_the_probe(Driver::Oclgrind);
}
