//! Keeps what the latest turn's blocks left out, until Ctrl-O prints it.

use std::collections::VecDeque;

use super::{command_log::CommandLog, diff::Diff, scrollback::Scrollback};
use crate::{
    capability::{Line, Styled},
    sys::words::count,
};

/// The most that is kept. The oldest parts go first, and the newest always stays.
const MAX_BYTES: usize = 16 << 20;

pub enum Content {
    Thinking(String),
    Text(String),
    Output(CommandLog),
    Diff(Diff),
}

impl Content {
    fn size(&self) -> usize {
        match self {
            Self::Thinking(text) | Self::Text(text) => text.len(),
            Self::Output(log) => log.size(),
            Self::Diff(diff) => diff.size(),
        }
    }
}

#[derive(Default)]
pub struct Folded {
    /// Each part, with the heading of its block.
    parts: VecDeque<(Line, Content)>,
    bytes: usize,
    dropped_parts: usize,
    /// Whether the parts are an earlier turn's, and so make way for the next one.
    is_stale: bool,
}

/// Returns the row that stands for `what`, such as "12 more lines".
pub fn hint(what: &str) -> Line {
    format!("  … {what} (Ctrl-O)").faint()
}

impl Folded {
    pub fn start_turn(&mut self) {
        self.is_stale = true;
    }

    pub fn add(&mut self, heading: Line, content: Content) {
        if self.is_stale {
            *self = Self::default();
        }
        self.bytes += content.size();
        while self.bytes > MAX_BYTES
            && let Some((_, oldest)) = self.parts.pop_front()
        {
            self.bytes -= oldest.size();
            self.dropped_parts += 1;
        }
        self.parts.push_back((heading, content));
    }

    /// Prints every part whole, and forgets it. Returns whether there was any.
    pub fn unfold(&mut self, out: &mut Scrollback) -> bool {
        let Self { parts, dropped_parts, .. } = std::mem::take(self);
        if dropped_parts > 0 {
            out.block([format!("{} were too large to keep.", count(dropped_parts, "earlier block")).warn()]);
        }
        for (heading, content) in &parts {
            out.block(heading.wrapped(out.width));
            match content {
                Content::Thinking(text) => out.lines(thinking_rows(text, out.width)),
                Content::Text(text) => out.lines(text.lines().map(|line| "  ".plain() + line.replace('\t', "    "))),
                Content::Output(log) => print_output(log, out),
                Content::Diff(diff) => out.lines(diff.rows(usize::MAX, usize::MAX, &out.theme, out.width)),
            }
        }
        !parts.is_empty()
    }
}

pub fn print_output(log: &CommandLog, out: &mut Scrollback) {
    if log.dropped_lines > 0 {
        out.lines(
            [format!("  The output was too long to keep its first {}.", count(log.dropped_lines, "line")).warn()],
        );
    }
    match log.lines() {
        Ok(lines) => out.lines(lines.iter().map(|line| format!("  {line}").plain())),
        Err(cause) => out.lines([format!("  The output cannot be read back: {cause}").warn()]),
    }
}

pub fn thinking_rows(text: &str, width: usize) -> Vec<Line> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let to_rows =
        |line: &str| line.replace('\t', "    ").faint().with(owo_colors::Effect::Italic).hanging("  ".plain(), width);
    lines.flat_map(to_rows).collect()
}
