//! Reads the table files.

use std::{env, fs};

use super::super::table::{Answer, Call, Entry, HEADER, Reply, TABLES_VARIABLE, Table};

pub fn tables() -> Result<Vec<Table>, String> {
    let paths = env::var_os(TABLES_VARIABLE).ok_or(format!("{TABLES_VARIABLE} is not set"))?;
    let read = |path: std::path::PathBuf| {
        let table =
            fs::read_to_string(&path).map_err(|error| error.to_string()).and_then(|text| parse(&text));
        table.map_err(|why| format!("cannot read {}: {why}", path.display()))
    };
    env::split_paths(&paths).map(read).collect()
}

fn parse(text: &str) -> Result<Table, String> {
    let mut lines = (1..).zip(text.lines());
    if lines.next() != Some((1, HEADER)) {
        return Err("it is not a table of this version of clscope".into());
    }
    let mut table = Table::default();
    for (number, line) in lines {
        match line {
            "end" => return Ok(table),
            "strict" => table.strict = true,
            _ => add_line(&mut table.entries, line).ok_or(format!("line {number} is damaged"))?,
        }
    }
    Err("its end is missing".into())
}

fn add_line(entries: &mut Vec<Entry>, line: &str) -> Option<()> {
    match line.split_once(' ')? {
        (action @ ("show" | "hide"), ordinal) => entries.push(Entry {
            ordinal: ordinal.parse().ok()?,
            hidden: action == "hide",
            ..Entry::default()
        }),
        ("mark", rest) => entries.last_mut()?.identifiers.push(answer(rest)?),
        ("answer", rest) => entries.last_mut()?.answers.push(answer(rest)?),
        _ => return None,
    }
    Some(())
}

fn answer(line: &str) -> Option<Answer> {
    let bytes = |hex: &str| -> Option<Vec<u8>> {
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()).collect()
    };
    let text = |hex| String::from_utf8(bytes(hex)?).ok();
    let mut words = line.split(' ');
    let call = match words.next()? {
        "Platform" => Call::Platform,
        "Device" => Call::Device,
        "Kernel" => Call::Kernel,
        "Ceiling" => Call::Ceiling,
        "Formats" => Call::Formats,
        _ => return None,
    };
    let code = u32::from_str_radix(words.next()?, 16).ok()?;
    let reply = match words.next()? {
        "bytes" => Reply::Bytes(bytes(words.next()?)?),
        "text" => Reply::Text(text(words.next()?)?),
        "texts" => Reply::Texts(words.map(text).collect::<Option<_>>()?),
        "withheld" => Reply::Withheld(text(words.next()?)?),
        "peers" => Reply::Peers(words.map(|word| word.parse().ok()).collect::<Option<_>>()?),
        _ => return None,
    };
    Some(Answer { call, code, reply })
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::profile::tests::seeded;

    fn any_table() -> impl Strategy<Value = Table> {
        let answers = || {
            let reply = prop_oneof![
                vec(any::<u8>(), 0..9).prop_map(Reply::Bytes),
                "[a é\n]{0,5}".prop_map(Reply::Text),
                "[a é\n]{0,5}".prop_map(Reply::Withheld),
                vec("[a é\n]{0,3}", 0..3).prop_map(Reply::Texts),
                vec(any::<usize>(), 0..3).prop_map(Reply::Peers),
            ];
            let call = prop::sample::select(vec![
                Call::Platform,
                Call::Device,
                Call::Kernel,
                Call::Ceiling,
                Call::Formats,
            ]);
            vec(
                (call, any::<u32>(), reply).prop_map(|(call, code, reply)| Answer { call, code, reply }),
                0..3,
            )
        };
        let entry = (answers(), 0..9usize, any::<bool>(), answers()).prop_map(
            |(identifiers, ordinal, hidden, answers)| Entry { identifiers, ordinal, hidden, answers },
        );
        (any::<bool>(), vec(entry, 0..3)).prop_map(|(strict, entries)| Table { strict, entries })
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_table_reads_back_whole_or_not_at_all(table in any_table(), cut: prop::sample::Index, noise in "[ é0a\n]") {
            let text = table.to_string();
            prop_assert_eq!(parse(&text), Ok(table));
            let (head, tail) = text.split_at(cut.index(text.len() - 1));
            prop_assert!(parse(head).is_err());
            let _ = parse(&format!("{head}{noise}{tail}"));
        }
    }
}
