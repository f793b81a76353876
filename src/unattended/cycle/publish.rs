//! Takes stored results to the list, the chronicle, the outbox, the board and the wiki. Each step may be done twice.

use crate::{
    capability::Context,
    error::{Code, Error, Result},
    exchange::handoff::{Agent, Board, Draft, Pointer},
    search::notes::{Existing, Wiki},
    sys::{clock::Time, store, words::count},
    unattended::tasks::{
        History, TaskList, chronicle,
        result::{AUTHOR, Proposal, TaskOutput, TaskResult},
    },
};

pub fn write(history: &History, cx: &Context) -> Result<((), String)> {
    let results = history.unsettled()?;
    let done = Vec::from_iter(results.iter().map(|(_, result)| result).filter(|it| it.outcome.is_success()));
    if !done.is_empty() {
        TaskList::change(cx.settings, cx.cancel, |inbox| {
            done.iter().for_each(|result| inbox.tick(&result.id, &result.wish));
            Ok(())
        })?;
    }
    chronicle::append(&results, cx.settings)?;
    Ok(((), format!("{} in the chronicle, {} ticked", count(results.len(), "result"), done.len())))
}

/// Unless `is_written`, the results stay for the next cycle to write.
pub fn commit(history: &History, is_written: bool, cx: &Context) -> Result<(Vec<TaskResult>, String)> {
    let (mut settled, mut failures, mut published) = (Vec::new(), Vec::new(), 0);
    for (id, mut result) in history.unsettled()? {
        let product = history.product(id)?;
        published += usize::from(product.is_some());
        let done = match product {
            Some(TaskOutput::Proposal(proposal)) => {
                propose(&proposal, &result, cx).map(|id| result.proposal = Some(id))
            }
            Some(TaskOutput::Note { name, text }) => {
                match Wiki::new(cx.settings)?.add(&name, &text, Existing::Refuse, cx.cancel) {
                    Err(error) if error.code != Code::AlreadyExists => Err(error),
                    _ => Ok(()),
                }
            }
            None => Ok(()),
        };
        match done.and_then(|()| if is_written { history.settle(id, &result) } else { Ok(()) }) {
            Ok(()) => settled.push(result),
            Err(error) => failures.push(error),
        }
    }
    let kept =
        |error: Error| Error { hint: format!("{}; the next cycle then publishes what is left", error.hint), ..error };
    Error::worst(failures).map_or(Ok((settled, format!("{published} published"))), |error| Err(kept(error)))
}

/// Gives its id on the board.
fn propose(proposal: &Proposal, result: &TaskResult, cx: &Context) -> Result<String> {
    let (sealed, outbox) = (proposal.seal()?, cx.settings.data_path("outbox")?);
    store::write_private(&outbox.join(format!("{}.json", sealed.id)), sealed.text().as_bytes())?;
    let draft = Draft {
        from: AUTHOR.parse().unwrap_or_else(|_| Agent::everyone()),
        to: Agent::everyone(),
        title: proposal.title.clone(),
        rationale: Some(format!("{}\n\n{}", result.apply_command().unwrap_or_default(), proposal.rationale)),
        files: proposal.files.clone(),
        branch: None,
        project: result.wish.project.clone(),
        pointer: Some(Pointer { entry: sealed.id, base_commit: result.base_commit.clone().unwrap_or_default() }),
    };
    Ok(Board::new(cx.settings, cx.cancel)?.propose(draft, Time::now()?)?.id().to_owned())
}
