//! Tests where a model's price and limits come from, and `chime tiers --sync`.

use serde_json::{Value, json};

use super::fake::{Fake, Step, events, say, status};
use crate::world::column;

fn down() -> Step {
    Step::Raw(502, "", "<html>".to_owned())
}

/// Syncs from the fake, which is asked for the models.dev catalogue first and for OpenRouter's list second.
fn sync(fake: &Fake, answers: [Step; 2], code: i32) -> Value {
    fake.then(answers).shell(&format!("CHIME_CATALOG_URL={}/api.json chime tiers --sync --json", fake.url)).report(code)
}

/// Returns the first model of the balanced tier, as `chime tiers` lists it with these variables.
fn balanced(fake: &Fake, variables: &str) -> Value {
    fake.shell(&format!("{variables} chime tiers --json")).report(0)["tiers"][1]["models"][0].take()
}

fn input_price(fake: &Fake, variables: &str) -> (f64, String) {
    let model = balanced(fake, variables);
    (model["price"]["inputUsd"].as_f64().unwrap(), model["priceSource"].as_str().unwrap().to_owned())
}

#[test]
fn prices_come_from_the_table_then_from_openrouter_and_an_unknown_one_is_never_zero() {
    let priced =
        |id: &str, usd: &str| json!({"id": id, "context_length": 9000, "pricing": {"prompt": usd, "completion": usd}});
    let list = json!({"data": [
        priced("anthropic/claude-sonnet-5.5", "0.000003"),
        priced("x/gift", "0"),
        priced("openrouter/auto", "-1"),
        {"id": "bare"},
    ]});
    let fake = Fake::with_script([]);
    assert_eq!(
        column(&fake.json("tiers", 0)["tiers"], "model"),
        ["claude-haiku-5-5", "claude-sonnet-5-5", "claude-opus-5-5"]
    );
    assert_eq!(input_price(&fake, ""), (2.0, "built-in".to_owned()));

    let report = sync(&fake, [down(), status(200, list)], 0);
    assert_eq!(report["syncedPrices"], 2);
    assert!(report["syncedSources"][0]["error"]["message"].to_string().contains("models.dev"));
    sync(&fake, [down(), down()], 3);
    assert_eq!(input_price(&fake, ""), (3.0, "synced".to_owned()));
    assert_eq!(input_price(&fake, "CHIME_MODEL=gift"), (15.0, "cautious".to_owned()));
    assert_eq!(input_price(&fake, "CHIME_MODEL=m CHIME_BACKEND=ollama"), (0.0, "local".to_owned()));
    assert_eq!(
        input_price(&fake, "CHIME_MODEL=m CHIME_BACKEND=ollama OLLAMA_BASE_URL=http://example.com/v1").1,
        "cautious"
    );
}

#[test]
fn models_dev_gives_each_backend_its_own_prices_limits_and_efforts() {
    let catalogue = json!({
        "google": {"models": {"gemini-9": {
            "reasoning": true,
            "reasoning_options": [{"type": "effort", "values": ["low", "high", "ultra", null]}, {"type": "new"}],
            "modalities": {"input": ["text"]},
            "limit": {"context": 500_000, "output": 8000},
            "cost": {"input": 1, "output": 2, "tiers": [{"tier": {"type": "context", "size": 9}, "input": 3, "output": 4}]},
            "unheard_of": 1,
        }}},
        "togetherai": {"models": {
            "gemini-9": {"reasoning": false, "cost": {"input": 7, "output": 8}},
            "plan": {"cost": {"input": 0, "output": 0}, "limit": {"context": 0}},
            "odd": {"cost": "ask us"},
            "negative": {"cost": {"input": -1, "output": 1}},
        }},
        "unknown-provider": 5,
    });
    let fake = Fake::with_script([]);
    assert_eq!(sync(&fake, [status(200, catalogue), down()], 0)["syncedPrices"], 2);

    let model = balanced(&fake, "CHIME_BACKEND=gemini CHIME_MODEL=gemini-9");
    assert_eq!(model["price"]["long"], json!({"aboveTokens": 9, "inputUsd": 3.0, "outputUsd": 4.0}));
    assert_eq!(model["price"]["contextTokens"], 500_000);
    assert_eq!(model["efforts"], json!(["low", "high"]));
    assert_eq!(model["vision"], false);
    assert_eq!(input_price(&fake, "CHIME_BACKEND=together CHIME_MODEL=gemini-9"), (7.0, "synced".to_owned()));
    for unpriced in ["plan", "odd", "negative"] {
        assert_eq!(input_price(&fake, &format!("CHIME_BACKEND=together CHIME_MODEL={unpriced}")).1, "cautious");
    }

    fake.then([say("Hi")]).json("ask x --backend gemini --model gemini-9 --effort medium", 0);
    let expected = json!({"maxOutputTokens": 8000, "thinkingConfig": {"thinkingLevel": "HIGH"}});
    assert_eq!(fake.last().body["generationConfig"], expected);

    fake.write(".chime/catalog/gemini.json", "{");
    assert!(fake.json("ask x --backend gemini", 2)["error"]["hint"].to_string().contains("tiers --sync"));
}

