use super::Record;
use crate::{
    agent::{
        delegation::access,
        jobs::{self, LinkKind, MissionId},
    },
    capability::{Capability, Context, Effect, ToolPolicy},
    error::Result,
    sys::{clock::Time, redact},
};

/// Link a pull request or a CI run to a mission, or give one that is linked a new result
#[derive(clap::Args)]
pub struct Link {
    /// The mission, such as M1
    id: MissionId,

    /// Its address, or another reference such as PR#4
    #[arg(value_name = "URL")]
    address: String,

    /// What it is [default: what the address looks like]
    #[arg(long, ignore_case = true)]
    kind: Option<LinkKind>,

    /// How it came out, such as passed, failed or merged
    #[arg(long, value_name = "TEXT")]
    result: Option<String>,
}

impl Capability for Link {
    const NAME: &'static str = "missions link";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("Its pull request", "chime missions link M1 https://example.com/me/app/pull/4"),
        ("From CI", "chime missions link M1 https://ci.example.com/81 --kind ci --result passed"),
    ];
    type Report = Record;

    fn run(self, cx: &Context) -> Result<Record> {
        let (records, url, time) =
            (access::records(cx)?, redact::urls(&super::text(self.address, &[], cx)?), Time::now()?);
        let result = self.result.map(|result| super::text(result, &[], cx)).transpose()?;
        records.change_mission(self.id, |mission, _| {
            match mission.links.iter_mut().find(|link| link.url == url) {
                Some(link) => {
                    (link.kind, link.result, link.time) =
                        (self.kind.unwrap_or(link.kind), result.or(link.result.take()), time);
                }
                None => {
                    mission.links.push(jobs::Link { kind: self.kind.unwrap_or(LinkKind::of(&url)), url, result, time })
                }
            }
            Ok(())
        })?;
        Record::read(self.id, &records, cx)
    }
}
