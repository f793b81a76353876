//! Infers the commands that check a project: its quick gate, its tests, or the audit of its dependencies.
//!
//! Start at `infer.rs`. The other files analyse a gate from its text, without running it: whether it may write, whether
//! it can fail, and which files define it.

pub mod can_fail;
mod command_line;
mod definition;
mod infer;
mod package_steps;
mod recipes;
mod typescript;
mod writes;

use serde::Deserialize;

pub use self::{definition::GateDefinition, infer::infer};
use super::Toolchain;
use crate::sys::shell;

/// The names of scripts and targets that usually only read, in order of preference. Their bodies are still examined.
const CHECK_NAMES: &[&str] = &[
    "check",
    "typecheck",
    "type-check",
    "check-types",
    "lint",
    "format-check",
    "format:check",
    "check-format",
    "check:format",
    "fmt-check",
    "fmt:check",
    "prettier:check",
    "vet",
];

/// What a command is run for.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// A quick check that changes no source file.
    Check,
    Tests,
    /// A search for dependencies with known vulnerabilities.
    Audit,
}

/// One command of an inferred gate.
pub struct Step {
    pub command: Vec<String>,
    /// The folder in which the command runs, which is empty for the project's root.
    pub dir: String,
    /// The source of the command, such as "the `lint` script of package.json".
    pub basis: String,
    /// The command that installs the program, if it does not come with the toolchain.
    pub needs: Option<&'static [String]>,
    /// The toolchain of the package that the command checks, if it checks one package.
    pub toolchain: Option<Toolchain>,
}

impl Step {
    fn new(command: &[impl ToString], dir: &str, basis: String) -> Self {
        Self {
            command: command.iter().map(ToString::to_string).collect(),
            dir: dir.to_owned(),
            basis,
            needs: None,
            toolchain: None,
        }
    }

    /// Returns one step that does the work of all `steps`, or `None` if there are none.
    pub fn combine(steps: &[Self]) -> Option<Self> {
        let (first, others) = steps.split_first()?;
        if others.is_empty() {
            return Some(Self::new(&first.command, &first.dir, first.basis.clone()));
        }
        let line_of = |step: &Self| match step.dir.as_str() {
            "" => shell::join(&step.command),
            dir => format!("(cd {} && {})", shell::quote(format!("./{dir}")), shell::join(&step.command)),
        };
        let lines: Vec<String> = steps.iter().map(line_of).collect();
        let basis = format!("{}, and {} more", first.basis, others.len());
        Some(Self::new(&["sh", "-c", &lines.join(" && ")], "", basis))
    }
}
