//! Moves a retry to another vendor's model, among the backends that the user has listed for that.

use std::time::Duration;

use crate::{
    agent::ModelFlags,
    capability::Context,
    config::RETRY_BACKENDS,
    error::{Code, Error, Result},
    llm::{Backend, Tier, Tiers, vendor_of},
    unattended::tasks::attempt::AttemptHistory,
};

const READY_TIMEOUT: Duration = Duration::from_secs(60);

/// Points `flags` at the first listed backend whose vendor has not failed this task, if a model has failed it.
pub fn choose(flags: &mut ModelFlags, tier: Tier, earlier: &AttemptHistory, cx: &Context) -> Result<()> {
    let failed: Vec<String> = earlier
        .failures()
        .filter_map(|attempt| {
            Some(vendor_of(attempt.backend.as_deref().unwrap_or_default(), attempt.model.as_deref()?))
        })
        .collect();
    if failed.is_empty() {
        return Ok(());
    }
    for written in cx.settings.get(&RETRY_BACKENDS)? {
        match find_models(&written, tier, cx) {
            Ok((backend, models)) if !failed.contains(&vendor_of(&backend, &models[0])) => {
                *flags = flags.with_models(backend, &models);
                break;
            }
            Ok(_) => {}
            Err(error) => cx.events.warn(&format!("`{written}` of {} is passed over: {error}", RETRY_BACKENDS.key)),
        }
    }
    cx.cancel.check()
}

/// Returns the backend that `written` names, and at least one model. A model that is set in a variable is meant for the
/// user's main backend, so this takes the provider's defaults.
fn find_models(written: &str, tier: Tier, cx: &Context) -> Result<(String, Vec<String>)> {
    let (name, model) = written.split_once(':').map_or((written, None), |(name, model)| (name, Some(model)));
    let backend = Backend::choose(Some(name), cx.settings)?;
    backend.require_ready(cx.settings, cx.control(READY_TIMEOUT))?;
    let defaults = Tiers { backend: &backend, settings: cx.settings, model_override: None }.provider_defaults(tier);
    let models = model.map_or(defaults, |model| vec![model.to_owned()]);
    if models.is_empty() {
        return Err(Error::new(Code::NoModel, "it has no default model", "write it as BACKEND:MODEL"));
    }
    Ok((backend.name, models))
}
