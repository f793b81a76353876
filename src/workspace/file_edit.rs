//! The steps that every `chime file` edit shares: lock and read the file, check permission, write it so that it can be
//! undone, and build the report.

use std::{
    collections::BTreeSet,
    ops::Range,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    diff,
    edit::{self, Anchor, AnchoredLine, Backups, Document, EditLocation, FileView, ReadTracker},
    lines::{self, LineBudget},
    permissions,
    snapshot::{History, Recorder, StepScope},
};
use crate::{
    capability::{Access, Action, Caller, Context, Page, Render, Styled, Verdict},
    config::PathAccess,
    error::{Code, Error, Result},
    project::git,
    sys::{events::Event, paths, store::LockedFile, words::ellipsize},
};

const STALE_HINT: &str = "Nothing was changed: those lines have changed, were not all shown to you whole, or overlap another edit. \
These are current; if the range goes on past them, read the rest. A line that is cut needs a shell command.";
const CONTEXT_LINES: usize = 3;
/// The most new lines that are sent back to a model, half from each end of a long edit. The model wrote the rest.
const MODEL_ECHOED_LINES: usize = 40;
const MODEL_DIFF_CHARS: usize = 2000;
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

/// The result of an edit.
#[derive(Default, Serialize, JsonSchema)]
pub struct Report {
    path: String,
    /// Whether an anchor did not match the current file, in which case nothing was changed.
    stale: bool,
    /// Advice for a model on what to do about a stale anchor.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
    /// The removed and added lines, as unified hunks without context.
    diff: String,
    /// Current lines with fresh anchors: the new lines and their neighbours, or the lines around a stale anchor.
    lines: Vec<AnchoredLine>,
    #[serde(skip)]
    removed_text: Vec<String>,
    /// The indices of the added lines in the new file.
    #[serde(skip)]
    added: Range<usize>,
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
        let show_diff = |page: &mut Page| diff::show(page, &diff::file_diff(name, self.bytes.as_deref(), new));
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
        let Some(location) = location else {
            return Ok(self.stale_report(&old, start, end));
        };

        let new = old.spliced(&location, text).map_err(|reason| self.unwritable_error(reason))?;
        self.save(&new)?;
        self.with_view(&old, |view| view.record_edit(&location, &new));

        let removed = location.replaced_lines();
        let added_end = (removed.end + new.line_count()).saturating_sub(old.line_count()).max(removed.start);
        let added = removed.start..added_end;
        Ok(self.report(&old, &new, removed, added))
    }

    /// Builds the report of an edit that replaced the lines `removed` of `old` with the lines `added` of `new`.
    pub fn report(&self, old: &Document, new: &Document, removed: Range<usize>, added: Range<usize>) -> Report {
        let is_model = self.cx.caller != Caller::User;
        let removed_text = line_texts(old, removed.clone());
        let added_text = line_texts(new, added.clone());
        let diff = diff::hunk(removed.start, &removed_text, &added_text);

        let lines_per_end = MODEL_ECHOED_LINES / 2;
        let is_echoed =
            |index: &usize| !is_model || *index < added.start + lines_per_end || index + lines_per_end >= added.end;
        let lines = self.lines_for_reply(new, with_context(added.clone(), new).filter(is_echoed));

        let path = lines::display_path(&self.path, self.cx);
        if is_model {
            let event = Event::FileEdited { path: &path, added: added_text.len(), removed: removed_text.len() };
            self.cx.events.emit(&event);
        }
        let diff = if is_model { ellipsize(&diff, MODEL_DIFF_CHARS) } else { diff };
        Report { path, stale: false, hint: None, diff, lines, removed_text, added }
    }

    /// Builds the report for stale anchors. It shows the current lines at the anchors' numbers, and the places to which
    /// the anchored lines may have moved.
    fn stale_report(&self, document: &Document, start: Anchor, end: Anchor) -> Report {
        let last_index = document.line_count().saturating_sub(1);
        let requested = (start.number - 1).min(last_index)..end.number.min(document.line_count());
        // Lines that the caller already knows are skipped, so a range too long for one reply arrives over several.
        let mut indices: BTreeSet<usize> =
            self.with_view(document, |view| requested.filter(|index| !view.is_current(*index)).collect());

        for anchor in [start, end] {
            let at_number = (anchor.number - 1).min(last_index);
            let nearest_with_same_hash = (0..document.line_count())
                .filter(|index| document.anchored_line(*index).anchor.hash == anchor.hash)
                .min_by_key(|index| index.abs_diff(anchor.number));
            let candidates = self.with_view(document, |view| view.candidates(anchor));
            for index in [at_number].into_iter().chain(nearest_with_same_hash).chain(candidates) {
                indices.extend(with_context(index..index + 1, document));
            }
        }
        let lines = self.lines_for_reply(document, indices.into_iter());

        let path = lines::display_path(&self.path, self.cx);
        let is_model = self.cx.caller != Caller::User;
        if is_model {
            self.cx.events.inform(&format!("{path} is not changed: a stale anchor"));
        }
        Report { path, stale: true, hint: is_model.then_some(STALE_HINT), lines, ..Report::default() }
    }

    /// Returns as many of the lines at `indices` as fit in one reply, and records them as shown.
    fn lines_for_reply(&self, document: &Document, indices: impl Iterator<Item = usize>) -> Vec<AnchoredLine> {
        let mut budget = LineBudget::for_caller(self.cx);
        let lines: Vec<AnchoredLine> =
            indices.map_while(|index| budget.fit(document.anchored_line(index), MODEL_LINE_CHARS, 0)).collect();
        record_shown(&self.path, document, &lines, self.cx);
        lines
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

fn line_texts(document: &Document, indices: Range<usize>) -> Vec<String> {
    indices.map(|index| document.line_text(index).into_owned()).collect()
}

/// Widens a range of lines by `CONTEXT_LINES` on each side, within the document.
fn with_context(lines: Range<usize>, document: &Document) -> Range<usize> {
    lines.start.saturating_sub(CONTEXT_LINES)..(lines.end + CONTEXT_LINES).min(document.line_count())
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (!self.stale).into()
    }

    fn text(&self, page: &mut Page) {
        let count_above = self.lines.partition_point(|line| line.anchor.number <= self.added.start);
        let (above, rest) = self.lines.split_at(count_above);
        let anchor_width = self.lines.last().map_or(0, |line| line.anchor.to_string().len());

        for line in above {
            lines::show_line(page, "  ".plain(), line);
        }
        for text in &self.removed_text {
            page.labelled("- ".bad().padded(anchor_width + 4), text);
        }
        for line in rest {
            let label = if line.anchor.number <= self.added.end { "+ ".good() } else { "  ".plain() };
            lines::show_line(page, label, line);
        }
        if self.stale {
            page.refusal(&format!(
                "an anchor does not fit {} as it is now, so nothing was changed; these lines are current",
                self.path
            ));
        }
    }
}
