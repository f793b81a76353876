//! Loads and saves the notebooks in `~/.chime/memory/`, and reads a repository's own `PROJECT_MEMORY.md`.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS};

use super::Notebook;
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, events::Events, notes_file::NotesFile, paths, store::LockedFile, text},
};

const PROJECT_MEMORY_FILE: &str = "PROJECT_MEMORY.md";
const UNSAFE_IN_NAME: &AsciiSet = &CONTROLS.add(b'/').add(b'\\');
const MAX_NAME_BYTES: usize = 200;

/// The folder of notebooks, with one file for each project name.
pub struct NotebookStore {
    folder: PathBuf,
}

impl NotebookStore {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { folder: settings.data_path("memory")? })
    }

    /// Returns the path of a notebook. Slashes are percent-encoded, so no name can lead out of the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        let mut stem = String::new();
        for c in name.chars() {
            if c.is_ascii() {
                stem.extend(percent_encoding::utf8_percent_encode(&c.to_string(), UNSAFE_IN_NAME));
            } else {
                stem.push(c);
            }
        }
        self.folder.join(stem + ".md")
    }

    /// Returns the project names that have a notebook, sorted.
    pub fn names(&self) -> Result<Vec<String>> {
        // A broken symlink is listed, so that reading it reports the problem.
        let files = paths::sorted_children(&self.folder)?.into_iter().filter(|path| path.is_file() || !path.exists());
        let mut names: Vec<String> = files.filter_map(|path| notebook_name(&path)).collect();
        names.sort();
        Ok(names)
    }

    /// Reads a project's notebook, or returns `None` if the project has none.
    pub fn read(&self, name: &str) -> Result<Option<Notebook>> {
        Ok(self.read_file(name)?.map(|file| Notebook::parse(&file.text)))
    }

    fn read_file(&self, name: &str) -> Result<Option<NotesFile>> {
        if name.len() > MAX_NAME_BYTES {
            let message = format!("a notebook's name may have at most {MAX_NAME_BYTES} bytes");
            return Err(Error::new(Code::Usage, message, "register the project under a shorter name"));
        }
        NotesFile::read(&self.path(name))
    }

    /// Runs `edit` on a notebook under the lock, and saves the notebook if `edit` succeeds and has changed it.
    pub fn update<R>(&self, name: &str, cancel: &Cancel, edit: impl FnOnce(&mut Notebook) -> Result<R>) -> Result<R> {
        // All notebooks share one lock file beside the folder, so the folder holds nothing but notebooks.
        let lock = LockedFile::acquire(&self.folder, cancel)?;
        let file = self.read_file(name)?.unwrap_or_default();
        let mut notebook = if file.text.trim().is_empty() { Notebook::new(name) } else { Notebook::parse(&file.text) };

        let before = notebook.text();
        let outcome = edit(&mut notebook)?;
        let after = notebook.text();

        let path = self.path(name);
        if after.len() as u64 > text::MAX_FILE_BYTES {
            let message = format!("{} would be larger than 16 MiB", path.display());
            return Err(Error::new(Code::BadFile, message, "remove some notes"));
        }
        if after != before {
            lock.write_file(&path, &file.encode(&after))?;
        }
        Ok(outcome)
    }
}

/// Returns the project name that a file stands for, or `None` if the file is not a notebook.
fn notebook_name(path: &Path) -> Option<String> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".md")?;
    // Editors leave `.#name.md` and `._name.md` beside a file.
    if stem.starts_with(".#") || stem.starts_with("._") {
        return None;
    }
    Some(stem.replace("%2F", "/").replace("%5C", "\\"))
}

/// Reads a repository's own `PROJECT_MEMORY.md`. A symlink that leads out of the repository is skipped with a warning.
pub fn read_project_memory(project: &Path, events: &dyn Events) -> Result<Option<(PathBuf, Notebook)>> {
    let path = project.join(PROJECT_MEMORY_FILE);
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    if !path.canonicalize().is_ok_and(|target| target.starts_with(project) && target.is_file()) {
        events.warn(&format!("{} is left out, as it leads to no file in the project", path.display()));
        return Ok(None);
    }
    Ok(NotesFile::read(&path)?.map(|file| (path, Notebook::parse(&file.text))))
}
