//! Builds the report of `/context`: what fills the model's context window.

use crate::{
    agent::{Agent, slash_command::notice, tool_loop::COMPACT_AT_PERCENT},
    capability::{Line, Outcome, Styled},
};

const BAR_WIDTH: u64 = 30;

pub fn describe(agent: &Agent, model: &str) -> Outcome {
    let usage = agent.context_usage(model);
    let filled = (usage.total.saturating_mul(BAR_WIDTH).div_ceil(usage.window.max(1))).min(BAR_WIDTH);
    let fixed = usage.system_prompt + usage.instructions + usage.tools;
    let parts = [
        ("system prompt", usage.system_prompt),
        ("instructions", usage.instructions),
        ("tools", usage.tools),
        ("messages", usage.total.saturating_sub(fixed)),
    ];

    let mut lines: Vec<Line> = vec![
        model.strong() + format!(": about {} of {} tokens", usage.total, usage.window),
        "█".repeat(filled as usize).accent()
            + "░".repeat((BAR_WIDTH - filled) as usize).faint()
            + format!(" {}%", usage.percent()),
    ];
    lines.extend(parts.map(|(name, tokens)| format!("  {name}").faint().padded(16) + format!("{tokens:>8}")));
    lines.push(format!("The parts are estimates. chime compacts at {COMPACT_AT_PERCENT}%.").faint());
    notice(lines)
}
