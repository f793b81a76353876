//! Gives a coding agent the instructions that the user and the project have written for it.
//!
//! The user's own, and those from the project's root down to the starting folder, go into the system prompt. Those of
//! another folder are sent when the model first touches it. `files.rs` finds and reads the files.

mod files;
mod rules;

use std::{
    collections::BTreeSet,
    mem,
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use serde_json::{Map, Value};

use self::{
    files::{Author, InstructionFile, Reader},
    rules::Rule,
};
use super::extensions::skills::Skills;
use crate::{
    capability::{Context, Rights},
    error::Result,
    project::{ProjectRef, git::Git},
    search::notes::NotebookStore,
    sys::paths,
};

pub const TEST_METHODS_FILE: &str = "TESTMETHODS.md";
const MAX_SECTION_BYTES: usize = 32 << 10;
/// The most words of a command that are tried as paths.
const MAX_COMMAND_WORDS: usize = 50;
/// The folders whose instruction files are those of other people's packages.
const DEPENDENCY_FOLDERS: [&str; 4] = ["node_modules", "vendor", "third_party", "site-packages"];

/// What an agent has been given, so that it gets each instruction once. It is empty for an agent that gets none.
#[derive(Default)]
pub struct Instructions(Mutex<Option<Progress>>);

struct Progress {
    in_prompt: Given,
    so_far: Given,
    /// The rules that apply only to some paths.
    rules: Vec<Rule>,
    /// The messages that the model is yet to get.
    unsent: Vec<String>,
}

#[derive(Clone, Default)]
struct Given {
    folders: BTreeSet<PathBuf>,
    files: BTreeSet<PathBuf>,
    rule_names: BTreeSet<String>,
}

/// The instructions for the system prompt.
pub struct Loaded {
    pub sections: String,
    /// The files that they come from.
    pub names: Vec<String>,
}

/// Reads the user's instructions, and the project's from its root down to `subfolder`.
pub fn load(subfolder: &Path, rights: &Rights, cx: &Context) -> Loaded {
    let mut given = Given::default();
    let mut reader = Reader { rights, known: &mut given.files, cx };
    let mut files = match cx.settings.data_path("") {
        Ok(own_folder) => reader.read_folder(&own_folder, Author::User),
        Err(_) => Vec::new(),
    };
    for folder in folders_down_to(subfolder, &rights.path_policy.root) {
        files.extend(reader.read_folder(&folder, Author::Project));
        given.folders.insert(folder);
    }
    let (general, rules): (Vec<Rule>, Vec<Rule>) =
        rules::read_all(&reader).into_iter().partition(|rule| rule.paths.is_none());
    files.extend(general.into_iter().map(|rule| rule.file));

    let progress = Progress { so_far: given.clone(), in_prompt: given, rules, unsent: Vec::new() };
    *cx.state.get::<Instructions>().0.lock() = Some(progress);
    Loaded {
        sections: files.iter().map(|file| section(&file.name, &file.text, cx)).collect(),
        names: files.into_iter().map(|file| file.name).collect(),
    }
}

/// Returns all that follows the system prompt of a subagent.
pub fn all_sections(rights: &Rights, cx: &Context) -> String {
    let root = &rights.path_policy.root;
    let skills = Skills::load(Some(root), cx.settings).ok().filter(|_| rights.has_tool("file_read"));
    sections_with_skills(&skills.map(|skills| skills.prompt_section(root, cx.events)).unwrap_or_default(), rights, cx)
}

/// Returns the same for an agent whose section on skills the caller has made.
pub fn sections_with_skills(skills: &str, rights: &Rights, cx: &Context) -> String {
    load(Path::new(""), rights, cx).sections
        + skills
        + &notebook_section(rights, cx)
        + &test_methods_section(rights, cx)
}

/// Queues the instructions that apply to the paths in a call's arguments, unless the model has them already.
pub fn load_for_call(arguments: &Map<String, Value>, cx: &Context) {
    let state = cx.state.get::<Instructions>();
    let (Some(rights), Some(progress)) = (cx.rights, &mut *state.0.lock()) else { return };
    let text_of = |key: &str| arguments.get(key).and_then(Value::as_str);
    let command_words = text_of("command").map(|command| shlex::split(command).unwrap_or_default()).unwrap_or_default();
    let named_in_command = command_words.iter().flat_map(|word| word.split(['|', '&', ';', '<', '>', '(', ')', '=']));

    for written in text_of("path")
        .into_iter()
        .chain(text_of("pattern").filter(|pattern| pattern.contains('/')))
        .chain(named_in_command.take(MAX_COMMAND_WORDS))
    {
        // A glob or a file that is yet to be made touches the nearest folder above it that exists.
        let path =
            paths::resolve(Path::new(written), cx.folder, None).ancestors().find_map(|path| path.canonicalize().ok());
        if let Some(path) = path
            && let Ok(inner) = path.strip_prefix(&rights.path_policy.root)
        {
            for file in progress.newly_applying(inner, rights, cx) {
                cx.events.inform(&format!("loaded {}", file.name));
                let text = section(&file.name, &file.text, cx);
                progress
                    .unsent
                    .push(format!("[The project has instructions for the files that you now work on.]{text}"));
            }
        }
    }
}

/// Returns the instructions that `load_for_call` has queued, as messages for the model.
pub fn take_unsent(cx: &Context) -> Vec<String> {
    cx.state.get::<Instructions>().0.lock().as_mut().map(|progress| mem::take(&mut progress.unsent)).unwrap_or_default()
}

/// Forgets the instructions that were sent as messages, because the history no longer holds them.
pub fn forget_nested(cx: &Context) {
    if let Some(progress) = &mut *cx.state.get::<Instructions>().0.lock() {
        progress.so_far = progress.in_prompt.clone();
        progress.unsent.clear();
    }
}

impl Progress {
    /// Returns the instructions that apply to this path in the project, and that have not been given.
    fn newly_applying(&mut self, inner: &Path, rights: &Rights, cx: &Context) -> Vec<InstructionFile> {
        let root = &rights.path_policy.root;
        let mut reader = Reader { rights, known: &mut self.so_far.files, cx };
        let mut files = Vec::new();
        for folder in folders_down_to(inner, root) {
            if folder.is_dir() && self.so_far.folders.insert(folder.clone()) && is_projects_own(&folder, root, cx) {
                files.extend(reader.read_folder(&folder, Author::Project));
            }
        }
        for Rule { file: InstructionFile { name, text }, paths } in &self.rules {
            let applies = root.join(inner).is_file() && paths.as_ref().is_some_and(|globs| globs.allows(inner));
            if applies && self.so_far.rule_names.insert(name.clone()) {
                files.push(InstructionFile { name: name.clone(), text: text.clone() });
            }
        }
        files
    }
}

/// Returns `root`, and each folder from there down to its `subfolder`.
fn folders_down_to(subfolder: &Path, root: &Path) -> Vec<PathBuf> {
    let mut folders = vec![root.to_owned()];
    for name in subfolder {
        folders.push(folders[folders.len() - 1].join(name));
    }
    folders
}

/// Returns whether a folder is not a dependency or something else that git ignores, whose author has no say here.
fn is_projects_own(folder: &Path, root: &Path, cx: &Context) -> bool {
    let inner = folder.strip_prefix(root).unwrap_or(folder);
    if inner.iter().any(|name| DEPENDENCY_FOLDERS.iter().any(|dependencies| name == *dependencies)) {
        return false;
    }
    // The name stands for any file in the folder, because some users have git ignore the instructions themselves.
    let any_file = inner.join("any-file");
    let is_ignored = || {
        Git::new(cx.settings, cx.cancel)
            .and_then(|git| Ok(git.open(root)?.ignores(any_file.as_os_str().as_encoded_bytes())))
    };
    !is_ignored().unwrap_or(false)
}

/// Returns the section for `TESTMETHODS.md`, or an empty string if the project has none.
pub fn test_methods_section(rights: &Rights, cx: &Context) -> String {
    let reader = Reader { rights, known: &mut BTreeSet::new(), cx };
    let file = reader.read(&rights.path_policy.root.join(TEST_METHODS_FILE), Author::Project);
    file.map(|file| section(&file.name, &file.text, cx)).unwrap_or_default()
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
