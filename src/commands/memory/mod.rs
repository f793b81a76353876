//! The `chime memory` commands, which work on project notebooks: `show`, `add`, `remove` and `search`.

pub mod add;
pub mod remove;
pub mod search;
pub mod show;

use std::path::Path;

use crate::{
    capability::Context,
    error::{Code, Error, Result},
    fleet::selection,
    project::ProjectRef,
    search::notes::{Note, NotebookStore},
    sys::paths,
};

/// Opens the notebook store and resolves `project`. A name that has a notebook is accepted even if its project has
/// left the registry.
fn open(project: Option<&Path>, cx: &Context) -> Result<(NotebookStore, ProjectRef)> {
    let store = NotebookStore::new(cx.settings)?;
    let project = selection::resolve_project(project, cx, |name| store.path(name).is_file())?;

    // A notebook that was started before the project was registered is named after the project's folder.
    if let Some(folder_name) = project.path.as_deref().map(paths::file_name)
        && folder_name != project.name
        && !store.path(&project.name).exists()
        && store.path(&folder_name).is_file()
    {
        let old = paths::to_text(&store.path(&folder_name));
        let new = paths::to_text(&store.path(&project.name));
        cx.events
            .warn(&format!("{old} is named after this project's folder; if it is this project's, rename it to {new}"));
    }
    Ok((store, project))
}

/// Calls `read` on each name, and returns the successes. The last failure is left in `read_error`, and earlier ones
/// become warnings.
pub fn read_each<T>(
    names: Vec<String>,
    read: impl Fn(&str) -> Result<T>,
    read_error: &mut Option<Error>,
    cx: &Context,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    for name in names {
        cx.cancel.check()?;
        match read(&name) {
            Ok(item) => items.push(item),
            Err(error) => {
                if let Some(earlier) = read_error.replace(Error { code: Code::Incomplete, ..error }) {
                    cx.events.warn(&earlier.message);
                }
            }
        }
    }
    Ok(items)
}

/// Returns every note of the named notebooks, each with its project's name. Failures are handled as in [`read_each`].
pub fn read_notes(
    store: &NotebookStore,
    names: Vec<String>,
    read_error: &mut Option<Error>,
    cx: &Context,
) -> Result<Vec<(String, Note)>> {
    let read = |name: &str| {
        let notes = store.read(name)?.map(|notebook| notebook.notes()).unwrap_or_default();
        Ok(notes.into_iter().map(|note| (name.to_owned(), note)).collect::<Vec<_>>())
    };
    Ok(read_each(names, read, read_error, cx)?.concat())
}
