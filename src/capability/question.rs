//! The questions that a command can put to the user, their answers, and their form on a plain terminal.

use super::{Page, Prompt};
use crate::sys::{
    cancel::Cancel,
    text::{escape_invisible, escape_unprintable},
};

/// The user's answer to a yes-or-no question.
#[derive(Clone, PartialEq)]
pub enum Answer {
    Yes,
    /// Yes, and to every command with the offered prefix for the rest of the session.
    YesToPrefix,
    No,
    /// No, with words that are meant for the model.
    Words(String),
}

impl Answer {
    pub fn parse(typed: &str) -> Self {
        match typed.trim().to_lowercase().trim_end_matches(['.', '!']) {
            "y" | "yes" => Self::Yes,
            "" | "n" | "no" | "false" | "off" | "0" => Self::No,
            _ => Self::Words(typed.trim().to_owned()),
        }
    }

    /// Returns text that `parse` reads as the same decision.
    pub fn to_text(&self) -> String {
        match self {
            Self::Yes | Self::YesToPrefix => "yes".to_owned(),
            Self::No => "no".to_owned(),
            Self::Words(words) if Self::parse(words) == Self::Yes => format!("no: {words}"),
            Self::Words(words) => words.clone(),
        }
    }
}

/// A yes-or-no question about an action.
pub struct ConsentRequest<'a> {
    /// The name of the subagent that asks, if it is not chime itself.
    pub asker: Option<&'a str>,
    /// What would be done, starting with a verb.
    pub plan: &'a str,
    /// Draws what the user should see before they answer.
    pub detail: &'a dyn Fn(&mut Page),
    /// The start of the command, if the user may allow all that start so.
    pub prefix: Option<&'a str>,
}

impl ConsentRequest<'_> {
    pub fn question(&self) -> String {
        let question = format!("Allow {} to {}?", self.asker.unwrap_or("chime"), self.plan);
        escape_unprintable(&escape_invisible(&question)).into_owned()
    }

    pub fn ask_through(&self, prompt: &(impl Prompt + ?Sized), cancel: &Cancel) -> Option<Answer> {
        prompt.show_on_stderr(self.detail);
        prompt.confirm(&self.question(), "[y/N]", cancel)
    }
}

/// A list from which the user picks one item.
pub struct Menu<'a> {
    pub title: &'a str,
    pub items: Vec<MenuItem>,
    /// The index of the item that is highlighted at first.
    pub selected: usize,
    /// Is called with each item that the user highlights. A menu that has one also shows a sample of the looks.
    pub preview: Option<&'a dyn Fn(usize)>,
}

#[derive(Clone)]
pub struct MenuItem {
    pub label: String,
    pub detail: String,
}

impl MenuItem {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), detail: detail.into() }
    }
}

impl<'a> Menu<'a> {
    pub fn new(title: &'a str, items: impl IntoIterator<Item = MenuItem>) -> Self {
        Self { title, items: items.into_iter().collect(), selected: 0, preview: None }
    }

    /// Lists the items with numbers, and asks until the answer is a number, a label or nothing.
    pub fn ask_through(&self, prompt: &(impl Prompt + ?Sized), cancel: &Cancel) -> Option<usize> {
        prompt.show_on_stderr(&|page| {
            page.line(self.title);
            for (MenuItem { label, detail }, number) in self.items.iter().zip(1..) {
                page.line(format!("{number:>3}  {label}  {detail}"));
            }
        });
        loop {
            let answer = prompt.ask("A number, or Enter for none: ", false, cancel).filter(|text| !text.is_empty())?;
            let is_named = |index: &usize| answer.parse() == Ok(index + 1) || self.items[*index].label == answer;
            if let Some(index) = (0..self.items.len()).find(is_named) {
                return Some(index);
            }
        }
    }
}
