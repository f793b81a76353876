//! Runs one job in this process, as an ordinary session on the ordinary agent loop, with the rights in its spec.

use super::{
    AgentPosition, DelegationState, Ending,
    channel::{JobChannel, StopReason},
    notifications, patch, workdir,
};
use crate::{
    agent::{
        Agent, AgentOptions, EditPolicy, Next, SessionChoice, TurnInput, TurnPolicy, TurnReport, environment,
        instructions,
        jobs::{Job, JobSpec, JobStore, Progress, Question, QuestionKind, State},
        state,
    },
    capability::{Context, Rights},
    config::SUBAGENT_TIME_LIMIT,
    error::{Code, Error, Result},
    search::index::Index,
    sys::{cancel::Cancel, clock::Time, process},
    workspace::snapshot::{Recorder, Turn},
};

const CONTINUE_MESSAGE: &str = "[Go on with your task. A call that has no result may or may not have run, and files \
may have changed, so read one again before you edit it.]";
const COPY_NOTE: &str = "[You work in a private copy of the project, so name files by relative paths. Your changes go \
back as a patch, without what a command writes to a path that git ignores.]";
const READ_ONLY_NOTE: &str = "[For you the project is read-only.]";

/// Runs one turn of a job, and records how the turn ended. The job stays `Running` if a message arrived just as it
/// finished, and the caller must then run it again. The caller must hold the job's lock.
pub fn run(job: &Job, store: &JobStore, is_direct: bool, cx: &Context) -> Result<(Job, Option<TurnReport>)> {
    let delegation = cx.state.get::<DelegationState>();
    let cancel = Cancel::default();
    let channel = JobChannel::new(job, store, &delegation.prompt_lock, is_direct, cx);
    store.update(job.id, |progress| progress.pid = Some(std::process::id()))?;

    // Changes that the job makes in its parent's own files are recorded as part of the parent's turn.
    let state = state::for_subagent(cx.state, job.spec.is_isolated);
    let before = if job.spec.writes() { state.get::<Recorder>().running_turn() } else { None };
    let job_cx = cx.with_cancel(&cancel).with_events(&channel).with_prompt(&channel);
    let (turn, stop_reason) = channel.supervise(&cancel, || {
        workdir::make_copy(job, store, &job_cx)?;
        run_turn(job, store, &job_cx.with_state(&state))
    });

    let changed =
        before.zip(state.get::<Recorder>().running_turn()).map(|(before, now)| now.files_changed_since(&before));
    let ending = state.get::<DelegationState>().position().ending.take();
    drop(state);
    if job.spec.is_isolated {
        let _ = Index::clear(&store.copy(job).root, cx.settings, &Cancel::default());
    }

    let turn_failure = match &turn {
        Ok(turn) => turn.failure.clone(),
        Err(error) => Some(error.clone()),
    };
    let failure = patch::collect(job, store, cx).err().or(turn_failure);
    let turn = turn.ok();
    let now = Time::now()?;
    let ended = store.update(job.id, |progress| {
        if let Some(turn) = &turn {
            progress.text = turn.text.clone();
            progress.model = Some(turn.model.clone());
        }
        progress.changed_files.extend(changed.unwrap_or_default());
        progress.changed_files.sort();
        progress.changed_files.dedup();
        progress.ended_at = Some(now);
        progress.pid = None;
        record_outcome(progress, job, failure, stop_reason, ending);
    })?;
    Ok((ended, turn))
}

