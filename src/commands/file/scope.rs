//! What `find` and `grep` share: the files that they cover, and the report of those that they left out.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Access, Caller, Context, Mode, Page, Verdict},
    config::PathAccess,
    error::{Code, Error, Result},
    sys::words::some_of,
    workspace::{
        edit::{
            search::Globs,
            walk::{Found, Reason, Walk},
        },
        lines,
    },
};

/// A model is told how many paths were left out, and only the first few of them.
const MODEL_PATHS: usize = 5;

/// Gives the start of the search, and the files there that the globs allow.
pub fn files(start: Option<&Path>, globs: &[String], cx: &Context) -> Result<(PathBuf, Found)> {
    let written = start.unwrap_or(Path::new("."));
    let start = cx.open(&super::real_name(written, cx), Access::Read)?;
    if let Err(cause) = start.metadata() {
        if cause.kind() == std::io::ErrorKind::PermissionDenied {
            return Err(Error::io("read", &start, &cause));
        }
        let message = format!("there is nothing at `{}`", written.display());
        return Err(Error::new(Code::MissingFolder, message, "check the path"));
    }
    let globs = Globs::new(globs)?;
    let rights = cx.rights.filter(|rights| cx.caller != Caller::Person && rights.mode() != Mode::Yolo);
    let is_open =
        &|path: &Path| rights.is_none_or(|rights| rights.path_access(path, Access::Read) != PathAccess::Hidden);
    let mut found = Walk { start: &start, home: cx.settings.home().ok(), is_open, cancel: cx.cancel }.run()?;
    found.files.retain(|file| *file == start || globs.allow(file.strip_prefix(&start).unwrap_or(file)));
    Ok((start, found))
}

/// The paths that were not searched for one reason.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "NotSearched")]
pub struct Skipped {
    reason: Reason,
    total: usize,
    /// A model gets the first five.
    paths: Vec<String>,
}

impl Skipped {
    pub fn by_reason(mut skipped: Vec<(Reason, PathBuf)>, cx: &Context) -> Vec<Self> {
        skipped.sort();
        skipped.dedup();
        let most = if cx.caller == Caller::Person { usize::MAX } else { MODEL_PATHS };
        let group = |group: &[(Reason, PathBuf)]| Self {
            reason: group[0].0,
            total: group.len(),
            paths: group.iter().take(most).map(|(_, path)| lines::relative(path, cx)).collect(),
        };
        skipped.chunk_by(|one, next| one.0 == next.0).map(group).collect()
    }

    fn describe(&self) -> String {
        let why = match self.reason {
            Reason::Unreadable => "cannot be read",
            Reason::TooLarge => "over 64 MiB or 2,000,000 lines",
            Reason::Binary => "binary",
            Reason::Link => "symbolic link",
            Reason::Hidden => "hidden from a model",
        };
        format!("not searched ({why}): {}", some_of(&self.paths))
    }
}

/// "No match" is the answer only if every text file was searched.
pub fn verdict(has_match: bool, skipped: &[Skipped]) -> Verdict {
    match skipped.iter().find(|group| matches!(group.reason, Reason::Unreadable | Reason::TooLarge)) {
        Some(group) if !has_match => Verdict::Incomplete(Error::new(
            Code::Incomplete,
            format!("no match, but some paths were {}", group.describe()),
            "search those with a shell command, or make them readable",
        )),
        _ => has_match.into(),
    }
}

pub fn show(page: &mut Page, skipped: &[Skipped]) {
    for group in skipped {
        page.aside(&format!("warning: {}\n", crate::sys::text::printable(&group.describe())));
    }
}
