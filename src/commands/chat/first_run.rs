//! The first run on a terminal, with no model set up.

use crate::{
    capability::{Context, Outcome},
    commands::model::login::Login,
    error::Result,
};

const CHOICES: [(&str, &str); 6] = [
    ("vertex", "Sign in with Google, through gcloud; no key"),
    ("anthropic", "An Anthropic key"),
    ("gemini", "A Gemini key"),
    ("openai", "An OpenAI key"),
    ("openrouter", "An OpenRouter key"),
    ("ollama", "Ollama, on this machine"),
];

/// Gives whether the person chose one.
pub fn run(cx: &Context) -> Result<bool> {
    let menu = CHOICES.iter().zip(1..).map(|((_, about), number)| format!("  {number}  {about}"));
    let lines: Vec<String> =
        ["chime needs a model for this. Which do you have?".to_owned()].into_iter().chain(menu).collect();
    let answer = cx
        .prompt
        .ask(&format!("{}\nA number, or Enter to leave: ", lines.join("\n")), false, cx.cancel)
        .unwrap_or_default();
    let Some(((backend, _), _)) =
        CHOICES.iter().zip(1..).find(|((name, _), number)| answer == *name || answer.parse() == Ok(*number))
    else {
        return Ok(false);
    };
    cx.prompt.show(&Outcome::of(Ok(Login::to(backend, cx)?)));
    Ok(true)
}