/// Sets a job's state, failure and vote from the way in which its turn ended.
fn record_outcome(
    progress: &mut Progress,
    job: &Job,
    failure: Option<Error>,
    stop_reason: Option<StopReason>,
    ending: Option<Ending>,
) {
    if let Some(Ending::Vote(vote, _)) = &ending {
        progress.vote = Some(*vote);
    }

    // A stop reason counts only if it interrupted the turn, which may have finished first.
    if failure.as_ref().is_some_and(|error| error.code == Code::Interrupted) {
        progress.failure = None;
        match stop_reason {
            Some(StopReason::Stopped) => progress.move_to(State::Stopped),
            Some(StopReason::TimeLimit) => {
                progress.failure = Some(time_limit_error(job));
                progress.move_to(State::Failed);
            }
            Some(StopReason::Interrupted) | None => progress.move_to(State::Interrupted),
        }
        return;
    }

    progress.failure = failure;
    if let Some(Ending::Question(text)) = ending {
        progress.wait_for(Question { kind: QuestionKind::Question, text, detail: None });
    } else if progress.failure.is_some() {
        progress.move_to(State::Failed);
    } else if progress.inbox.is_empty() {
        progress.move_to(State::Done);
    } else {
        // A message arrived as the turn ended, so the job is still running.
        progress.ended_at = None;
    }
}

fn time_limit_error(job: &Job) -> Error {
    let message = format!("it was still working after its time limit of {:?}", job.spec.time_limit());
    Error::new(Code::TimeLimit, message, format!("raise --time-limit or {}", SUBAGENT_TIME_LIMIT.variable))
}

/// Starts or reopens the subagent's session with the spec's rights, and runs one turn in it.
fn run_turn(job: &Job, store: &JobStore, cx: &Context) -> Result<TurnReport> {
    let spec = &job.spec;
    process::exclude_from_path(&spec.project);
    let copy = spec.is_isolated.then(|| store.copy(job));
    let mut rights = Rights::new(workdir::path_policy(job, copy.as_ref(), cx)?, spec.grants.clone());
    rights.named_hosts = spec.named_hosts.clone();
    rights.tools = Some(spec.tools.clone());
    let author = spec.panel_vote.as_ref().map_or(cx.author, |vote| &vote.voter);
    let cx = &cx.as_tool().in_project(&rights).with_author(author);
    *cx.state.get::<DelegationState>().position() = AgentPosition {
        depth: spec.depth,
        pool: Some(spec.pool.clone()),
        mission: spec.mission,
        panel_vote: spec.panel_vote.clone(),
        ending: None,
    };

    let options = AgentOptions {
        model: spec.flags.clone(),
        session: SessionChoice::Subagent {
            id: job.progress.session.clone(),
            folder: spec.project.clone(),
            parent: spec.parent.clone(),
        },
        budget: Some(spec.budget.clone()),
        instructions: format!("\n\n{}{}", spec.prompt, instructions::all_sections(&rights, cx)),
    };
    let mut agent = Agent::start(options, cx)?;
    if job.progress.session.is_none() {
        store.update(job.id, |progress| progress.session = Some(agent.session.id().to_owned()))?;
    }

    let recorder = cx.state.get::<Recorder>();
    if spec.is_isolated {
        recorder.attach(store.copy(job).history()?);
        recorder.begin_turn(Turn::new(agent.session.id(), &spec.task)?, cx.control(std::time::Duration::ZERO))?;
    }

    let mut policy = SubagentPolicy(EditPolicy::from_now(cx));
    let is_first_turn = agent.session.messages().is_empty();
    let message = if is_first_turn { spec.task.as_str() } else { CONTINUE_MESSAGE };
    let mut input = TurnInput::typed(message);
    if is_first_turn {
        input.appended.push(format!("[{}]", environment::describe(&rights, cx)?));
        input.appended.extend(workspace_note(spec).map(str::to_owned));
    }
    input.appended.extend(cx.prompt.take_typed_messages().into_iter().map(|message| message.text));
    agent.run_turn(&input, &mut policy, cx)
}

/// Returns the note that tells a subagent that it works in a copy or may not write, if either is so.
fn workspace_note(spec: &JobSpec) -> Option<&'static str> {
    if spec.is_isolated {
        Some(COPY_NOTE)
    } else if spec.writes() {
        None
    } else {
        Some(READ_ONLY_NOTE)
    }
}

/// The turn policy of a subagent. It ends the turn once a tool call has asked the parent a question or cast a vote.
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
