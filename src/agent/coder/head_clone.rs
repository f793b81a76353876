//! Runs a project's tests on HEAD's code for `chime code --verify`, in a private clone that lasts for the session.

use std::path::{Path, PathBuf};

use crate::{
    agent::state,
    capability::{Context, Grants, Mode, Rights, StateMap},
    config::{PathPolicy, SharedFolders, TEST_TIMEOUT},
    error::Result,
    fleet::checks::{ChangedText, Gate, GateOutcome, TestRun, TestsReport, sandboxed},
    project::git::{
        self,
        isolated::{self, IsolatedRepo},
    },
    sys::{
        paths, process, random,
        store::{self, LockedFile},
    },
    workspace::snapshot::{self, ProjectCopy, Sharing},
};

/// The name of the clone's package caches. A build of HEAD in the session's own could be taken for a current one.
const CACHES: &str = "head";
const IN_USE: &str = "in-use";

/// A clone of HEAD, which is deleted when this is dropped.
pub struct HeadClone {
    /// The id of the commit that was cloned.
    pub commit: String,
    folder: PathBuf,
    rights: Rights,
    state: StateMap,
    tests: Gate,
    /// The run of the tests on HEAD as it is.
    run: TestRun,
    _lock: LockedFile,
}

impl HeadClone {
    /// Clones the project of `session`, and runs `tests` on its HEAD.
    pub fn create(tests: &Gate, session: &Rights, cx: &Context) -> Result<Self> {
        let original = &session.path_policy.root;
        let all_clones = paths::resolve_symlinks(&cx.settings.data_path("verify")?);
        process::exclude_from_path(&all_clones);
        let folder = all_clones.join(&random::token()?[..8]);
        let lock = lock_and_prune(&folder, &all_clones, cx)?;

        let copy = ProjectCopy::at(folder.clone(), original);
        git::clone::without_checkout(original, &copy.root, cx.cancel)?;
        let repo = IsolatedRepo { root: &copy.root, cancel: cx.cancel };
        repo.check_out("HEAD")?;
        let mut folders = isolated::untracked(original, cx.cancel)?.folders;
        folders.retain(|folder| snapshot::is_dependency_folder_name(folder));
        for folder in &folders {
            copy.prepare_shared_folder(folder, original, Sharing::NATIVE);
        }

        let shared_folders = Some(SharedFolders { project: original.clone(), folders });
        let path_policy = PathPolicy::new(copy.root.clone(), git::git_dirs(&copy.root), cx.settings)?;
        // Only a sandbox can show the clone the project's dependency folders, so even yolo mode uses one here.
        let grants = Grants { mode: Mode::Build, ..session.grants().clone() };
        let mut clone = Self {
            commit: repo.head()?,
            folder,
            rights: Rights::new(PathPolicy { shared_folders, ..path_policy }, grants),
            state: state::for_attempt(CACHES),
            tests: tests.relocated(original, &copy.root),
            run: TestRun::not_started(String::new()),
            _lock: lock,
        };
        clone.run = clone.run_tests(cx)?;
        Ok(clone)
    }

    /// Compares `after`, a run in the project itself, with HEAD's. `files` are those that differ between the two.
    pub fn compare(&self, command: &str, after: &TestRun, files: &[&Path], cx: &Context) -> Result<TestsReport> {
        let (_, change) = self.tree_with(files, cx)?;
        Ok(TestsReport::compare(command, Some(&self.run), after, &change))
    }

    /// Returns whether the project's `test_files` fail on HEAD's code, or `None` if that cannot be told.
    pub fn fails_with(&self, test_files: &[&Path], cx: &Context) -> Result<Option<bool>> {
        let (tree, change) = self.tree_with(test_files, cx)?;
        self.repo(cx).check_out(&tree)?;
        Ok(TestsReport::compare("", Some(&self.run), &self.run_tests(cx)?, &change).has_new_failure())
    }

    /// Returns whether the run on HEAD can be compared with `run`. If all of its tests fail and some in `run` pass, the
    /// clone probably lacks an ignored file.
    pub fn is_comparable_to(&self, run: &TestRun) -> bool {
        let fails_entirely =
            self.run.outcome == GateOutcome::Fail && self.run.why_none_ran.is_none() && self.run.total().passed == 0;
        let lacks_something = fails_entirely && run.outcome != GateOutcome::Pass && run.total().passed > 0;
        self.run.has_started() && self.run.outcome != GateOutcome::Timeout && !lacks_something
    }

    fn tree_with(&self, files: &[&Path], cx: &Context) -> Result<(String, ChangedText)> {
        let tree = self.repo(cx).tree_with(files, self.rights.path_policy.project())?;
        let diff = self.repo(cx).diff_to(&tree)?;
        Ok((tree, ChangedText::of_diff(&String::from_utf8_lossy(&diff))))
    }

    fn repo<'a>(&'a self, cx: &Context<'a>) -> IsolatedRepo<'a> {
        IsolatedRepo { root: &self.rights.path_policy.root, cancel: cx.cancel }
    }

    fn run_tests(&self, cx: &Context) -> Result<TestRun> {
        if !self.tests.dir.is_dir() {
            return Ok(TestRun::not_started("HEAD has no such folder".to_owned()));
        }
        let cx = &cx.as_tool().with_state(&self.state);
        let run = sandboxed::run_tests(&self.tests, &self.rights, cx.settings.get(&TEST_TIMEOUT)?, cx)?;
        Ok(TestRun::new(run, None))
    }
}

impl Drop for HeadClone {
    fn drop(&mut self) {
        store::remove_tree(&self.folder);
    }
}

/// Marks `folder` as in use, and deletes the clones that killed sessions have left in `all_clones`.
fn lock_and_prune(folder: &Path, all_clones: &Path, cx: &Context) -> Result<LockedFile> {
    // This lock keeps a session from pruning a folder that another has made and not yet marked.
    let _pruning = LockedFile::acquire(&all_clones.join("prune"), cx.cancel)?;
    for other in paths::readable_children(all_clones) {
        if other.is_dir() && !LockedFile::is_held(&other.join(IN_USE)) {
            store::remove_tree(&other);
        }
    }
    LockedFile::acquire(&folder.join(IN_USE), cx.cancel)
}
