//! Asks the user to choose a backend when a conversation starts on a terminal with none set up.

use crate::{
    capability::{Context, Outcome},
    commands::model::login::Login,
    error::Result,
};

/// The menu, as each backend's name and its description.
const CHOICES: [(&str, &str); 6] = [
    ("vertex", "Sign in with Google, through gcloud; no key"),
    ("anthropic", "An Anthropic key"),
    ("gemini", "A Gemini key"),
    ("openai", "An OpenAI key"),
    ("openrouter", "An OpenRouter key"),
    ("ollama", "Ollama, on this machine"),
];

/// Shows the menu, and logs in to the backend that the user picks by number or name. Returns whether they picked one.
pub fn choose_backend(cx: &Context) -> Result<bool> {
    let mut question = "chime needs a model for this. Which do you have?\n".to_owned();
    for ((_, description), number) in CHOICES.iter().zip(1..) {
        question += &format!("  {number}  {description}\n");
    }
    question += "A number, or Enter to leave: ";
    let answer = cx.prompt.ask(&question, false, cx.cancel).unwrap_or_default();

    for ((backend, _), number) in CHOICES.iter().zip(1..) {
        if answer == *backend || answer.parse() == Ok(number) {
            let report = Login::run_with_backend(backend, cx)?;
            cx.prompt.show_outcome(&Outcome::of(Ok(report)));
            return Ok(true);
        }
    }
    Ok(false)
}
