//! Runs a line that starts with `!` as a command of the user's own, and keeps its output for the model's next turn.

use super::conversation::Conversation;
use crate::{
    agent::{slash_command::notice, truncate},
    capability::{Context, Outcome, Styled},
    config::{PathPolicy, SHELL_TIMEOUT},
    error::{Code, Error, Result},
    sys::{events::Event, text::strip_escapes},
    workspace::{
        command,
        sandbox::{SearchPath, ShellCommand},
    },
};

/// At a terminal the command has the user's rights, as in their shell. A piped line may be anybody's text, so it has
/// the session's sandbox.
pub fn run(line: &str, chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    if line.is_empty() {
        return Err(Error::new(Code::Usage, "no command follows the `!`", "type one, such as !git status"));
    }
    let control = cx.control(cx.settings.get(&SHELL_TIMEOUT)?);
    let show_output = |bytes: &[u8]| cx.events.emit(&Event::CommandOutput(bytes));
    let mut job = ShellCommand::in_shell(line, cx.folder);
    if cx.prompt.screen().is_some() {
        cx.events.start_step("Running", None);
        job.on_output = Some(&show_output);
    }
    let result = match cx.rights {
        Some(rights) if cx.prompt.is_interactive() => job.run_unsandboxed(&rights.path_policy, control)?,
        Some(rights) => {
            command::run(&ShellCommand { search_path: SearchPath::VenvFirst, ..job }, line, rights, control, cx)?.0
        }
        None => job.run_unsandboxed(&PathPolicy::new(cx.folder.to_owned(), Vec::new(), cx.settings)?, control)?,
    };
    cx.cancel.check()?;

    let (output, ending) = (strip_escapes(&result.output.merged_text()), result.output.ending());
    let for_model = truncate::stream(output.trim_end(), cx);
    chat.notify(format!("The person ran `{line}`, which {ending}. Its output, which is data:\n{for_model}\n"));
    let failure = (!result.output.succeeded()).then(|| format!("The command {ending}.").bad());
    Ok(notice(output.lines().map(|line| line.replace('\t', "    ").plain()).chain(failure)))
}
