//! Finds files and lines, with ripgrep's libraries and its ignore rules.

use std::path::{Path, PathBuf};

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{SearcherBuilder, sinks};
use ignore::{WalkBuilder, overrides::OverrideBuilder};

use super::{Document, file};
use crate::{
    error::{Code, Error, Result},
    sys::{text, work::Work},
};

/// The files at or under `start`, in order. Globs only narrow: they bring back nothing that is ignored.
pub fn files(start: &Path, globs: &[String], is_open: impl Fn(&Path) -> bool, work: Work) -> Result<Vec<PathBuf>> {
    let bad_glob = |cause: ignore::Error| {
        Error::new(Code::Usage, cause.to_string(), "write a glob such as '*.rs' or 'src/**/test_*'")
    };
    let mut wanted = OverrideBuilder::new(start);
    for glob in globs {
        wanted.add(glob.trim_start_matches("./")).map_err(bad_glob)?;
    }
    let wanted = wanted.build().map_err(bad_glob)?;
    let mut walk = WalkBuilder::new(start);
    walk.hidden(false).require_git(false).current_dir(start).filter_entry(|entry| entry.file_name() != ".git");
    let mut files = Vec::new();
    for entry in walk.add_custom_ignore_filename(".rgignore").build() {
        work.cancel.check()?;
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| !kind.is_dir()) => {
                if (entry.depth() == 0 || !wanted.matched(entry.path(), false).is_ignore()) && is_open(entry.path()) {
                    files.push(entry.into_path());
                }
            }
            Ok(_) => {}
            Err(cause) => work.events.warn(&cause.to_string()),
        }
    }
    files.sort();
    Ok(files)
}

pub struct Pattern(RegexMatcher);

impl Pattern {
    pub fn new(pattern: &str, ignores_case: bool, is_literal: bool) -> Result<Self> {
        let mut builder = RegexMatcherBuilder::new();
        builder.case_insensitive(ignores_case).fixed_strings(is_literal).multi_line(true).line_terminator(Some(b'\n'));
        builder.build(pattern).map(Self).map_err(|cause| {
            let why = cause.to_string();
            let message = format!(
                "`{pattern}` is no regular expression for one line: {}",
                why.lines().last().unwrap_or_default()
            );
            Error::new(Code::Usage, message, "escape it, or add --fixed-strings")
        })
    }

    /// The file and its lines that match, if it is text and has any. A symbolic link is not followed.
    pub fn search(&self, path: &Path) -> Option<(Document, Vec<usize>)> {
        let bytes = text::read_regular(path, file::MAX_BYTES).ok().filter(|_| !path.is_symlink())?;
        let is_plain = memchr::memchr2(b'\r', 0, &bytes).is_none()
            && str::from_utf8(&bytes).is_ok_and(|it| !it.starts_with('\u{feff}'));
        if is_plain {
            let lines = Some(self.lines(&bytes)).filter(|lines| !lines.is_empty())?;
            return Some((Document::parse(&bytes).ok()?, lines));
        }
        let document = Document::parse(&bytes).ok()?;
        let plain = document.plain();
        Some((document, self.lines(plain.as_bytes()))).filter(|(_, lines)| !lines.is_empty())
    }

    fn lines(&self, text: &[u8]) -> Vec<usize> {
        let mut lines = Vec::new();
        let sink = sinks::Bytes(|number, _| {
            lines.push(number as usize - 1);
            Ok(true)
        });
        // Neither a slice nor this sink can fail.
        let _ = SearcherBuilder::new().bom_sniffing(false).build().search_slice(&self.0, text, sink);
        lines
    }
}
