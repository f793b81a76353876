//! A task's private clones of its project's HEAD. The model works in one, and never touches the other, its judge.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{author::AgentEnvironment, linked_dependencies};
use crate::{
    capability::{Context, Mode},
    config::{PathPolicy, SharedFolders},
    error::{Code, Error, Result},
    fleet::{
        checks::{Gate, Run},
        doctor::{self, Finding},
    },
    project::{
        Project, Registry,
        git::{
            self, Git,
            isolated::{IsolatedRepo, Untracked},
        },
        toolchain::gate::Definition,
    },
    sys::{clock::Time, env, events::NoEvents, paths, store},
    unattended::tasks::{Source, Task},
    workspace::snapshot::{self, ProjectCopy},
};

const KEPT_SINCE: &str = "kept-since";
const KEPT_DAYS: i64 = 7;
/// What running a project leaves behind, which is no part of a proposal even where nothing ignores it.
const LITTER: &[&str] = &[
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

pub struct TaskClones {
    pub project: Project,
    /// Its repository's root.
    pub original: PathBuf,
    /// All of the task's is in it.
    folder: PathBuf,
    pub(super) judge: ProjectCopy,
    /// The original's untracked folders that a clone borrows.
    pub(super) dependencies: Vec<PathBuf>,
    /// All else that git does not track there.
    pub(super) left_behind: Vec<PathBuf>,
    pub base_commit: String,
    pub gate: Option<Gate>,
    pub definition: Definition,
    /// The gate's run on HEAD.
    pub baseline: Option<Run>,
    is_kept: bool,
}

/// The root of the repository that a project is in.
pub fn repository_of(project: &Project, cx: &Context) -> Result<PathBuf> {
    let git = Git::new(cx.settings, cx.cancel)?;
    let folder = project.open(&git)?;
    let refuse = |why: &str, hint| Err(Error::new(Code::NoSelection, format!("{} {why}", project.name), hint));
    match folder.repo() {
        None if folder.holds_repository() => refuse("is a folder of repositories", "name one of them"),
        None => refuse("is not a git repository, so there is no HEAD to clone", "run `git init` there, and commit"),
        Some(repo) if repo.is_bare() => refuse("is a bare repository", "name a clone of it"),
        Some(repo) if cx.settings.home()?.starts_with(repo.root()) => {
            refuse("holds your home folder", "name one project")
        }
        Some(repo) => Ok(repo.root().to_owned()),
    }
}

/// Gives how many it removed. Only one cycle runs at a time, so none is in use.
pub fn prune(now: Time, cx: &Context) -> Result<usize> {
    let is_old = |folder: &PathBuf| {
        let since = fs::read_to_string(folder.join(KEPT_SINCE)).ok().and_then(|text| text.parse().ok());
        since.is_none_or(|since| now.days_since(Time::from_unix(since)) >= KEPT_DAYS)
    };
    let folders = cx.settings.data_path("clones")?.read_dir().into_iter().flatten().flatten();
    let folders = folders.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir())).map(|it| it.path());
    Ok(folders.filter(is_old).map(|folder| store::remove_tree(&folder)).count())
}

impl TaskClones {
    pub fn open(task: &Task, registry: &Registry, cx: &Context) -> Result<Self> {
        let project = registry.project(task.draft.project.as_deref().unwrap_or_default(), cx.settings, cx.cancel)?;
        let (original, clones) = (repository_of(&project, cx)?, cx.settings.data_path("clones")?);
        env::exclude_from_path(&paths::resolve_symlinks(&clones));
        let Untracked { folders, files } = git::isolated::untracked(&original, cx.cancel)?;
        let (dependencies, others): (Vec<_>, _) = folders.into_iter().partition(|it| snapshot::holds_dependencies(it));
        let folder = clones.join(&task.id);
        store::remove_tree(&folder);
        let mut site = Self {
            judge: ProjectCopy::at(folder.join("judge"), &original),
            project,
            original,
            folder,
            dependencies,
            left_behind: [others, files].concat(),
            base_commit: String::new(),
            gate: None,
            definition: Definition::default(),
            baseline: None,
            is_kept: false,
        };
        git::clone::without_files(&site.original, &site.judge.root, cx.cancel)?;
        site.base_commit = site.git(cx).head().map_err(|error| match error.code {
            Code::Interrupted => error,
            _ => Error::new(Code::NoSelection, format!("{} has no commit", site.project.name), "commit its files"),
        })?;
        Ok(site)
    }

    pub(super) fn git<'a>(&'a self, cx: &Context<'a>) -> IsolatedRepo<'a> {
        IsolatedRepo { root: &self.judge.root, cancel: cx.cancel }
    }

