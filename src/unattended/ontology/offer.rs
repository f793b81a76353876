//! Decides which plan, skills, agents and MCP tools one attempt gets, and records their use.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    path::Path,
};

use sha2::{Digest, Sha256};

use super::{
    entity::{Entity, Kind, State, Use, UseOutcome},
    inventory,
};
use crate::{
    agent::{
        TurnReport,
        definition::AgentDefinitions,
        extensions::{Source, skills::Skills},
    },
    capability::{Context, Rights},
    config::RUN_SERVERS,
    error::Result,
    mcp::client::{ConnectionPool, ToolLimits, servers_in},
    sys::{clock::Time, id::Id, paths, text, words::ellipsize},
    unattended::tasks::{
        History, Task,
        attempt::{Attempt, AttemptHistory},
        similarity::keywords,
    },
};

const MAX_SKILL_CHARS: usize = 16_000;
/// The most MCP tools that are named with a task.
const MAX_NAMED_TOOLS: usize = 8;

/// What one attempt at a task is given. With an empty ontology, that is everything that is installed.
pub struct Offer<'a> {
    task: &'a Task,
    task_words: HashSet<String>,
    history: &'a History,
    entities: Vec<Entity>,
    /// The number of each entity to record, and whether it was withheld.
    uses: BTreeMap<u32, bool>,
}

/// Returns the share of the fitting tasks on which an entity in this state is used.
pub(super) fn share_of(state: State) -> f64 {
    match state {
        State::Experimental => 0.5,
        State::Candidate => 0.65,
        State::Stable => 1.0,
        State::New | State::Deprecated | State::Archived | State::Killed => 0.0,
    }
}

impl<'a> Offer<'a> {
    /// Prepares the offer for a task on the repository at `project`, or on none.
    pub fn new(task: &'a Task, project: Option<&Path>, history: &'a History, cx: &Context) -> Result<Self> {
        if history.has_ontology()? {
            inventory::refresh(project, history, cx)?;
        }
        Ok(Self {
            task,
            task_words: keywords(&task.draft.text),
            history,
            entities: history.entities()?,
            uses: BTreeMap::new(),
        })
    }

    /// Draws by a hash, so that each attempt at a task gets the same, and no two trials share their sides.
    fn is_drawn(&self, entity: &Entity) -> bool {
        let digest = Sha256::digest(format!("{} {}", entity.name, self.task.id));
        f64::from(digest[0]) / 256.0 < share_of(entity.state)
    }

    /// Returns whether the task gets an entity that fits it, and notes that for the record.
    fn try_out(&mut self, entity: &Entity) -> bool {
        let is_given = self.is_drawn(entity);
        if is_given || entity.state.is_on_trial() {
            self.uses.insert(entity.id.0, !is_given);
        }
        is_given
    }

    fn installed(&self, kind: Kind, name: &str, project: Option<&str>) -> Option<&Entity> {
        self.entities.iter().rfind(|entity| entity.is_written_as(kind, name, project))
    }

    fn admits(&self, kind: Kind, name: &str, project: Option<&str>) -> bool {
        self.installed(kind, name, project).is_none_or(|entity| self.is_drawn(entity))
    }

    fn shared_words(&self, name: &str, description: &str) -> usize {
        keywords(&format!("{name} {description}")).intersection(&self.task_words).count()
    }

    /// Returns the standing instructions. `written` is the text of `PLAN.md`.
    pub fn plan(&mut self, written: &str) -> Result<String> {
        if self.entities.is_empty() {
            return Ok(written.to_owned());
        }
        let versions = [inventory::plan_on_trial(&self.entities), inventory::stable_plan(&self.entities)];
        let chosen = versions.map(Option::<&Entity>::cloned).into_iter().flatten().find(|plan| self.try_out(plan));
        let content = chosen.map(|plan| self.history.content(plan.id)).transpose()?.flatten();
        Ok(content.unwrap_or_default().text)
    }

    /// Returns the whole text of the learned skills that the task gets. A trial would show nothing if the model could
    /// leave a skill unread.
    pub fn learned_skills(&mut self) -> Result<String> {
        let target = self.task.draft.target();
        let fits = |entity: &&Entity| entity.fit.as_ref().is_some_and(|fit| fit.includes(target, &self.task_words));
        let mut sections = String::new();
        for skill in self.entities.iter().filter(fits).cloned().collect::<Vec<_>>() {
            let Some(path) = skill.path.as_deref().filter(|_| share_of(skill.state) > 0.0) else { continue };
            // A file that cannot be read stops no task. The audit reports it.
            if let Ok(Some(text)) = text::read(path.as_ref())
                && self.try_out(&skill)
            {
                let folder = paths::to_text(Path::new(path).parent().unwrap_or(Path::new("")));
                let text = ellipsize(text::with_unix_endings(text).trim(), MAX_SKILL_CHARS);
                let text = text.replace("${SKILL_DIR}", "$SKILL_DIR").replace("$SKILL_DIR", &folder);
                sections += &format!("\n\n# A skill for this task\n{text}");
            }
        }
        Ok(sections)
    }

