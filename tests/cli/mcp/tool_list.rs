//! Tests that `tools/list` stays small, and that its output schemas stay useful.

use serde_json::{Value, json};

use super::fixtures::{HttpServer, StdioClient, list_tools, request, stateless};
use crate::world::World;

const MAX_LIST_BYTES: usize = 80_000;

fn output_schema(tools: &Value, name: &str) -> Value {
    tools.as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap()["outputSchema"].clone()
}

/// Flags only take tools away, so a server with no flags has the longest list.
#[test]
fn the_list_of_all_tools_is_under_80_kb_on_both_transports() {
    let world = World::new();
    let list = stateless(request(1, "tools/list", json!({})));
    let on_stdio = StdioClient::new(&world, &[]).round_trip(&list);
    let over_http = HttpServer::new(&world, "").post(&[], &list).json();
    for response in [on_stdio, over_http] {
        assert!(response["result"]["tools"].as_array().unwrap().len() > 60);
        let bytes = response.to_string().len();
        assert!(bytes < MAX_LIST_BYTES, "tools/list has grown to {bytes} bytes");
    }
}

#[test]
fn an_output_schema_has_the_top_level_fields_and_the_schema_tool_has_the_rest() {
    let world = World::new();
    let tools = list_tools(&world, &[]);
    let fields = json!({"ok": {"type": "boolean"}, "projects": {"type": "array"}, "error": {"type": "object"}});
    assert_eq!(output_schema(&tools, "health"), json!({"type": "object", "properties": fields}));

    let nullable = |name: &str| json!({"anyOf": [{"type": "null"}, {"type": name}]});
    for (tool, field, expected) in [
        // These fields are an enum, an optional struct, part of a flattened struct, and part of one variant.
        ("jobs_wait", "state", json!({"type": "string"})),
        ("jobs_wait", "question", nullable("object")),
        ("config_get", "value", nullable("string")),
        ("ledger_verify", "entries", json!({"type": "array"})),
        // This report has no `ok` of its own, but a failure has.
        ("ledger_propose", "ok", json!({"type": "boolean"})),
    ] {
        assert_eq!(output_schema(&tools, tool)["properties"][field], expected, "{field} of {tool}");
    }

    let whole = StdioClient::initialized(&world, &[]).call_tool("schema", json!({"command": ["status"]}));
    assert!(whole["structuredContent"]["report"]["$defs"]["LastCommit"]["properties"]["subject"].is_object());
}
