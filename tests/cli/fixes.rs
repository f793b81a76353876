//! Tests that running a `doctor` finding's fix clears that finding and loses no work.

use serde_json::Value;

use crate::{
    doctor::{DEFINE_KEY, PUT_NODE_APP},
    world::World,
};

/// The project's folder. Its name breaks any fix that does not quote paths for the shell.
const FOLDER: &str = "it's a \"$(dir)\" *";

/// Returns the project's `doctor` findings that have this id.
fn findings(world: &World, id: &str) -> Vec<Value> {
    let report = world.run(world.command("chime").args(["doctor", "--json", &format!("./{FOLDER}")])).report(0);
    let all_findings = report["projects"][0]["findings"].as_array().unwrap();
    all_findings.iter().filter(|finding| finding["id"] == id).cloned().collect()
}

fn with_project(script: &str) -> World {
    let world = World::new();
    world.run_script(FOLDER, &format!("{DEFINE_KEY}; {script}"));
    world
}

/// Asserts that each fix succeeds when run from `/`, leaves the working directory alone, and clears its finding.
///
/// Each case is a finding id, a script that raises the finding, and a script that passes if the work survived the fix.
fn assert_cleared(cases: &[(&str, &str, &str)]) {
    for (id, script, verify_script) in cases {
        let world = with_project(script);
        let found = findings(&world, id);
        assert!(!found.is_empty(), "{id} was not raised by: {script}");

        for fix in found.iter().map(|finding| finding["fix"].as_str().unwrap()) {
            let mut shell = world.command("sh");
            shell.envs(std::env::vars().filter(|(name, _)| name.starts_with("RUSTUP_") || name == "CARGO_HOME"));
            let run = world.run(shell.current_dir("/").args(["-c", &format!("{fix} && test \"$PWD\" = /")]));
            assert_eq!(run.code, 0, "{fix}\n{}", run.snapshot());
        }

        assert_eq!(findings(&world, id), Vec::<Value>::new(), "{script}");
        world.run_script(FOLDER, verify_script);
    }
}

#[test]
fn work_tree_fixes_clear_their_findings_and_lose_no_work() {
    assert_cleared(&[
        ("git", "put a.txt", "test -f a.txt"),
        (
            "operation",
            "healthy; two_sides; ! git merge side; put a.txt both; git add a.txt; put a.txt later",
            "git show HEAD:a.txt | grep both; grep later a.txt",
        ),
        ("clean-tree", "healthy; put src/venv/mod.rs", "git show HEAD:src/venv/mod.rs"),
        (
            "clean-tree",
            "healthy; put .env A=1; share; put .env TOKEN=9f8e7d6c5b4a3f2e; key new.pem; git add new.pem",
            "grep 9f8e .env; test -f new.pem; test -z \"$(git log -p | grep -e 9f8e -e MIIE)\"",
        ),
        (
            "clean-tree",
            "healthy; put a.txt staged; git add a.txt; put a.txt later",
            "git show HEAD~:a.txt | grep staged; grep later a.txt",
        ),
        ("clean-tree", "git init -q; put a.txt", "git show HEAD:a.txt"),
        (
            "clean-tree",
            "healthy; key 'new/my key.pem'; put node_modules/a/x; git init -q inner",
            "test -f 'new/my key.pem'; test -z \"$(git ls-files new node_modules inner)\"",
        ),
        (
            "clean-tree",
            "healthy; git -c protocol.file.allow=always submodule -q add \"$remote\" lib; share; put lib/a.txt mine",
            "grep mine lib/a.txt",
        ),
        (
            "operation",
            "healthy; two_sides; ! git merge side; put a.txt both; git add a.txt",
            "git show HEAD:a.txt | grep both",
        ),
        (
            "operation",
            "healthy; two_sides; ! git rebase side; put a.txt both; git add a.txt; put README.md more",
            "grep both a.txt; grep more README.md",
        ),
        ("operation", "healthy; two_sides; ! git cherry-pick side; git checkout -q HEAD a.txt", "grep main a.txt"),
        (
            "stash",
            "healthy; put a.txt 1; git stash -q; put new 2; git stash -qu",
            "for b in $(git branch --list 'stashed/*'); do git stash apply $b; done; grep 1 a.txt; grep 2 new",
        ),
    ]);
}

