//! What was changed in a copy, and how that fits the project as it is now.

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

use git2::MergeFileInput;

use super::{
    Change, Name, State,
    blobs::{Blob, Blobs},
    restore::Restore,
    scan,
    tree::{Difference, is_precious},
    turn::Changes,
};
use crate::error::{Code, Error, Result};

pub struct Patch {
    changes: Changes,
    /// Changed, and too large or not readable.
    unrecorded: Vec<Name>,
    repository: PathBuf,
}

impl Patch {
    pub(super) fn new(difference: Difference, repository: PathBuf) -> Self {
        let Difference { changes, unrecorded: mut not_kept } = difference;
        // Being ignored, those are no part of a patch.
        not_kept.retain(|name| !is_precious(name));
        Self { changes: Changes(changes), unrecorded: not_kept, repository }
    }

    pub fn files(&self) -> Vec<String> {
        let names = self.changes.files().map(|(name, _)| name).chain(&self.unrecorded);
        Vec::from_iter(BTreeSet::from_iter(names.map(Name::text)))
    }

    pub fn file_paths(&self) -> impl Iterator<Item = &Path> {
        self.changes.files().map(|(name, _)| name.path())
    }

    pub fn left_out(&self) -> Vec<String> {
        self.unrecorded.iter().map(Name::text).collect()
    }

    /// The files that are or were not UTF-8, and that git would still take for text.
    pub fn in_other_encodings(&self) -> Result<Vec<&Path>> {
        let (blobs, mut files) = (Blobs::open(&self.repository)?, Vec::new());
        for (name, change) in self.changes.files() {
            let sides = [change.before, change.after].into_iter().filter_map(State::blob);
            let sides = sides.map(|blob| blobs.read(blob, &name.text())).collect::<Result<Vec<_>>>()?;
            let looks_binary = |bytes: &Vec<u8>| bytes.iter().take(8000).any(|byte| *byte == 0);
            if sides.iter().any(|bytes| str::from_utf8(bytes).is_err()) && !sides.iter().any(looks_binary) {
                files.push(name.path());
            }
        }
        Ok(files)
    }

    pub fn without(mut self, files: &[PathBuf]) -> Result<Self> {
        for file in files {
            let name = Name::of(&PathBuf::from_iter(file.components().filter(|part| *part != Component::CurDir)));
            if self.changes.0.remove(&name).is_none() && !self.unrecorded.contains(&name) {
                let files = self.files();
                let names = files.iter().map(String::as_str);
                return Err(Error::unknown(
                    Code::Usage,
                    "file of the patch",
                    &name.text(),
                    names,
                    "name one from the root",
                ));
            }
            self.unrecorded.retain(|other| *other != name);
        }
        Ok(self)
    }

    /// Its folders too.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.changes.0.keys()
    }

    /// As `git apply` takes it.
    pub fn text(&self) -> Result<Vec<u8>> {
        Blobs::open(&self.repository)?.git_patch(&self.changes)
    }

    /// The same changes, on top of what has happened in `root` meanwhile. The inner error has the paths in conflict.
    pub fn rebased(&self, root: &Path) -> Result<Result<Self, Vec<String>>> {
        let (blobs, mut changes) = (Blobs::open(&self.repository)?, self.changes.clone());
        let planned = Restore::new(root, &blobs, &self.changes);
        for (name, change) in &mut changes.0 {
            match planned.current(name) {
                Some(current) if current == change.after => change.before = current,
                Some(current) if current == change.before => {}
                Some(current) => *change = merged(root, name, *change, current, &blobs)?.unwrap_or(*change),
                None => {}
            }
        }
        changes.0.retain(|_, change| change.before != change.after);
        let mut conflicts = Restore::new(root, &blobs, &changes).conflicts();
        conflicts.extend(self.unrecorded.iter().map(Name::text));
        let rebased = Self { changes, unrecorded: Vec::new(), repository: self.repository.clone() };
        Ok(if conflicts.is_empty() { Ok(rebased) } else { Err(conflicts) })
    }

    /// The changes, once both sides of each are stored among the project's own blobs, which outlast the copy.
    pub(super) fn into_steps(self, project_blobs: &Blobs) -> Result<Changes> {
        let blobs = Blobs::open(&self.repository)?;
        for (name, change) in self.changes.files() {
            for blob in [change.before, change.after].into_iter().filter_map(State::blob) {
                project_blobs.write(&blobs.read(blob, &name.text())?)?;
            }
        }
        Ok(self.changes)
    }
}

/// Of a file that both sides have changed, if they changed different lines.
fn merged(root: &Path, name: &Name, change: Change, current: State, blobs: &Blobs) -> Result<Option<Change>> {
    let file = |state| if let State::File { blob, mode } = state { Some((blob, mode)) } else { None };
    let [Some(base), Some(ours), Some(theirs)] = [change.before, current, change.after].map(file) else {
        return Ok(None);
    };
    let path = root.join(name.path());
    let Ok(ours_bytes) = path.symlink_metadata().and_then(|it| scan::bytes_of(&path, &it)) else { return Ok(None) };
    blobs.write(&ours_bytes)?;
    let blob = match [base.0, ours.0, theirs.0] {
        [base, ours, theirs] if base == ours || ours == theirs => Some(theirs),
        [base, ours, theirs] if base == theirs => Some(ours),
        versions => merged_lines(versions, &name.text(), blobs)?,
    };
    let mode = if theirs.1 == base.1 { ours.1 } else { theirs.1 };
    Ok(blob.map(|blob| Change { before: current, after: State::File { blob, mode } }))
}

fn merged_lines(versions: [Blob; 3], name: &str, blobs: &Blobs) -> Result<Option<Blob>> {
    let contents = versions.iter().map(|blob| blobs.read(*blob, name)).collect::<Result<Vec<_>>>()?;
    // libgit2 would merge a binary file, or UTF-16, at each byte that looks like a line's end.
    if contents.iter().any(|bytes| bytes.contains(&0)) {
        return Ok(None);
    }
    let [base, ours, theirs] = [0, 1, 2].map(|at| {
        let mut input = MergeFileInput::new();
        input.content(&contents[at]);
        input
    });
    let merged = git2::merge_file(&base, &ours, &theirs, None).ok().filter(|it| it.is_automergeable());
    merged.map(|it| blobs.write(it.content())).transpose()
}
