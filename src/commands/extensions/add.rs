//! `chime extensions add`: installs a package from a folder or a git repository.

use std::path::Path;

use super::report::{PackageReport, PackageState, Report};
use crate::{
    agent::extensions::{self, packages::Packages},
    capability::{Capability, Context, Effect, ToolPolicy},
    config::extensions::Package,
    error::{Code, Error, Result},
    sys::{paths, redact},
};

/// Install a package of skills, commands, agents, themes, hooks and MCP servers
///
/// chime keeps a copy, pinned to a commit. If anything in it would run, that is shown, and the command exits 5 unless
/// you give --confirm.
#[derive(clap::Args)]
pub struct Add {
    /// A folder or a git URL
    #[arg(value_hint = clap::ValueHint::DirPath)]
    source: String,

    /// Take this branch, tag or commit [default: the default branch]
    #[arg(long = "ref", value_name = "REF")]
    git_ref: Option<String>,

    /// Take this folder of the source, for a repository with several packages
    #[arg(long, value_name = "DIR")]
    path: Option<String>,

    /// The package's name [default: that of its folder]
    #[arg(long)]
    name: Option<String>,

    /// Agree to what the package runs
    #[arg(long)]
    confirm: bool,
}

impl Capability for Add {
    const NAME: &'static str = "extensions add";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Add your team's package", "chime extensions add https://example.com/team/agent-kit.git"),
        (
            "Add one of a repository's packages, at a tag",
            "chime extensions add ../plugins --path review --ref v2 --confirm",
        ),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let source = resolve_source(&self.source, cx)?;
        let path =
            self.path.map(|path| path.trim_matches('/').to_owned()).filter(|path| !path.is_empty() && path != ".");
        let name = self.name.unwrap_or_else(|| default_name(&source, path.as_deref())).to_lowercase();
        if !extensions::is_valid_name(&name) {
            let hint = "give --name one of letters, digits and `-`";
            return Err(Error::new(Code::Usage, format!("`{name}` cannot be a package's name"), hint));
        }

        let mut packages = Packages::lock(cx)?;
        if let Ok(installed) = packages.find(&name) {
            let message =
                format!("there is a package called `{name}` already, from {}", redact::urls(&installed.source));
            let hint = format!("run `chime extensions update {name}`, or give this one another --name");
            return Err(Error::new(Code::AlreadyRegistered, message, hint));
        }
        let wanted = Package {
            name,
            source,
            path,
            git_ref: self.git_ref,
            commit: None,
            content_hash: String::new(),
            confirmed_hash: None,
        };
        let installation = packages.install(wanted, self.confirm)?;
        Ok(Report { packages: vec![PackageReport::of_installation(installation, PackageState::Added)] })
    }
}

/// Returns a folder's absolute path, or a URL as it is. As in git, a colon before the first slash marks a URL.
fn resolve_source(written: &str, cx: &Context) -> Result<String> {
    let folder = cx.resolve(Path::new(written))?;
    let is_url = written.split('/').next().is_some_and(|start| start.contains(':'));
    match (written.trim().is_empty(), folder.is_dir()) {
        (false, true) => Ok(paths::to_text(&paths::resolve_symlinks(&folder))),
        (false, false) if is_url => Ok(written.to_owned()),
        _ => Err(Error::new(
            Code::MissingFolder,
            format!("there is no folder at `{written}`"),
            "give a folder, or a whole git URL",
        )),
    }
}

/// Returns the last part of the package's path that can be a name. A folder such as `.claude` is named after its
/// parent.
fn default_name(source: &str, path: Option<&str>) -> String {
    let whole = format!("{}/{}", source.trim_end_matches('/').trim_end_matches(".git"), path.unwrap_or_default());
    let last_part =
        whole.rsplit(['/', ':']).find(|part| !part.is_empty() && !part.starts_with('.')).unwrap_or_default();
    last_part.replace(|c: char| !c.is_alphanumeric() && c != '_' && c != '.', "-")
}
