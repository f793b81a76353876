//! Infers a project's gate: a quick check that changes no source file.
//!
//! The other files here analyse a gate from its text, without running it: whether it may write, whether it can fail,
//! and which files define it.

pub mod can_fail;
mod command_line;
mod definition;
mod recipes;
mod writes;

use std::cell::LazyCell;

pub use self::definition::GateDefinition;
use super::{Package, Toolchain, node};
use crate::project::files::ProjectFiles;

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
/// A program that checks the syntax of every Python file.
const PYTHON_SYNTAX_CHECK: &str = concat!(
    r#"import ast,pathlib; [ast.parse(p.read_bytes(), str(p)) for p in pathlib.Path().rglob("*.py") "#,
    r#"if not any(d[0] == "." or d in ("venv", "site-packages", "node_modules") for d in p.parts)]"#,
);
/// A program that checks the syntax of every Ruby file.
const RUBY_SYNTAX_CHECK: &str =
    r#"Dir["**/*.rb"].grep_v(%r{^vendor/}).each { |f| RubyVM::InstructionSequence.compile_file(f) }"#;

/// A gate that chime has inferred.
pub struct InferredGate {
    pub command: Vec<String>,
    /// The folder in which the gate runs, which is empty for the project's root.
    pub dir: String,
    /// The source of the gate, such as "the `lint` script of package.json".
    pub basis: String,
}

impl InferredGate {
    fn new(command: &[&str], dir: &str, basis: impl Into<String>) -> Self {
        Self { command: command.iter().map(ToString::to_string).collect(), dir: dir.to_owned(), basis: basis.into() }
    }
}

/// Infers a gate. Tries the root package's scripts, a Makefile, a justfile, the scripts of packages in subfolders, and
/// the toolchain's own checker, in that order.
pub fn infer(files: &ProjectFiles, packages: &[Package]) -> Option<InferredGate> {
    let scripts = |at_root: bool| {
        let mut packages = packages.iter().filter(|package| package.dir.is_empty() == at_root);
        packages.find_map(|package| from_scripts(files, package))
    };
    scripts(true)
        .or_else(|| from_recipes(files, "make", &["GNUmakefile", "makefile", "Makefile"]))
        .or_else(|| from_recipes(files, "just", &["justfile", "Justfile", ".justfile"]))
        .or_else(|| scripts(false))
        .or_else(|| packages.iter().find_map(|package| from_toolchain(files, package)))
}

fn from_scripts(files: &ProjectFiles, package: &Package) -> Option<InferredGate> {
    let scripts = &package.info.scripts;
    let members = LazyCell::new(|| node::nested_scripts(files, package));
    let name = CHECK_NAMES.iter().find(|name| {
        writes::script_only_reads(scripts, name, &|| &members) && can_fail::script_can_fail(scripts, name)
    })?;
    let command = [package.manager(files).name, "run", name];
    Some(InferredGate::new(&command, &package.dir, format!("the `{name}` script of {}", package.manifest)))
}

fn from_recipes(files: &ProjectFiles, program: &str, file_names: &[&str]) -> Option<InferredGate> {
    let file = file_names.iter().find(|name| files.is_on_disk(name))?;
    let recipes = recipes::parse(&files.read(file)?);
    let name = CHECK_NAMES
        .iter()
        .find(|name| writes::recipe_only_reads(&recipes, name) && can_fail::recipe_can_fail(&recipes, name))?;
    Some(InferredGate::new(&[program, name], "", format!("the `{name}` target of {file}")))
}

fn from_toolchain(files: &ProjectFiles, package: &Package) -> Option<InferredGate> {
    let has = |name: &str| files.is_on_disk(&package.file(name));
    let mentions = |name: &str, text: &str| files.read(&package.file(name)).is_some_and(|file| file.contains(text));
    let command: &[&str] = match package.toolchain {
        Toolchain::Node if package.info.has_typescript && has("tsconfig.json") => {
            &["npx", "--no-install", "tsc", "--noEmit"]
        }
        Toolchain::Node => return None,
        Toolchain::Rust if !package.lockfiles(files).is_empty() => &["cargo", "check", "--locked"],
        Toolchain::Rust if files.ignores(&package.file("Cargo.lock")) => &["cargo", "check"],
        // `cargo check` would leave a new Cargo.lock behind.
        Toolchain::Rust => &["cargo", "fmt", "--check"],
        Toolchain::Go => &["go", "vet", "./..."],
        Toolchain::Python if has("ruff.toml") || has(".ruff.toml") || mentions("pyproject.toml", "[tool.ruff") => {
            &["ruff", "check", "--no-fix", "--no-cache"]
        }
        Toolchain::Python if has(".flake8") || mentions("setup.cfg", "[flake8]") => &["flake8"],
        Toolchain::Python => &["python3", "-c", PYTHON_SYNTAX_CHECK],
        Toolchain::Ruby if has(".rubocop.yml") => &["rubocop", "--cache", "false"],
        Toolchain::Ruby => &["ruby", "-e", RUBY_SYNTAX_CHECK],
    };
    Some(InferredGate::new(command, &package.dir, format!("the {} toolchain", package.toolchain)))
}
