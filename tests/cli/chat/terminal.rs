//! Tests `chime chat` on a terminal.

use serde_json::json;

use super::{
    dialects::KEY,
    fake::{Ending, Fake, call, say},
};
use crate::screen::Screen;
use crate::world::wait_until;

#[test]
#[ignore = "needs tmux"]
fn chime_without_arguments_starts_a_chat_with_editing_history_paste_and_markdown() {
    let markdown = "# Title\n2 * 3 * 4\n**Bold** \u{1b}[2Jwords that go on and on, for much more than sixty columns\n\n| a | b |\n|---|---|\n| 1 | 2 |\n```sh\ngit *push*\n```";
    let fake = Fake::with_script([say(markdown), say("Second"), say("Third"), say("Fourth")]);
    let screen = Screen::start(&fake, "chime");
    screen
        .wait_for("claude-sonnet-5-5 · $0.00 · 0% of context")
        .wait_for_prompt()
        .send_keys(&["helo", "Left", "l", "End", " you two", "Enter"])
        .wait_for("$0.003");
    let text = screen.text();
    assert!(text.contains("\nTitle"), "{text}");
    assert!(text.contains("Bold \\u{1b}[2Jwords"), "{text}");
    assert!(text.contains("│"), "{text}");
    assert!(text.contains("  git *push*"), "{text}");
    assert!(text.contains("2 * 3 * 4"));
    assert!(!text.contains("```"));
    assert!(fake.last().conversation().contains("hello you two"));

    screen.wait_for_prompt().send_keys(&["Up", "M-Enter", "b\\", "Enter", "c", "Enter"]).wait_for("Second");
    assert!(fake.last().conversation().contains(r"hello you two\nb\nc"));
    screen.wait_for_prompt().tmux(&["set-buffer", "p1\np2", ";", "paste-buffer", "-p"]);
    screen.wait_for("p2").send_keys(&["Enter"]).wait_for("Third");
    assert!(fake.last().conversation().contains(r"p1\np2"));
    screen
        .wait_for_prompt()
        .send_keys(&["/se", "Tab", "userName Sam", "Enter"])
        .wait_for("userName = Sam")
        .wait_for_prompt()
        .send_keys(&["x", "Enter"])
        .wait_for("Fourth");
    assert!(fake.last().body["system"].to_string().contains("Sam"));
    screen.wait_for_prompt().send_keys(&["C-d"]).wait_for("chime chat --resume").wait_for("exit 0");
    assert!(fake.run_script(".", "ls -l .chime/history").starts_with("-rw-------"));
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_stops_only_the_turn_and_a_check_runs_only_after_consent() {
    let check = || call(&[("check", r#"{"projects": ["./app"]}"#)]);
    let fake = Fake::with_script([
        say("Begun\n").ending(Ending::Silent),
        check(),
        check(),
        say("Declined"),
        check(),
        say("Ran"),
    ]);
    fake.run_script("app", &format!("start; put .chime.json '{}'", json!({"check": ["touch", "ran"]})));
    let screen = Screen::start(&fake, "chime chat");
    screen
        .wait_for_prompt()
        .send_keys(&["one", "Enter"])
        .wait_for("Begun")
        .send_keys(&["C-c"])
        .wait_for("[chime] stopped");
    for answer in [&["C-c"][..], &["Enter"], &["y", "Enter"]] {
        assert!(!fake.home.join("app/ran").exists());
        screen.wait_for_prompt().send_keys(&["check", "Enter"]);
        wait_until(|| screen.text().ends_with("[y/N]"));
        screen.wait_for("touch ran").send_keys(answer);
    }
    screen
        .wait_for("Ran")
        .wait_for_prompt()
        .send_keys(&["junk", "C-c"])
        .wait_for_prompt()
        .send_keys(&["exit", "Enter"])
        .wait_for("exit 0");
    assert!(fake.home.join("app/ran").exists());
}

#[test]
#[ignore = "needs tmux"]
fn a_first_run_guides_the_set_up_and_never_shows_the_key() {
    let fake = Fake::with_script([say("Welcome")]);
    fake.with_keys(&[]);
    let screen = Screen::start(&fake, "chime; chime ask hi");
    screen
        .wait_for("chime status --all --at-risk")
        .wait_for("A number")
        .send_keys(&["2", "Enter"])
        .wait_for("Paste your ANTHROPIC_API_KEY")
        .send_keys(&[KEY, "Enter"]);
    assert!(!screen.wait_for("Welcome").wait_for("exit 0").text().contains(KEY));
    assert!(fake.read(".chime/env").ends_with(&format!("ANTHROPIC_API_KEY={KEY}\n")));
}
