//! Tests `chime peers`: the decision on a peer, its shared model, and the drill.

use serde_json::{Value, json};

use super::fixtures::add_stub;
use crate::{
    chat::fake::{Fake, say},
    unattended::fixtures::{project, script_subagent, set_config, write},
    world::{CHIME, World, column},
};

/// Adds `desk` as a peer of `world`, served with these flags.
fn connect(world: &World, desk: &World, flags: &str) {
    world.json(&format!("mcp add desk -e HOME={} -- {CHIME} mcp serve {flags}", desk.home.display()), 0);
}

fn only_peer(world: &World, code: i32) -> Value {
    let peers = world.json("peers", code)["peers"].clone();
    assert_eq!(column(&peers, "name"), ["desk"]);
    peers[0].clone()
}

#[test]
fn the_drill_passes_on_both_transports_and_leaves_the_users_home_alone() {
    let world = World::new();
    let run = world.shell("CHIME_CAP_PEER_USD=0 HTTP_PROXY=http://127.0.0.1:1 chime peers drill --json");
    let steps = run.report(0)["steps"].clone();
    assert_eq!(steps.as_array().unwrap().len(), 17);
    assert!(column(&steps, "name").contains(&"http/wrong-token") && !world.home.join(".chime").exists());
    assert_eq!(world.json("peers drill --timeout 1ms", 1)["steps"][8]["ok"], false);
}

#[test]
fn the_local_setting_is_the_ceiling_and_a_report_only_lowers_it() {
    let (world, desk) = (World::new(), World::new());
    add_stub(&world);
    connect(&world, &desk, "");
    let cases = [
        ("ask", "T5", "degrade"),
        ("allow", "T5", "allow"),
        ("allow", "T1", "degrade"),
        ("ask", "T0", "refuse"),
        ("refuse", "T5", "refuse"),
    ];
    for (trust, level, decision) in cases {
        desk.json(&format!("trust set {level}"), 0);
        world.json(&format!("mcp trust desk {trust}"), 0);
        assert_eq!(only_peer(&world, 0)["decision"], decision, "{trust} {level}");
    }
    let journal = world.json("mcp journal desk", 0);
    assert_eq!(column(&journal["servers"][0]["decisions"], "decision"), cases.map(|case| case.2));
}

#[test]
fn a_peer_that_gives_no_report_works_and_one_that_is_down_is_refused() {
    let (world, desk) = (World::new(), World::new());
    connect(&world, &desk, "--groups handoff");
    world.json("mcp trust desk allow", 0);
    let peer = only_peer(&world, 0);
    assert_eq!(
        (&peer["decision"], &peer["trustLevel"], peer["version"].is_string()),
        (&json!("allow"), &Value::Null, true)
    );
    assert_eq!(world.error_code("peers ask desk hi", 4), "no-model");

    world.write(".chime/mcp.json", r#"{"mcpServers": {"desk": {"command": "false"}}}"#);
    assert_eq!(only_peer(&world, 3)["decision"], "refuse");
    assert_eq!(world.json("mcp list", 0)["servers"][0]["trust"], "ask");
}

#[test]
fn a_shared_model_has_no_tools_and_a_cap_of_its_own() {
    let (world, desk) = (World::new(), Fake::with_script([say("Four."), say("Mine.")]));
    connect(&world, &desk, "--share-model --read-only");
    desk.write(".chime/AGENTS.md", "A private note");
    assert_eq!(world.chime("peers ask desk 'Two and two?'").stdout, "Four.\n");
    assert!(desk.last().body["tools"].is_null() && !desk.last().body.to_string().contains("private"));
    assert_eq!(column(&desk.json("cost --by source", 0)["groups"], "key"), ["peer"]);

    set_config(&desk, "capPeerUsd", "0.0001");
    assert_eq!(world.error_code("peers ask desk again", 6), "spending-cap");
    assert_eq!(desk.error_code(r#"tool call peers_answer --args '{"text": "hi"}'"#, 5), "needs-consent");
    desk.json("ask mine", 0);
}

#[test]
fn a_peer_votes_on_a_panel() {
    let (world, desk) = (World::with_app("start"), Fake::with_script([say("It lacks a test.\nVERDICT: REJECT")]));
    connect(&world, &desk, "--share-model");
    world.json("handoff propose --title 'Add retries' --from codex", 0);
    let report = world.json("-C app handoff panel P1 --models peer:desk", 1);
    assert_eq!(
        (&report["reviews"][0]["verdict"], &report["status"]),
        (&json!("request-changes"), &json!("changes-requested"))
    );
    assert!(desk.last().conversation().contains("Add retries"));
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_peer_is_a_witness_only_while_it_is_allowed() {
    let (fake, desk) = (project("start"), Fake::with_script([say("VERDICT: APPROVE")]));
    connect(&fake, &desk, "--share-model");
    set_config(&desk, "model", "claude-other");
    set_config(&fake, "witnessModels", "peer:desk");
    assert_eq!(fake.json("run 'Make a file' --project ./app", 3)["tasks"][0]["outcome"], "blocked");

    fake.json("mcp trust desk allow", 0);
    script_subagent(&fake, "Make a file", &[&[write("made.txt", "made")]], "Made.");
    let witness = fake.json("run", 0)["tasks"][0]["witnesses"][0].clone();
    assert_eq!((&witness["backend"], &witness["model"]), (&json!("peer:desk"), &json!("claude-other")));
    assert!(desk.last().conversation().contains("+made"));
}
