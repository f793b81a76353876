//! Runs a project's gate in the sandbox: on HEAD, and then on a clean HEAD with only the patch, so that nothing which the
//! patch leaves out can make it pass.

use std::{path::Path, time::Duration};

use serde_json::Value;

use super::{author::AgentEnvironment, check_startup::cannot_start, clones::TaskClones, machine};
use crate::{
    capability::{Context, Mode},
    config::{CHECK_TIMEOUT, Origin, PathPolicy},
    error::{Code, Error, Result},
    fleet::{
        checks::{Gate, Outcome, Run},
        doctor::Finding,
    },
    project::{
        RepoFile,
        git::Git,
        toolchain::{Package, gate::Definition},
    },
    sys::{paths, store},
    unattended::tasks::{Source, Task},
    workspace::{
        sandbox::{Attempt, Job, Policy, Sandbox},
        snapshot::ProjectCopy,
    },
};

/// A clone builds from nothing, which takes longer than `chime check` allows by default.
const COLD_TIMEOUT: Duration = Duration::from_secs(900);

pub fn require_sandbox(cx: &Context) -> Result<()> {
    let root = cx.settings.empty_folder()?;
    let desk =
        AgentEnvironment::new(PathPolicy::new(root.clone(), Vec::new(), cx.settings)?, Mode::Plan, &[], "judge", cx)?;
    let job = Job { words: vec!["true".into()], folder: &root, is_merged: true };
    sandboxed(&job, &desk, cx).map(drop)
}

fn sandboxed(job: &Job, desk: &AgentEnvironment, cx: &Context) -> Result<(Run, Vec<String>)> {
    let is_set = cx.settings.lookup(&CHECK_TIMEOUT.spec())?.1 != Origin::Default;
    let work = cx.control(if is_set { cx.settings.get(&CHECK_TIMEOUT)? } else { COLD_TIMEOUT });
    let (bounds, hosts) = (&desk.rights.path_policy, desk.rights.named_hosts.clone());
    let policy = Policy { bounds, may_write_project: true, hosts, writable: Vec::new() };
    match desk.state.get::<Sandbox>().run(job, &policy, cx.settings, work)? {
        Attempt::Ran(ran) => Ok((Run::of_sandboxed(ran.output, &ran.blocked_hosts, &ran.set_aside), ran.blocked_hosts)),
        Attempt::NoSandbox(why) => {
            let message = format!("`chime run` needs a working sandbox, and {why}");
            Err(Error::new(Code::MissingProgram, message, "install bubblewrap, and see that `chime shell true` works"))
        }
    }
}

impl TaskClones {
    pub(super) fn set_up(&self, clone: &ProjectCopy, caches: &'static str, cx: &Context) -> Result<()> {
        let Some(setup) = Gate::setup(&self.project_in(clone)) else { return Ok(()) };
        match self.run(&setup, clone, caches, cx)? {
            (run, _) if run.outcome == Outcome::Pass => Ok(()),
            (run, hosts) => Err(cannot_start("setup command", &setup, &run, &hosts)),
        }
    }

    fn run(
        &self,
        command: &Gate,
        clone: &ProjectCopy,
        caches: &'static str,
        cx: &Context,
    ) -> Result<(Run, Vec<String>)> {
        cx.events.step(&format!("Running {}", command.display()), None);
        let job = Job { words: self.moved(command, clone).words(), folder: &command.dir, is_merged: true };
        let (run, blocked_hosts) = sandboxed(&job, &self.desk(clone, Mode::Build, &[], caches, cx)?, cx)?;
        if run.outcome != Outcome::Pass {
            machine::require_room(&run, cx)?;
        }
        Ok((run, blocked_hosts))
    }

    /// A row may name the project's own files by absolute paths.
    fn moved(&self, command: &Gate, clone: &ProjectCopy) -> Gate {
        let moved = |path: &Path| Some(clone.root.join(path.strip_prefix(&self.original).ok()?));
        let word = |word: &String| moved(word.as_ref()).map_or(word.clone(), |it| paths::text(&it));
        let dir = moved(&command.dir).unwrap_or(command.dir.clone());
        Gate { command: command.command.iter().map(word).collect(), dir, ..command.clone() }
    }

