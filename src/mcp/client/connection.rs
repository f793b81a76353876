//! Lists and calls one server's tools, over a session that opens on first use and reopens if it is lost.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{
    Server, Tool, ToolResult,
    channel::{Deadline, RequestError},
    endpoint::Endpoint,
    session::ClientSession,
};
use crate::{
    config::{AGENT, Settings},
    error::{Code, Error, Result},
    mcp::{
        headers,
        messages::{Object, RpcError},
    },
    sys::{jsonc, task_control::TaskControl, words::ellipsize},
};

const MAX_LIST_PAGES: usize = 1000;
const MAX_LIST_BYTES: usize = 16 << 20;
/// The most times that one call is sent to a server that keeps asking for it again.
const MAX_CALL_ROUNDS: usize = 8;
/// The length to which a server's text is shortened in a warning or an error.
const MAX_QUOTED_CHARS: usize = 500;

/// The open connections. Each lasts as long as the command, because a server may have state.
#[derive(Default)]
pub struct ConnectionPool {
    /// The connections, by the file that defines the server and the server's name.
    connections: Mutex<HashMap<(PathBuf, String), PooledConnection>>,
    limits: OnceLock<ToolLimits>,
}

/// The only servers that an unattended agent may use, and those of their tools that it may not.
pub struct ToolLimits {
    pub servers: Vec<String>,
    /// The tools, each as `SERVER.TOOL`.
    pub withheld: Vec<String>,
}

struct PooledConnection {
    /// The hash of the server's entry when the connection was made.
    entry_hash: String,
    connection: Arc<Mutex<Connection>>,
}

impl ConnectionPool {
    pub fn limit_to(&self, limits: ToolLimits) {
        self.limits.get_or_init(|| limits);
    }

    pub(super) fn require_server(&self, name: &str) -> Result<()> {
        match self.limits.get().filter(|limits| limits.servers.iter().all(|server| server != name)) {
            Some(ToolLimits { servers, .. }) => {
                let hint = format!("it has only: {}", servers.join(", "));
                Err(Error::new(Code::NeedsConsent, format!("this task may not use the server `{name}`"), hint))
            }
            None => Ok(()),
        }
    }

    pub(super) fn withholds(&self, server: &str, tool: &str) -> bool {
        self.limits.get().is_some_and(|limits| limits.withheld.contains(&format!("{server}.{tool}")))
    }

    /// Returns the connection to `server`, without starting the server. If the server's entry has changed, a new
    /// connection replaces the old one, which closes.
    pub(super) fn connection(&self, server: &Server, settings: &Settings) -> Result<Arc<Mutex<Connection>>> {
        let mut connections = self.connections.lock();
        let key = (server.file.clone(), server.name.clone());
        let entry_hash = server.entry_hash();
        if let Some(pooled) = connections.get(&key)
            && pooled.entry_hash == entry_hash
        {
            return Ok(Arc::clone(&pooled.connection));
        }

        // The `agent` setting keeps two machines from writing under one name on a peer's board.
        let client_name = settings.get(&AGENT)?.map_or("chime".to_owned(), |agent| format!("chime-{agent}"));
        let endpoint = server.endpoint(settings)?;
        let connection = Connection { server_name: server.name.clone(), endpoint, client_name, session: None };
        let connection = Arc::new(Mutex::new(connection));
        connections.insert(key, PooledConnection { entry_hash, connection: Arc::clone(&connection) });
        Ok(connection)
    }
}

pub enum CallOutcome {
    Answered(ToolResult),
    /// The session was lost before the tool ran, so the call is safe to send again. A call that was cut off may have
    /// run, and is a plain error instead.
    NotRun(Error),
}

pub struct Connection {
    server_name: String,
    endpoint: Endpoint,
    /// The name by which chime identifies itself to the server.
    client_name: String,
    session: Option<ClientSession>,
}

/// The tools that a server listed, not yet validated.
struct ToolList {
    definitions: Vec<Value>,
    /// Whether the last page was reached.
    is_complete: bool,
}

