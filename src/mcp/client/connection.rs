//! A server's tools, over a dialogue that starts on first use and again when it is lost.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
    sync::Arc,
};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{
    Server, Tool, ToolResult,
    channel::{RequestError, Wait},
    definition::Endpoint,
    session::ClientSession,
};
use crate::{
    config::{AGENT, Settings},
    error::{Code, Error, Result},
    mcp::{
        headers,
        messages::{Object, RpcError},
    },
    sys::{jsonc, task_control::TaskControl, words::shortened},
};

const MAX_PAGES: usize = 1000;
const MAX_LIST_BYTES: usize = 16 << 20;
/// How often a server may ask for one request again.
const MAX_ROUNDS: usize = 8;
const MAX_QUOTED_CHARS: usize = 500;

type Shared = Arc<Mutex<Connection>>;

/// Keeps each server for as long as the command runs, since a server may have state.
#[derive(Default)]
pub struct Pool(Mutex<HashMap<(PathBuf, String), (String, Shared)>>);

impl Pool {
    /// It starts nothing. A connection to an earlier definition is closed.
    pub fn connection(&self, server: &Server, settings: &Settings) -> Result<Shared> {
        let mut connections = self.0.lock();
        let key = (server.file.clone(), server.name.clone());
        if let Some((_, connection)) = connections.get(&key).filter(|(hash, _)| *hash == server.hash()) {
            return Ok(Arc::clone(connection));
        }
        // On a peer's board, two machines must not be one author.
        let client = settings.get(&AGENT)?.map_or("chime".to_owned(), |agent| format!("chime-{agent}"));
        let connection =
            Connection { name: server.name.clone(), endpoint: server.endpoint(settings)?, client, dialogue: None };
        let connection = Arc::new(Mutex::new(connection));
        connections.insert(key, (server.hash(), Arc::clone(&connection)));
        Ok(connection)
    }
}

pub enum Called {
    Answered(ToolResult),
    /// The server has forgotten chime, so the call may be sent again. One that was cut off may have run, and is an error.
    NotRun(Error),
}

pub struct Connection {
    name: String,
    endpoint: Endpoint,
    /// What chime calls itself.
    client: String,
    dialogue: Option<ClientSession>,
}

impl Connection {
    /// The protocol's, once the server has answered.
    pub fn version(&self) -> Option<&'static str> {
        self.dialogue.as_ref().map(ClientSession::version)
    }

    /// Whether the last list of tools may be out of date.
    pub fn is_list_stale(&mut self) -> bool {
        self.dialogue.as_mut().is_none_or(|dialogue| dialogue.have_tools_changed || !dialogue.is_open())
    }

    /// Starts the server, or its session, if need be.
    pub fn tools(&mut self, work: TaskControl) -> Result<Vec<Tool>> {
        work.cancel.check()?;
        let was_running = self.dialogue.is_some();
        let listed = match self.list(work) {
            Err(RequestError::Ended(_)) if was_running => self.list(work),
            Err(RequestError::SessionLost(_)) => self.list(work),
            listed => listed,
        };
        let (listed, is_whole) = listed.map_err(|trouble| self.error(trouble, work))?;
        if !is_whole {
            work.events
                .warn(&format!("the server `{}` never ends its list of tools, so some may be missing", self.name));
        }
        let mirrors_arguments = self.dialogue.as_ref().is_some_and(ClientSession::mirrors_arguments);
        let mut names = HashSet::new();
        let usable = |listed: &Value| {
            let tool: Tool = jsonc::typed(listed)?;
            if mirrors_arguments {
                headers::for_arguments(tool.input_schema(), &Value::Null)
                    .map_err(|why| format!("{}: {why}", tool.name))?;
            }
            if names.insert(tool.name.clone()) { Ok(tool) } else { Err(format!("{} is listed twice", tool.name)) }
        };
        let warn = |why: String| {
            work.events.warn(&format!("a tool of `{}` is left out: {}", self.name, shortened(&why, MAX_QUOTED_CHARS)))
        };
        Ok(listed.iter().map(usable).filter_map(|tool| tool.map_err(warn).ok()).collect())
    }

    fn list(&mut self, work: TaskControl) -> Result<(Vec<Value>, bool), RequestError> {
        self.dialogue.take_if(|dialogue| !dialogue.is_open());
        let dialogue = match &mut self.dialogue {
            Some(dialogue) => dialogue,
            closed => closed.insert(ClientSession::open(&self.endpoint.address, &self.client, Wait::new(work))?),
        };
        list_pages(dialogue, Wait::new(work))
    }

    /// Only on the server that listed the tool, since another start of it may have another definition.
    pub fn call(&mut self, tool: &Tool, arguments: &Object, work: TaskControl) -> Result<Called> {
        work.cancel.check()?;
        let called = match self.dialogue.as_mut().and_then(|dialogue| dialogue.is_open().then_some(dialogue)) {
            Some(dialogue) => call(dialogue, tool, arguments, Wait::new(work)),
            None => Err(RequestError::SessionLost("it ended before the call".to_owned())),
        };
        match called {
            Ok(result) => Ok(Called::Answered(result)),
            Err(lost @ RequestError::SessionLost(_)) => Ok(Called::NotRun(self.error(lost, work))),
            Err(trouble) => Err(self.error(trouble, work)),
        }
    }

    fn error(&self, trouble: RequestError, work: TaskControl) -> Error {
        if work.cancel.requested() {
            return Error::interrupted();
        }
        let check = "see that it runs, and check its definition with `chime mcp list`";
        let (code, what, hint) = match &trouble {
            RequestError::Failed(error) => (error.code, format!("failed: {}", error.message), error.hint.as_str()),
            RequestError::Fault(fault) => (
                Code::ServerFailed,
                format!("answered with error {}: {}", fault.code, fault.message),
                "see the server's own log",
            ),
            RequestError::Status(status @ (401 | 403), said) => (
                Code::NoCredential,
                format!("refused chime with HTTP {status}: {said}"),
                "give it the right token in an Authorization header; see `chime mcp add --help`",
            ),
            RequestError::Status(status, said) => (
                Code::ServerFailed,
                format!("answered HTTP {status}, and no MCP: {said}"),
                "check its address, which usually ends in /mcp",
            ),
            RequestError::SessionLost(said) => {
                (Code::ServerFailed, format!("disowned a new session too: {said}"), check)
            }
            RequestError::Ended(how) => (Code::ServerFailed, format!("ended before it answered {how}"), check),
            RequestError::Silent(said) => (
                Code::ServerFailed,
                format!("did not answer in {:?}{said}", work.timeout),
                "raise --timeout or CHIME_MCP_TIMEOUT",
            ),
            RequestError::Broken(what) => (Code::ServerFailed, what.clone(), check),
        };
        let what = self.endpoint.without_secrets(&what).split_whitespace().collect::<Vec<_>>().join(" ");
        Error::new(
            code,
            format!("the server `{}` {}", self.name, shortened(what.trim_end_matches(':'), MAX_QUOTED_CHARS)),
            hint,
        )
    }
}

