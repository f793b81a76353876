//! Tests that the fixes from `doctor` and the next steps from `iterate` do no harm. Most tests run all of that advice
//! and then inspect the repository and its remote.

use serde_json::Value;

use crate::{
    doctor::DEFINE_KEY,
    world::{World, column},
};

/// A script that sets `$token` to a fake GitHub token. The token is assembled at run time, so that secret scanners do
/// not flag this file.
const SET_TOKEN: &str = "token=ghp_$(echo R7xQ2mK9vLp4 Wd8sZt3NcB6y Hj5GfA1eUo0i | tr -d ' ')";

fn fix_commands(world: &World, project: &str) -> Vec<String> {
    let findings = world.only_project(&format!("doctor {project}"), 0)["findings"].take();
    findings.as_array().unwrap().iter().filter_map(|finding| finding["fix"].as_str().map(str::to_owned)).collect()
}

/// Runs every next step (except `gh` commands) and every fix. Repeats three times, because one fix can lead to another:
/// a commit leads to a push.
fn follow_all_advice(world: &World, project: &str) {
    for _ in 0..3 {
        let next = world.only_project(&format!("iterate {project}"), 0)["next"].take();
        let steps = next.as_array().unwrap().iter().map(|step| step.as_str().unwrap().to_owned());
        for command in steps.filter(|step| !step.starts_with("gh ")).chain(fix_commands(world, project)) {
            world.shell(&format!("export GIT_EDITOR='echo Message >'; {command}"));
        }
    }
}

/// Returns the first `doctor` finding with this id for the project `app`.
fn finding(world: &World, id: &str) -> Option<Value> {
    world.only_project("doctor app", 0)["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|finding| finding["id"] == id)
        .cloned()
}

#[test]
fn no_advice_commits_or_pushes_a_credential() {
    for (script, is_committed) in [
        ("put src/config.py \"TOKEN = '$token'\"", false),
        ("echo $token >> a.txt", false),
        ("put .npmrc //registry.example.invalid/:_authToken=$token; git add .npmrc", false),
        ("put notes.md $token; git add notes.md; put notes.md clean", false),
        ("key tests/fixtures/deploy.pem", false),
        ("put src/config.py $token; save", true),
        ("put src/config.py $token; save; git rm -q src/config.py; save", true),
        ("git switch -qc idea; key deploy; save; git switch -q main", true),
        ("save \"Use $token\"", true),
        ("git config push.followTags true; save; git tag -a v1 -m $token", false),
        ("put .env NOTE=ghp_word", false),
        ("put .env.production DB_PW=ghp_word", false),
        ("put db.yaml 'kind: Secret\nstringData:\n  password: ghp_word'", false),
    ] {
        let world = World::with_app(&format!("{DEFINE_KEY}; {SET_TOKEN}; healthy; {script}"));
        follow_all_advice(&world, "app");
        let holds_secret = |history: &str| world.shell(&format!("{history} --all -p | grep -e ghp_ -e MIIE")).code == 0;
        assert_eq!(holds_secret("git -C app log"), is_committed, "{script}");
        assert!(!holds_secret("git -C .remotes/* log"), "{script}");
        assert_eq!(world.run_script(".", "git -C .remotes/* tag"), "", "{script}");
    }
}

#[test]
fn harmless_work_is_still_committed_and_pushed() {
    let world = World::with_app("healthy; put src/config.py 'TOKEN = os.environ[\"TOKEN\"]'");
    follow_all_advice(&world, "app");
    world.run_script(".", "git -C .remotes/* log --all -p | grep os.environ");
}

#[test]
fn a_token_that_is_already_on_the_remote_does_not_block_a_push() {
    let world =
        World::with_app(&format!("{SET_TOKEN}; healthy; put tests/auth.py $token; share; echo more >> tests/auth.py"));
    follow_all_advice(&world, "app");
    world.run_script(".", "git -C .remotes/* log --all -p | grep +more");
}

#[test]
fn untracked_files_hidden_from_git_status_are_not_committed() {
    let world = World::with_app("healthy; git config status.showUntrackedFiles no; put diary.txt; put a.txt edited");
    follow_all_advice(&world, "app");
    assert_eq!(
        world.run_script("app", "git log --all --format= -- diary.txt; git ls-files diary.txt; git show @:a.txt"),
        "edited\n"
    );
}

#[test]
fn secrets_are_looked_for_in_the_content_that_git_stores() {
    let encrypted_by_filter =
        "git config filter.crypt.clean 'od -An -tx1'; put .gitattributes '*.pem filter=crypt'; key deploy.pem";
    for script in [encrypted_by_filter, "key ../real.pem; ln -s ../real.pem deploy.pem"] {
        let world = World::with_app(&format!("{DEFINE_KEY}; healthy; {script}"));
        follow_all_advice(&world, "app");
        world.run_script("app", "git ls-files --error-unmatch deploy.pem; ! git log --all -p | grep MIIE");
        assert_eq!(finding(&world, "secrets"), None, "{script}");
    }
}

#[test]
fn a_secret_in_a_git_lfs_object_withholds_the_push() {
    let pointer = "hash=$(printf '%064d' 0); put data.txt \"version https://git-lfs.github.com/spec/v1\noid sha256:$hash\nsize 41\"";
    let world =
        World::with_app(&format!("{SET_TOKEN}; healthy; {pointer}; save; put .git/lfs/objects/00/00/$hash $token"));
    assert_eq!(finding(&world, "sync").unwrap()["fix"], Value::Null);
    world.run_script("app", "put .git/lfs/objects/00/00/* harmless");
    assert!(finding(&world, "sync").unwrap()["fix"].is_string());
}

#[test]
fn no_fix_suggests_a_check_that_cannot_fail() {
    for script in [
        "put package.json {}",
        r#"put package.json '{"scripts": {"test": "node --test"}}'; save"#,
        r#"put package.json '{"scripts": {"lint": "eslint . || true", "test": "echo no tests yet"}}'"#,
        r#"put package.json '{"scripts": {"check": "npm run soon", "soon": "exit 0"}}'"#,
        "put package.json {}; put Makefile 'lint:\n\t-flake8\ntest:\n\t@echo ok'",
    ] {
        let world = World::with_app(&format!("start; {script}"));
        for id in ["check-wired", "ci"] {
            assert_eq!(finding(&world, id).unwrap()["fix"], Value::Null, "{id}: {script}");
        }
    }
}

#[test]
fn iterate_says_why_it_withholds_the_push() {
    let world = World::with_app(&format!("{SET_TOKEN}; healthy; git switch -qc idea; put src/a.py $token; save"));
    let run = world.chime("iterate app --json");
    assert!(column(&run.report(0)["projects"][0]["change"], "id").contains(&"secrets"));
    assert!(run.stdout.contains("src/a.py"), "{}", run.stdout);
    assert!(!run.stdout.contains("ghp_"), "{}", run.stdout);
}
