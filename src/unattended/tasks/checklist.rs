//! Finds the tasks in the lines of `INBOX.md`, and the lines that only look like tasks.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

use regex::Regex;

use super::{
    Task, TaskDraft,
    task::{has_tags, unread_tag, without_id},
};
use crate::sys::markdown::{self, Block};

static ITEM: LazyLock<Regex> = LazyLock::new(|| regex(r"^(\s*)(?:[-*+]|\d+[.)])\s*\[(\s?|[xX])\](?:\s+|$)"));
/// An open box after any bullet or none, as a phone, a word processor or haste writes it.
static OPEN_BOX: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[\W\d]*?(?:[a-zA-Z][.)]\s*)?(?:[\[(（［【{][\s_]*[\])）］】}]|[☐□⬜▢])\s*\S"));
static TICKED_BOX: LazyLock<Regex> = LazyLock::new(|| regex(r"^[\W\d]*?(?:\[\s*[xX✓✔-]\s*\]|[☑☒✅])"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a test uses each pattern")
}

pub struct Item {
    pub task: Task,
    pub lines: Range<usize>,
    /// What is between its brackets.
    pub mark: Range<usize>,
    /// Its id is written in its line.
    pub is_stamped: bool,
}

#[derive(Default)]
pub struct Checklist {
    pub items: Vec<Item>,
    /// Warnings of lines that are no tasks, or not wholly obeyed, though their writer may think so.
    pub remarks: Vec<String>,
}

impl Checklist {
    pub fn parse(lines: &[String]) -> Self {
        let blocks = markdown::blocks(lines);
        let mut list = Self::default();
        let mut at = 0;
        while let Some(line) = lines.get(at) {
            // A box with an id was a task when chime last wrote the list, so its indent does not make it an example.
            let block = blocks[at].filter(|block| *block != Block::Indented || without_id(line).1.is_none());
            match block.is_none().then(|| Item::at(at, lines)).flatten() {
                Some(item) => {
                    at = item.lines.end;
                    list.add(item, lines);
                }
                None => {
                    list.remark_on_other_line(at, line, block);
                    at += 1;
                }
            }
        }
        give_ids(&mut list.items);
        list
    }

    fn remark(&mut self, at: usize, why: &str) {
        self.remarks.push(format!("line {} of INBOX.md {why}", at + 1));
    }

    fn add(&mut self, item: Item, lines: &[String]) {
        for at in item.lines.clone().skip(1).filter(|at| OPEN_BOX.is_match(&lines[*at]) && has_tags(&lines[*at])) {
            self.remark(at, "is indented, and so only part of the task above it");
        }
        if let Some(tag) =
            unread_tag(&item.task.draft.text).filter(|_| !item.task.is_done && item.task.draft.has_place())
        {
            self.remark(
                item.lines.start,
                &format!(
                    "has `{tag}` as mere text; put all tags in one pair of brackets, as in (project: web, tier: strong)"
                ),
            );
        }
        if !item.task.draft.text.trim().is_empty() {
            self.items.push(item);
        }
    }

    fn remark_on_other_line(&mut self, at: usize, line: &str, block: Option<Block>) {
        let has_box = OPEN_BOX.is_match(line);
        let is_tagged = has_tags(line) && !TICKED_BOX.is_match(line);
        match block {
            Some(Block::Unclosed) if has_box && is_tagged => {
                self.remark(at, "is in a code block or a comment that is never closed");
            }
            Some(Block::Indented) if has_box => {
                self.remark(at, "is indented by four spaces, which makes it code and no task")
            }
            // The heading that chime writes names the tags in backticks.
            None if has_box || (is_tagged && !line.contains("`(")) => {
                self.remark(at, "is no task, since it does not start with `- [ ] `");
            }
            _ => {}
        }
    }
}

impl Item {
    /// The item that starts at this line, if one does.
    fn at(first: usize, lines: &[String]) -> Option<Self> {
        let line = lines[first].trim_end();
        let found = ITEM.captures(line)?;
        let (whole, mark) = found.get(0).zip(found.get(2))?;
        let is_under = |other: &&String| other.trim().is_empty() || indent(other) >= indent(line) + 2;
        let under = &lines[first + 1..][..lines[first + 1..].iter().take_while(is_under).count()];
        let under = &under[..under.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1)];
        let (text, id) = without_id(&line[whole.end()..]);
        let mut wish = TaskDraft { text: text.trim().to_owned(), ..TaskDraft::default() };
        let slip = wish.take_tags();
        for more in under.iter().map(|more| more.trim_end()) {
            let margin = more.chars().take_while(|c| *c == ' ').count().min(indent(line) + 2);
            wish.text.push('\n');
            wish.text += &more[margin..];
        }
        // A long task may have been wrapped before its tags.
        let slip = wish.take_tags().or(slip);
        let is_stamped = id.is_some();
        let is_done = !mark.as_str().trim().is_empty();
        let task = Task { id: id.unwrap_or_default(), draft: wish, is_done, line: first + 1, slip };
        Some(Self { task, lines: first..first + 1 + under.len(), mark: mark.range(), is_stamped })
    }
}

fn indent(line: &str) -> usize {
    line.chars().take_while(|c| matches!(c, ' ' | '\t' | '\u{a0}')).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// Gives an id to each item that has none, or that has an earlier item's.
fn give_ids(items: &mut [Item]) {
    let mut taken = HashSet::new();
    for item in items.iter_mut().filter(|item| item.is_stamped) {
        item.is_stamped = taken.insert(item.task.id.clone());
    }
    // Equal lines would each try every id that the earlier ones took.
    let mut tried = HashMap::<String, usize>::new();
    for Item { task, .. } in items.iter_mut().filter(|item| !item.is_stamped) {
        let salt = tried.entry(task.draft.id("")).or_default();
        loop {
            task.id = task.draft.id(&salt.to_string());
            *salt += 1;
            if taken.insert(task.id.clone()) {
                break;
            }
        }
    }
}
