//! Tests the states of entities: the legal moves, their effects, the audit and the graph.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, say},
    mcp::fixtures::add_stub,
    world::column,
};

fn write_skill(fake: &Fake, name: &str, description: &str) {
    fake.write(&format!(".chime/skills/{name}/SKILL.md"), format!("---\ndescription: {description}\n---\nDo it."));
}

#[test]
fn nothing_is_entered_or_shown_until_it_is_asked_for() {
    let fake = Fake::with_script([]);
    write_skill(&fake, "mine", "Mine");
    let cycle = do_research(fake.with_fallback(successful_model), 1, 3);
    assert_eq!((&cycle["engines"], fake.received().len()), (&json!([]), 3));
    assert!(!column(&on_day(&fake, 1, "briefing")["signals"], "name").contains(&"ontology"));

    assert_eq!(fake.error_code("tool call ontology_list", 2), "wrong-state");
    let entities = fake.json("ontology", 0)["entities"].clone();
    assert!(column(&entities, "state").iter().all(|state| *state == "stable"));
    assert_eq!(column(&entities, "kind"), ["skill", "agent", "agent", "agent", "agent", "agent", "plan"]);
    assert_eq!(on_day(&fake, 400, "ontology audit")["findings"], json!([]));
}

#[test]
fn only_the_legal_moves_are_made_and_only_an_approved_kill_deletes() {
    let fake = Fake::with_script([]);
    write_skill(&fake, "mine", "Mine");
    let states = ["new", "experimental", "candidate", "stable", "deprecated", "archived", "killed"];
    let path: [(&str, &[&str]); 7] = [
        ("deprecated", &["deprecated"]),
        ("archived", &["experimental", "archived"]),
        ("experimental", &["experimental", "killed"]),
        ("candidate", &["candidate", "deprecated"]),
        ("stable", &["stable", "deprecated"]),
        ("deprecated", &["deprecated"]),
        ("archived", &["experimental", "archived"]),
    ];
    for (next, legal) in path {
        for illegal in states.iter().filter(|state| !legal.contains(state)) {
            assert_eq!(fake.error_code(&format!("ontology move E1 {illegal}"), 2), "wrong-state", "{illegal}");
        }
        assert_eq!(fake.json(&format!("ontology move mine {next}"), 0)["state"], next);
    }
    assert_eq!(fake.error_code("ontology move E99 stable", 2), "unknown-entity");
    assert_eq!(fake.error_code("tool call ontology_move", 5), "needs-consent");

    for _ in 0..2 {
        assert_eq!(fake.json("ontology move mine killed", 0)["mutation"], "Q1");
    }
    assert!(fake.chime("mutations show Q1").stdout.contains("~/.chime/skills/mine"));
    assert_eq!((state_of(&fake, "mine"), count_entries(&fake, ".chime/skills")), (json!("archived"), 1));
    assert_eq!(fake.json("mutations approve Q1", 0)["repeats"], 1);
    assert_eq!(column(&fake.json("ontology show E1", 0)["moves"], "role").concat(), "FKKFMMKKK");
    assert_eq!((state_of(&fake, "E1"), count_entries(&fake, ".chime/skills")), (json!("killed"), 0));

    write_skill(&fake, "mine", "Mine again");
    assert_eq!(state_of(&fake, "mine"), "stable");
}

#[test]
fn killing_a_renamed_skill_leaves_its_file_and_a_damaged_source_stops_no_task() {
    let fake = Fake::with_script([]);
    for name in ["old", "renamed"] {
        fake.write(".chime/skills/deploy/SKILL.md", format!("---\nname: {name}\ndescription: Deploy\n---\nDo it."));
        assert_eq!(state_of(&fake, name), "stable");
    }
    assert_eq!(column(&fake.json("ontology audit", 1)["findings"], "name"), ["old"]);
    for state in ["deprecated", "archived", "killed"] {
        fake.json(&format!("ontology move old {state}"), 0);
    }
    fake.json("mutations approve Q1", 0);
    assert_eq!(count_entries(&fake, ".chime/skills"), 1);

    fake.write(".chime/mcp.json", "{");
    assert_eq!(do_research(fake.with_fallback(successful_model), 1, 1)["tasks"][0]["outcome"], "noted");
}

