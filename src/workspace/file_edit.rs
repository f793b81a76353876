//! What the edits share: opening a file, passing the gate, writing it with a way back, and the reply.

use std::{
    collections::BTreeSet,
    ops::Range,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    diff,
    edit::{self, Anchor, Backups, Document, Place, ReadTracker, Shown, View},
    lines::{self, LineBudget},
    permissions,
    snapshot::{History, Recorder, Scope},
};
use crate::{
    capability::{Access, Action, Caller, Context, Page, Render, Styled, Verdict},
    config::PathAccess,
    error::{Code, Error, Result},
    project::git,
    sys::{events::Event, paths, store::Locked, words::shortened},
};

const STALE_HINT: &str = "Nothing was changed: those lines have changed, were not all shown to you whole, or overlap another edit. \
These are current; if the range goes on past them, read the rest. A line that is cut needs a shell command.";
const CONTEXT_LINES: usize = 3;
/// Of a long edit, a model gets its two ends. It wrote the rest.
const ECHOED_LINES: usize = 40;
const MODEL_DIFF_CHARS: usize = 2000;
pub const MODEL_LINE_CHARS: usize = 5000;

pub struct Target<'a> {
    written: &'a Path,
    /// Without symbolic links.
    pub path: PathBuf,
    /// `None` if there is no such file.
    pub bytes: Option<Vec<u8>>,
    pub backups: Backups,
    _project_lock: Option<Locked>,
    cx: &'a Context<'a>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Report {
    path: String,
    /// An anchor does not fit the file as it is, so nothing was changed.
    stale: bool,
    /// For a model, what to do about that.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'static str>,
    /// What went and what came, as unified hunks without context.
    diff: String,
    /// Current lines with fresh anchors: the new ones and their neighbours, or those around a stale anchor.
    lines: Vec<Shown>,
    /// The text of the lines that went, and the numbers of those that came.
    #[serde(skip)]
    change: (Vec<String>, Range<usize>),
}

pub fn missing(written: &Path) -> Error {
    Error::new(
        Code::BadFile,
        format!("there is no file at `{}`", written.display()),
        "check the path; `file find` lists files",
    )
}

pub fn parse(bytes: &[u8], written: &Path) -> Result<Document> {
    Document::parse(bytes)
        .map_err(|why| Error::new(Code::BadFile, format!("{} {why}", written.display()), "use a shell command for it"))
}

fn lock_project(file: &Path, cx: &Context) -> Result<Option<Locked>> {
    let here = permissions::root(cx)?;
    let root = git::enclosing_root(file).filter(|_| !file.starts_with(&here)).unwrap_or(&here);
    if !file.starts_with(root) {
        return Ok(None);
    }
    History::lock_for_edit(root, cx.settings, cx.control(Default::default()))
}

impl<'a> Target<'a> {
    pub fn open(written: &'a Path, cx: &'a Context) -> Result<Self> {
        let path = cx.open(written, Access::Write)?;
        // An agent's edit is part of a turn, which keeps undo and apply out by itself.
        let project_lock = if cx.rights.is_none() { lock_project(&path, cx)? } else { None };
        let backups = Backups::of(&path, cx.settings, cx.cancel)?;
        Ok(Self { written, bytes: edit::read(&path)?, path, backups, _project_lock: project_lock, cx })
    }

    pub fn document(&self) -> Result<Document> {
        parse(self.bytes.as_deref().ok_or_else(|| missing(self.written))?, self.written)
    }

    /// A person's anchors speak for themselves, so for them the whole file counts as seen.
    pub fn view<T>(&self, document: &Document, work: impl FnOnce(&mut View) -> T) -> T {
        match self.cx.caller {
            Caller::Person => work(&mut View::of_own(document)),
            _ => self.cx.state.get::<ReadTracker>().with(&self.path, document, work),
        }
    }

