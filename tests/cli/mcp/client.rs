//! The client, with programs as its servers.

use serde_json::{Value, json};

use super::rig::{noted, stub, tool, with_stub};
use crate::world::{Running, World, column};

fn text(report: &Value) -> &str {
    report["content"][0]["text"].as_str().unwrap()
}

fn message(report: &Value) -> &str {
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
    assert!(
        ["// mine", "\"theme\"", "\"x\"", "hunter2=b", "Bearer hunter2"].iter().all(|kept| saved.contains(kept)),
        "{saved}"
    );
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
    assert!(
        message(&world.json("mcp add a -- x", 2)).contains("line 2") && world.read(".chime/mcp.json") == "{\n  oops"
    );
}

#[test]
fn one_bad_definition_does_not_spoil_the_others() {
    let world = World::new();
    let servers = json!({"stub": stub(&world), "none": {}, "sse": {"type": "sse", "url": "http://h.test"}, "typo": {"command": "x", "args": "hunter2"}, "off": {"command": "x", "disabled": true}, "absent": {"command": "no-such-program"}});
    world.write(".chime/mcp.json", json!({"servers": servers}).to_string());
    assert_eq!(
        world.json("mcp list", 3)["servers"].as_array().unwrap().iter().filter(|row| row["error"].is_object()).count(),
        3
    );
    assert!(noted(&world, "starts") == 0 && !world.chime("mcp list").snapshot().contains("hunter2"));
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
    assert_eq!(text(&world.json("mcp call stub fail", 1)), "it broke");
    assert!(world.json("mcp call stub ecoh", 2)["error"]["hint"].as_str().unwrap().contains("`echo`"));
    assert_eq!(world.error_code("mcp call stub echo --args '[1]'", 2), "usage");
    assert_eq!(world.json("mcp tools stub", 0)["protocolVersion"], "2025-06-18");
}

#[test]
fn a_server_gets_only_what_it_is_given_and_its_secrets_stay_out_of_errors() {
    let world = World::new();
    let mut server = stub(&world);
    server["env"] = json!({"API_KEY": "${MINE}", "DB": "${MINE}", "PORT": 80, "OTHER": "${UNSET:-default} $HOME"});
    world.write(".chime/mcp.json", json!({"mcpServers": {"stub": server}}).to_string());
    assert!(message(&world.json("mcp tools stub", 4)).contains("MINE"));
    world.sh(".", "echo MINE=hunter2 > .chime/env; chmod 600 .chime/env");
    world.write("stub/on-start", "env > env; echo \"Error: $API_KEY is wrong\" >&2; exit 7");
    let report = world.shell("AWS_SECRET=x chime mcp tools stub --json").report(3);
    assert_eq!(
        message(&report),
        "the server `stub` ended before it answered (exit status: 7); it said: Error: *** is wrong"
    );
    let env = world.read("stub/env");
    let mut given: Vec<&str> = env
        .lines()
        .filter(|line| !["PWD", "OLDPWD", "SHLVL", "_=", "HOME", "PATH"].iter().any(|own| line.starts_with(own)))
        .collect();
    given.sort();
    assert_eq!(given, ["API_KEY=hunter2", "DB=hunter2", "OTHER=default $HOME", "PORT=80"]);
}