impl Connection {
    /// Returns the protocol version, once the server has answered.
    pub fn protocol_version(&self) -> Option<&'static str> {
        self.session.as_ref().map(ClientSession::version)
    }

    /// Returns the server's version, once it has answered, if it is a chime.
    pub fn chime_version(&self) -> Option<String> {
        let info = &self.session.as_ref()?.server_info;
        (info["name"] == "chime").then(|| ellipsize(info["version"].as_str().unwrap_or_default(), 40))
    }

    /// Returns whether the last list of tools may be out of date.
    pub fn is_list_stale(&mut self) -> bool {
        self.session.as_mut().is_none_or(|session| session.have_tools_changed || !session.is_open())
    }

    /// Lists the tools, and starts the server or its session if necessary. An invalid tool is skipped with a warning.
    pub fn list_tools(&mut self, control: TaskControl) -> Result<Vec<Tool>> {
        control.cancel.check()?;
        let was_running = self.session.is_some();
        let list = match self.connect_and_list(control) {
            Err(RequestError::Exited(_)) if was_running => self.connect_and_list(control),
            Err(RequestError::SessionLost(_)) => self.connect_and_list(control),
            result => result,
        };
        let list = list.map_err(|error| self.explain(error, control))?;

        let server = &self.server_name;
        if !list.is_complete {
            control.events.warn(&format!("the server `{server}` never ends its list of tools, so some may be missing"));
        }
        let mut seen_names = HashSet::new();
        let mut tools = Vec::new();
        for definition in &list.definitions {
            match self.parse_tool(definition, &mut seen_names) {
                Ok(tool) => tools.push(tool),
                Err(reason) => {
                    let reason = ellipsize(&reason, MAX_QUOTED_CHARS);
                    control.events.warn(&format!("a tool of `{server}` is left out: {reason}"));
                }
            }
        }
        Ok(tools)
    }

    fn parse_tool(&self, definition: &Value, seen_names: &mut HashSet<String>) -> Result<Tool, String> {
        let tool: Tool = jsonc::from_value(definition)?;
        if self.session.as_ref().is_some_and(ClientSession::is_modern_http) {
            headers::for_arguments(tool.input_schema(), &Value::Null)
                .map_err(|reason| format!("{}: {reason}", tool.name))?;
        }
        if !seen_names.insert(tool.name.clone()) {
            return Err(format!("{} is listed twice", tool.name));
        }
        Ok(tool)
    }

    fn connect_and_list(&mut self, control: TaskControl) -> Result<ToolList, RequestError> {
        self.session.take_if(|session| !session.is_open());
        let session = match &mut self.session {
            Some(session) => session,
            empty => {
                empty.insert(ClientSession::open(&self.endpoint.address, &self.client_name, Deadline::new(control))?)
            }
        };
        list_all_pages(session, Deadline::new(control))
    }

    /// Calls a tool in the session that listed it. Never restarts the server, since a new start could define the tool
    /// differently.
    pub fn call(&mut self, tool: &Tool, arguments: &Object, control: TaskControl) -> Result<CallOutcome> {
        control.cancel.check()?;
        let result = if let Some(session) = &mut self.session
            && session.is_open()
        {
            call_tool(session, tool, arguments, Deadline::new(control))
        } else {
            Err(RequestError::SessionLost("it ended before the call".to_owned()))
        };
        match result {
            Ok(result) => Ok(CallOutcome::Answered(result)),
            Err(error @ RequestError::SessionLost(_)) => Ok(CallOutcome::NotRun(self.explain(error, control))),
            Err(error) => Err(self.explain(error, control)),
        }
    }

    /// Turns a failed request into an error for the user, on one line and with the server's secrets masked.
    fn explain(&self, error: RequestError, control: TaskControl) -> Error {
        const CHECK_SERVER_HINT: &str = "see that it runs, and check its definition with `chime mcp list`";

        if control.cancel.is_requested() {
            return Error::interrupted();
        }
        let (code, description, hint) = match &error {
            RequestError::Other(error) => (error.code, format!("failed: {}", error.message), error.hint.as_str()),
            RequestError::Rpc(error) => (
                Code::ServerFailed,
                format!("answered with error {}: {}", error.code, error.message),
                "see the server's own log",
            ),
            RequestError::HttpStatus(status @ (401 | 403), detail) => (
                Code::NoCredential,
                format!("refused chime with HTTP {status}: {detail}"),
                "give it the right token in an Authorization header; see `chime mcp add --help`",
            ),
            RequestError::HttpStatus(status, detail) => (
                Code::ServerFailed,
                format!("answered HTTP {status}, and no MCP: {detail}"),
                "check its address, which usually ends in /mcp",
            ),
            RequestError::SessionLost(detail) => {
                (Code::ServerFailed, format!("disowned a new session too: {detail}"), CHECK_SERVER_HINT)
            }
            RequestError::Exited(detail) => {
                (Code::ServerFailed, format!("ended before it answered {detail}"), CHECK_SERVER_HINT)
            }
            RequestError::TimedOut(output) => (
                Code::ServerFailed,
                format!("did not answer in {:?}{output}", control.timeout),
                "raise --timeout or CHIME_MCP_TIMEOUT",
            ),
            RequestError::Broken(description) => (Code::ServerFailed, description.clone(), CHECK_SERVER_HINT),
        };

        // The cause is not kept as the error's source, because its text may hold a secret.
        let masked = self.endpoint.mask_secrets(&description);
        let one_line = masked.split_whitespace().collect::<Vec<_>>().join(" ");
        let description = ellipsize(one_line.trim_end_matches(':'), MAX_QUOTED_CHARS);
        Error::new(code, format!("the server `{}` {description}", self.server_name), hint)
    }
}

