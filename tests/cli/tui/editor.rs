//! Tests typing: keys, pastes, the history, completions, and messages during a turn.

use image::ImageFormat;
use insta::assert_snapshot;

use super::{
    last_text,
    pty::{ENTER, ESC, Pty, UP},
    wait_for_go,
};
use crate::{
    chat::{
        fake::{Fake, say},
        images::picture,
    },
    code::fixtures::{message, project, replace, results, script},
};

#[test]
fn keys_edit_as_in_readline_and_every_way_to_start_a_line_works() {
    let fake = Fake::with_script([]);
    let pty = Pty::chime(&fake, "chat");
    let expected = [
        ("one two\x01zero \x05!", "zero one two!"),
        ("one two three\x17\x1bb\x19", "one threetwo "),
        ("abc def\x1bb\x0b\x1f\x05\x14", "abc dfe"),
        ("junk\x15é👩‍💻漢\x1b[D\x7f", "é漢"),
        ("a\nb\\\rc\x1b[13;2ud\x1b[27;2;13~e\x1b\rf", "a\nb\nc\nd\ne\nf"),
        ("\x1b[200~C:\\\x1b[201~", "C:\\"),
        ("top\nbottom\x1b[A!", "top!\nbottom"),
    ];
    for (number, (keys, text)) in expected.into_iter().enumerate() {
        fake.then([say(&format!("Answer {number}"))]);
        pty.enter(keys).wait_until_idle(&format!("Answer {number}"));
        assert_eq!(last_text(&fake), text);
    }
}

#[test]
fn the_history_lasts_and_can_be_searched() {
    let fake = Fake::with_script([say("One"), say("Two"), say("Three"), say("Four")]);
    let first = Pty::chime(&fake, "chat");
    first.enter(" apples\nand pears").wait_until_idle("One").enter("plums").wait_until_idle("Two");
    first.press("\x04").wait_for("exit 0");

    let second = Pty::chime(&fake, "chat");
    second.press(UP).press(ENTER).wait_until_idle("Three");
    assert_eq!(last_text(&fake), "plums");
    second.press("\x12pear").wait_for("→  apples ↵ and pears").press(ENTER).press(ENTER).wait_until_idle("Four");
    assert_eq!(last_text(&fake), " apples\nand pears");
}

#[test]
fn a_paste_is_one_piece_and_arrives_whole_during_a_turn_too() {
    let short = "  It failed with:\n\tTypeError: x  \n    at foo\n";
    let long = format!("!rm -rf @a.txt \u{1b}[31m\u{100000}\n{}", "  line\n".repeat(200));
    let fake = project("start");
    script(&fake, &[&[wait_for_go()]]);
    let pty = Pty::chime(&fake, "-C app code --mode yolo");
    pty.enter("go").wait_for("  waiting").paste(short).wait_for("at foo").press(ENTER).wait_for("Steering:");
    fake.write("go", "");
    pty.wait_until_idle("Done");
    assert_eq!(last_text(&fake), short);

    fake.then([say("Read")]);
    pty.paste(&long).paste(&"x".repeat(900)).wait_for("[paste #1 +201 lines][paste #2 +900 characters]");
    pty.enter("\x7f").wait_until_idle("Read");
    assert_eq!(last_text(&fake), long);
}

#[test]
fn alt_enter_waits_for_the_end_of_the_turn_and_esc_returns_what_was_queued() {
    let fake = project("start; put README.md Hello");
    script(&fake, &[&[wait_for_go()]]).then([say("Second")]);
    let pty = Pty::chime(&fake, "-C app code --mode yolo");
    pty.enter("go").wait_for("  waiting").press("afterwards\x1b\r").wait_for("Queued: afterwards");
    fake.write("go", "");
    pty.wait_until_idle("Second");
    assert!(!fake.received()[1].conversation().contains("afterwards"));
    assert_eq!(last_text(&fake), "afterwards");

    fake.run_script(".", "rm go");
    fake.then([message(&[wait_for_go()])]);
    pty.enter("again").wait_for("○ $").enter("/undo").enter("漢字漢字").press("a @REA").wait_for("→ README");
    pty.press("\x03").wait_until_idle("stopped\n").wait_for("not run: /undo");
    pty.press("!").press(ESC).wait_for("─\n› 漢字漢字\n  a @REA!\n─");
}

