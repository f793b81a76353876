//! Tests that `run` and `code --verify` judge a change by the project's tests, as well as by its gate.

use serde_json::json;

use super::fixtures::*;
use crate::chat::fake::{Fake, say};

/// Returns a Python project whose gate is a lint that always passes, and whose one test passes.
fn python_project(script: &str) -> Fake {
    let fake = project(&format!(
        "start; put .gitignore __pycache__; put calc.py 'def double(x): return 2 * x'; {}; {script}
         put .chime.json '{{\"check\": [\"true\"], \"test\": [\"python3\", \"-m\", \"unittest\"]}}'; save",
        add_test("double", "calc.double(2) == 4")
    ));
    fake.register(json!([{"name": "app", "path": "app"}]));
    fake
}

fn add_test(name: &str, condition: &str) -> String {
    format!(
        "printf 'import calc, unittest\\nclass T(unittest.TestCase):\\n  def test_{name}(self): assert {condition}\\n' > test_{name}.py"
    )
}

fn add_half(body: &str) -> String {
    format!("echo 'def half(x): return {body}' >> calc.py; {}", add_test("half", "calc.half(4) == 2"))
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_patch_whose_own_test_fails_or_that_breaks_another_is_not_proposed() {
    let fake = python_project("true");
    script_subagent(&fake, "Add half", &[&[shell(&add_half("x"))]], "All tests pass.");
    script_subagent(&fake, "Add half", &[&[shell("echo 'def double(x): return x' > calc.py")]], "Done.");
    let task = propose(&fake, "Add half", &add_half("x // 2"));

    assert_eq!(attempt_summary(&task).matches("check-failed").count(), 2, "{task:#}");
    for (attempt, test) in [(0, "test_half"), (1, "test_double")] {
        assert!(task["attempts"][attempt]["detail"].as_str().unwrap().contains(test), "{task:#}");
    }
    let shown = fake.json("review show P1", 0);
    let tests = &shown["tests"];
    assert_eq!(
        (&tests["result"], &tests["passed"], &tests["failsWithoutChange"]),
        (&json!("passed"), &json!(2), &json!(true))
    );
    assert_eq!(tests["added"].as_array().unwrap().len(), 1);
    assert_eq!((&shown["gate"]["outcome"], &shown["witnesses"][0]["verdict"]), (&json!("pass"), &json!("approve")));
    fake.json(&format!("sessions show {}", shown["witnesses"][0]["session"]), 0);
    assert_eq!(fake.json("trust show --project app", 0)["evidence"]["falseClaims"], 1);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn tests_that_fail_on_head_or_cannot_start_block_nothing_and_the_proposal_says_so() {
    let fake = python_project(&add_test("old", "False"));
    let task = propose(&fake, "Add a comment", &format!("echo '# note' >> calc.py; {}", add_test("idle", "True")));
    assert_eq!(
        (&task["tests"]["result"], &task["tests"]["failsWithoutChange"]),
        (&json!("already-failing"), &json!(false))
    );
    assert!(ledger_entry(&task)["rationale"].as_str().unwrap().contains("failed before this change too"));

    fake.run_script("app", r#"put .chime.json '{"check": ["true"], "test": ["no-such-runner"]}'; save"#);
    let task = propose(&fake, "Add another", "echo '# more' >> calc.py");
    assert_eq!(task["tests"]["result"], "not-run");
    let entry = ledger_entry(&task)["id"].to_string();
    for command in [
        "review",
        "review show P2",
        "briefing",
        "handoff show P2",
        &format!("ledger show {entry}"),
        &format!("tasks show {}", task["id"]),
    ] {
        let text = fake.chime(&format!("{command} --color always")).stdout;
        assert!(text.contains("\x1b[33mNo tests were run"), "{command}: {text:?}");
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn code_with_verify_sends_a_new_failure_back_but_not_an_old_one() {
    let fake = python_project(&add_test("old", "False"));
    fake.then([
        message(&[shell(&add_half("x"))]),
        say("Done"),
        message(&[shell("echo 'def half(x): return x // 2' >> calc.py")]),
        say("Done"),
    ]);
    let report = fake.json("-C app code task --verify", 0);
    assert_eq!((&report["verified"], &report["tests"]["result"]), (&json!(true), &json!("already-failing")));
    assert!(fake.last().conversation().contains("1 new failure with this change: test_half"));

    fake.then([message(&[shell(&add_test("wrong", "False"))]), say("Done"), say("I give up")]);
    assert_eq!(fake.json("-C app code task --verify", 1)["tests"]["result"], "failed");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn code_with_verify_compares_with_head_and_tries_new_tests_there() {
    let fake = python_project("true");
    fake.run_script("app", "put calc.py 'def double(x): return x'");
    fake.then([say("Done"), say("I give up")]);
    assert_eq!(fake.json("-C app code task --verify", 1)["tests"]["broken"].as_array().unwrap().len(), 1);
    fake.then([message(&[shell(&format!("rm test_double.py; {}", add_test("other", "True")))]), say("Done")]);
    assert_eq!(fake.json("-C app code task --verify", 0)["tests"]["removed"].as_array().unwrap().len(), 1);

    for (change, fails) in
        [(add_half("x // 2"), true), (format!("echo >> calc.py; {}", add_test("idle", "True")), false)]
    {
        fake.run_script("app", "git checkout -q .; git clean -fdxq");
        fake.then([message(&[shell(&change)]), say("Done")]);
        assert_eq!(fake.json("-C app code task --verify", 0)["tests"]["failsWithoutChange"], fails);
        assert!(fake.read("app/calc.py").starts_with("def double(x): return 2 * x\n"));
    }
    assert!(fake.home.join(".chime/verify").read_dir().unwrap().all(|entry| !entry.unwrap().path().is_dir()));
}

#[test]
#[ignore = "needs bubblewrap and npm"]
fn failing_tests_block_nothing_where_they_only_stand_in_for_a_gate() {
    let fake = project(
        r#"start; put package.json '{"scripts": {"test": "sh run.sh"}}'; put run.sh 'echo ok 1 a; echo not ok 2 b; exit 1'; save"#,
    );
    let task = propose(&fake, "Make a file", "echo x > x");
    assert_eq!((&task["tests"]["result"], &task["gate"]), (&json!("already-failing"), &json!(null)));

    fake.run_script(
        "app",
        r#"put package.json '{"scripts": {"test": "jest"}, "devDependencies": {"jest": "1"}}'; save"#,
    );
    let task = propose(&fake, "Make another", "echo y > y");
    assert_eq!((&task["tests"]["result"], &task["gate"]), (&json!("not-run"), &json!(null)));
}

#[test]
#[ignore = "needs bubblewrap"]
fn tests_see_the_clone_at_the_checkouts_path_and_can_change_only_the_clone() {
    let fake = project(
        r#"start; put .chime.json '{"check": ["true"], "test": ["sh", "t.sh"]}'
           put t.sh 'set -e; test "$(basename "$(dirname "$(pwd -P)")")" != files; echo x > litter' 'if touch .git/hook; then exit 1; fi'
           save; put private.txt"#,
    );
    let task = propose(&fake, "Make a file", "echo x > x");
    assert_eq!(task["tests"]["result"], "passed", "{task:#}");
    assert_eq!(fake.run_script("app", "git status --short"), "?? private.txt\n");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn inferred_tests_run_in_the_checkouts_venv() {
    let fake = project(
        r#"start; put .gitignore .venv; put pyproject.toml '[project]' 'name = "app"' '[tool.pytest.ini_options]'; put tests/test_a.py
          put .chime.json '{"check": ["true"]}'; save; /usr/bin/python3 -m venv --without-pip .venv
          put $(echo .venv/lib/*/site-packages)/pytest.py 'print("PASSED tests/test_a.py::in_venv")'"#,
    );
    let task = propose(&fake, "Make a file", "echo x > x");
    assert_eq!(task["tests"]["passed"], 1, "{task:#}");
}

#[test]
#[ignore = "needs bubblewrap and npm"]
fn an_old_failure_in_one_package_does_not_hide_a_new_one_in_the_next() {
    let fake = project(
        r#"start; for dir in api web; do put $dir/package.json '{"scripts": {"test": "sh run.sh"}}'; done
          put api/run.sh 'echo ok 1 a; echo not ok 2 old; exit 1'; put web/run.sh 'echo ok 1 page'
          put .chime.json '{"check": ["true"]}'; save"#,
    );
    fake.then([message(&[shell("echo 'echo not ok 1 page; exit 1' > web/run.sh")]), say("Done"), say("I give up")]);
    assert_eq!(fake.json("-C app code task --verify", 1)["tests"]["broken"], json!(["page"]));
}
