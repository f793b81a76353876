//! Finds packages that do not have exactly one tracked lockfile, for the `lockfile` rule.

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    fleet::{doctor::FixKind, fix_script::FixScript},
    project::{
        files,
        toolchain::{Package, PackageManager, Toolchain},
    },
    sys::shell,
};

pub fn unpinned_dependencies(input: &ProbeInput) -> Result<Vec<Problem>> {
    let mut problems: Vec<Problem> = input
        .packages
        .iter()
        .filter_map(|package| {
            let problem = examine(input, package)?;
            Some(if package.is_top { problem } else { problem.into_note() })
        })
        .collect();
    // The members of a workspace share a lockfile, which is reported once.
    problems.sort_by(|left, right| left.path.cmp(&right.path));
    problems.dedup_by(|left, right| left.path == right.path);
    Ok(problems)
}

fn examine(input: &ProbeInput, package: &Package) -> Option<Problem> {
    let files = input.files;
    if !package.is_top && package.has_tracked_lockfile(files) {
        return None;
    }
    let manager = package.manager(files);
    let mut lockfiles = package.lockfiles(files);
    if lockfiles.is_empty() {
        return missing_lockfile(input, package, manager);
    }

    // The lockfile to keep is that of the package's own manager, or else the first.
    lockfiles.retain(|(_, path)| files.is_tracked(path) || !files.ignores(path));
    let (owner, path) =
        lockfiles.iter().find(|(owner, _)| owner.lockfiles == manager.lockfiles).or(lockfiles.first())?;
    let is_untracked = files.repo().is_some() && !files.is_tracked(path);
    let all_paths: Vec<&str> = lockfiles.iter().map(|(_, path)| path.as_str()).collect();
    let extra_paths: Vec<&str> = all_paths.iter().copied().filter(|other| other != path).collect();

    if let Some(first_extra) = extra_paths.first() {
        let mut script = input.script();
        for extra_path in &extra_paths {
            script = retire_lockfile(input, script, extra_path);
        }
        if is_untracked {
            script = script.track(path);
        }
        let title = format!("Lockfiles of different package managers: {}", all_paths.join(", "));
        let advice = format!(
            "Keep {path}, since the project uses {}. The fix sets the others aside and leaves them on disk.",
            owner.name
        );
        return Some(Problem::new(title, advice).with_path(first_extra).with_fix(script));
    }

    if !is_untracked {
        return None;
    }
    let title = format!("{path} is not tracked");
    let advice = "Commit it, so that everyone installs the same versions.";
    let problem = Problem::new(title, advice).with_path(path).with_fix(input.script().track(path));
    Some(if package.info(files).is_library { problem.into_note() } else { problem })
}

/// Adds the steps that untrack and ignore an extra lockfile. Outside git, the file is renamed instead.
fn retire_lockfile(input: &ProbeInput, mut script: FixScript, path: &str) -> FixScript {
    if input.files.is_tracked(path) {
        let force = input.is_edited_after_staging(path.as_bytes()).unwrap_or(false);
        script = script.untrack(path, force);
    }
    if input.files.repo().is_none() {
        return script.then(shell::join(["mv", "-n", "--", path, &format!("{path}.unused")]));
    }
    let (dir, name) = files::split(path);
    script.append(&files::join(dir, ".gitignore"), &[String::new(), format!("/{name}")])
}

/// Reports a package without a lockfile, unless it has nothing to pin or has opted out.
fn missing_lockfile(input: &ProbeInput, package: &Package, manager: &PackageManager) -> Option<Problem> {
    let files = input.files;
    let facts = package.info(files);
    if !facts.has_dependencies || facts.wants_no_lockfile {
        return None;
    }
    let name = manager.lockfiles.first().filter(|_| !package.ignores_lockfile(files))?;
    let mut script = FixScript::at(&files.path().join(&package.dir)).then(shell::join(manager.lock.iter()));
    if files.repo().is_some() {
        script = script.track(name);
    }

    // Go refuses to build without its checksums, even for a library.
    let problem = if facts.is_library && package.toolchain != Toolchain::GO {
        let advice = "A library can do without one, though it keeps the library's own tests repeatable.";
        Problem::new(format!("No lockfile for the library in {}", package.manifest), advice).into_note()
    } else {
        let advice =
            format!("Let {} write {name} and commit it, so that everyone installs the same versions.", manager.name);
        Problem::new(format!("No lockfile for {}", package.manifest), advice)
    };
    Some(problem.with_path(&package.manifest).with_fix_of_kind(script, FixKind::RunsPackageManager))
}
