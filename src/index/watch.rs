//! Keeps an index fresh. It compares stamps, as a search does, so it needs no watches and misses no event.

use std::{
    collections::HashSet,
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{Index, MOST_AT_ONCE, Refreshed, Scope};
use crate::{
    config::{Cap, Settings},
    embed::Provider,
    error::{Error, Result},
    spend::Usd,
    sys::work::Work,
};

const LEAST_PAUSE: Duration = Duration::from_secs(1);
/// A large project is looked at less often, so that looking takes a small share of one core.
const PAUSE_FACTOR: u32 = 20;
/// A file that never stops changing must not hold back the others.
const MOST_ROUNDS_OF_A_BURST: usize = 10;

pub struct Watcher<'a> {
    root: PathBuf,
    pub provider: Option<Provider>,
    pub cap: Option<Cap>,
    /// It does nothing while there is no index, and embeds only once one was built.
    pub is_unasked: bool,
    settings: &'a Settings,
    /// The files that have changed since the last quiet round. A checkout may span several.
    burst: HashSet<String>,
    busy_rounds: usize,
    /// The index's digest when there was last no more to embed, or no way to.
    settled: Option<i64>,
    pause: Duration,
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
        let (burst, pause) = (HashSet::new(), Duration::ZERO);
        Self {
            root,
            provider: None,
            cap: None,
            is_unasked: false,
            settings,
            burst,
            busy_rounds: 0,
            settled: None,
            pause,
        }
    }

    /// Waits for its turn first.
    pub fn round(&mut self, work: Work) -> Result<Option<Round>> {
        work.cancel.sleep(std::mem::replace(&mut self.pause, LEAST_PAUSE))?;
        // A folder that the person has just excluded must not be sent.
        let settings = self.settings.afresh();
        if self.is_unasked && !Index::place(&self.root, &settings)?.exists() {
            return Ok(None);
        }
        let (index, started) = (Index::open(&self.root, &settings, work.cancel)?, Instant::now());
        let refreshed = index.refresh(&Scope::new(self.root.clone(), &settings, work.cancel)?, work)?;
        let is_quiet = refreshed.changed.is_empty();
        if is_quiet {
            self.pause = LEAST_PAUSE.max(started.elapsed().min(LEAST_PAUSE * 3) * PAUSE_FACTOR);
        }
        self.burst.extend(refreshed.changed.iter().cloned());
        self.busy_rounds += 1;
        if self.burst.len() > MOST_AT_ONCE {
            self.burst.clear();
            index.pause()?;
        }
        let mut round = Round { index, refreshed, embedded: 0, cost: Default::default(), failure: None };
        if is_quiet || self.busy_rounds >= MOST_ROUNDS_OF_A_BURST {
            (self.burst, self.busy_rounds) = (HashSet::new(), 0);
            round.failure = self.embed(&mut round, &settings, work).err();
        }
        work.cancel.check().map(|()| Some(round))
    }

    /// What failed is tried again after the next change, whoever noticed that.
    fn embed(&mut self, round: &mut Round, settings: &Settings, work: Work) -> Result<()> {
        let (index, state) = (&round.index, round.index.state()?);
        let is_held_back = state.is_paused || self.is_unasked && state.model.is_none() || index.is_being_embedded();
        let contents = Some(index.digest()?);
        if is_held_back || std::mem::replace(&mut self.settled, contents) == contents {
            return Ok(());
        }
        let Some(mut embedder) = index.embedder(self.provider, settings)? else { return Ok(()) };
        embedder.cap = self.cap;
        index.require_same_model(&embedder)?;
        if embedder.download_bytes() > 0 {
            return Ok(());
        }
        let done = index.embed_missing(&mut embedder, &mut round.embedded, work);
        round.cost = embedder.spent();
        done
    }
}
