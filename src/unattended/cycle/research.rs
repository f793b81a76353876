//! One attempt at a research task, which ends in a wiki note with its sources.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;

use super::author::{AgentEnvironment, AttemptError, Author};
use crate::{
    agent::{TurnReport, definition::AgentDefinitions},
    capability::{Context, Mode},
    config::PathPolicy,
    search::notes,
    sys::{clock::Time, random, redact, text::printable, words},
    unattended::tasks::{attempt::Failure, result::TaskOutput, wiki_index},
};

const TOOLS: &[&str] = &["wiki_search", "wiki_show", "memory_search", "web_search", "web_fetch", "mutations_propose"];
const INSTRUCTIONS: &str = "\n\nYou work unattended, so nobody can answer a question or grant a host. Your last message \
becomes a page of the person's wiki, so write it in Markdown, whole in itself, with the addresses of its sources.";
const CONTENTS_CHARS: usize = 8000;
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"https?://[^\s<>()\[\]"'`]+"#).expect("a test uses it"));

pub fn make(author: &mut Author, cx: &Context) -> Result<TaskOutput, AttemptError> {
    let (task, root) = (author.task, cx.settings.empty_folder()?);
    let researcher = AgentDefinitions::load(None, cx.settings, cx.catalog)?.named("researcher")?;
    let desk = AgentEnvironment::new(PathPolicy::new(root, Vec::new(), cx.settings)?, Mode::Plan, TOOLS, "work", cx)?;
    let hosts = Vec::from_iter(desk.rights.named_hosts.iter().map(ToString::to_string)).join(", ");
    let facts = [
        format!("web_fetch can reach: {}.", if hosts.is_empty() { "no host" } else { &hosts }),
        words::shortened(wiki_index::read(cx.settings)?.trim(), CONTENTS_CHARS),
    ];
    let turn = author.work(&desk, format!("\n\n{}{INSTRUCTIONS}", researcher.prompt), &facts, cx)?;
    let (body, sources) = (turn.text.trim(), sources(&turn));
    if body.is_empty() {
        return Err(AttemptError::new(Failure::NoAnswer, "the model wrote no note"));
    } else if sources.is_empty() {
        return Err(AttemptError::new(
            Failure::NoSources,
            "the note has no source: no page was read, and no address given",
        ));
    }
    let (title, time) = (printable(&task.draft.title()).into_owned(), Time::now()?.to_the_second());
    let stem = words::shortened(&notes::slug(&title.replace('/', " ")), 40).replace('…', "");
    let sources: String = sources.iter().map(|source| format!("- {source}\n")).collect();
    Ok(TaskOutput::Note {
        name: notes::slug(&format!("research/{stem} {}", &random::token()?[..6])),
        text: format!(
            "# {title}\n\n{body}\n\n## Sources\n\n{sources}\nWritten by {} for the task {} on {time}. No person has checked it.\n",
            turn.model, task.id
        ),
    })
}

/// Those that chime saw it read, and then those that it only names.
fn sources(turn: &TurnReport) -> Vec<String> {
    let read = |tool: &str, argument: &str| {
        let calls = turn.tool_calls.iter().filter(|call| call.name == tool && call.is_yes);
        BTreeSet::from_iter(calls.filter_map(|call| call.arguments.get(argument)?.as_str()))
    };
    let (pages, fetched) = (read("wiki_show", "name"), read("web_fetch", "url"));
    let cited = ADDRESS.find_iter(&turn.text).map(|address| address.as_str().trim_end_matches(['.', ',', ';', ':']));
    let unread = BTreeSet::from_iter(cited.filter(|address| !fetched.contains(address)));
    let all = (pages.iter().map(|page| format!("wiki: {page}")))
        .chain(fetched.iter().map(ToString::to_string))
        .chain(unread.iter().map(|address| format!("{address} (cited, and not opened)")));
    all.map(|source| printable(&redact::urls(&source)).into_owned()).collect()
}
