//! Finds the model providers that this machine is ready for, and lets the user choose one.

use std::{thread, time::Duration};

use crate::{
    capability::{Context, Menu, MenuItem, Outcome},
    commands::model::login::Login,
    error::Result,
    llm::{Backend, Providers},
    sys::{env, words::count},
};

/// The providers that are always offered, each with what it takes.
const USUAL: [(&str, &str); 6] = [
    ("vertex", "sign in with Google, through gcloud; no key"),
    ("anthropic", "paste a key"),
    ("gemini", "paste a key"),
    ("openai", "paste a key"),
    ("openrouter", "paste a key"),
    ("ollama", "a server on this machine"),
];
const LOCAL_SERVER_TIMEOUT: Duration = Duration::from_millis(500);

struct Offer {
    name: String,
    detail: String,
    is_found: bool,
    /// The models of a local server that is running.
    models: Vec<String>,
}

/// Shows the providers, with those first that were found, and logs in to the one that the user picks. Returns whether
/// they picked one.
pub fn choose(title: &str, cx: &Context) -> Result<bool> {
    let offers = find_offers(cx)?;
    let items = offers.iter().map(|offer| MenuItem::new(&offer.name, &offer.detail));
    let Some(index) = cx.prompt.choose(&Menu::new(title, items), cx.cancel) else { return Ok(false) };
    let Offer { name, models, .. } = &offers[index];

    let mut model = None;
    if !models.is_empty() {
        let menu = Menu::new("Which of its models?", models.iter().map(|model| MenuItem::new(model, "")));
        let Some(index) = cx.prompt.choose(&menu, cx.cancel) else { return Ok(false) };
        model = Some(models[index].clone());
    }
    let report = Login::run_with_backend(name, model, cx)?;
    cx.prompt.show_outcome(&Outcome::of(Ok(report)));
    Ok(true)
}

fn find_offers(cx: &Context) -> Result<Vec<Offer>> {
    let providers = Providers::load(cx.settings)?;
    let others = providers.names().filter(|name| !USUAL.iter().any(|(usual, _)| usual == name));
    let names = USUAL.iter().map(|(name, _)| *name).chain(others);
    let backends: Vec<Backend> = names.filter_map(|name| Backend::choose(Some(name), cx.settings).ok()).collect();

    let mut offers: Vec<Offer> = thread::scope(|scope| {
        let probes: Vec<_> = backends.iter().map(|backend| scope.spawn(|| offer_for(backend, cx))).collect();
        probes.into_iter().filter_map(|probe| probe.join().ok()?).collect()
    });
    // That gcloud is installed says less than a key or a running server does.
    offers.sort_by_key(|offer| (!offer.is_found, offer.is_found && offer.name == "vertex"));
    Ok(offers)
}

/// Returns the offer of a backend that was found, or that is always offered.
fn offer_for(backend: &Backend, cx: &Context) -> Option<Offer> {
    let models = backend.local_models(cx.control(LOCAL_SERVER_TIMEOUT));
    let found = match (&models, backend.key_variable()) {
        (Some(models), _) => Some(format!("found: it is running, with {}", count(models.len(), "model"))),
        (None, Some(variable)) => Some(format!("found: {variable} is set")),
        _ if backend.uses_gcloud() => {
            env::find_on_path("gcloud").next().map(|_| "found: gcloud is installed".to_owned())
        }
        _ => None,
    };
    let usual = USUAL.iter().find(|(name, _)| *name == backend.name).map(|(_, detail)| (*detail).to_owned());
    let is_found = found.is_some();
    Some(Offer { name: backend.name.clone(), detail: found.or(usual)?, is_found, models: models.unwrap_or_default() })
}
