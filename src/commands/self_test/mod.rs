//! `chime self-test`: tries the sandbox and chime's other needs on this machine.
//!
//! `sandbox_probes.rs` lists what the sandbox must refuse and allow, and `attempt.rs` runs one of those in a
//! `test_home.rs`. `installation.rs` and `stores.rs` look at the user's own files.

mod attempt;
mod evidence;
mod installation;
mod probe;
mod sandbox_probes;
mod stores;
mod system;
mod test_home;
mod without_sandbox;

use schemars::JsonSchema;
use serde::Serialize;

use self::{
    probe::{Probe, ProbeResult},
    system::System,
};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Error, Result},
    sys::events::NoEvents,
};

/// Try the sandbox, undo, git, your settings and your stored data on this machine; exit 1 if a probe fails
///
/// The sandbox is tried in a temporary home folder. No model is called, and the report holds no secret, so you can
/// paste it into a bug report. Exits 4 if there is no sandbox.
#[derive(clap::Args)]
pub struct SelfTest {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    system: System,
    probes: Vec<Probe>,
    #[serde(skip)]
    no_sandbox: Option<Error>,
}

impl Capability for SelfTest {
    const NAME: &'static str = "self-test";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Check this machine before an agent works on it", "chime self-test")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let quiet = &cx.with_events(&NoEvents);
        let mut probes = vec![
            installation::git(quiet),
            installation::settings(quiet),
            installation::key(quiet),
            installation::scheduler(quiet),
        ];
        probes.extend(stores::check_all(quiet)?);
        probes.extend([without_sandbox::undo(quiet), without_sandbox::file_tools(quiet)]);

        let no_sandbox = attempt::find_sandbox(quiet)?.err();
        probes.push(match &no_sandbox {
            Some(error) => Probe::fail("sandbox", &error.message, &error.hint),
            None => Probe::pass("sandbox", "it starts"),
        });
        let sandbox_probes = sandbox_probes::all();
        cx.events.start_items(sandbox_probes.len());
        for probe in sandbox_probes {
            probes.push(match no_sandbox {
                Some(_) => Probe::skipped(&probe.name, "there is no sandbox"),
                None => attempt::judge(&probe, quiet),
            });
            cx.cancel.check()?;
            cx.events.finish_item(&probe.name);
        }

        let home = cx.settings.home()?;
        let probes = probes.into_iter().map(|probe| probe.for_sharing(home)).collect();
        Ok(Report { system: System::read(quiet)?, probes, no_sandbox })
    }
}

impl Report {
    fn count(&self, result: ProbeResult) -> usize {
        self.probes.iter().filter(|probe| probe.result == result).count()
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        match &self.no_sandbox {
            Some(error) => Verdict::Incomplete(error.clone()),
            None => (self.count(ProbeResult::Fail) == 0).into(),
        }
    }

    fn text(&self, page: &mut Page) {
        self.system.show(page);
        page.gap();
        let width = self.probes.iter().map(|probe| probe.name.len()).max().unwrap_or_default();
        for probe in &self.probes {
            let result = match probe.result {
                ProbeResult::Pass => "pass     ".good(),
                ProbeResult::Fail => "fail     ".bad(),
                ProbeResult::Skipped => "skipped  ".faint(),
            };
            page.item(result + format!("{:width$}  ", probe.name), &probe.detail);
            if let Some(remedy) = &probe.remedy {
                page.item("         remedy: ".faint(), remedy);
            }
        }
        let [passed, failed, skipped] =
            [ProbeResult::Pass, ProbeResult::Fail, ProbeResult::Skipped].map(|result| self.count(result));
        page.gap();
        page.line(format!("{passed} passed, {failed} failed, {skipped} skipped").strong());
    }
}
