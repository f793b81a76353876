//! Tests subagents on a terminal, where the user can answer them.

use serde_json::json;

use super::rig::*;
use crate::{chat::fake::say, screen::Screen};

#[test]
#[ignore = "needs tmux"]
fn a_subagent_s_request_for_consent_reaches_the_user_with_its_name() {
    let fake = project("start");
    child(&fake, "near", &[&[write(".env", "KEY=near")]], "Done.");
    child(&fake, "far", &[&[write(".env.far", "KEY=far")]], "Done.");
    let wait = ("jobs_wait", json!({"id": "J2"}));
    let calls = [delegate("worker", "near"), delegate_with("worker", "far", "background"), wait];
    fake.then(calls.map(|call| message(&[call]))).then([say("Finished.")]);
    let screen = Screen::running(&fake, "chime -C app code task");
    screen.shows("+KEY=near").shows("Allow worker (J1) to create .env?").keys(&["y", "Enter"]);
    screen.shows("+KEY=far").shows("Allow worker (J2) to create .env.far?").keys(&["y", "Enter"]).shows("exit 0");
    assert_eq!(fake.read("app/.env").trim(), "KEY=near");
    assert_eq!(job(&fake, "J2")["changedFiles"], json!([".env.far"]));
}

#[test]
#[ignore = "needs tmux"]
fn the_user_answers_the_question_of_an_agent_run_from_the_command_line() {
    let fake = project("start");
    child(&fake, "paint", &[&[ask_parent("Red or blue?")]], "Painted.");
    Screen::running(&fake, "chime -C app agents run scout paint")
        .shows("Red or blue?")
        .keys(&["blue", "Enter"])
        .shows("exit 0");
    assert_eq!(results(&fake, "paint")[0]["answer"], "blue");
}

#[test]
#[ignore = "needs tmux"]
fn a_background_job_outlives_its_terminal() {
    let fake = project("start");
    fake.lane("look", [held(&fake, "go", say("Still here."))]);
    Screen::running(&fake, "chime -C app agents run scout look --background").shows("exit 0");
    fake.write("go", "");
    assert_eq!(fake.json("jobs wait J1", 0)["text"], "Still here.");
}
