//! Runs the slash commands that every conversation has, such as `/model` and `/tree`. No model sees them.

use super::{context_report, conversation::Conversation, looks, sessions};
use crate::{
    agent::{
        ModelFlags, ModelSetup,
        coder::{self, Coder},
        extensions::commands::CustomCommand,
        slash_command::{SlashCommand, empty_outcome, notice, refusal, run_chime},
    },
    capability::{CommandHelp, Context, Outcome, Styled, Toolset},
    config::UI_THEME,
    error::{Code, Error, Result},
    llm::{Effort, EffortChoice, Providers, Tier},
    sys::{clipboard, words},
};

/// The keys of a plain terminal.
const PLAIN_KEYS: &[(&str, &str)] = &[
    ("Alt-Enter", "start a new line; so does a final \\"),
    ("Tab", "complete a command"),
    ("Up, Down, Ctrl-R", "step through the history, or search it"),
    ("Ctrl-C", "stop the turn; in `chime code`, so does Esc"),
    ("Ctrl-D", "leave"),
];

const COMMANDS: &[SlashCommand] = &[
    SlashCommand::new("/help", "", "this list"),
    SlashCommand::new("/keys", "", "list the keys"),
    SlashCommand::new("/model", "[BACKEND] [MODEL]", "show the models, or switch; `auto` routes again"),
    SlashCommand::new("/effort", "[LEVEL]", "show how hard the model thinks, or set it; `auto` resets it"),
    SlashCommand::new("/cost", "[FLAGS]", "what was spent, as `chime cost`"),
    SlashCommand::new("/context", "", "show what fills the model's context"),
    SlashCommand::new("/copy", "", "copy the last answer"),
    SlashCommand::new("/mcp", "[VERB …]", "as `chime mcp`: list, tools and the rest"),
    SlashCommand::new("/settings", "[KEY [VALUE]]", "change the looks, or show or save any setting"),
    SlashCommand::new("/theme", "", "choose the colours"),
    SlashCommand::new("/resume", "[ID]", "continue an earlier session of this folder"),
    SlashCommand::new("/tree", "[N]", "show the branches, or continue from message N"),
    SlashCommand::new("/fork", "[N]", "copy this branch up to N, as a new session"),
    SlashCommand::new("/new", "", "start a new session"),
    SlashCommand::new("/clear", "", "start a new session, as /new does"),
    SlashCommand::new("/compact", "[FOCUS]", "replace all but the end of the history with a summary"),
    SlashCommand::new("/strong", "TEXT", "ask the strong tier"),
    SlashCommand::new("/balanced", "TEXT", "ask the balanced tier"),
    SlashCommand::new("/cheap", "TEXT", "ask the cheap tier"),
    SlashCommand::new("/fast", "TEXT", "ask the cheap tier, as /cheap does"),
    SlashCommand::new("/exit", "", "leave; so do `exit` and Ctrl-D"),
];

/// Returns the slash commands of the current toolset, in the order in which `/help` lists them.
fn commands(cx: &Context) -> impl Iterator<Item = &'static SlashCommand> {
    let coding_commands = if cx.toolset() == Toolset::Coding { coder::slash::COMMANDS } else { &[] };
    coding_commands.iter().chain(COMMANDS)
}

/// Describes all the slash commands, with the custom ones last.
pub fn describe_all(chat: &Conversation, cx: &Context) -> Vec<CommandHelp> {
    let built_in = commands(cx).map(|SlashCommand { name, arguments, about }| CommandHelp {
        name: (*name).to_owned(),
        arguments: (*arguments).to_owned(),
        about: (*about).to_owned(),
    });
    let custom = custom_commands(chat, cx).map(|CustomCommand { name, argument_hint, description, .. }| CommandHelp {
        name: format!("/{name}"),
        arguments: words::ellipsize(argument_hint, 40),
        about: words::first_line(description, 60),
    });
    built_in.chain(custom).collect()
}

/// Returns the custom commands, without those that a built-in one hides.
fn custom_commands<'a>(chat: &'a Conversation, cx: &'a Context) -> impl Iterator<Item = &'a CustomCommand> {
    let all = chat.coder.iter().flat_map(|coder| coder.commands.all());
    all.filter(|custom| !is_built_in(&format!("/{}", custom.name), cx))
}

