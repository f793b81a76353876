//! Infers a quick check that changes no source file.

mod definition;
mod recipes;
pub mod verdict;
mod writes;

use std::cell::LazyCell;

pub use self::definition::Definition;
use super::{Package, Toolchain, node};
use crate::project::files::ProjectFiles;

/// Scripts and targets that usually only read, best first. Their bodies are still examined.
const READING_NAMES: &[&str] = &[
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
const PYTHON_SYNTAX: &str = concat!(
    r#"import ast,pathlib; [ast.parse(p.read_bytes(), str(p)) for p in pathlib.Path().rglob("*.py") "#,
    r#"if not any(d[0] == "." or d in ("venv", "site-packages", "node_modules") for d in p.parts)]"#,
);
const RUBY_SYNTAX: &str =
    r#"Dir["**/*.rb"].grep_v(%r{^vendor/}).each { |f| RubyVM::InstructionSequence.compile_file(f) }"#;

pub struct Inferred {
    pub command: Vec<String>,
    /// Where it runs; empty at the project's root.
    pub dir: String,
    /// Such as "the `lint` script of package.json".
    pub basis: String,
}

impl Inferred {
    fn new(command: &[&str], dir: &str, basis: impl Into<String>) -> Self {
        Self { command: command.iter().map(ToString::to_string).collect(), dir: dir.to_owned(), basis: basis.into() }
    }
}

/// From package scripts, a Makefile, a justfile or the toolchain, in that order.
pub fn infer(folder: &ProjectFiles, packages: &[Package]) -> Option<Inferred> {
    let scripts = |at_root: bool| {
        let mut packages = packages.iter().filter(|package| package.dir.is_empty() == at_root);
        packages.find_map(|package| from_scripts(folder, package))
    };
    scripts(true)
        .or_else(|| from_recipes(folder, "make", &["GNUmakefile", "makefile", "Makefile"]))
        .or_else(|| from_recipes(folder, "just", &["justfile", "Justfile", ".justfile"]))
        .or_else(|| scripts(false))
        .or_else(|| packages.iter().find_map(|package| from_toolchain(folder, package)))
}

fn from_scripts(folder: &ProjectFiles, package: &Package) -> Option<Inferred> {
    let scripts = &package.facts.scripts;
    let members = LazyCell::new(|| node::inner_scripts(folder, package));
    let name = READING_NAMES.iter().find(|name| {
        writes::script_only_reads(scripts, name, &|| &members) && verdict::script_can_fail(scripts, name)
    })?;
    let command = [package.manager(folder).name, "run", name];
    Some(Inferred::new(&command, &package.dir, format!("the `{name}` script of {}", package.manifest)))
}

fn from_recipes(folder: &ProjectFiles, program: &str, file_names: &[&str]) -> Option<Inferred> {
    let file = file_names.iter().find(|name| folder.is_on_disk(name))?;
    let recipes = recipes::parse(&folder.read(file)?);
    let name = READING_NAMES
        .iter()
        .find(|name| writes::recipe_only_reads(&recipes, name) && verdict::recipe_can_fail(&recipes, name))?;
    Some(Inferred::new(&[program, name], "", format!("the `{name}` target of {file}")))
}

fn from_toolchain(folder: &ProjectFiles, package: &Package) -> Option<Inferred> {
    let has = |name: &str| folder.is_on_disk(&package.file(name));
    let mentions = |name: &str, text: &str| folder.read(&package.file(name)).is_some_and(|file| file.contains(text));
    let command: &[&str] = match package.toolchain {
        Toolchain::Node if package.facts.has_typescript && has("tsconfig.json") => {
            &["npx", "--no-install", "tsc", "--noEmit"]
        }
        Toolchain::Node => return None,
        Toolchain::Rust if !package.lockfiles(folder).is_empty() => &["cargo", "check", "--locked"],
        Toolchain::Rust if folder.ignores(&package.file("Cargo.lock")) => &["cargo", "check"],
        // `cargo check` would leave a new Cargo.lock behind.
        Toolchain::Rust => &["cargo", "fmt", "--check"],
        Toolchain::Go => &["go", "vet", "./..."],
        Toolchain::Python if has("ruff.toml") || has(".ruff.toml") || mentions("pyproject.toml", "[tool.ruff") => {
            &["ruff", "check", "--no-fix", "--no-cache"]
        }
        Toolchain::Python if has(".flake8") || mentions("setup.cfg", "[flake8]") => &["flake8"],
        Toolchain::Python => &["python3", "-c", PYTHON_SYNTAX],
        Toolchain::Ruby if has(".rubocop.yml") => &["rubocop", "--cache", "false"],
        Toolchain::Ruby => &["ruby", "-e", RUBY_SYNTAX],
    };
    Some(Inferred::new(command, &package.dir, format!("the {} toolchain", package.toolchain)))
}
