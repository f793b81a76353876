//! The models of each tier, in the order in which they are tried.

use super::{Backend, Models, Tier};
use crate::{
    config::{MODEL, Settings, TIER_BALANCED, TIER_CHEAP, TIER_STRONG},
    error::{Code, Error, Result},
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
            (None, Tier::Cheap) => self.settings.text(&TIER_CHEAP)?,
            (None, Tier::Strong) => self.settings.text(&TIER_STRONG)?,
            (None, Tier::Balanced) => self.settings.first_text(&[&TIER_BALANCED, &MODEL])?,
        };
        let names =
            |text: String| text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let models: Vec<String> =
            written.map(names).or_else(|| self.backend.provider.tiers.get(&tier).cloned()).unwrap_or_default();
        match tier {
            _ if !models.is_empty() => Ok(models),
            Tier::Balanced => {
                let message = format!("the backend {} has no default model", self.backend.name);
                Err(Error::new(Code::NoModel, message, "name one with --model, or with `chime config set model NAME`"))
            }
            _ => self.list(Tier::Balanced),
        }
    }

    /// Without those that are known to be gone, unless all are.
    pub fn candidates(&self, tier: Tier, models: &Models) -> Result<Vec<String>> {
        let all = self.list(tier)?;
        let left: Vec<String> =
            all.iter().filter(|model| !models.is_gone(&self.backend.name, model)).cloned().collect();
        Ok(if left.is_empty() { all } else { left })
    }
}
