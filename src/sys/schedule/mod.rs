//! Hands a chime command to the system's scheduler.

mod launchd;
mod systemd;

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    time::Duration,
};

use schemars::JsonSchema;
use serde::Serialize;

use super::{clock, env, paths, process::Process, store, task_control::TaskControl, text, words};
use crate::error::{Code, Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Scheduler {
    Launchd,
    Systemd,
}

words::display_as_json!(Scheduler);

impl Default for Scheduler {
    fn default() -> Self {
        if cfg!(target_os = "macos") { Self::Launchd } else { Self::Systemd }
    }
}

#[derive(Clone, Copy)]
pub enum When {
    /// In local time.
    Daily {
        hour: u8,
        minute: u8,
    },
    Every {
        seconds: u64,
    },
}

impl When {
    pub fn parse_time_of_day(text: &str) -> Result<Self, String> {
        let number =
            |digits: &str, below: u8| digits.parse().ok().filter(|number| *number < below && !digits.starts_with('+'));
        let (hour, minute) = text.trim().split_once(':').filter(|(_, minute)| minute.len() == 2).unwrap_or_default();
        let time = number(hour, 24).zip(number(minute, 60)).map(|(hour, minute)| Self::Daily { hour, minute });
        time.ok_or_else(|| "write a time from 00:00 to 23:59".to_owned())
    }

    pub fn seconds_apart(self) -> u32 {
        if let Self::Every { seconds } = self { seconds.try_into().unwrap_or(u32::MAX) } else { 86_400 }
    }

    pub fn parse_interval(text: &str) -> Result<Self, String> {
        let interval = clock::parse_duration(text).ok().filter(|interval| *interval >= Duration::from_secs(60));
        interval
            .map(|it| Self::Every { seconds: it.as_secs() })
            .ok_or_else(|| "write a time of at least 1m, like 30m, 6h or 7d".to_owned())
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Daily { hour, minute } => write!(f, "daily at {hour:02}:{minute:02}"),
            Self::Every { seconds } => {
                let units = [(86_400, 'd'), (3600, 'h'), (60, 'm')];
                let (length, unit) = units.into_iter().find(|(length, _)| seconds % length == 0).unwrap_or((1, 's'));
                write!(f, "every {}{unit}", seconds / length)
            }
        }
    }
}

pub struct Job {
    pub description: String,
    /// The program's absolute path, then its arguments. No shell reads them.
    pub words: Vec<String>,
    /// A scheduler passes on nothing of the shell's.
    pub environment: Vec<(String, String)>,
    pub when: When,
    /// Where launchd puts the output. systemd has its journal.
    pub log: String,
}

/// A path or a value as a job's file can hold it.
pub fn plain_text(value: impl AsRef<Path>) -> Result<String> {
    let value = value.as_ref();
    value.to_str().filter(|text| !text.chars().any(text::is_unprintable)).map(str::to_owned).ok_or_else(|| {
        let message = format!("a scheduled job cannot hold {}, which is not plain UTF-8 text", value.display());
        Error::new(Code::BadSetting, message, "rename that folder, or leave it out of the variable")
    })
}

#[derive(Serialize, JsonSchema)]
pub struct JobFile {
    #[serde(serialize_with = "paths::serialize")]
    pub path: PathBuf,
    pub text: String,
}

/// The place of one job in one scheduler.
pub struct Slot<'a> {
    pub scheduler: Scheduler,
    /// Letters, digits, `.`, `_` and `-`.
    pub name: String,
    pub user_home: &'a Path,
    pub work: TaskControl<'a>,
}

impl Slot<'_> {
    fn paths(&self) -> Vec<PathBuf> {
        match self.scheduler {
            Scheduler::Launchd => vec![self.user_home.join(format!("Library/LaunchAgents/{}.plist", self.name))],
            Scheduler::Systemd => {
                let configured = env::value("XDG_CONFIG_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
                let folder = configured.unwrap_or_else(|| self.user_home.join(".config")).join("systemd/user");
                ["service", "timer"].map(|kind| folder.join(format!("{}.{kind}", self.name))).into()
            }
        }
    }

    /// What `install` would write.
    pub fn files(&self, job: &Job) -> Result<Vec<JobFile>> {
        let texts = match self.scheduler {
            Scheduler::Launchd => vec![launchd::property_list(&self.name, job)?],
            Scheduler::Systemd => vec![systemd::service(job)?, systemd::timer(job)],
        };
        Ok(self.paths().into_iter().zip(texts).map(|(path, text)| JobFile { path, text }).collect())
    }

    pub fn installed_files(&self) -> Result<Vec<JobFile>> {
        let read = |path: PathBuf| Ok(text::read(&path)?.map(|text| JobFile { path, text }));
        self.paths().into_iter().filter_map(|path| read(path).transpose()).collect()
    }

    /// Whether the scheduler says that it has the job.
    pub fn is_active(&self) -> bool {
        let question = match self.scheduler {
            Scheduler::Launchd => launchd::is_loaded(self),
            Scheduler::Systemd => systemd::is_active(self),
        };
        self.tell(question).is_ok()
    }

    /// If the scheduler does not take the job, the one that was there before is put back.
    pub fn install(&self, job: &Job) -> Result<Vec<JobFile>> {
        let (files, earlier) = (self.files(job)?, self.installed_files()?);
        if self.scheduler == Scheduler::Launchd {
            store::create_folder_for(job.log.as_ref())?;
        }
        let Err(error) = self.write_and_load(&files) else { return Ok(files) };
        let undoing = Slot { work: self.work.to_the_end(), name: self.name.clone(), ..*self };
        let _ = if earlier.is_empty() { undoing.remove().map(drop) } else { undoing.write_and_load(&earlier) };
        Err(error)
    }

    fn write_and_load(&self, files: &[JobFile]) -> Result<()> {
        for JobFile { path, text } in files {
            let folder = path.parent().unwrap_or(path);
            fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
            store::publish_guarded(path, text.as_bytes())?;
        }
        match self.scheduler {
            Scheduler::Launchd => launchd::load(self, &files[0].path),
            Scheduler::Systemd => systemd::load(self),
        }
    }

    /// Gives the files that there were.
    pub fn remove(&self) -> Result<Vec<JobFile>> {
        let files = self.installed_files()?;
        if files.is_empty() {
            return Ok(files);
        }
        let unloaded = match self.scheduler {
            Scheduler::Launchd => launchd::unload(self),
            Scheduler::Systemd => systemd::unload(self),
        };
        // Both fail for a job that is not loaded, and where there is no session to ask.
        if unloaded.is_err() && self.is_active() {
            unloaded?;
        }
        self.work.cancel.check()?;
        files.iter().try_for_each(|file| store::remove(&file.path))?;
        if self.scheduler == Scheduler::Systemd {
            let _ = systemd::reload(self);
        }
        Ok(files)
    }

    fn tell(&self, command: Process) -> Result<()> {
        command.text(self.work.cancel).map(drop).map_err(|error| match (error.code, self.scheduler) {
            (Code::Interrupted, _) => error,
            (_, Scheduler::Launchd) => {
                Error::new(Code::NoScheduler, error.message, "run this on a Mac, logged in at its screen")
            }
            (_, Scheduler::Systemd) => {
                let hint = "run this in a systemd user session (see `loginctl enable-linger`), or call chime from cron";
                Error::new(Code::NoScheduler, error.message, hint)
            }
        })
    }
}
