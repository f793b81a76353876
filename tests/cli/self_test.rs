//! Tests `chime self-test`, with the real sandbox and with broken ones.

use serde_json::{Value, json};

use crate::{
    chat::fake::Fake,
    world::{CHIME, World},
};

fn probes(report: &Value) -> impl Iterator<Item = &Value> {
    report["probes"].as_array().unwrap().iter()
}

fn probe<'a>(report: &'a Value, name: &str) -> &'a Value {
    probes(report).find(|probe| probe["name"] == name).unwrap_or_else(|| panic!("{name}: {report:#}"))
}

fn names_with<'a>(report: &'a Value, result: &str) -> Vec<&'a str> {
    probes(report).filter(|probe| probe["result"] == result).map(|probe| probe["name"].as_str().unwrap()).collect()
}

/// Returns a home in which this bash script stands in for bubblewrap.
fn with_bwrap(script: &str) -> World {
    let world = World::new();
    world.write("bin/bwrap", format!("#!/bin/bash\n{script}\n"));
    world.run_script(".", "chmod +x bin/bwrap");
    world
}

/// Runs the self-test without a sandbox, which is quick, and returns its report.
fn without_sandbox(world: &World, variables: &str) -> Value {
    world.run_script("bin", "put bwrap '#!/bin/sh' 'echo no user namespaces >&2; exit 1'; chmod +x bwrap");
    world.shell(&format!("{variables} chime self-test --json")).report(4)
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn the_real_sandbox_passes_and_nothing_is_called_or_left_behind() {
    let fake = Fake::with_script([]);
    fake.run_script(".", "mkdir tmp .chime/drafts");
    let before = fake.fingerprint().into_keys().collect::<Vec<_>>();
    let report = fake.shell("TMPDIR=~/tmp chime self-test --json").report(0);

    let passed = names_with(&report, "pass");
    for name in ["git", "settings", "key", "undo", "file-tools", "sandbox-write-git", "sandbox-read-terminal"] {
        assert!(passed.contains(&name), "{name}: {report:#}");
    }
    let refusals = probes(&report).filter(|probe| probe["detail"].as_str().unwrap().ends_with("is refused"));
    assert!(refusals.count() >= 22, "{report:#}");
    assert_eq!(fake.fingerprint().into_keys().collect::<Vec<_>>(), before);
    assert!(fake.received().is_empty());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "replaces bubblewrap")]
