//! Turns the bytes from the terminal into keys and pastes.

use std::time::Duration;

use termina::{
    Event, Parser,
    event::{KeyCode, KeyEvent, KeyEventKind, Modifiers},
};

const ESC: u8 = 0x1B;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// How long the rest of a sequence may take to arrive. An escape byte that nothing follows by then is the Esc key.
const ESCAPE_TIMEOUT: Duration = Duration::from_millis(25);
const SEQUENCE_TIMEOUT: Duration = Duration::from_millis(500);
const PASTE_TIMEOUT: Duration = Duration::from_secs(10);

/// A key or a paste. Keys that mean the same, such as Ctrl-B and Left, are one variant.
#[derive(Clone, PartialEq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Alt(char),
    Paste(String),
    Enter,
    AltEnter,
    Newline,
    Tab,
    ShiftTab,
    Escape,
    Backspace,
    AltBackspace,
    Delete,
    Left,
    Right,
    Up,
    AltUp,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
}

#[derive(Default)]
pub struct Decoder {
    parser: Parser,
    /// The bytes of the sequence that has not ended yet. Of a paste, only its start is kept.
    unfinished: Vec<u8>,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Key> {
        // Terminals on macOS can send Alt-Up as Esc and Up at once, and that Esc would stop the turn.
        let bytes = if bytes == b"\x1b\x1b[A" && self.unfinished.is_empty() { b"\x1b[1;3A" } else { bytes };
        let mut keys = Vec::new();
        for byte in bytes {
            if self.unfinished != PASTE_START {
                // The parser would read two presses of Esc as one.
                if *byte == ESC && !self.unfinished.is_empty() {
                    keys.extend(self.time_out());
                }
                self.unfinished.push(*byte);
            }
            match as_kitty_key(&self.unfinished) {
                Some(sequence) => {
                    self.parser = Parser::default();
                    self.parser.parse(sequence.as_bytes(), true);
                }
                None => self.parser.parse(&[*byte], true),
            }
            keys.extend(self.pop());
        }
        keys
    }

    /// Returns how long to wait for more bytes before `time_out` is due, if a sequence is unfinished.
    pub fn timeout(&self) -> Option<Duration> {
        match &self.unfinished[..] {
            [] => None,
            [ESC] => Some(ESCAPE_TIMEOUT),
            PASTE_START => Some(PASTE_TIMEOUT),
            _ => Some(SEQUENCE_TIMEOUT),
        }
    }

    /// Ends the unfinished sequence, so that it cannot swallow the keys that follow.
    pub fn time_out(&mut self) -> Option<Key> {
        self.parser.parse(if self.unfinished == PASTE_START { PASTE_END } else { &[] }, false);
        let key = self.pop();
        *self = Self::default();
        key
    }

    fn pop(&mut self) -> Option<Key> {
        let event = self.parser.pop()?;
        self.unfinished.clear();
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => to_key(key),
            // Most terminals send a paste's newlines as carriage returns. One that sends a newline has changed nothing.
            Event::Paste(text) if text.contains('\n') => Some(Key::Paste(text)),
            Event::Paste(text) => Some(Key::Paste(text.replace('\r', "\n"))),
            _ => None,
        }
    }
}

/// Rewrites xterm's sequence for a modified key, which the parser does not know, as kitty's.
fn as_kitty_key(sequence: &[u8]) -> Option<String> {
    let parameters = sequence.strip_prefix(b"\x1b[27;")?.strip_suffix(b"~")?;
    let (modifiers, code) = str::from_utf8(parameters).ok()?.split_once(';')?;
    Some(format!("\x1b[{code};{modifiers}u"))
}

fn to_key(KeyEvent { code, modifiers, .. }: KeyEvent) -> Option<Key> {
    let [shift, alt, ctrl] = [Modifiers::SHIFT, Modifiers::ALT, Modifiers::CONTROL].map(|one| modifiers.contains(one));
    Some(match code {
        KeyCode::Char(c) if ctrl => match c.to_ascii_lowercase() {
            'a' => Key::Home,
            'b' => Key::Left,
            'e' => Key::End,
            'f' => Key::Right,
            'h' => Key::Backspace,
            'i' => Key::Tab,
            'j' => Key::Newline,
            'm' => Key::Enter,
            'n' => Key::Down,
            'p' => Key::Up,
            '[' => Key::Escape,
            // Terminals send Ctrl-_ under all of these names.
            '7' | '-' | '/' => Key::Ctrl('_'),
            c => Key::Ctrl(c),
        },
        KeyCode::Char(c) if alt => Key::Alt(c),
        KeyCode::Char(c) => Key::Char(c),
        KeyCode::Enter if alt => Key::AltEnter,
        KeyCode::Enter if shift || ctrl => Key::Newline,
        KeyCode::Enter => Key::Enter,
        KeyCode::BackTab => Key::ShiftTab,
        KeyCode::Tab if shift => Key::ShiftTab,
        KeyCode::Tab => Key::Tab,
        KeyCode::Escape => Key::Escape,
        KeyCode::Backspace if alt || ctrl => Key::AltBackspace,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete if alt || ctrl => Key::Alt('d'),
        KeyCode::Delete => Key::Delete,
        KeyCode::Left if alt || ctrl => Key::Alt('b'),
        KeyCode::Left => Key::Left,
        KeyCode::Right if alt || ctrl => Key::Alt('f'),
        KeyCode::Right => Key::Right,
        KeyCode::Up if alt => Key::AltUp,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alt_up_from_a_mac_is_not_an_escape() {
        assert!(matches!(Decoder::default().feed(b"\x1b\x1b[A")[..], [Key::AltUp]));
    }
}
