//! Reads JSON and spells it as RFC 8785 does, in one pass.
//!
//! No crate fits: the format allows lone surrogates, which a Rust string cannot hold, and a duplicate
//! key must be seen rather than overwritten.

use std::{fmt::Write, ops::Range};

use serde_json::Value;

use crate::sys::jsonc;

pub const MAX_DEPTH: usize = 64;

pub enum ParseError {
    /// At this byte.
    Syntax(usize),
    /// In its canonical spelling.
    DuplicateKey(String),
    TooDeep,
}

/// An object's members, each in its canonical spelling.
pub struct Object {
    text: String,
    members: Vec<Member>,
}

/// `"key":value`, somewhere in a text.
struct Member {
    key: Range<usize>,
    value: Range<usize>,
}

impl Object {
    /// `None` for JSON that is not an object.
    pub fn parse(json: &str) -> Result<Option<Self>, ParseError> {
        let mut reader = Reader { json, at: 0, out: String::with_capacity(json.len()) };
        let members = match reader.peek() {
            Some(b'{') => Some(reader.members(1)?),
            _ => reader.value(0).map(|()| None)?,
        };
        if reader.peek().is_some() {
            return Err(reader.unexpected());
        }
        Ok(members.map(|members| Self { text: reader.out, members }))
    }

    /// The canonical spelling of a member's value. `key` must need no escapes.
    pub fn spelling(&self, key: &str) -> Option<&str> {
        let member = self.members.iter().find(|member| self.key(member) == key)?;
        Some(&self.text[member.value.clone()])
    }

    /// The keys, with their escapes.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| self.key(member))
    }

    fn key(&self, member: &Member) -> &str {
        unquoted(&self.text[member.key.clone()])
    }

    /// A member that is a string, with U+FFFD for each lone surrogate.
    pub fn text(&self, key: &str) -> Option<String> {
        match self.spelling(key).filter(|value| value.starts_with('"'))? {
            plain if !plain.contains('\\') => Some(unquoted(plain).to_owned()),
            escaped => serde_json::from_str(&jsonc::without_lone_surrogates(escaped)).ok(),
        }
    }

    /// Any member, with U+FFFD for each lone surrogate.
    pub fn value(&self, key: &str) -> Option<Value> {
        serde_json::from_str(&jsonc::without_lone_surrogates(self.spelling(key)?)).ok()
    }
}

fn unquoted(string: &str) -> &str {
    &string[1..string.len() - 1]
}

struct Reader<'a> {
    json: &'a str,
    at: usize,
    out: String,
}

