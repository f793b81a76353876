use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    llm::spend::{Caps, Grouping, Level, SpendLog, Total, Usd},
    sys::{clock::Time, words::count},
};

/// Show what calls to models have cost, and how fast money is going
///
/// The rate is of the last 15 minutes: green under $0.10 a minute, amber up to $0.50, then red.
#[derive(clap::Args)]
pub struct Cost {
    /// Count from so long ago, such as 7d, or from a date or time [default: all]
    #[arg(long, value_name = "TIME")]
    since: Option<String>,

    /// How to break it down
    #[arg(long, default_value = "model")]
    by: Grouping,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    total_usd: Usd,
    since: Option<Time>,
    by: Grouping,
    groups: Vec<Total>,
    rate_usd_per_minute: Usd,
    rate_level: Level,
    last_hour_usd: Usd,
    /// Null when it is off.
    hour_cap_usd: Option<Usd>,
}

impl Capability for Cost {
    const NAME: &'static str = "cost";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("This week, day by day", "chime cost --since 7d --by day")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let now = Time::now()?;
        let since = self.since.map(|text| now.since(&text)).transpose()?;
        let book = SpendLog::existing(cx.settings)?;
        let totals = |since_unix: i64| book.as_ref().map_or(Ok(Vec::new()), |book| book.totals(since_unix, self.by));
        let sum = |totals: &[Total]| totals.iter().map(|total| total.cost_usd).sum::<Usd>();
        let in_last = |minutes: i64| totals(now.unix_seconds() - 60 * minutes + 1).map(|totals| sum(&totals));
        let (groups, rate) = (
            totals(since.map_or(i64::MIN, Time::unix_seconds))?,
            book.as_ref().map(|book| book.rate(now)).transpose()?.unwrap_or_default(),
        );
        Ok(Report {
            total_usd: sum(&groups),
            since,
            by: self.by,
            groups,
            rate_usd_per_minute: rate,
            rate_level: Level::of_rate(rate),
            last_hour_usd: in_last(60)?,
            hour_cap_usd: Caps::of(cx.settings)?.hour,
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let cells = |total: &Total| {
            let [calls, input, output] =
                [total.calls, total.input_tokens, total.output_tokens].map(|number| number.to_string().plain());
            [total.key.as_deref().unwrap_or("(none)").plain(), calls, input, output, total.cost_usd.to_string().plain()]
        };
        page.table(
            [&self.by.to_string().to_uppercase(), "CALLS", "TOKENS IN", "OUT", "COST"],
            self.groups.iter().map(cells),
        );
        page.gap();
        let rate = format!("{} a minute", self.rate_usd_per_minute);
        let rate = match self.rate_level {
            Level::Green => (rate + ", green").good(),
            Level::Amber => (rate + ", amber").warn(),
            Level::Red => (rate + ", red").bad(),
        };
        let cap = self.hour_cap_usd.map(|cap| format!(" of {cap}")).unwrap_or_default();
        page.line("total            ".faint() + self.total_usd.to_string().strong());
        page.line("last hour        ".faint() + format!("{}{cap}", self.last_hour_usd));
        page.line("last 15 minutes  ".faint() + rate);
        if let unsettled @ 1.. = self.groups.iter().map(|total| total.unsettled_calls).sum::<i64>() {
            page.item(
                "note: ".warn(),
                &format!(
                    "The worst case is charged for {} with no count from the provider.",
                    count(unsettled as usize, "call")
                ),
            );
        }
    }
}
