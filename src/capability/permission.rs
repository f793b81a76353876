//! The permission check: one pure function that says whether a caller may perform an action.

use super::{Access, Mode};
use crate::config::PathAccess;

/// Who is running a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// The user. Typing a command is consent to all that it does, except what takes `--confirm`.
    User,
    /// A model in one of chime's own conversations.
    Model,
    /// A model behind an MCP client on this machine. It may not use the user's credentials for other servers.
    Client,
    /// An MCP client over HTTP. It can reach only what the user has registered.
    Remote,
}

/// Who chose the command to run or the address to contact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChosenBy {
    User,
    Repository,
}

/// Something that a command is about to do, and that not every caller may.
#[derive(Clone, Copy)]
pub enum Action {
    /// Run a project's gate outside the sandbox.
    Execute(ChosenBy),
    /// Send a request to a project's site.
    Reach(ChosenBy),
    /// Name a file or folder other than a registered project or the ledger's.
    NamePath,
    /// Start or reach one of the user's MCP servers, and list its tools.
    StartPeer,
    /// Call a tool of an MCP server or a peer. `is_allowed` is set if the user has chosen to trust that server.
    CallPeer {
        is_allowed: bool,
    },
    /// Open a path with a coding tool, to read it or to prepare an edit.
    Open(PathAccess, Access),
    /// Make one particular edit.
    Change(PathAccess),
    /// Run a command that a model may have written.
    Run {
        is_sandboxed: bool,
    },
    /// Run a model's command outside the sandbox, although there is one.
    LeaveSandbox,
    Commit,
    /// Let sandboxed commands reach more hosts, or let this machine reach one of their ports.
    OpenNetwork,
    /// Fetch a page from a public host that the user has not granted.
    Fetch,
    /// Send a project's code to a remote embedder, without `--confirm`.
    SendCode,
    /// Read the wiki, the code index, the jobs or the tasks, or search the web with the user's keys.
    Search,
    /// Return the content of any file to the caller.
    ReturnFileContent,
    /// Write on the board or in the ledger under another name.
    Impersonate,
    /// Delete something that can be rebuilt, such as a cache.
    DeleteCache,
    /// Delete what may exist nowhere else, or stop what is running, without `--confirm`.
    Destroy,
    /// Make a call that one of the user's hooks wants them to judge.
    PassHook,
    /// Use a command or a flag, or give an answer, that is for people only.
    ActAsUser,
}

pub enum Decision {
    Allow,
    Ask,
    Deny,
}

/// Decides whether `caller` may perform `action`. `mode` is set only for a caller with the coding toolset.
///
/// The first arm that matches wins, so the order of the arms matters.
pub fn decide(action: Action, caller: Caller, mode: Option<Mode>) -> Decision {
    use Decision::{Allow, Ask, Deny};
    let is_person = caller == Caller::User;
    match (action, mode) {
        (Action::Destroy, _) if is_person => Deny,
        (Action::SendCode, _) => Deny,
        // A mode that the user has chosen applies to their own `chime shell` too.
        (Action::Run { .. }, Some(Mode::Yolo))
        | (Action::Run { is_sandboxed: true }, Some(Mode::Build | Mode::Plan)) => Allow,
        (Action::Run { .. }, Some(_)) => Ask,
        _ if is_person => Allow,
        (Action::Execute(ChosenBy::User) | Action::Reach(ChosenBy::User), _) => Allow,
        _ if caller == Caller::Remote => Deny,
        (Action::ActAsUser, _) | (Action::LeaveSandbox, None | Some(Mode::Plan)) => Deny,
        (Action::LeaveSandbox, Some(Mode::Yolo)) => Allow,
        (Action::LeaveSandbox, _) => Ask,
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
        // A server could edit the project, so in plan and ask modes even a trusted one needs consent.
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
            | Action::PassHook
            | Action::Destroy,
            _,
        ) => Ask,
    }
}
