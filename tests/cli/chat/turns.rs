//! The loop and its tools.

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
        let fake = Fake::playing(script.clone());
        fake.sh("app", "healthy");
        fake.register(json!([{"name": "app", "path": "app"}]));
        let report = fake.json(&format!("ask 'how is app?' --backend {backend}"), 0);
        assert_eq!(
            (&report["text"], &report["tier"], &report["denied"]),
            (&json!("Fïne."), &json!("balanced"), &json!([]))
        );
        assert_eq!(column(&report["toolCalls"], "name"), ["projects_list", "doctor", "status"]);
        assert_eq!(
            report["usage"],
            json!({"inputTokens": 3000, "outputTokens": 300, "cacheReadTokens": 1500, "cacheWriteTokens": 0})
        );
        assert_eq!(serde_json::from_str::<Value>(&fake.last().results()[1]).unwrap(), fake.json("doctor app", 0));
        assert!(fake.received()[0].bytes < 12_000, "{}", fake.received()[0].bytes);

        let run = fake.then(script).chime(&format!("ask how is app --backend {backend}"));
        assert_eq!(run.stdout, "Fïne.\n");
        let tier = format!(
            "[chime] tier=balanced ({})\n[chime] projects_list\n[chime] doctor {{",
            report["model"].as_str().unwrap()
        );
        assert!(run.stderr.starts_with(&tier), "{}", run.stderr);
    }
}

