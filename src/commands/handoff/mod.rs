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
    exchange::handoff::{Agent, Status},
    sys::login,
};

/// `--from`, else the `agent` setting, else the login name. A model has a name of its own.
fn author(flag: Option<Agent>, by_hand: &str, cx: &Context) -> Result<Agent> {
    if let Some(agent) = flag {
        if cx.author.parse::<Agent>().as_ref() != Ok(&agent) {
            cx.authorize(Action::Impersonate, &format!("write as `{agent}`"), &format!("{by_hand} --from {agent} …"))?;
        }
        return Ok(agent);
    }
    let name = match cx.caller {
        Caller::Model | Caller::Client | Caller::Remote => cx.author.to_owned(),
        Caller::Person => cx.settings.lookup(&AGENT.spec())?.0.or_else(|| login::name(cx.cancel)).unwrap_or_default(),
    };
    name.parse().map_err(|why| {
        Error::new(Code::BadSetting, format!("cannot write as `{name}`: {why}"), "give --from NAME, or set CHIME_AGENT")
    })
}

fn parse_filled(text: &str) -> Result<String, &'static str> {
    filled(Some(text.to_owned())).ok_or("it must not be empty")
}

fn filled(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn tinted(status: Status) -> Line {
    let word = status.to_string();
    match status {
        Status::Open | Status::Other => word.warn(),
        Status::Accepted => word.good(),
        Status::ChangesRequested => word.bad(),
        Status::Rejected | Status::Merged | Status::Done => word.faint(),
    }
}
