//! Parses JSON and rewrites it in the canonical form of RFC 8785, in one pass.
//!
//! No crate fits. The ledger's format allows lone surrogates, which a Rust string cannot hold, and a duplicate key must
//! be refused rather than overwritten.

use std::{fmt::Write, ops::Range};

use serde_json::Value;

use crate::sys::jsonc;

/// The most levels of objects and arrays that may be nested.
pub const MAX_DEPTH: usize = 64;

#[derive(Debug)]
pub enum ParseError {
    /// Invalid JSON, at this byte offset.
    Syntax(usize),
    /// A key that occurs twice in one object, as canonical JSON.
    DuplicateKey(String),
    TooDeep,
}

/// A parsed JSON object, whose keys and values are each held as canonical JSON text.
pub struct Object {
    text: String,
    members: Vec<Member>,
}

/// The byte ranges of one `"key":value` pair in the canonical text.
struct Member {
    key: Range<usize>,
    value: Range<usize>,
}

impl Object {
    /// Parses `json`. Returns `None` for valid JSON that is not an object.
    pub fn parse(json: &str) -> Result<Option<Self>, ParseError> {
        let mut reader = Reader { json, offset: 0, out: String::with_capacity(json.len()) };
        let members = match reader.peek() {
            Some(b'{') => Some(reader.members(1)?),
            _ => {
                reader.value(0)?;
                None
            }
        };
        if reader.peek().is_some() {
            return Err(reader.unexpected());
        }
        Ok(members.map(|members| Self { text: reader.out, members }))
    }

    /// Returns the value of `key` as canonical JSON text. `key` must need no escapes.
    pub fn canonical_json(&self, key: &str) -> Option<&str> {
        let member = self.members.iter().find(|member| self.key(member) == key)?;
        Some(&self.text[member.value.clone()])
    }

    /// Returns the keys, without quotes but still escaped.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| self.key(member))
    }

    fn key(&self, member: &Member) -> &str {
        unquoted(&self.text[member.key.clone()])
    }

    /// Returns the value of `key` if it is a string, with U+FFFD for each lone surrogate.
    pub fn text(&self, key: &str) -> Option<String> {
        match self.canonical_json(key).filter(|value| value.starts_with('"'))? {
            plain if !plain.contains('\\') => Some(unquoted(plain).to_owned()),
            escaped => serde_json::from_str(&jsonc::without_lone_surrogates(escaped)).ok(),
        }
    }

    /// Returns the value of `key`, with U+FFFD for each lone surrogate.
    pub fn value(&self, key: &str) -> Option<Value> {
        serde_json::from_str(&jsonc::without_lone_surrogates(self.canonical_json(key)?)).ok()
    }
}

fn unquoted(string: &str) -> &str {
    &string[1..string.len() - 1]
}

/// A recursive-descent parser that appends the canonical form of what it reads to `out`.
struct Reader<'a> {
    json: &'a str,
    /// The byte offset in `json` of the next byte to read.
    offset: usize,
    out: String,
}

