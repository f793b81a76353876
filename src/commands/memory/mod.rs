pub mod add;
pub mod remove;
pub mod search;
pub mod show;

use std::path::Path;

use crate::{capability::Context, error::Result, notes::Shelf, projects::Mention, sys::paths};

/// A name that has a notebook is known, even if its project has left the registry.
fn open(project: Option<&Path>, cx: &Context) -> Result<(Shelf, Mention)> {
    let shelf = Shelf::new(cx.settings)?;
    let mention = super::survey::mention(project, cx, |name| shelf.path(name).is_file())?;
    let folder_name = mention.path.as_deref().map(paths::name).filter(|name| *name != mention.name);
    if let Some(name) = folder_name.filter(|name| !shelf.path(&mention.name).exists() && shelf.path(name).is_file()) {
        let [old, new] = [&name, &mention.name].map(|name| paths::text(&shelf.path(name)));
        cx.events
            .warn(&format!("{old} is named after this project's folder; if it is this project's, rename it to {new}"));
    }
    Ok((shelf, mention))
}
