//! Everything that the screen shows, and what each key does to it.

use std::time::{Duration, Instant};

use super::{
    dialog::{Dialog, Form},
    editor::{Editor, Sent},
    input::Key,
    looks::Looks,
    scrollback::Scrollback,
    transcript::Transcript,
};
use crate::{
    capability::{Line, Mode, Status, Styled, UserInput},
    sys::cancel::Cancel,
};

/// How long a second Esc or Ctrl-C counts as a double press.
pub const DOUBLE_PRESS: Duration = Duration::from_millis(1000);
/// How long the user must have stopped typing a message before a question appears.
const TYPING_PAUSE: Duration = Duration::from_millis(1000);

pub const KEYS: &[(&str, &str)] = &[
    ("Enter", "send; during a turn, steer it"),
    ("Alt-Enter", "during a turn, queue for its end"),
    ("Alt-Up", "take back what is queued"),
    ("Shift-Enter, Ctrl-J", "start a new line; so does a final \\"),
    ("Esc", "stop the turn"),
    ("Esc Esc", "go back to an earlier point"),
    ("Shift-Tab", "switch between build, ask and plan"),
    ("/  @  !", "a command, a file to attach, a shell command"),
    ("Ctrl-O", "print what was folded"),
    ("Ctrl-G", "edit the message in $EDITOR"),
    ("Up, Down, Ctrl-R", "step through the history, or search it"),
    ("Ctrl-A, Ctrl-E", "go to the line's start or end"),
    ("Alt-B, Alt-F", "go back or on by a word"),
    ("Ctrl-W, Alt-D", "cut the word before or after"),
    ("Ctrl-U, Ctrl-K", "cut to the line's start or end"),
    ("Ctrl-Y, Ctrl-_", "put back what was cut, or undo"),
    ("Ctrl-L, Ctrl-Z", "clear the screen, or suspend chime"),
    ("Ctrl-C", "stop the turn, or clear the message"),
    ("Ctrl-D", "leave"),
];

pub struct State {
    pub looks: Looks,
    pub status: Status,
    pub transcript: Transcript,
    /// The editor, once a conversation has opened it.
    pub editor: Option<Editor>,
    pub dialog: Option<Dialog>,
    /// Whether chime is waiting for the next message.
    pub is_idle: bool,
    /// The mode that the user has chosen with Shift-Tab, and that is not in force yet.
    pub chosen_mode: Option<Mode>,
    /// When Shift-Tab was pressed, if it was the last key.
    pub mode_key_time: Option<Instant>,
    /// What the user typed while chime was starting.
    early_keys: Vec<Key>,
    /// Whether the user has pressed Esc twice.
    pub wants_tree: bool,
    /// Whether the user has asked to leave, or the terminal is gone.
    pub is_closed: bool,
    pub last_key_time: Instant,
    /// The last key, if it was an Esc or a Ctrl-C that had nothing to do. A second one has a meaning.
    pub idle_press: Option<Key>,
}

/// What a key asks of the terminal itself.
pub enum Request {
    ClearScreen,
    ExternalEditor,
    Suspend,
    Exit,
}

impl State {
    pub fn new(looks: Looks, width: usize) -> Self {
        Self {
            transcript: Transcript::new(Scrollback::new(looks.theme, width)),
            looks,
            status: Status::default(),
            editor: None,
            dialog: None,
            is_idle: false,
            chosen_mode: None,
            mode_key_time: None,
            early_keys: Vec::new(),
            wants_tree: false,
            is_closed: false,
            last_key_time: Instant::now(),
            idle_press: None,
        }
    }

    /// Returns the width of the draft's rows, which leaves one column for the cursor.
    pub fn draft_width(&self) -> usize {
        self.transcript.out.width.saturating_sub(self.looks.prompt.width() + 1)
    }

    pub fn press(&mut self, key: &Key, cancel: &Cancel) -> Option<Request> {
        let is_second_press =
            self.idle_press.take().as_ref() == Some(key) && self.last_key_time.elapsed() < DOUBLE_PRESS;
        self.last_key_time = Instant::now();
        self.mode_key_time = None;
        let is_in_menu = self.dialog.as_ref().is_some_and(|dialog| matches!(dialog.form, Form::Menu { .. }));
        match key {
            Key::ShiftTab if !is_in_menu => {
                self.chosen_mode = self.chosen_mode.or(self.status.mode).map(next_mode);
                self.mode_key_time = Some(Instant::now());
            }
            Key::Ctrl('z') => return Some(Request::Suspend),
            Key::Ctrl('l') => return Some(Request::ClearScreen),
            Key::Ctrl('c') if cancel.is_requested() => return Some(Request::Exit),
            Key::Ctrl('o') => self.transcript.unfold(),
            _ if self.dialog.as_ref().is_some_and(Dialog::takes_keys) => self.press_in_dialog(key, cancel),
            Key::Ctrl('c') if !self.is_idle => self.stop_turn(cancel),
            _ if self.editor.is_none() => self.early_keys.push(key.clone()),
            _ => return self.press_in_editor(key, is_second_press, cancel),
        }
        None
    }

