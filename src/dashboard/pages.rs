//! Makes each view from its reports, and puts a page around it.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use minijinja::{Value, context, value::Serde};
use serde::Serialize;

use super::{
    layout::{Layout, Placement},
    reports::{Reader, Report, Reports, Source, field},
    templates::{self, render},
    widgets::{Preset, Widget},
};
use crate::{
    capability::Context,
    error::{Error, Result},
    sys::clock::Time,
};

/// How long a page waits for its reports. Any that is later comes with the page's next refresh.
const PATIENCE: Duration = Duration::from_millis(700);
const EXPORT_PATIENCE: Duration = Duration::from_secs(900);

pub const REVIEW_SOURCES: [Source; 6] = [
    Source::quick("briefing"),
    Source::quick("review list"),
    Source::quick("tasks list --open"),
    Source::quick("cycles chronicle"),
    Source::quick("mutations list"),
    Source::quick("projects list"),
];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Live,
    ReadOnly,
    /// One file with every view, and with no script and no link to the server.
    Export,
}

#[derive(Clone, Copy)]
pub struct Pages<'scope, 'env> {
    pub reader: Reader<'scope, 'env>,
    pub mode: Mode,
}

/// A widget as the canvas shows it.
#[derive(Serialize)]
struct Drawn {
    #[serde(flatten)]
    placement: Placement,
    title: &'static str,
    commands: Vec<&'static str>,
    fill: &'static str,
    /// The widget's HTML, which is empty if it has no data, or `None` if a report is missing.
    body: Option<Value>,
    errors: Vec<Error>,
    is_pending: bool,
    /// The time of its oldest slow report, if it has one.
    cached_at: Option<Time>,
}

fn variables(sources: &[Source], reports: &[Option<Arc<Report>>]) -> Vec<(String, Value)> {
    let data = |report: &Option<Arc<Report>>| report.as_ref().and_then(|report| report.data.clone());
    sources.iter().zip(reports).filter_map(|(source, report)| Some((source.variable(), data(report)?))).collect()
}

/// Returns the errors of these reports, with each message once.
fn errors(reports: &[Option<Arc<Report>>]) -> Vec<Error> {
    let mut errors: Vec<Error> = Vec::new();
    for error in reports.iter().flatten().filter_map(|report| report.error.as_ref()) {
        if errors.iter().all(|other| other.message != error.message) {
            errors.push(error.clone());
        }
    }
    errors
}

impl Pages<'_, '_> {
    fn read(self, sources: &[Source]) -> Vec<Option<Arc<Report>>> {
        self.reader.read(sources, Instant::now() + if self.mode == Mode::Export { EXPORT_PATIENCE } else { PATIENCE })
    }

    /// Puts `body` in a page. `current` names the view, for its title and its link.
    pub fn page(self, current: &str, body: Value) -> Result<String> {
        let layout = Layout::read(self.reader.cx);
        let variables = context! {
            current,
            body,
            mode => Serde(self.mode),
            views => Serde([vec!["review".to_owned()], Preset::ALL.map(|preset| preset.to_string()).into()].concat()),
            theme => Serde(layout.as_ref().map(|layout| layout.theme).unwrap_or_default()),
            layout_error => Serde(layout.err()),
            style => Value::from_safe_string(templates::STYLE.to_owned()),
            now => Serde(Time::now()?),
        };
        Ok(render("page", variables)?.to_string())
    }

    pub fn review(self) -> Result<Value> {
        let reports = self.read(&REVIEW_SOURCES);
        let mut variables = variables(&REVIEW_SOURCES, &reports);
        variables.extend([
            ("mode".to_owned(), Serde(self.mode).into()),
            ("errors".to_owned(), Serde(errors(&reports)).into()),
            ("is_pending".to_owned(), reports.iter().any(Option::is_none).into()),
            ("details".to_owned(), if self.mode == Mode::Export { self.all_details()? } else { Value::UNDEFINED }),
        ]);
        render("review", Value::from_pairs(variables))
    }

    /// Returns the details of each waiting item by its id, for an export, which cannot load them later.
    fn all_details(self) -> Result<Value> {
        let mut pairs = Vec::new();
        for item in self.run(&["review", "list"]).items("items") {
            let id = field(&item, "id");
            let html = match self.detail("details", &["review", "show", "--", &id]) {
                Ok(html) => html,
                Err(error) => render("problem", context! { error => Serde(error) })?,
            };
            pairs.push((id, html));
        }
        Ok(Value::from_pairs(pairs))
    }

    pub fn run(self, words: &[&str]) -> Report {
        Report::of(words, self.reader.cx)
    }

    /// Fills a template with the report of one command, or fails with that command's error.
    pub fn detail(self, template: &str, words: &[&str]) -> Result<Value> {
        match self.run(words) {
            Report { data: None, error: Some(error), .. } => Err(error),
            Report { data, .. } => render(template, context! { report => data, mode => Serde(self.mode) }),
        }
    }

    pub fn problem(error: &Error) -> Result<Value> {
        render("problem", context! { error => Serde(error), is_page => true })
    }

    pub fn canvas(self, preset: Preset) -> Result<Value> {
        let placed = Layout::read(self.reader.cx).unwrap_or_default().arrange(preset);
        let shown = placed.iter().filter(|(_, placement)| !placement.hidden);
        let sources: Vec<Source> = shown.flat_map(|(widget, _)| widget.sources).copied().collect();
        let mut reports = self.read(&sources).into_iter();
        let draw = |(widget, placement): (&Widget, Placement)| {
            let count = if placement.hidden { 0 } else { widget.sources.len() };
            self.draw(widget, placement, &reports.by_ref().take(count).collect::<Vec<_>>())
        };
        let widgets: Vec<Drawn> = placed.into_iter().map(draw).collect();
        render("canvas", context! { preset => Serde(preset), widgets => Serde(widgets), mode => Serde(self.mode) })
    }

    /// Draws one widget. Whatever goes wrong with it stays within it.
    fn draw(self, widget: &Widget, placement: Placement, reports: &[Option<Arc<Report>>]) -> Drawn {
        let mut variables = variables(widget.sources, reports);
        let mut errors = errors(reports);
        let mut body = None;
        if variables.len() == widget.sources.len() {
            variables.push(("mode".to_owned(), Serde(self.mode).into()));
            match render(&format!("widgets/{}", widget.id), Value::from_pairs(variables)) {
                Ok(html) => body = Some(html),
                Err(error) => errors.push(error),
            }
        }
        let slow = || widget.sources.iter().zip(reports).filter(|(source, _)| source.kept_for.is_some());
        Drawn {
            placement,
            title: widget.title,
            commands: widget.sources.iter().map(|source| source.line).collect(),
            fill: widget.fill,
            body,
            errors,
            is_pending: reports.iter().any(Option::is_none)
                || slow().any(|(source, _)| self.reader.is_refreshing(source)),
            cached_at: slow().filter_map(|(_, report)| report.as_ref()?.time).min_by_key(|time| time.unix_seconds()),
        }
    }
}

/// Returns one page that has every view, and needs nothing else.
pub fn export(cx: &Context) -> Result<String> {
    let reports = Reports::default();
    thread::scope(|scope| {
        let pages = Pages { reader: Reader { reports: &reports, cx, scope }, mode: Mode::Export };
        let mut body = pages.review()?.to_string();
        for preset in Preset::ALL {
            body += &pages.canvas(preset)?.to_string();
        }
        cx.cancel.check()?;
        pages.page("dashboard", Value::from_safe_string(body))
    })
}
