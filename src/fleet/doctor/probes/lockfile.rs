//! `lockfile`: each package's dependencies are pinned, once, in git.

use super::ProbeInput;
use crate::{
    fleet::{
        doctor::{Finding, FindingId},
        fix_script::Script,
    },
    project::{
        files,
        toolchain::{Manager, Package, Toolchain},
    },
    sys::shell,
};

pub fn find(subject: &ProbeInput) -> Vec<Finding> {
    let mut findings: Vec<Finding> = subject.packages.iter().filter_map(|package| examine(subject, package)).collect();
    // The members of a workspace share a lockfile.
    findings.sort_by(|a, b| a.path.cmp(&b.path));
    findings.dedup_by(|a, b| a.path == b.path);
    findings
}

fn examine(subject: &ProbeInput, package: &Package) -> Option<Finding> {
    let folder = subject.folder;
    let (manager, mut lockfiles) = (package.manager(folder), package.lockfiles(folder));
    if lockfiles.is_empty() {
        return missing(subject, package, manager);
    }
    lockfiles.retain(|(_, path)| folder.is_tracked(path) || !folder.ignores(path));
    let kept = lockfiles.iter().position(|(owner, _)| *owner == manager).unwrap_or(0);
    let (owner, path) = lockfiles.get(kept)?;
    let strays: Vec<&String> = lockfiles.iter().map(|(_, other)| other).filter(|other| *other != path).collect();
    let is_untracked = folder.repo().is_some() && !folder.is_tracked(path);
    let track = |script: Script| if is_untracked { script.track(path) } else { script };
    if let Some(first) = strays.first() {
        let names: Vec<&str> = lockfiles.iter().map(|(_, path)| path.as_str()).collect();
        let advice = format!(
            "Keep {path}, since the project uses {}. The fix sets the others aside and leaves them on disk.",
            owner.name
        );
        let set_aside = |script: Script, stray: &&String| {
            let (dir, name) = files::split(stray);
            let is_restaged = subject.is_restaged(stray.as_bytes()).unwrap_or(false);
            let script = if folder.is_tracked(stray) { script.untrack(stray, is_restaged) } else { script };
            match folder.repo() {
                Some(_) => script.append(&files::join(dir, ".gitignore"), &[String::new(), format!("/{name}")]),
                None => script.then(shell::join(["mv", "-n", "--", stray, &format!("{stray}.unused")])),
            }
        };
        let script = track(strays.iter().fold(subject.script(), set_aside));
        let title = format!("Lockfiles of different package managers: {}", names.join(", "));
        return Some(Finding::new(FindingId::Lockfile, title, advice).at(first).fixed_by(script));
    }
    let finding = Finding::new(
        FindingId::Lockfile,
        format!("{path} is not tracked"),
        "Commit it, so that everyone installs the same versions.",
    );
    let finding = is_untracked.then(|| finding.at(path).fixed_by(track(subject.script())))?;
    Some(if package.facts.is_library { finding.into_note() } else { finding })
}

fn missing(subject: &ProbeInput, package: &Package, manager: &Manager) -> Option<Finding> {
    let (folder, facts) = (subject.folder, &package.facts);
    let mut usual_names = package.toolchain.managers().iter().flat_map(|manager| manager.lockfiles);
    if !facts.has_dependencies || facts.wants_no_lockfile || usual_names.any(|name| folder.ignores(&package.file(name)))
    {
        return None;
    }
    let name = manager.lockfiles[0];
    let mut script = Script::at(&folder.path().join(&package.dir)).then(shell::join(manager.lock));
    if folder.repo().is_some() {
        script = script.track(name);
    }
    // Go refuses to build without its checksums, library or not.
    let finding = if facts.is_library && package.toolchain != Toolchain::Go {
        let advice = "A library can do without one, though it keeps the library's own tests repeatable.";
        Finding::new(FindingId::Lockfile, format!("No lockfile for the library in {}", package.manifest), advice)
            .into_note()
    } else {
        let advice =
            format!("Let {} write {name} and commit it, so that everyone installs the same versions.", manager.name);
        Finding::new(FindingId::Lockfile, format!("No lockfile for {}", package.manifest), advice)
    };
    Some(finding.at(&package.manifest).fixed_by(script))
}