#[test]
fn the_slash_menu_describes_built_in_and_custom_commands() {
    let fake =
        project("start; put .chime/commands/compare.md '---\ndescription: Compare two branches\n---\nCompare them.'");
    let pty = Pty::chime(&fake, "-C app code");
    let screen = pty.press("/co").wait_for("› /co\n").snapshot();
    // The lines above the editor come in another order after a slow start.
    assert_snapshot!(screen[screen.find('─').unwrap()..]);
    pty.enter("nt").wait_for("The parts are estimates.");
    pty.enter("/keys").wait_for("Ctrl-G").enter("/mcp").wait_for("chime mcp add");
}

#[test]
fn an_at_sign_completes_a_path_and_attaches_the_file_or_the_picture() {
    let fake = project("start; put src/deep/parser.rs 'fn parse() {}'");
    fake.write("app/my shot.png", picture(8, 8, ImageFormat::Png));
    let line = (1, "fn parse() {}");
    script(&fake, &[&[replace("src/deep/parser.rs", line, line, "fn parsed() {}")]]);
    let pty = Pty::chime(&fake, "-C app code");
    pty.press("see @pars").wait_for("→ src/deep/parser.rs").press("\t@my").wait_for("→ my shot.png");
    pty.press("\t").press("and @pars").wait_for("→ src").press(ENTER).wait_until_idle("Done");

    let first = fake.received()[0].conversation();
    assert!(first.contains("fn parse() {}") && first.contains("image/png") && first.contains("and @pars"), "{first}");
    assert!(results(&fake)[0].starts_with("Edited"));
    pty.enter("leak @~/.chime/env now").wait_for("may hold credentials").wait_for("─\n› leak @~");
    assert_eq!(fake.received().len(), 2);
}

#[test]
fn a_shell_command_joins_the_context_of_a_chat_without_a_call() {
    let fake = Fake::with_script([say("Seen")]);
    let pty = Pty::chime(&fake, "chat");
    pty.enter("!echo $((6 * 7))").wait_until_idle("\n42");
    assert!(fake.received().is_empty());
    pty.enter("what was that?").wait_until_idle("Seen");
    assert!(last_text(&fake).contains("which is data:\n42"));
}

#[test]
fn ctrl_g_edits_the_draft_in_the_users_editor_and_a_failure_keeps_it() {
    let fake = Fake::with_script([say("Sent")]);
    fake.write(
        "edit",
        "stty | grep -q -- -icanon && exit 9; test -e failed || { touch failed; exit 1; }; echo ' more' >> \"$1\"",
    );
    let pty = Pty::start(&fake, "EDITOR='sh edit' chime chat", 60);
    pty.wait_for("context").press("draft\x07").wait_for("unchanged; set EDITOR").wait_for("› draft");
    pty.press("\x07").wait_for("› draft more").press(ENTER).wait_until_idle("Sent");
    assert_eq!(last_text(&fake), "draft more");
}

#[test]
fn copy_gives_the_last_answer_to_the_terminal_and_to_the_systems_clipboard() {
    let fake = Fake::with_script([say("**Hi**")]);
    fake.run_script("bin", "printf '#!/bin/sh\\ncat > ~/clipboard' > pbcopy; chmod +x pbcopy");
    let pty = Pty::chime(&fake, "chat");
    pty.enter("hello").wait_until_idle("Hi").enter("/copy").wait_for("is on the clipboard");
    assert_eq!(fake.read("clipboard"), "**Hi**");
    assert!(pty.bytes().contains("\x1b]52;c;KipIaSoq\x07"));
}
