//! Reads and writes the wiki: the Markdown pages in `~/.chime/wiki/` and its subfolders, which users edit too.

use std::path::PathBuf;

use ignore::WalkBuilder;
use unicode_normalization::UnicodeNormalization;

use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        cancel::Cancel,
        names,
        notes_file::NotesFile,
        paths,
        store::{self, LockedFile},
        text, words,
    },
};

const MAX_NAME_BYTES: usize = 200;
const MAX_TITLE_CHARS: usize = 200;
const TRASH: &str = ".trash";

/// The wiki's folder.
pub struct Wiki {
    folder: PathBuf,
}

/// The result of listing the wiki's folder.
#[derive(Default)]
pub struct WikiListing {
    /// The names of the pages, sorted.
    pub names: Vec<String>,
    /// An error for each unreadable folder and each broken symlink, since either may hide pages.
    pub errors: Vec<Error>,
    /// Markdown files that do not count as pages, because a page's name must be UTF-8 and end in `.md`.
    pub misnamed: Vec<PathBuf>,
}

/// One page of the wiki, with Unix line endings.
pub struct WikiPage {
    /// The page's path within the wiki, without `.md`.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
}

/// The action to take when a page with the same name already exists.
#[derive(Clone, Copy, PartialEq)]
pub enum IfExists {
    Refuse,
    Append,
    Replace,
}

/// Turns a title into a page name: lower-case words joined by hyphens, with `/` kept as the folder separator.
///
/// `+`, `#` and `_` count as letters, so `C++` and `C#` stay distinct from `C`.
pub fn slug(title: &str) -> String {
    let title = title.trim().strip_suffix(".md").unwrap_or(title).nfc().collect::<String>().to_lowercase();
    let is_word_char =
        |c: char| c.is_alphanumeric() || "+#_".contains(c) || unicode_normalization::char::is_combining_mark(c);
    let mut segments = Vec::new();
    for segment in title.split('/') {
        let words: Vec<&str> = segment.split(|c| !is_word_char(c)).filter(|word| !word.is_empty()).collect();
        if !words.is_empty() {
            segments.push(words.join("-"));
        }
    }
    segments.join("/")
}

impl WikiPage {
    /// Returns the heading that starts the page, after any front matter, or else the page's name.
    pub fn title(&self) -> String {
        let front_matter_and_body = self.text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
        let body = front_matter_and_body.map_or(&*self.text, |(_, body)| body);
        let first_lines: Vec<&str> = body.trim_start().lines().take(2).collect();
        let heading = match first_lines[..] {
            [line, underline] if underline.starts_with("==") => Some(line),
            [line, ..] => line.strip_prefix("# "),
            [] => None,
        };
        words::ellipsize(heading.map_or(&*self.name, str::trim), MAX_TITLE_CHARS)
    }
}

