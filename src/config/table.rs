//! Declares the general settings, and lists all settings. `models.rs` and its like declare the others.

use std::{path::PathBuf, time::Duration};

use super::{HostGrant, Parser, Setting, SettingSpec, learning::*, models::*, search::*, ui::*};
use crate::{
    error::{Code, Error, Result},
    sys::names,
};

/// How repositories are read.
#[derive(PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GitReader {
    Auto,
    Git,
}

pub const DEVELOPER_DIR: Setting<PathBuf> = Setting {
    key: "developerDir",
    variable: "CHIME_DEVELOPER_DIR",
    default: Some("~/Developer"),
    parser: Parser::PATH,
    about: "Where --all looks when the registry is empty, and where --at-risk --all also looks",
};
pub const CHECK_TIMEOUT: Setting<Duration> = Setting {
    key: "checkTimeout",
    variable: "CHIME_CHECK_TIMEOUT",
    default: Some("120s"),
    parser: Parser::DURATION,
    about: "How long one gate may run",
};
pub const TEST_TIMEOUT: Setting<Duration> = Setting {
    key: "testTimeout",
    variable: "CHIME_TEST_TIMEOUT",
    default: Some("10m"),
    parser: Parser::DURATION,
    about: "How long one project's tests may run",
};
pub const CHECK_JOBS: Setting<usize> = Setting {
    key: "checkJobs",
    variable: "CHIME_CHECK_JOBS",
    default: Some("4"),
    parser: Parser::COUNT,
    about: "How many gates run at once",
};
pub const DOCTOR_SKIP: Setting<Vec<String>> = Setting {
    key: "doctor.skip",
    variable: "CHIME_DOCTOR_SKIP",
    default: None,
    parser: Parser::LIST,
    about: "The findings that the doctor does not look for, with commas between them",
};
pub const HEALTH_TIMEOUT: Setting<Duration> = Setting {
    key: "healthTimeout",
    variable: "CHIME_HEALTH_TIMEOUT",
    default: Some("8s"),
    parser: Parser::DURATION,
    about: "How long a site may take to answer, redirects included",
};
pub const GIT_READER: Setting<GitReader> = Setting {
    key: "gitReader",
    variable: "CHIME_GIT_READER",
    default: Some("auto"),
    parser: Parser::choice(&["auto", "git"]),
    about: "`auto` reads repositories in process where that is exact; `git` always asks the git program",
};
pub const HANDOFF_DIR: Setting<Option<PathBuf>> = Setting {
    key: "handoffDir",
    variable: "CHIME_HANDOFF_DIR",
    default: None,
    parser: Parser::OPTIONAL_PATH,
    about: "The folder of ledger entries",
};
pub const AGENT: Setting<Option<String>> = Setting {
    key: "agent",
    variable: "CHIME_AGENT",
    default: None,
    parser: Parser::TEXT,
    about: "Your name on the handoff board; by default, your login name",
};

pub const MCP_TIMEOUT: Setting<Duration> = Setting {
    key: "mcpTimeout",
    variable: "CHIME_MCP_TIMEOUT",
    default: Some("60s"),
    parser: Parser::DURATION,
    about: "How long an MCP server or a peer may take to start, and to answer one request",
};

pub const SHELL_TIMEOUT: Setting<Duration> = Setting {
    key: "shellTimeout",
    variable: "CHIME_SHELL_TIMEOUT",
    default: Some("5m"),
    parser: Parser::DURATION,
    about: "How long a command in the sandbox may run",
};
pub const NETWORK_ALLOW: Setting<Vec<HostGrant>> = Setting {
    key: "network.allow",
    variable: "CHIME_NETWORK_ALLOW",
    default: None,
    parser: Parser::HOSTS,
    about: "The hosts that the sandbox and a model's fetch may always reach, with commas between them",
};

/// Every setting, in the order of `chime config list`.
pub const SETTINGS: &[SettingSpec] = &[
    DEVELOPER_DIR.spec(),
    CHECK_TIMEOUT.spec(),
    TEST_TIMEOUT.spec(),
    CHECK_JOBS.spec(),
    DOCTOR_SKIP.spec(),
    HEALTH_TIMEOUT.spec(),
    GIT_READER.spec(),
    HANDOFF_DIR.spec(),
    AGENT.spec(),
    MCP_TIMEOUT.spec(),
    SHELL_TIMEOUT.spec(),
    NETWORK_ALLOW.spec(),
    BACKEND.spec(),
    VERTEX_PROJECT.spec(),
    VERTEX_LOCATION.spec(),
    MODEL.spec(),
    TIER_CHEAP.spec(),
    TIER_BALANCED.spec(),
    TIER_STRONG.spec(),
    EFFORT.spec(),
    CATALOG_URL.spec(),
    ROUTER.spec(),
    MAX_ITERATIONS.spec(),
    MAX_TOKENS.spec(),
    CODE_MAX_ITERATIONS.spec(),
    CODE_MAX_TOKENS.spec(),
    SUBAGENT_DEPTH.spec(),
    SUBAGENT_TIME_LIMIT.spec(),
    WITNESSES.spec(),
    WITNESS_MODELS.spec(),
    RUN_TIME_LIMIT.spec(),
    RETRY_BACKENDS.spec(),
    RUN_SERVERS.spec(),
    LEARN_SKILLS.spec(),
    ENGINES.spec(),
    MODEL_TIMEOUT.spec(),
    CAP_RUN.spec(),
    CAP_HOUR.spec(),
    CAP_TASK.spec(),
    CAP_PEER.spec(),
    USER_NAME.spec(),
    INDEX_EMBEDDINGS.spec(),
    INDEX_MODEL.spec(),
    INDEX_ENDPOINT.spec(),
    INDEX_KEY_VARIABLE.spec(),
    INDEX_MODEL_DIR.spec(),
    INDEX_EXCLUDE_FOLDERS.spec(),
    INDEX_INCLUDE_FILES.spec(),
    INDEX_MAX_FILE_SIZE.spec(),
    WEB_TIMEOUT.spec(),
    SEARXNG_URL.spec(),
    UI_PLAIN.spec(),
    UI_THEME.spec(),
    UI_BANNER.spec(),
    UI_PROMPT.spec(),
    UI_STATUS_STYLE.spec(),
    UI_STATUS_POSITION.spec(),
    UI_STATUS_LAYOUT.spec(),
    UI_STATUS_BORDER.spec(),
    UI_STATUS_ITEMS.spec(),
    UI_BELL.spec(),
    UI_BELL_AFTER.spec(),
];

impl SettingSpec {
    /// Finds a setting by any spelling of its key or its variable.
    pub fn named(name: &str) -> Result<&'static Self> {
        let is_named = |setting: &&Self| {
            [setting.key, setting.variable]
                .iter()
                .any(|known| names::normalise_key(known) == names::normalise_key(name))
        };
        SETTINGS.iter().find(is_named).ok_or_else(|| {
            let keys = SETTINGS.iter().map(|setting| setting.key);
            Error::unknown(Code::UnknownSetting, "setting", name, keys, "see `chime config list`")
        })
    }
}
