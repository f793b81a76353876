//! Defines the flags and reports that `chime schedule` and `chime colima schedule` share. Both hand a job to launchd or
//! systemd.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Context, Page, Styled},
    error::Result,
    sys::{
        env,
        schedule::{JobFile, JobSlot, Recurrence, ScheduledJob, Scheduler, require_plain_text},
        shell,
    },
};

const DEFAULT_TIME: Recurrence = Recurrence::Daily { hour: 3, minute: 0 };

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct TimingArgs {
    /// Run daily at this local time [default: 03:00]
    #[arg(long, value_name = "HH:MM", value_parser = Recurrence::parse_time_of_day)]
    at: Option<Recurrence>,

    /// Run at this interval instead, such as 6h
    #[arg(long, value_name = "TIME", value_parser = Recurrence::parse_interval, conflicts_with = "at")]
    every: Option<Recurrence>,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct SchedulerArgs {
    /// The scheduler that runs the job [default: launchd on macOS, and systemd elsewhere]
    #[arg(long)]
    pub scheduler: Option<Scheduler>,
}

impl TimingArgs {
    /// Builds a job that runs this chime with `args` at the chosen time. The job gets the current `PATH`, and those
    /// `path_variables` that are set, as absolute paths.
    pub fn build_job(
        &self,
        description: String,
        args: &[&str],
        path_variables: &[&str],
        slot: &JobSlot,
        cx: &Context,
    ) -> Result<ScheduledJob> {
        let mut words = vec![require_plain_text(env::stable_executable()?)?];
        words.extend(args.iter().map(ToString::to_string));

        let mut environment = Vec::new();
        if let Some(path) = env::value("PATH") {
            environment.push(("PATH".to_owned(), require_plain_text(path)?));
        }
        for name in path_variables {
            if let Some(value) = env::value(name) {
                environment.push(((*name).to_owned(), require_plain_text(cx.resolve(value.as_ref())?)?));
            }
        }

        let when = self.at.or(self.every).unwrap_or(DEFAULT_TIME);
        let log = require_plain_text(cx.settings.data_path(&format!("logs/{}.log", slot.name))?)?;
        Ok(ScheduledJob { description, argv: words, environment, when, log_path: log })
    }
}

/// A job that has just been installed.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Installed")]
pub struct InstalledJob {
    scheduler: Scheduler,
    /// The job's schedule, such as "daily at 03:00" or "every 6h".
    when: String,
    command: Vec<String>,
    files: Vec<JobFile>,
    /// The file that receives the job's output, or the command that shows that output.
    log: String,
}

impl InstalledJob {
    /// Installs `job`, and returns the report.
    pub fn install(job: ScheduledJob, slot: &JobSlot) -> Result<Self> {
        let files = slot.install(&job)?;
        let when = job.when.to_string();
        let log = match slot.scheduler {
            Scheduler::Launchd => job.log_path,
            Scheduler::Systemd => format!("journalctl --user -u {}", slot.name),
        };
        Ok(Self { scheduler: slot.scheduler, when, command: job.argv, files, log })
    }

    /// Prints the report. `action` says what the job does, as in "cleans profile work".
    pub fn show(&self, action: &str, page: &mut Page) {
        page.line(format!("{} {action} {}", self.scheduler, self.when).strong());
        let files: Vec<String> = self.files.iter().map(|file| page.path(&file.path)).collect();
        page.fields([
            ("runs", Some(shell::join(&self.command))),
            ("files", Some(files.join("\n"))),
            ("output", Some(page.path(&self.log))),
        ]);
    }
}

/// The state of a scheduled job, and its files.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Present")]
pub struct ScheduledJobStatus {
    scheduler: Scheduler,
    installed: bool,
    /// Whether the scheduler reports that it has the job.
    active: bool,
    /// Whether `files` holds what `install` would write, and not what is installed.
    preview: bool,
    files: Vec<JobFile>,
}

impl ScheduledJobStatus {
    /// Reads the job's state and files. If no job is installed or `timing` has a flag, this previews the files of the
    /// job that `build_job` returns.
    pub fn read(slot: &JobSlot, timing: &TimingArgs, build_job: impl FnOnce() -> Result<ScheduledJob>) -> Result<Self> {
        let installed_files = slot.installed_files()?;
        let installed = !installed_files.is_empty();
        let preview = !installed || timing.at.is_some() || timing.every.is_some();
        let files = if preview { slot.render_files(&build_job()?)? } else { installed_files };
        Ok(Self { scheduler: slot.scheduler, installed, active: installed && slot.is_active(), preview, files })
    }

    /// Prints the report. `subject` names what the job is for, and `group` is its command group, such as "colima
    /// schedule".
    pub fn show(&self, subject: &str, group: &str, page: &mut Page) {
        let state = match (self.installed, self.active) {
            (true, true) => "is installed and active",
            (true, false) => "is installed, but not active; install it again",
            (false, _) => "is not installed",
        };
        let lead = if self.preview { format!(" `chime {group} install` would write:") } else { String::new() };
        page.paragraph(&format!("The {} job for {subject} {state}.{lead}", self.scheduler));
        for file in &self.files {
            page.gap();
            page.line(format!("# {}", page.path(&file.path)).faint());
            page.untrusted_text(&file.text);
        }
    }
}

/// The outcome of removing a job.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Removed")]
pub struct RemovedJob {
    scheduler: Scheduler,
    /// Whether there was a job to remove.
    removed: bool,
    /// The files that were deleted.
    files: Vec<JobFile>,
}

impl RemovedJob {
    /// Removes the job if there is one, and returns the report.
    pub fn remove(slot: &JobSlot) -> Result<Self> {
        let files = slot.remove()?;
        Ok(Self { scheduler: slot.scheduler, removed: !files.is_empty(), files })
    }

    /// Prints the report. `subject` names what the job was for.
    pub fn show(&self, subject: &str, page: &mut Page) {
        if !self.removed {
            page.line(format!("{subject} has no {} job.", self.scheduler));
        }
        for file in &self.files {
            page.line(format!("Removed {}", page.path(&file.path)));
        }
    }
}
