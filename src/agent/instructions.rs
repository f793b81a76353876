//! Reads a project's instruction files and notebook, as sections to add to the system prompt.

use crate::{
    capability::{Access, Context, Rights},
    config::PathAccess,
    error::Result,
    project::ProjectRef,
    search::notes::NotebookStore,
    sys::{paths, text},
};

pub const AGENTS_FILE: &str = "AGENTS.md";
pub const TEST_METHODS_FILE: &str = "TESTMETHODS.md";
const MAX_SECTION_BYTES: usize = 32 << 10;

/// Returns the sections for `AGENTS.md`, the notebook and `TESTMETHODS.md`.
pub fn all_sections(rights: &Rights, cx: &Context) -> String {
    file_section(AGENTS_FILE, rights, cx) + &notebook_section(rights, cx) + &file_section(TEST_METHODS_FILE, rights, cx)
}

/// Returns the section for a file in the project's root, or an empty string if there is no such file.
///
/// The text goes to the provider, so a link that leads out of the project is skipped with a warning.
pub fn file_section(name: &str, rights: &Rights, cx: &Context) -> String {
    let path = paths::resolve_symlinks(&rights.path_policy.root.join(name));
    if !path.is_file() {
        return String::new();
    }

    let content = match rights.path_access(&path, Access::Read) {
        PathAccess::Open => text::read(&path).map_err(|error| error.message),
        _ => Err(format!("it leads to {}", path.display())),
    };
    match content {
        Ok(text) => section(name, &text.unwrap_or_default(), cx),
        Err(reason) => {
            cx.events.warn(&format!("{name} is left out: {reason}"));
            String::new()
        }
    }
}

/// Returns the section for the project's notebook, or an empty string if it has none or it cannot be read.
pub fn notebook_section(rights: &Rights, cx: &Context) -> String {
    match read_notebook(rights, cx) {
        Ok(text) => section("The project's notebook", &text.unwrap_or_default(), cx),
        Err(error) => {
            cx.events.warn(&format!("the notebook is left out: {}", error.message));
            String::new()
        }
    }
}

fn read_notebook(rights: &Rights, cx: &Context) -> Result<Option<String>> {
    let store = NotebookStore::new(cx.settings)?;
    let project = ProjectRef::find(Some(rights.path_policy.project()), cx.folder, cx.settings, cx.cancel, |_| false)?;
    Ok(store.read(&project.name)?.map(|notebook| notebook.text()))
}

/// Puts `text` under a heading, and truncates it with a warning if it is too long. Blank text makes no section.
fn section(heading: &str, text: &str, cx: &Context) -> String {
    let text = text.trim().replace("\r\n", "\n");
    if text.is_empty() {
        return text;
    }
    if text.len() > MAX_SECTION_BYTES {
        cx.events.warn(&format!("the model gets only the first 32 KiB of {heading}"));
    }
    format!("\n\n# {heading}\n{}", &text[..text.floor_char_boundary(MAX_SECTION_BYTES)])
}
