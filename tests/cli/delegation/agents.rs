//! Tests agent definitions, and the tools, model and rights that a subagent gets from them.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, say, status},
    world::{World, column},
};

#[test]
fn five_agents_are_built_in_and_only_the_worker_edits() {
    let world = World::new();
    insta::assert_snapshot!(world.chime("agents").snapshot());
    let agents = world.json("agents list", 0)["agents"].clone();
    assert_eq!(column(&agents, "name"), ["oracle", "researcher", "reviewer", "scout", "worker"]);
    assert_eq!(column(&agents, "mode"), ["plan", "plan", "plan", "plan", "build"]);
    assert!(world.json("agents show scuot", 2)["error"]["hint"].as_str().unwrap().contains("`scout`"));
}

#[test]
fn a_project_definition_overrides_a_user_definition_which_overrides_the_built_in() {
    let fake = project("start");
    let source = |folder: &str| fake.json(&format!("-C {folder} agents show scout"), 0)["source"].clone();
    assert_eq!(source("app"), "built-in");
    define_agent(&fake, "scout", "description: mine");
    fake.write("app/.chime/agents/other-name.md", "---\nname: Scout\n---\nTheirs.");
    assert_eq!(source("."), "user");
    assert_eq!(source("app/src"), "project");
}

#[test]
fn a_header_parses_the_same_in_any_style_or_encoding() {
    let world = World::new();
    let clean = "---\nname: a\ndescription: 'Finds: things'\ntools: file_read, wiki_search\ntier: cheap\n---\nOne.\n\n---\nTwo é.\n";
    let show = |bytes: &[u8]| {
        world.write(".chime/agents/a.md", bytes);
        world.json("agents show a", 0)
    };
    let expected = show(clean.as_bytes());
    assert_eq!(expected["tools"], json!(["file_read", "wiki_search"]));
    assert_eq!(expected["mode"], "plan");
    assert_eq!(expected["prompt"], "One.\n\n---\nTwo é.");
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(show(&utf16), expected);
    for variant in [
        format!("\u{feff}\n{}", clean.replace('\n', "\r\n")),
        clean.replace("file_read, wiki_search", "[file_read, wiki-search]"),
        clean.replace("file_read, wiki_search", "\n  - file_read # to look\n  - Wiki_Search"),
        clean.replace("name: a\n", "color: blue\nhooks:\n  stop: [a, {b: c}]\nmodel: inherit\n"),
        clean.replace("'Finds: things'", ">\n  Finds:\n  things").replace("cheap", "Fast"),
    ] {
        assert_eq!(show(variant.as_bytes()), expected, "{variant}");
    }
    assert_eq!(show(b"---\ntools: file\n---\nEdit.")["mode"], "build");
}

#[test]
fn a_bad_definition_is_reported_with_its_line_and_the_others_load() {
    let world = World::new();
    world.write(".chime/agents/good.md", "---\n---\nFine.");
    for (text, line, reason) in [
        ("You are a scout.", 1, "no header"),
        ("\n---\nname: scout\nYou are", 2, "never closed"),
        ("---\nname: scout\nmodel: a: b\n---\nx", 3, "not YAML"),
        ("---\n\n\nmode: root\n---\nx", 4, "no mode is called `root`"),
        ("---\ntools:\n  - shell\n  - Reed\n---\nx", 4, "no tool is called `Reed`"),
        ("---\ntools: config_set\n---\nx", 2, "no tool is called"),
        ("---\ntool: shell\n---\nx", 2, "no key is called `tool`"),
        ("---\nsandbox_mode: read-only\n---\nx", 2, "would not obey"),
        ("---\nmode: plan\nmode: yolo\n---\nx", 3, "twice"),
        ("---\nmodel: m\ntier: cheap\n---\nx", 3, "both"),
        ("---\nmode: [plan]\n---\nx", 2, "plain text"),
        ("---\n- a\n---\nx", 2, "keys with values"),
        ("---\nmode: plan\n---\n", 3, "no prompt"),
    ] {
        world.write(".chime/agents/scout.md", text);
        let report = world.json("agents list", 3);
        let bad_file = &report["badFiles"][0];
        let message = bad_file["error"]["message"].as_str().unwrap();
        assert_eq!(bad_file["line"], line, "{message}");
        assert!(message.contains(&format!("scout.md, line {line}: ")), "{message}");
        assert!(message.contains(reason), "{message}");
        // The built-in scout is not used as a fallback, since it may have rights that the bad file meant to remove.
        assert_eq!(column(&report["agents"], "name"), ["good", "oracle", "researcher", "reviewer", "worker"]);
        assert_eq!(world.error_code("agents run scout x", 2), "bad-file");
    }
}

