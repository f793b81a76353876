//! Measures the shape of an attempt's tool calls: how varied they were, and where they took a detour.

use std::collections::BTreeMap;

use crate::{
    agent::CallReport,
    sys::{redact, words::ellipsize},
};

/// An attempt is fixated if it makes this many calls, and their entropy stays below one bit.
const MIN_FIXATED_CALLS: u32 = 10;
/// The programs that only look around, so that neither their failure nor their success is part of a detour.
const LOOKING_PROGRAMS: [&str; 13] =
    ["ls", "cat", "grep", "rg", "find", "head", "tail", "sed", "git", "which", "pwd", "echo", "wc"];
const MAX_DETOURS: usize = 5;

fn argument<'a>(call: &'a CallReport, key: &str) -> Option<&'a str> {
    call.arguments.get(key)?.as_str()
}

/// Returns the first words of a call's command, which say what it runs but not on what.
fn command_start(call: &CallReport) -> Option<String> {
    let line = argument(call, "command").filter(|_| call.name == "shell")?;
    let line = line.split_once("&&").filter(|(first, _)| first.starts_with("cd ")).map_or(line, |(_, rest)| rest);
    let is_plain = |word: &&str| !word.contains(['/', '"', '\'', '|', '>', '&', ';']);
    let mut words = line.split_whitespace().skip_while(|word| word.contains('='));
    let words: Vec<&str> = words.next().into_iter().chain(words.take(2).take_while(is_plain)).collect();
    Some(ellipsize(&redact::urls(&words.join(" ")), 80))
}

/// Returns the Shannon entropy of the calls, in bits. Calls are alike if they have the same tool and the same subject,
/// so that reading ten files, or doing everything in the shell, is varied work.
pub fn entropy(calls: &[CallReport]) -> f64 {
    let mut counts: BTreeMap<(&str, Option<&str>), f64> = BTreeMap::new();
    for call in calls {
        let subject =
            ["command", "pattern", "query", "url", "path", "name"].into_iter().find_map(|key| argument(call, key));
        *counts.entry((&call.name, subject)).or_default() += 1.0;
    }
    let shares = counts.values().map(|count| count / calls.len() as f64);
    let bits = shares.fold(0.0, |sum, share| sum + share * (1.0 / share).log2());
    (bits * 100.0).round() / 100.0
}

pub fn is_fixated(call_count: u32, entropy: f64) -> bool {
    call_count >= MIN_FIXATED_CALLS && entropy < 1.0
}

/// Describes each command that failed and was followed by another that worked. One that is followed by an edit is left
/// out, as that is how tests are meant to be used.
pub fn detours(calls: &[CallReport]) -> Vec<String> {
    let mut found = Vec::new();
    let mut failed: Option<String> = None;
    for call in calls {
        if matches!(&*call.name, "file_write" | "file_replace" | "file_insert") {
            failed = None;
        }
        let only_looks =
            |start: &String| start.split(' ').next().is_some_and(|program| LOOKING_PROGRAMS.contains(&program));
        let Some(start) = command_start(call).filter(|start| !only_looks(start)) else { continue };
        if !call.ok {
            failed.get_or_insert(start);
        } else if let Some(first) = failed.take().filter(|first| *first != start) {
            found.push(format!("`{first}` fails, and then a command that starts with `{start}` works"));
        }
    }
    found.dedup();
    found.truncate(MAX_DETOURS);
    found
}
