//! `chime trust set`, `promote` and `lock`: the only commands that change a level.

use super::{ScopeArgs, show::Report};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::{review, text_args},
    error::Result,
    unattended::{
        tasks::History,
        trust::{Actor, Evidence, Level, Trust},
    },
};

/// Set a level of trust, whatever the record says. From then on, chime may lower it
#[derive(clap::Args)]
pub struct Set {
    #[arg(ignore_case = true)]
    level: Level,

    #[command(flatten)]
    scope: ScopeArgs,

    #[command(flatten)]
    reason: ReasonArgs,
}

/// Raise a level by one if the record supports that, and exit 1 if it does not
#[derive(clap::Args)]
pub struct Promote {
    #[command(flatten)]
    scope: ScopeArgs,
}

/// Set T0, so that no task starts. Without --project, this locks every project
#[derive(clap::Args)]
pub struct Lock {
    /// A registry name or a path [default: all, including those with a level of their own]
    #[arg(long, value_name = "PROJECT")]
    project: Option<String>,

    #[command(flatten)]
    reason: ReasonArgs,
}

#[derive(clap::Args)]
struct ReasonArgs {
    /// The cause to write in the journal
    #[arg(long, value_name = "TEXT", value_parser = text_args::parse)]
    reason: Option<String>,
}

impl Capability for Set {
    const NAME: &'static str = "trust set";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Have each proposal left as a branch", "chime trust set T4 --project web")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (scope, history) = (self.scope.scope(cx)?, History::open(cx.settings)?);
        let cause = self.reason.reason.unwrap_or_else(|| "set by you".to_owned());
        Trust::edit(cx, |trust| trust.set(scope.as_deref(), self.level, Actor::Person, cause, history.mark()?))?;
        Report::read(scope, &history, cx)
    }
}

impl Capability for Promote {
    const NAME: &'static str = "trust promote";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Go up a level once the record supports it", "chime trust promote --project web")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (project, history) = (self.scope.scope(cx)?, review::open_history(cx)?);
        let scope = project.as_deref();
        let is_promoted = Trust::edit(cx, |trust| {
            let evidence = Evidence::gather(scope, trust, &history)?;
            let Some(next) = trust.level(scope).above().filter(|_| evidence.supports_promotion()) else {
                return Ok(false);
            };
            trust.set(
                scope,
                next,
                Actor::Person,
                format!("promoted by you, after {}", evidence.summary()),
                history.mark()?,
            )?;
            Ok(true)
        })?;
        let mut report = Report::read(project, &history, cx)?;
        report.is_refused = !is_promoted;
        Ok(report)
    }
}

impl Capability for Lock {
    const NAME: &'static str = "trust lock";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[("Stop all unattended work", "chime trust lock")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let scope = ScopeArgs { project: self.project }.scope(cx)?;
        // Locking must work even if the history cannot be read.
        let history = History::open(cx.settings);
        let mark = history.as_ref().ok().and_then(|history| history.mark().ok()).unwrap_or_default();
        let cause = self.reason.reason.unwrap_or_else(|| "locked by you".to_owned());
        Trust::edit(cx, |trust| {
            let scopes: Vec<Option<String>> = match &scope {
                Some(_) => vec![scope.clone()],
                None => trust.levels().map(|(scope, _)| scope.map(str::to_owned)).collect(),
            };
            // The default comes last, since lowering it first would hide a project's old level from the journal.
            scopes
                .iter()
                .rev()
                .try_for_each(|scope| trust.set(scope.as_deref(), Level::T0, Actor::Person, cause.clone(), mark))
        })?;
        history.and_then(|history| Report::read(scope, &history, cx)).map_err(|error| {
            let hint = format!("the lock is set; {}", error.hint);
            error.with_hint(hint)
        })
    }
}
