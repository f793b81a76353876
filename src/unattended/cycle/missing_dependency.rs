//! Finds the modules and files that a failed command reports as missing, and checks whether a path would supply them.

use std::path::{Path, PathBuf};

use crate::sys::paths;

/// The most dependencies that are examined, however many a test suite reports.
const MAX_DEPENDENCIES: usize = 50;
const PYTHON_EXTENSIONS: &[&str] = &["py", "so"];
const NODE_EXTENSIONS: &[&str] = &["js", "mjs", "cjs", "json", "node", "ts", "tsx"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    PythonImport,
    /// The module that `python -m` was asked to run.
    PythonProgram,
    NodeFile,
    NodePackage,
    MakePrerequisite,
}

/// A module or file that a command could not find.
pub struct MissingDependency<'a> {
    pub kind: Kind,
    /// The last components of the path that the dependency would have, perhaps without an extension.
    pub name: PathBuf,
    /// The line of output that reports the dependency as missing.
    pub line: &'a str,
}

impl<'a> MissingDependency<'a> {
    /// Returns each distinct dependency that `output` reports as missing. An absolute path is made relative to the
    /// first of `roots` that contains it.
    pub fn find_all(output: &'a str, roots: &[&Path]) -> Vec<Self> {
        let lines: Vec<&str> = output.lines().collect();
        let mut found: Vec<Self> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let Some((kind, name)) = parse_line(line, &lines[index + 1..]) else { continue };
            let relative = roots.iter().find_map(|root| name.strip_prefix(root).ok()).unwrap_or(&name);
            let name: PathBuf = relative.iter().skip_while(|part| *part == "." || *part == "..").collect();
            let is_new = !found.iter().any(|other| other.kind == kind && other.name == name);
            if is_new && name.file_name().is_some() && found.len() < MAX_DEPENDENCIES {
                found.push(Self { kind, name, line });
            }
        }
        found
    }

    pub fn is_python(&self) -> bool {
        matches!(self.kind, Kind::PythonImport | Kind::PythonProgram)
    }

    /// Returns whether `entry`, a file or folder relative to `root`, is the dependency or contains it.
    pub fn is_supplied_by(&self, entry: &Path, root: &Path) -> bool {
        entry.ancestors().skip(1).any(|folder| {
            let candidate = folder.join(&self.name);
            if candidate.starts_with(entry) && self.exists_at(&root.join(&candidate)) {
                return true;
            }
            candidate.parent() == entry.parent() && self.is_module_file(entry, &candidate)
        })
    }

    /// Returns whether the dependency exists at `candidate`, as that exact path, as a folder of code, or as a file with
    /// an extension added. `candidate` ends with the dependency's name.
    pub fn exists_at(&self, candidate: &Path) -> bool {
        let is_exact_match = match self.kind {
            Kind::PythonImport | Kind::PythonProgram => false,
            Kind::NodeFile | Kind::NodePackage => candidate.is_file(),
            Kind::MakePrerequisite => candidate.exists(),
        };
        if is_exact_match || paths::readable_children(candidate).any(|child| self.has_code_extension(&child)) {
            return true;
        }
        let Some(parent) = candidate.parent() else { return false };
        paths::readable_children(parent).any(|sibling| self.is_module_file(&sibling, candidate))
    }

    /// Returns whether the name of `file` is that of `module` plus a code extension. A compiled module may have several
    /// extensions: `_speedups.cpython-313-darwin.so` is a file for `_speedups`.
    fn is_module_file(&self, file: &Path, module: &Path) -> bool {
        let is_compiled = file.extension().is_some_and(|extension| extension == "so");
        let is_extension = |rest: &str| rest.starts_with('.') && (is_compiled || rest.rfind('.') == Some(0));
        self.has_code_extension(file)
            && paths::file_name(file).strip_prefix(&paths::file_name(module)).is_some_and(is_extension)
    }

    fn has_code_extension(&self, file: &Path) -> bool {
        let extensions = match self.kind {
            Kind::PythonImport | Kind::PythonProgram => PYTHON_EXTENSIONS,
            Kind::NodeFile | Kind::NodePackage => NODE_EXTENSIONS,
            Kind::MakePrerequisite => &[],
        };
        file.extension().is_some_and(|extension| extensions.iter().any(|known| extension == *known))
    }
}

/// Returns the dependency that `line` reports as missing, if any. `following` holds the lines after it.
fn parse_line(line: &str, following: &[&str]) -> Option<(Kind, PathBuf)> {
    if let Some((reporter, rest)) = line.split_once(": No module named ") {
        return parse_python_error(reporter, rest);
    }
    if let Some(name) = quoted_after(line, "No rule to make target ") {
        return line.contains(", needed by ").then(|| (Kind::MakePrerequisite, name.into()));
    }
    let name = quoted_after(line, "Cannot find module ").or_else(|| quoted_after(line, "Cannot find package "))?;
    Some(parse_node_module(name, following))
}

/// Parses the two halves of a line of the form `REPORTER: No module named REST`.
fn parse_python_error(reporter: &str, rest: &str) -> Option<(Kind, PathBuf)> {
    let kind = match reporter.rsplit('/').next()? {
        name if name.ends_with("ModuleNotFoundError") || name.ends_with("ImportError") => Kind::PythonImport,
        name if name.starts_with("python") && !name.contains(' ') => Kind::PythonProgram,
        // Any other reporter, such as pytest explaining a skipped test, is not saying why the command failed.
        _ => return None,
    };
    let module = rest.split(['\'', ' ']).find(|word| !word.is_empty())?;
    Some((kind, module.split('.').collect()))
}

/// Classifies a module that Node could not find. A relative path is resolved against the file that required it, if the
/// `following` lines name that file.
fn parse_node_module(name: &str, following: &[&str]) -> (Kind, PathBuf) {
    if !name.starts_with(['.', '/']) {
        let components = if name.starts_with('@') { 2 } else { 1 };
        return (Kind::NodePackage, name.split('/').take(components).collect());
    }

    if let [heading, first, ..] = following
        && heading.ends_with("Require stack:")
        && let Some((_, requiring_file)) = first.split_once("- ")
        && let Some(folder) = Path::new(requiring_file).parent()
        && folder.is_absolute()
    {
        return (Kind::NodeFile, paths::resolve_symlinks(&folder.join(name)));
    }
    (Kind::NodeFile, name.into())
}

/// Returns the quoted text that directly follows `prefix` in `line`.
fn quoted_after<'a>(line: &'a str, prefix: &str) -> Option<&'a str> {
    let (_, rest) = line.split_once(prefix)?;
    rest.strip_prefix(['\'', '`'])?.split('\'').next()
}
