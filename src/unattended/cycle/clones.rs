//! Creates and removes the two private clones of a project's HEAD that a task uses.
//!
//! The model edits the work clone. It never touches the clean clone, in which its patch is verified.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    author::{AgentEnvironment, MODEL_CACHES},
    linked_dependencies,
    testing::HeadTests,
};
use crate::{
    capability::{Context, Mode},
    config::{PathPolicy, SharedFolders},
    error::{Code, Error, Result},
    fleet::{
        checks::{Gate, GateRun},
        doctor::{self, Finding},
    },
    project::{
        Project, Registry,
        git::{
            self, Git,
            isolated::{IsolatedRepo, Untracked},
        },
        toolchain::gate::GateDefinition,
    },
    sys::{clock::Time, events::NoEvents, paths, process, store},
    unattended::tasks::{Source, Task},
    workspace::snapshot::{self, ProjectCopy},
};

/// The file that marks a parked task's folder as kept. It holds the time of parking, in Unix seconds.
const KEPT_SINCE_FILE: &str = "kept-since";
const KEEP_FOR_DAYS: i64 = 7;
/// Patterns of the files that running a project leaves behind. They never enter a proposal, even if the project does
/// not ignore them.
const BUILD_ARTEFACTS: &[&str] = &[
    "__pycache__/",
    "*.pyc",
    ".pytest_cache/",
    ".mypy_cache/",
    "node_modules",
    ".venv",
    "**/target/debug/",
    "**/target/release/",
    "**/target/tmp/",
    "**/target/.rustc_info.json",
    "**/target/CACHEDIR.TAG",
];

/// The clones of one task, which are deleted when this is dropped. `verify.rs`, `testing.rs` and `check_startup.rs` add
/// the methods that run commands in them.
pub struct TaskClones {
    pub project: Project,
    /// The root of the user's own checkout.
    pub original: PathBuf,
    /// The folder that holds both clones.
    folder: PathBuf,
    /// The clone in which the gate runs.
    pub(super) clean_clone: ProjectCopy,
    /// The checkout's untracked dependency folders, such as `node_modules`, which are shared with the clones.
    pub(super) dependencies: Vec<PathBuf>,
    /// The checkout's other untracked files and folders, which the clones lack.
    pub(super) other_untracked: Vec<PathBuf>,
    pub base_commit: String,
    pub gate: Option<Gate>,
    /// The files that define the gate.
    pub gate_definition: GateDefinition,
    /// The result of running the gate on HEAD.
    pub baseline: Option<GateRun>,
    pub tests: Option<HeadTests>,
    /// Whether the work clone stays on disk after this is dropped.
    is_kept: bool,
}

/// Returns the root of the repository that holds `project`. Fails if a cycle cannot work on that repository.
pub fn repository_of(project: &Project, cx: &Context) -> Result<PathBuf> {
    let git = Git::new(cx.settings, cx.cancel)?;
    let files = project.open(&git)?;
    let refuse = |why: &str, hint| Err(Error::new(Code::NoSelection, format!("{} {why}", project.name), hint));
    match files.repo() {
        None if files.may_contain_repository() => refuse("is a folder of repositories", "name one of them"),
        None => refuse("is not a git repository, so there is no HEAD to clone", "run `git init` there, and commit"),
        Some(repo) if repo.is_bare() => refuse("is a bare repository", "name a clone of it"),
        Some(repo) if cx.settings.home()?.starts_with(repo.root()) => {
            refuse("holds your home folder", "name one project")
        }
        Some(repo) => Ok(repo.root().to_owned()),
    }
}

/// Deletes every task's clones except those that were kept recently, and returns how many tasks that affected. Only one
/// cycle runs at a time, so none of the clones is in use.
pub fn prune(now: Time, cx: &Context) -> Result<usize> {
    let Ok(entries) = cx.settings.data_path("clones")?.read_dir() else { return Ok(0) };
    let mut removed = 0;
    for entry in entries.flatten() {
        let folder = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_recently_kept(&folder, now) {
            store::remove_tree(&folder);
            removed += 1;
        }
    }
    Ok(removed)
}

