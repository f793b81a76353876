//! `chime check`: runs each project's gate.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Capability, ChosenBy, Context, Effect, Line, Page, Render, Styled, ToolPolicy, Verdict},
    config::{CHECK_JOBS, CHECK_TIMEOUT, TEST_TIMEOUT, parse_count},
    error::Result,
    fleet::{
        checks::{Gate, GateOutcome, GateSource, SCAN_BASIS, StepRunner, sandboxed::run_sandboxed},
        rows::{self, Row},
        selection::{self, ProjectArgs},
    },
    project::{
        Project, RepoFile,
        files::ProjectFiles,
        git::Git,
        toolchain::{Package, gate::Purpose, toolchains},
    },
    sys::{clock::parse_duration, redact, shell::quote},
};

/// Run each project's quick gate: a check command, declared or inferred from its scripts or toolchain
///
/// A gate is the repository's own code, so projects that were only discovered need --infer.
/// Exits 1 if a gate fails or times out.
#[derive(clap::Args)]
pub struct Check {
    /// Run the registry's `doctor` command instead of `check`
    #[arg(long)]
    doctor: bool,

    /// Run the tests instead
    #[arg(long, conflicts_with = "doctor")]
    tests: bool,

    /// Audit the dependencies instead
    #[arg(long, conflicts_with_all = ["doctor", "tests"])]
    audit: bool,

    /// Also run the gates of projects that were only discovered
    #[arg(long)]
    infer: bool,

    /// How many gates run at once [default: 4]
    #[arg(long, short, value_name = "N", value_parser = parse_count)]
    jobs: Option<usize>,

    /// Kill a gate and its child processes after this long [default: 120s; tests 10m]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// Show the gates without running them
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    project_args: ProjectArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    projects: Vec<Row<CheckResult>>,
    dry_run: bool,
    #[serde(skip)]
    purpose: Purpose,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Checked")]
struct CheckResult {
    result: GateOutcome,
    /// Why the project was skipped.
    reason: Option<SkipReason>,
    #[serde(flatten)]
    gate: Option<Gate>,
    /// The gate's exit code, or 128 plus the number of the signal that ended it. Null after a timeout or a skip.
    exit_code: Option<i32>,
    duration_ms: Option<u64>,
    /// The last 20 lines of stdout and stderr.
    tail: Vec<String>,
    /// The project's full gate, shown as a next step. chime never runs it.
    full_gate: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Skip")]
enum SkipReason {
    NoGate,
    /// The project was only discovered, and --infer was not given.
    NeedsInfer,
    DryRun,
}

impl CheckResult {
    /// Returns whether the gate ran or, with `--dry-run`, would run.
    fn is_runnable(&self) -> bool {
        self.reason.is_none_or(|reason| reason == SkipReason::DryRun)
    }
}

impl Capability for Check {
    const NAME: &'static str = "check";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Run this repository's gate", "chime check"),
        ("Run every project's tests", "chime check --all --tests"),
        ("See what would run under a folder", "chime check --root ~/src --infer --dry-run"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let jobs = self.jobs.map_or_else(|| cx.settings.get(&CHECK_JOBS), Ok)?;
        let timeout_setting = if self.tests { TEST_TIMEOUT } else { CHECK_TIMEOUT };
        let timeout = self.timeout.map_or_else(|| cx.settings.get(&timeout_setting), Ok)?;
        let selected = selection::select(&self.project_args.request(), cx)?.projects;
        let git = Git::new(cx.settings, cx.cancel)?;
        let projects = rows::visit(&selected, jobs, cx, |project| self.check(project, &git, timeout, cx))?;
        Ok(Report { projects, dry_run: self.dry_run, purpose: self.purpose() })
    }
}

impl Check {
    fn purpose(&self) -> Purpose {
        match (self.tests, self.audit) {
            (true, _) => Purpose::Tests,
            (_, true) => Purpose::Audit,
            _ => Purpose::Check,
        }
    }

