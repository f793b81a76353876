//! `CHRONICLE.md`: what each cycle did, for a person to read. It only grows, and people may write in it.

use std::{
    fmt::Write as _,
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    os::unix::fs::OpenOptionsExt,
};

use super::{ResultId, result::TaskResult};
use crate::{
    config::Settings,
    error::{Error, Result},
    sys::{store, text::printable, words::first_line},
};

/// More than any one result takes.
const BYTES_EACH: u64 = 16 << 10;

/// Leaves out those that a cycle had written before it was killed.
pub fn append(results: &[(ResultId, TaskResult)], settings: &Settings) -> Result<()> {
    let path = super::file("CHRONICLE.md", settings)?;
    let append = || -> io::Result<()> {
        let mut file = File::options().read(true).append(true).create(true).mode(0o600).open(&path)?;
        let (length, mut end) = (file.metadata()?.len(), Vec::new());
        file.seek(SeekFrom::Start(length.saturating_sub(BYTES_EACH * results.len() as u64)))?;
        file.read_to_end(&mut end)?;
        let (end, mut text) = (String::from_utf8_lossy(&end), String::new());
        text += if length == 0 {
            "# Chronicle\n"
        } else if end.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        for (id, result) in results {
            let mark = format!("<!-- {} {id} -->", result.id);
            if !end.contains(&mark) {
                let _ = write!(text, "\n{}{mark}\n", section(result));
            }
        }
        file.write_all(text.as_bytes()).and_then(|()| file.sync_data())
    };
    if results.is_empty() {
        return Ok(());
    }
    store::create_folder_for(&path).and_then(|()| append().map_err(|cause| Error::io("write", &path, &cause)))
}

fn section(result: &TaskResult) -> String {
    let line = |text: &str| printable(&first_line(text, 300)).replace("<!--", "<!-");
    let (time, title) = (result.ended_at.to_the_second(), line(&result.wish.title()));
    let facts = [
        ("task", Some(format!("{} ({}), in cycle {}", result.id, result.wish.place(), result.cycle))),
        (
            "attempts",
            Some(format!("{}, for {}", result.climb(), result.cost_usd)).filter(|_| !result.attempts.is_empty()),
        ),
        ("entry", result.entry.clone()),
        ("note", result.note.clone()),
        ("why", result.reason.as_ref().map(|reason| reason.message.clone())),
        ("denied", Some(result.denied.join("; ")).filter(|denied| !denied.is_empty())),
    ];
    let facts = facts.iter().filter_map(|(name, fact)| Some(format!("- {name}: {}\n", line(fact.as_ref()?))));
    format!("## {time} {}: {title}\n\n{}\n", result.outcome, facts.collect::<String>())
}
