//! The models of each tier, in the order in which they are tried.

use super::{Backend, Models, Tier};
use crate::{
    config::{BACKEND, MODEL, SettingSpec, Settings, TIER_BALANCED, TIER_CHEAP, TIER_STRONG},
    error::{Code, Error, Result},
    sys::env,
};

pub struct Tiers<'a> {
    pub backend: &'a Backend,
    pub settings: &'a Settings,
    /// `--model`, which stands for every tier.
    pub only: Option<&'a str>,
}

impl Tiers<'_> {
    /// Never empty. A tier with no models of its own takes the balanced ones.
    pub fn list(&self, tier: Tier) -> Result<Vec<String>> {
        let written = match (self.only, tier) {
            (Some(model), _) => Some(model.to_owned()),
            (None, Tier::Cheap) => self.setting(&[TIER_CHEAP.spec()])?,
            (None, Tier::Strong) => self.setting(&[TIER_STRONG.spec()])?,
            (None, Tier::Balanced) => self.setting(&[TIER_BALANCED.spec(), MODEL.spec()])?,
        };
        let names =
            |text: String| text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let models: Vec<String> =
            written.map(names).or_else(|| self.backend.provider.tiers.get(&tier).cloned()).unwrap_or_default();
        match tier {
            _ if !models.is_empty() => Ok(models),
            Tier::Balanced => {
                let message = format!("the backend {} has no default model", self.backend.name);
                Err(Error::new(
                    Code::NoModel,
                    message,
                    "name one with --model, in a chat with `/model BACKEND NAME`, or for good with `chime config set model NAME`",
                ))
            }
            _ => self.list(Tier::Balanced),
        }
    }

    /// The provider's own, whatever the settings say.
    pub fn usual(&self, tier: Tier) -> Vec<String> {
        self.backend.provider.tiers.get(&tier).cloned().unwrap_or_default()
    }

    /// The models in the file are those of the login in the file.
    fn setting(&self, settings: &[SettingSpec]) -> Result<Option<String>> {
        let is_another_s = self
            .settings
            .in_file(&BACKEND.spec())?
            .is_some_and(|saved| !saved.eq_ignore_ascii_case(&self.backend.name));
        let is_in_env = settings.iter().any(|setting| env::value(setting.variable).is_some());
        Ok(self.settings.first_text(settings)?.filter(|_| is_in_env || !is_another_s))
    }

    /// Without those that are known to be gone, unless all are.
    pub fn candidates(&self, tier: Tier, models: &Models) -> Result<Vec<String>> {
        let all = self.list(tier)?;
        let left: Vec<String> =
            all.iter().filter(|model| !models.is_gone(&self.backend.name, model)).cloned().collect();
        Ok(if left.is_empty() { all } else { left })
    }
}
