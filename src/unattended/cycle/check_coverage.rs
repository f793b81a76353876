//! Warns about projects whose patches no gate would check, early enough for the user to add one.

use std::collections::BTreeSet;

use super::clones::repository_of;
use crate::{
    capability::Context,
    error::Result,
    fleet::checks::{Gate, GateSource},
    project::{
        REPO_FILE, Registry, RepoFile,
        git::{self, Git},
        toolchain::Package,
    },
    sys::words::abbreviated_list,
    unattended::tasks::Task,
};

/// The advice for a project that has no gate.
pub const NO_GATE_HINT: &str = r#"commit a .chime.json such as {"check": ["npm", "test"]}"#;

/// Returns warnings about those projects of `tasks` that have no gate in HEAD. A project that cannot be read is
/// skipped, because the cycle will report it.
pub fn gate_warnings(tasks: &[Task], cx: &Context) -> Vec<String> {
    let Ok(registry) = Registry::read(cx.settings) else { return Vec::new() };
    let Ok(git) = Git::new(cx.settings, cx.cancel) else { return Vec::new() };
    let projects: BTreeSet<String> = tasks.iter().filter_map(|task| task.draft.project.clone()).collect();
    let mut missing = Vec::new();
    let mut uncommitted = Vec::new();
    for project in projects {
        match gate_state(&project, &registry, &git, cx) {
            Ok(GateState::Missing) => missing.push(project),
            Ok(GateState::Uncommitted) => uncommitted.push(project),
            Ok(GateState::Present) | Err(_) => {}
        }
    }

    let mut warnings = Vec::new();
    if !missing.is_empty() {
        warnings.push(format!("no gate will judge a patch for {}; {NO_GATE_HINT}", abbreviated_list(&missing)));
    }
    if !uncommitted.is_empty() {
        let projects = abbreviated_list(&uncommitted);
        warnings.push(format!("the gate of {projects} will not run until its {REPO_FILE} is committed"));
    }
    warnings
}

enum GateState {
    Present,
    /// The gate is declared in a `.chime.json` that HEAD lacks, so a clone will not have it.
    Uncommitted,
    Missing,
}

fn gate_state(name_or_path: &str, registry: &Registry, git: &Git, cx: &Context) -> Result<GateState> {
    let project = registry.project(name_or_path, cx.settings, cx.cancel)?;
    let files = project.open(git)?;
    let Some(gate) = Gate::find(&project, &RepoFile::read(files.path())?, &files, &Package::find(&files)) else {
        return Ok(GateState::Missing);
    };
    if gate.source != GateSource::Repository {
        return Ok(GateState::Present);
    }

    let repository = repository_of(&project, cx)?;
    let is_committed = git::isolated::is_in_head(&repository, &files.path().join(REPO_FILE), cx.cancel)?;
    Ok(if is_committed { GateState::Present } else { GateState::Uncommitted })
}
