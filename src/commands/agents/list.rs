//! `chime agents list`: lists the agents that can be given a task.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::definition::{BadFile, Definition},
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    commands::bad_files,
    error::Result,
    sys::words::first_line,
};

/// List the project's agents, your own and the built-in ones; exit 3 if an agent file is invalid
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    agents: Vec<Definition>,
    bad_files: Vec<BadFile>,
}

impl Capability for List {
    const NAME: &'static str = "agents list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See which agents can take a task", "chime agents list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let definitions = super::load_definitions(cx)?;
        for warning in &definitions.warnings {
            cx.events.warn(warning);
        }
        Ok(Report { agents: definitions.usable().cloned().collect(), bad_files: definitions.bad_files })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        bad_files::verdict(&self.bad_files, "agent")
    }

    fn text(&self, page: &mut Page) {
        let cells = |agent: &Definition| {
            let model = agent.model.clone().or(agent.tier.map(|tier| tier.to_string()));
            let mode = agent.mode.to_string().plain();
            let source = agent.source.to_string().plain();
            let description = first_line(&agent.description, 100).plain();
            [agent.name.strong(), mode, model.as_deref().unwrap_or("-").plain(), source, description]
        };
        page.table(["AGENT", "MODE", "MODEL", "FROM", "DESCRIPTION"], self.agents.iter().map(cells));
        bad_files::show(page, &self.bad_files);
    }
}
