//! `~/.chime/wiki/`: Markdown pages, in any folders, which people edit too.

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
        store::{self, Locked},
        text, words,
    },
};

const MAX_NAME_BYTES: usize = 200;
const MAX_TITLE_CHARS: usize = 200;
const TRASH: &str = ".trash";

pub struct Wiki {
    folder: PathBuf,
}

#[derive(Default)]
pub struct WikiListing {
    pub names: Vec<String>,
    /// Folders that cannot be read, and links that lead nowhere.
    pub unlisted: Vec<Error>,
    /// Markdown files that are no pages, since a page's name is UTF-8 and ends in `.md`.
    pub misnamed: Vec<PathBuf>,
}

pub struct WikiPage {
    /// Its path in the wiki, without `.md`.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
}

/// What to do with a page that is there already.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Refuse,
    Append,
    Replace,
}

/// Letters and digits in lower case, with hyphens between the words. `C++` and `C#` stay apart from `C`.
pub fn slug(title: &str) -> String {
    let title = title.trim().strip_suffix(".md").unwrap_or(title).nfc().collect::<String>().to_lowercase();
    let is_kept =
        |c: char| c.is_alphanumeric() || "+#_".contains(c) || unicode_normalization::char::is_combining_mark(c);
    let part = |part: &str| Vec::from_iter(part.split(|c| !is_kept(c)).filter(|word| !word.is_empty())).join("-");
    Vec::from_iter(title.split('/').map(part).filter(|part| !part.is_empty())).join("/")
}

impl WikiPage {
    /// Its first line if that is a heading, after any front matter, or else its name.
    pub fn title(&self) -> String {
        let body =
            self.text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n")).map_or(&*self.text, |it| it.1);
        let heading = match Vec::from_iter(body.trim_start().lines().take(2))[..] {
            [line, under] if under.starts_with("==") => Some(line),
            [line, ..] => line.strip_prefix("# "),
            [] => None,
        };
        words::shortened(heading.map_or(&*self.name, str::trim), MAX_TITLE_CHARS)
    }
}

