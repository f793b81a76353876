//! `chime extensions list`: lists the installed packages, with what each holds.

use super::report::{PackageReport, PackageState, Report};
use crate::{
    agent::extensions::packages::Contents,
    capability::{Capability, Context, Effect, ToolPolicy},
    config::extensions::{Package, PackageRecord},
    error::{Code, Error, Result},
};

/// List the installed packages, with what each holds and runs
#[derive(clap::Args)]
pub struct List {}

impl Capability for List {
    const NAME: &'static str = "extensions list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("See your packages", "chime extensions list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let to_report = |package: Package| match read_contents(&package, cx) {
            Ok(contents) => PackageReport::new(package, PackageState::Installed, contents),
            Err(error) => PackageReport::failed(package, error),
        };
        Ok(Report { packages: PackageRecord::read(cx.settings)?.packages.into_iter().map(to_report).collect() })
    }
}

fn read_contents(package: &Package, cx: &Context) -> Result<Contents> {
    let folder = package.folder(cx.settings)?;
    if !folder.is_dir() {
        let message = format!("the copy of {} is missing from {}", package.name, folder.display());
        return Err(Error::new(Code::Incomplete, message, format!("run `chime extensions update {}`", package.name)));
    }
    Contents::read(&package.name, &folder, cx)
}
