//! Runs the `colima` program for one profile, to list, start and stop its VM or run a command in it.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Profile, docker::Docker, log::StepLog, program_output::parse_json_lines};
use crate::{
    error::{Code, Error, Result},
    sys::{env, file_holders, paths, process::Process, task_control::TaskControl, words},
};

/// The state of a profile's VM.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Running,
    Stopped,
    Broken,
    /// The VM was deleted, and its data disk was kept.
    Missing,
    /// Any other state, such as installing.
    Unknown,
}

/// The container runtime in the VM.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    Docker,
    Containerd,
    Incus,
    None,
    /// A runtime that Colima did not name or chime does not know. Older releases of Colima name none for a stopped VM.
    #[serde(other)]
    Unknown,
}

words::display_as_json!(State, Runtime);

/// The facts that Colima reports about a VM.
#[derive(Clone, Copy)]
pub struct Listing {
    pub is_krunkit: bool,
    pub state: State,
    pub runtime: Runtime,
    pub kubernetes: bool,
}

/// A line of `colima list --json`.
#[derive(Deserialize)]
struct ListRow {
    name: String,
    #[serde(default)]
    status: String,
    #[serde(default)]
    runtime: String,
}

/// The output of `colima status --json`, which needs a running VM and Colima 0.8.1 or later.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StatusJson {
    driver: String,
    docker_socket: Option<String>,
    runtime: Option<String>,
    kubernetes: bool,
}

/// A handle to one profile's VM.
#[derive(Clone, Copy)]
pub struct Vm<'a> {
    pub profile: &'a Profile,
    pub control: TaskControl<'a>,
}

impl<'a> Vm<'a> {
    /// Returns a handle whose commands ignore the first Ctrl-C, for steps that must not be left half done.
    pub fn uncancellable(self) -> Self {
        Self { control: self.control.uncancellable(), ..self }
    }

    fn colima<'p>(&self) -> Process<'p> {
        let mut colima = self.control.process("colima").without_env(&["COLIMA_PROFILE", "COLIMA_HOME"]);
        if self.profile.colima_home.exists() {
            colima = colima.env("COLIMA_HOME", &self.profile.colima_home);
        }
        if env::value("LIMA_HOME").is_some() { colima.env("LIMA_HOME", &self.profile.lima_home) } else { colima }
    }

    fn command<'p>(&self, args: &[&str]) -> Process<'p> {
        self.colima().args(["-p", &self.profile.name]).args(args)
    }

    /// Builds a command that runs in the guest. Colima quotes each argument for the guest's shell.
    pub fn ssh<'p>(&self, args: &[&str]) -> Process<'p> {
        self.command(&["ssh", "--"]).args(args)
    }

    /// Asks Colima about the VM, and changes nothing. Fails if neither the VM nor its data disk exists.
    pub fn listing(&self) -> Result<Listing> {
        let rows = self.list_rows()?;
        let Some(row) = rows.iter().find(|row| row.name == self.profile.name) else { return self.unlisted(&rows) };
        let state = match row.status.as_str() {
            "Running" => State::Running,
            "Stopped" => State::Stopped,
            "Broken" => State::Broken,
            _ => State::Unknown,
        };
        let details = if state == State::Running { self.details() } else { StatusJson::default() };
        let runtime_name = details.runtime.as_deref().unwrap_or(&row.runtime).split('+').next();
        let runtime = serde_json::from_value(runtime_name.into()).unwrap_or(Runtime::Unknown);
        Ok(Listing {
            state,
            runtime,
            is_krunkit: details.driver.eq_ignore_ascii_case("krunkit"),
            kubernetes: details.kubernetes || row.runtime.ends_with("+k3s"),
        })
    }

    /// Runs `colima list` for this profile, or for every profile if that does not find the VM.
    fn list_rows(&self) -> Result<Vec<ListRow>> {
        let read = |list: Process| parse_json_lines::<ListRow>(&list.read_stdout(self.control.cancel)?, "colima list");
        // When asked for one profile, Colima fails if there is no such VM.
        if let Ok(rows) = read(self.command(&["list", "--json"]))
            && rows.iter().any(|row| row.name == self.profile.name)
        {
            return Ok(rows);
        }
        read(self.colima().args(["list", "--json"])).map_err(|error| match error.code {
            Code::MissingProgram => Error::new(
                error.code,
                "Colima is not installed, or not on PATH",
                "install it with `brew install colima docker`, or see https://github.com/abiosoft/colima",
            ),
            _ => error,
        })
    }

    /// Handles a VM that Colima does not list. Returns the `Missing` state if its data disk remains, and otherwise
    /// fails.
    fn unlisted(&self, vms: &[ListRow]) -> Result<Listing> {
        let names: Vec<&str> = vms.iter().map(|vm| vm.name.as_str()).collect();
        if self.profile.data_disk().exists() {
            Ok(Listing { state: State::Missing, runtime: Runtime::Unknown, kubernetes: false, is_krunkit: false })
        } else if !self.profile.is_default() {
            Err(Error::unknown(Code::UnknownProfile, "Colima profile", &self.profile.name, names, "see `colima list`"))
        } else if names.is_empty() {
            Err(Error::new(Code::NoVm, "Colima has no VM yet", "make one with `colima start`"))
        } else {
            let hint = format!("name one of {} with --profile", words::abbreviated_list(&names));
            Err(Error::new(Code::NoVm, "Colima has no VM of the default profile", hint))
        }
    }

    fn details(&self) -> StatusJson {
        let output = self.command(&["status", "--json"]).read_stdout(self.control.cancel);
        output.ok().and_then(|output| serde_json::from_str(&output).ok()).unwrap_or_default()
    }

    /// Returns a client for the VM's Docker socket.
    pub fn docker(&self) -> Docker<'a> {
        let computed = || format!("unix://{}", paths::to_text(&self.profile.folder().join("docker.sock")));
        let reported = self.details().docker_socket.filter(|socket| socket.starts_with("unix://"));
        Docker { socket: reported.unwrap_or_else(computed), control: self.control }
    }

    /// Stops the VM. It never passes `--force`, which would cut the power.
    pub fn stop(&self, log: &StepLog) -> Result<()> {
        self.control.events.start_step("Stopping the VM", None);
        log.run(self.command(&["stop"]), self.control)
    }

    /// Starts the VM. It passes no flag that sizes the VM, and saves nothing to the VM's configuration.
    pub fn start(&self, log: &StepLog) -> Result<()> {
        self.control.events.start_step("Starting the VM", None);
        log.run(self.command(&["start", "--save-config=false"]), self.control)
    }

    /// Returns the error for an operation that needs the VM to be running.
    pub fn not_running_error(&self, state: State) -> Error {
        let start = self.profile.command("colima start");
        let profile = &self.profile.name;
        let hint = match state {
            State::Broken => {
                format!("clear it with `{}`, then run `{start}`", self.profile.command("colima stop --force"))
            }
            _ => format!("run `{start}`"),
        };
        Error::new(Code::VmNotRunning, format!("the VM of profile {profile} is {state}"), hint)
    }
}

/// Returns the ids of the live processes that Lima's pid files in the `instance` folder name.
pub fn live_processes(instance: &Path) -> Vec<u32> {
    paths::readable_children(instance)
        .filter(|file| file.extension() == Some("pid".as_ref()))
        .filter_map(|file| file_holders::live_pid_in(&file))
        .collect()
}
