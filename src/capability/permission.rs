//! The gate: one pure function from a need and a caller to a decision.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// Their own command line is their consent, but for destroying.
    Person,
    Model,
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
        (Caller::Model, Need::Execute(Voucher::Person) | Need::Reach(Voucher::Person)) => Decision::Allow,
        (Caller::Model, Need::Execute(Voucher::Repository) | Need::Reach(Voucher::Repository)) => Decision::Ask,
        (Caller::Model, Need::Disclose | Need::Impersonate | Need::Tidy | Need::Destroy) => Decision::Ask,
        (Caller::Model, Need::ActAsPerson) => Decision::Deny,
    }
}
