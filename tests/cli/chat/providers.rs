//! Tests failures in a model API's responses, and the ways in which providers differ.

use serde_json::{Value, json};

use super::{
    dialects::KEY,
    fake::{BACKENDS, Ending, Fake, Step, call, events, say, status},
};
use crate::world::column;

const MEMORY_ADD: (&str, &str) = ("memory_add", r#"{"text": "noted", "project": "."}"#);

/// Returns the code, message and hint of a report's error on one line.
fn error_text(report: &Value) -> String {
    format!("{} {} | {}", report["error"]["code"], report["error"]["message"], report["error"]["hint"])
}

#[test]
fn a_cut_stream_or_an_error_inside_a_200_runs_nothing_and_is_retried() {
    for backend in BACKENDS {
        let overloaded =
            json!({"type": "error", "error": {"type": "overloaded_error", "code": 503, "message": "Overloaded"}});
        for failure in [
            call(&[MEMORY_ADD]).ending(Ending::Broken),
            events(std::slice::from_ref(&overloaded)),
            Step::Raw(200, "", overloaded.to_string()),
        ] {
            let fake = Fake::with_script([failure, say("Whole")]);
            let report = fake.json(&format!("ask x --backend {backend}"), 0);
            assert_eq!(report["text"], "Whole");
            assert_eq!(report["toolCalls"], json!([]));
        }
    }
    let fake = Fake::with_script([say("Never").ending(Ending::Silent), say("Whole")]);
    assert!(fake.chime("ask x --timeout 1s").stderr.contains("no answer in time; trying again"));
}

#[test]
fn provider_retry_instructions_are_followed() {
    let fake = Fake::with_script((0..3).map(|_| status(529, json!({"error": {"message": "Overloaded"}}))));
    assert!(error_text(&fake.json("ask x", 3)).contains("HTTP 529: Overloaded"));
    fake.then([Step::Raw(500, "x-should-retry: false\r\nrequest-id: req_1\r\n", "<html>".to_owned())]);
    assert!(error_text(&fake.json("ask x", 3)).contains("HTTP 500 (request req_1)"));
    fake.then([Step::Raw(400, "x-should-retry: true\r\nretry-after-ms: 200\r\n", String::new()), say("Now")]);
    assert!(fake.chime("ask x").stderr.contains("trying again in 0.2 s"));
    fake.then([Step::Raw(429, "retry-after: Wed, 04 Mar 2026 13:00:00 GMT\r\n", String::new())]);
    assert!(error_text(&fake.json("ask x", 3)).contains("a wait of 3600 seconds"));

    let exhausted = |detail: Value| {
        Step::Raw(429, "", json!([{"error": {"code": 429, "message": "Quota", "details": [detail]}}]).to_string())
    };
    fake.then([
        exhausted(json!({"retryDelay": "0.3s"})),
        exhausted(json!({"violations": [{"quotaId": "RequestsPerDayPerModel"}]})),
    ]);
    let run = fake.chime("ask x --backend gemini");
    assert_eq!(run.code, 3, "{}", run.stderr);
    assert!(run.stderr.contains("trying again in 0.3 s"), "{}", run.stderr);
    assert!(run.stderr.contains("the day's quota"), "{}", run.stderr);

    fake.then([
        status(401, json!({"error": {"message": format!("Incorrect key {KEY}")}})),
        status(429, json!({"error": {"code": "insufficient_quota"}})),
    ]);
    let refused = error_text(&fake.json("ask x --backend openai", 4));
    assert!(refused.contains("OPENAI_API_KEY"));
    assert!(!refused.contains(KEY));
    fake.json("ask x --backend openai", 4);
}

#[test]
fn an_empty_or_malformed_reply_is_retried_once_and_never_stored() {
    let ended = |reason: &str| events(&[json!({"candidates": [{"finishReason": reason}]})]);
    let fake = Fake::with_script([ended("STOP"), ended("MALFORMED_FUNCTION_CALL"), ended("SAFETY"), say("Fine")]);
    assert!(error_text(&fake.json("ask one --backend gemini", 3)).contains("MALFORMED_FUNCTION_CALL"));
    assert_eq!(fake.error_code("ask two --backend gemini --continue", 3), "model-refused");
    fake.json("ask three --backend gemini --continue", 0);
    assert_eq!(fake.last().body["contents"].as_array().unwrap().len(), 1);
    assert_eq!(fake.last().conversation().matches("was stopped or failed").count(), 1);
}

#[test]
fn tool_calls_are_distinguished_without_an_index_or_an_id() {
    let function = |name: &str| json!({"name": name, "arguments": "{}"});
    let streams = [
        [
            json!({"index": 0, "id": "a", "function": function("projects_list")}),
            json!({"index": 0, "id": "b", "function": function("handoff_list")}),
        ],
        [
            json!({"function": function("projects_list")}),
            json!({"function": {"name": "handoff_list", "arguments": {}}}),
        ],
        [
            json!({"index": 0, "id": "", "function": function("projects_list")}),
            json!({"index": 1, "function": {"name": "handoff_list"}}),
        ],
    ];
    for calls in streams {
        let [first, second] = calls.map(|call| json!({"choices": [{"delta": {"tool_calls": [call]}}]}));
        let fake = Fake::with_script([events(&[first, second, json!("[DONE]")]), say("Both")]);
        let report = fake.json("ask x --backend ollama --model m", 0);
        assert_eq!(column(&report["toolCalls"], "name"), ["projects_list", "handoff_list"]);
        assert_eq!(report["costUsd"], json!(0.0));
    }
}

#[test]
fn openrouter_reasoning_is_merged_and_sent_back_and_its_reported_cost_is_used() {
    let delta = |delta: Value| json!({"choices": [{"delta": delta}]});
    let detail = |text: &str, signature: &str| {
        delta(
            json!({"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": text, "signature": signature}]}),
        )
    };
    let tool_call = delta(
        json!({"tool_calls": [{"id": "a", "function": {"name": "projects_list"}, "extra_content": {"google": "sig"}}]}),
    );
    let usage = json!({"usage": {"prompt_tokens": 1, "completion_tokens": 1, "cost": 0.25}});
    let fake = Fake::with_script([
        events(&[detail("Hm", ""), detail("m", "sig"), detail("", ""), tool_call, usage, json!("[DONE]")]),
        say("None"),
    ]);
    assert_eq!(fake.json("ask x --backend openrouter", 0)["costUsd"], 0.25305);
    let body = fake.last().body;
    let merged = json!([{"type": "reasoning.text", "index": 0, "text": "Hmm", "signature": "sig"}]);
    assert_eq!(body["messages"][2]["reasoning_details"], merged);
    assert_eq!(body["cache_control"]["type"], "ephemeral");
    assert_eq!(body["messages"][2]["tool_calls"][0]["extra_content"], json!({"google": "sig"}));
}

