//! Implements the operations on the handoff board: reading threads, proposing, reviewing and closing.

use std::{collections::HashMap, path::PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    AgentName, Consensus, Entry, LedgerLink, Status, Vote,
    entry::{Kind, NewEntry, Subject},
    file::BoardFile,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, clock::Time, store::LockedFile},
};

/// A handle to the board's file. Every method reads the file afresh.
pub struct Board {
    path: PathBuf,
    cancel: Cancel,
}

/// A proposal that is not on the board yet.
pub struct ProposalDraft {
    pub from: AgentName,
    pub to: AgentName,
    pub title: String,
    pub rationale: Option<String>,
    pub files: Vec<String>,
    pub branch: Option<String>,
    pub project: Option<String>,
    /// The link to a sealed ledger entry. The board has at most one proposal for each such entry.
    pub ledger_link: Option<LedgerLink>,
}

/// A proposal, or an outside reference, with its reviews.
#[derive(Serialize, JsonSchema)]
pub struct Thread {
    /// The proposal, or null for an outside reference. Its `status` follows from the reviews until it is closed.
    pub proposal: Option<Entry>,
    /// The reviews, oldest first.
    pub reviews: Vec<Entry>,
    pub consensus: Consensus,
    /// The proposal's id, or the outside reference.
    pub about: String,
    /// The proposal's status. For an outside reference, the verdict of the consensus.
    pub status: Status,
}

/// The result of adding a review.
pub struct ReviewOutcome {
    pub review: Entry,
    /// Whether the proposal's author approved it, which is recorded but does not count.
    pub is_own_approval: bool,
    /// The id of the proposal that an outside reference such as `#1` may have meant.
    pub similar_id: Option<String>,
    pub thread: Thread,
}

impl Thread {
    /// Builds a thread, and recomputes the proposal's status from the reviews. Another agent may have added a review
    /// without updating the stored status.
    fn new(about: &str, mut proposal: Option<Entry>, reviews: Vec<Entry>) -> Self {
        let consensus = Consensus::of(&reviews, proposal.as_ref().and_then(Entry::author).as_ref());
        if let Some(proposal) = proposal.as_mut().filter(|proposal| proposal.status().is_up_for_review()) {
            proposal.set_status(consensus.verdict);
        }
        let status = proposal.as_ref().map_or(consensus.verdict, Entry::status);
        Self { proposal, reviews, consensus, about: about.to_owned(), status }
    }

    /// Collects the thread about `about`. `proposal` is the index of its proposal in `entries`, if it has one.
    fn of(entries: &[Entry], about: &str, proposal: Option<usize>) -> Self {
        let reviews = entries.iter().filter(|entry| is_review(entry) && same_reference(entry.text("about"), about));
        Self::new(about, proposal.map(|index| entries[index].clone()), reviews.cloned().collect())
    }

    /// Returns a warning for each verdict or status that chime does not recognise.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for review in self.reviews.iter().filter(|review| review.vote().is_none()) {
            let verdict = review.text("verdict");
            warnings.push(format!("{} has the unknown verdict `{verdict}`, which is no vote", review.id()));
        }
        if let Some(proposal) = &self.proposal
            && self.status == Status::Other
        {
            let status = proposal.text("status");
            warnings.push(format!("{} has the unknown status `{status}`, which no vote changes", proposal.id()));
        }
        warnings
    }
}

impl Board {
    pub fn new(settings: &Settings, cancel: &Cancel) -> Result<Self> {
        Ok(Self { path: settings.data_path("handoff/ledger.json")?, cancel: cancel.clone() })
    }

    /// Returns a thread for each proposal, oldest first.
    pub fn threads(&self) -> Result<Vec<Thread>> {
        let (reviews, others): (Vec<Entry>, Vec<Entry>) =
            BoardFile::read(&self.path)?.entries.into_iter().partition(is_review);
        let mut by_subject: HashMap<String, Vec<Entry>> = HashMap::new();
        for review in reviews {
            by_subject.entry(review.text("about").trim().to_ascii_lowercase()).or_default().push(review);
        }
        let thread = |proposal: Entry| {
            let id = proposal.id().to_owned();
            Thread::new(&id, Some(proposal), by_subject.remove(&id.to_ascii_lowercase()).unwrap_or_default())
        };
        Ok(others.into_iter().filter(is_proposal).map(thread).collect())
    }

    /// Finds a thread by a proposal's id, a review's id, or an outside reference that has reviews.
    pub fn thread(&self, reference: &str) -> Result<Thread> {
        let entries = BoardFile::read(&self.path)?.entries;
        let review = entries.iter().find(|entry| is_review(entry) && same_reference(entry.id(), reference));
        let about = review.map_or(reference, |review| review.text("about"));
        let proposal = find_proposal(&entries, about)?;
        let thread = Thread::of(&entries, proposal.map_or(about, |index| entries[index].id()), proposal);
        if proposal.is_none() && thread.reviews.is_empty() {
            return Err(unknown_proposal(&entries, reference));
        }
        Ok(thread)
    }

    /// Adds a proposal and returns it. If one already links to the same ledger entry, returns that one instead.
    pub fn propose(&self, draft: ProposalDraft, now: Time) -> Result<Entry> {
        let ProposalDraft { from, to, title, rationale, files, branch, project, ledger_link: pointer } = draft;
        self.change(|file| {
            if let Some(link) = &pointer
                && let Some(earlier) = file.entries.iter().find(|entry| entry.ledger_entry() == Some(&link.entry))
            {
                return Ok(earlier.clone());
            }
            file.append(&NewEntry {
                id: next_id(&file.entries, 'P'),
                kind: Kind::Proposal,
                from,
                to,
                title,
                body: rationale,
                subject: Subject { target: files, branch, project, pointer, ..Subject::default() },
                status: Status::Open,
                created_at: now.format_millis(),
            });
            Ok(last_entry(file))
        })
    }

