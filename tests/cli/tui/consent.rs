//! Tests questions that are answered with one key, and Shift-Tab.

use insta::assert_snapshot;

use super::{
    last_text,
    pty::{ENTER, ESC, Pty, SHIFT_TAB},
    wait_for_go,
};
use crate::{
    chat::fake::say,
    code::fixtures::{message, project, results, script, shell, write},
    delegation::fixtures::delayed_until,
};

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_prefix_covers_later_simple_commands_of_this_session_and_no_compound_one() {
    let fake = project("start");
    script(&fake, &[&[shell("touch a"), shell("touch b"), shell("touch c; touch d")]]);
    let pty = Pty::chime(&fake, "-C app code --mode ask");
    pty.enter("go").wait_for("  n  no");
    assert_snapshot!(pty.snapshot());

    pty.press("a").wait_for("touch d\nAllow chime to run this in the sandbox?\n  y  yes\n  n  no");
    pty.press("n").enter("y").wait_until_idle("Done");
    assert_eq!(fake.run_script("app", "ls a b c d 2> /dev/null || true"), "a\nb\n");
    assert!(results(&fake)[2].ends_with("they said: y"));

    fake.then([message(&[shell("touch e")])]);
    pty.enter("/clear").enter("more").wait_for("touch e\nAllow").press(ESC).wait_until_idle("stopped");
}

#[test]
fn keys_typed_before_a_question_go_to_the_draft() {
    let fake = project("start");
    fake.then([delayed_until(&fake, "go", message(&[write("new.txt", "new")])), say("Done")]);
    let pty = Pty::chime(&fake, "-C app code --mode ask");
    pty.enter("go").wait_for("Thinking").press("yay").wait_for("› yay");
    fake.write("go", "");
    pty.wait_for("create new.txt?\n  y  yes").press(ENTER).paste("y").press(ENTER).wait_until_idle("Done");
    assert!(!fake.home.join("app/new.txt").exists());
    assert!(pty.text().contains("› yay\n"));
}

#[test]
fn shift_tab_cycles_through_every_mode_but_yolo_and_applies_during_a_turn() {
    let fake = project("start");
    script(&fake, &[&[wait_for_go()], &[write("late.txt", "x")]]).then([say("Told")]);
    let pty = Pty::chime(&fake, "-C app code --mode yolo");
    pty.enter("go").wait_for("  waiting");
    for mode in ["build", "ask", "plan", "build", "ask", "plan"] {
        pty.press(SHIFT_TAB).wait_for(&format!("\n{mode} · "));
    }
    fake.write("go", "");
    pty.wait_until_idle("Done");
    assert!(!fake.home.join("app/late.txt").exists());

    pty.press(SHIFT_TAB).enter("next").wait_until_idle("Told");
    assert!(last_text(&fake).contains("The mode is build."));
}

#[test]
fn words_typed_at_a_question_are_a_no_however_they_start() {
    let fake = project("start");
    let answers = ["wait, why?", "actually not", "you must not", "no, use b", "yes"];
    let calls: Vec<_> = (0..answers.len()).map(|number| write(&format!("f{number}"), "new")).collect();
    script(&fake, &[&calls]);
    let pty = Pty::chime(&fake, "-C app code --mode ask");
    pty.enter("go");
    for (number, answer) in answers.iter().enumerate() {
        pty.wait_for(&format!("  1 + new\nAllow chime to create f{number}?\n  y")).enter(answer);
    }
    pty.wait_until_idle("changed 1 file: f4");
    for (result, answer) in results(&fake).iter().zip(&answers[..4]) {
        assert!(result.ends_with(&format!("they said: {answer}")), "{result}");
    }
}
