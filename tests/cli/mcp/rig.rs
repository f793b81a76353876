//! Clients for chime's server, and a server for its client.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{ChildStdin, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::world::{Running, World};

pub const MODERN: &str = "2026-07-28";
pub const TOKEN: &str = "open-sesame";
const PATIENCE: Duration = Duration::from_secs(60);

pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": method, "params": params})
}

pub fn modern(mut request: Value) -> Value {
    let meta = &mut request["params"]["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = MODERN.into();
    meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
    meta["io.modelcontextprotocol/clientInfo"] = json!({"name": "New Agent", "version": "1"});
    request
}

pub fn initialize(version: &str) -> Value {
    let client = json!({"name": "Old Agent", "version": "1"});
    request(0, "initialize", json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client}))
}

pub fn call(id: impl Into<Value>, tool: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({"name": tool, "arguments": arguments}))
}

/// A registered project, `slow`, whose gate writes its id to `slow/pid` and never ends.
pub fn with_slow_gate() -> World {
    let world = World::new();
    world.sh("slow", "start");
    world.register(json!([{"name": "slow", "path": "slow", "check": ["sh", "-c", "sleep 600 & echo $! > pid; wait"]}]));
    world
}

pub fn slow_call(id: &str) -> Value {
    let mut call = call(id, "check", json!({"all": true}));
    call["params"]["_meta"]["progressToken"] = "p".into();
    call
}

pub struct Piped {
    pub stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    pub server: Running,
}

impl Piped {
    pub fn new(world: &World, flags: &[&str]) -> Self {
        let mut command = world.command("chime");
        let mut child =
            command.args(["mcp", "serve"]).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ((sender, lines), stdout) = (channel(), BufReader::new(child.stdout.take().unwrap()));
        thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { stdin: child.stdin.take(), lines, server: Running(child) }
    }

    pub fn initialized(world: &World, flags: &[&str]) -> Self {
        let mut piped = Self::new(world, flags);
        piped.ask(&initialize("2025-11-25"));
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
        serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    /// The next response, which must be to this request.
    #[track_caller]
    pub fn ask(&mut self, request: &Value) -> Value {
        self.send(request);
        let response = std::iter::repeat_with(|| self.next()).find(|message| message.get("id").is_some()).unwrap();
        assert_eq!(response["id"], request["id"], "{response}");
        response
    }

    #[track_caller]
    pub fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask(&call(1, tool, arguments))["result"].take()
    }

    /// What is still said once stdin has ended.
    pub fn finish(mut self) -> Vec<Value> {
        self.stdin = None;
        let rest = self.lines.iter().map(|line| serde_json::from_str(&line).unwrap()).collect();
        assert!(self.server.0.wait().unwrap().success());
        rest
    }
}

pub struct Served {
    pub url: String,
    pub address: String,
    _server: Running,
}

pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl Served {
    /// `line` is the shell's, and starts the server with `--json`.
    pub fn by(world: &World, line: &str) -> Self {
        let mut child =
            world.command("sh").args(["-c", line]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&first).unwrap()["url"].as_str().unwrap().to_owned();
        Self { address: url["http://".len()..url.len() - "/mcp".len()].to_owned(), url, _server: Running(child) }
    }

    pub fn new(world: &World, flags: &str) -> Self {
        Self::by(world, &format!("CHIME_MCP_TOKEN={TOKEN} exec chime mcp serve --http 0 --json {flags}"))
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// Sends the usual headers, each of which `changes` may replace, or with no value take out.
    pub fn start(&self, verb: &str, changes: &[(&str, &str)], body: &str) -> TcpStream {
        let message: Value = serde_json::from_str(body).unwrap_or_default();
        let (bearer, length) = (format!("Bearer {TOKEN}"), body.len().to_string());
        let version = message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
        let usual = [
            ("host", self.address.as_str()),
            ("authorization", &bearer),
            ("content-type", "application/json"),
            ("content-length", &length),
            ("accept", "application/json, text/event-stream"),
            ("mcp-protocol-version", version.unwrap_or_default()),
            ("mcp-method", version.and(message["method"].as_str()).unwrap_or_default()),
            ("mcp-name", version.and(message["params"]["name"].as_str()).unwrap_or_default()),
        ];
        let kept = usual.iter().filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
        let headers = kept.chain(changes).filter(|(_, value)| !value.is_empty());
        let headers: String = headers.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let mut stream = self.connect();
        stream.write_all(format!("{verb} HTTP/1.1\r\n{headers}\r\n{body}").as_bytes()).unwrap();
        stream
    }

    pub fn post(&self, changes: &[(&str, &str)], message: &Value) -> Reply {
        Reply::read(self.start("POST /mcp", changes, &message.to_string()))
    }

    pub fn result(&self, tool: &str, arguments: Value) -> Value {
        self.post(&[], &modern(call(1, tool, arguments))).json()["result"].take()
    }
}

impl Reply {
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

pub fn tool(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "inputSchema": {"type": "object"}})
}

/// Puts `stand-in.sh` in the world, and gives its definition.
pub fn stub(world: &World) -> Value {
    world.write("stub/server.sh", include_str!("stand-in.sh"));
    describe_echo(world, "Says how often it was called");
    json!({"command": "sh", "args": [world.home.join("stub/server.sh")]})
}

pub fn describe_echo(world: &World, description: &str) {
    world.write(
        "stub/tools",
        json!({"tools": [tool("echo", description), tool("fail", ""), tool("act", "")]}).to_string(),
    );
}

/// With the stand-in as the server `stub`.
pub fn add_stub(world: &World) {
    world.write(".chime/mcp.json", json!({"mcpServers": {"stub": stub(world)}}).to_string());
}

pub fn with_stub() -> World {
    let world = World::new();
    add_stub(&world);
    world
}

/// How many lines one of the stand-in's notes has.
pub fn noted(world: &World, note: &str) -> usize {
    std::fs::read_to_string(world.home.join("stub").join(note)).map_or(0, |text| text.lines().count())
}
