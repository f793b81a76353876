use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    config::ROUTER,
    error::Result,
    llm::{Backend, Models, Tier, Tiers, route},
};

/// Show which tier and model a message would go to, and why
///
/// It calls no model. With no backend set up, it names Anthropic's models.
#[derive(clap::Args)]
pub struct Route {
    /// The message
    #[arg(required = true)]
    text: Vec<String>,

    /// The provider [default: the one in use]
    #[arg(long, value_name = "NAME")]
    backend: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    tier: Tier,
    model: String,
    reason: String,
    backend: String,
}

impl Capability for Route {
    const NAME: &'static str = "route";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See why it would cost more", "chime route 'debug my login page'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (typed, backend) = (self.text.join(" "), Backend::choose_or_first(self.backend.as_deref(), cx.settings)?);
        let route::Route { tier, reason, .. } = route::choose(&typed, None, cx.settings.get(&ROUTER)?);
        let tiers = Tiers { backend: &backend, settings: cx.settings, only: None };
        let model = tiers.candidates(tier, &Models::load(cx.settings)?)?.remove(0);
        Ok(Report { tier, model, reason, backend: backend.name })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(self.tier.to_string().strong() + format!(" ({}): {}", self.model, self.reason));
    }
}
