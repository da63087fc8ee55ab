//! The `find` command: which of many devices meet a query.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use same_file::is_same_file;
use unicode_width::UnicodeWidthStr;

use super::args::{Destination, ReportOutput};
use super::comparing::{devices, load};
use super::{Answer, Error, deliver, tell};
use crate::check::query::{Mistake, Query, Shares, Vocabulary};
use crate::profile::{Located, Support};
use crate::report::Format;
use crate::report::find::Found;
use crate::source::Source;
use crate::text::printable;

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// In quotes, as in 'fp64 and memory >= 8 GiB'; `all` for every device
    query: String,
    /// `live`, a file, a folder, `ref:` for the reference devices, or `-`
    #[arg(default_value = "live", value_name = "SOURCE")]
    sources: Vec<Source>,
    /// Among the devices that say yes, print the share of each badge and extension, and the spread of each limit
    #[arg(long)]
    shares: bool,
    /// Save the query as a needs file for `check --needs`; `-` prints it in place of the result
    #[arg(long, value_name = "FILE")]
    save_needs: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: FindFormat,
    /// Keep only what is safe to post: no names of users, hosts or files, and no UUIDs
    #[arg(long)]
    anonymous: bool,
    #[command(flatten)]
    pub to: Destination,
}

const AFTER_HELP: &str = "\
A query joins conditions with `and`, `or`, `not` and brackets. A condition is a badge (fp64), an extension
(cl_khr_fp16), a class (gpu), or a comparison: memory >= 8 GiB, opencl >= 2.0, fp32 >= 10 TFLOPS,
vendor = AMD, name = Radeon, CL_DEVICE_MAX_COMPUTE_UNITS > 20. `clscope find all ref: --shares` lists names.
A device that does not say is unknown, also under `not`. Shares are of the devices in view, not of the market.
Exit status 1 means that no device says yes.";

#[derive(Clone, Copy, Default, ValueEnum)]
enum FindFormat {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Html,
    Csv,
    Json,
}

impl Arguments {
    pub(super) fn answer(&self, timeout: Duration) -> Result<Answer, Error> {
        let format = match self.format {
            FindFormat::Text => Format::Text,
            FindFormat::Markdown => Format::Markdown,
            FindFormat::Html => Format::Html,
            FindFormat::Csv => Format::Csv,
            FindFormat::Json => Format::Json,
        };
        // Only a name that starts like an extension's can turn out to be one that a device lists.
        if let Err(mistake) = Query::parse(&self.query, &Vocabulary::default())
            && !self.query.to_ascii_lowercase().contains("cl")
        {
            return Err(self.refuse(&mistake));
        }
        let output = ReportOutput { format, anonymous: self.anonymous, to: Destination::default() };
        let loaded = load(&self.sources, timeout, &output).inspect_err(|_| self.hint_at_quotes())?;
        let devices = devices(&loaded);
        let located: Vec<Located> = devices.iter().map(|(_, at)| *at).collect();
        let query = Query::parse(&self.query, &Vocabulary::of(&located)).map_err(|it| self.refuse(&it))?;
        let outcome = query.ask(&located);
        let positive = outcome.counts.yes > 0;
        if let Some(path) = &self.save_needs {
            let name = path.file_stem().filter(|stem| *stem != "-").unwrap_or_default().to_string_lossy();
            let needs =
                query.to_needs(&name).ok_or_else(|| Error::Usage("`all` has no condition to save".into()))?;
            if path.as_os_str() == "-" {
                return Ok(Answer { text: needs.to_json(), positive });
            }
            deliver(&needs.to_json(), &Destination { output: Some(path.clone()) })?;
            // Only once the file is there can the system tell whether another name leads to it.
            let is_it = |other: &PathBuf| other.is_file() && is_same_file(path, other).unwrap_or(false);
            if self.to.output.as_ref().filter(|output| output.as_os_str() != "-").is_some_and(is_it) {
                let message = "--save-needs and --output name the same file; it now holds the needs";
                return Err(Error::Usage(message.into()));
            }
        }
        let shares = self.shares.then(|| {
            let meeting = located.iter().zip(&outcome.answers).filter(|(_, answer)| **answer == Support::Yes);
            Shares::of(&meeting.map(|(at, _)| *at).collect::<Vec<_>>())
        });
        let found = Found { query: &query, devices: &devices, outcome: &outcome, shares: shares.as_ref() };
        Ok(Answer { text: found.report(format), positive })
    }

    /// Shows the query with the mistake marked, above the error itself.
    fn refuse(&self, mistake: &Mistake) -> Error {
        const AROUND: usize = 60;
        let (query, span) = (self.query.replace(['\n', '\r', '\t'], " "), &mistake.span);
        let start = query.floor_char_boundary(span.start.saturating_sub(AROUND));
        let end = query.floor_char_boundary(span.end.min(span.start + AROUND) + AROUND);
        let width = |from: usize, to: usize| printable(&query[from..to]).width();
        if !query.trim().is_empty() {
            let marks = "^".repeat(width(span.start, span.end.min(end)).max(1));
            tell(&query[start..end]);
            tell(&format!("{}{marks}", " ".repeat(width(start, span.start))));
        }
        self.hint_at_quotes();
        Error::Usage(format!("the query, at character {}: {mistake}", mistake.column(&query)))
    }

    /// Without quotes, the shell makes sources of all but the query's first word.
    fn hint_at_quotes(&self) {
        let is_query_word = |source: &Source| {
            let word = source.name().to_ascii_lowercase();
            source.path().is_some_and(|path| !path.exists())
                && (matches!(&*word, "and" | "or" | "not") || word.contains(['<', '>', '=']))
        };
        if self.sources.iter().any(is_query_word) {
            tell("put the whole query in quotes, as in: clscope find \"fp64 and memory >= 8 GiB\"");
        }
    }
}