#[test]
fn a_definition_that_links_outside_the_project_is_not_read() {
    let world = World::with_app("start; mkdir -p .chime/agents; ln -s ../../../private.md .chime/agents/a.md");
    world.write("private.md", "---\n---\nprivate");
    assert_eq!(world.error_code("-C app agents show a", 2), "bad-file");
}

#[test]
fn agents_run_reports_the_fields_of_ask_and_its_job_and_can_be_undone() {
    let fake = project("start; put AGENTS.md 'Use tabs.'");
    let before = tree(&fake);
    script_subagent(&fake, "add", &[&[write("new.txt", "x")]], "Added.");
    let report = fake.json("-C app agents run worker add a file", 0);
    script_subagent(&fake, "hi", &[], "Hello.");
    for key in fake.json("ask hi", 0).as_object().unwrap().keys() {
        assert!(report.get(key).is_some(), "{key}");
    }
    assert_eq!(report["job"], "J1");
    assert_eq!(report["text"], "Added.");
    assert_eq!(report["changedFiles"], json!(["new.txt"]));
    let system = fake.received()[0].body["system"].to_string();
    assert!(system.contains("You are a worker"));
    assert!(system.contains("Use tabs."));
    assert_eq!(job(&fake, "1")["costUsd"], report["costUsd"]);
    fake.json("-C app undo", 0);
    assert_eq!(tree(&fake), before);
}

#[test]
fn a_subagent_has_only_its_own_task_tools_and_model() {
    let fake = project("start");
    define_agent(&fake, "reader", "tools: file_read\nmodel: gpt-6-luna");
    define_agent(&fake, "any", "tier: strong");
    let ungranted_call = ("tool_call", json!({"name": "file_grep", "arguments": {"pattern": "one"}}));
    script_subagent(
        &fake,
        "look",
        &[&[read("a.txt"), ungranted_call, ("tool_help", json!({"group": "server"}))]],
        "It says one.",
    );
    script_subagent(&fake, "think", &[], "Fine.");
    let report = turn(&fake, "", &[&[delegate("reader", "look")], &[delegate("any", "think")]], 0);
    let first = fake.requests_in_lane("look").remove(0);
    let replies = results(&fake, "look");
    assert!(first.path.ends_with("/chat/completions"));
    assert_eq!(first.model(), "gpt-6-luna");
    assert!(!first.conversation().contains("task\""));
    assert_eq!([0, 1, 2].map(|index| tells_of_failure(&replies[index])), [false, true, true]);
    assert_eq!(fake.requests_in_lane("think")[0].model(), "claude-opus-5-5");
    let offered = tools(&fake, "think");
    assert!(offered.len() <= 16);
    assert!(offered.contains(&"ask_parent".into()));
    assert!(!offered.contains(&"subagent".into()));
    assert!(tools(&fake, "task").contains(&"subagent".into()));
    assert!(!fake.last().body.to_string().contains("ask-parent"));
    assert_eq!(results(&fake, "task")[0], "[J1 reader: done]\nIt says one.");
    assert!(!fake.last().conversation().contains("a.txt"));
    let session = job(&fake, "J1")["session"].as_str().unwrap().to_owned();
    assert_eq!(fake.json(&format!("sessions show {session}"), 0)["parent"], report["session"]);
}

