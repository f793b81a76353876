//! Provides stdio and HTTP test clients for chime's MCP server, and a fake server for chime's MCP client.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{ChildStdin, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::world::{ChildGuard, World};

/// The stateless protocol version, which has no `initialize` handshake.
pub const STATELESS_VERSION: &str = "2026-07-28";
pub const TOKEN: &str = "open-sesame";
const READ_TIMEOUT: Duration = Duration::from_secs(60);

pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

/// Adds the `_meta` fields that the stateless protocol puts in each request. The client's name is `New Agent`.
pub fn stateless(mut request: Value) -> Value {
    let meta = &mut request["params"]["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = STATELESS_VERSION.into();
    meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
    meta["io.modelcontextprotocol/clientInfo"] = json!({"name": "New Agent", "version": "1"});
    request
}

/// Builds the legacy protocol's handshake request. The client's name is `Old Agent`.
pub fn initialize(version: &str) -> Value {
    let client = json!({"name": "Old Agent", "version": "1"});
    request(0, "initialize", json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client}))
}

pub fn call(id: impl Into<Value>, tool: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({"name": tool, "arguments": arguments}))
}

/// Registers a project, `slow`, whose gate waits for a ten-minute `sleep` and writes its process id to `slow/pid`.
pub fn with_slow_gate() -> World {
    let world = World::new();
    world.run_script("slow", "start");
    world.register(json!([{"name": "slow", "path": "slow", "check": ["sh", "-c", "sleep 600 & echo $! > pid; wait"]}]));
    world
}

/// Builds a `check` call that runs every gate and asks for progress notifications.
pub fn slow_call(id: &str) -> Value {
    let mut call = call(id, "check", json!({"all": true}));
    call["params"]["_meta"]["progressToken"] = "p".into();
    call
}

/// A `chime mcp serve` process, and a client on its stdin and stdout.
pub struct StdioClient {
    pub stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    pub server: ChildGuard,
}

impl StdioClient {
    pub fn new(world: &World, flags: &[&str]) -> Self {
        let mut command = world.command("chime");
        let mut child =
            command.args(["mcp", "serve"]).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        thread::spawn(move || {
            for line in stdout.lines() {
                if sender.send(line.unwrap()).is_err() {
                    break;
                }
            }
        });
        Self { stdin: child.stdin.take(), lines, server: ChildGuard(child) }
    }

    /// Starts the server and completes the legacy handshake.
    pub fn initialized(world: &World, flags: &[&str]) -> Self {
        let mut piped = Self::new(world, flags);
        piped.round_trip(&initialize("2025-11-25"));
        piped.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        piped
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, message: &Value) {
        self.write(format!("{message}\n").as_bytes());
    }

    #[track_caller]
    pub fn next(&mut self) -> Value {
        serde_json::from_str(&self.lines.recv_timeout(READ_TIMEOUT).unwrap()).unwrap()
    }

    /// Sends `request` and returns the next response, which must have the same id. Notifications are skipped.
    #[track_caller]
    pub fn round_trip(&mut self, request: &Value) -> Value {
        self.send(request);
        let response = std::iter::repeat_with(|| self.next()).find(|message| message.get("id").is_some()).unwrap();
        assert_eq!(response["id"], request["id"], "{response}");
        response
    }

    /// Calls a tool and returns the `result` of the response.
    #[track_caller]
    pub fn call_tool(&mut self, tool: &str, arguments: Value) -> Value {
        self.round_trip(&call(1, tool, arguments))["result"].take()
    }

    /// Closes the server's stdin, asserts that it exits successfully, and returns the messages not yet read.
    pub fn finish(mut self) -> Vec<Value> {
        self.stdin = None;
        let rest = self.lines.iter().map(|line| serde_json::from_str(&line).unwrap()).collect();
        assert!(self.server.0.wait().unwrap().success());
        rest
    }
}

/// Returns the tools that a server started with `flags` lists.
pub fn list_tools(world: &World, flags: &[&str]) -> Value {
    StdioClient::initialized(world, flags).round_trip(&request(1, "tools/list", json!({})))["result"]["tools"].take()
}

/// A `chime mcp serve --http` process, and a client for it.
pub struct HttpServer {
    pub url: String,
    pub address: String,
    _server: ChildGuard,
}

