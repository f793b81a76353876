//! Tests how a message is routed to a tier and a model.

use super::fake::say;
use crate::{
    code::fixtures::{converse, project},
    world::World,
};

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
fn in_code_the_tier_stays_or_rises_for_the_whole_session() {
    let fake = project("");
    fake.with_fallback(|_| say("Yes"));
    let messages =
        ["hi", "yes do it", "thanks", "refactor it", "/cheap one", "ok", "/model mine", "ok", "/model auto", "hi"];
    converse(&fake, "", &messages);
    let models: Vec<String> = fake.received().iter().map(|request| request.model().replace("claude-", "")).collect();
    assert_eq!(
        models,
        ["haiku-5-5", "sonnet-5-5", "sonnet-5-5", "opus-5-5", "haiku-5-5", "opus-5-5", "mine", "opus-5-5"]
    );

    assert_eq!(fake.json("-C app code thanks --continue", 0)["tier"], "strong");
    assert_eq!(fake.json("-C app code thanks --continue --tier cheap", 0)["tier"], "cheap");
    assert_eq!(fake.json("-C app code thanks", 0)["tier"], "cheap");
    fake.json("ask debug", 0);
    assert_eq!(fake.json("ask thanks --continue", 0)["tier"], "cheap");
}
