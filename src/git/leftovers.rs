//! Commits that a repository keeps for work trees that are no longer there.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use super::{Repo, layout};
use crate::error::Result;

const MAX_NAME_DEPTH: usize = 16;

pub struct Leftover {
    /// The folder inside `.git` that holds them.
    pub git_dir: PathBuf,
    pub commits: usize,
}

impl Repo<'_> {
    /// Unpushed commits and stashes of submodules that were removed or deinitialised.
    pub fn in_absent_submodules(&self) -> Result<Vec<Leftover>> {
        let present: Vec<PathBuf> =
            self.submodules()?.iter().map(|path| layout::Layout::of(&self.root().join(path)).git_dir).collect();
        let (mut pending, mut leftovers) = (vec![(self.layout.git_dir.join("modules"), 0)], Vec::new());
        while let Some((folder, depth)) = pending.pop() {
            for git_dir in
                children(&folder).into_iter().filter(|path| depth < MAX_NAME_DEPTH && !present.contains(path))
            {
                if !layout::is_repository(&git_dir) {
                    pending.push((git_dir, depth + 1));
                    continue;
                }
                // Its settings may still name a work tree that is gone.
                let place = ["--git-dir".as_ref(), git_dir.as_os_str(), "--work-tree".as_ref(), git_dir.as_os_str()];
                let commits =
                    self.count(&place, &["--exclude=refs/tags/*", "--all", "--not", "--remotes"].map(OsStr::new))?;
                pending.push((git_dir.join("modules"), depth + 1));
                leftovers.push(Leftover { git_dir, commits });
            }
        }
        leftovers.retain(|leftover| leftover.commits > 0);
        Ok(leftovers)
    }

    /// Commits on the detached `HEAD` of a linked worktree whose folder is missing.
    pub fn in_absent_worktrees(&self) -> Result<Vec<Leftover>> {
        let present: Vec<PathBuf> =
            self.linked_worktrees().iter().map(|root| layout::Layout::of(root).git_dir).collect();
        let mut leftovers = Vec::new();
        for git_dir in
            children(&self.layout.common_dir.join("worktrees")).into_iter().filter(|path| !present.contains(path))
        {
            let head = Path::new("worktrees").join(git_dir.file_name().unwrap_or_default()).join("HEAD");
            let range = [
                "--ignore-missing".as_ref(),
                head.as_os_str(),
                "--not".as_ref(),
                "--branches".as_ref(),
                "--remotes".as_ref(),
            ];
            leftovers.push(Leftover { commits: self.count(&[], &range)?, git_dir });
        }
        leftovers.retain(|leftover| leftover.commits > 0);
        Ok(leftovers)
    }

    fn count(&self, place: &[&OsStr], range: &[&OsStr]) -> Result<usize> {
        let said =
            self.program.run(&[place, &["rev-list", "--count"].map(OsStr::new), range, &["--".as_ref()]].concat())?;
        String::from_utf8_lossy(&said).trim().parse().map_err(|_| self.program.garbled("count of commits"))
    }
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let children = folder.read_dir().into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> =
        children.filter(|child| child.file_type().is_ok_and(|kind| kind.is_dir())).map(|child| child.path()).collect();
    folders.sort();
    folders
}
