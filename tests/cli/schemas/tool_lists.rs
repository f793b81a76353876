//! Snapshots the names of the tools that each kind of agent and each kind of MCP client is offered.

use std::fmt::Write;

use serde_json::json;

use crate::{
    chat::{
        dialects::ReceivedRequest,
        fake::{Step, say},
    },
    code::fixtures::{Call, message, project},
    mcp::fixtures::{StdioClient, request},
    world::{World, column},
};

/// Returns the groups that a request's `tool_help` offers to list. There are none if every tool is sent up front.
fn help_groups(request: &ReceivedRequest) -> Vec<&str> {
    let tools = request.body["tools"].as_array().unwrap();
    let Some(help) = tools.iter().find(|tool| tool["name"] == "tool_help") else { return Vec::new() };
    let description = help["input_schema"]["properties"]["group"]["description"].as_str().unwrap();
    let groups = description.split(", ").take_while(|group| !group.starts_with("or "));
    groups.filter_map(|group| group.split(' ').next()).collect()
}

/// Plays a model that asks `tool_help` for every group, and then ends its turn.
fn list_every_group(request: &ReceivedRequest) -> Step {
    let calls: Vec<Call> = help_groups(request).iter().map(|group| ("tool_help", json!({"group": group}))).collect();
    if calls.is_empty() || !request.results().is_empty() { say("Done") } else { message(&calls) }
}

/// Runs a command that calls a model. Returns the tools that were sent up front, then those in each group.
fn offered_by(line: &str, code: i32) -> String {
    let fake = project("start");
    fake.json("handoff propose --title t --project ./app --from codex", 0);
    fake.with_fallback(list_every_group).json(line, code);

    let request = fake.last();
    let mut text = format!("up front: {}\n", column(&request.body["tools"], "name").join(" "));
    let groups = help_groups(&request);
    let results = request.results();
    assert_eq!(groups.len(), results.len());
    for (group, result) in groups.iter().zip(results) {
        let tools = result.split("\n\n").filter(|paragraph| paragraph.contains("\nArguments: "));
        let names: Vec<&str> = tools.filter_map(|paragraph| paragraph.split(':').next()).collect();
        writeln!(text, "{group}: {}", names.join(" ")).unwrap();
    }
    text
}

/// Returns the tools that `chime mcp serve` lists with these flags, one a line.
fn served_with(flags: &[&str]) -> String {
    let world = World::new();
    let response = StdioClient::initialized(&world, flags).round_trip(&request(1, "tools/list", json!({})));
    column(&response["result"]["tools"], "name").join("\n")
}

#[test]
fn chat() {
    insta::assert_snapshot!(offered_by("ask hi", 0));
}

#[test]
fn coder() {
    insta::assert_snapshot!(offered_by("-C app code task", 0));
}

#[test]
fn subagent_that_reads() {
    insta::assert_snapshot!(offered_by("-C app agents run scout task", 0));
}

#[test]
fn subagent_that_edits() {
    insta::assert_snapshot!(offered_by("-C app agents run worker task", 0));
}

#[test]
fn subagent_in_a_copy() {
    insta::assert_snapshot!(offered_by("-C app agents run worker task --isolate", 0));
}

#[test]
fn panel_member() {
    // The model does not vote, so the panel does not approve.
    insta::assert_snapshot!(offered_by("handoff panel P1 --models a --max-cost off", 1));
}

#[test]
fn mcp_client() {
    insta::assert_snapshot!(served_with(&[]));
}

#[test]
fn read_only_mcp_client() {
    insta::assert_snapshot!(served_with(&["--read-only"]));
}
