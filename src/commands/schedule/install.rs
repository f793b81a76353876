//! `chime schedule install`: installs the job that starts `chime run`, after checking that it would have a credential.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::job;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::scheduling::{InstalledJob, SchedulerArgs, TimingArgs},
    error::{Code, Error, Result},
    project::Registry,
    sys::{
        clock::Time,
        env, paths,
        schedule::{JobSlot, ScheduledJob, Scheduler},
    },
    unattended::tasks::History,
};

/// Have launchd or systemd start `chime run`, by default daily at 03:00
///
/// The job gets this shell's PATH and CHIME_ settings, but none of its API keys. Exits 4 if the job would have no
/// credential.
#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    timing: TimingArgs,

    #[command(flatten)]
    scheduler_args: SchedulerArgs,
}

impl Capability for Install {
    const NAME: &'static str = "schedule install";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Run every night at 02:00", "chime schedule install --at 02:00"),
        ("Run every hour", "chime schedule install --every 1h"),
    ];
    type Report = InstalledJob;

    fn run(self, cx: &Context) -> Result<InstalledJob> {
        let slot = job::slot(&self.scheduler_args, cx)?;
        let job = job::build(&slot, &self.timing, cx)?;
        if let Some(error) = dry_run_error(&job, &slot, cx)? {
            if matches!(error.code, Code::NoBackend | Code::NoCredential | Code::NoModel) {
                return Err(no_credential_error(&error));
            }
            cx.events.warn(&format!("the job would fail today: {error}; {}", error.hint));
        }

        if matches!(slot.scheduler, Scheduler::Launchd) {
            warn_of_guarded_projects(cx)?;
        }

        let history = History::create(cx.settings)?;
        let interval_seconds = job.when.interval_seconds();
        let installed = InstalledJob::install(job, &slot)?;
        history.set_schedule(&slot.scheduler.to_string(), Some(interval_seconds), Time::now()?)?;
        Ok(installed)
    }
}

/// Returns the folders of the registered projects that macOS's privacy settings keep from a launchd job.
pub fn guarded_projects(cx: &Context) -> Result<Vec<String>> {
    let home = cx.settings.home()?;
    let in_home = ["Desktop", "Documents", "Downloads", "Library/Mobile Documents", "Library/CloudStorage"];
    let guarded: Vec<PathBuf> = in_home.iter().map(|name| home.join(name)).chain(["/Volumes".into()]).collect();
    let registry = Registry::read(cx.settings)?;
    let is_guarded = |path: &Path| guarded.iter().any(|folder| paths::canonical_or_same(path).starts_with(folder));
    let projects = registry.projects.iter().filter(|project| is_guarded(&project.path));
    Ok(projects.map(|project| paths::to_text(&project.path)).collect())
}

/// Warns of the guarded projects. The dry run cannot show them, because it has the terminal's rights.
fn warn_of_guarded_projects(cx: &Context) -> Result<()> {
    let folders = guarded_projects(cx)?;
    if !folders.is_empty() {
        let program = paths::canonical_or_same(&env::stable_executable()?);
        cx.events.warn(&format!(
            "macOS keeps a scheduled job out of {}; move each elsewhere, or give {} Full Disk Access after every upgrade",
            folders.join(", "),
            program.display()
        ));
    }
    Ok(())
}

/// Runs `chime run --dry-run` with only the environment that the job will have, and returns any error that it reports.
fn dry_run_error(job: &ScheduledJob, slot: &JobSlot, cx: &Context) -> Result<Option<Error>> {
    #[derive(Deserialize)]
    struct DryRunReport {
        error: Option<Error>,
    }

    let inherited: Vec<String> = env::variable_names().collect();
    let mut chime = slot
        .control
        .process(&job.argv[0])
        .args(["run", "--dry-run", "--json"])
        .without_env(&inherited)
        .env("HOME", slot.user_home);
    for (name, value) in &job.environment {
        chime = chime.env(name, value);
    }

    let command_line = chime.command_line();
    let output = chime.run(cx.cancel)?;
    let report: DryRunReport =
        serde_json::from_slice(&output.stdout).map_err(|cause| output.to_error(&command_line).with_source(cause))?;
    Ok(report.error)
}

/// Explains that the job could not call a model, given the `error` of its dry run.
fn no_credential_error(error: &Error) -> Error {
    let message = format!("the job would have no credential, as it gets no key from this shell: {error}");
    let login_hint = "put the key in ~/.chime/env with mode 600, or unset it here and run `chime login BACKEND`";
    let hint = if error.code == Code::NoModel { &error.hint } else { login_hint };
    Error::new(error.code, message, hint)
}

impl Render for InstalledJob {
    fn text(&self, page: &mut Page) {
        self.show("runs the task list", page);
    }
}
