//! What `propose` and `review` share: cw's reading of their flags, and the entry that they print.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Caller, Context, Page, Render},
    commands::text_args,
    config::AGENT,
    error::Result,
    exchange::ledger::{Content, Sealed, trim},
    sys::{clock::Time, env, shell},
};

/// The sealed entry.
#[derive(Serialize, JsonSchema)]
pub struct Report(Sealed);

impl Report {
    pub fn seal(from: Option<String>, to: String, content: Content, out: Option<&Path>, cx: &Context) -> Result<Self> {
        if let Some(author) = from.as_ref().filter(|author| *author != cx.author) {
            let verb = if matches!(content, Content::Review { .. }) { "review" } else { "propose" };
            let by_hand = format!("chime ledger {verb} --from {} …", shell::quote(author));
            cx.authorize(Action::Impersonate, &format!("write as `{author}`"), &by_hand)?;
        }
        // The same agent's review under its own name would pass for someone else's.
        let agent = env::text(AGENT.variable).filter(|_| from.is_none() && cx.caller == Caller::Person);
        if let Some(agent) = agent.filter(|agent| agent != cx.author) {
            cx.events.warn(&format!("this entry is from `{}`; give --from to write as `{agent}`", cx.author));
        }
        let entry = Sealed::new(from.unwrap_or_else(|| cx.author.to_owned()), to, content, Time::now()?.with_millis())?;
        out.map(|folder| entry.save(&cx.resolve(folder)?)).transpose()?;
        Ok(Self(entry))
    }
}

impl Render for Report {
    const IS_DOCUMENT: bool = true;

    fn text(&self, page: &mut Page) {
        page.json(self);
    }
}

pub fn parse_label(text: &str) -> Result<String, &'static str> {
    Some(trim(&text_args::parse(text)?).to_owned()).filter(|text| !text.is_empty()).ok_or("it must not be empty")
}

/// As in cw, a flag that is given once is split at commas, and one that is repeated is not.
pub fn items(values: &[String]) -> Vec<String> {
    match values {
        [only] => tidy(only.split(',')),
        _ => tidy(values.iter().map(String::as_str)),
    }
}

pub fn tidy<'a>(items: impl Iterator<Item = &'a str>) -> Vec<String> {
    items.map(trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
