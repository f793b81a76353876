//! Tests `chime check`, which runs each project's gate (its check command).

use serde_json::{Value, json};

use crate::world::{World, column, wait_until};

/// Creates a registered project, `app`, whose gate runs `script` in `app/src`.
fn with_gate(script: &str) -> World {
    let world = World::with_app("start");
    world.register(json!([{"name": "app", "path": "app", "check": ["sh", "-c", script], "checkDir": "src", "fullGate": "make all", "doctor": ["true"]}]));
    world
}

#[test]
fn a_failure_reports_the_exit_code_and_the_last_twenty_lines() {
    let world = with_gate("seq 100000; basename \"$PWD\" >&2; printf '\\033[31mred\\033[0m\\n'; exit 7");
    let row = world.only_project("check app", 1);
    assert_eq!(row["result"], "fail");
    assert_eq!(row["exitCode"], 7);
    assert_eq!(row["source"], "registry");
    assert_eq!(row["fullGate"], "make all");
    assert_eq!(row["tail"].as_array().unwrap()[17..], [json!("100000"), json!("src"), json!("red")]);
    assert_eq!(world.only_project("check app --doctor", 0)["result"], "pass");
}

#[test]
fn a_timeout_kills_the_whole_process_group() {
    let world = with_gate("trap '' TERM; sleep 600 & echo $! > pid; wait");
    assert_eq!(world.only_project("check app --timeout 2s", 1)["result"], "timeout");
    world.await_end_of("app/src/pid");
}

#[test]
fn an_interrupt_kills_the_gate_and_exits_130() {
    let world = with_gate("sleep 600 & echo $! > pid; touch ready; wait");
    let chime = world.command("chime").args(["check", "app"]).stderr(std::process::Stdio::null()).spawn().unwrap();
    wait_until(|| world.home.join("app/src/ready").exists());
    world.run_script(".", &format!("kill -INT {}", chime.id()));
    assert_eq!(chime.wait_with_output().unwrap().status.code(), Some(130));
    world.await_end_of("app/src/pid");
}

#[test]
fn a_check_under_nohup_survives_sighup() {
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
    assert_eq!(world.only_project("check --root .", 2)["result"], "skipped");
    assert_eq!(world.only_project("check --root . --infer --dry-run", 0)["command"], json!(["touch", "ran"]));
    assert!(!world.home.join("app/ran").exists());
    assert_eq!(world.only_project("check --root . --infer", 0)["result"], "pass");
    assert!(world.home.join("app/ran").exists());
}

#[test]
fn the_jobs_flag_runs_gates_in_parallel_or_one_at_a_time() {
    let world = World::with_app("start");
    let row = |name: &str, script: &str| json!({"name": name, "path": "app", "check": ["sh", "-c", script]});

    // Each gate waits for the other, so they pass only if they run at the same time.
    world.register(json!([
        row("a", "touch a; until test -e b; do sleep 0.01; done"),
        row("b", "touch b; until test -e a; do sleep 0.01; done")
    ]));
    assert_eq!(column(&world.json("check --all --jobs 2", 0)["projects"], "result"), ["pass", "pass"]);

    // `mkdir` fails if two of these gates overlap.
    let rows = ["a", "b", "c"].map(|name| row(name, "mkdir busy && sleep 0.05 && rmdir busy"));
    world.register(json!(rows));
    world.json("check --all --jobs 1", 0);
}

#[test]
fn a_missing_program_or_folder_is_an_error_rather_than_a_failed_check() {
    let world = World::with_app("start; put .chime.json '{\"check\": [\"no-such-program\"]}'");
    assert_eq!(world.only_project("check app", 4)["error"]["code"], "missing-program");
    for dir in ["gone", ".."] {
        world.write("app/.chime.json", json!({"check": ["true"], "checkDir": dir}).to_string());
        assert_eq!(world.only_project("check app", 3)["error"]["code"], "bad-row");
    }
}

#[test]
fn a_program_missing_from_path_is_found_in_an_untracked_venv() {
    let world = World::with_app("start");
    let set_gate = |check| world.register(json!([{"name": "app", "path": "app", "check": [check], "checkDir": "src"}]));
    set_gate("venv-lint");
    for name in ["venv", ".venv", "src/venv"] {
        let program = format!("{name}/bin/venv-lint");
        world.run_script(
            "app",
            &format!("put {name}/pyvenv.cfg; put {program} '#!/bin/sh\necho {name}'; chmod +x {program}"),
        );
        assert_eq!(world.only_project("check app", 0)["tail"], json!([name]));
    }
    assert_eq!(world.run_script("app", "chime shell --mode yolo venv-lint").trim(), ".venv");

    // A program on PATH wins over a program of the same name in the venv.
    world.run_script("app", "cp src/venv/bin/venv-lint src/venv/bin/false");
    set_gate("false");
    assert_eq!(world.only_project("check app", 1)["result"], "fail");

    // A venv that git tracks, as files or as a submodule, is skipped.
    set_gate("venv-lint");
    world.run_script("app", "git add -f src/venv/bin/venv-lint");
    assert_eq!(world.only_project("check app", 0)["tail"], json!([".venv"]));
    world.run_script(
        "app",
        "git add -f venv; git update-index --add --cacheinfo \"160000,$(git rev-parse HEAD),.venv\"",
    );
    assert_eq!(world.only_project("check app", 4)["error"]["code"], "missing-program");
}