fn is_built_in(name: &str, cx: &Context) -> bool {
    commands(cx).any(|command| command.name == name)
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
    if let Some(coder) = &mut chat.coder
        && let Some(outcome) = coder::slash::run(words, coder, &mut chat.agent.session, cx)?
    {
        return Ok(outcome);
    }

    match *words {
        ["/help"] => Ok(help(chat, cx)),
        ["/keys"] => Ok(list_keys(cx)),
        ["/context"] => Ok(context_report::describe(&chat.agent, &chat.model)),
        ["/copy"] => Ok(copy_last_answer(chat, cx)),
        ["/mcp", "serve", ..] => {
            Err(Error::new(Code::Usage, "a conversation cannot serve MCP", "run `chime mcp serve`"))
        }
        ["/mcp", ref rest @ ..] => run_chime(&[&["mcp"], rest].concat(), cx),
        ["/model", ref choice @ ..] if choice.len() <= 2 => switch_model(choice, chat, cx),
        ["/effort"] => Ok(show_effort(chat)),
        ["/effort", level] => set_effort(level, chat, cx),
        ["/cost"] => {
            cx.events.inform(&format!("this chat has cost {}", chat.spent));
            run_chime(&["cost"], cx)
        }
        ["/cost", ref flags @ ..] => run_chime(&[&["cost"], flags].concat(), cx),
        ["/theme"] => looks::change(&UI_THEME.spec(), "Which colours?", cx).map(|()| empty_outcome()),
        ["/settings"] if cx.prompt.screen().is_some() && !looks::run_menu(cx)? => Ok(empty_outcome()),
        ["/settings"] => run_chime(&["config", "list"], cx),
        ["/settings", key] => run_chime(&["config", "get", key], cx),
        ["/settings", key, ref value @ ..] => {
            let outcome = run_chime(&["config", "set", "--", key, &value.join(" ")], cx)?;
            looks::show(cx.settings, cx);
            reconfigure(chat.agent.setup.flags.clone(), chat, cx)?;
            Ok(outcome)
        }
        ["/tree"] | ["/tree", _] => sessions::tree(words.get(1).copied(), chat, cx),
        ["/fork"] | ["/fork", _] => sessions::fork(words.get(1).copied(), chat, cx),
        ["/resume"] | ["/resume", _] => sessions::resume(words.get(1).copied(), chat, cx),
        ["/new" | "/clear"] => sessions::start_new(chat, cx),
        ["/compact", ..] if chat.agent.session.messages().len() < 2 => Ok(notice(["There is nothing to compact."])),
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
            describe_all(chat, cx).iter().map(|command| command.name.as_str()),
            "see /help",
        ),
    }
}

fn help(chat: &Conversation, cx: &Context) -> Outcome {
    let usage_width = if cx.toolset() == Toolset::Coding { 29 } else { 26 };
    let mut lines = Vec::new();
    for CommandHelp { name, arguments, about } in describe_all(chat, cx) {
        lines.push((name.command() + " " + arguments.faint() + " ").padded(usage_width) + about);
    }
    if chat.coder.is_some() {
        lines.push("Typing steers a turn. /tree N and /fork N restore files too.".faint());
    }
    if chat.coder.is_some() || cx.prompt.screen().is_some() {
        lines.push("!COMMAND runs a shell command, and the model sees its output.".faint());
    }
    notice(lines)
}

fn list_keys(cx: &Context) -> Outcome {
    let keys = cx.prompt.screen().map_or(PLAIN_KEYS, |screen| screen.keys());
    notice(keys.iter().map(|(key, meaning)| key.command().padded(21) + meaning))
}

fn copy_last_answer(chat: &Conversation, cx: &Context) -> Outcome {
    let Some((_, answer)) = chat.agent.session.last_exchange().filter(|(_, answer)| !answer.is_empty()) else {
        return refusal("There is no answer to copy.");
    };
    // Over SSH only the terminal reaches the user's clipboard, and some terminals do not, so both ways are used.
    let screen = cx.prompt.screen().inspect(|screen| screen.copy(answer));
    match (clipboard::copy(answer, cx.cancel), screen) {
        (true, _) => notice(["The last answer is on the clipboard."]),
        (false, Some(_)) => notice(["The last answer went to your terminal's clipboard, if it allows that."]),
        (false, None) => refusal("Nothing was copied: that takes pbcopy, wl-copy, xclip or xsel."),
    }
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
