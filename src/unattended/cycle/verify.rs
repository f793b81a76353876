//! Runs a project's gate in the sandbox, first on HEAD and then on HEAD with the patch applied.
//!
//! Both runs use the clean clone, so that nothing outside the patch can make the gate pass.

use std::{path::Path, time::Duration};

use serde_json::Value;

use super::{
    author::{AgentEnvironment, VERIFICATION_CACHES},
    check_startup::cannot_start,
    clones::TaskClones,
    disk_full,
};
use crate::{
    capability::{Context, Mode},
    config::{CHECK_TIMEOUT, Origin, PathPolicy, Setting},
    error::{Code, Error, Result},
    fleet::{
        checks::{Gate, GateOutcome, GateRun},
        doctor::Finding,
        review::is_test_file,
    },
    project::{
        RepoFile,
        git::Git,
        toolchain::{Package, gate::GateDefinition},
    },
    sys::{paths, store},
    unattended::tasks::{Source, Task},
    workspace::{
        sandbox::{SETUP_HINT, Sandbox, SandboxOutcome, SandboxPolicy, ShellCommand},
        snapshot::ProjectCopy,
    },
};

/// The timeout of the gate and of the tests, unless the user has set one. A clone builds from nothing, which takes
/// longer than `chime check` allows by default.
const COLD_BUILD_TIMEOUT: Duration = Duration::from_secs(900);

/// Fails unless the sandbox can run a command.
pub fn require_sandbox(cx: &Context) -> Result<()> {
    let root = cx.settings.empty_folder()?;
    let path_policy = PathPolicy::new(root.clone(), Vec::new(), cx.settings)?;
    let environment = AgentEnvironment::new(path_policy, Mode::Plan, &[], VERIFICATION_CACHES, cx)?;
    let job = ShellCommand::new(vec!["true".into()], &root);
    run_sandboxed(&job, &CHECK_TIMEOUT, &environment, cx)?;
    Ok(())
}

/// Runs `job` in the sandbox. Returns its result, and the hosts that the sandbox stopped it from reaching.
pub fn run_sandboxed(
    job: &ShellCommand,
    timeout: &Setting<Duration>,
    environment: &AgentEnvironment,
    cx: &Context,
) -> Result<(GateRun, Vec<String>)> {
    let (_, timeout_origin) = cx.settings.lookup(&timeout.spec())?;
    let timeout = if timeout_origin == Origin::Default { COLD_BUILD_TIMEOUT } else { cx.settings.get(timeout)? };
    let hosts = environment.rights.named_hosts.clone();
    let policy = SandboxPolicy { hosts, ..SandboxPolicy::without_grants(&environment.rights.path_policy) };
    match environment.state.get::<Sandbox>().run(job, &policy, cx.settings, cx.control(timeout))? {
        SandboxOutcome::Ran(finished) => {
            cx.cancel.check()?;
            let run = GateRun::from_sandboxed(finished.output, &finished.blocked_hosts, &finished.set_aside);
            Ok((run, finished.blocked_hosts))
        }
        SandboxOutcome::NoSandbox(why) => {
            let message = format!("`chime run` needs a working sandbox, and {why}");
            Err(Error::new(Code::MissingProgram, message, format!("{SETUP_HINT}; `chime self-test` tries it")))
        }
    }
}

impl TaskClones {
    /// Runs the project's setup command in `clone`, if it has one, and fails if that command does.
    pub(super) fn run_setup(&self, clone: &ProjectCopy, caches: &'static str, cx: &Context) -> Result<()> {
        let Some(setup) = Gate::setup_command(&self.project_in(clone)) else { return Ok(()) };
        let (run, blocked_hosts) = self.run_in(&setup, clone, caches, cx)?;
        if run.outcome != GateOutcome::Pass {
            return Err(cannot_start("setup command", &setup, &run, &blocked_hosts));
        }
        Ok(())
    }

