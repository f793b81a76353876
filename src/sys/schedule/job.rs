//! Describes a scheduled job, and the files that define it for a scheduler.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::when::Recurrence;
use crate::{
    error::{Code, Error, Result},
    sys::{paths, text},
};

/// A command for the system's scheduler to run.
pub struct ScheduledJob {
    pub description: String,
    /// The program's absolute path, then its arguments. No shell reads them.
    pub argv: Vec<String>,
    /// The variables to set. A scheduler passes on nothing from the user's shell.
    pub environment: Vec<(String, String)>,
    pub when: Recurrence,
    /// The file to which launchd writes the output. systemd uses its journal instead.
    pub log_path: String,
}

/// Returns a path or a variable's value as text for a job's file. Fails unless it is printable UTF-8.
pub fn require_plain_text(value: impl AsRef<Path>) -> Result<String> {
    let value = value.as_ref();
    if let Some(text) = value.to_str()
        && !text.chars().any(text::is_unprintable)
    {
        return Ok(text.to_owned());
    }
    let message = format!("a scheduled job cannot hold {}, which is not plain UTF-8 text", value.display());
    Err(Error::new(Code::BadSetting, message, "rename that folder, or leave it out of the variable"))
}

/// A file that defines a scheduled job.
#[derive(Serialize, JsonSchema)]
pub struct JobFile {
    #[serde(serialize_with = "paths::serialize")]
    pub path: PathBuf,
    pub text: String,
}
