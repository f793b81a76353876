//! The editor of a conversation: a draft, with its history, its completions and the messages that wait to be sent.

use std::{collections::VecDeque, path::Path};

use super::{
    completion::{self, Completer, Completion, Suggestion},
    draft::Draft,
    history::History,
    input::Key,
    picker::Picker,
};
use crate::{
    capability::{CommandHelp, Line, MenuItem, Mode, Styled, UserInput},
    cli::typing::{is_command, parse_mode_command},
};

const PICTURE_EXTENSIONS: [&str; 5] = [".png", ".jpg", ".jpeg", ".gif", ".webp"];
const LIST_HEIGHT: usize = 9;
const MAX_QUEUE_ROWS: usize = 4;

pub struct Editor {
    pub draft: Draft,
    history: History,
    /// The draft that the user left in order to step through the history.
    set_aside: String,
    search: Option<Picker>,
    completer: Completer,
    completion: Option<Completion>,
    /// Whether the completion was made before the project's paths were listed.
    awaits_paths: bool,
    queue: VecDeque<Queued>,
    /// The last message that was taken from the queue, with its pastes folded.
    last_sent: String,
    /// Whether the last key was a backslash. One that was pasted does not continue the line.
    is_after_backslash: bool,
}

/// A message that the user has entered, and that nothing has taken yet.
struct Queued {
    /// The text, with its pastes folded.
    text: String,
    /// Whether it joins the running turn. Otherwise it waits for the turn's end.
    is_steering: bool,
}

/// A message that is being sent.
pub struct Sent {
    pub input: UserInput,
    /// Its lines as the editor showed them.
    pub lines: Vec<Line>,
}

impl Editor {
    pub fn new(history: &Path, commands: Vec<CommandHelp>, folder: &Path) -> Self {
        Self {
            draft: Draft::default(),
            history: History::load(history),
            set_aside: String::new(),
            search: None,
            completer: Completer::new(commands, folder),
            completion: None,
            awaits_paths: false,
            queue: VecDeque::new(),
            last_sent: String::new(),
            is_after_backslash: false,
        }
    }

    /// Returns whether a list is open, which Esc then closes.
    pub fn has_list(&self) -> bool {
        self.search.is_some() || self.completion.is_some()
    }

    /// Handles a key. `width` is that of the draft's rows.
    pub fn press(&mut self, key: &Key, is_busy: bool, width: usize) {
        let is_after_backslash = std::mem::replace(&mut self.is_after_backslash, *key == Key::Char('\\'));
        if self.search.is_some() {
            return self.press_in_search(key);
        }
        if self.press_in_completion(key) {
            return;
        }
        match key {
            Key::Enter if is_after_backslash => {
                self.draft.edit(&Key::Backspace);
                self.draft.edit(&Key::Newline);
            }
            Key::Enter => self.enter(is_busy),
            Key::AltEnter if is_busy => self.enter(false),
            Key::AltUp => self.take_back(),
            Key::Up if self.draft.is_empty() && !self.queue.is_empty() => self.take_back(),
            Key::Up if !self.draft.move_rows(-1, width) => self.recall_older(),
            Key::Down if !self.draft.move_rows(1, width) => self.recall_newer(),
            Key::Up | Key::Down => {}
            Key::Ctrl('r') => {
                let entries = self.history.newest_first().map(|entry| MenuItem::new(entry, ""));
                self.search = Some(Picker::new(entries.collect(), 0));
            }
            key => self.draft.edit(key),
        }
        self.completion = None;
        if matches!(key, Key::Char(_) | Key::Backspace | Key::Tab) {
            self.complete();
        }
    }

    fn complete(&mut self) {
        self.completion = self.completer.complete(self.draft.before_cursor());
        self.awaits_paths = self.completer.is_listing();
    }

    /// Completes again if the project's paths have arrived. Returns whether they are still awaited.
    pub fn poll_paths(&mut self) -> bool {
        if self.awaits_paths && !self.completer.is_listing() {
            self.complete();
        }
        self.awaits_paths
    }

    /// Handles a key that is meant for the list of completions, and returns whether this was one.
    fn press_in_completion(&mut self, key: &Key) -> bool {
        let Some(completion) = &mut self.completion else { return false };
        let Some((index, _)) = completion.picker.selected() else { return false };
        let typed = &self.draft.before_cursor()[completion.start..];
        let Suggestion { replacement, can_run } = &completion.suggestions[index];
        // Enter takes a suggestion only if the user has moved to it or typed its start, so that `@types` can be sent.
        let has_typed_start = !typed.is_empty() && replacement.replace('"', "").starts_with(&typed.replace('"', ""));
        let is_meant = index > 0 || has_typed_start;
        match key {
            Key::Up | Key::Down | Key::PageUp | Key::PageDown => completion.picker.press(key),
            Key::Escape => self.completion = None,
            Key::Enter if typed == replacement.trim_end() || !is_meant => return false,
            Key::Enter | Key::Tab => {
                let runs_now = *key == Key::Enter && *can_run;
                let range = completion.start..completion.start + typed.len();
                let text = self.draft.unfolded(if runs_now { replacement.trim_end() } else { replacement });
                self.draft.replace(range, &text);
                self.complete();
                return !runs_now;
            }
            _ => return false,
        }
        self.awaits_paths = false;
        true
    }

