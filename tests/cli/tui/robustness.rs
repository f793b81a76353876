//! Tests that the terminal survives hostile output, signals and resizing.

use super::{pty::Pty, wait_for_go};
use crate::{
    chat::fake::{Ending, Fake, say},
    code::fixtures::{message, project, shell, write},
    screen::Screen,
    world::wait_until,
};

#[test]
fn no_escape_of_a_model_or_a_command_reaches_the_terminal() {
    let hostile = "a\x1b]0;title\x07b\x1b[2Jc\x1b]52;c;eA==\x07d\u{9b}2Je\x1bcf";
    let fake = project("start");
    fake.write("app/hostile", hostile);
    let todo = ("todo", serde_json::json!({"items": [hostile]}));
    fake.then([
        message(&[shell(&format!("cat hostile # {hostile}")), write(&format!("{hostile}.rs"), hostile), todo]),
        say(&format!("{hostile} &#27;[2J [x]({hostile})\n```sh\n{hostile}\n```\n| {hostile} |\n|-|\nEnd")),
    ]);
    let pty = Pty::chime(&fake, "-C app code --mode yolo");
    pty.enter("go")
        .wait_until_idle("End")
        .press("\x0f")
        .enter("!cat hostile; echo; echo $((40 + 2))")
        .wait_until_idle("\n42");
    for sequence in ["\x1b]", "\x1b[2J", "\x07", "\u{9b}", "\x1bc"] {
        assert!(!pty.bytes().contains(sequence), "{sequence:?}");
    }
}

#[test]
fn the_terminal_is_restored_after_an_exit_and_after_any_signal() {
    for (signals, code) in [("TERM", 130), ("INT", 130), ("HUP", 130), ("TERM INT", 130), ("QUIT", 131), ("ABRT", 134)]
    {
        let fake = Fake::with_script([]);
        let pty = Pty::start(&fake, "ulimit -c 0; sh -c 'echo $$ > pid; exec chime chat'", 60);
        assert!(!pty.wait_for("context").is_restored());
        fake.run_script(".", &format!("for signal in {signals}; do kill -$signal $(cat pid) || true; done"));
        assert!(pty.wait_for(&format!("exit {code}")).is_restored(), "{signals}");
        assert!(!pty.text().contains("context"));
    }

    let fake = Fake::with_script([]);
    let pty = Pty::chime(&fake, "chat");
    assert!(pty.press("\x03").wait_for("again to leave").press("\x03").wait_for("exit 0").is_restored());
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_fg_keeps_the_draft() {
    let fake = Fake::with_script([]);
    let pty = Pty::start(&fake, "set -m; chime chat; echo suspended; read line; fg", 60);
    assert!(pty.wait_for("context").press("draft\x1a").wait_for("suspended").is_restored());
    assert!(!pty.text().contains("draft"));
    assert!(!pty.enter("").wait_for("› draft").is_restored());
}

#[test]
fn a_message_that_a_single_turn_could_not_take_is_printed() {
    let fake = project("start");
    fake.then([message(&[wait_for_go()]), say("Done")]);
    let pty = Pty::chime(&fake, "-C app code go --mode yolo");
    pty.wait_for("  waiting").press("and then this\x1b\r").wait_for("Queued:");
    fake.write("go", "");
    pty.wait_for("This was not sent:\nand then this\nexit 0");
}

#[test]
#[ignore = "needs tmux"]
fn resizing_in_the_middle_of_a_stream_leaves_no_debris() {
    let answer = format!("{}{}", "A line.\n".repeat(30), "word ".repeat(50));
    let fake = Fake::with_script([say(&answer).ending(Ending::Silent)]);
    let screen = Screen::start(&fake, "CHIME_UI_PLAIN=off chime chat");
    screen.wait_for("context").send_keys(&["hi", "Enter"]).wait_for("word word");
    for columns in [100, 41, 25, 70] {
        screen.tmux(&["resize-window", "-x", &columns.to_string()]);
        wait_until(|| screen.text().lines().any(|line| line == "─".repeat(columns)));
    }

    let all = screen.tmux(&["capture-pane", "-p", "-J", "-S", "-"]);
    let count = |text: &str| all.lines().filter(|line| line.contains(text)).count();
    assert_eq!((count("─"), count("Writing"), count("$0.00"), all.matches("word").count()), (2, 1, 1, 50), "{all}");
}

#[test]
#[ignore = "needs tmux"]
fn narrowing_the_first_screen_leaves_no_border_in_the_history() {
    let fake = Fake::with_script([]);
    let screen = Screen::start(&fake, "read line; CHIME_UI_PLAIN=off chime chat");
    screen.tmux(&["resize-window", "-x", "200"]);
    screen.send_keys(&["Enter"]).wait_for("context").tmux(&["resize-window", "-x", "40"]);
    wait_until(|| screen.text().lines().filter(|line| *line == "─".repeat(40)).count() == 2);
    assert_eq!(screen.tmux(&["capture-pane", "-p", "-S", "-"]).matches('─').count(), 80);
}
