//! Tests skills, custom commands, agent files in other programs' formats, and external subcommands.

use serde_json::json;

use super::fixtures::{converse, project, read, results, script, shell, system_prompt, turn, write};
use crate::{
    chat::fake::Fake,
    world::{World, column},
};

fn put_skill(fake: &Fake, folder: &str, name: &str, header: &str) {
    fake.write(&format!("{folder}/skills/{name}/SKILL.md"), format!("---\n{header}\n---\nBODY of {name} in {folder}"));
}

/// Returns the text of the user's first message in the most recent request, without chime's notes.
fn first_message(fake: &Fake) -> String {
    let body = fake.last().body;
    body["messages"][0]["content"][0]["text"].as_str().unwrap().split("\n\n[Date").next().unwrap().to_owned()
}

#[test]
fn only_a_skills_name_and_description_are_in_the_prompt_and_the_rest_is_read_on_demand() {
    let fake = project("start");
    put_skill(&fake, ".chime", "mine", "description: Use when: a release is due");
    put_skill(&fake, ".chime", "shared", "description: The user's");
    put_skill(
        &fake,
        "app/.claude",
        "shared",
        "name: shared\ndescription: >\n  The\n  project's\nallowed-tools: Bash(git:*)",
    );
    put_skill(&fake, "app/.agents", "deploy", "description: Deploys\ndisable-model-invocation: true");
    let show = |name| ("skills_show", json!({"name": name}));
    turn(&fake, "", &[&[read("~/.chime/skills/mine/SKILL.md"), show("shared"), show("deploy")]], 0);

    let prompt = system_prompt(&fake);
    assert!(prompt.contains("/.chime/skills/mine/SKILL.md): Use when: a release is due"));
    assert!(prompt.contains("- shared (.claude/skills/shared/SKILL.md): The project's"));
    assert!(!prompt.contains("BODY") && !prompt.contains("deploy"));
    let results = results(&fake);
    assert!(results[0].contains("BODY of mine"));
    assert!(results[1].starts_with("BODY of shared in app/.claude"));
    assert!(results[2].contains("only the person"));

    script(&fake, &[]).json("-C app code /deploy staging", 0);
    assert!(first_message(&fake).starts_with("BODY of deploy in app/.agents\n\nARGUMENTS: staging"));
    assert_eq!(fake.json("-C app skills show SHARED", 0)["source"], "project");
    assert_eq!(fake.error_code("-C app skills show nope", 2), "unknown-skill");
}

#[test]
fn a_bad_file_is_named_with_its_line_and_the_rest_still_load() {
    let fake = project(
        "start; put ~/secret.md --- 'description: LEAK' ---; mkdir -p .claude/skills/link; ln -s ~/secret.md .claude/skills/link/SKILL.md",
    );
    put_skill(&fake, "app/.claude", "good", "name: good\ndescription:\u{a0}Good");
    put_skill(&fake, "app/.claude", "bad", "description: Bad\nname: [unclosed\nother: 1");
    fake.write("app/.claude/commands/broken.md", "---\ndescription: never closed\n");

    let report = fake.json("-C app skills list", 3);
    assert_eq!(column(&report["skills"], "name"), ["good"]);
    assert_eq!([&report["badFiles"][0]["line"], &report["badFiles"][1]["line"]], [4, 1]);
    let run = script(&fake, &[]).chime("-C app code go");
    assert!(run.stderr.contains("bad/SKILL.md, line 4") && run.stderr.contains("broken.md, line 1"), "{}", run.stderr);
    assert!(system_prompt(&fake).contains("- good") && !system_prompt(&fake).contains("LEAK"));
    assert_eq!(fake.error_code("-C app code /broken", 2), "bad-file");
}

#[test]
fn a_command_gets_its_arguments_as_text() {
    let fake = project("start");
    fake.write(
        "app/.claude/commands/git/fix-issue.md",
        "---\nargument-hint: [id] [why]\n---\nFix $1 as $2, for $1.50: $ARGUMENTS",
    );
    fake.write(".chime/commands/zero.md", "\u{feff}$0 and $ARGUMENTS[1], but \\$0\r\n");
    fake.write(".chime/commands/echo.md", "Said: !`echo \"$1\" \"$ARGUMENTS\"`");
    for (line, expected) in [
        ("/fix-issue 12 'a $1 b'", "Fix 12 as a $1 b, for $1.50: 12 'a $1 b'"),
        ("/git:fix-issue it's !`touch ran`", "Fix it's as !`touch, for $1.50: it's !`touch ran`"),
        ("/zero #12 C:\\dir", "#12 and C:\\dir, but $0"),
        ("/echo ; $(touch ran)", "Said: ; ; $(touch ran)"),
    ] {
        converse(script(&fake, &[]), "--mode yolo", &[line]).assert().code(0);
        assert!(first_message(&fake).starts_with(expected), "{}", first_message(&fake));
    }
    assert!(!fake.home.join("app/ran").exists());
    assert!(converse(&fake, "", &["/help"]).stdout.contains("/fix-issue [id] [why]"));
    assert!(converse(&fake, "", &["/fix-isue"]).stderr.contains("did you mean `/fix-issue`?"));

    fake.write("app/.claude/commands/init.md", "Something else");
    fake.write(".chime/commands/fix-issue.md", "---\nbroken");
    script(&fake, &[]).json("-C app code /fix-issue", 0);
    script(&fake, &[]).json("-C app code /init", 0);
    assert!(first_message(&fake).starts_with("Write an AGENTS.md"));
}

