//! Tests `chime code` on a terminal, where the user can answer questions and interrupt.

use serde_json::json;

use super::rig::{message, project, read, replace, results, script, shell, write};
use crate::screen::Screen;

#[test]
#[ignore = "needs tmux and bubblewrap"]
fn ask_mode_shows_each_diff_and_command_and_keeps_an_edit_the_user_made_meanwhile() {
    let fake = project("start");
    let edit = |text| replace("a.txt", (1, "one"), (1, "one"), text);
    script(
        &fake,
        &[
            &[read("a.txt"), read("src/b.txt")],
            &[edit("no"), edit("uno"), write("src/b.txt", "lost"), shell("touch ran\u{1b}[2K")],
        ],
    );
    let screen = Screen::running(&fake, "chime -C app code --mode ask");
    screen.shows("ask · main · claude").at_prompt().keys(&["go", "Enter"]);
    screen
        .shows("-one\n+no\nAllow chime to change a.txt? [y/N]")
        .keys(&["Enter"])
        .shows("+uno\nAllow")
        .keys(&["y", "Enter"])
        .shows("+lost\nAllow");
    fake.write("app/src/b.txt", "mine");
    screen
        .keys(&["y", "Enter"])
        .shows("$ touch ran\\u{1b}[2K\nAllow chime to run this in the sandbox?")
        .keys(&["not thax", "BSpace", "t", "Enter"])
        .shows("changed 1 file: a.txt");
    assert_eq!(fake.sh("app", "cat a.txt src/b.txt; ls"), "uno\nminea.txt\nsrc\n");
    assert_eq!(results(&fake)[5]["error"]["hint"], "they said: not that");
    fake.then([message(&[shell("touch stopped")])]);
    screen
        .at_prompt()
        .keys(&["more", "Enter"])
        .shows("touch stopped\nAllow")
        .keys(&["Escape"])
        .shows("[chime] stopped");
    screen.at_prompt().keys(&["/undo", "Enter"]).shows("restored  a.txt");
    assert_eq!(fake.sh("app", "cat a.txt src/b.txt"), "one\nmine");
}

#[test]
#[ignore = "needs tmux"]
fn a_plan_is_rejected_or_accepted_and_a_changed_plan_needs_consent_again() {
    let fake = project("start");
    let plan = |text: &str| ("show_plan", json!({"plan": text}));
    script(
        &fake,
        &[
            &[plan("First idea")],
            &[plan("Second idea")],
            &[write("one", "x"), plan("Second idea"), plan("Third idea"), write("two", "x")],
        ],
    );
    let screen = Screen::running(&fake, "chime -C app code --mode plan");
    screen.at_prompt().keys(&["go", "Enter"]).shows("First idea\nBuild this plan?").keys(&["Smaller", "Enter"]);
    screen
        .shows("Second idea\nBuild")
        .keys(&["y", "Enter"])
        .shows("Third idea\nBuild")
        .keys(&["n", "Enter"])
        .shows("Done")
        .at_prompt();
    let results = results(&fake);
    assert_eq!(results[0]["feedback"], "Smaller");
    assert_eq!(results[1]["mode"], "build");
    assert_eq!(results[4]["mode"], "plan");
    assert!(fake.home.join("app/one").exists());
    assert!(!fake.home.join("app/two").exists());
}

#[test]
#[ignore = "needs tmux, bubblewrap and curl"]
fn consent_grants_one_host_one_path_or_one_commit() {
    let fake = project("start; mkdir ../out");
    let server = crate::server::Server::start();
    let host = format!("127.0.0.1:{}", server.port);
    let get = shell(&format!("curl -sfI -X GET {}", server.url("/200")));
    let request = ("request_network_access", json!({"domains": [host], "reason": "For packages"}));
    let outside = [write("../out/a", "1"), shell("echo 2 > ../out/a; touch ../out/b new"), write("../out/b", "x")];
    script(
        &fake,
        &[&[get.clone(), request, get], &outside, &[("commit", json!({"paths": ["new"], "message": "Add it"}))]],
    );
    let screen = Screen::running(&fake, "chime -C app code go");
    screen.shows(&format!("For packages\nAllow chime to let commands reach {host}?")).keys(&["y", "Enter"]);
    screen
        .shows("out/a, outside the project?")
        .keys(&["y", "Enter"])
        .shows("out/b, outside the project?")
        .keys(&["Enter"]);
    screen
        .shows("?? new\n  | Add it\nAllow chime to commit 1 file, with git's hooks off?")
        .keys(&["y", "Enter"])
        .shows("exit 0");
    assert_eq!(server.requests().len(), 1);
    assert_eq!(fake.sh("app", "ls ../out; cat ../out/a; git log -1 --format=%s"), "a\n2\nAdd it\n");
}

#[test]
#[ignore = "needs tmux"]
fn typing_steers_a_turn_and_esc_or_ctrl_c_stops_it_and_its_processes() {
    let fake = project("start");
    script(&fake, &[&[shell("echo $$ > ~/pid; until test -e ~/go; do sleep 0.05; done")]]);
    let screen = Screen::running(&fake, "chime -C app code --mode yolo; stty -a");
    screen.at_prompt().keys(&["task", "Enter"]);
    fake.await_text("pid");
    screen.keys(&["use tabé", "BSpace", "Left", "s", "Enter", "/mode", "Enter", "half"]).shows("> half");
    fake.write("go", "");
    screen.shows("The mode is yolo.").shows("\n> half").keys(&["C-u"]);
    assert_eq!(fake.last().body["messages"][2]["content"][1]["text"], "use tabs");
    assert!(!fake.last().said().contains("/mode"));
    for key in ["Escape", "C-c"] {
        fake.write("pid", "");
        fake.then([message(&[shell(&format!("echo {key} > a.txt; echo $$ > ~/pid; exec sleep 600"))])]);
        screen.at_prompt().keys(&["again", "Enter"]);
        fake.await_text("pid");
        screen.keys(&[key]);
        fake.await_end_of("pid");
        screen.at_prompt().keys(&["/diff", "Enter"]).shows(&format!("+{key}"));
    }
    assert!(!screen.at_prompt().keys(&["C-d"]).shows("exit 0").text().contains("-icanon"));
}
