//! `chime trends`: shows how each project's score has moved.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Line, Page, Render, Styled, ToolPolicy},
    error::Result,
    fleet::{
        doctor::scores::{Point, Scores, Trend},
        selection::ProjectArgs,
    },
    sys::{clock::Time, paths},
};

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MAX_BARS: usize = 30;

/// Show how each project's score has moved, from what `doctor --record` has stored
#[derive(clap::Args)]
#[command(mut_arg("projects", |arg| arg.help("Registry names, patterns or paths [default: all that have a score]")))]
pub struct Trends {
    /// Show scores since this time: a duration such as 7d, a date, or a time
    #[arg(long, value_name = "TIME", default_value = "90d")]
    since: String,

    #[command(flatten)]
    project_args: ProjectArgs,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    since: Time,
    /// The projects, with the lowest latest score first.
    projects: Vec<Trend>,
}

impl Capability for Trends {
    const NAME: &'static str = "trends";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See which projects got better or worse this month", "chime trends --since 30d")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let since = Time::now()?.parse_since(&self.since)?;
        let mut projects = Scores::open(cx.settings)?.since(since)?;
        if !self.project_args.is_empty() {
            let mut recorded = std::mem::take(&mut projects);
            for project in self.project_args.select(cx)? {
                let path = paths::to_text(&project.path);
                let points =
                    recorded.extract_if(.., |trend| trend.path == path).flat_map(|trend| trend.points).collect();
                projects.push(Trend { name: project.name, path, points });
            }
        }
        projects.sort_by_key(|trend| trend.points.last().map_or(u8::MAX, |point| point.score));
        Ok(Report { since, projects })
    }
}

/// Draws scores on a scale from 0 to 100. Of too many for a line, each bar has the last of its share.
fn sparkline(points: &[Point]) -> String {
    let shares = points.chunks(points.len().div_ceil(MAX_BARS).max(1)).filter_map(<[Point]>::last);
    shares.map(|point| BARS[usize::from(point.score.min(100)) * (BARS.len() - 1) / 100]).collect()
}

fn cells(Trend { name, points, .. }: &Trend) -> [Line; 6] {
    let (Some(first), Some(last)) = (points.first(), points.last()) else {
        return [name.strong(), "-".faint(), Line::default(), Line::default(), "no score yet".faint(), Line::default()];
    };
    let change = match i16::from(last.score) - i16::from(first.score) {
        0 => "0".faint(),
        rise @ 1.. => format!("+{rise}").good(),
        fall => fall.to_string().bad(),
    };
    [
        name.strong(),
        last.score.to_string().plain(),
        change,
        sparkline(points).accent(),
        first.at.format_local("%F").faint(),
        last.at.format_local("%F").faint(),
    ]
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        page.table(["PROJECT", "SCORE", "CHANGE", "TREND", "FIRST", "LAST"], self.projects.iter().map(cells));
        if self.projects.iter().all(|trend| trend.points.is_empty()) {
            page.line(
                "No score is stored for that time. ".plain()
                    + "chime doctor --all --record".command()
                    + " stores them.",
            );
        }
    }
}
