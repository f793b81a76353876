//! The steps that every `chime file` edit shares: lock and read the file, check permission, write it so that it can be
//! undone, and build the report.

mod report;

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

pub use self::report::Report;
use super::{
    command, diff,
    edit::{
        self, Anchor, AnchoredLine, Backups, Document, EditLocation, FileView, ReadTracker, Stale,
        old_text::{self, Lookup},
    },
    lines, permissions,
    snapshot::{History, Recorder, StepScope},
};
use crate::{
    capability::{Access, Action, Caller, Context, Page},
    config::{PathAccess, is_read_only_name},
    error::{Code, Error, Result},
    project::git,
    sys::{paths, store::LockedFile},
};

pub const MODEL_LINE_CHARS: usize = 5000;

/// A file that is locked for one edit.
pub struct EditTarget<'a> {
    /// The path as the caller wrote it.
    given_path: &'a Path,
    /// The path with symbolic links resolved.
    pub path: PathBuf,
    /// The file's content when it was opened, or `None` if the file does not exist.
    pub bytes: Option<Vec<u8>>,
    pub backups: Backups,
    _project_lock: Option<LockedFile>,
    cx: &'a Context<'a>,
}

pub fn missing_file_error(given_path: &Path) -> Error {
    Error::new(
        Code::BadFile,
        format!("there is no file at `{}`", given_path.display()),
        "check the path; `file find` lists files",
    )
}

/// Parses a file's bytes as text. `given_path` names the file in the error.
pub fn parse_document(bytes: &[u8], given_path: &Path) -> Result<Document> {
    Document::parse(bytes).map_err(|reason| {
        Error::new(Code::BadFile, format!("{} {reason}", given_path.display()), "use a shell command for it")
    })
}

/// Locks the project that holds `file`, so that no undo or patch runs during the edit. Returns `None` if the file is
/// in no project, or if its project has no history.
fn lock_project(file: &Path, cx: &Context) -> Result<Option<LockedFile>> {
    let current_root = permissions::project_root(cx)?;
    let root = if file.starts_with(&current_root) { Some(current_root.as_path()) } else { git::enclosing_root(file) };
    match root {
        Some(root) => History::lock_for_edit(root, cx.settings, cx.control(Default::default())),
        None => Ok(None),
    }
}

impl<'a> EditTarget<'a> {
    /// Checks access to the file, locks it and reads it. The file need not exist.
    pub fn open(given_path: &'a Path, cx: &'a Context) -> Result<Self> {
        let path = cx.open(given_path, Access::Write)?;
        // An agent's edit is part of a turn, and a running turn already blocks undo and patches.
        let project_lock = if cx.rights.is_none() { lock_project(&path, cx)? } else { None };
        let backups = Backups::lock(&path, cx.settings, cx.cancel)?;
        let bytes = edit::read(&path)?;
        Ok(Self { given_path, path, bytes, backups, _project_lock: project_lock, cx })
    }

    /// Parses the file. Fails if it does not exist or is not text.
    pub fn document(&self) -> Result<Document> {
        let bytes = self.bytes.as_deref().ok_or_else(|| missing_file_error(self.given_path))?;
        parse_document(bytes, self.given_path)
    }

    /// Calls `action` with the caller's view of the file. The user's reads are not tracked, so for the user the whole
    /// file counts as seen and only the anchors are checked.
    pub fn with_view<T>(&self, document: &Document, action: impl FnOnce(&mut FileView) -> T) -> T {
        match self.cx.caller {
            Caller::User => action(&mut FileView::fully_known(document)),
            _ => self.cx.state.get::<ReadTracker>().with_view(&self.path, document, action),
        }
    }

    /// Checks permission, and then replaces the file's content with `new`, or deletes the file if `new` is `None`.
    /// `before_writing` runs after every check has passed.
    pub fn write_or_delete(&self, new: Option<&[u8]>, before_writing: impl FnOnce() -> Result<()>) -> Result<()> {
        let cx = self.cx;
        let name = lines::display_path(&self.path, cx);
        self.authorize_change(&name, new)?;
        // A running command has no mount over a name that is new, and would be blamed for making it.
        let is_new_protected_name = |path: &Path| path.file_name().is_some_and(is_read_only_name) && !path.exists();
        if self.path.ancestors().any(is_new_protected_name) {
            command::stop_background(&format!("it must not change {name}"), cx);
        }

        cx.state.get::<Recorder>().record(StepScope::File(&self.path), cx.control(Default::default()), || {
            if edit::read(&self.path)? != self.bytes || paths::resolve_symlinks(&self.path) != self.path {
                return Err(Error::new(
                    Code::UnreadFile,
                    format!("{name} was changed meanwhile, so this edit was not made"),
                    "read it again",
                ));
            }
            before_writing()?;
            match new {
                Some(bytes) => edit::write(&self.path, bytes),
                None => std::fs::remove_file(&self.path).map_err(|cause| Error::io("remove", &self.path, &cause)),
            }
        })
    }