#[test]
fn silent_truncation_by_ollama_causes_a_warning() {
    let chunk =
        json!({"choices": [{"delta": {"content": "Eh"}}], "usage": {"prompt_tokens": 4096, "completion_tokens": 2}});
    let fake = Fake::with_script([events(&[chunk, json!("[DONE]")]), say("Fine")]);
    assert!(fake.chime("ask x --backend ollama --model m").stderr.contains("OLLAMA_CONTEXT_LENGTH"));
    assert!(!fake.chime("ask x --backend ollama --model m").stderr.contains("warning"));
}

#[test]
fn a_conversation_moves_between_providers_and_each_gets_its_own_signatures_back() {
    let fake = Fake::with_script([]);
    let backends = [
        "anthropic",
        "gemini --model gemini-3.8-flash",
        "deepseek --model deepseek-flash",
        "openai",
        "gemini",
        "anthropic",
    ];
    for (turn, backend) in backends.into_iter().enumerate() {
        fake.then([call(&[("projects_list", "{}"), ("handoff_list", "{}")]), say("Nothing")]);
        let continue_flag = if turn > 0 { "--continue" } else { "" };
        fake.json(&format!("ask x --backend {backend} {continue_flag}"), 0);
        assert_eq!(fake.last().results().len(), 2 * turn + 2);
    }
    assert_eq!(fake.last().conversation().matches("\"signature\"").count(), 3);
}

