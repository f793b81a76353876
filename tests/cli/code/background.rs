//! Tests the commands that a model leaves running, and the ports that they listen on.

use std::process::Stdio;

use serde_json::json;

use super::fixtures::{Call, message, project, results, script, shell, turn};
use crate::{
    chat::fake::{Ending, Fake, say},
    delegation::fixtures::delayed_until,
    screen::Screen,
    world::{ChildGuard, wait_until},
};

fn background(command: &str) -> Call {
    ("shell", json!({"command": command, "background": true}))
}

fn output(id: &str, wait: u32) -> Call {
    ("shell_output", json!({"id": id, "wait": wait}))
}

/// Returns a command that serves the project on a port, with a word in its command line by which to find it.
fn server(port: u16, fake: &Fake) -> Call {
    background(&format!(
        "exec /usr/bin/python3 -u -m http.server {port} --bind 127.0.0.1 --directory {}/app",
        fake.home.display()
    ))
}

fn fetch_when_up(port: u16) -> Call {
    shell(&format!("curl -s --retry 60 --retry-delay 1 --retry-connrefused http://127.0.0.1:{port}/a.txt"))
}

fn is_serving(fake: &Fake) -> bool {
    fake.shell(&format!("pgrep -f '[h]ttp.server.*{}/app'", fake.home.display())).code == 0
}

#[test]
fn output_is_read_once_and_a_stop_ends_all_that_the_command_started() {
    let fake = project("start");
    let waiter =
        background("echo first; sleep 600 & echo $! > ~/pid; until test -e go; do sleep 0.05; done; echo second; wait");
    let mut calls = vec![
        waiter,
        shell("until test -s ~/pid; do sleep 0.05; done"),
        output("B1", 1),
        shell("touch go"),
        output("B1", 60),
    ];
    calls.extend([
        ("shell_stop", json!({"id": "B1"})),
        background("(sleep 0.2; exit 3) &"),
        output("B2", 60),
        output("B9", 1),
    ]);
    calls.extend(vec![output("B1", 1); 6]);
    turn(&fake, "--mode yolo", &[&calls], 0);

    let results = results(&fake);
    assert_eq!(results.concat().matches("first").count(), 1);
    assert!(results[4].starts_with("second\n[B1 is running"));
    assert_eq!([&results[5], &results[7]], ["[B1 was stopped.]", "[B2 has ended with exit code 3.]"]);
    assert!(results[8].starts_with("Error (unknown-shell)"));
    fake.await_end_of("pid");
    fake.json("-C app shell true --background", 2);
}

