//! What the user typed about the program to run, and the command that it stands for.

use std::path::Path;

use crate::gui::typed_path::path_from;
use crate::launch::Surroundings;

#[derive(Default)]
pub struct Form {
    pub command_line: String,
    pub folder: String,
    pub variables: String,
}

pub struct Invocation {
    pub program: String,
    pub arguments: Vec<String>,
    pub surroundings: Surroundings,
}

/// The field that has a mistake, and the mistake in a sentence.
#[derive(Debug, PartialEq)]
pub enum Mistake {
    CommandLine(&'static str),
    Variables(String),
}

/// Splits as a shell would, but expands nothing. `None` if a quote is left open.
fn split(text: &str) -> Option<Vec<String>> {
    // On Windows a backslash is part of a path, not an escape.
    shlex::split(&if cfg!(windows) { text.replace('\\', "\\\\") } else { text.into() })
}

fn assignment(word: &str) -> Option<(&str, &str)> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    word.split_once('=').filter(|(name, _)| is_name(name))
}

impl Form {
    pub fn set_program(&mut self, path: &Path) {
        let path = path.to_string_lossy();
        let quoted = if cfg!(windows) { Ok(format!("\"{path}\"").into()) } else { shlex::try_quote(&path) };
        self.command_line = format!("{} ", quoted.unwrap_or_default());
    }

    /// `None` while no program is named. Variables may also stand before the program, as in a shell.
    pub fn invocation(&self) -> Result<Option<Invocation>, Mistake> {
        let mut words = split(&self.command_line)
            .ok_or(Mistake::CommandLine("A quote in the command line is not closed."))?;
        let mut set = split(&self.variables)
            .ok_or(Mistake::Variables("A quote in the variables is not closed.".into()))?;
        if self
            .command_line
            .split_whitespace()
            .any(|word| matches!(word, "|" | "&&" | "||" | ">" | ">>" | "<" | "2>&1"))
            && words.iter().any(|word| matches!(word.as_str(), "|" | "&&" | "||" | ">" | ">>" | "<" | "2>&1"))
        {
            return Err(Mistake::CommandLine(
                "No shell reads this line. For a pipe or a redirection, write sh -c '…'.",
            ));
        }
        let leading = words.iter().take_while(|word| assignment(word).is_some()).count();
        set.extend(words.drain(..leading));
        let variable = |word: &String| match assignment(word) {
            Some((name, value)) => Ok((name.into(), value.into())),
            None => Err(Mistake::Variables(format!("Write each variable as NAME=value, unlike \"{word}\"."))),
        };
        let surroundings = Surroundings {
            folder: Some(path_from(&self.folder)).filter(|folder| !folder.as_os_str().is_empty()),
            variables: set.iter().map(variable).collect::<Result<_, _>>()?,
        };
        Ok((!words.is_empty()).then(|| Invocation {
            program: words.remove(0),
            arguments: words,
            surroundings,
        }))
    }
}
