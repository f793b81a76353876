//! `INBOX.md`, a checklist that people edit at any time. It is read afresh for each change, which touches only its lines.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    path::PathBuf,
    sync::LazyLock,
};

use regex::Regex;

use super::{
    Task, Wish,
    task::{has_tags, without_id},
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    projects::Registry,
    sys::{cancel::Cancel, paths, store::Locked, text},
};

const HEADING: &str = "# Inbox\n\nThe tasks of `chime run`. End each with `(project: NAME)` or `(research)`.\n\n";
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\s*)(?:[-*+]|\d+[.)])\s*\[(\s?|[xX])\](?:\s+|$)").expect("a test uses it"));

pub struct Inbox {
    pub path: PathBuf,
    /// Each with its ending.
    lines: Vec<String>,
    items: Vec<Item>,
    /// Where a code block or a comment starts that has no end.
    unclosed: Option<usize>,
}

struct Item {
    task: Task,
    lines: Range<usize>,
    /// What is between its brackets.
    mark: Range<usize>,
    is_stamped: bool,
}

impl Inbox {
    pub fn read(settings: &Settings) -> Result<Self> {
        let path = super::file("INBOX.md", settings)?;
        let mut inbox = text::read(&path).map(|text| Self::of(path, &text.unwrap_or_default()))?;
        // A damaged registry is told of where it is needed.
        if let (Ok(registry), home) = (Registry::read(settings), settings.home()?) {
            for Item { task, .. } in
                inbox.items.iter_mut().filter(|item| !item.task.is_done && item.task.slip.is_none())
            {
                let is_unknown = |name: &&String| {
                    registry.position(name).is_err() && !paths::resolve(name.as_ref(), home, Some(home)).exists()
                };
                task.slip = task
                    .wish
                    .project
                    .as_ref()
                    .filter(is_unknown)
                    .map(|it| format!("no project or folder is called `{it}`"));
            }
        }
        Ok(inbox)
    }

    /// It also writes each open task's id into its line, so that the id outlasts a change of its words.
    pub fn change<T>(settings: &Settings, cancel: &Cancel, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let path = super::file("INBOX.md", settings)?;
        let lock = Locked::acquire(&path, cancel)?;
        let saved = text::read_saved(&path, text::MAX_FILE_BYTES)?.unwrap_or_default();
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
        let (items, unclosed) = items(&lines);
        Self { path, lines, items, unclosed }
    }

    fn reread(&mut self) {
        (self.items, self.unclosed) = items(&self.lines);
    }

    fn stamp(&mut self) {
        for item in self.items.iter().filter(|item| !item.is_stamped && !item.task.is_done) {
            let line = &mut self.lines[item.lines.start];
            let (content, ending) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
            *line = format!("{} <!-- {} -->{ending}", without_id(content).0.trim_end(), item.task.id);
        }
    }

    /// About open boxes with tags that are no tasks, though their writer may think so.
    pub fn remarks(&self) -> Vec<String> {
        let looks_like_task = |at: &usize| {
            let line = &self.lines[*at];
            ITEM.captures(line).is_some_and(|it| it[2].trim().is_empty()) && has_tags(line)
        };
        let nested = self.items.iter().flat_map(|item| item.lines.clone().skip(1)).filter(looks_like_task);
        let nested = nested.map(|at| (at, "is indented, and so only part of the task above it"));
        let hidden = self.unclosed.and_then(|start| (start..self.lines.len()).find(looks_like_task));
        let hidden = hidden.map(|at| (at, "is in a code block or a comment that is never closed, as is all below it"));
        nested.chain(hidden).map(|(at, why)| format!("line {} of INBOX.md {why}", at + 1)).collect()
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.items.iter().map(|item| &item.task)
    }

