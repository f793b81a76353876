use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, ToolPolicy},
    config::WEB_TIMEOUT,
    error::{Code, Error, Result},
    search::web::{self, Document, Guard, LastPage, convert::Format, guard::ForModel},
    sys::{clock, http, redact, words},
};

/// Read a web page as Markdown, or a PDF as text, about 24 KB at a time
#[derive(clap::Args)]
pub struct Fetch {
    /// The address
    url: String,

    /// Which part of a long text, from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    page: u32,

    /// All of the text
    #[arg(long, conflicts_with = "page")]
    whole: bool,

    /// How long it may take, redirects included [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    timeout: Option<Duration>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    url: String,
    /// Where redirects led.
    final_url: String,
    http_code: u16,
    /// What it was. HTML becomes Markdown.
    format: Format,
    title: Option<String>,
    page: usize,
    pages: usize,
    /// Where to go on, if the text does.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_page: Option<usize>,
    text: String,
}

impl Capability for Fetch {
    const NAME: &'static str = "web fetch";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().open_world();
    const PEOPLE_ONLY: &'static [&'static str] = &["whole"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Read a page", "chime web fetch https://semver.org"),
        ("Save all of a PDF's text", "chime web fetch https://example.com/paper.pdf --whole > paper.txt"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let url = address(&self.url)?;
        let document = self.document(&url, cx)?;
        let (text, page) = (&document.converted.text, self.page as usize);
        let pages = if self.whole { vec![text.as_str()] } else { web::pages(text) };
        let past = || {
            Error::new(
                Code::Usage,
                format!("the text has only {}", words::count(pages.len(), "page")),
                "give a lower --page",
            )
        };
        Ok(Report {
            text: (*pages.get(page - 1).ok_or_else(past)?).to_owned(),
            url: redact::urls(url.as_str()),
            final_url: redact::urls(document.url.as_str()),
            http_code: document.status,
            format: document.format,
            title: document.converted.title.as_ref().map(|title| words::shortened(title, 300)),
            page,
            pages: pages.len(),
            next_page: (page < pages.len()).then_some(page + 1),
        })
    }
}

impl Fetch {
    fn document(&self, url: &Url, cx: &Context) -> Result<Document> {
        let guard = (cx.caller != Caller::Person).then(|| ForModel::new(cx)).transpose()?;
        let last_page = cx.state.get::<LastPage>();
        if self.page > 1
            && let Some(document) = last_page.get(url)
        {
            return Ok(document);
        }
        let timeout = self.timeout.map_or_else(|| cx.settings.get(&WEB_TIMEOUT), Ok)?;
        let document = web::fetch(url, guard.as_ref().map(|guard| guard as &dyn Guard), cx.control(timeout))?;
        last_page.set(url.clone(), document.clone());
        Ok(document)
    }
}

/// People leave out `https://` before a name such as `example.com`.
fn address(written: &str) -> Result<Url> {
    let host = written.trim().split(['/', '?', '#']).next().unwrap_or_default();
    let is_bare = !host.contains([':', '@'])
        && host.rsplit_once('.').is_some_and(|(name, end)| !name.is_empty() && end.starts_with(char::is_alphabetic));
    http::parse_url(&[if is_bare { "https://" } else { "" }, written.trim()].concat()).map_err(|why| {
        let message = format!("`{}` is no web address: {why}", redact::urls(written));
        Error::new(Code::Usage, message, "write one like https://example.com/page")
    })
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.payload(&self.text);
        if self.text.trim().is_empty() && self.format == Format::Html {
            page.aside("note: the page has no text; it may need JavaScript\n");
        } else if !self.text.ends_with('\n') {
            page.payload("\n");
        }
        if let Some(next) = self.next_page {
            page.aside(&format!("note: page {} of {}; go on with --page {next}, or --whole\n", self.page, self.pages));
        }
    }
}
