//! Lists the files that `file find` and `file grep` cover, and reports the paths that they could not search.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::args;
use crate::{
    capability::{Access, Caller, Context, Mode, Page, Verdict},
    config::PathAccess,
    error::{Code, Error, Result},
    sys::{
        text,
        words::{abbreviated_list, count},
    },
    workspace::{
        edit::{
            search::Globs,
            walk::{FileList, SkipReason, Walk},
        },
        lines,
    },
};

/// The most skipped paths that a model is shown for each reason. It is also told the total.
const MODEL_MAX_PATHS: usize = 5;

/// Returns the resolved start of a search, and the files under it that the globs allow. The default start is the
/// current folder.
pub fn list_files(start: Option<&Path>, globs: &[String], cx: &Context) -> Result<(PathBuf, FileList)> {
    let given_path = start.unwrap_or(Path::new("."));
    let start = cx.open(&args::resolve_lookalike(given_path, cx), Access::Read)?;
    if let Err(cause) = start.metadata() {
        if cause.kind() == std::io::ErrorKind::PermissionDenied {
            return Err(Error::io("read", &start, &cause));
        }
        let message = format!("there is nothing at `{}`", given_path.display());
        return Err(Error::new(Code::MissingFolder, message, "check the path"));
    }

    let globs = Globs::new(globs)?;
    // Credentials are hidden only from a model, and not in yolo mode.
    let rights = cx.rights.filter(|rights| cx.caller != Caller::User && rights.mode() != Mode::Yolo);
    let is_visible =
        &|path: &Path| rights.is_none_or(|rights| rights.path_access(path, Access::Read) != PathAccess::Hidden);
    let mut found = Walk { start: &start, home: cx.settings.home().ok(), is_visible, cancel: cx.cancel }.run()?;
    found.files.retain(|file| *file == start || globs.allows(file.strip_prefix(&start).unwrap_or(file)));
    Ok((start, found))
}

/// The paths that were not searched for one reason.
#[derive(Serialize, JsonSchema)]
pub struct NotSearched {
    reason: SkipReason,
    total: usize,
    /// The skipped paths. A model gets only the first five.
    paths: Vec<String>,
}

impl NotSearched {
    pub fn group_by_reason(mut skipped: Vec<(SkipReason, PathBuf)>, cx: &Context) -> Vec<Self> {
        skipped.sort();
        skipped.dedup();
        let max_paths = if cx.caller == Caller::User { usize::MAX } else { MODEL_MAX_PATHS };
        skipped
            .chunk_by(|(reason, _), (next_reason, _)| reason == next_reason)
            .map(|group| Self {
                reason: group[0].0,
                total: group.len(),
                paths: group.iter().take(max_paths).map(|(_, path)| lines::display_path(path, cx)).collect(),
            })
            .collect()
    }

    fn describe(&self) -> String {
        let reason = match self.reason {
            SkipReason::Unreadable => "cannot be read",
            SkipReason::TooLarge => "over 64 MiB or 2,000,000 lines",
            SkipReason::Binary => "binary",
            SkipReason::Link => "symbolic link",
            SkipReason::Hidden => "hidden from a model",
        };
        format!("not searched ({reason}): {}", abbreviated_list(&self.paths))
    }
}

/// Returns a search's verdict. A search without a match is incomplete if it skipped an unreadable or too large path,
/// because that path may hold a match.
pub fn verdict(has_match: bool, not_searched: &[NotSearched]) -> Verdict {
    match not_searched.iter().find(|group| matches!(group.reason, SkipReason::Unreadable | SkipReason::TooLarge)) {
        Some(group) if !has_match => Verdict::Incomplete(Error::new(
            Code::Incomplete,
            format!("no match, but some paths were {}", group.describe()),
            "search those with a shell command, or make them readable",
        )),
        _ => has_match.into(),
    }
}

pub fn warn_not_searched(page: &mut Page, not_searched: &[NotSearched]) {
    for group in not_searched {
        page.write_stderr(&format!("warning: {}\n", text::escape_unprintable(&group.describe())));
    }
}

pub fn notes_for_model(not_searched: &[NotSearched]) -> impl Iterator<Item = String> {
    not_searched.iter().map(|group| format!("[{} {}]", count(group.total, "path"), group.describe()))
}
