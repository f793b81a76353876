use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Caller, Capability, Context, Door, Effect, Exposure, Page, Render, Verdict},
    error::Result,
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
pub struct Report {
    files: Vec<String>,
    /// With those beyond the limit.
    total: usize,
}

impl Capability for Find {
    const NAME: &'static str = "file find";
    const EFFECT: Effect = Effect::Read;
    const EXPOSURE: Exposure = Exposure::UpFront;
    const DOOR: Door = Door::Coder;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("The tests under src", "chime file find '*_test.go' src")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let pattern = self.pattern;
        let is_glob = pattern.contains(['*', '?', '[', '{']);
        let found = super::candidates(self.path.as_deref(), is_glob.then(|| pattern.clone()).as_slice(), cx)?;
        let part =
            if is_glob || pattern == "." { String::new() } else { pattern.trim_start_matches("./").to_lowercase() };
        let mut files: Vec<String> = found
            .iter()
            .map(|path| super::relative(path, cx))
            .filter(|path| path.to_lowercase().contains(&part))
            .collect();
        let total = files.len();
        files.truncate(self.limit.unwrap_or(if cx.caller == Caller::Person { total } else { MODEL_FILES }));
        Ok(Report { files, total })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (self.total > 0).into()
    }

    fn text(&self, page: &mut Page) {
        self.files.iter().for_each(|file| page.line(file));
    }
}
