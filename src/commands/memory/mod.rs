pub mod add;
pub mod remove;
pub mod search;
pub mod show;

use std::path::Path;

use crate::{
    capability::Context,
    error::{Code, Error, Result},
    project::ProjectRef,
    search::notes::{Note, NotebookStore},
    sys::paths,
};

/// A name that has a notebook is known, even if its project has left the registry.
fn open(project: Option<&Path>, cx: &Context) -> Result<(NotebookStore, ProjectRef)> {
    let shelf = NotebookStore::new(cx.settings)?;
    let mention = crate::fleet::selection::mention(project, cx, |name| shelf.path(name).is_file())?;
    let folder_name = mention.path.as_deref().map(paths::name).filter(|name| *name != mention.name);
    if let Some(name) = folder_name.filter(|name| !shelf.path(&mention.name).exists() && shelf.path(name).is_file()) {
        let [old, new] = [&name, &mention.name].map(|name| paths::text(&shelf.path(name)));
        cx.events
            .warn(&format!("{old} is named after this project's folder; if it is this project's, rename it to {new}"));
    }
    Ok((shelf, mention))
}

/// Those that can be read. `unread` keeps the last failure, and the earlier ones become warnings.
pub fn read_each<T>(
    names: Vec<String>,
    read: impl Fn(&str) -> Result<T>,
    unread: &mut Option<Error>,
    cx: &Context,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for name in names {
        cx.cancel.check()?;
        match read(&name) {
            Ok(one) => all.push(one),
            Err(error) => {
                let earlier = unread.replace(Error { code: Code::Incomplete, ..error });
                earlier.iter().for_each(|earlier| cx.events.warn(&earlier.message));
            }
        }
    }
    Ok(all)
}

/// Each note of these notebooks, after its project.
pub fn notes(
    shelf: &NotebookStore,
    names: Vec<String>,
    unread: &mut Option<Error>,
    cx: &Context,
) -> Result<Vec<(String, Note)>> {
    let read = |name: &str| {
        let notes = shelf.read(name)?.into_iter().flat_map(|notebook| notebook.notes());
        Ok(Vec::from_iter(notes.map(|note| (name.to_owned(), note))))
    };
    read_each(names, read, unread, cx).map(|notes| notes.concat())
}
