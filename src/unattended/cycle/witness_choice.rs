//! Chooses the witnesses of an attempt: other models on this machine, or those of peers.

use std::time::Duration;

use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::Context,
    config::{WITNESS_MODELS, WITNESSES},
    error::{Code, Error, Result},
    llm::{self, Backend, Tier, Tiers},
    mcp::client::{ServerHandle, peer},
    sys::words::{self, count},
};

const BACKEND_READY_TIMEOUT: Duration = Duration::from_secs(60);

/// A reviewer that has been chosen for an attempt.
pub enum Witness {
    Model {
        backend: String,
        /// The models to try, in order. They exclude the first model of the author and of each earlier witness.
        models: Vec<String>,
    },
    /// The model of the peer with this name.
    Peer(String),
}

/// A possible witness, whose models have not been looked up yet.
enum Candidate {
    Model {
        backend: String,
        /// The model that the user named, if any. Otherwise `tier` decides.
        model: Option<String>,
        tier: Tier,
    },
    Peer(String),
}

/// Compares model names without their provider prefix and punctuation, so that `anthropic/claude-opus-5.5` equals
/// `claude-opus-5-5`.
pub fn is_same_model(left: &str, right: &str) -> bool {
    let normalise = |name: &str| words::split(&llm::normalise_model_name(name)).collect::<Vec<_>>();
    normalise(left) == normalise(right)
}

/// Chooses as many witnesses as the settings ask for, each with a different model from the author's and from each
/// other's. Fails if there are too few.
pub fn choose(author_flags: &ModelFlags, at_least: usize, cx: &Context) -> Result<Vec<Witness>> {
    let wanted = cx.settings.get(&WITNESSES)?.max(at_least);
    let (witnesses, author_model) = find(author_flags, wanted, true, cx)?;
    if witnesses.len() < at_least {
        let message =
            format!("at this level of trust a task needs a witness, and chime knows no model besides {author_model}");
        return Err(Error::new(Code::NoModel, message, format!("name one in {}", WITNESS_MODELS.variable)));
    }
    if witnesses.len() < wanted {
        let found = count(witnesses.len(), "model");
        let message = format!("{} is {wanted}, and chime knows {found} besides {author_model}", WITNESSES.variable);
        let hint = format!("name some in {}, or set {}=0", WITNESS_MODELS.variable, WITNESSES.variable);
        return Err(Error::new(Code::NoModel, message, hint));
    }
    Ok(witnesses)
}

/// Returns flags for a model on this machine other than the author's, chosen as a witness is.
pub fn other_model(author_flags: &ModelFlags, cx: &Context) -> Result<ModelFlags> {
    let (mut found, author_model) = find(author_flags, 1, false, cx)?;
    let Some(Witness::Model { backend, models }) = found.pop() else {
        let message = format!("that takes a second model, and chime knows none besides {author_model}");
        return Err(Error::new(Code::NoModel, message, format!("name one in {}", WITNESS_MODELS.variable)));
    };
    Ok(author_flags.with_models(backend, &models))
}

/// Returns up to `wanted` witnesses, and the author's model.
fn find(author_flags: &ModelFlags, wanted: usize, allows_peers: bool, cx: &Context) -> Result<(Vec<Witness>, String)> {
    let settings = cx.settings;
    let setup = ModelSetup::resolve_for_coding(author_flags.clone(), cx)?;
    let mut taken = vec![setup.unrouted_candidates(settings)?.remove(0)];
    let mut witnesses = Vec::new();
    for candidate in candidates(&setup.backend.name, allows_peers, cx)? {
        let (name, model, tier) = match candidate {
            _ if witnesses.len() == wanted => break,
            Candidate::Model { backend, model, tier } => (backend, model, tier),
            Candidate::Peer(name) => {
                ServerHandle::open_for_questions(&name, &cx.as_tool())?.require_shared_model()?;
                witnesses.push(Witness::Peer(name));
                continue;
            }
        };
        let backend = Backend::choose(Some(&name), settings)?;
        let tiers = Tiers { backend: &backend, settings, model_override: model.as_deref() };
        // A model that is set in a variable is meant for the author's provider, so other providers use their defaults.
        let mut models = if name == setup.backend.name || model.is_some() {
            tiers.candidates(tier, &setup.models).unwrap_or_default()
        } else {
            tiers.provider_defaults(tier)
        };

        let is_taken = |model: &String| taken.iter().any(|other| is_same_model(model, other));
        if models.first().is_none_or(is_taken) {
            continue;
        }
        backend.require_ready(settings, cx.control(BACKEND_READY_TIMEOUT))?;
        models.retain(|model| !is_taken(model));
        taken.push(models[0].clone());
        witnesses.push(Witness::Model { backend: name, models });
    }
    Ok((witnesses, taken.swap_remove(0)))
}

/// Lists the possible witnesses, best first. If the user has named models, only those are listed. Otherwise the other
/// providers come before the author's, and each of them supplies one model before any supplies a second.
fn candidates(author_backend: &str, allows_peers: bool, cx: &Context) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for name in cx.settings.get(&WITNESS_MODELS)? {
        if let Some(peer) = peer::name_in(&name) {
            candidates.extend(allows_peers.then(|| Candidate::Peer(peer.to_owned())));
            continue;
        }
        let (backend, model) = Backend::parse_backend_and_model(&name, Some(author_backend), cx.settings)?;
        candidates.push(Candidate::Model { backend, model, tier: Tier::Balanced });
    }
    if !candidates.is_empty() {
        return Ok(candidates);
    }

    let mut other_backends = Backend::ready_names(cx.settings)?;
    other_backends.retain(|backend| backend != author_backend);
    for backends in [other_backends, vec![author_backend.to_owned()]] {
        for tier in [Tier::Balanced, Tier::Strong, Tier::Cheap] {
            candidates.extend(backends.iter().map(|backend| Candidate::Model {
                backend: backend.clone(),
                model: None,
                tier,
            }));
        }
    }
    Ok(candidates)
}
