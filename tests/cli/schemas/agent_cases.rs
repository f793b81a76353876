//! Cases for the capabilities that call a model, or report on a model's work. The model is a scripted fake.

use serde_json::{Value, json};

use super::{
    cases::{Case, Cases},
    command_cases::install_fake_systemctl,
};
use crate::{
    chat::fake::{Ending, Fake, say},
    code::fixtures::{reports, script, turn},
    delegation::fixtures::{ask_parent, delegate, message, project, read, script_subagent, write},
};

pub fn conversations() -> Vec<Case> {
    let fake = project("start");
    let mut cases = Cases::new(&fake);
    cases.run("login", "anthropic", 0);
    fake.then([say("Hi")]);
    cases.run("ping", "", 0);
    cases.run("route", "hi", 0);
    cases.run("tiers", "", 0);
    cases.run("chat", "< /dev/null", 2);
    cases.run("setup", "< /dev/null", 2);
    cases.run("themes list", "", 0);
    cases.run("themes show", "nord", 0);

    script(&fake, &[&[("projects_list", json!({}))]]);
    let answer = cases.run("ask", "hi", 0);
    let session = answer["session"].as_str().unwrap();
    cases.run("sessions list", "", 0);
    cases.run("sessions show", session, 0);
    cases.run("sessions export", session, 0);
    cases.run("sessions remove", session, 0);

    script(&fake, &[&[write("new.txt", "new")]]);
    cases.run("code", "-C app task", 0);
    cases.run("undo", "-C app", 0);
    cases.run("redo", "-C app", 0);
    cases.run("cost", "", 0);
    cases.run("logout", "", 0);
    cases.finish()
}

