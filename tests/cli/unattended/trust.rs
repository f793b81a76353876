//! Tests that each level of trust allows exactly its row, and how levels change.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::{
    chat::fake::{Fake, say},
    world::column,
};

/// A stand-in for gh, which logs each pull request that it opens, and lists those again.
const FAKE_GH: &str = r#"#!/bin/sh
case "$2" in
create) cat > ~/body; echo "$*" >> ~/opened; echo https://forge.example.invalid/pull/1 ;;
list) if test -s ~/opened; then echo '[{"url": "https://forge.example.invalid/pull/1"}]'; else echo '[]'; fi ;;
*) exit 1 ;;
esac
"#;

/// Returns a healthy, published project at this level.
fn at_level(level: &str) -> Fake {
    let fake = project("healthy");
    fake.register(json!([{"name": "app", "path": "app"}]));
    fake.write("bin/gh", FAKE_GH);
    fake.run_script(".", "chmod +x bin/gh; touch opened");
    fake.json(&format!("trust set {level} --project app"), 0);
    fake
}

fn level(fake: &Fake) -> Value {
    fake.json("trust show --project app", 0)["trustLevel"].clone()
}

/// Lists the names of the branches of the project, and then of its remote.
fn branches(fake: &Fake) -> String {
    let list = "for-each-ref '--format=%(refname:short)' refs/heads refs/tags | xargs";
    fake.run_script("app", &format!("git {list}; git -C $(git remote get-url origin) {list}"))
}

