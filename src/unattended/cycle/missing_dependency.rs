//! The module or file that a failed command says it could not find, and whether a given file would have been it.

use std::path::{Path, PathBuf};

use crate::sys::paths;

/// Bounds the search, however many a test suite prints.
const MOST: usize = 50;
const PYTHON_FILES: &[&str] = &["py", "so"];
const NODE_FILES: &[&str] = &["js", "mjs", "cjs", "json", "node", "ts", "tsx"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    PythonImport,
    /// What `python -m` was to run.
    PythonProgram,
    NodeFile,
    NodePackage,
    MakePrerequisite,
}

pub struct Missing<'a> {
    pub kind: Kind,
    /// The end of the path that it would have.
    pub name: PathBuf,
    pub line: &'a str,
}

impl<'a> Missing<'a> {
    /// Each once. A full path is given from the first of `roots` that it is in.
    pub fn all_in(output: &'a str, roots: &[&Path]) -> Vec<Self> {
        let (lines, mut found) = (Vec::from_iter(output.lines()), Vec::<Self>::new());
        for (at, line) in lines.iter().enumerate() {
            let Some((kind, name)) = named_in(line, &lines[at + 1..]) else { continue };
            let inner = roots.iter().find_map(|root| name.strip_prefix(root).ok()).unwrap_or(&name);
            let name = PathBuf::from_iter(inner.iter().skip_while(|part| *part == "." || *part == ".."));
            let is_new = !found.iter().any(|it| it.kind == kind && it.name == name);
            if is_new && name.file_name().is_some() && found.len() < MOST {
                found.push(Self { kind, name, line });
            }
        }
        found
    }

    pub fn is_python(&self) -> bool {
        matches!(self.kind, Kind::PythonImport | Kind::PythonProgram)
    }

    /// Whether this file or folder of `root` is it or holds it.
    pub fn is_supplied_by(&self, entry: &Path, root: &Path) -> bool {
        entry.ancestors().skip(1).map(|folder| folder.join(&self.name)).any(|place| {
            place.starts_with(entry) && self.is_at(&root.join(&place))
                || place.parent() == entry.parent() && self.is_file_for(entry, &place)
        })
    }

    /// `place` ends with its name, and so may lack an extension.
    pub fn is_at(&self, place: &Path) -> bool {
        let is_exact = if self.kind == Kind::MakePrerequisite { place.exists() } else { place.is_file() };
        is_exact && !self.is_python()
            || paths::children(place).any(|it| self.is_code(&it))
            || place.parent().into_iter().flat_map(paths::children).any(|it| self.is_file_for(&it, place))
    }

    /// As `_speedups.cpython-313-darwin.so` is for `_speedups`.
    fn is_file_for(&self, file: &Path, place: &Path) -> bool {
        let is_built = file.extension().is_some_and(|it| it == "so");
        let is_extension = |rest: &str| rest.starts_with('.') && (is_built || rest.rfind('.') == Some(0));
        self.is_code(file) && paths::name(file).strip_prefix(&paths::name(place)).is_some_and(is_extension)
    }

    fn is_code(&self, file: &Path) -> bool {
        let extensions = match self.kind {
            Kind::PythonImport | Kind::PythonProgram => PYTHON_FILES,
            Kind::NodeFile | Kind::NodePackage => NODE_FILES,
            Kind::MakePrerequisite => &[],
        };
        file.extension().is_some_and(|it| extensions.iter().any(|known| it == *known))
    }
}

fn named_in(line: &str, following: &[&str]) -> Option<(Kind, PathBuf)> {
    if let Some((speaker, rest)) = line.split_once(": No module named ") {
        // Anyone else, such as pytest about a test that it skips, is not saying why the command failed.
        let kind = match speaker.rsplit('/').next()? {
            name if name.ends_with("ModuleNotFoundError") || name.ends_with("ImportError") => Kind::PythonImport,
            name if name.starts_with("python") && !name.contains(' ') => Kind::PythonProgram,
            _ => return None,
        };
        return Some((kind, rest.split(['\'', ' ']).find(|name| !name.is_empty())?.split('.').collect()));
    }
    let quoted_after = |words: &str| line.split_once(words)?.1.strip_prefix(['\'', '`'])?.split('\'').next();
    if let Some(name) = quoted_after("No rule to make target ") {
        return line.contains(", needed by ").then(|| (Kind::MakePrerequisite, name.into()));
    }
    let name = quoted_after("Cannot find module ").or_else(|| quoted_after("Cannot find package "))?;
    if !name.starts_with(['.', '/']) {
        return Some((Kind::NodePackage, name.split('/').take(1 + usize::from(name.starts_with('@'))).collect()));
    }
    let requirer = match following {
        [heading, first, ..] if heading.ends_with("Require stack:") => first.split_once("- ").map(|it| Path::new(it.1)),
        _ => None,
    };
    let folder = requirer.and_then(Path::parent).filter(|folder| folder.is_absolute());
    Some((Kind::NodeFile, folder.map_or_else(|| name.into(), |folder| paths::resolve_symlinks(&folder.join(name)))))
}
