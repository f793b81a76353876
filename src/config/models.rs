//! The settings for models and for spending.

use super::{Kind, Setting};

pub const BACKEND: Setting = Setting {
    key: "backend",
    variable: "CHIME_BACKEND",
    default: None,
    kind: Kind::Text,
    about: "The model provider; without it, a key that is present chooses",
};
pub const VERTEX_PROJECT: Setting = Setting {
    key: "project",
    variable: "CHIME_VERTEX_PROJECT",
    default: None,
    kind: Kind::Text,
    about: "The Google Cloud project for Vertex",
};
pub const VERTEX_LOCATION: Setting = Setting {
    key: "location",
    variable: "CHIME_VERTEX_LOCATION",
    default: Some("us-central1"),
    kind: Kind::Text,
    about: "The Google Cloud location for Vertex",
};
pub const MODEL: Setting =
    Setting { key: "model", variable: "CHIME_MODEL", default: None, kind: Kind::Text, about: "The balanced model" };
pub const TIER_CHEAP: Setting = Setting {
    key: "tierCheap",
    variable: "CHIME_TIER_CHEAP",
    default: None,
    kind: Kind::Text,
    about: "The cheap tier's models, in order, with commas between",
};
pub const TIER_BALANCED: Setting = Setting {
    key: "tierBalanced",
    variable: "CHIME_TIER_BALANCED",
    default: None,
    kind: Kind::Text,
    about: "The same for the balanced tier",
};
pub const TIER_STRONG: Setting = Setting {
    key: "tierStrong",
    variable: "CHIME_TIER_STRONG",
    default: None,
    kind: Kind::Text,
    about: "The same for the strong tier",
};
pub const ROUTER: Setting = Setting {
    key: "router",
    variable: "CHIME_ROUTER",
    default: Some("on"),
    kind: Kind::Switch,
    about: "Whether a message chooses its tier; off is always balanced",
};
pub const MAX_ITERATIONS: Setting = Setting {
    key: "maxIterations",
    variable: "CHIME_MAX_ITERATIONS",
    default: Some("8"),
    kind: Kind::Count,
    about: "How many times a turn may call the model",
};
pub const MAX_TOKENS: Setting = Setting {
    key: "maxTokens",
    variable: "CHIME_MAX_TOKENS",
    default: Some("2048"),
    kind: Kind::Tokens,
    about: "How long one reply may be, with its reasoning",
};
pub const CODE_MAX_ITERATIONS: Setting = Setting {
    key: "codeMaxIterations",
    variable: "CHIME_CODE_MAX_ITERATIONS",
    default: Some("50"),
    kind: Kind::Count,
    about: "How many times a turn of `chime code` may call the model",
};
pub const CODE_MAX_TOKENS: Setting = Setting {
    key: "codeMaxTokens",
    variable: "CHIME_CODE_MAX_TOKENS",
    default: Some("16384"),
    kind: Kind::Tokens,
    about: "How long one reply in `chime code` may be, with its reasoning",
};
pub const SUBAGENT_DEPTH: Setting = Setting {
    key: "subagents.depth",
    variable: "CHIME_SUBAGENT_DEPTH",
    default: Some("1"),
    kind: Kind::Count,
    about: "How many levels of subagents there may be; at 1 a subagent starts none",
};
pub const SUBAGENT_TIME_LIMIT: Setting = Setting {
    key: "subagents.timeLimit",
    variable: "CHIME_SUBAGENT_TIME_LIMIT",
    default: Some("30m"),
    kind: Kind::Duration,
    about: "How long one subagent may work",
};
pub const WITNESSES: Setting = Setting {
    key: "witnesses",
    variable: "CHIME_WITNESSES",
    default: Some("1"),
    kind: Kind::Number,
    about: "How many other models must approve a diff of `chime run`",
};
pub const WITNESS_MODELS: Setting = Setting {
    key: "witnessModels",
    variable: "CHIME_WITNESS_MODELS",
    default: None,
    kind: Kind::List,
    about: "Which models those may be, in order; without it, another provider's come first",
};
pub const RUN_TIME_LIMIT: Setting = Setting {
    key: "run.timeLimit",
    variable: "CHIME_RUN_TIME_LIMIT",
    default: Some("2h"),
    kind: Kind::Duration,
    about: "How long one cycle of `chime run` may work on tasks",
};
pub const MODEL_TIMEOUT: Setting = Setting {
    key: "modelTimeout",
    variable: "CHIME_MODEL_TIMEOUT",
    default: Some("5m"),
    kind: Kind::Duration,
    about: "How long a provider may be silent",
};
pub const CAP_RUN: Setting = Setting {
    key: "capRunUsd",
    variable: "CHIME_CAP_RUN_USD",
    default: Some("2"),
    kind: Kind::Cap,
    about: "The most that one turn, or one cycle of `chime run`, may cost, or off",
};
pub const CAP_HOUR: Setting = Setting {
    key: "capHourUsd",
    variable: "CHIME_CAP_HOUR_USD",
    default: Some("20"),
    kind: Kind::Cap,
    about: "The most that all of chime may spend in any hour, or off",
};
pub const CAP_TASK: Setting = Setting {
    key: "capTaskUsd",
    variable: "CHIME_CAP_TASK_USD",
    default: Some("5"),
    kind: Kind::Cap,
    about: "The most that all attempts at one queued task may cost, or off",
};
pub const USER_NAME: Setting = Setting {
    key: "userName",
    variable: "CHIME_USER_NAME",
    default: None,
    kind: Kind::Text,
    about: "What the model calls you",
};
