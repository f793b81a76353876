//! The settings that interact, with every pair of their values together at least once.

use super::rig::*;
use crate::chat::fake::say;

const FACTORS: [&[&str]; 6] = [
    &["CHIME_WITNESSES=0", "CHIME_WITNESSES=1", "CHIME_WITNESSES=2"],
    &["one provider", "several providers"],
    &["", "--tier cheap", "--tier strong", "--model claude-opus-5-5"],
    &["", "CHIME_CAP_RUN_USD=0", "CHIME_CAP_HOUR_USD=0", "CHIME_CAP_TASK_USD=0"],
    &["CHIME_ROUTER=on", "CHIME_ROUTER=off"],
    &["--project ./app", "--research"],
];

/// Greedily, the case that covers the most pairs that are left.
fn cases(factors: &[&[&'static str]]) -> Vec<Vec<&'static str>> {
    let extend = |cases: Vec<Vec<usize>>, values: &&[&str]| {
        cases.iter().flat_map(|case| (0..values.len()).map(move |value| [&case[..], &[value]].concat())).collect()
    };
    let all: Vec<Vec<usize>> = factors.iter().fold(vec![Vec::new()], extend);
    let pairs =
        |case: &[usize]| Vec::from_iter((0..case.len()).flat_map(|a| (0..a).map(move |b| (a, case[a], b, case[b]))));
    let (mut left, mut chosen) =
        (std::collections::BTreeSet::from_iter(all.iter().flat_map(|case| pairs(case))), Vec::new());
    while !left.is_empty() {
        let best = all.iter().max_by_key(|case| pairs(case).iter().filter(|pair| left.contains(pair)).count()).unwrap();
        left.retain(|pair| !pairs(best).contains(pair));
        chosen.push(best.iter().zip(factors).map(|(value, values)| values[*value]).collect());
    }
    chosen
}

#[test]
#[ignore = "needs bubblewrap"]
fn witnesses_providers_tiers_caps_the_router_and_the_kind_of_task() {
    // A cap of 0 hides what the others do, so those are paired without one too.
    let uncapped = [&FACTORS[..3], &[&[""][..]], &FACTORS[4..5], &[&["--project ./app"][..]]].concat();
    for case in [cases(&FACTORS), cases(&uncapped)].concat() {
        let [witnesses, providers, choice, cap, router, kind] = case[..] else { unreachable!() };
        let (fake, is_research) = (project("start"), kind == "--research");
        if providers == "one provider" {
            fake.with_keys(&["ANTHROPIC"]);
        }
        let line =
            format!("CHIME_CAP_RUN_USD=off {witnesses} {router} {cap} chime run Refactor it {kind} {choice} --json");
        let (outcome, code) = match cap {
            "" => (if is_research { "noted" } else { "proposed" }, 0),
            "CHIME_CAP_TASK_USD=0" => ("parked", 1),
            _ => ("capped", 6),
        };
        let task = fake.always(diligent).shell(&line).report(code)["tasks"][0].clone();
        let tier = match (choice, router) {
            ("--tier cheap", _) if !is_research => "cheap",
            ("--tier strong", _) | ("" | "--model claude-opus-5-5", "CHIME_ROUTER=on") => "strong",
            _ => "balanced",
        };
        assert_eq!([&task["outcome"], &task["attempts"][0]["tier"]], [outcome, tier], "{case:?}");
        assert_eq!(fake.received().is_empty(), !cap.is_empty(), "{case:?}");
        let reviews = fake.in_lane(WITNESS);
        let models = std::collections::BTreeSet::from_iter(reviews.iter().map(|review| review.model()));
        let wanted = if outcome == "proposed" { witnesses[16..].parse().unwrap() } else { 0 };
        assert!(
            models.len() == wanted && !models.iter().any(|model| task["attempts"][0]["model"] == *model),
            "{case:?}"
        );
        assert!(models.iter().all(|model| model.starts_with("claude") == (providers == "one provider")), "{case:?}");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn with_no_other_model_to_be_a_witness_nothing_is_spent() {
    let fake = project("start");
    fake.with_keys(&[]);
    let line = "chime run Make a file --project ./app --backend ollama --model qwen3 --json";
    assert!(fake.shell(line).report(3)["error"]["hint"].as_str().unwrap().contains("CHIME_WITNESSES=0"));
    fake.shell(&format!("CHIME_WITNESS_MODELS=qwen3 {line}")).report(3);
    fake.always(diligent)
        .lane("llama", [say("APPROVE")])
        .shell(&format!("CHIME_WITNESS_MODELS=qwen3,llama {line}"))
        .report(0);
}
