use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    llm::{self, Backend, Models, Price, PriceSource, Tier},
    sys::clock::parse_duration,
};

/// List each tier's models, with their prices
///
/// A model whose price is not known is charged a cautious one. With no backend set up, it lists Anthropic's.
#[derive(clap::Args)]
pub struct Tiers {
    /// The provider [default: the one in use]
    #[arg(long, value_name = "NAME")]
    backend: Option<String>,

    /// First refresh the prices from OpenRouter, and forget which models were gone
    #[arg(long)]
    sync: bool,

    /// How long OpenRouter may be silent
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "30s")]
    timeout: Duration,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    backend: String,
    tiers: Vec<Row>,
    /// How many prices --sync brought.
    synced_prices: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    tier: Tier,
    /// The one that is asked first.
    model: String,
    models: Vec<Model>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Model {
    name: String,
    /// The backend has said that it does not exist.
    gone: bool,
    price: Price,
    price_source: PriceSource,
}

impl Capability for Tiers {
    const NAME: &'static str = "tiers";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See the models in use", "chime tiers"), ("Bring the prices up to date", "chime tiers --sync")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (backend, mut models) =
            (Backend::choose_or_first(self.backend.as_deref(), cx.settings)?, Models::load(cx.settings)?);
        let sync = || models.sync(&Backend::choose(Some("openrouter"), cx.settings)?, cx.control(self.timeout));
        let synced_prices = self.sync.then(sync).transpose()?;
        let lists = llm::Tiers { backend: &backend, settings: cx.settings, only: None };
        let model = |name: String| {
            let (price, price_source) = models.price(&backend, &name);
            Model { gone: models.is_gone(&backend.name, &name), name, price, price_source }
        };
        let row = |tier| {
            Ok(Row {
                tier,
                model: lists.candidates(tier, &models)?.remove(0),
                models: lists.list(tier)?.into_iter().map(model).collect(),
            })
        };
        Ok(Report {
            tiers: Tier::ALL.into_iter().map(row).collect::<Result<_>>()?,
            backend: backend.name.clone(),
            synced_prices,
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if let Some(count) = self.synced_prices {
            page.line(format!("Took {count} prices from OpenRouter."));
        }
        page.line(self.backend.strong() + "  US dollars for a million tokens".faint());
        let cells = |(row, model): (&Row, &Model)| {
            let name = match (model.name == row.model, model.gone) {
                (true, _) => model.name.plain(),
                (false, is_gone) => format!("{} ({})", model.name, if is_gone { "gone" } else { "next" }).faint(),
            };
            let [input, output] =
                [model.price.input_usd, model.price.output_usd].map(|usd| format!("{usd:.2}").plain());
            [row.tier.to_string().plain(), name, input, output, model.price_source.to_string().faint()]
        };
        let rows = self.tiers.iter().flat_map(|row| row.models.iter().map(move |model| (row, model)));
        page.table(["TIER", "MODEL", "IN", "OUT", "PRICE"], rows.map(cells));
    }
}