    pub fn open_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks().filter(|task| !task.is_done)
    }

    pub fn get(&self, id: &str) -> Option<&Task> {
        self.tasks().find(|task| task.id == id)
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
    pub fn add(&mut self, wishes: &[Wish], salt: &str) -> Result<Vec<Task>> {
        let ending = if self.lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let mut taken: HashMap<String, Wish> = self.tasks().map(|task| (task.id.clone(), task.wish.clone())).collect();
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
    pub fn tick(&mut self, id: &str, wish: &Wish) {
        let has_words = |item: &&Item| item.task.wish == *wish && !item.task.is_done;
        let by_id = self.items.iter().find(|item| item.task.id == id);
        let copy = self.items.iter().filter(has_words).find(|item| !item.is_stamped);
        if let Some(item) =
            by_id.filter(|item| item.task.wish == *wish).or(copy).or(by_id.filter(|it| it.task.wish.is_much_like(wish)))
        {
            if !item.task.is_done {
                self.lines[item.lines.start].replace_range(item.mark.clone(), "x");
            }
            self.reread();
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

fn indent(line: &str) -> usize {
    line.chars().take_while(|c| matches!(c, ' ' | '\t' | '\u{a0}')).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// Without those in a code block or a comment, and with the start of one that has no end.
fn items(lines: &[String]) -> (Vec<Item>, Option<usize>) {
    let (mut found, mut at, mut closer, mut opened) = (Vec::new(), 0, None::<&str>, 0);
    while let Some(line) = lines.get(at).map(|line| line.trim_end()) {
        let (start, first) = (line.trim_start(), at);
        at += 1;
        opened = if closer.is_none() { first } else { opened };
        if let Some(mark) = closer {
            let is_closed = if mark == "-->" { start.contains(mark) } else { start.starts_with(mark) };
            closer = closer.filter(|_| !is_closed);
        } else if start.starts_with("<!--") {
            closer = Some("-->").filter(|mark| !start.contains(mark));
        } else if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| start.starts_with(fence)) {
            closer = Some(fence).filter(|fence| !start.trim_start_matches(['`', '~']).contains(fence));
        } else if let Some((whole, mark)) = ITEM.captures(line).and_then(|it| it.get(0).zip(it.get(2))) {
            let is_under = |other: &&String| other.trim().is_empty() || indent(other) >= indent(line) + 2;
            let under = &lines[at..][..lines[at..].iter().take_while(is_under).count()];
            let under = &under[..under.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1)];
            at += under.len();
            let (text, id) = without_id(&line[whole.end()..]);
            let mut wish = Wish { text: text.trim().to_owned(), ..Wish::default() };
            let slip = wish.take_tags();
            for more in under.iter().map(|more| more.trim_end()) {
                let margin = more.chars().take_while(|c| *c == ' ').count().min(indent(line) + 2);
                wish.text = format!("{}\n{}", wish.text, &more[margin..]);
            }
            // A long task may have been wrapped before its tags.
            let slip = wish.take_tags().or(slip);
            if !wish.text.trim().is_empty() {
                let (is_done, is_stamped) = (!mark.as_str().trim().is_empty(), id.is_some());
                let task = Task { id: id.unwrap_or_default(), wish, is_done, line: first + 1, slip };
                found.push(Item { task, lines: first..at, mark: mark.range(), is_stamped });
            }
        }
    }
    (with_ids(found), closer.map(|_| opened))
}

fn with_ids(mut items: Vec<Item>) -> Vec<Item> {
    let mut taken = HashSet::new();
    for item in items.iter_mut().filter(|item| item.is_stamped) {
        item.is_stamped = taken.insert(item.task.id.clone());
    }
    // Equal lines would each try every id that the earlier ones took.
    let mut tried = HashMap::<String, usize>::new();
    for Item { task, .. } in items.iter_mut().filter(|item| !item.is_stamped) {
        let salt = tried.entry(task.wish.id("")).or_default();
        loop {
            (task.id, *salt) = (task.wish.id(&salt.to_string()), *salt + 1);
            if taken.insert(task.id.clone()) {
                break;
            }
        }
    }
    items
}
