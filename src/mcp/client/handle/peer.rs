//! Adds what a handle does for a peer: it checks the peer's report before a call, and puts questions to its model.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{ServerHandle, TimeoutArgs};
use crate::{
    capability::{Context, Effect},
    config::MODEL_TIMEOUT,
    error::{Code, Error, Result},
    mcp::{
        client::{
            Journal, ToolResult,
            connection::CallOutcome,
            peer::{ANSWER_TOOL, Answer, Decision, Judgement, REPORT_TOOL, SelfReport},
        },
        messages::Object,
    },
    sys::{clock::Time, shell::quote, words::first_line},
};

/// What a peer is and reports, and what follows from that.
#[derive(Clone)]
pub struct PeerStatus {
    pub version: String,
    /// The peer's report, or `None` if it does not serve one or it cannot be read.
    pub report: Option<SelfReport>,
    pub shares_model: bool,
    pub judgement: Judgement,
    /// The limit that the report alone sets. It holds for the user too, whose own command stands in for `ask`.
    limit: Option<Judgement>,
}

impl<'a> ServerHandle<'a> {
    /// Opens a peer with the time limit of a model, which is longer than that of a tool.
    pub fn open_for_questions(name: &str, cx: &'a Context) -> Result<Self> {
        Self::open(name, TimeoutArgs { timeout: Some(cx.settings.get(&MODEL_TIMEOUT)?) }, cx)
    }

    /// Returns the server's status, or `None` if it is no chime. The first call asks the peer, and journals the decision.
    pub fn peer_status(&mut self) -> Result<Option<PeerStatus>> {
        if !self.has_listed_tools() {
            self.tools()?;
        }
        let version = self.connection.lock().chime_version();
        let (Some(version), None) = (version, &self.peer) else { return Ok(self.peer.clone()) };

        let find = |name| self.cached_tools().iter().find(|tool| tool.name == name);
        let (mut report, mut limit) = (None, None);
        if let Some(tool) = find(REPORT_TOOL) {
            let result = match self.connection.lock().call(tool, &Object::new(), self.cx.control(self.timeout))? {
                CallOutcome::Answered(result) => result,
                CallOutcome::NotRun(error) => return Err(error),
            };
            report = self.parse::<SelfReport>(&result).ok();
            limit = match &report {
                Some(report) => Judgement::of_report(report),
                None => Some(Judgement::new(Decision::Degrade, "its report on itself cannot be read")),
            };
        }
        let judgement = Judgement::of_trust(self.trust).lowered_by(limit.as_ref());
        Journal::of(&self.server, self.cx.settings)?.record_judgement(&judgement, Time::now()?, self.cx.cancel)?;
        self.peer = Some(PeerStatus { version, report, shares_model: find(ANSWER_TOOL).is_some(), judgement, limit });
        Ok(self.peer.clone())
    }

    /// Fails if the server is a peer whose report rules out this tool. This chime's own catalog says which tools read.
    pub(super) fn require_peer_allows(&mut self, tool: &str) -> Result<()> {
        let Some(Judgement { decision, reason }) = self.peer_status()?.and_then(|peer| peer.limit) else {
            return Ok(());
        };
        let only_reads = self.cx.catalog.named(tool).is_ok_and(|command| command.effect == Effect::Read);
        let what = match decision {
            Decision::Degrade if !only_reads => "may only be read",
            Decision::Refuse if tool != REPORT_TOOL => "is refused",
            _ => return Ok(()),
        };
        let message = format!("the peer `{}` {what}, as {reason}", self.server.name);
        Err(Error::new(Code::NeedsConsent, message, "a person can look at `chime trust` on that machine"))
    }

    /// Fails unless this caller may put a question to the peer's model.
    pub fn require_shared_model(&mut self) -> Result<()> {
        let name = self.server.name.clone();
        match self.peer_status()? {
            None => Err(Error::new(Code::Usage, format!("the server `{name}` is no chime"), "see `chime peers list`")),
            Some(peer) => {
                self.require_peer_allows(ANSWER_TOOL)?;
                if !peer.shares_model {
                    let hint = "on that machine, serve with `chime mcp serve --share-model`";
                    return Err(Error::new(Code::NoModel, format!("the peer `{name}` does not share its model"), hint));
                }
                self.authorize_call(ANSWER_TOOL, &Object::new())
                    .map_err(|error| error.with_hint(format!("run `chime mcp trust {} allow`", quote(&name))))
            }
        }
    }

    pub fn ask_model(&mut self, question: &str) -> Result<Answer> {
        self.require_shared_model()?;
        let result = self.call(ANSWER_TOOL, &Object::from_iter([("text".to_owned(), json!(question))]))?;
        self.parse(&result)
    }

    /// Reads a peer's report. Its own error keeps its code only for a cap, which a script may want to wait out.
    fn parse<T: DeserializeOwned>(&self, result: &ToolResult) -> Result<T> {
        let (name, error) = (&self.server.name, &result.structured_content["error"]);
        let text = |value: &Value| first_line(value.as_str().unwrap_or_default(), 300);
        if result.is_error {
            let code = if error["code"] == json!(Code::SpendingCap) { Code::SpendingCap } else { Code::ServerFailed };
            let message = format!("the peer `{name}` says: {}", text(&error["message"]));
            return Err(Error::new(code, message, format!("on that machine: {}", text(&error["hint"]))));
        }
        T::deserialize(&result.structured_content).map_err(|cause| {
            Error::new(
                Code::ServerFailed,
                format!("the answer of the peer `{name}` cannot be read"),
                "upgrade both chimes",
            )
            .with_source(cause)
        })
    }
}
