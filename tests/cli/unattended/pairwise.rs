//! Tests the settings of `chime run` that interact, so that every pair of their values occurs together at least once.

use std::collections::BTreeSet;

use super::fixtures::*;
use crate::chat::fake::say;

/// The values of each setting: witnesses, providers, tier or model, spending cap, router and kind of task.
const FACTORS: [&[&str]; 6] = [
    &["CHIME_WITNESSES=0", "CHIME_WITNESSES=1", "CHIME_WITNESSES=2"],
    &["one provider", "several providers"],
    &["", "--tier cheap", "--tier strong", "--model claude-opus-5-5"],
    &["", "CHIME_CAP_RUN_USD=0", "CHIME_CAP_HOUR_USD=0", "CHIME_CAP_TASK_USD=0"],
    &["CHIME_ROUTER=on", "CHIME_ROUTER=off"],
    &["--project ./app", "--research"],
];

/// Returns every combination of the factors' values. A combination holds the index of one value for each factor.
fn all_combinations(factors: &[&[&str]]) -> Vec<Vec<usize>> {
    let mut combinations = vec![Vec::new()];
    for values in factors {
        let mut extended = Vec::new();
        for combination in &combinations {
            for value in 0..values.len() {
                extended.push([combination.as_slice(), &[value]].concat());
            }
        }
        combinations = extended;
    }
    combinations
}

/// Returns the pairs that a combination covers, each as `(factor, value, other factor, other value)`.
fn pairs(combination: &[usize]) -> Vec<(usize, usize, usize, usize)> {
    let mut pairs = Vec::new();
    for (factor, &value) in combination.iter().enumerate() {
        for (other_factor, &other_value) in combination[..factor].iter().enumerate() {
            pairs.push((factor, value, other_factor, other_value));
        }
    }
    pairs
}

/// Returns cases that cover every pair of values. Each step greedily takes the case with the most uncovered pairs.
fn cases(factors: &[&[&'static str]]) -> Vec<Vec<&'static str>> {
    let combinations = all_combinations(factors);
    let mut uncovered: BTreeSet<_> = combinations.iter().flat_map(|combination| pairs(combination)).collect();
    let mut chosen = Vec::new();
    while !uncovered.is_empty() {
        let new_pairs =
            |combination: &[usize]| pairs(combination).iter().filter(|pair| uncovered.contains(pair)).count();
        let best = combinations.iter().max_by_key(|combination| new_pairs(combination)).unwrap();
        for pair in pairs(best) {
            uncovered.remove(&pair);
        }
        chosen.push(best.iter().zip(factors).map(|(value, values)| values[*value]).collect());
    }
    chosen
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn every_pair_of_settings_gives_the_expected_outcome_tier_and_witnesses() {
    // A cap of 0 hides the effect of the other settings, so they are also paired for an uncapped project task.
    let uncapped = [FACTORS[0], FACTORS[1], FACTORS[2], &[""], FACTORS[4], &["--project ./app"]];
    for case in [cases(&FACTORS), cases(&uncapped)].concat() {
        let [witnesses, providers, choice, cap, router, kind] = case[..] else { unreachable!() };
        let fake = project("start");
        let is_research = kind == "--research";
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
        let task = fake.with_fallback(successful_model).shell(&line).report(code)["tasks"][0].clone();
        let tier = match (choice, router) {
            ("--tier cheap", _) if !is_research => "cheap",
            ("--tier strong", _) | ("" | "--model claude-opus-5-5", "CHIME_ROUTER=on") => "strong",
            _ => "balanced",
        };
        assert_eq!(task["outcome"], outcome, "{case:?}");
        assert_eq!(task["attempts"][0]["tier"], tier, "{case:?}");
        assert_eq!(fake.received().is_empty(), !cap.is_empty(), "{case:?}");

        let reviews = fake.requests_in_lane(WITNESS);
        let models: BTreeSet<_> = reviews.iter().map(|review| review.model()).collect();
        let configured: usize = witnesses.strip_prefix("CHIME_WITNESSES=").unwrap().parse().unwrap();
        let expected_witnesses = if outcome == "proposed" { configured } else { 0 };
        assert_eq!(models.len(), expected_witnesses, "{case:?}");
        assert!(!models.iter().any(|model| task["attempts"][0]["model"] == *model), "{case:?}");
        assert!(models.iter().all(|model| model.starts_with("claude") == (providers == "one provider")), "{case:?}");
    }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn with_no_other_model_to_be_a_witness_nothing_is_spent() {
    let fake = project("start");
    fake.with_keys(&[]);
    let line = "chime run Make a file --project ./app --backend ollama --model qwen3 --json";
    assert!(fake.shell(line).report(3)["error"]["hint"].as_str().unwrap().contains("CHIME_WITNESSES=0"));
    fake.shell(&format!("CHIME_WITNESS_MODELS=qwen3 {line}")).report(3);
    fake.with_fallback(successful_model)
        .lane("llama", [say("APPROVE")])
        .shell(&format!("CHIME_WITNESS_MODELS=qwen3,llama {line}"))
        .report(0);
}