    /// Runs a gate or a setup command in `clone`, and returns its result and the blocked hosts.
    fn run_in(
        &self,
        command: &Gate,
        clone: &ProjectCopy,
        caches: &'static str,
        cx: &Context,
    ) -> Result<(GateRun, Vec<String>)> {
        cx.events.start_step(&format!("Running {}", command.command_line()), None);
        let job = ShellCommand::new(command.relocated(&self.original, &clone.root).argv(), &command.dir);
        self.run_job(&job, &CHECK_TIMEOUT, clone, caches, cx)
    }

    /// Runs `job` in `clone`. A command that fails is an error only if the disk is full.
    pub(super) fn run_job(
        &self,
        job: &ShellCommand,
        timeout: &Setting<Duration>,
        clone: &ProjectCopy,
        caches: &'static str,
        cx: &Context,
    ) -> Result<(GateRun, Vec<String>)> {
        let environment = self.environment(clone, Mode::Build, &[], caches, cx)?;
        let (run, blocked_hosts) = run_sandboxed(job, timeout, &environment, cx)?;
        if run.outcome != GateOutcome::Pass {
            disk_full::check_failed_run(&run, cx)?;
        }
        Ok((run, blocked_hosts))
    }

    /// Checks out HEAD in the clean clone and runs the gate and the tests there. Fails if the gate cannot start.
    /// Returns `false` if there is nothing to do, because the task is about a doctor finding that HEAD does not have.
    pub fn prepare(&mut self, task: &Task, cx: &Context) -> Result<bool> {
        self.reset_files(&self.clean_clone, "HEAD", cx)?;
        let is_from_doctor = matches!(task.draft.source, Some(Source::Doctor(_)));
        if is_from_doctor && self.finding(task, &self.clean_clone, cx)?.is_none() {
            return Ok(false);
        }

        self.find_gate(cx)?;
        self.run_setup(&self.clean_clone, VERIFICATION_CACHES, cx)?;
        self.test_head(cx)?;
        self.check_head(task, cx)?;
        Ok(true)
    }

    fn check_head(&mut self, task: &Task, cx: &Context) -> Result<()> {
        let Some(gate) = &self.gate else { return Ok(()) };
        if !gate.dir.is_dir() || !gate.dir.starts_with(&self.clean_clone.root) {
            return Err(Error::new(Code::BadRow, "the gate's checkDir is not a folder of HEAD", "correct `checkDir`"));
        }

        let (run, blocked_hosts) = self.run_in(gate, &self.clean_clone, VERIFICATION_CACHES, cx)?;
        if run.outcome != GateOutcome::Pass {
            self.require_gate_can_start(gate, &run, &blocked_hosts, cx)?;
        }
        cx.events.inform(&format!("{}: `{}` on HEAD: {}", task.id, gate.command_line(), run.outcome));
        self.baseline = Some(run);
        Ok(())
    }

    /// Records the clean clone's gate, if it has one, and the files that define the gate and its setup command.
    fn find_gate(&mut self, cx: &Context) -> Result<()> {
        let project = self.project_in(&self.clean_clone);
        let git = Git::new(cx.settings, cx.cancel)?;
        let files = project.open(&git)?;
        let Some(gate) = Gate::find(&project, &RepoFile::read(files.path())?, &files, &Package::find(&files)) else {
            return Ok(());
        };

        let Gate { command, dir, .. } = gate.relocated(&self.original, &self.clean_clone.root);
        self.gate_definition = GateDefinition::of(&command, &dir, &self.clean_clone.root);
        self.gate = Some(Gate { dir, ..gate });
        if let Some(setup) = Gate::setup_command(&project) {
            self.gate_definition.add(&setup.relocated(&self.original, &self.clean_clone.root).command, &setup.dir);
        }
        Ok(())
    }

