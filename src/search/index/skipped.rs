//! What is not indexed, and why.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sys::words::display_as_json;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "LeftOutReason")]
pub enum Reason {
    Gitignore,
    Indexignore,
    Contextignore,
    ExcludedFolder,
    /// A submodule or a clone, which has an index of its own.
    NestedRepository,
    Secret,
    Binary,
    TooLarge,
    /// A lockfile, a source map or minified code.
    Generated,
    Link,
    /// Also a name that is not UTF-8, a pipe, and a folder over 100 levels down.
    Unreadable,
}
display_as_json!(Reason);

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "LeftOut")]
pub struct SkippedFile {
    pub reason: Reason,
    pub files: usize,
    /// Whole ones, whose files are not counted.
    pub folders: usize,
    /// The first five paths, or with --paths all.
    pub examples: Vec<String>,
}

impl SkippedFile {
    /// A folder's path ends in a slash.
    pub fn count(mut paths: Vec<(Reason, String)>, examples: usize) -> Vec<Self> {
        paths.sort_unstable();
        let of = |paths: &[(Reason, String)]| {
            let folders = paths.iter().filter(|(_, path)| path.ends_with('/')).count();
            let examples = paths.iter().take(examples).map(|(_, path)| path.clone()).collect();
            Self { reason: paths[0].0, files: paths.len() - folders, folders, examples }
        };
        paths.chunk_by(|one, next| one.0 == next.0).map(of).collect()
    }
}
