//! A task's private clones of its project's HEAD. The model works in one. The other, which it never touches, gets only
//! its patch and runs the gate, so nothing that the patch leaves out can make that pass.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde_json::Value;

use super::author::Desk;
use crate::{
    capability::{Context, Mode},
    checks::{Gate, Outcome, Run},
    config::{Borrowed, Bounds, CHECK_TIMEOUT, NETWORK_ALLOW, Origin},
    doctor::{self, Finding},
    error::{Code, Error, Result},
    git::{self, Git, private::Private},
    mind::{Source, Task},
    projects::{Project, RepoFile, Request},
    sandbox::{Attempt, Job, Policy, Sandbox},
    snapshot::{self, Copy},
    sys::{clock::Time, env, events::Unheard, paths, redact, shell, store, words::some_of},
    toolchain::{Package, gate::Definition},
};

/// A clone builds from nothing, which takes longer than `chime check` allows by default.
const COLD_TIMEOUT: Duration = Duration::from_secs(900);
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

pub struct Site {
    pub project: Project,
    /// Its repository's root.
    original: PathBuf,
    /// All of the task's is in it.
    folder: PathBuf,
    judge: Copy,
    dependencies: Vec<PathBuf>,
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
        None => refuse("is not a git repository, so there is no HEAD to clone", "run `git init` there, and commit"),
        Some(repo) if repo.is_bare() => refuse("is a bare repository", "name a clone of it"),
        Some(repo) if cx.settings.home()?.starts_with(repo.root()) => {
            refuse("holds your home folder", "name one project")
        }
        Some(repo) => Ok(repo.root().to_owned()),
    }
}

pub fn require_sandbox(cx: &Context) -> Result<()> {
    let root = cx.settings.empty_folder()?;
    let desk = Desk::new(Bounds::new(root.clone(), Vec::new(), cx.settings)?, Mode::Plan, &[], "judge", cx)?;
    let job = Job { words: vec!["true".into()], folder: &root, is_merged: true };
    sandboxed(&job, &desk, cx).map(drop)
}

fn sandboxed(job: &Job, desk: &Desk, cx: &Context) -> Result<(Run, Vec<String>)> {
    let is_set = cx.settings.lookup(&CHECK_TIMEOUT)?.1 != Origin::Default;
    let work = cx.work(if is_set { cx.settings.duration(&CHECK_TIMEOUT)? } else { COLD_TIMEOUT });
    let (bounds, hosts) = (&desk.rights.bounds, desk.rights.named_hosts.clone());
    let policy = Policy { bounds, may_write_project: true, hosts, writable: Vec::new() };
    match desk.kept.get::<Sandbox>().run(job, &policy, cx.settings, work)? {
        Attempt::Ran(ran) => Ok((Run::of_sandboxed(ran.output, &ran.blocked_hosts, &ran.set_aside), ran.blocked_hosts)),
        Attempt::NoSandbox(why) => {
            let message = format!("`chime run` needs a working sandbox, and {why}");
            Err(Error::new(Code::MissingProgram, message, "install bubblewrap, and see that `chime shell true` works"))
        }
    }
}

/// Gives how many it removed. Only one cycle runs at a time, so none is in use.
pub fn prune(now: Time, cx: &Context) -> Result<usize> {
    let is_old = |folder: &PathBuf| {
        let since = fs::read_to_string(folder.join(KEPT_SINCE)).ok().and_then(|text| text.parse().ok());
        since.is_none_or(|since| now.days_since(Time::from_unix(since)) >= KEPT_DAYS)
    };
    let folders = cx.settings.own_file("clones")?.read_dir().into_iter().flatten().flatten();
    let folders = folders.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir())).map(|it| it.path());
    Ok(folders.filter(is_old).map(|folder| store::remove_tree(&folder)).count())
}

