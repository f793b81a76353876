//! Reports credentials, for the `secrets`, `credentials` and `secrets-history` rules.

use bstr::{BStr, ByteSlice};

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    fleet::{
        doctor::{Scope, file_facts::BinaryKind},
        fix_script::quote_bytes,
    },
    project::{
        git::{self, Repo},
        secrets::{self, Confidence, FileKind, Hit, HitKind, history::Leak, stray},
    },
    sys::{redact, shell::quote, text, words::abbreviated_list},
};

const ALLOW_ADVICE: &str = "If it is harmless, put `chime:allow` in a comment on that line.";

pub fn tracked_secrets(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let is_staged = input.options.scope == Scope::Staged;
    let mut problems = Vec::new();
    for (path, facts) in &input.scan(repo)?.files {
        let hits = one_for_each_line(&facts.hits, Confidence::Certain);
        if stray::is_secret_file(&path.to_str_lossy(), &facts.hits) {
            problems.push(secret_file(input, path.as_bstr(), &hits)?);
            continue;
        }
        let advice = if is_staged {
            format!("Move it to a variable or an ignored file, and stage the file again. {ALLOW_ADVICE}")
        } else {
            format!(
                "Replace the secret: it stays in history, and in every clone. Then read it from a variable or an ignored file. {ALLOW_ADVICE}"
            )
        };
        problems.extend(hits.iter().map(|hit| at_line(path.as_bstr(), hit, &advice)));
    }
    Ok(problems)
}

/// Reports a file that exists to hold secrets, once, with the fix that untracks it. `hits` is not empty.
fn secret_file(input: &ProbeInput, path: &BStr, hits: &[&Hit]) -> Result<Problem> {
    let mut descriptions: Vec<String> = hits.iter().map(|hit| hit.describe()).collect();
    descriptions.dedup();
    let names: Option<Vec<&String>> =
        hits.iter().map(|hit| if let HitKind::Assignment(name) = &hit.kind { Some(name) } else { None }).collect();
    let content = match names {
        Some(names) => format!("with a real-looking {}", abbreviated_list(&names)),
        None => format!("and holds {}", abbreviated_list(&descriptions)),
    };

    let (state, advice) = if input.options.scope == Scope::Staged {
        ("staged", "Keep the file out of the commit. It stays on disk.")
    } else {
        (
            "tracked",
            "Replace the secret: it stays in history, and in every clone. Then stop tracking the file, which stays on disk.",
        )
    };
    let problem = Problem::new(format!("{path} is {state}, {content}"), advice);
    Ok(problem.with_path(path).with_line(hits[0].line).with_fix(input.untrack_and_ignore(path)?))
}

pub fn possible_credentials(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let advice = format!("If it is real, replace it, and read it from a variable or an ignored file. {ALLOW_ADVICE}");
    let files = &input.scan(repo)?.files;
    let mut problems = Vec::new();
    for (path, facts) in files {
        if facts.binary_kind == Some(BinaryKind::Keystore) {
            let advice =
                "If it holds a real signing key, replace the key. Then stop tracking the file, which stays on disk.";
            let problem = Problem::new(format!("{path} is a keystore"), advice).with_path(path).with_line(1);
            problems.push(problem.with_fix(input.untrack_and_ignore(path)?));
        }
        // The finding about a file of secrets covers all that is in it.
        if !stray::is_secret_file(&path.to_str_lossy(), &facts.hits) {
            let hits = one_for_each_line(&facts.hits, Confidence::Possible);
            problems.extend(hits.iter().map(|hit| at_line(path.as_bstr(), hit, &advice)));
        }
    }

    let is_still_there = |leak: &Leak| {
        let same_file = files.binary_search_by(|(path, _)| path.as_bytes().cmp(leak.path.as_bytes()));
        same_file.is_ok_and(|index| files[index].1.hits.iter().any(|hit| hit.fingerprint == leak.hit.fingerprint))
    };
    let removed =
        input.leaks(repo)?.iter().filter(|leak| leak.hit.confidence == Confidence::Possible && !is_still_there(leak));
    problems.extend(removed.map(|leak| describe_leak(leak, repo)));

    if input.options.scope != Scope::Staged && !input.options.is_ci {
        problems.extend(tokens_in_remotes(repo));
    }
    Ok(problems)
}

pub fn in_history(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let secrets = input.leaks(repo)?.iter().filter(|leak| leak.hit.confidence == Confidence::Certain);
    Ok(secrets.map(|leak| describe_leak(leak, repo)).collect())
}

/// Returns the first hit of this confidence on each line that has no surer one.
fn one_for_each_line(hits: &[Hit], confidence: Confidence) -> Vec<&Hit> {
    let lines = hits.chunk_by(|left, right| left.line == right.line);
    let surest = lines.filter_map(|hits| hits.iter().rev().max_by_key(|hit| hit.confidence));
    surest.filter(|hit| hit.confidence == confidence).collect()
}

fn at_line(path: &BStr, hit: &Hit, advice: &str) -> Problem {
    Problem::new(format!("{path}:{} holds {}", hit.line, hit.describe()), advice).with_path(path).with_line(hit.line)
}

fn describe_leak(leak: &Leak, repo: &Repo) -> Problem {
    let Leak { path, hit, commit, is_pushed } = leak;
    let origin = commit.map_or("a tag".to_owned(), |commit| format!("commit {}", git::short_id(commit)));
    let (state, advice) = if *is_pushed {
        (
            "which was pushed",
            "Replace the secret. Rewriting the history does not take it back from those who have fetched it."
                .to_owned(),
        )
    } else {
        let advice = format!(
            "No remote-tracking branch has it. Take it out of the history before you push, as with `git -C {} rebase -i`, or replace it.",
            quote(repo.root())
        );
        ("which was not pushed", advice)
    };
    let title = format!("{path}:{} holds {} in {origin}, {state}", hit.line, hit.describe());
    let problem = Problem::new(title, advice).with_path(path).with_line(hit.line);
    Problem { commit: commit.map(|commit| commit.to_string()), pushed: Some(*is_pushed), ..problem }
}

/// Reports each remote whose URL has a password or a token.
fn tokens_in_remotes(repo: &Repo) -> Vec<Problem> {
    let (config_file, remotes) = repo.unredacted_remotes();
    let mut problems = Vec::new();
    for (key, url) in remotes {
        let Some(parsed) = url.to_str().ok().and_then(|url| url::Url::parse(url).ok()) else { continue };
        let is_token =
            || !secrets::scan(&FileKind::of(""), format!("token = '{}'", parsed.username()).as_bytes()).is_empty();
        if parsed.password().is_none() && (parsed.username().len() < 20 || !is_token()) {
            continue;
        }

        let config = text::read_regular_file(&config_file, text::MAX_FILE_BYTES).unwrap_or_default();
        let line = config.lines().position(|line| line.contains_str(url)).unwrap_or(0) + 1;
        let advice = format!(
            "Any program that reads the repository sees it. Keep it in a credential helper instead, and run \
             `git -C {} config {} {}`.",
            quote(repo.root()),
            quote_bytes(key),
            quote(redact::urls(&parsed[..url::Position::AfterPath]))
        );
        let title = format!("The URL in {key} holds a password or a token");
        problems.push(Problem::new(title, advice).with_path(".git/config").with_line(line));
    }
    problems
}
