//! Tests chime's MCP client against servers that it starts as programs, and the commands that configure them.

use std::process::Stdio;

use serde_json::{Value, json};

use super::fixtures::{count_log_lines, install_stub, tool, with_stub};
use crate::world::{ChildGuard, World, column};

fn result_text(report: &Value) -> &str {
    report["content"][0]["text"].as_str().unwrap()
}

fn error_message(report: &Value) -> &str {
    report["error"]["message"].as_str().unwrap()
}

#[test]
fn servers_are_added_listed_and_removed_and_the_rest_of_the_file_stays() {
    let world = World::new();
    world.write("server.js", "");
    world.write(".chime/mcp.json", "\u{feff}{\r\n  // mine\r\n  \"theme\": 1,\r\n  \"mcpServers\": {\"old\": {\"httpUrl\": \"https://me:hunter2@h.test/mcp?key=hunter2\", \"x\": 1},},\r\n}\r\n");
    world.json("mcp add files -e A=hunter2=b -- node ./server.js --api-key hunter2 --token=hunter2 '$(x)'", 0);
    world.json("mcp add web https://h.test/mcp -H 'Authorization: Bearer hunter2'", 0);
    let saved = world.read(".chime/mcp.json");
    for expected in ["// mine", "\"theme\"", "\"x\"", "hunter2=b", "Bearer hunter2"] {
        assert!(saved.contains(expected), "{saved}");
    }
    insta::assert_snapshot!(world.chime("mcp").snapshot());
    assert!(!world.chime("mcp list --json").stdout.contains("hunter2"));

    for (line, code) in [
        ("add web -- x", "already-registered"),
        ("add a/b -- x", "usage"),
        ("add a", "usage"),
        ("add a ftp://h", "usage"),
        ("add a -H b -- x", "usage"),
        ("add a http://h -e A=b", "usage"),
        ("remove wbe", "unknown-server"),
    ] {
        assert_eq!(world.error_code(&format!("mcp {line}"), 2), code, "{line}");
    }
    assert_eq!(world.read(".chime/mcp.json"), saved);

    world.json("mcp remove files", 0);
    assert_eq!(column(&world.json("mcp list", 0)["servers"], "name"), ["old", "web"]);
    world.write(".chime/mcp.json", "{\n  oops");
    assert!(error_message(&world.json("mcp add a -- x", 2)).contains("line 2"));
    assert_eq!(world.read(".chime/mcp.json"), "{\n  oops");
}

#[test]
fn one_bad_definition_does_not_affect_the_others() {
    let world = World::new();
    let servers = json!({
        "stub": install_stub(&world),
        "none": {},
        "sse": {"type": "sse", "url": "http://h.test"},
        "typo": {"command": "x", "args": "hunter2"},
        "off": {"command": "x", "disabled": true},
        "absent": {"command": "no-such-program"},
    });
    world.write(".chime/mcp.json", json!({"servers": servers}).to_string());
    let report = world.json("mcp list", 3);
    let invalid = report["servers"].as_array().unwrap().iter().filter(|row| row["error"].is_object());
    assert_eq!(invalid.count(), 3);
    assert_eq!(count_log_lines(&world, "starts"), 0);
    assert!(!world.chime("mcp list").snapshot().contains("hunter2"));
    world.json("mcp call stub echo", 0);
    for (server, exit, code) in
        [("none", 2, "bad-file"), ("sse", 2, "bad-file"), ("off", 2, "usage"), ("absent", 4, "missing-program")]
    {
        assert_eq!(world.error_code(&format!("mcp tools {server}"), exit), code);
    }
}

