//! `~/.chime/jobs.db`, and a folder for each job. A job is alive for just as long as a file there is locked.

use std::{
    fs::{self, File},
    path::PathBuf,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rusqlite::{Params, params};

use super::{Job, JobId, JobSpec, Mission, MissionId, Progress, State};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{
        cancel::{Cancel, TICK},
        id::Id,
        json_store::{JsonStore, encode},
        random, store,
    },
    workspace::snapshot::ProjectCopy,
};

pub const MAX_AT_ONCE: usize = 8;
const RUNNING: &str = "running";
const COPY: &str = "copy";
const KEPT_FOR: Duration = Duration::from_secs(30 * 86_400);
const TIMEOUT: Duration = Duration::from_secs(30);

const MIGRATIONS: &[&str] = &["
    CREATE TABLE missions (id INTEGER PRIMARY KEY AUTOINCREMENT, record TEXT NOT NULL) STRICT;
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        -- These three repeat what the JSON says, to find a job by.
        mission INTEGER,
        parent TEXT,
        is_live INTEGER NOT NULL,
        progress TEXT NOT NULL,
        brief TEXT NOT NULL
    ) STRICT;
    CREATE INDEX jobs_by_mission ON jobs (mission) WHERE mission IS NOT NULL;
    CREATE INDEX jobs_by_parent ON jobs (parent) WHERE parent IS NOT NULL;
    CREATE INDEX live_jobs ON jobs (is_live) WHERE is_live;
"];

pub enum Filter<'a> {
    All,
    Mission(MissionId),
    Parent(&'a str),
}

/// The sole right to run a job or to touch its copy.
pub struct JobLock {
    pub job: Job,
    pub held: File,
}

pub struct JobStore {
    tables: Mutex<JsonStore>,
    folders: PathBuf,
}

impl JobStore {
    pub fn create(settings: &Settings) -> Result<Self> {
        Self::of(JsonStore::create(settings.data_path("jobs.db")?, MIGRATIONS)?, settings)
    }

    pub fn open(settings: &Settings) -> Result<Self> {
        Self::of(JsonStore::open(settings.data_path("jobs.db")?, MIGRATIONS)?, settings)
    }

    fn of(tables: JsonStore, settings: &Settings) -> Result<Self> {
        Ok(Self { tables: Mutex::new(tables), folders: settings.data_path("jobs")? })
    }

    pub fn folder(&self, id: JobId) -> PathBuf {
        self.folders.join(id.to_string())
    }

    pub fn copy(&self, job: &Job) -> ProjectCopy {
        ProjectCopy::at(self.folder(job.id).join(COPY), &job.spec.project)
    }

    /// It outlasts the copy.
    pub fn patch_file(&self, id: JobId) -> PathBuf {
        self.folder(id).join("changes.patch")
    }

    fn read<T>(&self, read: impl FnOnce(&Rows) -> Result<T>) -> Result<T> {
        read(&Rows { tables: &self.tables.lock(), records: self })
    }

    fn at_once<T>(&self, change: impl FnOnce(&Rows) -> Result<T>) -> Result<T> {
        self.read(|rows| rows.tables.at_once(|_| change(rows)))
    }

    /// All of them or none.
    pub fn add(&self, briefs: Vec<JobSpec>) -> Result<Vec<JobLock>> {
        store::prune_unused(&self.folders, KEPT_FOR, |folder| !store::is_locked(&folder.join(RUNNING)));
        self.at_once(|rows| {
            let add = |brief: JobSpec| {
                rows.admit(&brief)?;
                let id = rows.tables.insert("INSERT INTO jobs (is_live, progress, brief) VALUES (0, '', '')", [])?;
                let job = Job { id, spec: brief, progress: Progress::default() };
                // One that is left from a record that was deleted may hold somebody's work.
                if self.folder(job.id).join(COPY).exists() {
                    let aside = self.folder(job.id).with_extension(&random::token()?[..8]);
                    fs::rename(self.folder(job.id), &aside).map_err(|cause| Error::io("create", &aside, &cause))?;
                }
                let held = self.hold(job.id, || Cancel::default().sleep(TICK))?;
                rows.save(&job).map(|()| JobLock { job, held })
            };
            briefs.into_iter().map(add).collect()
        })
    }