fn is_recently_kept(folder: &Path, now: Time) -> bool {
    let kept_since = fs::read_to_string(folder.join(KEPT_SINCE_FILE)).ok().and_then(|text| text.parse().ok());
    kept_since.is_some_and(|seconds| now.days_since(Time::from_unix(seconds)) < KEEP_FOR_DAYS)
}

impl TaskClones {
    /// Creates the clean clone of a project, without checking out any files yet. `id` names the folder of the clones.
    pub fn open(id: &str, project: &str, registry: &Registry, cx: &Context) -> Result<Self> {
        let project = registry.project(project, cx.settings, cx.cancel)?;
        let original = repository_of(&project, cx)?;
        let clones_folder = cx.settings.data_path("clones")?;
        process::exclude_from_path(&paths::resolve_symlinks(&clones_folder));

        let Untracked { folders, files } = git::isolated::untracked(&original, cx.cancel)?;
        let (dependencies, other_folders): (Vec<_>, _) =
            folders.into_iter().partition(|folder| snapshot::is_dependency_folder_name(folder));
        let folder = clones_folder.join(id);
        store::remove_tree(&folder);

        // The value is built before cloning, so that dropping it removes a clone that fails halfway.
        let mut clones = Self {
            clean_clone: ProjectCopy::at(folder.join("judge"), &original),
            project,
            original,
            folder,
            dependencies,
            other_untracked: [other_folders, files].concat(),
            base_commit: String::new(),
            gate: None,
            gate_definition: GateDefinition::default(),
            baseline: None,
            tests: None,
            is_kept: false,
        };
        git::clone::without_checkout(&clones.original, &clones.clean_clone.root, cx.cancel)?;
        clones.base_commit = clones.clean_repo(cx).head().map_err(|error| {
            if error.code == Code::Interrupted {
                return error;
            }
            let message = format!("{} has no commit", clones.project.name);
            Error::new(Code::NoSelection, message, "commit its files").with_source(error)
        })?;
        Ok(clones)
    }

    pub(super) fn clean_repo<'a>(&'a self, cx: &Context<'a>) -> IsolatedRepo<'a> {
        IsolatedRepo { root: &self.clean_clone.root, cancel: cx.cancel }
    }

    /// Returns the project's folder relative to the root of its repository.
    pub fn project_subfolder(&self) -> &Path {
        self.project.path.strip_prefix(&self.original).unwrap_or(Path::new(""))
    }

    /// Returns the project as it appears inside `clone`.
    pub(super) fn project_in(&self, clone: &ProjectCopy) -> Project {
        Project { path: paths::canonical_or_same(&clone.root.join(self.project_subfolder())), ..self.project.clone() }
    }

    /// Makes an environment for working in `clone`, with the checkout's dependency folders shared into it.
    pub fn environment(
        &self,
        clone: &ProjectCopy,
        mode: Mode,
        tools: &[&str],
        caches: &'static str,
        cx: &Context,
    ) -> Result<AgentEnvironment> {
        let shared_folders = Some(SharedFolders { project: self.original.clone(), folders: self.dependencies.clone() });
        let path_policy = PathPolicy::new(clone.root.clone(), git::git_dirs(&clone.root), cx.settings)?;
        AgentEnvironment::new(PathPolicy { shared_folders, ..path_policy }, mode, tools, caches, cx)
    }

