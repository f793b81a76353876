//! Two chimes, with a home each.

use serde_json::{Value, json};

use super::rig::{Served, TOKEN, call, modern, tool, with_stub};
use crate::world::{World, names};

struct Pair {
    here: World,
    there: World,
    served: Served,
}

impl Pair {
    fn new() -> Self {
        let (here, there) = (World::with_app("healthy; hosted"), World::with_app("start; put a.txt changed"));
        there.sh("api", "healthy; hosted");
        here.register(json!([{"name": "app", "path": "app"}]));
        there.register(json!([{"name": "app", "path": "app"}, {"name": "api", "path": "api", "tags": ["work"]}]));
        let served = Served::new(&there, "--read-only");
        here.sh(".", &format!("chime mcp add desk {} -H 'Authorization: Bearer ${{DESK}}'; echo DESK={TOKEN} > .chime/env; chmod 600 .chime/env", served.url));
        Self { here, there, served }
    }
}

fn labels(report: &Value) -> Vec<String> {
    let label = |row: &Value| {
        format!("{}:{}", row.get("peer").unwrap().as_str().unwrap_or_default(), row["name"].as_str().unwrap())
    };
    report["projects"].as_array().unwrap().iter().map(label).collect()
}

#[test]
fn a_peer_s_rows_are_its_own_reports_on_one_board_with_ours() {
    let Pair { here, there, served: _served } = Pair::new();
    for command in ["status", "doctor", "doctor --ci --skip readme"] {
        let mut rows = here.json(&format!("{command} --peer desk"), 0)["projects"].as_array().unwrap().clone();
        rows.retain_mut(|row| row.as_object_mut().unwrap().shift_remove("peer") == Some(json!("desk")));
        assert_eq!(json!(rows), there.json(&format!("{command} --all"), 0)["projects"]);
    }
    for (line, code, rows) in [
        ("status --peer desk --peer desk", 0, &[":app", "desk:app", "desk:api"][..]),
        ("status --peer desk --attention", 0, &["desk:app"]),
        ("status --peer desk --at-risk", 1, &["desk:app"]),
        ("status --peer desk --tag work", 0, &["desk:api"]),
        ("status app --peer desk:api", 0, &[":app", "desk:api"]),
        ("doctor --peer desk:api --min-score 90", 0, &["desk:api"]),
        ("doctor --peer desk --min-score 90", 1, &["desk:app", ":app", "desk:api"]),
    ] {
        assert_eq!(labels(&here.json(line, code)), rows, "{line}");
    }
    let text = ["status --peer desk", "doctor --peer desk --min-score 90"].map(|line| here.chime(line).snapshot());
    insta::assert_snapshot!(text.concat());
    assert!(here.chime("doctor --peer desk:app").stdout.contains("on desk $ "));
    assert_eq!(here.error_code("status --peer desk --tag wrok", 2), "unknown-tag");
    assert_eq!(here.error_code("status --peer dsek", 2), "unknown-server");
}

#[test]
fn a_peer_that_is_down_or_refuses_is_one_error_row() {
    let Pair { here, there: _there, served } = Pair::new();
    let report = here.shell("DESK=wrong chime status --peer desk --json").report(4);
    assert_eq!(
        (names(&report), &report["projects"][1]["error"]["code"]),
        (vec!["app", "desk"], &json!("no-credential"))
    );
    assert_eq!(served.post(&[("origin", "https://evil.test")], &modern(call(1, "status", json!({})))).status, 403);
    assert_eq!(here.only("status --peer desk:nope", 3)["error"]["code"], "unknown-project");
    drop(served);
    for command in ["status", "status --at-risk", "doctor --min-score 0"] {
        let report = here.json(&format!("{command} --peer desk"), 3);
        let failed: Vec<&Value> =
            report["projects"].as_array().unwrap().iter().filter(|row| row["error"].is_object()).collect();
        assert_eq!(
            (failed.len(), &failed[0]["peer"], &failed[0]["error"]["code"]),
            (1, &json!("desk"), &json!("server-failed"))
        );
    }
}

#[test]
fn a_model_loses_a_peer_whose_tools_have_changed() {
    let Pair { here, there, served } = Pair::new();
    let as_model = r#"tool call status --arguments '{"peer": ["desk"]}'"#;
    here.json(as_model, 5);
    here.json("mcp trust desk allow", 0);
    assert_eq!(names(&here.json(as_model, 0)), ["app", "app", "api"]);
    let address = served.address.clone();
    drop(served);
    let _with_more_tools = Served::new(&there, &format!("--http {address}"));
    assert_eq!(here.json(as_model, 5)["projects"][1]["error"]["code"], "needs-consent");
    assert!(here.chime("mcp journal desk").stdout.contains("added check  allow dropped to ask"));
    here.json("status --peer desk", 0);
}

#[test]
fn a_peer_s_nonsense_is_data() {
    let world = with_stub();
    world.sh("app", "start");
    let mut row = world.only("status app", 0);
    (row["name"], row["git"]["lastCommit"]["id"], row["peer"]) = (json!("a\u{1b}[2J"), json!("é"), Value::Null);
    let claims = |code| json!({"error": {"code": code, "message": "m", "hint": "h"}});
    world.write("stub/tools", json!({"tools": [tool("status", "")]}).to_string());
    world.write("stub/server.sh", world.read("stub/server.sh").replace("\"act\"", "\"status\""));
    world.write("stub/act", "answer \"$(cat result)\"");
    for (report, code) in [
        (json!({"projects": [row], "examined": 1}), 0),
        (json!({"projects": [{"name": "a", "path": "/a", "git": 7}], "examined": 1}), 3),
        (json!({"projects": [7]}), 3),
        (claims("interrupted"), 3),
        (claims("novel"), 3),
        (Value::Null, 3),
    ] {
        world.write("stub/result", json!({"structuredContent": report}).to_string());
        assert_eq!(world.only("status --peer stub", code)["peer"], "stub");
        let run = world.chime("status --peer stub");
        assert!(run.code == code && !run.stdout.contains('\u{1b}'), "{}", run.snapshot());
    }
}

#[test]
fn a_call_that_times_out_is_cancelled_on_the_peer_while_the_batch_goes_on() {
    let (here, there) = (with_stub(), super::rig::with_slow_gate());
    let served = Served::new(&there, "--no-auth");
    here.json(&format!("mcp add desk {}", served.url), 0);
    let pid = there.home.join("slow/pid");
    here.write(
        "stub/act",
        format!("while ps -o stat= -p $(cat {}) | grep -qv Z; do sleep 0.05; done; text ended", pid.display()),
    );
    let calls = json!([{"tool": "check"}, {"server": "stub", "tool": "act"}, {"tool": "handoff_propose", "args": {"title": "t"}}]);
    let results = here
        .shell(&format!("CHIME_AGENT=laptop chime mcp batch desk --timeout 5s --json --calls '{calls}'"))
        .report(3)["results"]
        .take();
    assert!(pid.exists() && results[1]["ok"] == true, "{results}");
    assert_eq!(results[2]["structuredContent"]["proposal"]["from"], "chime-laptop");
}
