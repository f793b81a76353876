//! The project that the door opens on, and the one way in which its commands run.

use std::path::{Path, PathBuf};

use crate::{
    capability::{Access, Action, Caller, Context, Grants, Mode, PathGrant, Rights},
    config::{HostGrant, NETWORK_ALLOW, PathPolicy},
    error::{Code, Error, Result},
    project::git,
    sys::{env, paths, shell::quote, spelling},
};

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Rights", about = None, long_about = None)]
pub struct PermissionArgs {
    /// What may be done without asking
    #[arg(long, default_value = "build", ignore_case = true)]
    pub mode: Mode,

    /// Let commands reach this host, such as crates.io or '*.npmjs.org'; repeatable
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    allow_host: Vec<HostGrant>,

    /// Open this file or folder outside the project, for writing too; repeatable
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    allow_path: Vec<PathBuf>,
}

/// The repository around the current folder, or else that folder. Dotfiles kept in the home folder are not it.
pub fn root(cx: &Context) -> Result<PathBuf> {
    let (folder, home) = (spelling::stored_path(cx.folder), cx.settings.home()?);
    Ok(git::enclosing_root(&folder)
        .filter(|root| !home.starts_with(root))
        .map_or_else(|| folder.clone(), Path::to_owned))
}

impl PermissionArgs {
    pub fn in_mode(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }

    pub fn rights(&self, cx: &Context) -> Result<Rights> {
        self.rights_in(root(cx)?, cx)
    }

    pub fn rights_in(&self, root: PathBuf, cx: &Context) -> Result<Rights> {
        let own = paths::resolve_symlinks(&cx.settings.data_path("")?);
        for (inner, what) in [(cx.settings.home()?, "your home folder"), (&own, "chime's own folder")] {
            if inner.starts_with(&root) {
                let message =
                    format!("{} holds {what}, so it is too much to hand to an agent or a sandbox", root.display());
                return Err(Error::new(Code::Usage, message, "change to one project's folder, or name it with -C"));
            }
        }
        // A tool's whole output is kept there when its result is cut.
        let mut paths = vec![PathGrant { path: own.join("outputs"), access: Access::Read }];
        for written in &self.allow_path {
            let path = spelling::stored_path(&cx.resolve(written)?);
            if !path.parent().is_none_or(Path::is_dir) {
                let message = format!("there is no folder for `{}`", written.display());
                return Err(Error::new(
                    Code::MissingFolder,
                    message,
                    "make it first, or give --allow-path one above it",
                ));
            }
            paths.push(PathGrant { path, access: Access::Write });
        }
        env::exclude_from_path(&root);
        let hosts = [cx.settings.get(&NETWORK_ALLOW)?, self.allow_host.clone()].concat();
        Ok(Rights::new(
            PathPolicy::new(root.clone(), git::folders(&root), cx.settings)?,
            Grants { mode: self.mode, hosts, paths },
        ))
    }
}

/// Before chime runs git in a folder for a model. Git obeys a repository's settings, and they can name programs.
pub fn authorize_git(folder: &Path, is_registered: bool, cx: &Context) -> Result<()> {
    let Some(PathPolicy { root, git_folders, .. }) =
        cx.rights.filter(|_| cx.caller != Caller::Person).map(|it| &it.path_policy)
    else {
        return Ok(());
    };
    let why = match folder.strip_prefix(root) {
        Err(_) if is_registered => return Ok(()),
        Err(_) => "it is not registered".to_owned(),
        Ok(_) if git::is_repository(folder) && (folder != root || git_folders.is_empty()) => {
            "a model may have made that repository".to_owned()
        }
        Ok(_) => match git::own_filters(root, cx.cancel)?.join(", ") {
            filters if filters.is_empty() => return Ok(()),
            filters => format!("its filters ({filters}) may run the project's files"),
        },
    };
    let plan = format!("run git in {} outside the sandbox, though {why}", folder.display());
    cx.authorize(Action::Run { is_sandboxed: false }, &plan, &format!("git -C {} status", quote(folder)))
}