#[test]
fn the_tools_are_few_fixed_cached_and_in_people_s_words() {
    let fake = Fake::playing([call(&[("tool_help", r#"{"group": "colima"}"#)]), say("Done")]);
    fake.shell("CHIME_USER_NAME=Sam chime ask x --json").report(0);
    let (first, last) = (&fake.received()[0], fake.last());
    assert_eq!((&first.body["tools"], &first.body["system"]), (&last.body["tools"], &last.body["system"]));
    assert!(
        first.body["system"][0]["text"].as_str().unwrap().contains("Sam")
            && last.body.to_string().matches("ephemeral").count() == 2
    );
    let (names, descriptions) = (column(&first.body["tools"], "name"), column(&first.body["tools"], "description"));
    assert!(names.len() <= 14 && ["projects_list", "status", "check"].iter().all(|name| names.contains(name)));
    for (words, tool) in [
        ("handoff inbox", "ledger_list"),
        ("open handoffs", "handoff_list"),
        ("how healthy", "doctor"),
        ("is up", "health"),
    ] {
        assert_eq!(descriptions.iter().position(|text| text.contains(words)).map(|at| names[at]), Some(tool));
    }
    let help = &last.results()[0];
    assert!(help.contains("colima_compact") && !help.contains("colima_recover") && !help.contains("\"confirm\""));
}

#[test]
fn what_a_model_gets_wrong_goes_back_to_it() {
    for backend in BACKENDS {
        let wrong = [
            ("docter", "{}"),
            ("doctor", r#"{"minScor": 1}"#),
            ("status", r#"{"all": tru"#),
            ("status", r#"{"projects": ["nope"]}"#),
            ("tool_call", r#"{"name": "tool_call"}"#),
            ("tool_call", r#"{"name": "config_get", "arguments": "{\"key\": \"checkJobs\"}"}"#),
        ];
        let fake = Fake::playing([call(&wrong), say("Sorry")]);
        let report = fake.json(&format!("ask x --backend {backend}"), 0);
        assert_eq!(report["toolCalls"].as_array().unwrap().iter().filter(|call| call["ok"] == true).count(), 1);
        let expected = [
            "did you mean `doctor`",
            r#""schema":{"type""#,
            r#""schema":{"type""#,
            "unknown-project",
            r#""ok":false"#,
            r#""value":"4""#,
        ];
        assert_eq!(fake.last().results().len(), expected.len());
        for (result, sign) in fake.last().results().iter().zip(expected) {
            assert!(result.contains(sign), "{backend}: {result}");
        }
    }
}

#[test]
fn each_limit_exits_6_and_the_session_goes_on() {
    for backend in BACKENDS {
        let fake = Fake::playing((0..5).map(|at| {
            call(&[("status", [r#"{"all": true, "attention": true}"#, r#"{"attention":true,"all":true}"#][at % 2])])
        }));
        let ask = |flags: &str| fake.json(&format!("ask x --backend {backend} {flags}"), 6);
        let report = ask("");
        assert_eq!(
            (&report["error"]["code"], report["toolCalls"].as_array().unwrap().len()),
            (&json!("repeated-call"), 4)
        );
        fake.then([call(&[("projects_list", "")]), call(&[("handoff_list", "{}")])]);
        assert_eq!(ask("--continue --max-rounds 2")["error"]["code"], "round-limit");
        fake.then([
            call(&[("memory_add", r#"{"text": "half", "project": "."}"#)]).ending(Ending::CutShort),
            say("It was").ending(Ending::CutShort),
        ]);
        assert_eq!(ask("--continue")["toolCalls"], json!([]));
        let report = ask("--continue --max-tokens 7");
        assert_eq!((&report["error"]["code"], &report["text"]), (&json!("reply-cut-short"), &json!("It was")));
        assert!(fake.last().body.to_string().contains("okens\":7"));
    }
}

#[test]
fn with_nobody_to_ask_a_call_is_denied_and_listed() {
    let review = r#"{"name": "handoff_review", "arguments": {"id": "P1", "verdict": "approve", "from": "gemini"}}"#;
    let fake = Fake::playing([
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
    fake.sh("app", r#"start; put .chime.json '{"check": ["touch", "ran"]}'"#);
    let report = fake.shell("CHIME_AGENT=me chime ask x --json").report(5);
    assert_eq!(column(&report["denied"], "name"), ["check", "handoff_review", "ledger_review"]);
    assert!(report["error"]["message"].as_str().unwrap().contains("touch ran"));
    assert!(report["text"] == "I may not" && !fake.home.join("app/ran").exists());
    let board: Value = serde_json::from_str(&fake.read(".chime/handoff/ledger.json")).unwrap();
    assert_eq!(column(&board, "from"), ["chime"]);
}

#[test]
fn calls_that_only_read_run_side_by_side() {
    let server = crate::server::Server::start();
    let rows = (0..20).map(|at| json!({"name": format!("p{at}"), "path": ".", "tags": [format!("t{}", at % 2)], "deployedUrl": server.url("/when-twenty-wait")}));
    let half = |start: usize| {
        json!({"projects": Vec::from_iter((start..20).step_by(2).map(|at| format!("p{at}")))}).to_string()
    };
    let fake = Fake::playing([call(&[("health", &half(0)), ("health", &half(1))]), say("Up")]);
    fake.register(rows.collect());
    fake.json("ask x", 0);
    assert_eq!(fake.last().results().iter().filter(|result| result.starts_with(r#"{"ok":true"#)).count(), 2);
}

#[test]
fn a_large_result_keeps_its_ends_and_its_errors_and_names_the_whole() {
    let fake = Fake::playing([call(&[("projects_list", "{}")]), say("Many")]);
    let row = |at: usize| json!({"name": format!("p{at}"), "path": ".", "summary": if at == 700 { "build FAILED" } else { "fine" }});
    fake.register((0..1500).map(row).collect());
    fake.json("ask x", 0);
    let result = &fake.last().results()[0];
    assert!(
        result.len() < 50_000
            && result.lines().count() <= 2000
            && ["\"p0\"", "FAILED", "\"p1499\""].iter().all(|it| result.contains(it))
    );
    let whole = result.split("all is in ").nth(1).unwrap().split(']').next().unwrap();
    assert!(fake.read(whole).contains("\"p701\"") && fake.sh(".", &format!("ls -l {whole}")).starts_with("-rw-------"));
}

#[test]
fn stdin_is_the_text_or_is_appended_and_only_what_was_typed_is_routed() {
    let fake = Fake::playing([say("a"), say("b"), say("c")]);
    assert_eq!(fake.shell("echo 'debug it' | chime ask - --json").report(0)["tier"], "strong");
    fake.write("log", b"\xFF\xFEd\0e\0b\0u\0g\0\r\0\n\0\xE9\0");
    assert_eq!(fake.json("ask --stdin what is this < log", 0)["tier"], "balanced");
    assert_eq!(fake.last().body["messages"][0]["content"][0]["text"], "what is this\n\ndebug\né");
    assert_eq!(fake.json("ask '/fast debug it'", 0)["model"], "claude-haiku-5-5");
    assert!(!fake.last().said().contains("/fast"));
    for line in ["ask ' '", "ask - < /dev/null", "ask /strong", "ask --stdin x < /dev/zero", "chat"] {
        fake.json(line, 2);
    }
}

#[test]
fn a_piped_chat_takes_a_line_at_a_time_and_exits_with_its_worst() {
    let fake = Fake::playing([say("One"), say("Two")]);
    let run = fake.shell(r"printf 'first\r\n\n/cots\n/etc/hosts is second\nexit\nnever\n' | chime chat");
    assert_eq!((run.code, run.stdout.as_str()), (2, "One\nTwo\n"));
    assert!(run.stderr.contains("did you mean `/cost`") && fake.last().said().contains("\"first\""));
}
