//! Runs commands for their reports, each on a thread of its own, and keeps the reports for a while.

use std::{
    collections::HashMap,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    thread::{self, Scope},
    time::{Duration, Instant},
};

use minijinja::value::Serde;
use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};

use crate::{
    agent::state,
    capability::{Context, NonInteractive},
    config::Keys,
    error::{Code, Error, Result},
    project::secrets::mask::{MASK, masked},
    sys::{clock::Time, env, events::NoEvents},
    unattended::review::SkipCatchUp,
};

const TIME_LIMIT: Duration = Duration::from_secs(600);
/// The age up to which the widgets of one page share a quick report.
const QUICK_MAX_AGE: Duration = Duration::from_millis(500);
/// The age up to which a quick report is still shown while the next one is late.
const QUICK_MAX_SHOWN_AGE: Duration = Duration::from_secs(30);
/// The length below which a variable's value is too common to be masked.
const MIN_KEY_CHARS: usize = 8;
const SECRET_ENDINGS: [&str; 4] = ["_KEY", "TOKEN", "SECRET", "PASSWORD"];

/// A command whose report a page shows.
#[derive(Clone, Copy)]
pub struct Source {
    /// The command line, without `chime` and with no quoting.
    pub line: &'static str,
    /// For a slow command, the age at which it is run again. Meanwhile its last report is shown.
    pub kept_for: Option<Duration>,
}

/// What a command printed with `--json`, without any credential.
pub struct Report {
    /// The report, or `None` if the command gave only an error.
    pub data: Option<minijinja::Value>,
    pub error: Option<Error>,
    pub is_ok: bool,
    pub time: Option<Time>,
    started: Instant,
}

#[derive(Default)]
struct Slot {
    report: Option<Arc<Report>>,
    is_running: bool,
    /// The time before which a report is known to be out of date.
    changed: Option<Instant>,
}

#[derive(Default)]
pub struct Reports {
    slots: Mutex<HashMap<&'static str, Slot>>,
    has_news: Condvar,
}

/// The reports with what it takes to refresh them. A refresh may outlast the request that starts it.
#[derive(Clone, Copy)]
pub struct Reader<'scope, 'env> {
    pub reports: &'env Reports,
    pub cx: &'env Context<'env>,
    pub scope: &'scope Scope<'scope, 'env>,
}

impl Slot {
    fn is_current(&self, source: &Source, asked: Instant) -> bool {
        let max_age = source.kept_for.unwrap_or(QUICK_MAX_AGE);
        self.report
            .as_ref()
            .is_some_and(|report| asked.duration_since(report.started) <= max_age && self.is_unchanged_since(report))
    }

    fn is_unchanged_since(&self, report: &Report) -> bool {
        self.changed.is_none_or(|changed| changed <= report.started)
    }
}

impl Source {
    pub const fn quick(line: &'static str) -> Self {
        Self { line, kept_for: None }
    }

    pub const fn slow(line: &'static str, minutes: u64) -> Self {
        Self { line, kept_for: Some(Duration::from_secs(60 * minutes)) }
    }

    /// Returns the name under which a template has the report, such as `trust_journal`.
    pub fn variable(&self) -> String {
        self.line.split(' ').take_while(|word| !word.starts_with('-')).collect::<Vec<_>>().join("_")
    }
}

impl Report {
    /// Runs a command as the user, with the settings as they are now and with nobody to ask.
    pub fn of(words: &[&str], server: &Context) -> Self {
        let started = Instant::now();
        let time = Time::now().ok();
        let settings = server.settings.reloaded();
        let state = state::root().with(SkipCatchUp);
        let cx = server.with_settings(&settings).with_state(&state).with_events(&NoEvents).with_prompt(&NonInteractive);
        let run = || {
            server.cancel.with_timeout(TIME_LIMIT, |cancel| json!(cx.catalog.run_line(words, &cx.with_cancel(cancel))))
        };
        let mut json = panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(
            |_| json!({"error": Error::new(Code::Incomplete, "chime failed inside", "its stderr says where")}),
        );

        mask(&mut json, &own_keys(&cx));
        let error: Option<Error> = serde_json::from_value(json["error"].clone()).ok();
        let has_failed_project =
            json["projects"].as_array().is_some_and(|rows| rows.iter().any(|row| row["error"].is_object()));
        let has_data = json.as_object().is_some_and(|fields| fields.keys().any(|key| key != "ok" && key != "error"));
        Self {
            // Having no project yet is no fault, and a widget itself names each project that failed.
            error: error.filter(|error| error.code != Code::NothingToCheck && !has_failed_project),
            is_ok: json["ok"] == true,
            data: has_data.then(|| Serde(&json).into()),
            time,
            started,
        }
    }

