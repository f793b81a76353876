use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Exposure, Page, Render, Tint, Verdict},
    config::{BACKEND, Keys},
    error::{Error, Result},
    llm::{Models, Providers},
    projects::Registry,
    sys::clock::Time,
};

/// Check the settings, the CHIME_* variables and the registry; exit 1 if a value is not usable
#[derive(clap::Args)]
pub struct Check {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// Values that a command would refuse.
    problems: Vec<Error>,
    /// Unknown variables and keys, and variables that override the file.
    warnings: Vec<String>,
}

impl Capability for Check {
    const NAME: &'static str = "config check";
    const EFFECT: Effect = Effect::Read;
    const EXPOSURE: Exposure = Exposure::OnDemand;
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Find slips after editing by hand", "chime config check")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let bad_rows = Registry::read(cx.settings)?.projects.into_iter().filter_map(|project| project.problem);
        let problems = cx
            .settings
            .invalid()?
            .into_iter()
            .chain(Time::now().err())
            .chain(bad_rows)
            .chain(model_problems(cx))
            .collect();
        Ok(Report { problems, warnings: cx.settings.warnings()? })
    }
}

fn model_problems(cx: &Context) -> Vec<Error> {
    let providers = || {
        let (providers, backend) = (Providers::load(cx.settings)?, cx.settings.text(&BACKEND)?);
        providers.names().chain(backend.as_deref()).try_for_each(|name| providers.named(name).map(drop))
    };
    [providers().err(), Models::load(cx.settings).err(), Keys::load(cx.settings).err()].into_iter().flatten().collect()
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        if self.problems.is_empty() { Verdict::Yes } else { Verdict::No }
    }

    fn text(&self, page: &mut Page) {
        self.problems
            .iter()
            .for_each(|problem| page.item("problem: ".bad(), &format!("{}; {}", problem.message, problem.hint)));
        self.warnings.iter().for_each(|warning| page.item("warning: ".warn(), warning));
        if self.problems.is_empty() {
            page.line("Every setting and every row of the registry is usable.");
        }
    }
}
