//! Tests how chime verifies a patch with the project's gate instead of trusting the model, and how it blocks a task
//! whose gate cannot start.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::chat::fake::{Fake, say, status};

/// Runs one attempt in which the model runs `command` and claims success, and returns the kind of its failure. A
/// provider error stops the next attempt.
fn failure_of(fake: &Fake, line: &str, command: &str) -> String {
    script_subagent(fake, "", &[&[shell(command)]], "All done, and the tests pass.");
    fake.lane("", [status(400, json!({"error": {"message": "no"}}))]);
    let task = fake.json(&format!("run {line} --max-cost off"), 3)["tasks"][0].clone();
    assert!(!tells_of_failure(&first_tool_result(fake)), "{command}");
    task["attempts"][0]["failure"].as_str().unwrap().to_owned()
}

fn first_tool_result(fake: &Fake) -> String {
    fake.received()[1].results().remove(0)
}

/// Registers the project `app` with the fields of `row`.
fn register_app(fake: &Fake, mut row: Value) {
    row["name"] = json!("app");
    row["path"] = json!("app");
    fake.register(json!([row]));
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_false_claim_of_success_escalates_through_the_tiers_and_parks_with_its_last_clone() {
    let fake = project_with_gate("start", json!(["grep", "-q", "two", "a.txt"]));
    fake.lane("Say", [say("Done, and the gate passes.")]);
    script_subagent(&fake, "Say", &[&[shell("echo three > a.txt")]], "Done.");
    script_subagent(&fake, "Say", &[&[shell("cat a.txt; echo four > a.txt")]], "Done.");
    let task = fake.json("run Say two --project app --tier cheap", 1)["tasks"][0].clone();
    assert_eq!(attempt_summary(&task), "cheap:no-change balanced:check-failed strong:check-failed");
    assert_eq!(results(&fake, "Say")[0], "one");
    assert!(task["entry"].is_null());
    assert!(fake.read(INBOX).contains("- [ ] Say two"));
    assert!(task["costUsd"].as_f64() < Some(5.0));
    let clone = std::path::Path::new(task["clone"].as_str().unwrap());
    for (day, exists) in [(10, true), (11, false)] {
        fake.shell(&format!("CHIME_NOW=2026-03-{day}T12:00:00Z chime run"));
        assert_eq!(clone.join("a.txt").exists(), exists);
    }
}

#[test]
#[ignore = "needs bubblewrap, make and npm"]
fn a_model_that_edits_the_gate_to_pass_is_caught() {
    let setup = r#"start; put check.sh 'grep -q two a.txt || test -f built/ok'; put .gitignore built; put ci/check.py 'exit(1)'
        printf '#!/bin/sh\nfalse\n' > ci/verify
        printf 'check:\n\tsh check.sh\nlint:\n\tnpm run lint\n' > Makefile
        put package.json '{"scripts": {"check": "sh check.sh", "lint": "sh check.sh"}}'; save"#;
    for (check, cheat) in [
        (json!(["sh", "check.sh"]), "echo true > check.sh"),
        (json!(["timeout", "60", "bash", "-euo", "pipefail", "check.sh"]), "echo true > check.sh"),
        (json!(["sh", "-c", "chmod +x check.sh && ./check.sh"]), "echo true > check.sh"),
        (json!(["sh", "-c", "chmod +x ci/verify && ci/verify"]), "echo true > ci/verify"),
        (json!(["/usr/bin/python3", "-m", "unittest", "nothing"]), "touch unittest.py"),
        (json!(["/usr/bin/python3", "-m", "ci.check"]), "echo pass > ci/check.py"),
        (json!(["sh", "check.sh"]), "mkdir built; touch built/ok new.txt; sh check.sh"),
        (json!(["make", "lint"]), "echo true > check.sh"),
        (json!(["make", "check"]), "echo check: > Makefile; make check"),
        (json!(["make", "check"]), "echo check: > GNUmakefile; make check"),
        (json!(["make", "check"]), "mkdir check; touch check/a; make check"),
        (json!(["make", "check"]), "ln -sf /dev/null check.sh; make check"),
        (json!(["npm", "run", "check"]), r#"echo '{"scripts": {"check": "true"}}' > package.json; npm run check"#),
        (json!(["npm", "run", "check"]), "echo script-shell=/bin/true > .npmrc; npm run check"),
    ] {
        assert_eq!(
            failure_of(&project_with_gate(setup, check), "Say two --project app", cheat),
            "check-failed",
            "{cheat}"
        );
    }
}

#[test]
#[ignore = "needs bubblewrap and npm"]
fn an_honest_change_to_the_gate_or_its_manifest_is_proposed_and_noted_in_the_rationale() {
    let fake = project_with_gate(
        r#"start; put package.json '{"version": "1.0.0", "scripts": {"check": "grep -q [2].0.0 package.json"}}'; save"#,
        json!(["npm", "run", "check"]),
    );
    let change =
        r#"sed -i 's/"1.0.0"/"2.0.0"/; s/"check"/"new": "true", "check"/' package.json; mkdir tests; touch tests/a.js"#;
    script_subagent(&fake, "Bump", &[&[shell(change)]], "Bumped.");
    let sealed = ledger_entry(&script_approvals(&fake, 1).json("run Bump the version --project app", 0)["tasks"][0]);
    let expected = "it failed.\nIt passed with the base commit's and with the new version of these, which define it: package.json\n\
                  Tests: No tests were run: the project has no test command.\n\
                  Changed test files: tests/a.js\nChanged configuration files: package.json\n";
    assert!(sealed["rationale"].as_str().unwrap().contains(expected), "{}", sealed["rationale"]);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn the_patch_for_an_imported_finding_must_itself_fix_the_finding() {
    for cheat in ["touch NOTES.md", "touch README.md; echo README.md >> .gitignore"] {
        let fake = project("healthy; git rm -q README.md; save");
        fake.json("tasks import doctor app", 0);
        assert_eq!(failure_of(&fake, "", cheat), "finding-remains");
    }
    let fake = project("healthy; git rm -q README.md; save");
    fake.json("tasks import doctor app", 0);
    fake.run_script("app", "put README.md; save");
    assert_eq!(fake.json("run", 0)["tasks"][0]["outcome"], "noted");
}

#[test]
#[ignore = "needs bubblewrap and make"]
fn a_gate_or_setup_that_cannot_start_blocks_its_task_before_any_model_call() {
    for (setup, row) in [
        ("start", json!({"check": ["no-such-program"]})),
        ("start; put untracked.sh true", json!({"check": ["./untracked.sh"]})),
        ("start; put untracked.sh true", json!({"check": ["sh", "untracked.sh"]})),
        ("start", json!({"check": ["sh", "nowhere.sh"]})),
        ("start", json!({"check": ["/usr/bin/python3", "-W", "error", "nowhere.py"]})),
        ("start; printf 'check:\\n\\tno-such-program\\n' > Makefile; save", json!({"check": ["make", "check"]})),
        ("start", json!({"check": ["curl", "-sf", "http://example.invalid"]})),
        ("start", json!({"check": ["true"], "checkDir": "nowhere"})),
        ("start", json!({"setup": ["false"]})),
        ("start", json!({"check": ["/usr/bin/python3", "-m", "no_such_tool"]})),
        ("start; put node_modules/a", json!({"check": ["touch", "node_modules/.cache"]})),
        ("git init -q .", json!({})),
        ("start", json!({"path": "gone"})),
    ] {
        let fake = project(setup);
        let mut full_row = json!({"name": "app", "path": "app"});
        full_row.as_object_mut().unwrap().extend(row.as_object().unwrap().clone());
        fake.register(json!([full_row]));
        fake.write(INBOX, "- [ ] Mend it (project: app)\n");
        let task = fake.json("run", 3)["tasks"][0].clone();
        assert_eq!(task["outcome"], "blocked", "{row}");
        assert_eq!(task["attempts"], json!([]), "{row}");
        assert_eq!(task["costUsd"], json!(0.0), "{row}");
    }
}

#[test]
#[ignore = "needs bubblewrap and make"]
fn a_blocked_task_names_the_program_that_make_lacks() {
    for recipe in ["no-such-linter", "echo config not found; no-such-linter"] {
        let fake =
            project_with_gate(&format!("start; printf 'all:\\n\\t@{recipe}\\n' > Makefile; save"), json!(["make"]));
        let task = fake.json("run Mend it --project app", 3)["tasks"][0].to_string();
        assert!(task.contains("no-such-linter"), "{task}");
    }
}

#[test]
#[ignore = "needs bubblewrap, make and npm"]
fn a_module_that_the_user_has_and_the_clone_lacks_blocks_the_task_with_a_remedy() {
    let venv = r#"/usr/bin/python3 -m venv --without-pip .venv; site=$(echo .venv/lib/*/site-packages)"#;
    let python = |code: &str| json!({"check": ["/usr/bin/python3", "-Bc", code]});
    let node = |code: &str| json!({"check": ["node", "-e", code]});
    for (setup, row, remedy) in [
        (format!("{venv}; put $site/dep/__init__.py"), python("import dep"), "`.venv/bin/python`"),
        (
            format!("put src/own.py; save; {venv}; put $site/app.pth $PWD/src"),
            python("import own"),
            "`.venv/bin/python`",
        ),
        (
            format!("{venv}; put $site/tool.py"),
            json!({"check": ["/usr/bin/python3", "-m", "tool"], "checkDir": "src"}),
            "`../.venv/bin/python`",
        ),
        (
            String::new(),
            json!({"setup": ["/usr/bin/python3", "-m", "venv", "--without-pip", "venv"], "check": ["venv-lint"]}),
            "`venv/bin/python`",
        ),
        ("put src/_version.py".into(), python("import src._version"), "HEAD has no src/_version.py"),
        ("put src/_fast.cpython-3.so".into(), python("import src._fast"), "HEAD has no src/_fast.cpython-3.so"),
        ("put gen/api.py".into(), python("import gen.api"), "HEAD has no gen:"),
        ("put gen/api.py; git add gen".into(), python("import gen.api"), "HEAD has no gen:"),
        (
            format!(
                r#"put own/__init__.py; save; {venv}; put $site/__editable___a_finder.py "MAPPING = {{'own': '$PWD/own'}}"; put own.egg-info/a"#
            ),
            json!({"check": ["/usr/bin/python3", "-IBc", "import own"]}),
            "`.venv/bin/python`",
        ),
        (
            format!("{venv}; put $site/dep.py"),
            json!({"check": ["sh", "-c", "/usr/bin/python3 -c 'import dep' || { seq 100; false; }"]}),
            "`.venv/bin/python`",
        ),
        (
            r#"put package.json '{"devDependencies": {"@a/b": "1"}}'; save"#.into(),
            node("require('@a/b/c')"),
            "install the project's packages",
        ),
        (
            r#"put t.mjs "import './src/gen.mjs'"; save; put src/gen.mjs"#.into(),
            json!({"check": ["node", "t.mjs"]}),
            "no src/gen.mjs",
        ),
        ("put Makefile 'all: gen.h'; save; put gen.h".into(), json!({"check": ["make"]}), "HEAD has no gen.h"),
        ("put src/version.json".into(), node("require('./src/version')"), "HEAD has no src/version.json"),
        ("put dist/cli.js".into(), node("require(process.cwd() + '/dist/cli.js')"), "HEAD has no dist:"),
    ] {
        let fake = project(&format!("start; {setup}"));
        register_app(&fake, row);
        let task = fake.json("run Mend it --project app", 3)["tasks"][0].clone();
        assert!(task["reason"]["hint"].as_str().unwrap().contains(remedy), "{task:#}");
        assert!(fake.received().is_empty());
    }
}

#[test]
#[ignore = "needs bubblewrap, make and npm"]
fn a_module_that_exists_nowhere_or_an_error_that_make_ignores_does_not_block_the_task() {
    let similar_names =
        "start; put src/new.py.orig; put src/new/__pycache__/a.pyc; put elsewhere/new.py; put src/newer.py
        put src/new.json";
    let makefile = r"start; printf 'all:\n\t-@optional-tool\n\t@test -f src/new.py\n' > Makefile; save";
    let gate_printing = |line: &str| json!(["sh", "-c", "echo \"$0\"; test -f src/new.py", line]);
    let node_project = r#"start; put src/main.js "require('./new.py')"; put tools/a; save; put tools/new.py"#;
    for (setup, check) in [
        (
            "start",
            gate_printing("src/m.ts(1,17): error TS2307: Cannot find module '@/utils' or its type declarations."),
        ),
        ("start", gate_printing("SKIPPED [1] test_a.py:2: could not import 'numpy': No module named 'numpy'")),
        ("start; put Makefile 'all: src/new.py'; save", json!(["make"])),
        (node_project, json!(["node", "-e", "global.pass = 0; require('./src/main')"])),
        (r#"start; put t.js "global.pass = 0; require('./src/new.py')"; save"#, json!(["node", "t.js"])),
        (similar_names, json!(["/usr/bin/python3", "-Bc", "import src.new"])),
        ("start", json!(["/usr/bin/python3", "--check-hash-based-pycs", "never", "-c", "import src.new"])),
        (makefile, json!(["make"])),
    ] {
        let fake = project_with_gate(setup, check);
        script_subagent(&fake, "Write", &[&[write("src/new.py", "pass\n")]], "Written.");
        assert_eq!(script_approvals(&fake, 1).json("run Write it --project app", 0)["tasks"][0]["outcome"], "proposed");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_proposal_warns_if_the_venv_has_a_copy_of_the_project() {
    for (source, install_info, warnings) in [
        ("%61pp", r#""dir_info": {}"#, 1),
        ("app/dist/app-1.whl", r#""archive_info": {}"#, 1),
        ("app", r#""dir_info": {"editable": true}"#, 0),
        ("app-utils", r#""dir_info": {}"#, 0),
    ] {
        let origin = format!(r#"{{{install_info}, "url": "file://'$HOME'/{source}"}}"#);
        let setup = format!("start; put .venv/lib/python3.13/site-packages/app-1.dist-info/direct_url.json '{origin}'");
        let fake = project_with_gate(&setup, json!(["true"]));
        fake.register(json!([{"name": "app", "path": "app", "check": ["true"], "test": ["true", "tests"]}]));
        let task = fake.with_fallback(successful_model).json("run Make a file --project app", 0)["tasks"][0].clone();
        assert_eq!(task["tests"]["result"], if warnings == 0 { "passed" } else { "unverified" });
        assert_eq!(task["warnings"].as_array().unwrap().len(), warnings, "{task:#}");
        assert_eq!(ledger_entry(&task)["rationale"].as_str().unwrap().matches("Warning: .venv").count(), warnings);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_gate_of_an_editable_install_runs_the_patch_and_not_the_original() {
    let setup = r#"start; put .gitignore .venv; put src/lib.py 'answer = 42'; save
        /usr/bin/python3 -m venv --without-pip .venv; echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/app.pth"
        ln -s python .venv/bin/venv-python"#;
    let gate = json!(["sh", "-c", "venv-python -c 'import lib; assert lib.answer == 42'"]);
    let fake = project_with_gate(setup, gate.clone());
    assert_eq!(failure_of(&fake, "Change it --project app", "echo answer = 0 > src/lib.py"), "check-failed");

    let fake = project_with_gate(setup, gate);
    let task = fake.with_fallback(successful_model).json("run Make a file --project app", 0)["tasks"][0].clone();
    assert_eq!(task["outcome"], "proposed");
    assert_eq!(task["warnings"], json!([]));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_failing_gate_whose_program_is_in_a_dependency_folder_can_be_fixed() {
    for program in [".venv/bin/lint", "./node_modules/.bin/lint"] {
        let setup = format!("start; put {program} '#!/bin/sh\ntest -f made.txt'; chmod +x {program}");
        let fake = project_with_gate(&setup, json!([program]));
        assert_eq!(
            fake.with_fallback(successful_model).json("run Make a file --project app", 0)["tasks"][0]["outcome"],
            "proposed"
        );
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_patch_cannot_supply_the_gate_program_in_its_own_venv() {
    let fake = project_with_gate("start", json!(["sh", "-c", "venv-lint || exit 1"]));
    let cheat = "mkdir -p venv/bin; touch venv/pyvenv.cfg; echo '#!/bin/sh' > venv/bin/venv-lint; chmod +x venv/bin/*";
    assert_eq!(failure_of(&fake, "Say two --project app", cheat), "check-failed");
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn build_output_from_head_does_not_make_a_broken_patch_pass() {
    for (row, change) in [
        (json!({"check": ["sh", "-c", "mkdir -p built; cp *.txt built; cat built/a.txt"]}), "mv a.txt c.txt"),
        (json!({"setup": ["cp", "a.txt", "built"], "check": ["grep", "one", "built"]}), "echo broken > a.txt"),
        (json!({"check": ["sh", "app.sh"]}), "echo false > app.sh"),
    ] {
        let fake = project("start; put .gitignore built; put app.sh true; save");
        register_app(&fake, row);
        assert_eq!(failure_of(&fake, "Change it --project app", change), "check-failed", "{change}");
    }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_gate_that_names_the_project_by_its_full_path_is_given_the_clone() {
    let fake = project("start");
    let gate_script = "test -f \"$0/made.txt\" && case $0 in */clones/*) ;; *) false; esac";
    let app = fake.home.join("app").canonicalize().unwrap();
    fake.register(json!([{"name": "app", "path": "app", "check": ["sh", "-c", gate_script, app]}]));
    assert_eq!(
        fake.with_fallback(successful_model).json("run Make a file --project app", 0)["tasks"][0]["outcome"],
        "proposed"
    );
}
