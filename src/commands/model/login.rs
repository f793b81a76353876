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

/// Sign in with Google through gcloud, or pin another backend
///
/// For Google no key is stored: gcloud keeps the credential, and opens the browser if it has none that works. For a
/// backend that lacks its key, a terminal asks for it and saves it in ~/.chime/env. A saved login beats a stray key.
#[derive(clap::Args)]
pub struct Login {
    /// Such as anthropic, gemini, openai, openrouter or ollama
    #[arg(default_value = "vertex")]
    backend: String,

    /// The Google Cloud project [default: the one that gcloud uses]
    #[arg(long, value_name = "ID")]
    project: Option<String>,

    /// The Google Cloud location [default: us-central1]
    #[arg(long, value_name = "NAME")]
    location: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    backend: String,
    /// Null for any backend but vertex.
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
        let is_change = cx.settings.in_file(&BACKEND.spec())?.is_some_and(|saved| saved != backend.name);
        let earlier_model = cx.settings.in_file(&MODEL.spec())?;
        let report =
            if backend.is_google_sign_in() { self.with_google(&backend, cx)? } else { self.with_key(&backend, cx)? };
        cx.settings.save(&BACKEND.spec(), Some(&backend.name), cx.cancel)?;
        if is_change && earlier_model == cx.settings.in_file(&MODEL.spec())? {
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
    pub fn to(backend: &str, cx: &Context) -> Result<Report> {
        Self { backend: backend.to_owned(), project: None, location: None }.run(cx)
    }

    fn with_google(self, backend: &Backend, cx: &Context) -> Result<Report> {
        let work = cx.control(Duration::MAX);
        let location = self.location.or(cx.settings.get(&VERTEX_LOCATION)?).unwrap_or_default();
        gcloud::require_plain(&location, "location")?;
        let opened_browser = gcloud::sign_in(work)?;
        let mut projects =
            self.project.map_or_else(|| gcloud::projects(cx.settings, work), |project| Ok(vec![project]))?;
        let question = format!("Which Google Cloud project pays? You have: {}\nIts id: ", projects.join(", "));
        let project = if projects.len() == 1 { projects.pop() } else { answer(&question, false, cx) };
        let project = project.ok_or_else(|| {
            let known = if projects.is_empty() { "none".to_owned() } else { words::some_of(&projects) };
            Error::new(
                Code::NoCredential,
                format!("Vertex needs one Google Cloud project, and gcloud lists {known}"),
                "run `chime login --project ID`",
            )
        })?;
        gcloud::require_plain(&project, "project")?;
        cx.settings.save(&VERTEX_PROJECT.spec(), Some(&project), cx.cancel)?;
        cx.settings.save(&VERTEX_LOCATION.spec(), Some(&location), cx.cancel)?;
        Ok(Report { backend: backend.name.clone(), project: Some(project), location: Some(location), opened_browser })
    }

    fn with_key(self, backend: &Backend, cx: &Context) -> Result<Report> {
        if self.project.is_some() || self.location.is_some() {
            return Err(Error::new(Code::Usage, "--project and --location are for vertex only", "leave them out"));
        }
        if let Some(variable) = backend.missing_key() {
            let key = answer(&format!("Paste your {variable}. It is not shown, and goes to ~/.chime/env: "), true, cx);
            match key.filter(|key| key.bytes().all(|byte| byte.is_ascii_graphic())) {
                Some(key) => Keys::save(cx.settings, variable, &key, cx.cancel)?,
                None => cx.cancel.check().map(|()| {
                    cx.events.warn(&format!("{} has no key yet; set {variable}, here or in ~/.chime/env", backend.name))
                })?,
            }
        }
        if let Err(error) = (Tiers { backend, settings: cx.settings, only: None }).list(Tier::Balanced) {
            match answer(&format!("Which of {}'s models? ", backend.name), false, cx) {
                Some(model) => cx.settings.save(&MODEL.spec(), Some(&model), cx.cancel)?,
                None => cx.events.warn(&format!("{error}; {}", error.hint)),
            }
        }
        Ok(Report { backend: backend.name.clone(), project: None, location: None, opened_browser: false })
    }
}

fn answer(question: &str, is_secret: bool, cx: &Context) -> Option<String> {
    cx.prompt.ask(question, is_secret, cx.cancel).filter(|answer| !answer.is_empty())
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.line(format!("chime now uses {}", self.backend).strong() + "; `chime ping` tries it".faint());
        page.fields([("project", self.project.clone()), ("location", self.location.clone())]);
    }
}