    fn check(&self, project: &Project, git: &Git, timeout: Duration, cx: &Context) -> Result<CheckResult> {
        let files = project.open(git)?;
        let packages = Package::find(&files);
        let gate = self.find_gate(project, &files, &packages, cx)?;
        let full_gate = project.entry.as_ref().and_then(|entry| entry.full_gate.as_deref()).map(redact::urls);
        let skipped = |gate, reason| CheckResult {
            result: GateOutcome::Skipped,
            reason: Some(reason),
            gate,
            exit_code: None,
            duration_ms: None,
            tail: Vec::new(),
            full_gate: full_gate.clone(),
        };

        let Some(gate) = gate else { return Ok(skipped(None, SkipReason::NoGate)) };
        if project.is_only_discovered && !self.infer {
            return Ok(skipped(Some(gate), SkipReason::NeedsInfer));
        }
        gate.verify_dir(project)?;
        if self.audit {
            warn_of_unaudited(project, &packages, cx);
        }
        if self.dry_run {
            return Ok(skipped(Some(gate), SkipReason::DryRun));
        }

        let runner = StepRunner { files: &files, packages: &packages, purpose: self.purpose() };
        // Only a coding session has `rights`, and its gates run in the sandbox.
        let run = match cx.rights {
            Some(rights) => runner.judge(run_sandboxed(&gate, rights, timeout, cx)?, &gate)?,
            None => {
                let chosen_by = if gate.source == GateSource::Registry { ChosenBy::User } else { ChosenBy::Repository };
                let description = format!("run `{}` in {}", gate.command_line(), gate.dir.display());
                let flag = match self.purpose() {
                    Purpose::Check => "",
                    Purpose::Tests => "--tests ",
                    Purpose::Audit => "--audit ",
                };
                let manual_command = format!("chime check {flag}{}", quote(&project.path));
                cx.authorize(Action::Execute(chosen_by), &description, &manual_command)?;
                runner.run(&gate, timeout, cx.cancel)?
            }
        };
        Ok(CheckResult {
            result: run.outcome,
            reason: None,
            exit_code: run.exit_code,
            duration_ms: Some(run.duration_ms),
            tail: run.tail,
            gate: Some(gate),
            full_gate,
        })
    }

