//! Finds and reads instruction files, with the files that they import.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};

use crate::{
    agent::extensions::{self, display_path},
    capability::{Context, Rights},
    config::PathAccess,
    project::secrets::suspect,
    sys::{paths, text},
};

/// The names of a folder's shared instructions. Only the first that has any text is read, as in Codex.
const SHARED_NAMES: [&str; 4] = ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"];
/// The name of the user's own notes on a project, which are read besides, as in Claude Code.
const PERSONAL_NAME: &str = "CLAUDE.local.md";
const MAX_IMPORT_DEPTH: usize = 5;
/// The most files that one instruction file may bring in, directly or not.
const MAX_IMPORTS: usize = 20;

/// An instruction file's text.
pub struct InstructionFile {
    /// The path as it is shown, which is relative to the project's root if it is inside.
    pub name: String,
    pub text: String,
}

/// Reads instruction files. Their text goes to the provider, so a path that it must not see is skipped with a warning.
pub struct Reader<'a> {
    pub rights: &'a Rights,
    /// The files that the model has already, with links resolved.
    pub known: &'a mut BTreeSet<PathBuf>,
    pub cx: &'a Context<'a>,
}

/// Who wrote a file, which decides where it may lead.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    User,
    Project,
}

impl Reader<'_> {
    /// Returns the instructions that `folder` holds, each followed by its imports.
    pub fn read_folder(&mut self, folder: &Path, author: Author) -> Vec<InstructionFile> {
        let has_text = |path: &PathBuf| {
            path.symlink_metadata().is_ok() && !matches!(text::read(path), Ok(Some(text)) if text.trim().is_empty())
        };
        let mut shared =
            SHARED_NAMES.iter().map(|name| folder.join(name)).filter(|path| !path.is_dir()).filter(has_text);
        let Some(chosen) = shared.next() else { return self.read_with_imports(&folder.join(PERSONAL_NAME), author) };

        let mut files = self.read_with_imports(&chosen, author);
        for unread in shared.filter(|path| self.adds_anything(path, &files)) {
            let message = format!("{} is not read, because {} is", self.name_of(&unread), self.name_of(&chosen));
            self.cx.events.inform(&message);
        }
        files.extend(self.read_with_imports(&folder.join(PERSONAL_NAME), author));
        files
    }

    /// Returns whether a file is more than a link to `files`, a copy of one, or an import of one.
    fn adds_anything(&self, path: &Path, files: &[InstructionFile]) -> bool {
        let Ok(Some(text)) = text::read(path) else { return true };
        let is_only_imports = text.split_whitespace().all(|word| word.starts_with('@'));
        !is_only_imports && !files.iter().any(|file| file.text == text)
    }

    /// Returns a file and then its imports, or nothing if it is missing or known already.
    pub fn read_with_imports(&mut self, path: &Path, author: Author) -> Vec<InstructionFile> {
        let mut files = Vec::new();
        self.collect(path, author, 0, &mut files);
        files
    }

    fn collect(&mut self, path: &Path, author: Author, depth: usize, files: &mut Vec<InstructionFile>) {
        let target = paths::resolve_symlinks(path);
        if self.known.contains(&target) {
            return;
        }
        if depth > MAX_IMPORT_DEPTH || files.len() > MAX_IMPORTS {
            if target.is_file() {
                let limits = format!("imports end after {MAX_IMPORT_DEPTH} steps or {MAX_IMPORTS} files");
                self.cx.events.warn(&format!("{} is left out: {limits}", self.name_of(path)));
            }
            return;
        }
        if depth > 0 && !target.is_file() {
            // Most other words after an `@` are names of people or packages.
            if extensions::is_markdown_file(path) {
                self.cx.events.warn(&format!("{} is left out: there is no such file", self.name_of(path)));
            }
            return;
        }
        let Some(file) = self.read(path, author) else { return };
        if !extensions::is_markdown_file(&target) && suspect::contains_secret(&file.name, &file.text) {
            return self.cx.events.warn(&format!("{} is left out: it seems to hold a secret", file.name));
        }
        self.known.insert(target);

        let imports = imports_in(&file.text);
        files.push(file);
        for written in imports {
            let imported =
                paths::resolve(Path::new(&written), path.parent().unwrap_or(path), self.cx.settings.home().ok());
            self.collect(&imported, author, depth + 1, files);
        }
    }

    /// Reads one file, without its imports. Returns `None` if it is missing or blank.
    pub fn read(&self, path: &Path, author: Author) -> Option<InstructionFile> {
        if path.symlink_metadata().is_err() || path.is_dir() {
            return None;
        }
        let name = self.name_of(path);
        let content =
            self.check_target(path, author).and_then(|target| text::read(&target).map_err(|error| error.message));
        match content {
            Ok(text) => text.filter(|text| !text.trim().is_empty()).map(|text| InstructionFile { name, text }),
            Err(reason) => {
                self.cx.events.warn(&format!("{name} is left out: {reason}"));
                None
            }
        }
    }

    /// Returns the file that `path` leads to, or the reason why the model may not have it.
    fn check_target(&self, path: &Path, author: Author) -> Result<PathBuf, String> {
        let target = paths::resolve_symlinks(path);
        let policy = &self.rights.path_policy;
        if !target.is_file() {
            return Err(format!("it leads to {}, which is not a file", target.display()));
        }
        if author == Author::Project && !target.starts_with(&policy.root) {
            return Err(format!("it leads to {}, outside the project", target.display()));
        }
        // The user's own notes may lie in a hidden folder, such as chime's, where only Markdown is taken for notes.
        let is_users_note = author == Author::User && target.extension().is_some_and(|extension| extension == "md");
        let is_hidden = policy.access(&target) == PathAccess::Hidden && !is_users_note;
        if is_hidden || [path, &target].iter().any(|path| extensions::may_hold_secrets(path, &policy.root)) {
            return Err("it may hold secrets".to_owned());
        }
        Ok(target)
    }

    fn name_of(&self, path: &Path) -> String {
        display_path(path, &self.rights.path_policy.root, self.cx.settings)
    }
}

/// Returns the paths that a Markdown text imports with `@path`, outside code.
fn imports_in(markdown: &str) -> Vec<String> {
    let mut imports = Vec::new();
    let mut is_in_code = false;
    for event in TextMergeStream::new(Parser::new(markdown)) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Text(text) if !is_in_code => {
                // A backslash keeps a space in a path, and a `#` starts the name of a section.
                let text = text.replace("\\ ", "\0");
                for word in text.split_whitespace().filter_map(|word| word.trim_start_matches('(').strip_prefix('@')) {
                    let path = word
                        .split('#')
                        .next()
                        .unwrap_or_default()
                        .trim_end_matches(['.', ',', ';', ':', '!', '?', ')']);
                    imports.push(path.replace('\0', " "));
                }
            }
            _ => {}
        }
    }
    imports
}