impl Reader<'_> {
    fn unexpected(&self) -> ParseError {
        ParseError::Syntax(self.at)
    }

    fn rest(&self) -> &[u8] {
        &self.json.as_bytes()[self.at..]
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        self.at += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')).count();
        self.rest().first().copied()
    }

    fn accept(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.at += 1;
            self.out.push(mark.into());
        }
        is_next
    }

    fn expect(&mut self, mark: u8) -> Result<(), ParseError> {
        if self.accept(mark) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// `depth` counts the objects and arrays around it.
    fn value(&mut self, depth: usize) -> Result<(), ParseError> {
        match self.peek() {
            Some(b'{' | b'[') if depth >= MAX_DEPTH => Err(ParseError::TooDeep),
            Some(b'{') => self.members(depth + 1).map(|members| self.sort(members)),
            Some(b'[') => self.list(*b"[]", |reader| reader.value(depth + 1)),
            Some(b'"') => self.string(),
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ => {
                let word = ["true", "false", "null"].into_iter().find(|word| self.rest().starts_with(word.as_bytes()));
                let word = word.ok_or_else(|| self.unexpected())?;
                self.at += word.len();
                self.out.push_str(word);
                Ok(())
            }
        }
    }

    fn list(
        &mut self,
        [open, close]: [u8; 2],
        mut item: impl FnMut(&mut Self) -> Result<(), ParseError>,
    ) -> Result<(), ParseError> {
        self.expect(open)?;
        if self.accept(close) {
            return Ok(());
        }
        item(self)?;
        while self.accept(b',') {
            item(self)?;
        }
        self.expect(close)
    }

    /// Writes an object in the order given, and returns its members in some other order.
    fn members(&mut self, depth: usize) -> Result<Vec<Member>, ParseError> {
        let mut members = Vec::with_capacity(if depth == 1 { 12 } else { 0 });
        self.list(*b"{}", |reader| {
            let start = reader.out.len();
            reader.string()?;
            let key = start..reader.out.len();
            reader.expect(b':')?;
            reader.value(depth)?;
            members.push(Member { value: key.end + 1..reader.out.len(), key });
            Ok(())
        })?;
        let key = |member: &Member| &self.out[member.key.clone()];
        members.sort_unstable_by(|a, b| key(a).cmp(key(b)));
        match members.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) {
            Some(pair) => Err(ParseError::DuplicateKey(key(&pair[0]).to_owned())),
            None => Ok(members),
        }
    }

    /// Rewrites the object just written with its keys in UTF-16 order.
    fn sort(&mut self, mut members: Vec<Member>) {
        members.sort_by_cached_key(|member| code_units(unquoted(&self.out[member.key.clone()])));
        if members.is_sorted_by_key(|member| member.key.start) {
            return;
        }
        let inside = members.iter().map(|member| member.key.start).min().unwrap_or_default()..self.out.len() - 1;
        let sorted: Vec<&str> = members.iter().map(|member| &self.out[member.key.start..member.value.end]).collect();
        self.out.replace_range(inside, &sorted.join(","));
    }

    fn string(&mut self) -> Result<(), ParseError> {
        self.expect(b'"')?;
        loop {
            let plain = self.rest().iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '));
            let plain = plain.ok_or(ParseError::Syntax(self.json.len()))?;
            self.out.push_str(&self.json[self.at..self.at + plain]);
            self.at += plain;
            if self.rest()[0] == b'"' {
                return self.expect(b'"');
            }
            let (unit, length) = escape(self.rest()).ok_or_else(|| self.unexpected())?;
            self.at += length;
            let next = escape(self.rest())
                .filter(|(low, _)| (0xD800..0xDC00).contains(&unit) && (0xDC00..0xE000).contains(low));
            self.at += next.map_or(0, |(_, length)| length);
            for decoded in char::decode_utf16([unit].into_iter().chain(next.map(|(low, _)| low))) {
                self.spell(decoded.map_err(|lone| lone.unpaired_surrogate()));
            }
        }
    }

    fn spell(&mut self, decoded: Result<char, u16>) {
        let short = SHORT_ESCAPES.iter().find(|(_, meaning)| Ok(char::from(*meaning)) == decoded);
        let _ = match (short, decoded) {
            (Some((letter, _)), _) => write!(self.out, "\\{}", char::from(*letter)),
            (_, Ok(control @ ..' ')) => write!(self.out, "\\u{:04x}", u32::from(control)),
            (_, Ok(c)) => self.out.write_char(c),
            (_, Err(lone)) => write!(self.out, "\\u{lone:04x}"),
        };
    }

    fn number(&mut self) -> Result<(), ParseError> {
        let length = self
            .rest()
            .iter()
            .take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'))
            .count();
        let written = &self.json[self.at..self.at + length];
        // Rust's grammar is JSON's, but that it also takes `01`, `-.5` and `1.`.
        let digits = written.trim_start_matches('-').as_bytes();
        let is_json = !matches!(digits, [b'0', b'0'..=b'9', ..] | [b'.', ..])
            && written.split_once('.').is_none_or(|(_, fraction)| fraction.starts_with(|c: char| c.is_ascii_digit()));
        let number: f64 = written.parse().ok().filter(|_| is_json).ok_or_else(|| self.unexpected())?;
        self.at += length;
        // JavaScript reads `1e999` as infinity, and writes that as null.
        let mut buffer = ryu_js::Buffer::new();
        self.out.push_str(if number.is_finite() { buffer.format_finite(number) } else { "null" });
        Ok(())
    }
}

const SHORT_ESCAPES: [(u8, u8); 7] =
    [(b'n', b'\n'), (b'"', b'"'), (b'\\', b'\\'), (b't', b'\t'), (b'r', b'\r'), (b'b', 8), (b'f', 12)];

/// The UTF-16 code unit of the escape at the start of `bytes`, and the escape's length.
fn escape(bytes: &[u8]) -> Option<(u16, usize)> {
    match bytes {
        [b'\\', b'u', rest @ ..] => {
            let unit =
                rest.get(..4)?.iter().try_fold(0, |unit, digit| Some(unit << 4 | char::from(*digit).to_digit(16)?));
            Some((unit? as u16, 6))
        }
        [b'\\', b'/', ..] => Some((b'/'.into(), 2)),
        [b'\\', letter, ..] => SHORT_ESCAPES.iter().find(|short| short.0 == *letter).map(|short| (short.1.into(), 2)),
        _ => None,
    }
}

fn code_units(mut spelled: &str) -> Vec<u16> {
    let mut units = Vec::new();
    while let Some(at) = spelled.find('\\')
        && let Some((unit, length)) = escape(&spelled.as_bytes()[at..])
    {
        units.extend(spelled[..at].encode_utf16().chain([unit]));
        spelled = &spelled[at + length..];
    }
    units.extend(spelled.encode_utf16());
    units
}
