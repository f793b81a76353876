//! `TurnInput`: the message that starts a turn.

use crate::{
    error::{Code, Error, Result},
    llm::UserMessage,
    sys::image::Image,
};

#[derive(Clone, Default)]
pub struct TurnInput {
    /// What the user typed. The router chooses a tier from this alone.
    pub typed: String,
    /// Texts that follow it, such as stdin and chime's own notes.
    pub appended: Vec<String>,
    pub images: Vec<Image>,
    /// Whether the hooks for a message have run already.
    pub has_passed_hooks: bool,
    /// Whether `typed` is never a custom command, however it starts.
    pub is_verbatim: bool,
}

impl TurnInput {
    pub fn typed(text: &str) -> Self {
        Self { typed: text.to_owned(), ..Self::default() }
    }

    /// Builds the message for the model. `typed` is the user's text without any prefix that forced a tier.
    pub(super) fn to_message(&self, typed: &str) -> Result<UserMessage> {
        let mut parts = vec![typed];
        parts.extend(self.appended.iter().map(String::as_str));
        parts.retain(|part| !part.trim().is_empty());
        if parts.is_empty() {
            return Err(Error::new(Code::Usage, "there is nothing to ask", "give some text"));
        }
        Ok(UserMessage { text: parts.join("\n\n"), images: self.images.clone() })
    }
}
