//! Lists the reasons why a path is not indexed, and summarises the skipped paths by reason.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sys::words::display_as_json;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "LeftOutReason")]
pub enum SkipReason {
    Gitignore,
    Indexignore,
    Contextignore,
    ExcludedFolder,
    /// A submodule or a clone, which has an index of its own.
    NestedRepository,
    Secret,
    Binary,
    TooLarge,
    /// A lockfile, a source map, minified code, or a file that says it is generated.
    Generated,
    Link,
    /// A path that cannot be read, a name that is not UTF-8, a pipe, or a folder over 100 levels deep.
    Unreadable,
}
display_as_json!(SkipReason);

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "LeftOut")]
pub struct SkippedFile {
    pub reason: SkipReason,
    pub files: usize,
    /// The number of folders that were skipped whole. Their files are not counted.
    pub folders: usize,
    /// The first five paths, or all of them with --paths.
    pub examples: Vec<String>,
}

impl SkippedFile {
    /// Groups paths by reason, with at most `max_examples` examples each. A folder's path must end in a slash.
    pub fn summarize(mut paths: Vec<(SkipReason, String)>, max_examples: usize) -> Vec<Self> {
        paths.sort_unstable();
        let summarize_group = |paths: &[(SkipReason, String)]| {
            let folders = paths.iter().filter(|(_, path)| path.ends_with('/')).count();
            let examples = paths.iter().take(max_examples).map(|(_, path)| path.clone()).collect();
            Self { reason: paths[0].0, files: paths.len() - folders, folders, examples }
        };
        paths.chunk_by(|a, b| a.0 == b.0).map(summarize_group).collect()
    }
}
