//! Finds a file's functions and types: with a grammar if its language has one, and otherwise by patterns.

mod grammar;
mod nodes;
mod patterns;
mod tree;

use std::{collections::HashSet, ops::Range};

use serde::{Deserialize, Serialize};

use self::grammar::Grammar;
use crate::sys::{cancel::Cancel, words};

/// The size above which a piece of code is split into several chunks, so the definitions inside it are needed too.
pub const MAX_UNSPLIT_BYTES: usize = 2000;
const MAX_DEPTH: usize = 12;
const MAX_NAME_CHARS: usize = 120;

/// The kind of a definition. The index stores it by its position here, so a new one goes last.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// A class, a struct or the like. A module counts as one where it is named and used like a class.
    Type,
    Function,
    /// An `impl`, an extension or a namespace, which holds definitions but does not count as one.
    Container,
    /// A constant, a variable, a property, a constructor, or a signature without a body.
    Value,
}

/// A named item in a source file.
pub struct Definition {
    /// The item's range, including the comments and attributes above it.
    pub bytes: Range<usize>,
    pub kind: Kind,
    pub name: String,
    /// The name, qualified by the enclosing type or function if there is one, such as `Index::open`.
    pub symbol: String,
    pub is_test: bool,
    pub members: Vec<Definition>,
}

impl Definition {
    fn without_members(&self) -> Self {
        Self {
            bytes: self.bytes.clone(),
            name: self.name.clone(),
            symbol: self.symbol.clone(),
            members: Vec::new(),
            ..*self
        }
    }
}

#[derive(Default)]
pub struct Outline {
    /// The file's definitions, in order.
    pub definitions: Vec<Definition>,
    /// The definitions that only the patterns found, in order and without members. They may overlap the others.
    pub missed: Vec<Definition>,
}

/// Returns a file's outline, which is empty if the file is not code, or parsing was cut short.
pub fn outline(path: &str, text: &str, cancel: &Cancel) -> Outline {
    let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default();
    let Some(grammar) = Grammar::for_extension(&extension) else {
        let is_code = patterns::EXTENSIONS.contains(&extension.as_str()) || text.starts_with("#!");
        return Outline {
            definitions: if is_code { patterns::definitions(text) } else { Vec::new() },
            missed: Vec::new(),
        };
    };
    let Some(tree) = grammar.parse(text, cancel) else { return Outline::default() };
    let definitions = tree::definitions(text, &tree, grammar.separator);
    if !tree.root_node().has_error() {
        return Outline { definitions, missed: Vec::new() };
    }

    // One macro, or one piece of newer syntax, can hide a class or the rest of the file from a grammar.
    let by_patterns = patterns::definitions(text);
    let parsed = flatten(&definitions);
    let matched = flatten(&by_patterns);
    if matched.len() > parsed.len() {
        return Outline { definitions: by_patterns, missed: Vec::new() };
    }
    let known: HashSet<(Kind, &str)> = parsed.iter().map(|found| (found.kind, found.name.as_str())).collect();
    let missed = matched.into_iter().filter(|found| !known.contains(&(found.kind, found.name.as_str())));
    let missed = missed.map(Definition::without_members).collect();
    Outline { definitions, missed }
}

/// Lists the definitions and all their members, in order.
fn flatten(definitions: &[Definition]) -> Vec<&Definition> {
    definitions.iter().flat_map(|definition| std::iter::once(definition).chain(flatten(&definition.members))).collect()
}

/// Returns a name and its symbol, each of a bounded length.
fn name_and_symbol(owner: Option<&str>, separator: &str, name: &str) -> (String, String) {
    let name = words::ellipsize(name, MAX_NAME_CHARS);
    let symbol = match owner {
        Some(owner) => [&words::ellipsize(owner, MAX_NAME_CHARS), separator, &name].concat(),
        None => name.clone(),
    };
    (name, symbol)
}
