//! Proposing, reviewing and closing.

use std::{collections::HashMap, path::PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Agent, Consensus, Entry, Pointer, Status, Vote,
    entry::{Kind, Subject, Written},
    file::BoardFile,
};
use crate::{
    config::Settings,
    error::{Code, Error, Result},
    sys::{cancel::Cancel, clock::Time, store::Locked},
};

pub struct Board {
    path: PathBuf,
    cancel: Cancel,
}

pub struct Draft {
    pub from: Agent,
    pub to: Agent,
    pub title: String,
    pub rationale: Option<String>,
    pub files: Vec<String>,
    pub branch: Option<String>,
    pub project: Option<String>,
    /// The board has at most one proposal for an entry.
    pub pointer: Option<Pointer>,
}

/// A proposal, or an outside reference, with its reviews.
#[derive(Serialize, JsonSchema)]
pub struct Thread {
    /// Null for an outside reference. Its `status` follows from the reviews until it is closed.
    pub proposal: Option<Entry>,
    /// Oldest first.
    pub reviews: Vec<Entry>,
    pub consensus: Consensus,
    /// The proposal's id, or the reference.
    pub about: String,
    /// The proposal's, or for an outside reference the consensus.
    pub status: Status,
}

pub struct Reviewed {
    pub review: Entry,
    pub is_own_approval: bool,
    /// The proposal that an outside reference such as `#1` may have meant.
    pub near_miss: Option<String>,
    pub thread: Thread,
}

impl Thread {
    /// Another agent may have added a review and left the stored status as it was.
    fn new(about: &str, mut proposal: Option<Entry>, reviews: Vec<Entry>) -> Self {
        let consensus = Consensus::of(&reviews, proposal.as_ref().and_then(Entry::author).as_ref());
        if let Some(proposal) = proposal.as_mut().filter(|proposal| proposal.status().is_up_for_review()) {
            proposal.set_status(consensus.verdict);
        }
        let status = proposal.as_ref().map_or(consensus.verdict, Entry::status);
        Self { proposal, reviews, consensus, about: about.to_owned(), status }
    }

    fn of(entries: &[Entry], about: &str, proposal: Option<usize>) -> Self {
        let reviews = entries.iter().filter(|entry| is_review(entry) && same_reference(entry.text("about"), about));
        Self::new(about, proposal.map(|at| entries[at].clone()), reviews.cloned().collect())
    }

    /// What chime could not make sense of.
    pub fn doubts(&self) -> Vec<String> {
        let unread = self.reviews.iter().filter(|review| review.vote().is_none());
        let verdicts = unread.map(|review| {
            format!("{} has the unknown verdict `{}`, which is no vote", review.id(), review.text("verdict"))
        });
        let odd = self.proposal.iter().filter(|_| self.status == Status::Other);
        verdicts
            .chain(
                odd.map(|it| {
                    format!("{} has the unknown status `{}`, which no vote changes", it.id(), it.text("status"))
                }),
            )
            .collect()
    }
}

impl Board {
    pub fn new(settings: &Settings, cancel: &Cancel) -> Result<Self> {
        Ok(Self { path: settings.data_path("handoff/ledger.json")?, cancel: cancel.clone() })
    }

    /// One for each proposal, oldest first.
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

    /// By a proposal's id, a review's id, or an outside reference that has reviews.
    pub fn thread(&self, reference: &str) -> Result<Thread> {
        let entries = BoardFile::read(&self.path)?.entries;
        let review = entries.iter().find(|entry| is_review(entry) && same_reference(entry.id(), reference));
        let about = review.map_or(reference, |review| review.text("about"));
        let proposal = position(&entries, about)?;
        let thread = Thread::of(&entries, proposal.map_or(about, |at| entries[at].id()), proposal);
        if proposal.is_none() && thread.reviews.is_empty() { Err(unknown(&entries, reference)) } else { Ok(thread) }
    }

    pub fn propose(&self, draft: Draft, now: Time) -> Result<Entry> {
        let Draft { from, to, title, rationale, files, branch, project, pointer } = draft;
        self.change(|file| {
            let is_same = |entry: &&Entry| pointer.as_ref().is_some_and(|it| entry.ledger_entry() == Some(&it.entry));
            if let Some(earlier) = file.entries.iter().find(is_same) {
                return Ok(earlier.clone());
            }
            let (id, kind, status, created_at) =
                (next_id(&file.entries, 'P'), Kind::Proposal, Status::Open, now.with_millis());
            let subject = Subject { target: files, branch, project, pointer, ..Subject::default() };
            file.append(&Written { id, kind, from, to, title, body: rationale, subject, status, created_at });
            Ok(newest(file))
        })
    }

