//! Tests how a message is routed to a tier and a model, and where a model's price comes from.

use serde_json::json;

use super::fake::{Fake, Step, status};
use crate::world::{World, column};

#[test]
fn a_message_is_routed_to_a_tier_by_its_text() {
    let world = World::new();
    let long = "é".repeat(600);
    let wordy = "a ".repeat(80);
    let cases = [
        ("cheap", vec!["hi", "Thanks a lot!", "ok, thank you", "你好！", "good morning", "/fast refactor it"]),
        (
            "balanced",
            vec![
                "ok, score all my projects",
                "hi, is web up?",
                "ok",
                "this",
                "improve the readme",
                &long[2..],
                &wordy[2..],
                "/balanced hi",
                "/strongly",
            ],
        ),
        (
            "strong",
            vec![
                "Refactor this",
                "debugging help",
                "analyse web",
                "explain it in-depth",
                "帮我分析一下",
                "重构",
                &long,
                &wordy,
                "/strong hi",
            ],
        ),
    ];
    for (tier, texts) in cases {
        for text in texts {
            assert_eq!(world.json(&format!("route '{text}'"), 0)["tier"], tier, "{text}");
        }
    }
    let model = |line: &str| world.shell(&format!("{line} --json")).report(0)["model"].clone();
    assert_eq!(model("CHIME_ROUTER=0 chime route debug"), "claude-sonnet-5-5");
    assert_eq!(model("CHIME_ROUTER=0 chime route /strong x"), "claude-opus-5-5");
    assert_eq!(model("CHIME_MODEL=m chime route x"), "m");
    assert_eq!(model("CHIME_MODEL=m chime route hi"), "claude-haiku-5-5");
    assert_eq!(model("CHIME_TIER_STRONG='a, b' chime route debug"), "a");
    assert_eq!(model("CHIME_MODEL=m CHIME_BACKEND=llama.cpp chime route hi"), "m");
}

#[test]
fn prices_come_from_the_table_then_from_openrouter_and_an_unknown_one_is_never_zero() {
    let priced =
        |id: &str, usd: &str| json!({"id": id, "context_length": 9000, "pricing": {"prompt": usd, "completion": usd}});
    let catalogue = json!({"data": [
        priced("anthropic/claude-sonnet-5.5", "0.000003"),
        priced("x/gift", "0"),
        priced("openrouter/auto", "-1"),
        {"id": "bare"},
    ]});
    let fake = Fake::with_script([status(200, catalogue), Step::Raw(502, "", "<html>".to_owned())]);
    let balanced_price = |variables: &str| {
        let model = &fake.shell(&format!("{variables} chime tiers --json")).report(0)["tiers"][1]["models"][0];
        (model["price"]["inputUsd"].as_f64().unwrap(), model["priceSource"].as_str().unwrap().to_owned())
    };
    assert_eq!(
        column(&fake.json("tiers", 0)["tiers"], "model"),
        ["claude-haiku-5-5", "claude-sonnet-5-5", "claude-opus-5-5"]
    );
    assert_eq!(balanced_price(""), (2.0, "built-in".to_owned()));
    assert_eq!(fake.json("tiers --sync", 0)["syncedPrices"], 2);
    fake.json("tiers --sync", 3);
    assert_eq!(balanced_price(""), (3.0, "synced".to_owned()));
    assert_eq!(balanced_price("CHIME_MODEL=gift"), (15.0, "cautious".to_owned()));
    assert_eq!(balanced_price("CHIME_MODEL=m CHIME_BACKEND=ollama"), (0.0, "local".to_owned()));
    assert_eq!(
        balanced_price("CHIME_MODEL=m CHIME_BACKEND=ollama OLLAMA_BASE_URL=http://example.com/v1").1,
        "cautious"
    );
}
