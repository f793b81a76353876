//! Says to whom a command is offered as a tool, and how its calls are run.

use schemars::JsonSchema;
use serde::Serialize;

/// How a command behaves as a tool. Start from `up_front`, `on_demand` or `people_only`, and chain the rest.
#[derive(Clone, Copy)]
pub struct ToolPolicy {
    pub exposure: Exposure,
    pub toolset: Toolset,
    pub subagents: SubagentRule,
    pub panel: PanelRule,
    is_up_front_when_coding: bool,
    pub is_parallel: bool,
    pub is_open_world: bool,
    pub is_destructive: bool,
    pub is_mcp_client: bool,
    pub shares_model: bool,
    pub only_waits: bool,
    pub is_polled: bool,
    pub implies_build_mode: bool,
}

/// When a model is offered a command.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Exposure {
    UpFront,
    OnDemand,
    PeopleOnly,
}

/// The set of tools that a command belongs to. `chime code` also has the general tools (`secretary`), on demand.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "Door")]
pub enum Toolset {
    #[serde(rename = "secretary")]
    General,
    #[serde(rename = "coder")]
    Coding,
}

/// When a subagent gets a tool. Except for `Exclusive`, its parent must have the tool too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SubagentRule {
    /// The subagent gets the tool if its agent file lists the tool, or lists no tools.
    WhenListed,
    /// The same, but only if the subagent works in the project itself, and not in a private copy.
    InProjectOnly,
    /// The subagent gets the tool if it gets the named one, which this tool is of no use without.
    Beside(&'static str),
    /// The subagent gets the tool if it may start subagents of its own.
    WhenDelegating,
    Never,
    /// Every subagent gets the tool up front, and no other agent is offered it.
    Exclusive,
}

/// When a member of a review panel gets a tool. The rule exists so that no member sees another's verdict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PanelRule {
    LikeAnySubagent,
    /// The member gets the tool even if its agent file does not list it.
    Always,
    Never,
}

impl ToolPolicy {
    const fn new(exposure: Exposure) -> Self {
        Self {
            exposure,
            toolset: Toolset::General,
            subagents: SubagentRule::WhenListed,
            panel: PanelRule::LikeAnySubagent,
            is_up_front_when_coding: false,
            is_parallel: false,
            is_open_world: false,
            is_destructive: false,
            is_mcp_client: false,
            shares_model: false,
            only_waits: false,
            is_polled: false,
            implies_build_mode: false,
        }
    }

    /// Sends the tool with every request to a model. Each such tool makes every request larger.
    pub const fn up_front() -> Self {
        Self::new(Exposure::UpFront)
    }

    /// Lets a model find the tool with `tool_help`, and call it with `tool_call`.
    pub const fn on_demand() -> Self {
        Self::new(Exposure::OnDemand)
    }

    /// Offers the command to no model and no MCP client.
    pub const fn people_only() -> Self {
        Self::new(Exposure::PeopleOnly)
    }

    /// Offers the tool only to an agent that works in a project, such as that of `chime code`.
    pub const fn coding_only(self) -> Self {
        Self { toolset: Toolset::Coding, ..self }
    }

    /// Sends a general tool up front to a coding agent, which would otherwise have it on demand.
    pub const fn up_front_when_coding(self) -> Self {
        Self { is_up_front_when_coding: true, ..self }
    }

    /// Runs consecutive calls of this tool at the same time, although it does more than read.
    pub const fn parallel(self) -> Self {
        Self { is_parallel: true, ..self }
    }

    /// Tells MCP clients that the tool contacts hosts that the user may not own.
    pub const fn open_world(self) -> Self {
        Self { is_open_world: true, ..self }
    }

    /// Tells MCP clients that the tool removes something from chime's own files, and does not only add to them.
    pub const fn destructive(self) -> Self {
        Self { is_destructive: true, ..self }
    }

    /// Marks a tool that reaches the user's MCP servers. chime's own MCP server does not offer such a tool.
    pub const fn mcp_client(self) -> Self {
        Self { is_mcp_client: true, ..self }
    }

    /// Marks a tool that spends the user's money for a peer. Only `mcp serve --share-model` offers it.
    pub const fn shares_model(self) -> Self {
        Self { shares_model: true, ..self }
    }

    /// Marks a tool that only waits, and fails with `still-running` at its `timeout` argument. chime's MCP server fills
    /// in that argument if a call has none, because clients give up on a call that takes too long.
    pub const fn only_waits(self) -> Self {
        Self { only_waits: true, ..self }
    }

    /// Marks a tool whose result changes by itself, so that repeating a call is not a loop.
    pub const fn polled(self) -> Self {
        Self { is_polled: true, ..self }
    }

    /// Makes `build` the default mode of an agent whose file lists this tool.
    pub const fn implies_build_mode(self) -> Self {
        Self { implies_build_mode: true, ..self }
    }

    pub const fn subagents(self, rule: SubagentRule) -> Self {
        Self { subagents: rule, ..self }
    }

    pub const fn panel(self, rule: PanelRule) -> Self {
        Self { panel: rule, ..self }
    }

    /// Returns how the tool is offered to a caller that has this toolset.
    pub fn exposure_in(&self, caller: Toolset) -> Exposure {
        match (caller, self.toolset) {
            (Toolset::General, Toolset::Coding) => Exposure::PeopleOnly,
            (Toolset::Coding, _) if self.is_up_front_when_coding => Exposure::UpFront,
            (Toolset::Coding, Toolset::General) if self.exposure == Exposure::UpFront => Exposure::OnDemand,
            _ => self.exposure,
        }
    }

    /// Returns whether a caller that has this toolset may call the tool at all.
    pub fn is_offered_in(&self, caller: Toolset) -> bool {
        self.exposure_in(caller) != Exposure::PeopleOnly
    }
}
