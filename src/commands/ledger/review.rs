//! `chime ledger review`: prints a sealed review.

use std::path::PathBuf;

use super::new_entry::{Report, list_items, parse_label, trimmed_items};
use crate::{
    capability::{Capability, Context, Effect, ToolPolicy},
    commands::text_args,
    error::{Code, Error, Result},
    exchange::ledger::{EntryContent, Verdict},
};

/// Print a sealed review of a proposal, or of something outside the ledger such as a pull request
#[derive(clap::Args)]
pub struct Review {
    /// The ldg- id, or any other reference, to review
    #[arg(value_parser = parse_label)]
    id: Option<String>,

    /// The verdict: approved (or approve), or rejected (or request-changes)
    #[arg(value_name = "VERDICT", value_parser = parse_verdict)]
    decision: Option<Verdict>,

    /// Same as ID, for compatibility with cw
    #[arg(long, value_name = "ID", value_parser = parse_label, conflicts_with = "id")]
    target: Option<String>,

    /// Same as VERDICT, for compatibility with cw
    #[arg(long, value_parser = parse_verdict, conflicts_with = "decision")]
    verdict: Option<Verdict>,

    /// The review's author [default: chime, or an MCP caller's name]
    #[arg(long, value_name = "NAME", value_parser = parse_label)]
    from: Option<String>,

    /// The agent or repository that the review is for
    #[arg(long, value_name = "NAME", default_value = "all", value_parser = parse_label)]
    to: String,

    /// Your findings, separated by commas
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = text_args::parse)]
    findings: Vec<String>,

    /// One finding, which may contain commas; repeatable
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = text_args::parse)]
    finding: Vec<String>,

    /// Also save the entry in DIR, as <id>.json
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,
}

fn parse_verdict(word: &str) -> Result<Verdict, &'static str> {
    match word.trim().to_lowercase().as_str() {
        "approved" | "approve" => Ok(Verdict::Approved),
        "rejected" | "reject" | "request-changes" => Ok(Verdict::Rejected),
        "comment" => Err("a sealed review approves or rejects; only `chime handoff review` has comments"),
        _ => Err("write approved or rejected"),
    }
}

impl Capability for Review {
    const NAME: &'static str = "ledger review";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["out"];
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Approve a proposal", "chime ledger review ldg-5c2be369d84d601d approved --from codex --out inbox")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let Some((target, verdict)) = self.id.or(self.target).zip(self.decision.or(self.verdict)) else {
            return Err(Error::new(
                Code::Usage,
                "a review needs a target and a verdict",
                "give ID VERDICT, or --target ID --verdict VERDICT",
            ));
        };

        let is_id = target
            .strip_prefix("ldg-")
            .is_some_and(|hex| hex.len() == 16 && hex.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f')));
        if !is_id && (target.to_lowercase().contains("ldg-") || target.ends_with(".json")) {
            cx.events.warn(&format!("`{target}` is not an entry's whole id, so this review will resolve no proposal"));
        }

        let findings = [list_items(&self.findings), trimmed_items(self.finding.iter().map(String::as_str))].concat();
        Report::seal(self.from, self.to, EntryContent::Review { target, verdict, findings }, self.out.as_deref(), cx)
    }
}