    /// Replaces the files of `clone` with those of the git tree `tree`, and deletes anything that an earlier command
    /// left.
    pub(super) fn reset_files(&self, clone: &ProjectCopy, tree: &str, cx: &Context) -> Result<()> {
        if let Ok(entries) = clone.root.read_dir() {
            for entry in entries.flatten().filter(|entry| entry.file_name() != ".git") {
                if fs::remove_file(entry.path()).is_err() {
                    store::remove_tree(&entry.path());
                }
            }
        }

        let git = IsolatedRepo { root: &clone.root, cancel: cx.cancel };
        git.check_out(tree)?;
        git.exclude(BUILD_ARTEFACTS)?;
        for folder in &self.dependencies {
            clone.prepare_shared_folder(folder, &self.original, snapshot::Sharing::NATIVE);
        }

        let subfolder = self.project_subfolder();
        crate::project::files::require_folder(&clone.root.join(subfolder)).map_err(|cause| {
            Error::new(Code::NoSelection, format!("HEAD has no {}", subfolder.display()), "commit it")
                .with_source(cause)
        })
    }

    /// Returns whether a command in the clean clone would find this relative path, either there or in a shared folder.
    pub(super) fn exists_in_clean_clone(&self, path: &Path) -> bool {
        let is_shared = self.dependencies.iter().any(|folder| path.starts_with(folder));
        self.clean_clone.root.join(path).exists() || (is_shared && self.original.join(path).exists())
    }

    /// Returns the dependency folders through which the gate may have run the checkout's code in place of the patch.
    pub fn linked_dependencies(&self) -> Vec<String> {
        linked_dependencies::find(&self.dependencies, &self.clean_clone.root, &self.original)
    }

    fn work_clone(&self) -> ProjectCopy {
        ProjectCopy::at(self.folder.join("work"), &self.original)
    }

    /// Recreates the work clone at HEAD, where every attempt starts, and runs the project's setup command in it.
    pub fn fresh_work_clone(&self, cx: &Context) -> Result<ProjectCopy> {
        let clone = self.work_clone();
        clone.remove();
        git::clone::without_checkout(&self.clean_clone.root, &clone.root, cx.cancel)?;
        self.reset_files(&clone, "HEAD", cx)?;
        self.run_setup(&clone, MODEL_CACHES, cx)?;
        clone.set_base(&self.dependencies, cx.control(Duration::ZERO))?;
        Ok(clone)
    }

    /// Recreates the work clone with `patch` applied, for the witnesses to read.
    pub fn patched_work_clone(&self, patch: &str, cx: &Context) -> Result<ProjectCopy> {
        let clone = self.fresh_work_clone(cx)?;
        let git = IsolatedRepo { root: &clone.root, cancel: cx.cancel };
        let tree = git.patched_tree(patch, &[])?;
        git.check_out(&tree)?;
        Ok(clone)
    }

    /// Returns the doctor finding from which `task` was imported, if `clone` has that finding.
    pub fn finding(&self, task: &Task, clone: &ProjectCopy, cx: &Context) -> Result<Option<Finding>> {
        let Some(Source::Doctor(wanted)) = task.draft.source else { return Ok(None) };
        let project = self.project_in(clone);
        let git = Git::new(cx.settings, cx.cancel)?;
        let options = doctor::DoctorOptions::only(vec![wanted], cx.cancel)?;
        Ok(doctor::examine(&project, &project.open(&git)?, &options, &NoEvents)?.findings.pop())
    }

    /// Deletes both clones.
    pub fn remove(&self) {
        store::remove_tree(&self.folder);
    }

    /// Keeps the work clone after the cycle ends, and returns its path. Returns `None` if it cannot be kept.
    pub fn keep_last_attempt(mut self) -> Option<String> {
        let clone = self.work_clone();
        let now = Time::now().ok()?;
        fs::write(self.folder.join(KEPT_SINCE_FILE), now.unix_seconds().to_string()).ok()?;
        if !clone.root.is_dir() {
            return None;
        }
        self.is_kept = true;
        Some(paths::to_text(&clone.root))
    }
}

impl Drop for TaskClones {
    fn drop(&mut self) {
        if self.is_kept { self.clean_clone.remove() } else { self.remove() }
    }
}
