//! `chime login`: saves the backend to use, after signing in to Google or asking for a key.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    config::{BACKEND, Keys, MODEL, Origin, VERTEX_LOCATION, VERTEX_PROJECT},
    error::{Code, Error, Result},
    llm::{Backend, Tier, Tiers, gcloud},
    sys::words,
};

/// Sign in to Google through gcloud, or choose another backend as the default
///
/// For Google, chime stores no key: gcloud keeps the credential, and opens the browser if it has none that works. If
/// another backend's key is missing, chime asks for it on the terminal and saves it in ~/.chime/env. A saved login
/// takes priority over a key that is set for another backend.
#[derive(clap::Args)]
pub struct Login {
    /// The backend to use, such as anthropic, gemini, openai, openrouter or ollama
    #[arg(default_value = "vertex")]
    backend: String,

    /// The Google Cloud project [default: the one that gcloud uses]
    #[arg(long, value_name = "ID")]
    project: Option<String>,

    /// The Google Cloud location [default: GOOGLE_CLOUD_LOCATION, or else global]
    #[arg(long, value_name = "NAME")]
    location: Option<String>,

    /// The model that the user has picked from those of a local server.
    #[arg(skip)]
    model: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    backend: String,
    /// The Google Cloud project. Null unless the backend is vertex.
    project: Option<String>,
    location: Option<String>,
    opened_browser: bool,
}

impl Capability for Login {
    const NAME: &'static str = "login";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Use Gemini on Vertex AI, with no key", "chime login"), ("Always use Anthropic", "chime login anthropic")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let backend = Backend::choose(Some(&self.backend), cx.settings)?;
        let changes_backend = cx.settings.in_file(&BACKEND.spec())?.is_some_and(|saved| saved != backend.name);
        let earlier_model = cx.settings.in_file(&MODEL.spec())?.filter(|_| self.model.is_none());

        let report = if backend.uses_gcloud() {
            self.sign_in_to_google(&backend, cx)?
        } else {
            self.set_up_key_and_model(&backend, cx)?
        };
        cx.settings.save(&BACKEND.spec(), Some(&backend.name), cx.cancel)?;

        // A model that was saved for the old backend is forgotten, unless the user has just chosen a different one.
        if changes_backend && earlier_model == cx.settings.in_file(&MODEL.spec())? {
            super::logout::forget_model(cx)?;
        }
        if let (Some(other), Origin::Env) = cx.settings.lookup(&BACKEND.spec())?
            && other != backend.name
        {
            cx.events.warn(&format!("CHIME_BACKEND is `{other}`, which overrides this login"));
        }
        Ok(report)
    }
}

impl Login {
    /// Runs `chime login BACKEND` with no other options, and saves `model` with it.
    pub fn run_with_backend(backend: &str, model: Option<String>, cx: &Context) -> Result<Report> {
        Self { backend: backend.to_owned(), project: None, location: None, model }.run(cx)
    }

    /// Signs in through gcloud, and saves the Google Cloud project and location.
    fn sign_in_to_google(self, backend: &Backend, cx: &Context) -> Result<Report> {
        let control = cx.control(Duration::MAX);
        let location = self.location.map_or_else(|| gcloud::configured_location(cx.settings), Ok)?;
        gcloud::validate_location(&location)?;

        cx.events.inform("asking gcloud for a credential");
        let mut signed_in = Ok(false);
        cx.prompt.lend_terminal(&mut || signed_in = gcloud::sign_in(control));
        let opened_browser = signed_in?;
        let project = match self.project {
            Some(project) => project,
            None => choose_project(gcloud::candidate_projects(cx.settings, control)?, cx)?,
        };
        gcloud::validate_project(&project)?;

        cx.settings.save(&VERTEX_PROJECT.spec(), Some(&project), cx.cancel)?;
        cx.settings.save(&VERTEX_LOCATION.spec(), Some(&location), cx.cancel)?;
        Ok(Report { backend: backend.name.clone(), project: Some(project), location: Some(location), opened_browser })
    }

    /// Asks for the backend's key if it is missing, and for a model if the backend has no default.
    fn set_up_key_and_model(self, backend: &Backend, cx: &Context) -> Result<Report> {
        if self.project.is_some() || self.location.is_some() {
            return Err(Error::new(Code::Usage, "--project and --location are for vertex only", "leave them out"));
        }

        if let Some(variable) = backend.missing_key_variable()
            && !ask_for_key(variable, cx)?
        {
            cx.events.warn(&format!("{} has no key yet; set {variable}, here or in ~/.chime/env", backend.name));
        }

        if let Some(variable) = backend.key_variable()
            && !Keys::load(cx.settings)?.names().any(|name| *name == variable)
        {
            cx.events.inform(&format!("{variable} is only in this shell; a scheduled run needs it in ~/.chime/env"));
        }

        if let Some(model) = &self.model {
            cx.settings.save(&MODEL.spec(), Some(model), cx.cancel)?;
        }
        let tiers = Tiers { backend, settings: cx.settings, model_override: None };
        if let Err(error) = tiers.list(Tier::Balanced) {
            match ask(&format!("Which of {}'s models? ", backend.name), false, cx) {
                Some(model) => cx.settings.save(&MODEL.spec(), Some(&model), cx.cancel)?,
                None => cx.events.warn(&format!("{error}; {}", error.hint)),
            }
        }
        Ok(Report { backend: backend.name.clone(), project: None, location: None, opened_browser: false })
    }
}

/// Asks for a key, which is not shown, and saves it owner-only. Returns whether the user gave one.
pub fn ask_for_key(variable: &str, cx: &Context) -> Result<bool> {
    let question = format!("Paste your {variable}. It is not shown, and goes to ~/.chime/env: ");
    let key = ask(&question, true, cx).filter(|key| key.bytes().all(|byte| byte.is_ascii_graphic()));
    cx.cancel.check()?;
    key.map(|key| Keys::save(cx.settings, variable, &key, cx.cancel)).transpose().map(|saved| saved.is_some())
}

/// Returns the only project in `projects`, or else asks the user to name one.
fn choose_project(mut projects: Vec<String>, cx: &Context) -> Result<String> {
    if projects.len() == 1 {
        return Ok(projects.remove(0));
    }
    let question = format!("Which Google Cloud project pays? You have: {}\nIts id: ", projects.join(", "));
    if let Some(project) = ask(&question, false, cx) {
        return Ok(project);
    }

    let known = if projects.is_empty() { "none".to_owned() } else { words::abbreviated_list(&projects) };
    Err(Error::new(
        Code::NoCredential,
        format!("Vertex needs one Google Cloud project, and gcloud lists {known}"),
        "run `chime login --project ID`",
    ))
}

/// Asks the user a question. Returns `None` if there is no answer or it is empty.
pub fn ask(question: &str, is_secret: bool, cx: &Context) -> Option<String> {
    cx.prompt.ask(question, is_secret, cx.cancel).filter(|answer| !answer.is_empty())
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(format!("chime now uses {}", self.backend).strong() + "; `chime ping` tries it".faint());
        page.fields([("project", self.project.clone()), ("location", self.location.clone())]);
    }
}
