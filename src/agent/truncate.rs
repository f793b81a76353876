//! Shortens a tool's result to a size that suits a model, and saves the full text to a file.

use std::{
    fs::{self, DirEntry},
    time::Duration,
};

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{
    config::Settings,
    error::Result,
    sys::{store, words},
};

const MAX_BYTES: usize = 50_000;
const MAX_LINES: usize = 2000;
const MAX_LINE_CHARS: usize = 2000;
/// The time for which a saved output stays on disk.
const RETENTION: Duration = Duration::from_secs(7 * 86_400);
/// The words that mark a line as a likely error, which is worth keeping from the middle of an output.
const ERROR_WORDS: [&str; 4] = ["error", "fail", "panic", "fatal"];

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    Text,
}

/// Returns a result as compact JSON. If that is too large, returns an excerpt of its pretty-printed lines.
pub fn json(result: &Value, settings: &Settings) -> String {
    let compact = result.to_string();
    if compact.len() <= MAX_BYTES {
        return compact;
    }
    excerpt(&format!("{result:#}\n"), Format::Json, 100, settings)
}

/// Shortens a command's stdout or stderr, so that both fit in one result with room for their JSON escapes.
pub fn stream(text: &str, settings: &Settings) -> String {
    const PERCENT_OF_LIMITS: usize = 35;
    let fits = text.len() <= MAX_BYTES * PERCENT_OF_LIMITS / 100 && text.lines().count() <= MAX_LINES / 2;
    if fits { text.to_owned() } else { excerpt(text, Format::Text, PERCENT_OF_LIMITS, settings) }
}

/// Returns the start and the end of `full_text`, with any likely errors from between them, in `percent` of the limits.
/// A notice in the excerpt names the file that holds the full text.
fn excerpt(full_text: &str, format: Format, percent: usize, settings: &Settings) -> String {
    let saved_path = save_output(full_text, format, settings).unwrap_or_else(|error| format!("no file ({error})"));
    let lines: Vec<&str> =
        full_text.lines().map(|line| if format == Format::Json { line.trim_start() } else { line }).collect();

    let head = take_within_limits(lines.iter().copied(), percent / 2);
    let mut tail = take_within_limits(lines[head.len()..].iter().rev().copied(), percent / 4);
    tail.reverse();
    let middle = &lines[head.len()..lines.len() - tail.len()];
    let errors = take_within_limits(middle.iter().copied().filter(|line| looks_like_error(line)), percent / 5);

    let notice = format!(
        "[cut: {} lines are left out but for any errors below, and long ones shortened; all is in {saved_path}]",
        middle.len()
    );
    [head, vec![notice], errors, vec!["[end of the cut]".to_owned()], tail].concat().join("\n")
}

fn looks_like_error(line: &str) -> bool {
    // A JSON field such as `"error": null` says that there was no error.
    !line.contains("\": null") && ERROR_WORDS.iter().any(|word| line.to_lowercase().contains(word))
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

/// Saves an output under a name made from its hash, and returns the file's path. Also deletes expired outputs.
fn save_output(text: &str, format: Format, settings: &Settings) -> Result<String> {
    let folder = settings.data_path("outputs")?;
    for file in folder.read_dir().into_iter().flatten().flatten().filter(is_expired) {
        let _ = fs::remove_file(file.path());
    }

    let extension = match format {
        Format::Json => "json",
        Format::Text => "txt",
    };
    let path = folder.join(format!("{}.{extension}", words::hex(&Sha256::digest(text)[..8])));
    store::write_private(&path, text.as_bytes())?;
    Ok(path.display().to_string())
}

fn is_expired(file: &DirEntry) -> bool {
    let Ok(modified) = file.metadata().and_then(|metadata| metadata.modified()) else { return false };
    modified.elapsed().is_ok_and(|age| age > RETENTION)
}
