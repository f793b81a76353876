//! Tests the completion scripts in real shells, and a manual page in `man`.

use serde_json::json;

use crate::world::World;

/// Registers three projects and creates a folder, `webbing`. One name runs a command if a shell ever evaluates it.
fn with_projects() -> World {
    let world = World::new();
    world.register(json!([{"name": "website", "path": "a"}, {"name": "we$(touch ran)", "path": "b"}, {"name": "api", "path": "c"}]));
    world.run_script("webbing", "true");
    world
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_flags_names_and_folders() {
    let world = with_projects();
    let complete = |line: &str| {
        let script = r#"eval "$(chime completions bash)"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _chime chime; echo "${COMPREPLY[*]}""#;
        world.run(world.command("bash").args(["-c", script, "bash"]).args(line.split(' '))).stdout.trim().to_owned()
    };
    assert_eq!(complete("chime doctor --ci we"), r"website we\$\(touch\ ran\) webbing/");
    assert_eq!(complete("chime -C . projects show web"), "website");
    assert_eq!(complete("chime memory add x --project webs"), "website");
    assert_eq!(complete("chime doctor --min"), "--min-score");
    assert_eq!(complete("chime doctor --fail-on "), "warn fail");
    assert_eq!(complete("chime doctor --fail-on w"), "warn");
    assert!(!world.home.join("ran").exists());
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_names() {
    let world = with_projects();
    for line in [
        "chime status webs",
        "chime self-iterate api webs",
        "chime projects remove webs",
        "chime memory add x --project webs",
    ] {
        let script = format!("chime completions fish | source; complete -C '{line}'");
        let run = world.run(world.command("fish").args(["-c", &script]));
        assert_eq!(run.stdout.trim(), "website", "{line}: {}", run.stderr);
    }
    let nested_subcommand = "chime completions fish | source; complete -C 'chime colima schedule install --ev'";
    assert_eq!(world.run(world.command("fish").args(["-c", nested_subcommand])).stdout, "--every\n");
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes_names() {
    let world = with_projects();
    world.run_script(".", "mkdir functions; chime completions zsh > functions/_chime");
    let script = r#"
        zmodload zsh/zpty
        zpty shell 'zsh -f -i -o emacs'
        zpty -w shell 'fpath=(~/functions $fpath); autoload compinit; compinit -u -D; echo rea""dy'
        zpty -r -m shell said '*ready*'
        zpty -w shell "$1"$'\t\C-aprint -r -- > ~/line \C-e; exit'
        while zpty -r shell said; do :; done"#;
    for line in [
        "chime doctor --ci webs",
        "chime projects show webs",
        "chime memory show webs",
        "chime memory add x --project webs",
    ] {
        world.run(world.command("timeout").args(["60", "zsh", "-f", "-c", script, "zsh", line]));
        // Each line ends in "webs", which completes to "website".
        assert_eq!(world.read("line").trim(), format!("{line}ite"));
    }
}

#[test]
#[ignore = "needs man"]
fn a_manual_page_renders_with_its_examples() {
    let run = World::new().chime("man doctor | man --warnings -l -");
    assert!(run.stdout.contains("--min-score"), "{}", run.snapshot());
    assert!(run.stdout.contains("EXAMPLES"), "{}", run.snapshot());
    assert!(run.stderr.is_empty(), "{}", run.snapshot());
}
