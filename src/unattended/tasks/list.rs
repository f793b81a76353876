//! `INBOX.md`, a checklist that people edit at any time. It is read afresh for each change, which touches only its lines.

use std::{collections::HashMap, path::PathBuf};

use super::{
    Task, TaskDraft,
    checklist::{Checklist, Item},
    task::without_id,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    project::Registry,
    sys::{cancel::Cancel, clock, notes_file::NotesFile, paths, stamp::Stamp, store::Locked, text},
};

const HEADING: &str = "# Inbox\n\nThe tasks of `chime run`. End each with `(project: NAME)` or `(research)`.\n\n";

pub struct TaskList {
    pub path: PathBuf,
    /// Each with its ending.
    lines: Vec<String>,
    items: Vec<Item>,
    /// The place of each id among the items.
    by_id: HashMap<String, usize>,
    remarks: Vec<String>,
    /// The file's stamp when it was read, if a later change is sure to alter it.
    stamp: Option<Stamp>,
}

impl TaskList {
    pub fn read(settings: &Settings) -> Result<Self> {
        let path = super::file("INBOX.md", settings)?;
        let now_ns = clock::system_ns();
        let stamp = path.metadata().ok().map(|file| Stamp::of(&file)).filter(|stamp| stamp.was_settled_at(now_ns));
        let saved = NotesFile::read(&path)?.unwrap_or_default();
        let mut inbox = Self { stamp, ..Self::of(path, &saved.text) };
        // A damaged registry is told of where it is needed.
        if let (Ok(registry), home) = (Registry::read(settings), settings.home()?) {
            for Item { task, .. } in
                inbox.items.iter_mut().filter(|item| !item.task.is_done && item.task.slip.is_none())
            {
                let is_unknown = |name: &&String| {
                    registry.row_named(name).is_none() && !paths::resolve(name.as_ref(), home, Some(home)).exists()
                };
                task.slip = task
                    .draft
                    .project
                    .as_ref()
                    .filter(is_unknown)
                    .map(|it| format!("no project or folder is called `{it}`"));
            }
        }
        Ok(inbox)
    }

    /// Reads the list again, unless it is known not to have changed.
    pub fn refresh(&mut self, settings: &Settings) -> Result<()> {
        if self.stamp.is_none() || self.stamp != self.path.metadata().ok().map(|file| Stamp::of(&file)) {
            *self = Self::read(settings)?;
        }
        Ok(())
    }

    /// It also writes each open task's id into its line, so that the id outlasts a change of its words.
    pub fn change<T>(settings: &Settings, cancel: &Cancel, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let path = super::file("INBOX.md", settings)?;
        let lock = Locked::acquire(&path, cancel)?;
        let saved = NotesFile::read(&path)?.unwrap_or_default();
        let mut inbox = Self::of(path, &saved.text);
        inbox.stamp();
        let outcome = change(&mut inbox)?;
        match inbox.lines.concat() {
            text if text == saved.text => Ok(outcome),
            text if text.len() as u64 > text::MAX_FILE_BYTES => {
                Err(Error::new(Code::Usage, "INBOX.md would be over 16 MiB", "delete its ticked lines"))
            }
            text => lock.write(&saved.encode(&text)).map(|()| outcome),
        }
    }

    fn of(path: PathBuf, text: &str) -> Self {
        let ending = if text.contains('\n') { '\n' } else { '\r' };
        let lines = Vec::from_iter(text.split_inclusive(ending).map(str::to_owned));
        let mut inbox =
            Self { path, lines, items: Vec::new(), by_id: HashMap::new(), remarks: Vec::new(), stamp: None };
        inbox.reread();
        inbox
    }

    fn reread(&mut self) {
        Checklist { items: self.items, remarks: self.remarks } = Checklist::parse(&self.lines);
        self.by_id = self.items.iter().enumerate().map(|(at, item)| (item.task.id.clone(), at)).collect();
    }

