//! Makes the remarks of a review: what is good about the work, and what should change.

use std::{collections::BTreeSet, iter};

use bstr::BString;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    roles::{self, FileRole},
    scope::{ChangedFile, Scope},
};
use crate::{
    error::Result,
    fleet::{fix_script::FixScript, stray_files},
    project::{files, git::Repo, secrets::Exposure, toolchain},
    sys::{
        shell::{self, quote},
        text,
        words::{self, abbreviated_list, count},
    },
};

/// A change with more lines or more files than these two limits is too large to review.
const MAX_CHANGED_LINES: usize = 400;
const MAX_CHANGED_FILES: usize = 25;
/// A change that touches this many top-level folders mixes several purposes.
const MIN_MIXED_AREAS: usize = 4;

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RemarkId {
    ConflictMarkers,
    StrayFiles,
    Secrets,
    Diverged,
    DefaultBranch,
    DetachedHead,
    SourceWithoutTests,
    ManifestWithoutLockfile,
    Oversized,
    Mixed,
    OwnBranch,
    Tested,
    LockfileInStep,
    Documented,
    Focused,
    Committed,
}

/// One observation about the work.
#[derive(Serialize, JsonSchema)]
pub struct Remark {
    pub id: RemarkId,
    pub text: String,
    /// The files that the remark is about, relative to the repository's root.
    pub paths: Vec<String>,
    /// The command in `next` that addresses the remark, if there is one.
    pub command: Option<String>,
}

impl Remark {
    fn new(id: RemarkId, text: impl Into<String>) -> Self {
        Self { id, text: text.into(), paths: Vec::new(), command: None }
    }

    /// Returns a remark whose text ends with some of `paths`.
    fn listing(id: RemarkId, text: &str, paths: Vec<String>) -> Self {
        Self::new(id, format!("{text}: {}.", abbreviated_list(&paths))).with_paths(paths)
    }

    fn with_paths(self, paths: Vec<String>) -> Self {
        Self { paths, ..self }
    }

    fn with_command(self, command: String) -> Self {
        Self { command: Some(command), ..self }
    }
}

pub struct Remarks {
    pub keep: Vec<Remark>,
    pub change: Vec<Remark>,
}

/// Runs every check that applies to the work in `scope`.
pub fn collect(repo: &Repo, scope: &Scope) -> Result<Remarks> {
    let git = format!("git -C {}", quote(repo.root()));
    let mut reviewer = Reviewer { repo, scope, git, keep: Vec::new(), change: Vec::new() };

    // Commits can hold a secret even if, taken together, they change no file.
    let has_changed_files = !scope.files.is_empty() || !scope.stray_paths.is_empty();
    if has_changed_files || scope.commits > 0 {
        reviewer.check_secrets()?;
    }
    if has_changed_files {
        reviewer.check_conflicts()?;
        reviewer.check_stray_files();
        reviewer.check_divergence()?;
        reviewer.check_branch();
        reviewer.check_tests();
        reviewer.check_lockfiles()?;
        reviewer.check_size();
        reviewer.check_docs();
        reviewer.check_committed()?;
    }
    Ok(Remarks { keep: reviewer.keep, change: reviewer.change })
}

/// A review in progress. Each `check_…` method may add remarks to `keep` or `change`.
struct Reviewer<'a> {
    repo: &'a Repo<'a>,
    scope: &'a Scope,
    /// The start of a git command for this repository: `git -C ROOT`.
    git: String,
    keep: Vec<Remark>,
    change: Vec<Remark>,
}

