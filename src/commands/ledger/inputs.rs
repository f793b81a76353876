//! Finds and loads entries for the ledger commands, and defines the flags that choose an inbox and extra checks.

use std::{
    cell::OnceCell,
    io,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Action, Caller, Context},
    config::{HANDOFF_DIR, Origin},
    error::{Code, Error, Result},
    exchange::ledger::{Entry, Folder, Inbox, Kind, MAX_BYTES, Policy, Signers},
    sys::{input, paths, store, words::abbreviated_list},
};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "The inbox", about = None, long_about = None)]
pub struct InboxArgs {
    /// The inbox folder; repeat it for mirrors [default: CHIME_HANDOFF_DIR, else handoffDir]
    #[arg(long, visible_alias = "ledger-dir", value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub dir: Vec<PathBuf>,

    /// Use ~/.chime/outbox, where `chime run` saves proposals; not needed for an id
    #[arg(long, conflicts_with = "dir")]
    pub outbox: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Asking more of an entry", about = None, long_about = None)]
pub struct VerifyArgs {
    /// Refuse an entry that has keys outside the seal
    #[arg(long)]
    strict: bool,

    /// Refuse an entry that is not signed by the author named in its `from`
    #[arg(long, value_name = "ALLOWED_SIGNERS", value_hint = clap::ValueHint::FilePath)]
    signers: Option<PathBuf>,
}

/// The origin of the inbox's path.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Arg,
    Env,
    Config,
    Outbox,
}

impl InboxArgs {
    /// Returns these flags with `outbox` set, if no folder is named and the outbox holds `id`. A remote caller never
    /// gets this fallback.
    pub fn with_outbox_fallback(&self, id: &str, cx: &Context) -> Self {
        let is_in_outbox =
            || cx.settings.data_path("outbox").is_ok_and(|outbox| outbox.join(format!("{id}.json")).is_file());
        let is_id = id.strip_prefix("ldg-").is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let falls_back = || self.dir.is_empty() && is_id && cx.caller != Caller::Remote && is_in_outbox();
        Self { outbox: self.outbox || falls_back(), ..self.clone() }
    }

    /// Returns the inbox's folders: those of `--dir`, else the outbox if it was asked for, else the `handoffDir`
    /// setting.
    pub fn folders(&self, cx: &Context) -> Result<(Vec<Folder>, Source)> {
        let hint = "give --dir DIR or --outbox, or run `chime config set handoffDir DIR`";
        if self.dir.iter().any(|dir| dir.as_os_str().is_empty()) {
            return Err(Error::new(Code::Usage, "the ledger folder's name is empty", hint));
        }

        if self.outbox && self.dir.is_empty() {
            cx.authorize(Action::Search, "read the outbox", "chime ledger list --outbox")?;
            let path = cx.settings.data_path("outbox")?;
            store::create_folder_for(&path.join("entry"))?;
            return Ok((vec![Folder { name: paths::to_text(&path), path }], Source::Outbox));
        }
        if !self.dir.is_empty() {
            let folders = self.dir.iter().map(|dir| Ok(Folder { name: paths::to_text(dir), path: cx.resolve(dir)? }));
            return Ok((folders.collect::<Result<_>>()?, Source::Arg));
        }

        let Some(path) = cx.settings.get(&HANDOFF_DIR)? else {
            return Err(Error::new(Code::NoSelection, "no ledger folder is set", hint));
        };
        let (_, origin) = cx.settings.lookup(&HANDOFF_DIR.spec())?;
        let source = if origin == Origin::Env { Source::Env } else { Source::Config };
        Ok((vec![Folder { name: paths::to_text(&path), path }], source))
    }

    pub fn inbox(&self, policy: &Policy, cx: &Context) -> Result<Inbox> {
        let (folders, _) = self.folders(cx)?;
        Inbox::read(&folders, policy, cx.cancel)
    }
}

impl VerifyArgs {
    pub fn policy(&self, kind: Option<Kind>, cx: &Context) -> Result<Policy> {
        let signers = self.signers.as_ref().map(|path| Signers::read(&cx.input_file(path)?, cx.cancel)).transpose()?;
        Ok(Policy { kind, is_strict: self.strict, signers })
    }
}

/// The way in which the caller supplied one entry.
pub enum EntryInput {
    Stdin,
    Pasted(String),
    /// A file, or an id in the inbox.
    Named(PathBuf),
}