    fn press_in_search(&mut self, key: &Key) {
        let Some(search) = &mut self.search else { return };
        match key {
            Key::Enter | Key::Tab | Key::Left | Key::Right => {
                if let Some((_, entry)) = search.selected() {
                    let text = self.draft.recalled(&entry.label);
                    self.draft.set(&text);
                }
                self.search = None;
            }
            Key::Escape | Key::Ctrl('g') => self.search = None,
            key => search.press(key),
        }
    }

    fn recall_older(&mut self) {
        if self.history.is_at_draft() {
            self.set_aside = self.draft.text().to_owned();
        }
        if let Some(entry) = self.history.older() {
            let text = self.draft.recalled(&entry);
            self.draft.set(&text);
        }
    }

    fn recall_newer(&mut self) {
        if !self.history.is_at_draft() {
            let text = self.history.newer().map_or_else(|| self.set_aside.clone(), |entry| self.draft.recalled(&entry));
            self.draft.set(&text);
        }
    }

    /// Empties the draft. Undo brings it back.
    pub fn clear(&mut self) {
        self.draft.set("");
        self.history.return_to_draft();
        self.search = None;
        self.completion = None;
        self.awaits_paths = false;
    }

    fn enter(&mut self, may_steer: bool) {
        let text = self.draft.text().to_owned();
        self.clear();
        self.completer.forget_paths();
        if text.trim().is_empty() {
            return;
        }
        self.history.add(&self.draft.expand(&text));
        // A command cannot run during a turn, and a picture can only start one.
        let is_picture = |path: &String| PICTURE_EXTENSIONS.iter().any(|end| path.to_lowercase().contains(end));
        let must_wait = runs_command(&text) || completion::mentions(&text).iter().any(is_picture);
        self.queue.push_back(Queued { is_steering: may_steer && !must_wait, text });
    }

    /// Moves the last waiting command back into the draft, or else the messages that follow it.
    fn take_back(&mut self) {
        let after_commands =
            self.queue.iter().rposition(|queued| runs_command(&queued.text)).map_or(0, |index| index + 1);
        let first = after_commands.min(self.queue.len().saturating_sub(1));
        let texts = self.queue.drain(first..).map(|queued| queued.text).collect();
        self.put_before_draft(texts);
    }

    /// Moves the waiting messages back into the draft, and returns the waiting commands, which stay in the history.
    pub fn cancel_queue(&mut self) -> Vec<Line> {
        let (commands, messages): (Vec<_>, _) =
            self.queue.drain(..).map(|queued| queued.text).partition(|text| runs_command(text));
        self.put_before_draft(messages);
        commands.iter().map(|command| self.draft.display(command)).collect()
    }

    pub fn return_last_sent(&mut self) {
        self.put_before_draft(vec![self.last_sent.clone()]);
    }

    fn put_before_draft(&mut self, mut texts: Vec<String>) {
        if !texts.is_empty() {
            texts.extend((!self.draft.is_empty()).then(|| self.draft.text().to_owned()));
            self.clear();
            self.draft.set(&texts.join("\n"));
        }
    }

    pub fn unsent_text(&self) -> String {
        let texts: Vec<&str> =
            self.queue.iter().map(|queued| queued.text.as_str()).chain([self.draft.text()]).collect();
        self.draft.expand(&texts.join("\n"))
    }

    pub fn take_next(&mut self) -> Option<Sent> {
        self.last_sent = self.queue.pop_front()?.text;
        Some(self.to_sent(&self.last_sent))
    }

    pub fn take_steering(&mut self) -> Vec<Sent> {
        let (steering, waiting): (VecDeque<_>, _) = self.queue.drain(..).partition(|queued| queued.is_steering);
        self.queue = waiting;
        steering.iter().map(|queued| self.to_sent(&queued.text)).collect()
    }

    /// Returns the mode that the last waiting `/mode` command names.
    pub fn waiting_mode(&self) -> Option<Mode> {
        self.queue.iter().rev().find_map(|queued| parse_mode_command(&queued.text))
    }

    fn to_sent(&self, text: &str) -> Sent {
        let first = text.trim_start().chars().next();
        let input = UserInput {
            text: self.draft.expand(text),
            mentions: completion::mentions(text),
            starts_with_paste: first.is_some_and(|c| self.draft.paste_of(c).is_some()),
        };
        Sent { input, lines: text.lines().map(|line| self.draft.display(line)).collect() }
    }

    pub fn queue_rows(&self) -> Vec<Line> {
        let to_row = |Queued { text, is_steering }: &Queued| {
            let label = if *is_steering { "Steering: " } else { "Queued: " };
            label.accent() + self.draft.display(&text.replace('\n', " ↵ "))
        };
        let mut rows: Vec<Line> = self.queue.iter().take(MAX_QUEUE_ROWS).map(to_row).collect();
        match self.queue.len() {
            0 => {}
            1..=MAX_QUEUE_ROWS => rows.push("  Alt-Up takes it back".faint()),
            length => rows.push(format!("  and {} more · Alt-Up takes them back", length - MAX_QUEUE_ROWS).faint()),
        }
        rows
    }

    /// Returns the rows of the list that is open, if one is.
    pub fn list_rows(&self, width: usize, height: usize) -> Vec<Line> {
        match (&self.search, &self.completion) {
            (Some(search), _) => search.rows_with_title("Search the history:", width, height.min(LIST_HEIGHT + 2)),
            (None, Some(completion)) => completion.picker.rows(width, height.min(LIST_HEIGHT)),
            (None, None) => Vec::new(),
        }
    }
}

fn runs_command(text: &str) -> bool {
    is_command(text.trim()) || text.starts_with('!')
}