    /// Returns the items of a list in the report.
    pub fn items(&self, name: &str) -> Vec<minijinja::Value> {
        let list = self.data.as_ref().and_then(|data| data.get_attr(name).ok()?.try_iter().ok());
        list.into_iter().flatten().collect()
    }

    /// Fails with the command's error, if it had one.
    pub fn checked(self) -> Result<Self> {
        self.error.clone().map_or(Ok(self), Err)
    }
}

/// Returns a field of a report, or of an item in one, as text. It is empty if there is no such field, or if that is null.
pub fn field(object: &minijinja::Value, name: &str) -> String {
    let value = object.get_attr(name).ok().filter(|value| !value.is_none() && !value.is_undefined());
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Returns the values of the variables that hold credentials, whatever those look like.
fn own_keys(cx: &Context) -> Vec<String> {
    let keys = Keys::load(cx.settings).ok();
    let is_secret = |name: &String| SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending));
    let names = env::variable_names().chain(keys.iter().flat_map(|keys| keys.names().cloned())).filter(is_secret);
    let value_of = |name: String| keys.as_ref().map_or_else(|| env::text(&name), |keys| keys.get(&name));
    let values = names.chain(cx.settings.key_variables()).filter_map(value_of);
    values.filter(|value| value.len() >= MIN_KEY_CHARS && !value.starts_with('/')).collect()
}

fn mask(value: &mut Value, keys: &[String]) {
    match value {
        Value::String(text) if text.len() >= MIN_KEY_CHARS => {
            *text = keys.iter().fold(masked(text), |text, key| text.replace(key, MASK));
        }
        Value::Array(items) => {
            for item in items {
                mask(item, keys);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                mask(field, keys);
            }
        }
        _ => {}
    }
}

impl Reader<'_, '_> {
    /// Returns each source's report. It is `None` if there is none by the `deadline`, or only an old one of a quick command.
    pub fn read(self, sources: &[Source], deadline: Instant) -> Vec<Option<Arc<Report>>> {
        let asked = Instant::now();
        let mut slots = self.reports.slots.lock();
        loop {
            let mut must_wait = false;
            for source in sources {
                let slot = slots.entry(source.line).or_default();
                let is_current = slot.is_current(source, asked);
                if !is_current && !slot.is_running {
                    slot.is_running = self.start(source.line);
                }
                must_wait |= !is_current && (source.kept_for.is_none() || slot.report.is_none());
            }
            if !must_wait || self.reports.has_news.wait_until(&mut slots, deadline).timed_out() {
                let shown = |source: &Source| {
                    let slot = &slots[source.line];
                    let is_recent = |report: &Arc<Report>| {
                        report.started.elapsed() < QUICK_MAX_SHOWN_AGE && slot.is_unchanged_since(report)
                    };
                    slot.report.clone().filter(|report| {
                        source.kept_for.is_some() || slot.is_current(source, asked) || is_recent(report)
                    })
                };
                return sources.iter().map(shown).collect();
            }
        }
    }

    pub fn is_refreshing(self, source: &Source) -> bool {
        self.reports.slots.lock().get(source.line).is_some_and(|slot| slot.is_running)
    }

    /// Marks reports as out of date, so that the next page to show them runs their commands again.
    pub fn expire(self, sources: impl IntoIterator<Item = Source>) {
        let mut slots = self.reports.slots.lock();
        for source in sources {
            slots.entry(source.line).or_default().changed = Some(Instant::now());
        }
    }

    /// Starts a command, and returns whether there was a thread for it.
    fn start(self, line: &'static str) -> bool {
        let Self { reports, cx, scope } = self;
        let run = move || {
            let report = Arc::new(Report::of(&line.split(' ').collect::<Vec<_>>(), cx));
            let mut slots = reports.slots.lock();
            let slot = slots.entry(line).or_default();
            (slot.report, slot.is_running) = (Some(report), false);
            reports.has_news.notify_all();
        };
        thread::Builder::new().spawn_scoped(scope, run).is_ok()
    }
}
