use serde_json::{Value, json};

use crate::world::{World, column, until};

fn with_gate(script: &str) -> World {
    let world = World::with_app("start");
    world.register(json!([{"name": "app", "path": "app", "check": ["sh", "-c", script], "checkDir": "src", "fullGate": "make all", "doctor": ["true"]}]));
    world
}

#[test]
fn a_failure_gives_the_exit_code_and_the_last_twenty_lines() {
    let world = with_gate("seq 100000; basename \"$PWD\" >&2; printf '\\033[31mred\\033[0m\\n'; exit 7");
    let row = world.only("check app", 1);
    assert_eq!(
        [&row["result"], &row["exitCode"], &row["source"], &row["fullGate"]],
        [&json!("fail"), &json!(7), &json!("registry"), &json!("make all")]
    );
    assert_eq!(row["tail"].as_array().unwrap()[17..], [json!("100000"), json!("src"), json!("red")]);
    assert_eq!(world.only("check app --doctor", 0)["result"], "pass");
}

#[test]
fn a_timeout_kills_the_whole_group() {
    let world = with_gate("trap '' TERM; sleep 600 & echo $! > pid; wait");
    assert_eq!(world.only("check app --timeout 2s", 1)["result"], "timeout");
    world.await_end_of("app/src/pid");
}

#[test]
fn an_interrupt_kills_the_gate_and_exits_130() {
    let world = with_gate("sleep 600 & echo $! > pid; touch ready; wait");
    let chime = world.command("chime").args(["check", "app"]).stderr(std::process::Stdio::null()).spawn().unwrap();
    until(|| world.home.join("app/src/ready").exists());
    world.sh(".", &format!("kill -INT {}", chime.id()));
    assert_eq!(chime.wait_with_output().unwrap().status.code(), Some(130));
    world.await_end_of("app/src/pid");
}

#[test]
fn nohup_protects_it_from_a_hang_up() {
    with_gate("kill -HUP $PPID; sleep 0.2").shell("nohup chime check app --json").report(0);
}

#[test]
fn a_gate_gets_no_model_key_and_no_stdin() {
    let world = with_gate("test -z \"$ANTHROPIC_API_KEY$(cat)\"");
    world.shell("echo typed | ANTHROPIC_API_KEY=k chime check app --json").report(0);
}

#[test]
fn a_discovered_project_runs_only_with_infer() {
    let world = World::with_app("start; put .chime.json '{\"check\": [\"touch\", \"ran\"]}'");
    assert_eq!(world.only("check --root .", 2)["result"], "skipped");
    assert_eq!(world.only("check --root . --infer --dry-run", 0)["command"], json!(["touch", "ran"]));
    assert!(!world.home.join("app/ran").exists());
    assert_eq!(world.only("check --root . --infer", 0)["result"], "pass");
    assert!(world.home.join("app/ran").exists());
}

#[test]
fn jobs_run_side_by_side_or_in_turn() {
    let world = World::with_app("start");
    let row = |name: &str, script: &str| json!({"name": name, "path": "app", "check": ["sh", "-c", script]});
    world.register(json!([
        row("a", "touch a; until test -e b; do sleep 0.01; done"),
        row("b", "touch b; until test -e a; do sleep 0.01; done")
    ]));
    assert_eq!(column(&world.json("check --all --jobs 2", 0)["projects"], "result"), ["pass", "pass"]);
    world.register(
        ["a", "b", "c"].map(|name| row(name, "mkdir busy && sleep 0.05 && rmdir busy")).into_iter().collect(),
    );
    world.json("check --all --jobs 1", 0);
}

#[test]
fn a_missing_program_or_folder_is_an_error_and_not_a_verdict() {
    let world = World::with_app("start; put .chime.json '{\"check\": [\"no-such-program\"]}'");
    assert_eq!(world.only("check app", 4)["error"]["code"], "missing-program");
    for dir in ["gone", ".."] {
        world.write("app/.chime.json", json!({"check": ["true"], "checkDir": dir}).to_string());
        assert_eq!(world.only("check app", 3)["error"]["code"], "bad-row");
    }
}

