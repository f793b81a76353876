//! Tests the addresses, credentials and headers of the backends that have rules of their own.

use serde_json::json;

use super::{
    dialects::{Dialect, KEY, ReceivedRequest},
    fake::{Fake, call, say, status},
};

/// Runs `chime ask` with these variables and flags, and returns the request.
fn request(fake: &Fake, variables: &str, flags: &str) -> ReceivedRequest {
    fake.then([say("Hi")]).shell(&format!("{variables} chime ask x {flags} --json")).report(0);
    fake.last()
}

#[test]
fn azure_takes_a_bare_host_or_any_url_from_its_console() {
    let fake = Fake::with_script([]);
    for path in ["", "/", "/openai", "/openai/v1/", "/openai/deployments/d/chat/completions?api-version=1"] {
        let sent = request(&fake, &format!("AZURE_OPENAI_ENDPOINT='{}{path}'", fake.url), "--backend azure");
        assert_eq!(sent.path, "/openai/v1/responses");
    }
    let sent = request(&fake, &format!("AZURE_OPENAI_ENDPOINT={}/gateway/v2", fake.url), "--backend azure");
    assert_eq!(sent.path, "/gateway/v2/responses");
}

#[test]
fn foundry_and_bedrock_send_each_model_to_its_vendors_path() {
    let fake = Fake::with_script([]);
    let foundry = format!("ANTHROPIC_FOUNDRY_API_KEY={KEY} ANTHROPIC_FOUNDRY_BASE_URL={}", fake.url);
    let sent = request(&fake, &foundry, "--backend foundry");
    assert_eq!(sent.path, "/anthropic/v1/messages");
    assert_eq!(sent.header("x-api-key"), Some(KEY));

    let bedrock = format!("AWS_BEARER_TOKEN_BEDROCK={KEY} BEDROCK_BASE_URL={}", fake.url);
    for (model, path) in [
        ("anthropic.claude-sonnet-5-5", "/anthropic/v1/messages"),
        ("openai.gpt-6.2-sol", "/openai/v1/responses"),
        ("qwen.qwen3", "/openai/v1/chat/completions"),
    ] {
        let sent = request(&fake, &bedrock, &format!("--backend bedrock --model {model}"));
        assert_eq!(sent.path, path);
        assert_eq!(sent.header("authorization"), Some(format!("bearer {KEY}").as_str()));
    }
}

#[test]
fn a_cloud_without_its_key_or_address_names_the_variable_to_set() {
    let fake = Fake::with_script([]);
    for (variables, backend, wanted) in [
        ("", "bedrock", "AWS_BEARER_TOKEN_BEDROCK"),
        ("AWS_BEARER_TOKEN_BEDROCK=k", "bedrock", "AWS_REGION"),
        ("ANTHROPIC_FOUNDRY_API_KEY=k", "foundry", "ANTHROPIC_FOUNDRY_RESOURCE"),
    ] {
        let report = fake.shell(&format!("{variables} chime ask x --backend {backend} --json")).report(4);
        assert!(report["error"]["hint"].to_string().contains(wanted), "{report}");
    }
}

#[test]
fn headers_come_from_the_vendors_variables_and_an_empty_one_is_not_sent() {
    let fake = Fake::with_script([]);
    assert_eq!(request(&fake, "ANTHROPIC_WORKSPACE_ID=' '", "").header("anthropic-workspace-id"), None);
    let sent =
        request(&fake, "ANTHROPIC_WORKSPACE_ID=wrkspc_1 ANTHROPIC_CUSTOM_HEADERS='A: 1:2\r\n\nB:\nstray\nC:3'", "");
    assert_eq!(sent.header("anthropic-workspace-id"), Some("wrkspc_1"));
    assert_eq!([sent.header("a"), sent.header("b"), sent.header("c")], [Some("1:2"), None, Some("3")]);

    let sent =
        request(&fake, "OPENAI_ORG_ID=org OPENAI_PROJECT_ID=proj OPENAI_CUSTOM_HEADERS='D: 4'", "--backend openai");
    assert_eq!(sent.header("openai-organization"), Some("org"));
    assert_eq!(sent.header("openai-project"), Some("proj"));
    assert_eq!(sent.header("d"), Some("4"));

    let report = fake.shell("ANTHROPIC_CUSTOM_HEADERS='bad name: secret-value' chime ask x --json").report(2);
    assert!(!report.to_string().contains("secret-value"));
}

