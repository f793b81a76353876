use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Capability, ChosenBy, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    config::{CHECK_JOBS, CHECK_TIMEOUT, parse_count},
    error::Result,
    fleet::{
        checks::{Gate, Outcome, Source, sandboxed::run_sandboxed},
        rows::{self, Row},
        selection::{self, ProjectArgs},
    },
    project::{Project, RepoFile, git::Git, toolchain::Package},
    sys::{clock::parse_duration, redact, shell::quote},
};

/// Run each project's quick gate: the declared one, else one inferred from its scripts or toolchain
///
/// A gate is the repository's own code, so a project that was only discovered is skipped unless
/// --infer is given. Exit 1 on a fail or a timeout.
#[derive(clap::Args)]
pub struct Check {
    /// Run the registry's `doctor` command instead of `check`
    #[arg(long)]
    doctor: bool,

    /// Also run the gates of projects that were only discovered
    #[arg(long)]
    infer: bool,

    /// How many gates run at once [default: 4]
    #[arg(long, short, value_name = "N", value_parser = parse_count)]
    jobs: Option<usize>,

    /// Kill a gate, and all that it started, after this long [default: 120s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// Say what would run, and run nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    choice: ProjectArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    projects: Vec<Row<Checked>>,
    dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Checked {
    result: Outcome,
    /// Why it was skipped.
    reason: Option<Skip>,
    #[serde(flatten)]
    gate: Option<Gate>,
    /// Null after a timeout. A gate that a signal ended has 128 plus the signal's number.
    exit_code: Option<i32>,
    duration_ms: Option<u64>,
    /// The last 20 lines of stdout and stderr.
    tail: Vec<String>,
    /// The heavy gate, as a next step. chime never runs it.
    full_gate: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Skip {
    NoGate,
    /// It was only discovered, and --infer was not given.
    NeedsInfer,
    DryRun,
}

impl Checked {
    /// Whether the gate ran or, with --dry-run, would run.
    fn runs(&self) -> bool {
        self.reason.is_none_or(|reason| reason == Skip::DryRun)
    }
}

impl Capability for Check {
    const NAME: &'static str = "check";
    const EFFECT: Effect = Effect::Exec;
    const TOOL: ToolPolicy = ToolPolicy::up_front();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Run this repository's gate", "chime check"),
        ("See what would run under a folder", "chime check --root ~/src --infer --dry-run"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let jobs = self.jobs.map_or_else(|| cx.settings.get(&CHECK_JOBS), Ok)?;
        let timeout = self.timeout.map_or_else(|| cx.settings.get(&CHECK_TIMEOUT), Ok)?;
        let (chosen, git) =
            (selection::select(&self.choice.request(), cx)?.projects, Git::new(cx.settings, cx.cancel)?);
        let projects = rows::visit(&chosen, jobs, cx, |project| self.check(project, &git, timeout, cx))?;
        Ok(Report { projects, dry_run: self.dry_run })
    }
}

impl Check {
    fn check(&self, project: &Project, git: &Git, timeout: Duration, cx: &Context) -> Result<Checked> {
        let folder = project.open(git)?;
        let gate = match self.doctor {
            true => Gate::doctor(project),
            false => {
                let own = RepoFile::read(folder.path())?;
                for slip in &own.warnings {
                    cx.events.warn(slip);
                }
                Gate::find(project, &own, &folder, &Package::find(&folder))
            }
        };
        let full_gate = project.entry.as_ref().and_then(|entry| entry.full_gate.as_deref()).map(redact::urls);
        let skipped = |gate, reason| {
            let (result, full_gate) = (Outcome::Skipped, full_gate.clone());
            Ok(Checked {
                result,
                reason: Some(reason),
                gate,
                exit_code: None,
                duration_ms: None,
                tail: Vec::new(),
                full_gate,
            })
        };
        let Some(gate) = gate else { return skipped(None, Skip::NoGate) };
        if project.is_only_discovered && !self.infer {
            return skipped(Some(gate), Skip::NeedsInfer);
        }
        gate.verify_dir(project)?;
        if self.dry_run {
            return skipped(Some(gate), Skip::DryRun);
        }
        let run = match cx.rights {
            Some(rights) => run_sandboxed(&gate, rights, timeout, cx)?,
            None => {
                let voucher = if gate.source == Source::Registry { ChosenBy::Person } else { ChosenBy::Repository };
                let plan = format!("run `{}` in {}", gate.display(), gate.dir.display());
                cx.authorize(Action::Execute(voucher), &plan, &format!("chime check {}", quote(&project.path)))?;
                gate.run(&folder, timeout, cx.cancel)?
            }
        };
        Ok(Checked {
            result: run.outcome,
            reason: None,
            exit_code: run.exit_code,
            duration_ms: Some(run.duration_ms),
            tail: run.tail,
            gate: Some(gate),
            full_gate,
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let checked = || rows::found(&self.projects).map(|(_, checked)| checked);
        let answer = if self.projects.is_empty() || checked().any(|checked| checked.runs()) {
            rows::gate(
                self.projects.len(),
                !checked().any(|checked| matches!(checked.result, Outcome::Fail | Outcome::Timeout)),
            )
        } else if checked().any(|checked| checked.gate.is_some()) {
            rows::nothing_to_check("every project was skipped", "add --infer if you trust their code")
        } else {
            rows::nothing_to_check(
                "no project has a gate",
                r#"declare one in .chime.json or the registry, as "check": ["npm", "test"]; --doctor needs a row's `doctor`"#,
            )
        };
        rows::verdict(&self.projects, answer)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            rows::show_none(page);
        }
        for (row, checked) in rows::found(&self.projects) {
            let (label, remark) = match (checked.result, checked.exit_code) {
                (Outcome::Skipped, _) if checked.runs() => ("would run".plain(), String::new()),
                (Outcome::Skipped, _) => (
                    "skipped".faint(),
                    if checked.gate.is_some() {
                        "only discovered; --infer runs its gate"
                    } else {
                        "it has no such gate"
                    }
                    .to_owned(),
                ),
                (Outcome::Pass, _) => ("pass".good(), String::new()),
                (failure, code) => {
                    (failure.to_string().bad(), code.map(|code| format!("exit {code}, ")).unwrap_or_default())
                }
            };
            let took = checked.duration_ms.map(|ms| format!("{:.1}s", ms as f64 / 1000.0)).unwrap_or_default();
            page.item(label.padded(7) + "  " + row.name.strong() + "  ", &format!("{remark}{took}"));
            if let Some(gate) = checked.gate.as_ref().filter(|_| checked.runs()) {
                let how = if gate.source == Source::Inferred { "inferred from" } else { "declared in" };
                let place = gate.dir.strip_prefix(&row.path).unwrap_or(&gate.dir).display().to_string();
                let place = if place.is_empty() { place } else { format!(", in {place}") };
                page.line(
                    "  $ ".faint() + gate.display().command() + format!("  # {how} {}{place}", gate.basis).faint(),
                );
            }
            for line in checked.tail.iter().filter(|_| checked.result != Outcome::Pass || self.projects.len() == 1) {
                page.line("  | ".faint() + line.replace('\t', "    "));
            }
            if let Some(full_gate) = &checked.full_gate {
                page.line("  next, the full gate: ".faint() + full_gate);
            }
        }
        rows::show_errors(page, &self.projects);
    }
}
