//! The questions that take the editor's place: yes or no in one key, a line of text, or a menu.

use owo_colors::Effect;

use super::{draft::Draft, input::Key, picker::Picker};
use crate::capability::{Answer, Line, Styled};

const MENU_HEIGHT: usize = 14;

pub struct Dialog {
    pub form: Form,
    /// The painted text that is printed as the dialog appears: what to judge, and the question.
    pub introduction: String,
    /// Whether the dialog is on the screen. Until then, keys go to the editor.
    pub is_shown: bool,
    pub reply: Option<Reply>,
}

pub enum Form {
    /// A yes-or-no question, with the command prefix that the user may allow.
    Confirm {
        prefix: Option<String>,
    },
    /// The words that follow a no.
    Refusal(Draft),
    Text {
        draft: Draft,
        is_secret: bool,
    },
    Menu {
        title: String,
        picker: Picker,
        has_sample: bool,
    },
}

pub enum Reply {
    Answer(Answer),
    Text(String),
    Choice(usize),
    Dismissed,
}

impl Dialog {
    pub fn new(form: Form, introduction: String) -> Self {
        Self { form, introduction, is_shown: false, reply: None }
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
            (Form::Confirm { .. }, Key::Char('y' | 'Y')) => self.reply = Some(Reply::Answer(Answer::Yes)),
            (Form::Confirm { prefix: Some(_) }, Key::Char('a' | 'A')) => {
                self.reply = Some(Reply::Answer(Answer::YesToPrefix));
            }
            (Form::Confirm { .. }, Key::Char('n' | 'N')) => self.form = Form::Refusal(Draft::default()),
            (Form::Confirm { .. }, _) => {}
            (Form::Refusal(draft), Key::Enter) => {
                let words = draft.expand(draft.text()).trim().to_owned();
                self.reply = Some(Reply::Answer(if words.is_empty() { Answer::No } else { Answer::Words(words) }));
            }
            (Form::Text { draft, .. }, Key::Enter) => {
                self.reply = Some(Reply::Text(draft.expand(draft.text()).trim().to_owned()));
            }
            (Form::Refusal(draft) | Form::Text { draft, .. }, key) => draft.edit(key),
            (Form::Menu { .. }, Key::Enter) => self.reply = self.highlighted().map(Reply::Choice),
            (Form::Menu { picker, .. }, key) => picker.press(key),
        }
    }

    /// Returns the line that records the reply in the scrollback. A menu leaves none.
    pub fn record(&self) -> Option<Line> {
        let reply = match (&self.form, self.reply.as_ref()?) {
            (Form::Menu { .. }, _) => return None,
            (Form::Confirm { prefix: Some(prefix) }, Reply::Answer(Answer::YesToPrefix)) => {
                "yes".good() + ", and to " + prefix.command() + " for this session"
            }
            (_, Reply::Answer(Answer::Yes | Answer::YesToPrefix)) => "yes".good(),
            (_, Reply::Answer(Answer::No)) => "no".warn(),
            (_, Reply::Answer(Answer::Words(words))) => "no".warn() + ": " + words.replace('\n', " "),
            (Form::Text { is_secret: true, .. }, Reply::Text(text)) if !text.is_empty() => "(hidden)".faint(),
            (_, Reply::Text(text)) if !text.is_empty() => text.replace('\n', " ").accent(),
            _ => "(no answer)".faint(),
        };
        Some(reply)
    }

    pub fn rows(&self, width: usize, height: usize) -> Vec<Line> {
        let text_rows = |draft: &Draft| {
            draft.rows(width.saturating_sub(3), height / 2 + 1).into_iter().map(|row| "  ".plain() + row)
        };
        match &self.form {
            Form::Confirm { prefix } => {
                let mut choices = vec![("y", "yes".plain())];
                if let Some(prefix) = prefix {
                    choices.push(("a", "yes, and to ".plain() + prefix.command() + " for this session"));
                }
                choices.push(("n", "no, and say why if you like".plain()));
                let to_rows = |(key, meaning): (&str, Line)| {
                    meaning.hanging("  ".plain() + key.accent().with(Effect::Bold) + "  ", width)
                };
                choices.into_iter().flat_map(to_rows).collect()
            }
            Form::Refusal(draft) => {
                let title = "No. Say what to do instead, or just press Enter.".warn();
                title.hanging("  ".plain(), width).into_iter().chain(text_rows(draft)).collect()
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
