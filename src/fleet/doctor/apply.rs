//! Plans and applies the fixes that neither commit nor push, for `chime doctor --fix`.

use std::{collections::HashSet, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Diagnosis, DoctorOptions, Finding, FindingId, FixKind, examine};
use crate::{
    error::Result,
    fleet::maybe_known::MaybeKnown,
    project::{Project, files::ProjectFiles, git::Git},
    sys::{events::Events, process::Process},
};

const FIX_TIMEOUT: Duration = Duration::from_secs(600);

/// What `--fix` did in one project.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fixes {
    /// The fixes that were applied, in order.
    pub fixed: Vec<Fix>,
    /// The fixes that --confirm would apply. Applying them may bring up more.
    pub planned: Vec<Fix>,
    pub failed: Vec<Fix>,
    /// The fixes that are left to the user.
    pub not_fixed: Vec<Fix>,
}

#[derive(Serialize, JsonSchema)]
pub struct Fix {
    pub id: MaybeKnown<FindingId>,
    pub title: String,
    pub path: Option<String>,
    /// The shell command.
    pub fix: String,
    /// Why the fix failed, or is left to the user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

pub struct Fixer<'a> {
    pub git: &'a Git,
    pub options: &'a DoctorOptions,
    pub events: &'a dyn Events,
    /// Whether the fixes are applied, and not only planned.
    pub is_confirmed: bool,
    /// Whether a package manager may run in a project that is not registered.
    pub trusts_unregistered: bool,
}

impl Fixer<'_> {
    /// Applies fixes until none is left, and returns the diagnosis after the last.
    ///
    /// The project is examined again after each fix, since one fix can change what another must do. No fix runs twice.
    pub fn fix(&self, project: &Project) -> Result<Diagnosis> {
        let mut fixes = Fixes::default();
        let mut tried = HashSet::new();
        loop {
            let files = project.open(self.git)?;
            let diagnosis = examine(project, &files, self.options, self.events)?;
            let untried = diagnosis.findings.iter().filter_map(|finding| self.describe(finding, project, &files));
            let (mut allowed, refused): (Vec<Fix>, Vec<Fix>) =
                untried.filter(|fix| !tried.contains(&fix.fix)).partition(|fix| fix.reason.is_none());
            if !self.is_confirmed || allowed.is_empty() {
                return Ok(Diagnosis {
                    fixes: Some(Fixes { planned: allowed, not_fixed: refused, ..fixes }),
                    ..diagnosis
                });
            }

            let fix = allowed.swap_remove(0);
            tried.insert(fix.fix.clone());
            let process = Process::new("sh", &project.path, FIX_TIMEOUT).args(["-c", &fix.fix]);
            let output = process.merge_output().without_prompts().run(&self.options.cancel)?;
            if output.succeeded() {
                fixes.fixed.push(fix);
            } else {
                fixes.failed.push(Fix { reason: Some(output.to_error(&fix.fix).message), ..fix });
            }
        }
    }

    /// Returns the finding's fix, with the reason why chime must not apply it, if there is one.
    fn describe(&self, finding: &Finding, project: &Project, files: &ProjectFiles) -> Option<Fix> {
        let is_trusted = project.entry.is_some() || self.trusts_unregistered;
        let reason = match finding.fix_kind {
            FixKind::CommitsOrPushes => Some("it commits or pushes".to_owned()),
            FixKind::RunsPackageManager if !is_trusted => {
                Some("it runs a package manager; register the project, or add --infer".to_owned())
            }
            _ => {
                files.repo().and_then(|repo| repo.operation()).map(|operation| format!("a {operation} is in progress"))
            }
        };
        let Finding { id, title, path, fix, .. } = finding;
        Some(Fix { id: id.clone(), title: title.clone(), path: path.clone(), fix: fix.clone()?, reason })
    }
}
