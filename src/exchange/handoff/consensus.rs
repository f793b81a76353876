//! Counts the votes on a proposal: approvals minus change requests, with one vote for each agent.

use std::{cmp::Ordering, collections::HashMap};

use schemars::JsonSchema;
use serde::Serialize;

use super::{AgentName, Entry, Status, Vote};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Consensus {
    /// The number of agents, other than the author, whose latest vote approves.
    pub approve: usize,
    /// The number of agents whose latest vote asks for changes.
    pub request_changes: usize,
    /// The number of comments, which are not votes.
    pub comment: usize,
    /// The result of the vote: `accepted`, `changes-requested` or `open`.
    pub verdict: Status,
}

impl Consensus {
    /// Counts the votes in `reviews`, which must be ordered oldest first.
    pub(super) fn of(reviews: &[Entry], author: Option<&AgentName>) -> Self {
        let mut latest_votes = HashMap::new();
        let mut comment = 0;
        for review in reviews {
            match review.vote() {
                Some(Vote::Comment) => comment += 1,
                Some(vote) => {
                    latest_votes.insert(review.author(), vote);
                }
                // An unknown verdict may be meant to block the proposal, so it withdraws that agent's approval.
                None if latest_votes.get(&review.author()) == Some(&Vote::Approve) => {
                    latest_votes.remove(&review.author());
                }
                None => {}
            }
        }

        let is_other_agent = |voter: &Option<AgentName>| voter.is_some() && voter.as_ref() != author;
        let approve =
            latest_votes.iter().filter(|(voter, vote)| **vote == Vote::Approve && is_other_agent(voter)).count();
        let request_changes = latest_votes.values().filter(|vote| **vote == Vote::RequestChanges).count();
        let verdict = match approve.cmp(&request_changes) {
            Ordering::Greater => Status::Accepted,
            Ordering::Less => Status::ChangesRequested,
            Ordering::Equal => Status::Open,
        };
        Self { approve, request_changes, comment, verdict }
    }
}
