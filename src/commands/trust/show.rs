//! `chime trust show`: shows a level of trust, and the record behind it.

use schemars::JsonSchema;
use serde::Serialize;

use super::ScopeArgs;
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    commands::review,
    error::{Error, Result},
    sys::shell::quote,
    unattended::{
        tasks::History,
        trust::{Evidence, JournalEntry, Level, READY, Trust},
    },
};

/// Show what `chime run` may do, and whether its record supports more
#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    scope: ScopeArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Trust")]
pub struct Report {
    /// The root of the repository, or null for the default.
    project: Option<String>,
    trust_level: Level,
    /// The level's name, and what it allows.
    allows: String,
    /// Whether the user has set this level or the default. Until then, chime lowers nothing.
    is_set: bool,
    /// How far the record supports the next level, from 0 to 1.
    readiness: f64,
    /// Whether `trust promote` would raise the level, which takes a readiness of 0.8.
    is_ready: bool,
    evidence: Evidence,
    last_change: Option<JournalEntry>,
    /// For the default, the projects that have a level of their own.
    projects: Vec<OwnLevel>,
    /// The reason why the levels cannot be read, which makes each of them T0.
    problem: Option<Error>,
    /// Whether `trust promote` left the level as it was.
    #[serde(skip)]
    pub(super) is_refused: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OwnLevel {
    project: String,
    trust_level: Level,
}

impl Capability for Show {
    const NAME: &'static str = "trust show";
    const EFFECT: Effect = Effect::Read;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See how far a project's record has come", "chime trust show --project web")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let history = review::open_history(cx)?;
        Report::read(self.scope.scope(cx)?, &history, cx)
    }
}

impl Report {
    pub(super) fn read(project: Option<String>, history: &History, cx: &Context) -> Result<Self> {
        let (trust, scope) = (Trust::read(cx.settings), project.as_deref());
        let evidence = Evidence::gather(scope, &trust, history)?;
        let own_level =
            |(path, trust_level): (Option<&str>, _)| Some(OwnLevel { project: path?.to_owned(), trust_level });
        Ok(Self {
            trust_level: trust.level(scope),
            allows: trust.level(scope).describe(),
            is_set: trust.is_set(scope),
            readiness: evidence.readiness(),
            is_ready: evidence.supports_promotion() && trust.damage.is_none(),
            evidence,
            last_change: trust.last_change(scope).cloned(),
            projects: trust.levels().filter(|_| scope.is_none()).filter_map(own_level).collect(),
            problem: trust.damage,
            project,
            is_refused: false,
        })
    }

    fn describe_readiness(&self) -> Option<String> {
        let (next, needed) = self.trust_level.above().zip(self.evidence.applied_needed)?;
        let flag = self.project.as_ref().map(|path| format!(" --project {}", quote(path))).unwrap_or_default();
        Some(if self.is_ready {
            format!("{:.2}, which supports {next}: `chime trust promote{flag}`", self.readiness)
        } else {
            format!("{:.2}; {next} takes {READY}, from at least {needed} applied patches", self.readiness)
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        (!self.is_refused).into()
    }

    fn text(&self, page: &mut Page) {
        let level = self.trust_level.to_string();
        page.item(if self.trust_level == Level::T0 { level.bad() } else { level.strong() } + "  ", &self.allows);
        let origin = match &self.last_change {
            Some(change) => Some(format!("{}: {}", change.time.format_local("%Y-%m-%d %H:%M"), change.cause)),
            None => self.problem.is_none().then(|| "never, so chime only reports, and lowers nothing".to_owned()),
        };
        let own_levels: Vec<String> =
            self.projects.iter().map(|own| format!("{}  {}", own.trust_level, page.path(&own.project))).collect();
        page.fields([
            (
                "for",
                Some(
                    self.project
                        .as_ref()
                        .map_or("research, and projects without a level of their own".to_owned(), |path| {
                            page.path(path)
                        }),
                ),
            ),
            ("problem", self.problem.as_ref().map(|error| format!("{error}; {}", error.hint))),
            ("changed", origin),
            ("record", Some(self.evidence.summary())),
            ("concern", self.evidence.cause_for_demotion.clone()),
            ("readiness", self.describe_readiness()),
            ("projects", Some(own_levels.join("\n"))),
        ]);
        if self.is_refused {
            let why = if self.trust_level == Level::T5 {
                "T5 is the highest level"
            } else {
                "the record does not support a higher level; `chime trust set` raises it anyway"
            };
            page.refusal(why);
        }
    }
}
