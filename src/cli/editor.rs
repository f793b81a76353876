//! The chat's line editor, with its history and the completion of its commands.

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

const HISTORY_LINES: usize = 1000;

struct Commands(Vec<String>);

impl Completer for Commands {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        let fits = |command: &&String| cursor > 0 && command.starts_with(&line[..cursor]);
        Ok((0, self.0.iter().filter(fits).map(|command| format!("{command} ")).collect()))
    }
}

impl Validator for Commands {
    fn validate(&self, line: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if line.input().ends_with('\\') { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Hinter for Commands {
    type Hint = String;
}

impl Highlighter for Commands {}

impl Helper for Commands {}

/// `None` at Ctrl-D. Ctrl-C clears the line. The editor lives for one message, so that it holds no signal meanwhile.
pub fn message(editing: &LineEditorOptions, draft: &str, cancel: &Cancel) -> Result<Option<String>> {
    let read = || {
        let config = Config::builder()
            .behavior(Behavior::PreferTerm)
            .completion_type(CompletionType::List)
            .history_ignore_space(true);
        let mut editor =
            rustyline::Editor::<Commands, FileHistory>::with_config(config.max_history_size(HISTORY_LINES)?.build())?;
        editor.set_helper(Some(Commands(editing.commands.iter().map(|name| (*name).to_owned()).collect())));
        // Not Ctrl-J too: an Enter that was typed ahead arrives as that.
        editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
        // The chat works without its history.
        let _ = editor.load_history(editing.history);
        let line = editor.readline_with_initial("> ", (draft, ""))?;
        if editor.add_history_entry(&line)? && store::create_folder_for(editing.history).is_ok() {
            let _ = editor.append_history(editing.history);
        }
        Ok(line)
    };
    // Nothing is under way here, and the editor would not see a request to terminate.
    match cancel.exiting_at_once(read) {
        Ok(line) => Ok(Some(line.replace("\\\n", "\n"))),
        Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
        Err(ReadlineError::Eof) => Ok(None),
        Err(cause) => Err(Error::io("read", "the terminal".as_ref(), &std::io::Error::other(cause))),
    }
}
