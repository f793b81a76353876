//! `chime pull`: fetches each project, and fast-forwards its current branch.

use super::{Report, UpdateArgs};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    fleet::update::pull::Puller,
};

/// Fetch each project, and fast-forward its current branch
///
/// chime never merges, rebases or stashes. It skips a project that is dirty, diverged, detached or in the middle of an
/// operation, and says why. Exits 3 if any project fails; one that is skipped is no failure.
#[derive(clap::Args)]
pub struct Pull {
    #[command(flatten)]
    args: UpdateArgs,
}

impl Capability for Pull {
    const NAME: &'static str = "pull";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Bring every project up to date", "chime pull --all")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let puller = Puller::new(self.args.fetcher(cx));
        self.args.run(cx, |repo| puller.pull(repo))
    }
}
