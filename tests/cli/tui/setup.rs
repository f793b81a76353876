//! Tests `chime setup`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::pty::{ENTER, ESC, Pty};
use crate::chat::fake::{Fake, status};

/// Returns a home with two repositories, and no key. Every model server's address leads to the fake, where Ollama runs.
fn new_user() -> Fake {
    let fake = Fake::with_script([]);
    fake.with_keys(&[]);
    fake.write(".chime/env", format!("{}OLLAMA_BASE_URL={}/ollama\n", fake.read(".chime/env"), fake.url));
    fake.with_fallback(|request| match request.path.as_str() {
        "/ollama/models" => status(200, json!({"data": [{"id": "qwen3"}, {"id": "llama3"}]})),
        _ => status(404, json!({})),
    });
    fake.run_script("src/app", "start");
    fake.run_script("src/lib", "start");
    fake
}

#[test]
fn a_first_chime_offers_the_set_up_which_ends_with_the_doctors_board() {
    let fake = new_user();
    let pty = Pty::start(&fake, "chime", 80);
    pty.wait_for("→ Set up chime")
        .press(ENTER)
        .wait_for("→ ollama      found: it is running, with 2 models")
        .press(ENTER);
    pty.wait_for("→ qwen3").enter("llama").wait_for("found 2 projects").press(ENTER);
    pty.wait_for("3/6").enter("brave").wait_for("Paste your BRAVE_API_KEY").paste("made-up-key\n").press(ENTER);
    pty.wait_for("4/6").enter("none").wait_for("5/6").enter("nord").wait_for("6/6").enter("Sam").wait_for("exit 0");
    assert_snapshot!(pty.snapshot().replace(fake.home.to_str().unwrap(), "~"));

    assert!(!pty.bytes().contains("made-up-key"));
    assert!(fake.read(".chime/env").ends_with("BRAVE_API_KEY=made-up-key\n"));
    assert!(fake.run_script(".", "ls -l .chime/env").starts_with("-rw-------"));
    let config: Value = serde_json::from_str(&fake.read(".chime/config.json")).unwrap();
    assert_eq!(
        (&config["backend"], &config["model"], &config["ui.theme"]),
        (&json!("ollama"), &json!("llama3"), &json!("nord"))
    );
}

#[test]
fn every_step_can_be_skipped_and_the_offer_is_made_once() {
    let fake = new_user();
    let pty = Pty::start(&fake, "chime setup; chime", 80);
    for step in 1..=6 {
        pty.wait_for(&format!("{step}/6")).press(ESC);
    }
    pty.wait_for("knows no repositories").wait_for("Usage: chime");
    assert!(!fake.home.join(".chime/config.json").exists());
}
