//! Verifies a proposal's seal, and takes its diff to the working tree or to a branch.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    capability::Context,
    error::{Code, Error, Result},
    exchange::ledger::{self, Entry},
    project::git::{Git, patching::Patching},
    sys::{input, paths, words},
    unattended::tasks::result::TaskResult,
    workspace::snapshot::{ApplyOutcome, History, Patch, Turn},
};

/// The start of the line by which chime knows its own commit of a proposal.
const TRAILER: &str = "Chime-Entry: ";

/// A proposal whose seal has been verified.
pub struct SealedPatch<'a> {
    pub result: &'a TaskResult,
    pub entry_id: &'a str,
    pub repository: &'a Path,
    pub base: &'a str,
    pub title: String,
    pub rationale: String,
    pub diff: String,
}

/// The result of applying a patch to the working tree.
pub enum Applied {
    To(Vec<PathBuf>),
    /// The files have the patch's changes already, and nothing was changed.
    Already,
    /// These files conflict, and nothing was changed.
    Conflicts(Vec<String>),
}

/// A branch that holds a proposal.
pub struct Branch {
    pub name: String,
    pub commit: String,
}

impl<'a> SealedPatch<'a> {
    /// Reads a result's proposal. The id is a digest of the content, so an entry that was sealed anew is refused too.
    pub fn open(result: &'a TaskResult, cx: &Context) -> Result<Self> {
        let (Some(path), Some(entry_id), Some(repository), Some(base)) =
            (&result.entry, result.entry_id(), &result.repository, &result.base_commit)
        else {
            return Err(Error::new(Code::WrongState, format!("{} has no patch", result.id), "see `chime review list`"));
        };
        let damage = |message: String| {
            let hint = format!("restore that file, or run `chime review retry {} --comment TEXT`", result.review_id());
            Error::new(Code::BadFile, message, hint)
        };
        let refuse = |why: String| damage(format!("the seal of {path} does not verify: {why}"));
        if !paths::exists(path.as_ref())? {
            return Err(damage(format!("the patch's file {path} is gone")));
        }
        let entry = Entry::read(input::read_path(path.as_ref(), ledger::MAX_BYTES, cx.cancel));
        cx.cancel.check()?;
        let diff = entry.diff().map_err(|failure| refuse(failure.to_string()))?;
        if entry.text("id").as_deref() != Some(entry_id) {
            return Err(refuse("it holds another entry".to_owned()));
        }
        let [title, rationale] = ["title", "rationale"].map(|key| entry.text(key).unwrap_or_default());
        Ok(Self { result, entry_id, repository: repository.as_ref(), base, title, rationale, diff })
    }

    /// Returns whether a result's proposal is gone, or its seal does not verify.
    pub fn is_damaged(result: &'a TaskResult, cx: &Context) -> bool {
        Self::open(result, cx).is_err_and(|error| error.code == Code::BadFile)
    }

    pub fn patching<'s>(&'s self, cx: &'s Context) -> Result<Patching<'s>> {
        Patching::new(self.repository, &self.diff, cx.cancel)
    }

    pub fn has_head_moved(&self, cx: &Context) -> Result<bool> {
        Ok(self.patching(cx)?.commit_of("HEAD")?.as_deref() != Some(self.base))
    }

    /// Returns whether the patch is in the working tree, or has been committed on the present branch.
    pub fn is_applied(&self, cx: &Context) -> Result<bool> {
        let patching = self.patching(cx)?;
        // Someone who has checked out chime's own branch may only be having a look.
        let own_commit = self.result.delivery.as_ref().and_then(|delivery| delivery.commit.as_ref());
        if own_commit.is_some() && patching.commit_of("HEAD")?.as_ref() == own_commit && self.is_on_own_branch(cx)? {
            return Ok(false);
        }
        if patching.only_removes() && !patching.is_in_head(self.base)? {
            return Ok(false);
        }
        Ok(patching.is_in_working_tree()? || patching.was_committed_since(self.base)?)
    }

    fn is_on_own_branch(&self, cx: &Context) -> Result<bool> {
        let git = Git::new(cx.settings, cx.cancel)?;
        Ok(git.open(self.repository)?.branch().is_none_or(|branch| branch.starts_with(b"chime/")))
    }

    /// Returns the first of `revisions` that the diff can be merged into, and the tree that this gives.
    fn merge_into_first(&self, revisions: [&str; 2], patching: &Patching) -> Result<(String, String)> {
        for revision in revisions {
            if let Some(commit) = patching.commit_of(revision)?
                && let Some(tree) = patching.tree_on(&commit)?
                && !patching.changed_files(&commit, &tree)?.is_empty()
            {
                return Ok((commit, tree));
            }
        }
        let message = format!("the patch does not fit HEAD, and its base commit {} is gone", self.base);
        Err(Error::new(
            Code::GitFailed,
            message,
            format!("run `chime review retry {} --comment TEXT`", self.result.review_id()),
        ))
    }

    /// Merges the patch into the files as they are, as one change that `chime undo` takes back.
    pub fn apply_to_working_tree(&self, cx: &Context) -> Result<Applied> {
        let git = Git::new(cx.settings, cx.cancel)?;
        if git.open(self.repository)?.operation().is_some() {
            let message = format!("{} is in the middle of a merge, a rebase or the like", self.repository.display());
            return Err(Error::new(Code::WrongState, message, "finish or abort that first, or use --branch"));
        }
        let patching = self.patching(cx)?;
        let (commit, tree) = self.merge_into_first([self.base, "HEAD"], &patching)?;
        let versions = patching.check_out_versions(&commit, &tree)?;
        let patch = Patch::between(&versions, self.repository, patching.scratch_folder().join("blobs"))?;

        if patch.rebased(self.repository)?.is_ok_and(|merged| merged.files().is_empty()) {
            return Ok(Applied::Already);
        }

        let control = cx.control(Duration::ZERO);
        let (history, _) = History::open(self.repository, cx.settings, control)?;
        Ok(match history.apply(&patch, Turn::new(self.entry_id, &self.title)?, control)? {
            ApplyOutcome::Done => Applied::To(versions.files),
            ApplyOutcome::Conflicts(files) => Applied::Conflicts(files),
        })
    }

    /// Commits the patch to a new branch, on top of `parent` if it merges there, or else on its base. If an earlier
    /// call has made that branch, returns it as it is.
    pub fn commit_to_branch(&self, name: Option<&str>, parent: &str, cx: &Context) -> Result<Branch> {
        let patching = self.patching(cx)?;
        let trailer = format!("{TRAILER}{}", self.entry_id);
        let candidates = match name {
            Some(name) => vec![name.to_owned()],
            None => [self.result.review_id(), self.entry_id].map(|id| format!("chime/{id}")).into(),
        };
        for name in &candidates {
            let commit = match patching.commit_of(&format!("refs/heads/{name}"))? {
                Some(tip) if patching.message_of(&tip)?.lines().any(|line| line == trailer) => tip,
                Some(_) => continue,
                None => {
                    let (parent, tree) = self.merge_into_first([parent, self.base], &patching)?;
                    let message =
                        format!("{}\n\n{}\n\n{trailer}\n", words::first_line(&self.title, 100), self.rationale.trim());
                    patching.commit_to_new_branch(&tree, &parent, name, &message.replace('\0', ""))?
                }
            };
            return Ok(Branch { name: name.clone(), commit });
        }
        Err(Error::new(
            Code::AlreadyExists,
            format!("the branch {} exists already", candidates[0]),
            "name another with --branch=NAME",
        ))
    }
}