#[test]
fn branch_fixes_clear_their_findings_and_lose_no_work() {
    let all_is_pushed = "test -z \"$(git log --branches HEAD --not --remotes)\"";
    assert_cleared(&[
        ("sync", "healthy; save", all_is_pushed),
        (
            "sync",
            "healthy; put mine; share; from_elsewhere 'git reset -q --hard HEAD~; put theirs; save; git push -qf'",
            "test -f mine -a -f theirs",
        ),
        (
            "sync",
            "healthy; from_elsewhere 'put theirs; share'; git switch -qc s; save; git switch -q main; git merge -q --no-ff --no-commit s; put in-merge; save",
            "test -f in-merge -a -f theirs",
        ),
        (
            "sync",
            "healthy; from_elsewhere 'put theirs; share'; save; put a.txt staged; git add a.txt; put a.txt later",
            "git show HEAD:a.txt | grep staged; grep later a.txt",
        ),
        (
            "sync",
            "healthy; seq 20 > a.txt; share; from_elsewhere 'seq 21 > a.txt; share'; seq 0 20 > a.txt; save",
            "seq 0 21 | cmp - a.txt",
        ),
        (
            "sync",
            "healthy; git init -q --bare ~/fork; git remote add fork ~/fork; git config remote.pushDefault fork; save Mine",
            "test -z \"$(git log --grep Mine origin/main)\"",
        ),
        ("sync", "healthy; from_elsewhere 'put theirs; share'; put a.txt mine", "test -f theirs; grep mine a.txt"),
        (
            "sync",
            "healthy; from_elsewhere 'put theirs; share'; put ours; save; put a.txt mine",
            "test -f theirs -a -f ours; grep mine a.txt",
        ),
        (
            "sync",
            "healthy; git switch -qc topic origin/main; save Topic",
            "test -z \"$(git log --grep Topic origin/main)\"",
        ),
        (
            "sync",
            "healthy; git switch -qc topic; git push -qu origin topic; save; git push -q origin :topic",
            all_is_pushed,
        ),
        (
            "sync",
            "healthy; git switch -qc topic; git push -qu origin topic; git push -q origin :topic",
            "test -z \"$(git ls-remote origin topic)\"",
        ),
        (
            "unpushed",
            "healthy; for b in '+x' 'a$(b)' v1; do git switch -qc \"$b\" main; save \"$b\"; done; git tag v1; git switch -q main",
            all_is_pushed,
        ),
        ("unpushed", "healthy; git switch -q --detach; save", all_is_pushed),
        ("unpushed", "healthy; git switch -qc topic; save", all_is_pushed),
        (
            "unpushed",
            "healthy; git switch -qc topic; save 1; git push -q origin topic; git commit -q --amend --allow-empty -m 2; git switch -q main",
            "git log --format=%s origin/topic | grep -x 1",
        ),
        ("unpushed", "healthy; git remote set-branches origin main; git switch -qc topic; save", all_is_pushed),
    ]);
}

#[test]
fn file_fixes_clear_their_findings_and_lose_no_work() {
    let two_lockfiles = format!("healthy; {PUT_NODE_APP}; put pnpm-lock.yaml; put package-lock.json; share");
    assert_cleared(&[
        (
            "secrets",
            "healthy; printf x > .gitignore; key 'a [1]*.pem'; put 'a 1.pem'; put ./-/.env TOKEN=9f8e7d6c5b4a3f2e; share",
            "git check-ignore 'a [1]*.pem' x; git ls-files --error-unmatch 'a 1.pem'",
        ),
        ("secrets", "healthy; key \"$(printf 'two\\nlines.pem')\"; share", "test -f two*.pem"),
        (
            "artifacts",
            "healthy; put package.json {}; put dist/a.js; put node_modules/a/b; put Cargo.toml; put target/debug/a; put x/__pycache__/a.pyc; share",
            "test -f dist/a.js; git add -A; test -z \"$(git ls-files dist target x)\"",
        ),
        (
            "artifacts",
            "healthy; put .gitignore node_modules/; ln -s ../cache node_modules; share",
            "test -L node_modules; git check-ignore node_modules",
        ),
        (
            "secrets",
            "healthy; key a.pem; share; echo 1 >> a.pem; git add a.pem; echo 2 >> a.pem",
            "tail -1 a.pem.staged | grep 1; tail -1 a.pem | grep 2; git check-ignore a.pem.staged",
        ),
        ("large-files", "healthy; head -c 6000000 /dev/zero > big.bin; share", "test -f big.bin"),
        (
            "lockfile",
            &format!("healthy; {PUT_NODE_APP}; share; put package-lock.json"),
            "git ls-files --error-unmatch package-lock.json",
        ),
        ("lockfile", &two_lockfiles, "test -f package-lock.json; git ls-files --error-unmatch pnpm-lock.yaml"),
        ("readme", "start; put package.json '{\"description\": \"100% $(sure)\"}'", "grep -F '100% $(sure)' README.md"),
        ("gitignore", "start; put api/Cargo.toml", "git check-ignore api/target"),
        (
            "artifacts",
            "start; put a/__pycache__/a.pyc; put b/__pycache__/b.pyc; save",
            "git check-ignore c/__pycache__/c.pyc",
        ),
        ("artifacts", "start; put pom.xml; put target/classes/A.class; save", "test -f target/classes/A.class"),
        (
            "litter",
            "start; put .DS_Store; put 'a b/.DS_Store'; put .idea/workspace.xml; save",
            "git check-ignore new/.DS_Store; test -f .idea/workspace.xml",
        ),
        ("binaries", "start; cp /bin/sh program; save", "test -x program; git check-ignore program"),
        (
            "data-files",
            "start; put infra/terraform.tfstate; save",
            "git check-ignore infra/terraform.tfstate; test -f infra/terraform.tfstate",
        ),
        ("tracked-ignored", "healthy; put logs/a.log; git add -f logs; save", "test -f logs/a.log"),
        (
            "workflow-risks",
            "healthy; printf 'on: push\\njobs:\\n  a:\\n    steps: [{run: make}]' > .github/workflows/ci.yml; save",
            "grep 'run: make' .github/workflows/ci.yml",
        ),
        ("dependency-updates", &format!("start; {PUT_NODE_APP}"), "grep npm .github/dependabot.yml"),
        ("ci", "start; put Makefile 'lint:\n\tgrep one a.txt'", "grep 'make lint' .github/workflows/check.yml"),
    ]);
}

