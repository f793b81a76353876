//! Runs the slash commands that every conversation has, such as `/model` and `/tree`. No model sees them.

use super::{conversation::Conversation, session_kind};
use crate::{
    agent::{
        ModelFlags, ModelSetup, coder,
        session::SessionStore,
        slash_command::{SlashCommand, notice, refusal, run_chime},
    },
    capability::{Context, Outcome, Styled, Toolset},
    error::{Code, Error, Result},
    llm::{Effort, EffortChoice, Providers, Tier},
    sys::words,
};

const COMMANDS: &[SlashCommand] = &[
    SlashCommand::new("/help", "", "this list"),
    SlashCommand::new("/model", "[BACKEND] [MODEL]", "show the models, or switch; `auto` routes again"),
    SlashCommand::new("/effort", "[LEVEL]", "show how hard the model thinks, or set it; `auto` resets it"),
    SlashCommand::new("/cost", "[FLAGS]", "what was spent, as `chime cost`"),
    SlashCommand::new("/settings", "[KEY [VALUE]]", "show the settings, or save one"),
    SlashCommand::new("/tree", "[N]", "show the branches, or continue from message N"),
    SlashCommand::new("/fork", "[N]", "copy this branch up to N, as a new session"),
    SlashCommand::new("/new", "", "start a new session"),
    SlashCommand::new("/compact", "", "replace the history with a summary"),
    SlashCommand::new("/strong", "TEXT", "ask the strong tier"),
    SlashCommand::new("/balanced", "TEXT", "ask the balanced tier"),
    SlashCommand::new("/cheap", "TEXT", "ask the cheap tier"),
    SlashCommand::new("/fast", "TEXT", "the same"),
    SlashCommand::new("/exit", "", "leave; so do `exit` and Ctrl-D"),
];

/// Returns the slash commands of the current toolset, in the order in which `/help` lists them.
fn commands(cx: &Context) -> impl Iterator<Item = &'static SlashCommand> {
    let coding_commands = if cx.toolset() == Toolset::Coding { coder::slash::COMMANDS } else { &[] };
    coding_commands.iter().chain(COMMANDS)
}

pub fn names(cx: &Context) -> Vec<&'static str> {
    commands(cx).map(|command| command.name).collect()
}

/// Returns whether the first word is a slash followed only by letters. A line that starts with a path such as
/// `/etc/hosts` is a message.
pub fn is_command(line: &str) -> bool {
    let name = line.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphabetic()))
}

/// Runs the slash command on this line, which must not be blank.
pub fn run(line: &str, chat: &mut Conversation, cx: &Context) -> Outcome {
    let words: Vec<&str> = line.split_whitespace().collect();
    dispatch(&words, chat, cx).unwrap_or_else(Outcome::from)
}

fn dispatch(words: &[&str], chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    let store = SessionStore::new(cx.settings)?;
    let session = &mut chat.agent.session;

    if let Some(coder) = &mut chat.coder {
        if let Some(outcome) = coder::slash::run(words, coder, session, cx)? {
            return Ok(outcome);
        }
        // In `chime code`, the conversation moves only if the files can move with it.
        if let ["/tree" | "/fork", number] = *words {
            let are_files_restored = coder::slash::restore_files_to(session.end_of_turn(number)?, coder, session, cx)?;
            if !are_files_restored {
                return Ok(refusal("The conversation stays where it is."));
            }
        }
    }

    match *words {
        ["/help"] => Ok(help(chat, cx)),
        ["/model", ref choice @ ..] if choice.len() <= 2 => switch_model(choice, chat, cx),
        ["/effort"] => Ok(show_effort(chat)),
        ["/effort", level] => set_effort(level, chat, cx),
        ["/cost"] => {
            cx.events.inform(&format!("this chat has cost {}", chat.spent));
            run_chime(&["cost"], cx)
        }
        ["/cost", ref flags @ ..] => run_chime(&[&["cost"], flags].concat(), cx),
        ["/settings"] => run_chime(&["config", "list"], cx),
        ["/settings", key] => run_chime(&["config", "get", key], cx),
        ["/settings", key, ref value @ ..] => {
            let outcome = run_chime(&["config", "set", "--", key, &value.join(" ")], cx)?;
            reconfigure(chat.agent.setup.flags.clone(), chat, cx)?;
            Ok(outcome)
        }
        ["/tree"] => Ok(show_tree(chat)),
        ["/tree", number] => {
            session.move_to(session.end_of_turn(number)?)?;
            Ok(show_tree(chat))
        }
        ["/fork"] | ["/fork", _] => {
            let leaf = match words.get(1) {
                Some(number) => session.end_of_turn(number)?,
                None => session.leaf(),
            };
            *session = store.fork(session, leaf, cx.folder)?;
            Ok(notice([format!("This is now the session {}.", session.id())]))
        }
        ["/new"] => {
            *session = store.start(session_kind(cx), cx.folder)?;
            chat.images.clear();
            if let Some(coder) = &mut chat.coder {
                coder.reset_conversation_state(cx);
            }
            Ok(notice(["This is a new session."]))
        }
        ["/compact"] if session.messages().len() < 2 => Ok(notice(["There is nothing to compact."])),
        ["/compact"] => {
            chat.spent = chat.spent + chat.agent.compact(cx)?;
            Ok(notice(["The history is now a summary. The session's file keeps all of it."]))
        }
        _ => Err(invalid_command_error(words[0], cx)),
    }
}