fn every_sandbox_probe_fails_under_a_fake_that_confines_nothing() {
    let world = with_bwrap(&format!(
        r#"while [ "$1" != -- ]; do [ "$1" != --setenv ] || export "$2=$3"; shift; done
        exec -a "$2" '{CHIME}' "${{@:3}}""#
    ));
    let report = world.json("self-test", 1);

    let mut caught_by_own_evidence = 0;
    for probe in probes(&report).filter(|probe| probe["name"].as_str().unwrap().starts_with("sandbox-")) {
        let detail = probe["detail"].as_str().unwrap();
        if probe["result"] == "skipped" {
            let reasons = ["only to macOS", "is not installed", "tells upper case"];
            assert!(reasons.iter().any(|reason| detail.contains(reason)), "{probe:#}");
            continue;
        }
        assert!(probe["result"] == "fail" && probe["remedy"].is_string(), "{probe:#}");
        caught_by_own_evidence += usize::from(detail.ends_with("was not refused"));
    }
    // chime's own code still stops two more: it runs the proxy, and notices a scratch folder that was swapped.
    assert!(caught_by_own_evidence >= 19, "{report:#}");
    assert!(probe(&report, "sandbox-swap-scratch")["detail"].as_str().unwrap().contains("removed or replaced"));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_sandbox_that_is_too_tight_fails_only_what_should_work() {
    let world = with_bwrap(
        r#"words=("$@")
        for i in "${!words[@]}"; do [[ ${words[i]} != --bind || ${words[i + 2]} == /tmp ]] || words[i]=--ro-bind; done
        PATH=${PATH#*:} exec bwrap "${words[@]}""#,
    );
    let report = world.json("self-test", 1);
    let failed = names_with(&report, "fail");
    for name in ["write-project", "granted-folder", "cc"] {
        assert!(failed.contains(&format!("sandbox-{name}").as_str()), "{name}: {report:#}");
    }
    assert!(probe(&report, "sandbox-write-project")["detail"].as_str().unwrap().contains("Read-only file system"));
    assert_eq!(probe(&report, "sandbox-write-home")["result"], "pass");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "replaces bubblewrap")]
fn without_a_sandbox_it_exits_4_and_still_checks_the_rest() {
    let report = without_sandbox(&World::new(), "");
    assert!(report["error"]["message"].as_str().unwrap().contains("no user namespaces"));
    assert_eq!(names_with(&report, "fail"), ["sandbox"]);
    assert_eq!(names_with(&report, "pass"), ["git", "settings", "chime-home", "undo", "file-tools"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "replaces bubblewrap")]
fn each_damaged_store_fails_and_its_text_is_not_quoted() {
    let secret = format!("hunter{}", 2 * 4321);
    let stores = [
        ("projects", "projects.json"),
        ("roots", "roots.json"),
        ("spending", "spend.db"),
        ("sessions", "sessions/0123456789ab.jsonl"),
        ("snapshots", "snapshots/app-1/log.json"),
        ("jobs", "jobs.db"),
        ("cycles", "mind/mind.db"),
        ("trust", "mind/trust.json"),
        ("outbox", "outbox/entry.json"),
        ("handoff", "handoff/ledger.json"),
        ("index", "index/app-1.db"),
        ("scores", "scores.db"),
        ("dashboard", "dashboard.json"),
        ("extensions", "extensions.json"),
        ("mcp", "mcp/journal/server.json"),
        ("colima", "colima/colima.json"),
    ];
    for (name, file) in stores {
        let world = World::new();
        world.write(&format!(".chime/{file}"), format!("\"{secret}\"\n"));
        let report = without_sandbox(&world, "");
        assert_eq!(probe(&report, &format!("store-{name}"))["result"], "fail", "{name}");
        let text = report.to_string();
        assert!(!text.contains(&secret) && !text.contains(world.home.to_str().unwrap()), "{report:#}");
    }

    let world = World::new();
    world.run_script(".chime", "mkdir -p mind/INBOX.md; put wiki/page.md; put memory/app.md; chmod 0 wiki/* memory/*");
    without_sandbox(&world, "");
    let report = world.unprivileged("self-test --json").report(4);
    assert_eq!(names_with(&report, "fail"), ["store-tasks", "store-memory", "store-wiki", "sandbox"]);

    world.run_script(".chime", "chmod 555 .");
    assert_eq!(names_with(&world.unprivileged("self-test --json").report(4), "fail"), ["chime-home", "sandbox"]);
    world.run_script(".chime", "chmod 755 .");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "replaces bubblewrap")]
fn an_old_git_a_bad_setting_a_missing_key_and_an_inactive_job_fail() {
    let world = World::new();
    world.run_script(
        ".",
        r#"put bin/git '#!/bin/sh' 'echo git version 2.9.5'; put bin/systemctl '#!/bin/sh' '[ "$2" = show ]'
        chmod +x bin/*; put .config/systemd/user/chime-run.timer"#,
    );
    let report = without_sandbox(&world, "CHIME_BACKEND=gemini CHIME_WITNESSES=swordfish");
    let failed = names_with(&report, "fail");
    assert_eq!(failed[..4], ["git", "settings", "key", "scheduler"], "{report:#}");
    assert_eq!(probe(&report, "key")["remedy"], json!("run `chime login gemini`"));
    assert!(!report.to_string().contains("swordfish"));
}
