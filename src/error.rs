//! chime's only error type: a stable code, what happened, and what to do next.
//!
//! Every area returns `Error`, and its `Code` sets the exit code. Start with `Error::new`. A code is part of the
//! released interface, so it is never renamed, and `docs/scripting.md` must list it. This module imports no other area.

use std::{borrow::Borrow, cmp::Reverse, fmt, io, path::Path, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What to do if macOS's privacy settings keep chime from a folder.
pub const PRIVACY_HINT: &str =
    "move it out of Desktop, Documents, Downloads and external disks, or give chime Full Disk Access";

/// The kind of failure. Scripts may match on these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Usage,
    UnknownAgent,
    UnknownBackend,
    UnknownCommand,
    UnknownEntity,
    UnknownEntry,
    UnknownJob,
    UnknownMission,
    UnknownMutation,
    UnknownPackage,
    UnknownPage,
    UnknownProfile,
    UnknownProject,
    UnknownServer,
    UnknownSession,
    UnknownSetting,
    UnknownShell,
    UnknownSkill,
    UnknownTag,
    UnknownTask,
    UnknownTheme,
    UnknownTool,
    UnreadFile,
    AlreadyExists,
    AlreadyRegistered,
    BadFile,
    BadSetting,
    MissingFolder,
    NoSelection,
    NoVision,
    NothingToCheck,
    WrongState,
    AutoRemoveContainer,
    BadRow,
    ConfigChanged,
    ContextFull,
    CopyDiffers,
    DiskChanged,
    DiskInUse,
    DiskNotMounted,
    FetchFailed,
    GitFailed,
    HookRefused,
    Incomplete,
    InventoryDiffers,
    Io,
    JobStopped,
    LeftoverFile,
    Locked,
    MissingProject,
    ModelRefused,
    NoRoom,
    ProgramFailed,
    ProviderFailed,
    RecoveryPending,
    ServerFailed,
    SnapshotFailed,
    StaleSignature,
    StillRunning,
    StoreUnformatted,
    TaskBlocked,
    TaskFailed,
    TooManyFiles,
    UncleanFilesystem,
    UnsafeOwner,
    UnsupportedDisk,
    UnsupportedRuntime,
    VmNotRunning,
    MissingDependencies,
    MissingProgram,
    ModelChanged,
    NoBackend,
    NoCredential,
    NoHome,
    NoModel,
    NoScheduler,
    NoVm,
    AwaitsReply,
    NeedsConsent,
    TrustLocked,
    JobLimit,
    RepeatedCall,
    ReplyCutShort,
    RoundLimit,
    SpendingCap,
    TimeLimit,
    Interrupted,
}

impl Code {
    pub fn exit_code(self) -> u8 {
        use Code::*;
        match self {
            Usage | UnknownBackend | UnknownSession | UnknownCommand | UnknownEntity | UnknownEntry
            | UnknownProfile | UnknownProject | UnknownSetting | UnknownTag | AlreadyRegistered | BadFile
            | BadSetting | UnknownServer | UnknownTool | UnreadFile | MissingFolder | NoSelection | NoVision
            | NothingToCheck | UnknownPage | AlreadyExists | UnknownAgent | UnknownJob | UnknownMission
            | WrongState | UnknownMutation | UnknownTask | UnknownPackage | UnknownShell | UnknownSkill
            | UnknownTheme => 2,
            AutoRemoveContainer | BadRow | ConfigChanged | CopyDiffers | DiskChanged | DiskInUse | DiskNotMounted
            | GitFailed | Incomplete | InventoryDiffers | Io | LeftoverFile | Locked | MissingProject | NoRoom
            | ProgramFailed | RecoveryPending | StoreUnformatted | UncleanFilesystem | UnsafeOwner
            | UnsupportedDisk | UnsupportedRuntime | VmNotRunning => 3,
            ContextFull | ModelRefused | ProviderFailed | ServerFailed | SnapshotFailed | StaleSignature
            | FetchFailed | TooManyFiles | JobStopped | StillRunning | TaskBlocked | TaskFailed | HookRefused => 3,
            MissingDependencies | MissingProgram | ModelChanged | NoBackend | NoCredential | NoHome | NoModel
            | NoScheduler | NoVm => 4,
            AwaitsReply | NeedsConsent | TrustLocked => 5,
            JobLimit | RepeatedCall | ReplyCutShort | RoundLimit | SpendingCap | TimeLimit => 6,
            Interrupted => 130,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why something could not be done.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Error {
    pub code: Code,
    /// What happened, and to which file or project.
    pub message: String,
    /// What to do next.
    pub hint: String,
    /// The lower-level error behind this one, for code that must tell causes apart. It is never printed or stored.
    #[serde(skip)]
    pub source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into(), source: None }
    }

    /// Returns the error for a failed file operation. `action` is a verb such as "read".
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        let hint = match cause.kind() {
            io::ErrorKind::NotFound => "check the path",
            // On macOS, `EPERM` is how the privacy settings refuse, and `EACCES` how a file's mode does.
            _ if cfg!(target_os = "macos") && cause.raw_os_error() == Some(libc::EPERM) => PRIVACY_HINT,
            io::ErrorKind::PermissionDenied => "check its owner and permissions",
            io::ErrorKind::StorageFull => "free some disk space and try again",
            _ => "check the path and the disk, then try again",
        };
        // An `io::Error` cannot be cloned, so the source is a copy with the same OS code, or the same kind and text.
        let source = match cause.raw_os_error() {
            Some(code) => io::Error::from_raw_os_error(code),
            None => io::Error::new(cause.kind(), cause.to_string()),
        };
        Self::new(Code::Io, format!("cannot {action} {}: {cause}", path.display()), hint).with_source(source)
    }

    /// Records the error that caused this one. Leave a cause out if its text may hold a secret.
    pub fn with_source(self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Returns the error with the highest exit code, or the first of several that have it.
    pub fn worst<E: Borrow<Self>>(errors: impl IntoIterator<Item = E>) -> Option<E> {
        errors.into_iter().min_by_key(|error| Reverse(error.borrow().code.exit_code()))
    }

    pub fn interrupted() -> Self {
        Self::new(Code::Interrupted, "interrupted", "run the command again")
    }

    /// Returns the error for a name that is not among `known`. The hint offers the closest name, and then `fallback`.
    pub fn unknown<'a>(
        code: Code,
        noun: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
        fallback: &str,
    ) -> Self {
        let normalised = |name: &str| name.nfkc().collect::<String>().to_lowercase();
        let wanted = normalised(name);
        let nearest = known
            .into_iter()
            .map(|candidate| (strsim::jaro_winkler(&wanted, &normalised(candidate)), candidate))
            .filter(|(similarity, _)| *similarity > 0.75)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = match nearest {
            Some((_, candidate)) => format!("did you mean `{candidate}`? Otherwise {fallback}"),
            None => fallback.to_owned(),
        };
        Self::new(code, format!("no {noun} is called `{name}`"), hint)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let source = self.source.as_deref()?;
        Some(source)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_error_keeps_its_cause_out_of_its_json() {
        let cause = io::Error::from_raw_os_error(libc::ENOSPC);
        let error = Error::io("write", Path::new("a.txt"), &cause).with_hint("try again");

        let source = std::error::Error::source(&error).unwrap().downcast_ref::<io::Error>().unwrap();
        assert_eq!(source.kind(), io::ErrorKind::StorageFull);

        let json = serde_json::to_value(&error).unwrap();
        let keys: Vec<&String> = json.as_object().unwrap().keys().collect();
        assert_eq!(keys, ["code", "message", "hint"]);
    }
}
