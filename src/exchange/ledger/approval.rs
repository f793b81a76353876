//! Works out from the reviews in an inbox whether each proposal is approved. Only entries that verify are counted.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Check, Entry, Failure, FailureCode, Inbox, InboxRow, Kind};
use crate::sys::words::{abbreviated_list, count, display_as_json};

/// The combined verdict of a proposal's reviews. The states are in the order in which reports list them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Standing")]
pub enum ApprovalState {
    Pending,
    Contested,
    Approved,
    Rejected,
}
display_as_json!(ApprovalState);

/// The summary of an inbox that cw reports, in which an author's own review counts like any other.
#[derive(Serialize, JsonSchema)]
pub struct Resolution {
    pub proposals: Vec<ResolvedProposal>,
    pub pending: usize,
    pub approved: usize,
    pub rejected: usize,
    pub contested: usize,
}

/// One proposal with the combined verdict of its reviews.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Resolved")]
pub struct ResolvedProposal {
    pub id: String,
    pub title: Option<String>,
    pub resolution: ApprovalState,
    /// The ids of the proposal's reviews, sorted.
    pub reviews: Vec<String>,
    /// The proposal's index in the inbox's entries.
    #[serde(skip)]
    pub position: usize,
    /// Whether the proposal is approved, but by nobody other than its author.
    #[serde(skip)]
    pub is_self_approved: bool,
}

/// The decision on whether one proposal may go ahead.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    /// True only when the inbox verifies and `resolution` is `approved`.
    pub approved: bool,
    /// The combined verdict of the reviews, without the author's own approvals.
    pub resolution: ApprovalState,
    /// The reason why the proposal is not approved.
    pub reason: Option<String>,
    pub reviews: Vec<Review>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "CountedReview")]
pub struct Review {
    #[serde(flatten)]
    pub row: InboxRow,
    /// Whether the review counts. False for an approval by the author, or where the reviewer or author has no name.
    pub counted: bool,
}

impl ApprovalState {
    fn of<'a>(reviews: impl IntoIterator<Item = &'a InboxRow>) -> Self {
        let verdict_of = |review| if approves(review) { Self::Approved } else { Self::Rejected };
        let verdicts = reviews.into_iter().map(verdict_of);
        verdicts.reduce(|a, b| if a == b { a } else { Self::Contested }).unwrap_or(Self::Pending)
    }
}

fn approves(review: &InboxRow) -> bool {
    review.verdict.as_deref() == Some("APPROVED")
}

/// Returns whether a review counts. A rejection always does. An approval counts only if the reviewer and the author
/// both have names and those differ. Only letters and digits are compared, in lower case, so `Claude` and `claude ` are
/// the same author.
fn is_counted(review: &InboxRow, proposal: &InboxRow) -> bool {
    fn letters(row: &InboxRow) -> impl Iterator<Item = char> {
        row.from.iter().flat_map(|from| from.chars()).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    let is_named = |row| letters(row).next().is_some();
    !approves(review) || (is_named(review) && is_named(proposal) && !letters(review).eq(letters(proposal)))
}

impl Inbox {
    /// Returns every verified proposal with its state, sorted by id, and the total for each state.
    pub fn resolve(&self) -> Resolution {
        let mut by_target: HashMap<&str, Vec<&InboxRow>> = HashMap::new();
        for review in self.entries.iter().filter(|row| row.is_verified(Kind::Review)) {
            by_target.entry(review.target.as_deref().unwrap_or_default()).or_default().push(review);
        }

        let resolve = |(position, proposal): (usize, &InboxRow)| {
            let id = proposal.id.clone().unwrap_or_default();
            let matching_reviews = by_target.get(id.as_str()).map_or(&[][..], Vec::as_slice);
            let mut reviews: Vec<String> = matching_reviews.iter().filter_map(|review| review.id.clone()).collect();
            reviews.sort_unstable();
            let resolution = ApprovalState::of(matching_reviews.iter().copied());
            let is_self_approved = resolution == ApprovalState::Approved
                && !matching_reviews.iter().any(|review| is_counted(review, proposal));
            ResolvedProposal { id, title: proposal.title.clone(), resolution, reviews, position, is_self_approved }
        };

        let verified = self.entries.iter().enumerate().filter(|(_, row)| row.is_verified(Kind::Proposal));
        let mut proposals: Vec<ResolvedProposal> = verified.map(resolve).collect();
        proposals.sort_by(|a, b| a.id.cmp(&b.id));

        let count_in = |state| proposals.iter().filter(|proposal| proposal.resolution == state).count();
        Resolution {
            pending: count_in(ApprovalState::Pending),
            approved: count_in(ApprovalState::Approved),
            rejected: count_in(ApprovalState::Rejected),
            contested: count_in(ApprovalState::Contested),
            proposals,
        }
    }

    /// Decides whether the proposal `id` is approved by someone other than its author.
    pub fn approval(&self, id: &str) -> Approval {
        let is_wanted = |row: &&InboxRow| row.is_verified(Kind::Proposal) && row.id.as_deref() == Some(id);
        let proposals: Vec<&InboxRow> = self.entries.iter().filter(is_wanted).collect();
        let matching_reviews =
            self.entries.iter().filter(|row| row.is_verified(Kind::Review) && row.target.as_deref() == Some(id));
        let counted = |review| proposals.first().is_some_and(|proposal| is_counted(review, proposal));
        let reviews: Vec<Review> =
            matching_reviews.map(|review| Review { counted: counted(review), row: review.clone() }).collect();
        let resolution = ApprovalState::of(reviews.iter().filter(|review| review.counted).map(|review| &review.row));

        let describe_refusal =
            |row: &InboxRow| Some(format!("{} ({})", row.path.display(), row.failed_checks.first()?.code));
        let refused: Vec<String> = self.entries.iter().filter_map(describe_refusal).collect();
        let reason = match resolution {
            // A refused file may be a rejection that someone damaged so that it would be overlooked.
            _ if !refused.is_empty() => Some(format!(
                "the inbox does not verify, with {} refused: {}",
                count(refused.len(), "file"),
                abbreviated_list(&refused)
            )),
            _ if proposals.is_empty() => Some(format!("the inbox has no proposal {id}")),
            _ if proposals.iter().any(|other| other.digest != proposals[0].digest) => {
                Some("two different proposals have this id".to_owned())
            }
            ApprovalState::Pending if reviews.is_empty() => Some("nobody has reviewed it".to_owned()),
            ApprovalState::Pending => Some("nobody but its author has approved it".to_owned()),
            ApprovalState::Contested => Some("its reviews disagree".to_owned()),
            ApprovalState::Rejected => Some("it was rejected".to_owned()),
            ApprovalState::Approved => None,
        };
        Approval { approved: reason.is_none(), resolution, reason, reviews }
    }

    /// Fails unless `entry` is approved. An id is only the start of a digest, so the inbox must also hold a proposal
    /// with the same whole digest.
    pub fn require_approval(&self, entry: &Entry) -> Result<(), Failure> {
        let not_approved = |reason: String| Err(Failure::new(Check::Approval, FailureCode::LedgerNotApproved, reason));
        if let Some(reason) = self.approval(&entry.text("id").unwrap_or_default()).reason {
            return not_approved(reason);
        }
        let digest = entry.text("digest");
        if !self.entries.iter().any(|row| row.ok && row.digest == digest) {
            return not_approved("the inbox has another proposal with this id".to_owned());
        }
        Ok(())
    }
}
