//! Parses the lines of `INBOX.md` into tasks, and warns about lines that only look like tasks.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

use regex::Regex;

use super::{
    Task, TaskDraft,
    task::{has_tags, split_off_id, unparsed_tag},
};
use crate::sys::{
    markdown::{self, BlockKind},
    pattern::regex,
};

/// The start of a task: an indent, a bullet or a number, and a checkbox.
static ITEM: LazyLock<Regex> = LazyLock::new(|| regex(r"^(\s*)(?:[-*+]|\d+[.)])\s*\[(\s?|[xX])\](?:\s+|$)"));
/// An unticked checkbox after any bullet or none, including the forms that phones, word processors and typos produce.
static OPEN_BOX: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[\W\d]*?(?:[a-zA-Z][.)]\s*)?(?:[\[(（［【{][\s_]*[\])）］】}]|[☐□⬜▢])\s*\S"));
static TICKED_BOX: LazyLock<Regex> = LazyLock::new(|| regex(r"^[\W\d]*?(?:\[\s*[xX✓✔-]\s*\]|[☑☒✅])"));

/// A task and its position in the file.
pub struct Item {
    pub task: Task,
    /// The indices of the task's first line and of the lines that are indented under it.
    pub lines: Range<usize>,
    /// The byte range between the checkbox's brackets, within the first line.
    pub mark: Range<usize>,
    /// Whether the task's id is already written in its line.
    pub has_written_id: bool,
}

#[derive(Default)]
pub struct Checklist {
    pub items: Vec<Item>,
    /// Warnings about lines that are not tasks, or are only partly understood, although the user may expect otherwise.
    pub warnings: Vec<String>,
}

impl Checklist {
    pub fn parse(lines: &[String]) -> Self {
        let blocks = markdown::block_of_each_line(lines);
        let mut list = Self::default();
        let mut index = 0;
        while let Some(line) = lines.get(index) {
            // A line with an id was a task when chime last wrote the list, so its indent does not make it code.
            let block = blocks[index].filter(|block| *block != BlockKind::Indented || split_off_id(line).1.is_none());
            if block.is_none()
                && let Some(item) = Item::parse(index, lines)
            {
                index = item.lines.end;
                list.add(item, lines);
            } else {
                list.warn_if_task_like(index, line, block);
                index += 1;
            }
        }
        assign_ids(&mut list.items);
        list
    }

    fn warn(&mut self, index: usize, why: &str) {
        self.warnings.push(format!("line {} of INBOX.md {why}", index + 1));
    }

    /// Adds `item` unless its text is empty, and warns about any part of it that may not do what the user meant.
    fn add(&mut self, item: Item, lines: &[String]) {
        for index in item.lines.clone().skip(1) {
            if OPEN_BOX.is_match(&lines[index]) && has_tags(&lines[index]) {
                self.warn(index, "is indented, and so only part of the task above it");
            }
        }

        let draft = &item.task.draft;
        if !item.task.is_done
            && draft.has_target()
            && let Some(tag) = unparsed_tag(&draft.text)
        {
            let why = format!(
                "has `{tag}` as mere text; put all tags in one pair of brackets, as in (project: web, tier: strong)"
            );
            self.warn(item.lines.start, &why);
        }

        if !draft.text.trim().is_empty() {
            self.items.push(item);
        }
    }

    /// Warns about a line that is not a task, if the user probably meant it as one.
    fn warn_if_task_like(&mut self, index: usize, line: &str, block: Option<BlockKind>) {
        let has_box = OPEN_BOX.is_match(line);
        let is_tagged = has_tags(line) && !TICKED_BOX.is_match(line);
        match block {
            Some(BlockKind::Unclosed) if has_box && is_tagged => {
                self.warn(index, "is in a code block or a comment that is never closed");
            }
            Some(BlockKind::Indented) if has_box => {
                self.warn(index, "is indented by four spaces, which makes it code and no task");
            }
            // The heading that chime writes shows the tags in backticks, and must not cause a warning.
            None if has_box || (is_tagged && !line.contains("`(")) => {
                self.warn(index, "is no task, since it does not start with `- [ ] `");
            }
            _ => {}
        }
    }
}

impl Item {
    /// Parses the item that starts at index `first`. Returns `None` if that line does not start one.
    fn parse(first: usize, lines: &[String]) -> Option<Self> {
        let line = lines[first].trim_end();
        let captures = ITEM.captures(line)?;
        let prefix = captures.get(0)?;
        let mark = captures.get(2)?;
        let (text, id) = split_off_id(&line[prefix.end()..]);
        let mut draft = TaskDraft { text: text.trim().to_owned(), ..TaskDraft::default() };
        let first_line_error = draft.extract_tags();

        let body_indent = indent(line) + 2;
        let body = indented_lines(&lines[first + 1..], body_indent);
        for body_line in body {
            let body_line = body_line.trim_end();
            let margin = body_line.chars().take_while(|c| *c == ' ').count().min(body_indent);
            draft.text.push('\n');
            draft.text += &body_line[margin..];
        }
        // A long task may have been wrapped before its tags, so the indented lines are searched too.
        let tag_error = draft.extract_tags().or(first_line_error);

        let has_written_id = id.is_some();
        let is_done = !mark.as_str().trim().is_empty();
        let task = Task { id: id.unwrap_or_default(), draft, is_done, line: first + 1, tag_error };
        Some(Self { task, lines: first..first + 1 + body.len(), mark: mark.range(), has_written_id })
    }
}

/// Returns the leading lines that are blank or indented by at least `min_indent`, without trailing blank lines.
fn indented_lines(lines: &[String], min_indent: usize) -> &[String] {
    let count = lines.iter().take_while(|line| line.trim().is_empty() || indent(line) >= min_indent).count();
    let last_with_text = lines[..count].iter().rposition(|line| !line.trim().is_empty());
    &lines[..last_with_text.map_or(0, |last| last + 1)]
}

/// Returns the width of a line's indent, counting a tab as four columns.
fn indent(line: &str) -> usize {
    line.chars().take_while(|c| matches!(c, ' ' | '\t' | '\u{a0}')).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// Assigns an id to each item that has none, or that repeats the id of an earlier item.
fn assign_ids(items: &mut [Item]) {
    let mut taken = HashSet::new();
    for item in items.iter_mut().filter(|item| item.has_written_id) {
        item.has_written_id = taken.insert(item.task.id.clone());
    }

    // Without a counter for each text, identical lines would each retry every id that the earlier ones took.
    let mut next_salts = HashMap::<String, usize>::new();
    for Item { task, .. } in items.iter_mut().filter(|item| !item.has_written_id) {
        let salt = next_salts.entry(task.draft.id("")).or_default();
        loop {
            task.id = task.draft.id(&salt.to_string());
            *salt += 1;
            if taken.insert(task.id.clone()) {
                break;
            }
        }
    }
}
