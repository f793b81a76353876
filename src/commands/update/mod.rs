//! Holds `chime fetch` and `chime pull`, which have the same flags and the same report.

pub mod fetch;
pub mod pull;
mod report;

use std::time::Duration;

use self::report::{ProjectUpdate, Report};
use crate::{
    capability::Context,
    error::Result,
    fleet::{
        rows,
        selection::{JobsArg, ProjectArgs},
        update::{
            Update,
            fetch::{DEFAULT_JOBS, Fetcher},
        },
    },
    project::git::Repo,
    sys::clock::parse_duration,
};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct UpdateArgs {
    /// Give up on a project's fetch after this long [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// Show what would be done, as of the last fetch, and contact no remote
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    jobs: JobsArg,

    #[command(flatten)]
    project_args: ProjectArgs,
}

impl UpdateArgs {
    fn fetcher<'a>(&self, cx: &Context<'a>) -> Fetcher<'a> {
        Fetcher::new(self.timeout, self.dry_run, cx.cancel)
    }

    /// Calls `update` on each chosen project, and reports where that leaves each.
    fn run(&self, cx: &Context, update: impl Fn(Option<&Repo>) -> Result<Update> + Sync) -> Result<Report> {
        let selected = self.project_args.select(cx)?;
        let mut projects = rows::examine_with(&selected, self.jobs.or(DEFAULT_JOBS), cx, |_, files| {
            ProjectUpdate::after(update(files.repo()), files.repo())
        })?;
        rows::fill_failed(&mut projects, ProjectUpdate::failed);
        for row in &mut projects {
            row.error = row.data.as_mut().and_then(|data| data.error.take());
        }
        Ok(Report { projects, dry_run: self.dry_run })
    }
}
