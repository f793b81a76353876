//! The commands of the chat itself. No model sees them.

use super::{conversation::Conversation, session_kind};
use crate::{
    agent::{
        ModelSetup, coder,
        session::SessionStore,
        slash_command::{command, notice, refusal},
    },
    capability::{Context, Outcome, Styled, Toolset},
    error::{Code, Error, Result},
    llm::{Providers, Tier},
    sys::words,
};

const COMMANDS: &[(&str, &str, &str)] = &[
    ("/help", "", "this list"),
    ("/model", "[BACKEND] [MODEL]", "show the models, or switch; `auto` routes again"),
    ("/cost", "[FLAGS]", "what was spent, as `chime cost`"),
    ("/settings", "[KEY [VALUE]]", "show the settings, or save one"),
    ("/tree", "[N]", "show the branches, or go on from message N"),
    ("/fork", "[N]", "copy this branch up to N, as a new session"),
    ("/new", "", "start a new session"),
    ("/compact", "", "replace the history with a summary"),
    ("/strong", "TEXT", "ask the strong tier"),
    ("/balanced", "TEXT", "ask the balanced tier"),
    ("/cheap", "TEXT", "ask the cheap tier"),
    ("/fast", "TEXT", "the same"),
    ("/exit", "", "leave; so do `exit` and Ctrl-D"),
];

fn commands(cx: &Context) -> impl Iterator<Item = &'static (&'static str, &'static str, &'static str)> {
    (if cx.toolset() == Toolset::Coding { coder::slash::COMMANDS } else { &[] }).iter().chain(COMMANDS)
}

pub fn names(cx: &Context) -> Vec<&'static str> {
    commands(cx).map(|(name, ..)| *name).collect()
}

/// A message may well start with a path.
pub fn is_command(typed: &str) -> bool {
    let word = typed.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    word.is_some_and(|word| word.chars().all(|c| c.is_ascii_alphabetic()))
}

pub(super) fn run(typed: &str, chat: &mut Conversation, cx: &Context) -> Outcome {
    dispatch(&typed.split_whitespace().collect::<Vec<_>>(), chat, cx).unwrap_or_else(Outcome::from)
}

fn dispatch(words: &[&str], chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    let (shelf, session) = (SessionStore::new(cx.settings)?, &mut chat.agent.session);
    if let Some(coder) = &mut chat.coder {
        if let Some(outcome) = coder::slash::run(words, coder, session, cx)? {
            return Ok(outcome);
        }
        if let ["/tree" | "/fork", number] = *words
            && !coder::slash::move_files(session.point(Some(number))?, coder, session, cx)?
        {
            return Ok(refusal("The conversation stays where it is."));
        }
    }
    Ok(match *words {
        ["/help"] => {
            let line = |(name, rest, about): &(&str, &str, &str)| {
                (name.command() + " " + rest.faint()).padded(if cx.toolset() == Toolset::Coding { 29 } else { 26 })
                    + about
            };
            notice(
                commands(cx)
                    .map(line)
                    .chain(["Alt-Enter or a final \\ starts a new line. Ctrl-C stops a turn.".faint()])
                    .chain(
                        chat.coder.as_ref().map(|_| {
                            "So does Esc, and typing steers it. /tree N and /fork N restore files too.".faint()
                        }),
                    ),
            )
        }
        ["/model", ref choice @ ..] if choice.len() <= 2 => model(choice, chat, cx)?,
        ["/cost"] => {
            cx.events.inform(&format!("this chat has cost {}", chat.spent));
            command(&["cost"], cx)?
        }
        ["/cost", ref flags @ ..] => command(&[&["cost"], flags].concat(), cx)?,
        ["/settings"] => command(&["config", "list"], cx)?,
        ["/settings", key] => command(&["config", "get", key], cx)?,
        ["/settings", key, ref value @ ..] => {
            let saved = command(&["config", "set", "--", key, &value.join(" ")], cx)?;
            chat.agent.reconfigure(ModelSetup::ready(chat.agent.setup.flags.clone(), cx)?, cx)?;
            chat.note_model(cx).map(|()| saved)?
        }
        ["/tree"] => tree(chat),
        ["/tree", number] => session.move_to(session.point(Some(number))?).map(|()| tree(chat))?,
        ["/fork"] | ["/fork", _] => {
            *session = shelf.fork(session, session.point(words.get(1).copied())?, cx.folder)?;
            notice([format!("This is now the session {}.", session.id())])
        }
        ["/new"] => {
            *session = shelf.start(session_kind(cx), cx.folder)?;
            if let Some(coder) = &mut chat.coder {
                coder::slash::start_afresh(coder, cx);
            }
            notice(["This is a new session."])
        }
        ["/compact"] if session.messages().len() < 2 => notice(["There is nothing to compact."]),
        ["/compact"] => {
            chat.spent = chat.spent + chat.agent.compact(cx)?;
            notice(["The history is now a summary. The session's file keeps all of it."])
        }
        _ => match commands(cx).find(|(name, ..)| *name == words[0]) {
            Some((name, rest, _)) => {
                Error::new(Code::Usage, format!("{name} does not take that"), format!("usage: {name} {rest}")).into()
            }
            None => {
                Error::unknown(Code::UnknownCommand, "command of the chat", words[0], names(cx), "see /help").into()
            }
        },
    })
}

fn model(choice: &[&str], chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    let mut flags = chat.agent.setup.flags.clone();
    let is_backend = |name: &str| Providers::load(cx.settings).and_then(|providers| providers.named(name)).is_ok();
    match *choice {
        [] => {}
        ["auto"] => (flags.model, flags.tier) = (None, None),
        [backend] if is_backend(backend) => (flags.backend, flags.model) = (Some(backend.to_owned()), None),
        [model] => flags.model = Some(model.to_owned()),
        [backend, model, ..] => (flags.backend, flags.model) = (Some(backend.to_owned()), Some(model.to_owned())),
    }
    chat.agent.reconfigure(ModelSetup::ready(flags, cx)?, cx)?;
    chat.note_model(cx)?;
    let setup = &chat.agent.setup;
    let line = |tier: Tier| Ok(format!("  {tier}").faint().padded(12) + &setup.candidates(tier, cx.settings)?[0]);
    let lines = [Ok(setup.describe_backend().strong())].into_iter().chain(Tier::ALL.map(line));
    lines.collect::<Result<Vec<_>>>().map(notice)
}

fn tree(chat: &Conversation) -> Outcome {
    let nodes = chat.agent.session.tree();
    let lines = nodes.iter().map(|node| {
        let text = format!("{:>3}  {}{}", node.number, "│ ".repeat(node.depth), words::first_line(node.text, 60));
        if node.is_on_branch { "*".good() + text } else { " ".plain() + text.faint() }
    });
    notice(lines.chain(["* marks this branch. /tree N goes on from the answer to N, and 0 is the start.".faint()]))
}
