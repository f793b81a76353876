//! Keeps a tool's result small enough for a model, and the whole of it in a file.

use std::time::Duration;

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
const KEPT_FOR: Duration = Duration::from_secs(7 * 86_400);
const SIGNS_OF_ERROR: [&str; 4] = ["error", "fail", "panic", "fatal"];

pub fn json(result: &Value, settings: &Settings) -> String {
    let compact = result.to_string();
    if compact.len() <= MAX_BYTES {
        return compact;
    }
    cut(&format!("{result:#}\n"), true, 100, settings)
}

/// For one of two streams in a result, leaving room for their escapes.
pub fn stream(text: &str, settings: &Settings) -> String {
    const PERCENT: usize = 35;
    let fits = text.len() <= MAX_BYTES * PERCENT / 100 && text.lines().count() <= MAX_LINES / 2;
    if fits { text.to_owned() } else { cut(text, false, PERCENT, settings) }
}

/// To this share of the limits.
fn cut(whole: &str, is_json: bool, percent: usize, settings: &Settings) -> String {
    let place = keep(whole, if is_json { "json" } else { "txt" }, settings)
        .unwrap_or_else(|error| format!("no file ({error})"));
    let lines: Vec<&str> = whole.lines().map(|line| if is_json { line.trim_start() } else { line }).collect();
    let head = fitting(lines.iter().copied(), percent / 2);
    let mut tail = fitting(lines[head.len()..].iter().rev().copied(), percent / 4);
    tail.reverse();
    let middle = &lines[head.len()..lines.len() - tail.len()];
    let is_alarming = |line: &&str| {
        !line.contains("\": null") && SIGNS_OF_ERROR.iter().any(|sign| line.to_lowercase().contains(sign))
    };
    let errors = fitting(middle.iter().copied().filter(is_alarming), percent / 5);
    let notice = format!(
        "[cut: {} lines are left out but for any errors below, and long ones shortened; all is in {place}]",
        middle.len()
    );
    [head, vec![notice], errors, vec!["[end of the cut]".to_owned()], tail].concat().join("\n")
}

/// The first lines that fit in this share of the limits, as JSON will spell them.
fn fitting<'a>(lines: impl Iterator<Item = &'a str>, percent: usize) -> Vec<String> {
    let mut bytes = 0;
    let lines = lines.take(MAX_LINES * percent / 100).map(|line| words::shortened(line, MAX_LINE_CHARS));
    lines
        .take_while(|line| {
            bytes += line.len() + 1;
            bytes <= MAX_BYTES * percent / 100
        })
        .collect()
}

fn keep(whole: &str, extension: &str, settings: &Settings) -> Result<String> {
    let folder = settings.data_path("outputs")?;
    let is_old = |file: &std::fs::DirEntry| {
        file.metadata().and_then(|it| it.modified()).is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
    };
    for file in folder.read_dir().into_iter().flatten().flatten().filter(is_old) {
        let _ = std::fs::remove_file(file.path());
    }
    let path = folder.join(format!("{}.{extension}", words::hex(&Sha256::digest(whole)[..8])));
    store::write_private(&path, whole.as_bytes()).map(|()| path.display().to_string())
}
