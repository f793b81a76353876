//! Tests `--peer`, where one chime queries another over MCP. Each has its own home.

use serde_json::{Value, json};

use super::fixtures::{HttpServer, TOKEN, call, stateless, tool, with_slow_gate, with_stub};
use crate::world::{World, project_names};

/// Two homes. `remote` runs a read-only HTTP server, which `local` has configured as the server `desk`.
struct Pair {
    local: World,
    remote: World,
    served: HttpServer,
}

impl Pair {
    fn new() -> Self {
        let local = World::with_app("healthy; hosted");
        let remote = World::with_app("start; put a.txt changed");
        remote.run_script("api", "healthy; hosted");
        local.register(json!([{"name": "app", "path": "app"}]));
        remote.register(json!([{"name": "app", "path": "app"}, {"name": "api", "path": "api", "tags": ["work"]}]));
        let served = HttpServer::new(&remote, "--read-only");
        local.run_script(".", &format!("chime mcp add desk {} -H 'Authorization: Bearer ${{DESK}}'; echo DESK={TOKEN} > .chime/env; chmod 600 .chime/env", served.url));
        Self { local, remote, served }
    }
}

/// Returns `PEER:NAME` for each project of a report. `PEER` is empty for a local project.
fn labels(report: &Value) -> Vec<String> {
    let label = |row: &Value| {
        let peer = row.get("peer").unwrap().as_str().unwrap_or_default();
        format!("{peer}:{}", row["name"].as_str().unwrap())
    };
    report["projects"].as_array().unwrap().iter().map(label).collect()
}

#[test]
fn rows_from_a_peer_match_its_own_reports_and_are_merged_with_local_rows() {
    let Pair { local, remote, served: _served } = Pair::new();
    for command in ["status", "doctor", "doctor --ci --skip readme"] {
        let mut rows = local.json(&format!("{command} --peer desk"), 0)["projects"].as_array().unwrap().clone();
        rows.retain_mut(|row| row.as_object_mut().unwrap().shift_remove("peer") == Some(json!("desk")));
        assert_eq!(json!(rows), remote.json(&format!("{command} --all"), 0)["projects"]);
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
        assert_eq!(labels(&local.json(line, code)), rows, "{line}");
    }
    let text = ["status --peer desk", "doctor --peer desk --min-score 90"].map(|line| local.chime(line).snapshot());
    insta::assert_snapshot!(text.concat());
    assert!(local.chime("doctor --peer desk:app").stdout.contains("on desk $ "));
    assert_eq!(local.error_code("status --peer desk --tag wrok", 2), "unknown-tag");
    assert_eq!(local.error_code("status --peer dsek", 2), "unknown-server");
}

#[test]
fn a_peer_that_is_down_or_refuses_is_one_error_row() {
    let Pair { local, remote: _remote, served } = Pair::new();
    let report = local.shell("DESK=wrong chime status --peer desk --json").report(4);
    assert_eq!(project_names(&report), ["app", "desk"]);
    assert_eq!(report["projects"][1]["error"]["code"], "no-credential");
    assert_eq!(served.post(&[("origin", "https://evil.test")], &stateless(call(1, "status", json!({})))).status, 403);
    assert_eq!(local.only_project("status --peer desk:nope", 3)["error"]["code"], "unknown-project");
    drop(served);
    for command in ["status", "status --at-risk", "doctor --min-score 0"] {
        let report = local.json(&format!("{command} --peer desk"), 3);
        let failed: Vec<&Value> =
            report["projects"].as_array().unwrap().iter().filter(|row| row["error"].is_object()).collect();
        assert_eq!(failed.len(), 1);
        assert_eq!(failed[0]["peer"], "desk");
        assert_eq!(failed[0]["error"]["code"], "server-failed");
    }
}

#[test]
fn a_model_needs_consent_again_when_the_tools_of_a_peer_change() {
    let Pair { local, remote, served } = Pair::new();
    let as_model = r#"tool call status --arguments '{"peer": ["desk"]}'"#;
    local.json(as_model, 5);
    local.json("mcp trust desk allow", 0);
    assert_eq!(project_names(&local.json(as_model, 0)), ["app", "app", "api"]);
    let address = served.address.clone();
    drop(served);
    let _with_more_tools = HttpServer::new(&remote, &format!("--http {address}"));
    assert_eq!(local.json(as_model, 5)["projects"][1]["error"]["code"], "needs-consent");
    assert!(local.chime("mcp journal desk").stdout.contains("added check  allow dropped to ask"));
    local.json("status --peer desk", 0);
}

#[test]
fn a_malformed_peer_report_is_an_error_row_and_escape_sequences_are_not_printed() {
    let world = with_stub();
    world.run_script("app", "start");
    let mut row = world.only_project("status app", 0);
    row["name"] = json!("a\u{1b}[2J");
    row["git"]["lastCommit"]["id"] = json!("é");
    row["peer"] = Value::Null;
    let error_report = |code| json!({"error": {"code": code, "message": "m", "hint": "h"}});
    world.write("stub/tools", json!({"tools": [tool("status", "")]}).to_string());
    world.write("stub/server.sh", world.read("stub/server.sh").replace("\"act\"", "\"status\""));
    world.write("stub/act", "answer \"$(cat result)\"");
    for (report, code) in [
        (json!({"projects": [row], "examined": 1}), 0),
        (json!({"projects": [{"name": "a", "path": "/a", "git": 7}], "examined": 1}), 3),
        (json!({"projects": [7]}), 3),
        (error_report("interrupted"), 3),
        (error_report("novel"), 3),
        (Value::Null, 3),
    ] {
        world.write("stub/result", json!({"structuredContent": report}).to_string());
        assert_eq!(world.only_project("status --peer stub", code)["peer"], "stub");
        let run = world.chime("status --peer stub");
        assert_eq!(run.code, code, "{}", run.snapshot());
        assert!(!run.stdout.contains('\u{1b}'), "{}", run.snapshot());
    }
}

