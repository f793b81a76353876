//! Where the ledger's commands find their entries, and what they ask of them.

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
    sys::{input, paths, store, words::some_of},
};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "The inbox", about = None, long_about = None)]
pub struct Place {
    /// The folder of entries; repeat it for mirrors [default: CHIME_HANDOFF_DIR, else handoffDir]
    #[arg(long, visible_alias = "ledger-dir", value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub dir: Vec<PathBuf>,

    /// Use the proposals of `chime run`, in ~/.chime/outbox; an id is found there without it
    #[arg(long, conflicts_with = "dir")]
    pub outbox: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Asking more of an entry", about = None, long_about = None)]
pub struct VerifyArgs {
    /// Refuse an entry that has keys outside the seal
    #[arg(long)]
    strict: bool,

    /// Refuse an entry that is not signed by the principal in its `from`
    #[arg(long, value_name = "ALLOWED_SIGNERS", value_hint = clap::ValueHint::FilePath)]
    signers: Option<PathBuf>,
}

/// What named the folder.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Arg,
    Env,
    Config,
    Outbox,
}

impl Place {
    /// The outbox, if no folder is named and that has this id.
    pub fn holding(&self, id: &str, cx: &Context) -> Self {
        let is_there =
            || cx.settings.data_path("outbox").is_ok_and(|outbox| outbox.join(format!("{id}.json")).is_file());
        let is_id = id.strip_prefix("ldg-").is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        Self {
            outbox: self.outbox || self.dir.is_empty() && is_id && cx.caller != Caller::Remote && is_there(),
            ..self.clone()
        }
    }

    pub fn folders(&self, cx: &Context) -> Result<(Vec<Folder>, Source)> {
        let hint = "give --dir DIR or --outbox, or run `chime config set handoffDir DIR`";
        if self.dir.iter().any(|dir| dir.as_os_str().is_empty()) {
            return Err(Error::new(Code::Usage, "the ledger folder's name is empty", hint));
        }
        if self.outbox && self.dir.is_empty() {
            cx.authorize(Action::Search, "read the outbox", "chime ledger list --outbox")?;
            let path = cx.settings.data_path("outbox")?;
            store::create_folder_for(&path.join("entry"))?;
            return Ok((vec![Folder { name: paths::text(&path), path }], Source::Outbox));
        }
        if !self.dir.is_empty() {
            let folders = self.dir.iter().map(|dir| Ok(Folder { name: paths::text(dir), path: cx.resolve(dir)? }));
            return Ok((folders.collect::<Result<_>>()?, Source::Arg));
        }
        let Some(path) = cx.settings.get(&HANDOFF_DIR)? else {
            return Err(Error::new(Code::NoSelection, "no ledger folder is set", hint));
        };
        let (_, origin) = cx.settings.lookup(&HANDOFF_DIR.spec())?;
        let source = if origin == Origin::Env { Source::Env } else { Source::Config };
        Ok((vec![Folder { name: paths::text(&path), path }], source))
    }

    pub fn inbox(&self, policy: &Policy, cx: &Context) -> Result<Inbox> {
        Inbox::read(&self.folders(cx)?.0, policy, cx.cancel)
    }
}

impl VerifyArgs {
    pub fn policy(&self, kind: Option<Kind>, cx: &Context) -> Result<Policy> {
        let signers = self.signers.as_ref().map(|path| Signers::read(&cx.input_file(path)?, cx.cancel)).transpose()?;
        Ok(Policy { kind, is_strict: self.strict, signers })
    }
}

/// One entry, as the caller gave it.
pub enum Given {
    Stdin,
    Pasted(String),
    /// A file, or an id in the inbox.
    Named(PathBuf),
}

impl Given {
    /// Those that are named, then the pasted one. Stdin stands in for none.
    pub fn all(named: impl IntoIterator<Item = PathBuf>, pasted: Option<String>) -> Vec<Self> {
        let named = named.into_iter().map(|path| if path == Path::new("-") { Self::Stdin } else { Self::Named(path) });
        let all: Vec<Self> = named.chain(pasted.map(Self::Pasted)).collect();
        if all.is_empty() { vec![Self::Stdin] } else { all }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Stdin => "-".to_owned(),
            Self::Pasted(_) => "--entry".to_owned(),
            Self::Named(path) => paths::text(path),
        }
    }
}

pub struct EntryLoader<'a> {
    place: &'a Place,
    policy: &'a Policy,
    cx: &'a Context<'a>,
    /// The named folders and the outbox, each read at most once, and only to look up ids.
    inboxes: [OnceCell<Result<Inbox>>; 2],
}

impl<'a> EntryLoader<'a> {
    pub fn new(place: &'a Place, policy: &'a Policy, cx: &'a Context<'a>) -> Self {
        Self { place, policy, cx, inboxes: Default::default() }
    }

    /// The entry and its file, if it has one. An error means that there was nothing to judge.
    pub fn open(&self, given: &Given) -> Result<(Entry, Option<PathBuf>)> {
        let (mut entry, file) = self.read(given)?;
        self.cx.cancel.check()?;
        self.policy.apply(&mut entry, || file.clone())?;
        if entry.is_ok() && !entry.unsealed.is_empty() {
            let keys = some_of(&entry.unsealed);
            self.cx
                .events
                .warn(&format!("{}: outside the seal, so anyone may have written them: {keys}", given.label()));
        }
        Ok((entry, file))
    }

    fn read(&self, given: &Given) -> Result<(Entry, Option<PathBuf>)> {
        let written = match given {
            Given::Stdin => return Ok((judge(self.cx.stdin(MAX_BYTES)?, Path::new("stdin"))?, None)),
            Given::Pasted(text) if text.len() as u64 > MAX_BYTES => {
                return Ok((Entry::read(Err::<&str, _>(io::ErrorKind::FileTooLarge.into())), None));
            }
            Given::Pasted(text) => return Ok((Entry::read(Ok(text)), None)),
            Given::Named(written) => written,
        };
        // An id always means the inbox's entry, whatever file of that name lies here.
        if let Some(id) = written.to_str().filter(|word| word.starts_with("ldg-") && !word.contains(['/', '.'])) {
            let place = self.place.holding(id, self.cx);
            let inbox =
                self.inboxes[usize::from(place.outbox)].get_or_init(|| place.inbox(&Policy::default(), self.cx));
            let (entry, file) = inbox.as_ref().map_err(Error::clone)?.open(id, self.cx.cancel)?;
            return Ok((entry, Some(file)));
        }
        let path = self.cx.input_file(written)?;
        Ok((judge(input::read_path(&path, MAX_BYTES, self.cx.cancel), written)?, Some(path)))
    }
}

fn judge(bytes: io::Result<Vec<u8>>, name: &Path) -> Result<Entry> {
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