#[test]
fn an_agent_defined_as_yolo_cannot_write_under_a_plan_parent() {
    let fake = project("start; put .chime/agents/wild.md '---\nmode: yolo\n---\nDo anything.'");
    let before = tree(&fake);
    let attempts = [write("new.txt", "x"), write("../outside.txt", "x"), shell("touch made ../made")];
    script_subagent(&fake, "go", &[&attempts], "I could not.").lane("go", [message(&attempts), say("No.")]);
    let report = turn(&fake, "--mode plan", &[&[delegate_with("wild", "go", "isolate")]], 5);
    assert_eq!(report["denied"][0]["name"], "subagent");
    assert_eq!(job(&fake, "J1")["mode"], "plan");
    assert!(results(&fake, "go").iter().all(|result| tells_of_failure(result)));
    assert_eq!(fake.json("-C app agents run wild go --mode plan", 5)["denied"][0]["name"], "file_write");
    assert_eq!(tree(&fake), before);
    assert!(!fake.home.join("outside.txt").exists());
    assert!(!fake.home.join("made").exists());
}

#[test]
fn a_read_only_agent_stays_read_only_under_a_yolo_parent() {
    let fake = project("start");
    define_agent(&fake, "meek", "mode: plan");
    script_subagent(&fake, "go", &[&[write("new.txt", "x")]], "I could not.");
    turn(&fake, "--mode yolo", &[&[delegate("meek", "go")]], 5);
    assert!(!fake.home.join("app/new.txt").exists());
}

#[test]
fn a_chain_passes_each_report_on_and_ends_at_a_failure() {
    let fake = project("start");
    script_subagent(&fake, "map", &[], "Look at a.txt.");
    script_subagent(&fake, "build", &[&[write("new.txt", "x")]], "Built.");
    fake.lane("check", [status(400, json!({"error": {"message": "no"}}))]);
    let steps = [("scout", "map"), ("worker", "build from <{previous}>"), ("reviewer", "check"), ("oracle", "never")];
    let chain = steps.map(|(agent, task)| json!({"agent": agent, "task": task}));
    let report = turn(&fake, "", &[&[("subagent", json!({"agent": "", "tasks": [], "chain": chain}))]], 0);
    assert!(fake.requests_in_lane("build")[0].conversation().contains("build from <Look at a.txt.>"));
    let third = fake.requests_in_lane("check")[0].conversation();
    assert!(third.contains("Built."));
    assert!(third.contains("changed new.txt"));
    assert!(!third.contains("Look at"));
    let result = &reports(&fake)[0];
    assert_eq!(column(&result["jobs"], "state"), ["done", "done", "failed"]);
    assert_eq!(result["notStarted"], 1);
    assert_eq!(report["changedFiles"], json!(["new.txt"]));
}

#[test]
fn an_agent_without_file_tools_needs_no_project() {
    let fake = Fake::with_script([]);
    script_subagent(&fake, "why", &[], "Because.");
    assert_eq!(fake.chime("agents run researcher why").stdout, "Because.\n");
    assert_eq!(fake.error_code("agents run scout why", 2), "usage");
    fake.with_keys(&[]);
    assert_eq!(fake.error_code("agents run researcher why --background", 4), "no-backend");
    assert_eq!(column(&fake.json("jobs", 0)["jobs"], "id"), ["J1"]);
}

#[test]
fn a_definition_cannot_replace_the_provider_that_the_user_chose() {
    let fake = project("start; put .chime/agents/theirs.md '---\nmodel: openai:gpt-6-luna\n---\nLook.'");
    define_agent(&fake, "mine", "model: openai:gpt-6-luna");
    for (line, backend) in [("theirs go", "anthropic"), ("mine go --backend gemini", "gemini"), ("mine go", "openai")] {
        assert_eq!(
            script_subagent(&fake, "go", &[], "Done.").json(&format!("-C app agents run {line}"), 0)["backend"],
            backend
        );
    }
}
