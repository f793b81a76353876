//! The questions that take the editor's place: yes or no in one key, a line of text, or a menu.

use std::time::{Duration, Instant};

use owo_colors::Effect;

use super::{draft::Draft, input::Key, picker::Picker};
use crate::capability::{Answer, Line, Styled};

const MENU_HEIGHT: usize = 14;
/// How long `y` and `a` wait before they count. A letter that follows by then shows that they began a word.
const ANSWER_DELAY: Duration = Duration::from_millis(400);

pub struct Dialog {
    pub form: Form,
    /// The painted text that is printed as the dialog appears: what to judge, or a question that takes text.
    pub introduction: String,
    /// The answering key that was pressed last, and when.
    first_key: Option<(char, Instant)>,
    /// Whether the dialog is on the screen. Until then, keys go to the editor.
    pub is_shown: bool,
    pub reply: Option<Reply>,
}

pub enum Form {
    Confirm(Confirm),
    Text { draft: Draft, is_secret: bool },
    Menu { title: String, picker: Picker, has_sample: bool },
}

/// A yes-or-no question.
pub struct Confirm {
    pub question: String,
    /// The command prefix that the user may allow.
    pub prefix: Option<String>,
    /// The words that the user is typing in place of a yes.
    pub words: Option<Draft>,
}

pub enum Reply {
    Answer(Answer),
    Text(String),
    Choice(usize),
    Dismissed,
}

impl Dialog {
    pub fn new(form: Form, introduction: String) -> Self {
        Self { form, introduction, first_key: None, is_shown: false, reply: None }
    }

    pub fn takes_keys(&self) -> bool {
        self.is_shown && self.reply.is_none()
    }

    /// Returns the index of a menu's highlighted item.
    pub fn highlighted(&self) -> Option<usize> {
        let Form::Menu { picker, .. } = &self.form else { return None };
        picker.selected().map(|(index, _)| index)
    }

    pub fn press(&mut self, key: &Key) {
        match (&mut self.form, key) {
            (_, Key::Escape | Key::Ctrl('c')) => self.reply = Some(Reply::Dismissed),
            (Form::Confirm(_), key) => self.press_in_confirm(key),
            (Form::Text { draft, .. }, Key::Enter) => {
                self.reply = Some(Reply::Text(draft.expand(draft.text()).trim().to_owned()));
            }
            (Form::Text { draft, .. }, key) => draft.edit(key),
            (Form::Menu { .. }, Key::Enter) => self.reply = self.highlighted().map(Reply::Choice),
            (Form::Menu { picker, .. }, key) => picker.press(key),
        }
    }

    fn press_in_confirm(&mut self, key: &Key) {
        let Form::Confirm(confirm) = &mut self.form else { return };
        let first_key = self.first_key.take().filter(|(_, time)| time.elapsed() < ANSWER_DELAY).map(|(c, _)| c);
        let is_yes_key = matches!(key, Key::Char(c) if confirm.answer_of(*c).is_some());
        match (&mut confirm.words, first_key, key) {
            (None, Some(c), Key::Enter) => self.reply = confirm.answer_of(c).map(Reply::Answer),
            (None, None, Key::Char(c @ ('n' | 'N'))) => {
                confirm.words = Some(Draft::default());
                self.first_key = Some((*c, Instant::now()));
            }
            (None, None, Key::Char(c)) if is_yes_key => self.first_key = Some((*c, Instant::now())),
            (None, _, Key::Char(_) | Key::Paste(_)) | (Some(_), Some(_), Key::Char('o' | 'O')) => {
                let mut words = Draft::default();
                words.set(&first_key.map(String::from).unwrap_or_default());
                words.edit(key);
                confirm.words = Some(words);
            }
            (None, ..) => {}
            (Some(words), _, Key::Backspace) if words.is_empty() => confirm.words = None,
            (Some(words), _, Key::Enter) => {
                // Only the whole word counts as a yes here, because the screen says that this answer is a no.
                let typed = words.expand(words.text());
                let answer = match Answer::parse(&typed) {
                    Answer::Yes if !words.text().eq_ignore_ascii_case("yes") => Answer::Words(typed),
                    answer => answer,
                };
                self.reply = Some(Reply::Answer(answer));
            }
            (Some(words), _, key) => words.edit(key),
        }
    }

