//! Runs the project's gate and tests for `chime code --verify`.

use std::{
    path::{Path, PathBuf},
    slice,
};

use parking_lot::Mutex;

use super::head_clone::HeadClone;
use crate::{
    capability::{Context, Mode, Rights},
    config::{CHECK_TIMEOUT, TEST_TIMEOUT},
    error::{Code, Error, Result},
    fleet::{
        checks::{ChangedText, Gate, GateOutcome, TestRun, TestsReport, TestsResult, missing_in_output, sandboxed},
        review::is_test_file,
        selection,
    },
    project::{
        Project, RepoFile, SelectionRequest,
        git::{Git, isolated},
        toolchain::{Package, gate::Purpose},
    },
    sys::{text, words::list_up_to},
    workspace::snapshot::Recorder,
};

const COUNTS_ALL: &str = "That counts all that is not committed.";

/// The commands that judge a session's changes. They are chosen before any edit, so that the model cannot change them.
pub struct Verifier {
    project: Project,
    gate: Option<Gate>,
    tests: Option<Gate>,
    /// The run of the tests before the first turn, or else their latest run in which none was broken.
    baseline: Mutex<Option<TestRun>>,
    /// The clone in which HEAD's code is tested, once that has been needed.
    head: Mutex<Option<HeadClone>>,
    /// The commit that was HEAD when the baseline was taken.
    baseline_commit: Option<String>,
    /// Whether the project had uncommitted changes then, so that the baseline is not of HEAD.
    was_dirty: bool,
}

/// The result of verifying the files as they are.
pub struct VerifierReport {
    /// The last lines of the gate.
    pub gate_tail: Vec<String>,
    pub tests: TestsReport,
    /// The message that sends the model back to work, if anything failed.
    pub repair_request: Option<String>,
}

impl Verifier {
    /// Finds the project's gate and tests, and checks that the gate can start.
    pub fn find(rights: &Rights, cx: &Context) -> Result<Self> {
        let request =
            SelectionRequest { names: slice::from_ref(&rights.path_policy.root), ..SelectionRequest::default() };
        let project = selection::select(&request, cx)?.projects.swap_remove(0);
        let git = Git::new(cx.settings, cx.cancel)?;
        let files = project.open(&git)?;
        let repo_file = RepoFile::read(files.path())?;

        let packages = Package::find(&files);
        let [gate, tests] = [Purpose::Check, Purpose::Tests]
            .map(|purpose| Gate::find_for(purpose, &project, &repo_file, &files, &packages));
        if gate.is_none() && tests.is_none() {
            let message = format!("{} has no gate to verify with", project.name);
            return Err(Error::new(Code::NothingToCheck, message, "declare `check` in .chime.json or the registry"));
        }
        for command in gate.iter().chain(&tests) {
            command.verify_dir(&project)?;
        }
        if let Some(gate) = &gate {
            sandboxed::require_ready(gate, &files, &packages, rights, cx)?;
        }
        Ok(Self {
            project: project.clone(),
            gate,
            tests,
            baseline: Mutex::default(),
            head: Mutex::default(),
            baseline_commit: None,
            was_dirty: false,
        })
    }

    /// Runs the tests before the model changes anything, so that it is not blamed for those that fail already. They run
    /// again only after a commit, which may have brought failures of its own.
    pub fn take_baseline(&mut self, rights: &Rights, cx: &Context) -> Result<()> {
        let Some(tests) = self.tests.as_ref().filter(|_| rights.mode() != Mode::Plan) else { return Ok(()) };
        let (commit, files) = self.uncommitted(rights, cx)?.unzip();
        if self.baseline.get_mut().is_some() && commit == self.baseline_commit {
            return Ok(());
        }
        cx.events.inform(&format!("running {} before any change", tests.command_line()));
        self.baseline_commit = commit;
        self.was_dirty = files.is_some_and(|files| !files.is_empty());
        let run = self.run_tests(tests, rights, cx)?;
        if let (None, false, Some(reason)) = (&self.gate, run.has_started(), &run.why_none_ran) {
            let message = format!("{} has no gate, and no tests to verify with, as {reason}", self.project.name);
            return Err(Error::new(
                Code::NothingToCheck,
                message,
                "make the tests start, or declare `check` in .chime.json",
            ));
        }
        // Tests that fail already block nothing, even where they also serve as the gate.
        if run.outcome == GateOutcome::Fail && run.why_none_ran.is_none() {
            self.gate.take_if(|gate| gate.stands_in_for(tests));
        }
        *self.baseline.get_mut() = Some(run);
        Ok(())
    }

