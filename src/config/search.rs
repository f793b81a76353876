//! The settings for the code index and the web.

use std::{path::PathBuf, time::Duration};

use url::Url;

use super::{Parser, Setting};

pub const INDEX_EMBEDDINGS: Setting<Option<String>> = Setting {
    key: "index.embeddings",
    variable: "CHIME_INDEX_EMBEDDINGS",
    default: None,
    parser: Parser::optional_choice(&["builtin", "voyage", "openrouter", "local", "custom", "none"]),
    about: "The provider of the index's embeddings; by default the one used last, or builtin",
};
pub const INDEX_MODEL: Setting<Option<String>> = Setting {
    key: "index.model",
    variable: "CHIME_INDEX_MODEL",
    default: None,
    parser: Parser::TEXT,
    about: "The embedding server's model",
};
pub const INDEX_ENDPOINT: Setting<Option<Url>> = Setting {
    key: "index.endpoint",
    variable: "CHIME_INDEX_ENDPOINT",
    default: None,
    parser: Parser::URL,
    about: "The embedding server's address, with its /v1",
};
pub const INDEX_KEY_VARIABLE: Setting<Option<String>> = Setting {
    key: "index.keyVariable",
    variable: "CHIME_INDEX_KEY_VARIABLE",
    default: None,
    parser: Parser::VARIABLE,
    about: "The name of the variable that holds the embedding server's key",
};
pub const INDEX_MODEL_DIR: Setting<Option<PathBuf>> = Setting {
    key: "index.modelDir",
    variable: "CHIME_INDEX_MODEL_DIR",
    default: None,
    parser: Parser::OPTIONAL_PATH,
    about: "A folder with the builtin model's files, in place of the download",
};
pub const INDEX_EXCLUDE_FOLDERS: Setting<Vec<String>> = Setting {
    key: "index.excludeFolders",
    variable: "CHIME_INDEX_EXCLUDE_FOLDERS",
    default: Some("node_modules, vendor, .venv, venv, __pycache__, /target, /dist"),
    parser: Parser::LIST,
    about: "The folders that are never indexed, with commas between them",
};
pub const INDEX_INCLUDE_FILES: Setting<Vec<String>> = Setting {
    key: "index.includeFiles",
    variable: "CHIME_INDEX_INCLUDE_FILES",
    default: None,
    parser: Parser::LIST,
    about: "The files to index although they look secret or generated, with commas between them",
};
pub const INDEX_MAX_FILE_SIZE: Setting<u64> = Setting {
    key: "index.maxFileSize",
    variable: "CHIME_INDEX_MAX_FILE_SIZE",
    default: Some("768KiB"),
    parser: Parser::SIZE,
    about: "The size of the largest file that is indexed",
};
pub const WEB_TIMEOUT: Setting<Duration> = Setting {
    key: "web.timeout",
    variable: "CHIME_WEB_TIMEOUT",
    default: Some("30s"),
    parser: Parser::DURATION,
    about: "How long a fetch, with its redirects, or one search engine's answer may take",
};
pub const SEARXNG_URL: Setting<Option<String>> = Setting {
    key: "web.searxngUrl",
    variable: "CHIME_SEARXNG_URL",
    default: None,
    parser: Parser::URL_TEXT,
    about: "The address of a SearXNG server; SEARXNG_URL works too",
};