#[test]
fn an_inferred_gate_is_never_a_command_that_changes_files() {
    let put_scripts = |scripts: Value| format!("put package.json '{}'", json!({"scripts": scripts}));
    let monorepo = |ui_scripts: Value| {
        format!("{}; mkdir ui; cd ui; {}", put_scripts(json!({"lint": "turbo run lint"})), put_scripts(ui_scripts))
    };
    // Each case is a setup script and the inferred command, which is empty if no safe command exists.
    let cases = [
        (
            put_scripts(json!({"lint": "eslint .", "lint:fix": "eslint --fix ."})) + "; put pnpm-lock.yaml",
            "pnpm run lint",
        ),
        (put_scripts(json!({"lint": "eslint --fix .", "format-check": "prettier --check ."})), "npm run format-check"),
        (
            put_scripts(json!({"check": "npm run fmt", "fmt": "prettier --write .", "typecheck": "tsc --noEmit"})),
            "npm run typecheck",
        ),
        (
            put_scripts(json!({"lint": "eslint .", "prelint": "rm -rf dist", "format": "x", "test": "jest"})),
            "npm run test",
        ),
        (put_scripts(json!({"lint": "run-p lint:*", "lint:js": "eslint .", "lint:css": "stylelint --fix ."})), ""),
        (put_scripts(json!({"lint": "eslint --fix .", "test": "npm run lint && jest"})), ""),
        (monorepo(json!({"lint": "biome check --write"})), ""),
        (monorepo(json!({"lint": "biome check"})), "npm run lint"),
        ("printf 'check: test\\ntest:\\n\\t./run\\nlint:\\n\\tshellcheck *.sh\\n' > Makefile".to_owned(), "make lint"),
        ("printf 'FLAGS = --fix\\nlint:\\n\\truff check $(FLAGS)\\n' > Makefile".to_owned(), ""),
        ("printf 'lint:\\r\\n    cargo clippy\\r\\n' > justfile".to_owned(), "just lint"),
        ("put Cargo.toml; put Cargo.lock".to_owned(), "cargo check --locked"),
        ("printf 'lint:\\n\\t$(F) .\\nF = black\\ncheck:\\n\\t$(MAKE) -C sub all\\n' > Makefile".to_owned(), ""),
        ("put Cargo.toml".to_owned(), "cargo fmt --check"),
        ("put server/go.mod".to_owned(), "go vet ./..."),
    ];
    for (script, expected) in cases {
        let world = World::with_app(&format!("start; {script}"));
        let exit_code = if expected.is_empty() { 2 } else { 0 };
        let row = world.only_project("check app --dry-run", exit_code);
        let words: Vec<&str> =
            row["command"].as_array().into_iter().flatten().map(|word| word.as_str().unwrap()).collect();
        assert_eq!(words.join(" "), expected, "{script}");
    }
}

#[test]
#[ignore = "needs Python and Ruby"]
fn the_syntax_gates_pass_valid_source_and_fail_invalid_source() {
    for (manifest, file) in [("requirements.txt", "src/a.py"), ("Gemfile", "src/a.rb")] {
        let world = World::with_app(&format!(
            "start; put {manifest}; put {file} 'x = 1'; save; mkdir ~/bin; ln -s /usr/bin/python3 ~/bin/"
        ));
        world.json("check app", 0);
        assert_eq!(world.run_script("app", "git status --porcelain --ignored"), "");
        world.write(&format!("app/{file}"), "x = (");
        world.json("check app", 1);
    }
}

#[test]
fn a_wrapper_that_lacks_its_compiler_is_no_failure_and_several_results_are_counted() {
    let world = World::with_app("start");
    let gate = |script: &str| json!(["sh", "-c", script]);
    world.register(json!([
        {"name": "good", "path": "app", "check": ["true"]},
        {"name": "bad", "path": "app", "check": ["false"]},
        {"name": "java", "path": "app", "check": gate("echo ERROR: JAVA_HOME is not set and no java was found; exit 1")},
        {"name": "swift", "path": "app", "check": gate("f=$(command -v find); PATH=/none $f . -name a.txt -exec swiftc {} +")},
    ]));
    for name in ["java", "swift"] {
        assert_eq!(world.error_code(&format!("check {name}"), 4), "missing-program");
    }
    assert!(world.chime("check --all").stdout.ends_with("1 passed, 1 failed, 2 not run\n"));
}
