//! Tests that each provider's errors are understood, and lead to the right next step.

use serde_json::{Value, json};

use super::fake::{Fake, Step, events, say, status};

fn error(code: u16, message: &str) -> Step {
    status(code, json!({"error": {"code": code, "message": message}}))
}

fn message_of(fake: &Fake, step: Step, flags: &str) -> String {
    fake.then([step]).json(&format!("ask x {flags}"), 3)["error"]["message"].as_str().unwrap().to_owned()
}

#[test]
fn a_quota_of_zero_moves_to_the_next_model_and_is_not_remembered() {
    let no_quota = || error(429, "Quota exceeded for requests, limit: 0, model: gemini-3.1-pro. Retry in 1s.");
    let fake = Fake::with_script([no_quota(), say("Flash")]);
    assert_eq!(fake.json("ask debug this --backend gemini", 0)["model"], "gemini-3.8-flash");
    assert_eq!(fake.json("route debug --backend gemini", 0)["model"], "gemini-3.1-pro-preview");
    let report = fake.then([no_quota()]).json("ask x --backend gemini", 3);
    assert!(report["error"]["hint"].to_string().contains("billing"));

    fake.then([error(429, "limit: 0.5, model: a"), error(429, "limit: 05"), say("Pro")]);
    assert_eq!(fake.json("ask debug this --backend gemini", 0)["model"], "gemini-3.1-pro-preview");
}

#[test]
fn an_overflow_is_recognised_in_a_status_or_a_stream_but_never_in_a_rate_limit() {
    let fake = Fake::with_script([]);
    let ask = "ask x --backend openrouter";
    for wording in [
        "This model's Maximum prompt length is 9",
        "Please reduce the length of the messages",
        "over the maximum allowed input length",
        "longer than the model's context length",
        "greater than the context length",
        "exceeded model token limit",
        "Prompt too long",
        "Prompt exceeds max length",
        "Range of input length should be [1, 9]",
        "Input is too long for requested model.",
        "decoded body exceeds 9",
    ] {
        assert_eq!(fake.then([error(400, wording)]).error_code(ask, 3), "context-full", "{wording}");
    }
    fake.then([events(&[json!({"error": {"message": "Prompt too long"}})])]);
    assert_eq!(fake.error_code(ask, 3), "context-full");
    fake.then([error(429, "Prompt too long"), say("a")]).json(ask, 0);
    assert_eq!(fake.then([error(400, "Too many tokens")]).error_code(ask, 3), "provider-failed");

    let empty = || Step::Raw(400, "", String::new());
    assert_eq!(fake.then([empty()]).error_code(ask, 3), "provider-failed");
    let cerebras =
        format!("CEREBRAS_API_KEY=k CEREBRAS_BASE_URL={} chime ask x --backend cerebras --model m --json", fake.url);
    assert_eq!(fake.then([empty()]).shell(&cerebras).report(3)["error"]["code"], "context-full");
}

#[test]
fn nested_and_listed_causes_are_shown() {
    let fake = Fake::with_script([]);
    let detail = json!([{"type": "extra_forbidden", "loc": ["body", "messages", 0], "msg": "Not permitted"}]);
    for body in [
        json!({"object": "error", "message": {"detail": detail}}),
        json!({"detail": detail}),
        json!({"message": "Invalid", "detail": detail}),
    ] {
        assert!(message_of(&fake, status(422, body), "").ends_with("body.messages.0: Not permitted"));
    }

    let cause = json!({"error": {"message": "The real cause"}});
    for raw in [json!("The real cause"), Value::from(cause.to_string()), cause] {
        let body = json!({"error": {"code": 400, "message": "Provider returned error", "metadata": {"raw": raw}}});
        assert!(message_of(&fake, status(400, body), "--backend openrouter").ends_with("error; The real cause"));
    }
}

#[test]
fn moderation_is_a_refusal_and_a_402_with_a_wait_is_retried() {
    let flagged = json!({"error": {"code": 403, "message": "Flagged", "metadata": {"reasons": ["violence"]}}});
    let fake = Fake::with_script([status(403, flagged), error(402, "Credit is held"), say("a")]);
    let report = fake.json("ask x --backend openrouter", 3);
    assert_eq!(report["error"]["code"], "model-refused");
    assert!(report["error"]["message"].to_string().contains("violence"));
    fake.json("ask x --backend openrouter", 0);
    fake.then([Step::Raw(402, "", String::new())]).json("ask x --backend openrouter", 4);
}

#[test]
fn a_key_that_needs_a_workspace_is_a_credential_error() {
    let fake = Fake::with_script([error(400, "anthropic-workspace-id is required with an identity-linked API key")]);
    assert!(fake.json("ask x", 4)["error"]["hint"].to_string().contains("ANTHROPIC_WORKSPACE_ID"));
}

#[test]
fn a_server_that_rejects_the_default_output_limit_gets_a_smaller_one() {
    let fake = Fake::with_script([]);
    for rejection in [
        error(
            400,
            "maximum context length is 4096 tokens. You requested 16400 (16 in the messages, 16384 in the completion)",
        ),
        error(400, "`max_tokens` must be less than or equal to `8192`"),
        error(413, "Request too large on tokens per minute (TPM): Limit 6000, Requested 18000"),
        Step::Raw(402, "", json!({"error": {"message": "This needs more credits, or fewer max_tokens"}}).to_string()),
    ] {
        fake.then([rejection, say("Fits")]).json("ask x --backend ollama --model m", 0);
        assert_eq!(fake.last().body["max_tokens"], 8192);
    }
    fake.then([error(400, "max_tokens is too large")]).json("ask x --backend ollama --model m --max-tokens 9000", 3);
}

#[test]
fn a_limit_that_was_lowered_for_a_long_prompt_is_restored_after_the_summary() {
    let fake = Fake::with_script([say("Old")]);
    fake.json("ask x --backend ollama --model m", 0);
    let too_long =
        |limit: u64| error(400, &format!("maximum context length is 8000. You asked for {limit} in the completion"));
    fake.then([too_long(16384), too_long(8192), too_long(4096), too_long(2048), say("Summary"), say("New")]);
    fake.json("ask x --backend ollama --model m --continue", 0);
    assert_eq!(fake.last().body["max_tokens"], 16384);
}

#[test]
fn a_rejection_inside_a_stream_is_free() {
    let overflow = json!({"type": "error", "code": "context_length_exceeded", "message": "Too long"});
    let report = Fake::with_script([events(&[overflow])]).json("ask x --backend azure", 3);
    assert_eq!(report["error"]["code"], "context-full");
    assert_eq!(report["costUsd"], 0.0);
}

#[test]
fn an_error_that_names_images_is_not_about_a_request_without_one() {
    let fake = Fake::with_script([error(400, "Input should be 'text' or 'image_url'")]);
    assert_eq!(fake.error_code("ask x --backend ollama --model m", 3), "provider-failed");
}

#[test]
fn googles_bare_error_after_some_events_is_read() {
    let text = json!({"candidates": [{"content": {"parts": [{"text": "Half"}]}}]});
    let body = format!("data: {text}\n\n{:#}\n", json!({"error": {"code": 400, "message": "Out of luck"}}));
    let fake = Fake::with_script([]);
    assert!(message_of(&fake, Step::Raw(200, "", body), "--backend gemini").contains("Out of luck"));
}
