use std::{collections::BTreeSet, path::PathBuf};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::scope::{self, Skipped};
use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    workspace::{
        edit::{self, Shown, search::Pattern},
        file_edit,
        lines::{self, LineBudget},
    },
};

const MODEL_MATCHES: usize = 100;
const MODEL_LINE_CHARS: usize = 500;
/// Searched side by side, and held in memory together.
const FILES_AT_ONCE: usize = 256;

/// Search the files that are not ignored, with an anchor for each line; exit 1 if none matches
#[derive(clap::Args)]
pub struct Grep {
    /// A regular expression, as in ripgrep
    pattern: String,

    /// The file or folder to search
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    path: Option<PathBuf>,

    /// Only such files, as in '*.rs' or '!tests/**'
    #[arg(long, short)]
    glob: Vec<String>,

    /// Match in any case
    #[arg(long, short)]
    ignore_case: bool,

    /// The pattern is plain text
    #[arg(long, short = 'F')]
    fixed_strings: bool,

    /// Also show this many lines around each match
    #[arg(long, value_name = "N")]
    context: Option<usize>,

    /// At most this many matches
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    lines: Vec<Hit>,
    /// There are more matches than these.
    more: bool,
    /// The files and folders that were not searched, though they are not ignored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_searched: Vec<Skipped>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "GrepLine")]
struct Hit {
    path: String,
    #[serde(flatten)]
    line: Shown,
    /// It is only near a match.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    context: bool,
}

impl Capability for Grep {
    const NAME: &'static str = "file grep";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Find a function, ready to edit", "chime file grep 'fn parse' src --context 3")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let pattern = Pattern::new(&self.pattern, self.ignore_case, self.fixed_strings)?;
        let mut left = self.limit.unwrap_or(if cx.caller == Caller::Person { usize::MAX } else { MODEL_MATCHES });
        let mut report = Report { lines: Vec::new(), more: false, not_searched: Vec::new() };
        let mut room = LineBudget::of(cx);
        let reach = self.context.unwrap_or(0);
        let (start, mut covered) = scope::files(self.path.as_deref(), &self.glob, cx)?;
        'search: for files in covered.files.chunks(FILES_AT_ONCE) {
            cx.cancel.check()?;
            let found: Vec<_> = files.par_iter().map(|file| (file, pattern.search(file))).collect();
            for (file, searched) in found {
                let (document, matches) = match searched {
                    Ok(Some(found)) => found,
                    Ok(None) => continue,
                    Err(reason) => {
                        // A file that was asked for by name is refused as `file read` would refuse it.
                        if *file == start {
                            file_edit::parse(&edit::read(file)?.unwrap_or_default(), file)?;
                        }
                        covered.skipped.push((reason, file.clone()));
                        continue;
                    }
                };
                let (path, taken) = (lines::relative(file, cx), &matches[..matches.len().min(left)]);
                let mut lines = BTreeSet::new();
                for line in taken {
                    let first = line.saturating_sub(reach).max(lines.last().map_or(0, |last| last + 1));
                    lines.extend(first..line.saturating_add(reach).saturating_add(1).min(document.len()));
                }
                let shown: Vec<Shown> = lines
                    .iter()
                    .map_while(|line| room.fit(document.shown(*line), MODEL_LINE_CHARS, path.len() + 26))
                    .collect();
                file_edit::note_shown(file, &document, &shown, cx);
                (left, report.more) = (left - taken.len(), taken.len() < matches.len() || shown.len() < lines.len());
                let hit = |line: Shown| Hit {
                    path: path.clone(),
                    context: matches.binary_search(&(line.anchor.number - 1)).is_err(),
                    line,
                };
                report.lines.extend(shown.into_iter().map(hit));
                if report.more {
                    break 'search;
                }
            }
        }
        report.not_searched = Skipped::by_reason(covered.skipped, cx);
        Ok(report)
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        scope::verdict(!self.lines.is_empty() || self.more, &self.not_searched)
    }

    fn text(&self, page: &mut Page) {
        for Hit { path, line, context } in &self.lines {
            lines::show_line(page, if *context { path.faint() } else { path.command() } + "  ", line);
        }
        scope::show(page, &self.not_searched);
    }
}
