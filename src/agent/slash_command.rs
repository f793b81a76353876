//! Builds the outcomes that the slash commands of `chime chat` and `chime code` show.

use std::ffi::OsString;

use serde::Serialize;

use crate::{
    capability::{Context, Line, Outcome, Page, Render, Styled, Verdict, usage_error},
    error::Result,
};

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
        self.lines.iter().cloned().for_each(|line| page.line(line));
    }
}

pub fn notice(lines: impl IntoIterator<Item = impl Into<Line>>) -> Outcome {
    Outcome::of(Ok(Notice { lines: lines.into_iter().map(Into::into).collect(), is_refusal: false }))
}

pub fn refusal(text: &str) -> Outcome {
    Outcome::of(Ok(Notice { lines: vec![text.plain()], is_refusal: true }))
}

pub fn command(words: &[&str], cx: &Context) -> Result<Outcome> {
    let words: Vec<OsString> = ["chime"].iter().chain(words).map(OsString::from).collect();
    Ok(cx.catalog.dispatch(&cx.catalog.parse(&words).map_err(|cause| usage_error(&cause))?, cx))
}
