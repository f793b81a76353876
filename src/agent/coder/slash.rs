//! The commands that the conversation has behind this door only.

use std::time::Duration;

use clap::ValueEnum;
use serde::Serialize;

use super::{Coder, plans::Plans, todos::Todos};
use crate::{
    agent::{
        instructions::TEST_METHODS,
        session::{Content, Session},
        slash_command::{command, notice},
    },
    capability::{Context, Mode, Outcome, Page, Render},
    config::parse_switch,
    error::{Code, Error, Result},
    sys::words::some_of,
    workspace::{
        diff,
        edit::ReadTracker,
        snapshot::{Direction, State},
        undo,
    },
};

pub const COMMANDS: &[(&str, &str, &str)] = &[
    ("/mode", "[MODE]", "show it, or switch: build, plan, ask or yolo"),
    ("/diff", "", "show what the last turn changed"),
    ("/undo", "", "take back that turn's files"),
    ("/redo", "", "bring them back"),
    ("/todo", "", "show the model's list of steps"),
    ("/index", "[VERB …]", "as `chime index`: status, build, search and the rest"),
    ("/jobs", "[VERB …]", "as `chime jobs`: list, show, reply, apply and the rest"),
    ("/dotestmethods", "[true|false]", "whether TESTMETHODS.md is in the prompt"),
];

#[derive(Serialize)]
struct Diff(String);

impl Render for Diff {
    fn text(&self, page: &mut Page) {
        diff::show(page, &self.0);
    }
}

/// `None` for a command that is not one of these.
pub fn run(words: &[&str], coder: &mut Coder, session: &mut Session, cx: &Context) -> Result<Option<Outcome>> {
    Ok(Some(match *words {
        ["/mode"] => notice([format!("The mode is {}.", coder.rights.mode())]),
        ["/mode", name] => {
            let unknown =
                |_| Error::new(Code::Usage, format!("no mode is called `{name}`"), "choose build, plan, ask or yolo");
            let mode = Mode::from_str(name, true).map_err(unknown)?;
            (coder.rights.grants().mode, cx.state.get::<Plans>().state().accepted) = (mode, None);
            let about = mode.to_possible_value().and_then(|it| it.get_help().map(ToString::to_string));
            notice([format!("{mode}: {}.", about.unwrap_or_default())])
        }
        ["/diff"] => last_diff(coder)?,
        [verb @ ("/undo" | "/redo")] => {
            let direction = if verb == "/undo" { Direction::Undo } else { Direction::Redo };
            let report = undo::UndoReport::of_step(
                direction,
                coder.history.step(direction, cx.control(Duration::ZERO))?,
                &coder.history.root,
            );
            if !report.files.is_empty() {
                coder.notifications.push(format!("The person ran {verb}, which restored {}.", some_of(&report.files)));
            }
            Outcome::of(Ok(report))
        }
        ["/todo"] => Outcome::of(Ok(cx.state.get::<Todos>().list().clone())),
        ["/index", "watch", ..] => notice(["While this conversation is open, the index is kept fresh."]),
        ["/index", ref rest @ ..] => command(&[&["index"], rest].concat(), cx)?,
        ["/jobs", ref rest @ ..] => command(&[&["jobs"], rest].concat(), cx)?,
        ["/dotestmethods"] | ["/dotestmethods", _] => {
            let toggled = || Ok(!session.switch(TEST_METHODS).unwrap_or(true));
            let is_on = words.get(1).map_or_else(toggled, |word| parse_switch(word));
            let is_on = is_on.map_err(|_| {
                Error::new(Code::Usage, "that is neither true nor false", "usage: /dotestmethods [true|false]")
            })?;
            session.append(Content::Switch { name: TEST_METHODS.to_owned(), is_on })?;
            let lacking =
                if coder.rights.path_policy.root.join(TEST_METHODS).is_file() { "" } else { " The project has none." };
            notice([format!(
                "From here on, {TEST_METHODS} is {} the prompt.{lacking}",
                if is_on { "in" } else { "left out of" }
            )])
        }
        _ => return Ok(None),
    }))
}

/// Brings the files to how they were at a point of the session, and gives whether the conversation may follow.
pub fn move_files(point: Option<u64>, coder: &mut Coder, session: &Session, cx: &Context) -> Result<bool> {
    let restored = coder.history.go_to(
        &session.files_at(point),
        &session.files_at(session.point(None)?),
        &session.turns_with_files(),
        cx.control(Duration::ZERO),
    )?;
    let (is_needed, may_follow) = (!restored.turns.is_empty(), restored.conflicts.is_empty());
    if is_needed {
        cx.prompt.show(&Outcome::of(Ok(undo::UndoReport::from(restored))));
    }
    if may_follow {
        start_afresh(coder, cx);
    }
    Ok(may_follow)
}

/// For a history in which the model has not seen what it had.
pub fn start_afresh(coder: &mut Coder, cx: &Context) {
    cx.state.get::<ReadTracker>().forget();
    *cx.state.get::<Todos>().list() = Default::default();
    coder.notifications.clear();
    coder.forget_mode();
}

fn last_diff(coder: &Coder) -> Result<Outcome> {
    let Some(turn) = coder.history.last_turn()? else { return Ok(notice(["No turn has changed a file."])) };
    let mut text = String::new();
    for (name, change) in turn.changes.files() {
        let content = |state: State| state.blob().map(|_| coder.history.content(name, state)).transpose();
        text += &diff::of_file(&name.text(), content(change.before)?.as_deref(), content(change.after)?.as_deref());
        if let (State::File { mode: old, .. }, State::File { mode: new, .. }) = (change.before, change.after)
            && old != new
        {
            text += &format!("Mode {old:o} became {new:o}\n");
        }
    }
    text.extend(
        turn.unrecorded
            .iter()
            .map(|name| format!("{name} changed, and was not kept: it is ignored, too large or unreadable\n")),
    );
    Ok(Outcome::of(Ok(Diff(text))))
}
