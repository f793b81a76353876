//! The gate: one pure function from a need and a caller to a decision.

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
    /// Use an MCP server or a peer, which the person may have allowed for good.
    CallPeer {
        is_allowed: bool,
    },
    /// Hand the content of any file back to the caller.
    Disclose,
    /// Write on the board or in the ledger under another name.
    Impersonate,
    /// Delete what can be made again, such as a cache.
    Tidy,
    /// Delete what may exist nowhere else, or stop what is running, without `--confirm`.
    Destroy,
    /// A command or flag that is for people only.
    ActAsPerson,
}

pub enum Decision {
    Allow,
    Ask,
    Deny,
}

pub fn decide(need: Need, caller: Caller) -> Decision {
    match (caller, need) {
        (Caller::Person, Need::Destroy) => Decision::Deny,
        (Caller::Person, _) => Decision::Allow,
        (_, Need::Execute(Voucher::Person) | Need::Reach(Voucher::Person)) => Decision::Allow,
        (Caller::Remote, _) | (Caller::Client, Need::CallPeer { .. }) | (_, Need::ActAsPerson) => Decision::Deny,
        (_, Need::NamePath | Need::CallPeer { is_allowed: true }) => Decision::Allow,
        (
            _,
            Need::Execute(Voucher::Repository)
            | Need::Reach(Voucher::Repository)
            | Need::CallPeer { is_allowed: false },
        ) => Decision::Ask,
        (_, Need::Disclose | Need::Impersonate | Need::Tidy | Need::Destroy) => Decision::Ask,
    }
}
