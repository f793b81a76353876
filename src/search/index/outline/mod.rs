//! Finds a file's functions and types: with a grammar if its language has one, and otherwise by patterns.

mod grammar;
mod nodes;
mod patterns;
mod tree;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::grammar::Grammar;
use crate::sys::{cancel::Cancel, words};

/// The size above which a piece of code is split into several chunks, so the definitions inside it are needed too.
pub const MAX_UNSPLIT_BYTES: usize = 2000;
const MAX_DEPTH: usize = 12;
const MAX_NAME_CHARS: usize = 120;

/// The kind of a definition. The index stores it by its position here, so a new one goes last.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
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

/// Returns a file's definitions in order. There are none if the file is not code, or parsing was cut short.
pub fn outline(path: &str, text: &str, cancel: &Cancel) -> Vec<Definition> {
    let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default();
    match Grammar::for_extension(&extension) {
        Some(grammar) => tree::definitions(text, &grammar, cancel),
        None if patterns::EXTENSIONS.contains(&extension.as_str()) || text.starts_with("#!") => {
            patterns::definitions(text)
        }
        None => Vec::new(),
    }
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