    /// `pause` runs for as long as another has it.
    fn hold(&self, id: JobId, pause: impl Fn() -> Result<()>) -> Result<File> {
        let (path, started) = (self.folder(id).join(RUNNING), Instant::now());
        store::create_folder_for(&path)?;
        let file = File::create(&path).map_err(|cause| Error::io("lock", &path, &cause))?;
        while file.try_lock().is_err() {
            if started.elapsed() > TIMEOUT {
                return Err(Error::new(Code::Locked, format!("another chime is busy with {id}"), "let it finish"));
            }
            pause()?;
        }
        Ok(file)
    }

    /// Of one that no process is at. `so` is what follows if one is.
    pub fn claim(&self, id: JobId, so: &str, cancel: &Cancel) -> Result<JobLock> {
        let idle = || match self.job(id)? {
            job if job.progress.is_live() => {
                Err(job.refusal(so, format!("run `chime jobs wait {id}` or `chime jobs stop {id}` first")))
            }
            job => Ok(job),
        };
        let held = idle().and_then(|_| self.hold(id, || cancel.sleep(TICK).and_then(|()| idle()).map(drop)))?;
        Ok(JobLock { job: idle()?, held })
    }

    /// Makes it running again, as `claim` has it.
    pub fn reopen(&self, claim: &mut JobLock) -> Result<()> {
        let progress = &mut claim.job.progress;
        progress.move_to(State::Running);
        (progress.failure, progress.ended_at, progress.is_stopping) = (None, None, false);
        self.at_once(|rows| rows.admit(&claim.job.spec).and_then(|()| rows.save(&claim.job)))
    }

    pub fn job(&self, id: JobId) -> Result<Job> {
        self.settled(self.read(|rows| rows.job(id))?)
    }

    /// The oldest first.
    pub fn jobs(&self, filter: Filter) -> Result<Vec<Job>> {
        let jobs = self.read(|rows| match filter {
            Filter::All => rows.jobs("1", []),
            Filter::Mission(id) => rows.jobs("mission = ?1", [id.0]),
            Filter::Parent(session) => rows.jobs("parent = ?1", [session]),
        });
        jobs?.into_iter().map(|job| self.settled(job)).collect()
    }

    fn is_dead(&self, job: &Job) -> bool {
        job.progress.is_live() && !store::is_locked(&self.folder(job.id).join(RUNNING))
    }

    /// It may have ended well since it was read, so it is read again where nobody can change it.
    fn settled(&self, job: Job) -> Result<Job> {
        if self.is_dead(&job) { self.change(job.id, |_| Ok(())) } else { Ok(job) }
    }

    /// For the process that runs it, which asks many times a second.
    pub fn progress(&self, id: JobId) -> Result<Progress> {
        let query = "SELECT id, progress FROM jobs WHERE id = ?1";
        let found = self.read(|rows| rows.tables.records::<'J', _>(query, [id.0]))?.pop();
        found.map(|(_, progress)| progress).ok_or_else(|| unknown(id))
    }

    pub fn change(&self, id: JobId, change: impl FnOnce(&mut Job) -> Result<()>) -> Result<Job> {
        self.at_once(|rows| {
            let mut job = rows.job(id)?;
            if self.is_dead(&job) {
                job.progress.move_to(State::Interrupted);
            }
            change(&mut job).and_then(|()| rows.save(&job)).map(|()| job)
        })
    }

    pub fn update(&self, id: JobId, update: impl FnOnce(&mut Progress)) -> Result<Job> {
        self.change(id, |job| {
            update(&mut job.progress);
            Ok(())
        })
    }

    pub fn add_mission(&self, mission: &Mission) -> Result<MissionId> {
        self.read(|rows| rows.tables.insert("INSERT INTO missions (record) VALUES (?1)", [encode(mission)?]))
    }

