//! Infers a registry row from a project's files.

use std::path::Path;

use super::{
    RegistryEntry, RepoFile,
    files::ProjectFiles,
    git,
    toolchain::{
        self, Package,
        gate::{self, Purpose, Step},
        version::{Version, VersionFormat},
    },
};
use crate::{
    error::{Code, Error, Result},
    sys::{paths, words},
};

/// Builds the registry row for a project. A path under `home` is stored relative to it.
pub fn infer_entry(name: &str, files: &ProjectFiles, home: &Path) -> Result<RegistryEntry> {
    let packages = Package::find(files);
    let toolchains: Vec<String> = toolchain::toolchains(&packages).iter().map(ToString::to_string).collect();
    // Other programs that read the registry know only the three named formats.
    let version =
        Version::detect(files, &Package::find_top(files))?.filter(|version| version.format != VersionFormat::Other);
    // A gate in the row would count as chosen by the user, which the repository's own gate must not.
    let is_gate_declared = RepoFile::read(files.path())?.check.is_some();
    let gate = if is_gate_declared { None } else { Step::combine(&gate::infer(files, &packages, Purpose::Check)) };
    let remotes = files.repo().map(|repo| repo.remotes()).unwrap_or_default();
    let main_repository = files.repo().and_then(|repo| git::main_repository(repo.root()));
    let subfolder = files.repo().and_then(|repo| files.path().strip_prefix(repo.root()).ok());

    Ok(RegistryEntry {
        name: name.to_owned(),
        path: stored_path(files.path(), home)?,
        kind: Some(if toolchains.is_empty() { "project".to_owned() } else { toolchains.join("+") }),
        summary: packages
            .iter()
            .filter(|package| package.is_top)
            .find_map(|package| package.info(files).description.clone())
            .map(|text| first_sentence(&text)),
        worktree_of: main_repository.map(|path| stored_path(&path, home)).transpose()?,
        subfolder: subfolder.map(paths::to_text).filter(|subfolder| !subfolder.is_empty()),
        remote_names: remotes.iter().map(|remote| remote.name.to_string()).collect(),
        remotes: remotes.into_iter().map(|remote| remote.url).collect(),
        version_kind: version.as_ref().map(|version| version.format),
        version_file: version.map(|version| version.source),
        check_dir: gate.as_ref().map(|gate| gate.dir.clone()).filter(|dir| !dir.is_empty()),
        inferred_check: gate.as_ref().map(|gate| gate.command.clone()),
        check: gate.map(|gate| gate.command),
        ..RegistryEntry::default()
    })
}

/// Returns the first sentence of `text`, shortened to fit a table.
fn first_sentence(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words::ellipsize(text.split_inclusive(". ").next().unwrap_or_default().trim_end(), 120)
}

/// Returns the path as the registry stores it: relative to `home` where that is unambiguous, or else absolute.
pub fn stored_path(path: &Path, home: &Path) -> Result<String> {
    let is_unambiguous = |relative: &&Path| !relative.as_os_str().is_empty() && !relative.starts_with("~");
    let stored = path.strip_prefix(home).ok().filter(is_unambiguous).unwrap_or(path);
    stored.to_str().map(str::to_owned).ok_or_else(|| {
        let message = format!("the registry cannot hold {}, whose name is not UTF-8", paths::to_text(path));
        Error::new(Code::Usage, message, "rename the folder, or reach it with --root")
    })
}
