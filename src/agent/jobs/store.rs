//! Stores jobs and missions in `~/.chime/jobs.db`, and keeps a folder for each job.
//!
//! The process that runs a job locks a file in the job's folder. If a job is recorded as live and that file is not
//! locked, the process has died, and reading the job marks it as interrupted.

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
        cancel::{Cancel, POLL_INTERVAL},
        id::Id,
        json_store::{JsonStore, encode},
        random, store,
    },
    workspace::snapshot::ProjectCopy,
};

/// The most jobs of one pool that may run at a time.
pub const MAX_AT_ONCE: usize = 8;
const LOCK_FILE: &str = "running";
const COPY_FOLDER: &str = "copy";
/// How long an unused job folder is kept.
const FOLDER_RETENTION: Duration = Duration::from_secs(30 * 86_400);
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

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

/// The choice of jobs to list.
pub enum JobFilter<'a> {
    All,
    Mission(MissionId),
    Parent(&'a str),
}

/// The exclusive right to run a job or to touch its copy.
pub struct JobLock {
    pub job: Job,
    /// The locked file. The lock is released when its last handle is closed.
    pub lock_file: File,
}

/// The database of jobs and missions, and the jobs' folders.
pub struct JobStore {
    database: Mutex<JsonStore>,
    folders: PathBuf,
}

impl JobStore {
    /// Opens the store, and creates its database if there is none.
    pub fn create(settings: &Settings) -> Result<Self> {
        Self::new(JsonStore::open_or_create(settings.data_path("jobs.db")?, MIGRATIONS)?, settings)
    }

    /// Opens the store without creating its database. Use `create` to add a job or a mission.
    pub fn open(settings: &Settings) -> Result<Self> {
        Self::new(JsonStore::open_or_empty(settings.data_path("jobs.db")?, MIGRATIONS)?, settings)
    }

    fn new(database: JsonStore, settings: &Settings) -> Result<Self> {
        Ok(Self { database: Mutex::new(database), folders: settings.data_path("jobs")? })
    }

    pub fn folder(&self, id: JobId) -> PathBuf {
        self.folders.join(id.to_string())
    }

    /// Returns the job's private copy of the project, which may not exist.
    pub fn copy(&self, job: &Job) -> ProjectCopy {
        ProjectCopy::at(self.folder(job.id).join(COPY_FOLDER), &job.spec.project)
    }

    /// Returns the path of the job's saved patch, which is kept after the copy is removed.
    pub fn patch_file(&self, id: JobId) -> PathBuf {
        self.folder(id).join("changes.patch")
    }

    fn read<T>(&self, read: impl FnOnce(&Queries) -> Result<T>) -> Result<T> {
        read(&Queries { database: &self.database.lock(), store: self })
    }

    fn transaction<T>(&self, change: impl FnOnce(&Queries) -> Result<T>) -> Result<T> {
        self.read(|queries| queries.database.in_transaction(|_| change(queries)))
    }

    /// Records and locks a new job for each spec. If one cannot be added, none is.
    pub fn add(&self, specs: Vec<JobSpec>) -> Result<Vec<JobLock>> {
        store::prune_unused(&self.folders, FOLDER_RETENTION, |folder| !store::is_locked(&folder.join(LOCK_FILE)));
        self.transaction(|queries| specs.into_iter().map(|spec| self.add_one(spec, queries)).collect())
    }

    fn add_one(&self, spec: JobSpec, queries: &Queries) -> Result<JobLock> {
        queries.check_can_start(&spec)?;
        let id = queries.database.insert("INSERT INTO jobs (is_live, progress, brief) VALUES (0, '', '')", [])?;
        let job = Job { id, spec, progress: Progress::default() };

        // A copy left over from a deleted record may hold somebody's work, so move its folder aside.
        let folder = self.folder(id);
        if folder.join(COPY_FOLDER).exists() {
            let aside = folder.with_extension(&random::token()?[..8]);
            fs::rename(&folder, &aside).map_err(|cause| Error::io("create", &aside, &cause))?;
        }

        let lock_file = self.acquire_lock_file(id, || Cancel::default().sleep(POLL_INTERVAL))?;
        queries.save(&job)?;
        Ok(JobLock { job, lock_file })
    }

