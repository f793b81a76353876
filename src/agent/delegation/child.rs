//! Runs one job in this process: an ordinary session on the ordinary loop, with the rights in its brief.

use super::{
    AgentPosition, DelegationState, Ending,
    channel::{JobChannel, StopReason},
    notifications, patch,
};
use crate::{
    agent::{
        Agent, AgentOptions, EditPolicy, Next, SessionChoice, TurnPolicy, TurnReport, instructions,
        jobs::{Job, JobStore, Question, QuestionKind, State},
        state,
    },
    capability::{Context, Mode, Rights},
    config::{PathPolicy, SUBAGENT_TIME_LIMIT, SharedFolders},
    error::{Code, Error, Result},
    project::git,
    search::index::Index,
    sys::{cancel::Cancel, clock::Time, env},
    workspace::snapshot::{Recorder, Turn},
};

const GO_ON: &str = "[Go on with your task. A call that has no result may or may not have run, and files may have \
changed, so read one again before you edit it.]";
const IN_A_COPY: &str = "[You work in a private copy of the project, so name files by relative paths. Your changes go \
back as a patch, without what a command writes to a path that git ignores.]";
const READ_ONLY: &str = "[For you the project is read-only.]";

/// Where the parent works, or else the job's copy of that.
pub fn bounds(job: &Job, copy: Option<&JobStore>, cx: &Context) -> Result<PathPolicy> {
    let (brief, copy) = (&job.spec, copy.map(|records| records.copy(job)));
    let root = copy.as_ref().map_or(&brief.root, |copy| &copy.root);
    if !root.is_dir() {
        let message = format!("the folder of {} is gone: {}", job.name(), root.display());
        return Err(Error::new(Code::MissingFolder, message, "put it back, or start a new job"));
    }
    let of_parent = || SharedFolders { project: brief.project.clone(), folders: brief.shared_folders.clone() };
    let of_copy = copy.as_ref().map(|copy| copy.borrowed(&brief.project)).transpose()?;
    let borrowed = of_copy.or_else(|| (brief.root != brief.project).then(of_parent));
    Ok(PathPolicy { shared_folders: borrowed, ..PathPolicy::new(root.clone(), git::folders(root), cx.settings)? })
}

pub fn make_copy(job: &Job, records: &JobStore, cx: &Context) -> Result<()> {
    let (copy, family) = (records.copy(job), cx.state.get::<DelegationState>());
    if !job.spec.is_isolated || copy.exists()? {
        return Ok(());
    }
    let _whole = family.files.read();
    copy.make(&bounds(job, None, cx)?, cx.control(Default::default())).inspect_err(|_| copy.remove())
}

/// The caller holds its claim. Its record says how it ended, or that it is still running if a message came just then.
pub fn run(job: &Job, records: &JobStore, is_direct: bool, cx: &Context) -> Result<(Job, Option<TurnReport>)> {
    let (family, cancel) = (cx.state.get::<DelegationState>(), Cancel::default());
    let wire = JobChannel::new(job, records, &family.prompt_lock, is_direct, cx);
    records.update(job.id, |progress| progress.pid = Some(std::process::id()))?;
    // What it changes in its parent's own files is part of its parent's turn.
    let kept = state::for_subagent(cx.state, job.spec.is_isolated);
    let before = kept.get::<Recorder>().so_far().filter(|_| job.spec.writes());
    let inner = cx.with_cancel(&cancel).with_events(&wire).with_prompt(&wire);
    let (turn, halt) = wire.supervise(&cancel, || {
        make_copy(job, records, &inner).and_then(|()| converse(job, records, &inner.with_state(&kept)))
    });
    let changed = before.zip(kept.get::<Recorder>().so_far()).map(|(before, now)| now.files_changed_since(&before));
    let ending = kept.get::<DelegationState>().position().ending.take();
    drop(kept);
    let _ = job.spec.is_isolated.then(|| Index::clear(&records.copy(job).root, cx.settings, &Cancel::default()));
    let failure = turn.as_ref().map_or_else(|error| Some(error.clone()), |turn| turn.failure.clone());
    let failure = patch::collect(job, records, cx).err().or(failure);
    let (turn, now) = (turn.ok(), Time::now()?);
    let ended = records.update(job.id, |progress| {
        if let Some(turn) = &turn {
            (progress.text, progress.model) = (turn.text.clone(), Some(turn.model.clone()));
        }
        progress.changed_files.extend(changed.unwrap_or_default());
        progress.changed_files.sort();
        progress.changed_files.dedup();
        (progress.ended_at, progress.pid) = (Some(now), None);
        let is_cut_off = failure.as_ref().is_some_and(|error| error.code == Code::Interrupted);
        progress.failure = failure.filter(|_| !is_cut_off);
        if let Some(Ending::Vote(vote, _)) = &ending {
            progress.vote = Some(*vote);
        }
        match (halt.filter(|_| is_cut_off), ending) {
            (Some(StopReason::Stopped), _) => progress.move_to(State::Stopped),
            (Some(StopReason::TimeLimit), _) => {
                progress.failure = Some(out_of_time(job));
                progress.move_to(State::Failed);
            }
            _ if is_cut_off => progress.move_to(State::Interrupted),
            (_, Some(Ending::Question(text))) => {
                progress.wait_for(Question { kind: QuestionKind::Question, text, detail: None });
            }
            _ if progress.failure.is_some() => progress.move_to(State::Failed),
            _ if progress.inbox.is_empty() => progress.move_to(State::Done),
            _ => progress.ended_at = None,
        }
    })?;
    Ok((ended, turn))
}

