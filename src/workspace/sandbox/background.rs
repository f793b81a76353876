//! Keeps commands running while a session goes on, each on a thread of its own, and holds their unread output.

use std::{
    collections::VecDeque,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

use super::{CommandOutput, Observer};
use crate::{
    error::{Code, Error, Result},
    sys::{
        cancel::{Cancel, POLL_INTERVAL},
        env,
        events::NoEvents,
        id::Id,
        namespace::NetworkNamespace,
        port_relay,
        task_control::TaskControl,
        words,
    },
};

const MAX_RUNNING: usize = 8;
/// The most unread output of one command. Beyond this, the oldest is dropped.
const MAX_UNREAD_BYTES: usize = 1 << 20;
/// The time without new output after which a command is taken to have said what it has to say.
const QUIET_TIME: Duration = Duration::from_millis(300);

pub type BackgroundId = Id<'B'>;

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BackgroundState {
    Running,
    Exited,
    Stopped,
}

/// A background command's state, and the output that has not been read before.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BackgroundStatus {
    pub id: BackgroundId,
    pub state: BackgroundState,
    /// The exit code, or null unless the command has exited by itself.
    pub exit_code: Option<i32>,
    /// Both output streams, in the order written.
    pub output: String,
    /// The number of bytes that were dropped before `output`, because they were not read in time.
    pub dropped_bytes: usize,
    /// The hosts that the command tried to reach without a grant. They are known once it has ended.
    pub blocked_hosts: Vec<String>,
    /// The read-only paths that appeared while the command ran, which chime moved out of the project.
    pub set_aside: Vec<String>,
}

#[derive(Default)]
struct Unread {
    bytes: VecDeque<u8>,
    dropped_bytes: usize,
    last_arrival: Option<Instant>,
}

/// What a command's thread and the session share.
#[derive(Default)]
struct Shared {
    unread: Mutex<Unread>,
    result: Mutex<Option<Result<CommandOutput>>>,
}

/// Work on a thread, which is cancelled and waited for when this is dropped.
struct Worker {
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// Starts `work` with no time limit. On Linux a sandbox ends when the thread that started it does, so it ends with
    /// chime even if chime is killed.
    fn start(work: impl FnOnce(TaskControl) + Send + 'static) -> Result<Self> {
        let cancel = Cancel::default();
        let own_cancel = cancel.clone();
        let run = move || work(TaskControl { cancel: &own_cancel, events: &NoEvents, timeout: Duration::MAX });
        let thread =
            thread::Builder::new().spawn(run).map_err(|cause| Error::io("start", "a thread".as_ref(), &cause))?;
        Ok(Self { cancel, thread: Some(thread) })
    }

