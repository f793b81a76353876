//! Tests the layout of `chime --help`, and the answers to commands and flags that chime does not have.

use crate::{tools::commands, world::World};

/// Returns the lines of a usage error's hint.
#[track_caller]
fn hint(world: &World, line: &str) -> Vec<String> {
    let report = world.json(line, 2);
    report["error"]["hint"].as_str().unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn the_help_lists_each_command_once_with_repositories_first() {
    let world = World::new();
    let help = world.shell("COLUMNS=100 chime --help").stdout;
    let (_, after_usage) = help.split_once("<COMMAND>\n\n").unwrap();
    let (sections, rest) = after_usage.split_once("Options:").unwrap();
    assert!(sections.starts_with("Look after your repositories:\n  status "), "{help}");
    assert_eq!(rest.lines().filter(|line| line.starts_with("  chime ")).count(), 3);
    assert!(help.lines().all(|line| line.len() <= 100), "{help}");

    let rows = sections.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let mut listed: Vec<&str> = rows.filter(|name| !name.is_empty()).collect();
    listed.sort();

    let only_for_agents = [
        "ask-parent",
        "git-branch",
        "request-network-access",
        "shell-forward",
        "shell-output",
        "shell-stop",
        "show-plan",
        "subagent",
        "todo",
    ];
    let commands = commands(&world);
    let first_words = commands.iter().filter_map(|command| command["name"].as_str()?.split(' ').next());
    let mut expected: Vec<&str> = first_words.filter(|name| !only_for_agents.contains(name)).collect();
    expected.sort();
    expected.dedup();
    assert_eq!(listed, expected);
}

#[test]
fn a_typo_gets_the_close_name_and_no_other() {
    let world = World::new();
    for (line, advice, help) in [
        ("stauts", "did you mean `chime status`?", "chime"),
        ("Doctor", "did you mean `chime doctor`?", "chime"),
        ("projects ad", "did you mean `chime projects add`?", "chime projects"),
        ("scan", "did you mean `chime projects scan`?", "chime"),
        ("status --atention", "did you mean `--attention`?", "chime status"),
        ("-C doctor status --at", "did you mean `--at-risk` or `--attention`?", "chime status"),
        ("tasks --all --opn", "did you mean `--open`?", "chime tasks list"),
        ("tasks add --reserch x", "did you mean `--research`?", "chime tasks add"),
    ] {
        let hint = hint(&world, line);
        assert_eq!(hint, [advice.to_owned(), format!("see `{help} --help`")], "{line}");
    }
    for line in ["frobnicate", "''"] {
        assert_eq!(hint(&world, line), ["see `chime --help`"], "{line}");
    }
}

#[test]
fn a_name_from_another_tool_gets_what_chime_has_instead() {
    let world = World::new();
    for (line, expected) in [
        ("sync", "`chime pull --all`"),
        ("standup", "`chime log --all`"),
        ("clean", "`chime colima clean`"),
        ("clone", "`chime projects clone`"),
        ("outdated", "`chime check --audit`"),
        ("doctor --ignore ci", "`--skip`"),
        ("status --behind", "`--attention`"),
        ("status --porcelain", "`--json`"),
        ("config --list", "`chime config list`"),
        ("projects add -r .", "`chime projects scan DIR --save`"),
        ("--all status", "put `--all` after the command"),
    ] {
        assert!(hint(&world, line)[0].contains(expected), "{line}");
    }
}

#[test]
fn an_unknown_flag_or_verb_gets_the_real_ones_and_only_text_gets_the_tip_for_values() {
    let world = World::new();
    assert!(hint(&world, "health --frobnicate")[0].starts_with("`health` takes --"));
    assert_eq!(hint(&world, "web frobnicate")[0], "the commands of `web` are fetch, search");
    assert!(hint(&world, "ask '-x is which flag?'")[0].contains("as a value"));
}