    fn compare_tests(&self, tests: &Gate, rights: &Rights, cx: &Context) -> Result<TestsReport> {
        let mut baseline = self.baseline.lock();
        if baseline.as_ref().is_some_and(|run| run.outcome == GateOutcome::Timeout) {
            return Ok(TestsReport::too_slow(tests.command_line()));
        }
        cx.events.inform(&format!("testing with {}", tests.command_line()));
        let run = self.run_tests(tests, rights, cx)?;
        let change = ChangedText { added: changed_text(rights, cx), ..ChangedText::default() };
        let mut report = TestsReport::compare(&tests.command_line(), baseline.as_ref(), &run, &change);
        if report.result != TestsResult::Failed
            && let Err(error) = self.compare_with_head(tests, &run, &mut report, rights, cx)
        {
            cx.cancel.check()?;
            cx.events.warn(&format!("the tests were not tried on HEAD: {error}"));
        }
        if report.result != TestsResult::Failed {
            *baseline = Some(run);
        }
        Ok(report)
    }

    /// Returns HEAD's id and the files that differ from it, or `None` if the project has no commit.
    fn uncommitted(&self, rights: &Rights, cx: &Context) -> Result<Option<(String, Vec<PathBuf>)>> {
        let git = Git::new(cx.settings, cx.cancel)?;
        let files = self.project.open(&git)?;
        let root = &rights.path_policy.root;
        let Some(head) = files.repo().filter(|repo| repo.root() == root).and_then(|repo| repo.head()) else {
            return Ok(None);
        };
        Ok(Some((head.id.to_string(), isolated::uncommitted_files(root, cx.cancel)?)))
    }

    /// Adds to `report` what only HEAD's code can tell: whether earlier uncommitted work broke the tests that fail, and
    /// whether the changed test files need the change. Nothing is cloned unless one of those is in question.
    fn compare_with_head(
        &self,
        tests: &Gate,
        run: &TestRun,
        report: &mut TestsReport,
        rights: &Rights,
        cx: &Context,
    ) -> Result<()> {
        let changed = changed_files(cx);
        let has_changed_tests = changed.iter().any(|file| is_test_file(file.as_ref()));
        let may_hide_failure = self.was_dirty && (report.result != TestsResult::Passed || has_changed_tests);
        if !may_hide_failure && !has_changed_tests {
            return Ok(());
        }
        let Some((commit, files)) = self.uncommitted(rights, cx)? else { return Ok(()) };
        let files: Vec<&Path> = files.iter().map(PathBuf::as_path).collect();
        let test_files: Vec<&Path> = files.iter().copied().filter(|file| is_test_file(file)).collect();
        let tries_new_tests =
            has_changed_tests && report.result != TestsResult::NotRun && (1..files.len()).contains(&test_files.len());
        if !may_hide_failure && !tries_new_tests {
            return Ok(());
        }

        let mut slot = self.head.lock();
        let head = match slot.take().filter(|head| head.commit == commit) {
            Some(head) => slot.insert(head),
            None => {
                cx.events.inform(&format!("running {} on HEAD", tests.command_line()));
                slot.insert(HeadClone::create(tests, rights, cx)?)
            }
        };
        if !head.is_comparable_to(run) {
            report.summary += " They were not compared with HEAD, as they do not run in a clone of it.";
            return Ok(());
        }

        if may_hide_failure {
            let against_head = head.compare(&tests.command_line(), run, &files, cx)?;
            if against_head.result == TestsResult::Failed {
                *report = TestsReport { summary: format!("{} {COUNTS_ALL}", against_head.summary), ..against_head };
                return Ok(());
            }
            if against_head.removed.len() > report.removed.len() {
                report.summary += &format!(" Gone or skipped since HEAD: {}.", list_up_to(5, &against_head.removed));
                report.removed = against_head.removed;
            }
        }
        if tries_new_tests && let Some(fails) = head.fails_with(&test_files, cx)? {
            report.set_fails_without_change(fails);
            if self.was_dirty || files.len() > changed.len() {
                report.summary += &format!(" {COUNTS_ALL}");
            }
        }
        Ok(())
    }

