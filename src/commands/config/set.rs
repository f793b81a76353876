//! `chime config set`: saves a setting in `config.json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::{KeyParser, SettingValue};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    config::{BACKEND, Origin, SettingSpec},
    error::Result,
    llm::Providers,
};

/// Save a setting in config.json, keeping the file's comments and other keys
#[derive(clap::Args)]
pub struct Set {
    /// The setting's key
    #[arg(value_parser = KeyParser)]
    key: String,

    /// The setting's new value
    value: String,
}

/// The setting after the change.
#[derive(Serialize, JsonSchema)]
pub struct Report(SettingValue);

impl Capability for Set {
    const NAME: &'static str = "config set";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Let --all look in another folder", "chime config set developerDir ~/src")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        save(&self.key, Some(&self.value), cx)
    }
}

pub(super) fn save(key: &str, value: Option<&str>, cx: &Context) -> Result<Report> {
    let setting = SettingSpec::named(key)?;
    if let Some(backend) = value.filter(|_| setting.key == BACKEND.key) {
        Providers::load(cx.settings)?.find(backend)?;
    }
    cx.settings.save(setting, value, cx.cancel)?;
    let saved = SettingValue::read(setting, cx.settings)?;
    if saved.origin == Origin::Env {
        cx.events.warn(&format!("the file is saved, but {} is set and overrides it", setting.variable));
    }
    Ok(Report(saved))
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let SettingValue { key, value, origin, .. } = &self.0;
        page.line(key.strong() + " = " + value.as_deref().unwrap_or("-") + format!("  ({origin})").faint());
    }
}
