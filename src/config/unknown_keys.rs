//! Finds keys and variables that look like settings and have no effect. If one was meant as a limit, such as a spending
//! cap, the command that it should have limited stops.

use super::{Keys, SETTINGS, SettingSpec, Settings, file, models::*, search::*};
use crate::{
    error::{Code, Error, Result},
    sys::{env, names, process},
};

/// Variables that chime reads though they are not settings.
const OTHER_VARIABLES: &[&str] = &["CHIME_HOME", "CHIME_NOW", process::MCP_TOKEN_VARIABLE];

/// The settings that cap spending, or restrict what a model may do or see.
const LIMITS: &[SettingSpec] = &[
    CAP_RUN.spec(),
    CAP_HOUR.spec(),
    CAP_TASK.spec(),
    MAX_ITERATIONS.spec(),
    MAX_TOKENS.spec(),
    CODE_MAX_ITERATIONS.spec(),
    CODE_MAX_TOKENS.spec(),
    SUBAGENT_DEPTH.spec(),
    SUBAGENT_TIME_LIMIT.spec(),
    WITNESSES.spec(),
    RUN_TIME_LIMIT.spec(),
    INDEX_EXCLUDE_FOLDERS.spec(),
    INDEX_MAX_FILE_SIZE.spec(),
];
/// An unknown name that contains one of these words is taken to mean that limit, however unlike the limit's key it is.
const LIMIT_WORDS: [(&[&str], &SettingSpec); 2] = [
    (&["cap", "caps", "budget", "spend", "spending", "cost", "usd", "dollars"], &CAP_RUN.spec()),
    (&["exclude", "excludes", "excluded"], &INDEX_EXCLUDE_FOLDERS.spec()),
];

/// A key or variable that the user wrote, and that has no effect.
pub struct IgnoredSetting {
    /// What has no effect, and where it is written.
    pub message: String,
    pub hint: String,
    /// The key of the limit that the user probably meant, if any.
    limit: Option<&'static str>,
}

impl IgnoredSetting {
    /// Describes an unknown name. `name_of` picks a setting's key or its variable, whichever `written` should have
    /// been.
    fn unknown(written: &str, message: String, name_of: fn(&SettingSpec) -> &'static str, remedy: &str) -> Self {
        let names = SETTINGS.iter().map(name_of).chain(file::SECTIONS).chain(OTHER_VARIABLES.iter().copied());
        // The prefix that all variables share is removed, or any two of them would seem similar.
        let without_prefix = |name: &'static str| name.trim_start_matches("CHIME_");
        let bare = if names::normalise_key(written).starts_with("chime") {
            written.get(6..).unwrap_or(written)
        } else {
            written
        };
        let nearest = names::closest_match(bare, names.clone().map(without_prefix));
        let nearest = names.clone().find(|name| Some(without_prefix(name)) == nearest);
        let words = words_of(written);
        let by_word =
            LIMIT_WORDS.iter().find(|(keywords, _)| words.iter().any(|word| keywords.contains(&word.as_str())));
        let meant = nearest.or(by_word.map(|(_, setting)| name_of(setting)));
        Self {
            message,
            hint: meant.map_or(remedy.to_owned(), |name| format!("did you mean `{name}`? Otherwise {remedy}")),
            limit: LIMITS.iter().find(|limit| Some(name_of(limit)) == meant).map(|limit| limit.key),
        }
    }

    pub fn stops_commands(&self) -> bool {
        self.limit.is_some()
    }

    pub fn into_error(self) -> Error {
        Error::new(Code::BadSetting, format!("a limit is not applied: {}", self.message), self.hint)
    }
}

/// Splits a name such as `capRunUSD` or `CHIME_CAP_RUN` into lower-case words.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    crate::sys::words::split(&spaced).collect()
}

fn limit_key(key: &str) -> Option<&'static str> {
    LIMITS.iter().map(|limit| limit.key).find(|limit| *limit == key)
}

impl Settings {
    /// Returns the keys of `config.json` that have no effect.
    pub fn ignored_keys(&self) -> Result<Vec<IgnoredSetting>> {
        let file = self.file()?;
        let remedy = "remove it, or start it with `_` to keep it as a comment";
        let unknown = file.unknown.iter().map(|key| {
            IgnoredSetting::unknown(
                key,
                format!("no setting is called `{key}`, which is in config.json"),
                |setting| setting.key,
                remedy,
            )
        });
        let repeated = file.repeated.iter().map(|key| IgnoredSetting {
            message: format!("config.json gives {key} twice, with different values"),
            hint: "remove one".to_owned(),
            limit: limit_key(key),
        });
        Ok(unknown.chain(repeated).collect())
    }

    /// Returns the variables that look like chime's and have no effect. That includes any setting in `~/.chime/env`,
    /// which holds only keys.
    pub fn ignored_variables(&self) -> Vec<IgnoredSetting> {
        let keys = self.key_variables();
        // A name such as `CHIME_WORK_TOKEN` is the user's own, for a provider or an MCP server.
        let is_key = |name: &String| {
            keys.contains(name) || name.ends_with("_KEY") || (name.ends_with("_TOKEN") && !name.contains("MAX"))
        };
        let is_chimes = |name: &String| name.to_uppercase().starts_with("CHIME_") && !is_key(name);
        let is_known = |name: &String| {
            SETTINGS.iter().any(|setting| setting.variable == name) || OTHER_VARIABLES.contains(&name.as_str())
        };
        let mut exported: Vec<String> =
            env::variable_names().filter(|name| is_chimes(name) && !is_known(name)).collect();
        exported.retain(|name| env::value(name).is_some());
        exported.sort();
        let unknown = exported.iter().map(|name| {
            IgnoredSetting::unknown(
                name,
                format!("no variable of chime is called `{name}`"),
                |setting| setting.variable,
                "unset it",
            )
        });
        // An error in that file is ignored here, and reported when a key is needed.
        let stored: Vec<String> = Keys::load(self).map(|keys| keys.names().cloned().collect()).unwrap_or_default();
        let is_misplaced = |name: &&String| is_chimes(name) && env::value(name).is_none();
        let misplaced = stored.iter().filter(is_misplaced).map(|name| IgnoredSetting {
            hint: format!("save it with `chime config set {name} VALUE`, and take it out of that file"),
            ..IgnoredSetting::unknown(
                name,
                format!("{name} has no effect in ~/.chime/env"),
                |setting| setting.variable,
                "",
            )
        });
        unknown.chain(misplaced).collect()
    }

    /// Fails if `setting` is a limit, and something that has no effect was meant as that limit.
    pub(super) fn require_limit_is_applied(&self, setting: &SettingSpec) -> Result<()> {
        if limit_key(setting.key).is_none() {
            return Ok(());
        }
        let all_ignored = self.ignored_keys()?.into_iter().chain(self.ignored_variables());
        match all_ignored.into_iter().find(|ignored| ignored.limit == Some(setting.key)) {
            Some(ignored) => Err(ignored.into_error()),
            None => Ok(()),
        }
    }
}

impl std::fmt::Display for IgnoredSetting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}; {}", self.message, self.hint)
    }
}
