//! Lays out a git diff for a page: by file, with line numbers, and with its code highlighted.

use serde::Serialize;

use crate::{
    capability::{Highlighter, Styled, TextRole},
    sys::text::escape_invisible,
};

/// The most lines that are highlighted, which is slow.
const MAX_HIGHLIGHTED_LINES: usize = 2000;
/// The most lines that are shown of all files, and of one, so that a large lockfile hides no other.
const MAX_LINES: usize = 20_000;
const MAX_FILE_LINES: usize = 2000;

#[derive(Default, Serialize)]
pub struct Diff {
    files: Vec<File>,
}

#[derive(Default, Serialize)]
struct File {
    name: String,
    added: usize,
    removed: usize,
    rows: Vec<Row>,
    lines_left_out: usize,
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
        let mut diff = Self::default();
        let mut shown = 0;
        let mut hunk = None;
        let mut is_binary = false;
        for line in text.split_terminator('\n') {
            if let Some(paths) = line.strip_prefix("diff --git ") {
                diff.files.push(File { name: file_name(paths), ..File::default() });
                hunk = None;
                is_binary = false;
                continue;
            }
            let Some(file) = diff.files.last_mut().filter(|_| !is_binary) else { continue };
            shown += usize::from(file.lines_left_out == 0);
            if hunk.is_some() && (shown > MAX_LINES || file.rows.len() >= MAX_FILE_LINES) {
                file.count(line);
                file.lines_left_out += 1;
            } else if let Some(numbers) = hunk_start(line) {
                let highlighter = (shown < MAX_HIGHLIGHTED_LINES).then(|| Highlighter::for_file(&file.name)).flatten();
                hunk = Some(Hunk { numbers, highlighter });
                file.add_note(line);
            } else if let Some(hunk) = &mut hunk {
                hunk.highlighter.take_if(|_| shown >= MAX_HIGHLIGHTED_LINES);
                file.count(line);
                file.add_line(line, hunk);
            } else if !["index ", "--- ", "+++ "].iter().any(|start| line.starts_with(start)) {
                is_binary = line == "GIT binary patch";
                file.add_note(
                    &line
                        .replace("mode 120000", "mode 120000, a symbolic link")
                        .replace("GIT binary patch", "binary content"),
                );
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
    fn count(&mut self, line: &str) {
        self.added += usize::from(line.starts_with('+'));
        self.removed += usize::from(line.starts_with('-'));
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_file_is_counted_whole_and_hides_no_other() {
        let file = |name, lines| format!("diff --git a/{name} b/{name}\n@@ -0,0 +1 @@\n{}", "+x\n".repeat(lines));
        let files = Diff::parse(&(file("big", 40_000) + &file("small", 1))).files;
        let counts: Vec<_> =
            files.iter().map(|file| (&*file.name, file.added, file.rows.len() + file.lines_left_out)).collect();
        assert_eq!(counts, [("big", 40_000, 40_001), ("small", 1, 2)]);
        assert_eq!(files[1].lines_left_out, 0);
    }
}
