use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    agent::{ModelFlags, ModelSetup},
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    commands::{tasks::Place, text_args},
    error::{Code, Error, Result},
    llm::{Message, Request, Stop, spend::Usd},
    sys::{clock::Time, words},
    unattended::tasks::{
        History, TaskDraft, TaskList,
        mutation::{Change, MutationId},
        result::AUTHOR,
        split::{self, Kind},
    },
};

const PARTS: RangeInclusive<usize> = 2..=6;
const INSTRUCTIONS: &str = "Split the developer's task into two to six parts. Each goes to a different worker, who sees \
only that part and starts from the same commit, so each must be whole in itself and need none of the others. Together \
they must do all of the task and no more. Answer with only a JSON array of strings, in the task's language.";

/// Say whether a task is really several, by rule; with --propose a model drafts the parts
#[derive(clap::Args)]
pub struct Split {
    /// Its text, or the id of one on the list; `-` reads it from stdin
    #[arg(required = true)]
    task: Vec<String>,

    /// Have a model draft two to six independent parts, and queue them for `chime mutations approve`
    #[arg(long)]
    propose: bool,

    #[command(flatten)]
    place: Place,

    #[command(flatten)]
    flags: ModelFlags,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    task: String,
    /// By rule, it is several tasks.
    compound: bool,
    kind: Option<Kind>,
    /// The rule's, or with --propose the model's.
    parts: Vec<String>,
    /// With --propose.
    mutation: Option<MutationId>,
    cost_usd: Usd,
}

impl Capability for Split {
    const NAME: &'static str = "split";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[
        ("By rule, for free", "chime split 'Fix the parser; update the docs'"),
        ("Divide a task that is parked", "chime split t-3fa8c1 --propose"),
    ];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let text = text_args::or_stdin(self.task.join(" "), cx)?;
        let is_id = text.starts_with("t-") && !text.contains(' ');
        let listed = is_id.then(|| TaskList::read(cx.settings)?.find(&text).cloned()).transpose()?;
        let wish = match &listed {
            Some(task) => task.draft.clone(),
            None if self.place.is_given() => self.place.wish(&text, cx)?,
            None => self.place.wish(&text, cx).or_else(|_| TaskDraft::new(&text))?,
        };
        let (kind, parts) = split::by_rule(&wish.text).map(|split| (split.kind, split.parts)).unzip();
        let (task, parts) = (wish.text.clone(), parts.unwrap_or_default());
        let mut report =
            Report { task, compound: kind.is_some(), kind, parts, mutation: None, cost_usd: Usd::default() };
        if self.propose {
            (report.parts, report.cost_usd) = draft(&wish.text, self.flags, cx)?;
            if wish.project.is_none() && !wish.research {
                cx.events
                    .warn("the parts name no project, so add that to their lines, or give --project or --research");
            }
            let part = |text: &String| Ok(TaskDraft { text: TaskDraft::new(text)?.text, source: None, ..wish.clone() });
            let parts = report.parts.iter().map(part).collect::<Result<_>>()?;
            let change = Change::Split { of: wish.text.clone(), replaces: listed.map(|task| task.id), parts };
            report.mutation = Some(History::create(cx.settings)?.propose(change, None, AUTHOR, Time::now()?)?.0);
        }
        Ok(report)
    }
}

fn draft(task: &str, flags: ModelFlags, cx: &Context) -> Result<(Vec<String>, Usd)> {
    let mut setup = ModelSetup::ready(flags, cx)?;
    let (mut candidates, mut budget) = (setup.unrouted_candidates(cx.settings)?, setup.budget(None, cx)?);
    let messages = [Message::User(task.to_owned())];
    let request = Request { system: INSTRUCTIONS, tools: &[], messages: &messages, max_tokens: setup.max_tokens };
    let answer = setup.client(&mut budget, cx).ask(&mut candidates, request, false)?;
    let parts = parts_in(&answer.turn.text);
    if answer.stop != Stop::Done || !PARTS.contains(&parts.len()) {
        let said = words::shortened(answer.turn.text.trim(), 300);
        let message = format!("the model did not draft two to six parts, so nothing was queued; it said: {said}");
        return Err(Error::new(Code::ModelRefused, message, "try `--tier strong`, or add the parts yourself"));
    }
    Ok((parts, budget.spent()))
}

/// Models put words or a fence around the array, or write a list.
fn parts_in(reply: &str) -> Vec<String> {
    let array = reply.find('[').zip(reply.rfind(']')).and_then(|(start, end)| reply.get(start..=end));
    let listed = || {
        let items = reply.lines().map(|line| line.trim().trim_start_matches(|c: char| c.is_ascii_digit()));
        items.filter_map(|line| Some(line.strip_prefix(['.', ')', '-', '*'])?.strip_prefix(' ')?.to_owned())).collect()
    };
    let parts: Vec<String> = array.and_then(|array| serde_json::from_str(array).ok()).unwrap_or_else(listed);
    parts.iter().map(|part| part.trim().to_owned()).filter(|part| !part.is_empty()).collect()
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        for (part, number) in self.parts.iter().zip(1..) {
            page.block(format!("{number}  ").faint(), part);
        }
        page.gap();
        page.paragraph(&match (self.mutation, self.kind) {
            (Some(id), _) => {
                format!("Drafted for {}. `chime mutations approve {id}` puts them on the list.", self.cost_usd)
            }
            (None, Some(kind)) => format!("That is a {kind} task. With --propose a model drafts independent parts."),
            (None, None) => "By rule, that is one task.".to_owned(),
        });
    }
}
