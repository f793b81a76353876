//! Tests what other projects use to run chime: the GitHub action's scripts, and the hook for pre-commit.

use serde_json::Value;

use crate::world::{CHIME, Run, SeededRng, World};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const FOLDER: &str = concat!(env!("CARGO_PKG_NAME"), "-x86_64-unknown-linux-gnu");

/// Returns a shell command that writes a file with a token, which is made here so that no scanner finds it.
pub fn add_secret() -> String {
    let (mut random, letters) = (SeededRng(1), ('a'..='z').chain('A'..='Z').chain('0'..='9').collect::<Vec<_>>());
    format!("put .env STRIPE_KEY=sk_live_{}", (0..24).map(|_| random.pick(&letters)).collect::<String>())
}

/// Returns a home with a project, and with a release whose archive is laid out as dist's are.
fn with_release(project_script: &str) -> World {
    let world = World::with_app(project_script);
    world.run_script(
        "release",
        &format!(
            r#"put {FOLDER}/chime '#!/bin/sh' 'exec "{CHIME}" "$@"'; chmod +x {FOLDER}/chime
            tar -czf {FOLDER}.tar.gz {FOLDER}; sha256sum -b {FOLDER}.tar.gz > {FOLDER}.tar.gz.sha256
            mkdir ../runner; : > ../runner/path"#
        ),
    );
    world
}

/// Runs the action's two steps as a runner would, with these inputs and with no other chime on `PATH`.
fn run_action(world: &World, inputs: &str) -> Run {
    world.shell(&format!(
        r#"cd app; export RUNNER_OS=Linux RUNNER_ARCH=X64 RUNNER_TEMP=~/runner GITHUB_PATH=~/runner/path
        export GITHUB_OUTPUT=~/runner/output GITHUB_STEP_SUMMARY=~/runner/summary INPUT_DOWNLOAD_URL=file://$HOME/release
        export PATH=${{PATH#*:*:}} {inputs}; action='{CHECKOUT}/.github/actions/doctor'
        "$action/install.sh" && PATH=$(tail -n 1 "$GITHUB_PATH"):$PATH "$action/doctor.sh""#
    ))
}

#[test]
#[ignore = "needs curl and bash"]
fn the_action_leaves_sarif_and_a_summary_even_when_it_fails_the_job() {
    let world = with_release(&format!("healthy; {}; save", add_secret()));
    run_action(&world, "INPUT_FAIL_ON=fail").assert().code(1);

    let sarif = std::fs::read(world.read("runner/output").trim().strip_prefix("sarif=").unwrap()).unwrap();
    let sarif: Value = serde_json::from_slice(&sarif).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "secrets");
    assert!(world.read("runner/summary").contains("secrets"));

    world.run_script("clean", "healthy; chime doctor --ci --json > ../clean.json");
    run_action(&world, "INPUT_FAIL_ON=never INPUT_BASELINE=../clean.json").assert().success();
    run_action(&world, "INPUT_FAIL_ON=never INPUT_MIN_SCORE=95").assert().code(1);
    world.chime("doctor ./app --ci --json > 'old report.json'");
    run_action(&world, "INPUT_FAIL_ON=fail INPUT_BASELINE='../old report.json'").assert().success();
    let wrong_path = run_action(&world, "INPUT_PATH='$(touch ran) --fix'");
    wrong_path.assert().code(3);
    assert!(wrong_path.stdout.contains("app/$(touch ran) --fix"), "{}", wrong_path.stdout);
    assert!(!world.home.join("app/ran").exists());
}

#[test]
#[ignore = "needs curl and bash"]
fn the_action_installs_nothing_that_it_cannot_check() {
    let world = with_release("healthy");
    let refusal = |inputs: &str| {
        let run = run_action(&world, inputs);
        run.assert().code(1);
        assert_eq!(world.read("runner/path"), "");
        run.stderr
    };
    assert!(refusal(&format!("INPUT_SHA256={:064}", 0)).contains("nothing was installed"));
    assert!(refusal("RUNNER_OS=Windows").contains("no archive for Windows"));
    assert!(refusal("RUNNER_ARCH=ARM64").contains("cannot download"));
    world.run_script("release", &format!("echo more >> {FOLDER}.tar.gz"));
    assert!(refusal("").contains("nothing was installed"));
    world.run_script("release", &format!(": > {FOLDER}.tar.gz.sha256"));
    assert!(refusal("").contains("nothing was installed"));
}

#[test]
#[ignore = "needs pre-commit from .ci/peers"]
fn pre_commit_stops_a_commit_that_adds_a_secret() {
    let world = World::new();
    world.run_script("hooks", &format!("start; cp '{CHECKOUT}/.pre-commit-hooks.yaml' .; save; git tag v1"));
    world.run_script(
        "app",
        &format!(
            r#"start; put .pre-commit-config.yaml "repos: [{{repo: $HOME/hooks, rev: v1, hooks: [{{id: chime-doctor}}]}}]"
            '{CHECKOUT}/target/python/bin/pre-commit' install; save 'Add the hook'
            {}; git add .env"#,
            add_secret()
        ),
    );
    let commit = world.shell("cd app; git commit -m 'Add a key'");
    commit.assert().code(1);
    assert!(commit.stderr.contains(".env is staged"), "{}", commit.stderr);
}
