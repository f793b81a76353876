//! Finds a project's build and dependency folders, and decides which of them may be removed.
//!
//! `usage.rs` measures a folder, and `clean.rs` removes one. Nothing here follows a symbolic link.

pub mod clean;
mod usage;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use rayon::prelude::*;

use self::usage::Usage;
use crate::{
    error::Result,
    project::{
        files::ProjectFiles,
        git::{self, Repo},
        toolchain::{
            output::{self, DiskOutput},
            table::name_matches,
        },
    },
    sys::{cancel::Cancel, clock::Time, paths},
};

/// The names of files that no build makes again, but that people keep among its output. Terraform's `environment` holds
/// the selected workspace.
const PRECIOUS_NAMES: &[&str] =
    &[".env", ".env.*", "*.jks", "*.keystore", "*.key", "*.p12", "*.pem", "*.tfstate", "environment"];

pub struct OutputFolder {
    pub path: PathBuf,
    /// The space that the folder takes on disk, as `du` counts it.
    pub bytes: u64,
    /// The time of the newest change to anything in the folder.
    pub modified_at: Time,
    /// Why the folder must stay, or `None` if it may be removed.
    pub reason_to_keep: Option<String>,
}

pub struct Search<'a> {
    /// The chosen projects, each of which is searched on its own.
    pub chosen: HashSet<&'a Path>,
    /// The chosen and the registered projects, and every folder above them.
    pub holding_projects: HashSet<&'a Path>,
    pub cancel: &'a Cancel,
}

impl Search<'_> {
    /// Returns the project's output folders, largest first. Adds the folders that could not be searched to
    /// `unreadable`.
    pub fn find(&self, files: &ProjectFiles, unreadable: &mut Vec<PathBuf>) -> Result<Vec<OutputFolder>> {
        let mut candidates = self.below(files.path(), unreadable)?;
        let mut folders = Vec::new();
        while !candidates.is_empty() {
            let unignored = unignored_among(files.repo(), &candidates)?;
            let measured: Vec<_> =
                candidates.into_par_iter().map(|(path, kind)| (Usage::of(&path, self.cancel), path, kind)).collect();
            self.cancel.check()?;

            candidates = Vec::new();
            for (usage, path, kind) in measured.into_iter().filter(|(usage, ..)| usage.has_files) {
                // A folder that only has the name of an output folder may be source, with real output further down.
                if kind == DiskOutput::Unproven && unignored.contains(&path) && !path.ends_with("node_modules") {
                    candidates.extend(self.below(&path, unreadable)?);
                    continue;
                }
                let reasons = [
                    (files.repo().is_none(), "the project is not under git"),
                    (unignored.contains(&path) && has_tracked_file(files, &path)?, "git tracks files in it"),
                    (unignored.contains(&path), "git does not ignore all of it"),
                    (usage.has_repository, "it holds a repository"),
                    (self.holding_projects.contains(path.as_path()), "it holds a project"),
                    (usage.has_mount_point, "another disk is mounted there"),
                    (usage.has_unreadable_part, "part of it cannot be read, and was not counted"),
                    (kind == DiskOutput::Unproven, "chime knows no command that makes it"),
                ];
                let reason = reasons.iter().find(|(applies, _)| *applies).map(|(_, reason)| (*reason).to_owned());
                let reason_to_keep = reason.or_else(|| precious_file_in(&path).map(|name| format!("it holds {name}")));
                let modified_at = Time::from_unix(usage.newest_seconds);
                folders.push(OutputFolder { path, bytes: usage.bytes(), modified_at, reason_to_keep });
            }
        }
        folders.sort_by(|left, right| right.bytes.cmp(&left.bytes).then_with(|| left.path.cmp(&right.path)));
        Ok(folders)
    }

    /// Returns the outermost folders below `start` that look like output. Other repositories are not entered.
    fn below(&self, start: &Path, unreadable: &mut Vec<PathBuf>) -> Result<Vec<(PathBuf, DiskOutput)>> {
        let mut found = Vec::new();
        let mut pending = vec![start.to_owned()];
        while let Some(folder) = pending.pop() {
            self.cancel.check()?;
            let Ok(entries) = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>) else {
                unreadable.push(folder);
                continue;
            };
            let may_be_repository =
                entries.iter().any(|entry| entry.file_name() == ".git" || entry.file_name() == "HEAD");
            if folder != start && may_be_repository && git::is_repository(&folder) {
                continue;
            }
            for entry in entries.iter().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
                let path = entry.path();
                if entry.file_name() == ".git" || self.chosen.contains(path.as_path()) {
                    continue;
                }
                match output::classify_on_disk(&path) {
                    Some(kind) => found.push((path, kind)),
                    None => pending.push(path),
                }
            }
        }
        Ok(found)
    }
}

/// Returns the name of a precious file directly in `folder`. Deeper ones are usually a dependency's test data.
fn precious_file_in(folder: &Path) -> Option<String> {
    let is_precious = |path: &PathBuf| {
        PRECIOUS_NAMES.iter().any(|pattern| name_matches(pattern, &paths::file_name(path).to_lowercase()))
            && path.is_file()
    };
    paths::readable_children(folder).find(is_precious).map(|path| paths::file_name(&path))
}

/// Returns those of `candidates` that hold a file that git tracks or does not ignore.
fn unignored_among(repo: Option<&Repo>, candidates: &[(PathBuf, DiskOutput)]) -> Result<HashSet<PathBuf>> {
    let Some(repo) = repo else { return Ok(HashSet::new()) };
    let relative: Vec<&Path> = candidates.iter().filter_map(|(path, _)| path.strip_prefix(repo.root()).ok()).collect();
    let mut used_folders = HashSet::new();
    for file in repo.unignored_files_in(&relative)? {
        let file = file.to_str_lossy().to_lowercase();
        used_folders.extend(Path::new(&file).ancestors().map(Path::to_owned));
    }
    let is_used = |folder: &&Path| used_folders.contains(Path::new(&paths::to_text(folder).to_lowercase()));
    Ok(relative.into_iter().filter(is_used).map(|folder| repo.root().join(folder)).collect())
}

fn has_tracked_file(files: &ProjectFiles, folder: &Path) -> Result<bool> {
    let relative = folder.strip_prefix(files.path()).unwrap_or(folder).join("");
    Ok(files.tracked(relative.as_os_str().as_encoded_bytes())?.next().is_some())
}
