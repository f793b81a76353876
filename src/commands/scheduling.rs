//! What the commands that hand a job to launchd or systemd share.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Context, Page, Styled},
    error::Result,
    sys::{
        env,
        schedule::{Job, JobFile, Scheduler, Slot, When, plain_text},
        shell,
    },
};

const DEFAULT_TIME: When = When::Daily { hour: 3, minute: 0 };

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Timing {
    /// Run daily at this local time [default: 03:00]
    #[arg(long, value_name = "HH:MM", value_parser = When::parse_time_of_day)]
    at: Option<When>,

    /// Run at this interval instead, such as 6h
    #[arg(long, value_name = "TIME", value_parser = When::parse_interval, conflicts_with = "at")]
    every: Option<When>,
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Runner {
    /// Who runs the job [default: launchd on macOS, or else systemd]
    #[arg(long)]
    pub scheduler: Option<Scheduler>,
}

impl Timing {
    /// It runs chime with these `words`, and with today's PATH and those `folders` variables that are set.
    pub fn job(&self, description: String, words: &[&str], folders: &[&str], slot: &Slot, cx: &Context) -> Result<Job> {
        let folders = folders.iter().filter_map(|name| Some((*name, cx.resolve(env::value(name)?.as_ref()))));
        let variables = env::value("PATH").map(|path| ("PATH", Ok(PathBuf::from(path)))).into_iter().chain(folders);
        Ok(Job {
            description,
            words: [plain_text(env::own_program()?)?]
                .into_iter()
                .chain(words.iter().map(ToString::to_string))
                .collect(),
            environment: variables
                .map(|(name, value)| Ok((name.to_owned(), plain_text(value?)?)))
                .collect::<Result<_>>()?,
            when: self.at.or(self.every).unwrap_or(DEFAULT_TIME),
            log: plain_text(cx.settings.data_path(&format!("logs/{}.log", slot.name))?)?,
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Installed {
    scheduler: Scheduler,
    /// Such as "daily at 03:00" or "every 6h".
    when: String,
    command: Vec<String>,
    files: Vec<JobFile>,
    /// The file that gets the output, or the command that shows it.
    log: String,
}

impl Installed {
    pub fn by_installing(job: Job, slot: &Slot) -> Result<Self> {
        let (files, when) = (slot.install(&job)?, job.when.to_string());
        let log = match slot.scheduler {
            Scheduler::Launchd => job.log,
            Scheduler::Systemd => format!("journalctl --user -u {}", slot.name),
        };
        Ok(Self { scheduler: slot.scheduler, when, command: job.words, files, log })
    }

    /// `does` is such as "cleans profile work".
    pub fn show(&self, does: &str, page: &mut Page) {
        page.line(format!("{} {does} {}", self.scheduler, self.when).strong());
        let files: Vec<String> = self.files.iter().map(|file| page.path(&file.path)).collect();
        page.fields([
            ("runs", Some(shell::join(&self.command))),
            ("files", Some(files.join("\n"))),
            ("output", Some(page.path(&self.log))),
        ]);
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Present {
    scheduler: Scheduler,
    installed: bool,
    /// The scheduler says that it has the job.
    active: bool,
    /// The files are what `install` would write, and not what is installed.
    preview: bool,
    files: Vec<JobFile>,
}

impl Present {
    pub fn of(slot: &Slot, timing: &Timing, job: impl FnOnce() -> Result<Job>) -> Result<Self> {
        let present = slot.installed_files()?;
        let installed = !present.is_empty();
        let preview = !installed || timing.at.or(timing.every).is_some();
        let files = if preview { slot.files(&job()?)? } else { present };
        Ok(Self { scheduler: slot.scheduler, installed, active: installed && slot.is_active(), preview, files })
    }

    /// `group` is the commands', such as "colima schedule".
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
            page.payload(&file.text);
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Removed {
    scheduler: Scheduler,
    removed: bool,
    /// The files that were deleted.
    files: Vec<JobFile>,
}

impl Removed {
    pub fn by_removing(slot: &Slot) -> Result<Self> {
        slot.remove().map(|files| Self { scheduler: slot.scheduler, removed: !files.is_empty(), files })
    }

    pub fn show(&self, subject: &str, page: &mut Page) {
        if !self.removed {
            page.line(format!("{subject} has no {} job.", self.scheduler));
        }
        self.files.iter().for_each(|file| page.line(format!("Removed {}", page.path(&file.path))));
    }
}