    /// The project's folder within its repository.
    pub fn inner(&self) -> &Path {
        self.project.path.strip_prefix(&self.original).unwrap_or(Path::new(""))
    }

    pub(super) fn project_in(&self, clone: &ProjectCopy) -> Project {
        Project { path: paths::canonical_or_same(&clone.root.join(self.inner())), ..self.project.clone() }
    }

    pub fn desk(
        &self,
        clone: &ProjectCopy,
        mode: Mode,
        tools: &[&str],
        caches: &'static str,
        cx: &Context,
    ) -> Result<AgentEnvironment> {
        let borrowed = Some(SharedFolders { project: self.original.clone(), folders: self.dependencies.clone() });
        let bounds = PathPolicy::new(clone.root.clone(), git::folders(&clone.root), cx.settings)?;
        AgentEnvironment::new(PathPolicy { shared_folders: borrowed, ..bounds }, mode, tools, caches, cx)
    }

    /// With this tree's files, and nothing that an earlier command left.
    pub(super) fn furnish(&self, clone: &ProjectCopy, tree: &str, cx: &Context) -> Result<()> {
        for child in clone.root.read_dir().into_iter().flatten().flatten().filter(|it| it.file_name() != ".git") {
            if fs::remove_file(child.path()).is_err() {
                store::remove_tree(&child.path());
            }
        }
        let git = IsolatedRepo { root: &clone.root, cancel: cx.cancel };
        git.check_out(tree).and_then(|()| git.exclude(LITTER))?;
        self.dependencies.iter().for_each(|folder| clone.make_room_for(folder, &self.original));
        crate::project::files::require(&clone.root.join(self.inner()))
            .map_err(|_| Error::new(Code::NoSelection, format!("HEAD has no {}", self.inner().display()), "commit it"))
    }

    /// Whether its commands find a file there, which may be a borrowed one.
    pub(super) fn judge_sees(&self, inner: &Path) -> bool {
        let is_borrowed = self.dependencies.iter().any(|folder| inner.starts_with(folder));
        self.judge.root.join(inner).exists() || is_borrowed && self.original.join(inner).exists()
    }

    /// The dependency folders through which the judge's gate may have run the original's code.
    pub fn backlinks(&self) -> Vec<String> {
        linked_dependencies::find(&self.dependencies, &self.judge.root, &self.original)
    }

    fn work_clone(&self) -> ProjectCopy {
        ProjectCopy::at(self.folder.join("work"), &self.original)
    }

    /// Each attempt starts from HEAD.
    pub fn fresh_clone(&self, cx: &Context) -> Result<ProjectCopy> {
        let clone = self.work_clone();
        clone.remove();
        git::clone::without_files(&self.judge.root, &clone.root, cx.cancel)?;
        self.furnish(&clone, "HEAD", cx).and_then(|()| self.set_up(&clone, "work", cx))?;
        clone.mark_base(&self.dependencies, cx.control(Duration::ZERO)).map(|()| clone)
    }

    /// For a witness to read.
    pub fn clone_with(&self, patch: &str, cx: &Context) -> Result<ProjectCopy> {
        let clone = self.fresh_clone(cx)?;
        let git = IsolatedRepo { root: &clone.root, cancel: cx.cancel };
        git.patched(patch, &[]).and_then(|tree| git.check_out(&tree)).map(|()| clone)
    }

    /// The one that an imported task is about, if that clone has it.
    pub fn finding(&self, task: &Task, clone: &ProjectCopy, cx: &Context) -> Result<Option<Finding>> {
        let Some(Source::Doctor(wanted)) = task.draft.source else { return Ok(None) };
        let (project, git) = (self.project_in(clone), Git::new(cx.settings, cx.cancel)?);
        let skipped = doctor::FindingId::all().filter(|id| *id != wanted).collect();
        let options = doctor::Options { skipped, repo_ignores: true, now: Time::now()? };
        Ok(doctor::examine(&project, &project.open(&git)?, &options, &NoEvents)?.findings.pop())
    }

    pub fn remove(&self) {
        store::remove_tree(&self.folder);
    }

    /// Gives the folder of the last attempt, which now outlasts the cycle.
    pub fn keep(mut self) -> Option<String> {
        let (clone, now) = (self.work_clone(), Time::now().ok()?);
        fs::write(self.folder.join(KEPT_SINCE), now.unix_seconds().to_string())
            .ok()
            .filter(|()| clone.root.is_dir())?;
        self.is_kept = true;
        Some(paths::text(&clone.root))
    }
}

impl Drop for TaskClones {
    fn drop(&mut self) {
        if self.is_kept { self.judge.remove() } else { self.remove() }
    }
}
