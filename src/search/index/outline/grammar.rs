//! Lists the languages that have a tree-sitter grammar, and parses a file with one.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use crate::sys::cancel::Cancel;

/// The time limit for one file. The largest real code takes a fraction of it, but error recovery can take for ever.
const PARSE_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Grammar {
    language: Language,
    /// The text between a type's name and its member's, in a symbol.
    pub separator: &'static str,
}

impl Grammar {
    pub fn for_extension(extension: &str) -> Option<Self> {
        let (language, separator) = match extension {
            "rs" => (tree_sitter_rust::LANGUAGE, "::"),
            "py" | "pyi" | "ipynb" => (tree_sitter_python::LANGUAGE, "."),
            "js" | "jsx" | "mjs" | "cjs" => (tree_sitter_javascript::LANGUAGE, "."),
            "ts" | "mts" | "cts" => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, "."),
            "tsx" => (tree_sitter_typescript::LANGUAGE_TSX, "."),
            "go" => (tree_sitter_go::LANGUAGE, "."),
            "rb" | "rake" | "gemspec" | "ru" => (tree_sitter_ruby::LANGUAGE, "."),
            "java" => (tree_sitter_java::LANGUAGE, "."),
            "c" => (tree_sitter_c::LANGUAGE, "."),
            // A header may be C or C++, and the grammar of C++ reads both.
            "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" | "ipp" | "cu" => (tree_sitter_cpp::LANGUAGE, "::"),
            "cs" => (tree_sitter_c_sharp::LANGUAGE, "."),
            "php" => (tree_sitter_php::LANGUAGE_PHP, "::"),
            "swift" => (tree_sitter_swift::LANGUAGE, "."),
            "kt" | "kts" => (tree_sitter_kotlin_ng::LANGUAGE, "."),
            _ => return None,
        };
        Some(Self { language: Language::new(language), separator })
    }

    /// Returns the file's syntax tree, or `None` if parsing took too long or was cancelled.
    pub fn parse(&self, text: &str, cancel: &Cancel) -> Option<Tree> {
        let mut parser = Parser::new();
        let started = Instant::now();
        parser.set_language(&self.language).ok()?;
        let mut on_progress = |_: &ParseState| {
            if started.elapsed() < PARSE_TIMEOUT && !cancel.is_requested() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        let mut read = |offset, _| text.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options))
    }
}
