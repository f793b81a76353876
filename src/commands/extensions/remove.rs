//! `chime extensions remove`: uninstalls a package.

use super::report::{PackageReport, PackageState, Report};
use crate::{
    agent::extensions::packages::{Contents, Packages},
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
};

/// Remove chime's copy of a package; its source is left alone
#[derive(clap::Args)]
pub struct Remove {
    /// The package
    name: String,
}

impl Capability for Remove {
    const NAME: &'static str = "extensions remove";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Remove a package", "chime extensions remove agent-kit")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let package = Packages::lock(cx)?.remove(&self.name)?;
        Ok(Report { packages: vec![PackageReport::new(package, PackageState::Removed, Contents::default())] })
    }
}
