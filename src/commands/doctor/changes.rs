//! Holds the flags with which `chime doctor` changes something: `--fix` and `--accept`.

use std::{collections::HashSet, path::Path};

use crate::{
    capability::{Context, Page, Styled},
    error::{Code, Error, Result},
    fleet::{
        doctor::{
            Diagnosis, DoctorOptions, FindingId,
            apply::{Fix, Fixer},
        },
        rows::{self, Row},
    },
    project::{
        Acceptance, Project, Registry, RowChange,
        git::{self, Git},
    },
    sys::{shell, words::count},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Fixing and accepting", about = None, long_about = None)]
pub struct ChangeArgs {
    /// Show the fixes that neither commit nor push, and apply them with --confirm
    #[arg(long, conflicts_with_all = ["peer", "staged", "history", "format", "explain", "accept"])]
    pub fix: bool,

    /// Apply the fixes, until none is left
    #[arg(long, requires = "fix")]
    confirm: bool,

    /// Show the plan of --fix, even with --confirm
    #[arg(long, requires = "fix")]
    dry_run: bool,

    /// Let a fix run a package manager in a project that is not registered
    #[arg(long, requires = "fix")]
    infer: bool,

    /// Accept this finding, in the project's row in the registry
    #[arg(long, value_name = "ID", hide_possible_values = true, requires = "reason", conflicts_with_all = ["peer", "explain"])]
    pub accept: Option<FindingId>,

    /// Why the finding is accepted
    #[arg(long, value_name = "TEXT", requires = "accept")]
    reason: Option<String>,

    /// Accept the finding only for this file, folder or pattern
    #[arg(long, requires = "accept")]
    path: Option<String>,
}

impl ChangeArgs {
    /// Returns whether the user asked for fixes, but neither confirmed them nor asked only for the plan.
    pub fn awaits_consent(&self) -> bool {
        self.fix && !self.confirm && !self.dry_run
    }

    /// Writes the finding of `--accept` into each project's row.
    pub fn accept(&self, id: FindingId, projects: &[Project], cx: &Context) -> Result<()> {
        let Some(reason) = self.reason.clone().filter(|reason| !reason.trim().is_empty()) else {
            return Err(Error::new(Code::Usage, "--reason is empty", "say why the finding is acceptable"));
        };
        if let Some(project) = projects.iter().find(|project| project.entry.is_none() && project.problem.is_none()) {
            let hint =
                format!("run `chime projects add {}`, or add `ignore` to its .chime.json", shell::quote(&project.path));
            return Err(Error::new(Code::UnknownProject, format!("{} is not registered", project.name), hint));
        }
        let names: Vec<String> = projects.iter().map(|project| project.name.clone()).collect();
        let accepted = Some(Acceptance { id: id.to_string(), path: self.path.clone(), reason });
        Registry::update(cx.settings, cx.cancel, &names, &RowChange { accepted, ..RowChange::default() })
    }

    /// Plans or applies each project's fixes, on at most `jobs` threads.
    pub fn fix(
        &self,
        projects: &[Project],
        jobs: usize,
        options: &DoctorOptions,
        cx: &Context,
    ) -> Result<Vec<Row<Diagnosis>>> {
        let git = Git::new(cx.settings, cx.cancel)?;
        let is_confirmed = self.confirm && !self.dry_run;
        let fixer = Fixer { git: &git, options, events: cx.events, is_confirmed, trusts_unregistered: self.infer };

        // Two projects in one repository would fail on each other's lock of its index.
        let roots: Vec<&Path> = projects.iter().filter_map(|project| git::enclosing_root(&project.path)).collect();
        let shares_repository = roots.iter().collect::<HashSet<_>>().len() < roots.len();
        rows::visit(projects, if shares_repository { 1 } else { jobs }, cx, |project| fixer.fix(project))
    }
}

/// Prints each project's fixes, and then what to do next.
pub fn show_fixes(page: &mut Page, projects: &[Row<Diagnosis>]) {
    let (mut fixed_count, mut planned_count) = (0, 0);
    for (row, diagnosis) in rows::successful(projects) {
        let Some(fixes) = &diagnosis.fixes else { continue };
        fixed_count += fixes.fixed.len();
        planned_count += fixes.planned.len();
        page.gap();
        page.line(row.name.strong() + format!("  {}/100 {}", diagnosis.score, diagnosis.grade));
        let groups = [
            ("fixed".good(), &fixes.fixed, false),
            ("to fix".plain(), &fixes.planned, true),
            ("failed".bad(), &fixes.failed, false),
            ("left".faint(), &fixes.not_fixed, false),
        ];
        for (label, group, shows_command) in groups {
            for Fix { id, title, fix, reason, .. } in group {
                let reason = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
                page.item("  ".plain() + label.clone().padded(8), &format!("{id}: {title}{reason}"));
                if shows_command {
                    page.line("          $ ".faint() + fix.command());
                }
            }
        }
    }

    page.gap();
    page.paragraph(&match (fixed_count, planned_count) {
        (0, 0) => "There is no fix to apply. `chime doctor` shows any findings that have none.".to_owned(),
        (0, _) => format!("{} to apply.", count(planned_count, "fix")),
        _ => format!("Applied {}. Nothing was committed, so review the changes.", count(fixed_count, "fix")),
    });
}
