//! Tests how the backend is chosen and its credential is found, and `chime login`, `logout` and `ping`.

use serde_json::{Value, json};

use super::{
    dialects::KEY,
    fake::{Fake, Step, say, status},
};
use crate::world::World;

/// A fake `gcloud`, which prints a different token each time once `login` has run.
const GCLOUD: &str = r#"#!/bin/sh
echo "$*" >> ~/gcloud-calls
case $* in
    *print-access-token) [ -e ~/signed-in ] && echo token$(wc -l < ~/gcloud-calls) | tr -d ' ' || { echo 'no credentials' >&2; exit 1; } ;;
    *login) echo 'Your browser has been opened'; touch ~/signed-in ;;
    config*) echo '(unset)' >&2 ;;
    projects*) cat ~/projects ;;
esac"#;

#[test]
fn with_no_backend_the_hint_explains_setup_and_a_project_env_file_is_ignored() {
    let world = World::with_app("put .env ANTHROPIC_API_KEY=k");
    for line in ["-C app ask hi", "ping"] {
        let hint = world.shell(&format!("GROQ_API_KEY=k chime {line} --json")).report(4)["error"]["hint"].to_string();
        assert!(hint.contains("chime login"));
        assert!(hint.contains("ANTHROPIC_API_KEY"));
    }
    assert!(world.json("ask hi --backend ollama", 4)["error"]["hint"].to_string().contains("--model"));
    assert_eq!(world.error_code("ask hi --backend antropic", 2), "unknown-backend");
    assert_eq!(world.error_code("config set backend antropic", 2), "unknown-backend");
    assert_eq!(world.chime("chat < /dev/null").code, 4);
    assert!(!world.home.join(".chime").exists());
}

#[test]
fn the_backend_comes_from_the_variable_then_the_login_then_the_keys_in_order() {
    let fake = Fake::with_script([say("Hi")]);
    let backend =
        |variables: &str| fake.shell(&format!("{variables} chime route x --json")).report(0)["backend"].clone();
    let keys = ["OPENROUTER", "OPENAI", "GOOGLE", "ANTHROPIC"];
    for (count, expected) in (1..).zip(["openrouter", "openai", "gemini", "anthropic"]) {
        fake.with_keys(&keys[..count]);
        assert_eq!(backend(""), expected);
    }
    fake.json("login Gemini", 0);
    assert!(
        fake.chime("ask hi")
            .stderr
            .starts_with("[chime] backend=gemini, from your saved login; ANTHROPIC_API_KEY is ignored")
    );
    assert_eq!(backend("CHIME_BACKEND=openai"), "openai");
    assert_eq!(fake.json("logout", 0)["backend"], "gemini");
    assert_eq!(backend(""), "anthropic");
}

#[test]
fn the_key_file_accepts_common_env_syntax_and_must_be_private() {
    let fake = Fake::with_script([say("Hi")]);
    fake.write(
        ".chime/env",
        format!(
            "\u{feff}# mine\r\nexport ANTHROPIC_API_KEY = \"{KEY}\" # work\r\n\r\nANTHROPIC_BASE_URL={}/v1/\r\n",
            fake.url
        ),
    );
    fake.json("ask hi", 0);
    fake.write(".chime/env", KEY);
    assert!(!fake.json("ask hi", 2).to_string().contains(KEY));
    let report = fake.shell("chmod 644 .chime/env; chime ask hi --json").report(4);
    assert!(report["error"]["hint"].to_string().contains("chmod 600"));
}

#[test]
fn google_sign_in_stores_no_token_and_renews_one_that_is_refused() {
    let fake = Fake::with_script([status(401, json!({})), say("Hi"), say("Hi")]);
    fake.write("bin/gcloud", GCLOUD);
    fake.run_script(".", "chmod +x bin/gcloud; printf 'one\ntwo\n' > projects");
    assert!(fake.json("login", 4)["error"]["message"].to_string().contains("one, two"));
    fake.write("projects", "only\n");
    assert_eq!(fake.json("login", 0)["openedBrowser"], false);
    let saved: Value = serde_json::from_str(&fake.read(".chime/config.json")).unwrap();
    assert_eq!(saved, json!({"backend": "vertex", "project": "only", "location": "global"}));

    fake.write(".config/gcloud/application_default_credentials.json", r#"{"quota_project_id": "payer"}"#);
    fake.json("ask hi", 0);
    let requests = fake.received();
    let refused = &requests[0].head;
    let renewed = &requests[1].head;
    assert_ne!(refused, renewed);
    assert!(renewed.contains("x-goog-user-project: payer"));
    fake.shell("CHIME_VERTEX_PROJECT=p2 CHIME_VERTEX_LOCATION=eu chime ask hi --json").report(0);
    assert!(
        fake.last().path.starts_with("/v1/projects/p2/locations/eu/publishers/google/models/gemini-3.5-flash-lite:")
    );
    fake.shell("CHIME_VERTEX_LOCATION=example.com/ chime ask hi --json").report(2);
    assert_eq!(fake.shell("grep -r token[0-9] .chime").code, 1);
    let report = fake.shell("rm signed-in; chime ask hi --json").report(4);
    assert!(report["error"]["hint"].to_string().contains("chime login"));
}

#[test]
fn ping_makes_one_small_call_to_each_backend() {
    let fake = Fake::with_script([say("pong"), say("pong"), Step::Raw(418, "", String::new())]);
    assert_eq!(fake.json("ping", 0)["backends"][0]["model"], "claude-haiku-5-5");
    assert!(fake.last().bytes < 300);
    let report = fake.json("ping gemini openai", 1);
    assert_eq!(report["backends"][0]["ok"], true);
    assert_eq!(report["backends"][1]["ok"], false);
    assert_eq!(fake.error_code("ping groq", 4), "no-credential");
}

#[test]
fn a_saved_model_applies_only_to_the_backend_it_was_saved_with() {
    let world = World::new();
    world.run_script(".", "chime login ollama; chime config set model llama");
    assert_eq!(world.json("route x", 0)["model"], "llama");
    assert_eq!(world.json("route x --backend anthropic", 0)["model"], "claude-sonnet-5-5");
    world.json("login anthropic", 0);
    assert_eq!(world.json("route x", 0)["model"], "claude-sonnet-5-5");
}
