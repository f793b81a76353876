//! `chime health`: checks whether each project's site is up.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

use crate::{
    capability::{Action, Capability, ChosenBy, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    config::HEALTH_TIMEOUT,
    error::{Code, Error, Result},
    fleet::{
        health::{self, Cause, ProbeOptions, ProbeResult},
        rows::{self, Row},
        selection::{self, ProjectArgs},
    },
    project::{DeclaredBy, Project},
    sys::{clock::parse_duration, http, redact, shell::quote, words::abbreviated_list},
};

/// Check whether each project's site is up
///
/// Sends a GET to each `deployedUrl` in parallel, and expects a 2xx after redirects. Exits 1 if a site is down.
#[derive(clap::Args)]
pub struct Health {
    /// Check this URL, which needs no project; repeatable
    #[arg(long, value_hint = clap::ValueHint::Url)]
    url: Vec<String>,

    /// The status that means up, instead of any 2xx
    #[arg(long, value_name = "CODE", value_parser = clap::value_parser!(u16).range(100..=599))]
    expect: Option<u16>,

    /// Time limit for a site to answer, with redirects [default: 8s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// Retry until each site is up, for at most this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    wait: Option<Duration>,

    #[command(flatten)]
    project_args: ProjectArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// One row for each project and each --url. The row of a --url has the URL as its name, and an empty path.
    projects: Vec<Row<Site>>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Site {
    /// The site's URL, without credentials. Null for a project that has no URL.
    url: Option<String>,
    /// Whether the site is up. Null if the project was skipped.
    up: Option<bool>,
    /// Whether the project was skipped because it has no `deployedUrl`.
    skipped: bool,
    /// The HTTP status. Null if no response arrived.
    http_code: Option<u16>,
    latency_ms: Option<u64>,
    /// The URL after any redirects.
    final_url: Option<String>,
    cause: Option<Cause>,
    /// A description of why the site is down.
    detail: Option<String>,
    /// The number of attempts, which exceeds 1 only with --wait.
    attempts: usize,
}

impl Capability for Health {
    const NAME: &'static str = "health";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front().open_world();
    const PEOPLE_ONLY: &'static [&'static str] = &["url"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Check every project's site", "chime health --all"),
        ("Make a deploy script wait until the site is up", "chime health --url https://example.com/healthz --wait 2m"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let timeout = self.timeout.map_or_else(|| cx.settings.get(&HEALTH_TIMEOUT), Ok)?;
        let targets = self.targets(cx)?;

        let mut names = Vec::new();
        let mut urls = Vec::new();
        for (row, url) in rows::successful(&targets) {
            if let Some(url) = url {
                names.push(row.name.as_str());
                urls.push(url.clone());
            }
        }
        cx.events.start_items(urls.len());
        let options = ProbeOptions { expected_status: self.expect, timeout, wait: self.wait };
        let results = health::probe_all(&urls, options, cx.cancel, |index| cx.events.finish_item(names[index]))?;

        // The results are in the order of the targets that have a URL.
        let mut sites = urls.iter().zip(results).map(|(url, result)| Site::new(url, result));
        let mut projects = Vec::new();
        for Row { name, path, data: url, error, .. } in targets {
            let site = match url {
                Some(Some(_)) => sites.next(),
                Some(None) => Some(Site { skipped: true, ..Site::default() }),
                None => None,
            };
            projects.push(Row { name, path, peer: None, data: site, error });
        }
        Ok(Report { projects })
    }
}

impl Health {
    /// Returns a row for each chosen project and each `--url`. A project without a `deployedUrl` has `None`.
    fn targets(&self, cx: &Context) -> Result<Vec<Row<Option<Url>>>> {
        let mut targets = Vec::new();
        if self.url.is_empty() || !self.project_args.is_empty() {
            let selected = selection::select(&self.project_args.request(), cx)?.projects;
            targets.extend(selected.iter().map(|project| Row::new(project, declared_url(project, cx))));
        }
        for text in &self.url {
            let url = parse_url(text, Code::Usage, "--url")?;
            targets.push(Row::named(redact::urls(text), String::new(), Ok(Some(url))));
        }
        Ok(targets)
    }
}

/// Returns the project's `deployedUrl`, after checking that the caller may send a request to it.
fn declared_url(project: &Project, cx: &Context) -> Result<Option<Url>> {
    let Some((text, declared_by)) = project.deployed_url(cx.events)? else { return Ok(None) };
    let url = parse_url(&text, Code::BadRow, "deployedUrl")?;

    let chosen_by = if declared_by == DeclaredBy::Registry { ChosenBy::User } else { ChosenBy::Repository };
    let description = format!("send a GET to {}", redact::urls(url.as_str()));
    cx.authorize(Action::Reach(chosen_by), &description, &format!("chime health {}", quote(&project.path)))?;
    Ok(Some(url))
}

/// Parses a URL. `origin` names the flag or key that it came from, for the error message.
fn parse_url(text: &str, code: Code, origin: &str) -> Result<Url> {
    http::parse_url(text).map_err(|reason| {
        // Redaction finds a password only after a scheme. Without one, everything up to the last `@` is dropped.
        let shown = redact::urls(if text.contains("://") { text } else { text.rsplit('@').next().unwrap_or(text) });
        let message = format!("{origin} `{shown}` is no web address: {reason}");
        Error::new(code, message, "write it like https://example.com/healthz")
    })
}

impl Site {
    fn new(url: &Url, result: ProbeResult) -> Self {
        let (cause, detail) = result.failure.unzip();
        Self {
            url: Some(redact::urls(url.as_str())),
            up: Some(cause.is_none()),
            skipped: false,
            http_code: result.http_code,
            latency_ms: Some(result.latency_ms),
            final_url: Some(redact::urls(result.final_url.as_str())),
            cause,
            detail,
            attempts: result.attempts,
        }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let sites = || rows::successful(&self.projects).map(|(_, site)| site);
        let if_complete = if self.projects.is_empty() || sites().any(|site| !site.skipped) {
            rows::pass_or_fail(self.projects.len(), sites().all(|site| site.up != Some(false)))
        } else {
            let hint = "set it in the registry or in .chime.json, or give --url";
            rows::nothing_to_check("no project has a `deployedUrl`", hint)
        };
        rows::verdict(&self.projects, if_complete)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            rows::show_no_projects(page);
        }
        let (skipped, checked): (Vec<_>, Vec<_>) = rows::successful(&self.projects).partition(|(_, site)| site.skipped);

        let cells = checked.iter().map(|(row, site)| {
            [
                if row.path.is_empty() { "-".faint() } else { row.name.strong() },
                site.cause.map_or("up".good(), |cause| format!("down: {cause}").bad()),
                site.http_code.map_or("-".to_owned(), |code| code.to_string()).plain(),
                format!("{} ms", site.latency_ms.unwrap_or(0)).plain(),
                site.url.as_deref().unwrap_or_default().plain(),
            ]
        });
        page.table(["PROJECT", "STATE", "CODE", "LATENCY", "URL"], cells);

        page.gap_if(checked.iter().any(|(_, site)| site.detail.is_some()));
        for (row, site) in &checked {
            if let Some(detail) = &site.detail {
                page.paragraph(&format!("{}: {detail}", row.name));
            }
        }

        if !skipped.is_empty() {
            let names: Vec<&str> = skipped.iter().map(|(row, _)| row.name.as_str()).collect();
            page.gap();
            page.paragraph(&format!("Skipped, with no deployedUrl: {}", abbreviated_list(&names)));
        }
        rows::show_errors(page, &self.projects);
    }
}