    pub fn mission(&self, id: MissionId) -> Result<Mission> {
        self.read(|rows| rows.mission(id))
    }

    /// Fails unless a job may be filed under it.
    pub fn require_open(&self, id: MissionId) -> Result<()> {
        self.read(|rows| rows.require_open(id))
    }

    pub fn missions(&self) -> Result<Vec<(MissionId, Mission)>> {
        self.read(|rows| rows.missions("1", []))
    }

    /// `change` gets its jobs that are alive too, and none can start meanwhile.
    pub fn change_mission(&self, id: MissionId, change: impl FnOnce(&mut Mission, &[Job]) -> Result<()>) -> Result<()> {
        self.at_once(|rows| {
            let (mut mission, mut live) = (rows.mission(id)?, rows.live()?);
            live.retain(|job| job.spec.mission == Some(id));
            change(&mut mission, &live)?;
            rows.tables.run("UPDATE missions SET record = ?2 WHERE id = ?1", params![id.0, encode(&mission)?]).map(drop)
        })
    }
}

struct Rows<'a> {
    tables: &'a JsonStore,
    records: &'a JobStore,
}

impl Rows<'_> {
    fn jobs(&self, condition: &str, values: impl Params) -> Result<Vec<Job>> {
        let query = format!("SELECT id, brief, progress FROM jobs WHERE {condition} ORDER BY id");
        let job = |(id, brief, progress): (u32, String, String)| {
            Ok(Job { id: Id(id), spec: self.tables.decode(&brief)?, progress: self.tables.decode(&progress)? })
        };
        self.tables.rows(&query, values)?.into_iter().map(job).collect()
    }

    fn job(&self, id: JobId) -> Result<Job> {
        self.jobs("id = ?1", [id.0])?.pop().ok_or_else(|| unknown(id))
    }

    fn live(&self) -> Result<Vec<Job>> {
        Ok(self.jobs("is_live", [])?.into_iter().filter(|job| !self.records.is_dead(job)).collect())
    }

    fn save(&self, Job { id, spec: brief, progress }: &Job) -> Result<()> {
        let (mission, is_live) = (brief.mission.map(|id| id.0), progress.is_live());
        let update = "UPDATE jobs SET mission = ?2, parent = ?3, is_live = ?4, progress = ?5, brief = ?6 WHERE id = ?1";
        self.tables
            .run(update, params![id.0, mission, brief.parent, is_live, encode(progress)?, encode(brief)?])
            .map(drop)
    }

    fn admit(&self, brief: &JobSpec) -> Result<()> {
        brief.mission.map_or(Ok(()), |id| self.require_open(id))?;
        if self.live()?.iter().filter(|job| job.spec.pool == brief.pool).count() >= MAX_AT_ONCE {
            let message = format!("at most {MAX_AT_ONCE} subagents may run at once");
            return Err(Error::new(Code::JobLimit, message, "wait for one of `chime jobs list`, or stop it"));
        }
        Ok(())
    }

    fn missions(&self, condition: &str, values: impl Params) -> Result<Vec<(MissionId, Mission)>> {
        self.tables.records(&format!("SELECT id, record FROM missions WHERE {condition} ORDER BY id"), values)
    }

    fn mission(&self, id: MissionId) -> Result<Mission> {
        let hint = "see `chime missions list`; `chime missions add OBJECTIVE` makes one";
        let unknown = || Error::new(Code::UnknownMission, format!("there is no mission {id}"), hint);
        self.missions("id = ?1", [id.0])?.pop().map(|(_, mission)| mission).ok_or_else(unknown)
    }

    fn require_open(&self, id: MissionId) -> Result<()> {
        let hint = "start another with `chime missions add OBJECTIVE`";
        let closed = |_| Err(Error::new(Code::WrongState, format!("{id} is closed, so no job runs under it"), hint));
        self.mission(id)?.closed.map_or(Ok(()), closed)
    }
}

fn unknown(id: JobId) -> Error {
    Error::new(Code::UnknownJob, format!("there is no job {id}"), "see `chime jobs list`")
}
