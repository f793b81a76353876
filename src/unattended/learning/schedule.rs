//! Decides which engines a cycle runs and whether it drafts a skill, runs them, and logs each run and each skip.

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Learner, curiosity, discovery, reflection, skill_draft};
use crate::{
    config::{ENGINES, Engine, LEARN_SKILLS},
    error::{Code, Error, Result},
    llm::spend::{SpendLog, Usd},
    sys::{
        clock::Time,
        json_store::encode,
        words::{display_as_json, first_line},
    },
    unattended::{
        ontology::inventory,
        tasks::{History, chronicle, conduct::Mark, mutation::MutationId},
        trust::{Level, Trust},
    },
};

/// The fewest attempts and reviews since its last run for which a cycle runs an engine.
const MIN_EVENTS: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Engine(Engine),
    SkillDrafting,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "EngineOutcome")]
pub enum RunOutcome {
    Ran,
    Skipped,
    Failed,
}
display_as_json!(RunOutcome);

/// One run of an engine or of the drafting of skills, or one skip.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "EngineRun")]
pub struct Run {
    /// The engine's name, or `skills`.
    pub name: String,
    pub time: Time,
    pub outcome: RunOutcome,
    /// What the model said, or else why the run was skipped or failed.
    pub summary: String,
    /// What discovery found to go wrong, or the one theme that curiosity researched.
    pub themes: Vec<String>,
    pub mutations: Vec<MutationId>,
    /// What the model suggested and chime did not queue, each with the reason.
    pub left_out: Vec<String>,
    /// The path of the wiki page that it wrote.
    pub note: Option<String>,
    pub sessions: Vec<String>,
    pub cost_usd: Usd,
    #[serde(skip)]
    pub failure: Option<Error>,
}

/// What is stored of one activity.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Log {
    pub last_run: Option<Run>,
    /// The latest skip since that run.
    pub last_skip: Option<Run>,
    /// How far the record went at the last run that ended well.
    mark: Mark,
    /// The themes of that run.
    pub(super) themes: Vec<String>,
    /// Whether the last run was refused before it cost anything, so that it does not use up the day.
    was_refused: bool,
}

impl Activity {
    fn name(self) -> String {
        match self {
            Self::Engine(engine) => engine.to_string(),
            Self::SkillDrafting => "skills".to_owned(),
        }
    }

    pub fn log(self, history: &History) -> Result<Log> {
        let mut rows =
            history.store.query_rows::<(String,)>("SELECT record FROM engines WHERE name = ?1", [self.name()])?;
        rows.pop().map_or(Ok(Log::default()), |(record,)| history.store.decode(&record))
    }

    fn save_log(self, log: &Log, history: &History) -> Result<()> {
        history.store.execute("REPLACE INTO engines VALUES (?1, ?2)", params![self.name(), encode(log)?]).map(drop)
    }
}

impl Run {
    /// Returns a run as it is logged if chime is killed during it.
    fn new(activity: Activity) -> Result<Self> {
        Ok(Self {
            name: activity.name(),
            time: Time::now()?,
            outcome: RunOutcome::Failed,
            summary: "it did not end".to_owned(),
            themes: Vec::new(),
            mutations: Vec::new(),
            left_out: Vec::new(),
            note: None,
            sessions: Vec::new(),
            cost_usd: Usd::default(),
            failure: None,
        })
    }

    /// Returns the key of the run in the record of spending, where the cap of one task applies to it.
    pub(super) fn account(&self) -> String {
        format!("{}/{}", self.name, self.time.utc_date())
    }

    pub(super) fn skip(&mut self, reason: &str) {
        self.outcome = RunOutcome::Skipped;
        self.summary = reason.to_owned();
    }

    fn has_failed_as(&self, codes: &[Code]) -> bool {
        self.failure.as_ref().is_some_and(|error| codes.contains(&error.code))
    }

    /// Returns what the run left behind, a line for each thing.
    pub fn facts(&self) -> Vec<String> {
        let themes = self.themes.iter().map(|theme| format!("theme: {theme}"));
        let mutations = self.mutations.iter().map(|id| format!("proposed: {id}"));
        let left_out = self.left_out.iter().map(|what| format!("left out: {what}"));
        let note = self.note.iter().map(|path| format!("note: {path}"));
        themes.chain(mutations).chain(left_out).chain(note).chain([format!("cost: {}", self.cost_usd)]).collect()
    }
}

