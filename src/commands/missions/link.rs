//! `chime missions link`: links a pull request, a CI run or another reference to a mission.

use super::report::MissionReport;
use crate::{
    agent::{
        delegation::access,
        jobs::{self, LinkKind, MissionId},
    },
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    sys::{clock::Time, redact},
};

/// Link a pull request or a CI run to a mission, or update the result of an existing link
#[derive(clap::Args)]
pub struct Link {
    /// The mission, such as M1
    id: MissionId,

    /// The URL to link, or another reference such as PR#4
    #[arg(value_name = "URL")]
    address: String,

    /// The kind of link [default: guessed from the URL]
    #[arg(long, ignore_case = true)]
    kind: Option<LinkKind>,

    /// The result to record, such as passed, failed or merged
    #[arg(long, value_name = "TEXT")]
    result: Option<String>,
}

impl Capability for Link {
    const NAME: &'static str = "missions link";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Link a pull request", "chime missions link M1 https://example.com/me/app/pull/4"),
        ("Record the result of a CI run", "chime missions link M1 https://ci.example.com/81 --kind ci --result passed"),
    ];
    type Report = MissionReport;

    fn run(self, cx: &Context) -> Result<MissionReport> {
        let store = access::open_store(cx)?;
        let url = redact::urls(&super::text(self.address, &[], cx)?);
        let time = Time::now()?;
        let result = self.result.map(|result| super::text(result, &[], cx)).transpose()?;

        store.change_mission(self.id, |mission, _| {
            match mission.links.iter_mut().find(|link| link.url == url) {
                Some(link) => {
                    link.kind = self.kind.unwrap_or(link.kind);
                    link.result = result.or(link.result.take());
                    link.time = time;
                }
                None => {
                    let kind = self.kind.unwrap_or(LinkKind::from_url(&url));
                    mission.links.push(jobs::Link { kind, url, result, time });
                }
            }
            Ok(())
        })?;
        MissionReport::read(self.id, &store, cx)
    }
}
