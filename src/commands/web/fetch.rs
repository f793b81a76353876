//! `chime web fetch`: prints a web page, a PDF or a text file as text, one page at a time.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

use crate::{
    capability::{Caller, Capability, Context, Effect, Page, Render, ToolPolicy},
    config::WEB_TIMEOUT,
    error::{Code, Error, Result},
    search::web::{self, Document, FetchGuard, Format, LastPage, guard::ModelGuard},
    sys::{clock, http, redact, words},
};

/// Read a web page as Markdown, or a PDF as text, about 24 KB at a time
#[derive(clap::Args)]
pub struct Fetch {
    /// The URL to fetch
    url: String,

    /// The part of a long text to show, counted from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    page: u32,

    /// Show the whole text at once
    #[arg(long, conflicts_with = "page")]
    whole: bool,

    /// The time limit for the whole fetch, including redirects [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = clock::parse_duration)]
    timeout: Option<Duration>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    url: String,
    /// The URL after any redirects.
    final_url: String,
    http_code: u16,
    /// The document's original format. HTML is converted to Markdown.
    format: Format,
    title: Option<String>,
    page: usize,
    pages: usize,
    /// The number of the next page, if there is more text.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_page: Option<usize>,
    text: String,
}

impl Capability for Fetch {
    const NAME: &'static str = "web fetch";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().up_front_when_coding().open_world();
    const PEOPLE_ONLY: &'static [&'static str] = &["whole"];
    const SECONDARY: &'static [&'static str] = &["timeout"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Read a page", "chime web fetch https://semver.org"),
        ("Save all of a PDF's text", "chime web fetch https://example.com/paper.pdf --whole > paper.txt"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let url = parse_user_url(&self.url)?;
        let document = self.document(&url, cx)?;

        let text = &document.converted.text;
        let pages = if self.whole { vec![text.as_str()] } else { web::paginate(text) };
        let page = self.page as usize;
        let Some(&page_text) = pages.get(page - 1) else {
            let message = format!("the text has only {}", words::count(pages.len(), "page"));
            return Err(Error::new(Code::Usage, message, "give a lower --page"));
        };
        Ok(Report {
            text: page_text.to_owned(),
            url: redact::urls(url.as_str()),
            final_url: redact::urls(document.url.as_str()),
            http_code: document.status,
            format: document.format,
            title: document.converted.title.as_ref().map(|title| words::ellipsize(title, 300)),
            page,
            pages: pages.len(),
            next_page: (page < pages.len()).then_some(page + 1),
        })
    }
}

impl Fetch {
    /// Fetches the document. For a page after the first, reuses the last document if that came from the same URL.
    fn document(&self, url: &Url, cx: &Context) -> Result<Document> {
        let guard = if cx.caller == Caller::User { None } else { Some(ModelGuard::new(cx)?) };
        let last_page = cx.state.get::<LastPage>();
        if self.page > 1
            && let Some(document) = last_page.get(url)
        {
            return Ok(document);
        }
        let timeout = self.timeout.map_or_else(|| cx.settings.get(&WEB_TIMEOUT), Ok)?;
        let document = web::fetch(url, guard.as_ref().map(|guard| guard as &dyn FetchGuard), cx.control(timeout))?;
        last_page.set(url.clone(), document.clone());
        Ok(document)
    }
}

/// Parses a URL, and adds the `https://` that users leave out before a name such as `example.com`.
fn parse_user_url(input: &str) -> Result<Url> {
    let host = input.trim().split(['/', '?', '#']).next().unwrap_or_default();
    let is_bare_domain = !host.contains([':', '@'])
        && host.rsplit_once('.').is_some_and(|(name, tld)| !name.is_empty() && tld.starts_with(char::is_alphabetic));
    let scheme = if is_bare_domain { "https://" } else { "" };
    http::parse_url(&[scheme, input.trim()].concat()).map_err(|reason| {
        let message = format!("`{}` is no web address: {reason}", redact::urls(input));
        Error::new(Code::Usage, message, "write one like https://example.com/page")
    })
}

impl Render for Report {
    fn model_text(&self) -> Option<String> {
        let mut lines = Vec::new();
        lines.extend(self.title.as_ref().map(|title| format!("Title: {title}")));
        if self.final_url != self.url {
            lines.push(format!("Redirected to: {}", self.final_url));
        }
        let is_blank = self.text.trim().is_empty();
        lines.push(
            if is_blank { "[The page has no text; it may need JavaScript.]" } else { self.text.trim_end() }.to_owned(),
        );
        lines.extend(self.next_page.map(|next| format!("[{} pages in all; go on with page {next}.]", self.pages)));
        Some(lines.join("\n"))
    }

    fn text(&self, page: &mut Page) {
        page.untrusted_text(&self.text);
        if self.text.trim().is_empty() && self.format == Format::Html {
            page.write_stderr("note: the page has no text; it may need JavaScript\n");
        } else if !self.text.ends_with('\n') {
            page.untrusted_text("\n");
        }
        if let Some(next) = self.next_page {
            page.write_stderr(&format!(
                "note: page {} of {}; continue with --page {next}, or --whole\n",
                self.page, self.pages
            ));
        }
    }
}
