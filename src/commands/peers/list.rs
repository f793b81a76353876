//! `chime peers list`: asks each peer how it stands, and shows what this machine may do with it.

use std::{panic, thread};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Error, Result},
    mcp::client::{
        Journal, PeerStatus, Server, ServerHandle, TimeoutArgs, Trust,
        peer::{Decision, Judgement},
        servers_in,
    },
    sys::{clock::Time, words::first_line},
};

/// List the other chimes among your servers, with what each reports and what this machine may do with it
///
/// The decision is allow, degrade (reading only) or refuse. `mcp trust` sets the most that a peer can get, and its own
/// report can only lower that. A server that chime has never used is started, to see whether it is a chime.
#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    timeout_args: TimeoutArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    peers: Vec<Peer>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Peer {
    name: String,
    /// The peer's release, or null if it was not reached.
    version: Option<String>,
    /// The peer's own default level. This and the next two are null if it gave no report, as the first release does not.
    trust_level: Option<String>,
    drift: Option<String>,
    plan_state: Option<String>,
    shares_model: bool,
    #[serde(flatten)]
    judgement: Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl Capability for List {
    const NAME: &'static str = "peers list";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().mcp_client();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See which peers can be used", "chime peers")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut servers = servers_in(cx).user_servers()?;
        servers.retain(|server| !server.definition().is_ok_and(|definition| definition.disabled));
        cx.events.start_step("asking the peers", None);
        let rows = thread::scope(|scope| {
            let threads: Vec<_> = servers.iter().map(|server| scope.spawn(|| self.examine(server, cx))).collect();
            let rows =
                threads.into_iter().map(|thread| thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
            rows.collect::<Result<Vec<_>>>()
        })?;
        Ok(Report { peers: rows.into_iter().flatten().collect() })
    }
}

impl List {
    /// Returns a server's row, or `None` if it is known to be no chime.
    fn examine(&self, server: &Server, cx: &Context) -> Result<Option<Peer>> {
        let journal = Journal::of(server, cx.settings)?;
        let record = journal.read()?;
        let now = Time::now()?;
        let known_tools = record.tools.as_ref().filter(|_| journal.entry_change(&record, now).is_none());
        if known_tools.is_some_and(|tools| !tools.values().any(|tool| tool.is_chimes())) {
            return Ok(None);
        }

        let (judgement, error) = if journal.effective_trust(&record) == Some(Trust::Refuse) {
            (Judgement::of_trust(Trust::Refuse), None)
        } else {
            match ServerHandle::open(&server.name, self.timeout_args, cx).and_then(|mut handle| handle.peer_status()) {
                Ok(status) => return Ok(status.map(|status| Peer::reached(server, status))),
                Err(error) if record.tools.is_none() => {
                    cx.cancel.check()?;
                    let judgement = Judgement::new(Decision::Refuse, "it has never answered, and may be no chime");
                    return Ok(Some(Peer { error: Some(error), ..Peer::new(server, judgement) }));
                }
                Err(error) => {
                    (Judgement::new(Decision::Refuse, "it cannot be reached, or does not let chime in"), Some(error))
                }
            }
        };
        cx.cancel.check()?;
        journal.record_judgement(&judgement, now, cx.cancel)?;
        Ok(Some(Peer { error, ..Peer::new(server, judgement) }))
    }
}

impl Peer {
    fn new(server: &Server, judgement: Judgement) -> Self {
        let name = server.name.clone();
        Self {
            name,
            version: None,
            trust_level: None,
            drift: None,
            plan_state: None,
            shares_model: false,
            judgement,
            error: None,
        }
    }

    fn reached(server: &Server, PeerStatus { version, report, shares_model, judgement, .. }: PeerStatus) -> Self {
        let short = |text: &str| first_line(text, 20);
        Self {
            version: Some(version),
            trust_level: report.as_ref().map(|report| short(&report.trust_level)),
            drift: report.as_ref().map(|report| short(&report.drift)),
            plan_state: report.as_ref().map(|report| short(&report.plan_state)),
            shares_model,
            ..Self::new(server, judgement)
        }
    }

    fn cells(&self) -> [Line; 8] {
        let cell = |value: &Option<String>| value.as_ref().map_or("-".faint(), |value| value.plain());
        let Judgement { decision, reason } = &self.judgement;
        let decision = match decision {
            Decision::Allow => decision.to_string().good(),
            Decision::Degrade => decision.to_string().warn(),
            Decision::Refuse => decision.to_string().bad(),
        };
        let model = if self.shares_model { "shared" } else { "" };
        let [version, trust, drift, plan] = [&self.version, &self.trust_level, &self.drift, &self.plan_state].map(cell);
        [self.name.strong(), version, trust, drift, plan, model.plain(), decision, reason.plain()]
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        Error::worst(self.peers.iter().filter_map(|peer| peer.error.clone())).into()
    }

    fn text(&self, page: &mut Page) {
        if self.peers.is_empty() {
            return page.paragraph("None of your servers is a chime. `chime mcp add` adds one.");
        }
        let headers = ["PEER", "VERSION", "TRUST", "DRIFT", "PLAN", "MODEL", "DECISION", "REASON"];
        page.table_with_optional(headers, &["MODEL"], self.peers.iter().map(Peer::cells));
    }
}