    /// Notes the plan and the learned skills with which an earlier attempt wrote the patch that this one goes on with.
    pub fn note_earlier_work(&mut self) -> Result<()> {
        self.plan("")?;
        self.learned_skills().map(drop)
    }

    /// Returns the list of the installed skills that the task gets, with those first that match its words.
    pub fn installed_skills(&self, rights: &Rights, cx: &Context) -> String {
        let root = &rights.path_policy.root;
        let project = paths::to_text(rights.path_policy.project());
        let Ok(skills) = Skills::load(Some(root), cx.settings) else { return String::new() };
        let mut offered: Vec<_> = skills
            .for_model()
            .into_iter()
            .filter(|skill| {
                self.admits(Kind::Skill, &skill.name, (skill.source == Source::Project).then_some(&project))
            })
            .collect();
        offered.sort_by_cached_key(|skill| Reverse(self.shared_words(&skill.name, &skill.description)));
        Skills::prompt_section_of(&offered, root, cx.events)
    }

    /// Returns an agent's prompt, or nothing if the task does not get that agent.
    pub fn agent_prompt(&mut self, name: &str, cx: &Context) -> Result<String> {
        let agent = AgentDefinitions::load(None, cx.settings, cx.catalog)?.find(name)?;
        let is_given = self.installed(Kind::Agent, name, None).cloned().is_none_or(|entity| self.try_out(&entity));
        Ok(if is_given { agent.prompt } else { String::new() })
    }

    /// Limits `pool` to the servers of `run.servers` and the tools that the task gets. Returns what to tell the model of
    /// them, or `None` if there is no such server.
    pub fn server_tools(&self, pool: &ConnectionPool, cx: &Context) -> Result<Option<String>> {
        let servers = cx.settings.get(&RUN_SERVERS)?;
        if servers.is_empty() {
            return Ok(None);
        }
        let known = servers_in(cx).user_servers()?;
        for name in servers.iter().filter(|name| known.iter().all(|server| server.name != **name)) {
            cx.events.warn(&format!("run.servers names `{name}`, which is no server of yours; see `chime mcp list`"));
        }
        let mut tools = inventory::server_tools(cx)?;
        tools.retain(|tool| servers.iter().any(|server| tool.name.starts_with(&format!("{server}."))));
        let (mut offered, withheld): (Vec<_>, Vec<_>) =
            tools.into_iter().partition(|tool| self.admits(Kind::McpTool, &tool.name, None));
        let mut note =
            format!("tool_help lists the tools of these servers, and tool_call runs one: {}.", servers.join(", "));
        pool.limit_to(ToolLimits { servers, withheld: withheld.into_iter().map(|tool| tool.name).collect() });

        offered.retain(|tool| self.shared_words(&tool.name, &tool.description) > 0);
        offered.sort_by_cached_key(|tool| Reverse(self.shared_words(&tool.name, &tool.description)));
        for (index, tool) in offered.iter().take(MAX_NAMED_TOOLS).enumerate() {
            note += if index == 0 { " These match the task's words:" } else { "" };
            note += &format!("\n- {}: {}", tool.name, tool.description);
        }
        Ok(Some(note))
    }

    /// Notes the installed skills that a turn has read, and the MCP tools that it has called.
    pub fn note_calls(&mut self, turn: &TurnReport, project: &Path, cx: &Context) {
        for call in turn.tool_calls.iter().filter(|call| call.error.is_none()) {
            let argument = |key| call.arguments.get(key).and_then(|value| value.as_str()).unwrap_or_default();
            let is_used = |entity: &&Entity| match (entity.kind, call.name.as_str()) {
                (Kind::Skill, "file_read") if !entity.is_learned() => {
                    let read = paths::resolve(argument("path").as_ref(), project, cx.settings.home().ok());
                    entity.path.as_deref().map(Path::new) == Some(&paths::resolve_symlinks(&read))
                }
                (Kind::McpTool, "mcp_call") => entity.name == format!("{}.{}", argument("server"), argument("tool")),
                _ => false,
            };
            self.uses.extend(self.entities.iter().filter(is_used).map(|entity| (entity.id.0, false)));
        }
    }

    /// Records the uses with the task's outcome and cost so far. `earlier` has the attempts before this one.
    pub fn record(&self, attempt: &Attempt, has_succeeded: bool, earlier: &AttemptHistory, cycle: u32) -> Result<()> {
        if self.uses.is_empty() {
            return Ok(());
        }
        let record = Use {
            task: self.task.id.clone(),
            title: self.task.draft.title(),
            cycle,
            time: Time::now()?,
            withheld: false,
            outcome: if has_succeeded { UseOutcome::Succeeded } else { UseOutcome::Failed },
            attempts: earlier.failures().count() as u32 + 1,
            cost_usd: earlier.cost() + attempt.cost_usd,
        };
        self.history.store.in_transaction(|_| {
            for (id, withheld) in &self.uses {
                self.history.save_use(Id(*id), &earlier.account, &Use { withheld: *withheld, ..record.clone() })?;
            }
            Ok(())
        })
    }
}
