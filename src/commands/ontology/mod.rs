//! The `chime ontology` commands, which show and change the states of what `chime run` works with.

pub mod audit;
pub mod change;
pub mod graph;
pub mod learn;
pub mod list;
pub mod show;

use crate::{
    capability::{Action, Caller, Context, Line, Styled},
    error::{Code, Error, Result},
    project::git,
    unattended::{
        ontology::{State, inventory},
        tasks::History,
    },
    workspace::permissions,
};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct ReadArgs {
    /// Read what is recorded, and enter nothing that is newly installed
    #[arg(long)]
    no_update: bool,
}

impl ReadArgs {
    fn open(&self, cx: &Context) -> Result<History> {
        if self.no_update { History::open(cx.settings) } else { open(cx) }
    }
}

/// Opens the ontology, after entering what is installed now. That includes the skills of the current repository.
fn open(cx: &Context) -> Result<History> {
    cx.authorize(Action::Search, "read the ontology", "chime ontology")?;
    let history = History::create(cx.settings)?;
    if cx.caller != Caller::User && !inventory::is_wanted(&history, cx)? {
        return Err(Error::new(
            Code::WrongState,
            "the ontology is not in use",
            "a person starts it with `chime ontology`",
        ));
    }
    let project = Some(permissions::own_project_root(cx)?).filter(|root| git::is_repository(root));
    inventory::refresh(project.as_deref(), &history, cx)?;
    Ok(history)
}

fn styled_state(state: State) -> Line {
    match state {
        State::New | State::Experimental | State::Candidate => state.to_string().warn(),
        State::Stable => state.to_string().good(),
        State::Deprecated | State::Archived | State::Killed => state.to_string().faint(),
    }
}
