//! `chime route`: shows which tier and model a message would go to, without calling a model.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    config::ROUTER,
    error::Result,
    llm::{Backend, ModelCatalog, Tier, Tiers, route},
};

/// Show which tier and model a message would go to, and why
///
/// No model is called. If no backend is set up, Anthropic's models are shown.
#[derive(clap::Args)]
pub struct Route {
    /// The message to route
    #[arg(required = true)]
    text: Vec<String>,

    /// The backend whose models to choose from [default: the one in use]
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
        &[("See why a message would go to the strong tier", "chime route 'debug my login page'")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let message = self.text.join(" ");
        let backend = Backend::choose_or_default(self.backend.as_deref(), cx.settings)?;
        let route::Route { tier, reason, .. } = route::choose(&message, None, cx.settings.get(&ROUTER)?);

        let models = ModelCatalog::load(&backend, cx.settings)?;
        let tiers = Tiers { backend: &backend, settings: cx.settings, model_override: None };
        let model = tiers.candidates(tier, &models)?.remove(0);
        Ok(Report { tier, model, reason, backend: backend.name })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(self.tier.to_string().strong() + format!(" ({}): {}", self.model, self.reason));
    }
}
