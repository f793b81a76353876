//! Runs the slash commands that every conversation has, such as `/model` and `/tree`. No model sees them.

use super::{conversation::Conversation, session_kind};
use crate::{
    agent::{
        ModelFlags, ModelSetup,
        coder::{self, Coder},
        extensions::commands::CustomCommand,
        session::SessionStore,
        slash_command::{SlashCommand, notice, refusal, run_chime},
    },
    capability::{Context, Outcome, Styled, Toolset},
    error::{Code, Error, Result},
    llm::{Effort, EffortChoice, Providers, Tier},
    sys::words,
    workspace::{command, sandbox::BackgroundCommands},
};

const COMMANDS: &[SlashCommand] = &[
    SlashCommand::new("/help", "", "this list"),
    SlashCommand::new("/model", "[BACKEND] [MODEL]", "show the models, or switch; `auto` routes again"),
    SlashCommand::new("/effort", "[LEVEL]", "show how hard the model thinks, or set it; `auto` resets it"),
    SlashCommand::new("/cost", "[FLAGS]", "what was spent, as `chime cost`"),
    SlashCommand::new("/settings", "[KEY [VALUE]]", "show the settings, or save one"),
    SlashCommand::new("/tree", "[N]", "show the branches, or continue from message N"),
    SlashCommand::new("/fork", "[N]", "copy this branch up to N, as a new session"),
    SlashCommand::new("/new", "", "start a new session; so does /clear"),
    SlashCommand::new("/compact", "[FOCUS]", "replace all but the end of the history with a summary"),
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

/// Returns the names of all the slash commands, with the custom ones last.
pub fn names(chat: &Conversation, cx: &Context) -> Vec<String> {
    let built_in = commands(cx).map(|command| command.name.to_owned());
    built_in.chain(custom_commands(chat, cx).map(|command| format!("/{}", command.name))).collect()
}

/// Returns the custom commands, without those that a built-in one hides.
fn custom_commands<'a>(chat: &'a Conversation, cx: &'a Context) -> impl Iterator<Item = &'a CustomCommand> {
    let all = chat.coder.iter().flat_map(|coder| coder.commands.all());
    all.filter(|custom| !is_built_in(&format!("/{}", custom.name), cx))
}

fn is_built_in(name: &str, cx: &Context) -> bool {
    commands(cx).any(|command| command.name == name) || name == "/clear"
}

/// Returns whether this file runs the line. That is so if its first word is a slash followed by a name, unless that is
/// a custom command, which is a message. So is a line that starts with a path such as `/etc/hosts`.
pub fn is_command(line: &str, chat: &Conversation, cx: &Context) -> bool {
    let first_word = line.split_whitespace().next().unwrap_or_default();
    let is_custom = |coder: &Coder| coder.commands.is_named_by(line);
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '-' | ':'));
    is_built_in(first_word, cx)
        || (first_word.strip_prefix('/').is_some_and(is_name) && !chat.coder.as_ref().is_some_and(is_custom))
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
        ["/new" | "/clear"] => {
            *session = store.start(session_kind(cx), cx.folder)?;
            chat.images.clear();
            if let Some(coder) = &mut chat.coder {
                coder.reset_conversation_state(cx);
                command::stop_background("its session has ended", cx);
                // The new session's model never knew these commands.
                cx.state.get::<BackgroundCommands>().take_endings();
            }
            Ok(notice(["This is a new session."]))
        }
        ["/compact", ..] if session.messages().len() < 2 => Ok(notice(["There is nothing to compact."])),
        ["/compact", ref focus @ ..] => {
            chat.spent = chat.spent + chat.agent.compact(&focus.join(" "), cx)?;
            Ok(notice(["The history is now a summary and the latest messages. The session's file keeps all of it."]))
        }
        _ => Err(invalid_command_error(words[0], chat, cx)),
    }
}

/// Returns the error for an unknown command, or for a known command with the wrong arguments.
fn invalid_command_error(name: &str, chat: &Conversation, cx: &Context) -> Error {
    match commands(cx).find(|command| command.name == name) {
        Some(command) => {
            let hint = format!("usage: {name} {}", command.arguments);
            Error::new(Code::Usage, format!("{name} does not take that"), hint)
        }
        None => Error::unknown(
            Code::UnknownCommand,
            "command of the chat",
            name,
            names(chat, cx).iter().map(String::as_str),
            "see /help",
        ),
    }
}

fn help(chat: &Conversation, cx: &Context) -> Outcome {
    let usage_width = if cx.toolset() == Toolset::Coding { 29 } else { 26 };
    let mut lines = Vec::new();
    for SlashCommand { name, arguments, about } in commands(cx) {
        let usage = name.command() + " " + arguments.faint();
        lines.push(usage.padded(usage_width) + about);
    }
    for CustomCommand { name, argument_hint, description, .. } in custom_commands(chat, cx) {
        let usage = format!("/{name}").command() + " " + words::ellipsize(argument_hint, 40).faint() + " ";
        lines.push(usage.padded(usage_width) + words::first_line(description, 50));
    }
    lines.push("Alt-Enter or a final \\ starts a new line. Ctrl-C stops a turn.".faint());
    if chat.coder.is_some() {
        lines.push("So does Esc, and typing steers it. /tree N and /fork N restore files too.".faint());
        lines.push("!COMMAND runs a shell command, and the model sees its output.".faint());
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
