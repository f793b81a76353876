//! The settings for models and for spending.

use std::time::Duration;

use url::Url;

use super::{Parser, Setting};

pub const BACKEND: Setting<Option<String>> = Setting {
    key: "backend",
    variable: "CHIME_BACKEND",
    default: None,
    parser: Parser::TEXT,
    about: "The model provider; by default, the one whose key is set",
};
pub const VERTEX_PROJECT: Setting<Option<String>> = Setting {
    key: "project",
    variable: "CHIME_VERTEX_PROJECT",
    default: None,
    parser: Parser::TEXT,
    about: "The Google Cloud project for Vertex",
};
pub const VERTEX_LOCATION: Setting<Option<String>> = Setting {
    key: "location",
    variable: "CHIME_VERTEX_LOCATION",
    default: Some("global"),
    parser: Parser::TEXT,
    about: "The Google Cloud location for Vertex; GOOGLE_CLOUD_LOCATION replaces the default",
};
pub const MODEL: Setting<Option<String>> = Setting {
    key: "model",
    variable: "CHIME_MODEL",
    default: None,
    parser: Parser::MODELS,
    about: "The model of the balanced tier",
};
pub const TIER_CHEAP: Setting<Option<String>> = Setting {
    key: "tierCheap",
    variable: "CHIME_TIER_CHEAP",
    default: None,
    parser: Parser::MODELS,
    about: "The cheap tier's models, in order of preference, with commas between them",
};
pub const TIER_BALANCED: Setting<Option<String>> = Setting {
    key: "tierBalanced",
    variable: "CHIME_TIER_BALANCED",
    default: None,
    parser: Parser::MODELS,
    about: "The balanced tier's models, in order of preference, with commas between them",
};
pub const TIER_STRONG: Setting<Option<String>> = Setting {
    key: "tierStrong",
    variable: "CHIME_TIER_STRONG",
    default: None,
    parser: Parser::MODELS,
    about: "The strong tier's models, in order of preference, with commas between them",
};
pub const EFFORT: Setting<Option<String>> = Setting {
    key: "effort",
    variable: "CHIME_EFFORT",
    default: None,
    parser: Parser::optional_choice(&["off", "low", "medium", "high", "max"]),
    about: "How hard a model thinks; by default, medium in `chime code` and `chime run`, and elsewhere the model's own",
};
pub const CATALOG_URL: Setting<Option<Url>> = Setting {
    key: "catalogUrl",
    variable: "CHIME_CATALOG_URL",
    default: Some("https://models.dev/api.json"),
    parser: Parser::URL,
    about: "The catalogue of models that `chime tiers --sync` reads",
};
pub const ROUTER: Setting<bool> = Setting {
    key: "router",
    variable: "CHIME_ROUTER",
    default: Some("on"),
    parser: Parser::SWITCH,
    about: "Whether the text of a message chooses its tier; if off, the tier is always balanced",
};
pub const MAX_ITERATIONS: Setting<usize> = Setting {
    key: "maxIterations",
    variable: "CHIME_MAX_ITERATIONS",
    default: Some("8"),
    parser: Parser::COUNT,
    about: "How many times a turn may call the model",
};
pub const MAX_TOKENS: Setting<u64> = Setting {
    key: "maxTokens",
    variable: "CHIME_MAX_TOKENS",
    default: Some("16384"),
    parser: Parser::TOKENS,
    about: "The most tokens that one reply may have, including its reasoning",
};
pub const CODE_MAX_ITERATIONS: Setting<usize> = Setting {
    key: "codeMaxIterations",
    variable: "CHIME_CODE_MAX_ITERATIONS",
    default: Some("50"),
    parser: Parser::COUNT,
    about: "How many times a turn of `chime code` may call the model",
};
pub const CODE_MAX_TOKENS: Setting<u64> = Setting {
    key: "codeMaxTokens",
    variable: "CHIME_CODE_MAX_TOKENS",
    default: Some("16384"),
    parser: Parser::TOKENS,
    about: "The most tokens that one reply in `chime code` may have, including its reasoning",
};
pub const SUBAGENT_DEPTH: Setting<usize> = Setting {
    key: "subagents.depth",
    variable: "CHIME_SUBAGENT_DEPTH",
    default: Some("1"),
    parser: Parser::COUNT,
    about: "How many levels of subagents there may be; at 1 a subagent starts none",
};
pub const SUBAGENT_TIME_LIMIT: Setting<Duration> = Setting {
    key: "subagents.timeLimit",
    variable: "CHIME_SUBAGENT_TIME_LIMIT",
    default: Some("30m"),
    parser: Parser::DURATION,
    about: "How long one subagent may work",
};
pub const WITNESSES: Setting<usize> = Setting {
    key: "witnesses",
    variable: "CHIME_WITNESSES",
    default: Some("1"),
    parser: Parser::NUMBER,
    about: "How many other models must approve a diff of `chime run`",
};
pub const WITNESS_MODELS: Setting<Vec<String>> = Setting {
    key: "witnessModels",
    variable: "CHIME_WITNESS_MODELS",
    default: None,
    parser: Parser::LIST,
    about: "The models that may be witnesses, in order, or peer:NAME; by default, another provider's come first",
};
pub const RUN_TIME_LIMIT: Setting<Duration> = Setting {
    key: "run.timeLimit",
    variable: "CHIME_RUN_TIME_LIMIT",
    default: Some("2h"),
    parser: Parser::DURATION,
    about: "How long one cycle of `chime run` may work on tasks",
};
pub const MODEL_TIMEOUT: Setting<Duration> = Setting {
    key: "modelTimeout",
    variable: "CHIME_MODEL_TIMEOUT",
    default: Some("5m"),
    parser: Parser::DURATION,
    about: "How long to wait for the next data from a provider",
};
pub const CAP_RUN: Setting<Option<f64>> = Setting {
    key: "capRunUsd",
    variable: "CHIME_CAP_RUN_USD",
    default: Some("2"),
    parser: Parser::CAP,
    about: "The most that one turn, or one cycle of `chime run`, may cost, or off",
};
pub const CAP_HOUR: Setting<Option<f64>> = Setting {
    key: "capHourUsd",
    variable: "CHIME_CAP_HOUR_USD",
    default: Some("20"),
    parser: Parser::CAP,
    about: "The most that all of chime may spend in any hour, or off",
};
pub const CAP_TASK: Setting<Option<f64>> = Setting {
    key: "capTaskUsd",
    variable: "CHIME_CAP_TASK_USD",
    default: Some("5"),
    parser: Parser::CAP,
    about: "The most that all attempts at one queued task may cost, or off",
};
pub const USER_NAME: Setting<Option<String>> = Setting {
    key: "userName",
    variable: "CHIME_USER_NAME",
    default: None,
    parser: Parser::TEXT,
    about: "What the model calls you",
};
