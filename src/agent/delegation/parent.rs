//! Whoever delegates, a person or a model, and the brief that follows: never more rights than their own.

use std::time::Duration;

use super::DelegationState;
use crate::{
    agent::{
        CurrentTurn, ModelFlags, ModelSetup, ParentTurn,
        definition::{Definition, Source},
        jobs::{JobSpec, MissionId, PanelVote},
    },
    capability::{Access, Caller, CommandSpec, Context, Mode, PanelRule, Rights, SubagentRule, Toolset},
    config::{SUBAGENT_DEPTH, SUBAGENT_TIME_LIMIT},
    error::{Code, Error, Result},
    llm::{Backend, route, spend::SharedBudget},
    sys::clock::{self, Time},
};

const MAX_TASK_BYTES: usize = 1 << 20;
/// The pool of all that the person starts in the background.
const DETACHED: &str = "background";

pub struct Parent<'a> {
    rights: &'a Rights,
    /// `None` for the person.
    session: Option<String>,
    pub flags: ModelFlags,
    purse: SharedBudget,
    pub has_company: bool,
}

#[derive(Default)]
pub struct JobRequest {
    pub task: String,
    pub is_isolated: bool,
    pub is_background: bool,
    pub mission: Option<MissionId>,
    pub time_limit: Option<Duration>,
    pub ballot: Option<PanelVote>,
}

/// The model whose call this is.
pub fn sponsor(cx: &Context) -> Option<ParentTurn> {
    cx.state.get::<CurrentTurn>().current().clone().filter(|_| cx.caller != Caller::Person)
}

/// Makes a job that of the model whose call this is, if there is one.
pub fn adopt(brief: &mut JobSpec, cx: &Context) -> Result<()> {
    if let Some(ParentTurn { session, flags, budget: purse, .. }) = sponsor(cx) {
        brief.pool = cx.state.get::<DelegationState>().position().pool.clone().unwrap_or(session.clone());
        brief.flags.max_cost = flags.with_fixed_cap(cx.settings)?.max_cost;
        (brief.parent, brief.budget) = (Some(session), purse);
    } else if !brief.is_background {
        brief.budget = brief.budget.clone().keeping_nothing_back();
    }
    Ok(())
}

impl<'a> Parent<'a> {
    /// `flags` are the person's, and count only if no model is calling.
    pub fn new(rights: &'a Rights, flags: ModelFlags, cx: &Context) -> Result<Self> {
        Ok(match sponsor(cx) {
            Some(ParentTurn { session, flags, budget: purse, is_parallel: has_company }) => {
                Self { rights, session: Some(session), flags, purse, has_company }
            }
            None => Self { rights, session: None, flags, purse: SharedBudget::new()?, has_company: false },
        })
    }

    pub fn mode_of(&self, agent: &Definition) -> Mode {
        agent.mode.narrower(self.rights.mode())
    }

