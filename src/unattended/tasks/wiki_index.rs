//! Maintains `WIKI.md`, a list of the wiki's pages and their titles, which is given to the model for a research task.

use std::{collections::HashMap, path::Path, time::SystemTime};

use crate::{
    config::Settings,
    error::Result,
    search::notes::Wiki,
    sys::{store, text},
};

const FILE_NAME: &str = "WIKI.md";
const SEPARATOR: &str = " — ";

/// Returns the text of the list, which is empty if the file is missing or unreadable.
pub fn read(settings: &Settings) -> Result<String> {
    Ok(text::read(&super::file(FILE_NAME, settings)?).ok().flatten().unwrap_or_default())
}

/// Updates the list, and returns the number of pages. A listed page is read again only if it may be newer than the
/// list.
pub fn refresh(settings: &Settings) -> Result<usize> {
    let path = super::file(FILE_NAME, settings)?;
    let old_text = read(settings)?;
    let wiki = Wiki::new(settings)?;
    let old_titles: HashMap<&str, &str> =
        old_text.lines().filter_map(|line| line.strip_prefix("- ")?.split_once(SEPARATOR)).collect();
    let listed_at = modified_at(&path);
    let names = wiki.names()?;

    let mut new_text = "# The wiki's pages\n\n".to_owned();
    let mut has_read_a_page = false;
    for name in &names {
        let title = match old_titles.get(name.as_str()) {
            Some(title) if modified_at(&wiki.path(name)) < listed_at => (*title).to_owned(),
            _ => {
                has_read_a_page = true;
                wiki.read(name).map(|page| page.title()).unwrap_or_default()
            }
        };
        new_text += &format!("- {}{SEPARATOR}{title}\n", text::escape_unprintable(name));
    }

    // Rewriting an unchanged list updates its modification time, so that the same pages are not read again.
    if has_read_a_page || new_text != old_text {
        store::write_private(&path, new_text.as_bytes())?;
    }
    Ok(names.len())
}

fn modified_at(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
