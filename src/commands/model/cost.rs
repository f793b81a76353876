//! `chime cost`: reports what model calls have cost, and the current rate of spending.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    llm::spend::{AlertLevel, Caps, GroupTotal, Grouping, SpendLog, Usd},
    sys::{clock::Time, words::count},
};

/// Show what model calls have cost, and the current rate of spending
///
/// The rate covers the last 15 minutes. It is green under $0.10 a minute, amber up to $0.50, and red above that.
#[derive(clap::Args)]
pub struct Cost {
    /// Count only calls within this period, such as 7d, or since this date or time [default: all]
    #[arg(long, value_name = "TIME")]
    since: Option<String>,

    /// Group the calls by this property
    #[arg(long, default_value = "model")]
    by: Grouping,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    total_usd: Usd,
    since: Option<Time>,
    by: Grouping,
    groups: Vec<GroupTotal>,
    rate_usd_per_minute: Usd,
    rate_level: AlertLevel,
    last_hour_usd: Usd,
    /// The hourly spending cap. Null if the cap is off.
    hour_cap_usd: Option<Usd>,
    run_cap_usd: Option<Usd>,
    task_cap_usd: Option<Usd>,
}

impl Capability for Cost {
    const NAME: &'static str = "cost";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Show the last week's cost, day by day", "chime cost --since 7d --by day")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let now = Time::now()?;
        let since = self.since.map(|text| now.parse_since(&text)).transpose()?;
        let log = SpendLog::open_if_exists(cx.settings)?;
        let totals_since = |since_unix: i64| match &log {
            Some(log) => log.totals(since_unix, self.by),
            None => Ok(Vec::new()),
        };

        let groups = totals_since(since.map_or(i64::MIN, Time::unix_seconds))?;
        let rate = match &log {
            Some(log) => log.rate_per_minute(now)?,
            None => Usd::default(),
        };
        let last_hour = totals_since(now.unix_seconds() - 3600 + 1)?;
        let caps = Caps::from_settings(cx.settings)?;
        Ok(Report {
            total_usd: total_cost(&groups),
            since,
            by: self.by,
            groups,
            rate_usd_per_minute: rate,
            rate_level: AlertLevel::from_spending_rate(rate),
            last_hour_usd: total_cost(&last_hour),
            hour_cap_usd: caps.hour,
            run_cap_usd: caps.run,
            task_cap_usd: caps.task,
        })
    }
}

fn total_cost(groups: &[GroupTotal]) -> Usd {
    groups.iter().map(|group| group.cost_usd).sum()
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let cells = |total: &GroupTotal| {
            [
                total.key.as_deref().unwrap_or("(none)").plain(),
                total.calls.to_string().plain(),
                total.input_tokens.to_string().plain(),
                total.output_tokens.to_string().plain(),
                total.cost_usd.to_string().plain(),
            ]
        };
        page.table(
            [&self.by.to_string().to_uppercase(), "CALLS", "TOKENS IN", "OUT", "COST"],
            self.groups.iter().map(cells),
        );
        page.gap();

        let rate = format!("{} a minute", self.rate_usd_per_minute);
        let rate = match self.rate_level {
            AlertLevel::Green => (rate + ", green").good(),
            AlertLevel::Amber => (rate + ", amber").warn(),
            AlertLevel::Red => (rate + ", red").bad(),
        };
        let cap = self.hour_cap_usd.map(|cap| format!(" of {cap}")).unwrap_or_default();
        page.line("total            ".faint() + self.total_usd.to_string().strong());
        page.line("last hour        ".faint() + format!("{}{cap}", self.last_hour_usd));
        page.line("last 15 minutes  ".faint() + rate);

        let unsettled: i64 = self.groups.iter().map(|total| total.unsettled_calls).sum();
        if unsettled > 0 {
            let calls = count(unsettled as usize, "call");
            let note = format!("The worst case is charged for {calls} with no count from the provider.");
            page.item("note: ".warn(), &note);
        }
    }
}
