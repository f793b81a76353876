//! The gate: one pure function from a need and a caller's rights to a decision.

use super::{Access, Mode};
use crate::config::Zone;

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
pub enum Voucher {
    Person,
    Repository,
}

#[derive(Clone, Copy)]
pub enum Need {
    Execute(Voucher),
    Reach(Voucher),
    /// Name a file or folder other than a registered project or the ledger's.
    NamePath,
    /// Start or reach one of the person's MCP servers, and list its tools.
    StartPeer,
    /// Use an MCP server or a peer, which the person may have allowed for good.
    CallPeer {
        is_allowed: bool,
    },
    /// Look at a path, or set about changing it, from the door that edits.
    Open(Zone, Access),
    /// Make one particular edit.
    Change(Zone),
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
    Find,
    /// Hand the content of any file back to the caller.
    Disclose,
    /// Write on the board or in the ledger under another name.
    Impersonate,
    /// Delete what can be made again, such as a cache.
    Tidy,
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
pub fn decide(need: Need, caller: Caller, mode: Option<Mode>) -> Decision {
    use Decision::{Allow, Ask, Deny};
    let is_person = caller == Caller::Person;
    match (need, mode) {
        (Need::Destroy, _) if is_person => Deny,
        (Need::SendCode, _) => Deny,
        // Here the person has chosen a mode, and it binds their own command too.
        (Need::Run { .. }, Some(Mode::Yolo)) | (Need::Run { is_sandboxed: true }, Some(Mode::Build | Mode::Plan)) => {
            Allow
        }
        (Need::Run { .. }, Some(_)) => Ask,
        _ if is_person => Allow,
        (Need::Execute(Voucher::Person) | Need::Reach(Voucher::Person), _) => Allow,
        _ if caller == Caller::Remote => Deny,
        (Need::ActAsPerson, _) => Deny,
        (Need::Open(..) | Need::Change(_) | Need::Run { .. } | Need::Commit | Need::OpenNetwork, None) => Deny,
        (
            Need::Open(..) | Need::Change(_) | Need::Commit | Need::OpenNetwork | Need::Fetch | Need::Disclose,
            Some(Mode::Yolo),
        ) => Allow,
        (Need::Open(_, Access::Write) | Need::Change(_) | Need::Commit, Some(Mode::Plan))
        | (Need::Open(Zone::Hidden, _), _) => Deny,
        (Need::Open(Zone::Open | Zone::Guarded, _), _)
        | (Need::Change(Zone::Open), Some(Mode::Build))
        | (Need::NamePath | Need::Find, _) => Allow,
        (Need::StartPeer | Need::CallPeer { .. }, _) if caller == Caller::Client => Deny,
        // A server may edit the project too.
        (Need::CallPeer { is_allowed: true }, None | Some(Mode::Build | Mode::Yolo)) | (Need::StartPeer, _) => Allow,
        (Need::Open(..) | Need::Change(_) | Need::Commit | Need::OpenNetwork | Need::CallPeer { .. }, _) => Ask,
        (
            Need::Execute(_)
            | Need::Reach(_)
            | Need::Fetch
            | Need::Disclose
            | Need::Impersonate
            | Need::Tidy
            | Need::Destroy,
            _,
        ) => Ask,
    }
}
