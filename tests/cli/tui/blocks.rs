//! Tests how the model's work is shown.

use insta::assert_snapshot;
use serde_json::json;
use vt100::Color;

use super::{pty::Pty, wait_for_go};
use crate::{
    chat::fake::{Ending, Fake, events, say},
    code::fixtures::{message, project, read, replace, script, shell, write},
    delegation::fixtures::{delayed_until, delegate, delegate_with, script_subagent},
    world::wait_until,
};

const ANSWER: &str = "## Done
It was **one** `line`, and this sentence is long enough to wrap. See [the docs](https://example.com/a).

- 漢字とかなは二桁です。漢字とかなは二桁です。漢字とかなは二桁です。
  1. nested

| name | count |
|---|--:|
| `a` | 1 |
| a much longer name, with 漢字 | 22 |

```rust
fn main() { println!(\"hi\"); }
```";

#[test]
fn each_call_is_one_block_and_the_answer_is_markdown_at_any_width() {
    for columns in [40, 80] {
        let fake = project("start; printf 'one\\ntwo\\nthree\\n' > a.txt");
        fake.then([
            message(&[read("a.txt"), read("missing")]),
            message(&[replace("a.txt", (2, "two"), (2, "two"), "2"), shell("seq 30"), shell("echo oops; exit 3")]),
            say(ANSWER),
        ]);
        let pty = Pty::start(&fake, "chime -C app code --mode yolo", columns);
        pty.wait_for("yolo").enter("fix it").wait_until_idle("changed 1 file");
        assert_snapshot!(format!("turn_in_{columns}_columns"), pty.snapshot());

        assert_eq!(pty.cell_of("exit 3").fgcolor(), Color::Idx(1));
        assert_eq!(pty.cell_of("there is no file").fgcolor(), Color::Idx(1));
        assert_eq!(pty.cell_of("fn main").fgcolor(), Color::Idx(5));
        assert!(pty.cell_of("the docs").underline());
    }
}

#[test]
fn a_running_command_the_to_do_list_and_the_editor_stay_in_view() {
    let fake = project("start");
    let todo = |first| ("todo", json!({"items": [first, "[>] Test"]}));
    script(&fake, &[&[todo("[x] Build")], &[shell("seq 9; until test -e ~/go; do sleep 0.02; done")]]);
    let pty = Pty::chime(&fake, "-C app code --mode yolo");
    pty.enter("go").wait_for("  9\n").enter("steer").press("later\x1b\rdraft").wait_for("› draft");
    assert_snapshot!(pty.snapshot());

    pty.press("\x1b[1;3A").wait_for("› steer\n  later\n  draft");
    fake.write("go", "");
    pty.wait_until_idle("Done");
    assert!(!fake.last().conversation().contains("steer"));
}

#[test]
fn ctrl_o_prints_the_thinking_the_output_and_the_diff_that_were_folded() {
    let fake = project("start");
    let lines = |word: &str| (1..=40).map(|number| format!("{word} {number}.\n")).collect::<String>();
    let thinking = json!({"type": "thinking", "thinking": "", "signature": "s"});
    fake.stop_requiring_signatures();
    fake.then([
        message(&[shell("seq -f 'out %g.' 12"), write("new.txt", &lines("row"))]),
        events(&[
            json!({"type": "message_start", "message": {"usage": {"input_tokens": 1, "output_tokens": 1}}}),
            json!({"type": "content_block_start", "index": 0, "content_block": thinking}),
            json!({"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": lines("idea")}}),
            json!({"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": "Done"}}),
            json!({"type": "message_stop"}),
        ]),
    ]);
    let pty = Pty::chime(&fake, "-C app code --mode yolo");
    let folded = pty.enter("go").wait_until_idle("changed 1 file").text();
    assert!(pty.cell_of("idea 1.").dim());

    let unfolded = pty.press("\x0f").wait_for("idea 40.").text();
    for hidden in ["out 1.", "row 40.", "idea 40."] {
        assert!(!folded.contains(hidden) && unfolded.contains(hidden), "{hidden}");
    }
}

#[test]
fn a_paragraph_shows_while_it_streams_and_esc_keeps_it() {
    let fake = Fake::with_script([say("The start of a **long** thought").ending(Ending::Silent)]);
    let pty = Pty::chime(&fake, "chat");
    pty.enter("hi").wait_for("The start of a long thought").press("\x1b").wait_until_idle("stopped");
    assert_eq!(pty.text().matches("long thought").count(), 1);
}

#[test]
fn a_file_shows_while_it_is_being_written_and_an_edit_marks_the_words_that_changed() {
    let fake = project("start; put a.js 'let total = price * 2;'");
    let line = (1, "let total = price * 2;");
    fake.then([
        message(&[read("a.js")]),
        message(&[replace("a.js", line, line, "let total = cost * 2;")]),
        message(&[write("big.js", "one\ntwo \"2\"\nthree")]).ending(Ending::Silent),
    ]);
    let pty = Pty::chime(&fake, "-C app code");
    pty.enter("go").wait_for("○ Write big.js  line 3\n  one\n  two \"2\"\n  three");
    assert!(pty.cell_of("cost").inverse() && pty.cell_of("price").inverse() && !pty.cell_of("total").inverse());
}

#[test]
fn subagents_stay_in_view_and_a_job_is_announced_at_an_idle_prompt() {
    let fake = project("start");
    script_subagent(&fake, "near", &[&[wait_for_go()]], "Found.");
    fake.lane("far", [delayed_until(&fake, "finish", say("Far done."))]);
    script(&fake, &[&[delegate("worker", "near")], &[delegate_with("scout", "far", "background")]]);
    let pty = Pty::chime(&fake, "-C app code --mode yolo");
    pty.enter("go").wait_for("worker (J1) · 1 call · $ echo waiting");
    fake.write("go", "");

    pty.wait_until_idle("Done").wait_for("○ scout (J2) · far");
    fake.write("finish", "");
    pty.wait_for("scout (J2) is done");
    fake.then([say("Noted")]);
    pty.enter("and?").wait_until_idle("Noted");
    assert_eq!(pty.text().matches("scout (J2) is done").count(), 1);
    assert!(fake.last().conversation().contains("Far done."));
}

#[test]
fn the_bell_rings_after_a_long_turn_unless_it_is_off() {
    for (bell, rings) in [("on", true), ("off", false)] {
        let fake = project("start");
        script(&fake, &[&[shell("sleep 1.1")]]);
        let pty = Pty::start(
            &fake,
            &format!("CHIME_UI_BELL={bell} CHIME_UI_BELL_AFTER=1s chime -C app code go --mode yolo"),
            60,
        );
        pty.wait_for("Done");
        wait_until(|| pty.text().ends_with("exit 0"));
        assert_eq!(pty.bytes().contains('\x07'), rings);
    }
}
