//! The flags of every command that calls a model, and what follows from them.

use std::{path::Path, sync::OnceLock, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{
    capability::{Context, Toolset},
    config::{
        self, CAP_RUN, CODE_MAX_ITERATIONS, CODE_MAX_TOKENS, MAX_ITERATIONS, MAX_TOKENS, MODEL_TIMEOUT, ROUTER,
        Settings,
    },
    error::Result,
    llm::{
        Backend, BackendSource, Client, Models, Tier, Tiers, Usage,
        spend::{Budget, Caps, CostAttribution, SharedBudget, SpendLog},
    },
    sys::{clock, paths},
};

#[derive(Clone, Default, Serialize, Deserialize, clap::Args)]
#[command(next_help_heading = "Model")]
#[serde(rename_all = "camelCase", default)]
pub struct ModelFlags {
    /// The provider, such as anthropic, gemini, vertex, openai, openrouter or ollama
    #[arg(long, value_name = "NAME")]
    pub backend: Option<String>,

    /// Use this model for every tier
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub model: Option<String>,

    /// Use this tier, whatever is asked
    #[arg(long)]
    pub tier: Option<Tier>,

    /// How many times a turn may call the model [default: 8]
    #[arg(long, value_name = "N", value_parser = config::parse_count)]
    pub max_rounds: Option<usize>,

    /// How long one reply may be, with its reasoning [default: 2048]
    #[arg(long, value_name = "N", value_parser = config::parse_tokens)]
    max_tokens: Option<u64>,

    /// The most that one turn may cost, in US dollars, or off [default: 2]
    #[arg(long, value_name = "USD", value_parser = config::parse_cap)]
    pub max_cost: Option<config::Cap>,

    /// How long the provider may be silent [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    #[serde(rename = "timeoutMs", with = "clock::as_millis")]
    timeout: Option<Duration>,
}

impl ModelFlags {
    /// A backend, a model and a tier are one choice, so a wider one drops the narrower of `earlier`.
    pub fn over(self, earlier: Self) -> Self {
        let keeps_model = self.backend.is_none() && self.tier.is_none();
        Self {
            model: self.model.or(earlier.model.filter(|_| keeps_model)),
            backend: self.backend.or(earlier.backend),
            tier: self.tier.or(earlier.tier),
            max_rounds: self.max_rounds.or(earlier.max_rounds),
            max_tokens: self.max_tokens.or(earlier.max_tokens),
            max_cost: self.max_cost.or(earlier.max_cost),
            timeout: self.timeout.or(earlier.timeout),
        }
    }

    /// With the cap on a turn as it is set now, so that it holds in another environment too.
    pub fn with_fixed_cap(self, settings: &Settings) -> Result<Self> {
        let max_cost = self.max_cost.map_or_else(|| settings.get(&CAP_RUN).map(config::Cap), Ok)?;
        Ok(Self { max_cost: Some(max_cost), ..self })
    }
}

/// The conversation's `--max-cost`, for the tools that spend too.
#[derive(Default)]
pub struct RunCap(OnceLock<Option<config::Cap>>);

impl RunCap {
    pub fn get(&self) -> Option<config::Cap> {
        self.0.get().copied().flatten()
    }
}

pub struct ModelSetup {
    pub flags: ModelFlags,
    pub backend: Backend,
    pub models: Models,
    pub is_routing: bool,
    pub max_rounds: usize,
    pub max_tokens: u64,
    /// Those that set the two above.
    pub limit_variables: [&'static str; 2],
    /// A subagent's. Any other turn has a new one.
    pub budget: Option<SharedBudget>,
    caps: Caps,
    timeout: Duration,
}

impl ModelSetup {
    /// Fails, before anything is stored or sent, if no call could be made.
    pub fn ready(flags: ModelFlags, cx: &Context) -> Result<Self> {
        Self::behind(cx.toolset(), flags, cx)
    }

    /// For work that will have rights of its own.
    pub fn ready_to_code(flags: ModelFlags, cx: &Context) -> Result<Self> {
        Self::behind(Toolset::Coding, flags, cx)
    }

    fn behind(door: Toolset, flags: ModelFlags, cx: &Context) -> Result<Self> {
        let settings = cx.settings;
        let caps = Caps::of(settings)?;
        cx.state.get::<RunCap>().0.get_or_init(|| flags.max_cost);
        let (rounds_setting, tokens_setting) = match door {
            Toolset::Coding => (CODE_MAX_ITERATIONS, CODE_MAX_TOKENS),
            Toolset::General => (MAX_ITERATIONS, MAX_TOKENS),
        };
        let setup = Self {
            limit_variables: [rounds_setting.variable, tokens_setting.variable],
            is_routing: settings.get(&ROUTER)?,
            max_rounds: flags.max_rounds.map_or_else(|| settings.get(&rounds_setting), Ok)?,
            max_tokens: flags.max_tokens.map_or_else(|| settings.get(&tokens_setting), Ok)?,
            budget: None,
            caps: caps.with_run(flags.max_cost),
            timeout: flags.timeout.map_or_else(|| settings.get(&MODEL_TIMEOUT), Ok)?,
            backend: Backend::choose(flags.backend.as_deref(), settings)?,
            models: Models::load(settings)?,
            flags,
        };
        setup.backend.require_ready(settings, cx.control(setup.timeout))?;
        setup.unrouted_candidates(settings).map(|_| setup)
    }

    pub fn candidates(&self, tier: Tier, settings: &Settings) -> Result<Vec<String>> {
        Tiers { backend: &self.backend, settings, only: self.flags.model.as_deref() }.candidates(tier, &self.models)
    }

    /// For a call that no message routes: those of `--tier`, or else the balanced ones.
    pub fn unrouted_candidates(&self, settings: &Settings) -> Result<Vec<String>> {
        self.candidates(self.flags.tier.unwrap_or(Tier::Balanced), settings)
    }

    /// Such as "vertex, from your login; ANTHROPIC_API_KEY is ignored".
    pub fn describe_backend(&self) -> String {
        let source = match self.backend.chosen {
            BackendSource::Flag => "as you asked",
            BackendSource::Env => "from CHIME_BACKEND",
            BackendSource::Login => "from your saved login",
            BackendSource::Key => "from its key",
        };
        let ignored = self.backend.ignored_key.as_ref().map(|variable| format!("; {variable} is ignored"));
        format!("{}, {source}{}", self.backend.name, ignored.unwrap_or_default())
    }

    pub fn mention_ignored_key(&self, cx: &Context) {
        if self.backend.ignored_key.is_some() {
            cx.events.inform(&format!("backend={}", self.describe_backend()));
        }
    }

    /// For one run.
    pub fn budget(&self, session: Option<&str>, cx: &Context) -> Result<Budget> {
        let folder = cx.rights.map_or(cx.folder, |rights| rights.path_policy.project());
        let project = folder.ancestors().find(|folder: &&Path| folder.join(".git").exists()).map(paths::name);
        let payer = CostAttribution {
            session: session.map(str::to_owned),
            project,
            purse: self.budget.clone().map_or_else(SharedBudget::new, Ok)?,
        };
        Ok(Budget::new(SpendLog::open(cx.settings)?, self.caps, payer))
    }

    pub fn client<'a>(&'a mut self, budget: &'a mut Budget, cx: &'a Context) -> Client<'a> {
        let (backend, models, work) = (&self.backend, &mut self.models, cx.control(self.timeout));
        Client { backend, models, budget, settings: cx.settings, work, usage: Usage::default() }
    }
}
