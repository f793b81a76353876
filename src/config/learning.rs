//! Declares the settings with which the user lets `chime run` learn, and reach other models and servers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Parser, Setting};
use crate::sys::words::display_as_json;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    /// Name what keeps going wrong, and propose a few tasks
    Discovery,
    /// Research one such theme, and leave a cited note in the wiki
    Curiosity,
    /// Propose a change to the plan or to a project's notebook
    Reflection,
}
display_as_json!(Engine);

impl Engine {
    /// The engines, in the order in which a cycle runs them.
    pub const ALL: [Self; 3] = [Self::Discovery, Self::Curiosity, Self::Reflection];
}

pub const ENGINES: Setting<Vec<Engine>> = Setting {
    key: "engines",
    variable: "CHIME_ENGINES",
    default: None,
    parser: Parser::choices(&["discovery", "curiosity", "reflection"]),
    about: "The engines that a cycle of `chime run` may run, each at most once a day",
};
pub const LEARN_SKILLS: Setting<bool> = Setting {
    key: "run.learnSkills",
    variable: "CHIME_RUN_LEARN_SKILLS",
    default: Some("off"),
    parser: Parser::SWITCH,
    about: "Whether a cycle drafts a skill, for you to approve, when like tasks go wrong in the same way",
};
pub const RETRY_BACKENDS: Setting<Vec<String>> = Setting {
    key: "run.retryBackends",
    variable: "CHIME_RUN_RETRY_BACKENDS",
    default: None,
    parser: Parser::LIST,
    about: "The backends, each as BACKEND or BACKEND:MODEL, that may retry a task which another vendor's model failed",
};
pub const RUN_SERVERS: Setting<Vec<String>> = Setting {
    key: "run.servers",
    variable: "CHIME_RUN_SERVERS",
    default: None,
    parser: Parser::LIST,
    about: "The MCP servers that a task on a project may call, provided that their trust is `allow`",
};
pub const CAP_PEER: Setting<Option<f64>> = Setting {
    key: "capPeerUsd",
    variable: "CHIME_CAP_PEER_USD",
    default: Some("1"),
    parser: Parser::CAP,
    about: "The most that the questions of peers may cost in 24 hours, with `mcp serve --share-model`, or off",
};