#[test]
fn a_call_prints_its_text_and_exits_1_if_the_tool_failed() {
    let world = with_stub();
    assert!(world.chime(r#"mcp call stub echo --args '{"a": "b\nc"}'"#).stdout.starts_with("call 1 in "));
    assert!(world.read("stub/heard").contains(r#""arguments":{"a":"b\nc"}"#));
    assert_eq!(result_text(&world.json("mcp call stub fail", 1)), "it broke");
    assert!(world.json("mcp call stub ecoh", 2)["error"]["hint"].as_str().unwrap().contains("`echo`"));
    assert_eq!(world.error_code("mcp call stub echo --args '[1]'", 2), "usage");
    assert_eq!(world.json("mcp tools stub", 0)["protocolVersion"], "2025-06-18");
}

#[test]
fn a_server_gets_only_its_configured_environment_and_errors_redact_its_secrets() {
    let world = World::new();
    let mut server = install_stub(&world);
    server["env"] = json!({"API_KEY": "${MINE}", "DB": "${MINE}", "PORT": 80, "OTHER": "${UNSET:-default} $HOME"});
    world.write(".chime/mcp.json", json!({"mcpServers": {"stub": server}}).to_string());
    assert!(error_message(&world.json("mcp tools stub", 4)).contains("MINE"));
    world.run_script(".", "echo MINE=hunter2 > .chime/env; chmod 600 .chime/env");
    world.write("stub/on-start", "env > env; echo \"Error: $API_KEY is wrong\" >&2; exit 7");
    let report = world.shell("AWS_SECRET=x chime mcp tools stub --json").report(3);
    assert_eq!(
        error_message(&report),
        "the server `stub` ended before it answered (exit status: 7); it said: Error: *** is wrong"
    );

    let env = world.read("stub/env");
    let standard_variables = ["PWD", "OLDPWD", "SHLVL", "_=", "HOME", "PATH"];
    let mut given: Vec<&str> =
        env.lines().filter(|line| !standard_variables.iter().any(|name| line.starts_with(name))).collect();
    given.sort();
    assert_eq!(given, ["API_KEY=hunter2", "DB=hunter2", "OTHER=default $HOME", "PORT=80"]);
}

#[test]
fn a_legacy_server_may_ignore_discovery_exit_on_it_or_print_noise() {
    let noise = r#"echo Welcome; head -c 300000 /dev/zero >&2; echo '{"jsonrpc":"2.0","id":"q","method":"ping"}'"#;
    for (hook, script, starts) in [("on-discover", ":", 1), ("on-discover", "exit 1", 2), ("on-start", noise, 1)] {
        let world = with_stub();
        world.write(&format!("stub/{hook}"), script);
        world.json("mcp call stub echo", 0);
        assert_eq!(count_log_lines(&world, "starts"), starts);
        assert_eq!(count_log_lines(&world, "calls"), 1);
        assert_eq!(world.read("stub/heard").contains(r#""id":"q","result":{}"#), hook == "on-start");
    }
}

#[test]
fn every_page_is_read_and_a_cursor_that_repeats_ends_the_list() {
    let world = with_stub();
    let write_page = |file: &str, name, cursor: Value| {
        world.write(file, json!({"tools": [tool(name, "")], "nextCursor": cursor}).to_string())
    };
    write_page("stub/tools", "a", json!(""));
    write_page("stub/page-", "b", json!("2"));
    for (last_cursor, is_warned) in [(Value::Null, false), (json!(""), true)] {
        write_page("stub/page-2", "echo", last_cursor);
        let run = world.chime("mcp tools stub --json");
        assert_eq!(column(&run.report(0)["tools"], "name"), ["a", "b", "echo"]);
        assert_eq!(run.stderr.contains("never ends"), is_warned);
    }
    world.json("mcp call stub echo", 0);
}

#[test]
fn no_process_is_left_however_the_call_ends() {
    let world = with_stub();
    world.write("stub/on-start", "trap '' TERM; sleep 600 & echo $! > child");
    world.write("stub/on-end", "wait");
    let await_all_exits = || {
        for pid_file in ["stub/starts", "stub/child"] {
            world.await_end_of(pid_file);
            world.write(pid_file, "");
        }
    };
    world.json("mcp call stub echo", 0);
    await_all_exits();

    world.write("stub/act", "echo begun > begun");
    assert!(error_message(&world.json("mcp call stub act --timeout 3s", 3)).contains("did not answer in 3s"));
    assert!(world.read("stub/heard").contains("notifications/cancelled"));
    await_all_exits();

    for (signal, code) in [("INT", Some(130)), ("KILL", None)] {
        world.write("stub/begun", "");
        let mut command = world.command("chime");
        command.args(["mcp", "call", "stub", "act"]).stderr(Stdio::null());
        let mut chime = ChildGuard(command.spawn().unwrap());
        world.await_text("stub/begun");
        world.shell(&format!("kill -{signal} {}", chime.0.id()));
        assert_eq!(chime.0.wait().unwrap().code(), code);
        await_all_exits();
    }
}

#[test]
fn an_endless_reply_is_refused_and_progress_does_not_extend_the_timeout() {
    let world = with_stub();
    world.write("stub/act", "cat /dev/zero");
    assert!(error_message(&world.json("mcp call stub act", 3)).contains("over 64 MiB"));
    world.write("stub/act", r#"yes '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":1}}'"#);
    assert!(error_message(&world.json("mcp call stub act --timeout 2s", 3)).contains("did not answer"));
}

#[test]
fn a_batch_starts_the_server_once_and_continues_after_a_failure() {
    let world = with_stub();
    world.write("calls.json", "\u{feff}[{\"tool\": \"echo\"},\r\n {\"name\": \"fail\", \"arguments\": {}}, {\"server\": \"stub\", \"tool\": \"echo\"},]");
    let results = world.json("mcp batch stub < calls.json", 1)["results"].take();
    assert_eq!(results[1]["ok"], false);
    assert!(result_text(&results[2]).starts_with("call 2 "));
    assert_eq!(count_log_lines(&world, "starts"), 1);
    assert_eq!(world.json("mcp batch stub calls.json --stop-on-error", 1)["skipped"], 1);

    for calls in [
        r#"{"tool": "echo"}"#,
        r#"[{"tool": "echo"}, {"tool": "echo", "agrs": {}}]"#,
        r#"[{"tool": "echo"}, {"server": "x", "tool": "echo"}]"#,
    ] {
        world.json(&format!("mcp batch stub --calls '{calls}'"), 2);
    }
    assert_eq!(count_log_lines(&world, "starts"), 2);

    world.write("stub/act", "echo act >> calls; exit 1");
    let results = world.json(r#"mcp batch stub --calls '[{"tool": "act"}, {"tool": "echo"}]'"#, 3)["results"].take();
    assert_eq!(results[0]["error"]["code"], "server-failed");
    assert_eq!(results[1]["ok"], true);
    assert_eq!(world.read("stub/calls").matches("act").count(), 1);
    assert_eq!(count_log_lines(&world, "starts"), 4);
}