impl Reviewer<'_> {
    fn changed_paths(&self, is_match: impl Fn(&ChangedFile) -> bool) -> Vec<String> {
        self.scope.files.iter().filter(|file| is_match(file)).map(|file| file.path.clone()).collect()
    }

    fn check_conflicts(&mut self) -> Result<()> {
        let unmerged: BTreeSet<String> = self.repo.changes()?.conflicted.iter().map(ToString::to_string).collect();
        let paths = self.changed_paths(|file| file.has_conflict_markers || unmerged.contains(&file.path));
        if !paths.is_empty() {
            let text = "Resolve the conflicts, and take out the conflict markers";
            let command = format!("{} grep --untracked -n -E '^(<{{7}}|>{{7}})( |$)'", self.git);
            self.change.push(Remark::listing(RemarkId::ConflictMarkers, text, paths).with_command(command));
        }
        Ok(())
    }

    /// Checks whether a push or a commit would expose a secret. If so, the next steps include neither.
    fn check_secrets(&mut self) -> Result<()> {
        if let Some(remote) = self.repo.push_remote() {
            let head = self.repo.head().map(|head| head.id);
            let exposure = Exposure::of_push(self.repo, head.as_slice(), Some(&remote))?;
            self.report_exposure(exposure, "Pushing", "Take any secret out of those commits first.");
        }
        let exposure = stray_files::exposure(self.repo, &self.scope.stray_paths)?;
        self.report_exposure(exposure, "Committing everything", "Ignore or clean what must stay here first.");
        Ok(())
    }

    fn report_exposure(&mut self, exposure: Exposure, action: &str, remedy: &str) {
        let Some(objection) = exposure.refusal_reason(action) else { return };
        let paths: BTreeSet<String> = exposure.suspects.into_iter().chain(exposure.unchecked).collect();
        let remark = Remark::new(RemarkId::Secrets, format!("{objection} {remedy}"));
        self.change.push(remark.with_paths(paths.into_iter().collect()));
    }

    fn check_stray_files(&mut self) {
        let stray_paths = &self.scope.stray_paths;
        if stray_paths.is_empty() {
            return;
        }

        let mut script = FixScript::at(self.repo.root());
        for path in stray_paths {
            let is_tracked = self.repo.index().is_ok_and(|index| index.file(path).is_some());
            script = if is_tracked {
                script.untrack_and_ignore(path, self.is_edited_after_staging(path))
            } else {
                script.ignore([path])
            };
        }
        let text = "Keep secrets, installed dependencies and other repositories out of the commit";
        let paths = stray_paths.iter().map(ToString::to_string).collect();
        self.change.push(Remark::listing(RemarkId::StrayFiles, text, paths).with_command(script.finish()));
    }

    fn is_edited_after_staging(&self, path: &BString) -> bool {
        let Ok(changes) = self.repo.changes() else { return false };
        changes.tracked.iter().any(|change| change.path == *path && change.is_staged && change.is_unstaged)
    }

    fn check_divergence(&mut self) -> Result<()> {
        let Some(upstream) = self.repo.upstream()? else { return Ok(()) };
        if upstream.has_same_name && upstream.distance.is_some_and(|distance| distance.behind > 0) {
            let text = format!(
                "{} has commits that this branch lacks. Merge them, or force the push if you rewrote them.",
                upstream.name
            );
            let command = format!("{} log --oneline --left-right 'HEAD...@{{upstream}}'", self.git);
            self.change.push(Remark::new(RemarkId::Diverged, text).with_command(command));
        }
        Ok(())
    }

    fn check_branch(&mut self) {
        if self.repo.head().is_none() || self.repo.operation().is_some() {
            return;
        }
        let Some(branch) = &self.scope.branch else {
            let text = "HEAD is detached, so new commits are easy to lose. Start a branch.";
            self.change.push(Remark::new(RemarkId::DetachedHead, text).with_command(self.new_branch_command()));
            return;
        };
        let Some(default_branch) = &self.scope.default_branch else { return };

        if branch == default_branch {
            let text = format!("This work is on the default branch, {branch}. Move it to a branch of its own.");
            self.change.push(Remark::new(RemarkId::DefaultBranch, text).with_command(self.new_branch_command()));
        } else {
            self.keep.push(Remark::new(RemarkId::OwnBranch, format!("The work has a branch of its own, {branch}.")));
        }
    }

    /// Returns a command that starts a branch named after a changed file, preferably a source file.
    fn new_branch_command(&self) -> String {
        let file = self.scope.files.iter().find(|file| file.role == FileRole::Source).or(self.scope.files.first());
        let first_word = file.and_then(|file| words::split(files::split(&file.path).1).next());
        format!("{} switch -c wip-{}", self.git, first_word.as_deref().unwrap_or("change"))
    }

    fn check_tests(&mut self) {
        let tests = self.changed_paths(|file| file.role == FileRole::Test);
        let untested_sources = self.changed_paths(|file| file.role == FileRole::Source && !file.has_inline_tests);
        if !tests.is_empty() {
            self.keep.push(Remark::listing(RemarkId::Tested, "Tests are part of the change", tests));
        } else if !untested_sources.is_empty() {
            let text = "Source changed and no test did. Add or update one for";
            self.change.push(Remark::listing(RemarkId::SourceWithoutTests, text, untested_sources));
        }
    }

    fn check_lockfiles(&mut self) -> Result<()> {
        let index = self.repo.index()?;
        let changed_files = &self.scope.files;
        let is_changed = |path: &str| changed_files.binary_search_by(|file| file.path.as_str().cmp(path)).is_ok();

        for manifest in changed_files.iter().filter(|file| file.role == FileRole::Manifest) {
            // The lockfile is beside the manifest or, in a workspace, in a folder above it.
            let (manifest_dir, manifest_name) = files::split(&manifest.path);
            let dirs = iter::successors(Some(manifest_dir), |dir| (!dir.is_empty()).then(|| files::split(dir).0));
            let mut candidates = dirs.flat_map(|dir| {
                toolchain::lockfiles_of(manifest_name).map(move |(manager, name)| (manager, files::join(dir, name)))
            });
            let nearest = candidates.find(|(_, path)| is_changed(path) || index.file(path.as_bytes()).is_some());
            let Some((manager, lockfile)) = nearest else { continue };

            let paths = vec![manifest.path.clone(), lockfile.clone()];
            if is_changed(&lockfile) {
                let text = "The manifest and its lockfile change together";
                self.keep.push(Remark::listing(RemarkId::LockfileInStep, text, paths));
            } else if self.may_affect_lockfile(&manifest.path)? {
                let text = format!("{} changed and its lockfile, {lockfile}, did not. Update it.", manifest.path);
                let lockfile_dir = self.repo.root().join(files::split(&lockfile).0);
                let command = FixScript::at(&lockfile_dir).then(shell::join(manager.refresh_command())).finish();
                let remark = Remark::new(RemarkId::ManifestWithoutLockfile, text);
                self.change.push(remark.with_paths(paths).with_command(command));
            }
        }
        Ok(())
    }

    /// Returns whether the work changes a part of the manifest that the lockfile records, which a new script or
    /// description does not. Returns `true` if either version of the manifest cannot be read.
    fn may_affect_lockfile(&self, manifest: &str) -> Result<bool> {
        let old_content = match self.scope.start_commit {
            Some(commit) => self.repo.content_at(commit, manifest)?,
            None => None,
        };
        let new_content = text::read_regular_file(&self.repo.root().join(manifest), text::MAX_FILE_BYTES).ok();

        let pinned_part =
            |content: Vec<u8>| toolchain::lockfile_inputs(files::split(manifest).1, &text::decode(&content).text);
        match (old_content.and_then(pinned_part), new_content.and_then(pinned_part)) {
            (Some(old), Some(new)) => Ok(old != new),
            _ => Ok(true),
        }
    }

    fn check_size(&mut self) {
        let hand_written: Vec<&ChangedFile> =
            self.scope.files.iter().filter(|file| file.role != FileRole::Lockfile).collect();
        let line_count = hand_written.iter().map(|file| file.changed_lines).sum();
        let size = format!("{} in {}", count(line_count, "changed line"), count(hand_written.len(), "file"));
        let is_too_large = line_count > MAX_CHANGED_LINES || hand_written.len() > MAX_CHANGED_FILES;
        if is_too_large {
            let text = format!("The change is too large to review well: {size}. Split it.");
            self.change.push(Remark::new(RemarkId::Oversized, text));
        }

        // Tests, docs and files at the root go with any change, so they do not count as areas.
        let areas: BTreeSet<&str> = hand_written
            .iter()
            .filter(|file| !matches!(file.role, FileRole::Test | FileRole::Docs))
            .map(|file| roles::area(&file.path))
            .filter(|area| *area != ".")
            .collect();
        if areas.len() >= MIN_MIXED_AREAS {
            let areas: Vec<&str> = areas.into_iter().collect();
            let text =
                format!("The change mixes {} areas ({}). Split it by purpose.", areas.len(), abbreviated_list(&areas));
            self.change.push(Remark::new(RemarkId::Mixed, text));
        } else if !is_too_large {
            self.keep.push(Remark::new(RemarkId::Focused, format!("The change is small enough to review: {size}.")));
        }
    }

    fn check_docs(&mut self) {
        let docs = self.changed_paths(|file| file.role == FileRole::Docs);
        if !docs.is_empty() && self.scope.files.iter().any(|file| file.role == FileRole::Source) {
            self.keep.push(Remark::listing(RemarkId::Documented, "Docs change with the code", docs));
        }
    }

    fn check_committed(&mut self) -> Result<()> {
        let exposes_secret = self.change.iter().any(|remark| remark.id == RemarkId::Secrets);
        if !self.repo.changes()?.is_dirty() && !exposes_secret {
            let text = format!("All of it is committed, in {}.", count(self.scope.commits, "commit"));
            self.keep.push(Remark::new(RemarkId::Committed, text));
        }
        Ok(())
    }
}
