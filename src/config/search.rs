//! The settings for the code index and the web.

use super::{Kind, Setting};

pub const INDEX_EMBEDDINGS: Setting = Setting {
    key: "index.embeddings",
    variable: "CHIME_INDEX_EMBEDDINGS",
    default: None,
    kind: Kind::Choice(&["builtin", "voyage", "openrouter", "local", "custom", "none"]),
    about: "Who makes the index's vectors; without it, whoever did last, and at first builtin",
};
pub const INDEX_MODEL: Setting = Setting {
    key: "index.model",
    variable: "CHIME_INDEX_MODEL",
    default: None,
    kind: Kind::Text,
    about: "The embedding server's model",
};
pub const INDEX_ENDPOINT: Setting = Setting {
    key: "index.endpoint",
    variable: "CHIME_INDEX_ENDPOINT",
    default: None,
    kind: Kind::Url,
    about: "The embedding server's address, with its /v1",
};
pub const INDEX_KEY_VARIABLE: Setting = Setting {
    key: "index.keyVariable",
    variable: "CHIME_INDEX_KEY_VARIABLE",
    default: None,
    kind: Kind::Variable,
    about: "The name of the variable that holds the embedding server's key",
};
pub const INDEX_MODEL_DIR: Setting = Setting {
    key: "index.modelDir",
    variable: "CHIME_INDEX_MODEL_DIR",
    default: None,
    kind: Kind::Path,
    about: "A folder with the builtin model's files, in place of the download",
};
pub const INDEX_EXCLUDE_FOLDERS: Setting = Setting {
    key: "index.excludeFolders",
    variable: "CHIME_INDEX_EXCLUDE_FOLDERS",
    default: Some("node_modules, vendor, .venv, venv, __pycache__, /target, /dist"),
    kind: Kind::List,
    about: "The folders that are never indexed, with commas between them",
};
pub const INDEX_MAX_FILE_SIZE: Setting = Setting {
    key: "index.maxFileSize",
    variable: "CHIME_INDEX_MAX_FILE_SIZE",
    default: Some("768KiB"),
    kind: Kind::Size,
    about: "Larger files are not indexed",
};
pub const WEB_TIMEOUT: Setting = Setting {
    key: "web.timeout",
    variable: "CHIME_WEB_TIMEOUT",
    default: Some("30s"),
    kind: Kind::Duration,
    about: "How long a fetch may take, redirects included, and one back end's search",
};
pub const SEARXNG_URL: Setting = Setting {
    key: "web.searxngUrl",
    variable: "CHIME_SEARXNG_URL",
    default: None,
    kind: Kind::Url,
    about: "The address of a SearXNG server; SEARXNG_URL works too",
};
