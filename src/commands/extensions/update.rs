//! `chime extensions update`: moves packages to the latest commit of their source.

use super::report::{PackageReport, PackageState, Report};
use crate::{
    agent::extensions::packages::Packages,
    capability::{Capability, Context, Effect, ToolPolicy},
    config::extensions::Package,
    error::{Code, Error, Result},
};

/// Fetch packages again, and pin each to its latest commit
///
/// If what a package runs has changed, that is shown, the old version stays, and the command exits 5 unless you give
/// --confirm.
#[derive(clap::Args)]
pub struct Update {
    /// The packages [default: all]
    names: Vec<String>,

    /// Follow this branch, tag or commit from now on
    #[arg(long = "ref", value_name = "REF")]
    git_ref: Option<String>,

    /// Agree to what the new versions run
    #[arg(long)]
    confirm: bool,
}

impl Capability for Update {
    const NAME: &'static str = "extensions update";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Update every package", "chime extensions update")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        if self.git_ref.is_some() && self.names.len() != 1 {
            return Err(Error::new(Code::Usage, "--ref is for one package", "name that package"));
        }
        let mut packages = Packages::lock(cx)?;
        let named: Vec<Package> = self.names.iter().map(|name| packages.find(name).cloned()).collect::<Result<_>>()?;
        let chosen = if named.is_empty() { packages.record.packages.clone() } else { named };

        let mut reports = Vec::new();
        for old in chosen {
            let wanted = Package { git_ref: self.git_ref.clone().or(old.git_ref.clone()), ..old.clone() };
            reports.push(match packages.install(wanted, self.confirm) {
                Ok(new) if new.package.content_hash == old.content_hash => {
                    PackageReport::of_installation(new, PackageState::Unchanged)
                }
                Ok(new) => PackageReport::of_installation(new, PackageState::Updated),
                Err(error) => PackageReport::failed(old, error),
            });
            cx.cancel.check()?;
        }
        Ok(Report { packages: reports })
    }
}
