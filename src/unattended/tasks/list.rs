//! Reads and edits the task list, `INBOX.md`.
//!
//! The user may edit the file at any time, so every change reads it again and rewrites only the lines concerned.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{
    Task, TaskDraft,
    checklist::{Checklist, Item},
    task::split_off_id,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    project::Registry,
    sys::{cancel::Cancel, clock, file_stamp::FileStamp, notes_file::NotesFile, paths, store::LockedFile, text},
};

const HEADING: &str = "# Inbox\n\nThe tasks of `chime run`. End each with `(project: NAME)` or `(research)`.\n\n";

/// The contents of `INBOX.md`, as lines and as parsed tasks.
pub struct TaskList {
    pub path: PathBuf,
    /// The file's lines, each with its line ending.
    lines: Vec<String>,
    items: Vec<Item>,
    /// The index in `items` of each task id.
    by_id: HashMap<String, usize>,
    warnings: Vec<String>,
    /// The file's stamp when it was read. It is `None` unless any later change is certain to alter the stamp.
    stamp: Option<FileStamp>,
}

impl TaskList {
    /// Reads the list without locking it, and marks each open task whose project does not exist.
    pub fn read(settings: &Settings) -> Result<Self> {
        let path = super::file("INBOX.md", settings)?;
        let now_ns = clock::system_time_ns();
        let stamp = current_stamp(&path).filter(|stamp| stamp.is_older_than(now_ns));
        let file = NotesFile::read(&path)?.unwrap_or_default();
        let mut list = Self { stamp, ..Self::parse(path, &file.text) };

        let home = settings.home()?;
        // A damaged registry is ignored here, and reported by the code that needs it.
        if let Ok(registry) = Registry::read(settings) {
            list.mark_unknown_projects(&registry, home);
        }
        Ok(list)
    }

    fn mark_unknown_projects(&mut self, registry: &Registry, home: &Path) {
        for Item { task, .. } in &mut self.items {
            if task.is_done || task.tag_error.is_some() {
                continue;
            }
            let Some(name) = &task.draft.project else { continue };
            if registry.row_named(name).is_none() && !paths::resolve(name.as_ref(), home, Some(home)).exists() {
                task.tag_error = Some(format!("no project or folder is called `{name}`"));
            }
        }
    }

    /// Reads the list again, unless it is known not to have changed.
    pub fn refresh(&mut self, settings: &Settings) -> Result<()> {
        if self.stamp.is_none() || self.stamp != current_stamp(&self.path) {
            *self = Self::read(settings)?;
        }
        Ok(())
    }

    /// Locks and reads the list, applies `change`, and saves the result if it differs.
    ///
    /// Each open task's id is also written into its line, so that the id survives a rewording.
    pub fn edit<T>(settings: &Settings, cancel: &Cancel, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let path = super::file("INBOX.md", settings)?;
        let lock = LockedFile::acquire(&path, cancel)?;
        let file = NotesFile::read(&path)?.unwrap_or_default();
        let mut list = Self::parse(path, &file.text);
        list.write_ids();
        let value = change(&mut list)?;

        let new_text = list.lines.concat();
        if new_text == file.text {
            return Ok(value);
        }
        if new_text.len() as u64 > text::MAX_FILE_BYTES {
            return Err(Error::new(Code::Usage, "INBOX.md would be over 16 MiB", "delete its ticked lines"));
        }
        lock.write(&file.encode(&new_text))?;
        Ok(value)
    }

    fn parse(path: PathBuf, text: &str) -> Self {
        let ending = if text.contains('\n') { '\n' } else { '\r' };
        let lines = text.split_inclusive(ending).map(str::to_owned).collect();
        let mut list =
            Self { path, lines, items: Vec::new(), by_id: HashMap::new(), warnings: Vec::new(), stamp: None };
        list.reparse();
        list
    }

    /// Rebuilds the tasks and warnings from `lines`.
    fn reparse(&mut self) {
        let checklist = Checklist::parse(&self.lines);
        self.items = checklist.items;
        self.warnings = checklist.warnings;
        self.by_id = self.items.iter().enumerate().map(|(index, item)| (item.task.id.clone(), index)).collect();
    }

    /// Writes the id at the end of the first line of each open task that lacks it.
    fn write_ids(&mut self) {
        for item in self.items.iter().filter(|item| !item.has_written_id && !item.task.is_done) {
            let line = &mut self.lines[item.lines.start];
            let (content, ending) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
            *line = format!("{} <!-- {} -->{ending}", split_off_id(content).0.trim_end(), item.task.id);
        }
    }

