//! Tests which instruction files reach the model of `chime code`, and when.

use super::fixtures::{project, read, script, shell, system_prompt, turn};

#[test]
fn instructions_load_from_the_user_down_to_the_current_folder_and_are_named() {
    let fake = project(
        "start; put ~/.chime/AGENTS.md MINE; put AGENTS.md ROOT; put CLAUDE.md SHADOWED; put CLAUDE.local.md LOCAL
         put src/AGENTS.md ' '; put src/CLAUDE.md FALLBACK; put src/deep/AGENTS.md SHARED; put src/deep/AGENTS.override.md OVERRIDE
         put other/AGENTS.md ELSEWHERE; put .claude/rules/style.md RULE",
    );
    let run = script(&fake, &[]).chime("-C app/src/deep code go");

    let prompt = system_prompt(&fake);
    let places = ["MINE", "ROOT", "LOCAL", "FALLBACK", "OVERRIDE", "RULE"].map(|word| prompt.find(word).expect(word));
    assert!(places.is_sorted());
    assert!(["SHADOWED", "SHARED", "ELSEWHERE"].iter().all(|word| !prompt.contains(word)));
    let names = "~/.chime/AGENTS.md, AGENTS.md, CLAUDE.local.md, src/CLAUDE.md, src/deep/AGENTS.override.md, .claude/rules/style.md";
    assert!(run.stderr.contains(&format!("loaded {names}\n")), "{}", run.stderr);
    assert!(run.stderr.contains("CLAUDE.md is not read, because AGENTS.md is"));
}

#[test]
fn a_nested_file_or_rule_is_sent_once_when_its_folder_is_touched_and_never_a_dependencys() {
    let fake = project(
        "start; put src/AGENTS.md NESTED; put lib/AGENTS.md BY-COMMAND; put other/AGENTS.md UNTOUCHED; put .gitignore build
         put node_modules/x/AGENTS.md FOREIGN; put build/AGENTS.md FOREIGN; put build/x y; put node_modules/x/y z
         put .claude/rules/text.md --- 'paths: **/*.{txt,md}' --- FOR-TEXT; put .claude/rules/go.md --- 'paths: [\"*.go\"]' --- FOR-GO",
    );
    let foreign = [read("node_modules/x/y"), read("build/x")];
    turn(&fake, "--mode yolo", &[&[read("src/b.txt")], &[read("src/b.txt"), shell("cat lib/*.md|wc")], &foreign], 0);

    assert!(!fake.received()[0].body.to_string().contains("NESTED"));
    assert!(fake.received()[1].conversation().contains("NESTED"));
    let sent = fake.last().body.to_string();
    let counts =
        ["NESTED", "BY-COMMAND", "FOR-TEXT", "FOR-GO", "UNTOUCHED", "FOREIGN"].map(|word| sent.matches(word).count());
    assert_eq!(counts, [1, 1, 1, 0, 0, 0]);
}

#[test]
fn an_import_stays_inside_the_project_and_is_never_a_file_of_secrets() {
    let fake = project(
        r"start; put ~/outside.md LEAK; put .env LEAK; put id_rsa LEAK; put .git/note LEAK; ln -s .env plain.md; ln -s ~/outside.md out.md
          put docs/a.md 'FIRST @b.md'; put docs/b.md 'SECOND @a.md @../CLAUDE.md'; put code.md LEAK
          put CLAUDE.md 'See @docs/a.md. Ask @somebody.' '@.env @id_rsa @.git/note @plain.md @out.md @../outside.md @~/outside.md `@code.md`'",
    );
    let run = script(&fake, &[]).chime("-C app code go");

    let prompt = system_prompt(&fake);
    assert_eq!(["FIRST", "SECOND", "LEAK"].map(|word| prompt.matches(word).count()), [1, 1, 0]);
    assert_eq!(run.stderr.matches("is left out").count(), 7, "{}", run.stderr);
}

#[test]
fn instructions_load_the_same_however_they_were_saved() {
    let fake = project("start; put more.md IMPORTED");
    let text = "Café first.\r\n\r\n@more.md\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16] {
        fake.write("app/AGENTS.md", bytes);
        turn(&fake, "", &[], 0);
        assert!(system_prompt(&fake).ends_with("# AGENTS.md\nCafé first.\n\n@more.md\n\n# more.md\nIMPORTED"));
    }
}