    fn press_in_dialog(&mut self, key: &Key, cancel: &Cancel) {
        let Some(dialog) = &mut self.dialog else { return };
        dialog.press(key);
        let is_about_turn = matches!(dialog.form, Form::Confirm(_)) && self.editor.is_some();
        if *key == Key::Ctrl('c') || (*key == Key::Escape && is_about_turn) {
            self.stop_turn(cancel);
        }
    }

    fn press_in_editor(&mut self, key: &Key, is_second_press: bool, cancel: &Cancel) -> Option<Request> {
        let width = self.draft_width();
        let editor = self.editor.as_mut()?;
        match key {
            Key::Escape | Key::Ctrl('g') if editor.has_list() => editor.press(key, !self.is_idle, width),
            Key::Escape if !self.is_idle => {
                self.stop_turn(cancel);
                // On a slow disk the screen looks idle before it is, and Esc Esc must work then too.
                if !self.transcript.is_working() {
                    self.wants_tree |= is_second_press;
                    self.idle_press = Some(Key::Escape);
                }
            }
            Key::Escape if is_second_press => self.wants_tree = true,
            Key::Ctrl('c') if !editor.draft.is_empty() || editor.has_list() => editor.clear(),
            Key::Ctrl('c') if is_second_press => self.is_closed = true,
            Key::Escape | Key::Ctrl('c') => self.idle_press = Some(key.clone()),
            Key::Ctrl('d') if editor.draft.is_empty() => self.is_closed |= self.is_idle,
            Key::Ctrl('g') => return Some(Request::ExternalEditor),
            key => editor.press(key, !self.is_idle, width),
        }
        None
    }

    pub fn replay_early_keys(&mut self) {
        let width = self.draft_width();
        let Some(editor) = &mut self.editor else { return };
        for key in self.early_keys.drain(..) {
            editor.press(&key, false, width);
        }
    }

    /// Stops the turn. What was queued was written for a turn that would go on, so none of it is sent or run.
    fn stop_turn(&mut self, cancel: &Cancel) {
        cancel.request();
        for command in self.editor.iter_mut().flat_map(Editor::cancel_queue) {
            self.transcript.out.lines(["not run: ".faint() + command]);
        }
    }

    /// Puts a waiting dialog on the screen, unless the user is in the middle of typing a message. Call this only when
    /// every key typed so far has been handled.
    pub fn update_dialog(&mut self) {
        if let Some(dialog) = &mut self.dialog {
            dialog.settle();
            // These keys may have been meant for the dialog, and may be a secret.
            self.early_keys.clear();
        }
        let is_typing = self.editor.as_ref().is_some_and(|editor| !editor.draft.is_empty() || editor.has_list())
            && self.last_key_time.elapsed() < TYPING_PAUSE;
        let Some(dialog) = self.dialog.as_mut().filter(|dialog| !dialog.is_shown && !is_typing) else { return };
        dialog.is_shown = true;
        self.transcript.out.gap();
        self.transcript.out.painted(&std::mem::take(&mut dialog.introduction));
        self.ring_bell();
    }

    /// Returns whether the screen will change even if nothing happens.
    pub fn is_moving(&self) -> bool {
        match &self.dialog {
            Some(dialog) => dialog.is_moving(),
            None => {
                self.transcript.is_working()
                    || (self.idle_press.is_some() && self.last_key_time.elapsed() < DOUBLE_PRESS * 2)
            }
        }
    }

    /// Rings the bell if the user seems to be looking elsewhere.
    pub fn ring_bell(&mut self) {
        if self.looks.bell_after.is_some_and(|after| self.last_key_time.elapsed() >= after) {
            self.transcript.out.pending.push('\x07');
        }
    }

    /// Prints a message as it is sent.
    pub fn echo(&mut self, Sent { input, lines }: Sent) -> UserInput {
        self.transcript.out.message(&lines, &self.looks.prompt);
        input
    }

    /// Prints what the user had written and chime never took, so that it is not lost.
    pub fn print_unsent(&mut self) {
        let Some(editor) = &mut self.editor else { return };
        let text = editor.unsent_text();
        if !text.trim().is_empty() {
            let lines = text.lines().map(|line| Line::from(line.replace('\t', "    ")));
            self.transcript.out.block(["This was not sent:".warn()].into_iter().chain(lines));
        }
    }
}

/// Returns the mode after `mode`. No key leads to `yolo`.
fn next_mode(mode: Mode) -> Mode {
    match mode {
        Mode::Build => Mode::Ask,
        Mode::Ask => Mode::Plan,
        Mode::Plan | Mode::Yolo => Mode::Build,
    }
}