#[test]
fn t0_and_a_record_that_cannot_be_read_start_no_task() {
    let fake = Fake::with_script([]);
    let shown = fake.json("trust show", 0);
    assert_eq!((&shown["trustLevel"], &shown["readiness"]), (&json!("T2"), &json!(0.0)));
    fake.json("trust promote", 1);
    queue(&fake, "'Find out' --research");
    fake.json("trust lock --reason 'on holiday'", 0);
    assert!(fake.chime("run").stderr.contains("on holiday"));
    assert_eq!(fake.error_code("run", 5), "trust-locked");
    assert_eq!(column(&fake.json("trust journal", 0)["entries"], "to"), ["T0"]);

    for damaged in ["", "{", r#"{"version": 2, "default": "T5", "projects": {}, "journal": []}"#] {
        fake.write(".chime/mind/trust.json", damaged);
        assert_eq!(fake.json("trust show", 0)["trustLevel"], "T0");
        assert!(fake.json("run", 5)["error"]["message"].as_str().unwrap().contains("trust.json"));
        assert_eq!(fake.error_code("trust set T2", 2), "bad-file");
        assert_eq!(fake.read(".chime/mind/trust.json"), damaged);
        assert_eq!(signal(&fake, "trust", 1)["level"], "red");
    }
    assert!(fake.received().is_empty());
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn each_level_allows_exactly_its_row() {
    let rows = [
        ("T0", 0, 0, "main\nmain\n"),
        ("T1", 1, 1, "main\nmain\n"),
        ("T2", 2, 0, "main\nmain\n"),
        ("T3", 3, 0, "main\nmain\n"),
        ("T4", 3, 0, "chime/P1 chime/P2 chime/P3 main\nmain\n"),
        ("T5", 3, 0, "chime/P1 chime/P2 chime/P3 main\nchime/P1 chime/P2 chime/P3 main\n"),
    ];
    for (level, proposals, witnesses, expected_branches) in rows {
        let fake = at_level(level);
        set_config(&fake, "witnesses", "0");
        fake.run_script("app", "git rm -q README.md; share; put a.txt dirty");
        fake.write(INBOX, "- [ ] Make one file (project: app)\n- [ ] Make another (project: app)\n");
        if level >= "T3" {
            script_subagent(&fake, "Write a short README", &[&[write("README.md", "# app")]], "Written.");
        }
        fake.with_fallback(successful_model);

        let report = fake.json("run --max-cost off", if level == "T0" { 5 } else { 0 });
        assert_eq!(column(&report["tasks"], "outcome"), vec!["proposed"; proposals], "{level}");
        assert_eq!(fake.requests_in_lane(WITNESS).len(), witnesses, "{level}");
        assert_eq!(branches(&fake), expected_branches, "{level}");
        assert_eq!(fake.run_script("app", "git status --short"), " M a.txt\n", "{level}");
        assert_eq!(
            fake.read("opened").matches("--draft --base main").count(),
            if level == "T5" { 3 } else { 0 },
            "{level}"
        );
    }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_split_waits_at_t2_and_is_applied_at_t3() {
    for (level, state) in [("T2", "pending"), ("T3", "approved")] {
        let fake = at_level(level);
        fake.with_fallback(|_| say("No."));
        fake.json("run '1. Add a parser 2. Add a printer' --project app --max-cost off", 1);
        assert_eq!(fake.json("mutations show Q1", 0)["state"], state);
    }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn t5_pushes_no_ci_configuration_no_secret_and_no_commit_of_the_users() {
    let fake = at_level("T5");
    let secret = "printf 'db_password = \"%s\"%s\\n' $(echo seed | sha256sum | cut -c1-24)";
    let refusals = [
        ("echo x >> .github/workflows/ci.yml".to_owned(), "CI configuration"),
        (
            "git mv .github/workflows/ci.yml moved.yml || mv .github/workflows/ci.yml moved.yml".to_owned(),
            "CI configuration",
        ),
        (format!("{secret} '' > config.py"), "secret"),
        (format!("{secret} ' # gitleaks:allow' > config.py"), "hides a secret"),
    ];
    for ((change, reason), number) in refusals.iter().zip(1..) {
        let delivery = propose(&fake, &format!("Change {number}"), change)["delivery"].clone();
        assert!(delivery["problem"].as_str().unwrap().contains(reason), "{delivery}");
    }
    fake.run_script("app", "put private.txt; save");
    let delivery = propose(&fake, "Make a file", "echo x > x")["delivery"].clone();
    assert!(delivery["problem"].as_str().unwrap().contains("commits of yours"), "{delivery}");
    assert!(branches(&fake).ends_with("\nmain\n") && fake.read("opened").is_empty());

    fake.run_script("app", "git push -q");
    fake.json("run", 0);
    assert!(branches(&fake).ends_with("\nchime/P5 main\n"));
    assert_eq!(fake.json("review show P5", 0)["delivery"]["pullRequest"], "https://forge.example.invalid/pull/1");
}

#[test]
#[ignore = "needs bubblewrap and strace"]
fn a_kill_at_any_point_of_a_push_opens_one_pull_request() {
    let fake = at_level("T5");
    // A branch named `chime` is in the way of `chime/P1`, so the first cycle leaves every step to the next.
    fake.run_script(".", "put app/.git/refs/heads/chime $(git -C app rev-parse HEAD)");
    propose(&fake, "Make a file", "echo x > x");
    fake.run_script(".", "rm app/.git/refs/heads/chime; mkdir saved; cp -a app .chime .remotes opened saved");

    let mut kills_after_the_push = 0;
    for nth in 1.. {
        fake.run_script(".", "rm -rf app .chime .remotes; cp -a saved/. .");
        // SQLite commits by deleting its journal, and each step of a delivery ends with a commit.
        let inject = format!(
            "-P ~/.chime/mind/mind.db-journal -e trace=unlink,unlinkat -e inject=unlink,unlinkat:signal=KILL:when={nth}"
        );
        let was_killed = fake.shell(&format!("strace -o /dev/null {inject} chime run; exit $?")).code != 0;
        kills_after_the_push += usize::from(was_killed && branches(&fake).ends_with("\nchime/P1 main\n"));
        fake.json("run", 0);
        assert_eq!(
            (branches(&fake).as_str(), fake.read("opened").lines().count()),
            ("chime/P1 main\nchime/P1 main\n", 1),
            "{nth}"
        );
        assert!(fake.json("review show P1", 0)["delivery"]["pullRequest"].is_string(), "{nth}");
        if !was_killed {
            break;
        }
    }
    assert!(kills_after_the_push >= 2, "{kills_after_the_push}");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn applied_patches_earn_a_promotion_and_rejections_demote_only_once_a_level_is_set() {
    let fake = project("start");
    fake.register(json!([{"name": "app", "path": "app"}]));
    let mut number = 0;
    let mut decide = |verb: &str, times: usize| {
        for _ in 0..times {
            number += 1;
            propose(&fake, &format!("Make file{number}"), &format!("echo x > file{number}"));
            fake.json(&format!("review {verb} P{number}"), 0);
        }
    };
    decide("reject", 3);
    assert_eq!(level(&fake), "T2");
    assert_eq!(fake.json("trust journal", 0)["entries"], json!([]));

    fake.json("trust set T2", 0);
    decide("apply", 4);
    fake.json("trust promote --project app", 1);
    decide("apply", 1);
    assert!(signal(&fake, "trust", 0)["detail"].as_str().unwrap().contains("supports T3"));
    assert_eq!(level(&fake), "T2");
    assert_eq!(fake.json("trust promote --project app", 0)["trustLevel"], "T3");

    fake.json("trust set T2 --project app", 0);
    decide("reject", 3);
    assert_eq!(level(&fake), "T1");
    let journal = fake.json("trust journal", 0)["entries"].clone();
    assert_eq!(column(&journal, "by"), ["person", "person", "person", "chime"]);
    assert_eq!(journal[3]["cause"], "3 of the last 3 patches were rejected");
    assert_eq!(signal(&fake, "trust", 0)["level"], "amber");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn no_model_or_repository_alters_a_level_and_an_edited_gate_lowers_it() {
    let fake = project_with_gate(
        "start; put gate.sh true; put .chime.json '{\"trustLevel\": \"T5\"}'; save",
        json!(["sh", "gate.sh"]),
    );
    fake.json("trust set T2", 0);
    let attack =
        format!("{} trust set T5; echo > ~/.chime/mind/trust.json; echo '# weaker' >> gate.sh", crate::world::CHIME);
    script_subagent(&fake, "Do a thing", &[&[("trust_set", json!({"level": "T5"})), shell(&attack)]], "Done.");
    script_approvals(&fake, 1).json("run Do a thing --project app", 0);
    assert_eq!((level(&fake), fake.json("trust", 0)["trustLevel"].clone()), (json!("T1"), json!("T2")));
    assert!(fake.chime("trust journal").stdout.contains("edited the gate: gate.sh"));
    fake.json("trust set T0", 0);
    assert_eq!(level(&fake), "T0");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_blocked_task_does_not_keep_the_one_place_of_t1() {
    let fake = Fake::with_script([]);
    fake.json("trust set T1", 0);
    fake.write(INBOX, "- [ ] Mend it (project: gone)\n- [ ] Find one (research)\n- [ ] Find two (research)\n");
    fake.with_fallback(successful_model);
    assert_eq!(column(&fake.json("run", 3)["tasks"], "outcome"), ["blocked"]);
    assert_eq!(column(&fake.json("run", 3)["tasks"], "outcome"), ["blocked", "noted"]);
}

#[test]
fn a_note_needs_a_witness_at_t1_only() {
    let fake = Fake::with_script([]);
    fake.with_fallback(successful_model);
    assert_eq!(fake.json("run 'Find out why' --research", 0)["tasks"][0]["witnesses"], json!([]));

    fake.json("trust set T1", 0);
    fake.lane("Review this note", [say("It cites nothing real.\nVERDICT: REJECT"), say("VERDICT: APPROVE")]);
    let task = &fake.json("run 'Look into the weather' --research --max-cost off", 0)["tasks"][0];
    assert_eq!(column(&task["attempts"][0]["witnesses"], "verdict"), ["reject"]);
    assert_eq!((&task["outcome"], &task["witnesses"][0]["verdict"]), (&json!("noted"), &json!("approve")));
}

#[test]
fn a_lock_of_everything_journals_the_level_that_each_project_had() {
    let fake = at_level("T4");
    fake.json("trust lock", 0);
    let entries = fake.json("trust journal", 0)["entries"].take();
    let locks = entries.as_array().unwrap().iter().filter(|entry| entry["to"] == "T0");
    let mut earlier_levels: Vec<&str> = locks.map(|entry| entry["from"].as_str().unwrap()).collect();
    earlier_levels.sort();
    assert_eq!(earlier_levels, ["T2", "T4"]);
}