    /// Runs the permission check for a change. If the user is asked, the prompt shows the diff.
    fn authorize_change(&self, name: &str, new: Option<&[u8]>) -> Result<()> {
        let cx = self.cx;
        // Both paths are checked, because `.env` may be a link to a file with an ordinary name.
        let unresolved_path = paths::resolve(self.given_path, cx.folder, cx.settings.home().ok());
        let is_guarded = cx.rights.is_some_and(|rights| {
            [&self.path, &unresolved_path].iter().any(|path| rights.path_policy.access(path) == PathAccess::Guarded)
        });
        let verb = if new.is_none() {
            "delete"
        } else if self.bytes.is_none() {
            "create"
        } else {
            "change"
        };
        let show_diff = |page: &mut Page| match (cx.prompt.screen(), diff::excerpt(self.bytes.as_deref(), new)) {
            (Some(screen), Some(excerpt)) => screen.draw_edit(name, &excerpt, page),
            _ => diff::show(page, &diff::file_diff(name, self.bytes.as_deref(), new)),
        };
        let action = Action::Change(if is_guarded { PathAccess::Guarded } else { PathAccess::Open });
        cx.authorize_with_detail(action, &format!("{verb} {name}"), "chime code", &show_diff)
    }

    /// Backs up the file and writes `new` to it. Does nothing if no byte would change.
    pub fn save(&self, new: &Document) -> Result<()> {
        let bytes = new.to_bytes();
        if self.bytes.as_ref() == Some(&bytes) {
            return Ok(());
        }
        self.write_or_delete(Some(&bytes), || self.backups.push(self.bytes.as_deref(), &bytes))
    }

    /// Returns the error for text that this file cannot hold.
    pub fn unwritable_error(&self, reason: String) -> Error {
        Error::new(
            Code::BadFile,
            format!("cannot write {}: {reason}", self.given_path.display()),
            "give other text, or convert the file to UTF-8",
        )
    }

    /// Finds the lines from `start` to `end`, and writes `text` at the location that `locate` derives from them.
    /// If the anchors are stale, changes nothing and returns a report that says so.
    pub fn splice(
        &self,
        start: Anchor,
        end: Anchor,
        text: &str,
        locate: impl FnOnce(Range<usize>, &FileView) -> EditLocation,
    ) -> Result<Report> {
        let old = self.document()?;
        let location = self.with_view(&old, |view| view.resolve_range(start, end).map(|lines| locate(lines, view)));
        match location {
            Ok(location) => self.save_edit(&old, &location, old.spliced(&location, text)),
            Err(reason) => Ok(self.stale_anchor_report(&old, reason, start, end)),
        }
    }

    /// Replaces the one occurrence of `old_text` with `text`. If there is not exactly one, changes nothing and returns
    /// a report that says so.
    pub fn replace_text(&self, old_text: &str, text: &str) -> Result<Report> {
        let old = self.document()?;
        match old_text::look_up(&old, old_text, text) {
            Lookup::Found { lines, .. } if self.with_view(&old, |view| view.has_unseen_change(lines.clone())) => {
                Ok(self.stale_report(&old, Stale::ChangedLines, report::around(lines, &old)))
            }
            Lookup::Found { lines, text } => {
                self.save_edit(&old, &EditLocation::Replace(lines.clone()), old.spliced_exactly(lines, &text))
            }
            Lookup::Missing { nearest } => {
                let reach = old_text.lines().count();
                let around =
                    nearest.map(|index| index.saturating_sub(reach)..(index + reach + 1).min(old.line_count()));
                Ok(self.stale_report(&old, Stale::MissingText, around.into_iter().flatten().collect()))
            }
            Lookup::Repeated { places } => {
                Ok(self.stale_report(&old, Stale::RepeatedText, report::around(places, &old)))
            }
        }
    }

    fn save_edit(&self, old: &Document, location: &EditLocation, new: Result<Document, String>) -> Result<Report> {
        let new = new.map_err(|reason| self.unwritable_error(reason))?;
        self.save(&new)?;
        self.with_view(old, |view| view.record_edit(location, &new));

        let removed = location.replaced_lines();
        let added_end = (removed.end + new.line_count()).saturating_sub(old.line_count()).max(removed.start);
        let added = removed.start..added_end;
        Ok(self.report(old, &new, removed, added))
    }
}

/// Records that a model has been shown these lines of a file. Does nothing if the caller is the user.
pub fn record_shown(path: &Path, document: &Document, lines: &[AnchoredLine], cx: &Context) {
    if cx.caller == Caller::User {
        return;
    }
    cx.state.get::<ReadTracker>().with_view(path, document, |view| {
        for line in lines {
            view.record_shown(line);
        }
    });
}
