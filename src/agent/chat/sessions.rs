//! Runs the slash commands that move a conversation: to another point of its tree, or to another session.

use std::path::PathBuf;

use super::{conversation::Conversation, session_kind};
use crate::{
    agent::{
        coder,
        session::{Session, SessionStore, SessionSummary},
        slash_command::{empty_outcome, notice, refusal},
    },
    capability::{Context, Menu, MenuItem, Outcome, Styled},
    error::{Code, Error, Result},
    sys::{
        clock::{self, Time},
        words,
    },
    workspace::{command, sandbox::BackgroundCommands},
};

/// The most sessions that are offered. Each has to be read for its title.
const MAX_OFFERED: usize = 50;
const MAX_LABEL_CHARS: usize = 60;

/// Offers the sessions of the current folder, apart from `current`. Returns the file of the one that the user picks.
pub fn pick(current: Option<&str>, cx: &Context) -> Result<Option<PathBuf>> {
    if !cx.prompt.is_interactive() {
        let hint = "give an id from `chime sessions list`";
        return Err(Error::new(Code::Usage, "there is no terminal on which to pick a session", hint));
    }
    let store = SessionStore::new(cx.settings)?;
    let mut sessions = store.recent(session_kind(cx), cx.folder, MAX_OFFERED, cx.events)?;
    sessions.retain(|session| Some(session.id.as_str()) != current);
    if sessions.is_empty() {
        let message = format!("there is no earlier session of {}", cx.folder.display());
        return Err(Error::new(Code::UnknownSession, message, "`chime sessions list` shows those of every folder"));
    }

    let now = Time::now()?;
    let to_item = |session: &SessionSummary| {
        let age = session.updated_at.parse().map(|time| clock::format_age(now.seconds_since(time))).unwrap_or_default();
        MenuItem::new(&session.title, format!("{age} · {} · {}", words::count(session.turns, "message"), session.id))
    };
    let choice = cx.prompt.choose(&Menu::new("Resume which session?", sessions.iter().map(to_item)), cx.cancel);
    choice.map(|index| store.find(&sessions[index].id)).transpose()
}

/// Runs `/resume`.
pub fn resume(id: Option<&str>, chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    let store = SessionStore::new(cx.settings)?;
    let path = match id {
        Some(id) => Some(store.find(id)?),
        None => pick(Some(chat.agent.session.id()), cx)?,
    };
    let Some(path) = path else { return Ok(empty_outcome()) };
    if path == chat.agent.session.path() {
        return Ok(notice(["That is this session."]));
    }
    switch_to(store.resume(&path)?, chat, cx)?;
    if chat.coder.is_some() {
        chat.notify(coder::RESUMED_NOTE.to_owned());
    }
    announce_resumed(chat, cx);
    Ok(empty_outcome())
}

/// Names a session that has earlier messages. A screen also shows the last of them, with its answer.
pub fn announce_resumed(chat: &Conversation, cx: &Context) {
    let summary = chat.agent.session.summary();
    if summary.turns == 0 {
        return;
    }
    let cost = if cx.prompt.screen().is_some() { format!(" ({} so far)", chat.spent) } else { String::new() };
    cx.events.inform(&format!("resuming {}: {}{cost}", summary.id, summary.title));
    replay(&chat.agent.session, cx);
}

fn replay(session: &Session, cx: &Context) {
    if let (Some(screen), Some((message, answer))) = (cx.prompt.screen(), session.last_exchange()) {
        screen.show_exchange(message, answer);
    }
}

/// Runs `/new`.
pub fn start_new(chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    switch_to(SessionStore::new(cx.settings)?.start(session_kind(cx), cx.folder)?, chat, cx)?;
    Ok(notice(["This is a new session."]))
}

