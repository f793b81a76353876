//! Reads the spending caps, and explains how to raise them.

use super::Usd;
use crate::{
    config::{CAP_HOUR, CAP_PEER, CAP_RUN, CAP_TASK, Cap, Setting, Settings},
    error::Result,
};

/// The spending caps. A cap of `None` is switched off.
#[derive(Clone, Copy)]
pub struct Caps {
    pub run: Option<Usd>,
    pub hour: Option<Usd>,
    pub task: Option<Usd>,
    /// The cap on a day's answers to peers.
    pub peer: Option<Usd>,
}

impl Caps {
    pub fn from_settings(settings: &Settings) -> Result<Self> {
        let cap = |setting: &Setting<Option<f64>>| settings.get(setting).map(|cap| cap.map(Usd::from_dollars));
        Ok(Self { run: cap(&CAP_RUN)?, hour: cap(&CAP_HOUR)?, task: cap(&CAP_TASK)?, peer: cap(&CAP_PEER)? })
    }

    /// Replaces the run cap with the value of `--max-cost`, if that flag was given.
    pub fn with_max_cost(self, max_cost: Option<Cap>) -> Self {
        match max_cost {
            Some(cap) => Self { run: cap.0.map(Usd::from_dollars), ..self },
            None => self,
        }
    }
}

/// One of the spending caps.
#[derive(Clone, Copy, PartialEq)]
pub enum CapKind {
    Task,
    Run,
    Hour,
    Peer,
}

/// Returns the hint that tells the user how to raise a cap.
pub(super) fn how_to_raise(limit: CapKind, is_chat: bool) -> String {
    let (setting, flag) = match limit {
        CapKind::Task => (&CAP_TASK, ""),
        CapKind::Run => (&CAP_RUN, "--max-cost, "),
        CapKind::Hour => (&CAP_HOUR, ""),
        CapKind::Peer => (&CAP_PEER, ""),
    };
    let compact_tip = if is_chat { ", and a long chat costs less after /compact" } else { "" };
    format!(
        "raise it with {flag}{} or `chime config set {} USD`; `off` removes the cap{compact_tip}",
        setting.variable, setting.key
    )
}
