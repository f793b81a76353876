//! Tests `chime chat` on a terminal.

use serde_json::json;

use super::{
    dialects::KEY,
    fake::{Ending, Fake, call, say, status},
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
    let fake = Fake::with_script([]);
    fake.lane("hi", [say("Welcome")]);
    fake.with_keys(&[]);
    fake.with_fallback(|_| status(404, json!({})));
    let screen = Screen::start(&fake, "chime; chime; chime ask hi");
    screen
        .wait_for("Not now\nA number")
        .send_keys(&["Enter"])
        .wait_for("chime status --all --at-risk")
        .wait_for("this machine\nA number")
        .send_keys(&["anthropic", "Enter"])
        .wait_for("Paste your ANTHROPIC_API_KEY")
        .send_keys(&[KEY, "Enter"]);
    assert!(!screen.wait_for("Welcome").wait_for("exit 0").text().contains(KEY));
    assert!(fake.read(".chime/env").ends_with(&format!("ANTHROPIC_API_KEY={KEY}\n")));
}

#[test]
#[ignore = "needs tmux"]
fn a_conversation_asks_whether_to_go_on_at_its_round_limit_and_a_single_turn_does_not() {
    let working = || call(&[("projects_list", "{}")]);
    let fake = Fake::with_script([working(), working(), working()]);
    let screen = Screen::start(&fake, "chime chat --max-rounds 1; chime ask x --max-rounds 1");
    screen.wait_for_prompt().send_keys(&["x", "Enter"]).wait_for("after 1 round. Go on").send_keys(&["y", "Enter"]);
    screen.wait_for("after 2 rounds. Go on").send_keys(&["Enter"]).wait_for("still calling tools after 2 rounds");
    screen.wait_for_prompt().send_keys(&["C-d"]).wait_for("exit 6");
}

#[test]
#[ignore = "needs tmux"]
fn a_conversation_offers_to_raise_the_turns_cap_but_never_the_hours() {
    // Each reply costs $0.10, which is also its worst case.
    let fake = Fake::with_script([call(&[("projects_list", "{}")]), say("Finished")]);
    fake.write(".chime/config.json", r#"{"models": {"m": {"inputUsd": 0, "outputUsd": 1000}}, "capHourUsd": 0.25}"#);
    let screen = Screen::start(&fake, "chime chat --model m --max-tokens 100 --max-cost 0.15");
    screen.wait_for_prompt().send_keys(&["x", "Enter"]).wait_for("up to $0.30? [y/N]");
    screen.send_keys(&["y", "Enter"]).wait_for("Finished").wait_for_prompt();
    screen.send_keys(&["again", "Enter"]).wait_for("in the last hour").wait_for_prompt();
    assert_eq!(screen.text().matches("[y/N]").count(), 1);
}

#[test]
#[ignore = "needs tmux"]
fn thinking_is_asked_for_and_shown_only_beside_the_spinner() {
    let fake = Fake::with_script([call(&[("projects_list", "{}")]).ending(Ending::Silent)]);
    let screen = Screen::start(&fake, "chime ask x --backend azure --effort low > out");
    screen.wait_for("Thinking: Let me see").send_keys(&["C-c"]).wait_for("exit 130");
    assert_eq!(fake.last().body["reasoning"], json!({"effort": "low", "summary": "auto"}));
    assert_eq!(fake.read("out"), "");
}
