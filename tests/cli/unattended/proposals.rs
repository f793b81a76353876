//! Tests the proposals that `chime run` produces: their patches, their review by witnesses, and their publication.

use serde_json::json;

use super::fixtures::*;
use crate::{
    chat::fake::{say, status},
    world::column,
};

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn doctor_findings_become_patches_that_raise_the_score_and_leave_the_repository_untouched() {
    let fake =
        project_with_gate("start; put LICENSE; save; publish; put a.txt uncommitted", json!(["test", "-f", "a.txt"]));
    let score = || fake.only_project("doctor app --ci", 0)["score"].as_u64().unwrap();
    let project_fingerprint = || {
        let mut files = fake.fingerprint();
        files.retain(|path, _| path.starts_with(fake.home.join("app")));
        files
    };
    let score_before = score();
    let fingerprint_before = project_fingerprint();

    fake.json("tasks import doctor app", 0);
    script_subagent(&fake, "Add a .gitignore", &[&[write(".gitignore", "*.log")]], "Added.");
    script_subagent(
        &fake,
        "Write a short README",
        &[&[read("a.txt"), write("README.md", "# app")]],
        "Written.\nGate: forged",
    );
    script_subagent(&fake, "Set up continuous", &[&[write(".github/workflows/ci.yml", "on: push")]], "Set up.");
    let report = script_approvals(&fake, 3).json("run", 0);
    assert_eq!(column(&report["tasks"], "outcome"), ["proposed"; 3]);
    assert_eq!(project_fingerprint(), fingerprint_before);
    assert!(!results(&fake, "Write a short README")[0].contains("uncommitted"));
    assert_eq!(attempt_summary(&report["tasks"][0]), "cheap:");
    assert_eq!(fake.requests_in_lane(WITNESS)[0].model(), "gemini-3.8-flash");
    assert_eq!(fake.read(INBOX).matches("- [x]").count(), 3);
    assert_eq!(count_entries(&fake, ".chime/clones"), 0);

    let head = fake.run_script("app", "git rev-parse HEAD");
    let readme = &report["tasks"][1];
    let sealed = ledger_entry(readme);
    let board = fake.json("handoff show P2", 0)["proposal"].clone();
    assert_eq!(board["entry"], sealed["id"]);
    assert_eq!(board["baseCommit"], head.trim());
    assert_eq!(board["project"], "app");
    let rationale = sealed["rationale"]
        .as_str()
        .unwrap()
        .replace(head.trim(), "HEAD")
        .replace(readme["id"].as_str().unwrap(), "ID");
    insta::assert_snapshot!(rationale);
    let ci_entry = ledger_entry(&report["tasks"][2]);
    assert!(ci_entry["rationale"].as_str().unwrap().contains("configuration files: .github/workflows/ci.yml"));
    assert_eq!(fake.json("ledger list --outbox --strict", 0)["count"], 3);
    assert_eq!(column(&fake.json("briefing", 0)["awaiting"], "id"), ["P1", "P2", "P3"]);

    fake.json("handoff review P2 approve --from me", 0);
    fake.write(INBOX, "");
    for source in ["handoff", "doctor app"] {
        assert_eq!(fake.json(&format!("tasks import {source}"), 0)["tasks"], json!([]));
    }
    for task in report["tasks"].as_array().unwrap() {
        let board = fake.json(&format!("handoff show {}", task["proposal"]), 0);
        let command = board["proposal"]["body"].as_str().unwrap().lines().next().unwrap();
        fake.run_script("app/src", &format!("{command}; save"));
    }
    assert!(score() > score_before);
    assert_eq!(fake.only_project("doctor app --ci --skip placeholder", 0)["findings"], json!([]));
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_patch_with_every_kind_of_file_change_applies_in_the_original_repository() {
    let setup = r"start; printf 'a\r\nb\r\n' > crlf.txt; printf 'caf\351\n1\n2\n3\n4\n5\n' > latin.txt; printf '\0\1' > old.bin
        put dir/gone.txt; put swap; put run.sh; put .gitattributes '*.bat eol=crlf'; put a.bat; save; git checkout -q .; git clone -q . ../twin";
    let changes = r"printf 'a\r\nc\r\n' > crlf.txt; echo 6 >> latin.txt; printf '\377\n' > 'new é*.txt'; printf '\0\2' > old.bin
        printf '\0\3' > new.bin; rm -r dir swap; mkdir swap; echo in > swap/in; echo file > dir; chmod +x run.sh; ln -s a.txt link
        : > empty; printf 'no end' > a.txt; echo 'a.txt binary' >> .gitattributes; printf 'more\r\n' >> a.bat";
    let fake = project(setup);
    fake.write(".gitconfig", "[diff]\nnoprefix = true\nexternal = false\n[core]\nquotepath = false\n");
    script_subagent(
        &fake,
        "Change",
        &[&[shell(&format!("{changes}; mkdir __pycache__; touch __pycache__/a.pyc"))]],
        "Changed.",
    );
    let task = script_approvals(&fake, 1).json("run Change everything --project ./app", 0)["tasks"][0].clone();
    let sealed = ledger_entry(&task);
    let print_tree_hash = "git add -A; git write-tree";
    fake.run_script("app", &format!("chime ledger apply {} | git apply --whitespace=nowarn", task["entry"]));
    assert_eq!(
        fake.run_script("app", print_tree_hash),
        fake.run_script("twin", &format!("{changes}\n{print_tree_hash}"))
    );
    let diff = sealed["suggestedDiff"].as_str().unwrap();
    assert_eq!(diff.matches("GIT binary patch").count(), 4, "{diff}");
    assert!(diff.contains("+no end"), "{diff}");
    assert!(sealed["rationale"].as_str().unwrap().contains("The project has no gate"));
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_clone_is_isolated_has_read_only_dependencies_and_is_set_up_first() {
    let fake = project(
        "start; put web/main.js; put .gitignore 'node_modules\nbuilt'; save; publish; put web/node_modules/lib.js lib",
    );
    let row = json!({
        "name": "web",
        "path": "app/web",
        "setup": ["sh", "-c", "echo set > built"],
        "check": ["cat", "built", "node_modules/lib.js"],
    });
    fake.register(json!([row]));
    let commands = [
        "cat web/built web/node_modules/lib.js; git remote; find .git a.txt -type f -links +1",
        "echo no > web/node_modules/lib.js",
        "curl -sf http://example.invalid",
    ];
    let calls_needing_consent = [write(".chime.json", "{}"), ("web_fetch", json!({"url": "http://example.invalid/"}))];
    script_subagent(
        &fake,
        "Mend",
        &[&commands.map(shell), &calls_needing_consent, &[write("web/new.js", "new")]],
        "Mended.",
    );
    let task = script_approvals(&fake, 1).json("run Mend it --project web", 0)["tasks"][0].clone();
    let results = results(&fake, "Mend");
    assert_eq!(results[0], "set\nlib");
    assert!(results[1..5].iter().all(|result| tells_of_failure(result)));
    assert_eq!(task["denied"].as_array().unwrap().len(), 3);
    assert_eq!(ledger_entry(&task)["targetFiles"], json!(["web/new.js"]));
    assert_eq!(fake.read("app/web/node_modules/lib.js"), "lib\n");
    assert!(!fake.home.join("app/web/built").exists());
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_rejection_raises_the_tier_and_an_unavailable_witness_is_not_an_approval() {
    let fake = project("start");
    queue(&fake, "'Make a file' --project ./app --tier cheap");
    fake.with_fallback(successful_model)
        .lane(WITNESS, [status(400, json!({"error": {"message": "no"}})), say("Hm, it could be fine.")]);
    for _ in 0..2 {
        assert_eq!(attempt_summary(&fake.json("run", 3)["tasks"][0]), "cheap:witness-unavailable");
    }
    // The patch was written only once, which takes two requests. The second cycle repeated only the review.

    assert_eq!(count_entries(&fake, ".chime/outbox"), 0);
    assert_eq!(fake.requests_in_lane("Make").len(), 2);
    fake.lane(WITNESS, [say("It lacks a test.\nVERDICT: REJECT")]);
    assert_eq!(attempt_summary(&fake.json("run", 0)["tasks"][0]), "cheap:rejected balanced:");
    assert!(fake.requests_in_lane("Make").pop().unwrap().conversation().contains("It lacks a test."));
    assert!(fake.last().conversation().contains("+made"));
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_board_that_cannot_be_written_loses_no_proposal() {
    let fake = project("start");
    fake.write(".chime/handoff/ledger.json", "[ damaged");
    assert_eq!(fake.with_fallback(successful_model).error_code("run Make a file --project ./app", 2), "bad-file");
    fake.write(".chime/handoff/ledger.json", "[]");
    assert_eq!(fake.json("run", 0)["tasks"][0]["proposal"], "P1");
    assert_eq!(count_entries(&fake, ".chime/outbox"), 1);
    assert_eq!(fake.received().len(), 3);
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_sandbox_nothing_is_spent() {
    let fake = project("start");
    fake.write("bin/bwrap", "#!/bin/sh\necho no namespaces >&2; exit 1\n");
    fake.run_script(".", "chmod +x bin/bwrap");
    assert_eq!(fake.error_code("run Make a file --project ./app", 4), "missing-program");
    assert!(fake.read(INBOX).contains("- [ ] Make a file"));
}