    /// Resets the clean clone to HEAD plus `patch`, except that whatever defines the gate or the test command stays as
    /// it is in HEAD. Returns those `changed_files` whose changes were held back, wholly or in part.
    pub fn apply_except_gate<'a>(
        &self,
        patch: &str,
        changed_files: &[&'a Path],
        cx: &Context,
    ) -> Result<Vec<&'a Path>> {
        // A test file that the test command names directly is still a test, which a patch may rightly change.
        let test_definition = self.tests.as_ref().map(|tests| &tests.definition);
        let defines_tests =
            |file: &Path| test_definition.is_some_and(|tests| tests.includes(file)) && !is_test_file(file);
        let mut gate_files: Vec<&Path> = changed_files
            .iter()
            .copied()
            .filter(|file| self.gate_definition.includes(file) || defines_tests(file))
            .collect();
        let tree = self.clean_repo(cx).patched_tree(patch, &gate_files)?;
        self.reset_files(&self.clean_clone, &tree, cx)?;

        for file in changed_files {
            let mut definitions = test_definition.into_iter().chain([&self.gate_definition]);
            if definitions.any(|definition| definition.includes_scripts_of(file))
                && self.restore_scripts(file, &tree, cx)?
            {
                gate_files.push(file);
            }
        }
        Ok(gate_files)
    }

    /// Puts HEAD's `scripts` back into a `package.json` of the clean clone, if they differ in the patched `tree`. The
    /// file's other changes stay. Returns whether the file was rewritten.
    fn restore_scripts(&self, file: &Path, tree: &str, cx: &Context) -> Result<bool> {
        let git = self.clean_repo(cx);
        let read_manifest = |tree: &str| -> Result<Option<Value>> {
            Ok(git.read_file(tree, file)?.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
        };
        let old = read_manifest("HEAD")?;
        let new = read_manifest(tree)?;
        let Some(old) = old else { return Ok(false) };
        let old_scripts = old.get("scripts").cloned();
        if old_scripts.as_ref() == new.as_ref().and_then(|manifest| manifest.get("scripts")) {
            return Ok(false);
        }

        // The patch may have turned a folder into a symbolic link, and writing through that could leave the clone.
        let path = self.clean_clone.root.join(file);
        if path.parent().is_none_or(|folder| paths::resolve_symlinks(folder) != folder) {
            return Ok(false);
        }

        let mut manifest = new.filter(Value::is_object).unwrap_or(old);
        manifest["scripts"] = old_scripts.unwrap_or_else(|| serde_json::json!({}));
        store::write_public(&path, format!("{manifest:#}\n").as_bytes())?;
        Ok(true)
    }

    /// Resets the clean clone to HEAD plus all of `patch`, including its changes to the gate.
    pub fn apply_whole_patch(&self, patch: &str, cx: &Context) -> Result<()> {
        let tree = self.clean_repo(cx).patched_tree(patch, &[])?;
        self.reset_files(&self.clean_clone, &tree, cx)
    }

    /// Returns the task's doctor finding, if the patched clean clone still has it.
    pub fn remaining_finding(&self, task: &Task, cx: &Context) -> Result<Option<Finding>> {
        self.finding(task, &self.clean_clone, cx)
    }

    /// Runs the setup command and then the gate in the patched clean clone. Describes the first of them that fails, or
    /// returns `None` if both pass.
    pub fn gate_failure(&self, cx: &Context) -> Result<Option<String>> {
        let is_needed = self.gate.is_some() || self.tests.is_some();
        let setup = Gate::setup_command(&self.project_in(&self.clean_clone)).filter(|_| is_needed);
        for command in setup.iter().chain(&self.gate) {
            let (run, _) = self.run_in(command, &self.clean_clone, VERIFICATION_CACHES, cx)?;
            if run.outcome != GateOutcome::Pass {
                let is_same_as_head = self
                    .baseline
                    .as_ref()
                    .is_some_and(|baseline| baseline.outcome == run.outcome && baseline.tail == run.tail);
                let note = if is_same_as_head { ", just as on HEAD" } else { "" };
                return Ok(Some(format!(
                    "`{}`: {}{note}\n{}",
                    command.command_line(),
                    run.outcome,
                    run.tail.join("\n")
                )));
            }
        }
        Ok(None)
    }
}
