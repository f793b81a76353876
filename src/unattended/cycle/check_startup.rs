//! Decides whether a gate failed in a clone because of the code, or because it could not start. Only the first is worth
//! a model call.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use serde::{Deserialize, de::IgnoredAny};

use super::{
    clones::TaskClones,
    missing_dependency::{Kind, MissingDependency},
};
use crate::{
    capability::Context,
    config::{CHECK_TIMEOUT, NETWORK_ALLOW},
    error::{Code, Error, Result},
    fleet::checks::{Gate, GateOutcome, GateRun},
    project::git,
    sys::{
        paths, redact, shell, text, venv,
        words::{self, abbreviated_list},
    },
};

/// Messages by which tools report a problem with the machine, where their exit code does not show it.
const ENVIRONMENT_ERRORS: [&str; 6] = [
    "Error 127",
    "No rule to make target",
    "Read-only file system",
    "invalid go version",
    "requires go >=",
    "requires rustc",
];
const PROVIDE_HINT: &str = "install or commit what it needs, or have a `setup` command in the registry provide that";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PackageJson {
    dependencies: BTreeMap<String, IgnoredAny>,
    dev_dependencies: BTreeMap<String, IgnoredAny>,
}

impl TaskClones {
    /// Examines a gate's failed `run` on HEAD. Returns an error if the gate would fail whatever the patch.
    pub(super) fn require_gate_can_start(
        &self,
        gate: &Gate,
        run: &GateRun,
        blocked_hosts: &[String],
        cx: &Context,
    ) -> Result<()> {
        let general_error = cannot_start("gate", gate, run, blocked_hosts);
        if run.outcome == GateOutcome::Timeout || !blocked_hosts.is_empty() {
            return Err(general_error);
        }

        // Like the other relative paths in this file, `gate_dir` starts at the root of the repository.
        let gate_dir = gate.dir.strip_prefix(&self.clean_clone.root).unwrap_or(Path::new(""));
        let all_missing = MissingDependency::find_all(&run.output, &[&self.clean_clone.root, &self.original]);
        let uncommitted = if all_missing.is_empty() { BTreeSet::new() } else { self.uncommitted_paths(cx)? };
        for missing in &all_missing {
            cx.cancel.check()?;
            if let Some(hint) = self.hint_for_missing(missing, &uncommitted, gate, gate_dir) {
                return Err(startup_error("gate", gate, &describe_failure(missing.line), hint));
            }
        }

        // Linux's sandbox says "Read-only file system". On Linux, these words are more likely about the code.
        if cfg!(target_os = "macos")
            && let Some(line) = run.tail.iter().find(|line| is_seatbelt_refusal(line))
        {
            let hint = "the sandbox lets a gate write only in the project and in $TMPDIR, and listen on no port";
            return Err(startup_error("gate", gate, &describe_failure(line), hint.to_owned()));
        }

        let lacks_program = matches!(run.exit_code, Some(126 | 127))
            || run.tail.iter().any(|line| is_environment_error(line))
            || self.gate_definition.entry_script.as_ref().is_some_and(|script| self.lacks_script(script, run));
        if lacks_program {
            return Err(general_error.with_hint(self.hint_for_missing_program(gate_dir)));
        }
        Ok(())
    }

    fn hint_for_missing_program(&self, gate_dir: &Path) -> String {
        let made_by_setup =
            venv::find_upwards(&self.clean_clone.root, gate_dir).find(|venv| !self.dependencies.contains(venv));
        match made_by_setup {
            Some(venv) => format!("{PROVIDE_HINT}; {}", venv_hint(&venv, gate_dir)),
            None => PROVIDE_HINT.to_owned(),
        }
    }

    /// Returns the paths that the user's checkout has and a clone lacks. A folder stands for everything in it.
    fn uncommitted_paths(&self, cx: &Context) -> Result<BTreeSet<PathBuf>> {
        let mut uncommitted: BTreeSet<PathBuf> = self.other_untracked.iter().cloned().collect();
        for file in git::isolated::newly_staged(&self.original, cx.cancel)? {
            let outermost_absent = file.ancestors().take_while(|path| !self.exists_in_clean_clone(path)).last();
            uncommitted.extend(outermost_absent.map(Path::to_owned));
        }
        Ok(uncommitted)
    }

    /// Returns whether the clone lacks the script that the gate runs. The supposed script may really be an option's
    /// value or a subcommand, so its absence counts only if the checkout has it or the output complains about it.
    fn lacks_script(&self, script: &Path, run: &GateRun) -> bool {
        if self.exists_in_clean_clone(script) {
            return false;
        }
        let name = paths::file_name(script);
        let reports_it_missing = |line: &String| {
            line.contains(&name) && (line.contains("No such file") || line.contains("Cannot find module"))
        };
        self.original.join(script).exists() || run.tail.iter().any(reports_it_missing)
    }