#[test]
fn a_legacy_server_may_ignore_the_probe_die_of_it_or_be_noisy() {
    let noise = r#"echo Welcome; head -c 300000 /dev/zero >&2; echo '{"jsonrpc":"2.0","id":"q","method":"ping"}'"#;
    for (hook, script, starts) in [("on-discover", ":", 1), ("on-discover", "exit 1", 2), ("on-start", noise, 1)] {
        let world = with_stub();
        world.write(&format!("stub/{hook}"), script);
        world.json("mcp call stub echo", 0);
        assert_eq!((noted(&world, "starts"), noted(&world, "calls")), (starts, 1));
        assert_eq!(world.read("stub/heard").contains(r#""id":"q","result":{}"#), hook == "on-start");
    }
}

#[test]
fn every_page_is_read_and_a_cursor_that_repeats_ends_the_list() {
    let world = with_stub();
    let page = |file: &str, name, cursor: Value| {
        world.write(file, json!({"tools": [tool(name, "")], "nextCursor": cursor}).to_string())
    };
    page("stub/tools", "a", json!(""));
    page("stub/page-", "b", json!("2"));
    for (last_cursor, is_warned) in [(Value::Null, false), (json!(""), true)] {
        page("stub/page-2", "echo", last_cursor);
        let run = world.chime("mcp tools stub --json");
        assert_eq!(
            (column(&run.report(0)["tools"], "name"), run.stderr.contains("never ends")),
            (vec!["a", "b", "echo"], is_warned)
        );
    }
    world.json("mcp call stub echo", 0);
}

#[test]
fn no_process_is_left_however_the_call_ends() {
    let world = with_stub();
    world.write("stub/on-start", "trap '' TERM; sleep 600 & echo $! > child");
    world.write("stub/on-end", "wait");
    let all_end = || ["stub/starts", "stub/child"].map(|pid| (world.await_end_of(pid), world.write(pid, "")));
    world.json("mcp call stub echo", 0);
    all_end();
    world.write("stub/act", "echo begun > begun");
    assert!(message(&world.json("mcp call stub act --timeout 3s", 3)).contains("did not answer in 3s"));
    assert!(world.read("stub/heard").contains("notifications/cancelled"));
    all_end();
    for (signal, code) in [("INT", Some(130)), ("KILL", None)] {
        world.write("stub/begun", "");
        let mut chime = Running(
            world
                .command("chime")
                .args(["mcp", "call", "stub", "act"])
                .stderr(std::process::Stdio::null())
                .spawn()
                .unwrap(),
        );
        world.await_text("stub/begun");
        world.shell(&format!("kill -{signal} {}", chime.0.id()));
        assert_eq!(chime.0.wait().unwrap().code(), code);
        all_end();
    }
}

#[test]
fn an_endless_reply_is_refused_and_progress_does_not_put_off_the_deadline() {
    let world = with_stub();
    world.write("stub/act", "cat /dev/zero");
    assert!(message(&world.json("mcp call stub act", 3)).contains("over 64 MiB"));
    world.write("stub/act", r#"yes '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":1}}'"#);
    assert!(message(&world.json("mcp call stub act --timeout 2s", 3)).contains("did not answer"));
}

#[test]
fn a_batch_shares_one_start_and_goes_on_after_a_failure() {
    let world = with_stub();
    world.write("calls.json", "\u{feff}[{\"tool\": \"echo\"},\r\n {\"name\": \"fail\", \"arguments\": {}}, {\"server\": \"stub\", \"tool\": \"echo\"},]");
    let results = world.json("mcp batch stub < calls.json", 1)["results"].take();
    assert!(results[1]["ok"] == false && text(&results[2]).starts_with("call 2 ") && noted(&world, "starts") == 1);
    assert_eq!(world.json("mcp batch stub calls.json --stop-on-error", 1)["skipped"], 1);
    for calls in [
        r#"{"tool": "echo"}"#,
        r#"[{"tool": "echo"}, {"tool": "echo", "agrs": {}}]"#,
        r#"[{"tool": "echo"}, {"server": "x", "tool": "echo"}]"#,
    ] {
        world.json(&format!("mcp batch stub --calls '{calls}'"), 2);
    }
    assert_eq!(noted(&world, "starts"), 2);
    world.write("stub/act", "echo act >> calls; exit 1");
    let results = world.json(r#"mcp batch stub --calls '[{"tool": "act"}, {"tool": "echo"}]'"#, 3)["results"].take();
    assert!(results[0]["error"]["code"] == "server-failed" && results[1]["ok"] == true);
    assert_eq!((world.read("stub/calls").matches("act").count(), noted(&world, "starts")), (1, 4));
}