/// Sets up the fake server `stub` as a peer that answers a call of `command` with `report`.
fn with_fake_peer(command: &str, report: Value) -> World {
    let world = with_stub();
    world.write("stub/tools", json!({"tools": [tool(command, "")]}).to_string());
    world.write("stub/server.sh", world.read("stub/server.sh").replace("\"act\"", &format!("\"{command}\"")));
    world.write("stub/act", "answer \"$(cat result)\"");
    world.write("stub/result", json!({"structuredContent": report}).to_string());
    world
}

/// Returns a doctor's row with the toolchain `zig`, an accepted `sbom`, and a warning with the given id.
fn newer_doctor_row(finding_id: &str) -> Value {
    json!({
        "name": "app",
        "path": "/app",
        "peer": "stub",
        "toolchains": ["rust", "zig"],
        "score": 92,
        "grade": "A",
        "findings": [
            {"id": finding_id, "severity": "warn", "title": "Unsigned", "advice": "Sign it.", "fix": null},
            {"id": "ci", "severity": "note", "title": "No CI", "advice": "Add it.", "fix": null},
        ],
        "accepted": [{
            "id": "sbom", "severity": "note", "title": "No SBOM", "advice": "Add one.", "fix": null,
            "reason": "Private", "acceptedBy": "registry",
        }],
    })
}

#[test]
fn unknown_finding_ids_and_toolchains_of_a_newer_peer_are_kept() {
    let row = newer_doctor_row("signing");
    let world = with_fake_peer("doctor", json!({"projects": [row]}));
    assert_eq!(world.only_project("doctor --peer stub", 0), row);
    assert_eq!(world.json("doctor --peer stub --fail-on warn", 1)["failures"][0]["ids"], json!(["signing"]));

    for (line, expected) in [
        ("doctor --peer stub", "rust, zig"),
        ("doctor --peer stub", "warn  signing  Unsigned"),
        ("doctor --peer stub", "accepted  sbom  No SBOM"),
        ("doctor --peer stub --format markdown", "**warn** signing: Unsigned"),
        ("doctor --peer stub --format sarif", "\"signing\""),
    ] {
        let run = world.chime(line);
        assert_eq!(run.code, 0, "{}", run.snapshot());
        assert!(run.stdout.contains(expected), "{}", run.snapshot());
    }
}

#[test]
fn an_unknown_kind_of_risk_of_a_newer_peer_still_counts_as_at_risk() {
    let mut report = World::with_app("start").json("status app --at-risk", 1);
    report["projects"][0]["atRisk"][0]["kind"] = json!("shelved");

    let world = with_fake_peer("status", report);
    assert_eq!(world.only_project("status --peer stub --at-risk", 1)["atRisk"][0]["kind"], "shelved");
}

#[test]
fn an_unknown_finding_id_is_escaped_when_it_is_printed() {
    let world = with_fake_peer("doctor", json!({"projects": [newer_doctor_row("`<b>\u{1b}[2J")]}));
    let text = world.chime("doctor --peer stub --fail-on warn");
    assert_eq!(text.code, 1, "{}", text.snapshot());
    assert!(!text.stdout.contains('\u{1b}'), "{}", text.snapshot());

    let markdown = world.chime("doctor --peer stub --format markdown");
    assert!(markdown.stdout.contains(r"**warn** \`&lt;b&gt;"), "{}", markdown.snapshot());
}

#[test]
fn an_unknown_error_code_of_a_newer_peer_affects_only_the_project_that_failed() {
    let error = json!({"code": "novel", "message": "it broke", "hint": "try again"});
    let good_row = newer_doctor_row("readme");
    let failed_row = json!({"name": "api", "path": "/api", "error": error});
    let world = with_fake_peer("doctor", json!({"projects": [failed_row, good_row], "error": error}));

    let report = world.json("doctor --peer stub", 3);
    assert_eq!(labels(&report), ["stub:api", "stub:app"]);
    assert_eq!(report["projects"][1], good_row);
    let expected_error = json!({
        "code": "server-failed",
        "message": "`stub` says: it broke (code `novel`)",
        "hint": "on `stub`: try again",
    });
    assert_eq!(report["projects"][0]["error"], expected_error);

    let world = with_fake_peer("status", json!({"error": error}));
    assert_eq!(world.only_project("status --peer stub", 3)["error"], expected_error);
}

#[test]
fn a_call_that_times_out_is_cancelled_on_the_peer_and_the_batch_continues() {
    let local = with_stub();
    let remote = with_slow_gate();
    let served = HttpServer::new(&remote, "--no-auth");
    local.json(&format!("mcp add desk {}", served.url), 0);
    let pid = remote.home.join("slow/pid");
    local.write(
        "stub/act",
        format!("while ps -o stat= -p $(cat {}) | grep -qv Z; do sleep 0.05; done; text ended", pid.display()),
    );
    let calls = json!([
        {"tool": "check"},
        {"server": "stub", "tool": "act"},
        {"tool": "handoff_propose", "args": {"title": "t"}},
    ]);
    let run = local.shell(&format!("CHIME_AGENT=laptop chime mcp batch desk --timeout 5s --json --calls '{calls}'"));
    let results = run.report(3)["results"].take();
    assert!(pid.exists(), "{results}");
    assert_eq!(results[1]["ok"], true, "{results}");
    assert_eq!(results[2]["structuredContent"]["proposal"]["from"], "chime-laptop");
}