    /// Makes the file `new`, or with `None` deletes it. `before_writing` runs once that is permitted.
    pub fn change(&self, new: Option<&[u8]>, before_writing: impl FnOnce() -> Result<()>) -> Result<()> {
        let (cx, name) = (self.cx, lines::relative(&self.path, self.cx));
        // `.env` may be a link to a file with an ordinary name.
        let as_written = paths::resolve(self.written, cx.folder, cx.settings.home().ok());
        let is_guarded = cx.rights.is_some_and(|rights| {
            [&self.path, &as_written].iter().any(|path| rights.path_policy.access(path) == PathAccess::Guarded)
        });
        let verb = if new.is_none() {
            "delete"
        } else if self.bytes.is_none() {
            "create"
        } else {
            "change"
        };
        let show = |page: &mut Page| diff::show(page, &diff::of_file(&name, self.bytes.as_deref(), new));
        let need = Action::Change(if is_guarded { PathAccess::Guarded } else { PathAccess::Open });
        cx.authorize_with_detail(need, &format!("{verb} {name}"), "chime code", &show)?;
        cx.state.get::<Recorder>().record(Scope::File(&self.path), cx.control(Default::default()), || {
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

    /// An edit that changes no byte writes nothing.
    pub fn save(&self, new: &Document) -> Result<()> {
        let bytes = new.to_bytes();
        if self.bytes.as_ref() == Some(&bytes) {
            return Ok(());
        }
        self.change(Some(&bytes), || self.backups.push(self.bytes.as_deref(), &bytes))
    }

    pub fn unwritable(&self, why: String) -> Error {
        Error::new(
            Code::BadFile,
            format!("cannot write {}: {why}", self.written.display()),
            "give other text, or convert the file to UTF-8",
        )
    }

    /// Puts `text` where `place` says, if the lines from `start` to `end` are what the caller means.
    pub fn splice(
        &self,
        start: Anchor,
        end: Anchor,
        text: &str,
        place: impl FnOnce(Range<usize>, &View) -> Place,
    ) -> Result<Report> {
        let old = self.document()?;
        let Some(place) = self.view(&old, |view| Some(place(view.range(start, end)?, view))) else {
            return Ok(self.stale(&old, start, end));
        };
        let new = old.spliced(&place, text).map_err(|why| self.unwritable(why))?;
        self.save(&new)?;
        self.view(&old, |view| view.edited(&place, &new));
        let gone = place.range();
        Ok(self.report(
            &old,
            &new,
            gone.clone(),
            gone.start..(gone.end + new.len()).saturating_sub(old.len()).max(gone.start),
        ))
    }

    pub fn report(&self, old: &Document, new: &Document, gone: Range<usize>, come: Range<usize>) -> Report {
        let is_model = self.cx.caller != Caller::Person;
        let texts = |document: &Document, lines: &Range<usize>| {
            Vec::from_iter(lines.clone().map(|line| document.text(line).into_owned()))
        };
        let (removed, added) = (texts(old, &gone), texts(new, &come));
        let diff = diff::hunk(gone.start, &removed, &added);
        let is_echoed =
            |line: &usize| !is_model || *line < come.start + ECHOED_LINES / 2 || line + ECHOED_LINES / 2 >= come.end;
        let lines = self.tell(new, around(come.clone(), new).filter(is_echoed));
        let path = lines::relative(&self.path, self.cx);
        if is_model {
            self.cx.events.emit(&Event::FileEdited { path: &path, added: added.len(), removed: removed.len() });
        }
        let diff = if is_model { shortened(&diff, MODEL_DIFF_CHARS) } else { diff };
        Report { path, stale: false, hint: None, diff, lines, change: (removed, come) }
    }

    /// The lines at those numbers now, and wherever the anchored lines may have gone.
    fn stale(&self, document: &Document, start: Anchor, end: Anchor) -> Report {
        let last = document.len().saturating_sub(1);
        let between = (start.number - 1).min(last)..end.number.min(document.len());
        // A range that is too long for one reply comes in several.
        let mut lines: BTreeSet<usize> =
            self.view(document, |view| between.filter(|at| !view.is_current(*at)).collect());
        for anchor in [start, end] {
            let at = (anchor.number - 1).min(last);
            lines.extend(around(at..at + 1, document));
            let mut alike: Vec<usize> =
                (0..document.len()).filter(|line| document.shown(*line).anchor.hash == anchor.hash).collect();
            alike.sort_by_key(|line| line.abs_diff(anchor.number));
            let meant = self.view(document, |view| view.candidates(anchor));
            lines.extend(alike.into_iter().take(1).chain(meant).flat_map(|line| around(line..line + 1, document)));
        }
        let lines = self.tell(document, lines.into_iter());
        let path = lines::relative(&self.path, self.cx);
        let hint = (self.cx.caller != Caller::Person).then_some(STALE_HINT);
        if hint.is_some() {
            self.cx.events.inform(&format!("{path} is not changed: a stale anchor"));
        }
        Report { path, stale: true, hint, lines, ..Report::default() }
    }

    fn tell(&self, document: &Document, lines: impl Iterator<Item = usize>) -> Vec<Shown> {
        let mut room = LineBudget::of(self.cx);
        let shown: Vec<Shown> = lines.map_while(|line| room.fit(document.shown(line), MODEL_LINE_CHARS, 0)).collect();
        note_shown(&self.path, document, &shown, self.cx);
        shown
    }
}

pub fn note_shown<'a>(path: &Path, document: &Document, lines: impl IntoIterator<Item = &'a Shown>, cx: &Context) {
    if cx.caller != Caller::Person {
        cx.state.get::<ReadTracker>().with(path, document, |view| lines.into_iter().for_each(|line| view.tell(line)));
    }
}

fn around(lines: Range<usize>, document: &Document) -> Range<usize> {
    lines.start.saturating_sub(CONTEXT_LINES)..(lines.end + CONTEXT_LINES).min(document.len())
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (!self.stale).into()
    }

    fn text(&self, page: &mut Page) {
        let (removed, come) = &self.change;
        let (before, rest) = self.lines.split_at(self.lines.partition_point(|line| line.anchor.number <= come.start));
        let width = self.lines.last().map_or(0, |line| line.anchor.to_string().len());
        before.iter().for_each(|line| lines::show_line(page, "  ".plain(), line));
        removed.iter().for_each(|text| page.labelled("- ".bad().padded(width + 4), text));
        for line in rest {
            lines::show_line(page, if line.anchor.number <= come.end { "+ ".good() } else { "  ".plain() }, line);
        }
        if self.stale {
            page.refusal(&format!(
                "an anchor does not fit {} as it is now, so nothing was changed; these lines are current",
                self.path
            ));
        }
    }
}
