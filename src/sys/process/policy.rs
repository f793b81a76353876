//! Decides what child processes do not inherit: variables that hold credentials, and folders on `PATH` that a model can
//! write to.
//!
//! The policy is process-wide, because a caller could forget to pass it to a child. It only ever becomes stricter.

use std::{
    collections::BTreeSet,
    env,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::Command,
};

use parking_lot::Mutex;

use crate::sys::paths;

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
pub const MODEL_KEY_VARIABLES: &[&str] = &[
    "AI_GATEWAY_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_CUSTOM_HEADERS",
    "ANTHROPIC_FOUNDRY_API_KEY",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AZURE_OPENAI_API_KEY",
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
    "OPENAI_CUSTOM_HEADERS",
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
pub const MCP_TOKEN_VARIABLE: &str = "CHIME_MCP_TOKEN";

/// The `PATH` to use if every entry is excluded. An empty `PATH` would mean the current folder.
const FALLBACK_PATH: &str = "/usr/bin:/bin";

static POLICY: Mutex<Policy> = Mutex::new(Policy::new());

/// The restrictions that have been added so far. Both sets only grow.
struct Policy {
    withheld_variables: BTreeSet<String>,
    excluded_folders: BTreeSet<PathBuf>,
    /// `PATH` without the excluded folders, or `None` while there are none.
    narrowed_path: Option<OsString>,
}

impl Policy {
    const fn new() -> Self {
        Self { withheld_variables: BTreeSet::new(), excluded_folders: BTreeSet::new(), narrowed_path: None }
    }

    /// Removes the entries of `PATH` that are relative, or that are inside `folder` or lead into it through a link.
    fn exclude(&mut self, folder: &Path, inherited_path: &OsStr) {
        let is_new = self.excluded_folders.insert(folder.to_owned());
        if !is_new {
            return;
        }

        // Narrowing continues from the last result, so a model cannot bring an entry back by changing a link.
        let current_path = self.narrowed_path.as_deref().unwrap_or(inherited_path);
        let is_safe = |entry: &PathBuf| {
            entry.is_absolute() && !entry.starts_with(folder) && !paths::resolve_symlinks(entry).starts_with(folder)
        };
        let safe_path = env::join_paths(env::split_paths(current_path).filter(is_safe)).unwrap_or_default();
        self.narrowed_path = Some(if safe_path.is_empty() { FALLBACK_PATH.into() } else { safe_path });
    }

    fn apply(&self, command: &mut Command) {
        if let Some(path) = &self.narrowed_path {
            command.env("PATH", path);
        }
        for name in GIT_LOCATION_VARIABLES.iter().chain(MODEL_KEY_VARIABLES).chain(SEARCH_KEY_VARIABLES) {
            command.env_remove(name);
        }
        command.env_remove(MCP_TOKEN_VARIABLE);
        for name in &self.withheld_variables {
            command.env_remove(name);
        }
    }
}

/// Hides these variables from every later `Process`. Use this for variables that hold a credential.
pub fn withhold_variables(variables: impl IntoIterator<Item = String>) {
    POLICY.lock().withheld_variables.extend(variables);
}

/// Stops chime from looking for the programs that it runs, such as git, in a folder that a model can write to. That
/// would otherwise happen with a project's `.venv/bin` on `PATH`.
pub fn exclude_from_path(folder: &Path) {
    #[expect(clippy::disallowed_methods, reason = "`sys::env` imports this file, so this file cannot import it")]
    let inherited_path = env::var_os("PATH").unwrap_or_default();
    POLICY.lock().exclude(folder, &inherited_path);
}

/// Returns `PATH` without the excluded folders, or `None` if no folder is excluded.
pub fn narrowed_path() -> Option<OsString> {
    POLICY.lock().narrowed_path.clone()
}

/// Narrows a command's `PATH`, and removes the variables that it must not inherit.
pub(in crate::sys) fn apply(command: &mut Command) {
    POLICY.lock().apply(command);
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    fn path_after_excluding(folders: &[&str], inherited_path: &str) -> OsString {
        let mut policy = Policy::new();
        for folder in folders {
            policy.exclude(Path::new(folder), OsStr::new(inherited_path));
        }
        policy.narrowed_path.unwrap()
    }

    #[test]
    fn two_excluded_folders_are_both_skipped() {
        let inherited_path = "/first/.venv/bin:/tools/bin:/second/bin:relative/bin:/second-hand/bin";
        assert_eq!(path_after_excluding(&["/first", "/second"], inherited_path), "/tools/bin:/second-hand/bin");
    }

    #[test]
    fn path_is_never_empty() {
        assert_eq!(path_after_excluding(&["/first", "/second"], "/first/bin:/second/bin"), FALLBACK_PATH);
    }

    #[test]
    fn changing_a_link_does_not_bring_an_entry_back() {
        let temp = tempfile::tempdir().unwrap();
        let root = temp.path().canonicalize().unwrap();
        let link = root.join("link");
        symlink(root.join("project/bin"), &link).unwrap();
        let inherited_path = env::join_paths([link.as_path(), Path::new("/tools/bin")]).unwrap();

        let mut policy = Policy::new();
        policy.exclude(&root.join("project"), &inherited_path);
        fs::remove_file(&link).unwrap();
        policy.exclude(&root.join("other"), &inherited_path);

        assert_eq!(policy.narrowed_path.unwrap(), "/tools/bin");
    }
}
