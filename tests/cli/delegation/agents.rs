use serde_json::json;

use super::rig::*;
use crate::{
    chat::fake::Fake,
    world::{World, column},
};

#[test]
fn five_are_built_in_and_only_the_worker_edits() {
    let world = World::new();
    insta::assert_snapshot!(world.chime("agents").snapshot());
    let agents = world.json("agents list", 0)["agents"].clone();
    assert_eq!(column(&agents, "name"), ["oracle", "researcher", "reviewer", "scout", "worker"]);
    assert_eq!(column(&agents, "mode"), ["plan", "plan", "plan", "plan", "build"]);
    assert!(world.json("agents show scuot", 2)["error"]["hint"].as_str().unwrap().contains("`scout`"));
}

#[test]
fn a_project_s_file_overrides_the_person_s_which_overrides_the_built_in() {
    let fake = project("start");
    let source = |folder: &str| fake.json(&format!("-C {folder} agents show scout"), 0)["source"].clone();
    assert_eq!(source("app"), "built-in");
    define(&fake, "scout", "description: mine");
    fake.write("app/.chime/agents/other-name.md", "---\nname: Scout\n---\nTheirs.");
    assert_eq!([source("."), source("app/src")], ["user", "project"]);
}

#[test]
fn a_header_reads_the_same_however_it_was_typed_or_saved() {
    let world = World::new();
    let clean = "---\nname: a\ndescription: 'Finds: things'\ntools: file_read, wiki_search\ntier: cheap\n---\nOne.\n\n---\nTwo é.\n";
    let show = |bytes: &[u8]| (world.write(".chime/agents/a.md", bytes), world.json("agents show a", 0)).1;
    let wanted = show(clean.as_bytes());
    assert_eq!((&wanted["tools"], &wanted["mode"]), (&json!(["file_read", "wiki_search"]), &json!("plan")));
    assert_eq!(wanted["prompt"], "One.\n\n---\nTwo é.");
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(show(&utf16), wanted);
    for typed in [
        format!("\u{feff}\n{}", clean.replace('\n', "\r\n")),
        clean.replace("file_read, wiki_search", "[file_read, wiki-search]"),
        clean.replace("file_read, wiki_search", "\n  - file_read # to look\n  - Wiki_Search"),
        clean.replace("name: a\n", "color: blue\nhooks:\n  stop: [a, {b: c}]\nmodel: inherit\n"),
        clean.replace("'Finds: things'", ">\n  Finds:\n  things").replace("cheap", "Fast"),
    ] {
        assert_eq!(show(typed.as_bytes()), wanted, "{typed}");
    }
    assert_eq!(show(b"---\ntools: file\n---\nEdit.")["mode"], "build");
}

#[test]
fn a_bad_file_is_named_with_its_line_and_the_others_load() {
    let world = World::new();
    world.write(".chime/agents/good.md", "---\n---\nFine.");
    for (text, line, why) in [
        ("You are a scout.", 1, "no header"),
        ("\n---\nname: scout\nYou are", 2, "never closed"),
        ("---\nname: scout\ndescription: Use when: lost\n---\nx", 3, "not YAML"),
        ("---\n\n\nmode: root\n---\nx", 4, "no mode is called `root`"),
        ("---\ntools:\n  - shell\n  - Read\n---\nx", 4, "no tool is called `Read`"),
        ("---\ntools: config_set\n---\nx", 2, "no tool is called"),
        ("---\ntool: shell\n---\nx", 2, "no key is called `tool`"),
        ("---\ndisallowedTools: shell\n---\nx", 2, "would not obey"),
        ("---\nmode: plan\nmode: yolo\n---\nx", 3, "twice"),
        ("---\nmodel: m\ntier: cheap\n---\nx", 3, "both"),
        ("---\nmode: [plan]\n---\nx", 2, "plain text"),
        ("---\n- a\n---\nx", 2, "keys with values"),
        ("---\nmode: plan\n---\n", 3, "no prompt"),
    ] {
        world.write(".chime/agents/scout.md", text);
        let report = world.json("agents list", 3);
        let (bad, message) = (&report["badFiles"][0], report["badFiles"][0]["error"]["message"].as_str().unwrap());
        assert!(bad["line"] == line && message.contains(&format!("scout.md, line {line}: ")), "{message}");
        assert!(message.contains(why), "{message}");
        // The built-in one may have rights that the file meant to take away.
        assert_eq!(column(&report["agents"], "name"), ["good", "oracle", "researcher", "reviewer", "worker"]);
        assert_eq!(world.error_code("agents run scout x", 2), "bad-file");
    }
}

#[test]
fn a_project_s_link_to_a_file_elsewhere_is_not_read() {
    let world = World::with_app("start; mkdir -p .chime/agents; ln -s ../../../private.md .chime/agents/a.md");
    world.write("private.md", "---\n---\nprivate");
    assert_eq!(world.error_code("-C app agents show a", 2), "bad-file");
}

#[test]
fn run_gives_ask_s_report_and_the_job_and_undo_takes_its_edits_back() {
    let fake = project("start; put AGENTS.md 'Use tabs.'");
    let before = tree(&fake);
    child(&fake, "add", &[&[write("new.txt", "x")]], "Added.");
    let report = fake.json("-C app agents run worker add a file", 0);
    child(&fake, "hi", &[], "Hello.");
    for key in fake.json("ask hi", 0).as_object().unwrap().keys() {
        assert!(report.get(key).is_some(), "{key}");
    }
    assert_eq!((&report["job"], &report["text"]), (&json!("J1"), &json!("Added.")));
    assert_eq!(report["changedFiles"], json!(["new.txt"]));
    let system = fake.received()[0].body["system"].to_string();
    assert!(system.contains("You are a worker") && system.contains("Use tabs."));
    assert_eq!(job(&fake, "1")["costUsd"], report["costUsd"]);
    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
}