    fn stop(&mut self) {
        self.cancel.request();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

struct Command {
    id: BackgroundId,
    line: String,
    worker: Worker,
    shared: Arc<Shared>,
    /// Whether the model knows that the command has ended.
    is_end_reported: bool,
}

/// A port of the sandbox, with the machine's port that leads to it.
struct Forward {
    inner_port: u16,
    outer_port: u16,
    _relay: Worker,
}

/// A session's background commands and forwarded ports. All of them end when this is dropped.
#[derive(Default)]
pub struct BackgroundCommands {
    /// Every command that the session has started.
    commands: Mutex<Vec<Command>>,
    forwards: Mutex<Vec<Forward>>,
}

impl Command {
    fn is_running(&self) -> bool {
        self.shared.result.lock().is_none()
    }

    fn label(&self) -> String {
        format!("{} (`{}`)", self.id, words::first_line(&self.line, 80))
    }
}

impl BackgroundCommands {
    /// Calls `run` on a new thread. It must run the command `line` with the given observer and control.
    pub fn start(
        &self,
        line: &str,
        run: impl FnOnce(Observer, TaskControl) -> Result<CommandOutput> + Send + 'static,
    ) -> Result<BackgroundId> {
        let running = self.running();
        if running.len() >= MAX_RUNNING {
            let ids: Vec<String> = running.iter().map(ToString::to_string).collect();
            let message = format!("{MAX_RUNNING} commands are running in the background already");
            return Err(Error::new(Code::JobLimit, message, format!("end one of {} with shell_stop", ids.join(", "))));
        }

        let shared = Arc::new(Shared::default());
        let own = Arc::clone(&shared);
        let worker = Worker::start(move |control| {
            let on_output = |bytes: &[u8]| own.unread.lock().push(bytes);
            let result = run(Observer { on_output: &on_output, may_continue: &|| true }, control);
            *own.result.lock() = Some(result);
        })?;
        let mut commands = self.commands.lock();
        let id = Id(commands.len() as u32 + 1);
        commands.push(Command { id, line: line.to_owned(), worker, shared, is_end_reported: false });
        Ok(id)
    }

    /// Returns the ids of the commands that have not ended.
    pub fn running(&self) -> Vec<BackgroundId> {
        self.commands.lock().iter().filter(|command| command.is_running()).map(|command| command.id).collect()
    }

    /// Returns the id and the start of each command that has not ended.
    pub fn running_labels(&self) -> Vec<String> {
        self.commands.lock().iter().filter(|command| command.is_running()).map(Command::label).collect()
    }

    /// Returns a sentence for each command that has ended, unless that has been reported before.
    pub fn take_endings(&self) -> Vec<String> {
        let mut endings = Vec::new();
        for command in self.commands.lock().iter_mut().filter(|command| !command.is_end_reported) {
            let ending = match &*command.shared.result.lock() {
                None => continue,
                Some(Ok(ended)) if ended.output.status.is_some() => ended.output.ending(),
                Some(Ok(_)) => "was stopped".to_owned(),
                Some(Err(error)) => format!("failed: {error}"),
            };
            command.is_end_reported = true;
            endings.push(format!("the background command {} {ending}", command.label()));
        }
        endings
    }

    /// Returns a command's state and new output. First waits, for at most `patience`, until the command has ended or
    /// has written something and then fallen quiet.
    pub fn read(&self, id: BackgroundId, patience: Duration, cancel: &Cancel) -> Result<BackgroundStatus> {
        let shared = self.with_command(id, |command| Arc::clone(&command.shared))?;
        let started = Instant::now();
        while shared.result.lock().is_none() && !shared.unread.lock().has_settled() && started.elapsed() < patience {
            cancel.sleep(POLL_INTERVAL)?;
        }

        let has_ended = self.with_command(id, |command| {
            command.is_end_reported = !command.is_running();
            command.is_end_reported
        })?;
        let result = shared.result.lock();
        let ended =
            result.as_ref().filter(|_| has_ended).map(|result| result.as_ref().map_err(Error::clone)).transpose()?;
        let exit_code = ended.and_then(|ended| ended.output.exit_code());
        let Unread { bytes, dropped_bytes, .. } = std::mem::take(&mut *shared.unread.lock());
        Ok(BackgroundStatus {
            id,
            state: match (ended, exit_code) {
                (None, _) => BackgroundState::Running,
                (Some(_), Some(_)) => BackgroundState::Exited,
                (Some(_), None) => BackgroundState::Stopped,
            },
            exit_code,
            output: String::from_utf8_lossy(&Vec::from(bytes)).into_owned(),
            dropped_bytes,
            blocked_hosts: ended.map(|ended| ended.blocked_hosts.clone()).unwrap_or_default(),
            set_aside: ended.map(|ended| ended.set_aside.clone()).unwrap_or_default(),
        })
    }

    /// Ends a command and all that it has started, and waits for that.
    pub fn stop(&self, id: BackgroundId) -> Result<()> {
        self.with_command(id, |command| command.worker.stop())
    }

    /// Ends every command and closes every forwarded port. Returns the ids of the commands that were running.
    pub fn stop_all(&self) -> Vec<BackgroundId> {
        let running = self.running();
        for command in self.commands.lock().iter_mut() {
            command.worker.stop();
        }
        self.forwards.lock().clear();
        running
    }

    fn with_command<T>(&self, id: BackgroundId, action: impl FnOnce(&mut Command) -> T) -> Result<T> {
        let mut commands = self.commands.lock();
        let Some(command) = commands.iter_mut().find(|command| command.id == id) else {
            let hint = "a background command ends with the chime that started it; start it again with shell";
            return Err(Error::new(Code::UnknownShell, format!("no background command is called {id}"), hint));
        };
        Ok(action(command))
    }

    /// Returns the machine's port that leads to this port of the sandbox, if it is forwarded.
    pub fn forwarded(&self, port: u16) -> Option<u16> {
        self.forwards.lock().iter().find(|forward| forward.inner_port == port).map(|forward| forward.outer_port)
    }

    /// Relays a port on the machine's loopback interface to `port` in `network`, and returns it. It has the same number
    /// if that is free.
    pub fn forward(&self, port: u16, network: NetworkNamespace) -> Result<u16> {
        let listen_error = |cause| Error::io("listen on", "a port of this machine".as_ref(), &cause);
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).or_else(|_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)));
        let listener = listener.map_err(listen_error)?;
        let outer_port = listener.local_addr().map_err(listen_error)?.port();

        let program = env::running_executable()?;
        let worker = Worker::start(move |control| {
            let relay = control.process(program).arg0(port_relay::PROCESS_NAME).args([port.to_string()]);
            // If the relay fails, its listener closes, so a browser is refused and not left waiting.
            let _ = relay.stdin(listener.into()).in_network(&network).end_with_chime().run(control.cancel);
        })?;
        self.forwards.lock().push(Forward { inner_port: port, outer_port, _relay: worker });
        Ok(outer_port)
    }
}

impl Unread {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
        let excess = self.bytes.len().saturating_sub(MAX_UNREAD_BYTES);
        self.bytes.drain(..excess);
        self.dropped_bytes += excess;
        self.last_arrival = Some(Instant::now());
    }

    fn has_settled(&self) -> bool {
        self.last_arrival.is_some_and(|arrival| arrival.elapsed() > QUIET_TIME)
    }
}
