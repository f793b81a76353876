//! Infers the commands that check one package, from its scripts or from its toolchain's row.

use std::{cell::LazyCell, os::unix::fs::PermissionsExt};

use super::{CHECK_NAMES, Purpose, Step, can_fail, typescript, writes};
use crate::{
    project::{
        files::{self, ProjectFiles},
        toolchain::{Package, Toolchain, node, table::Command},
    },
    sys::venv,
};

/// The words with which a script at a workspace's root runs in the members too.
#[rustfmt::skip]
const WORKSPACE_WORDS: &[&str] = &["--workspaces", "-ws", "workspaces", "-r", "--recursive", "turbo", "nx", "lerna"];

/// Returns the commands for a package that lies below those in `above`. `has_checked_parent` says that a command
/// already runs in a folder above it, in which case a Node package adds only a script of its own.
pub fn infer(
    files: &ProjectFiles,
    package: &Package,
    above: &[&Package],
    purpose: Purpose,
    has_checked_parent: bool,
) -> Vec<Step> {
    let row = package.toolchain.row();
    let step = match purpose {
        Purpose::Audit => audit_step(files, package),
        _ if let Some(name) = script_name(files, package, purpose) => Some(script_step(files, package, name)),
        Purpose::Check if package.toolchain == Toolchain::NODE && !has_checked_parent => {
            let steps = typescript::steps(files, package, above);
            if !steps.is_empty() || test_script_rewrites_source(files, package) {
                return steps;
            }
            script_name(files, package, Purpose::Tests).map(|name| script_step(files, package, name))
        }
        Purpose::Check => table_step(files, package, &row.check),
        Purpose::Tests if package.has_tests(files) => {
            table_step(files, package, &row.tests).map(|step| in_own_environment(step, files, package))
        }
        Purpose::Tests => None,
    };
    step.into_iter().collect()
}

/// Returns the name of the package's script for `purpose`, if it has one that ends by itself and can fail.
pub fn script_name(files: &ProjectFiles, package: &Package, purpose: Purpose) -> Option<&'static str> {
    if package.toolchain != Toolchain::NODE {
        return None;
    }
    let scripts = &package.info(files).scripts;
    match purpose {
        Purpose::Check => {
            let members = LazyCell::new(|| node::nested_scripts(files, package));
            CHECK_NAMES.iter().copied().find(|name| {
                writes::script_only_reads(scripts, name, &|| &members)
                    && can_fail::script_can_fail(scripts, name)
                    && !typescript::checks_nothing(files, package, &scripts[*name])
            })
        }
        Purpose::Tests => {
            let body = scripts.get("test")?;
            let keeps_running = (body.contains("--watch") && !body.contains("=false")) || body.trim() == "ng test";
            let passes_without_tests = body.contains("--test") || body.contains("passWithNoTests");
            let is_real = !node::is_placeholder_test(body)
                && !keeps_running
                && can_fail::script_can_fail(scripts, "test")
                && (!passes_without_tests || package.has_tests(files));
            is_real.then_some("test")
        }
        Purpose::Audit => None,
    }
}

/// Returns whether the package's script for `purpose`, or a script that it names, runs in the workspace's members.
pub fn script_runs_in_members(files: &ProjectFiles, package: &Package, purpose: Purpose) -> bool {
    let scripts = &package.info(files).scripts;
    let name = script_name(files, package, purpose).or_else(|| script_name(files, package, Purpose::Tests));
    let Some(body) = name.and_then(|name| scripts.get(name)) else { return false };
    let called = body.split_whitespace().filter_map(|word| scripts.get(word));
    let mut words = called.chain([body]).flat_map(|body| body.split_whitespace());
    // Mocha and Node also have `-r` and `--recursive`.
    let uses_manager = ["npm", "yarn", "turbo", "nx", "lerna"].iter().any(|program| body.contains(program));
    uses_manager && words.any(|word| WORKSPACE_WORDS.contains(&word))
}

fn test_script_rewrites_source(files: &ProjectFiles, package: &Package) -> bool {
    let scripts = &package.info(files).scripts;
    let words_of = |name: &str| scripts.get(name).into_iter().flat_map(|body| body.split_whitespace());
    let own_words: Vec<&str> = ["pretest", "test", "posttest"].into_iter().flat_map(words_of).collect();
    let called_words: Vec<&str> = own_words.iter().copied().flat_map(words_of).collect();
    writes::tests_rewrite_source(&[own_words, called_words].concat())
}

fn script_step(files: &ProjectFiles, package: &Package, name: &str) -> Step {
    let mut command = vec![package.manager(files).name.as_str(), "run", name];
    // Create React App watches for changes unless it believes that it is in CI.
    if package.info(files).scripts[name].contains("react-scripts test") {
        command.splice(..0, ["env", "CI=true"]);
    }
    Step::new(&command, &package.dir, format!("the `{name}` script of {}", package.manifest))
}

fn table_step(files: &ProjectFiles, package: &Package, commands: &'static [Command]) -> Option<Step> {
    let command = commands.iter().find(|command| command.condition.holds_for(package, files))?;
    let mut step = Step { needs: command.needs.as_deref(), ..toolchain_step(package, &command.run) };

    // A wrapper such as `gradlew` often loses its executable bit on the way from Windows.
    let lacks_permission = |name: &str| {
        files.path().join(package.file(name)).metadata().is_ok_and(|file| file.permissions().mode() & 0o100 == 0)
    };
    if step.command[0].strip_prefix("./").is_some_and(lacks_permission) {
        step.command.insert(0, "sh".to_owned());
    }
    Some(step)
}

fn audit_step(files: &ProjectFiles, package: &Package) -> Option<Step> {
    Some(toolchain_step(package, package.manager(files).audit.as_ref()?))
}

fn toolchain_step(package: &Package, words: &[String]) -> Step {
    let manifest_name = files::split(&package.manifest).1;
    let command: Vec<String> = words.iter().map(|word| word.replace("{manifest}", manifest_name)).collect();
    Step::new(&command, &package.dir, format!("the {} toolchain", package.toolchain))
}

/// Makes a Python command use the package's own environment, which is where its dependencies are installed.
fn in_own_environment(mut step: Step, files: &ProjectFiles, package: &Package) -> Step {
    if package.toolchain != Toolchain::PYTHON {
        return step;
    }
    if let Some(venv_dir) = venv::find_upwards(files.path(), package.dir.as_ref()).next() {
        let levels_up = package.dir.split('/').filter(|part| !part.is_empty()).count();
        step.command[0] = format!("{}{}/bin/python", "../".repeat(levels_up), venv_dir.display());
    } else if let Some(runner) = &package.manager(files).runner {
        step.command.splice(..0, runner.iter().cloned());
    }
    step
}
