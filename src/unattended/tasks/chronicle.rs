//! Reads the end of, and appends each cycle's results to, `CHRONICLE.md`, a log for the user to read. chime only ever appends, so the user may
//! write in the file too.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{ResultId, result::TaskResult};
use crate::{
    config::Settings,
    error::{Error, Result},
    sys::{
        clock::Time,
        random, store,
        text::escape_unprintable,
        words::{ellipsize, first_line},
    },
};

/// An upper bound on the size of one result's section. It limits how much of the file is searched for markers.
const MAX_SECTION_BYTES: u64 = 16 << 10;
const MAX_QUOTED_CHARS: usize = 3000;

/// One section of the chronicle, which the user may also have written.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ChronicleSection")]
pub struct Section {
    /// The time that its heading starts with, if it has one.
    pub time: Option<Time>,
    pub title: String,
    pub text: String,
}

/// Returns the last `limit` sections, newest first.
pub fn latest(limit: usize, settings: &Settings) -> Result<Vec<Section>> {
    let path = super::file("CHRONICLE.md", settings)?;
    let tail = match File::open(&path).and_then(|mut file| read_tail(&mut file, limit)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
        tail => tail.map_err(|cause| Error::io("read", &path, &cause))?,
    };
    let to_section = |section: &str| {
        let (heading, body) = section.split_once('\n').unwrap_or((section, ""));
        let dated =
            heading.split_once(' ').and_then(|(time, title)| Some((serde_json::from_value(time.into()).ok()?, title)));
        let lines: Vec<&str> = body.lines().filter(|line| !line.starts_with("<!-- ")).collect();
        let (time, title) = dated.map_or((None, heading), |(time, title)| (Some(time), title));
        Section { time, title: title.trim().to_owned(), text: lines.join("\n").trim().to_owned() }
    };
    let sections: Vec<&str> = tail.split("\n## ").skip(1).collect();
    Ok(sections.into_iter().rev().take(limit).map(to_section).collect())
}

/// Reads as much of the end of the file as this many sections can take.
fn read_tail(file: &mut File, sections: usize) -> io::Result<String> {
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_SECTION_BYTES * sections as u64)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    Ok(String::from_utf8_lossy(&tail).into_owned())
}

/// Appends a section for each result, skipping any that a cycle had already written before it was killed.
pub fn append(results: &[(ResultId, TaskResult)], settings: &Settings) -> Result<()> {
    let path = super::file("CHRONICLE.md", settings)?;
    if results.is_empty() {
        return Ok(());
    }
    let sections: Vec<_> =
        results.iter().map(|(id, result)| (format!("<!-- {} {id} -->", result.id), section(result))).collect();
    store::create_folder_for(&path)?;
    append_missing(&path, &sections).map_err(|cause| Error::io("write", &path, &cause))
}

/// Appends a section with these `facts` of chime's, and then a model's `words`, which are quoted so that they cannot
/// pass for chime's.
pub fn append_section(title: &str, facts: &[String], words: &str, now: Time, settings: &Settings) -> Result<()> {
    let mut section = format!("## {} {}\n\n", now.format_seconds(), one_line(title));
    section.extend(facts.iter().map(|fact| format!("- {}\n", one_line(fact))));
    section.push('\n');
    let words = ellipsize(words.trim(), MAX_QUOTED_CHARS);
    section.extend(words.lines().map(|line| format!("> {}\n", escape_unprintable(line).replace("<!--", "<!-"))));

    let path = super::file("CHRONICLE.md", settings)?;
    store::create_folder_for(&path)?;
    let marker = format!("<!-- {} -->", &random::token()?[..8]);
    append_missing(&path, &[(marker, section)]).map_err(|cause| Error::io("write", &path, &cause))
}

/// Appends each section and then its marker, unless the end of the file has that marker.
fn append_missing(path: &Path, sections: &[(String, String)]) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).create(true).mode(0o600).open(path)?;
    let tail = read_tail(&mut file, sections.len())?;

    let mut text = String::new();
    if tail.is_empty() {
        text += "# Chronicle\n";
    } else if !tail.ends_with('\n') {
        text.push('\n');
    }
    for (marker, section) in sections.iter().filter(|(marker, _)| !tail.contains(marker)) {
        let _ = write!(text, "\n{section}{marker}\n");
    }

    file.write_all(text.as_bytes())?;
    file.sync_data()
}

/// Formats one result as a Markdown section.
fn section(result: &TaskResult) -> String {
    let task = format!("{} ({}), in cycle {}", result.id, result.draft.target(), result.cycle);
    let attempts =
        (!result.attempts.is_empty()).then(|| format!("{}, for {}", result.attempts_summary(), result.cost_usd));
    let denied = result.denied.join("; ");
    let fields = [
        ("task", Some(task)),
        ("attempts", attempts),
        ("entry", result.entry.clone()),
        ("note", result.note.clone()),
        ("why", result.reason.as_ref().map(|reason| reason.message.clone())),
        ("denied", (!denied.is_empty()).then_some(denied)),
    ];

    let time = result.ended_at.format_seconds();
    let title = one_line(&result.draft.title());
    let mut section = format!("## {time} {}: {title}\n\n", result.outcome);
    for (name, value) in fields {
        if let Some(value) = value {
            let _ = writeln!(section, "- {name}: {}", one_line(&value));
        }
    }
    section.push('\n');
    section
}

/// Reduces `text` to one printable line, and defuses any `<!--` so that it does not look like a marker.
fn one_line(text: &str) -> String {
    escape_unprintable(&first_line(text, 300)).replace("<!--", "<!-")
}