fn out_of_time(job: &Job) -> Error {
    let message = format!("it was still working after its time limit of {:?}", job.spec.time_limit());
    Error::new(Code::TimeLimit, message, format!("raise --time-limit or {}", SUBAGENT_TIME_LIMIT.variable))
}

fn converse(job: &Job, records: &JobStore, cx: &Context) -> Result<TurnReport> {
    let brief = &job.spec;
    env::exclude_from_path(&brief.project);
    let mut rights = Rights::new(bounds(job, brief.is_isolated.then_some(records), cx)?, brief.grants.clone());
    (rights.named_hosts, rights.tools) = (brief.named_hosts.clone(), Some(brief.tools.clone()));
    let author = brief.panel_vote.as_ref().map_or(cx.author, |ballot| &ballot.voter);
    let cx = &cx.as_tool().in_project(&rights).with_author(author);
    *cx.state.get::<DelegationState>().position() = AgentPosition {
        depth: brief.depth,
        pool: Some(brief.pool.clone()),
        mission: brief.mission,
        panel_vote: brief.panel_vote.clone(),
        ending: None,
    };
    let options = AgentOptions {
        model: brief.flags.clone(),
        session: SessionChoice::Subagent {
            id: job.progress.session.clone(),
            folder: brief.project.clone(),
            parent: brief.parent.clone(),
        },
        budget: Some(brief.budget.clone()),
        instructions: format!("\n\n{}{}", brief.prompt, instructions::all(&rights, cx)),
    };
    let mut agent = Agent::start(options, cx)?;
    if job.progress.session.is_none() {
        records.update(job.id, |progress| progress.session = Some(agent.session.id().to_owned()))?;
    }
    let recorder = cx.state.get::<Recorder>();
    if brief.is_isolated {
        recorder.attach(records.copy(job).history()?);
        recorder.begin(Turn::new(agent.session.id(), &brief.task)?, cx.control(std::time::Duration::ZERO))?;
    }
    let mut watch = SubagentPolicy(EditPolicy::from_now(cx));
    let place =
        if brief.is_isolated { Some(IN_A_COPY) } else { (brief.grants.mode == Mode::Plan).then_some(READ_ONLY) };
    let (typed, place) = if agent.session.messages().is_empty() { (brief.task.as_str(), place) } else { (GO_ON, None) };
    let attached = Vec::from_iter(place.map(str::to_owned).into_iter().chain(cx.prompt.typed())).join("\n\n");
    agent.turn(typed, Some(&attached), &mut watch, cx)
}

struct SubagentPolicy(EditPolicy);

impl TurnPolicy for SubagentPolicy {
    fn after_calls(&mut self, cx: &Context) -> Next {
        let next = self.0.after_calls(cx);
        match cx.state.get::<DelegationState>().position().ending.clone() {
            Some(Ending::Question(text) | Ending::Vote(_, text)) => Next::Answer(text),
            None => next,
        }
    }

    fn notifications(&mut self, session: &str, cx: &Context) -> Vec<String> {
        notifications::for_model(session, cx)
    }
}
