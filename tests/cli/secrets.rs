//! Tests where the doctor finds credentials: in tracked files, in the history and in what is staged.

use serde_json::{Value, json};

use crate::world::{World, column};

/// A script that sets `$random` to random-looking text, and `$aws` and `$stripe` to tokens. They are assembled at run
/// time, so that secret scanners do not flag this file.
const TOKENS: &str = r#"random=$(echo R7xQ2mK9vLp4 Wd8sZt3NcB6y | tr -d ' '); aws=AKIA$(echo Q7X2M4N6 P3R5T2V3 | tr -d ' '); stripe=sk_live_$random"#;

fn project(script: &str) -> World {
    World::with_app(&format!("{TOKENS}; healthy; {script}"))
}

/// Returns each finding about credentials as "ID PATH:LINE", and checks that no format shows a value.
fn leaks(world: &World, flags: &str, code: i32) -> Vec<String> {
    let line = format!("doctor app --only secrets,credentials {flags}");
    for format in ["", "--json", "--format sarif", "--format markdown"] {
        let run = world.chime(&format!("{line} {format}"));
        assert!(!run.snapshot().contains("vLp4") && !run.snapshot().contains("M4N6"), "{}", run.snapshot());
    }
    let describe = |found: &Value| format!("{} {}:{}", found["id"], found["path"], found["line"]).replace('"', "");
    world.only_project(&line, code)["findings"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn each_file_of_credentials_is_a_secret_with_a_fix() {
    let files = [
        (".aws/credentials", "aws_secret_access_key = $random"),
        (".git-credentials", "https://me:$random@git.corp.net"),
        (".netrc", "machine corp.net login me password $random"),
        (".npmrc", "//corp.net/:_authToken=$random"),
        (".pgpass", "db:5432:app:me:$random"),
        (".pypirc", "password = $random"),
        ("config/master.key", "$random"),
        ("credentials.json", r#"{\"api_key\": \"$random\"}"#),
        ("secrets.yml", "db_password: $random"),
        ("terraform.tfstate", r#"{\"password\": \"$random\"}"#),
        ("terraform.tfvars", r#"db_password = \"$random\""#),
    ];
    let puts: Vec<String> = files.iter().map(|(path, text)| format!("put {path} \"{text}\"")).collect();
    let world = project(&format!("{}; share", puts.join("; ")));
    assert_eq!(leaks(&world, "", 0), files.map(|(path, _)| format!("secrets {path}:1")));
    assert_eq!(column(&world.only_project("doctor app --only secrets", 0)["findings"], "fix").len(), files.len());
}

#[test]
fn a_token_is_a_secret_in_any_text_and_a_password_is_a_note() {
    let world = project(
        r#"put pay.js "// Pay
pay('$stripe')"; put README.md "Use $aws."; put settings.py "SECRET_KEY = '$random'"
        put src/main/java/com/example/demo/App.java "String key = \"$stripe\";"
        printf 'a\r\n%s\r\n' $aws | iconv -t UTF-16 > notes.txt
        (seq 900000; echo $aws; seq 900000) > big.csv; share"#,
    );
    let expected = [
        "secrets README.md:1",
        "secrets big.csv:900001",
        "secrets notes.txt:2",
        "secrets pay.js:2",
        "secrets src/main/java/com/example/demo/App.java:1",
        "credentials settings.py:1",
    ];
    assert_eq!(leaks(&world, "", 0), expected);
}

#[test]
fn examples_placeholders_test_data_and_marked_lines_are_spared() {
    let world = project(
        r##"put a.js "key('AKIA""IOSFODNN7EXAMPLE', 'sk_live_xxxxxxxxxxxxxxxxxxxxxxxx')"
        put tests/a.js $stripe; put a_test.go $aws; put .env.example "API_KEY=$random"; put docs/a.md "password: $random"
        put b.js "$aws // chime:allow
$aws // gitleaks:allow
$aws # pragma: allowlist secret"
        put lib.rs "#[cfg(test)]
mod tests {
    const KEY: &str = \"$stripe\";
}"
        put config/secrets.yml "test:
  secret_key_base: $random"; share"##,
    );
    assert_eq!(leaks(&world, "", 0), [""; 0]);
}

#[test]
fn what_git_stores_is_judged_and_the_cache_follows_it() {
    let world = project("put a.js $aws; share; put a.js clean; put b.js $stripe");
    assert_eq!(leaks(&world, "", 0), ["secrets a.js:1"]);
    world.run_script("app", "git add a.js b.js");
    assert_eq!(leaks(&world, "", 0), ["secrets b.js:1"]);

    assert_eq!(world.shell("grep -r vLp4 .chime").code, 1);
    world.run_script(".", "for file in .chime/cache/doctor/*/*; do echo damaged >> $file; done");
    assert_eq!(leaks(&world, "", 0), ["secrets b.js:1"]);
    world.run_script(".", "rm -r .chime/cache; touch .chime/cache");
    assert_eq!(leaks(&world, "", 0), ["secrets b.js:1"]);
}

#[test]
fn a_token_in_a_remotes_url_is_a_note() {
    let world = project(
        "git remote add work https://$random@git.corp.net/app; git remote add fork https://me@git.corp.net/app",
    );
    let line = world.read("app/.git/config").lines().position(|line| line.contains("vLp4")).unwrap() + 1;
    assert_eq!(leaks(&world, "", 0), [format!("credentials .git/config:{line}")]);
    assert_eq!(leaks(&world, "--ci", 0), [""; 0]);
}

#[test]
fn the_history_names_the_first_commit_and_whether_it_was_pushed() {
    let world = project(
        r#"put old.js $aws; share; git tag first; echo more >> old.js; share; git rm -q old.js; share
        git switch -qc side; put .env "DB_PASSWORD=$random"; put tests/a.js $stripe; save; git tag second
        git switch -q main; git branch -qD side; echo $stripe | git hash-object -w --stdin"#,
    );
    assert_eq!(leaks(&world, "", 0), [""; 0]);
    assert_eq!(leaks(&world, "--history", 1), ["secrets-history .env:1", "secrets-history old.js:1"]);

    let report = world.json("doctor app --history", 1);
    let project = &report["projects"][0];
    assert_eq!(project["score"], 100);
    let commits = world.run_script("app", "git rev-parse second first");
    assert_eq!(column(&project["findings"], "commit"), commits.lines().collect::<Vec<_>>());
    assert_eq!([&project["findings"][0]["pushed"], &project["findings"][1]["pushed"]], [false, true]);

    world.write("baseline.json", report.to_string());
    world.json("doctor app --history --baseline baseline.json", 0);
    world.run_script(".", "git clone -q --bare app bare.git");
    world.json("doctor ./bare.git --history", 1);
}

#[test]
fn a_secret_that_only_a_merge_a_stash_or_a_tagged_blob_has_is_in_the_history() {
    let world = project(
        "two_sides; ! git merge side; put a.txt $aws; save; put a.txt clean; save
        put LICENSE $stripe; git stash -q; put LICENSE later; git stash -q; git tag blob $(echo key $aws | git hash-object -w --stdin)",
    );
    let expected = ["secrets-history LICENSE:1", "secrets-history a.txt:1", "secrets-history refs/tags/blob:1"];
    assert_eq!(leaks(&world, "--history", 1), expected);
}

#[test]
fn a_shallow_clone_is_never_called_clean() {
    let world = project("put a.js $aws; share; git rm -q a.js; share; git clone -q --depth 1 file://$PWD ../shallow");
    let report = world.json("doctor ./shallow --history", 3);
    assert!(report["projects"][0]["notChecked"][0].to_string().contains("--unshallow"));
}

#[test]
fn staged_judges_only_what_the_commit_adds() {
    let world = project(
        "put old.js $aws; put untouched.js $aws; share; echo more >> old.js; git add old.js; put loose.js $stripe",
    );
    assert_eq!(leaks(&world, "--staged", 0), [""; 0]);
    assert_eq!(world.chime("doctor app --staged").stdout, "app  what is staged\nNo findings.\n");
    world.run_script("app", "git mv untouched.js moved.js; git add loose.js; put loose.js clean");
    assert_eq!(leaks(&world, "--staged", 1), ["secrets loose.js:1"]);
    assert_eq!(world.json("doctor app --staged", 1)["failures"][0]["ids"], json!(["secrets"]));
}

#[test]
fn a_hook_sees_the_temporary_index_of_commit_all() {
    let world = project(
        "put .git/hooks/pre-commit '#!/bin/sh\nexec chime doctor --staged'; chmod +x .git/hooks/pre-commit; put a.txt $aws",
    );
    assert_eq!(world.shell("cd app; git commit -qam Leak").code, 1);
    assert_eq!(world.shell("cd app; git commit -qm Leak a.txt").code, 1);
    assert_eq!(world.shell("cd app; echo fine > a.txt; git commit -qam Fine").code, 0);
}

#[test]
fn a_baseline_fails_on_a_second_secret_in_the_same_file() {
    let world = project("put a.js $aws; share");
    world.write("baseline.json", world.json("doctor app", 0).to_string());
    world.run_script("app", &format!("{TOKENS}; put a.js \"moved\n$aws\"; share"));
    world.json("doctor app --baseline baseline.json", 0);
    world.run_script("app", &format!("{TOKENS}; echo $stripe >> a.js; share"));
    world.json("doctor app --baseline baseline.json", 1);
}

#[test]
fn the_guard_on_a_push_heeds_the_same_tokens_and_markers() {
    let fix_after =
        |script: &str| project(script).only_project("doctor app --only sync", 0)["findings"][0]["fix"].take();
    assert!(
        fix_after("put tests/a.js dop_v1_$(git hash-object a.txt)$(git hash-object LICENSE | cut -c-24); save")
            .is_null()
    );
    assert!(fix_after("put a.js \"$aws // chime:allow\"; save").is_string());
}
