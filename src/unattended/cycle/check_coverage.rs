//! Tells the person, while they can still mend it, of a project whose patches no gate would judge.

use std::collections::BTreeSet;

use super::repository_of;
use crate::{
    capability::Context,
    error::Result,
    fleet::checks::{Gate, Source},
    project::{
        REPO_FILE, Registry, RepoFile,
        git::{self, Git},
        toolchain::Package,
    },
    sys::words::some_of,
    unattended::tasks::Task,
};

pub const REMEDY: &str = r#"commit a .chime.json such as {"check": ["npm", "test"]}"#;

/// A project that cannot be read is left for the cycle to report.
pub fn remarks(tasks: &[Task], cx: &Context) -> Vec<String> {
    let (mut without, mut uncommitted) = (Vec::new(), Vec::new());
    let (Ok(registry), Ok(git)) = (Registry::read(cx.settings), Git::new(cx.settings, cx.cancel)) else {
        return Vec::new();
    };
    for project in BTreeSet::from_iter(tasks.iter().filter_map(|task| task.draft.project.clone())) {
        match examine(&project, &registry, &git, cx) {
            Ok(GateState::Without) => without.push(project),
            Ok(GateState::Uncommitted) => uncommitted.push(project),
            Ok(GateState::Gated) | Err(_) => {}
        }
    }
    let remarks = [
        (!without.is_empty()).then(|| format!("no gate will judge a patch for {}; {REMEDY}", some_of(&without))),
        (!uncommitted.is_empty())
            .then(|| format!("the gate of {} will not run until its {REPO_FILE} is committed", some_of(&uncommitted))),
    ];
    remarks.into_iter().flatten().collect()
}

enum GateState {
    Gated,
    Uncommitted,
    Without,
}

fn examine(written: &str, registry: &Registry, git: &Git, cx: &Context) -> Result<GateState> {
    let project = registry.project(written, cx.settings, cx.cancel)?;
    let folder = project.open(git)?;
    let is_in_head =
        || git::isolated::is_in_head(&repository_of(&project, cx)?, &folder.path().join(REPO_FILE), cx.cancel);
    Ok(match Gate::find(&project, &RepoFile::read(folder.path())?, &folder, &Package::find(&folder)) {
        None => GateState::Without,
        Some(gate) if gate.source == Source::Repository && !is_in_head()? => GateState::Uncommitted,
        Some(_) => GateState::Gated,
    })
}
