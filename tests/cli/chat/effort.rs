//! Tests how hard a model is asked to think, and that its thinking stays out of the answer.

use serde_json::{Value, json};

use super::fake::{BACKENDS, Fake, call, say, status};
use crate::code::fixtures::{converse, project};

/// Returns every field of the last request that sets the effort.
fn effort_fields(fake: &Fake) -> Value {
    let body = fake.last().body;
    let fields = ["/thinking", "/output_config", "/reasoning", "/reasoning_effort", "/generationConfig/thinkingConfig"];
    fields.into_iter().filter_map(|pointer| body.pointer(pointer).cloned()).collect()
}

fn sent(fake: &Fake, line: &str) -> Value {
    fake.then([say("Hi")]).shell(&format!("{line} --json")).report(0);
    effort_fields(fake)
}

fn adaptive(level: &str) -> Value {
    json!([{"type": "adaptive"}, {"effort": level}])
}

#[test]
fn each_model_gets_the_nearest_effort_that_it_has() {
    let fake = Fake::with_script([]);
    let budget = |tokens: u64| json!([{"type": "enabled", "budget_tokens": tokens}]);
    for (backend, model, effort, expected) in [
        ("anthropic", "claude-opus-5-5", "max", adaptive("max")),
        ("anthropic", "claude-opus-5-5", "off", adaptive("low")),
        ("anthropic", "claude-haiku-5-5", "off", json!([{"type": "disabled"}])),
        ("anthropic", "claude-haiku-4-5", "low", budget(2048)),
        ("anthropic", "claude-haiku-4-5", "max", budget(14_336)),
        ("anthropic", "claude-haiku-4-5", "high --max-tokens 1024", json!([])),
        ("anthropic", "claude-unheard-of", "HIGH", adaptive("high")),
        ("azure", "gpt-6-sol", "off", json!([{"effort": "none"}])),
        ("azure", "gpt-6.2-sol", "off", json!([{"effort": "low"}])),
        ("gemini", "gemini-3.8-flash", "max", json!([{"thinkingLevel": "HIGH"}])),
        ("gemini", "gemini-4-neon", "max", json!([{"thinkingLevel": "XHIGH"}])),
        ("gemini", "gemini-3.5-flash-lite", "off", json!([{"thinkingLevel": "MINIMAL"}])),
        ("gemini", "gemini-2.5-flash", "off", json!([{"thinkingBudget": 0}])),
        ("gemini", "gemini-2.5-pro", "off", json!([{"thinkingBudget": 128}])),
        ("deepseek", "deepseek-v4-pro", "low", json!(["high"])),
        ("openrouter", "anthropic/claude-haiku-4.5", "medium", json!(["medium"])),
        ("ollama", "m", "off", json!(["none"])),
    ] {
        let line = format!("chime ask x --backend {backend} --model {model} --effort {effort}");
        assert_eq!(sent(&fake, &line), expected, "{line}");
    }
}

#[test]
fn the_default_is_medium_in_code_for_a_model_known_to_reason_and_elsewhere_nothing() {
    let fake = project("");
    for backend in ["anthropic", "gemini", "azure", "openrouter"] {
        assert_eq!(sent(&fake, &format!("chime ask x --backend {backend}")), json!([]));
    }
    assert_eq!(sent(&fake, "chime -C app code x"), adaptive("medium"));
    assert_eq!(sent(&fake, "chime -C app code x --backend azure"), json!([{"effort": "medium"}]));
    assert_eq!(sent(&fake, "chime -C app code x --backend ollama --model m"), json!([]));
    assert_eq!(sent(&fake, "chime -C app code x --backend openai --model deepseek-flash"), json!([]));

    fake.json("config set effort Low", 0);
    assert_eq!(sent(&fake, "chime -C app code x"), adaptive("low"));
    assert_eq!(sent(&fake, "CHIME_EFFORT=high chime ask x"), adaptive("high"));
    assert_eq!(sent(&fake, "CHIME_EFFORT=high chime ping --tier strong --effort max"), adaptive("max"));
    fake.json("config set effort hard", 2);
}