#[test]
fn a_configured_header_is_filled_in_and_its_variable_stays_secret() {
    let fake = Fake::with_script([]);
    let headers = json!({"X-Gate": "Bearer {GATE}", "X-Unset": "Bearer ${UNSET}", "X-Json": r#"{"a": 1}"#});
    fake.write(".chime/config.json", json!({"providers": {"anthropic": {"headers": headers}}}).to_string());
    let sent = request(&fake, "GATE=gate-secret ANTHROPIC_WORKSPACE_ID=w", "");
    assert_eq!(sent.header("x-gate"), Some("bearer gate-secret"));
    assert_eq!(sent.header("x-unset"), None);
    assert_eq!(sent.header("x-json"), Some(r#"{"a": 1}"#));
    assert_eq!(sent.header("anthropic-workspace-id"), Some("w"));

    fake.register(json!([{"name": "app", "path": ".", "check": ["sh", "-c", "echo key=$GATE.; false"]}]));
    fake.then([call(&[("check", r#"{"all": true}"#)]), status(401, json!({"error": "gate-secret is wrong"}))]);
    assert!(!fake.shell("GATE=gate-secret chime ask x --json").report(4).to_string().contains("gate-secret"));
    assert!(fake.last().results()[0].contains("key=."));

    let injected = fake.shell("GATE='a\r\nX-More: b' chime ask x --json").report(2);
    assert_eq!(injected["error"]["code"], "bad-setting");
}

#[test]
fn opencode_gets_one_id_for_a_conversation_and_mistral_gets_no_stream_options() {
    let fake = Fake::with_script([]);
    let opencode = format!("OPENCODE_API_KEY=k OPENCODE_BASE_URL={}", fake.url);
    let id = |flags: &str| {
        let sent = request(&fake, &opencode, &format!("--backend opencode --model m {flags}"));
        sent.header("x-opencode-session").unwrap().to_owned()
    };
    let first = id("");
    assert_eq!(id("--continue"), first);
    assert_ne!(id(""), first);

    let sent = request(
        &fake,
        &format!("MISTRAL_API_KEY=k MISTRAL_BASE_URL={}", fake.url),
        "--backend mistral --model mistral-4",
    );
    assert_eq!(sent.body.get("stream_options"), None);
}

#[test]
fn openai_speaks_responses_only_at_its_own_address_or_when_told_to() {
    let fake = Fake::with_script([]);
    let strong_model = |variables: &str| {
        fake.shell(&format!("{variables} chime route debug --backend openai --json")).report(0)["model"].take()
    };
    assert_eq!(strong_model("OPENAI_BASE_URL=https://api.openai.com/v1"), "gpt-6.2-sol");
    assert_eq!(strong_model("OPENAI_BASE_URL=https://eu.api.openai.com/v1"), "gpt-6.2-sol");
    assert_eq!(strong_model("OPENAI_BASE_URL=https://notapi.openai.com.example/v1"), "gpt-6-sol");
    assert_eq!(request(&fake, "", "--backend openai").dialect(), Dialect::OpenAi);

    fake.write(".chime/config.json", r#"{"providers": {"openai": {"protocol": "responses"}}}"#);
    assert_eq!(request(&fake, "", "--backend openai").path, "/responses");
}

#[test]
fn a_users_own_entry_called_azure_inherits_nothing() {
    let fake = Fake::with_script([say("Mine")]);
    let provider = json!({"baseUrl": format!("{}/api/v1", fake.url), "keyVariables": ["OPENAI_API_KEY"]});
    fake.write(".chime/config.json", json!({"providers": {"azure": provider}}).to_string());
    fake.shell("env -u AZURE_OPENAI_ENDPOINT -u AZURE_BASE_URL CHIME_MODEL=mine chime ask hi --backend azure --json")
        .report(0);
    assert_eq!(fake.last().path, "/api/v1/chat/completions");
    assert_eq!(fake.last().model(), "mine");
}