    fn run_tests(&self, tests: &Gate, rights: &Rights, cx: &Context) -> Result<TestRun> {
        let run = match sandboxed::run_tests(tests, rights, cx.settings.get(&TEST_TIMEOUT)?, &cx.as_tool()) {
            Err(error) if matches!(error.code, Code::MissingProgram | Code::NeedsConsent) => {
                return Ok(TestRun::not_started(error.message));
            }
            run => run?,
        };
        let git = Git::new(cx.settings, cx.cancel)?;
        let files = self.project.open(&git)?;
        let missing =
            missing_in_output(tests, &run, &files, &Package::find(&files)).filter(|_| run.outcome == GateOutcome::Fail);
        Ok(TestRun::new(run, missing.map(|error| error.message)))
    }

    /// Runs the gate, and if that passes the tests.
    pub fn verify(&self, rights: &Rights, cx: &Context) -> Result<VerifierReport> {
        let mut gate_tail = Vec::new();
        if let Some(gate) = &self.gate {
            cx.events.inform(&format!("verifying with {}", gate.command_line()));
            let run = sandboxed::run_sandboxed(gate, rights, cx.settings.get(&CHECK_TIMEOUT)?, &cx.as_tool())?;
            cx.events.inform(&format!("the gate: {}", run.outcome));
            gate_tail = run.tail;
            if run.outcome != GateOutcome::Pass {
                let what = format!("gate, `{}`: {}.", gate.command_line(), run.outcome);
                let repair_request = Some(repair_request(&what, &gate_tail));
                return Ok(VerifierReport {
                    gate_tail,
                    tests: TestsReport::not_run(None, "the gate failed first"),
                    repair_request,
                });
            }
        }

        let tests = match &self.tests {
            Some(tests) => self.compare_tests(tests, rights, cx)?,
            None => TestsReport::without_command(),
        };
        match tests.result {
            TestsResult::Passed | TestsResult::Failed => cx.events.inform(&tests.summary),
            TestsResult::AlreadyFailing | TestsResult::NotRun | TestsResult::Unverified => {
                cx.events.warn(&tests.summary)
            }
        }
        let repair_request = (tests.result == TestsResult::Failed)
            .then(|| repair_request(&format!("tests. {}", tests.summary), &tests.tail));
        Ok(VerifierReport { gate_tail, tests, repair_request })
    }
}

fn repair_request(what: &str, tail: &[String]) -> String {
    format!("[chime ran the project's {what} Mend the cause. Its last lines follow.]\n{}", tail.join("\n"))
}

/// Returns the files that this turn has changed.
fn changed_files(cx: &Context) -> Vec<String> {
    cx.state.get::<Recorder>().running_turn().map(|turn| turn.changed_files()).unwrap_or_default()
}

fn changed_text(rights: &Rights, cx: &Context) -> String {
    changed_files(cx).iter().filter_map(|file| text::read(&rights.path_policy.root.join(file)).ok()?).collect()
}
