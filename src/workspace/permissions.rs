//! Finds the current project, and builds the rights that an agent or a sandboxed command has in it.

use std::path::{Path, PathBuf};

use crate::{
    capability::{Access, Action, Caller, Context, Grants, Mode, PathGrant, Rights},
    config::{HostGrant, NETWORK_ALLOW, PathPolicy, Settings, extensions},
    error::{Code, Error, Result},
    project::git,
    sys::{path_spelling, paths, process, shell::quote},
};

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Rights", about = None, long_about = None)]
pub struct PermissionArgs {
    /// Set what may run without asking
    #[arg(long, default_value = "build", ignore_case = true)]
    pub mode: Mode,

    /// Let commands reach this host, such as crates.io or '*.npmjs.org'; repeatable
    #[arg(long, value_name = "HOST", value_delimiter = ',')]
    allow_host: Vec<HostGrant>,

    /// Allow reading and writing this path outside the project; repeatable
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    allow_path: Vec<PathBuf>,
}

/// Returns the current project's root: the repository that holds the current folder, or else that folder. A repository
/// that holds the home folder, as one for dotfiles does, does not count.
pub fn project_root(cx: &Context) -> Result<PathBuf> {
    let folder = path_spelling::stored_path(cx.folder);
    let home = cx.settings.home()?;
    match git::enclosing_root(&folder) {
        Some(root) if !home.starts_with(root) => Ok(root.to_owned()),
        _ => Ok(folder),
    }
}

/// Returns the root of the user's own project, even for an agent that works in a copy of it.
pub fn own_project_root(cx: &Context) -> Result<PathBuf> {
    cx.rights.map_or_else(|| project_root(cx), |rights| Ok(rights.path_policy.project().to_owned()))
}

/// Returns what every agent may read outside its project: the user's extensions, and the full text of each result that
/// was cut.
pub fn standing_grants(settings: &Settings) -> Result<Vec<PathGrant>> {
    let outputs = paths::resolve_symlinks(&settings.data_path("outputs")?);
    let readable = [outputs].into_iter().chain(extensions::user_folders(settings)?);
    Ok(readable.map(|path| PathGrant { path, access: Access::Read }).collect())
}

impl PermissionArgs {
    pub fn in_mode(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }

    /// Returns the rights that these flags grant in the current project.
    pub fn rights(&self, cx: &Context) -> Result<Rights> {
        self.rights_in(project_root(cx)?, cx)
    }

    /// Returns the rights that these flags grant in the project at `root`. Also stops chime from finding programs in
    /// that project through `PATH`, because an agent may write there.
    pub fn rights_in(&self, root: PathBuf, cx: &Context) -> Result<Rights> {
        let data_folder = paths::resolve_symlinks(&cx.settings.data_path("")?);
        for (folder, label) in [(cx.settings.home()?, "your home folder"), (&data_folder, "chime's own folder")] {
            if folder.starts_with(&root) {
                let message =
                    format!("{} holds {label}, so it is too much to hand to an agent or a sandbox", root.display());
                return Err(Error::new(Code::Usage, message, "change to one project's folder, or name it with -C"));
            }
        }

        let mut paths = standing_grants(cx.settings)?;
        for given_path in &self.allow_path {
            let path = path_spelling::stored_path(&cx.resolve(given_path)?);
            if path.parent().is_some_and(|parent| !parent.is_dir()) {
                let message = format!("there is no folder for `{}`", given_path.display());
                let hint = "make it first, or give --allow-path one above it";
                return Err(Error::new(Code::MissingFolder, message, hint));
            }
            paths.push(PathGrant { path, access: Access::Write });
        }

        process::exclude_from_path(&root);
        let hosts = [cx.settings.get(&NETWORK_ALLOW)?, self.allow_host.clone()].concat();
        let path_policy = PathPolicy::new(root.clone(), git::git_dirs(&root), cx.settings)?;
        Ok(Rights::new(path_policy, Grants { mode: self.mode, hosts, paths }))
    }
}

/// Checks permission before chime runs git in `folder` for a model. Git obeys a repository's settings, which can name
/// programs to run, so running git in an untrusted repository counts as running a command outside the sandbox.
pub fn authorize_git(folder: &Path, is_registered: bool, cx: &Context) -> Result<()> {
    let Some(rights) = cx.rights else { return Ok(()) };
    if cx.caller == Caller::User {
        return Ok(());
    }

    let PathPolicy { root, git_folders, .. } = &rights.path_policy;
    let risk = if !folder.starts_with(root) {
        if is_registered {
            return Ok(());
        }
        "it is not registered".to_owned()
    } else if git::is_repository(folder) && (folder != root || git_folders.is_empty()) {
        "a model may have made that repository".to_owned()
    } else {
        let filters = git::custom_filters(root, cx.cancel)?.join(", ");
        if filters.is_empty() {
            return Ok(());
        }
        format!("its filters ({filters}) may run the project's files")
    };
    let plan = format!("run git in {} outside the sandbox, though {risk}", folder.display());
    cx.authorize(Action::Run { is_sandboxed: false }, &plan, &format!("git -C {} status", quote(folder)))
}
