//! What a reviewer would say of the work, each remark from evidence in its scope.

use std::collections::BTreeSet;

use bstr::BString;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    roles::{self, Role},
    scope::{File, Scope},
};
use crate::{
    error::Result,
    fleet::{fix_script::Script, stray_files},
    project::{
        files,
        git::{Repo, Upstream},
        secrets::Exposure,
        toolchain,
    },
    sys::{
        shell::{self, quote},
        text,
        words::{count, some_of},
    },
};

const LARGE_LINES: usize = 400;
const LARGE_FILES: usize = 25;
const MIXED_AREAS: usize = 4;

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "RemarkId")]
pub enum Id {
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

#[derive(Serialize, JsonSchema)]
pub struct Remark {
    pub id: Id,
    pub text: String,
    /// The files that it rests on, from the repository's root.
    pub paths: Vec<String>,
    /// The command in `next` that answers it, if there is one.
    pub command: Option<String>,
}

impl Remark {
    fn new(id: Id, text: impl Into<String>) -> Self {
        Self { id, text: text.into(), paths: Vec::new(), command: None }
    }

    fn about(id: Id, text: &str, paths: Vec<String>) -> Self {
        Self { text: format!("{text}: {}.", some_of(&paths)), paths, ..Self::new(id, "") }
    }

    fn with(self, command: String) -> Self {
        Self { command: Some(command), ..self }
    }
}

struct Reviewer<'a> {
    repo: &'a Repo<'a>,
    scope: &'a Scope,
    git: String,
    keep: Vec<Remark>,
    change: Vec<Remark>,
}

/// What to keep, and what to change.
pub fn all(repo: &Repo, scope: &Scope) -> Result<(Vec<Remark>, Vec<Remark>)> {
    let git = format!("git -C {}", quote(repo.root()));
    let mut reviewer = Reviewer { repo, scope, git, keep: Vec::new(), change: Vec::new() };
    if !scope.files.is_empty() || !scope.strays.is_empty() || scope.commits > 0 {
        reviewer.secrets()?;
    }
    if !scope.files.is_empty() || !scope.strays.is_empty() {
        reviewer.conflicts()?;
        reviewer.strays();
        reviewer.divergence()?;
        reviewer.branch();
        reviewer.tests();
        reviewer.lockfiles()?;
        reviewer.size();
        reviewer.finish()?;
    }
    Ok((reviewer.keep, reviewer.change))
}

