//! Runs the drill's two chimes: a server, and a client that has it as its peer.

use std::{
    fs::File,
    path::PathBuf,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::model::Model;
use crate::{
    error::{Code, Error, Result},
    mcp::client::Transport,
    sys::{
        cancel::{Cancel, POLL_INTERVAL},
        env, paths,
        process::Process,
        random, shell, store,
        task_control::TaskControl,
        text,
    },
};

/// The client's name for the server.
pub const PEER: &str = "drill";
const SERVER_LIFETIME: Duration = Duration::from_secs(3600);

/// The two nodes. Dropping this ends their processes, and deletes their homes.
pub struct Nodes<'a> {
    transport: Transport,
    token: String,
    /// The address of the HTTP server, once it has had one.
    url: Option<String>,
    /// The running HTTP server.
    server: Option<(Cancel, JoinHandle<()>)>,
    model: Model,
    program: PathBuf,
    folder: TempDir,
    control: TaskControl<'a>,
}

impl<'a> Nodes<'a> {
    pub fn create(transport: Transport, control: TaskControl<'a>) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("chime-drill-").tempdir();
        let folder = folder.map_err(|cause| Error::io("create", "a temporary folder".as_ref(), &cause))?;
        let model = Model::start(folder.path().join("server/pid"))?;
        let (token, program) = (random::token()?, env::stable_executable()?);
        let nodes = Self { transport, token, url: None, server: None, model, program, folder, control };

        let keys = format!("OPENAI_API_KEY={}\nOPENAI_BASE_URL={}\n", nodes.model.key, nodes.model.url);
        store::write_private(&nodes.path("server/.chime/env"), keys.as_bytes())?;
        store::write_private(&nodes.path("server/.chime/mcp/token"), nodes.token.as_bytes())?;
        store::create_folder_for(&nodes.path("client/.chime"))?;
        Ok(nodes)
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn fatal_questions(&self) -> usize {
        self.model.fatal_questions()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn on_client(&self, arguments: &[&str]) -> Result<Value> {
        self.run("client", arguments)
    }

    pub fn on_server(&self, arguments: &[&str]) -> Result<Value> {
        self.run("server", arguments)
    }

    /// Runs a command on a node, and returns its report.
    fn run(&self, node: &str, arguments: &[&str]) -> Result<Value> {
        let process =
            isolated(self.program.clone(), self.path(node), self.control.timeout).args(arguments).args(["--json"]);
        let command_line = process.command_line();
        let output = process.run(self.control.cancel)?;
        serde_json::from_slice(&output.stdout).map_err(|_| output.to_error(&command_line))
    }

    /// Makes the server the client's peer. Over HTTP, the client sends `token`.
    pub fn add_peer(&self, token: &str) -> Result<()> {
        let entry = match &self.url {
            Some(url) => json!({"url": url, "headers": {"Authorization": "Bearer ${DRILL_TOKEN}"}}),
            None => json!({"command": "/bin/sh", "args": [paths::to_text(&self.path("server/serve.sh"))]}),
        };
        store::write_private(&self.path("client/.chime/env"), format!("DRILL_TOKEN={token}\n").as_bytes())?;
        store::write_private(
            &self.path("client/.chime/mcp.json"),
            json!({"mcpServers": {PEER: entry}}).to_string().as_bytes(),
        )
    }

    /// Makes the server run with these flags from now on, at the same address. Both transports start it through a
    /// script, which leaves its process id for the model to kill.
    pub fn serve(&mut self, flags: &[&str]) -> Result<()> {
        self.stop_server();
        let mut words = [&["mcp", "serve"], flags].concat();
        if self.transport == Transport::Http {
            words.extend(["--json", "--http", self.url.as_deref().unwrap_or("0")]);
        }
        let (home, script_path) = (self.path("server"), self.path("server/serve.sh"));
        let script = format!(
            "export HOME={}\ncd\necho $$ > pid\nexec {} {}\n",
            shell::quote(&home),
            shell::quote(&self.program),
            shell::join(words)
        );
        store::write_private(&script_path, script.as_bytes())?;
        if self.transport == Transport::Stdio {
            return Ok(());
        }

        let (log_path, cancel) = (self.path("server/log"), Cancel::default());
        let log = File::create(&log_path).map_err(|cause| Error::io("create", &log_path, &cause))?;
        let own_cancel = cancel.clone();
        let run = move || {
            let server = isolated("/bin/sh".into(), home, SERVER_LIFETIME).args([script_path]);
            // The server's end shows in the steps that need it.
            let _ = server.log_to(log).end_with_chime().run(&own_cancel);
        };
        self.server = Some((cancel, thread::spawn(run)));
        self.url = Some(self.wait_for_url()?);
        Ok(())
    }

    fn wait_for_url(&self) -> Result<String> {
        let started = Instant::now();
        loop {
            let has_ended = self.server.as_ref().is_none_or(|(_, thread)| thread.is_finished());
            let log = text::read(&self.path("server/log"))?.unwrap_or_default();
            let url_in = |line| Some(serde_json::from_str::<Value>(line).ok()?["url"].as_str()?.to_owned());
            if let Some(url) = log.lines().find_map(url_in) {
                return Ok(url);
            }
            if has_ended || started.elapsed() > self.control.timeout {
                let message = format!("the server did not start: {}", log.trim());
                return Err(Error::new(Code::ServerFailed, message, "see whether `chime mcp serve --http 0` works"));
            }
            self.control.cancel.sleep(POLL_INTERVAL)?;
        }
    }

    fn stop_server(&mut self) {
        if let Some((cancel, thread)) = self.server.take() {
            cancel.request();
            let _ = thread.join();
        }
    }
}

impl Drop for Nodes<'_> {
    fn drop(&mut self) {
        self.stop_server();
    }
}

/// Returns a process that has `home` and none of the user's variables, so that it finds no key, setting or proxy.
fn isolated<'p>(program: PathBuf, home: PathBuf, timeout: Duration) -> Process<'p> {
    let inherited: Vec<String> = env::variable_names().filter(|name| name != "PATH").collect();
    Process::new(program, &home, timeout).without_env(&inherited).env("HOME", &home)
}
