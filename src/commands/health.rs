use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

use crate::{
    capability::{Action, Capability, ChosenBy, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    config::HEALTH_TIMEOUT,
    error::{Code, Error, Result},
    fleet::{
        health::{self, Answer, Cause, ProbeOptions},
        rows::{self, Row},
        selection::{self, ProjectArgs},
    },
    project::{DeclaredBy, Project},
    sys::{clock::parse_duration, http, redact, shell::quote},
};

/// Ask whether each project's site is up, all at once
///
/// It sends a GET to each `deployedUrl`. Up is a final 2xx after redirects. Exit 1 if any is down.
#[derive(clap::Args)]
pub struct Health {
    /// Ask this address, with no project needed; repeatable
    #[arg(long, value_hint = clap::ValueHint::Url)]
    url: Vec<String>,

    /// The status that means up, instead of any 2xx
    #[arg(long, value_name = "CODE", value_parser = clap::value_parser!(u16).range(100..=599))]
    expect: Option<u16>,

    /// How long a site may take to answer, redirects included [default: 8s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,

    /// Keep asking until each is up, for at most this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    wait: Option<Duration>,

    #[command(flatten)]
    choice: ProjectArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// A row for --url is named after the address, and its path is empty.
    projects: Vec<Row<Site>>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Site {
    /// Without credentials. Null for a project that has none.
    url: Option<String>,
    /// Null when skipped.
    up: Option<bool>,
    /// The project has no `deployedUrl`.
    skipped: bool,
    /// Null when no answer came.
    http_code: Option<u16>,
    latency_ms: Option<u64>,
    /// Where redirects led.
    final_url: Option<String>,
    cause: Option<Cause>,
    /// The cause in words.
    detail: Option<String>,
    /// More than one only with --wait.
    attempts: usize,
}

impl Capability for Health {
    const NAME: &'static str = "health";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::up_front().open_world();
    const PEOPLE_ONLY: &'static [&'static str] = &["url"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Is everything up?", "chime health --all"),
        ("Hold a deploy script until the site answers", "chime health --url https://example.com/healthz --wait 2m"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let timeout = self.timeout.map_or_else(|| cx.settings.get(&HEALTH_TIMEOUT), Ok)?;
        let mut targets = Vec::new();
        if self.url.is_empty() || !self.choice.is_empty() {
            let chosen = selection::select(&self.choice.request(), cx)?.projects;
            targets.extend(chosen.iter().map(|project| Row::new(project, declared_url(project, cx))));
        }
        for text in &self.url {
            let url = parse(text, Code::Usage, "--url")?;
            targets.push(Row {
                name: redact::urls(text),
                path: String::new(),
                peer: None,
                found: Some(Some(url)),
                error: None,
            });
        }
        let (names, urls): (Vec<&str>, Vec<Url>) =
            rows::found(&targets).filter_map(|(row, url)| Some((row.name.as_str(), url.clone()?))).unzip();
        cx.events.start(urls.len());
        let terms = ProbeOptions { expect: self.expect, timeout, wait: self.wait };
        let mut answers = health::probe_all(&urls, terms, cx.cancel, |at| cx.events.advance(names[at]))?.into_iter();
        let mut site = |url: Option<Url>| match url.and_then(|url| Some((url, answers.next()?))) {
            Some((url, answer)) => Site::new(&url, answer),
            None => Site { skipped: true, ..Site::default() },
        };
        let projects = targets.into_iter().map(|row| Row {
            found: row.found.map(&mut site),
            name: row.name,
            path: row.path,
            peer: None,
            error: row.error,
        });
        Ok(Report { projects: projects.collect() })
    }
}

fn declared_url(project: &Project, cx: &Context) -> Result<Option<Url>> {
    let Some((text, declarer)) = project.deployed_url(cx.events)? else { return Ok(None) };
    let url = parse(&text, Code::BadRow, "deployedUrl")?;
    let voucher = if declarer == DeclaredBy::Registry { ChosenBy::Person } else { ChosenBy::Repository };
    let plan = format!("send a GET to {}", redact::urls(url.as_str()));
    cx.authorize(Action::Reach(voucher), &plan, &format!("chime health {}", quote(&project.path)))?;
    Ok(Some(url))
}

fn parse(text: &str, code: Code, place: &str) -> Result<Url> {
    http::parse_url(text).map_err(|why| {
        // Without a scheme, nothing marks where a password would be.
        let shown = redact::urls(if text.contains("://") { text } else { text.rsplit('@').next().unwrap_or(text) });
        Error::new(
            code,
            format!("{place} `{shown}` is no web address: {why}"),
            "write it like https://example.com/healthz",
        )
    })
}

impl Site {
    fn new(url: &Url, answer: Answer) -> Self {
        let (cause, detail) = answer.down.unzip();
        Self {
            url: Some(redact::urls(url.as_str())),
            up: Some(cause.is_none()),
            skipped: false,
            http_code: answer.http_code,
            latency_ms: Some(answer.latency_ms),
            final_url: Some(redact::urls(answer.final_url.as_str())),
            cause,
            detail,
            attempts: answer.attempts,
        }
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        let sites = || rows::found(&self.projects).map(|(_, site)| site);
        let answer = if self.projects.is_empty() || sites().any(|site| !site.skipped) {
            rows::gate(self.projects.len(), sites().all(|site| site.up != Some(false)))
        } else {
            rows::nothing_to_check(
                "no project has a `deployedUrl`",
                "set it in the registry or in .chime.json, or give --url",
            )
        };
        rows::verdict(&self.projects, answer)
    }

    fn text(&self, page: &mut Page) {
        if self.projects.is_empty() {
            rows::show_none(page);
        }
        let asked = || rows::found(&self.projects).filter(|(_, site)| !site.skipped);
        let cells = asked().map(|(row, site)| {
            [
                if row.path.is_empty() { "-".faint() } else { row.name.strong() },
                site.cause.map_or("up".good(), |cause| format!("down: {cause}").bad()),
                site.http_code.map_or("-".to_owned(), |code| code.to_string()).plain(),
                format!("{} ms", site.latency_ms.unwrap_or(0)).plain(),
                site.url.as_deref().unwrap_or_default().plain(),
            ]
        });
        page.table(["PROJECT", "STATE", "CODE", "LATENCY", "URL"], cells);
        page.gap_if(asked().any(|(_, site)| site.detail.is_some()));
        for (row, detail) in asked().filter_map(|(row, site)| Some((row, site.detail.as_ref()?))) {
            page.paragraph(&format!("{}: {detail}", row.name));
        }
        let skipped: Vec<&str> =
            rows::found(&self.projects).filter(|(_, site)| site.skipped).map(|(row, _)| row.name.as_str()).collect();
        if !skipped.is_empty() {
            page.gap();
            page.paragraph(&format!("Skipped, with no deployedUrl: {}", crate::sys::words::some_of(&skipped)));
        }
        rows::show_errors(page, &self.projects);
    }
}
