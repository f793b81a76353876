//! The variables that a sandboxed command loses and gains.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use super::Policy;
use crate::{
    config::PathPolicy,
    sys::{env, redact, store, text, venv, words},
};

const SECRET_WORDS: [&str; 7] = ["key", "keys", "auth", "pass", "pat", "jwt", "dsn"];
const SECRET_PARTS: [&str; 8] =
    ["token", "secret", "password", "passwd", "passphrase", "credential", "apikey", "authorization"];
/// The ways to the person's session and daemons, and to a proxy that chime does not filter.
const WAYS_OUT: [&str; 10] =
    ["CHIME_", "DOCKER_", "SSH_", "GPG_", "DBUS_", "TMUX", "DISPLAY", "WAYLAND_", "XDG_RUNTIME_DIR", "XAUTHORITY"];

fn is_secret(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    SECRET_PARTS.iter().any(|part| lower.contains(part))
        || words::split(name).any(|word| SECRET_WORDS.contains(&word.as_str()))
}

pub fn withheld() -> Vec<String> {
    let holds_credentials = |name: &str| {
        env::text(name).is_some_and(|value| redact::urls(&value) != value || value.contains("PRIVATE KEY-----"))
    };
    let is_way_out = |name: &str| {
        WAYS_OUT.iter().any(|start| name.starts_with(start)) || name.to_ascii_lowercase().ends_with("_proxy")
    };
    // CI passes a token this way, and git refuses a part of such a list.
    let is_git_setting = |name: &str| {
        name.starts_with("GIT_CONFIG_")
            && ["COUNT", "KEY", "VALUE", "PARAMETERS"].iter().any(|it| name[11..].starts_with(it))
    };
    env::names()
        .filter(|name| is_secret(name) || is_way_out(name) || is_git_setting(name) || holds_credentials(name))
        .collect()
}

/// A copy gets only a venv that it borrows, and so cannot bring a gate's program of its own.
pub fn search_path(bounds: &PathPolicy, folder: &Path) -> OsString {
    let is_usable =
        |venv: &PathBuf| bounds.shared_folders.as_ref().is_none_or(|borrowed| borrowed.folders.contains(venv));
    let venv = folder.strip_prefix(&bounds.root).ok().and_then(|it| venv::around(bounds.project(), it).find(is_usable));
    venv.and_then(|venv| venv::search_path(&bounds.root.join(venv))).or_else(|| env::value("PATH")).unwrap_or_default()
}

pub fn variables(policy: &Policy, folder: &Path, home: &Path, scratch: &Path) -> Vec<(String, OsString)> {
    // The sandbox has a loopback of its own, for the project's tests. A grant means the machine's.
    let is_granted =
        |name: &&str| policy.hosts.iter().any(|grant| grant.host().to_string().trim_matches(['[', ']']) == *name);
    let direct: Vec<&str> = ["localhost", "127.0.0.1", "::1"].into_iter().filter(|name| !is_granted(name)).collect();
    let mut variables: Vec<(&str, OsString)> = vec![
        ("PATH", search_path(policy.bounds, folder)),
        ("NO_PROXY", direct.join(",").into()),
        ("no_proxy", direct.join(",").into()),
        ("NODE_USE_ENV_PROXY", "1".into()),
        // Else a command that needs no host would seem to.
        ("npm_config_update_notifier", "false".into()),
        ("PIP_DISABLE_PIP_VERSION_CHECK", "1".into()),
        ("NEXT_TELEMETRY_DISABLED", "1".into()),
        ("DO_NOT_TRACK", "1".into()),
        ("GIT_OPTIONAL_LOCKS", "0".into()),
        ("GIT_TERMINAL_PROMPT", "0".into()),
    ];
    // npm keeps the address of its registry and the token for it in one file.
    let npmrc = env::value("NPM_CONFIG_USERCONFIG").map_or_else(|| home.join(".npmrc"), Into::into);
    if let Ok(Some(settings)) = text::read(&npmrc) {
        let harmless = settings.lines().filter(|line| {
            line.split_once('=').is_some_and(|(key, _)| !is_secret(key.rsplit(':').next().unwrap_or(key)))
        });
        let copy = scratch.join("npmrc");
        if store::write_private(&copy, redact::urls(&Vec::from_iter(harmless).join("\n")).as_bytes()).is_ok() {
            variables.push(("NPM_CONFIG_USERCONFIG", copy.into()));
        }
    }
    variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
