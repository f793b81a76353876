//! Every setting, declared once.

use super::Origin;
use crate::{
    error::{Code, Error, Result},
    sys::clock,
};

pub struct Setting {
    /// Its key in `config.json`.
    pub key: &'static str,
    pub variable: &'static str,
    pub default: Option<&'static str>,
    pub kind: Kind,
    pub about: &'static str,
}

pub enum Kind {
    Text,
    Path,
    Duration,
    Count,
    Choice(&'static [&'static str]),
}

#[derive(PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GitReader {
    Auto,
    Git,
}

pub const DEVELOPER_DIR: Setting = Setting {
    key: "developerDir",
    variable: "CHIME_DEVELOPER_DIR",
    default: Some("~/Developer"),
    kind: Kind::Path,
    about: "Where --all looks when the registry is empty, and where --at-risk --all also looks",
};
pub const CHECK_TIMEOUT: Setting = Setting {
    key: "checkTimeout",
    variable: "CHIME_CHECK_TIMEOUT",
    default: Some("120s"),
    kind: Kind::Duration,
    about: "How long one gate may run",
};
pub const CHECK_JOBS: Setting = Setting {
    key: "checkJobs",
    variable: "CHIME_CHECK_JOBS",
    default: Some("4"),
    kind: Kind::Count,
    about: "How many gates run at once",
};
pub const HEALTH_TIMEOUT: Setting = Setting {
    key: "healthTimeout",
    variable: "CHIME_HEALTH_TIMEOUT",
    default: Some("8s"),
    kind: Kind::Duration,
    about: "How long a site may take to answer, redirects included",
};
pub const GIT_READER: Setting = Setting {
    key: "gitReader",
    variable: "CHIME_GIT_READER",
    default: Some("auto"),
    kind: Kind::Choice(&["auto", "git"]),
    about: "`auto` reads repositories in process where that is exact; `git` always asks the git program",
};
pub const HANDOFF_DIR: Setting = Setting {
    key: "handoffDir",
    variable: "CHIME_HANDOFF_DIR",
    default: None,
    kind: Kind::Path,
    about: "The folder of ledger entries",
};
pub const AGENT: Setting = Setting {
    key: "agent",
    variable: "CHIME_AGENT",
    default: None,
    kind: Kind::Text,
    about: "Your name on the handoff board; without it, the login name",
};

pub const SETTINGS: &[Setting] = &[
    DEVELOPER_DIR,
    CHECK_TIMEOUT,
    CHECK_JOBS,
    HEALTH_TIMEOUT,
    GIT_READER,
    HANDOFF_DIR,
    AGENT,
    Setting {
        key: "backend",
        variable: "CHIME_BACKEND",
        default: None,
        kind: Kind::Choice(&["anthropic", "gemini", "vertex"]),
        about: "The model provider (kept for other tools; no command reads it yet)",
    },
    Setting {
        key: "project",
        variable: "CHIME_VERTEX_PROJECT",
        default: None,
        kind: Kind::Text,
        about: "The Google Cloud project for Vertex (kept for other tools; no command reads it yet)",
    },
    Setting {
        key: "location",
        variable: "CHIME_VERTEX_LOCATION",
        default: None,
        kind: Kind::Text,
        about: "The Google Cloud location for Vertex (kept for other tools; no command reads it yet)",
    },
];

impl Setting {
    /// The setting with this key or variable.
    pub fn named(name: &str) -> Result<&'static Self> {
        SETTINGS.iter().find(|setting| setting.key == name || setting.variable == name).ok_or_else(|| {
            let keys = SETTINGS.iter().map(|setting| setting.key);
            Error::unknown(Code::UnknownSetting, "setting", name, keys, "see `chime config list`")
        })
    }

    pub(super) fn refuse(&self, value: &str, origin: Origin, why: &str) -> Error {
        let (place, remedy) = match origin {
            Origin::Env => (self.variable.to_owned(), format!("change or unset {}", self.variable)),
            _ => (format!("{} in config.json", self.key), format!("run `chime config set {} VALUE`", self.key)),
        };
        Error::new(Code::BadSetting, format!("{place} is `{value}`: {why}"), remedy)
    }
}

impl Kind {
    pub(super) fn validate(&self, text: &str) -> Result<(), String> {
        match self {
            Self::Text | Self::Path if text.is_empty() => Err("give a value that is not empty".to_owned()),
            Self::Text | Self::Path => Ok(()),
            Self::Duration => clock::parse_duration(text).map(drop),
            Self::Count => parse_count(text).map(drop),
            Self::Choice(choices) if choices.contains(&text) => Ok(()),
            Self::Choice(choices) => Err(format!("choose one of {}", choices.join(", "))),
        }
    }
}

pub fn parse_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=256).contains(count));
    count.ok_or_else(|| "give a whole number from 1 to 256".to_owned())
}
