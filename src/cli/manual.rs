//! Shell completions and manual pages, made from the command definitions so that they cannot go stale.

use std::path::PathBuf;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::args::{Arguments, Destination};
use super::{Answer, Error};
use crate::store;

#[derive(Args)]
pub struct Completions {
    /// The shell that will read it
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
    #[command(flatten)]
    pub to: Destination,
}

#[derive(Args)]
pub struct Manual {
    /// The page of this command, in place of clscope's own
    #[arg(value_name = "COMMAND")]
    topic: Option<String>,
    /// Write every page into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["topic", "output"])]
    folder: Option<PathBuf>,
    #[command(flatten)]
    pub to: Destination,
}

impl Completions {
    pub(super) fn answer(&self) -> Answer {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "clscope", &mut script);
        Answer { text: String::from_utf8_lossy(&script).into(), positive: true }
    }
}

impl Manual {
    pub(super) fn answer(&self) -> Result<Answer, Error> {
        let mut program = Arguments::command().disable_help_subcommand(true);
        program.build();
        let text = match (&self.folder, &self.topic) {
            (Some(folder), _) => {
                std::fs::create_dir_all(folder)
                    .map_err(|source| store::WriteError { path: folder.clone(), source })?;
                for page in program.get_subcommands().chain([&program]).map(page) {
                    store::save(&folder.join(page.get_filename()), roff(&page)?.as_bytes())?;
                }
                String::new()
            }
            (None, Some(topic)) => {
                roff(&page(program.find_subcommand(topic).ok_or_else(|| no_such(topic, &program))?))?
            }
            (None, None) => roff(&page(&program))?,
        };
        Ok(Answer { text, positive: true })
    }
}

fn no_such(topic: &str, program: &clap::Command) -> Error {
    let names: Vec<&str> = program.get_subcommands().map(clap::Command::get_name).collect();
    Error::Usage(format!("there is no command `{topic}`; the commands are {}", names.join(", ")))
}

fn page(command: &clap::Command) -> Man {
    Man::new(command.clone()).source(concat!("clscope ", env!("CARGO_PKG_VERSION"))).manual("User Commands")
}

fn roff(page: &Man) -> Result<String, Error> {
    let mut text = Vec::new();
    page.render(&mut text).map_err(Error::Output)?;
    // The empty date is left unquoted, which would shift the title line's other fields into its place.
    let text = String::from_utf8_lossy(&text).replacen(" 1  \"", " 1 \"\" \"", 1);
    Ok(text.replacen("\n.SH EXTRA\n", "\n.SH NOTES\n", 1))
}
