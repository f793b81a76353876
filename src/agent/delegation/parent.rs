//! Builds a job's spec for the user or the model that delegates. A job never gets more rights than its parent has.

use std::time::Duration;

use super::DelegationState;
use crate::{
    agent::{
        CurrentTurn, ModelFlags, ModelSetup, ParentTurn,
        definition::{Definition, Source},
        jobs::{Job, JobSpec, MissionId, PanelVote},
    },
    capability::{Access, Caller, CommandSpec, Context, Mode, PanelRule, Rights, SubagentRule, Toolset},
    config::{SUBAGENT_DEPTH, SUBAGENT_TIME_LIMIT},
    error::{Code, Error, Result},
    llm::{Backend, route, spend::SharedBudget},
    sys::clock::{self, Time},
};

const MAX_TASK_BYTES: usize = 1 << 20;
/// The pool that is shared by all the jobs that the user starts in the background.
const BACKGROUND_POOL: &str = "background";

/// The user or the model that delegates a job.
pub struct Parent<'a> {
    rights: &'a Rights,
    /// The delegating model's session, or `None` for the user.
    session: Option<String>,
    pub flags: ModelFlags,
    budget: SharedBudget,
    /// Whether other tool calls are running in parallel with this one.
    pub is_parallel: bool,
}

/// The parent's choices for one job.
#[derive(Default)]
pub struct JobRequest {
    pub task: String,
    pub is_isolated: bool,
    pub is_background: bool,
    pub mission: Option<MissionId>,
    pub time_limit: Option<Duration>,
    pub panel_vote: Option<PanelVote>,
}

/// Returns the turn of the model that made this call, or `None` if the caller is not a model in a turn.
pub fn calling_turn(cx: &Context) -> Option<ParentTurn> {
    if cx.caller == Caller::User {
        return None;
    }
    cx.state.get::<CurrentTurn>().lock().clone()
}

/// Returns whether the caller is the model that delegated `job`.
pub fn is_parent_of(job: &Job, cx: &Context) -> bool {
    calling_turn(cx).is_some_and(|turn| Some(turn.session_id) == job.spec.parent)
}

/// Makes the calling model the parent of a job that it resumes, so that the job uses the model's pool and budget.
///
/// If the user resumes a foreground job, its parent is no longer waiting for it, so none of the budget is reserved for
/// that parent.
pub fn adopt(spec: &mut JobSpec, cx: &Context) -> Result<()> {
    if let Some(ParentTurn { session_id: session, flags, budget, .. }) = calling_turn(cx) {
        spec.pool = cx.state.get::<DelegationState>().position().pool.clone().unwrap_or(session.clone());
        spec.flags.max_cost = flags.with_fixed_cap(cx.settings)?.max_cost;
        spec.parent = Some(session);
        spec.budget = budget;
    } else if !spec.is_background {
        spec.budget = spec.budget.clone().without_parent_allowance();
    }
    Ok(())
}

impl<'a> Parent<'a> {
    /// Returns the caller as a parent. `flags` are the user's, and apply only if the caller is not a model.
    pub fn new(rights: &'a Rights, flags: ModelFlags, cx: &Context) -> Result<Self> {
        Ok(match calling_turn(cx) {
            Some(ParentTurn { session_id: session, flags, budget, is_parallel }) => {
                Self { rights, session: Some(session), flags, budget, is_parallel }
            }
            None => Self { rights, session: None, flags, budget: SharedBudget::new()?, is_parallel: false },
        })
    }

    /// Returns the mode that `agent` would run in, which is the narrower of its own and the parent's.
    pub fn mode_of(&self, agent: &Definition) -> Mode {
        agent.mode.narrower(self.rights.mode())
    }