    /// Returns warnings about lines that are not tasks, or are only partly understood.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.items.iter().map(|item| &item.task)
    }

    pub fn open_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks().filter(|task| !task.is_done)
    }

    pub fn get(&self, id: &str) -> Option<&Task> {
        self.by_id.get(id).map(|index| &self.items[*index].task)
    }

    /// Finds a task by its id, or by a prefix of the id that no other task has.
    pub fn find(&self, id_prefix: &str) -> Result<&Task> {
        let digits = id_prefix.trim().to_lowercase().trim_start_matches("t-").to_owned();
        let matches: Vec<&Task> =
            self.tasks().filter(|task| !digits.is_empty() && task.id[2..].starts_with(&digits)).collect();
        match matches[..] {
            [task] => Ok(task),
            [] => {
                let ids = self.tasks().map(|task| task.id.as_str());
                Err(Error::unknown(Code::UnknownTask, "task", id_prefix, ids, "see `chime tasks list`"))
            }
            _ => {
                Err(Error::new(Code::UnknownTask, format!("`{id_prefix}` could be several tasks"), "give the whole id"))
            }
        }
    }

    /// Appends tasks to the list, and returns them. The ids are derived from `salt`, so repeating a call with the same
    /// salt adds nothing.
    pub fn add(&mut self, drafts: &[TaskDraft], salt: &str) -> Result<Vec<Task>> {
        let mut taken: HashMap<String, TaskDraft> =
            self.tasks().map(|task| (task.id.clone(), task.draft.clone())).collect();
        let ending = self.line_ending();
        if self.lines.is_empty() && !drafts.is_empty() {
            self.lines.extend(HEADING.split_inclusive('\n').map(str::to_owned));
        }

        let mut ids = Vec::new();
        for draft in drafts {
            let is_usable = |id: &String| taken.get(id).is_none_or(|other| other == draft);
            let id = (0..).map(|counter| draft.id(&format!("{salt}/{counter}"))).find(is_usable).unwrap_or_default();
            if taken.insert(id.clone(), draft.clone()).is_none() {
                self.append_lines(draft, &id, ending);
            }
            ids.push(id);
        }

        self.reparse();
        // The parser does not see a new task if an unclosed block has swallowed its lines.
        let swallowed = || {
            let message = format!("{} ends inside a code block or a comment", self.path.display());
            Error::new(Code::BadFile, message, "close that, and add the task again")
        };
        ids.iter().map(|id| self.get(id).cloned().ok_or_else(swallowed)).collect()
    }

    fn append_lines(&mut self, draft: &TaskDraft, id: &str, ending: &str) {
        if let Some(last) = self.lines.last_mut()
            && !last.ends_with(['\n', '\r'])
        {
            last.push_str(ending);
        }
        for (index, line) in draft.to_lines(id).into_iter().enumerate() {
            let checkbox = if index == 0 { "- [ ] " } else { "" };
            self.lines.push(format!("{checkbox}{line}{ending}"));
        }
    }

    /// Ticks the task that had this `id` and `draft` when work on it began.
    ///
    /// A copied line repeats its original's id, so the text decides which line is meant. A task that has been reworded
    /// to ask for something else stays open.
    pub fn tick(&mut self, id: &str, draft: &TaskDraft) {
        let index_by_id = self.by_id.get(id).copied();
        let is_copy = |item: &Item| item.task.draft == *draft && !item.task.is_done && !item.has_written_id;
        let index = index_by_id
            .filter(|index| self.items[*index].task.draft == *draft)
            .or_else(|| self.items.iter().position(is_copy))
            .or_else(|| index_by_id.filter(|index| self.items[*index].task.draft.is_similar_to(draft)));
        let Some(index) = index else { return };

        let item = &mut self.items[index];
        if !item.task.is_done {
            self.lines[item.lines.start].replace_range(item.mark.clone(), "x");
            item.task.is_done = true;
        }
    }

    /// Unticks a task, or puts it back on the list if it has been removed.
    pub fn reopen(&mut self, id: &str, draft: &TaskDraft) {
        match self.by_id.get(id).map(|index| &self.items[*index]) {
            Some(item) => self.lines[item.lines.start].replace_range(item.mark.clone(), " "),
            None => self.append_lines(draft, id, self.line_ending()),
        }
        self.reparse();
    }

    fn line_ending(&self) -> &'static str {
        if self.lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
    }

    /// Removes a task together with the lines that are indented under it.
    pub fn remove(&mut self, id: &str) {
        if let Some(item) = self.items.iter().find(|item| item.task.id == id) {
            self.lines.drain(item.lines.clone());
            self.reparse();
        }
    }
}

fn current_stamp(path: &Path) -> Option<FileStamp> {
    path.metadata().ok().map(|metadata| FileStamp::of(&metadata))
}
