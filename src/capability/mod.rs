//! One declaration per capability, and the one path that every caller takes: decode, gate, run, render.

mod arguments;
mod catalog;
mod context;
mod kept;
mod line;
mod outcome;
mod page;
mod permission;
mod table;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::{
    catalog::{Catalog, Declaration, Group, usage_error},
    context::{Context, Editing, Nobody, Prompt},
    kept::Kept,
    line::{Line, Tint},
    outcome::{Outcome, Render, Verdict, json_text},
    page::{Medium, Page},
    permission::{Caller, Need, Voucher},
};
use crate::error::Result;

/// A command. Its fields are its flags, and its doc comment is its help and its tool description.
pub trait Capability: clap::Args + 'static {
    /// `projects list` is also the tool `projects_list`.
    const NAME: &'static str;
    const ALIASES: &'static [&'static str] = &[];
    const EFFECT: Effect;
    const EXPOSURE: Exposure;
    /// It asks hosts that the person may not own.
    const REACHES_OUT: bool = false;
    /// It takes something out of chime's own files, where others of its effect only add.
    const REMOVES: bool = false;
    /// The fields that no tool call may set.
    const PEOPLE_ONLY: &'static [&'static str] = &[];
    /// What each does, and its command line.
    const EXAMPLES: &'static [(&'static str, &'static str)];

    type Report: Serialize + JsonSchema + Render + 'static;

    fn run(self, cx: &Context) -> Result<Self::Report>;
}

/// The most that a capability can do.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Read,
    /// Changes chime's own files, or writes where the person said to.
    Record,
    /// Runs a project's code.
    Exec,
    /// Deletes data, or stops what is running.
    Destroy,
}

/// Whether a model is offered a capability.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Exposure {
    UpFront,
    OnDemand,
    PeopleOnly,
}
