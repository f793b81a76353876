//! What the reviews in an inbox come to. Only entries that verify take part.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Check, Entry, Failure, Inbox, Kind, Listed, Refusal};
use crate::sys::words::{count, display_as_json, some_of};

/// In the order that people want to see them.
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

/// cw's summary, in which an author's own review counts like any other.
#[derive(Serialize, JsonSchema)]
pub struct Resolution {
    pub proposals: Vec<Resolved>,
    pub pending: usize,
    pub approved: usize,
    pub rejected: usize,
    pub contested: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Resolved {
    pub id: String,
    pub title: Option<String>,
    pub resolution: ApprovalState,
    pub reviews: Vec<String>,
    /// Its place among the inbox's entries.
    #[serde(skip)]
    pub position: usize,
    /// It is approved, and by nobody but its author.
    #[serde(skip)]
    pub is_self_approved: bool,
}

/// Whether one proposal may go ahead.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    /// True only when the inbox verifies and `resolution` is `approved`.
    pub approved: bool,
    /// Without the author's own approvals.
    pub resolution: ApprovalState,
    /// Why it is not approved.
    pub reason: Option<String>,
    pub reviews: Vec<Review>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "CountedReview")]
pub struct Review {
    #[serde(flatten)]
    pub listed: Listed,
    /// False for an approval from the author, or from nobody in particular.
    pub counted: bool,
}

impl ApprovalState {
    fn of<'a>(reviews: impl IntoIterator<Item = &'a Listed>) -> Self {
        let one = |review| if approves(review) { Self::Approved } else { Self::Rejected };
        reviews.into_iter().map(one).reduce(|a, b| if a == b { a } else { Self::Contested }).unwrap_or(Self::Pending)
    }
}

fn approves(review: &Listed) -> bool {
    review.verdict.as_deref() == Some("APPROVED")
}

/// `Claude` and `claude ` are one author.
fn counts(review: &Listed, proposal: &Listed) -> bool {
    fn letters(listed: &Listed) -> impl Iterator<Item = char> {
        listed.from.iter().flat_map(|from| from.chars()).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    let is_named = |listed| letters(listed).next().is_some();
    !approves(review) || (is_named(review) && is_named(proposal) && !letters(review).eq(letters(proposal)))
}

impl Inbox {
    pub fn resolve(&self) -> Resolution {
        let mut by_target: HashMap<&str, Vec<&Listed>> = HashMap::new();
        for review in self.entries.iter().filter(|listed| listed.is_verified(Kind::Review)) {
            by_target.entry(review.target.as_deref().unwrap_or_default()).or_default().push(review);
        }
        let resolve = |(position, proposal): (usize, &Listed)| {
            let id = proposal.id.clone().unwrap_or_default();
            let answers = by_target.get(id.as_str()).map_or(&[][..], Vec::as_slice);
            let mut reviews: Vec<String> = answers.iter().filter_map(|review| review.id.clone()).collect();
            reviews.sort_unstable();
            let resolution = ApprovalState::of(answers.iter().copied());
            let is_self_approved =
                resolution == ApprovalState::Approved && !answers.iter().any(|review| counts(review, proposal));
            Resolved { id, title: proposal.title.clone(), resolution, reviews, position, is_self_approved }
        };
        let verified = self.entries.iter().enumerate().filter(|(_, listed)| listed.is_verified(Kind::Proposal));
        let mut proposals: Vec<Resolved> = verified.map(resolve).collect();
        proposals.sort_by(|a, b| a.id.cmp(&b.id));
        let [pending, approved, rejected, contested] =
            [ApprovalState::Pending, ApprovalState::Approved, ApprovalState::Rejected, ApprovalState::Contested]
                .map(|standing| proposals.iter().filter(|proposal| proposal.resolution == standing).count());
        Resolution { proposals, pending, approved, rejected, contested }
    }

    pub fn approval(&self, id: &str) -> Approval {
        let is_it = |listed: &&Listed| listed.is_verified(Kind::Proposal) && listed.id.as_deref() == Some(id);
        let proposals: Vec<&Listed> = self.entries.iter().filter(is_it).collect();
        let answers = self
            .entries
            .iter()
            .filter(|listed| listed.is_verified(Kind::Review) && listed.target.as_deref() == Some(id));
        let counted = |review| proposals.first().is_some_and(|proposal| counts(review, proposal));
        let reviews: Vec<Review> =
            answers.map(|review| Review { counted: counted(review), listed: review.clone() }).collect();
        let resolution = ApprovalState::of(reviews.iter().filter(|review| review.counted).map(|review| &review.listed));
        let named =
            |listed: &Listed| Some(format!("{} ({})", listed.path.display(), listed.failed_checks.first()?.code));
        let refused: Vec<String> = self.entries.iter().filter_map(named).collect();
        let reason = match resolution {
            // A refused file may be the rejection that someone wants overlooked.
            _ if !refused.is_empty() => Some(format!(
                "the inbox does not verify, with {} refused: {}",
                count(refused.len(), "file"),
                some_of(&refused)
            )),
            _ if proposals.is_empty() => Some(format!("the inbox has no proposal {id}")),
            _ if proposals.iter().any(|twin| twin.digest != proposals[0].digest) => {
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

    /// An id is only the start of a digest, so the approved proposal must be this very one.
    pub fn require_approval(&self, entry: &Entry) -> Result<(), Failure> {
        let is_here = self.entries.iter().any(|listed| listed.ok && listed.digest == entry.text("digest"));
        let reason = self.approval(&entry.text("id").unwrap_or_default()).reason;
        let reason = reason.or_else(|| (!is_here).then(|| "the inbox has another proposal with this id".to_owned()));
        reason.map_or(Ok(()), |reason| Err(Failure::new(Check::Approval, Refusal::LedgerNotApproved, reason)))
    }
}
