//! Tests the tree and the picker of sessions.

use insta::assert_snapshot;

use super::pty::{DOWN, ENTER, Pty, UP};
use crate::{
    chat::fake::say,
    code::fixtures::{project, script, turn, write},
    delegation::fixtures::{delegate, script_subagent},
};

#[test]
fn esc_esc_goes_back_to_a_point_with_its_conversation_and_files() {
    let fake = project("start");
    script(&fake, &[&[write("n.txt", "first")]]);
    script(&fake, &[&[write("m.txt", "second")]]).then([say("Onwards")]);
    let pty = Pty::chime(&fake, "-C app code");
    pty.enter("make n")
        .wait_until_idle("changed 1 file: n.txt")
        .enter("make m")
        .wait_until_idle("changed 1 file: m.txt");

    pty.press("\x1b\x1b").wait_for("→   2  make m").press(UP).press(ENTER).wait_for("goes on from here");
    assert!(fake.home.join("app/n.txt").exists() && !fake.home.join("app/m.txt").exists());
    pty.enter("next").wait_until_idle("Onwards");
    assert!(!fake.last().conversation().contains("make m"));
}

#[test]
fn resume_offers_this_folders_own_sessions_and_replays_the_last_exchange_and_the_cost() {
    let fake = project("start");
    fake.run_script("other", "start");
    script_subagent(&fake, "look", &[], "Seen.");
    turn(&fake, "", &[&[delegate("scout", "look")]], 0);
    fake.then([say("It is **two**."), say("Elsewhere")]);
    fake.chime("-C app code 'one and one?'").assert().success();
    fake.chime("-C other code hello").assert().success();

    let pty = Pty::start(&fake, "chime -C app code --resume", 60);
    assert_snapshot!("resume_menu", pty.wait_for("Esc leaves").snapshot());
    assert_snapshot!("resumed", pty.press(ENTER).wait_until_idle("It is two.").snapshot());

    pty.enter("/clear").wait_for("$0.00 ·").enter("/resume").wait_for("Esc leaves").press(DOWN).press(ENTER);
    pty.wait_for("› task\n\nDone");
    fake.chime("-C app code task --resume").assert().code(2);
}
