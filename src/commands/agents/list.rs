use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::definition::{BadFile, Definition},
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    sys::words::{count, first_line},
};

/// List the agents: the project's, yours and the built-in ones; exit 3 if a file is bad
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
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Who can take a task?", "chime agents list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let roster = super::roster(cx)?;
        for slip in &roster.slips {
            cx.events.warn(slip);
        }
        Ok(Report { agents: roster.usable().cloned().collect(), bad_files: roster.bad_files })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let message = format!("cannot use {}", count(self.bad_files.len(), "agent file"));
        let error = Error::new(Code::Incomplete, message, "the report gives each one's line; the other agents work");
        (!self.bad_files.is_empty()).then_some(error).into()
    }

    fn text(&self, page: &mut Page) {
        let cells = |agent: &Definition| {
            let model = agent.model.clone().or(agent.tier.map(|tier| tier.to_string()));
            let (mode, source) = (agent.mode.to_string().plain(), agent.source.to_string().plain());
            let about = first_line(&agent.description, 100).plain();
            [agent.name.strong(), mode, model.as_deref().unwrap_or("-").plain(), source, about]
        };
        page.table(["AGENT", "MODE", "MODEL", "FROM", "DESCRIPTION"], self.agents.iter().map(cells));
        for BadFile { error, .. } in &self.bad_files {
            page.gap();
            page.item("bad  ".bad(), &error.message);
            page.item("     hint: ".faint(), &error.hint);
        }
    }
}
