//! Decides which environment variables are withheld from a sandboxed command, and which are set for it.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::{
    job::{SearchPath, ShellCommand},
    policy::SandboxPolicy,
};
use crate::{
    config::PathPolicy,
    sys::{env, redact, venv, words},
};

/// Words that mark a name as secret when they are a whole word of it.
const SECRET_WORDS: [&str; 7] = ["key", "keys", "auth", "pass", "pat", "jwt", "dsn"];
/// Strings that mark a name as secret wherever they occur in it.
const SECRET_SUBSTRINGS: [&str; 8] =
    ["token", "secret", "password", "passwd", "passphrase", "credential", "apikey", "authorization"];
/// The prefixes of chime's own variables, and of those that lead to the user's login session and daemons.
const SESSION_PREFIXES: [&str; 10] =
    ["CHIME_", "DOCKER_", "SSH_", "GPG_", "DBUS_", "TMUX", "DISPLAY", "WAYLAND_", "XDG_RUNTIME_DIR", "XAUTHORITY"];

pub(super) fn is_secret_name(name: &str) -> bool {
    let lowercase = name.to_ascii_lowercase();
    SECRET_SUBSTRINGS.iter().any(|substring| lowercase.contains(substring))
        || words::split(name).any(|word| SECRET_WORDS.contains(&word.as_str()))
}

fn has_secret_value(name: &str) -> bool {
    env::text(name).is_some_and(|value| redact::urls(&value) != value || value.contains("PRIVATE KEY-----"))
}

/// Returns whether a variable leads to the user's session, or to a proxy that chime does not filter.
fn leads_out_of_sandbox(name: &str) -> bool {
    SESSION_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || name.to_ascii_lowercase().ends_with("_proxy")
}

/// Returns whether a variable passes a setting to git. CI systems pass tokens this way, and git refuses to run with
/// only part of such a list, so all of these variables are withheld together.
fn is_git_setting(name: &str) -> bool {
    let Some(rest) = name.strip_prefix("GIT_CONFIG_") else { return false };
    ["COUNT", "KEY", "VALUE", "PARAMETERS"].iter().any(|prefix| rest.starts_with(prefix))
}

/// Returns the names of the variables that a sandboxed command must not inherit.
pub fn withheld_names() -> Vec<String> {
    env::variable_names()
        .filter(|name| {
            is_secret_name(name) || leads_out_of_sandbox(name) || is_git_setting(name) || has_secret_value(name)
        })
        .collect()
}

/// Returns the variables that a command gets whether or not it is sandboxed: its own, and those for the Python venv.
pub fn own_variables(job: &ShellCommand, path_policy: &PathPolicy) -> Vec<(&'static str, OsString)> {
    let mut variables = job.variables.clone();
    let path = match (job.search_path, nearest_venv(path_policy, job.folder)) {
        // A process starts with no folder of the project on its `PATH`.
        (SearchPath::OutsideProject, _) => return variables,
        (SearchPath::VenvFirst, Some(venv)) => {
            variables.push(("VIRTUAL_ENV", venv.clone().into()));
            venv::activated_path(&venv)
        }
        (SearchPath::VenvLast, Some(venv)) => venv::search_path(&venv),
        (_, None) => None,
    };
    variables.push(("PATH", path.or_else(|| env::value("PATH")).unwrap_or_default()));
    variables
}

/// Finds the nearest venv at or above `folder`. A private copy may only use a venv that the original project shares
/// with it, so that the copy cannot supply its own program for the gate.
fn nearest_venv(path_policy: &PathPolicy, folder: &Path) -> Option<PathBuf> {
    let relative_folder = folder.strip_prefix(&path_policy.root).ok()?;
    let is_usable =
        |venv: &PathBuf| path_policy.shared_folders.as_ref().is_none_or(|shared| shared.folders.contains(venv));
    let venv = venv::find_upwards(path_policy.project(), relative_folder).find(is_usable)?;
    Some(path_policy.root.join(venv))
}

/// Returns the variables to set for a sandboxed command.
pub fn variables(job: &ShellCommand, policy: &SandboxPolicy) -> Vec<(String, OsString)> {
    // Local names bypass the proxy and reach the sandbox's own loopback interface, which the project's tests use. A
    // name that is granted means the machine's interface instead, so it has to go through the proxy.
    let is_granted =
        |name: &&str| policy.hosts.iter().any(|grant| grant.host().to_string().trim_matches(['[', ']']) == *name);
    let direct_hosts: Vec<&str> =
        ["localhost", "127.0.0.1", "::1"].into_iter().filter(|name| !is_granted(name)).collect();

    let mut variables: Vec<(&str, OsString)> = vec![
        ("NO_PROXY", direct_hosts.join(",").into()),
        ("no_proxy", direct_hosts.join(",").into()),
        ("NODE_USE_ENV_PROXY", "1".into()),
        // Update checks and telemetry would make a command that needs no network report blocked hosts.
        ("npm_config_update_notifier", "false".into()),
        ("PIP_DISABLE_PIP_VERSION_CHECK", "1".into()),
        ("NEXT_TELEMETRY_DISABLED", "1".into()),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1".into()),
        ("DO_NOT_TRACK", "1".into()),
        ("GIT_OPTIONAL_LOCKS", "0".into()),
        ("GIT_TERMINAL_PROMPT", "0".into()),
    ];
    variables.extend(own_variables(job, policy.path_policy));
    variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
