//! Tells a gate that cannot start in a clone from one that finds a fault, which a model may be paid to mend.

use std::path::{Path, PathBuf};

use super::site::Site;
use crate::{
    checks::{Gate, Outcome, Run},
    config::{CHECK_TIMEOUT, NETWORK_ALLOW},
    error::{Code, Error},
    sys::{paths, redact, shell, venv, words::some_of},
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
const MODULE_EXTENSIONS: [&str; 9] = ["py", "so", "js", "mjs", "cjs", "json", "node", "ts", "tsx"];

/// A module that a command could not load, as the end of the path that it would have.
enum Missing {
    Python(PathBuf),
    Node(PathBuf),
}

impl Missing {
    fn named_in(line: &str, clone: &Path) -> Option<Self> {
        if let Some((_, rest)) = line.split_once("No module named ") {
            let name = rest.split(['\'', ' ']).find(|name| !name.is_empty())?;
            return Some(Self::Python(name.split('.').collect()));
        }
        let name = Path::new(line.split_once("Cannot find module '")?.1.split('\'').next()?);
        let parts = name.strip_prefix(clone).unwrap_or(name).iter();
        Some(Self::Node(parts.skip_while(|part| *part == "." || *part == "..").collect()))
    }
}

impl Site {
    /// Why the gate, which failed on HEAD, would fail whatever the patch.
    pub(super) fn obstacle(&self, gate: &Gate, run: &Run, blocked_hosts: &[String]) -> Option<Error> {
        let plain = cannot_start("gate", gate, run, blocked_hosts);
        if run.outcome == Outcome::Timeout || !blocked_hosts.is_empty() {
            return Some(plain);
        }
        let inner = gate.dir.strip_prefix(&self.judge.root).ok()?;
        let explained = |line: &String| {
            let remedy = self.remedy(&Missing::named_in(line, &self.judge.root)?, inner)?;
            Some(refusal("gate", gate, &failed(line), remedy))
        };
        let lacks_program = matches!(run.exit_code, Some(126 | 127))
            || run.tail.iter().any(|line| shows_a_lack(line))
            || self.definition.own_script.as_ref().is_some_and(|script| self.lacks_script(script, run));
        let made_by_setup = venv::around(&self.judge.root, inner).find(|venv| !self.dependencies.contains(venv));
        let hint = match made_by_setup {
            Some(venv) => format!("{}; {}", plain.hint, name_by_path(&venv, inner)),
            None => plain.hint,
        };
        run.tail.iter().find_map(explained).or(lacks_program.then_some(Error { hint, ..plain }))
    }

    /// What was taken for a script may be an option's value or a subcommand, so its absence alone shows nothing.
    fn lacks_script(&self, script: &Path, run: &Run) -> bool {
        let misses_it = |line: &String| {
            line.contains(&paths::name(script))
                && ["No such file", "Cannot find module"].iter().any(|it| line.contains(it))
        };
        !self.judge_sees(script) && (self.original.join(script).exists() || run.tail.iter().any(misses_it))
    }

    /// For a module that the person has and the gate did not find. One that nobody has may be what the task is about.
    fn remedy(&self, missing: &Missing, inner: &Path) -> Option<String> {
        let (Missing::Python(module) | Missing::Node(module)) = missing;
        if let Some(entry) = self.left_behind.iter().find(|entry| supplies(&self.original, entry, module)) {
            let entry = paths::text(entry);
            return Some(format!("HEAD has no {entry}: commit it, or have the row's `setup` command make it"));
        }
        let Missing::Python(module) = missing else { return None };
        let has_it =
            |venv: &PathBuf| venv::module_folders(&self.original.join(venv)).any(|it| is_module(&it.join(module)));
        venv::around(&self.original, inner).find(has_it).map(|venv| name_by_path(&venv, inner))
    }
}

/// `inner` is where the gate runs.
fn name_by_path(venv: &Path, inner: &Path) -> String {
    let up = "../".repeat((inner.iter().count() + 1).saturating_sub(venv.iter().count()));
    format!("in the row's `check`, name the venv's program by its path, as `{up}{}/bin/python`", paths::name(venv))
}

/// Whether an untracked file or folder is this module or holds it. A module's name leaves out the start of its path.
fn supplies(root: &Path, entry: &Path, module: &Path) -> bool {
    let places = entry.ancestors().skip(1).map(|folder| folder.join(module));
    let is_entry =
        |place: &PathBuf| place.starts_with(entry) || place.parent() == entry.parent() && is_file_of(entry, place);
    places.filter(is_entry).any(|place| is_module(&root.join(place)))
}

fn is_module(place: &Path) -> bool {
    let mut siblings = place.parent().into_iter().flat_map(paths::children);
    let is_code = |file: &Path| file.extension().is_some_and(|it| MODULE_EXTENSIONS.iter().any(|known| it == *known));
    place.is_file()
        || paths::children(place).any(|it| is_code(&it))
        || siblings.any(|it| is_file_of(&it, place) && is_code(&it))
}

/// As `_speedups.cpython-313-darwin.so` is of `_speedups`.
fn is_file_of(file: &Path, module: &Path) -> bool {
    paths::name(file).strip_prefix(&paths::name(module)).is_some_and(|rest| rest.starts_with('.'))
}

fn shows_a_lack(line: &str) -> bool {
    SIGNS.iter().any(|sign| line.contains(sign)) && !line.ends_with("(ignored)")
        || line.contains(": No module named") && !line.contains("Error")
        || line.split_once("Cannot find module '").is_some_and(|(_, name)| !name.starts_with(['.', '/']))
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
        _ => (
            failed(telling.map_or("it said nothing", String::as_str)),
            "install or commit what it needs, or have the row's `setup` command provide that".to_owned(),
        ),
    };
    refusal(noun, command, &why, hint)
}

fn failed(line: &str) -> String {
    format!("failed: {}", redact::urls(line.trim()))
}

fn refusal(noun: &str, command: &Gate, why: &str, hint: String) -> Error {
    Error::new(Code::ProgramFailed, format!("in a clone of HEAD the {noun} `{}` {why}", command.display()), hint)
}
