//! Checks that every capability has a case, and that every report matches the schema that `chime schema` prints.

use std::{collections::BTreeSet, thread};

use serde_json::{Value, json};

use super::{agent_cases, cases::Case, command_cases};
use crate::{
    mcp::fixtures::list_tools,
    tools::commands,
    world::{Run, World},
};

/// `chime chat` refuses `--json`, so it never prints a report.
const WITHOUT_REPORT: [&str; 2] = ["chat", "setup"];

/// Runs the cases that need nothing but git.
fn portable_cases() -> Vec<Case> {
    let groups = [
        command_cases::projects,
        command_cases::setup,
        command_cases::ledger,
        command_cases::handoff,
        command_cases::notes,
        command_cases::index,
        command_cases::web,
        command_cases::files,
        command_cases::mcp,
        command_cases::stopped_colima,
        agent_cases::conversations,
        agent_cases::extensions,
        agent_cases::jobs,
        agent_cases::panel,
        agent_cases::unattended,
        agent_cases::mutations,
    ];
    run_in_parallel(&groups)
}

/// Runs each group in a thread of its own. Every group runs to its end, even if another fails.
fn run_in_parallel(groups: &[fn() -> Vec<Case>]) -> Vec<Case> {
    thread::scope(|scope| {
        let threads: Vec<_> = groups.iter().map(|group| scope.spawn(group)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

/// Returns the names of the capabilities that none of `cases` is for.
fn capabilities_missing_from<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<String> {
    let covered: BTreeSet<&str> = cases.map(|case| case.capability).collect();
    let commands = commands(&World::new());
    let names = commands.iter().map(|command| command["name"].as_str().unwrap());
    names.filter(|name| !covered.contains(name)).map(str::to_owned).collect()
}

/// Validates all the reports in one Python process, which prints each mismatch and exits 1 if there is any.
fn validate(commands: &[Value], cases: &[Case]) -> Run {
    let world = World::new();
    world.write("validate.py", include_str!("validate.py"));
    world.write("input.json", json!({"commands": commands, "cases": cases}).to_string());
    world.shell("/usr/bin/python3 validate.py < input.json")
}

#[test]
fn every_capability_has_a_case_that_exits_as_expected() {
    let cases = portable_cases();
    let missing = capabilities_missing_from(cases.iter());
    assert!(missing.is_empty(), "add a case in tests/cli/schemas/ for each of {missing:?}");
    assert_match_mcp_schemas(&cases);
}

#[test]
#[ignore = "needs Python's jsonschema, ssh-keygen, bubblewrap, root and the Docker engine of .ci/rig"]
fn reports_match_their_schemas() {
    let mut cases = portable_cases();
    cases.extend(run_in_parallel(&[
        command_cases::signed_ledger,
        command_cases::running_colima,
        agent_cases::verified_changes,
    ]));

    // A bare error matches nearly every schema, so it proves nothing about the report.
    let without_report = capabilities_missing_from(cases.iter().filter(|case| case.has_full_report()));
    assert_eq!(without_report, WITHOUT_REPORT, "each capability needs a case that prints its full report");

    let run = validate(&commands(&World::new()), &cases);
    assert_eq!(run.code, 0, "{}", run.snapshot());
    assert_match_mcp_schemas(&cases);
}

/// Returns whether `value` has one of the types that a field of an MCP tool's output schema allows.
fn has_allowed_type(value: &Value, field: &Value) -> bool {
    if let Some(branches) = field["anyOf"].as_array() {
        return branches.iter().any(|branch| has_allowed_type(value, branch));
    }
    match field["type"].as_str().unwrap() {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        other => panic!("{other} is not a JSON type"),
    }
}

/// Asserts that each report matches the short schema in `tools/list`, as MCP clients reject a result that does not.
fn assert_match_mcp_schemas(cases: &[Case]) {
    let tools = list_tools(&World::new(), &[]);
    for tool in tools.as_array().unwrap() {
        let own_cases: Vec<&Case> =
            cases.iter().filter(|case| tool["title"] == format!("chime {}", case.capability)).collect();
        assert!(!own_cases.is_empty(), "{} has no case", tool["name"]);
        for case in own_cases {
            for (name, value) in case.report.as_object().unwrap() {
                let Some(field) = tool["outputSchema"]["properties"].get(name) else { continue };
                assert!(has_allowed_type(value, field), "{}: {name} is {value}, and not {field}", case.capability);
            }
        }
    }
}

#[test]
#[ignore = "needs Python's jsonschema"]
fn validation_rejects_a_field_that_the_schema_lacks() {
    let world = World::with_app("start");
    let cases = [Case { capability: "status", arguments: "app".to_owned(), report: world.json("status app", 0) }];
    let schema: Value = serde_json::from_str(&world.chime("schema status").stdout).unwrap();

    for (object, field) in [("/report", "projects"), ("/report/$defs/LastCommit", "subject")] {
        let mut schema = schema.clone();
        let properties = schema.pointer_mut(&format!("{object}/properties")).unwrap();
        properties.as_object_mut().unwrap().remove(field).unwrap();

        let run = validate(&[schema], &cases);
        assert_eq!(run.code, 1, "{}", run.snapshot());
        assert!(run.stdout.contains(&format!("'{field}' was unexpected")), "{}", run.snapshot());
    }
}
