//! `chime config list`: lists every setting with its value.

use schemars::JsonSchema;
use serde::Serialize;

use super::SettingValue;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    config::SETTINGS,
    error::Result,
    sys::paths,
};

/// List every setting, with its value and where that comes from
///
/// A flag overrides a variable, and a variable overrides config.json.
#[derive(clap::Args)]
pub struct List {}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// The path of `config.json`, which need not exist.
    file: String,
    settings: Vec<SettingValue>,
    warnings: Vec<String>,
}

impl Capability for List {
    const NAME: &'static str = "config list";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See every setting and its origin", "chime config list")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let settings =
            SETTINGS.iter().map(|setting| SettingValue::read(setting, cx.settings)).collect::<Result<_>>()?;
        let overrides = cx.settings.override_warnings()?;
        for warning in &overrides {
            cx.events.warn(warning);
        }
        // The ignored names go only in the report, because start-up has already warned of them.
        let ignored = cx.settings.ignored_variables().into_iter().chain(cx.settings.ignored_keys()?);
        let warnings = ignored.map(|ignored| ignored.to_string()).chain(overrides).collect();
        Ok(Report { file: paths::to_text(&cx.settings.file_path()?), settings, warnings })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let cells = self.settings.iter().map(|setting| {
            [
                setting.key.strong(),
                setting.value.as_deref().unwrap_or("-").plain(),
                setting.origin.to_string().plain(),
                setting.variable.faint(),
            ]
        });
        page.table(["KEY", "VALUE", "ORIGIN", "VARIABLE"], cells);
        page.gap();
        page.line(format!("The file is {}", page.path(&self.file)).faint());
    }
}