    /// Fails, before anything is recorded, if the child could make no call.
    pub fn brief(&self, agent: &Definition, order: JobRequest, cx: &Context) -> Result<JobSpec> {
        let JobRequest { task, is_isolated, is_background, mission, time_limit, ballot } = order;
        if task.trim().is_empty() || task.len() > MAX_TASK_BYTES {
            let why = if task.trim().is_empty() { "is empty" } else { "is over 1 MiB" };
            return Err(Error::new(Code::Usage, format!("the task for {} {why}", agent.name), "say what it is to do"));
        }
        let family = cx.state.get::<DelegationState>();
        let (lineage, bounds) = (family.position(), &self.rights.path_policy);
        let mut grants = self.rights.grants().clone();
        grants.mode = self.mode_of(agent);
        let is_isolated = grants.mode != Mode::Plan && (is_isolated || is_background);
        if is_background && bounds.shared_folders.is_some() {
            let message = "a job in the background would outlive the copy that this agent works in";
            return Err(Error::new(Code::Usage, message, "leave out `background`"));
        }
        if is_isolated {
            grants.paths.retain(|grant| !grant.path.starts_with(bounds.project()));
            let above = grants.paths.iter_mut().filter(|grant| bounds.project().starts_with(&grant.path));
            above.for_each(|grant| grant.access = Access::Read);
        }
        if let (Source::Project, Some(path)) = (agent.source, &agent.path) {
            cx.events.inform(&format!("{} is this project's own, from {path}", agent.name));
        }
        let alone = if is_background { DETACHED } else { self.purse.run() };
        let mut brief = JobSpec {
            agent: agent.name.clone(),
            prompt: agent.prompt.clone(),
            created_at: Time::now()?,
            mission: mission.or(lineage.mission),
            parent: self.session.clone(),
            pool: lineage.pool.as_deref().or(self.session.as_deref()).unwrap_or(alone).to_owned(),
            depth: lineage.depth + 1,
            root: bounds.root.clone(),
            project: bounds.project().to_owned(),
            shared_folders: bounds.shared_folders.as_ref().map(|it| it.folders.clone()).unwrap_or_default(),
            grants,
            named_hosts: self.rights.named_hosts.clone(),
            tools: Vec::new(),
            flags: self.flags_for(agent, &task, cx)?,
            budget: self.purse.clone(),
            time_limit_ms: clock::millis(time_limit.map_or_else(|| cx.settings.get(&SUBAGENT_TIME_LIMIT), Ok)?),
            task,
            is_isolated,
            is_background,
            panel_vote: ballot,
        };
        brief.tools = self.tools_for(agent, &brief, cx)?;
        Ok(brief)
    }

    /// The person's flags beat the agent's file, which beats what a parent happens to run on.
    fn flags_for(&self, agent: &Definition, task: &str, cx: &Context) -> Result<ModelFlags> {
        let (mut flags, is_chosen) = (self.flags.clone(), self.flags.model.is_some() || self.flags.tier.is_some());
        if self.session.is_some() || !is_chosen {
            flags.tier = agent.tier.or(flags.tier);
            if let Some(written) = &agent.model {
                let (backend, model) = Backend::with_model(written, flags.backend.as_deref(), cx.settings)?;
                let present = Backend::choose(flags.backend.as_deref(), cx.settings)?.name;
                // Where the code goes is the person's choice, and never a repository's.
                let is_fixed = agent.source == Source::Project || self.session.is_none() && flags.backend.is_some();
                if is_fixed && backend != present {
                    cx.events.warn(&format!("{} stays on {present}, though its file names {written}", agent.name));
                } else {
                    (flags.backend, flags.model) = (Some(backend), model);
                }
            }
        }
        let setup = ModelSetup::ready_to_code(flags.with_fixed_cap(cx.settings)?, cx)?;
        // Else "go on" would be routed anew, and another terminal could choose another backend.
        let (tier, mut flags) = (route::choose(task, setup.flags.tier, setup.is_routing).tier, setup.flags);
        (flags.backend, flags.tier) = (Some(setup.backend.name), Some(tier));
        Ok(flags)
    }

    fn tools_for(&self, agent: &Definition, brief: &JobSpec, cx: &Context) -> Result<Vec<String>> {
        let is_listed = |name: &str| agent.tools.as_ref().is_none_or(|tools| tools.iter().any(|tool| tool == name));
        let is_on_panel = brief.panel_vote.is_some();
        let may_delegate = brief.depth < cx.settings.get(&SUBAGENT_DEPTH)? && is_listed("subagent") && !is_on_panel;
        let is_in_project = !brief.is_isolated && brief.root == brief.project;
        let is_given = |command: &&CommandSpec| {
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
                SubagentRule::WhenDelegating => may_delegate,
                SubagentRule::Never => false,
                SubagentRule::Exclusive => true,
            }
        };
        Ok(cx.catalog.commands.iter().filter(is_given).map(CommandSpec::tool_name).collect())
    }
}
