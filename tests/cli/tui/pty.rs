//! Runs a command on a pseudo-terminal, and emulates the terminal so that a test can type and read the screen.

use std::{
    io::{self, Read, Write},
    num::NonZeroU16,
    process::Child,
    sync::{Arc, Mutex},
    thread,
};

use pty_process::blocking::{Command, Pty as Master};
use regex::Regex;

use crate::world::{World, wait_until};

/// Enough rows that a test's output never scrolls away.
const ROWS: u16 = 150;

pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b[27u";
pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const SHIFT_TAB: &str = "\x1b[Z";

/// The terminal's side of a running shell command line. Its text is printed if the test fails.
pub struct Pty {
    master: Arc<Master>,
    child: Child,
    /// The emulator, and every byte that it has been given.
    terminal: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
}

impl Pty {
    /// Starts `chime ARGUMENTS` in 60 columns, and waits for its editor.
    pub fn chime(world: &World, arguments: &str) -> Self {
        let pty = Self::start(world, &format!("chime {arguments}"), 60);
        pty.wait_for("% context");
        pty
    }

    /// Starts a command line. When it ends, the screen shows `exit CODE`.
    pub fn start(world: &World, line: &str, columns: u16) -> Self {
        let (master, slave) = pty_process::blocking::open().unwrap();
        master.resize(pty_process::Size::new(ROWS, columns)).unwrap();
        let mut shell = world.command("sh");
        shell.args(["-c", &format!("{line}; echo exit $?; read line")]).env("TERM", "xterm-256color");
        let child = Command::from(shell).spawn(slave).unwrap();

        let [rows, columns] = [ROWS, columns].map(|count| NonZeroU16::new(count).unwrap());
        let terminal = Arc::new(Mutex::new((vt100::Parser::new(rows, columns, 0), Vec::new())));
        let master = Arc::new(master);
        let (reader, shared) = (Arc::clone(&master), Arc::clone(&terminal));
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(length @ 1..) = (&*reader).read(&mut bytes) {
                let (parser, all) = &mut *shared.lock().unwrap();
                parser.process(&bytes[..length]);
                all.extend_from_slice(&bytes[..length]);
            }
        });
        Self { master, child, terminal }
    }

    pub fn press(&self, keys: &str) -> &Self {
        (&*self.master).write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Types a line, and presses Enter.
    pub fn enter(&self, line: &str) -> &Self {
        self.press(line).press(ENTER)
    }

    /// Pastes text as terminals do, with carriage returns for its newlines.
    pub fn paste(&self, text: &str) -> &Self {
        self.press(&format!("\x1b[200~{}\x1b[201~", text.replace('\n', "\r")))
    }

    pub fn text(&self) -> String {
        let contents = self.terminal.lock().unwrap().0.screen().contents();
        contents.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    /// Returns all that the program has written.
    pub fn bytes(&self) -> String {
        String::from_utf8_lossy(&self.terminal.lock().unwrap().1).into_owned()
    }

    /// Returns the screen without what differs from run to run: times, the spinner, ids and the size of the prompt.
    pub fn snapshot(&self) -> String {
        let filters = [(r"[\d.]+ s\b", "N s"), (r"[⠀-⣿]", "*"), (r"\b[0-9a-f]{10}\b", "ID")];
        let replace =
            |text: String, (pattern, stand_in)| Regex::new(pattern).unwrap().replace_all(&text, stand_in).into_owned();
        filters.into_iter().fold(self.text(), replace)
    }

    /// Returns the first cell of the last place that shows `wanted`.
    #[track_caller]
    pub fn cell_of(&self, wanted: &str) -> vt100::Cell {
        let terminal = self.terminal.lock().unwrap();
        let screen = terminal.0.screen();
        let column_in = |text: String| Some(text[..text.find(wanted)?].chars().count() as u16);
        let places =
            screen.rows(0, screen.size().1.get()).zip(0..).filter_map(|(text, row)| Some((row, column_in(text)?)));
        let (row, column) = places.last().unwrap();
        screen.cell(row, column).unwrap().clone()
    }

    #[track_caller]
    pub fn wait_for(&self, wanted: &str) -> &Self {
        wait_until(|| self.text().contains(wanted));
        self
    }

    /// Waits until the screen shows `wanted`, and nothing is running.
    #[track_caller]
    pub fn wait_until_idle(&self, wanted: &str) -> &Self {
        wait_until(|| {
            let text = self.text();
            text.contains(wanted)
                && !text.contains(|c| ('⠀'..='⣿').contains(&c))
                && self.bytes().ends_with("\x1b[?2026l")
        });
        self
    }

    /// Returns whether the terminal is as a shell expects it: with echo, line editing and a cursor.
    pub fn is_restored(&self) -> bool {
        let modes = rustix::termios::tcgetattr(&*self.master).unwrap().local_modes;
        let terminal = self.terminal.lock().unwrap();
        let screen = terminal.0.screen();
        let usual = rustix::termios::LocalModes::ECHO | rustix::termios::LocalModes::ICANON;
        modes.contains(usual) && !screen.hide_cursor() && !screen.bracketed_paste()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if thread::panicking() {
            let _ = io::stderr().write_all(self.text().as_bytes());
        }
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.wait();
    }
}