    fn stamp(&mut self) {
        for item in self.items.iter().filter(|item| !item.is_stamped && !item.task.is_done) {
            let line = &mut self.lines[item.lines.start];
            let (content, ending) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
            *line = format!("{} <!-- {} -->{ending}", without_id(content).0.trim_end(), item.task.id);
        }
    }

    /// Warnings of lines that are no tasks, or not wholly obeyed, though their writer may think so.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.items.iter().map(|item| &item.task)
    }

    pub fn open_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks().filter(|task| !task.is_done)
    }

    pub fn get(&self, id: &str) -> Option<&Task> {
        self.by_id.get(id).map(|at| &self.items[*at].task)
    }

    /// By its id, or a start of it that no other has.
    pub fn find(&self, written: &str) -> Result<&Task> {
        let digits = written.trim().to_lowercase().trim_start_matches("t-").to_owned();
        match Vec::from_iter(self.tasks().filter(|task| !digits.is_empty() && task.id[2..].starts_with(&digits)))[..] {
            [task] => Ok(task),
            [] => {
                let ids = self.tasks().map(|task| task.id.as_str());
                Err(Error::unknown(Code::UnknownTask, "task", written, ids, "see `chime tasks list`"))
            }
            _ => Err(Error::new(Code::UnknownTask, format!("`{written}` could be several tasks"), "give the whole id")),
        }
    }

    /// At the end. `salt` makes their ids, so with the same one it adds nothing the second time.
    pub fn add(&mut self, wishes: &[TaskDraft], salt: &str) -> Result<Vec<Task>> {
        let ending = if self.lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let mut taken: HashMap<String, TaskDraft> =
            self.tasks().map(|task| (task.id.clone(), task.draft.clone())).collect();
        if self.lines.is_empty() && !wishes.is_empty() {
            self.lines.extend(HEADING.split_inclusive('\n').map(str::to_owned));
        }
        let mut ids = Vec::new();
        for wish in wishes {
            let is_free = |id: &String| taken.get(id).is_none_or(|other| other == wish);
            let id = (0..).map(|more| wish.id(&format!("{salt}/{more}"))).find(is_free).unwrap_or_default();
            if taken.insert(id.clone(), wish.clone()).is_none() {
                self.lines.last_mut().into_iter().filter(|it| !it.ends_with(['\n', '\r'])).for_each(|it| *it += ending);
                let lines = wish.spell(&id).into_iter().zip(["- [ ] "].into_iter().chain(std::iter::repeat("")));
                self.lines.extend(lines.map(|(line, start)| format!("{start}{line}{ending}")));
            }
            ids.push(id);
        }
        self.reread();
        let added: HashMap<&str, &Task> = self.tasks().map(|task| (&*task.id, task)).collect();
        let unseen = || {
            let message = format!("{} ends inside a code block or a comment", self.path.display());
            Error::new(Code::BadFile, message, "close that, and add the task again")
        };
        ids.iter().map(|id| added.get(id.as_str()).copied().cloned().ok_or_else(unseen)).collect()
    }

    /// A line that was copied has its original's id too, and then the words tell which is meant. One that now
    /// asks for something else stays open.
    pub fn tick(&mut self, id: &str, wish: &TaskDraft) {
        let by_id = self.by_id.get(id).copied();
        let is_copy = |item: &Item| item.task.draft == *wish && !item.task.is_done && !item.is_stamped;
        let meant = by_id
            .filter(|at| self.items[*at].task.draft == *wish)
            .or_else(|| self.items.iter().position(is_copy))
            .or_else(|| by_id.filter(|at| self.items[*at].task.draft.is_much_like(wish)));
        if let Some(item) = meant.map(|at| &mut self.items[at]).filter(|item| !item.task.is_done) {
            self.lines[item.lines.start].replace_range(item.mark.clone(), "x");
            item.task.is_done = true;
        }
    }

    /// With the lines that are indented under it.
    pub fn remove(&mut self, id: &str) {
        if let Some(item) = self.items.iter().find(|item| item.task.id == id) {
            self.lines.drain(item.lines.clone());
            self.reread();
        }
    }
}
