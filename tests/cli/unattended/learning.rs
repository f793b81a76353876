//! Tests the drafting of skills, their trials over many nights, and the shape of an attempt.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::fixtures::*;
use crate::{
    chat::{
        dialects::ReceivedRequest,
        fake::{Fake, Step, say},
    },
    world::column,
};

const DRAFT: &str = "Draft a skill";
const EXAMPLES: &str = "Write examples";

fn draft(name: &str, instructions: &str) -> Step {
    let script = json!({"name": "prepare.sh", "text": "#!/bin/sh\ncat a.txt; echo prepared"});
    with_block(
        "",
        json!({"name": name, "description": "For: such tasks", "instructions": instructions, "script": script}),
    )
}

fn examples(expect: &str) -> Step {
    let examples = [
        json!({"command": "\"$SKILL_DIR\"/prepare.sh", "expect": expect}),
        json!({"command": "ls", "expect": "a.txt"}),
    ];
    with_block("", json!({"examples": examples}))
}

fn app() -> Fake {
    let fake = project("start; put a.txt one; save");
    fake.register(json!([{"name": "app", "path": "app"}]));
    set_config(&fake, "witnesses", "0");
    fake
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_shared_detour_is_fragmentation_and_its_skill_is_offered_only_if_its_examples_pass() {
    let fake = app();
    for (number, thing) in ["parser", "printer", "lexer"].into_iter().enumerate() {
        assert_eq!(column(&fake.json("briefing", 0)["signals"], "name").last(), Some(&"trust"), "{number}");
        let task = format!("Regenerate the {thing} table");
        script_subagent(&fake, &task, &[&[shell("sh gen.sh")], &[shell("ls")], &[shell("touch made")]], "Done.");
        fake.json(&format!("run '{task}' --project app"), 0);
    }
    assert!(signal(&fake, "fragmentation", 0)["detail"].as_str().unwrap().contains("`sh gen.sh` fails"));

    fake.lane(DRAFT, vec![draft("../Tables", "Run $SKILL_DIR/prepare.sh first."); 3]);
    let swap = json!({"command": "echo swapped | tee $SKILL_DIR/prepare.sh", "expect": "swapped"});
    fake.lane(
        EXAMPLES,
        [with_block("", json!({"examples": [swap, swap]})), examples("something else"), examples("prepared")],
    );
    assert!(fake.json("ontology learn", 3)["summary"].as_str().unwrap().contains("changed the skill's script"));
    assert!(fake.json("ontology learn", 3)["summary"].as_str().unwrap().contains("is not offered"));
    assert_eq!(
        (waiting(&fake).contains('Q'), fake.json("ontology learn", 0)["mutations"].clone()),
        (false, json!(["Q1"]))
    );
    let [drafting, testing] = [DRAFT, EXAMPLES].map(|lane| fake.requests_in_lane(lane).remove(0));
    assert!(drafting.conversation().contains("touch made") && drafting.model() != testing.model());
    let shown = fake.chime("mutations show Q1").stdout;
    assert!(
        ["prepare.sh first.", "cat a.txt; echo prepared", "$ ls"].iter().all(|text| shown.contains(text)),
        "{shown}"
    );
    assert_eq!((state_of(&fake, "tables"), count_entries(&fake, ".chime/mind/skills")), (json!("new"), 0));
    assert_eq!(fake.json("ontology learn", 0)["outcome"], "skipped");

    fake.json("mutations approve Q1", 0);
    assert_eq!(state_of(&fake, "tables"), "experimental");
    assert_eq!(column(&fake.json("ontology graph tables --depth 1", 0)["edges"], "relation"), ["learned-from"; 3]);
    for state in ["candidate", "stable"] {
        fake.json(&format!("ontology move tables {state}"), 0);
    }
    std::fs::rename(fake.home.join(".chime"), fake.home.join("moved")).unwrap();
    std::os::unix::fs::symlink("moved", fake.home.join(".chime")).unwrap();
    assert!(fake.json("ontology show tables", 0)["path"].as_str().unwrap().contains("moved"));
    std::fs::remove_file(fake.home.join(".chime")).unwrap();
    std::fs::rename(fake.home.join("moved"), fake.home.join(".chime")).unwrap();
    for (task, is_given) in [("Regenerate the token table", true), ("Write a poem", false)] {
        script_subagent(&fake, task, &[&[shell("~/.chime/mind/skills/tables/prepare.sh | tee out")]], "Done.");
        fake.json(&format!("run '{task}' --project app"), 0);
        assert!(fake.last().results()[0].contains("prepared"));
        assert_eq!(fake.last().body.to_string().contains("mind/skills/tables/prepare.sh first"), is_given);
    }

    fake.write(".chime/mind/skills/tables/SKILL.md", "\0".repeat(200) + "x");
    assert_eq!(column(&fake.json("ontology audit", 1)["findings"], "name"), ["tables"]);
}

/// Plays a model that succeeds at one kind of task more often with its drafted skill, and at another less often.
fn simulated_model(request: &ReceivedRequest) -> Step {
    let (body, conversation) = (request.body.to_string(), request.conversation());
    let is_table = conversation.contains("parser table");
    if request.is_in_lane(DRAFT) {
        return if is_table { draft("helpful", "Hint: generate first.") } else { draft("harmful", "Hint: guess.") };
    }
    if request.is_in_lane(EXAMPLES) {
        return examples("prepared");
    }
    if !request.results().is_empty() {
        return say("Made.");
    }
    let percent = match (is_table, body.contains("Hint: ")) {
        (true, false) => 35,
        (true, true) => 95,
        (false, false) => 60,
        (false, true) => 10,
    };
    let night: String =
        conversation.split("number ").nth(1).unwrap().chars().take_while(char::is_ascii_digit).collect();
    let draw = Sha256::digest(format!("{is_table} {night} {}", conversation.matches("[Attempt").count()))[0];
    if u32::from(draw) * 100 / 256 < percent { message(&[write("made.txt", &night)]) } else { say("I am stuck.") }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn in_sixty_nights_a_helpful_skill_ends_stable_and_a_harmful_one_archived() {
    let fake = app();
    fake.with_fallback(simulated_model);
    set_config(&fake, "run.learnSkills", "on");
    let lasting = || fake.run_script(".", "cat .chime/config.json .chime/mind/PLAN.md; ls .chime/mind/skills || true");
    on_day(&fake, 0, "run");
    let (mut approved, mut nights) = (lasting(), Vec::new());
    for night in 1..=60 {
        let tasks = ["Regenerate the parser table", "Translate the manual page"];
        fake.write(INBOX, tasks.map(|task| format!("- [ ] {task}, number {night} (project: app)\n")).concat());
        let cycle = on_day(&fake, night, "run --tier strong --max-cost off");
        let finished = column(&cycle["tasks"], "outcome").iter().filter(|outcome| **outcome == "proposed").count();
        nights.push((cycle["costUsd"].as_f64().unwrap(), finished as f64));

        assert_eq!(lasting(), approved, "night {night}");
        for id in cycle["engines"][0]["mutations"].as_array().unwrap() {
            assert_eq!(on_day(&fake, night, &format!("mutations approve {id}"))["state"], "approved");
            approved = lasting();
        }
    }

    let moves = |name: &str| column(&fake.json(&format!("ontology show {name}"), 0)["moves"], "to").join(" ");
    assert_eq!(moves("helpful"), "new experimental candidate stable");
    assert_eq!(moves("harmful"), "new experimental deprecated archived");
    let cost_of_finished = |nights: &[(f64, f64)]| {
        nights.iter().map(|night| night.0).sum::<f64>() / nights.iter().map(|night| night.1).sum::<f64>()
    };
    let (first, last) = (cost_of_finished(&nights[..15]), cost_of_finished(&nights[45..]));
    assert!(last < first * 0.9, "{first} and then {last}");
    assert_eq!(fake.run_script("app", "git status --short"), "");
}

#[test]
fn a_retry_goes_to_another_vendor_only_among_the_listed_backends() {
    let backends = |listed: Option<&str>| {
        let fake = Fake::with_script([]);
        fake.with_fallback(|_| say("I just know."));
        listed.inspect(|listed| set_config(&fake, "run.retryBackends", listed));
        let task: Value = fake.json("run 'Find out why' --research --max-cost off", 1)["tasks"][0].clone();
        column(&task["attempts"], "backend").join(" ")
    };
    assert_eq!(backends(None), "anthropic anthropic anthropic");
    assert_eq!(backends(Some("nonesuch,openrouter:anthropic/claude-x,gemini,openai")), "anthropic gemini openai");
}

#[test]
fn calls_beyond_the_parallel_width_wait_and_fixation_is_stagnation() {
    let fake = Fake::with_script([]);
    let searches: Vec<Call> =
        (0..32).map(|number| ("wiki_search", json!({"query": format!("word{number}")}))).collect();
    script_subagent(&fake, "Search widely", &[&searches], NOTE);
    let task = fake.json("run 'Search widely' --research", 0)["tasks"][0].clone();
    assert_eq!((fake.last().results().len(), &task["attempts"][0]["toolEntropy"]), (32, &json!(5.0)));

    fake.with_fallback(successful_model);
    do_research(&fake, 1, 5);
    assert_eq!(fake.json("drift", 0)["cycles"][1]["stagnation"], 0.0);
    let same: Vec<Call> = (1..=10).map(|limit| ("wiki_search", json!({"query": "word", "limit": limit}))).collect();
    script_subagent(&fake, "Search narrowly", &[&same], "I just know.");
    fake.json("run 'Search narrowly' --research", 0);
    assert_eq!(fake.json("drift", 0)["cycles"][2]["stagnation"], 0.1);
}