    pub fn review(
        &self,
        reference: &str,
        vote: Vote,
        from: Agent,
        comment: Option<String>,
        now: Time,
    ) -> Result<Reviewed> {
        self.change(|file| {
            let proposal = position(&file.entries, reference)?;
            if proposal.is_none() && number(reference, 'R').is_some() {
                return Err(unknown(&file.entries, reference));
            }
            let about = proposal.map_or(reference, |at| file.entries[at].id()).to_owned();
            let author = proposal.and_then(|at| file.entries[at].author());
            let is_own_approval = vote == Vote::Approve && author.as_ref() == Some(&from);
            file.append(&Written {
                id: next_id(&file.entries, 'R'),
                kind: Kind::Review,
                title: format!("{from} review of {about}: {vote}"),
                from,
                to: author.unwrap_or_else(Agent::everyone),
                body: comment,
                subject: Subject { about: Some(about.clone()), verdict: Some(vote), ..Subject::default() },
                status: Status::Done,
                created_at: now.with_millis(),
            });
            let thread = Thread::of(&file.entries, &about, proposal);
            if let Some(at) = proposal.filter(|at| file.entries[*at].status() != thread.status) {
                file.set_status(at, thread.status);
            }
            let bare: String = reference.chars().filter(char::is_ascii_alphanumeric).collect();
            let meant = format!("P{}", bare.trim_start_matches(['P', 'p']));
            let near_miss =
                Some(meant).filter(|id| proposal.is_none() && matches!(position(&file.entries, id), Ok(Some(_))));
            Ok(Reviewed { review: newest(file), is_own_approval, near_miss, thread })
        })
    }

    /// Gives the proposal, and the status that it had.
    pub fn close(&self, id: &str, status: Status) -> Result<(Entry, Status)> {
        self.change(|file| {
            let at = position(&file.entries, id)?.ok_or_else(|| unknown(&file.entries, id))?;
            let before = file.entries[at].status();
            file.set_status(at, status);
            Ok((file.entries[at].clone(), before))
        })
    }

    fn change<R>(&self, change: impl FnOnce(&mut BoardFile) -> Result<R>) -> Result<R> {
        let lock = Locked::acquire(&self.path, &self.cancel)?;
        let mut file = BoardFile::read(&self.path)?;
        let outcome = change(&mut file)?;
        lock.write(file.into_text(&self.path)?.as_bytes()).map(|()| outcome)
    }
}

fn newest(file: &BoardFile) -> Entry {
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

/// Where the proposal is, or `None` for an outside reference.
fn position(entries: &[Entry], reference: &str) -> Result<Option<usize>> {
    let mut found =
        entries.iter().enumerate().filter(|(_, entry)| is_proposal(entry) && same_reference(entry.id(), reference));
    match (found.next(), found.next()) {
        (Some((at, _)), None) => Ok(Some(at)),
        (Some(_), Some(_)) => Err(Error::new(
            Code::BadFile,
            format!("two proposals on the board have the id {reference}, so a review could mean either"),
            "give one of them another id in handoff/ledger.json",
        )),
        (None, _) if number(reference, 'P').is_some() => Err(unknown(entries, reference)),
        (None, _) => Ok(None),
    }
}

fn unknown(entries: &[Entry], id: &str) -> Error {
    let newest =
        entries.iter().rfind(|entry| is_proposal(entry)).map(|entry| format!("the newest is {}; ", entry.id()));
    let hint = format!("{}see `chime handoff list --all`", newest.unwrap_or_default());
    Error::new(Code::UnknownEntry, format!("the board has no proposal `{id}`"), hint)
}

/// The number in an id such as `P12`. One too long to count with is no id that chime would reach.
fn number(id: &str, letter: char) -> Option<u128> {
    let digits = id.trim().strip_prefix([letter, letter.to_ascii_lowercase()])?;
    (digits.len() <= 38 && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| digits.parse().ok())?
}

/// Also above any id that a review speaks of, so a new proposal inherits no votes from a deleted one.
fn next_id(entries: &[Entry], letter: char) -> String {
    let used = entries.iter().flat_map(|entry| [entry.id(), entry.text("about")]).filter_map(|id| number(id, letter));
    format!("{letter}{}", used.max().unwrap_or(0) + 1)
}
