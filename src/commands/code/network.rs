use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    config::{HostGrant, NETWORK_ALLOW},
    error::{Code, Error, Result},
    sys::shell,
};

/// Ask the person to let this session's commands reach some hosts
#[derive(clap::Args)]
#[command(hide = true)]
pub struct RequestNetworkAccess {
    /// Such as registry.npmjs.org or *.crates.io
    #[arg(required = true)]
    domains: Vec<HostGrant>,

    /// What they are needed for
    #[arg(long)]
    reason: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    /// All the hosts that are open now.
    granted: Vec<String>,
}

impl Capability for RequestNetworkAccess {
    const NAME: &'static str = "request-network-access";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::up_front().coding_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Outside a session: is this a standing grant?", "chime request-network-access pypi.org")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let mut granted =
            cx.rights.map_or_else(|| cx.settings.get(&NETWORK_ALLOW), |rights| Ok(rights.grants().hosts.clone()))?;
        let wanted: Vec<HostGrant> = self.domains.into_iter().filter(|host| !granted.contains(host)).collect();
        let names = |hosts: &[HostGrant]| Vec::from_iter(hosts.iter().map(HostGrant::to_string));
        granted.extend(wanted.clone());
        match cx.rights {
            _ if wanted.is_empty() => {}
            Some(rights) => {
                let by_hand = shell::join(["chime", "code", "--allow-host", &names(&wanted).join(",")]);
                let reason = |page: &mut Page| {
                    self.reason.iter().for_each(|reason| page.block("  The model says: ".faint(), reason))
                };
                cx.authorize_with_detail(
                    Action::OpenNetwork,
                    &format!("let commands reach {}", names(&wanted).join(", ")),
                    &by_hand,
                    &reason,
                )?;
                rights.grants().hosts.clone_from(&granted);
            }
            None => {
                let standing = shell::join(["chime", "config", "set", NETWORK_ALLOW.key, &names(&granted).join(",")]);
                let message =
                    format!("there is no grant for {}, and no session to give one to", names(&wanted).join(", "));
                return Err(Error::new(Code::NeedsConsent, message, format!("run `{standing}`, or give --allow-host")));
            }
        }
        Ok(Report { granted: names(&granted) })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.item("granted  ".good(), &self.granted.join(", "));
    }
}