    /// Locks the job's lock file. Calls `pause` between attempts while another process holds the lock.
    fn acquire_lock_file(&self, id: JobId, pause: impl Fn() -> Result<()>) -> Result<File> {
        let path = self.folder(id).join(LOCK_FILE);
        let started = Instant::now();
        store::create_folder_for(&path)?;
        let file = File::create(&path).map_err(|cause| Error::io("lock", &path, &cause))?;
        while file.try_lock().is_err() {
            if started.elapsed() > LOCK_TIMEOUT {
                return Err(Error::new(Code::Locked, format!("another chime is busy with {id}"), "let it finish"));
            }
            pause()?;
        }
        Ok(file)
    }

    /// Locks a job that no process is running. If the job is live, the error ends with `consequence`.
    pub fn lock_idle(&self, id: JobId, consequence: &str, cancel: &Cancel) -> Result<JobLock> {
        let require_idle = || {
            let job = self.job(id)?;
            if job.progress.is_live() {
                return Err(job.wrong_state_error(
                    consequence,
                    format!("run `chime jobs wait {id}` or `chime jobs stop {id}` first"),
                ));
            }
            Ok(job)
        };

        require_idle()?;
        let lock_file = self.acquire_lock_file(id, || {
            cancel.sleep(POLL_INTERVAL)?;
            require_idle()?;
            Ok(())
        })?;
        Ok(JobLock { job: require_idle()?, lock_file })
    }

    /// Marks a locked job as running again, and saves it with any changes that the caller made to `lock.job`.
    pub fn reopen(&self, lock: &mut JobLock) -> Result<()> {
        let progress = &mut lock.job.progress;
        progress.move_to(State::Running);
        progress.failure = None;
        progress.ended_at = None;
        progress.is_stopping = false;
        self.transaction(|queries| {
            queries.check_can_start(&lock.job.spec)?;
            queries.save(&lock.job)
        })
    }

    pub fn job(&self, id: JobId) -> Result<Job> {
        self.mark_if_dead(self.read(|queries| queries.job(id))?)
    }

    /// Returns the matching jobs, oldest first.
    pub fn jobs(&self, filter: JobFilter) -> Result<Vec<Job>> {
        let jobs = self.read(|queries| match filter {
            JobFilter::All => queries.jobs("1", []),
            JobFilter::Mission(id) => queries.jobs("mission = ?1", [id.0]),
            JobFilter::Parent(session) => queries.jobs("parent = ?1", [session]),
        });
        jobs?.into_iter().map(|job| self.mark_if_dead(job)).collect()
    }

    /// Returns whether the job is recorded as live although no process holds its lock.
    fn is_dead(&self, job: &Job) -> bool {
        job.progress.is_live() && !store::is_locked(&self.folder(job.id).join(LOCK_FILE))
    }

    /// Marks a job as interrupted if its process has died. The job may have ended normally since it was read, so
    /// `change` reads it again inside a transaction.
    fn mark_if_dead(&self, job: Job) -> Result<Job> {
        if self.is_dead(&job) { self.change(job.id, |_| Ok(())) } else { Ok(job) }
    }

    /// Reads only a job's progress. The process that runs the job polls this many times a second.
    pub fn progress(&self, id: JobId) -> Result<Progress> {
        let query = "SELECT id, progress FROM jobs WHERE id = ?1";
        let found = self.read(|queries| queries.database.query_records::<'J', _>(query, [id.0]))?.pop();
        found.map(|(_, progress)| progress).ok_or_else(|| unknown_job(id))
    }

    /// Changes a job in one transaction, and returns it. A job whose process has died is first marked as interrupted.
    pub fn change(&self, id: JobId, change: impl FnOnce(&mut Job) -> Result<()>) -> Result<Job> {
        self.transaction(|queries| {
            let mut job = queries.job(id)?;
            if self.is_dead(&job) {
                job.progress.move_to(State::Interrupted);
            }
            change(&mut job)?;
            queries.save(&job)?;
            Ok(job)
        })
    }

    /// Changes a job's progress in one transaction, and returns the job.
    pub fn update(&self, id: JobId, update: impl FnOnce(&mut Progress)) -> Result<Job> {
        self.change(id, |job| {
            update(&mut job.progress);
            Ok(())
        })
    }

    pub fn add_mission(&self, mission: &Mission) -> Result<MissionId> {
        self.read(|queries| queries.database.insert("INSERT INTO missions (record) VALUES (?1)", [encode(mission)?]))
    }

