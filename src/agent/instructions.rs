//! What the project tells the model.

use crate::{
    capability::{Access, Context, Rights},
    config::PathAccess,
    project::ProjectRef,
    search::notes::NotebookStore,
    sys::{paths, text},
};

pub const TEST_METHODS: &str = "TESTMETHODS.md";
const MAX_BYTES: usize = 32 << 10;

fn section(heading: &str, text: &str, cx: &Context) -> String {
    let text = text.trim().replace("\r\n", "\n");
    if text.len() > MAX_BYTES {
        cx.events.warn(&format!("the model gets only the first 32 KiB of {heading}"));
    }
    if text.is_empty() { text } else { format!("\n\n# {heading}\n{}", &text[..text.floor_char_boundary(MAX_BYTES)]) }
}

/// Nothing if there is no such file. A link must not lead out of the project, since the text goes to the provider.
pub fn file(name: &str, rights: &Rights, cx: &Context) -> String {
    let path = paths::resolve_symlinks(&rights.path_policy.root.join(name));
    if !path.is_file() {
        return String::new();
    }
    let read = match rights.path_access(&path, Access::Read) {
        PathAccess::Open => text::read(&path).map_err(|error| error.message),
        _ => Err(format!("it leads to {}", path.display())),
    };
    let text = read.map_err(|why| cx.events.warn(&format!("{name} is left out: {why}")));
    section(name, &text.ok().flatten().unwrap_or_default(), cx)
}

pub fn notebook(rights: &Rights, cx: &Context) -> String {
    let project = || ProjectRef::find(Some(rights.path_policy.project()), cx.folder, cx.settings, cx.cancel, |_| false);
    let read = || NotebookStore::new(cx.settings)?.read(&project()?.name);
    let notebook = read().map_err(|error| cx.events.warn(&format!("the notebook is left out: {}", error.message)));
    notebook.ok().flatten().map(|notebook| section("The project's notebook", &notebook.text(), cx)).unwrap_or_default()
}

pub fn all(rights: &Rights, cx: &Context) -> String {
    file("AGENTS.md", rights, cx) + &notebook(rights, cx) + &file(TEST_METHODS, rights, cx)
}
