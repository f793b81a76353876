//! Every setting, declared once.

use super::{HostGrant, Origin, models::*, search::*};
use crate::{
    error::{Code, Error, Result},
    sys::{clock, http, names, redact, size, words},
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
    /// A count that may be 0.
    Number,
    Tokens,
    Switch,
    Cap,
    Hosts,
    /// With commas between its items.
    List,
    Size,
    Url,
    /// The name of one.
    Variable,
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

pub const MCP_TIMEOUT: Setting = Setting {
    key: "mcpTimeout",
    variable: "CHIME_MCP_TIMEOUT",
    default: Some("60s"),
    kind: Kind::Duration,
    about: "How long an MCP server or a peer may take to start, and to answer one request",
};

pub const SHELL_TIMEOUT: Setting = Setting {
    key: "shellTimeout",
    variable: "CHIME_SHELL_TIMEOUT",
    default: Some("5m"),
    kind: Kind::Duration,
    about: "How long a command in the sandbox may run",
};
pub const NETWORK_ALLOW: Setting = Setting {
    key: "network.allow",
    variable: "CHIME_NETWORK_ALLOW",
    default: None,
    kind: Kind::Hosts,
    about: "The hosts that the sandbox and a model's fetch may always reach, with commas between them",
};

pub const SETTINGS: &[Setting] = &[
    DEVELOPER_DIR,
    CHECK_TIMEOUT,
    CHECK_JOBS,
    HEALTH_TIMEOUT,
    GIT_READER,
    HANDOFF_DIR,
    AGENT,
    MCP_TIMEOUT,
    SHELL_TIMEOUT,
    NETWORK_ALLOW,
    BACKEND,
    VERTEX_PROJECT,
    VERTEX_LOCATION,
    MODEL,
    TIER_CHEAP,
    TIER_BALANCED,
    TIER_STRONG,
    ROUTER,
    MAX_ITERATIONS,
    MAX_TOKENS,
    CODE_MAX_ITERATIONS,
    CODE_MAX_TOKENS,
    SUBAGENT_DEPTH,
    SUBAGENT_TIME_LIMIT,
    WITNESSES,
    WITNESS_MODELS,
    RUN_TIME_LIMIT,
    MODEL_TIMEOUT,
    CAP_RUN,
    CAP_HOUR,
    CAP_TASK,
    USER_NAME,
    INDEX_EMBEDDINGS,
    INDEX_MODEL,
    INDEX_ENDPOINT,
    INDEX_KEY_VARIABLE,
    INDEX_MODEL_DIR,
    INDEX_EXCLUDE_FOLDERS,
    INDEX_MAX_FILE_SIZE,
    WEB_TIMEOUT,
    SEARXNG_URL,
];

impl Setting {
    /// The setting with this key or variable.
    pub fn named(name: &str) -> Result<&'static Self> {
        let is_named =
            |setting: &&Self| [setting.key, setting.variable].iter().any(|it| names::key(it) == names::key(name));
        SETTINGS.iter().find(is_named).ok_or_else(|| {
            let keys = SETTINGS.iter().map(|setting| setting.key);
            Error::unknown(Code::UnknownSetting, "setting", name, keys, "see `chime config list`")
        })
    }

    /// In the file, its value may be a JSON list too.
    pub(super) fn takes_a_list(&self) -> bool {
        let models = [MODEL.key, TIER_CHEAP.key, TIER_BALANCED.key, TIER_STRONG.key];
        matches!(self.kind, Kind::Hosts | Kind::List) || models.contains(&self.key)
    }

    /// Whether it could be saved with this value.
    pub fn check(&self, value: &str) -> Result<()> {
        self.kind.validate(value).map_err(|why| {
            Error::new(Code::BadSetting, format!("`{}` is not a value for {}", redact::urls(value), self.key), why)
        })
    }

    pub(super) fn refuse(&self, value: &str, origin: Origin, why: &str) -> Error {
        let (place, remedy) = match origin {
            Origin::Env => (self.variable.to_owned(), format!("change or unset {}", self.variable)),
            _ => (format!("{} in config.json", self.key), format!("run `chime config set {} VALUE`", self.key)),
        };
        Error::new(Code::BadSetting, format!("{place} is `{}`: {why}", redact::urls(value)), remedy)
    }
}

impl Kind {
    pub(super) fn validate(&self, text: &str) -> Result<(), String> {
        match self {
            Self::Text | Self::Path if text.is_empty() => Err("give a value that is not empty".to_owned()),
            Self::Text | Self::Path | Self::List => Ok(()),
            Self::Variable => parse_variable(text).map(drop),
            Self::Size => size::parse(text).map(drop),
            Self::Url => http::parse_url(text).map(drop),
            Self::Duration => clock::parse_duration(text).map(drop),
            Self::Count => parse_count(text).map(drop),
            Self::Number => parse_number(text).map(drop),
            Self::Tokens => parse_tokens(text).map(drop),
            Self::Switch => parse_switch(text).map(drop),
            Self::Hosts => HostGrant::list(text).map(drop),
            Self::Cap => parse_cap(text).map(drop),
            Self::Choice(choices) if choices.iter().any(|choice| choice.eq_ignore_ascii_case(text)) => Ok(()),
            Self::Choice(choices) => Err(format!("choose one of {}", choices.join(", "))),
        }
    }
}

pub fn parse_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=256).contains(count));
    count.ok_or_else(|| "give a whole number from 1 to 256".to_owned())
}

pub(super) fn parse_number(text: &str) -> Result<usize, String> {
    text.parse().ok().filter(|number| *number <= 256).ok_or_else(|| "give a whole number from 0 to 256".to_owned())
}

pub(super) fn parse_variable(text: &str) -> Result<Option<String>, String> {
    match text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        true => Ok((!text.is_empty()).then(|| text.to_owned())),
        false => Err("give the name of the variable that holds the key, and not the key".to_owned()),
    }
}

pub fn parse_tokens(text: &str) -> Result<u64, String> {
    let tokens = text.parse().ok().filter(|tokens| (1..=1_000_000).contains(tokens));
    tokens.ok_or_else(|| "give a whole number from 1 to 1000000".to_owned())
}

pub fn parse_switch(text: &str) -> Result<bool, String> {
    words::yes_or_no(text).ok_or_else(|| "give on or off, or 1 or 0".to_owned())
}

/// US dollars, or `None` for off.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Cap(pub Option<f64>);

impl TryFrom<String> for Cap {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        parse_cap(&text)
    }
}

impl From<Cap> for String {
    fn from(cap: Cap) -> Self {
        cap.0.map_or("off".to_owned(), |dollars| dollars.to_string())
    }
}

pub fn parse_cap(text: &str) -> Result<Cap, String> {
    let dollars = text.trim().trim_start_matches('$').parse().ok().filter(|dollars| (0.0..=1e6).contains(dollars));
    match dollars {
        None if !text.trim().eq_ignore_ascii_case("off") => {
            Err("give US dollars, such as 2 or 0.50, or off".to_owned())
        }
        dollars => Ok(Cap(dollars)),
    }
}
