//! `chime ledger propose`: prints a sealed proposal.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::new_entry::{Report, list_items, parse_label};
use crate::{
    capability::{Action, Capability, Context, Effect, ToolPolicy},
    commands::text_args,
    error::{Code, Error, Result},
    exchange::ledger::{EntryContent, MAX_BYTES, trim},
    sys::input,
};

/// Print a sealed proposal, for another agent or repository to verify
#[derive(clap::Args)]
pub struct Propose {
    /// The proposal's author [default: chime, or an MCP caller's name]
    #[arg(long, value_name = "NAME", value_parser = parse_label)]
    from: Option<String>,

    /// The agent or repository that the proposal is for
    #[arg(long, value_name = "NAME", value_parser = parse_label)]
    to: String,

    /// A one-line summary of the change
    #[arg(long, value_parser = parse_label)]
    title: String,

    /// The reason for the change
    #[arg(long, allow_hyphen_values = true, value_parser = parse_label)]
    rationale: String,

    /// The files that the change touches, separated by commas
    #[arg(long, value_name = "A,B")]
    files: Vec<String>,

    /// The change, as a unified diff
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = text_args::parse)]
    diff: Option<String>,

    /// Read the diff from this file, byte for byte; `-` reads stdin
    #[arg(long, value_name = "FILE", conflicts_with = "diff", value_hint = clap::ValueHint::FilePath)]
    diff_file: Option<PathBuf>,

    /// Also save the entry in DIR, as <id>.json
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,
}

impl Capability for Propose {
    const NAME: &'static str = "ledger propose";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::on_demand();
    const PEOPLE_ONLY: &'static [&'static str] = &["out"];
    const EXAMPLES: &'static [(&'static str, &'static str)] = &[(
        "Seal a change and put it in the inbox",
        "chime ledger propose --to web --title Retry --rationale Flaky --diff-file a.patch --out inbox",
    )];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let diff = match &self.diff_file {
            Some(file) => Some(read_diff(file, cx)?),
            None => self.diff,
        };
        if self.diff_file.is_some() && diff.as_deref().is_some_and(|diff| trim(diff).is_empty()) {
            cx.events.warn("the diff is empty, so the proposal will have nothing to apply");
        }
        let suggested_diff = diff.filter(|diff| !trim(diff).is_empty()).unwrap_or_default();
        let content = EntryContent::Proposal {
            title: self.title,
            rationale: self.rationale,
            target_files: list_items(&self.files),
            suggested_diff,
        };
        Report::seal(self.from, self.to, content, self.out.as_deref(), cx)
    }
}

/// Reads a diff from a file, or from stdin for `-`. The diff must be UTF-8, since an entry holds it unchanged.
fn read_diff(file: &Path, cx: &Context) -> Result<String> {
    let bytes = if file == Path::new("-") {
        cx.stdin(MAX_BYTES)?
    } else {
        let path = cx.input_file(file)?;
        cx.authorize(
            Action::ReturnFileContent,
            &format!("put the content of {} in an entry", path.display()),
            "chime ledger propose",
        )?;
        input::read_path(&path, MAX_BYTES, cx.cancel)
    };

    let refuse = |why: &str, hint| Error::new(Code::BadFile, format!("the diff in `{}` {why}", file.display()), hint);
    let bytes = bytes.map_err(|cause| match cause.kind() {
        ErrorKind::FileTooLarge => refuse("is larger than 64 MiB", "split the change into several proposals"),
        ErrorKind::NotFound | ErrorKind::IsADirectory => refuse(&format!("cannot be read: {cause}"), "check the path"),
        _ => Error::io("read", file, &cause),
    })?;

    // ASCII saved as UTF-16 without a byte order mark is valid UTF-8, with a NUL in every pair.
    let is_utf16 = bytes.iter().take(2).any(|byte| *byte == 0);
    let not_utf8 = || {
        refuse(
            "is not UTF-8, and an entry cannot hold it unchanged",
            "write it with `git diff --output=FILE`; for a file in another encoding, mark that `binary` in .gitattributes and add --binary",
        )
    };
    if is_utf16 {
        return Err(not_utf8());
    }
    String::from_utf8(bytes).map_err(|cause| not_utf8().with_source(cause.utf8_error()))
}