#[test]
fn a_model_cannot_change_an_extension_without_consent_even_through_a_link() {
    let fake = project(
        "start; put kit/a/SKILL.md x; mkdir .claude; ln -s ../kit .claude/skills; put doc.md x; ln -s ../../doc.md kit/a/more.md",
    );
    let paths = [
        "doc.md",
        ".claude/commands/x.md",
        ".agents/skills/x/SKILL.md",
        "kit/b/SKILL.md",
        "~/.chime/skills/x/SKILL.md",
    ];
    let report = turn(&fake, "", &[&[read("doc.md")], &paths.map(|path| write(path, "y"))], 5);
    assert_eq!(report["denied"].as_array().unwrap().len(), 5);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "needs bubblewrap")]
fn a_skills_script_runs_in_the_sandbox_where_extensions_are_read_only() {
    let fake = project(
        "start; put ~/.chime/skills/s/run.sh 'echo ran'; put ~/.chime/private secret; put .claude/commands/c.md x
         put kit/a/SKILL.md x; ln -s ../kit .claude/skills",
    );
    let targets = "~/.chime/skills/s/run.sh .claude/commands/c.md .claude/new kit/a/SKILL.md";
    let command = format!(
        "sh ~/.chime/skills/s/run.sh; exec 2>&-; cat ~/.chime/private; for f in {targets}; do touch $f && echo $f; done; mkdir .agents"
    );
    turn(&fake, "", &[&[shell(&command)]], 0);
    assert_eq!(results(&fake)[0], "ran\n[No command may make .agents, so chime moved that out of the project.]");
}

#[test]
fn an_agent_file_may_use_claude_codes_names() {
    let fake = project("start");
    let put = |name: &str, header: &str| {
        fake.write(&format!("app/.claude/agents/team/{name}.md"), format!("---\n{header}\n---\nWork."))
    };
    put(
        "reader",
        "description: Use it: often\ntools: Read, Grep, NotebookRead, mcp__docs__find\nmodel: haiku\ncolor: red",
    );
    put(
        "anything",
        "description: Use it.\n\n<example>\nuser: \"Go\"\nassistant: Yes\n</example>\nmodel: opus\ndisallowedTools: Bash, Write",
    );
    put("limited", "tools: Bash(git diff:*)");

    let reader = fake.json("-C app agents show reader", 0);
    assert_eq!(
        [&reader["tools"], &reader["tier"], &reader["mode"]],
        [&json!(["file_read", "file_grep"]), &json!("cheap"), &json!("plan")]
    );
    let anything = fake.json("-C app agents show anything", 0);
    let has = |tool: &str| anything["tools"].as_array().unwrap().contains(&json!(tool));
    assert_eq!([has("file_replace"), has("shell"), has("file_write")], [true, false, false]);
    assert_eq!([&anything["tier"], &anything["mode"]], ["strong", "build"]);
    assert!(fake.chime("-C app agents show limited").stderr.contains("line 2: chime would not obey"));
}

#[test]
fn an_unknown_command_runs_its_program_from_path_and_a_built_in_one_wins() {
    let world = World::with_app("start");
    let program = r#"'#!/bin/sh' 'echo "${PWD##*/}" "$@"; "$CHIME" --version > /dev/null && exit 7'"#;
    world.run_script(".", &format!("for name in hello status sync; do put tools/chime-$name {program}; done; chmod +x tools/*; put tools/chime-text x"));
    let chime = |line: &str| world.shell(&format!("PATH=$HOME/tools:$PATH chime {line}"));

    chime("-C app hello 'a b' --help").assert().code(7).stdout("app a b --help\n");
    chime("sync").assert().code(7);
    chime("-C app status").assert().code(0);
    chime("status --nope").assert().code(2);
    chime("text").assert().code(2);
}
