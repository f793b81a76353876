//! Writes the registry row that a folder suggests.

use std::path::Path;

use super::{
    Entry,
    files::ProjectFiles,
    toolchain::{
        self, Package, gate,
        version::{Format, Version},
    },
};
use crate::{
    error::{Code, Error, Result},
    sys::{paths, words},
};

pub fn infer(name: &str, folder: &ProjectFiles, home: &Path) -> Result<Entry> {
    let packages = Package::find(folder);
    let toolchains: Vec<String> = toolchain::toolchains(&packages).iter().map(ToString::to_string).collect();
    // Other readers of the registry know only the three named formats.
    let version = Version::detect(folder, &packages)?.filter(|version| version.format != Format::Other);
    // A row would hide later changes to the repository's own gate, and vouch for it.
    let is_gate_declared = super::RepoFile::read(folder.path())?.check.is_some();
    let gate = gate::infer(folder, &packages).filter(|_| !is_gate_declared);
    let remotes = folder.repo().map(|repo| repo.remotes()).unwrap_or_default();
    Ok(Entry {
        name: name.to_owned(),
        path: stored_path(folder.path(), home)?,
        kind: Some(if toolchains.is_empty() { "project".to_owned() } else { toolchains.join("+") }),
        summary: packages.iter().find_map(|package| package.facts.description.clone()).map(|text| one_line(&text)),
        remotes: remotes.into_iter().map(|remote| remote.url).collect(),
        version_kind: version.as_ref().map(|version| version.format),
        version_file: version.map(|version| version.source),
        check_dir: gate.as_ref().map(|gate| gate.dir.clone()).filter(|dir| !dir.is_empty()),
        check: gate.map(|gate| gate.command),
        ..Entry::default()
    })
}

/// The first sentence, short enough for a table.
fn one_line(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words::shortened(text.split_inclusive(". ").next().unwrap_or_default().trim_end(), 120)
}

fn stored_path(path: &Path, home: &Path) -> Result<String> {
    let is_plain = |inner: &&Path| !inner.as_os_str().is_empty() && !inner.starts_with("~");
    let stored = path.strip_prefix(home).ok().filter(is_plain).unwrap_or(path);
    stored.to_str().map(str::to_owned).ok_or_else(|| {
        let message = format!("the registry cannot hold {}, whose name is not UTF-8", paths::text(path));
        Error::new(Code::Usage, message, "rename the folder, or reach it with --root")
    })
}