impl EntryInput {
    /// Returns the named entries and then the pasted one, or stdin if there are none.
    pub fn all(named: impl IntoIterator<Item = PathBuf>, pasted: Option<String>) -> Vec<Self> {
        let named = named.into_iter().map(|path| if path == Path::new("-") { Self::Stdin } else { Self::Named(path) });
        let all: Vec<Self> = named.chain(pasted.map(Self::Pasted)).collect();
        if all.is_empty() { vec![Self::Stdin] } else { all }
    }

    /// Returns the name by which reports and warnings refer to this input.
    pub fn label(&self) -> String {
        match self {
            Self::Stdin => "-".to_owned(),
            Self::Pasted(_) => "--entry".to_owned(),
            Self::Named(path) => paths::to_text(path),
        }
    }
}

/// A loader that reads the caller's entries and checks them against a policy.
pub struct EntryLoader<'a> {
    inbox_args: &'a InboxArgs,
    policy: &'a Policy,
    cx: &'a Context<'a>,
    /// The configured inbox and the outbox, in that order. Each is read at most once, and only to look up ids.
    inboxes: [OnceCell<Result<Inbox>>; 2],
}

impl<'a> EntryLoader<'a> {
    pub fn new(inbox_args: &'a InboxArgs, policy: &'a Policy, cx: &'a Context<'a>) -> Self {
        Self { inbox_args, policy, cx, inboxes: Default::default() }
    }

    /// Returns the checked entry, and its file if it has one. A refused entry is still `Ok`; `Err` means that there was
    /// no entry to check, or that a check could not run.
    pub fn open(&self, given: &EntryInput) -> Result<(Entry, Option<PathBuf>)> {
        let (mut entry, file) = self.read(given)?;
        self.cx.cancel.check()?;
        self.policy.apply(&mut entry, || file.clone())?;
        if entry.is_ok() && !entry.unsealed.is_empty() {
            let keys = abbreviated_list(&entry.unsealed);
            self.cx
                .events
                .warn(&format!("{}: outside the seal, so anyone may have written them: {keys}", given.label()));
        }
        Ok((entry, file))
    }

    fn read(&self, given: &EntryInput) -> Result<(Entry, Option<PathBuf>)> {
        let written = match given {
            EntryInput::Stdin => return Ok((verify_read(self.cx.stdin(MAX_BYTES)?, Path::new("stdin"))?, None)),
            EntryInput::Pasted(text) if text.len() as u64 > MAX_BYTES => {
                return Ok((Entry::read(Err::<&str, _>(io::ErrorKind::FileTooLarge.into())), None));
            }
            EntryInput::Pasted(text) => return Ok((Entry::read(Ok(text)), None)),
            EntryInput::Named(written) => written,
        };
        // An id always means the inbox's entry, even if the current folder has a file of that name.
        if let Some(id) = written.to_str().filter(|word| word.starts_with("ldg-") && !word.contains(['/', '.'])) {
            let inbox_args = self.inbox_args.with_outbox_fallback(id, self.cx);
            let inbox = self.inboxes[usize::from(inbox_args.outbox)]
                .get_or_init(|| inbox_args.inbox(&Policy::default(), self.cx));
            let (entry, file) = inbox.as_ref().map_err(Error::clone)?.open(id, self.cx.cancel)?;
            return Ok((entry, Some(file)));
        }
        let path = self.cx.input_file(written)?;
        Ok((verify_read(input::read_path(&path, MAX_BYTES, self.cx.cancel), written)?, Some(path)))
    }
}

/// Verifies the bytes that were read. Oversized input is a refused entry, and any other failure to read is an error.
fn verify_read(bytes: io::Result<Vec<u8>>, name: &Path) -> Result<Entry> {
    match bytes {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::IsADirectory) => Err(Error::new(
            Code::BadFile,
            format!("cannot read an entry from `{}`: {cause}", name.display()),
            "give a file or an ldg- id, which `chime handoff show` has for a proposal of `chime run`; `chime ledger list` verifies a folder",
        )),
        Err(cause) if cause.kind() != io::ErrorKind::FileTooLarge => Err(Error::io("read", name, &cause)),
        bytes => Ok(Entry::read(bytes)),
    }
}
