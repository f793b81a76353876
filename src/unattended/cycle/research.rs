//! Makes one attempt at a research task, which produces a wiki note with its sources.

use std::{collections::BTreeSet, sync::LazyLock};

use regex::Regex;

use super::{
    author::{AgentEnvironment, AttemptError, Author},
    witness,
    witness_choice::Witness,
};
use crate::{
    agent::TurnReport,
    capability::Context,
    search::notes,
    sys::{clock::Time, random, redact, text::escape_unprintable, words},
    unattended::tasks::{attempt::Failure, result::TaskOutput, wiki_index},
};

const TOOLS: &[&str] = &["wiki_search", "wiki_show", "memory_search", "web_search", "web_fetch", "mutations_propose"];
const INSTRUCTIONS: &str = "\n\nYou work unattended, so nobody can answer a question or grant a host. Your last message \
becomes a page of the person's wiki, so write it in Markdown, whole in itself, with the addresses of its sources.";
/// The most characters of the wiki's index that are shown to the model.
const MAX_INDEX_CHARS: usize = 8000;
static URL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"https?://[^\s<>()\[\]"'`]+"#).expect("a test uses it"));

/// Has the `researcher` agent answer the task, and returns its answer as a note. Fails if the note is empty, has no
/// sources, or is not approved by each of `witnesses`.
pub fn attempt(author: &mut Author, witnesses: &[Witness], cx: &Context) -> Result<TaskOutput, AttemptError> {
    let task = author.task;
    let researcher = author.offer.agent_prompt("researcher", cx)?;
    let environment = AgentEnvironment::without_project(TOOLS, cx)?;
    let hosts = environment.rights.named_hosts.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let facts = [
        format!("web_fetch can reach: {}.", if hosts.is_empty() { "no host" } else { &hosts }),
        words::ellipsize(wiki_index::read(cx.settings)?.trim(), MAX_INDEX_CHARS),
    ];
    let turn = author.run_turn(&environment, format!("\n\n{researcher}{INSTRUCTIONS}"), &facts, cx)?;

    let (name, text) = note(&task.draft.title(), &format!("the task {}", task.id), &turn)?;
    witness::review_note(witnesses, &text, &turn.model, author, cx)?;
    author.result.verification.witnesses.clone_from(&author.attempt.witnesses);
    Ok(TaskOutput::Note { name, text })
}

/// Returns the name and the text of the wiki page that holds a turn's answer. `purpose` says what it was written for.
pub fn note(title: &str, purpose: &str, turn: &TurnReport) -> Result<(String, String), AttemptError> {
    let body = turn.text.trim();
    if body.is_empty() {
        return Err(AttemptError::new(Failure::NoAnswer, "the model wrote no note"));
    }
    let sources = sources(turn);
    if sources.is_empty() {
        let why = "the note has no source: no page was read, and no address given";
        return Err(AttemptError::new(Failure::NoSources, why));
    }

    let title = escape_unprintable(title).into_owned();
    let time = Time::now()?.format_seconds();
    let stem = words::ellipsize(&notes::slug(&title.replace('/', " ")), 40).replace('…', "");
    let sources: String = sources.iter().map(|source| format!("- {source}\n")).collect();
    let text = format!(
        "# {title}\n\n{body}\n\n## Sources\n\n{sources}\nWritten by {} for {purpose} on {time}. No person has checked it.\n",
        turn.model
    );
    Ok((notes::slug(&format!("research/{stem} {}", &random::token()?[..6])), text))
}

/// Lists the pages that chime saw the model read, followed by the URLs that the model only cites.
fn sources(turn: &TurnReport) -> Vec<String> {
    let wiki_pages = successful_arguments(turn, "wiki_show", "name");
    let fetched = successful_arguments(turn, "web_fetch", "url");
    let only_cited: BTreeSet<&str> = URL
        .find_iter(&turn.text)
        .map(|url| url.as_str().trim_end_matches(['.', ',', ';', ':']))
        .filter(|url| !fetched.contains(url))
        .collect();

    let mut sources: Vec<String> = wiki_pages.iter().map(|page| format!("wiki: {page}")).collect();
    sources.extend(fetched.iter().map(ToString::to_string));
    sources.extend(only_cited.iter().map(|url| format!("{url} (cited, and not opened)")));
    sources.iter().map(|source| escape_unprintable(&redact::urls(source)).into_owned()).collect()
}

/// Returns the values that `argument` had in the turn's successful calls of `tool`.
fn successful_arguments<'a>(turn: &'a TurnReport, tool: &str, argument: &str) -> BTreeSet<&'a str> {
    let calls = turn.tool_calls.iter().filter(|call| call.name == tool && call.ok);
    calls.filter_map(|call| call.arguments.get(argument)?.as_str()).collect()
}
