//! Chooses the commands that a client is offered, and describes each one as an MCP tool.

use serde_json::{Value, json};

use super::output_schema::output_schema;
use crate::{
    capability::{Catalog, CommandSpec, Effect, Toolset},
    error::{Code, Error, Result},
};

const WAIT_ADVICE: &str =
    "\n\nEven with no timeout, a long wait ends with the error `still-running`. Call again to keep waiting.";

/// The flags that narrow the set of tools that the server offers.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ToolFilter {
    /// Offer only the tools that change nothing and run nothing
    #[arg(long)]
    pub read_only: bool,

    /// Offer only these commands or groups, such as doctor,handoff
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub groups: Vec<String>,

    /// Let clients put questions to your model, with no tools, for at most `capPeerUsd` a day
    #[arg(long)]
    pub share_model: bool,
}

impl ToolFilter {
    /// Returns the commands to offer. Fails if a group is unknown, or if no command is left.
    pub fn select<'a>(&self, catalog: &'a Catalog) -> Result<Vec<&'a CommandSpec>> {
        let mut commands: Vec<&CommandSpec> =
            catalog.commands.iter().filter(|command| may_be_served(command)).collect();

        let mut known_groups: Vec<&str> = commands.iter().map(|command| command.top_level_name()).collect();
        known_groups.dedup();
        let groups: Vec<&str> = self.groups.iter().map(|group| group.trim()).collect();
        if let Some(unknown) = groups.iter().find(|group| !known_groups.contains(group)) {
            let choices = format!("choose from {}", known_groups.join(", "));
            return Err(Error::unknown(Code::Usage, "group of tools", unknown, known_groups, &choices));
        }

        if !groups.is_empty() {
            commands.retain(|command| groups.contains(&command.top_level_name()));
        }
        if self.read_only {
            commands.retain(|command| command.effect == Effect::Read);
        }
        if commands.is_empty() {
            let hint = "leave out --read-only, or add a group";
            return Err(Error::new(Code::Usage, "no tool of those groups only reads", hint));
        }
        commands.extend(catalog.commands.iter().filter(|command| command.tool.shares_model && self.share_model));
        Ok(commands)
    }
}

fn may_be_served(command: &CommandSpec) -> bool {
    command.tool.is_offered_in(Toolset::General)
        && command.effect != Effect::Destroy
        && !command.tool.is_mcp_client
        && !command.tool.shares_model
}

/// Returns the command's entry in the result of `tools/list`.
pub fn definition(command: &CommandSpec) -> Value {
    let effect = command.effect;
    let mut description = command.description();
    if command.tool.only_waits {
        description.push_str(WAIT_ADVICE);
    }
    json!({
        "name": command.tool_name(),
        "title": format!("chime {}", command.name),
        "description": description,
        "inputSchema": command.argument_schema(),
        "outputSchema": output_schema(command.report_schema().as_value()),
        "annotations": {
            "readOnlyHint": effect == Effect::Read,
            // MCP calls any change destructive unless it is purely additive.
            "destructiveHint": !matches!(effect, Effect::Read | Effect::Record) || command.tool.is_destructive,
            "idempotentHint": effect == Effect::Read,
            "openWorldHint": effect == Effect::Exec || command.tool.is_open_world,
        },
    })
}
