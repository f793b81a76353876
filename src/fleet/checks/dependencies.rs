//! Tells a gate that failed for want of dependencies or of a network from one that failed on the project's code.

use bstr::ByteSlice;

use super::{Gate, GateRun};
use crate::{
    error::{Code, Error},
    fleet::fix_script::FixScript,
    project::{
        files::{self, ProjectFiles},
        toolchain::{Package, table::MissingDependencies},
    },
    sys::{shell, words},
};

/// The words with which auditors say that they could not get their list of vulnerabilities.
#[rustfmt::skip]
const AUDIT_ERRORS: &[&str] = &[
    "audit endpoint returned an error", "ERR_PNPM_AUDIT", "ENOTFOUND", "ECONNREFUSED", "EAI_AGAIN", "ENOLOCK",
    "couldn't fetch advisory database", "Could not resolve host", "curl error", "ConnectionError", "ServiceError",
    "fetching vulnerabilities", "NU1900", "NU1905", "Failed to download", "failed to download",
];

/// The words that follow a program's name when make or a shell cannot find it.
const NOT_FOUND_ENDINGS: &[&str] = &[": not found", ": command not found", ": No such file or directory"];

/// Returns the error for a gate whose failed `run` shows that dependencies are not installed.
pub fn missing_in_output(gate: &Gate, run: &GateRun, files: &ProjectFiles, packages: &[Package]) -> Option<Error> {
    let mut own_packages = gate.commands().iter().flat_map(|step| step.packages(files, packages));
    let missing_dependency = own_packages.find_map(|package| {
        let signs = &package.toolchain.row().missing;
        let install = signs.iter().find_map(|sign| remedy(sign, &run.output, package, files))?;
        Some(missing_error(gate, package, install, files))
    });
    missing_dependency.or_else(|| {
        let program = missing_in_recipe(run).or_else(|| missing_in_wrapper(run))?;
        let message = format!("`{}` cannot run, because `{program}` is not installed", gate.command_line());
        Some(Error::new(Code::MissingProgram, message, "install it, or add its folder to PATH"))
    })
}

/// Returns the program that a target of make or just calls, if it is not installed.
fn missing_in_recipe(run: &GateRun) -> Option<&str> {
    run.tail.iter().find(|line| line.ends_with("] Error 127") || line.ends_with("with exit code 127"))?;
    run.tail.iter().rev().find_map(|line| {
        let start = NOT_FOUND_ENDINGS.iter().find_map(|ending| line.strip_suffix(ending))?;
        start.rsplit(' ').next().filter(|program| !program.contains('/'))
    })
}

/// Returns the compiler that Gradle's wrapper, or the inferred gate for Swift, did not find.
fn missing_in_wrapper(run: &GateRun) -> Option<&str> {
    run.tail.iter().find_map(|line| {
        if line.starts_with("ERROR: JAVA_HOME is not set") {
            return Some("java");
        }
        let quoted = line.split_once("find: ")?.1.strip_suffix(": No such file or directory")?;
        Some(quoted.trim_matches(|c: char| !c.is_alphabetic())).filter(|program| *program == "swiftc")
    })
}

/// Improves the error for a gate whose program was not found, if chime knows what installs that program.
pub fn explain_missing_program(error: Error, gate: &Gate, files: &ProjectFiles, packages: &[Package]) -> Error {
    if error.code != Code::MissingProgram {
        return error;
    }
    if let Some(install) = gate.needs {
        return error.with_hint(format!("run `{}`", shell::join(install)));
    }
    let from_dependencies = gate.packages(files, packages).into_iter().find_map(|package| {
        let folders = &package.toolchain.row().dependency_folders;
        let is_dependency = folders.iter().any(|folder| gate.command[0].trim_start_matches("./").starts_with(folder));
        let install = package.manager(files).install.as_ref().filter(|_| is_dependency)?;
        Some(missing_error(gate, package, install, files))
    });
    from_dependencies.unwrap_or(error)
}

/// Returns the error for an audit that failed before it could judge anything.
pub fn audit_error(gate: &Gate, run: &GateRun) -> Option<Error> {
    let line = run.tail.iter().find(|line| AUDIT_ERRORS.iter().any(|phrase| line.contains(phrase)))?;
    let message = format!("`{}` could not audit: {}", gate.command_line(), words::ellipsize(line.trim(), 300));
    Some(Error::new(Code::ProgramFailed, message, "it needs the network and a lockfile; run it by hand to see more"))
}

/// Returns the command that installs what `sign` finds missing in `output`.
fn remedy(
    sign: &'static MissingDependencies,
    output: &str,
    package: &Package,
    files: &ProjectFiles,
) -> Option<&'static [String]> {
    let mut matches = sign.output.regex().captures_iter(output.as_bytes()).peekable();
    matches.peek()?;
    if let Some(install) = &sign.install {
        return Some(install);
    }

    let folders = &package.toolchain.row().dependency_folders;
    let is_installed = |name: &str| {
        let has_it = |dir: String| {
            let is_there =
                |folder: &String| files.is_on_disk(files::join(&files::join(&dir, folder), name).trim_end_matches('/'));
            folders.iter().any(is_there)
        };
        package.dir_and_ancestors(files).any(has_it)
    };
    let lacks_all = !folders.is_empty() && package.info(files).has_dependencies && !is_installed("");
    let declared = package.manifests_text(files).to_lowercase();
    let mut names = matches.filter_map(|captures| Some(captures.get(1)?.as_bytes().to_str_lossy().into_owned()));
    let lacks_one = names.any(|name| declares(&declared, &name) && !is_installed(&name));
    package.manager(files).install.as_deref().filter(|_| lacks_all || lacks_one)
}

/// Returns whether the lower-case text of manifests lists a dependency that provides the module `name`.
fn declares(manifests: &str, name: &str) -> bool {
    let name = name.to_lowercase().replace('_', "-");
    let manifests = manifests.replace('_', "-");
    // A key of JSON is a dependency, while the same word in a value is usually part of a script.
    if manifests.trim_start().starts_with('{') {
        return manifests.contains(&format!("\"{name}\":"));
    }
    let mut listed = manifests.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    listed
        .any(|word| [word, word.trim_start_matches("python-"), word.trim_start_matches("py")].contains(&name.as_str()))
}

fn missing_error(gate: &Gate, package: &Package, install: &[String], files: &ProjectFiles) -> Error {
    let command = FixScript::at(&files.path().join(&package.dir)).then(shell::join(install)).finish();
    let gate_line = words::ellipsize(&gate.command_line(), 100);
    let message = format!("`{gate_line}` cannot run, because what {} needs is not installed", package.manifest);
    Error::new(Code::MissingDependencies, message, format!("run `{command}`"))
}