pub fn extensions() -> Vec<Case> {
    let fake = project(r#"start; put .chime/hooks.json '{"hooks": {"Stop": [{"hooks": [{"command": "true"}]}]}}'"#);
    fake.write("kit/skills/tidy/SKILL.md", "---\ndescription: Tidies\n---\nTidy up.");
    fake.write("kit/skills/tidy/tidy.sh", "true");
    let mut cases = Cases::new(&fake);
    cases.run("extensions add", "kit", 5);
    cases.run("extensions add", "kit --confirm", 0);
    cases.run("extensions list", "", 0);
    cases.run("extensions update", "", 0);
    cases.run("skills list", "", 0);
    cases.run("skills show", "tidy", 0);
    cases.run("extensions remove", "kit", 0);
    cases.run("hooks list", "-C app", 0);
    cases.run("hooks trust", "-C app", 0);
    cases.run("git-branch", "-C app topic", 0);

    // Only a subagent can use `ask-parent`, so its report is in one of that job's events.
    fake.lane("paint", [message(&[ask_parent("Red or blue?")])]);
    turn(&fake, "", &[&[delegate("worker", "paint")]], 0);
    let is_its_end = |line: &&Value| line["type"] == "tool-finished" && line["name"] == "ask_parent";
    let report = fake.event_lines.lock().unwrap().iter().find(is_its_end).unwrap()["report"].clone();
    cases.add("ask-parent", "as a tool of J1", report);

    // These tools work only within a session.
    let start = ("shell", json!({"command": "echo up; sleep 600", "background": true}));
    let calls = [
        start,
        ("shell_output", json!({"id": "B1"})),
        ("shell_forward", json!({"port": 80})),
        ("shell_stop", json!({"id": "B1"})),
    ];
    turn(&fake, "--mode yolo", &[&calls], 0);
    for (name, report) in ["shell", "shell-output", "shell-forward", "shell-stop"].into_iter().zip(reports(&fake)) {
        cases.add(name, "as a tool in a session", report);
    }
    cases.finish()
}

pub fn jobs() -> Vec<Case> {
    let fake = project("start");
    let mut cases = Cases::new(&fake);
    cases.run("agents list", "", 0);
    cases.run("agents show", "scout", 0);
    cases.run("missions add", "objective", 0);
    cases.run("missions link", "M1 PR#4", 0);
    cases.run("missions note", "M1 decided", 0);

    // J1 asks a question, is answered, and leaves a patch that is applied.
    script_subagent(&fake, "paint", &[&[ask_parent("Red or blue?")], &[write("blue.txt", "blue")]], "Painted.");
    cases.run("agents run", "-C app worker paint --background --mission M1", 0);
    cases.run("jobs wait", "J1", 5);
    cases.run("jobs reply", "J1 blue", 0);
    cases.run("jobs wait", "J1", 0);
    cases.run("jobs show", "J1 --transcript", 0);
    cases.run("jobs show", "J1 --diff", 0);
    cases.run("jobs apply", "J1", 0);

    cases.run("ask-parent", "'Red or blue?'", 2);

    // J2 is steered and stopped while its model is silent. It is then resumed, and its patch is discarded.
    let earlier_requests = fake.received().len();
    fake.lane("sweep", [message(&[write("swept.txt", "swept")]), say("…").ending(Ending::Silent)]);
    cases.run("agents run", "-C app worker sweep --background", 0);
    fake.await_requests(earlier_requests + 2);
    cases.run("jobs steer", "J2 hurry", 0);
    cases.run("jobs stop", "J2", 0);
    script_subagent(&fake, "sweep", &[], "Swept.");
    cases.run("jobs resume", "J2", 0);
    cases.run("jobs wait", "J2", 0);
    cases.run("jobs discard", "J2", 0);

    script_subagent(&fake, "look", &[&[read("a.txt")]], "Found.");
    cases.run("agents run", "-C app scout look", 0);
    script_subagent(&fake, "search", &[], "Found.");
    cases.run("subagent", "-C app scout search", 0);
    cases.run("jobs list", "--all", 0);
    cases.run("missions show", "M1", 0);
    cases.run("missions list", "", 0);
    cases.run("missions close", "M1", 0);
    cases.finish()
}

pub fn panel() -> Vec<Case> {
    let fake = project("start");
    fake.json("handoff propose --title t --project ./app --from codex", 0);
    fake.lane("a", [message(&[("handoff_review", json!({"id": "P1", "verdict": "approve", "comment": "Fine."}))])]);
    let mut cases = Cases::new(&fake);
    cases.run("handoff panel", "P1 --models a --max-cost off", 0);
    cases.finish()
}

/// Runs only research tasks, because they need no sandbox.
pub fn unattended() -> Vec<Case> {
    let fake = project("start");
    install_fake_systemctl(&fake);
    let mut cases = Cases::new(&fake);
    let task = cases.run("tasks add", "'Find out' --research", 0);
    let task_id = task["id"].as_str().unwrap();
    cases.run("estimate", "", 0);
    cases.run("run", "--dry-run", 0);
    script_subagent(&fake, "Find out", &[], "It is so: https://example.invalid/why");
    cases.run("run", "", 0);
    cases.run("tasks show", task_id, 0);

    // A note with no source fails, and the third failure parks the task.
    let task = cases.run("tasks add", "'Guess why' --research", 0);
    let task_id = task["id"].as_str().unwrap();
    fake.lane("Guess why", vec![say("I just know."); 3]);
    cases.run("run", "--max-cost off", 1);
    cases.run("tasks show", task_id, 0);
    cases.run("escalations list", "", 0);
    cases.run("escalations summary", "", 0);
    cases.run("briefing", "", 1);
    for capability in ["review each", "review list", "cycles list", "cycles show", "drift", "trust show"] {
        cases.run(capability, "", 0);
    }
    for capability in ["cycles stats", "cycles chronicle", "trends"] {
        cases.run(capability, "", 0);
    }
    cases.run("dashboard", "--export page.html", 0);
    cases.run("review show", task_id, 0);
    cases.run("review retry", &format!("{task_id} --comment again"), 0);
    cases.run("trust promote", "", 1);
    cases.run("trust lock", "", 0);
    cases.run("run", "", 5);
    cases.run("trust set", "T2", 0);
    cases.run("trust journal", "", 0);
    cases.run("escalations clear", "--all", 0);
    cases.run("tasks done", task_id, 0);
    cases.run("tasks remove", task_id, 0);
    cases.run("tasks import doctor", "./app", 0);
    cases.run("tasks list", "", 0);

    cases.run("schedule install", "--every 2h --scheduler systemd", 0);
    cases.run("schedule show", "--scheduler systemd", 0);
    cases.run("schedule remove", "--scheduler systemd", 0);
    cases.finish()
}

pub fn mutations() -> Vec<Case> {
    let fake = Fake::with_script([]);
    let mut cases = Cases::new(&fake);
    cases.run("split", "'1. Add a test 2. Fix it'", 0);
    cases.run("mutations propose", "--setting witnesses --value 0", 0);
    cases.run("mutations propose", "'Find out' --research", 0);
    fake.then([say(r#"["Read it", "Explain it"]"#)]);
    cases.run("split", "'Study it' --propose --research", 0);
    cases.run("mutations list", "", 0);
    cases.run("mutations show", "Q1", 0);
    cases.run("mutations approve", "Q1", 0);
    cases.run("mutations reject", "Q2", 0);
    cases.run("review show", "Q3", 0);
    cases.run("review reject", "Q3", 0);
    fake.json("mutations propose 'Find more' --research", 0);
    cases.run("review apply", "Q4", 0);
    for capability in ["ontology list", "ontology audit", "ontology graph", "ontology learn", "engines list"] {
        cases.run(capability, "", 0);
    }
    cases.run("ontology move", "E1 deprecated", 0);
    cases.run("ontology show", "E1", 0);
    cases.run("engines run", "reflection", 0);

    fake.json(&format!("mcp add desk -- {} mcp serve --share-model", crate::world::CHIME), 0);
    fake.then([say("Four."), say("Five.")]);
    cases.run("peers ask", "desk 'Two and two?'", 0);
    cases.run("peers answer", "'Two and three?'", 0);
    cases.run("peers list", "", 0);
    cases.run("peers report", "", 0);
    cases.run("peers drill", "--timeout 1ms", 1);
    cases.run("briefing", "", 0);
    cases.finish()
}

/// Needs bubblewrap, in which the project's gate runs.
pub fn verified_changes() -> Vec<Case> {
    let fake = project("start");
    fake.register(json!([{"name": "app", "path": "app", "check": ["true"]}]));
    let mut cases = Cases::new(&fake);
    script_subagent(&fake, "Make a file", &[&[write("made.txt", "made")]], "Made.");
    fake.lane("Review this change", [say("VERDICT: APPROVE")]);
    cases.run("run", "Make a file --project app", 0);
    cases.run("handoff show", "P1", 0);
    cases.run("briefing", "", 0);
    cases.run("review show", "P1", 0);
    cases.run("review apply", "P1 --branch", 0);

    script(&fake, &[&[write("new.txt", "new")]]);
    cases.run("code", "-C app task --verify", 0);
    cases.run("shell", "-C app true", 0);
    cases.finish()
}
