//! The user's earlier messages. The file is the plain editor's too.

use std::path::{Path, PathBuf};

use rustyline::{
    Config,
    history::{FileHistory, History as _},
};

use crate::{cli::editor::HISTORY_LINES, sys::store};

/// The size of the largest message that is remembered, which keeps the file quick to load.
const MAX_ENTRY_BYTES: usize = 64 << 10;

pub struct History {
    entries: FileHistory,
    path: PathBuf,
    /// How many entries back from the draft the user has stepped.
    steps_back: usize,
}

impl History {
    /// Reads the history. A failure to read or write it is ignored, because a conversation works without it.
    pub fn load(path: &Path) -> Self {
        let mut entries = FileHistory::with_config(&Config::builder().history_ignore_space(false).build());
        let _ = entries.set_max_len(HISTORY_LINES);
        let _ = entries.load(path);
        Self { entries, path: path.to_owned(), steps_back: 0 }
    }

    pub fn add(&mut self, message: &str) {
        self.steps_back = 0;
        let is_new = message.len() <= MAX_ENTRY_BYTES && self.entries.add(message).unwrap_or(false);
        if is_new && store::create_folder_for(&self.path).is_ok() {
            let _ = self.entries.append(&self.path);
        }
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().rev()
    }

    pub fn is_at_draft(&self) -> bool {
        self.steps_back == 0
    }

    pub fn return_to_draft(&mut self) {
        self.steps_back = 0;
    }

    /// Steps to the previous entry, and returns it.
    pub fn older(&mut self) -> Option<String> {
        let entry = self.newest_first().nth(self.steps_back)?.clone();
        self.steps_back += 1;
        Some(entry)
    }

    /// Steps to the next entry, and returns it. Returns `None` once it is back at the draft.
    pub fn newer(&mut self) -> Option<String> {
        self.steps_back = self.steps_back.saturating_sub(1);
        self.newest_first().nth(self.steps_back.checked_sub(1)?).cloned()
    }
}