    /// Makes a `y` or an `a` the reply, once no other key has followed it.
    pub fn settle(&mut self) {
        if let (Form::Confirm(confirm), Some((c, time))) = (&self.form, self.first_key)
            && time.elapsed() >= ANSWER_DELAY
        {
            self.first_key = None;
            self.reply = self.reply.take().or(confirm.answer_of(c).map(Reply::Answer));
        }
    }

    /// Returns whether the dialog will change even if no key is pressed.
    pub fn is_moving(&self) -> bool {
        !self.is_shown || self.first_key.is_some()
    }

    /// Returns the rows that record the reply in the scrollback. A menu leaves none.
    pub fn record(&self, width: usize) -> Vec<Line> {
        let (mut rows, prefix) = match &self.form {
            Form::Menu { .. } => return Vec::new(),
            Form::Confirm(confirm) => (confirm.question.strong().wrapped(width), confirm.prefix.as_deref()),
            Form::Text { .. } => (Vec::new(), None),
        };
        let reply = match (&self.reply, prefix) {
            (Some(Reply::Answer(Answer::YesToPrefix)), Some(prefix)) => yes_to_prefix(prefix),
            (Some(Reply::Answer(Answer::Yes)), _) => "yes".good(),
            (Some(Reply::Answer(Answer::No)), _) => "no".warn(),
            (Some(Reply::Answer(Answer::Words(words))), _) => "no".warn() + ": " + words.replace('\n', " "),
            (Some(Reply::Text(text)), _) if text.is_empty() => "(no answer)".faint(),
            (Some(Reply::Text(_)), _) if matches!(self.form, Form::Text { is_secret: true, .. }) => "(hidden)".faint(),
            (Some(Reply::Text(text)), _) => text.replace('\n', " ").accent(),
            _ => "(no answer)".faint(),
        };
        rows.extend(reply.hanging("  ".plain(), width));
        rows
    }

    pub fn rows(&self, width: usize, height: usize) -> Vec<Line> {
        let text_rows = |draft: &Draft| {
            draft.rows(width.saturating_sub(3), height / 2 + 1).into_iter().map(|row| "  ".plain() + row)
        };
        match &self.form {
            Form::Confirm(Confirm { question, prefix, words }) => {
                let mut rows = question.strong().wrapped(width);
                match words {
                    Some(words) => {
                        let hint = "No".warn() + ". Say what to do instead, if you like, and press Enter.".faint();
                        rows.extend(hint.hanging("  ".plain(), width).into_iter().chain(text_rows(words)));
                    }
                    None => rows.extend(choice_rows(prefix.as_deref(), self.first_key.map(|(c, _)| c), width)),
                }
                rows
            }
            Form::Text { draft, is_secret: true } => {
                let state = if draft.is_empty() { "" } else { "(hidden) " };
                vec!["  ".plain() + state.faint() + " ".plain().with(Effect::Reversed)]
            }
            Form::Text { draft, .. } => text_rows(draft).collect(),
            Form::Menu { title, picker, .. } => picker.rows_with_title(title, width, height.min(MENU_HEIGHT)),
        }
    }
}

impl Confirm {
    /// Returns the kind of yes that this key gives, if it gives one.
    fn answer_of(&self, key: char) -> Option<Answer> {
        match key.to_ascii_lowercase() {
            'y' => Some(Answer::Yes),
            'a' if self.prefix.is_some() => Some(Answer::YesToPrefix),
            _ => None,
        }
    }
}

fn yes_to_prefix(prefix: &str) -> Line {
    "yes".good() + ", and to " + prefix.command() + " for this session"
}

fn choice_rows(prefix: Option<&str>, pressed: Option<char>, width: usize) -> Vec<Line> {
    let mut choices = vec![('y', "yes".good())];
    choices.extend(prefix.map(|prefix| ('a', yes_to_prefix(prefix))));
    choices.push(('n', "no".warn() + ", with words" + " · Esc stops".faint()));
    let to_rows = |(key, meaning): (char, Line)| {
        let effect =
            if pressed.is_some_and(|c| c.eq_ignore_ascii_case(&key)) { Effect::Reversed } else { Effect::Bold };
        meaning.hanging("  ".plain() + key.to_string().accent().with(effect) + "  ", width)
    };
    choices.into_iter().flat_map(to_rows).collect()
}
