//! Reads one file's content once, and keeps the little that any rule needs of it.

use std::{
    io::{self, Read},
    sync::LazyLock,
};

use bstr::ByteSlice;
use memchr::memmem::Finder;

use crate::{
    project::secrets::{self, FileKind, Hit},
    sys::text_windows::{self, Window},
};

/// The endings of files that quote conflict markers for a reason.
const PATCH_ENDINGS: [&str; 4] = [".patch", ".diff", ".rej", ".snap"];

static CONFLICT_START: LazyLock<Finder> = LazyLock::new(|| Finder::new("<<<<<<< "));

/// The kind of a file that is not text.
#[derive(Clone, Copy, PartialEq)]
pub enum BinaryKind {
    /// Machine code or bytecode, or an archive of it.
    Compiled,
    Database,
    TerraformPlan,
    Keystore,
}

#[derive(Default)]
pub struct FileFacts {
    pub binary_kind: Option<BinaryKind>,
    /// The credentials that are not spared.
    pub hits: Vec<Hit>,
    /// The line at which the first unresolved conflict starts.
    pub conflict_line: Option<usize>,
}

impl FileFacts {
    pub fn read(path: &str, kind: &FileKind, content: impl Read) -> io::Result<Self> {
        let mut facts = Self::default();
        let may_quote_markers = PATCH_ENDINGS.iter().any(|ending| path.ends_with(ending));
        let binary_start = text_windows::read(content, |window| {
            secrets::scan_window(kind, &window, &mut facts.hits);
            if facts.conflict_line.is_none() && !may_quote_markers {
                facts.conflict_line = find_conflict(&window, path.ends_with(".md") || path.ends_with(".mdx"));
            }
        })?;
        facts.binary_kind = binary_start.and_then(|start| classify_binary(path, &start));
        Ok(facts)
    }

    pub fn is_unremarkable(&self) -> bool {
        self.binary_kind.is_none() && self.hits.is_empty() && self.conflict_line.is_none()
    }
}

/// Returns the line of the first `<<<<<<<` that the other two markers follow.
fn find_conflict(window: &Window, is_markdown: bool) -> Option<usize> {
    let text = window.text;
    let is_in_code_block =
        |at: usize| text[..at].lines().filter(|line| line.trim_ascii_start().starts_with(b"```")).count() % 2 == 1;
    let mut starts = CONFLICT_START.find_iter(text).filter(|at| *at == 0 || text[at - 1] == b'\n').take(100);
    let start = starts.find(|at| !(is_markdown && is_in_code_block(*at)))?;
    let middle = start + text[start..].find("\n=======")?;
    text[middle..].find("\n>>>>>>> ")?;
    Some(window.lines_before + memchr::memchr_iter(b'\n', &text[..start]).count() + 1)
}

/// Classifies a file by its first bytes, and by its name where those say only that it is an archive.
fn classify_binary(path: &str, start: &[u8]) -> Option<BinaryKind> {
    let lower = path.to_ascii_lowercase();
    let has_ending = |endings: &[&str]| endings.iter().any(|ending| lower.ends_with(ending));
    Some(match start {
        // These are ELF, Mach-O, and a class file or a universal Mach-O.
        [0x7f, b'E', b'L', b'F', ..] | [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => {
            BinaryKind::Compiled
        }
        [b'M', b'Z', ..] if start.contains_str("PE\0\0") || has_ending(&[".exe", ".dll"]) => BinaryKind::Compiled,
        _ if start.starts_with(b"!<arch>\n") => BinaryKind::Compiled,
        [b'P', b'K', ..] if has_ending(&[".jar", ".war", ".apk", ".aab", ".ipa"]) => BinaryKind::Compiled,
        [b'P', b'K', ..] if start.contains_str("tfplan") => BinaryKind::TerraformPlan,
        _ if start.starts_with(b"SQLite format 3\0") || start.starts_with(b"PGDMP") || start.starts_with(b"REDIS0") => {
            BinaryKind::Database
        }
        _ if has_ending(&[".mdb", ".accdb", ".mdf", ".ldf", ".mv.db", ".realm"]) => BinaryKind::Database,
        _ if has_ending(&["debug.keystore"]) || lower.contains("trust") || lower.contains("cacerts") => return None,
        _ if has_ending(&[".jks", ".keystore", ".p12", ".pfx"]) => BinaryKind::Keystore,
        _ => return None,
    })
}
