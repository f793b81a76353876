//! Approvals less change requests, with one vote for each agent.

use std::{cmp::Ordering, collections::HashMap};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Agent, Entry, Status, Vote};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Consensus {
    /// The agents, other than the author, whose latest vote approves.
    pub approve: usize,
    /// The agents whose latest vote asks for changes.
    pub request_changes: usize,
    /// The comments, which are no votes.
    pub comment: usize,
    /// `accepted`, `changes-requested` or `open`.
    pub verdict: Status,
}

impl Consensus {
    /// `reviews` come oldest first.
    pub(super) fn of(reviews: &[Entry], author: Option<&Agent>) -> Self {
        let (mut latest, mut comment) = (HashMap::new(), 0);
        for review in reviews {
            match review.vote() {
                Some(Vote::Comment) => comment += 1,
                Some(vote) => drop(latest.insert(review.author(), vote)),
                // A verdict that cannot be read may be a block, so no approval outlasts it.
                None if latest.get(&review.author()) == Some(&Vote::Approve) => drop(latest.remove(&review.author())),
                None => {}
            }
        }
        let is_another = |voter: &Option<Agent>| voter.is_some() && voter.as_ref() != author;
        let approve = latest.iter().filter(|(voter, vote)| **vote == Vote::Approve && is_another(voter)).count();
        let request_changes = latest.values().filter(|vote| **vote == Vote::RequestChanges).count();
        let verdict = match approve.cmp(&request_changes) {
            Ordering::Greater => Status::Accepted,
            Ordering::Less => Status::ChangesRequested,
            Ordering::Equal => Status::Open,
        };
        Self { approve, request_changes, comment, verdict }
    }
}