impl Reader<'_> {
    fn unexpected(&self) -> ParseError {
        ParseError::Syntax(self.offset)
    }

    fn rest(&self) -> &[u8] {
        &self.json.as_bytes()[self.offset..]
    }

    /// Skips white space, and returns the next byte without consuming it.
    fn peek(&mut self) -> Option<u8> {
        self.offset += self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')).count();
        self.rest().first().copied()
    }

    /// Copies `mark` to the output if it comes next, and returns whether it did.
    fn accept(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.offset += 1;
            self.out.push(mark.into());
        }
        is_next
    }

    fn expect(&mut self, mark: u8) -> Result<(), ParseError> {
        if self.accept(mark) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Reads one value. `depth` is the number of objects and arrays around it.
    fn value(&mut self, depth: usize) -> Result<(), ParseError> {
        match self.peek() {
            Some(b'{' | b'[') if depth >= MAX_DEPTH => Err(ParseError::TooDeep),
            Some(b'{') => {
                let members = self.members(depth + 1)?;
                self.sort(members);
                Ok(())
            }
            Some(b'[') => self.list(*b"[]", |reader| reader.value(depth + 1)),
            Some(b'"') => self.string(),
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ => {
                let word = ["true", "false", "null"].into_iter().find(|word| self.rest().starts_with(word.as_bytes()));
                let word = word.ok_or_else(|| self.unexpected())?;
                self.offset += word.len();
                self.out.push_str(word);
                Ok(())
            }
        }
    }

    /// Reads a comma-separated list between two brackets, and calls `item` to read each element.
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

    /// Reads an object and writes its members in their input order. Returns them sorted by the bytes of their keys,
    /// which is how duplicates are found.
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
        let start = members.iter().map(|member| member.key.start).min().unwrap_or_default();
        let inside = start..self.out.len() - 1;
        let sorted: Vec<&str> = members.iter().map(|member| &self.out[member.key.start..member.value.end]).collect();
        self.out.replace_range(inside, &sorted.join(","));
    }

    fn string(&mut self) -> Result<(), ParseError> {
        self.expect(b'"')?;
        loop {
            let plain_length = self.rest().iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '));
            let plain_length = plain_length.ok_or(ParseError::Syntax(self.json.len()))?;
            self.out.push_str(&self.json[self.offset..self.offset + plain_length]);
            self.offset += plain_length;
            if self.rest()[0] == b'"' {
                return self.expect(b'"');
            }

            let (unit, length) = parse_escape(self.rest()).ok_or_else(|| self.unexpected())?;
            self.offset += length;

            // A high surrogate and a low one that directly follows it are one character.
            let mut low_surrogate = None;
            if (0xD800..0xDC00).contains(&unit)
                && let Some((low @ 0xDC00..0xE000, length)) = parse_escape(self.rest())
            {
                self.offset += length;
                low_surrogate = Some(low);
            }
            for decoded in char::decode_utf16([unit].into_iter().chain(low_surrogate)) {
                self.write_escaped(decoded.map_err(|lone| lone.unpaired_surrogate()));
            }
        }
    }

    /// Writes a character, or a lone surrogate (`Err`), with the escape that RFC 8785 requires, if any.
    fn write_escaped(&mut self, decoded: Result<char, u16>) {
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
        let written = &self.json[self.offset..self.offset + length];
        // Rust's float grammar matches JSON's here, except that it also accepts `01`, `-.5` and `1.`.
        let digits = written.trim_start_matches('-').as_bytes();
        let is_json = !matches!(digits, [b'0', b'0'..=b'9', ..] | [b'.', ..])
            && written.split_once('.').is_none_or(|(_, fraction)| fraction.starts_with(|c: char| c.is_ascii_digit()));
        if !is_json {
            return Err(self.unexpected());
        }
        let Ok(number) = written.parse::<f64>() else {
            return Err(self.unexpected());
        };
        self.offset += length;
        // JavaScript reads `1e999` as infinity, and writes that as null.
        let mut buffer = ryu_js::Buffer::new();
        self.out.push_str(if number.is_finite() { buffer.format_finite(number) } else { "null" });
        Ok(())
    }
}

/// The two-character escapes, each as the letter after the backslash and the byte that it stands for.
const SHORT_ESCAPES: [(u8, u8); 7] =
    [(b'n', b'\n'), (b'"', b'"'), (b'\\', b'\\'), (b't', b'\t'), (b'r', b'\r'), (b'b', 8), (b'f', 12)];

/// Parses the escape at the start of `bytes`. Returns its UTF-16 code unit and its length in bytes.
fn parse_escape(bytes: &[u8]) -> Option<(u16, usize)> {
    match bytes {
        [b'\\', b'u', rest @ ..] => {
            let mut unit = 0;
            for digit in rest.get(..4)? {
                unit = unit << 4 | char::from(*digit).to_digit(16)?;
            }
            Some((unit as u16, 6))
        }
        [b'\\', b'/', ..] => Some((b'/'.into(), 2)),
        [b'\\', letter, ..] => {
            let (_, byte) = SHORT_ESCAPES.iter().find(|(known, _)| known == letter)?;
            Some(((*byte).into(), 2))
        }
        _ => None,
    }
}

/// Decodes the inside of a JSON string to UTF-16 code units, by which RFC 8785 sorts keys.
fn code_units(mut escaped: &str) -> Vec<u16> {
    let mut units = Vec::new();
    while let Some(offset) = escaped.find('\\')
        && let Some((unit, length)) = parse_escape(&escaped.as_bytes()[offset..])
    {
        units.extend(escaped[..offset].encode_utf16().chain([unit]));
        escaped = &escaped[offset + length..];
    }
    units.extend(escaped.encode_utf16());
    units
}

#[cfg(test)]
mod tests;
