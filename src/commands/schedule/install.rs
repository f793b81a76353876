use serde::Deserialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    commands::scheduling::{Installed, Runner, Timing},
    error::{Code, Error, Result},
    sys::{
        clock::Time,
        env,
        schedule::{Job, Slot},
    },
    unattended::tasks::History,
};

/// Have launchd or systemd run `chime run`, daily at 03:00 unless told otherwise
///
/// The job gets today's PATH and CHIME_ settings, and no key of this shell's. Exit 4 if it would have no credential.
#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    timing: Timing,

    #[command(flatten)]
    runner: Runner,
}

impl Capability for Install {
    const NAME: &'static str = "schedule install";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Each night", "chime schedule install --at 02:00"), ("All day", "chime schedule install --every 1h")];
    type Report = Installed;

    fn run(self, cx: &Context) -> Result<Installed> {
        let slot = super::slot(&self.runner, cx)?;
        let job = super::job(&slot, &self.timing, cx)?;
        match rehearse(&job, &slot, cx)? {
            Some(error) if matches!(error.code, Code::NoBackend | Code::NoCredential | Code::NoModel) => {
                let message = format!("the job would have no credential, as it gets no key from this shell: {error}");
                let hint = "run `chime login BACKEND`, or put the key in ~/.chime/env with mode 600";
                return Err(Error::new(
                    error.code,
                    message,
                    if error.code == Code::NoModel { &error.hint } else { hint },
                ));
            }
            Some(error) => cx.events.warn(&format!("the job would fail today: {error}; {}", error.hint)),
            None => {}
        }
        let (history, seconds) = (History::create(cx.settings)?, job.when.seconds_apart());
        let installed = Installed::by_installing(job, &slot)?;
        history.expect_cycles(&slot.scheduler.to_string(), Some(seconds), Time::now()?).map(|()| installed)
    }
}

/// Asks a chime that has only what the job will have.
fn rehearse(job: &Job, slot: &Slot, cx: &Context) -> Result<Option<Error>> {
    #[derive(Deserialize)]
    struct Answer {
        error: Option<Error>,
    }
    let chime = slot.work.program(&job.words[0]).args(["run", "--dry-run", "--json"]);
    let chime = chime.without_env(&Vec::from_iter(env::names())).env("HOME", slot.user_home);
    let chime = job.environment.iter().fold(chime, |chime, (name, value)| chime.env(name, value));
    let line = chime.command_line();
    let output = chime.run(cx.cancel)?;
    serde_json::from_slice(&output.stdout).map(|Answer { error }| error).map_err(|_| output.failure(&line))
}

impl Render for Installed {
    fn text(&self, page: &mut Page) {
        self.show("runs the task list", page);
    }
}