    fn find_gate(
        &self,
        project: &Project,
        files: &ProjectFiles,
        packages: &[Package],
        cx: &Context,
    ) -> Result<Option<Gate>> {
        if self.doctor {
            return Ok(Gate::doctor_command(project));
        }
        let repo_file = RepoFile::read(files.path())?;
        for warning in &repo_file.warnings {
            cx.events.warn(warning);
        }
        if self.purpose() == Purpose::Check
            && let Some(warning) = Gate::hidden_gate_warning(project, &repo_file)
        {
            cx.events.warn(&warning);
        }
        Ok(Gate::find_for(self.purpose(), project, &repo_file, files, packages))
    }
}

/// Warns of each toolchain that has no auditor, because an audit that passes says nothing about it.
fn warn_of_unaudited(project: &Project, packages: &[Package], cx: &Context) {
    for toolchain in toolchains(packages) {
        if toolchain.managers().all(|manager| manager.audit.is_none()) {
            cx.events
                .warn(&format!("{}: {toolchain} has no auditor, so its dependencies are not audited", project.name));
        }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let checks = || rows::successful(&self.projects).map(|(_, check)| check);
        let if_complete = if self.projects.is_empty() || checks().any(CheckResult::is_runnable) {
            let has_failure = checks().any(|check| matches!(check.result, GateOutcome::Fail | GateOutcome::Timeout));
            rows::pass_or_fail(self.projects.len(), !has_failure)
        } else if checks().any(|check| check.gate.is_some()) {
            rows::nothing_to_check("every project was skipped", "add --infer if you trust their code")
        } else if self.purpose == Purpose::Tests {
            let hint = r#"declare them in .chime.json or the registry, as "test": ["make", "test"]"#;
            rows::nothing_to_check("no project has tests that chime can find", hint)
        } else if self.purpose == Purpose::Audit {
            rows::nothing_to_check("no project's toolchain has an auditor", "use a general one, such as osv-scanner")
        } else {
            let hint = concat!(
                r#"declare one in .chime.json or the registry, as "check": ["npm", "test"]; "#,
                "--doctor needs a row's `doctor`",
            );
            rows::nothing_to_check("no project has a gate", hint)
        };
        rows::verdict(&self.projects, if_complete)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            rows::show_no_projects(page);
        }
        for (row, check) in rows::successful(&self.projects) {
            let (label, detail) = describe_outcome(check, self.purpose);
            let duration = check.duration_ms.map(|ms| format!("{:.1}s", ms as f64 / 1000.0)).unwrap_or_default();
            page.item(label.padded(7) + "  " + row.name.strong() + "  ", &format!("{detail}{duration}"));

            if check.is_runnable()
                && let Some(gate) = &check.gate
            {
                for step in gate.commands() {
                    show_gate(page, step, &row.path);
                }
            }
            // Among several projects, the output of a gate that passed is left out.
            if check.result != GateOutcome::Pass || self.projects.len() == 1 {
                for line in &check.tail {
                    page.line("  | ".faint() + line.replace('\t', "    "));
                }
            }
            if let Some(full_gate) = &check.full_gate {
                page.line("  next, the full gate: ".faint() + full_gate);
            }
        }
        rows::show_errors(page, &self.projects);
        self.show_totals(page);
    }
}

impl Report {
    /// Counts the results of several projects, since their output may have filled the screen.
    fn show_totals(&self, page: &mut Page) {
        let count_of = |outcome| rows::successful(&self.projects).filter(|(_, check)| check.result == outcome).count();
        let (passed, failed) =
            (count_of(GateOutcome::Pass), count_of(GateOutcome::Fail) + count_of(GateOutcome::Timeout));
        if self.projects.len() > 1 && passed + failed > 0 {
            page.gap();
            page.line(format!("{passed} passed, {failed} failed, {} not run", self.projects.len() - passed - failed));
        }
    }
}

/// Returns the label that comes before a project's name, and the detail that follows it.
fn describe_outcome(check: &CheckResult, purpose: Purpose) -> (Line, String) {
    match check.result {
        GateOutcome::Skipped if check.is_runnable() => ("would run".plain(), String::new()),
        GateOutcome::Skipped if check.gate.is_some() => {
            ("skipped".faint(), "only discovered; --infer runs its gate".to_owned())
        }
        GateOutcome::Skipped => {
            let reason = match purpose {
                Purpose::Check => "no gate is declared or inferred",
                Purpose::Tests => "no tests are declared or found",
                Purpose::Audit => "its toolchain has no auditor",
            };
            ("skipped".faint(), reason.to_owned())
        }
        GateOutcome::Pass => ("pass".good(), String::new()),
        GateOutcome::Fail | GateOutcome::Timeout => {
            let exit_code = check.exit_code.map(|code| format!("exit {code}, ")).unwrap_or_default();
            (check.result.to_string().bad(), exit_code)
        }
    }
}

/// Prints the gate's command, where it comes from, and its folder if that is not the project's root.
fn show_gate(page: &mut Page, gate: &Gate, project_path: &str) {
    let origin = match gate.source {
        GateSource::Inferred => "inferred from",
        _ if gate.basis == SCAN_BASIS => "from",
        _ => "declared in",
    };
    let dir = gate.dir.strip_prefix(project_path).unwrap_or(&gate.dir).display().to_string();
    let location = if dir.is_empty() { String::new() } else { format!(", in {dir}") };
    page.line(
        "  $ ".faint() + gate.command_line().command() + format!("  # {origin} {}{location}", gate.basis).faint(),
    );
}