#[test]
fn an_effort_that_has_no_effect_is_warned_of() {
    let fake = Fake::with_script([say("a"), say("b")]);
    assert!(fake.chime("ask x --backend openai --effort high").stderr.contains(r#"protocol to "responses""#));
    assert_eq!(effort_fields(&fake), json!(["none"]));
    fake.write(".chime/config.json", r#"{"models": {"plain": {"efforts": []}}}"#);
    assert!(fake.chime("ask x --backend azure --model plain --effort high").stderr.contains("does not reason"));
    assert_eq!(effort_fields(&fake), json!([]));
    assert_eq!(fake.last().body.get("include"), None);
}

#[test]
fn a_rejected_default_is_withdrawn_and_a_rejected_choice_is_an_error() {
    let rejection = |message: &str| status(400, json!({"error": {"message": message}}));
    let fake = project("");
    fake.then([rejection("Unknown field: thinking")]);
    assert_eq!(sent(&fake, "chime -C app code x"), json!([]));
    fake.then([rejection("Encrypted content is not supported with this model.")]);
    sent(&fake, "chime ask x --backend azure --model gpt-4o");
    assert_eq!(fake.last().body.get("include"), None);

    fake.then([rejection("Unknown field: thinking")]).json("ask x --effort low", 3);
    fake.then([rejection("Unknown field: thinking"), rejection("thinking again")]).json("-C app code x", 3);
}

#[test]
fn the_slash_command_sets_the_effort_for_the_rest_of_the_conversation() {
    let fake = project("");
    fake.then([say("a"), say("b"), say("c")]);
    let run = converse(
        &fake,
        "",
        &["/effort high", "one", "/model claude-opus-5-5", "two", "/effort x", "/effort auto", "three"],
    );
    assert!(run.stdout.contains("The effort is high."));
    assert!(run.stderr.contains("no effort is called `x`"));
    let efforts: Vec<Value> = fake.received().iter().map(|sent| sent.body["output_config"]["effort"].clone()).collect();
    assert_eq!(efforts, ["high", "high", "medium"]);
}

#[test]
fn an_agents_file_overrides_its_parents_effort_and_a_flag_overrides_the_file() {
    let fake = project("");
    fake.write(".chime/agents/deep.md", "---\neffort: Max\n---\nThink.");
    assert_eq!(fake.json("agents show deep", 0)["effort"], "max");
    assert_eq!(sent(&fake, "chime -C app agents run deep x"), adaptive("max"));
    assert_eq!(sent(&fake, "chime -C app agents run deep x --effort low"), adaptive("low"));

    fake.lane("inner", [say("Found")]).then([call(&[("subagent", r#"{"agent": "deep", "task": "inner"}"#)])]);
    assert_eq!(sent(&fake, "chime -C app code x --effort low"), adaptive("low"));
    assert_eq!(fake.requests_in_lane("inner")[0].body["output_config"]["effort"], "max");

    fake.write(".chime/agents/deep.md", "---\neffort: hard\n---\nThink.");
    assert!(fake.json("agents show deep", 2)["error"]["hint"].to_string().contains("off, low, medium"));
}

#[test]
fn thinking_is_never_part_of_the_answer_or_of_a_pipe() {
    let fake = Fake::with_script([]);
    for backend in BACKENDS {
        let run = fake.then([say("<think>Five?</think>\n\nFour.")]).chime(&format!("ask x --backend {backend}"));
        assert_eq!(run.stdout, "Four.\n");
        assert!(!run.stderr.contains("Let me see"));
    }

    fake.then([say("Five?\n</think>\n\nFour."), say("Sure.")]);
    assert_eq!(fake.json("ask x --backend ollama --model m", 0)["text"], "Four.");
    fake.json("ask x --backend ollama --model m --continue", 0);
    assert!(!fake.last().conversation().contains("Five?"));
}
