//! Defines the flags of every command that calls a model, and resolves them to a backend, models and limits.

use std::{sync::OnceLock, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{
    capability::{Context, Toolset},
    config::{
        self, CAP_RUN, CODE_MAX_ITERATIONS, CODE_MAX_TOKENS, EFFORT, MAX_ITERATIONS, MAX_TOKENS, MODEL_TIMEOUT, Origin,
        ROUTER, Setting, Settings,
    },
    error::Result,
    llm::{
        Backend, BackendSource, Client, Effort, EffortChoice, ModelCatalog, ModelInfo, OutputLimit, Tier, Tiers,
        spend::{Budget, Caps, CostAttribution, PEER_SOURCE, SharedBudget, SpendLog},
    },
    sys::{clock, paths},
};

#[derive(Clone, Default, Serialize, Deserialize, clap::Args)]
#[command(next_help_heading = "Model")]
#[serde(rename_all = "camelCase", default)]
pub struct ModelFlags {
    /// The provider to call, such as anthropic, gemini, vertex, openai, openrouter or ollama
    #[arg(long, value_name = "NAME")]
    pub backend: Option<String>,

    /// Use this model for every tier
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub model: Option<String>,

    /// Use this tier for every message
    #[arg(long)]
    pub tier: Option<Tier>,

    /// How hard the model thinks before it answers [default: medium in code and run, and elsewhere the model's own]
    #[arg(long, ignore_case = true)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,

    /// The most model calls that one turn may make [default: 8]
    #[arg(long, value_name = "N", value_parser = config::parse_count)]
    pub max_rounds: Option<usize>,

    /// The most tokens in one reply, with its reasoning [default: 16384, or what the caps have room for]
    #[arg(long, value_name = "N", value_parser = config::parse_tokens)]
    max_tokens: Option<u64>,

    /// The most that one turn may cost, in US dollars, or off [default: 2]
    #[arg(long, value_name = "USD", value_parser = config::parse_cap)]
    pub max_cost: Option<config::Cap>,

    /// The longest time to wait while the provider sends nothing [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    #[serde(rename = "timeoutMs", with = "clock::as_millis")]
    timeout: Option<Duration>,
}

impl ModelFlags {
    /// Returns these flags, with the unset ones taken from `earlier`. A backend, a model and a tier together make one
    /// choice, so giving a backend or a tier drops the earlier model.
    pub fn with_defaults_from(self, earlier: Self) -> Self {
        let keeps_model = self.backend.is_none() && self.tier.is_none();
        let earlier_model = if keeps_model { earlier.model } else { None };
        Self {
            model: self.model.or(earlier_model),
            backend: self.backend.or(earlier.backend),
            tier: self.tier.or(earlier.tier),
            effort: self.effort.or(earlier.effort),
            max_rounds: self.max_rounds.or(earlier.max_rounds),
            max_tokens: self.max_tokens.or(earlier.max_tokens),
            max_cost: self.max_cost.or(earlier.max_cost),
            timeout: self.timeout.or(earlier.timeout),
        }
    }

    /// Returns these flags for other models, which are tried in order.
    pub fn with_models(&self, backend: String, models: &[String]) -> Self {
        Self { backend: Some(backend), model: Some(models.join(",")), ..self.clone() }
    }

    /// Fills in the turn's spending cap from the current settings, so that it also holds in another environment.
    pub fn with_fixed_cap(self, settings: &Settings) -> Result<Self> {
        let max_cost = match self.max_cost {
            Some(cap) => cap,
            None => config::Cap(settings.get(&CAP_RUN)?),
        };
        Ok(Self { max_cost: Some(max_cost), ..self })
    }
}

/// The conversation's `--max-cost`, shared with the tools that also spend money.
#[derive(Default)]
pub struct RunCap(OnceLock<Option<config::Cap>>);

impl RunCap {
    pub fn get(&self) -> Option<config::Cap> {
        self.0.get().copied().flatten()
    }
}

/// The names of the environment variables that set a turn's limits, for use in hints.
#[derive(Clone, Copy)]
pub struct LimitVariables {
    pub max_rounds: &'static str,
    pub max_tokens: &'static str,
}

/// The backend, models and limits that the flags and the settings select.
pub struct ModelSetup {
    pub flags: ModelFlags,
    pub backend: Backend,
    pub models: ModelCatalog,
    /// Whether the router chooses a tier for each message.
    pub is_routing: bool,
    pub max_rounds: usize,
    pub output_limit: OutputLimit,
    pub effort: EffortChoice,
    pub limit_variables: LimitVariables,
    /// The budget that an agent shares with its parent or its task. With `None`, each turn has its own.
    pub shared_budget: Option<SharedBudget>,
    caps: Caps,
    timeout: Duration,
}

impl ModelSetup {
    /// Resolves the flags for the caller's toolset. If no model can be called, fails before anything is stored or sent.
    pub fn resolve(flags: ModelFlags, cx: &Context) -> Result<Self> {
        Self::for_toolset(cx.toolset(), flags, cx)
    }

    /// Resolves the flags with the coding toolset's limits, for an agent that will get its own rights later.
    pub fn resolve_for_coding(flags: ModelFlags, cx: &Context) -> Result<Self> {
        Self::for_toolset(Toolset::Coding, flags, cx)
    }

    fn for_toolset(toolset: Toolset, flags: ModelFlags, cx: &Context) -> Result<Self> {
        let settings = cx.settings;
        let caps = Caps::from_settings(settings)?;
        cx.state.get::<RunCap>().0.get_or_init(|| flags.max_cost);
        let (rounds_setting, tokens_setting) = match toolset {
            Toolset::Coding => (CODE_MAX_ITERATIONS, CODE_MAX_TOKENS),
            Toolset::General => (MAX_ITERATIONS, MAX_TOKENS),
        };

        let backend = Backend::choose(flags.backend.as_deref(), settings)?;
        let setup = Self {
            limit_variables: LimitVariables {
                max_rounds: rounds_setting.variable,
                max_tokens: tokens_setting.variable,
            },
            is_routing: settings.get(&ROUTER)?,
            max_rounds: flags.max_rounds.map_or_else(|| settings.get(&rounds_setting), Ok)?,
            output_limit: output_limit(flags.max_tokens, &tokens_setting, settings)?,
            effort: effort_choice(flags.effort, toolset, settings)?,
            shared_budget: None,
            caps: caps.with_max_cost(flags.max_cost),
            timeout: flags.timeout.map_or_else(|| settings.get(&MODEL_TIMEOUT), Ok)?,
            models: ModelCatalog::load(&backend, settings)?,
            backend,
            flags,
        };

        setup.backend.require_ready(settings, cx.control(setup.timeout))?;
        // This fails if there is no model for the tier.
        setup.unrouted_candidates(settings)?;
        Ok(setup)
    }

    /// Returns the models to try for a tier, in order. The list is never empty.
    pub fn candidates(&self, tier: Tier, settings: &Settings) -> Result<Vec<String>> {
        Tiers { backend: &self.backend, settings, model_override: self.flags.model.as_deref() }
            .candidates(tier, &self.models)
    }

    /// Returns the models to try when there is no message to route: those of `--tier`, or else of the balanced tier.
    pub fn unrouted_candidates(&self, settings: &Settings) -> Result<Vec<String>> {
        self.candidates(self.flags.tier.unwrap_or(Tier::Balanced), settings)
    }

    pub fn model_info(&self, model: &str) -> ModelInfo {
        self.models.info(&self.backend, model)
    }

    /// Names the backend and why it was chosen, as in "vertex, from your saved login; ANTHROPIC_API_KEY is ignored".
    pub fn describe_backend(&self) -> String {
        let source = match self.backend.source {
            BackendSource::Flag => "as you asked",
            BackendSource::Env => "from CHIME_BACKEND",
            BackendSource::Login => "from your saved login",
            BackendSource::Key => "from its key",
        };
        let ignored = self.backend.ignored_key_variable.as_ref().map(|variable| format!("; {variable} is ignored"));
        format!("{}, {source}{}", self.backend.name, ignored.unwrap_or_default())
    }

    /// Tells the user if a provider's key is set, and their saved login is used instead.
    pub fn mention_ignored_key(&self, cx: &Context) {
        if self.backend.ignored_key_variable.is_some() {
            cx.events.inform(&format!("backend={}", self.describe_backend()));
        }
    }

    /// Creates the budget for one run. Its spending is recorded under `session_id` and the enclosing repository.
    pub fn new_budget(&self, session_id: Option<&str>, cx: &Context) -> Result<Budget> {
        let folder = cx.rights.map_or(cx.folder, |rights| rights.path_policy.project());
        let project = folder.ancestors().find(|ancestor| ancestor.join(".git").exists()).map(paths::file_name);
        let attribution = CostAttribution {
            session: session_id.map(str::to_owned),
            project,
            source: super::chat::session_kind(cx),
            shared_budget: self.shared_budget.clone().map_or_else(SharedBudget::new, Ok)?,
        };
        Ok(Budget::new(SpendLog::open(cx.settings)?, self.caps, attribution))
    }

    /// Creates the budget for one answer to a peer.
    pub fn peer_budget(&self, settings: &Settings) -> Result<Budget> {
        let shared_budget = SharedBudget::new()?;
        let attribution = CostAttribution { session: None, project: None, source: PEER_SOURCE, shared_budget };
        Ok(Budget::new(SpendLog::open(settings)?, self.caps, attribution))
    }

    pub fn client<'a>(&'a mut self, budget: &'a mut Budget, cx: &'a Context) -> Client<'a> {
        Client {
            backend: &self.backend,
            models: &mut self.models,
            budget,
            settings: cx.settings,
            control: cx.control(self.timeout),
            // A subagent's thinking is never shown, and only a subagent has a list of tools in its rights.
            is_watched: cx.prompt.is_interactive() && cx.rights.is_none_or(|rights| rights.tools.is_none()),
            state: Default::default(),
        }
    }
}

/// Returns the output limit. One that the user has set is kept exactly, and the default may be lowered.
fn output_limit(flag: Option<u64>, setting: &Setting<u64>, settings: &Settings) -> Result<OutputLimit> {
    if let Some(tokens) = flag {
        return Ok(OutputLimit::Exactly(tokens));
    }
    let tokens = settings.get(setting)?;
    let (_, origin) = settings.lookup(&setting.spec())?;
    Ok(if origin == Origin::Default { OutputLimit::UpTo(tokens) } else { OutputLimit::Exactly(tokens) })
}

fn effort_choice(flag: Option<Effort>, toolset: Toolset, settings: &Settings) -> Result<EffortChoice> {
    let saved = settings.get(&EFFORT)?.and_then(|name| clap::ValueEnum::from_str(&name, true).ok());
    Ok(match (flag.or(saved), toolset) {
        (Some(effort), _) => EffortChoice::Chosen(effort),
        (None, Toolset::Coding) => EffortChoice::Default(Effort::Medium),
        (None, Toolset::General) => EffortChoice::Unset,
    })
}