    /// Tells the user how to provide a missing dependency. Returns `None` if the checkout neither has it nor declares
    /// it, because adding it may be the task.
    fn hint_for_missing(
        &self,
        missing: &MissingDependency,
        uncommitted: &BTreeSet<PathBuf>,
        gate: &Gate,
        gate_dir: &Path,
    ) -> Option<String> {
        if missing.kind == Kind::NodePackage {
            let hint = "install the project's packages, or have a `setup` command in the registry do that";
            return self.lacks_declared_package(&missing.name, gate_dir).then(|| hint.to_owned());
        }
        if let Some(entry) = uncommitted.iter().find(|entry| missing.is_supplied_by(entry, &self.original)) {
            let entry = paths::to_text(entry);
            return Some(format!("HEAD has no {entry}: commit it, or have a `setup` command in the registry make it"));
        }
        if !missing.is_python() {
            return None;
        }

        for venv in venv::find_upwards(&self.original, gate_dir) {
            let programs = format!("{}/bin/", paths::file_name(&venv));
            let gate_uses_venv = gate.command.iter().any(|word| word.contains(&programs));
            let mut module_folders = venv::module_folders(&self.original.join(&venv));
            if !gate_uses_venv && module_folders.any(|folder| missing.exists_at(&folder.join(&missing.name))) {
                return Some(venv_hint(&venv, gate_dir));
            }
        }
        (missing.kind == Kind::PythonProgram).then(|| self.hint_for_missing_program(gate_dir))
    }

    /// Returns whether a `package.json` at or above `gate_dir` declares `package`, although it is not installed there.
    fn lacks_declared_package(&self, package: &Path, gate_dir: &Path) -> bool {
        let is_declared_in = |folder: &Path| {
            let json = text::read(&self.clean_clone.root.join(folder).join("package.json")).ok().flatten();
            let manifest: PackageJson = json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
            manifest.dependencies.keys().chain(manifest.dev_dependencies.keys()).any(|name| Path::new(name) == package)
        };
        let is_installed_in = |folder: &Path| self.exists_in_clean_clone(&folder.join("node_modules").join(package));
        gate_dir.ancestors().any(is_declared_in) && !gate_dir.ancestors().any(is_installed_in)
    }
}

/// Advises the user to name the venv's Python by its path from `gate_dir`, the folder in which the gate runs.
fn venv_hint(venv: &Path, gate_dir: &Path) -> String {
    let up = "../".repeat((gate_dir.iter().count() + 1).saturating_sub(venv.iter().count()));
    format!("in the row's `check`, name the venv's program by its path, as `{up}{}/bin/python`", paths::file_name(venv))
}

/// Returns whether a line of output blames the machine. Errors that make ignores do not count, and neither does a
/// missing prerequisite, which is handled as a missing dependency.
fn is_environment_error(line: &str) -> bool {
    ENVIRONMENT_ERRORS.iter().any(|message| line.contains(message))
        && !line.ends_with("(ignored)")
        && !line.contains(", needed by ")
}

fn is_seatbelt_refusal(line: &str) -> bool {
    line.to_ascii_lowercase().contains("operation not permitted") || words::split(line).any(|word| word == "eperm")
}

/// Builds the error for a command that cannot run in a clone. `noun` is "gate" or "setup command".
pub fn cannot_start(noun: &str, command: &Gate, run: &GateRun, blocked_hosts: &[String]) -> Error {
    if run.outcome == GateOutcome::Timeout {
        return startup_error(noun, command, "did not end in time", format!("raise {}", CHECK_TIMEOUT.variable));
    }
    if !blocked_hosts.is_empty() {
        let grant = shell::join(["chime", "config", "set", NETWORK_ALLOW.key, &blocked_hosts.join(",")]);
        let hint = format!("add to your standing grants, as with `{grant}`");
        return startup_error(noun, command, &format!("needs {}", abbreviated_list(blocked_hosts)), hint);
    }
    let line = most_useful_line(&run.tail).map_or("it said nothing", String::as_str);
    startup_error(noun, command, &describe_failure(line), PROVIDE_HINT.to_owned())
}

/// Picks the line of output that best explains a failure.
fn most_useful_line(lines: &[String]) -> Option<&String> {
    // Make's "Error 127" does not name the missing program, but the line before it does.
    if let Some(pair) = lines.windows(2).find(|pair| pair[1].ends_with("Error 127")) {
        return Some(&pair[0]);
    }
    let environment_error = lines.iter().find(|line| is_environment_error(line));
    environment_error.or_else(|| lines.iter().rfind(|line| !line.trim().is_empty()))
}

fn describe_failure(line: &str) -> String {
    format!("failed: {}", words::ellipsize(&redact::urls(line.trim()), 1000))
}

fn startup_error(noun: &str, command: &Gate, why: &str, hint: String) -> Error {
    Error::new(Code::ProgramFailed, format!("in a clone of HEAD the {noun} `{}` {why}", command.command_line()), hint)
}