    /// Runs the gate on HEAD, and fails if it cannot start. Gives whether there is anything to do.
    pub fn prepare(&mut self, task: &Task, cx: &Context) -> Result<bool> {
        self.furnish(&self.judge, "HEAD", cx)?;
        if matches!(task.draft.source, Some(Source::Doctor(_))) && self.finding(task, &self.judge, cx)?.is_none() {
            return Ok(false);
        }
        let (project, git) = (self.project_in(&self.judge), Git::new(cx.settings, cx.cancel)?);
        let folder = project.open(&git)?;
        if let Some(gate) = Gate::find(&project, &RepoFile::read(folder.path())?, &folder, &Package::find(&folder)) {
            let Gate { command, dir, .. } = self.moved(&gate, &self.judge);
            self.definition = Definition::of(&command, &dir, &self.judge.root);
            self.gate = Some(Gate { dir, ..gate });
        }
        if let Some(setup) = Gate::setup(&project).filter(|_| self.gate.is_some()) {
            self.definition.add(&self.moved(&setup, &self.judge).command, &setup.dir);
        }
        self.set_up(&self.judge, "judge", cx)?;
        let Some(gate) = &self.gate else { return Ok(true) };
        if !gate.dir.is_dir() || !gate.dir.starts_with(&self.judge.root) {
            return Err(Error::new(Code::BadRow, "the gate's checkDir is not a folder of HEAD", "correct `checkDir`"));
        }
        let (run, hosts) = self.run(gate, &self.judge, "judge", cx)?;
        if run.outcome != Outcome::Pass {
            self.require_start(gate, &run, &hosts, cx)?;
        }
        cx.events.inform(&format!("{}: `{}` on HEAD: {}", task.id, gate.display(), run.outcome));
        self.baseline = Some(run);
        Ok(true)
    }

    /// Makes the judge's files HEAD's with this patch, but for what defines the gate. Gives which of `files` do that.
    pub fn lay_out<'a>(&self, patch: &str, files: &[&'a Path], cx: &Context) -> Result<Vec<&'a Path>> {
        let git = self.git(cx);
        let mut kept = Vec::from_iter(files.iter().copied().filter(|file| self.definition.includes(file)));
        let tree = git.patched(patch, &kept)?;
        self.furnish(&self.judge, &tree, cx)?;
        for file in files.iter().filter(|file| self.definition.includes_scripts_of(file)) {
            let manifest = |tree| git.file(tree, file).map(|it| serde_json::from_slice::<Value>(&it?).ok());
            let (old, new, path) = (manifest("HEAD")?, manifest(&tree)?, self.judge.root.join(file));
            let scripts = |manifest: &Option<Value>| manifest.as_ref().and_then(|it| it.get("scripts")).cloned();
            if old.is_some()
                && scripts(&old) != scripts(&new)
                && path.parent().is_some_and(|it| paths::resolve_symlinks(it) == it)
            {
                let mut mixed = new.filter(Value::is_object).or(old.clone()).unwrap_or_default();
                mixed["scripts"] = scripts(&old).unwrap_or_else(|| serde_json::json!({}));
                store::publish(&path, format!("{mixed:#}\n").as_bytes())?;
                kept.push(file);
            }
        }
        Ok(kept)
    }

    /// The same with the patch's own gate.
    pub fn lay_out_whole(&self, patch: &str, cx: &Context) -> Result<()> {
        self.furnish(&self.judge, &self.git(cx).patched(patch, &[])?, cx)
    }

    /// Of what was laid out.
    pub fn remaining_finding(&self, task: &Task, cx: &Context) -> Result<Option<Finding>> {
        self.finding(task, &self.judge, cx)
    }

    /// Sets up what was laid out, and runs the gate. Gives which of them failed, and how.
    pub fn fault(&self, cx: &Context) -> Result<Option<String>> {
        let Some(gate) = &self.gate else { return Ok(None) };
        for command in Gate::setup(&self.project_in(&self.judge)).iter().chain([gate]) {
            let (run, _) = self.run(command, &self.judge, "judge", cx)?;
            if run.outcome != Outcome::Pass {
                let is_old = self.baseline.as_ref().is_some_and(|it| it.outcome == run.outcome && it.tail == run.tail);
                let how = if is_old { ", just as on HEAD" } else { "" };
                return Ok(Some(format!("`{}`: {}{how}\n{}", command.display(), run.outcome, run.tail.join("\n"))));
            }
        }
        Ok(None)
    }
}
