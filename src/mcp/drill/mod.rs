//! Proves the exchange between peers with two throwaway nodes, each a real chime with a home of its own.
//!
//! This file has the steps, `nodes.rs` runs the two chimes, and `model.rs` stands in for the serving node's model.

mod model;
mod nodes;

use std::time::Instant;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use self::nodes::{Nodes, PEER};
use super::client::Transport;
use crate::{
    error::{Code, Error, Result},
    sys::{clock, task_control::TaskControl, words::ellipsize},
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "DrillStep")]
pub struct Step {
    /// The transport and the step, such as `http/wrong-token`.
    pub name: String,
    pub ok: bool,
    /// What the step showed, or else what went wrong.
    pub detail: String,
    pub duration_ms: u64,
}

type Check = fn(&mut Nodes) -> Result<&'static str>;

/// The steps of each transport. Each starts from what the ones before it have left.
const STEPS: [(&str, Check); 9] = [
    ("connect", connect),
    ("exchange", exchange),
    ("wrong-token", wrong_token),
    ("supervised-peer", supervised_peer),
    ("locked-peer", locked_peer),
    ("changed-tool", changed_tool),
    ("shared-model", shared_model),
    ("dies-mid-call", dies_mid_call),
    ("journal", journal),
];

pub fn run(control: TaskControl) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for transport in [Transport::Stdio, Transport::Http] {
        let mut nodes = Nodes::create(transport, control)?;
        // A program on stdio is started by its client, and so has no token.
        for (name, check) in STEPS.iter().filter(|(name, _)| *name != "wrong-token" || transport == Transport::Http) {
            let (name, started) = (format!("{transport}/{name}"), Instant::now());
            control.events.start_step(&name, None);
            let result = check(&mut nodes);
            control.cancel.check()?;
            let (ok, duration_ms) = (result.is_ok(), clock::millis(started.elapsed()));
            steps.push(Step {
                name,
                ok,
                detail: result.map_or_else(|error| error.message, str::to_owned),
                duration_ms,
            });
        }
    }
    Ok(steps)
}

/// Fails unless the field of `report` at the JSON pointer `field` is `wanted`.
fn expect(report: &Value, field: &str, wanted: impl Serialize) -> Result<()> {
    if report.pointer(field) == Some(&json!(wanted)) {
        return Ok(());
    }
    let message = format!("{field} is not {} in {}", json!(wanted), ellipsize(&report.to_string(), 400));
    Err(Error::new(Code::ServerFailed, message, "report this"))
}

fn expect_decision(nodes: &Nodes, decision: &str) -> Result<()> {
    expect(&nodes.on_client(&["peers", "list"])?, "/peers/0/decision", decision)
}

fn read_board(nodes: &Nodes) -> Result<Value> {
    nodes.on_client(&["mcp", "call", PEER, "handoff_list"])
}

fn write_on_board(nodes: &Nodes) -> Result<Value> {
    nodes.on_client(&["mcp", "call", PEER, "handoff_propose", "--args", r#"{"title": "Drill"}"#])
}

fn connect(nodes: &mut Nodes) -> Result<&'static str> {
    nodes.serve(&[])?;
    nodes.add_peer(nodes.token())?;
    expect_decision(nodes, "degrade")?;
    nodes.on_client(&["mcp", "trust", PEER, "allow"])?;
    let peers = nodes.on_client(&["peers", "list"])?;
    expect(&peers, "/peers/0/version", env!("CARGO_PKG_VERSION"))?;
    expect(&peers, "/peers/0/decision", "allow")?;
    Ok("the peer gave its version, and was allowed only once it was trusted")
}

fn exchange(nodes: &mut Nodes) -> Result<&'static str> {
    expect(&write_on_board(nodes)?, "/ok", true)?;
    expect(&nodes.on_server(&["handoff", "show", "P1"])?, "/proposal/title", "Drill")?;
    Ok("a proposal reached the peer's board")
}

fn wrong_token(nodes: &mut Nodes) -> Result<&'static str> {
    nodes.add_peer("not-the-token-of-this-peer")?;
    let refused = read_board(nodes)?;
    nodes.add_peer(nodes.token())?;
    expect(&refused, "/error/code", Code::NoCredential)?;
    Ok("a call with a wrong token was refused")
}

fn supervised_peer(nodes: &mut Nodes) -> Result<&'static str> {
    nodes.on_server(&["trust", "set", "T1"])?;
    expect_decision(nodes, "degrade")?;
    expect(&read_board(nodes)?, "/ok", true)?;
    expect(&write_on_board(nodes)?, "/error/code", Code::NeedsConsent)?;
    Ok("a peer at T1 could be read, and not written to")
}

fn locked_peer(nodes: &mut Nodes) -> Result<&'static str> {
    nodes.on_server(&["trust", "lock"])?;
    let refusal = expect_decision(nodes, "refuse").and(expect(&read_board(nodes)?, "/error/code", Code::NeedsConsent));
    nodes.on_server(&["trust", "set", "T2"])?;
    refusal.and(expect_decision(nodes, "allow"))?;
    Ok("a peer at T0 was refused until it was unlocked")
}

fn changed_tool(nodes: &mut Nodes) -> Result<&'static str> {
    nodes.serve(&["--share-model"])?;
    let lowering = expect_decision(nodes, "degrade");
    nodes.on_client(&["mcp", "trust", PEER, "allow"])?;
    lowering?;
    Ok("a peer that came back with another tool lost its `allow`")
}

fn shared_model(nodes: &mut Nodes) -> Result<&'static str> {
    let question = "Is this the drill?";
    expect(&nodes.on_client(&["peers", "ask", PEER, question])?, "/text", model::answer_to(question))?;
    nodes.on_server(&["config", "set", "capPeerUsd", "0"])?;
    let capped = nodes.on_client(&["peers", "ask", PEER, question])?;
    nodes.on_server(&["config", "unset", "capPeerUsd"])?;
    expect(&capped, "/error/code", Code::SpendingCap)?;
    Ok("the peer's stand-in model answered, until its cap was reached")
}

fn dies_mid_call(nodes: &mut Nodes) -> Result<&'static str> {
    expect(&nodes.on_client(&["peers", "ask", PEER, model::FATAL_QUESTION])?, "/error/code", Code::ServerFailed)?;
    expect(&json!({"fatalQuestions": nodes.fatal_questions()}), "/fatalQuestions", 1)?;
    nodes.serve(&["--share-model"])?;
    expect(&read_board(nodes)?, "/ok", true)?;
    Ok("a call to a peer that was killed failed and was not repeated, and the peer worked again after a restart")
}

fn journal(nodes: &mut Nodes) -> Result<&'static str> {
    let journal = nodes.on_client(&["mcp", "journal", PEER])?;
    let entries = journal["servers"][0]["decisions"].as_array().into_iter().flatten();
    let decisions: Vec<&Value> = entries.map(|entry| &entry["decision"]).collect();
    let wanted = ["degrade", "allow", "degrade", "refuse", "allow", "degrade", "allow"];
    expect(&json!({"decisions": decisions}), "/decisions", wanted)?;
    Ok("each change of the decision is in the journal")
}
