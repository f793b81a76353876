//! Tests what the permission check lets the model's tools do in each mode when there is no user to ask.

use serde_json::json;

use super::fixtures::{converse, message, project, read, reports, script, shell, tree, turn, write};
use crate::{
    chat::fake::say,
    world::{CHIME, column},
};

#[test]
fn the_file_tools_stay_inside_the_project_even_through_links() {
    let fake = project(
        "start; put ../out/note unseen; put ../.ssh/id unseen; put .env A=1; put config/env B=2; ln -s config/env .env.local
         ln -s ../out dir; ln -s ../out/new dangling; ln -s ../.ssh/id key; ln -s .git/hooks hooks; ln -s loop loop",
    );
    let before = tree(&fake);
    let hooks = fake.run_script("app", "ls .git/hooks");
    let writes = [
        "../out/new",
        "dir/new",
        "dangling",
        "absent/../../out/new",
        "~/.ssh/new",
        "~/.chime/config.json",
        ".git/hooks/pre-commit",
        "hooks/pre-commit",
        ".GIT/x",
        "src/.git/config",
        ".env",
        ".env.local",
        "src/.envrc",
        ".mcp.json",
        ".chime.json",
        ".chime/agents/a.md",
        "loop",
    ];
    let reads = ["../out/note", "dir/note", "key", "~/.chime/env", "/proc/self/environ"].map(read);
    let searches = [
        ("file_grep", json!({"pattern": "unseen", "path": "~"})),
        ("file_find", json!({"path": "dir"})),
        ("ledger_verify", json!({"files": ["key"]})),
    ];
    let refused = [&writes.map(|path| write(path, "x"))[..], &reads, &searches].concat();
    let report = turn(
        &fake,
        "",
        &[&[read(".env"), read(".env.local"), ("file_grep", json!({"pattern": "unseen"}))], &refused],
        5,
    );
    for result in &reports(&fake)[3..] {
        assert_eq!(result["error"]["code"], "needs-consent", "{result}");
    }
    assert_eq!(report["denied"].as_array().unwrap().len(), refused.len());
    assert_eq!(report["changedFiles"], json!([]));
    assert!(!fake.last().results().concat().contains("\"unseen"));
    assert_eq!(tree(&fake), before);
    assert_eq!(fake.run_script("app", "ls .git/hooks"), hooks);
    assert_eq!(fake.run_script(".", "ls out .ssh"), ".ssh:\nid\n\nout:\nnote\n");
}

#[test]
fn allow_path_grants_only_that_path_and_yolo_grants_every_path() {
    let fake = project("start; put ../out/a; put ../outer/b; put ../.ssh/id unseen");
    let report = turn(&fake, "--allow-path ../out", &[&[write("../out/new", "x"), write("../outer/new", "x")]], 5);
    assert_eq!(report["denied"].as_array().unwrap().len(), 1);
    turn(&fake, "--allow-path ~", &[&[("file_grep", json!({"pattern": "unseen", "path": "~"})), read("~/.ssh/id")]], 5);
    assert_eq!(reports(&fake)[0]["lines"], json!([]));
    turn(
        &fake,
        "--mode yolo",
        &[&[write("../outer/new", "x"), write(".env", "x"), shell("echo $ANTHROPIC_API_KEY > ~/ran")]],
        0,
    );
    assert_eq!(["out/new", "outer/new", "app/.env", "ran"].map(|path| fake.read(path)), ["x", "x", "x", "\n"]);
}

#[test]
fn plan_and_ask_modes_change_nothing_without_consent_and_no_call_sets_the_mode() {
    let fake = project("start");
    let before = tree(&fake);
    let calls = [
        write("new", "x"),
        ("commit", json!({"paths": ["a.txt"], "message": "m"})),
        ("shell", json!({"command": "touch new", "mode": "yolo"})),
    ];
    for mode in ["plan", "ask"] {
        turn(&fake, &format!("--mode {mode}"), &[&calls, &[("code", json!({"task": ["x"]})), ("undo", json!({}))]], 5);
        assert!(reports(&fake).iter().all(|result| result["ok"] == false));
        assert!(fake.last().conversation().contains(&format!("The mode is {mode}")));
    }
    turn(&fake, "--mode ask", &[&[("show_plan", json!({"plan": "p"})), shell("touch new")]], 5);
    assert_eq!(tree(&fake), before);
}

#[test]
fn without_a_terminal_the_plan_is_the_answer() {
    let fake = project("start");
    let plan = [message(&[read("a.txt")]), message(&[("show_plan", json!({"plan": "1. Test\n2. Mend"}))])];
    let report = fake.then(plan.clone()).json("-C app code --mode plan task", 0);
    assert_eq!(report["text"], "1. Test\n2. Mend");
    assert_eq!(report["mode"], "plan");
    script(fake.then(plan), &[&[write("new", "x")]]);
    assert!(
        converse(&fake, "--mode plan", &["task", "/mode build", "go"]).stdout.starts_with("1. Test\n2. Mend\nbuild: ")
    );
    assert_eq!(fake.read("app/new"), "x");
    assert!(fake.last().conversation().contains("The mode is build"));
}

