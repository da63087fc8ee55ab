//! The `fleet` command: which of many machines are alike, and which are odd.

use std::time::Duration;

use clap::Args;

use super::args::ReportOutput;
use super::loading::one_standard_input;
use super::{Answer, Error};
use crate::fleet::{Changes, Fleet, Roster};
use crate::import;
use crate::probe::Options;
use crate::report;
use crate::source::{self, Dumps, Source};

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// A folder of dumps, the saved output of a parallel shell, a single dump, or `-`
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<Source>,
    /// Say what changed from the first SOURCE to the second
    #[arg(long)]
    changes: bool,
    /// With --changes, exit with 1 if anything changed
    #[arg(long, requires = "changes")]
    exit_code: bool,
    #[command(flatten)]
    pub output: ReportOutput,
}

const AFTER_HELP: &str = "\
A machine is odd when it has a device too few or none, another driver or limit, a failed self-test, or a rate well
below its peers', or when it was not reached or its dump cannot be read. Each kind of node is a group of its own.
The output of pdsh, dshbak, clush, `srun --label` and ansible is read with its error lines, as in
`pdsh -w 'node[01-40]' clinfo 2>&1 | clscope fleet -`.
Exit status 1 means that a machine is odd or was not reached.";

impl Arguments {
    pub(super) fn answer(&self, timeout: Duration) -> Result<Answer, Error> {
        one_standard_input(&self.sources, &[])?;
        if self.changes {
            return self.changes(timeout);
        }
        let dumps = load(&self.sources, timeout)?;
        let mut roster = dumps.roster();
        if self.output.anonymous {
            Roster::make_anonymous(&mut [&mut roster]);
        }
        let fleet = Fleet::judge(&roster);
        // Freeing thousands of devices one by one takes far longer than the end of the process does.
        std::mem::forget(roster);
        std::mem::forget(dumps);
        Ok(Answer {
            text: report::fleet::verdict(&fleet, self.output.format),
            positive: fleet.cases.is_empty(),
        })
    }

    fn changes(&self, timeout: Duration) -> Result<Answer, Error> {
        if self.sources.len() != 2 {
            return Err(Error::Usage("--changes takes two sources: the old collection and the new".into()));
        }
        let (old, new) = (load(&self.sources[..1], timeout)?, load(&self.sources[1..], timeout)?);
        let (mut old, mut new) = (old.roster(), new.roster());
        if self.output.anonymous {
            Roster::make_anonymous(&mut [&mut old, &mut new]);
        }
        let changes = Changes::new(&old, &new);
        let text = report::fleet::changes(&changes, self.output.format);
        Ok(Answer { text, positive: !(self.exit_code && changes.any()) })
    }
}

/// Of several files, one that is there but holds no dump costs only itself, as it does in a folder.
fn load(sources: &[Source], timeout: Duration) -> Result<Dumps, Error> {
    let mut all = Dumps::default();
    for source in sources {
        match source.dumps(Options { timeout, contexts: true }) {
            Ok(dumps) if dumps.read.is_empty() && dumps.skipped.is_empty() => {
                return Err(Error::Usage(format!("the folder {} is empty", source.name())));
            }
            Ok(dumps) => all.extend(dumps),
            Err(error) if matches!(error.cause, import::Error::Io(_)) => return Err(error.into()),
            Err(source::Error { name, cause }) => all.skipped.push((name.into(), cause)),
        }
    }
    match all.skipped.pop_if(|_| all.read.is_empty()) {
        Some((path, cause)) => Err(source::Error { name: path.display().to_string(), cause }.into()),
        None => Ok(all),
    }
}
