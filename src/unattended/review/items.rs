//! Lists what awaits the user, and finds one such item by any of its ids.

use schemars::JsonSchema;
use serde::Serialize;

use super::{SealedPatch, decisions::board_listings};
use crate::{
    agent::jobs::{JobFilter, JobStore},
    capability::Context,
    config::{HostGrant, NETWORK_ALLOW},
    error::{Code, Error, Result},
    fleet::checks::TestsResult,
    sys::{
        clock::Time,
        words::{display_as_json, first_line},
    },
    unattended::tasks::{History, ResultId, TaskList, attempt::State, result::TaskResult},
};

const MAX_TITLE_CHARS: usize = 200;
/// How long a denied host stays on the list.
const HOST_SECONDS: i64 = 14 * 24 * 3600;

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "ReviewItemKind")]
pub enum ItemKind {
    Patch,
    Mutation,
    /// What an attempt asked in its last message, or what a subagent waits to be told.
    Question,
    DeniedHost,
    Parked,
}
display_as_json!(ItemKind);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ReviewItem")]
pub struct Item {
    pub id: String,
    pub kind: ItemKind,
    pub title: String,
    /// The id of the task that the item comes from.
    pub task: Option<String>,
    pub project: Option<String>,
    /// The cycle that the item comes from. A task's next question has the same id, and another cycle.
    pub cycle: Option<u32>,
    /// For a patch, what its tests said.
    pub tests_result: Option<TestsResult>,
    /// The number of warnings to read in `review show`, with any problem in pushing the patch.
    pub warning_count: usize,
    /// Whether the item is a patch whose file is gone, or whose seal does not verify. It can only be rejected or retried.
    pub damaged: bool,
    /// The result that the item comes from.
    #[serde(skip)]
    pub record: Option<(ResultId, TaskResult)>,
}

impl Item {
    fn new(kind: ItemKind, id: String, title: &str, record: Option<&(ResultId, TaskResult)>) -> Self {
        let result = record.map(|(_, result)| result);
        let tests = result.and_then(|result| result.verification.tests.as_ref());
        Self {
            id,
            kind,
            title: first_line(title, MAX_TITLE_CHARS),
            task: result.map(|result| result.id.clone()),
            project: result.and_then(|result| result.draft.project.clone()),
            cycle: result.map(|result| result.cycle),
            tests_result: (kind == ItemKind::Patch).then(|| tests.map_or(TestsResult::NotRun, |tests| tests.result)),
            warning_count: result.filter(|_| kind == ItemKind::Patch).map_or(0, |result| {
                result.warnings.len()
                    + usize::from(result.delivery.as_ref().is_some_and(|delivery| delivery.problem.is_some()))
            }),
            damaged: false,
            record: record.cloned(),
        }
    }

    fn patch(record: &(ResultId, TaskResult), cx: &Context) -> Self {
        let (_, result) = record;
        Self {
            damaged: SealedPatch::is_damaged(result, cx),
            ..Self::new(ItemKind::Patch, result.review_id().to_owned(), &result.draft.text, Some(record))
        }
    }

    /// Returns the host, with its port if it has one, of a denied host.
    pub fn host(&self) -> Option<&str> {
        self.id.strip_prefix("host:")
    }

    /// Returns the key under which the item is dismissed. A task comes up again with its next result, but a host never.
    pub fn dismissal_key(&self) -> String {
        match &self.record {
            Some((result, _)) if self.kind != ItemKind::DeniedHost => format!("{} {result}", self.id),
            _ => self.id.clone(),
        }
    }
}

/// Returns everything that awaits the user: the patches first, and the oldest of each kind first.
pub fn awaiting(history: &History, cx: &Context) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for item in including_dismissed(history, cx)? {
        if !history.is_handled(&item.dismissal_key())? {
            items.push(item);
        }
    }
    Ok(items)
}

