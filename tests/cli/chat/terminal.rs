//! Tests `chime chat` on a terminal.

use serde_json::json;

use super::{
    dialects::KEY,
    fake::{Ending, Fake, call, say},
};
use crate::screen::Screen;
use crate::world::until;

#[test]
#[ignore = "needs tmux"]
fn chime_without_arguments_starts_a_chat_with_editing_history_paste_and_markdown() {
    let markdown = "# Title\n2 * 3 * 4\n**Bold** \u{1b}[2Jwords that go on and on, for much more than sixty columns\n\n| a | b |\n|---|---|\n| 1 | 2 |\n```sh\ngit *push*\n```";
    let fake = Fake::playing([say(markdown), say("Second"), say("Third"), say("Fourth")]);
    let screen = Screen::running(&fake, "chime");
    screen
        .shows("claude-sonnet-5-5 · $0.00 · 0% of context")
        .at_prompt()
        .keys(&["helo", "Left", "l", "End", " you two", "Enter"])
        .shows("$0.003");
    let text = screen.text();
    assert!(text.contains("\nTitle"), "{text}");
    assert!(text.contains("Bold \\u{1b}[2Jwords"), "{text}");
    assert!(text.contains("│"), "{text}");
    assert!(text.contains("  git *push*"), "{text}");
    assert!(text.contains("2 * 3 * 4"));
    assert!(!text.contains("```"));
    assert!(fake.last().said().contains("hello you two"));

    screen.at_prompt().keys(&["Up", "M-Enter", "b\\", "Enter", "c", "Enter"]).shows("Second");
    assert!(fake.last().said().contains(r"hello you two\nb\nc"));
    screen.at_prompt().tmux(&["set-buffer", "p1\np2", ";", "paste-buffer", "-p"]);
    screen.shows("p2").keys(&["Enter"]).shows("Third");
    assert!(fake.last().said().contains(r"p1\np2"));
    screen
        .at_prompt()
        .keys(&["/se", "Tab", "userName Sam", "Enter"])
        .shows("userName = Sam")
        .at_prompt()
        .keys(&["x", "Enter"])
        .shows("Fourth");
    assert!(fake.last().body["system"].to_string().contains("Sam"));
    screen.at_prompt().keys(&["C-d"]).shows("chime chat --resume").shows("exit 0");
    assert!(fake.sh(".", "ls -l .chime/history").starts_with("-rw-------"));
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_stops_only_the_turn_and_a_check_runs_only_after_consent() {
    let check = || call(&[("check", r#"{"projects": ["./app"]}"#)]);
    let fake =
        Fake::playing([say("Begun\n").ending(Ending::Silent), check(), check(), say("Declined"), check(), say("Ran")]);
    fake.sh("app", &format!("start; put .chime.json '{}'", json!({"check": ["touch", "ran"]})));
    let screen = Screen::running(&fake, "chime chat");
    screen.at_prompt().keys(&["one", "Enter"]).shows("Begun").keys(&["C-c"]).shows("[chime] stopped");
    for answer in [&["C-c"][..], &["Enter"], &["y", "Enter"]] {
        assert!(!fake.home.join("app/ran").exists());
        screen.at_prompt().keys(&["check", "Enter"]);
        until(|| screen.text().ends_with("[y/N]"));
        screen.shows("touch ran").keys(answer);
    }
    screen.shows("Ran").at_prompt().keys(&["junk", "C-c"]).at_prompt().keys(&["exit", "Enter"]).shows("exit 0");
    assert!(fake.home.join("app/ran").exists());
}

#[test]
#[ignore = "needs tmux"]
fn a_first_run_guides_the_set_up_and_never_shows_the_key() {
    let fake = Fake::playing([say("Welcome")]);
    fake.with_keys(&[]);
    let screen = Screen::running(&fake, "chime; chime ask hi");
    screen
        .shows("chime status --all --at-risk")
        .shows("A number")
        .keys(&["2", "Enter"])
        .shows("Paste your ANTHROPIC_API_KEY")
        .keys(&[KEY, "Enter"]);
    assert!(!screen.shows("Welcome").shows("exit 0").text().contains(KEY));
    assert!(fake.read(".chime/env").ends_with(&format!("ANTHROPIC_API_KEY={KEY}\n")));
}