#[test]
#[ignore = "needs npm, and cargo outside the temporary home"]
fn the_package_manager_writes_a_missing_lockfile() {
    let node = r#"healthy; put package.json '{"private": true, "dependencies": {"a": "file:a"}}'; put a/package.json '{"name": "a", "version": "1.0.0"}'; share"#;
    let package = |name: &str| format!("[package]\nname = \"{name}\"\nedition = \"2021\"");
    let rust = format!(
        "healthy; put Cargo.toml '{}\n[dependencies]\na.path = \"a\"'; put src/main.rs; put a/Cargo.toml '{}'; put a/src/lib.rs; share",
        package("b"),
        package("a")
    );
    assert_cleared(&[("lockfile", node, "test -f package-lock.json"), ("lockfile", &rust, "test -f Cargo.lock")]);
}

#[test]
fn the_fix_names_the_projects_own_package_manager() {
    let cases = [
        (r#"put package.json '{"packageManager": "pnpm@9.0.0", "dependencies": {"a": "1"}}'"#, "pnpm install"),
        (
            "put pyproject.toml '[tool.poetry]\npackage-mode = false\n[tool.poetry.dependencies]\na = \"1\"'",
            "poetry lock",
        ),
        ("put api/go.mod 'require a.example/b v1.0.0'", "go mod tidy"),
        ("put Gemfile 'gem \"rack\"'", "bundle lock"),
    ];
    for (script, command) in cases {
        let world = with_project(script);
        let finding = &findings(&world, "lockfile")[0];
        assert!(finding["fix"].as_str().unwrap().contains(command), "{script}");
    }
}

#[test]
fn a_finding_that_needs_a_decision_has_no_fix_but_suggests_commands() {
    let world = with_project("export GIT_COMMITTER_DATE=2020-01-01T00:00:00Z; start; two_sides; ! git merge side");
    for id in ["staleness", "license", "unpushed", "operation", "clean-tree"] {
        let finding = &findings(&world, id)[0];
        assert!(finding["fix"].is_null(), "{finding}");
        assert!(finding["advice"].as_str().unwrap().contains('`'), "{finding}");
    }
}

#[test]
fn no_fix_overwrites_a_file_starts_a_conflict_or_publishes_a_secret() {
    let upstream_change = "from_elsewhere 'put a.txt theirs; put conf.log; git add -f conf.log; share'";
    let cases = [
        ("sync", format!("{upstream_change}; put conf.log mine"), "conf.log"),
        ("sync", format!("{upstream_change}; put conf.log/mine"), "conf.log"),
        ("sync", "from_elsewhere 'put x.log/y; git add -f x.log; share'; put x.log mine".to_owned(), "x.log"),
        ("sync", format!("{upstream_change}; save; key id_rsa; git add id_rsa"), "id_rsa"),
        (
            "operation",
            "two_sides; ! git rebase side; put a.txt both; git add a.txt; put a.txt later".to_owned(),
            "--patch",
        ),
        ("sync", format!("{upstream_change}; put a.txt mine"), "a.txt"),
        ("sync", format!("{upstream_change}; put a.txt mine; save"), "a.txt"),
        ("sync", "key id_rsa; save; git rm -q id_rsa; save".to_owned(), "id_rsa"),
        ("unpushed", "git switch -qc topic; put keys/a; key keys/id_rsa; save".to_owned(), "keys/id_rsa"),
    ];
    for (id, script, expected_mention) in cases {
        let world = with_project(&format!("healthy; {script}"));
        let finding = &findings(&world, id)[0];
        assert!(finding["fix"].is_null(), "{finding}");
        assert!(finding["advice"].as_str().unwrap().contains(expected_mention), "{finding}");
    }
}
