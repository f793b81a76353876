//! Tests `chime code` on a terminal, where the user can answer questions and interrupt.

use serde_json::json;

use super::fixtures::{message, project, read, replace, results, script, shell, write};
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
    let screen = Screen::start(&fake, "chime -C app code --mode ask");
    screen.wait_for("ask · main · claude").wait_for_prompt().send_keys(&["go", "Enter"]);
    screen
        .wait_for("-one\n+no\nAllow chime to change a.txt? [y/N]")
        .send_keys(&["Enter"])
        .wait_for("+uno\nAllow")
        .send_keys(&["y", "Enter"])
        .wait_for("+lost\nAllow");
    fake.write("app/src/b.txt", "mine");
    screen
        .send_keys(&["y", "Enter"])
        .wait_for("$ touch ran\\u{1b}[2K\nAllow chime to run this in the sandbox?")
        .send_keys(&["not thax", "BSpace", "t", "Enter"])
        .wait_for("changed 1 file: a.txt");
    assert_eq!(fake.run_script("app", "cat a.txt src/b.txt; ls"), "uno\nminea.txt\nsrc\n");
    assert!(results(&fake)[5].ends_with("Hint: they said: not that"));
    fake.then([message(&[shell("touch stopped")])]);
    screen
        .wait_for_prompt()
        .send_keys(&["more", "Enter"])
        .wait_for("touch stopped\nAllow")
        .send_keys(&["Escape"])
        .wait_for("[chime] stopped");
    screen.wait_for_prompt().send_keys(&["/undo", "Enter"]).wait_for("restored  a.txt");
    assert_eq!(fake.run_script("app", "cat a.txt src/b.txt"), "one\nmine");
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
    let screen = Screen::start(&fake, "chime -C app code --mode plan");
    screen
        .wait_for_prompt()
        .send_keys(&["go", "Enter"])
        .wait_for("First idea\nBuild this plan?")
        .send_keys(&["Smaller", "Enter"]);
    screen
        .wait_for("Second idea\nBuild")
        .send_keys(&["y", "Enter"])
        .wait_for("Third idea\nBuild")
        .send_keys(&["n", "Enter"])
        .wait_for("Done")
        .wait_for_prompt();
    let results = results(&fake);
    assert!(results[0].contains("The person says: Smaller"));
    assert!(results[1].contains("The mode is build"));
    assert!(results[4].contains("The mode is still plan"));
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
    let screen = Screen::start(&fake, "chime -C app code go");
    screen.wait_for(&format!("For packages\nAllow chime to let commands reach {host}?")).send_keys(&["y", "Enter"]);
    screen
        .wait_for("out/a, outside the project?")
        .send_keys(&["y", "Enter"])
        .wait_for("out/b, outside the project?")
        .send_keys(&["Enter"]);
    screen
        .wait_for("?? new\n  | Add it\nAllow chime to commit 1 file, with git's hooks off?")
        .send_keys(&["y", "Enter"])
        .wait_for("exit 0");
    assert_eq!(server.requests().len(), 1);
    assert_eq!(fake.run_script("app", "ls ../out; cat ../out/a; git log -1 --format=%s"), "a\n2\nAdd it\n");
}

#[test]
#[ignore = "needs tmux"]
fn typing_steers_a_turn_and_esc_or_ctrl_c_stops_it_and_its_processes() {
    let fake = project("start");
    script(&fake, &[&[shell("echo $$ > ~/pid; until test -e ~/go; do sleep 0.05; done")]]);
    let screen = Screen::start(&fake, "chime -C app code --mode yolo; stty -a");
    screen.wait_for_prompt().send_keys(&["task", "Enter"]);
    fake.await_text("pid");
    screen.send_keys(&["use tabé", "BSpace", "Left", "s", "Enter", "/mode", "Enter", "half"]).wait_for("> half");
    fake.write("go", "");
    screen.wait_for("The mode is yolo.").wait_for("\n> half").send_keys(&["C-u"]);
    assert_eq!(fake.last().body["messages"][2]["content"][1]["text"], "use tabs");
    assert!(!fake.last().conversation().contains("/mode"));
    for key in ["Escape", "C-c"] {
        fake.write("pid", "");
        fake.then([message(&[shell(&format!("echo {key} > a.txt; echo $$ > ~/pid; exec sleep 600"))])]);
        screen.wait_for_prompt().send_keys(&["again", "Enter"]);
        fake.await_text("pid");
        screen.send_keys(&[key]);
        fake.await_end_of("pid");
        screen.wait_for_prompt().send_keys(&["/diff", "Enter"]).wait_for(&format!("+{key}"));
    }
    assert!(!screen.wait_for_prompt().send_keys(&["C-d"]).wait_for("exit 0").text().contains("-icanon"));
}
