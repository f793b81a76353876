//! `chime request-network-access`: asks the user to let sandboxed commands reach more hosts.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    config::{HostGrant, NETWORK_ALLOW},
    error::{Code, Error, Result},
    sys::shell,
};

/// Ask the user to let this session's commands reach some hosts
#[derive(clap::Args)]
#[command(hide = true)]
pub struct RequestNetworkAccess {
    /// Hosts, e.g. registry.npmjs.org or *.crates.io
    #[arg(required = true)]
    domains: Vec<HostGrant>,

    /// The reason for access
    #[arg(long)]
    reason: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// All the hosts that commands may reach, including earlier grants.
    granted: Vec<String>,
}

impl Capability for RequestNetworkAccess {
    const NAME: &'static str = "request-network-access";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand().coding_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Outside a session, check whether the settings grant a host", "chime request-network-access pypi.org")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut granted = match cx.rights {
            Some(rights) => rights.grants().hosts.clone(),
            None => cx.settings.get(&NETWORK_ALLOW)?,
        };
        let new_hosts: Vec<HostGrant> = self.domains.into_iter().filter(|host| !granted.contains(host)).collect();
        if new_hosts.is_empty() {
            return Ok(Report { granted: host_names(&granted) });
        }
        let new_names = host_names(&new_hosts);
        granted.extend(new_hosts);

        let Some(rights) = cx.rights else {
            let config_command =
                shell::join(["chime", "config", "set", NETWORK_ALLOW.key, &host_names(&granted).join(",")]);
            let message = format!("there is no grant for {}, and no session to give one to", new_names.join(", "));
            let hint = format!("run `{config_command}`, or give --allow-host");
            return Err(Error::new(Code::NeedsConsent, message, hint));
        };

        let manual_command = shell::join(["chime", "code", "--allow-host", &new_names.join(",")]);
        let show_reason = |page: &mut Page| {
            if let Some(reason) = &self.reason {
                page.block("  The model says: ".faint(), reason);
            }
        };
        cx.authorize_with_detail(
            Action::OpenNetwork,
            &format!("let commands reach {}", new_names.join(", ")),
            &manual_command,
            &show_reason,
        )?;
        rights.grants().hosts.clone_from(&granted);
        Ok(Report { granted: host_names(&granted) })
    }
}

fn host_names(hosts: &[HostGrant]) -> Vec<String> {
    hosts.iter().map(HostGrant::to_string).collect()
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.item("granted  ".good(), &self.granted.join(", "));
    }
}
