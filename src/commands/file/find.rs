use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::scope::{self, Skipped};
use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, ToolPolicy, Verdict},
    error::Result,
    sys::names,
    workspace::lines,
};

const MODEL_FILES: usize = 300;

/// List the files that are not ignored, by name; exit 1 if there is none
#[derive(clap::Args)]
pub struct Find {
    /// A glob such as '*.rs' or 'src/**', or a part of the path
    #[arg(default_value = "*")]
    pattern: String,

    /// The folder to look in
    #[arg(value_hint = clap::ValueHint::DirPath)]
    path: Option<PathBuf>,

    /// At most this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    files: Vec<String>,
    /// With those beyond the limit.
    total: usize,
    /// The folders that were not looked into.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_searched: Vec<Skipped>,
}

impl Capability for Find {
    const NAME: &'static str = "file find";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("The tests under src", "chime file find '*_test.go' src")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let pattern = self.pattern;
        let is_glob = pattern.contains(['*', '?', '[', '{']);
        let (_, found) = scope::files(self.path.as_deref(), is_glob.then(|| pattern.clone()).as_slice(), cx)?;
        let loose = |text: &str| names::as_typed(text).to_lowercase();
        let part = if is_glob || pattern == "." { String::new() } else { loose(pattern.trim_start_matches("./")) };
        let mut files: Vec<String> = found.files.iter().map(|path| lines::relative(path, cx)).collect();
        files.retain(|path| part.is_empty() || loose(path).contains(&part));
        let total = files.len();
        files.truncate(self.limit.unwrap_or(if cx.caller == Caller::Person { total } else { MODEL_FILES }));
        Ok(Report { files, total, not_searched: Skipped::by_reason(found.skipped, cx) })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        scope::verdict(self.total > 0, &self.not_searched)
    }

    fn text(&self, page: &mut Page) {
        self.files.iter().for_each(|file| page.line(file));
        scope::show(page, &self.not_searched);
    }
}