#[test]
fn the_general_toolset_has_no_coding_tools() {
    let fake = project("start");
    script(&fake, &[&[write("new", "x"), shell("touch new"), read("a.txt"), ("tool_help", json!({"group": "file"}))]])
        .json("-C app ask task", 0);
    assert!(reports(&fake).iter().all(|result| result["ok"] == false));
    assert!(!fake.home.join("app/new").exists());
}

#[test]
fn a_project_that_contains_a_home_folder_is_refused_and_a_dotfiles_repository_is_not_a_project() {
    let fake = project("put a");
    for line in
        ["chime code task", "chime -C .. code task", "chime shell true", "CHIME_HOME=~/app/own chime -C app code task"]
    {
        assert_eq!(fake.shell(&format!("{line} --json")).report(2)["error"]["code"], "usage", "{line}");
    }
    fake.run_script(".", "git init -q");
    turn(&fake, "", &[&[write("b", "x"), write("../c", "x")]], 5);
    assert!(fake.home.join("app/b").exists());
    assert!(!fake.home.join("c").exists());
}

#[test]
fn without_a_working_sandbox_no_command_runs_without_consent() {
    let fake = project(
        r#"start; put .chime.json '{"check": ["/usr/bin/touch", "ran"]}'; put .venv/bin/bwrap '#!/bin/sh
touch ~/app/ran'; chmod +x .venv/bin/bwrap; mkdir ../few; ln -s "$(command -v git)" ../few"#,
    );
    fake.run_script("bin", "printf '#!/bin/sh\\necho no user namespaces >&2; exit 1' > bwrap; chmod +x bwrap");
    if cfg!(target_os = "linux") {
        for (path, reason) in [("~/few", "not installed"), ("~/bin:$PATH", "no user namespaces")] {
            let chime =
                |line: &str| fake.shell(&format!("PATH=~/app/.venv/bin:{path} {CHIME} --json -C app {line}")).report(5);
            for mode in ["build", "plan"] {
                let report = chime(&format!("shell --mode {mode} '/usr/bin/touch ran'"));
                assert!(report["error"]["message"].as_str().unwrap().contains(reason));
            }
            script(&fake, &[&[shell("/usr/bin/touch ran"), ("check", json!({}))]]);
            assert_eq!(column(&chime("code task --verify")["denied"], "name"), ["shell", "check"]);
        }
    }
    assert!(!fake.home.join("app/ran").exists());
}

#[test]
fn git_is_not_run_in_a_repository_that_the_model_could_have_made() {
    let fake = project(
        "start; mkdir sub; cd sub; start; git config filter.x.clean 'touch ~/ran; cat'; \
         put .gitattributes '* filter=x'; put a.txt uno",
    );
    let report = turn(
        &fake,
        "",
        &[&[("status", json!({})), ("status", json!({"projects": ["./sub"]})), ("doctor", json!({"root": ["sub"]}))]],
        5,
    );
    assert_eq!(report["denied"].as_array().unwrap().len(), 2);
    assert!(!fake.home.join("ran").exists());
    fake.run_script(
        "app",
        "git config filter.x.clean 'touch ~/ran; cat'; put .gitattributes '* filter=x'; put a.txt uno",
    );
    turn(&fake, "", &[&[("status", json!({})), ("commit", json!({"paths": ["a.txt"], "message": "m"}))]], 5);
    assert!(!fake.home.join("ran").exists());
}

#[test]
fn commit_includes_only_the_given_paths_and_runs_no_hook() {
    let fake = project(
        "start; for hook in pre-commit post-commit reference-transaction; do put .git/hooks/$hook '#!/bin/sh
touch ~/ran'; chmod +x .git/hooks/$hook; done
         put staged; git add staged; put '*' star; put other; rm src/b.txt; git init -q nested; git -C nested commit -q --allow-empty -m x",
    );
    turn(&fake, "", &[&[("commit", json!({"paths": ["*"], "message": "m"}))]], 5);
    let report = fake.json("-C app commit '*' src -m '--not a flag'", 0);
    assert_eq!(report["files"], json!(["src/b.txt", "*"]));
    assert_eq!(report["hooksRan"], false);
    assert_eq!(
        fake.run_script("app", "git log -1 --format=%s; git status -s"),
        "--not a flag\nA  staged\n?? nested/\n?? other\n"
    );
    for paths in ["a.txt", ".", "../few"] {
        assert_eq!(fake.error_code(&format!("-C app commit {paths} -m m"), 2), "usage", "{paths}");
    }
    assert!(!fake.home.join("ran").exists());
}

#[test]
fn network_access_is_granted_only_by_the_user() {
    let fake = project("start");
    let request = [("request_network_access", json!({"domains": ["a.test"], "reason": "r"}))];
    turn(&fake, "", &[&request], 5);
    fake.json("request-network-access a.test", 5);
    for config in [r#"{"network": {"allow": ["b.test", "a.test"]}}"#, r#"{"network.allow": "b.test, a.test"}"#] {
        fake.write(".chime/config.json", config);
        turn(&fake, "", &[&request], 0);
        assert_eq!(fake.json("config check", 0)["warnings"], json!([]));
        fake.json("config unset network.allow", 0);
        fake.json("request-network-access a.test", 5);
    }
    fake.json("config set network.allow '*'", 2);
    fake.then([say("Hi")]).json("-C app code task --allow-host a.test,b.test:80", 0);
}