#[test]
fn signatures_that_the_provider_rejects_are_dropped_permanently() {
    let fake = Fake::with_script([call(&[("projects_list", "{}")]), say("None")]);
    fake.json("ask x", 0);
    fake.stop_requiring_signatures();
    fake.then([
        status(400, json!({"error": {"message": "The block is bound to a different conversation"}})),
        say("a"),
        say("b"),
    ]);
    for kept in [0, 1] {
        fake.json("ask x --continue", 0);
        assert_eq!(fake.last().conversation().matches("\"signature\"").count(), kept);
    }
}

#[test]
fn a_retired_model_is_replaced_by_its_successor_which_is_remembered() {
    let gone =
        || status(404, json!({"error": {"code": 404, "message": "This model is no longer available to new users"}}));
    let fake = Fake::with_script([
        Step::Raw(404, "", "<html>".to_owned()),
        gone(),
        gone(),
        gone(),
        say("a"),
        say("b"),
        gone(),
    ]);
    let flags = "--backend gemini --tier strong";
    assert!(error_text(&fake.json(&format!("ask x {flags}"), 3)).contains("HTTP 404"));
    assert_eq!(fake.error_code(&format!("ask x {flags}"), 4), "no-model");
    let run = fake.chime(&format!("ask x {flags}"));
    assert!(run.stderr.contains("does not have gemini-3.1-pro-preview; using gemini-3.8-flash"));
    assert_eq!(fake.json(&format!("ask x {flags}"), 0)["model"], "gemini-3.8-flash");
    assert_eq!(fake.json("route debug --backend gemini", 0)["model"], "gemini-3.8-flash");
    assert!(error_text(&fake.json("ask x --backend gemini --model mine", 4)).contains("--model"));
}

#[test]
fn config_adds_a_provider_and_a_price() {
    let fake = Fake::with_script([say("Mine")]);
    let provider = json!({"baseUrl": fake.url, "keyVariables": ["CORP_KEY"], "tiers": {"balanced": ["own"]}});
    let config = json!({"providers": {"corp": provider}, "models": {"own": {"inputUsd": 2, "outputUsd": 10}}});
    fake.write(".chime/config.json", config.to_string());
    assert!(error_text(&fake.json("ask x --backend corp", 4)).contains("CORP_KEY"));
    assert_eq!(fake.shell("CORP_KEY=k chime ask hi --backend corp --json").report(0)["costUsd"], 0.004);
    assert_eq!(fake.json("config check", 0)["warnings"], json!([]));

    // A check command does not see the new provider's key.
    fake.register(json!([{"name": "app", "path": ".", "check": ["sh", "-c", "echo key=$CORP_KEY.; false"]}]));
    fake.then([call(&[("check", r#"{"all": true}"#)]), say("Failed")])
        .shell("CORP_KEY=k chime ask x --backend corp --json")
        .report(0);
    assert!(fake.last().results()[0].contains("key=."));

    fake.write(
        ".chime/config.json",
        r#"{"providers": {"corp": {"baseURI": "x"}}, "models": {"own": {"inputUsd": -1, "outputUsd": 1}}}"#,
    );
    assert_eq!(fake.json("config check", 1)["problems"].as_array().unwrap().len(), 2);
}

#[test]
fn a_fee_only_cost_or_usage_without_prompt_tokens_is_not_trusted() {
    let text = json!({"choices": [{"delta": {"content": [{"type": "thinking"}, {"type": "text", "text": "Parts"}]}}]});
    let reply = |usage: Value| events(&[text.clone(), json!({"usage": usage}), json!("[DONE]")]);
    let fake = Fake::with_script([
        reply(json!({"prompt_tokens": 1000, "cost": 0.0001, "is_byok": true})),
        reply(json!({"completion_tokens": 1})),
    ]);
    let report = fake.json("ask x --backend openrouter", 0);
    assert_eq!(report["text"], "Parts");
    assert_eq!(report["costUsd"], json!(0.002));
    assert!(fake.json("ask x --backend openrouter", 0)["costUsd"].as_f64().unwrap() > 0.02);
}

#[test]
fn keep_alives_do_not_reset_the_timeout() {
    for keep_alive in ["event: ping\ndata: {\"type\": \"ping\"}\n\n", ": working\n\n", "\n"] {
        let fake = Fake::with_script([]);
        fake.then(vec![say("Half").ending(Ending::Stalled(keep_alive)); 3]);
        assert_eq!(fake.error_code("ask hi --timeout 300ms", 3), "provider-failed");
    }
}