/// Returns the error for an unknown command, or for a known command with the wrong arguments.
fn invalid_command_error(name: &str, cx: &Context) -> Error {
    match commands(cx).find(|command| command.name == name) {
        Some(command) => {
            let hint = format!("usage: {name} {}", command.arguments);
            Error::new(Code::Usage, format!("{name} does not take that"), hint)
        }
        None => Error::unknown(Code::UnknownCommand, "command of the chat", name, names(cx), "see /help"),
    }
}

fn help(chat: &Conversation, cx: &Context) -> Outcome {
    let usage_width = if cx.toolset() == Toolset::Coding { 29 } else { 26 };
    let mut lines = Vec::new();
    for SlashCommand { name, arguments, about } in commands(cx) {
        let usage = name.command() + " " + arguments.faint();
        lines.push(usage.padded(usage_width) + about);
    }
    lines.push("Alt-Enter or a final \\ starts a new line. Ctrl-C stops a turn.".faint());
    if chat.coder.is_some() {
        lines.push("So does Esc, and typing steers it. /tree N and /fork N restore files too.".faint());
    }
    notice(lines)
}

/// Rebuilds the agent's model setup from these flags and the current settings.
fn reconfigure(flags: ModelFlags, chat: &mut Conversation, cx: &Context) -> Result<()> {
    chat.agent.reconfigure(ModelSetup::resolve(flags, cx)?, cx)?;
    chat.reset_model(cx)
}

/// Runs `/model`, which applies the choice if there is one, and then shows the backend and each tier's model.
fn switch_model(choice: &[&str], chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    let mut flags = chat.agent.setup.flags.clone();
    let is_backend = |name: &str| Providers::load(cx.settings).and_then(|providers| providers.find(name)).is_ok();
    match *choice {
        [] => {}
        ["auto"] => {
            flags.model = None;
            flags.tier = None;
        }
        [backend] if is_backend(backend) => {
            flags.backend = Some(backend.to_owned());
            flags.model = None;
        }
        [model] => flags.model = Some(model.to_owned()),
        [backend, model, ..] => {
            flags.backend = Some(backend.to_owned());
            flags.model = Some(model.to_owned());
        }
    }
    reconfigure(flags, chat, cx)?;

    let setup = &chat.agent.setup;
    let mut lines = vec![setup.describe_backend().strong()];
    for tier in Tier::ALL {
        let candidates = setup.candidates(tier, cx.settings)?;
        lines.push(format!("  {tier}").faint().padded(12) + &candidates[0]);
    }
    Ok(notice(lines))
}

fn set_effort(level: &str, chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    let mut flags = chat.agent.setup.flags.clone();
    flags.effort = match <Effort as clap::ValueEnum>::from_str(level, true) {
        Ok(effort) => Some(effort),
        Err(_) if level.eq_ignore_ascii_case("auto") => None,
        Err(_) => {
            let hint = "choose off, low, medium, high, max or auto";
            return Err(Error::new(Code::Usage, format!("no effort is called `{level}`"), hint));
        }
    };
    chat.agent.reconfigure(ModelSetup::resolve(flags, cx)?, cx)?;
    Ok(show_effort(chat))
}

fn show_effort(chat: &Conversation) -> Outcome {
    notice([match chat.agent.setup.effort {
        EffortChoice::Chosen(effort) => format!("The effort is {effort}."),
        EffortChoice::Default(effort) => format!("The effort is {effort}, for a model that is known to reason."),
        EffortChoice::Unset => "No effort is set, so each model uses its own default.".to_owned(),
    }])
}

fn show_tree(chat: &Conversation) -> Outcome {
    let mut lines = Vec::new();
    for node in chat.agent.session.tree() {
        let text = format!("{:>3}  {}{}", node.number, "│ ".repeat(node.depth), words::first_line(node.text, 60));
        lines.push(if node.is_on_current_branch { "*".good() + text } else { " ".plain() + text.faint() });
    }
    lines.push("* marks this branch. /tree N continues from the answer to N, and 0 is the start.".faint());
    notice(lines)
}
