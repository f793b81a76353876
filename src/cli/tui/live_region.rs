//! Writes frames: finished output, and below it the live region, which the next frame replaces.
//!
//! Between frames the terminal's cursor is hidden and rests at the region's first row. Terminals disagree on how they
//! rewrap rows when they are resized, but all keep the cursor on its row, so erasing from there leaves no debris.
#![expect(clippy::disallowed_methods, reason = "this file draws on the terminal")]

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    os::fd::AsFd,
};

use crate::sys::env;

/// Erases the cursor's row and all below it. tmux would save the screen to its history if that began in its corner.
const ERASE_REGION: &str = "\r\x1b[2K\x1b[C\x1b[J\r";
const ERASE_ROW: &str = "\x1b[2K";
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";
/// These make a terminal show a frame all at once.
const BEGIN_FRAME: &str = "\x1b[?2026h";
const END_FRAME: &str = "\x1b[?2026l";
/// Without wrapping, a row takes one line even if the terminal measures its characters differently.
const WRAP_OFF: &str = "\x1b[?7l";
const WRAP_ON: &str = "\x1b[?7h";
/// The most that is sent in one write.
const FRAME_BYTES: usize = 64 << 10;
/// The narrowest window that the screen is made for.
const MIN_COLUMNS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

impl Size {
    pub fn measure() -> Self {
        match rustix::termios::tcgetwinsize(io::stdout()) {
            Ok(size) if size.ws_col > 0 && size.ws_row > 0 => {
                Self { columns: size.ws_col.into(), rows: size.ws_row.into() }
            }
            _ => Self { columns: 80, rows: 24 },
        }
    }
}

#[derive(Default)]
pub struct LiveRegion {
    /// The painted rows that are on the screen.
    rows: Vec<String>,
    /// The number of lines that have been printed above the region, since the screen was last cleared.
    printed_lines: usize,
}

impl LiveRegion {
    /// Makes the next frame draw every row.
    pub fn invalidate(&mut self) {
        self.rows.clear();
    }

    pub fn clear_screen(&mut self) -> io::Result<()> {
        *self = Self::default();
        write(&[ERASE_REGION, CLEAR_SCREEN])
    }

    /// Returns how wide the editor's two borders may be once `finished` is printed.
    ///
    /// When tmux narrows a window, it scrolls by as many rows as wrapping adds. If fewer rows than that lie above the
    /// region, its top ends up in the history, where it cannot be erased.
    pub fn max_border_width(&self, finished: &str) -> usize {
        if !env::text("TERM").is_some_and(|name| name.starts_with("tmux") || name.starts_with("screen")) {
            return usize::MAX;
        }
        let lines_above = self.printed_lines + finished.lines().count();
        MIN_COLUMNS * lines_above.div_ceil(2).max(1)
    }

    pub fn draw(&mut self, finished: &str, rows: Vec<String>) -> io::Result<()> {
        if finished.is_empty() && rows == self.rows {
            return Ok(());
        }
        if !finished.is_empty() || rows.len() < self.rows.len() {
            self.invalidate();
        }
        let mut frame = BEGIN_FRAME.to_owned();
        if self.rows.is_empty() {
            frame += ERASE_REGION;
        }
        let finished_at = frame.len();
        frame += WRAP_OFF;
        for (index, row) in rows.iter().enumerate() {
            if index > 0 {
                frame += "\r\n";
            }
            if self.rows.get(index) != Some(row) {
                frame.extend([ERASE_ROW, row]);
            }
        }
        if rows.len() > 1 {
            frame += &format!("\x1b[{}A", rows.len() - 1);
        }
        frame.extend(["\r", WRAP_ON, END_FRAME]);
        self.rows = rows;
        self.printed_lines += finished.lines().count();
        write(&[&frame[..finished_at], finished, &frame[finished_at..]])
    }
}

fn write(pieces: &[&str]) -> io::Result<()> {
    // Standard output would send the text line by line, and a frame that arrives in pieces flickers.
    let terminal = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let mut terminal = BufWriter::with_capacity(FRAME_BYTES, terminal);
    for piece in pieces {
        terminal.write_all(piece.as_bytes())?;
    }
    terminal.flush()
}
