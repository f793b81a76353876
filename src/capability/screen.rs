//! The interface to a terminal that keeps an editor and a status bar in view, and what is shown there.

use std::path::{Path, PathBuf};

use super::{Line, Mode, Page};
use crate::{config::Settings, error::Result, sys::events::EditExcerpt};

/// What a conversation can do beyond `Prompt`, if its terminal is not plain.
pub trait Screen {
    /// Shows the banner, the editor and the status bar. `@` completes the paths under `folder`.
    fn open_editor(&self, history: &Path, commands: Vec<CommandHelp>, folder: &Path);

    fn update_status(&self, change: &dyn Fn(&mut Status));

    /// Returns the mode that the user has chosen with Shift-Tab since this was last called.
    fn take_chosen_mode(&self) -> Option<Mode>;

    /// Changes the looks to those of these settings.
    fn apply_settings(&self, settings: &Settings) -> Result<()>;

    /// Shows an earlier message and its answer as they looked then.
    fn show_exchange(&self, message: &str, answer: &str);

    /// Writes the whole of an edit on a page, as the screen shows the edits that have been made.
    fn draw_edit(&self, path: &str, excerpt: &EditExcerpt, page: &mut Page);

    /// Puts the last message back in the editor, because it could not be sent.
    fn return_message(&self);

    /// Asks the terminal to put text on its clipboard, which it may decline without a word.
    fn copy(&self, text: &str);

    /// Returns each key with what it does.
    fn keys(&self) -> &'static [(&'static str, &'static str)];
}

/// A slash command, as `/help` and the editor's menu list it.
#[derive(Clone)]
pub struct CommandHelp {
    /// The name, with its slash.
    pub name: String,
    pub arguments: String,
    pub about: String,
}

/// The state of a conversation that stays in view. The status bar leaves out what is `None`.
#[derive(Default)]
pub struct Status {
    pub mode: Option<Mode>,
    pub folder: PathBuf,
    pub branch: Option<String>,
    pub model: String,
    pub effort: Option<String>,
    pub cost_usd: f64,
    pub context_tokens: u64,
    pub context_window: u64,
    pub is_indexed: bool,
    pub mcp_servers: usize,
    /// The progress of the to-do list, such as "2/5 done".
    pub todo: Option<String>,
    /// The unfinished jobs and background commands, such as "J3 running".
    pub jobs: Option<String>,
    /// The to-do list and the running jobs, as they are shown above the editor.
    pub pinned: Vec<Line>,
}
