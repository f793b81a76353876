//! Provides what the slash commands of `chime chat` and `chime code` share: their help entries and their outcomes.

use std::ffi::OsString;

use serde::Serialize;

use crate::{
    capability::{Context, Line, Outcome, Page, Render, Styled, Verdict, usage_error},
    error::Result,
};

/// A slash command's entry in `/help`.
pub struct SlashCommand {
    pub name: &'static str,
    pub arguments: &'static str,
    pub about: &'static str,
}

impl SlashCommand {
    pub const fn new(name: &'static str, arguments: &'static str, about: &'static str) -> Self {
        Self { name, arguments, about }
    }
}

/// The report of a slash command that only prints text.
#[derive(Serialize)]
struct Notice {
    #[serde(skip)]
    lines: Vec<Line>,
    is_refusal: bool,
}

impl Render for Notice {
    fn verdict(&self) -> Verdict {
        (!self.is_refusal).into()
    }

    fn text(&self, page: &mut Page) {
        for line in &self.lines {
            page.line(line.clone());
        }
    }
}

/// Returns a successful outcome that prints these lines.
pub fn notice(lines: impl IntoIterator<Item = impl Into<Line>>) -> Outcome {
    Outcome::of(Ok(Notice { lines: lines.into_iter().map(Into::into).collect(), is_refusal: false }))
}

/// Returns a successful outcome that prints nothing.
pub fn empty_outcome() -> Outcome {
    notice(Vec::<Line>::new())
}

/// Returns an outcome that prints this text, and has exit code 1.
pub fn refusal(text: &str) -> Outcome {
    Outcome::of(Ok(Notice { lines: vec![text.plain()], is_refusal: true }))
}

/// Runs one of chime's own commands in this process, as if `arguments` followed `chime` on the command line.
pub fn run_chime(arguments: &[&str], cx: &Context) -> Result<Outcome> {
    let command_line: Vec<OsString> = ["chime"].iter().chain(arguments).map(OsString::from).collect();
    let parsed = cx.catalog.parse(&command_line).map_err(|cause| usage_error(&cause))?;
    Ok(cx.catalog.dispatch(&parsed, cx))
}
