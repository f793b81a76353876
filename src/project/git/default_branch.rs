//! Finds the default branch, into which work is merged, on the remotes and locally.

use bstr::{BString, ByteSlice};

use super::{Id, Repo};
use crate::error::Result;

/// The usual names of a default branch, in order of preference.
pub const USUAL_DEFAULT_BRANCHES: &[&str] = &["main", "master", "trunk", "develop"];
/// The name that a fork gives to the remote of the original project.
pub(super) const FORK_UPSTREAM: &str = "upstream";

pub struct DefaultBranch {
    /// The remote that has the branch, or `None` for a local branch.
    pub remote: Option<BString>,
    pub name: String,
    pub tip: Id,
}

impl DefaultBranch {
    /// Returns the name as git shows it, such as `origin/main`.
    pub fn label(&self) -> String {
        match &self.remote {
            Some(remote) => format!("{remote}/{}", self.name),
            None => self.name.clone(),
        }
    }
}

impl Repo<'_> {
    /// Returns the default branch of the main remote or, if no remote has one, the local one.
    pub fn default_branch(&self) -> Result<Option<DefaultBranch>> {
        match self.remote_default_branches()?.into_iter().next() {
            Some(branch) => Ok(Some(branch)),
            None => self.local_default_branch(),
        }
    }

    pub(super) fn local_default_branch(&self) -> Result<Option<DefaultBranch>> {
        self.first_usual_branch("refs/heads/", None)
    }

    /// Returns the default branches of `origin`, of the remote for new branches and of a fork's upstream, in that
    /// order. Other remotes are left out, since a branch that was pushed to a deployment is not thereby merged.
    pub fn remote_default_branches(&self) -> Result<Vec<DefaultBranch>> {
        let remotes = self.remotes();
        let mut branches: Vec<DefaultBranch> = Vec::new();
        for name in [Some("origin".into()), self.push_remote(), Some(FORK_UPSTREAM.into())].into_iter().flatten() {
            let is_known = branches.iter().any(|branch| branch.remote.as_ref() == Some(&name));
            if !is_known && remotes.iter().any(|remote| remote.name == name) {
                branches.extend(self.default_branch_of(name)?);
            }
        }
        Ok(branches)
    }

    /// Returns the branch that the remote's `HEAD` names, or else the first with a usual name.
    fn default_branch_of(&self, remote: BString) -> Result<Option<DefaultBranch>> {
        let prefix = format!("refs/remotes/{remote}/");
        if let Some(target) = self.with_store(|store| store.symbolic_target(&format!("{prefix}HEAD")))?
            && let Some(name) = target.strip_prefix(prefix.as_bytes())
            && let Some(tip) = self.resolve(&target)?
        {
            return Ok(Some(DefaultBranch { remote: Some(remote), name: name.to_str_lossy().into_owned(), tip }));
        }
        self.first_usual_branch(&prefix, Some(remote))
    }

    fn first_usual_branch(&self, prefix: &str, remote: Option<BString>) -> Result<Option<DefaultBranch>> {
        let configured = self.config.get("init.defaultbranch").map(ToString::to_string);
        for name in USUAL_DEFAULT_BRANCHES.iter().copied().chain(configured.as_deref()) {
            if let Some(tip) = self.resolve(format!("{prefix}{name}").as_bytes())? {
                return Ok(Some(DefaultBranch { remote, name: name.to_owned(), tip }));
            }
        }
        Ok(None)
    }
}
