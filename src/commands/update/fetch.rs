//! `chime fetch`: fetches every remote of each project.

use super::{Report, UpdateArgs};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
};

/// Fetch every remote of each project, and list what is now behind
///
/// chime runs your own git, 16 at a time, and prunes the remote-tracking branches that are gone. It never prompts, so
/// a remote that needs a password or a passphrase fails. Exits 3 if any fetch fails.
#[derive(clap::Args)]
pub struct Fetch {
    #[command(flatten)]
    args: UpdateArgs,
}

impl Capability for Fetch {
    const NAME: &'static str = "fetch";
    const EFFECT: Effect = Effect::Edit;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Fetch every project", "chime fetch --all"),
        ("Fetch one group, and give up on a slow remote", "chime fetch --tag work --timeout 20s"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let fetcher = self.args.fetcher(cx);
        self.args.run(cx, |repo| fetcher.fetch(repo))
    }
}
