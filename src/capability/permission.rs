//! The gate: one pure function from a need and a caller's rights to a decision.

use super::{Access, Mode};
use crate::config::PathAccess;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// Their own command line is their consent, but for destroying.
    Person,
    Model,
    /// A model behind an MCP client on this machine. It must not borrow the person's credentials for other servers.
    Client,
    /// An MCP client over HTTP, which has a model's rights within what the person has registered.
    Remote,
}

/// Who chose the command or the address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChosenBy {
    Person,
    Repository,
}

#[derive(Clone, Copy)]
pub enum Action {
    Execute(ChosenBy),
    Reach(ChosenBy),
    /// Name a file or folder other than a registered project or the ledger's.
    NamePath,
    /// Start or reach one of the person's MCP servers, and list its tools.
    StartPeer,
    /// Use an MCP server or a peer, which the person may have allowed for good.
    CallPeer {
        is_allowed: bool,
    },
    /// Look at a path, or set about changing it, from the door that edits.
    Open(PathAccess, Access),
    /// Make one particular edit.
    Change(PathAccess),
    /// Run a command that a model may have written.
    Run {
        is_sandboxed: bool,
    },
    Commit,
    /// Let commands reach more hosts.
    OpenNetwork,
    /// Ask a public host that the person has not granted for a page.
    Fetch,
    /// Send a project's code to a remote embedder, without `--confirm`.
    SendCode,
    /// Read the wiki, the code index, the jobs or the tasks, or search the web with the person's keys.
    Search,
    /// Hand the content of any file back to the caller.
    ReturnFileContent,
    /// Write on the board or in the ledger under another name.
    Impersonate,
    /// Delete what can be made again, such as a cache.
    DeleteCache,
    /// Delete what may exist nowhere else, or stop what is running, without `--confirm`.
    Destroy,
    /// A command, a flag or an answer that is for people only.
    ActAsPerson,
}

pub enum Decision {
    Allow,
    Ask,
    Deny,
}

/// There is a `mode` only behind the door that edits.
pub fn decide(need: Action, caller: Caller, mode: Option<Mode>) -> Decision {
    use Decision::{Allow, Ask, Deny};
    let is_person = caller == Caller::Person;
    match (need, mode) {
        (Action::Destroy, _) if is_person => Deny,
        (Action::SendCode, _) => Deny,
        // Here the person has chosen a mode, and it binds their own command too.
        (Action::Run { .. }, Some(Mode::Yolo))
        | (Action::Run { is_sandboxed: true }, Some(Mode::Build | Mode::Plan)) => Allow,
        (Action::Run { .. }, Some(_)) => Ask,
        _ if is_person => Allow,
        (Action::Execute(ChosenBy::Person) | Action::Reach(ChosenBy::Person), _) => Allow,
        _ if caller == Caller::Remote => Deny,
        (Action::ActAsPerson, _) => Deny,
        (Action::Open(..) | Action::Change(_) | Action::Run { .. } | Action::Commit | Action::OpenNetwork, None) => {
            Deny
        }
        (
            Action::Open(..)
            | Action::Change(_)
            | Action::Commit
            | Action::OpenNetwork
            | Action::Fetch
            | Action::ReturnFileContent,
            Some(Mode::Yolo),
        ) => Allow,
        (Action::Open(_, Access::Write) | Action::Change(_) | Action::Commit, Some(Mode::Plan))
        | (Action::Open(PathAccess::Hidden, _), _) => Deny,
        (Action::Open(PathAccess::Open | PathAccess::Guarded, _), _)
        | (Action::Change(PathAccess::Open), Some(Mode::Build))
        | (Action::NamePath | Action::Search, _) => Allow,
        (Action::StartPeer | Action::CallPeer { .. }, _) if caller == Caller::Client => Deny,
        // A server may edit the project too.
        (Action::CallPeer { is_allowed: true }, None | Some(Mode::Build | Mode::Yolo)) | (Action::StartPeer, _) => {
            Allow
        }
        (Action::Open(..) | Action::Change(_) | Action::Commit | Action::OpenNetwork | Action::CallPeer { .. }, _) => {
            Ask
        }
        (
            Action::Execute(_)
            | Action::Reach(_)
            | Action::Fetch
            | Action::ReturnFileContent
            | Action::Impersonate
            | Action::DeleteCache
            | Action::Destroy,
            _,
        ) => Ask,
    }
}
