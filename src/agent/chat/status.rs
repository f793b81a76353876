//! Shows a conversation's state: on the screen, or as the line above a plain prompt.

use crate::{
    agent::{Agent, coder::CoderStatus},
    capability::{CommandHelp, Context},
    error::Result,
    llm::{EffortChoice, spend::Usd},
    mcp::client::Servers,
    search::index::Index,
};

/// Opens the screen's editor, if there is a screen, and fills in the status that does not change.
pub fn open_editor(commands: Vec<CommandHelp>, cx: &Context) -> Result<()> {
    let Some(screen) = cx.prompt.screen() else { return Ok(()) };
    // The status bar leaves out what it cannot read. The commands for the index and the servers say why.
    let is_indexed = cx.rights.is_some() && Index::is_built(cx.folder, cx.settings, cx.cancel).unwrap_or(false);
    let servers = Servers { settings: cx.settings, folder: cx.folder };
    let mcp_servers = servers.user_servers().iter().chain(&servers.project_servers()).map(Vec::len).sum();
    screen.update_status(&|status| {
        status.folder = cx.folder.to_owned();
        status.is_indexed = is_indexed;
        status.mcp_servers = mcp_servers;
    });
    screen.open_editor(&cx.settings.data_path("history")?, commands, cx.folder);
    Ok(())
}

/// Brings the screen's status up to date, if there is a screen.
pub fn show(agent: &Agent, model: &str, spent: Usd, cx: &Context) {
    let Some(screen) = cx.prompt.screen() else { return };
    let usage = agent.context_usage(model);
    screen.update_status(&|status| {
        model.clone_into(&mut status.model);
        status.effort = match agent.setup.effort {
            EffortChoice::Chosen(effort) | EffortChoice::Default(effort) => Some(effort.to_string()),
            EffortChoice::Unset => None,
        };
        status.cost_usd = spent.dollars();
        status.context_tokens = usage.total;
        status.context_window = usage.window;
    });
    if let Some(rights) = cx.rights {
        CoderStatus::show(rights, agent.session.id(), cx);
    }
}

/// Shows a message from the command line on the screen, if there is one, as if it had been typed there.
pub fn show_task(task: &str, cx: &Context) {
    if let Some(screen) = cx.prompt.screen() {
        screen.show_exchange(task, "");
    }
}

/// Opens the screen, if there is one, for a single turn. It has no slash commands.
pub fn open_for_task(agent: &Agent, task: &str, cx: &Context) -> Result<()> {
    if cx.prompt.screen().is_some() {
        show(agent, &agent.setup.unrouted_candidates(cx.settings)?[0], Usd::default(), cx);
        open_editor(Vec::new(), cx)?;
        show_task(task, cx);
    }
    Ok(())
}

/// Returns the status that a plain terminal shows with each prompt.
pub fn line(agent: &Agent, model: &str, spent: Usd, cx: &Context) -> String {
    let coder_status = cx.rights.map(|rights| CoderStatus::read(rights, agent.session.id(), cx).into_line() + " · ");
    let effort = match agent.setup.effort {
        EffortChoice::Chosen(effort) => format!(" · effort {effort}"),
        EffortChoice::Default(_) | EffortChoice::Unset => String::new(),
    };
    let percent = agent.context_usage(model).percent();
    format!("{}{model}{effort} · {spent} · {percent}% of context", coder_status.unwrap_or_default())
}
