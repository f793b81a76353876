//! `chime ledger sign`: signs an intact entry with an SSH key.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::inputs::{EntryInput, EntryLoader, InboxArgs};
use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy, Verdict},
    error::{Code, Error, Result},
    exchange::ledger::{self, Failure, Policy},
    sys::paths,
};

/// Sign an intact entry with an SSH key, writing FILE.sig beside it
///
/// The signature covers the entry's digest, in the namespace chime-ledger. --signers accepts it if
/// the key is listed under the name in the entry's `from`.
#[derive(clap::Args)]
pub struct Sign {
    /// The entry's file, or its ldg- id
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,

    /// A private key, or a public key whose private key is in ssh-agent
    #[arg(long, value_hint = clap::ValueHint::FilePath)]
    key: PathBuf,

    #[command(flatten)]
    inbox_args: InboxArgs,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    id: Option<String>,
    /// The principal that the key must be listed under.
    from: Option<String>,
    /// The signature's path, or null if the entry is refused.
    signature: Option<String>,
    failed_checks: Vec<Failure>,
}

impl Capability for Sign {
    const NAME: &'static str = "ledger sign";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("Sign an entry of your own", "chime ledger sign entry.json --key ~/.ssh/id_ed25519")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let (entry, file) =
            EntryLoader::new(&self.inbox_args, &Policy::default(), cx).open(&EntryInput::Named(self.file))?;
        let file = file.filter(|file| file.is_file() && !file.starts_with("/dev/fd") && !file.ends_with("/dev/stdin"));
        let file = file
            .ok_or_else(|| Error::new(Code::Usage, "a signature lies beside a regular file", "save the entry first"))?;

        let mut signature = None;
        if entry.is_ok()
            && let Some(digest) = entry.text("digest")
        {
            if ledger::signature_path(&file).exists() {
                cx.events.warn("the entry has a signature already, which this one replaces");
            }
            let path = ledger::sign(&file, &digest, &cx.resolve(&self.key)?, cx.cancel)?;
            signature = Some(paths::to_text(&path));
        }
        Ok(Report {
            id: entry.text("id"),
            from: entry.text("from"),
            signature,
            failed_checks: entry.failure.into_iter().collect(),
        })
    }
}

impl Render for Report {
    fn verdict(&self) -> Verdict {
        self.signature.is_some().into()
    }

    fn text(&self, page: &mut Page) {
        for failure in &self.failed_checks {
            page.refusal(&failure.to_string());
        }
        if let Some(signature) = &self.signature {
            let from = self.from.as_deref().unwrap_or("?");
            page.line(
                "signed  ".good() + page.path(signature) + format!("  list this key under the name {from}").faint(),
            );
        }
    }
}
