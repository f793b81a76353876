//! Turns the effort that a user asks for into the reasoning setting that a particular model accepts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Backend, ModelInfo, protocol::cannot_reason_with_tools, providers::Protocol};

/// How hard a model should think before it answers.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Effort {
    Off,
    Low,
    Medium,
    High,
    Max,
}

crate::sys::words::display_as_json!(Effort);

/// The effort of a request, and who chose it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum EffortChoice {
    /// The request says nothing, so the provider's default applies.
    #[default]
    Unset,
    /// chime's own choice, which is sent only to a model that is known to reason.
    Default(Effort),
    /// The user's choice, which is also sent to a model that chime does not know.
    Chosen(Effort),
}

/// A level of effort under the name that providers give it. Each model accepts only some of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EffortLevel {
    #[serde(alias = "off")]
    None,
    Minimal,
    Low,
    Medium,
    High,
    XHigh,
    Max,
}

crate::sys::words::display_as_json!(EffortLevel);

/// The range of reasoning tokens that a model accepts, if it takes a number in place of a level.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThinkingBudget {
    pub min: u64,
    pub max: u64,
}

/// The reasoning setting that is sent to a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thinking {
    Off,
    /// Any level but `None`.
    Level(EffortLevel),
    BudgetTokens(u64),
}

impl Thinking {
    /// Returns the setting as a level, for the protocols that are never sent a budget.
    pub fn level(self) -> EffortLevel {
        match self {
            Self::Off => EffortLevel::None,
            Self::Level(level) => level,
            Self::BudgetTokens(_) => EffortLevel::Medium,
        }
    }
}

impl Effort {
    fn level(self) -> EffortLevel {
        match self {
            Self::Off => EffortLevel::None,
            Self::Low => EffortLevel::Low,
            Self::Medium => EffortLevel::Medium,
            Self::High => EffortLevel::High,
            Self::Max => EffortLevel::Max,
        }
    }

    fn budget_tokens(self) -> u64 {
        match self {
            Self::Off => 0,
            Self::Low => 2048,
            Self::Medium => 6144,
            Self::High => 12_288,
            Self::Max => u64::MAX,
        }
    }
}

impl EffortChoice {
    /// Explains why the effort that the user chose has no effect on a turn with `model`, if it has none.
    pub fn why_ignored(self, backend: &Backend, model: &str, info: &ModelInfo) -> Option<String> {
        if !matches!(self, Self::Chosen(effort) if effort != Effort::Off) {
            return None;
        }
        if info.can_reason() == Some(false) {
            return Some(format!("{model} does not reason, so the effort has no effect"));
        }
        let is_forced_off = backend.protocol(model) == Protocol::OpenAi && cannot_reason_with_tools(model);
        is_forced_off.then(|| {
            format!(
                "{model} cannot reason with tools on chat completions; if the server has /responses, \
                 set providers.{}.protocol to \"responses\" in config.json",
                backend.name
            )
        })
    }

    /// Returns the setting to send to `model`, or `None` to send nothing. `max_tokens` is the reply's limit, which
    /// includes its reasoning.
    pub(super) fn resolve(self, model: &ModelInfo, protocol: Protocol, max_tokens: u64) -> Option<Thinking> {
        let effort = match self {
            Self::Unset => return None,
            Self::Default(_) if model.can_reason() != Some(true) => return None,
            Self::Chosen(_) if model.can_reason() == Some(false) => return None,
            Self::Default(effort) | Self::Chosen(effort) => effort,
        };
        let levels = model.efforts.as_deref().unwrap_or_default();
        if effort == Effort::Off && levels.contains(&EffortLevel::None) {
            return Some(Thinking::Off);
        }

        let thinking_levels: Vec<EffortLevel> =
            levels.iter().copied().filter(|level| *level != EffortLevel::None).collect();
        let takes_budget = match protocol {
            // A Claude model that lists both takes adaptive thinking only if it also has the level `max`.
            Protocol::Anthropic => !levels.contains(&EffortLevel::Max),
            Protocol::Gemini | Protocol::Vertex => thinking_levels.is_empty(),
            Protocol::OpenAi | Protocol::Responses => false,
        };
        if takes_budget && let Some(range) = model.thinking_budget {
            return range.tokens_for(effort, max_tokens).map(Thinking::BudgetTokens);
        }

        match nearest_level(effort.level(), &thinking_levels) {
            EffortLevel::None => Some(Thinking::Off),
            level => Some(Thinking::Level(level)),
        }
    }
}

impl ThinkingBudget {
    /// Returns the budget for `effort`, or `None` if `max_tokens` has no room for the smallest one. An eighth of the
    /// limit is kept for the answer.
    fn tokens_for(self, effort: Effort, max_tokens: u64) -> Option<u64> {
        let room = max_tokens - max_tokens.div_ceil(8);
        let tokens = effort.budget_tokens().min(self.max).min(room).max(self.min);
        (tokens < max_tokens).then_some(tokens)
    }
}

/// Returns the closest of `levels`, and the higher one of two that are equally close. Returns `wanted` if there are
/// none.
fn nearest_level(wanted: EffortLevel, levels: &[EffortLevel]) -> EffortLevel {
    let distance = |level: &EffortLevel| ((*level as u8).abs_diff(wanted as u8), *level < wanted);
    levels.iter().copied().min_by_key(distance).unwrap_or(wanted)
}
