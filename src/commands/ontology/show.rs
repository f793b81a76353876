//! `chime ontology show`: shows one entity with its moves, its uses and its evidence.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    sys::text::escape_invisible,
    unattended::ontology::{Entity, Evidence, Kind, Move, Use},
};

const MAX_USES: u32 = 10;

/// Show an entity with its moves, its latest uses, and how tasks went with it and without it
#[derive(clap::Args)]
pub struct Show {
    /// The entity's id, such as E3, or its name
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    entity: Entity,
    /// Its moves, oldest first.
    moves: Vec<Move>,
    /// The latest ten tasks that used it, newest first.
    uses: Vec<Use>,
    evidence: Evidence,
    /// The text of a version of the plan.
    text: Option<String>,
}

impl Capability for Show {
    const NAME: &'static str = "ontology show";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See whether a skill helps", "chime ontology show E7")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let history = super::open(cx)?;
        let entity = history.find_entity(&self.id)?;
        Ok(Report {
            moves: history.moves(entity.id)?,
            uses: history.uses(entity.id, false, MAX_USES)?,
            evidence: Evidence::of(entity.id, &history)?,
            text: history.content(entity.id)?.filter(|_| entity.kind == Kind::Plan).map(|content| content.text),
            entity,
        })
    }
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        let Self { entity, moves, uses, evidence, text } = self;
        page.line(entity.label().strong() + "  " + super::styled_state(entity.state));
        let fit = entity.fit.as_ref().map(ToString::to_string);
        page.fields([
            ("about", Some(entity.description.clone()).filter(|text| !text.is_empty())),
            ("origin", Some(entity.origin.to_string())),
            ("file", entity.path.as_ref().map(|path| page.path(path))),
            ("for", fit),
            ("evidence", (evidence.without.tasks > 0).then(|| evidence.describe())),
        ]);

        page.gap();
        let move_cells = |step: &Move| {
            let (day, cycle) = (step.time.format_local("%F").plain(), step.cycle.to_string().plain());
            let (role, by) = (step.role.to_string().plain(), step.by.to_string().plain());
            [day, cycle, role, super::styled_state(step.to), by, step.reason.plain()]
        };
        page.table(["DAY", "CYCLE", "ROLE", "TO", "BY", "REASON"], moves.iter().map(move_cells));
        page.gap_if(!uses.is_empty());
        let use_cells = |record: &Use| {
            let (outcome, attempts) = (record.outcome.to_string().plain(), record.attempts.to_string().plain());
            [record.task.plain(), outcome, attempts, record.cost_usd.to_string().plain(), record.title.plain()]
        };
        page.table(["USED BY", "OUTCOME", "ATTEMPTS", "COST", "TASK"], uses.iter().map(use_cells));
        if let Some(text) = text {
            page.gap();
            page.block("    ", &escape_invisible(text));
        }
    }
}