    pub fn mission(&self, id: MissionId) -> Result<Mission> {
        self.read(|queries| queries.mission(id))
    }

    /// Fails unless the mission exists and is open, so that a job may be filed under it.
    pub fn require_open(&self, id: MissionId) -> Result<()> {
        self.read(|queries| queries.require_open(id))
    }

    pub fn missions(&self) -> Result<Vec<(MissionId, Mission)>> {
        self.read(|queries| queries.missions("1", []))
    }

    /// Changes a mission in one transaction. `change` also gets the mission's live jobs, and no job can start
    /// meanwhile.
    pub fn change_mission(&self, id: MissionId, change: impl FnOnce(&mut Mission, &[Job]) -> Result<()>) -> Result<()> {
        self.transaction(|queries| {
            let mut mission = queries.mission(id)?;
            let mut live = queries.live()?;
            live.retain(|job| job.spec.mission == Some(id));
            change(&mut mission, &live)?;
            queries
                .database
                .execute("UPDATE missions SET record = ?2 WHERE id = ?1", params![id.0, encode(&mission)?])?;
            Ok(())
        })
    }
}

/// The SQL queries on the store, available while its connection is locked.
struct Queries<'a> {
    database: &'a JsonStore,
    store: &'a JobStore,
}

impl Queries<'_> {
    fn jobs(&self, condition: &str, values: impl Params) -> Result<Vec<Job>> {
        let query = format!("SELECT id, brief, progress FROM jobs WHERE {condition} ORDER BY id");
        let job = |(id, spec, progress): (u32, String, String)| {
            Ok(Job { id: Id(id), spec: self.database.decode(&spec)?, progress: self.database.decode(&progress)? })
        };
        self.database.query_rows(&query, values)?.into_iter().map(job).collect()
    }

    fn job(&self, id: JobId) -> Result<Job> {
        self.jobs("id = ?1", [id.0])?.pop().ok_or_else(|| unknown_job(id))
    }

    fn live(&self) -> Result<Vec<Job>> {
        Ok(self.jobs("is_live", [])?.into_iter().filter(|job| !self.store.is_dead(job)).collect())
    }

    fn save(&self, Job { id, spec, progress }: &Job) -> Result<()> {
        let mission = spec.mission.map(|id| id.0);
        let is_live = progress.is_live();
        let update = "UPDATE jobs SET mission = ?2, parent = ?3, is_live = ?4, progress = ?5, brief = ?6 WHERE id = ?1";
        self.database
            .execute(update, params![id.0, mission, spec.parent, is_live, encode(progress)?, encode(spec)?])?;
        Ok(())
    }

    /// Fails if the job may not start, because its mission is not open or its pool is full.
    fn check_can_start(&self, spec: &JobSpec) -> Result<()> {
        if let Some(mission) = spec.mission {
            self.require_open(mission)?;
        }
        if self.live()?.iter().filter(|job| job.spec.pool == spec.pool).count() >= MAX_AT_ONCE {
            let message = format!("at most {MAX_AT_ONCE} subagents may run at once");
            return Err(Error::new(Code::JobLimit, message, "wait for one of `chime jobs list`, or stop it"));
        }
        Ok(())
    }

    fn missions(&self, condition: &str, values: impl Params) -> Result<Vec<(MissionId, Mission)>> {
        self.database.query_records(&format!("SELECT id, record FROM missions WHERE {condition} ORDER BY id"), values)
    }

    fn mission(&self, id: MissionId) -> Result<Mission> {
        let hint = "see `chime missions list`; `chime missions add OBJECTIVE` makes one";
        let unknown = || Error::new(Code::UnknownMission, format!("there is no mission {id}"), hint);
        self.missions("id = ?1", [id.0])?.pop().map(|(_, mission)| mission).ok_or_else(unknown)
    }

    fn require_open(&self, id: MissionId) -> Result<()> {
        if self.mission(id)?.closed.is_some() {
            let hint = "start another with `chime missions add OBJECTIVE`";
            return Err(Error::new(Code::WrongState, format!("{id} is closed, so no job runs under it"), hint));
        }
        Ok(())
    }
}

fn unknown_job(id: JobId) -> Error {
    Error::new(Code::UnknownJob, format!("there is no job {id}"), "see `chime jobs list`")
}