#[test]
fn the_audit_finds_the_missing_the_unused_and_the_stale_and_housekeeping_archives() {
    let fake = Fake::with_script([]);
    for name in ["gone", "old", "tried"] {
        write_skill(&fake, name, "Mine");
    }
    for line in
        ["old deprecated", "tried deprecated", "tried experimental", "researcher deprecated", "researcher experimental"]
    {
        on_day(&fake, 1, &format!("ontology move {line}"));
    }
    fake.run_script(".", "rm -r .chime/skills/gone");
    fake.with_fallback(|_| say(NOTE));
    do_research(&fake, 30, 8);
    let with_agent =
        fake.received().iter().filter(|request| request.body.to_string().contains("You are a researcher")).count();
    assert!((1..8).contains(&with_agent), "{with_agent}");
    assert_eq!(state_of(&fake, "old"), "deprecated");

    on_day(&fake, 31, "run");
    assert_eq!((state_of(&fake, "old"), state_of(&fake, "gone")), (json!("archived"), json!("stable")));
    let audit = on_day(&fake, 31, "ontology audit");
    assert_eq!(column(&audit["findings"], "name"), ["gone", "tried", "researcher"]);
    assert_eq!(column(&audit["findings"], "problem"), ["missing", "unused", "stale"]);
    assert_eq!(signal(&fake, "ontology", 0)["level"], "amber");
}

#[test]
fn the_graph_follows_relations_to_a_depth_and_exports_titles_as_text() {
    let fake = Fake::with_script([]);
    fake.with_fallback(successful_model).json("ontology", 0);
    fake.write(INBOX, "- [ ] Is \"]<b>&\\ safe (research)\n");
    fake.json("run", 0);
    for text in ["Second", "Third"] {
        fake.write(".chime/mind/PLAN.md", text);
        fake.json("ontology", 0);
    }
    let reached =
        |depth| column(&fake.json(&format!("ontology graph plan-3 --depth {depth}"), 0)["nodes"], "kind").join(" ");
    assert_eq!(
        [1, 2, 3, 4].map(reached),
        ["plan plan", "plan plan plan", "plan plan plan task", "agent plan plan plan task"]
    );
    for (format, title) in [
        ("dot", r#"Is \"]<b>&amp;\\ safe"#),
        ("mermaid", "Is #34;#93;#60;b#62;#38;#92; safe"),
        ("graphml", r"Is &quot;]&lt;b&gt;&amp;\ safe"),
    ] {
        let text = fake.chime(&format!("ontology graph --format {format}")).stdout;
        assert!(text.contains(title) && text.contains("replaces") && text.contains("used-by"), "{text}");
    }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_task_gets_matching_skills_and_tools_first_and_nothing_deprecated() {
    let fake = project("start");
    for (name, description) in [("alpha", "Cooking"), ("old", "Parsers"), ("zeta", "How to mend a parser")] {
        write_skill(&fake, name, description);
    }
    add_stub(&fake);
    fake.json("mcp trust stub allow", 0);
    fake.json("ontology move old deprecated", 0);
    set_config(&fake, "witnesses", "0");
    let echo = ("tool_call", json!({"name": "stub.echo", "arguments": {"text": "hi"}}));
    let run = |task: &str| {
        let calls = [echo.clone(), read("~/.chime/skills/zeta/SKILL.md"), write("x", task)];
        script_subagent(&fake, task, &[&calls], "Done.");
        fake.json(&format!("run '{task}' --project ./app"), 0);
        (fake.last().body.to_string(), fake.last().results().remove(0))
    };

    let (request, result) = run("Mend the parser");
    assert!(
        request.find("- zeta") < request.find("- alpha") && request.contains("- zeta") && !request.contains("- old")
    );
    assert!(result.contains("not among this agent's tools"), "{result}");

    set_config(&fake, "run.servers", "stub");
    let (request, result) = run("Echo a word");
    assert!(request.contains("- stub.echo") && result.starts_with("call 1"), "{result}");
    let uses = |name: &str| fake.json(&format!("ontology show {name}"), 0)["uses"].as_array().unwrap().len();
    assert_eq!(["zeta", "alpha", "stub.echo"].map(uses), [2, 0, 1]);

    fake.json("ontology move stub.echo deprecated", 0);
    let (request, result) = run("Echo another");
    assert!(!request.contains("- stub.echo") && result.contains("echo") && !result.starts_with("call"), "{result}");
    assert_eq!(uses("stub.echo"), 1);
}
