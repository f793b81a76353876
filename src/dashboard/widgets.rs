//! Lists the widgets of the canvas. To add one, write `widgets/ID.html`, and add its line here.

use serde::Serialize;

use super::reports::Source;
use crate::sys::words::display_as_json;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    Fleet,
    Operator,
    Cost,
    Debug,
    Federation,
}
display_as_json!(Preset);

impl Preset {
    pub const ALL: [Self; 5] = [Self::Fleet, Self::Operator, Self::Cost, Self::Debug, Self::Federation];
}

pub struct Widget {
    pub preset: Preset,
    pub id: &'static str,
    pub title: &'static str,
    /// The columns and rows that it takes, until the user resizes it.
    pub size: (u8, u8),
    pub sources: &'static [Source],
    /// The command that is suggested if the template prints nothing.
    pub fill: &'static str,
    pub template: &'static str,
}

macro_rules! widget {
    ($preset:ident, $id:literal, $title:literal, $size:expr, $sources:expr, $fill:literal) => {
        Widget {
            preset: Preset::$preset,
            id: $id,
            title: $title,
            size: $size,
            sources: &$sources,
            fill: $fill,
            template: include_str!(concat!("widgets/", $id, ".html")),
        }
    };
}

const DOCTOR: Source = Source::slow("doctor --all", 60);
pub const TRENDS: Source = Source::slow("trends --since 90d", 5);
const STATUS: Source = Source::slow("status --all", 15);
const AT_RISK: Source = Source::slow("status --all --at-risk", 60);
const BRANCHES: Source = Source::slow("branches --all", 60);
const DISK: Source = Source::slow("disk --all", 60);
const LOG: Source = Source::slow("log --all --since 7d", 30);
const CYCLES: Source = Source::quick("cycles list --limit 30");
const STATS: Source = Source::quick("cycles stats");
const DRIFT: Source = Source::quick("drift --limit 60");
const MUTATIONS: Source = Source::quick("mutations list");
const COST_BY_DAY: Source = Source::quick("cost --since 30d --by day");
const COST_BY_MODEL: Source = Source::quick("cost --since 30d --by model");
const ONTOLOGY: Source = Source::quick("ontology list --no-update");
const JOURNAL: Source = Source::quick("mcp journal");

#[rustfmt::skip]
pub const WIDGETS: &[Widget] = &[
    widget!(Fleet, "scores", "Score board", (2, 2), [DOCTOR], "chime projects scan ~/src --save"),
    widget!(Fleet, "trends", "Score trends", (2, 2), [TRENDS], "chime doctor --all --record"),
    widget!(Fleet, "findings", "Findings by kind", (1, 2), [DOCTOR], "chime projects scan ~/src --save"),
    widget!(Fleet, "attention", "Needs attention", (2, 2), [STATUS], "chime projects scan ~/src --save"),
    widget!(Fleet, "at-risk", "Work at risk", (1, 2), [AT_RISK], "chime projects scan ~/src --save"),
    widget!(Fleet, "branches", "Branches", (1, 2), [BRANCHES], "chime projects scan ~/src --save"),
    widget!(Fleet, "disk", "Disk", (1, 2), [DISK], "chime projects scan ~/src --save"),
    widget!(Fleet, "commits", "Your recent commits", (2, 2), [LOG], "git commit"),
    widget!(Operator, "status", "Status", (2, 2), [CYCLES], "chime run"),
    widget!(Operator, "queue", "Queue and estimate", (2, 2), [Source::quick("estimate"), Source::quick("escalations list")], "chime tasks add TASK --project NAME"),
    widget!(Operator, "mutations", "Mutations", (2, 1), [MUTATIONS], "chime engines run discovery"),
    widget!(Operator, "decisions", "Applied against rejected", (1, 1), [STATS], "chime review"),
    widget!(Operator, "engines", "Engines", (1, 1), [Source::quick("engines list --no-update")], "chime engines run discovery"),
    widget!(Operator, "escalations", "Escalations", (1, 2), [Source::quick("escalations summary --since 30d"), Source::quick("escalations list")], "chime run"),
    widget!(Operator, "trust", "Trust", (1, 2), [Source::quick("trust show"), Source::quick("trust journal")], "chime trust set T2"),
    widget!(Operator, "drift", "Drift", (2, 2), [DRIFT], "chime run"),
    widget!(Operator, "jobs", "Jobs and missions", (4, 1), [Source::quick("jobs list --all"), Source::quick("missions list --all")], "chime agents run scout TASK"),
    widget!(Cost, "rate", "Rate and caps", (1, 2), [Source::quick("cost --since 1d")], "chime run"),
    widget!(Cost, "cost-by-day", "Cost over time", (3, 2), [COST_BY_DAY], "chime run"),
    widget!(Cost, "cost-by-model", "By model", (1, 2), [COST_BY_MODEL], "chime run"),
    widget!(Cost, "cost-by-project", "By project", (1, 2), [Source::quick("cost --since 30d --by project")], "chime run"),
    widget!(Cost, "cost-by-task", "By task", (1, 2), [Source::quick("cost --since 30d --by task"), Source::quick("tasks list")], "chime run"),
    widget!(Cost, "cost-by-fan-out", "By fan-out", (1, 2), [STATS], "chime run"),
    widget!(Cost, "tokens", "Tokens and cache hits", (2, 2), [COST_BY_MODEL], "chime run"),
    widget!(Cost, "cost-by-patch", "Cost for each applied patch", (2, 2), [STATS], "chime review"),
    widget!(Debug, "phases", "Phase timings", (1, 2), [CYCLES], "chime run"),
    widget!(Debug, "calls", "Model calls and errors", (2, 2), [STATS], "chime run"),
    widget!(Debug, "fan-out", "Tool fan-out", (1, 2), [STATS], "chime run"),
    widget!(Debug, "ontology", "Ontology and its audit", (2, 2), [ONTOLOGY, Source::quick("ontology audit --no-update")], "chime ontology"),
    widget!(Debug, "skill-graph", "Skill graph", (2, 2), [Source::quick("ontology graph --no-update")], "chime ontology learn"),
    widget!(Debug, "assembling", "Skills being assembled", (2, 1), [ONTOLOGY], "chime config set run.learnSkills on"),
    widget!(Debug, "fragmentation", "Fragmentation", (1, 1), [STATS], "chime run"),
    widget!(Debug, "re-anchors", "Re-anchor history", (1, 1), [DRIFT], "chime run"),
    widget!(Federation, "peers", "Peers", (4, 1), [Source::slow("peers list --timeout 10s", 5)], "chime mcp add NAME URL"),
    widget!(Federation, "journal", "Protocol journal", (2, 2), [JOURNAL], "chime mcp tools SERVER"),
    widget!(Federation, "tool-changes", "Tools that have emerged or changed", (2, 2), [JOURNAL], "chime mcp tools SERVER"),
    widget!(Federation, "board", "Handoff board", (2, 2), [Source::quick("handoff list --all")], "chime handoff propose --title TITLE"),
    widget!(Federation, "ledger", "Ledger", (2, 2), [Source::slow("ledger list --outbox", 1)], "chime run"),
];