impl Learner<'_> {
    /// Runs what the settings turn on and is due. A run that fails is reported, and fails no cycle.
    pub fn run_due(&self) -> Result<Vec<Run>> {
        let settings = self.cx.settings;
        let enabled = settings.get(&ENGINES)?;
        let engines = Engine::ALL.into_iter().filter(|engine| enabled.contains(engine)).map(Activity::Engine);
        let mut runs = Vec::new();
        for activity in settings.get(&LEARN_SKILLS)?.then_some(Activity::SkillDrafting).into_iter().chain(engines) {
            if self.cx.cancel.is_requested()
                || runs.last().is_some_and(|last: &Run| last.has_failed_as(&[Code::NoCredential]))
            {
                break;
            }
            let run = self.run(activity, self.reason_to_wait(activity)?)?;
            let line = format!("{} {}: {}", run.name, run.outcome, first_line(&run.summary, 200));
            if run.outcome == RunOutcome::Failed {
                self.cx.events.warn(&line)
            } else {
                self.cx.events.inform(&line)
            }
            runs.push(run);
        }
        Ok(runs)
    }

    /// Runs an activity because the user asks, whether or not it is on or due.
    pub fn run_now(&self, activity: Activity) -> Result<Run> {
        inventory::refresh(None, self.history, self.cx)?;
        self.run(activity, None)
    }

    fn reason_to_wait(&self, activity: Activity) -> Result<Option<String>> {
        let log = activity.log(self.history)?;
        let mark = self.history.mark()?;
        let events = mark.conduct.saturating_sub(log.mark.conduct) + mark.decision.saturating_sub(log.mark.decision);
        // A nightly job starts a little earlier or later each time, so days are counted by the calendar.
        let day = |time: Time| time.format_local("%F");
        let today = day(Time::now()?);
        let level = Trust::read(self.cx.settings).level(None);
        Ok(if level == Level::T0 {
            Some("the level of trust is T0".to_owned())
        } else if level == Level::T1 && activity == Activity::Engine(Engine::Curiosity) {
            Some("the level of trust is T1, at which no note is written without a witness".to_owned())
        } else if !log.was_refused && log.last_run.is_some_and(|run| day(run.time) == today) {
            Some("it has run today".to_owned())
        } else if events < MIN_EVENTS && activity != Activity::SkillDrafting {
            Some(format!("it needs {MIN_EVENTS} new attempts or reviews, and has {events}"))
        } else {
            None
        })
    }

    fn run(&self, activity: Activity, reason_to_wait: Option<String>) -> Result<Run> {
        let history = self.history;
        let mut run = Run::new(activity)?;
        let log = activity.log(history)?;
        let mark = history.mark()?;
        match reason_to_wait {
            Some(reason) => run.skip(&reason),
            None => self.work(activity, &log, &mut run)?,
        }
        if run.outcome == RunOutcome::Skipped {
            activity.save_log(&Log { last_skip: Some(run.clone()), ..log }, history)?;
            return Ok(run);
        }

        let (mark, themes) =
            if run.outcome == RunOutcome::Ran { (mark, run.themes.clone()) } else { (log.mark, log.themes) };
        let was_refused = run.cost_usd == Usd::default()
            && run.has_failed_as(&[Code::SpendingCap, Code::NoCredential, Code::ProviderFailed, Code::Interrupted]);
        activity.save_log(&Log { last_run: Some(run.clone()), last_skip: None, mark, themes, was_refused }, history)?;
        let title = format!("{} {}", run.name, run.outcome);
        chronicle::append_section(&title, &run.facts(), &run.summary, run.time, self.cx.settings)?;
        Ok(run)
    }

    /// Does an activity's work, and fills in `run`. Fails only if the run cannot be logged.
    fn work(&self, activity: Activity, log: &Log, run: &mut Run) -> Result<()> {
        // The run is logged before it starts, so that a kill cannot make every cycle pay for it again.
        let started = Log { last_run: Some(run.clone()), mark: log.mark, themes: log.themes.clone(), ..Log::default() };
        activity.save_log(&started, self.history)?;
        let account = run.account();
        let spent = || {
            SpendLog::open_if_exists(self.cx.settings)?.map_or(Ok(Usd::default()), |log| log.spent_on_task(&account))
        };
        let spent_before = spent()?;

        run.outcome = RunOutcome::Ran;
        let result = match activity {
            Activity::Engine(Engine::Discovery) => discovery::run(self, run),
            Activity::Engine(Engine::Curiosity) => curiosity::run(self, run),
            Activity::Engine(Engine::Reflection) => reflection::run(self, log.mark, run),
            Activity::SkillDrafting => skill_draft::run(self, run),
        };
        if let Err(error) = result {
            (run.outcome, run.summary) = (RunOutcome::Failed, error.message.clone());
            run.failure = Some(error);
        }
        run.cost_usd = spent()?.saturating_sub(spent_before);
        Ok(())
    }
}
