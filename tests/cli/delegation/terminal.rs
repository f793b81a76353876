//! Tests subagents on a terminal, where the user can answer them.

use serde_json::json;

use super::fixtures::*;
use crate::{chat::fake::say, screen::Screen};

#[test]
#[ignore = "needs tmux"]
fn a_subagent_request_for_consent_reaches_the_user_with_its_name() {
    let fake = project("start");
    script_subagent(&fake, "near", &[&[write(".env", "KEY=near")]], "Done.");
    script_subagent(&fake, "far", &[&[write(".env.far", "KEY=far")]], "Done.");
    let wait = ("jobs_wait", json!({"id": "J2"}));
    let calls = [delegate("worker", "near"), delegate_with("worker", "far", "background"), wait];
    fake.then(calls.map(|call| message(&[call]))).then([say("Finished.")]);
    let screen = Screen::start(&fake, "chime -C app code task");
    screen.wait_for("+KEY=near").wait_for("Allow worker (J1) to create .env?").send_keys(&["y", "Enter"]);
    screen
        .wait_for("+KEY=far")
        .wait_for("Allow worker (J2) to create .env.far?")
        .send_keys(&["y", "Enter"])
        .wait_for("exit 0");
    assert_eq!(fake.read("app/.env").trim(), "KEY=near");
    assert_eq!(job(&fake, "J2")["changedFiles"], json!([".env.far"]));
}

#[test]
#[ignore = "needs tmux"]
fn the_user_answers_the_question_of_an_agent_run_from_the_command_line() {
    let fake = project("start");
    script_subagent(&fake, "paint", &[&[ask_parent("Red or blue?")]], "Painted.");
    Screen::start(&fake, "chime -C app agents run scout paint")
        .wait_for("Red or blue?")
        .send_keys(&["blue", "Enter"])
        .wait_for("exit 0");
    assert_eq!(results(&fake, "paint")[0], "blue");
}

#[test]
#[ignore = "needs tmux"]
fn a_background_job_outlives_its_terminal() {
    let fake = project("start");
    fake.lane("look", [delayed_until(&fake, "go", say("Still here."))]);
    Screen::start(&fake, "chime -C app agents run scout look --background").wait_for("exit 0");
    fake.write("go", "");
    assert_eq!(fake.json("jobs wait J1", 0)["text"], "Still here.");
}