impl Reviewer<'_> {
    fn paths(&self, is_wanted: impl Fn(&File) -> bool) -> Vec<String> {
        self.scope.files.iter().filter(|file| is_wanted(file)).map(|file| file.path.clone()).collect()
    }

    fn conflicts(&mut self) -> Result<()> {
        let unmerged: BTreeSet<String> = self.repo.changes()?.conflicted.iter().map(ToString::to_string).collect();
        let paths = self.paths(|file| file.has_conflict_markers || unmerged.contains(&file.path));
        if !paths.is_empty() {
            let remark =
                Remark::about(Id::ConflictMarkers, "Resolve the conflicts, and take out the conflict markers", paths);
            self.change.push(remark.with(format!("{} grep --untracked -n -E '^(<{{7}}|>{{7}})( |$)'", self.git)));
        }
        Ok(())
    }

    /// With this remark, the next steps neither commit nor push.
    fn secrets(&mut self) -> Result<()> {
        let tips = Vec::from_iter(self.repo.head().map(|head| head.id));
        let remote = self.repo.push_remote();
        let of_push = remote.map(|remote| Exposure::of_push(self.repo, &tips, Some(&remote))).transpose()?;
        let checks = [
            (of_push.unwrap_or_default(), "Pushing", "Take any secret out of those commits first."),
            (
                stray_files::exposure(self.repo, &self.scope.strays)?,
                "Committing everything",
                "Ignore or clean what must stay here first.",
            ),
        ];
        for (exposure, action, remedy) in checks {
            if let Some(objection) = exposure.objection(action) {
                let paths =
                    Vec::from_iter(BTreeSet::from_iter(exposure.suspects.into_iter().chain(exposure.unchecked)));
                self.change.push(Remark { paths, ..Remark::new(Id::Secrets, format!("{objection} {remedy}")) });
            }
        }
        Ok(())
    }

    fn strays(&mut self) {
        let strays = &self.scope.strays;
        if !strays.is_empty() {
            let text = "Keep secrets, installed dependencies and other repositories out of the commit";
            let is_restaged = |path: &BString| {
                self.repo
                    .changes()
                    .is_ok_and(|all| all.tracked.iter().any(|it| it.path == *path && it.is_staged && it.is_unstaged))
            };
            let set_aside = |script: Script, path: &BString| match self
                .repo
                .index()
                .is_ok_and(|index| index.file(path).is_some())
            {
                true => script.set_aside(path, is_restaged(path)),
                false => script.ignore([path]),
            };
            let script = strays.iter().fold(Script::at(self.repo.root()), set_aside);
            self.change.push(
                Remark::about(Id::StrayFiles, text, strays.iter().map(ToString::to_string).collect())
                    .with(script.finish()),
            );
        }
    }

    fn divergence(&mut self) -> Result<()> {
        let is_overtaken =
            |upstream: &Upstream| upstream.is_namesake && upstream.distance.is_some_and(|distance| distance.behind > 0);
        if let Some(upstream) = self.repo.upstream()?.filter(is_overtaken) {
            let text = format!(
                "{} has commits that this branch lacks. Merge them, or force the push if you rewrote them.",
                upstream.name
            );
            self.change.push(
                Remark::new(Id::Diverged, text)
                    .with(format!("{} log --oneline --left-right 'HEAD...@{{upstream}}'", self.git)),
            );
        }
        Ok(())
    }

    fn branch(&mut self) {
        if self.repo.head().is_none() || self.repo.operation().is_some() {
            return;
        }
        let named = self.scope.files.iter().find(|file| file.role == Role::Source).or(self.scope.files.first());
        let stem = named.and_then(|file| crate::sys::words::split(files::split(&file.path).1).next());
        let switch = format!("{} switch -c wip-{}", self.git, stem.as_deref().unwrap_or("change"));
        match &self.scope.branch {
            None => self.change.push(
                Remark::new(Id::DetachedHead, "HEAD is detached, so new commits are easy to lose. Start a branch.")
                    .with(switch),
            ),
            Some(branch) if Some(branch) == self.scope.default_branch.as_ref() => {
                let text = format!("This work is on the default branch, {branch}. Move it to a branch of its own.");
                self.change.push(Remark::new(Id::DefaultBranch, text).with(switch));
            }
            Some(branch) if self.scope.default_branch.is_some() => {
                self.keep.push(Remark::new(Id::OwnBranch, format!("The work has a branch of its own, {branch}.")));
            }
            Some(_) => {}
        }
    }

    fn tests(&mut self) {
        let (tests, source) = (
            self.paths(|file| file.role == Role::Test),
            self.paths(|file| file.role == Role::Source && !file.has_tests),
        );
        if !tests.is_empty() {
            self.keep.push(Remark::about(Id::Tested, "Tests are part of the change", tests));
        } else if !source.is_empty() {
            self.change.push(Remark::about(
                Id::SourceWithoutTests,
                "Source changed and no test did. Add or update one for",
                source,
            ));
        }
    }

    fn lockfiles(&mut self) -> Result<()> {
        let index = self.repo.index()?;
        for manifest in self.scope.files.iter().filter(|file| file.role == Role::Manifest) {
            let (dir, name) = files::split(&manifest.path);
            let dirs = std::iter::successors(Some(dir), |dir| (!dir.is_empty()).then(|| files::split(dir).0));
            let mut candidates = dirs.flat_map(|dir| {
                toolchain::lockfiles_of(name).map(move |(manager, name)| (manager, files::join(dir, name)))
            });
            let is_changed =
                |path: &str| self.scope.files.binary_search_by(|file| file.path.as_str().cmp(path)).is_ok();
            let Some((manager, lockfile)) =
                candidates.find(|(_, path)| is_changed(path) || index.file(path.as_bytes()).is_some())
            else {
                continue;
            };
            let paths = vec![manifest.path.clone(), lockfile.clone()];
            if is_changed(&lockfile) {
                self.keep.push(Remark::about(
                    Id::LockfileInStep,
                    "The manifest and its lockfile change together",
                    paths,
                ));
            } else if self.changes_pins(&manifest.path)? {
                let text = format!("{} changed and its lockfile, {lockfile}, did not. Update it.", manifest.path);
                let script = Script::at(&self.repo.root().join(files::split(&lockfile).0));
                let command = script.then(shell::join(manager.refresh())).finish();
                self.change.push(Remark { paths, ..Remark::new(Id::ManifestWithoutLockfile, text).with(command) });
            }
        }
        Ok(())
    }

    /// A new script or description leaves the lockfile as it is.
    fn changes_pins(&self, manifest: &str) -> Result<bool> {
        let before = self.scope.since.map(|since| self.repo.content_at(since, manifest)).transpose()?.flatten();
        let now = text::read_regular(&self.repo.root().join(manifest), text::MAX_FILE_BYTES).ok();
        let pins =
            |content: Option<Vec<u8>>| toolchain::pinned_part(files::split(manifest).1, &text::decode(&content?).text);
        Ok(pins(before).zip(pins(now)).is_none_or(|(before, now)| before != now))
    }

    fn size(&mut self) {
        let written = || self.scope.files.iter().filter(|file| file.role != Role::Lockfile);
        let (files, lines) = (written().count(), written().map(|file| file.changed_lines).sum());
        let substantial = written().filter(|file| !matches!(file.role, Role::Test | Role::Docs));
        let areas: BTreeSet<&str> =
            substantial.map(|file| roles::area(&file.path)).filter(|area| *area != ".").collect();
        let size = format!("{} in {}", count(lines, "changed line"), count(files, "file"));
        let is_large = lines > LARGE_LINES || files > LARGE_FILES;
        if is_large {
            self.change
                .push(Remark::new(Id::Oversized, format!("The change is too large to review well: {size}. Split it.")));
        }
        if areas.len() >= MIXED_AREAS {
            let text = format!(
                "The change mixes {} areas ({}). Split it by purpose.",
                areas.len(),
                some_of(&Vec::from_iter(areas))
            );
            self.change.push(Remark::new(Id::Mixed, text));
        } else if !is_large {
            self.keep.push(Remark::new(Id::Focused, format!("The change is small enough to review: {size}.")));
        }
    }

    fn finish(&mut self) -> Result<()> {
        let docs = self.paths(|file| file.role == Role::Docs);
        if !docs.is_empty() && self.scope.files.iter().any(|file| file.role == Role::Source) {
            self.keep.push(Remark::about(Id::Documented, "Docs change with the code", docs));
        }
        if !self.repo.changes()?.is_dirty() && !self.change.iter().any(|remark| remark.id == Id::Secrets) {
            self.keep.push(Remark::new(
                Id::Committed,
                format!("All of it is committed, in {}.", count(self.scope.commits, "commit")),
            ));
        }
        Ok(())
    }
}
