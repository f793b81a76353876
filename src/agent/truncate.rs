//! Shortens a tool's result to a size that suits a model, and saves the full text to a file.

use std::{
    borrow::Cow,
    fs::{self, DirEntry},
    time::Duration,
};

use sha2::{Digest, Sha256};

use crate::{
    capability::Context,
    error::Result,
    sys::{paths, store, words},
    workspace::sandbox::Sandbox,
};

const MAX_BYTES: usize = 50_000;
const MAX_LINES: usize = 2000;
const MAX_LINE_CHARS: usize = 2000;
/// The time for which a saved output stays on disk.
const RETENTION: Duration = Duration::from_secs(7 * 86_400);
/// The words that mark a line as a likely error, which is worth keeping from the middle of an output.
const ERROR_WORDS: [&str; 4] = ["error", "fail", "panic", "fatal"];

/// Returns a tool's result, or an excerpt of it if it is too large.
pub fn result(text: &str, cx: &Context) -> String {
    if text.len() <= MAX_BYTES { text.to_owned() } else { excerpt(text, 100, cx) }
}

/// Shortens a command's output, which seldom deserves as much room as a file.
pub fn stream(text: &str, cx: &Context) -> String {
    const PERCENT_OF_LIMITS: usize = 35;
    let text = &*if cx.is_in_conversation { without_overwritten(text) } else { text.into() };
    let fits = text.len() <= MAX_BYTES * PERCENT_OF_LIMITS / 100 && text.lines().count() <= MAX_LINES / 2;
    if fits { text.to_owned() } else { excerpt(text, PERCENT_OF_LIMITS, cx) }
}

/// Keeps of each line only what a terminal would show in the end, and not each step of a progress bar.
fn without_overwritten(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    let last_states = text.split('\n').filter_map(|line| line.trim_end_matches('\r').rsplit('\r').next());
    last_states.collect::<Vec<_>>().join("\n").into()
}

/// Returns the start and the end of `full_text`, with any likely errors from between them, in `percent` of the limits.
/// A notice in the excerpt names the file that holds the full text.
fn excerpt(full_text: &str, percent: usize, cx: &Context) -> String {
    let saved_path = save_output(full_text, cx).unwrap_or_else(|error| format!("no file ({error})"));
    let line_count = full_text.lines().count();

    let head = take_within_limits(full_text.lines(), percent / 2);
    let mut tail = take_within_limits(full_text.lines().rev().take(line_count - head.len()), percent / 4);
    tail.reverse();
    let left_out = line_count - head.len() - tail.len();
    let middle = full_text.lines().skip(head.len()).take(left_out);
    let errors = take_within_limits(middle.filter(|line| looks_like_error(line)), percent / 5);

    let notice = format!("[cut: {left_out} lines are left out, and long ones shortened; all is in {saved_path}]");
    let errors = if errors.is_empty() {
        errors
    } else {
        [vec!["[Among them are these likely errors:]".to_owned()], errors, vec!["[end of the cut]".to_owned()]].concat()
    };
    [head, vec![notice], errors, tail].concat().join("\n")
}

fn looks_like_error(line: &str) -> bool {
    ERROR_WORDS.iter().any(|word| line.to_lowercase().contains(word))
}

/// Returns the first lines that fit in `percent` of the byte and line limits. Long lines are shortened first.
fn take_within_limits<'a>(lines: impl Iterator<Item = &'a str>, percent: usize) -> Vec<String> {
    let mut taken = Vec::new();
    let mut total_bytes = 0;
    for line in lines.take(MAX_LINES * percent / 100) {
        let line = words::ellipsize(line, MAX_LINE_CHARS);
        total_bytes += line.len() + 1;
        if total_bytes > MAX_BYTES * percent / 100 {
            break;
        }
        taken.push(line);
    }
    taken
}

/// Saves an output under a name made from its hash, lets this session's commands read it, and returns the file's path.
/// Also deletes expired outputs.
fn save_output(text: &str, cx: &Context) -> Result<String> {
    let folder = paths::resolve_symlinks(&cx.settings.data_path("outputs")?);
    for file in folder.read_dir().into_iter().flatten().flatten().filter(is_expired) {
        let _ = fs::remove_file(file.path());
    }

    let path = folder.join(format!("{}.txt", words::hex(&Sha256::digest(text)[..8])));
    store::write_private(&path, text.as_bytes())?;
    cx.state.get::<Sandbox>().share_file(&path);
    Ok(path.display().to_string())
}

fn is_expired(file: &DirEntry) -> bool {
    let Ok(modified) = file.metadata().and_then(|metadata| metadata.modified()) else { return false };
    modified.elapsed().is_ok_and(|age| age > RETENTION)
}