impl Wiki {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { folder: settings.data_path("wiki")? })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.md"))
    }

    /// Returns the names of the pages, sorted. Hidden files and folders, such as an editor's, are skipped.
    pub fn names(&self) -> Result<Vec<String>> {
        self.listing().map(|listing| listing.names)
    }

    /// Lists the pages, along with anything that may hold a page but could not be listed.
    pub fn listing(&self) -> Result<WikiListing> {
        let mut listing = WikiListing::default();
        if paths::sorted_children(&self.folder)?.is_empty() {
            return Ok(listing);
        }

        for entry in WalkBuilder::new(&self.folder).standard_filters(false).hidden(true).follow_links(true).build() {
            let path = match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => entry.into_path(),
                Ok(_) => continue,
                Err(cause) => {
                    let message = format!("a part of the wiki is left out: {cause}");
                    listing.errors.push(Error::new(Code::Incomplete, message, "fix or remove it").with_source(cause));
                    continue;
                }
            };
            let extension = path.extension().map(names::fold_case).unwrap_or_default();
            match path.strip_prefix(&self.folder).ok().and_then(|inner| inner.to_str()?.strip_suffix(".md")) {
                Some(name) => listing.names.push(name.to_owned()),
                None if ["md", "markdown"].contains(&extension.as_str()) => {
                    listing.misnamed.push(path);
                }
                None => {}
            }
        }
        listing.names.sort();
        Ok(listing)
    }

    /// Reads a page. `name` must be its exact name, as the listing has it.
    pub fn read(&self, name: &str) -> Result<WikiPage> {
        let path = self.path(name);
        Ok(WikiPage {
            name: name.to_owned(),
            text: text::with_unix_endings(NotesFile::read(&path)?.unwrap_or_default().text),
            path,
        })
    }

    /// Returns the name of the page that `given` names exactly, or else of the only page with the same slug.
    fn find_by_name(&self, given: &str) -> Result<Option<String>> {
        let names = self.names()?;
        if let Some(exact) = names.iter().find(|name| *name == given || format!("{name}.md") == given) {
            return Ok(Some(exact.clone()));
        }

        let wanted = slug(given);
        let same_slug: Vec<&String> = names.iter().filter(|name| slug(name) == wanted && !wanted.is_empty()).collect();
        if same_slug.len() > 1 {
            let message = format!("`{given}` could be {}", words::abbreviated_list(&same_slug));
            return Err(Error::new(Code::Usage, message, "write the name exactly"));
        }
        Ok(same_slug.first().copied().cloned())
    }

    /// Returns the name of the page that has `given` as its name or its title.
    pub fn find(&self, given: &str) -> Result<String> {
        if let Some(name) = self.find_by_name(given)? {
            return Ok(name);
        }

        let WikiListing { names, errors, .. } = self.listing()?;
        let has_title =
            |name: &&String| self.read(name).is_ok_and(|page| page.title().eq_ignore_ascii_case(given.trim()));
        let same_title: Vec<&String> = names.iter().filter(has_title).collect();
        match same_title[..] {
            [name] => Ok(name.clone()),
            [] if !errors.is_empty() => Err(errors[0].clone()),
            _ => {
                let known = names.iter().map(String::as_str);
                Err(Error::unknown(Code::UnknownPage, "page", given, known, "see `chime wiki list`"))
            }
        }
    }

    /// Writes a page. Returns the page, and the path of the old version in the trash if one was replaced.
    pub fn add(
        &self,
        title: &str,
        body: &str,
        if_exists: IfExists,
        cancel: &Cancel,
    ) -> Result<(WikiPage, Option<PathBuf>)> {
        let new_name = slug(title);
        if new_name.is_empty() || new_name.len() > MAX_NAME_BYTES {
            let hint = "give one with a letter or digit, of at most 200 bytes";
            return Err(Error::new(Code::Usage, "that title gives no name for a file", hint));
        }
        let body = text::with_unix_endings(body.to_owned());
        if body.trim().is_empty() {
            return Err(Error::new(Code::Usage, "the page is empty", "give its text, or `-` to read it from stdin"));
        }
        let body = body.trim_matches('\n');

        let lock = LockedFile::acquire(&self.folder, cancel)?;
        let old_name = self.find_by_name(title)?;
        let exists = old_name.is_some();
        let name = old_name.unwrap_or(new_name);
        let bytes = match if_exists {
            IfExists::Refuse if exists => {
                let message = format!("the wiki already has a page `{name}`");
                let hint = "add --append or --replace, or give another title";
                return Err(Error::new(Code::AlreadyExists, message, hint));
            }
            IfExists::Append if exists => self.with_appended(&name, body)?,
            _ if body.starts_with("# ") || body.starts_with("---\n") => format!("{body}\n").into_bytes(),
            _ => format!("# {}\n\n{body}\n", text::escape_unprintable(title.trim())).into_bytes(),
        };
        if bytes.len() as u64 > text::MAX_FILE_BYTES {
            return Err(Error::new(Code::Usage, "the page would be larger than 16 MiB", "split it"));
        }

        let is_replacing = exists && if_exists == IfExists::Replace;
        let trash_path = if is_replacing { Some(self.copy_to_trash(&name)?) } else { None };
        lock.write_file(&self.path(&name), &bytes)?;
        Ok((self.read(&name)?, trash_path))
    }

    /// Returns the bytes of a page with `body` appended after a blank line, using the page's own line endings.
    fn with_appended(&self, name: &str, body: &str) -> Result<Vec<u8>> {
        let file = NotesFile::read(&self.path(name))?.unwrap_or_default();
        let missing_newline = if file.text.ends_with('\n') { "" } else { "\n" };
        let line_ending = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
        let addition = format!("{missing_newline}\n{body}\n").replace('\n', line_ending);
        Ok(file.encode(&[file.text.as_str(), &addition].concat()))
    }

    /// Moves a page to the trash. Returns its name and its path in the trash.
    pub fn remove(&self, given: &str, cancel: &Cancel) -> Result<(String, PathBuf)> {
        let _lock = LockedFile::acquire(&self.folder, cancel)?;
        let name = self.find(given)?;
        let trash_path = self.copy_to_trash(&name)?;
        store::remove(&self.path(&name))?;
        Ok((name, trash_path))
    }

    /// Copies a page to an unused name in the trash, because a model may remove a page that took the user an hour.
    fn copy_to_trash(&self, name: &str) -> Result<PathBuf> {
        let mut trash_path = self.path(&format!("{TRASH}/{name}"));
        let mut number = 2;
        while trash_path.exists() {
            trash_path = self.path(&format!("{TRASH}/{name}.{number}"));
            number += 1;
        }

        let path = self.path(name);
        let bytes = std::fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
        store::write_private(&trash_path, &bytes)?;
        Ok(trash_path)
    }
}
