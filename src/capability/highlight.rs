//! Highlights code line by line. syntect finds what each piece is, and the theme chooses its colour.

use std::{
    path::Path,
    sync::{
        LazyLock,
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

use syntect::{
    easy::ScopeRegionIterator,
    parsing::{ParseState, Scope, ScopeStack, SyntaxSet},
};

use super::{Line, Styled, TextRole};

/// The longest line that is highlighted. A grammar's patterns can be very slow on minified code.
const MAX_LINE_BYTES: usize = 1000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// TextMate's scope names with their roles. The first that a scope starts with wins.
static ROLES: LazyLock<Vec<(Scope, TextRole)>> = LazyLock::new(|| {
    let roles = [
        ("comment", TextRole::Comment),
        ("string", TextRole::String),
        ("constant", TextRole::Number),
        ("keyword.operator.word", TextRole::Keyword),
        ("keyword.operator", TextRole::Plain),
        ("keyword", TextRole::Keyword),
        ("storage", TextRole::Keyword),
        ("variable.language", TextRole::Keyword),
        ("entity.name.tag", TextRole::Keyword),
        ("entity.name.function", TextRole::Function),
        ("variable.function", TextRole::Function),
        ("support.function", TextRole::Function),
        ("support.macro", TextRole::Function),
        ("entity", TextRole::Type),
        ("support.type", TextRole::Type),
        ("support.class", TextRole::Type),
        ("markup.heading", TextRole::Heading),
        ("markup.inserted", TextRole::DiffAdded),
        ("markup.deleted", TextRole::DiffRemoved),
    ];
    roles.into_iter().filter_map(|(name, role)| Some((Scope::new(name).ok()?, role))).collect()
});

/// Highlights one piece of code. The parser runs on a thread of its own, because its state cannot move between threads.
pub struct Highlighter {
    texts: Sender<String>,
    lines: Receiver<Line>,
}

impl Highlighter {
    /// Returns a highlighter for a language's name or extension, if it has a grammar.
    pub fn for_language(name: &str) -> Option<Self> {
        let name = match name {
            "" => return None,
            "shell" | "console" => "sh",
            "jsx" => "tsx",
            "jsonc" | "jsonl" => "json",
            "mjs" | "cjs" => "js",
            "csharp" => "cs",
            name => name,
        };
        let syntax = SYNTAXES.find_syntax_by_token(name)?;
        let (texts, received_texts) = channel::<String>();
        let (sent_lines, lines) = channel();
        let parse = move || {
            let (mut parser, mut scopes) = (ParseState::new(syntax), ScopeStack::new());
            received_texts.iter().try_for_each(|text| sent_lines.send(highlight(&text, &mut parser, &mut scopes)))
        };
        thread::Builder::new().spawn(parse).ok()?;
        Some(Self { texts, lines })
    }

    pub fn for_file(path: &str) -> Option<Self> {
        let path = Path::new(path);
        Self::for_language(path.extension().or(path.file_name())?.to_str()?)
    }

    /// Highlights the next line, which has no line ending.
    pub fn line(&self, text: &str) -> Line {
        if text.len() > MAX_LINE_BYTES || self.texts.send(text.to_owned()).is_err() {
            return text.plain();
        }
        self.lines.recv().unwrap_or_else(|_| text.plain())
    }
}

fn highlight(text: &str, parser: &mut ParseState, scopes: &mut ScopeStack) -> Line {
    let with_ending = format!("{text}\n");
    let Ok(operations) = parser.parse_line(&with_ending, &SYNTAXES) else { return text.plain() };
    let mut line = Line::default();
    for (piece, operation) in ScopeRegionIterator::new(&operations, &with_ending) {
        // A fault in a grammar only gives a piece the wrong colour.
        let _ = scopes.apply(operation);
        let piece = piece.trim_end_matches('\n');
        if !piece.is_empty() {
            line = line + piece.styled(innermost_role(scopes));
        }
    }
    line
}

fn innermost_role(scopes: &ScopeStack) -> TextRole {
    let role_of = |scope: &Scope| ROLES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
    scopes.as_slice().iter().rev().find_map(role_of).map_or(TextRole::Plain, |(_, role)| *role)
}
