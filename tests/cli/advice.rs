//! No fix and no next step does harm. Each test runs them all, and then looks at what came of it.

use serde_json::Value;

use crate::{
    doctor::KEY,
    world::{World, column},
};

/// The token is put together at run time, so that no scanner takes this file for a leak.
const TOKEN: &str = "token=ghp_$(echo R7xQ2mK9vLp4 Wd8sZt3NcB6y Hj5GfA1eUo0i | tr -d ' ')";

fn fixes(world: &World, project: &str) -> Vec<String> {
    let findings = world.only(&format!("doctor {project}"), 0)["findings"].take();
    findings.as_array().unwrap().iter().filter_map(|finding| finding["fix"].as_str().map(str::to_owned)).collect()
}

/// One fix can bring on the next, as a commit does a push.
fn follow_all_advice(world: &World, project: &str) {
    for _ in 0..3 {
        let next = world.only(&format!("iterate {project}"), 0)["next"].take();
        let steps = next.as_array().unwrap().iter().map(|step| step.as_str().unwrap().to_owned());
        for command in steps.filter(|step| !step.starts_with("gh ")).chain(fixes(world, project)) {
            world.shell(&format!("export GIT_EDITOR='echo Message >'; {command}"));
        }
    }
}

fn finding(world: &World, id: &str) -> Option<Value> {
    world.only("doctor app", 0)["findings"].as_array().unwrap().iter().find(|finding| finding["id"] == id).cloned()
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
        let world = World::with_app(&format!("{KEY}; {TOKEN}; healthy; {script}"));
        follow_all_advice(&world, "app");
        let holds_secret = |history: &str| world.shell(&format!("{history} --all -p | grep -e ghp_ -e MIIE")).code == 0;
        assert_eq!(holds_secret("git -C app log"), is_committed, "{script}");
        assert!(!holds_secret("git -C .remotes/* log"), "{script}");
        assert_eq!(world.sh(".", "git -C .remotes/* tag"), "", "{script}");
    }
}

#[test]
fn harmless_work_is_still_committed_and_pushed() {
    let world = World::with_app("healthy; put src/config.py 'TOKEN = os.environ[\"TOKEN\"]'");
    follow_all_advice(&world, "app");
    world.sh(".", "git -C .remotes/* log --all -p | grep os.environ");
}

#[test]
fn a_sample_token_that_the_remote_already_has_holds_nothing_back() {
    let world =
        World::with_app(&format!("{TOKEN}; healthy; put tests/auth.py $token; share; echo more >> tests/auth.py"));
    follow_all_advice(&world, "app");
    world.sh(".", "git -C .remotes/* log --all -p | grep +more");
}

#[test]
fn files_that_the_person_hides_from_git_status_are_not_swept_in() {
    let world = World::with_app("healthy; git config status.showUntrackedFiles no; put diary.txt; put a.txt edited");
    follow_all_advice(&world, "app");
    assert_eq!(
        world.sh("app", "git log --all --format= -- diary.txt; git ls-files diary.txt; git show @:a.txt"),
        "edited\n"
    );
}

#[test]
fn a_file_is_judged_as_git_stores_it() {
    let cipher = "git config filter.crypt.clean 'od -An -tx1'; put .gitattributes '*.pem filter=crypt'; key deploy.pem";
    for script in [cipher, "key ../real.pem; ln -s ../real.pem deploy.pem"] {
        let world = World::with_app(&format!("{KEY}; healthy; {script}"));
        follow_all_advice(&world, "app");
        world.sh("app", "git ls-files --error-unmatch deploy.pem; ! git log --all -p | grep MIIE");
        assert_eq!(finding(&world, "secrets"), None, "{script}");
    }
}

#[test]
fn a_file_in_git_lfs_is_judged_by_what_a_push_would_send() {
    let pointer = "hash=$(printf '%064d' 0); put data.txt \"version https://git-lfs.github.com/spec/v1\noid sha256:$hash\nsize 41\"";
    let world = World::with_app(&format!("{TOKEN}; healthy; {pointer}; save; put .git/lfs/objects/00/00/$hash $token"));
    assert_eq!(finding(&world, "sync").unwrap()["fix"], Value::Null);
    world.sh("app", "put .git/lfs/objects/00/00/* harmless");
    assert!(finding(&world, "sync").unwrap()["fix"].is_string());
}

#[test]
fn no_gate_is_offered_that_cannot_fail() {
    for script in [
        "true",
        r#"put package.json '{"scripts": {"test": "node --test"}}'; save"#,
        r#"put package.json '{"scripts": {"lint": "eslint . || true", "test": "echo no tests yet"}}'"#,
        r#"put package.json '{"scripts": {"check": "npm run soon", "soon": "exit 0"}}'"#,
        "put Makefile 'lint:\n\t-flake8\ntest:\n\t@echo ok'",
    ] {
        let world = World::with_app(&format!("start; {script}"));
        for id in ["check-wired", "ci"] {
            assert_eq!(finding(&world, id).unwrap()["fix"], Value::Null, "{id}: {script}");
        }
    }
}

#[test]
fn iterate_says_why_it_withholds_the_push() {
    let world = World::with_app(&format!("{TOKEN}; healthy; git switch -qc idea; put src/a.py $token; save"));
    let run = world.chime("iterate app --json");
    assert!(column(&run.report(0)["projects"][0]["change"], "id").contains(&"secrets"));
    assert!(run.stdout.contains("src/a.py") && !run.stdout.contains("ghp_"), "{}", run.stdout);
}
