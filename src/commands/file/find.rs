//! `chime file find`: lists files by glob or by part of their path.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::scope::{self, NotSearched};
use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    error::Result,
    sys::names,
    workspace::lines,
};

/// The default limit for a model. The user has none.
const MODEL_MAX_FILES: usize = 300;

/// Find files by name, skipping ignored ones; exit 1 if none matches
#[derive(clap::Args)]
pub struct Find {
    /// A glob such as '*.rs' or 'src/**', or part of a path
    #[arg(default_value = "*")]
    pattern: String,

    /// The folder to search
    #[arg(value_hint = clap::ValueHint::DirPath)]
    path: Option<PathBuf>,

    /// List at most N files
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    files: Vec<String>,
    /// The number of matching files, including those beyond the limit.
    total: usize,
    /// The folders that were not searched.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_searched: Vec<NotSearched>,
}

impl Capability for Find {
    const NAME: &'static str = "file find";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("List the Go tests under src", "chime file find '*_test.go' src")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let pattern = self.pattern;
        let is_glob = pattern.contains(['*', '?', '[', '{']);
        let globs = if is_glob { vec![pattern.clone()] } else { Vec::new() };
        let (_, found) = scope::list_files(self.path.as_deref(), &globs, cx)?;
        let mut files: Vec<String> = found.files.iter().map(|path| lines::display_path(path, cx)).collect();

        if !is_glob && pattern != "." {
            let normalize = |text: &str| names::fold_lookalikes(text).to_lowercase();
            let substring = normalize(pattern.trim_start_matches("./"));
            files.retain(|path| normalize(path).contains(&substring));
        }

        let total = files.len();
        let default_limit = if cx.caller == Caller::User { total } else { MODEL_MAX_FILES };
        files.truncate(self.limit.unwrap_or(default_limit));
        Ok(Report { files, total, not_searched: NotSearched::group_by_reason(found.skipped, cx) })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        scope::verdict(self.total > 0, &self.not_searched)
    }

    fn text(&self, page: &mut Page) {
        for file in &self.files {
            page.line(file);
        }
        scope::warn_not_searched(page, &self.not_searched);
    }

    fn model_text(&self) -> Option<String> {
        let mut lines = self.files.clone();
        if self.total == 0 {
            lines.push("No files match.".to_owned());
        } else if self.total > self.files.len() {
            lines.push(format!("[{} files match in all. Narrow the search, or raise limit.]", self.total));
        }
        lines.extend(scope::notes_for_model(&self.not_searched));
        Some(lines.join("\n"))
    }
}