impl Wiki {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { folder: settings.data_path("wiki")? })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.md"))
    }

    /// The pages' names, in order. Hidden files and folders, such as an editor's, are no pages.
    pub fn names(&self) -> Result<Vec<String>> {
        self.listing().map(|listing| listing.names)
    }

    /// The same, with whatever may hold a page and could not be listed.
    pub fn listing(&self) -> Result<WikiListing> {
        let mut listing = WikiListing::default();
        if paths::list(&self.folder)?.is_empty() {
            return Ok(listing);
        }
        let unlisted = |why: String| {
            Error::new(Code::Incomplete, format!("a part of the wiki is left out: {why}"), "mend or remove it")
        };
        for entry in WalkBuilder::new(&self.folder).standard_filters(false).hidden(true).follow_links(true).build() {
            let path = match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => entry.into_path(),
                Ok(_) => continue,
                Err(cause) => {
                    listing.unlisted.push(unlisted(cause.to_string()));
                    continue;
                }
            };
            let extension = path.extension().map(names::folded).unwrap_or_default();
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

    /// `name` is one of `names`.
    pub fn read(&self, name: &str) -> Result<WikiPage> {
        let path = self.path(name);
        Ok(WikiPage {
            name: name.to_owned(),
            text: text::with_unix_endings(NotesFile::read(&path)?.unwrap_or_default().text),
            path,
        })
    }

    /// By its name, or one that is written otherwise.
    fn existing(&self, written: &str) -> Result<Option<String>> {
        let (names, wanted) = (self.names()?, slug(written));
        let alike = Vec::from_iter(names.iter().filter(|name| slug(name) == wanted && !wanted.is_empty()));
        match (names.iter().find(|name| *name == written || format!("{name}.md") == written), &alike[..]) {
            (None, [_, _, ..]) => {
                let message = format!("`{written}` could be {}", words::some_of(&alike));
                Err(Error::new(Code::Usage, message, "write the name exactly"))
            }
            (exact, alike) => Ok(exact.or(alike.first().copied()).cloned()),
        }
    }

    /// By its name or its title.
    pub fn find(&self, written: &str) -> Result<String> {
        if let Some(name) = self.existing(written)? {
            return Ok(name);
        }
        let WikiListing { names, unlisted, .. } = self.listing()?;
        let has_title =
            |name: &&String| self.read(name).is_ok_and(|page| page.title().eq_ignore_ascii_case(written.trim()));
        match Vec::from_iter(names.iter().filter(has_title))[..] {
            [name] => Ok(name.clone()),
            [] if !unlisted.is_empty() => Err(unlisted[0].clone()),
            _ => Err(Error::unknown(
                Code::UnknownPage,
                "page",
                written,
                names.iter().map(String::as_str),
                "see `chime wiki list`",
            )),
        }
    }

    /// Gives the page, and where its old text went if that was replaced.
    pub fn add(
        &self,
        title: &str,
        body: &str,
        existing: Existing,
        cancel: &Cancel,
    ) -> Result<(WikiPage, Option<PathBuf>)> {
        let usage = |message: &str, hint| Err(Error::new(Code::Usage, message, hint));
        let (new_name, body) = (slug(title), text::with_unix_endings(body.to_owned()));
        if new_name.is_empty() || new_name.len() > MAX_NAME_BYTES {
            return usage(
                "that title gives no name for a file",
                "give one with a letter or digit, of at most 200 bytes",
            );
        } else if body.trim().is_empty() {
            return usage("the page is empty", "give its text, or `-` to read it from stdin");
        }
        let lock = Locked::acquire(&self.folder, cancel)?;
        let (old_name, body) = (self.existing(title)?, body.trim_matches('\n'));
        let name = old_name.clone().unwrap_or(new_name);
        let bytes = match (&old_name, existing) {
            (Some(_), Existing::Refuse) => {
                let message = format!("the wiki already has a page `{name}`");
                return Err(Error::new(
                    Code::AlreadyExists,
                    message,
                    "add --append or --replace, or give another title",
                ));
            }
            (Some(_), Existing::Append) => {
                let old = NotesFile::read(&self.path(&name))?.unwrap_or_default();
                let more = format!("{}\n{body}\n", if old.text.ends_with('\n') { "" } else { "\n" });
                old.encode(
                    &[old.text.as_str(), &more.replace('\n', if old.text.contains("\r\n") { "\r\n" } else { "\n" })]
                        .concat(),
                )
            }
            _ if body.starts_with("# ") || body.starts_with("---\n") => format!("{body}\n").into_bytes(),
            _ => format!("# {}\n\n{body}\n", text::printable(title.trim())).into_bytes(),
        };
        if bytes.len() as u64 > text::MAX_FILE_BYTES {
            return usage("the page would be larger than 16 MiB", "split it");
        }
        let kept =
            old_name.filter(|_| existing == Existing::Replace).map(|name| self.copy_to_trash(&name)).transpose()?;
        lock.write_file(&self.path(&name), &bytes)?;
        Ok((self.read(&name)?, kept))
    }

    /// Gives its name, and where it is now.
    pub fn remove(&self, written: &str, cancel: &Cancel) -> Result<(String, PathBuf)> {
        let _lock = Locked::acquire(&self.folder, cancel)?;
        let name = self.find(written)?;
        let kept = self.copy_to_trash(&name)?;
        store::remove(&self.path(&name)).map(|()| (name, kept))
    }

    /// A model may remove a page that took a person an hour.
    fn copy_to_trash(&self, name: &str) -> Result<PathBuf> {
        let (path, first) = (self.path(name), self.path(&format!("{TRASH}/{name}")));
        let others = (2..).map(|number| self.path(&format!("{TRASH}/{name}.{number}")));
        let free = std::iter::once(first.clone()).chain(others).find(|path| !path.exists()).unwrap_or(first);
        let bytes = std::fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
        store::write_private(&free, &bytes).map(|()| free)
    }
}
