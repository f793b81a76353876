//! Keeps an index fresh by polling. It compares stamps, as a search does, so it needs no file system watches and cannot
//! miss an event.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{Index, OnModelChange, RefreshSummary, Scope, refresh::PAUSE_THRESHOLD};
use crate::{
    config::{Cap, Settings},
    error::{Code, Error, Result},
    llm::spend::Usd,
    search::embed::Provider,
    sys::task_control::TaskControl,
};

const MIN_INTERVAL: Duration = Duration::from_secs(1);
const MAX_INTERVAL: Duration = Duration::from_secs(60);
/// The ratio of the interval to the time that a poll takes, which keeps polling a large project to a small share of one
/// core.
const INTERVAL_FACTOR: u32 = 20;
/// The number of polls after which a burst ends anyway, so that a file that never stops changing cannot hold back the
/// others.
const MAX_POLLS_PER_BURST: usize = 10;

/// Refreshes one project's index, and embeds what has changed once the files are quiet.
pub struct Watcher<'a> {
    root: PathBuf,
    pub provider: Option<Provider>,
    pub cap: Option<Cap>,
    /// Whether the watcher runs without the user having asked. It then embeds only if the index already has vectors.
    pub is_background: bool,
    settings: &'a Settings,
    burst: Burst,
    /// The index's digest at the last attempt to embed, whether that succeeded or not.
    attempted_digest: Option<i64>,
    interval: Duration,
}

/// The changes since the last poll that found none. One checkout may span several polls.
#[derive(Default)]
struct Burst {
    changed: BTreeSet<String>,
    removed: usize,
    polls: usize,
}

/// The changes in one burst, and the outcome of embedding them.
pub struct WatchUpdate {
    pub index: Index,
    pub refreshed: RefreshSummary,
    pub embedded: usize,
    pub cost: Usd,
    pub failure: Option<Error>,
}

impl<'a> Watcher<'a> {
    pub fn new(root: PathBuf, settings: &'a Settings) -> Self {
        Self {
            root,
            provider: None,
            cap: None,
            is_background: false,
            settings,
            burst: Burst::default(),
            attempted_digest: None,
            interval: Duration::ZERO,
        }
    }

    /// Waits for the interval, and refreshes the index once. Returns `None` while files are still changing.
    pub fn poll(&mut self, control: TaskControl) -> Result<Option<WatchUpdate>> {
        control.cancel.sleep(std::mem::replace(&mut self.interval, MIN_INTERVAL))?;
        // The settings are reloaded, because a folder that the user has just excluded must not be sent.
        let settings = self.settings.reloaded();
        if !Index::path_for(&self.root, &settings)?.exists() {
            return Err(Error::new(Code::Incomplete, "the index was cleared", "build it again, and then watch it"));
        }

        let index = Index::open(&self.root, &settings, control.cancel)?;
        let started = Instant::now();
        let refreshed =
            Scope::new(self.root.clone(), &settings, control.cancel).and_then(|scope| index.refresh(&scope, control));
        let is_quiet = refreshed.as_ref().ok().is_none_or(|refreshed| refreshed.changed.is_empty());
        if is_quiet {
            self.interval = (started.elapsed() * INTERVAL_FACTOR).clamp(MIN_INTERVAL, MAX_INTERVAL);
        }
        let refreshed = refreshed?;

        let burst = &mut self.burst;
        burst.changed.extend(refreshed.changed.iter().cloned());
        burst.removed += refreshed.removed;
        burst.polls += 1;
        if burst.changed.len() > PAUSE_THRESHOLD {
            index.pause()?;
        } else if !is_quiet && burst.polls < MAX_POLLS_PER_BURST {
            return Ok(None);
        }
        let Burst { changed, removed, .. } = std::mem::take(burst);
        let refreshed = RefreshSummary { changed: changed.into_iter().collect(), removed, ..refreshed };
        let mut update = WatchUpdate { index, refreshed, embedded: 0, cost: Usd::default(), failure: None };
        update.failure = self.embed(&mut update, &settings, control).err();
        control.cancel.check()?;
        Ok(Some(update))
    }

    /// Embeds the missing chunks. A failure is retried only after the chunks change, whichever process refreshed them.
    fn embed(&mut self, update: &mut WatchUpdate, settings: &Settings, control: TaskControl) -> Result<()> {
        let index = &update.index;
        let state = index.state()?;
        let is_held_back =
            state.is_paused || (self.is_background && state.model.is_none()) || index.is_being_embedded();
        let digest = Some(index.digest()?);
        if is_held_back || self.attempted_digest == digest {
            return Ok(());
        }
        self.attempted_digest = digest;

        let Some(mut embedder) = index.embedder(self.provider, settings)? else { return Ok(()) };
        embedder.cap = self.cap;
        if embedder.lacks_model_files() {
            return Ok(());
        }
        let outcome = index.embed_missing(&mut embedder, OnModelChange::Refuse, &mut update.embedded, control);
        update.cost = embedder.spent();
        outcome
    }
}
