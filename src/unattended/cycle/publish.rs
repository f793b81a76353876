//! Runs the write and commit phases, which take stored results to the task list, the chronicle, the outbox, the board
//! and the wiki. Every step is safe to repeat.

use crate::{
    capability::Context,
    error::{Code, Error, Result},
    exchange::handoff::{AgentName, Board, LedgerLink, ProposalDraft},
    search::notes::{IfExists, Wiki},
    sys::{clock::Time, store, words::count},
    unattended::tasks::{
        History, TaskList, chronicle,
        result::{AUTHOR, Proposal, TaskOutput, TaskResult},
    },
};

/// Runs the write phase, which ticks the finished tasks and appends all unsettled results to the chronicle.
pub fn write(history: &History, cx: &Context) -> Result<String> {
    let results = history.unsettled_results()?;
    let successes: Vec<&TaskResult> =
        results.iter().map(|(_, result)| result).filter(|result| result.outcome.is_success()).collect();
    if !successes.is_empty() {
        TaskList::edit(cx.settings, cx.cancel, |task_list| {
            for result in &successes {
                task_list.tick(&result.id, &result.draft);
            }
            Ok(())
        })?;
    }
    chronicle::append(&results, cx.settings)?;
    Ok(format!("{} in the chronicle, {} ticked", count(results.len(), "result"), successes.len()))
}

/// Runs the commit phase, which publishes the output of every unsettled result. Returns those results and a summary.
///
/// `is_written` says whether the write phase succeeded. If it did not, the results stay unsettled so that the next
/// cycle writes them.
pub fn commit(history: &History, is_written: bool, cx: &Context) -> Result<(Vec<TaskResult>, String)> {
    let mut results = Vec::new();
    let mut errors = Vec::new();
    let mut published = 0;
    for (id, mut result) in history.unsettled_results()? {
        let output = history.output(id)?;
        if output.is_some() {
            published += 1;
        }
        let mut outcome = match output {
            Some(TaskOutput::Proposal(proposal)) => publish_proposal(&proposal, &mut result, cx),
            Some(TaskOutput::Note { name, text }) => publish_note(&Wiki::new(cx.settings)?, &name, &text, cx),
            None => Ok(()),
        };
        if outcome.is_ok() && is_written {
            outcome = history.settle(id, &result);
        }
        match outcome {
            Ok(()) => results.push(result),
            Err(error) => errors.push(error),
        }
    }

    if let Some(error) = Error::worst(errors) {
        let hint = format!("{}; the next cycle then publishes what is left", error.hint);
        return Err(error.with_hint(hint));
    }
    Ok((results, format!("{published} published")))
}

/// Adds a note to the wiki. A page that exists already counts as success, because a killed cycle may have added it.
fn publish_note(wiki: &Wiki, name: &str, text: &str, cx: &Context) -> Result<()> {
    match wiki.add(name, text, IfExists::Refuse, cx.cancel) {
        Err(error) if error.code != Code::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// Writes the sealed proposal to the outbox, opens a proposal on the board that points to it, and records the board's
/// id in `result`.
fn publish_proposal(proposal: &Proposal, result: &mut TaskResult, cx: &Context) -> Result<()> {
    let sealed = proposal.seal()?;
    let outbox = cx.settings.data_path("outbox")?;
    store::write_private(&outbox.join(format!("{}.json", sealed.id)), sealed.text().as_bytes())?;

    let draft = ProposalDraft {
        from: AUTHOR.parse().unwrap_or_else(|_| AgentName::everyone()),
        to: AgentName::everyone(),
        title: proposal.title.clone(),
        rationale: Some(format!("chime review apply {}\n\n{}", sealed.id, proposal.rationale)),
        files: proposal.files.clone(),
        branch: None,
        project: result.draft.project.clone(),
        ledger_link: Some(LedgerLink { entry: sealed.id, base_commit: result.base_commit.clone().unwrap_or_default() }),
    };
    let entry = Board::new(cx.settings, cx.cancel)?.propose(draft, Time::now()?)?;
    result.proposal = Some(entry.id().to_owned());
    Ok(())
}