#[test]
#[ignore = "needs bubblewrap"]
fn later_commands_reach_a_server_that_the_machine_cannot_and_it_ends_with_the_session() {
    let fake = project("start");
    let forward = ("shell_forward", json!({"port": 8123}));
    turn(&fake, "", &[&[server(8123, &fake), fetch_when_up(8123), output("B1", 5), forward]], 5);
    assert_eq!(results(&fake)[1], "one");
    assert!(results(&fake)[2].contains("GET /a.txt"));
    assert!(results(&fake)[3].starts_with("Error (needs-consent)"));
    wait_until(|| !is_serving(&fake));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_background_command_ends_when_chime_is_killed() {
    for (mode, port) in [("build", 8124), ("yolo", 0)] {
        let fake = project("start");
        fake.then([message(&[server(port, &fake)]), say("…").ending(Ending::Silent)]);
        let mut chime = fake.command("chime");
        chime
            .args(["-C", "app", "code", "go", "--mode", mode])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let chime = ChildGuard(chime.spawn().unwrap());
        fake.await_requests(2);
        wait_until(|| is_serving(&fake));
        drop(chime);
        wait_until(|| !is_serving(&fake));
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_background_command_keeps_the_sandboxs_limits() {
    let fake = project("start; put ~/.ssh/id secret");
    let command = "exec 2>&-; cat ~/.ssh/id; touch ~/escaped .git/hooks/x; mkdir .claude; sleep 600";
    turn(&fake, "", &[&[background(command), output("B1", 60)]], 0);
    assert_eq!(
        results(&fake)[1],
        "[B1 was stopped.]\n[No command may make .claude, so chime moved that out of the project.]"
    );
    assert!(!results(&fake)[0].contains("secret"));
    assert!(["escaped", "app/.git/hooks/x", "app/.claude"].iter().all(|path| !fake.home.join(path).exists()));
}

#[test]
#[ignore = "needs tmux and bubblewrap"]
fn a_port_and_a_command_outside_each_take_consent_and_plan_mode_ends_the_server() {
    let fake = project("start");
    let outside = ("shell", json!({"command": "touch ~/outside\ngit stash list", "outside": true}));
    script(&fake, &[&[server(8125, &fake), fetch_when_up(8125), ("shell_forward", json!({"port": 8125})), outside]]);
    let screen = Screen::start(&fake, "chime -C app code -i go");

    screen.wait_for("reach port 8125").send_keys(&["y", "Enter"]);
    screen
        .wait_for("$ touch ~/outside\n    git stash list\nAllow chime to run this once outside")
        .send_keys(&["y", "Enter"]);
    screen.wait_for("B1 running");
    let url = results(&fake)[2].trim_start_matches("url: ").to_owned();
    assert_eq!(fake.shell(&format!("curl -s --noproxy '*' {url}a.txt")).stdout, "one\n");
    assert!(fake.home.join("outside").exists());

    screen.wait_for_prompt().send_keys(&["/mode plan", "Enter"]).wait_for("stopped B1");
    wait_until(|| !is_serving(&fake));
    assert_eq!(fake.shell(&format!("curl -s --noproxy '*' {url}a.txt")).code, 7);
}

#[test]
#[ignore = "needs tmux"]
fn a_narrower_mode_typed_during_a_turn_applies_to_its_next_call() {
    let fake = project("start");
    script(&fake, &[&[shell("until test -e ~/go; do sleep 0.05; done")], &[super::fixtures::write("late.txt", "x")]]);
    let screen = Screen::start(&fake, "chime -C app code -i go --mode yolo");
    screen.wait_for("shell until").send_keys(&["/mode plan", "Enter"]).wait_for("at once");
    fake.write("go", "");
    screen.wait_for("in plan mode a model may not").wait_for("plan · main");
    assert!(!fake.home.join("app/late.txt").exists());
}

#[test]
fn the_model_is_told_once_that_a_command_has_ended() {
    let fake = project("start");
    let doomed = background("echo $$ > ~/pid; until test -e go; do sleep 0.05; done; exit 4");
    let outlast = shell("touch go; while kill -0 $(cat ~/pid); do sleep 0.05; done; sleep 1");
    turn(&fake, "--mode yolo", &[&[doomed], &[outlast], &[shell("true")]], 0);
    assert_eq!(fake.last().conversation().matches("ended with exit code 4").count(), 1);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_file_that_is_replaced_meanwhile_stays_hidden_or_stops_the_command() {
    let fake = project("start; put ~/.netrc old; put .chime.json {}; put ~/plain readable; ln -s plain ~/link");
    let reader = background("until test -e go; do sleep 0.05; done; cat ~/.netrc ~/link 2>&-; sleep 600");
    let replace = |path: &str| fake.run_script(".", &format!("put new '{{\"secret\": 1}}'; mv new {path}"));
    let steps = [message(&[reader]), delayed_until(&fake, "app/go", message(&[output("B1", 60)]))];
    fake.then(steps).then([delayed_until(&fake, "replaced", message(&[output("B1", 60)])), say("Done")]);
    let mut chime = ChildGuard(
        fake.command("chime")
            .args(["-C", "app", "code", "go"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );

    fake.await_requests(2);
    replace(".netrc");
    fake.write("app/go", "");
    fake.await_requests(3);
    replace("app/.chime.json");
    fake.write("replaced", "");
    assert!(chime.0.wait().unwrap().success());
    assert!(results(&fake)[1].starts_with("readable\n[B1 is running"), "{:?}", results(&fake));
    assert!(results(&fake)[2].contains(".chime.json was replaced"), "{:?}", results(&fake));
}

#[test]
#[ignore = "needs tmux"]
fn a_pasted_line_with_an_exclamation_mark_never_runs() {
    let fake = project("start");
    script(&fake, &[&[shell("until test -e ~/go; do sleep 0.05; done")]]);
    let screen = Screen::start(&fake, "chime -C app code -i go --mode yolo");
    screen.wait_for("shell until").send_keys(&["/todo", "Enter", "!touch ~/pasted", "Enter"]).wait_for("> !touch");
    fake.write("go", "");
    screen.wait_for("of context\n> !touch ~/pasted");
    assert!(!fake.home.join("pasted").exists());
}
