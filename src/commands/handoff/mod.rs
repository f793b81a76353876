//! Holds the `chime handoff` commands: `list`, `show`, `status`, `propose`, `review`, `panel` and `close`. This file
//! also has the code that they share, including the check that a model does not write under another name.

pub mod close;
pub mod list;
pub mod panel;
pub mod propose;
pub mod review;
pub mod show;
pub mod status;

use crate::{
    capability::{Action, Caller, Context, Line, Styled},
    config::AGENT,
    error::{Code, Error, Result},
    exchange::handoff::{AgentName, Status},
    sys::login,
};

/// Returns the name to write on the board. That is `--from` if given, which needs permission unless it is the caller's
/// own name. Otherwise the user writes as the `agent` setting or else the login name, and a tool's caller under its own
/// name.
fn author(flag: Option<AgentName>, manual_command: &str, cx: &Context) -> Result<AgentName> {
    if let Some(agent) = flag {
        if cx.author.parse::<AgentName>().as_ref() != Ok(&agent) {
            cx.authorize(
                Action::Impersonate,
                &format!("write as `{agent}`"),
                &format!("{manual_command} --from {agent} …"),
            )?;
        }
        return Ok(agent);
    }
    let name = match cx.caller {
        Caller::Model | Caller::Client | Caller::Remote => cx.author.to_owned(),
        Caller::User => cx.settings.lookup(&AGENT.spec())?.0.or_else(login::user_name).unwrap_or_default(),
    };
    name.parse().map_err(|why| {
        Error::new(Code::BadSetting, format!("cannot write as `{name}`: {why}"), "give --from NAME, or set CHIME_AGENT")
    })
}

fn parse_non_empty(text: &str) -> Result<String, &'static str> {
    non_empty(Some(text.to_owned())).ok_or("it must not be empty")
}

/// Trims `text`, and returns `None` if nothing is left.
fn non_empty(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn styled_status(status: Status) -> Line {
    let word = status.to_string();
    match status {
        Status::Open | Status::Other => word.warn(),
        Status::Accepted => word.good(),
        Status::ChangesRequested => word.bad(),
        Status::Rejected | Status::Merged | Status::Done => word.faint(),
    }
}
