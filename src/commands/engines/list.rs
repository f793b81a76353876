//! `chime engines list`: shows which engines are on, and how each last ran.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    config::{ENGINES, Engine},
    error::Result,
    sys::{paths, words::first_line},
    unattended::{
        learning::{self, Activity, Learner, Run},
        tasks::History,
    },
};

/// List the engines, which reflect on unattended work, with each one's last run and the file of its prompt
#[derive(clap::Args)]
pub struct List {
    /// Do not write the default prompts where there are none
    #[arg(long)]
    no_update: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    engines: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "EngineRow")]
struct Row {
    name: Engine,
    /// Whether the setting `engines` lets a cycle run it.
    enabled: bool,
    /// The file of its prompt, which the user may edit.
    prompt: String,
    last_run: Option<Run>,
    /// The latest skip since that run, with its reason in `summary`.
    last_skip: Option<Run>,
}

impl Capability for List {
    const NAME: &'static str = "engines list";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See which engines are on", "chime engines")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if !self.no_update {
            Learner::create_prompts(cx.settings)?;
        }
        let (history, enabled) = (History::open(cx.settings)?, cx.settings.get(&ENGINES)?);
        let mut engines = Vec::new();
        for name in Engine::ALL {
            let (log, prompt) =
                (Activity::Engine(name).log(&history)?, paths::to_text(&learning::prompt_path(name, cx.settings)?));
            engines.push(Row {
                name,
                enabled: enabled.contains(&name),
                prompt,
                last_run: log.last_run,
                last_skip: log.last_skip,
            });
        }
        Ok(Report { engines })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let describe = |run: &Run| {
            format!("{}, {}: {}", run.time.format_local("%F %H:%M"), run.outcome, first_line(&run.summary, 120))
        };
        for row in &self.engines {
            page.line(row.name.to_string().strong() + "  " + if row.enabled { "on".good() } else { "off".faint() });
            page.fields([
                ("last run", Some(row.last_run.as_ref().map_or("never".to_owned(), describe))),
                ("since", row.last_skip.as_ref().map(describe)),
                ("prompt", Some(page.path(&row.prompt))),
            ]);
            page.gap();
        }
        if self.engines.iter().all(|row| !row.enabled) {
            page.line(
                "Turn them on with ".faint() + "chime config set engines discovery,curiosity,reflection".command(),
            );
        }
    }
}
