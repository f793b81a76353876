//! Keeps an index fresh. It compares stamps, as a search does, so it needs no watches and misses no event.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{Index, OnModelChange, Refreshed, Scope, refresh::MOST_AT_ONCE};
use crate::{
    config::{Cap, Settings},
    error::{Code, Error, Result},
    llm::spend::Usd,
    search::embed::Provider,
    sys::task_control::TaskControl,
};

const LEAST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A large project is looked at less often, so that looking takes a small share of one core.
const PAUSE_FACTOR: u32 = 20;
/// A file that never stops changing must not hold back the others.
const MOST_LOOKS_AT_A_BURST: usize = 10;

pub struct Watcher<'a> {
    root: PathBuf,
    pub provider: Option<Provider>,
    pub cap: Option<Cap>,
    /// It embeds only in an index that has vectors.
    pub is_unasked: bool,
    settings: &'a Settings,
    burst: Burst,
    /// The index's digest when there was last no more to embed, or no way to.
    settled: Option<i64>,
    pause: Duration,
}

/// What has changed since the last quiet look. A checkout may span several.
#[derive(Default)]
struct Burst {
    changed: BTreeSet<String>,
    removed: usize,
    looks: usize,
}

pub struct Round {
    pub index: Index,
    pub refreshed: Refreshed,
    pub embedded: usize,
    pub cost: Usd,
    pub failure: Option<Error>,
}

impl<'a> Watcher<'a> {
    pub fn new(root: PathBuf, settings: &'a Settings) -> Self {
        let (burst, pause) = (Burst::default(), Duration::ZERO);
        Self { root, provider: None, cap: None, is_unasked: false, settings, burst, settled: None, pause }
    }

    /// Waits for its turn and looks once. It gives nothing while files go on changing.
    pub fn look(&mut self, work: TaskControl) -> Result<Option<Round>> {
        work.cancel.sleep(std::mem::replace(&mut self.pause, LEAST_PAUSE))?;
        // A folder that the person has just excluded must not be sent.
        let settings = self.settings.reloaded();
        if !Index::place(&self.root, &settings)?.exists() {
            return Err(Error::new(Code::Incomplete, "the index was cleared", "build it again, and then watch it"));
        }
        let (index, started) = (Index::open(&self.root, &settings, work.cancel)?, Instant::now());
        let refreshed =
            Scope::new(self.root.clone(), &settings, work.cancel).and_then(|scope| index.refresh(&scope, work));
        let is_quiet = refreshed.as_ref().ok().is_none_or(|it| it.changed.is_empty());
        if is_quiet {
            self.pause = (started.elapsed() * PAUSE_FACTOR).clamp(LEAST_PAUSE, LONGEST_PAUSE);
        }
        let (refreshed, burst) = (refreshed?, &mut self.burst);
        burst.changed.extend(refreshed.changed.iter().cloned());
        (burst.removed, burst.looks) = (burst.removed + refreshed.removed, burst.looks + 1);
        if burst.changed.len() > MOST_AT_ONCE {
            index.pause()?;
        } else if !is_quiet && burst.looks < MOST_LOOKS_AT_A_BURST {
            return Ok(None);
        }
        let Burst { changed, removed, .. } = std::mem::take(burst);
        let refreshed = Refreshed { changed: Vec::from_iter(changed), removed, ..refreshed };
        let mut round = Round { index, refreshed, embedded: 0, cost: Usd::default(), failure: None };
        round.failure = self.embed(&mut round, &settings, work).err();
        work.cancel.check().map(|()| Some(round))
    }

    /// What failed is tried again after the next change, whoever noticed that.
    fn embed(&mut self, round: &mut Round, settings: &Settings, work: TaskControl) -> Result<()> {
        let (index, state) = (&round.index, round.index.state()?);
        let is_held_back = state.is_paused || self.is_unasked && state.model.is_none() || index.is_being_embedded();
        let contents = Some(index.digest()?);
        if is_held_back || std::mem::replace(&mut self.settled, contents) == contents {
            return Ok(());
        }
        let Some(mut embedder) = index.embedder(self.provider, settings)? else { return Ok(()) };
        embedder.cap = self.cap;
        if embedder.download_bytes() > 0 {
            return Ok(());
        }
        let done = index.embed_missing(&mut embedder, OnModelChange::Refuse, &mut round.embedded, work);
        round.cost = embedder.spent();
        done
    }
}
