//! Markdown that people edit too: one notebook for each project, and the wiki.

mod notebook;
mod search;
mod wiki;

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS};

pub use self::{
    notebook::{Note, Notebook, Section},
    search::{Match, Text, search},
    wiki::{Existing, Wiki, WikiPage, slug},
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, events::Events, notes_file::NotesFile, paths, store::Locked, text},
};

const REPOSITORY_FILE: &str = "PROJECT_MEMORY.md";
const UNSAFE_IN_NAME: &AsciiSet = &CONTROLS.add(b'/').add(b'\\');
const MAX_NAME_BYTES: usize = 200;

/// The folder of notebooks.
pub struct NotebookStore {
    folder: PathBuf,
}

impl NotebookStore {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { folder: settings.data_path("memory")? })
    }

    /// Whatever the name, the file is directly in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        let escape = |c: char| match c.is_ascii() {
            true => percent_encoding::utf8_percent_encode(&c.to_string(), UNSAFE_IN_NAME).to_string(),
            false => c.to_string(),
        };
        self.folder.join(name.chars().map(escape).collect::<String>() + ".md")
    }

    /// The names that have a notebook, in order.
    pub fn names(&self) -> Result<Vec<String>> {
        // Editors leave `.#name.md` and `._name.md` beside a file.
        let name = |file: &str| {
            let stem = file.strip_suffix(".md").filter(|stem| !stem.starts_with(".#") && !stem.starts_with("._"))?;
            Some(stem.replace("%2F", "/").replace("%5C", "\\"))
        };
        // A broken link stays, so that reading it says what is wrong.
        let files = paths::list(&self.folder)?.into_iter().filter(|path| path.is_file() || !path.exists());
        let mut names: Vec<String> = files.filter_map(|path| name(path.file_name()?.to_str()?)).collect();
        names.sort();
        Ok(names)
    }

    pub fn read(&self, name: &str) -> Result<Option<Notebook>> {
        Ok(self.saved(name)?.map(|saved| Notebook::parse(&saved.text)))
    }

    fn saved(&self, name: &str) -> Result<Option<NotesFile>> {
        if name.len() > MAX_NAME_BYTES {
            let message = format!("a notebook's name may have at most {MAX_NAME_BYTES} bytes");
            return Err(Error::new(Code::Usage, message, "register the project under a shorter name"));
        }
        NotesFile::read(&self.path(name))
    }

    /// Saves the notebook if `change` alters it.
    pub fn change<R>(&self, name: &str, cancel: &Cancel, change: impl FnOnce(&mut Notebook) -> Result<R>) -> Result<R> {
        // One lock for all, beside the folder, leaves nothing but notebooks in it.
        let lock = Locked::acquire(&self.folder, cancel)?;
        let saved = self.saved(name)?.unwrap_or_default();
        let mut notebook =
            if saved.text.trim().is_empty() { Notebook::new(name) } else { Notebook::parse(&saved.text) };
        let before = notebook.text();
        let outcome = change(&mut notebook)?;
        let (path, after) = (self.path(name), notebook.text());
        if after.len() as u64 > text::MAX_FILE_BYTES {
            return Err(Error::new(
                Code::BadFile,
                format!("{} would be larger than 16 MiB", path.display()),
                "remove some notes",
            ));
        }
        if after != before {
            lock.write_file(&path, &saved.encode(&after))?;
        }
        Ok(outcome)
    }
}

/// The notebook that a repository keeps itself. A link that leaves the repository is not followed.
pub fn in_repository(project: &Path, events: &dyn Events) -> Result<Option<(PathBuf, Notebook)>> {
    let path = project.join(REPOSITORY_FILE);
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    if !path.canonicalize().is_ok_and(|real| real.starts_with(project) && real.is_file()) {
        events.warn(&format!("{} is left out, as it leads to no file in the project", path.display()));
        return Ok(None);
    }
    Ok(NotesFile::read(&path)?.map(|file| (path, Notebook::parse(&file.text))))
}
