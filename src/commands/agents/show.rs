//! `chime agents show`: shows one agent's definition.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::definition::Definition,
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
};

/// Show an agent's rights, model and prompt
#[derive(clap::Args)]
pub struct Show {
    /// The agent's name
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    agent: Definition,
    prompt: String,
}

impl Capability for Show {
    const NAME: &'static str = "agents show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See what the scout may do", "chime agents show scout")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let definitions = super::load_definitions(cx)?;
        for warning in &definitions.warnings {
            cx.events.warn(warning);
        }
        let agent = definitions.find(&self.name)?;
        Ok(Report { prompt: agent.prompt.clone(), agent })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let agent = &self.agent;
        let description = if agent.description.is_empty() { "-" } else { agent.description.as_str() };
        page.block(agent.name.strong() + "  ", description);
        let tools = match &agent.tools {
            None => "all that its parent has".to_owned(),
            Some(tools) if tools.is_empty() => "none".to_owned(),
            Some(tools) => tools.join(", "),
        };
        page.fields([
            ("from", Some(agent.path.as_ref().map_or_else(|| agent.source.to_string(), |path| page.path(path)))),
            ("mode", Some(agent.mode.to_string())),
            ("model", agent.model.clone()),
            ("tier", agent.tier.map(|tier| tier.to_string())),
            ("effort", agent.effort.map(|effort| effort.to_string())),
            ("tools", Some(tools)),
        ]);
        page.gap();
        page.untrusted_text(&format!("{}\n", self.prompt));
    }
}