impl Site {
    pub fn open(task: &Task, cx: &Context) -> Result<Self> {
        let names = [PathBuf::from(task.wish.project.clone().unwrap_or_default())];
        let request = Request { names: &names, ..Request::default() };
        let project = request.select(cx.settings.home()?, cx.settings, cx.cancel)?.projects.swap_remove(0);
        let (original, clones) = (repository_of(&project, cx)?, cx.settings.own_file("clones")?);
        env::distrust(&paths::followed(&clones));
        let mut dependencies = git::private::untracked_folders(&original, cx.cancel)?;
        dependencies.retain(|folder| snapshot::holds_dependencies(folder));
        let folder = clones.join(&task.id);
        store::remove_tree(&folder);
        let mut site = Self {
            judge: Copy::at(folder.join("judge"), &original),
            project,
            original,
            folder,
            dependencies,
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

    fn git<'a>(&'a self, cx: &Context<'a>) -> Private<'a> {
        Private { root: &self.judge.root, cancel: cx.cancel }
    }

    /// The project's folder within its repository.
    pub fn inner(&self) -> &Path {
        self.project.path.strip_prefix(&self.original).unwrap_or(Path::new(""))
    }

    fn project_in(&self, clone: &Copy) -> Project {
        Project { path: paths::real(&clone.root.join(self.inner())), ..self.project.clone() }
    }

    pub fn desk(&self, clone: &Copy, mode: Mode, tools: &[&str], caches: &'static str, cx: &Context) -> Result<Desk> {
        let borrowed = Some(Borrowed { project: self.original.clone(), folders: self.dependencies.clone() });
        let bounds = Bounds::new(clone.root.clone(), git::folders(&clone.root), cx.settings)?;
        Desk::new(Bounds { borrowed, ..bounds }, mode, tools, caches, cx)
    }

    fn furnish(&self, clone: &Copy, cx: &Context) -> Result<()> {
        let git = Private { root: &clone.root, cancel: cx.cancel };
        git.check_out("HEAD").and_then(|()| git.exclude(LITTER))?;
        self.dependencies.iter().for_each(|folder| clone.make_room_for(folder, &self.original));
        crate::folder::require(&clone.root.join(self.inner()))
            .map_err(|_| Error::new(Code::NoSelection, format!("HEAD has no {}", self.inner().display()), "commit it"))
    }

    fn set_up(&self, clone: &Copy, caches: &'static str, cx: &Context) -> Result<()> {
        let Some(setup) = Gate::setup(&self.project_in(clone)) else { return Ok(()) };
        match self.run(&setup, clone, caches, cx)? {
            (run, _) if run.outcome == Outcome::Pass => Ok(()),
            (run, hosts) => Err(cannot_start("setup command", &setup, &run, &hosts)),
        }
    }

    fn run(&self, command: &Gate, clone: &Copy, caches: &'static str, cx: &Context) -> Result<(Run, Vec<String>)> {
        cx.events.step(&format!("Running {}", command.display()), None);
        let job = Job { words: command.words(), folder: &command.dir, is_merged: true };
        sandboxed(&job, &self.desk(clone, Mode::Build, &[], caches, cx)?, cx)
    }

    /// Runs the gate on HEAD, and fails if it cannot start. Gives whether there is anything to do.
    pub fn prepare(&mut self, task: &Task, cx: &Context) -> Result<bool> {
        self.furnish(&self.judge, cx)?;
        if matches!(task.wish.source, Some(Source::Doctor(_))) && self.finding(task, &self.judge, cx)?.is_none() {
            return Ok(false);
        }
        let (project, git) = (self.project_in(&self.judge), Git::new(cx.settings, cx.cancel)?);
        let folder = project.open(&git)?;
        self.gate = Gate::find(&project, &RepoFile::read(folder.path())?, &folder, &Package::find(&folder));
        if let Some(gate) = &mut self.gate {
            // A row may name the project's own files by absolute paths.
            let moved = |path: &Path| Some(self.judge.root.join(path.strip_prefix(&self.original).ok()?));
            gate.dir = moved(&gate.dir).unwrap_or(gate.dir.clone());
            let words =
                gate.command.iter().map(|word| moved(word.as_ref()).map_or(word.clone(), |it| paths::text(&it)));
            self.definition = Definition::of(&Vec::from_iter(words), &gate.dir, &self.judge.root);
        }
        self.set_up(&self.judge, "judge", cx)?;
        let Some(gate) = &self.gate else { return Ok(true) };
        if !gate.dir.is_dir() || !gate.dir.starts_with(&self.judge.root) {
            return Err(Error::new(Code::BadRow, "the gate's checkDir is not a folder of HEAD", "correct `checkDir`"));
        }
        let (run, hosts) = self.run(gate, &self.judge, "judge", cx)?;
        // make and interpreters hide the shell's code behind one of their own.
        let is_lack = |line: &String| line.ends_with("Error 127") || line.contains("No rule to make target");
        let lacks_program = matches!(run.exit_code, Some(126 | 127))
            || run.tail.iter().rev().take(3).any(is_lack)
            || self.definition.own_script.as_ref().is_some_and(|script| !self.judge.root.join(script).exists());
        if run.outcome != Outcome::Pass && (lacks_program || run.outcome == Outcome::Timeout || !hosts.is_empty()) {
            return Err(cannot_start("gate", gate, &run, &hosts));
        }
        cx.events.inform(&format!("{}: `{}` on HEAD: {}", task.id, gate.display(), run.outcome));
        self.baseline = Some(run);
        Ok(true)
    }

    fn work_clone(&self) -> Copy {
        Copy::at(self.folder.join("work"), &self.original)
    }

    /// Each attempt starts from HEAD.
    pub fn fresh_clone(&self, cx: &Context) -> Result<Copy> {
        let clone = self.work_clone();
        clone.remove();
        git::clone::without_files(&self.judge.root, &clone.root, cx.cancel)?;
        self.furnish(&clone, cx).and_then(|()| self.set_up(&clone, "work", cx))?;
        clone.mark_base(&self.dependencies, cx.work(Duration::ZERO)).map(|()| clone)
    }

    /// The one that an imported task is about, if that clone has it.
    pub fn finding(&self, task: &Task, clone: &Copy, cx: &Context) -> Result<Option<Finding>> {
        let Some(Source::Doctor(wanted)) = task.wish.source else { return Ok(None) };
        let (project, git) = (self.project_in(clone), Git::new(cx.settings, cx.cancel)?);
        let skipped = doctor::Id::all().filter(|id| *id != wanted).collect();
        let options = doctor::Options { skipped, repo_ignores: true, now: Time::now()? };
        Ok(doctor::examine(&project, &project.open(&git)?, &options, &Unheard)?.findings.pop())
    }

    /// Makes the judge's files HEAD's with this patch, but for what defines the gate. Gives which of `files` do that.
    pub fn lay_out<'a>(&self, patch: &str, files: &[&'a Path], cx: &Context) -> Result<Vec<&'a Path>> {
        let git = self.git(cx);
        let mut kept = Vec::from_iter(files.iter().copied().filter(|file| self.definition.includes(file)));
        let tree = git.patched(patch, &kept)?;
        git.check_out(&tree)?;
        for file in files.iter().filter(|file| self.definition.includes_scripts_of(file)) {
            let manifest = |tree| git.file(tree, file).map(|it| serde_json::from_slice::<Value>(&it?).ok());
            let (old, new, path) = (manifest("HEAD")?, manifest(&tree)?, self.judge.root.join(file));
            let scripts = |manifest: &Option<Value>| manifest.as_ref().and_then(|it| it.get("scripts")).cloned();
            if old.is_some()
                && scripts(&old) != scripts(&new)
                && path.parent().is_some_and(|it| paths::followed(it) == it)
            {
                let mut mixed = new.filter(Value::is_object).or(old.clone()).unwrap_or_default();
                mixed["scripts"] = scripts(&old).unwrap_or_else(|| serde_json::json!({}));
                store::publish(&path, format!("{mixed:#}\n").as_bytes())?;
                kept.push(file);
            }
        }
        Ok(kept)
    }

    /// Of what was laid out.
    pub fn remaining_finding(&self, task: &Task, cx: &Context) -> Result<Option<Finding>> {
        self.finding(task, &self.judge, cx)
    }

    /// Of what was laid out. `None` if there is no gate.
    pub fn verify(&self, cx: &Context) -> Result<Option<Run>> {
        self.gate.as_ref().map(|gate| self.run(gate, &self.judge, "judge", cx).map(|(run, _)| run)).transpose()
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

impl Drop for Site {
    fn drop(&mut self) {
        if self.is_kept { self.judge.remove() } else { store::remove_tree(&self.folder) }
    }
}

fn cannot_start(noun: &str, command: &Gate, run: &Run, blocked_hosts: &[String]) -> Error {
    let said = redact::urls(&run.tail[run.tail.len().saturating_sub(2)..].join("; "));
    let (why, hint) = match run.outcome {
        Outcome::Timeout => ("did not end in time".to_owned(), format!("raise {}", CHECK_TIMEOUT.variable)),
        _ if !blocked_hosts.is_empty() => {
            let grant = shell::join(["chime", "config", "set", NETWORK_ALLOW.key, &blocked_hosts.join(",")]);
            (format!("needs {}", some_of(blocked_hosts)), format!("add to your standing grants, as with `{grant}`"))
        }
        _ => {
            (format!("failed: {said}"), "install or commit what it needs, or give the row a `setup` command".to_owned())
        }
    };
    Error::new(Code::ProgramFailed, format!("in a clone of HEAD the {noun} `{}` {why}", command.display()), hint)
}
