//! `chime file grep`: searches files for a pattern, and shows each matching line with its anchor.

use std::{collections::BTreeSet, path::PathBuf};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::scope::{self, NotSearched};
use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::Result,
    workspace::{
        edit::{self, AnchoredLine, search::Pattern},
        file_edit,
        lines::{self, LineBudget},
    },
};

/// The default limit for a model. The user has none.
const MODEL_MAX_MATCHES: usize = 100;
const MODEL_LINE_CHARS: usize = 500;
/// The number of files that are searched in parallel, and so held in memory together.
const BATCH_FILES: usize = 256;
/// An allowance for the JSON of a `GrepLine`'s `path` and `context` fields, not counting the path's own text.
const LINE_OVERHEAD_BYTES: usize = 26;

/// Search files, skipping ignored ones, and show anchored lines; exit 1 if none matches
#[derive(clap::Args)]
pub struct Grep {
    /// A regular expression, as in ripgrep
    pattern: String,

    /// The file or folder to search
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    path: Option<PathBuf>,

    /// A file filter, such as '*.rs' or '!tests/**'
    #[arg(long, short)]
    glob: Vec<String>,

    /// Ignore case
    #[arg(long, short)]
    ignore_case: bool,

    /// Match the pattern literally
    #[arg(long, short = 'F')]
    fixed_strings: bool,

    /// Show N lines around each match
    #[arg(long, value_name = "N")]
    context: Option<usize>,

    /// Show at most N matches
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    lines: Vec<GrepLine>,
    /// Whether the output was cut short by a limit.
    more: bool,
    /// The files and folders that were not searched, though they are not ignored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_searched: Vec<NotSearched>,
}

#[derive(Serialize, JsonSchema)]
struct GrepLine {
    path: String,
    #[serde(flatten)]
    line: AnchoredLine,
    /// Whether the line is only context around a match.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    context: bool,
}

impl Capability for Grep {
    const NAME: &'static str = "file grep";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Find a function and get its anchors", "chime file grep 'fn parse' src --context 3")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let pattern = Pattern::new(&self.pattern, self.ignore_case, self.fixed_strings)?;
        let default_limit = if cx.caller == Caller::User { usize::MAX } else { MODEL_MAX_MATCHES };
        let mut remaining_matches = self.limit.unwrap_or(default_limit);
        let mut budget = LineBudget::for_caller(cx);
        let context_lines = self.context.unwrap_or(0);
        let (start, mut found) = scope::list_files(self.path.as_deref(), &self.glob, cx)?;

        let mut report = Report { lines: Vec::new(), more: false, not_searched: Vec::new() };
        'search: for batch in found.files.chunks(BATCH_FILES) {
            cx.cancel.check()?;
            let results: Vec<_> = batch.par_iter().map(|file| (file, pattern.search(file))).collect();
            for (file, result) in results {
                let (document, matches) = match result {
                    Ok(Some(matched)) => matched,
                    Ok(None) => continue,
                    Err(reason) => {
                        // A file that the caller named fails with the same error as in `file read`.
                        if *file == start {
                            let bytes = edit::read(file)?.unwrap_or_default();
                            file_edit::parse_document(&bytes, file)?;
                        }
                        found.skipped.push((reason, file.clone()));
                        continue;
                    }
                };

                let path = lines::display_path(file, cx);
                let within_limit = &matches[..matches.len().min(remaining_matches)];
                let indices = with_context(within_limit, context_lines, document.line_count());
                let overhead_bytes = path.len() + if cx.is_in_conversation { 1 } else { LINE_OVERHEAD_BYTES };
                let shown: Vec<AnchoredLine> = indices
                    .iter()
                    .map_while(|index| budget.fit(document.anchored_line(*index), MODEL_LINE_CHARS, overhead_bytes))
                    .collect();
                file_edit::record_shown(file, &document, &shown, cx);

                remaining_matches -= within_limit.len();
                report.more = within_limit.len() < matches.len() || shown.len() < indices.len();
                for line in shown {
                    let is_match = matches.binary_search(&(line.anchor.number - 1)).is_ok();
                    report.lines.push(GrepLine { path: path.clone(), line, context: !is_match });
                }
                if report.more {
                    break 'search;
                }
            }
        }
        report.not_searched = NotSearched::group_by_reason(found.skipped, cx);
        Ok(report)
    }
}

/// Returns the indices of the matching lines, which must be sorted, and of `context_lines` lines on each side of them.
fn with_context(matches: &[usize], context_lines: usize, line_count: usize) -> BTreeSet<usize> {
    let mut indices = BTreeSet::new();
    for index in matches {
        let first_unlisted = indices.last().map_or(0, |last| last + 1);
        let start = index.saturating_sub(context_lines).max(first_unlisted);
        let end = index.saturating_add(context_lines).saturating_add(1).min(line_count);
        indices.extend(start..end);
    }
    indices
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        scope::verdict(!self.lines.is_empty() || self.more, &self.not_searched)
    }

    fn text(&self, page: &mut Page) {
        for GrepLine { path, line, context } in &self.lines {
            let label = if *context { path.faint() } else { path.command() };
            lines::show_line(page, label + "  ", line);
        }
        scope::warn_not_searched(page, &self.not_searched);
    }

    fn model_text(&self) -> Option<String> {
        let has_context = self.lines.iter().any(|found| found.context);
        let mut texts = Vec::new();
        for in_file in self.lines.chunk_by(|found, next| found.path == next.path) {
            texts.push(in_file[0].path.clone());
            let anchored = in_file.iter().map(|found| &found.line);
            texts.extend(if has_context {
                lines::for_model(anchored)
            } else {
                anchored.map(lines::model_line).collect()
            });
        }
        if self.more {
            texts.push("[There are more matches. Narrow the search, or raise limit.]".to_owned());
        } else if texts.is_empty() {
            texts.push("No matches.".to_owned());
        }
        texts.extend(scope::notes_for_model(&self.not_searched));
        Some(texts.join("\n"))
    }
}
