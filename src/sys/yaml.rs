//! Parses YAML into a tree that keeps each value's line, and each scalar as it was written.

use saphyr_parser::{Event, Parser, ScanError};

/// The deepest nesting that is read. Dropping a much deeper tree would overflow the stack.
const MAX_DEPTH: usize = 100;

pub struct Node {
    /// The line on which the value starts, counted from 1.
    pub line: usize,
    value: Value,
}

enum Value {
    Scalar(String),
    Sequence(Vec<Node>),
    /// The keys and the values, in turn.
    Mapping(Vec<Node>),
    /// A reference to an anchor, which is not followed.
    Alias,
}

impl Node {
    /// Parses the first document. Returns `None` if there is none.
    pub fn parse(text: &str) -> Result<Option<Self>, ScanError> {
        let mut open: Vec<Self> = Vec::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event?;
            if open.len() > MAX_DEPTH {
                return Err(ScanError::new_str(span.start, "it is nested over 100 levels deep"));
            }
            let node_of = |value| Self { line: span.start.line(), value };
            let finished = match event {
                Event::Scalar(text, ..) => Some(node_of(Value::Scalar(text.into_owned()))),
                Event::Alias(_) => Some(node_of(Value::Alias)),
                Event::SequenceEnd | Event::MappingEnd => open.pop(),
                Event::SequenceStart(..) => {
                    open.push(node_of(Value::Sequence(Vec::new())));
                    None
                }
                Event::MappingStart(..) => {
                    open.push(node_of(Value::Mapping(Vec::new())));
                    None
                }
                _ => None,
            };
            match (finished, open.last_mut().map(|parent| &mut parent.value)) {
                (Some(node), Some(Value::Sequence(children) | Value::Mapping(children))) => children.push(node),
                (Some(root), _) => return Ok(Some(root)),
                (None, _) => {}
            }
        }
        Ok(None)
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Scalar(text) = &self.value { Some(text) } else { None }
    }

    /// Returns the items of a sequence. Any other value has none.
    pub fn items(&self) -> &[Self] {
        if let Value::Sequence(items) = &self.value { items } else { &[] }
    }

    /// Returns the keys and values of a mapping. Any other value has none.
    pub fn entries(&self) -> impl Iterator<Item = (&Self, &Self)> {
        let children = if let Value::Mapping(children) = &self.value { &children[..] } else { &[] };
        children.chunks_exact(2).map(|pair| (&pair[0], &pair[1]))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().find(|(name, _)| name.text() == Some(key)).map(|(_, value)| value)
    }
}
