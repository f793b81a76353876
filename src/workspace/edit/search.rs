//! Matches names against globs and lines against a pattern, with ripgrep's libraries.

use std::{io, path::Path};

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{SearcherBuilder, sinks};
use ignore::overrides::{Override, OverrideBuilder};

use super::{Document, file, walk::Reason};
use crate::{
    error::{Code, Error, Result},
    sys::{names, text},
};

/// Globs only narrow a search: they bring back nothing that is ignored.
pub struct Globs(Override);

impl Globs {
    pub fn new(globs: &[String]) -> Result<Self> {
        let bad_glob = |cause: ignore::Error| {
            Error::new(Code::Usage, cause.to_string(), "write a glob such as '*.rs' or 'src/**/test_*'")
        };
        let mut wanted = OverrideBuilder::new(".");
        for glob in globs {
            wanted.add(&names::as_typed(glob.trim_start_matches("./"))).map_err(bad_glob)?;
        }
        wanted.build().map(Self).map_err(bad_glob)
    }

    /// `path` is from the folder that is searched.
    pub fn allow(&self, path: &Path) -> bool {
        self.0.is_empty() || !self.0.matched(names::as_typed(path), false).is_ignore()
    }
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

    /// The file and its lines that match, if it has any, or why it cannot be searched.
    pub fn search(&self, path: &Path) -> Result<Option<(Document, Vec<usize>)>, Reason> {
        match path.symlink_metadata() {
            Ok(file) if file.is_symlink() => return Err(Reason::Link),
            Ok(file) if !file.is_file() => return Err(Reason::Binary),
            _ => {}
        }
        let bytes = text::read_regular(path, file::MAX_BYTES).map_err(|cause| match cause.kind() {
            io::ErrorKind::FileTooLarge => Reason::TooLarge,
            _ => Reason::Unreadable,
        })?;
        let parse = || {
            Document::parse(&bytes).map_err(|why| if why == text::HAS_NUL { Reason::Binary } else { Reason::TooLarge })
        };
        let is_plain = memchr::memchr2(b'\r', 0, &bytes).is_none()
            && str::from_utf8(&bytes).is_ok_and(|text| !text.starts_with('\u{feff}'));
        if is_plain {
            let lines = self.lines(&bytes);
            return Ok(if lines.is_empty() { None } else { Some((parse()?, lines)) });
        }
        let document = parse()?;
        let mut lines = self.lines(document.plain().as_bytes());
        // One stray byte makes a UTF-8 file read as another encoding, which must not hide its matches.
        if document.mixes_encodings() {
            lines.extend(self.lines(&bytes));
            lines.sort_unstable();
            lines.dedup();
        }
        Ok((!lines.is_empty()).then_some((document, lines)))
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