fn including_dismissed(history: &History, cx: &Context) -> Result<Vec<Item>> {
    let listings = board_listings(cx)?;
    let is_closed = |result: &TaskResult| {
        result.entry_id().and_then(|id| listings.get(id)).is_some_and(|listing| listing.status.is_closed())
    };
    let proposals = history.undecided_proposals()?;
    let mut items: Vec<Item> =
        proposals.iter().filter(|(_, result)| !is_closed(result)).map(|record| Item::patch(record, cx)).collect();

    for (id, mutation) in history.mutations(true)? {
        items.push(Item::new(ItemKind::Mutation, id.to_string(), &mutation.change.summary(), None));
    }
    for job in JobStore::open(cx.settings)?.jobs(JobFilter::All)? {
        items.extend(
            job.progress
                .question
                .map(|question| Item::new(ItemKind::Question, job.id.to_string(), &question.text, None)),
        );
    }

    let latest = history.latest_results_since(Time::from_unix(Time::now()?.unix_seconds() - HOST_SECONDS))?;
    items.extend(of_open_tasks(history, cx)?);
    items.extend(denied_hosts(&latest, cx)?);
    Ok(items)
}

/// Returns the questions of the open tasks, and those that are parked. The questions of a patch are shown with it.
fn of_open_tasks(history: &History, cx: &Context) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for task in TaskList::read(cx.settings)?.open_tasks() {
        let latest = history.last_record(&task.id)?;
        let record = latest.as_ref().filter(|(_, result)| !result.outcome.is_success());
        let question = record.and_then(|(_, result)| result.questions.first());
        let attempts = history.attempt_history(&task.id)?;
        // A task that has been cleared or answered has no attempts left that count.
        if let Some(question) = question.filter(|_| !attempts.attempts.is_empty()) {
            items.push(Item::new(ItemKind::Question, format!("question:{}", task.id), question, record));
        }
        if attempts.state() == State::Parked {
            items.push(Item {
                task: Some(task.id.clone()),
                ..Item::new(ItemKind::Parked, task.id.clone(), &task.draft.text, record)
            });
        }
    }
    Ok(items)
}

/// Returns each host that a recent attempt was denied, unless it has been granted since.
fn denied_hosts(latest: &[(ResultId, TaskResult)], cx: &Context) -> Result<Vec<Item>> {
    let (grants, now) = (cx.settings.get(&NETWORK_ALLOW)?, Time::now()?);
    let mut items: Vec<Item> = Vec::new();
    for record in latest.iter().filter(|(_, result)| now.seconds_since(result.ended_at) < HOST_SECONDS) {
        // The name comes from a model, so it is offered only if granting it would grant that one host.
        for host in record.1.denied_hosts.iter().filter(|host| !host.contains(['*', ',', ' '])) {
            let Ok(wanted) = host.parse::<HostGrant>() else { continue };
            let port = host.rsplit_once(':').and_then(|(_, port)| port.parse().ok()).unwrap_or(443);
            if !grants.iter().any(|grant| grant.covers(wanted.host(), port))
                && items.iter().all(|item| item.host() != Some(host))
            {
                let title = format!("{host}, for: {}", record.1.draft.text);
                items.push(Item::new(ItemKind::DeniedHost, format!("host:{host}"), &title, Some(record)));
            }
        }
    }
    Ok(items)
}

/// Finds an item by its own id, or a proposal by the start of its task's or its entry's id. An item is also found
/// after it has been dismissed, and a proposal after it has been decided.
pub fn find(written: &str, history: &History, cx: &Context) -> Result<Item> {
    let wanted = written.trim().to_lowercase();
    let mut items = including_dismissed(history, cx)?;
    if let Some(index) = items.iter().position(|item| item.id.to_lowercase() == wanted) {
        return Ok(items.swap_remove(index));
    }
    let known: Vec<String> = items.iter().map(|item| item.id.clone()).collect();
    let unknown = || {
        let hint = "see `chime review list`, or `chime tasks list` for any other task";
        Error::unknown(Code::UnknownEntry, "item", written, known.iter().map(String::as_str), hint)
    };
    if ["t-", "ldg-"].iter().any(|start| start.starts_with(&wanted)) {
        return Err(unknown());
    }

    items.retain(|item| {
        matches!(item.kind, ItemKind::Parked | ItemKind::Question)
            && item.task.as_ref().is_some_and(|task| task.starts_with(&wanted))
    });
    items.sort_by_key(|item| item.kind != ItemKind::Parked);
    items.extend(history.proposals_starting_with(&wanted)?.iter().map(|record| Item::patch(record, cx)));
    let is_entry_prefix = wanted.starts_with("ldg-");
    if let Some(other) = items.iter().skip(1).find(|other| is_entry_prefix || other.task != items[0].task) {
        return Err(Error::new(
            Code::Usage,
            format!("`{written}` names both {} and {}", items[0].id, other.id),
            "give one of those ids",
        ));
    }
    items.into_iter().next().ok_or_else(unknown)
}