/// An HTTP response.
pub struct HttpResponse {
    pub status: u16,
    /// The status line and the headers, in lower case.
    pub head: String,
    pub body: String,
}

impl HttpServer {
    /// Runs the shell command `line`, which must start the server with `--json`, and reads the URL that it prints.
    pub fn from_command(world: &World, line: &str) -> Self {
        let mut child =
            world.command("sh").args(["-c", line]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&first_line).unwrap()["url"].as_str().unwrap().to_owned();
        let address = url["http://".len()..url.len() - "/mcp".len()].to_owned();
        Self { address, url, _server: ChildGuard(child) }
    }

    pub fn new(world: &World, flags: &str) -> Self {
        Self::from_command(world, &format!("CHIME_MCP_TOKEN={TOKEN} exec chime mcp serve --http 0 --json {flags}"))
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(READ_TIMEOUT)).unwrap();
        stream
    }

    /// Sends a request with the default headers, and returns the connection without reading the response. An entry of
    /// `overrides` adds or replaces a header, or removes it if the value is empty.
    pub fn send_request(&self, method_and_path: &str, overrides: &[(&str, &str)], body: &str) -> TcpStream {
        let message: Value = serde_json::from_str(body).unwrap_or_default();
        let bearer = format!("Bearer {TOKEN}");
        let length = body.len().to_string();
        let version = message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
        let defaults = [
            ("host", self.address.as_str()),
            ("authorization", &bearer),
            ("content-type", "application/json"),
            ("content-length", &length),
            ("accept", "application/json, text/event-stream"),
            ("mcp-protocol-version", version.unwrap_or_default()),
            ("mcp-method", version.and(message["method"].as_str()).unwrap_or_default()),
            ("mcp-name", version.and(message["params"]["name"].as_str()).unwrap_or_default()),
        ];
        let kept = defaults.iter().filter(|(name, _)| overrides.iter().all(|(overridden, _)| overridden != name));
        let headers = kept.chain(overrides).filter(|(_, value)| !value.is_empty());
        let headers: String = headers.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = self.connect();
        stream.write_all(format!("{method_and_path} HTTP/1.1\r\n{headers}\r\n{body}").as_bytes()).unwrap();
        stream
    }

    pub fn post(&self, overrides: &[(&str, &str)], message: &Value) -> HttpResponse {
        HttpResponse::read(self.send_request("POST /mcp", overrides, &message.to_string()))
    }

    /// Calls a tool over the stateless protocol and returns the `result` of the response.
    pub fn call_tool(&self, tool: &str, arguments: Value) -> Value {
        self.post(&[], &stateless(call(1, tool, arguments))).json()["result"].take()
    }
}

impl HttpResponse {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.trim_start_matches("HTTP/1.1 100 Continue\r\n\r\n").split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.to_owned() }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

/// Builds an entry of a `tools/list` result.
pub fn tool(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "inputSchema": {"type": "object"}})
}

/// Installs `fake-server.sh` in the home, and returns its entry for `mcp.json`.
pub fn install_stub(world: &World) -> Value {
    world.write("stub/server.sh", include_str!("fake-server.sh"));
    describe_echo(world, "Says how often it was called");
    json!({"command": "sh", "args": [world.home.join("stub/server.sh")]})
}

/// Sets the fake server's tools to `echo`, with this description, `fail` and `act`.
pub fn describe_echo(world: &World, description: &str) {
    world.write(
        "stub/tools",
        json!({"tools": [tool("echo", description), tool("fail", ""), tool("act", "")]}).to_string(),
    );
}

/// Installs the fake server, and configures it as the user's only server, `stub`.
pub fn add_stub(world: &World) {
    world.write(".chime/mcp.json", json!({"mcpServers": {"stub": install_stub(world)}}).to_string());
}

pub fn with_stub() -> World {
    let world = World::new();
    add_stub(&world);
    world
}

/// Counts the lines of one of the fake server's logs: `starts`, `heard` or `calls`.
pub fn count_log_lines(world: &World, log: &str) -> usize {
    std::fs::read_to_string(world.home.join("stub").join(log)).map_or(0, |text| text.lines().count())
}