fn call(dialogue: &mut ClientSession, tool: &Tool, arguments: &Object, wait: Wait) -> Result<ToolResult, RequestError> {
    let headers = headers::for_arguments(tool.input_schema(), &json!(arguments));
    let headers = headers.ok().filter(|_| dialogue.mirrors_arguments()).unwrap_or_default();
    let mut state = Value::Null;
    for _ in 0..MAX_ROUNDS {
        let mut params = json!({"name": tool.name, "arguments": arguments});
        if !state.is_null() {
            params["requestState"] = state;
        }
        let result = match dialogue.ask("tools/call", params, headers.clone(), wait) {
            Err(RequestError::Fault(fault)) if fault.code == RpcError::INVALID_PARAMS => {
                return Err(bad_arguments(tool, &fault));
            }
            result => result?,
        };
        let wants_input = result["inputRequests"].as_object().is_some_and(|requests| !requests.is_empty());
        match result["resultType"].as_str().unwrap_or("complete") {
            "complete" => {
                return jsonc::typed(&result)
                    .map_err(|why| RequestError::Broken(format!("sent no tool result: {why}")));
            }
            "input_required" if !wants_input => state = result["requestState"].clone(),
            _ => {
                return Err(RequestError::Broken(
                    "asks for input or for a kind of result that chime does not offer".to_owned(),
                ));
            }
        }
    }
    Err(RequestError::Broken(format!("asked for the same call {MAX_ROUNDS} times")))
}

fn bad_arguments(tool: &Tool, fault: &RpcError) -> RequestError {
    let message = format!("{} does not take those arguments: {}", tool.name, fault.message);
    RequestError::Failed(Error::new(Code::Usage, message, "`chime mcp tools SERVER TOOL` shows its schema"))
}

/// With whether the list came to its end.
fn list_pages(dialogue: &mut ClientSession, wait: Wait) -> Result<(Vec<Value>, bool), RequestError> {
    let (mut tools, mut cursors, mut bytes, mut params) = (Vec::new(), HashSet::new(), 0, json!({}));
    dialogue.have_tools_changed = false;
    loop {
        let mut page = match dialogue.ask("tools/list", params, Vec::new(), wait) {
            // It may offer only prompts or resources.
            Err(RequestError::Fault(fault)) if fault.code == RpcError::UNKNOWN_METHOD => return Ok((tools, true)),
            page => page?,
        };
        bytes += page.to_string().len();
        if bytes > MAX_LIST_BYTES {
            return Err(RequestError::Broken("lists over 16 MiB of tools".to_owned()));
        }
        let listed = page.get_mut("tools").and_then(Value::as_array_mut);
        tools.append(listed.ok_or_else(|| RequestError::Broken("sent no list of tools".to_owned()))?);
        let cursor = &page["nextCursor"];
        if cursor.is_null() || !cursors.insert(cursor.to_string()) || cursors.len() >= MAX_PAGES {
            return Ok((tools, cursor.is_null()));
        }
        params = json!({"cursor": cursor});
    }
}