    /// Builds the spec of a job. Fails, before anything is recorded, if the subagent would be unable to call a model.
    pub fn job_spec(&self, agent: &Definition, request: JobRequest, cx: &Context) -> Result<JobSpec> {
        let JobRequest { task, is_isolated, is_background, mission, time_limit, panel_vote } = request;
        if task.trim().is_empty() || task.len() > MAX_TASK_BYTES {
            let why = if task.trim().is_empty() { "is empty" } else { "is over 1 MiB" };
            return Err(Error::new(Code::Usage, format!("the task for {} {why}", agent.name), "say what it is to do"));
        }

        let delegation = cx.state.get::<DelegationState>();
        let position = delegation.position();
        let path_policy = &self.rights.path_policy;
        let mut grants = self.rights.grants().clone();
        grants.mode = self.mode_of(agent);
        let is_isolated = grants.mode != Mode::Plan && (is_isolated || is_background);
        if is_background && path_policy.shared_folders.is_some() {
            let message = "a job in the background would outlive the copy that this agent works in";
            return Err(Error::new(Code::Usage, message, "leave out `background`"));
        }
        if is_isolated {
            // A job in a copy must not write to the original project through a grant inside it or above it.
            grants.paths.retain(|grant| !grant.path.starts_with(path_policy.project()));
            for grant in &mut grants.paths {
                if path_policy.project().starts_with(&grant.path) {
                    grant.access = Access::Read;
                }
            }
        }
        if let (Source::Project, Some(path)) = (agent.source, &agent.path) {
            cx.events.inform(&format!("{} is this project's own, from {path}", agent.name));
        }

        let created_at = Time::now()?;
        let flags = self.flags_for(agent, &task, cx)?;
        let time_limit = match time_limit {
            Some(limit) => limit,
            None => cx.settings.get(&SUBAGENT_TIME_LIMIT)?,
        };
        let default_pool = if is_background { BACKGROUND_POOL } else { self.budget.run_id() };
        let mut spec = JobSpec {
            agent: agent.name.clone(),
            prompt: agent.prompt.clone(),
            created_at,
            mission: mission.or(position.mission),
            parent: self.session.clone(),
            pool: position.pool.as_deref().or(self.session.as_deref()).unwrap_or(default_pool).to_owned(),
            depth: position.depth + 1,
            root: path_policy.root.clone(),
            project: path_policy.project().to_owned(),
            shared_folders: path_policy
                .shared_folders
                .as_ref()
                .map(|shared| shared.folders.clone())
                .unwrap_or_default(),
            grants,
            named_hosts: self.rights.named_hosts.clone(),
            tools: Vec::new(),
            flags,
            budget: self.budget.clone(),
            time_limit_ms: clock::millis(time_limit),
            task,
            is_isolated,
            is_background,
            panel_vote,
        };
        spec.tools = self.tools_for(agent, &spec, cx)?;
        Ok(spec)
    }

    /// Chooses the job's backend, model, tier and effort. The user's flags override the agent's file, which overrides
    /// what a parent runs on.
    fn flags_for(&self, agent: &Definition, task: &str, cx: &Context) -> Result<ModelFlags> {
        let mut flags = self.flags.clone();
        flags.effort =
            if self.session.is_some() { agent.effort.or(flags.effort) } else { flags.effort.or(agent.effort) };
        flags.max_rounds = flags.max_rounds.into_iter().chain(agent.max_rounds).min();
        let is_chosen = flags.model.is_some() || flags.tier.is_some();
        if self.session.is_some() || !is_chosen {
            flags.tier = agent.tier.or(flags.tier);
            if let Some(written) = &agent.model {
                let (backend, model) =
                    Backend::parse_backend_and_model(written, flags.backend.as_deref(), cx.settings)?;
                let current_backend = Backend::choose(flags.backend.as_deref(), cx.settings)?.name;
                // Only the user chooses which backend receives the code, so another's agent file cannot change it.
                let is_backend_fixed = matches!(agent.source, Source::Project | Source::Package)
                    || self.session.is_none() && flags.backend.is_some();
                if is_backend_fixed && backend != current_backend {
                    cx.events
                        .warn(&format!("{} stays on {current_backend}, though its file names {written}", agent.name));
                } else {
                    flags.backend = Some(backend);
                    flags.model = model;
                }
            }
        }

        let setup = ModelSetup::resolve_for_coding(flags.with_fixed_cap(cx.settings)?, cx)?;
        // Pin the tier and the backend. Otherwise the message that resumes the job would be routed afresh, and another
        // terminal could choose another backend.
        let tier = route::choose(task, setup.flags.tier, setup.is_routing).tier;
        let mut flags = setup.flags;
        flags.backend = Some(setup.backend.name);
        flags.tier = Some(tier);
        Ok(flags)
    }

    /// Returns the names of the tools that the subagent is offered.
    fn tools_for(&self, agent: &Definition, spec: &JobSpec, cx: &Context) -> Result<Vec<String>> {
        let is_listed = |name: &str| agent.tools.as_ref().is_none_or(|tools| tools.iter().any(|tool| tool == name));
        let is_on_panel = spec.panel_vote.is_some();
        let may_delegate = spec.depth < cx.settings.get(&SUBAGENT_DEPTH)? && is_listed("subagent") && !is_on_panel;
        let is_in_project = !spec.is_isolated && spec.root == spec.project;
        let is_offered = |command: &&CommandSpec| {
            let policy = command.tool;
            let name = command.tool_name();
            if !policy.is_offered_in(Toolset::Coding) {
                return false;
            }
            if policy.subagents != SubagentRule::Exclusive && !self.rights.has_tool(&name) {
                return false;
            }
            if is_on_panel && policy.panel != PanelRule::LikeAnySubagent {
                return policy.panel == PanelRule::Always;
            }
            match policy.subagents {
                SubagentRule::WhenListed => is_listed(&name),
                SubagentRule::InProjectOnly => is_in_project && is_listed(&name),
                SubagentRule::Beside(other) => is_listed(other) || is_listed(&name),
                SubagentRule::WhenDelegating => may_delegate,
                SubagentRule::Never => false,
                SubagentRule::Exclusive => true,
            }
        };
        Ok(cx.catalog.commands.iter().filter(is_offered).map(CommandSpec::tool_name).collect())
    }
}
