//! `chime tiers`: lists each tier's models and their prices, and can refresh them from public catalogues.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    llm::{
        self, Backend, EffortLevel, ModelCatalog, ModelInfo, Price, PriceSource, Tier,
        sync::{self, SyncedSource},
    },
    sys::{clock::parse_duration, words::count},
};

/// List each tier's models, with their prices
///
/// A model whose price is not known is charged a deliberately high price, marked as cautious. If no backend is set up,
/// Anthropic's models are listed.
#[derive(clap::Args)]
pub struct Tiers {
    /// The backend whose models to list [default: the one in use]
    #[arg(long, value_name = "NAME")]
    backend: Option<String>,

    /// First refresh prices, limits and efforts from models.dev and OpenRouter, and forget which models were found to
    /// be missing
    #[arg(long)]
    sync: bool,

    /// How long to wait for data from a catalogue during --sync
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "30s")]
    timeout: Duration,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    backend: String,
    tiers: Vec<Row>,
    /// The number of prices that --sync downloaded. Null without --sync.
    synced_prices: Option<usize>,
    /// With --sync: what was read from each catalogue.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    synced_sources: Vec<SyncedSource>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    tier: Tier,
    /// The model that is tried first.
    model: String,
    models: Vec<Model>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Model {
    name: String,
    /// Whether the backend has reported that the model does not exist.
    gone: bool,
    price: Price,
    price_source: PriceSource,
    max_output_tokens: Option<u64>,
    /// The levels of effort that the model accepts, under its provider's names. Null if they are not known.
    efforts: Option<Vec<EffortLevel>>,
    /// Whether the model accepts images. Null if that is not known.
    vision: Option<bool>,
}

impl Capability for Tiers {
    const NAME: &'static str = "tiers";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See the models in use", "chime tiers"), ("Bring the prices up to date", "chime tiers --sync")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let backend = Backend::choose_or_default(self.backend.as_deref(), cx.settings)?;
        let synced_sources = if self.sync { sync::run(cx.settings, cx.control(self.timeout))? } else { Vec::new() };
        for error in synced_sources.iter().filter_map(|source| source.error.as_ref()) {
            cx.events.warn(&format!("{error}; {}", error.hint));
        }
        let synced_prices = self.sync.then(|| synced_sources.iter().map(|source| source.models).sum());

        let models = ModelCatalog::load(&backend, cx.settings)?;
        let tiers = llm::Tiers { backend: &backend, settings: cx.settings, model_override: None };
        let describe_model = |name: String| {
            let ModelInfo { price, price_source, max_output_tokens, efforts, vision, .. } =
                models.info(&backend, &name);
            Model {
                gone: models.is_gone(&backend, &name),
                name,
                price,
                price_source,
                max_output_tokens,
                efforts,
                vision,
            }
        };
        let mut rows = Vec::new();
        for tier in Tier::ALL {
            rows.push(Row {
                tier,
                model: tiers.candidates(tier, &models)?.remove(0),
                models: tiers.list(tier)?.into_iter().map(describe_model).collect(),
            });
        }
        Ok(Report { backend: backend.name, tiers: rows, synced_prices, synced_sources })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        for source in self.synced_sources.iter().filter(|source| source.error.is_none()) {
            page.line(format!("Took {} from {}.", count(source.models, "price"), source.name));
        }
        page.line(self.backend.strong() + "  US dollars for a million tokens".faint());

        let cells = |(row, model): (&Row, &Model)| {
            let name = if model.name == row.model {
                model.name.plain()
            } else {
                let status = if model.gone { "gone" } else { "next" };
                format!("{} ({status})", model.name).faint()
            };
            let input = format!("{:.2}", model.price.input_usd).plain();
            let output = format!("{:.2}", model.price.output_usd).plain();
            [row.tier.to_string().plain(), name, input, output, model.price_source.to_string().faint()]
        };
        let rows = self.tiers.iter().flat_map(|row| row.models.iter().map(move |model| (row, model)));
        page.table(["TIER", "MODEL", "IN", "OUT", "PRICE"], rows.map(cells));
    }
}