#[test]
fn a_gate_finds_in_an_untracked_venv_the_programs_that_path_lacks() {
    let world = World::with_app("start");
    let declare = |check| world.register(json!([{"name": "app", "path": "app", "check": [check], "checkDir": "src"}]));
    declare("venv-lint");
    for name in ["venv", ".venv", "src/venv"] {
        let program = format!("{name}/bin/venv-lint");
        world.sh("app", &format!("put {name}/pyvenv.cfg; put {program} '#!/bin/sh\necho {name}'; chmod +x {program}"));
        assert_eq!(world.only("check app", 0)["tail"], json!([name]));
    }
    assert_eq!(world.sh("app", "chime shell --mode yolo venv-lint").trim(), ".venv");

    world.sh("app", "cp src/venv/bin/venv-lint src/venv/bin/false");
    declare("false");
    assert_eq!(world.only("check app", 1)["result"], "fail");

    declare("venv-lint");
    world.sh("app", "git add -f src/venv/bin/venv-lint");
    assert_eq!(world.only("check app", 0)["tail"], json!([".venv"]));
    world.sh("app", "git add -f venv; git update-index --add --cacheinfo \"160000,$(git rev-parse HEAD),.venv\"");
    assert_eq!(world.only("check app", 4)["error"]["code"], "missing-program");
}

#[test]
fn an_inferred_gate_does_not_write() {
    let scripts = |scripts: Value| format!("put package.json '{}'", json!({"scripts": scripts}));
    let cases = [
        (scripts(json!({"lint": "eslint .", "lint:fix": "eslint --fix ."})) + "; put pnpm-lock.yaml", "pnpm run lint"),
        (scripts(json!({"lint": "eslint --fix .", "format-check": "prettier --check ."})), "npm run format-check"),
        (
            scripts(json!({"check": "npm run fmt", "fmt": "prettier --write .", "typecheck": "tsc --noEmit"})),
            "npm run typecheck",
        ),
        (scripts(json!({"lint": "eslint .", "prelint": "rm -rf dist", "format": "x", "test": "jest"})), ""),
        (scripts(json!({"lint": "run-p lint:*", "lint:js": "eslint .", "lint:css": "stylelint --fix ."})), ""),
        (
            scripts(json!({"lint": "turbo run lint"}))
                + "; mkdir ui; cd ui; "
                + &scripts(json!({"lint": "biome check --write"})),
            "",
        ),
        (
            scripts(json!({"lint": "turbo run lint"}))
                + "; mkdir ui; cd ui; "
                + &scripts(json!({"lint": "biome check"})),
            "npm run lint",
        ),
        ("printf 'check: test\\ntest:\\n\\t./run\\nlint:\\n\\tshellcheck *.sh\\n' > Makefile".to_owned(), "make lint"),
        ("printf 'FLAGS = --fix\\nlint:\\n\\truff check $(FLAGS)\\n' > Makefile".to_owned(), ""),
        ("printf 'lint:\\r\\n    cargo clippy\\r\\n' > justfile".to_owned(), "just lint"),
        ("put Cargo.toml; put Cargo.lock".to_owned(), "cargo check --locked"),
        ("printf 'lint:\\n\\t$(F) .\\nF = black\\ncheck:\\n\\t$(MAKE) -C sub all\\n' > Makefile".to_owned(), ""),
        ("put Cargo.toml".to_owned(), "cargo fmt --check"),
        ("put server/go.mod".to_owned(), "go vet ./..."),
    ];
    for (script, expected) in cases {
        let row = World::with_app(&format!("start; {script}"))
            .only("check app --dry-run", if expected.is_empty() { 2 } else { 0 });
        let words: Vec<&str> =
            row["command"].as_array().into_iter().flatten().map(|word| word.as_str().unwrap()).collect();
        assert_eq!(words.join(" "), expected, "{script}");
    }
}

#[test]
#[ignore = "needs Python and Ruby"]
fn the_syntax_gates_tell_good_source_from_bad() {
    for (manifest, file) in [("requirements.txt", "src/a.py"), ("Gemfile", "src/a.rb")] {
        let world = World::with_app(&format!(
            "start; put {manifest}; put {file} 'x = 1'; save; mkdir ~/bin; ln -s /usr/bin/python3 ~/bin/"
        ));
        world.json("check app", 0);
        assert_eq!(world.sh("app", "git status --porcelain --ignored"), "");
        world.write(&format!("app/{file}"), "x = (");
        world.json("check app", 1);
    }
}