/// Leaves the current session, along with its background commands and what the user has allowed for it.
fn switch_to(session: Session, chat: &mut Conversation, cx: &Context) -> Result<()> {
    chat.agent.session = session;
    chat.images.clear();
    chat.notifications.clear();
    if let Some(coder) = &mut chat.coder {
        coder.reset_conversation_state(cx);
        coder.rights.allowed_commands.lock().clear();
        command::stop_background("its session has ended", cx);
        // The other session's model never knew these commands.
        cx.state.get::<BackgroundCommands>().take_endings();
    }
    chat.load_session_state(cx)
}

/// Runs `/fork`.
pub fn fork(number: Option<&str>, chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    let leaf = number.map_or(Ok(chat.agent.session.leaf()), |number| chat.agent.session.end_of_turn(number))?;
    if number.is_some() && !restore_files(leaf, chat, cx)? {
        return Ok(refusal("The conversation stays where it is."));
    }
    let session = &mut chat.agent.session;
    *session = SessionStore::new(cx.settings)?.fork(session, leaf, cx.folder)?;
    Ok(notice([format!("This is now the session {}.", session.id())]))
}

/// Runs `/tree`. Without a number, a screen offers the points to continue from, and any other terminal lists them.
pub fn tree(number: Option<&str>, chat: &mut Conversation, cx: &Context) -> Result<Outcome> {
    let has_screen = cx.prompt.screen().is_some();
    let number = match number {
        Some(number) => number.to_owned(),
        None if !has_screen => return Ok(list_tree(&chat.agent.session)),
        None if chat.agent.session.tree().is_empty() => return Ok(notice(["There is no earlier point yet."])),
        None => match pick_point(chat, cx) {
            Some(number) => number.to_string(),
            None => return Ok(empty_outcome()),
        },
    };
    let entry = chat.agent.session.end_of_turn(&number)?;
    if !restore_files(entry, chat, cx)? {
        return Ok(refusal("The conversation stays where it is."));
    }
    chat.agent.session.move_to(entry)?;
    if !has_screen {
        return Ok(list_tree(&chat.agent.session));
    }
    replay(&chat.agent.session, cx);
    let place = if entry.is_some() { "here" } else { "its start" };
    Ok(notice([format!("The conversation goes on from {place}. The later messages stay in the tree.").faint()]))
}

/// Returns whether the files could move to this entry. In `chime code`, the conversation moves only if they can.
fn restore_files(entry: Option<u64>, chat: &mut Conversation, cx: &Context) -> Result<bool> {
    match &mut chat.coder {
        Some(coder) => coder::slash::restore_files_to(entry, coder, &chat.agent.session, cx),
        None => Ok(true),
    }
}

/// Returns the number of the message after whose answer the user wants to continue.
fn pick_point(chat: &Conversation, cx: &Context) -> Option<usize> {
    let nodes = chat.agent.session.tree();
    let current = nodes.iter().rposition(|node| node.is_on_current_branch).map_or(0, |index| index + 1);
    let mut items = vec![MenuItem::new("  0  the start", "")];
    items.extend(nodes.iter().map(|node| {
        let mut label = node.label(MAX_LABEL_CHARS);
        if let Some((offset, bar)) =
            label.match_indices('│').nth(node.depth.saturating_sub(1)).filter(|_| node.starts_branch)
        {
            label.replace_range(offset..offset + bar.len(), "├");
        }
        MenuItem::new(label, if node.is_on_current_branch { "" } else { "another branch" })
    }));
    "you are here".clone_into(&mut items[current].detail);

    let title =
        if chat.coder.is_some() { "Go back, with the files, to the answer to:" } else { "Go back to the answer to:" };
    let index = cx.prompt.choose(&Menu { selected: current, ..Menu::new(title, items) }, cx.cancel)?;
    Some(index.checked_sub(1).map_or(0, |index| nodes[index].number))
}

fn list_tree(session: &Session) -> Outcome {
    let mut lines = Vec::new();
    for node in session.tree() {
        let text = node.label(MAX_LABEL_CHARS);
        lines.push(if node.is_on_current_branch { "*".good() + text } else { " ".plain() + text.faint() });
    }
    lines.push("* marks this branch. /tree N continues from the answer to N, and 0 is the start.".faint());
    notice(lines)
}
