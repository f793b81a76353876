//! `WIKI.md`: the wiki's pages with their titles. A research task starts from it.

use std::collections::HashMap;

use crate::{
    config::Settings,
    error::Result,
    search::notes::Wiki,
    sys::{store, text},
};

const NAME: &str = "WIKI.md";
const SEPARATOR: &str = " — ";

pub fn read(settings: &Settings) -> Result<String> {
    Ok(text::read(&super::file(NAME, settings)?).ok().flatten().unwrap_or_default())
}

/// It reads only the pages that are newer than the list. Gives how many there are.
pub fn refresh(settings: &Settings) -> Result<usize> {
    let (path, old, wiki) = (super::file(NAME, settings)?, read(settings)?, Wiki::new(settings)?);
    let modified = |path: &std::path::Path| path.metadata().and_then(|file| file.modified()).ok();
    let titles: HashMap<&str, &str> =
        old.lines().filter_map(|line| line.strip_prefix("- ")?.split_once(SEPARATOR)).collect();
    let (listed_at, names, mut has_read) = (modified(&path), wiki.names()?, false);
    let line = |name: &String| {
        let known = titles.get(name.as_str()).filter(|_| modified(&wiki.path(name)) < listed_at);
        has_read |= known.is_none();
        let title = known.map_or_else(|| wiki.read(name).map(|it| it.title()).unwrap_or_default(), ToString::to_string);
        format!("- {}{SEPARATOR}{title}\n", text::printable(name))
    };
    let new = format!("# The wiki's pages\n\n{}", names.iter().map(line).collect::<String>());
    if has_read || new != old {
        store::write_private(&path, new.as_bytes())?;
    }
    Ok(names.len())
}