#[test]
fn a_dated_price_takes_effect_on_its_day_even_over_an_earlier_sync() {
    let fake = Fake::with_script([]);
    let price_at = |time: &str| input_price(&fake, &format!("CHIME_BACKEND=gemini CHIME_NOW={time}"));
    assert_eq!(price_at("2026-12-31T23:59:59Z").0, 0.75);
    assert_eq!(price_at("2027-01-01T00:00:00Z").0, 1.5);

    let catalogue = json!({"google": {"models": {"gemini-3.8-flash": {"cost": {"input": 0.7, "output": 3}}}}});
    let list =
        json!({"data": [{"id": "google/gemini-3.8-flash", "pricing": {"prompt": "6e-7", "completion": "3e-6"}}]});
    sync(&fake, [status(200, catalogue), status(200, list)], 0);
    assert_eq!(price_at("2026-12-31T23:59:59Z"), (0.7, "synced".to_owned()));
    assert_eq!(price_at("2027-01-01T00:00:00Z"), (1.5, "built-in".to_owned()));

    let write_change = |from: &str| {
        let change = json!({"from": from, "inputUsd": 9, "outputUsd": 9});
        fake.write(
            ".chime/config.json",
            json!({"models": {"gemini-3.8-flash": {"priceChanges": [change]}}}).to_string(),
        );
    };
    write_change("2027-02-01");
    assert_eq!(price_at("2027-01-31T12:00:00Z").0, 1.5);
    assert_eq!(price_at("2027-02-01T12:00:00Z"), (9.0, "config".to_owned()));
    write_change("next week");
    assert_eq!(fake.error_code("tiers", 2), "bad-setting");
}

#[test]
fn a_clouds_name_for_a_model_gets_that_models_price() {
    let fake = Fake::with_script([]);
    let on_bedrock = |model: &str| input_price(&fake, &format!("CHIME_BACKEND=bedrock CHIME_MODEL={model}")).0;
    assert_eq!(on_bedrock("anthropic.claude-sonnet-5-5"), 2.2);
    assert_eq!(on_bedrock("us.openai.gpt-6.2-sol"), 2.2);
    assert_eq!(on_bedrock("global.anthropic.claude-opus-5-6"), 4.0);

    fake.write(".chime/config.json", r#"{"models": {"prod": {"like": "gpt-6-sol"}}}"#);
    let deployment = balanced(&fake, "CHIME_BACKEND=azure CHIME_MODEL=prod");
    assert_eq!(deployment["price"]["outputUsd"], 10.0);
    assert_eq!(deployment["maxOutputTokens"], 128_000);
}

#[test]
fn cache_reads_and_writes_are_booked_at_their_own_prices() {
    let details = json!({"cached_tokens": 1000, "cache_write_tokens": 150});
    let usage = json!({"prompt_tokens": 1200, "completion_tokens": 90, "prompt_tokens_details": details});
    let reply = json!({"choices": [{"delta": {"content": "Hi"}}], "usage": usage});
    let fake = Fake::with_script([events(&[reply, json!("[DONE]")])]);
    let report = fake.json("ask x --backend openai --model gpt-6-sol", 0);
    let expected = json!({"inputTokens": 50, "outputTokens": 90, "cacheReadTokens": 1000, "cacheWriteTokens": 150});
    assert_eq!(report["usage"], expected);
    // That is 50 tokens at $2, 1,000 at $0.20, 150 at $2.50 and 90 at $10 for a million.
    assert_eq!(report["costUsd"], 0.001575);
}
