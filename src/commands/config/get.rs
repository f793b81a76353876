//! `chime config get`: prints one setting's value.

use schemars::JsonSchema;
use serde::Serialize;

use super::{KeyParser, SettingValue};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, ToolPolicy},
    config::SettingSpec,
    error::Result,
};

/// Print one setting's value; --json adds where it comes from
#[derive(clap::Args)]
pub struct Get {
    /// The setting's key
    #[arg(value_parser = KeyParser)]
    key: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report(SettingValue);

impl Capability for Get {
    const NAME: &'static str = "config get";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Print one value", "chime config get checkTimeout")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        SettingValue::read(SettingSpec::named(&self.key)?, cx.settings).map(Report)
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if let Some(value) = &self.0.value {
            page.line(value);
        }
    }
}
