//! Decides what child processes do not inherit from chime's environment.

use std::{collections::BTreeSet, process::Command};

use parking_lot::Mutex;

use crate::sys::env;

/// The variables that git exports to hooks. In a child they would point git at the wrong repository.
const GIT_LOCATION_VARIABLES: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];
/// The variables that hold the API keys of model providers.
pub const MODEL_KEYS: &[&str] = &[
    "AI_GATEWAY_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "BASETEN_API_KEY",
    "CEREBRAS_API_KEY",
    "CLOUDFLARE_API_KEY",
    "DASHSCOPE_API_KEY",
    "DEEPINFRA_API_KEY",
    "DEEPSEEK_API_KEY",
    "FIREWORKS_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "GROQ_API_KEY",
    "HF_TOKEN",
    "KIMI_API_KEY",
    "MINIMAX_API_KEY",
    "MISTRAL_API_KEY",
    "MOONSHOT_API_KEY",
    "NVIDIA_API_KEY",
    "OPENAI_API_KEY",
    "OPENCODE_API_KEY",
    "OPENROUTER_API_KEY",
    "SAMBANOVA_API_KEY",
    "TOGETHER_API_KEY",
    "VOYAGE_API_KEY",
    "XAI_API_KEY",
    "XIAOMI_API_KEY",
    "ZAI_API_KEY",
];
/// The variables that hold the API keys of web search providers.
const SEARCH_KEY_VARIABLES: &[&str] = &["BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY", "EXA_API_KEY", "TAVILY_API_KEY"];
/// The variable that holds the bearer token of chime's MCP server.
pub const MCP_TOKEN: &str = "CHIME_MCP_TOKEN";

static WITHHELD_VARIABLES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Hides these variables from every later `Process`. Callers pass those in which the user keeps a credential.
pub fn withhold(variables: impl IntoIterator<Item = String>) {
    WITHHELD_VARIABLES.lock().extend(variables);
}

/// Narrows a command's `PATH`, and removes the variables that it must not inherit.
pub(super) fn apply(command: &mut Command) {
    if let Some(path) = env::narrowed_path() {
        command.env("PATH", path);
    }
    for name in GIT_LOCATION_VARIABLES.iter().chain(MODEL_KEYS).chain(SEARCH_KEY_VARIABLES) {
        command.env_remove(name);
    }
    command.env_remove(MCP_TOKEN);
    for name in WITHHELD_VARIABLES.lock().iter() {
        command.env_remove(name);
    }
}
