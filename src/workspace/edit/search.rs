//! Matches file names against globs, and lines against a regular expression, using ripgrep's libraries.

use std::{io, path::Path};

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{SearcherBuilder, sinks};
use ignore::overrides::{Override, OverrideBuilder};

use super::{Document, file, walk::SkipReason};
use crate::{
    error::{Code, Error, Result},
    sys::{names, text},
};

/// A filter on file names. Globs only narrow a search: they never bring an ignored file back into it.
pub struct Globs(Override);

impl Globs {
    pub fn new(globs: &[String]) -> Result<Self> {
        let bad_glob = |cause: ignore::Error| {
            Error::new(Code::Usage, cause.to_string(), "write a glob such as '*.rs' or 'src/**/test_*'")
        };
        let mut builder = OverrideBuilder::new(".");
        for glob in globs {
            builder.add(&names::fold_lookalikes(glob.trim_start_matches("./"))).map_err(bad_glob)?;
        }
        builder.build().map(Self).map_err(bad_glob)
    }

    /// Returns whether `path` passes the filter. `path` is relative to the folder that is searched.
    pub fn allows(&self, path: &Path) -> bool {
        self.0.is_empty() || !self.0.matched(names::fold_lookalikes(path), false).is_ignore()
    }
}

/// A regular expression or a literal string, which matches within one line.
pub struct Pattern(RegexMatcher);

impl Pattern {
    pub fn new(pattern: &str, ignores_case: bool, is_literal: bool) -> Result<Self> {
        let mut builder = RegexMatcherBuilder::new();
        builder.case_insensitive(ignores_case).fixed_strings(is_literal).multi_line(true).line_terminator(Some(b'\n'));
        builder.build(pattern).map(Self).map_err(|cause| {
            let details = cause.to_string();
            let message = format!(
                "`{pattern}` is no regular expression for one line: {}",
                details.lines().last().unwrap_or_default()
            );
            Error::new(Code::Usage, message, "escape it, or add --fixed-strings")
        })
    }

    /// Searches one file. Returns the file and the indices of its matching lines, or `None` if no line matches.
    pub fn search(&self, path: &Path) -> Result<Option<(Document, Vec<usize>)>, SkipReason> {
        match path.symlink_metadata() {
            Ok(metadata) if metadata.is_symlink() => return Err(SkipReason::Link),
            Ok(metadata) if !metadata.is_file() => return Err(SkipReason::Binary),
            _ => {}
        }
        let bytes = text::read_regular_file(path, file::MAX_BYTES).map_err(|cause| match cause.kind() {
            io::ErrorKind::FileTooLarge => SkipReason::TooLarge,
            _ => SkipReason::Unreadable,
        })?;
        let parse = || {
            Document::parse(&bytes).map_err(|reason| {
                if reason == text::HAS_NUL_REASON { SkipReason::Binary } else { SkipReason::TooLarge }
            })
        };

        // Most files are UTF-8 with `\n` endings. Those are searched as they are, and parsed only if they match.
        let is_normalized = memchr::memchr2(b'\r', 0, &bytes).is_none()
            && str::from_utf8(&bytes).is_ok_and(|text| !text.starts_with('\u{feff}'));
        if is_normalized {
            let lines = self.matching_lines(&bytes);
            return Ok(if lines.is_empty() { None } else { Some((parse()?, lines)) });
        }

        let document = parse()?;
        let mut lines = self.matching_lines(document.normalized_text().as_bytes());
        // One stray byte makes a UTF-8 file decode as another encoding, so the raw bytes are searched too.
        if document.mixes_encodings() {
            lines.extend(self.matching_lines(&bytes));
            lines.sort_unstable();
            lines.dedup();
        }
        Ok(if lines.is_empty() { None } else { Some((document, lines)) })
    }

    fn matching_lines(&self, text: &[u8]) -> Vec<usize> {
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