/// Sends `tools/call`, and repeats it with the server's `requestState` for as long as the server asks only for that.
fn call_tool(
    session: &mut ClientSession,
    tool: &Tool,
    arguments: &Object,
    deadline: Deadline,
) -> Result<ToolResult, RequestError> {
    let headers = if session.is_modern_http() {
        headers::for_arguments(tool.input_schema(), &json!(arguments)).unwrap_or_default()
    } else {
        Vec::new()
    };

    let mut request_state = Value::Null;
    for _ in 0..MAX_CALL_ROUNDS {
        let mut params = json!({"name": tool.name, "arguments": arguments});
        if !request_state.is_null() {
            params["requestState"] = request_state;
        }
        let result = match session.request("tools/call", params, headers.clone(), deadline) {
            Err(RequestError::Rpc(error)) if error.code == RpcError::INVALID_PARAMS => {
                return Err(invalid_arguments(tool, &error));
            }
            result => result?,
        };

        let wants_input = result["inputRequests"].as_object().is_some_and(|requests| !requests.is_empty());
        match result["resultType"].as_str().unwrap_or("complete") {
            "complete" => {
                return jsonc::from_value(&result)
                    .map_err(|reason| RequestError::Broken(format!("sent no tool result: {reason}")));
            }
            "input_required" if !wants_input => request_state = result["requestState"].clone(),
            _ => {
                let description = "asks for input or for a kind of result that chime does not offer";
                return Err(RequestError::Broken(description.to_owned()));
            }
        }
    }
    Err(RequestError::Broken(format!("asked for the same call {MAX_CALL_ROUNDS} times")))
}

fn invalid_arguments(tool: &Tool, error: &RpcError) -> RequestError {
    let message = format!("{} does not take those arguments: {}", tool.name, error.message);
    RequestError::Other(Error::new(Code::Usage, message, "`chime mcp tools SERVER TOOL` shows its schema"))
}

/// Follows `tools/list` from page to page. Stops early if a cursor repeats or there are too many pages.
fn list_all_pages(session: &mut ClientSession, deadline: Deadline) -> Result<ToolList, RequestError> {
    let mut definitions = Vec::new();
    let mut seen_cursors = HashSet::new();
    let mut total_bytes = 0;
    let mut params = json!({});
    session.have_tools_changed = false;
    loop {
        let mut page = match session.request("tools/list", params, Vec::new(), deadline) {
            // The server may offer only prompts or resources.
            Err(RequestError::Rpc(error)) if error.code == RpcError::UNKNOWN_METHOD => {
                return Ok(ToolList { definitions, is_complete: true });
            }
            result => result?,
        };
        total_bytes += page.to_string().len();
        if total_bytes > MAX_LIST_BYTES {
            return Err(RequestError::Broken("lists over 16 MiB of tools".to_owned()));
        }
        let Some(Value::Array(tools)) = page.get_mut("tools") else {
            return Err(RequestError::Broken("sent no list of tools".to_owned()));
        };
        definitions.append(tools);

        let cursor = &page["nextCursor"];
        if cursor.is_null() {
            return Ok(ToolList { definitions, is_complete: true });
        }
        let is_new_cursor = seen_cursors.insert(cursor.to_string());
        if !is_new_cursor || seen_cursors.len() >= MAX_LIST_PAGES {
            return Ok(ToolList { definitions, is_complete: false });
        }
        params = json!({"cursor": cursor});
    }
}
