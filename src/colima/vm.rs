//! The `colima` program, always aimed at one profile.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Profile, docker::Docker, log::Log};
use crate::{
    error::{Code, Error, Result},
    sys::{env, paths, process::Process, task_control::TaskControl, words},
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Running,
    Stopped,
    Broken,
    /// The VM was deleted, and its data disk was kept.
    Missing,
    /// Such as installing.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    Docker,
    Containerd,
    Incus,
    None,
    /// Older releases of Colima do not name the runtime of a stopped VM.
    #[serde(other)]
    Unknown,
}

words::display_as_json!(State, Runtime);

#[derive(Clone, Copy)]
pub struct Listing {
    pub is_krunkit: bool,
    pub state: State,
    pub runtime: Runtime,
    pub kubernetes: bool,
}

/// A line of `colima list --json`.
#[derive(Deserialize)]
struct Listed {
    name: String,
    #[serde(default)]
    status: String,
    #[serde(default)]
    runtime: String,
}

/// `colima status --json`, which only a running VM of Colima 0.8.1 or later gives.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    driver: String,
    docker_socket: Option<String>,
    runtime: Option<String>,
    kubernetes: bool,
}

#[derive(Clone, Copy)]
pub struct Vm<'a> {
    pub profile: &'a Profile,
    pub work: TaskControl<'a>,
}

impl<'a> Vm<'a> {
    pub fn to_the_end(self) -> Self {
        Self { work: self.work.to_the_end(), ..self }
    }

    fn colima<'p>(&self) -> Process<'p> {
        let mut colima = self.work.program("colima").without_env(&["COLIMA_PROFILE", "COLIMA_HOME"]);
        if self.profile.base.exists() {
            colima = colima.env("COLIMA_HOME", &self.profile.base);
        }
        if env::value("LIMA_HOME").is_some() { colima.env("LIMA_HOME", &self.profile.lima) } else { colima }
    }

    fn command<'p>(&self, words: &[&str]) -> Process<'p> {
        self.colima().args(["-p", &self.profile.name]).args(words)
    }

    /// Colima quotes each word for the guest's shell.
    pub fn ssh<'p>(&self, words: &[&str]) -> Process<'p> {
        self.command(&["ssh", "--"]).args(words)
    }

    /// Only reads. A VM of which nothing is left is an error.
    pub fn listing(&self) -> Result<Listing> {
        let read = |list: Process| -> Result<Vec<Listed>> { json_lines(&list.text(self.work.cancel)?, "colima list") };
        let is_ours = |vm: &Listed| vm.name == self.profile.name;
        // Asked for one profile, Colima fails if there is no such VM.
        let own = read(self.command(&["list", "--json"])).ok().filter(|vms| vms.iter().any(is_ours));
        let vms =
            own.map_or_else(|| read(self.colima().args(["list", "--json"])), Ok).map_err(|error| match error.code {
                Code::MissingProgram => Error::new(
                    error.code,
                    "Colima is not installed, or not on PATH",
                    "install it with `brew install colima docker`, or see https://github.com/abiosoft/colima",
                ),
                _ => error,
            })?;
        let Some(vm) = vms.iter().find(|vm| is_ours(vm)) else { return self.unlisted(&vms) };
        let state = match vm.status.as_str() {
            "Running" => State::Running,
            "Stopped" => State::Stopped,
            "Broken" => State::Broken,
            _ => State::Unknown,
        };
        let details = if state == State::Running { self.details() } else { Details::default() };
        let named = details.runtime.as_deref().unwrap_or(&vm.runtime).split('+').next();
        let runtime = serde_json::from_value(named.into()).unwrap_or(Runtime::Unknown);
        Ok(Listing {
            state,
            runtime,
            is_krunkit: details.driver.eq_ignore_ascii_case("krunkit"),
            kubernetes: details.kubernetes || vm.runtime.ends_with("+k3s"),
        })
    }

    fn unlisted(&self, vms: &[Listed]) -> Result<Listing> {
        let names: Vec<&str> = vms.iter().map(|vm| vm.name.as_str()).collect();
        if self.profile.data_disk().exists() {
            Ok(Listing { state: State::Missing, runtime: Runtime::Unknown, kubernetes: false, is_krunkit: false })
        } else if !self.profile.is_default() {
            Err(Error::unknown(Code::UnknownProfile, "Colima profile", &self.profile.name, names, "see `colima list`"))
        } else if names.is_empty() {
            Err(Error::new(Code::NoVm, "Colima has no VM yet", "make one with `colima start`"))
        } else {
            let hint = format!("name one of {} with --profile", words::some_of(&names));
            Err(Error::new(Code::NoVm, "Colima has no VM of the default profile", hint))
        }
    }

    fn details(&self) -> Details {
        let said = self.command(&["status", "--json"]).text(self.work.cancel);
        said.ok().and_then(|said| serde_json::from_str(&said).ok()).unwrap_or_default()
    }

    pub fn docker(&self) -> Docker<'a> {
        let computed = || format!("unix://{}", paths::text(&self.profile.folder().join("docker.sock")));
        let reported = self.details().docker_socket.filter(|socket| socket.starts_with("unix://"));
        Docker { socket: reported.unwrap_or_else(computed), work: self.work }
    }

    /// Never with `--force`, which cuts the power.
    pub fn stop(&self, log: &Log) -> Result<()> {
        self.work.events.step("Stopping the VM", None);
        log.run(self.command(&["stop"]), self.work)
    }

    /// With no flag that sizes the VM, and nothing saved to its configuration.
    pub fn start(&self, log: &Log) -> Result<()> {
        self.work.events.step("Starting the VM", None);
        log.run(self.command(&["start", "--save-config=false"]), self.work)
    }

    /// The error for work that needs the VM to be running.
    pub fn not_running(&self, state: State) -> Error {
        let (start, profile) = (self.profile.command("colima start"), &self.profile.name);
        let hint = match state {
            State::Broken => {
                format!("clear it with `{}`, then run `{start}`", self.profile.command("colima stop --force"))
            }
            _ => format!("run `{start}`"),
        };
        Error::new(Code::VmNotRunning, format!("the VM of profile {profile} is {state}"), hint)
    }
}

/// One object a line, as Colima and Docker print lists.
pub fn json_lines<T: serde::de::DeserializeOwned>(text: &str, command: &str) -> Result<Vec<T>> {
    let objects = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(serde_json::from_str);
    objects.collect::<Result<_, _>>().map_err(|cause| unreadable(command, &cause.to_string()))
}

pub fn unreadable(command: &str, why: &str) -> Error {
    let message = format!("cannot read what `{command}` printed: {}", words::shortened(why.trim(), 200));
    Error::new(Code::ProgramFailed, message, "run it by hand, and report its output as a bug in chime")
}

/// The processes that Lima's pid files in `instance` name.
pub fn live_processes(instance: &Path) -> Vec<u32> {
    paths::children(instance)
        .filter(|file| file.extension() == Some("pid".as_ref()))
        .filter_map(|file| crate::sys::holders::named_by(&file))
        .collect()
}
