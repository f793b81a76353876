//! Lists the models of each tier, in the order in which they are tried.

use super::{Backend, ModelCatalog, Tier};
use crate::{
    config::{BACKEND, MODEL, SettingSpec, Settings, TIER_BALANCED, TIER_CHEAP, TIER_STRONG},
    error::{Code, Error, Result},
    sys::env,
};

/// The inputs that decide which models a tier has.
pub struct Tiers<'a> {
    pub backend: &'a Backend,
    pub settings: &'a Settings,
    /// The value of `--model`, which overrides every tier.
    pub model_override: Option<&'a str>,
}

impl Tiers<'_> {
    /// Returns the tier's models, from `--model`, the settings or the provider's defaults. A tier that has none falls
    /// back to the balanced tier, so the list is never empty.
    pub fn list(&self, tier: Tier) -> Result<Vec<String>> {
        let configured = match (self.model_override, tier) {
            (Some(model), _) => Some(model.to_owned()),
            (None, Tier::Cheap) => self.configured_models(&[TIER_CHEAP.spec()])?,
            (None, Tier::Strong) => self.configured_models(&[TIER_STRONG.spec()])?,
            (None, Tier::Balanced) => self.configured_models(&[TIER_BALANCED.spec(), MODEL.spec()])?,
        };
        let models: Vec<String> = match configured {
            Some(text) => text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect(),
            None => self.provider_defaults(tier),
        };

        if !models.is_empty() {
            return Ok(models);
        }
        if tier != Tier::Balanced {
            return self.list(Tier::Balanced);
        }
        Err(Error::new(
            Code::NoModel,
            format!("the backend {} has no default model", self.backend.name),
            "name one with --model, in a chat with `/model BACKEND NAME`, or for good with `chime config set model NAME`",
        ))
    }

    /// Returns the provider's default models for the tier, ignoring `--model` and the tier settings.
    pub fn provider_defaults(&self, tier: Tier) -> Vec<String> {
        let provider = &self.backend.provider;
        let replacement = provider.chat_completions_tiers.get(&tier).filter(|_| self.backend.is_openai_stand_in());
        replacement.or(provider.tiers.get(&tier)).cloned().unwrap_or_default()
    }

    /// Reads a comma-separated list of models from `specs`. If `config.json` has a saved login, the models in that file
    /// apply only to that login's backend. Models from the environment apply to any backend.
    fn configured_models(&self, specs: &[SettingSpec]) -> Result<Option<String>> {
        let saved_backend = self.settings.in_file(&BACKEND.spec())?;
        let is_other_backend = saved_backend.is_some_and(|saved| !saved.eq_ignore_ascii_case(&self.backend.name));
        let is_in_env = specs.iter().any(|spec| env::value(spec.variable).is_some());
        let models = self.settings.first_text(specs)?;
        Ok(if is_in_env || !is_other_backend { models } else { None })
    }

    /// Returns the tier's models without those that the backend is known to lack. If it lacks them all, all are
    /// returned, so the list is never empty.
    pub fn candidates(&self, tier: Tier, models: &ModelCatalog) -> Result<Vec<String>> {
        let all = self.list(tier)?;
        let available: Vec<String> = all.iter().filter(|model| !models.is_gone(self.backend, model)).cloned().collect();
        Ok(if available.is_empty() { all } else { available })
    }
}
