//! Tests one turn of a chat: the tool loop, its limits and its input.

use serde_json::{Value, json};

use super::fake::{BACKENDS, Ending, Fake, call, say};
use crate::world::column;

#[test]
fn a_turn_runs_tools_and_answers_on_every_protocol() {
    for backend in BACKENDS {
        let script = [
            call(&[("projects_list", "{}"), ("doctor", r#"{"projects": ["app"]}"#)]),
            call(&[("status", r#"{"all": true}"#)]),
            say("Fïne."),
        ];
        let fake = Fake::with_script(script.clone());
        fake.run_script("app", "healthy");
        fake.register(json!([{"name": "app", "path": "app"}]));
        let report = fake.json(&format!("ask 'how is app?' --backend {backend}"), 0);
        assert_eq!(report["text"], "Fïne.");
        assert_eq!(report["tier"], "balanced");
        assert_eq!(report["denied"], json!([]));
        assert_eq!(column(&report["toolCalls"], "name"), ["projects_list", "doctor", "status"]);
        assert_eq!(
            report["usage"],
            json!({"inputTokens": 3000, "outputTokens": 300, "cacheReadTokens": 1500, "cacheWriteTokens": 0})
        );
        assert!(fake.last().results()[1].contains("projects:\n  - name: app\n"), "{:?}", fake.last().results());
        // The request names the home folder, whose path is far longer on a Mac.
        let first = &fake.received()[0];
        let home = fake.home.to_str().unwrap();
        let bytes = first.bytes - first.body.to_string().matches(home).count() * home.len();
        assert!(bytes < 13 * 1024, "{bytes}");

        let run = fake.then(script).chime(&format!("ask how is app --backend {backend}"));
        assert_eq!(run.stdout, "Fïne.\n");
        let expected_start = format!(
            "[chime] tier=balanced ({})\n[chime] projects_list\n[chime] doctor {{",
            report["model"].as_str().unwrap()
        );
        assert!(run.stderr.starts_with(&expected_start), "{}", run.stderr);
    }
}

#[test]
fn the_tool_list_is_short_stable_cached_and_described_in_everyday_words() {
    let fake = Fake::with_script([call(&[("tool_help", r#"{"group": "colima"}"#)]), say("Done")]);
    fake.shell("CHIME_USER_NAME=Sam chime ask x --json").report(0);
    let first = &fake.received()[0];
    let last = fake.last();
    assert_eq!(first.body["tools"], last.body["tools"]);
    assert_eq!(first.body["system"], last.body["system"]);
    assert!(first.body["system"][0]["text"].as_str().unwrap().contains("Sam"));
    assert_eq!(last.body.to_string().matches("ephemeral").count(), 2);
    let names = column(&first.body["tools"], "name");
    let descriptions = column(&first.body["tools"], "description");
    assert!(names.len() <= 14);
    for name in ["projects_list", "status", "check"] {
        assert!(names.contains(&name), "{name}");
    }
    for (words, tool) in [
        ("handoff inbox", "ledger_list"),
        ("open handoffs", "handoff_list"),
        ("how healthy", "doctor"),
        ("is up", "health"),
    ] {
        let first_match = descriptions.iter().position(|text| text.contains(words));
        assert_eq!(first_match.map(|index| names[index]), Some(tool));
    }
    let help = &last.results()[0];
    assert!(help.contains("colima_compact"));
    assert!(!help.contains("colima_recover"));
    assert!(!help.contains("\"confirm\""));
}

#[test]
fn an_invalid_tool_call_returns_its_error_to_the_model() {
    for backend in BACKENDS {
        let calls = [
            ("docter", "{}"),
            ("doctor", r#"{"minScor": 1}"#),
            ("status", r#"{"all": tru"#),
            ("status", r#"{"projects": ["nope"]}"#),
            ("tool_call", r#"{"name": "tool_call"}"#),
            ("tool_call", r#"{"name": "config_get", "arguments": "{\"key\": \"checkJobs\"}"}"#),
        ];
        let fake = Fake::with_script([call(&calls), say("Sorry")]);
        let report = fake.json(&format!("ask x --backend {backend}"), 0);
        assert_eq!(report["toolCalls"].as_array().unwrap().iter().filter(|call| call["ok"] == true).count(), 1);
        let expected = [
            "did you mean `doctor`",
            r#"Its arguments: {"type""#,
            r#"Its arguments: {"type""#,
            "unknown-project",
            "Error (",
            "value: 4",
        ];
        assert_eq!(fake.last().results().len(), expected.len());
        for (result, fragment) in fake.last().results().iter().zip(expected) {
            assert!(result.contains(fragment), "{backend}: {result}");
        }
    }
}

#[test]
fn each_limit_exits_6_and_the_session_can_be_continued() {
    for backend in BACKENDS {
        // Both spellings have the same arguments, so they count as the same call.
        let spellings = [r#"{"all": true, "attention": true}"#, r#"{"attention":true,"all":true}"#];
        let fake = Fake::with_script((0..5).map(|round| call(&[("status", spellings[round % 2])])));
        let ask = |flags: &str| fake.json(&format!("ask x --backend {backend} {flags}"), 6);
        let report = ask("");
        assert_eq!(report["error"]["code"], "repeated-call");
        assert_eq!(report["toolCalls"].as_array().unwrap().len(), 4);
        fake.then([call(&[("projects_list", "")]), call(&[("handoff_list", "{}")])]);
        assert_eq!(ask("--continue --max-rounds 2")["error"]["code"], "round-limit");
        fake.then([
            call(&[("memory_add", r#"{"text": "half", "project": "."}"#)]).ending(Ending::CutShort),
            say("It was").ending(Ending::CutShort),
        ]);
        assert_eq!(ask("--continue")["toolCalls"], json!([]));
        let report = ask("--continue --max-tokens 17");
        assert_eq!(report["error"]["code"], "reply-cut-short");
        assert_eq!(report["text"], "It was");
        assert!(fake.last().body.to_string().contains("okens\":17"));
    }
}

#[test]
fn without_a_terminal_a_call_that_needs_consent_is_denied_and_listed() {
    let review = r#"{"name": "handoff_review", "arguments": {"id": "P1", "verdict": "approve", "from": "gemini"}}"#;
    let fake = Fake::with_script([
        call(&[
            ("check", r#"{"projects": ["./app"]}"#),
            ("tool_call", r#"{"name": "handoff_propose", "arguments": {"title": "t"}}"#),
            ("tool_call", review),
        ]),
        call(&[
            (
                "tool_call",
                r#"{"name": "ledger_review", "arguments": {"target": "x", "verdict": "approved", "from": "codex"}}"#,
            ),
            ("config_set", "{}"),
        ]),
        say("I may not"),
    ]);
    fake.run_script("app", r#"start; put .chime.json '{"check": ["touch", "ran"]}'"#);
    let report = fake.shell("CHIME_AGENT=me chime ask x --json").report(5);
    assert_eq!(column(&report["denied"], "name"), ["check", "handoff_review", "ledger_review"]);
    assert!(report["error"]["message"].as_str().unwrap().contains("touch ran"));
    assert_eq!(report["text"], "I may not");
    assert!(!fake.home.join("app/ran").exists());
    let board: Value = serde_json::from_str(&fake.read(".chime/handoff/ledger.json")).unwrap();
    assert_eq!(column(&board, "from"), ["chime"]);
}

#[test]
fn read_only_calls_run_in_parallel() {
    let server = crate::server::Server::start();
    // The server answers only when all twenty requests are waiting, and each call makes ten of them.
    let url = server.url("/when-twenty-wait");
    let rows = (0..20).map(|index| {
json!({"name": format!("p{index}"), "path": ".", "tags": [format!("t{}", index % 2)], "deployedUrl": url})
});
    let half = |start: usize| {
        let names: Vec<String> = (start..20).step_by(2).map(|index| format!("p{index}")).collect();
        json!({"projects": names}).to_string()
    };
    let fake = Fake::with_script([call(&[("health", &half(0)), ("health", &half(1))]), say("Up")]);
    fake.register(rows.collect());
    fake.json("ask x", 0);
    assert_eq!(fake.last().results().iter().filter(|result| !result.contains("Error (")).count(), 2);
}

#[test]
fn a_large_result_keeps_its_ends_and_errors_and_names_a_file_with_the_full_text() {
    let fake = Fake::with_script([call(&[("projects_list", "{}")]), say("Many")]);
    let row = |index: usize| {
        let summary = if index == 700 { "build FAILED" } else { "fine" };
        json!({"name": format!("p{index}"), "path": ".", "summary": summary})
    };
    fake.register((0..1500).map(row).collect());
    fake.json("ask x", 0);
    let result = &fake.last().results()[0];
    assert!(result.len() < 50_000);
    assert!(result.lines().count() <= 2000);
    for kept in ["name: p0\n", "FAILED", "name: p1499\n"] {
        assert!(result.contains(kept), "{kept}");
    }
    let full_path = result.split("all is in ").nth(1).unwrap().split(']').next().unwrap();
    assert!(fake.read(full_path).contains("name: p701\n"));
    assert!(fake.run_script(".", &format!("ls -l {full_path}")).starts_with("-rw-------"));
}

#[test]
fn stdin_is_the_prompt_or_is_appended_and_appended_text_does_not_affect_routing() {
    let fake = Fake::with_script([say("a"), say("b"), say("c")]);
    assert_eq!(fake.shell("echo 'debug it' | chime ask - --json").report(0)["tier"], "strong");
    fake.write("log", b"\xFF\xFEd\0e\0b\0u\0g\0\r\0\n\0\xE9\0");
    assert_eq!(fake.json("ask --stdin what is this < log", 0)["tier"], "balanced");
    assert_eq!(fake.last().body["messages"][0]["content"][0]["text"], "what is this\n\ndebug\né");
    assert_eq!(fake.json("ask '/fast debug it'", 0)["model"], "claude-haiku-5-5");
    assert!(!fake.last().conversation().contains("/fast"));
    for line in ["ask ' '", "ask - < /dev/null", "ask /strong", "ask --stdin x < /dev/zero", "chat"] {
        fake.json(line, 2);
    }
}

#[test]
fn a_piped_chat_reads_one_line_at_a_time_and_exits_with_its_worst_code() {
    let fake = Fake::with_script([say("One"), say("Two")]);
    let run = fake.shell(r"printf 'first\r\n\n/cots\n/etc/hosts is second\nexit\nnever\n' | chime chat");
    assert_eq!(run.code, 2);
    assert_eq!(run.stdout, "One\nTwo\n");
    assert!(run.stderr.contains("did you mean `/cost`"));
    assert!(fake.last().conversation().contains("\"first\""));
}
