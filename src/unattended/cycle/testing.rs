//! Runs a project's tests in the clean clone: on HEAD, with the patch, and with only the patch's test files.

use std::path::Path;

use super::{author::VERIFICATION_CACHES, clones::TaskClones};
use crate::{
    capability::Context,
    config::TEST_TIMEOUT,
    error::{Code, Result},
    fleet::{
        checks::{ChangedText, Gate, GateOutcome, GateSource, TestRun, TestsReport, missing_in_output, sandboxed},
        review::is_test_file,
    },
    project::{
        Project, RepoFile,
        git::Git,
        toolchain::{
            Package,
            gate::{GateDefinition, Purpose},
        },
    },
};

/// A project's test command as HEAD has it.
pub struct HeadTests {
    pub command: Gate,
    /// The files that define the command.
    pub definition: GateDefinition,
    pub run: TestRun,
}

impl TaskClones {
    /// Finds HEAD's tests and runs them. That they fail or cannot start is recorded, and is no error.
    pub(super) fn test_head(&mut self, cx: &Context) -> Result<()> {
        let Some(command) = self.find_tests(cx)? else { return Ok(()) };
        let definition = GateDefinition::of(&command.command, &command.dir, &self.clean_clone.root);
        cx.events.inform(&format!("running `{}` on HEAD", command.command_line()));
        let run = self.run_tests(&command, cx)?;
        cx.events.inform(&format!("`{}` on HEAD: {}", command.command_line(), run.outcome));
        // Tests that fail on HEAD or cannot start block nothing, even where they also serve as the gate.
        if run.outcome != GateOutcome::Pass {
            self.gate.take_if(|gate| gate.stands_in_for(&command));
        }
        self.tests = Some(HeadTests { command, definition, run });
        Ok(())
    }

    fn find_tests(&self, cx: &Context) -> Result<Option<Gate>> {
        let git = Git::new(cx.settings, cx.cancel)?;
        let find_in = |project: &Project| -> Result<Option<Gate>> {
            let files = project.open(&git)?;
            Ok(Gate::find_for(Purpose::Tests, project, &RepoFile::read(files.path())?, &files, &Package::find(&files)))
        };
        let mut found = find_in(&self.project_in(&self.clean_clone))?;
        // A shared venv appears in the clone only inside the sandbox, so only the checkout's command names its Python.
        let is_inferred = |tests: &Gate| tests.source == GateSource::Inferred;
        let has_venv = self.dependencies.iter().any(|folder| self.original.join(folder).join("pyvenv.cfg").is_file());
        if has_venv && found.as_ref().is_some_and(is_inferred) {
            found = find_in(&self.project).ok().flatten().filter(is_inferred).or(found);
        }
        Ok(found.map(|tests| tests.relocated(&self.original, &self.clean_clone.root)))
    }

    fn run_tests(&self, tests: &Gate, cx: &Context) -> Result<TestRun> {
        if !tests.dir.is_dir() || !tests.dir.starts_with(&self.clean_clone.root) {
            return Ok(TestRun::not_started("its checkDir is not a folder of the clone".to_owned()));
        }
        cx.events.start_step(&format!("Running {}", tests.command_line()), None);
        let job = sandboxed::tests_command(tests);
        let (run, blocked_hosts) = match self.run_job(&job, &TEST_TIMEOUT, &self.clean_clone, VERIFICATION_CACHES, cx) {
            Err(error) if error.code == Code::MissingProgram => return Ok(TestRun::not_started(error.message)),
            result => result?,
        };
        let project = self.project_in(&self.clean_clone);
        let git = Git::new(cx.settings, cx.cancel)?;
        let files = project.open(&git)?;
        let missing = missing_in_output(tests, &run, &files, &Package::find(&files)).map(|error| error.message);
        let blocked = blocked_hosts.first().map(|host| format!("the sandbox has no grant for {host}"));
        let cannot_start = missing.or(blocked).filter(|_| run.outcome != GateOutcome::Pass);
        Ok(TestRun::new(run, cannot_start))
    }

    /// Runs the tests on the clean clone as it is, and compares them with HEAD's. `diff` is what has been applied.
    pub(super) fn compare_tests(&self, diff: &str, cx: &Context) -> Result<TestsReport> {
        let (command, on_head) = match &self.tests {
            Some(HeadTests { command, run, .. }) if run.outcome == GateOutcome::Timeout => {
                return Ok(TestsReport::too_slow(command.command_line()));
            }
            Some(HeadTests { command, run, .. }) => (Some(command.clone()), Some(run)),
            None => (self.find_tests(cx)?, None),
        };
        let Some(command) = command else { return Ok(TestsReport::without_command()) };

        Ok(TestsReport::compare(
            &command.command_line(),
            on_head,
            &self.run_tests(&command, cx)?,
            &ChangedText::of_diff(diff),
        ))
    }

    /// Returns whether the patch's test files fail on HEAD's code, or `None` if the two cannot be taken apart.
    pub(super) fn tests_fail_without(&self, diff: &str, changed_files: &[&Path], cx: &Context) -> Result<Option<bool>> {
        let others: Vec<&Path> = changed_files.iter().copied().filter(|file| !is_test_file(file)).collect();
        if others.is_empty() || others.len() == changed_files.len() {
            return Ok(None);
        }
        let tree = self.clean_repo(cx).patched_tree(diff, &others)?;
        self.reset_files(&self.clean_clone, &tree, cx)?;
        self.run_setup(&self.clean_clone, VERIFICATION_CACHES, cx)?;
        Ok(self.compare_tests(diff, cx)?.has_new_failure())
    }
}
