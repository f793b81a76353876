//! Lays out a git diff for a page: by file, with line numbers, and with its code highlighted.

use serde::Serialize;

use crate::{
    capability::{Highlighter, Styled, TextRole},
    sys::text::escape_invisible,
};

/// The most lines that are highlighted, which is slow, and the most that are shown.
const MAX_HIGHLIGHTED_LINES: usize = 2000;
const MAX_LINES: usize = 20_000;

#[derive(Default, Serialize)]
pub struct Diff {
    files: Vec<File>,
    lines_left_out: usize,
}

#[derive(Default, Serialize)]
struct File {
    name: String,
    added: usize,
    removed: usize,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    kind: Kind,
    old: Option<usize>,
    new: Option<usize>,
    /// The pieces of the line, each with the name of its colour.
    pieces: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Added,
    Removed,
    Context,
    /// The head of a hunk, or a line of git's such as a change of mode.
    Note,
}

/// The hunk that is being read.
struct Hunk {
    /// The numbers of the next old line and the next new line.
    numbers: [usize; 2],
    highlighter: Option<Highlighter>,
}

impl Diff {
    pub fn parse(text: &str) -> Self {
        let mut diff = Self { lines_left_out: text.lines().count().saturating_sub(MAX_LINES), ..Self::default() };
        let (mut hunk, mut is_binary) = (None, false);
        for (index, line) in text.split_terminator('\n').take(MAX_LINES).enumerate() {
            if let Some(paths) = line.strip_prefix("diff --git ") {
                diff.files.push(File { name: file_name(paths), ..File::default() });
                (hunk, is_binary) = (None, false);
                continue;
            }
            let Some(file) = diff.files.last_mut().filter(|_| !is_binary) else { continue };
            if let Some(numbers) = hunk_start(line) {
                let highlighter = (index < MAX_HIGHLIGHTED_LINES).then(|| Highlighter::for_file(&file.name)).flatten();
                hunk = Some(Hunk { numbers, highlighter });
                file.add_note(line);
            } else if let Some(hunk) = &mut hunk {
                hunk.highlighter.take_if(|_| index >= MAX_HIGHLIGHTED_LINES);
                file.add_line(line, hunk);
            } else if !["index ", "--- ", "+++ "].iter().any(|start| line.starts_with(start)) {
                is_binary = line == "GIT binary patch";
                file.add_note(line);
            }
        }
        diff
    }
}

/// Returns the name in `a/NAME b/NAME`, or both paths as they are if they differ or are quoted.
fn file_name(paths: &str) -> String {
    let halves = paths.split_at_checked(paths.len() / 2);
    let same = halves.and_then(|(old, new)| old.strip_prefix("a/").filter(|old| new.strip_prefix(" b/") == Some(old)));
    escape_invisible(&same.unwrap_or(paths).plain().to_plain())
}

/// Returns the first old and new line numbers in a hunk's head, such as `@@ -3,7 +3,8 @@`.
fn hunk_start(line: &str) -> Option<[usize; 2]> {
    let mut ranges = line.strip_prefix("@@ -")?.split(" +");
    let mut next_start = || ranges.next()?.split([',', ' ']).next()?.parse().ok();
    Some([next_start()?, next_start()?])
}

impl File {
    fn add_note(&mut self, line: &str) {
        self.rows.push(Row { kind: Kind::Note, old: None, new: None, pieces: vec![("", line.plain().to_plain())] });
    }

    fn add_line(&mut self, line: &str, Hunk { numbers: [old, new], highlighter }: &mut Hunk) {
        let kind = match line.chars().next() {
            Some('+') => Kind::Added,
            Some('-') => Kind::Removed,
            Some(' ') => Kind::Context,
            _ => return self.add_note(line),
        };
        let take = |number: &mut usize| std::mem::replace(number, *number + 1);
        let (old, new) = ((kind != Kind::Added).then(|| take(old)), (kind != Kind::Removed).then(|| take(new)));
        self.added += usize::from(kind == Kind::Added);
        self.removed += usize::from(kind == Kind::Removed);

        let code = escape_invisible(&line[1..].trim_end_matches('\r').replace('\t', "    "));
        let styled = highlighter.as_ref().map_or_else(|| code.plain(), |highlighter| highlighter.line(&code));
        let pieces = styled.pieces().map(|(role, text)| (colour_name(role), text.to_owned())).collect();
        self.rows.push(Row { kind, old, new, pieces });
    }
}

fn colour_name(role: TextRole) -> &'static str {
    match role {
        TextRole::Keyword | TextRole::Heading => "keyword",
        TextRole::String => "string",
        TextRole::Number => "number",
        TextRole::Comment => "comment",
        TextRole::Function | TextRole::Type => "name",
        _ => "",
    }
}
