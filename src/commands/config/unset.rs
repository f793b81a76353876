//! `chime config unset`: removes a setting from `config.json`.

use super::{KeyParser, set};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
};

/// Remove a setting from config.json
#[derive(clap::Args)]
pub struct Unset {
    /// The setting's key
    #[arg(value_parser = KeyParser)]
    key: String,
}

impl Capability for Unset {
    const NAME: &'static str = "config unset";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Go back to the default", "chime config unset checkTimeout")];
    type Report = set::Report;

    fn run(self, cx: &Context) -> Result<set::Report> {
        set::save(&self.key, None, cx)
    }
}
