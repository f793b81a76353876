pub mod add;
pub mod remove;
pub mod search;
pub mod show;

use std::path::Path;

use crate::{capability::Context, error::Result, notes::Shelf, projects::Mention};

/// A name that has a notebook is known, even if its project has left the registry.
fn open(project: Option<&Path>, cx: &Context) -> Result<(Shelf, Mention)> {
    let shelf = Shelf::new(cx.settings)?;
    let mention = Mention::find(project, cx.folder, cx.settings, cx.cancel, |name| shelf.path(name).is_file())?;
    Ok((shelf, mention))
}