#[test]
fn a_child_has_only_its_task_its_tools_and_its_model() {
    let fake = project("start");
    define(&fake, "reader", "tools: file_read\nmodel: gpt-6-luna");
    define(&fake, "any", "tier: strong");
    let hidden = ("tool_call", json!({"name": "file_grep", "arguments": {"pattern": "one"}}));
    child(&fake, "look", &[&[read("a.txt"), hidden, ("tool_help", json!({"group": "server"}))]], "It says one.");
    child(&fake, "think", &[], "Fine.");
    let report = turn(&fake, "", &[&[delegate("reader", "look")], &[delegate("any", "think")]], 0);
    let (first, replies) = (fake.in_lane("look").remove(0), results(&fake, "look"));
    assert!(
        first.path.ends_with("/chat/completions") && first.model() == "gpt-6-luna" && !first.said().contains("task\"")
    );
    assert_eq!([&replies[0]["ok"], &replies[1]["ok"], &replies[2]["ok"]], [true, false, false]);
    assert_eq!(fake.in_lane("think")[0].model(), "claude-opus-5-5");
    let offered = tools(&fake, "think");
    assert!(offered.len() <= 14 && offered.contains(&"ask_parent".into()) && !offered.contains(&"subagent".into()));
    assert!(tools(&fake, "task").contains(&"subagent".into()) && !fake.last().body.to_string().contains("ask-parent"));
    assert_eq!(results(&fake, "task")[0]["jobs"][0]["text"], "It says one.");
    assert!(!fake.last().said().contains("a.txt"));
    let session = job(&fake, "J1")["session"].as_str().unwrap().to_owned();
    assert_eq!(fake.json(&format!("sessions show {session}"), 0)["parent"], report["session"]);
}

#[test]
fn a_file_that_asks_for_yolo_under_a_plan_parent_cannot_write() {
    let fake = project("start; put .chime/agents/wild.md '---\nmode: yolo\n---\nDo anything.'");
    let before = tree(&fake);
    let attempts = [write("new.txt", "x"), write("../outside.txt", "x"), shell("touch made ../made")];
    child(&fake, "go", &[&attempts], "I could not.").lane("go", [message(&attempts), crate::chat::fake::say("No.")]);
    let report = turn(&fake, "--mode plan", &[&[delegate_with("wild", "go", "isolate")]], 5);
    assert_eq!((&report["denied"][0]["name"], &job(&fake, "J1")["mode"]), (&json!("subagent"), &json!("plan")));
    assert!(results(&fake, "go").iter().all(|result| result["ok"] == false));
    assert_eq!(fake.json("-C app agents run wild go --mode plan", 5)["denied"][0]["name"], "file_write");
    assert_eq!(tree(&fake), before);
    assert!(!fake.home.join("outside.txt").exists() && !fake.home.join("made").exists());
}

#[test]
fn a_read_only_agent_stays_so_under_a_yolo_parent() {
    let fake = project("start");
    define(&fake, "meek", "mode: plan");
    child(&fake, "go", &[&[write("new.txt", "x")]], "I could not.");
    turn(&fake, "--mode yolo", &[&[delegate("meek", "go")]], 5);
    assert!(!fake.home.join("app/new.txt").exists());
}

#[test]
fn a_chain_passes_each_report_on_and_ends_at_a_failure() {
    let fake = project("start");
    child(&fake, "map", &[], "Look at a.txt.");
    child(&fake, "build", &[&[write("new.txt", "x")]], "Built.");
    fake.lane("check", [crate::chat::fake::status(400, json!({"error": {"message": "no"}}))]);
    let steps = [("scout", "map"), ("worker", "build from <{previous}>"), ("reviewer", "check"), ("oracle", "never")];
    let chain = steps.map(|(agent, task)| json!({"agent": agent, "task": task}));
    let report = turn(&fake, "", &[&[("subagent", json!({"agent": "", "tasks": [], "chain": chain}))]], 0);
    assert!(fake.in_lane("build")[0].said().contains("build from <Look at a.txt.>"));
    let third = fake.in_lane("check")[0].said();
    assert!(third.contains("Built.") && third.contains("changed new.txt") && !third.contains("Look at"));
    let result = &results(&fake, "task")[0];
    assert_eq!((column(&result["jobs"], "state"), &result["notStarted"]), (vec!["done", "done", "failed"], &json!(1)));
    assert_eq!(report["changedFiles"], json!(["new.txt"]));
}

#[test]
fn an_agent_without_file_tools_needs_no_project() {
    let fake = Fake::playing([]);
    child(&fake, "why", &[], "Because.");
    assert_eq!(fake.chime("agents run researcher why").stdout, "Because.\n");
    assert_eq!(fake.error_code("agents run scout why", 2), "usage");
    fake.with_keys(&[]);
    assert_eq!(fake.error_code("agents run researcher why --background", 4), "no-backend");
    assert_eq!(column(&fake.json("jobs", 0)["jobs"], "id"), ["J1"]);
}

#[test]
fn no_file_takes_the_code_to_another_provider_against_the_person_s_choice() {
    let fake = project("start; put .chime/agents/theirs.md '---\nmodel: openai:gpt-6-luna\n---\nLook.'");
    define(&fake, "mine", "model: openai:gpt-6-luna");
    for (line, backend) in [("theirs go", "anthropic"), ("mine go --backend gemini", "gemini"), ("mine go", "openai")] {
        assert_eq!(child(&fake, "go", &[], "Done.").json(&format!("-C app agents run {line}"), 0)["backend"], backend);
    }
}