    /// Adds a review of a proposal or an outside reference, and updates the proposal's stored status.
    pub fn review(
        &self,
        reference: &str,
        vote: Vote,
        from: AgentName,
        comment: Option<String>,
        now: Time,
    ) -> Result<ReviewOutcome> {
        self.change(|file| {
            let proposal = find_proposal(&file.entries, reference)?;
            if proposal.is_none() && id_number(reference, 'R').is_some() {
                return Err(unknown_proposal(&file.entries, reference));
            }

            let about = proposal.map_or(reference, |index| file.entries[index].id()).to_owned();
            let author = proposal.and_then(|index| file.entries[index].author());
            let is_own_approval = vote == Vote::Approve && author.as_ref() == Some(&from);
            file.append(&NewEntry {
                id: next_id(&file.entries, 'R'),
                kind: Kind::Review,
                title: format!("{from} review of {about}: {vote}"),
                from,
                to: author.unwrap_or_else(AgentName::everyone),
                body: comment,
                subject: Subject { about: Some(about.clone()), verdict: Some(vote), ..Subject::default() },
                status: Status::Done,
                created_at: now.format_millis(),
            });

            let thread = Thread::of(&file.entries, &about, proposal);
            if let Some(index) = proposal.filter(|index| file.entries[*index].status() != thread.status) {
                file.set_status(index, thread.status);
            }

            let similar_id = if proposal.is_none() { similar_proposal_id(&file.entries, reference) } else { None };
            Ok(ReviewOutcome { review: last_entry(file), is_own_approval, similar_id, thread })
        })
    }

    /// Sets a proposal's status. Returns the proposal and its previous status.
    pub fn close(&self, id: &str, status: Status) -> Result<(Entry, Status)> {
        self.change(|file| {
            let index = find_proposal(&file.entries, id)?.ok_or_else(|| unknown_proposal(&file.entries, id))?;
            let before = file.entries[index].status();
            file.set_status(index, status);
            Ok((file.entries[index].clone(), before))
        })
    }

    /// Reads, changes and writes the board while holding its lock.
    fn change<R>(&self, change: impl FnOnce(&mut BoardFile) -> Result<R>) -> Result<R> {
        let lock = LockedFile::acquire(&self.path, &self.cancel)?;
        let mut file = BoardFile::read(&self.path)?;
        let outcome = change(&mut file)?;
        lock.write(file.into_text(&self.path)?.as_bytes())?;
        Ok(outcome)
    }
}

fn last_entry(file: &BoardFile) -> Entry {
    file.entries.last().cloned().unwrap_or_default()
}

fn is_proposal(entry: &Entry) -> bool {
    entry.kind() == Some(Kind::Proposal) && !entry.id().is_empty()
}

fn is_review(entry: &Entry) -> bool {
    entry.kind() == Some(Kind::Review)
}

fn same_reference(a: &str, b: &str) -> bool {
    a.trim().eq_ignore_ascii_case(b.trim())
}

/// Returns the index of the proposal with this id, or `None` for an outside reference. Fails if two proposals have the
/// id, or if it looks like a proposal's id and none has it.
fn find_proposal(entries: &[Entry], reference: &str) -> Result<Option<usize>> {
    let mut found =
        entries.iter().enumerate().filter(|(_, entry)| is_proposal(entry) && same_reference(entry.id(), reference));
    match (found.next(), found.next()) {
        (Some((index, _)), None) => Ok(Some(index)),
        (Some(_), Some(_)) => Err(Error::new(
            Code::BadFile,
            format!("two proposals on the board have the id {reference}, so a review could mean either"),
            "give one of them another id in handoff/ledger.json",
        )),
        (None, _) if id_number(reference, 'P').is_some() => Err(unknown_proposal(entries, reference)),
        (None, _) => Ok(None),
    }
}

/// Returns the id of an existing proposal that an outside reference resembles, such as `P1` for `#1`.
fn similar_proposal_id(entries: &[Entry], reference: &str) -> Option<String> {
    let alphanumeric: String = reference.chars().filter(char::is_ascii_alphanumeric).collect();
    let id = format!("P{}", alphanumeric.trim_start_matches(['P', 'p']));
    matches!(find_proposal(entries, &id), Ok(Some(_))).then_some(id)
}

fn unknown_proposal(entries: &[Entry], id: &str) -> Error {
    let newest =
        entries.iter().rfind(|entry| is_proposal(entry)).map(|entry| format!("the newest is {}; ", entry.id()));
    let hint = format!("{}see `chime handoff list --all`", newest.unwrap_or_default());
    Error::new(Code::UnknownEntry, format!("the board has no proposal `{id}`"), hint)
}

/// Parses the number in an id such as `P12`. A number too long for a `u128` is ignored, since chime's own ids will
/// never reach it.
fn id_number(id: &str, letter: char) -> Option<u128> {
    let digits = id.trim().strip_prefix([letter, letter.to_ascii_lowercase()])?;
    if digits.len() > 38 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    digits.parse().ok()
}

/// Returns the next free id. It is also higher than any id that a review refers to, so that a new proposal does not
/// inherit the votes of a deleted one.
fn next_id(entries: &[Entry], letter: char) -> String {
    let used =
        entries.iter().flat_map(|entry| [entry.id(), entry.text("about")]).filter_map(|id| id_number(id, letter));
    format!("{letter}{}", used.max().unwrap_or(0) + 1)
}
