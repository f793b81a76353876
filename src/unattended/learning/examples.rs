//! Runs the examples of a drafted skill in the sandbox, in a private clone or an empty folder.

use std::{fs, path::Path};

use crate::{
    capability::{Context, Mode},
    config::{PathPolicy, TEST_TIMEOUT},
    error::{Code, Error, Result},
    fleet::checks::GateOutcome,
    project::Registry,
    sys::{
        paths, random, shell, store,
        words::{ellipsize, first_line},
    },
    unattended::{
        cycle::{AgentEnvironment, MODEL_CACHES, TaskClones, run_sandboxed},
        ontology::{Content, Script, lifecycle},
        tasks::mutation::Example,
    },
    workspace::sandbox::ShellCommand,
};

/// The name of the examples' folder among the clones of tasks, which housekeeping prunes after a kill.
const FOLDER: &str = "examples";

/// Fails unless every example passes. `target` is the project of the tasks, if they share one.
pub fn run_all(examples: &[Example], skill: &Content, target: Option<&str>, cx: &Context) -> Result<()> {
    if let Some(project) = target.filter(|target| *target != "research") {
        let clones = TaskClones::open(FOLDER, project, &Registry::read(cx.settings)?, cx)?;
        let clone = clones.fresh_work_clone(cx)?;
        let environment = clones.environment(&clone, Mode::Build, &[], MODEL_CACHES, cx)?;
        return run_in(&clone.root, &environment, examples, skill, cx);
    }

    let folder = paths::resolve_symlinks(&cx.settings.data_path("clones")?).join(FOLDER);
    store::remove_tree(&folder);
    store::create_folder_for(&folder.join("file"))?;
    let path_policy = PathPolicy::new(folder.clone(), Vec::new(), cx.settings)?;
    let environment = AgentEnvironment::new(path_policy, Mode::Build, &[], MODEL_CACHES, cx)?;
    let result = run_in(&folder, &environment, examples, skill, cx);
    store::remove_tree(&folder);
    result
}

fn run_in(
    root: &Path,
    environment: &AgentEnvironment,
    examples: &[Example],
    skill: &Content,
    cx: &Context,
) -> Result<()> {
    // The name is random, so that the project cannot have put a link there.
    let skill_folder = root.join(format!("skill-{}", &random::token()?[..8]));
    lifecycle::write_skill(skill, &skill_folder.join("SKILL.md"))?;
    for Example { command, expect } in examples {
        // The variable is not exported, since a script will not have it in a task either.
        let line = format!("SKILL_DIR={}\n{command}", shell::quote(&skill_folder));
        let job = ShellCommand::in_shell(&line, root);
        let (run, _) = run_sandboxed(&job, &TEST_TIMEOUT, environment, cx)?;
        let is_intact = |script: &Script| {
            fs::read(skill_folder.join(&script.name)).is_ok_and(|bytes| bytes == script.text.as_bytes())
        };
        let last_line = ellipsize(run.tail.last().map_or("no output", String::as_str), 200);
        let fault = if run.outcome != GateOutcome::Pass {
            format!("did not pass: {last_line}")
        } else if !run.output.contains(expect.trim()) {
            format!("did not print `{}`, but: {last_line}", first_line(expect, 100))
        } else if !skill.script.iter().all(is_intact) {
            "changed the skill's script".to_owned()
        } else {
            continue;
        };
        let message =
            format!("the drafted skill is not offered, as its example `{}` {fault}", first_line(command, 200));
        return Err(Error::new(Code::TaskFailed, message, "a later cycle drafts another, up to three in all"));
    }
    Ok(())
}
