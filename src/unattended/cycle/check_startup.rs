//! Tells a gate that cannot start in a clone from one that finds a fault, which a model may be paid to mend.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use serde::{Deserialize, de::IgnoredAny};

use super::{
    clones::TaskClones,
    missing_dependency::{Kind, Missing},
};
use crate::{
    capability::Context,
    config::{CHECK_TIMEOUT, NETWORK_ALLOW},
    error::{Code, Error, Result},
    fleet::checks::{Gate, Outcome, Run},
    project::git,
    sys::{
        paths, redact, shell, text, venv,
        words::{self, some_of},
    },
};

/// How tools say that the fault is the machine's, where their exit code does not.
const SIGNS: [&str; 6] = [
    "Error 127",
    "No rule to make target",
    "Read-only file system",
    "invalid go version",
    "requires go >=",
    "requires rustc",
];
const PROVIDE: &str = "install or commit what it needs, or have the row's `setup` command provide that";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    dependencies: BTreeMap<String, IgnoredAny>,
    dev_dependencies: BTreeMap<String, IgnoredAny>,
}

impl TaskClones {
    /// Fails if the gate, which failed on HEAD, would fail whatever the patch.
    pub(super) fn require_start(&self, gate: &Gate, run: &Run, blocked_hosts: &[String], cx: &Context) -> Result<()> {
        let plain = cannot_start("gate", gate, run, blocked_hosts);
        if run.outcome == Outcome::Timeout || !blocked_hosts.is_empty() {
            return Err(plain);
        }
        let inner = gate.dir.strip_prefix(&self.judge.root).unwrap_or(Path::new(""));
        let all_missing = Missing::all_in(&run.output, &[&self.judge.root, &self.original]);
        let uncommitted = if all_missing.is_empty() { BTreeSet::new() } else { self.uncommitted(cx)? };
        for missing in &all_missing {
            cx.cancel.check()?;
            if let Some(remedy) = self.remedy(missing, &uncommitted, gate, inner) {
                return Err(refusal("gate", gate, &failed(missing.line), remedy));
            }
        }
        let lacks_program = matches!(run.exit_code, Some(126 | 127))
            || run.tail.iter().any(|line| shows_a_lack(line))
            || self.definition.own_script.as_ref().is_some_and(|script| self.lacks_script(script, run));
        if lacks_program { Err(plain.with_hint(self.how_to_provide(inner))) } else { Ok(()) }
    }

    fn how_to_provide(&self, inner: &Path) -> String {
        let made_by_setup = venv::around(&self.judge.root, inner).find(|venv| !self.dependencies.contains(venv));
        made_by_setup.map_or(PROVIDE.to_owned(), |venv| format!("{PROVIDE}; {}", name_by_path(&venv, inner)))
    }

    /// What the person has and a clone lacks. A folder stands for all that is in it.
    fn uncommitted(&self, cx: &Context) -> Result<BTreeSet<PathBuf>> {
        let outermost =
            |file: &PathBuf| file.ancestors().take_while(|it| !self.judge_sees(it)).last().map(Path::to_owned);
        let staged = git::isolated::newly_staged(&self.original, cx.cancel)?;
        Ok(staged.iter().filter_map(outermost).chain(self.left_behind.iter().cloned()).collect())
    }

    /// What was taken for a script may be an option's value or a subcommand, so its absence alone shows nothing.
    fn lacks_script(&self, script: &Path, run: &Run) -> bool {
        let misses_it = |line: &String| {
            line.contains(&paths::name(script))
                && ["No such file", "Cannot find module"].iter().any(|it| line.contains(it))
        };
        !self.judge_sees(script) && (self.original.join(script).exists() || run.tail.iter().any(misses_it))
    }

    /// `None` for what nobody has or has asked for, which may be what the task is about.
    fn remedy(&self, missing: &Missing, uncommitted: &BTreeSet<PathBuf>, gate: &Gate, inner: &Path) -> Option<String> {
        if missing.kind == Kind::NodePackage {
            let hint = "install the project's packages, or have the row's `setup` command do that";
            return self.lacks_declared_package(&missing.name, inner).then(|| hint.to_owned());
        }
        if let Some(entry) = uncommitted.iter().find(|entry| missing.is_supplied_by(entry, &self.original)) {
            let entry = paths::text(entry);
            return Some(format!("HEAD has no {entry}: commit it, or have the row's `setup` command make it"));
        }
        let is_named = |venv: &Path| gate.command.iter().any(|it| it.contains(&format!("{}/bin/", paths::name(venv))));
        let would_help = |venv: &PathBuf| {
            let mut folders = venv::module_folders(&self.original.join(venv));
            missing.is_python() && !is_named(venv) && folders.any(|it| missing.is_at(&it.join(&missing.name)))
        };
        venv::around(&self.original, inner)
            .find(would_help)
            .map(|venv| name_by_path(&venv, inner))
            .or_else(|| (missing.kind == Kind::PythonProgram).then(|| self.how_to_provide(inner)))
    }

    fn lacks_declared_package(&self, package: &Path, inner: &Path) -> bool {
        let declares_it = |folder: &Path| {
            let saved = text::read(&self.judge.root.join(folder).join("package.json")).ok().flatten();
            let manifest: Manifest = saved.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default();
            manifest.dependencies.keys().chain(manifest.dev_dependencies.keys()).any(|it| Path::new(it) == package)
        };
        let has_it = |folder: &Path| self.judge_sees(&folder.join("node_modules").join(package));
        inner.ancestors().any(declares_it) && !inner.ancestors().any(has_it)
    }
}

/// `inner` is where the gate runs.
fn name_by_path(venv: &Path, inner: &Path) -> String {
    let up = "../".repeat((inner.iter().count() + 1).saturating_sub(venv.iter().count()));
    format!("in the row's `check`, name the venv's program by its path, as `{up}{}/bin/python`", paths::name(venv))
}

fn shows_a_lack(line: &str) -> bool {
    SIGNS.iter().any(|sign| line.contains(sign)) && !line.ends_with("(ignored)") && !line.contains(", needed by ")
}

pub fn cannot_start(noun: &str, command: &Gate, run: &Run, blocked_hosts: &[String]) -> Error {
    let last = || run.tail.iter().rfind(|line| !line.trim().is_empty());
    // Make's "Error 127" does not name the program, and the line before it does.
    let before_127 = run.tail.windows(2).find(|pair| pair[1].ends_with("Error 127")).map(|pair| &pair[0]);
    let telling = before_127.or_else(|| run.tail.iter().find(|line| shows_a_lack(line))).or_else(last);
    let (why, hint) = match run.outcome {
        Outcome::Timeout => ("did not end in time".to_owned(), format!("raise {}", CHECK_TIMEOUT.variable)),
        _ if !blocked_hosts.is_empty() => {
            let grant = shell::join(["chime", "config", "set", NETWORK_ALLOW.key, &blocked_hosts.join(",")]);
            (format!("needs {}", some_of(blocked_hosts)), format!("add to your standing grants, as with `{grant}`"))
        }
        _ => (failed(telling.map_or("it said nothing", String::as_str)), PROVIDE.to_owned()),
    };
    refusal(noun, command, &why, hint)
}

fn failed(line: &str) -> String {
    format!("failed: {}", words::shortened(&redact::urls(line.trim()), 1000))
}

fn refusal(noun: &str, command: &Gate, why: &str, hint: String) -> Error {
    Error::new(Code::ProgramFailed, format!("in a clone of HEAD the {noun} `{}` {why}", command.display()), hint)
}
