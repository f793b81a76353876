//! The line editor of a conversation on a plain terminal, with its history and the completion of slash commands.

use rustyline::{
    Cmd, CompletionType, Config, Helper, KeyCode, KeyEvent, Modifiers,
    completion::Completer,
    config::Behavior,
    error::ReadlineError,
    highlight::Highlighter,
    hint::Hinter,
    history::FileHistory,
    validate::{ValidationContext, ValidationResult, Validator},
};

use crate::{
    capability::LineEditorOptions,
    error::{Error, Result},
    sys::{cancel::Cancel, store},
};

pub(super) const HISTORY_LINES: usize = 1000;

/// Completes these slash commands, and continues a line that ends with a backslash.
struct ChatHelper(Vec<String>);

impl Completer for ChatHelper {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        let is_match = |command: &&String| cursor > 0 && command.starts_with(&line[..cursor]);
        Ok((0, self.0.iter().filter(is_match).map(|command| format!("{command} ")).collect()))
    }
}

impl Validator for ChatHelper {
    fn validate(&self, line: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if line.input().ends_with('\\') { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for ChatHelper {
    type Hint = String;
}

impl Highlighter for ChatHelper {}

impl Helper for ChatHelper {}

/// Reads one message, starting from `draft`. Returns `None` at Ctrl-D, and an empty message at Ctrl-C.
///
/// Each message gets a new editor, so that the editor's signal handlers are not installed during a turn.
pub fn message(options: &LineEditorOptions, draft: &str, cancel: &Cancel) -> Result<Option<String>> {
    let read = || {
        let config = Config::builder()
            .behavior(Behavior::PreferTerm)
            .completion_type(CompletionType::List)
            .history_ignore_space(false);
        let mut editor =
            rustyline::Editor::<ChatHelper, FileHistory>::with_config(config.max_history_size(HISTORY_LINES)?.build())?;
        editor.set_helper(Some(ChatHelper(options.commands.iter().map(|command| command.name.clone()).collect())));
        // Ctrl-J must not insert a newline too, because an Enter that was typed ahead arrives as Ctrl-J.
        editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
        // A failure to read or write the history is ignored, because the chat works without it.
        let _ = editor.load_history(options.history);
        let line = editor.readline_with_initial("> ", (draft, ""))?;
        if editor.add_history_entry(&line)? && store::create_folder_for(options.history).is_ok() {
            let _ = editor.append_history(options.history);
        }
        Ok(line)
    };
    // The editor would not notice a request to terminate. No work is running, so it is safe to exit at once.
    match cancel.with_immediate_exit(read) {
        Ok(line) => Ok(Some(line.replace("\\\n", "\n"))),
        Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
        Err(ReadlineError::Eof) => Ok(None),
        Err(cause) => Err(Error::io("read", "the terminal".as_ref(), &std::io::Error::other(cause))),
    }
}
