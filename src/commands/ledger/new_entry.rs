//! Seals and prints a new entry for `ledger propose` and `ledger review`, and parses their flags as cw does.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Caller, Context, Page, Render},
    commands::text_args,
    config::AGENT,
    error::Result,
    exchange::ledger::{EntryContent, SealedEntry, trim},
    sys::{clock::Time, env, shell},
};

/// The sealed entry.
#[derive(Serialize, JsonSchema)]
pub struct Report(SealedEntry);

impl Report {
    /// Seals an entry, and saves it in `out` if that is given. Writing under another's name needs permission.
    pub fn seal(
        from: Option<String>,
        to: String,
        content: EntryContent,
        out: Option<&Path>,
        cx: &Context,
    ) -> Result<Self> {
        if let Some(author) = from.as_ref().filter(|author| *author != cx.author) {
            let verb = if matches!(content, EntryContent::Review { .. }) { "review" } else { "propose" };
            let manual_command = format!("chime ledger {verb} --from {} …", shell::quote(author));
            cx.authorize(Action::Impersonate, &format!("write as `{author}`"), &manual_command)?;
        }

        // Warn if the user has an agent name that this entry does not use. That agent's later review, under its own
        // name, would look like someone else's.
        if from.is_none()
            && cx.caller == Caller::User
            && let Some(agent) = env::text(AGENT.variable)
            && agent != cx.author
        {
            cx.events.warn(&format!("this entry is from `{}`; give --from to write as `{agent}`", cx.author));
        }

        let from = from.unwrap_or_else(|| cx.author.to_owned());
        let entry = SealedEntry::new(from, to, content, Time::now()?.format_millis())?;
        if let Some(folder) = out {
            entry.save(&cx.resolve(folder)?)?;
        }
        Ok(Self(entry))
    }
}

impl Render for Report {
    const IS_DOCUMENT: bool = true;

    fn text(&self, page: &mut Page) {
        page.json(self);
    }
}

/// Parses a flag's value, which is trimmed and must not be empty.
pub fn parse_label(text: &str) -> Result<String, &'static str> {
    let text = text_args::parse(text)?;
    match trim(&text) {
        "" => Err("it must not be empty"),
        label => Ok(label.to_owned()),
    }
}

/// Returns the items of a list flag. As in cw, a flag that is given once is split at commas, and a repeated flag is
/// not.
pub fn list_items(values: &[String]) -> Vec<String> {
    match values {
        [only] => trimmed_items(only.split(',')),
        _ => trimmed_items(values.iter().map(String::as_str)),
    }
}

/// Trims each item, and drops the empty ones.
pub fn trimmed_items<'a>(values: impl Iterator<Item = &'a str>) -> Vec<String> {
    values.map(trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
