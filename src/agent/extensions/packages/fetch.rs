//! Copies a package from its source into a temporary folder, without running anything in it.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Component, Path, PathBuf},
    time::Duration,
};

use tempfile::TempDir;

use crate::{
    config::extensions::Package,
    error::{Code, Error, Result},
    sys::{paths, process::Process, redact, task_control::TaskControl, words},
};

const GIT_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 20_000;

/// A copy of a package that is not installed yet. It is removed when this is dropped.
pub struct Fetched {
    pub folder: PathBuf,
    pub commit: Option<String>,
    /// A hash of each file's mode and content, by its path in the package.
    pub file_hashes: BTreeMap<PathBuf, String>,
    _temp: TempDir,
}

/// Copies what `package` names, into a new folder inside `parent`.
pub fn fetch(package: &Package, parent: &Path, control: TaskControl) -> Result<Fetched> {
    let temp = tempfile::Builder::new()
        .prefix(".fetch-")
        .tempdir_in(parent)
        .map_err(|cause| Error::io("write in", parent, &cause))?;
    let local = Some(Path::new(&package.source)).filter(|path| path.is_absolute());
    if let Some(folder) = local
        && !folder.is_dir()
    {
        return Err(Error::new(
            Code::MissingFolder,
            format!("there is no folder at {}", folder.display()),
            "check the path",
        ));
    }

    let is_repository = |folder: &Path| {
        folder.join(".git").exists() || (folder.join("HEAD").is_file() && folder.join("objects").is_dir())
    };
    let (top, commit) = match local.filter(|folder| !is_repository(folder)) {
        Some(_) if package.git_ref.is_some() => {
            return Err(Error::new(
                Code::Usage,
                format!("{} is not a git repository", package.source),
                "leave out --ref",
            ));
        }
        Some(folder) => (folder.to_owned(), None),
        None => {
            let clone = temp.path().join("clone");
            let commit = check_out(package, &clone, control)?;
            if local.is_some_and(|folder| folder.join(".git").exists()) {
                control.events.inform("only what is committed there is taken");
            }
            (clone, Some(commit))
        }
    };

    let inner = package.path.as_deref().unwrap_or_default();
    let (top, source) = (paths::resolve_symlinks(&top), paths::resolve_symlinks(&top.join(inner)));
    if !source.is_dir() || !source.starts_with(&top) {
        return Err(Error::new(Code::MissingFolder, format!("the source has no folder `{inner}`"), "check --path"));
    }
    let folder = temp.path().join("version").join(&package.name);
    let mut copier = Copier { source: &source, copy: &folder, file_hashes: BTreeMap::new(), bytes: 0, control };
    copier.copy_folder(Path::new(""))?;
    let file_hashes = copier.file_hashes;
    Ok(Fetched { folder, commit, file_hashes, _temp: temp })
}

/// Clones the source and checks out its ref. Returns the commit's id.
fn check_out(package: &Package, clone: &Path, control: TaskControl) -> Result<String> {
    let git = |folder: &Path| {
        let settings = [
            "core.hooksPath=/dev/null",
            "core.autocrlf=false",
            "protocol.ext.allow=never",
            "clone.defaultRemoteName=origin",
        ];
        let process =
            Process::new("git", folder, GIT_TIMEOUT).args(settings.iter().flat_map(|setting| ["-c", setting]));
        process.env("GIT_TERMINAL_PROMPT", "0").env("GIT_LFS_SKIP_SMUDGE", "1").without_prompts()
    };
    control.events.start_step(&format!("Fetching {}", redact::urls(&package.source)), None);
    let depth = package.git_ref.is_none().then_some("--depth=1");
    let flags = ["clone", "--quiet", "--no-checkout", "--template="].into_iter().chain(depth);
    let cloned = git(Path::new("/")).args(flags).args(["--", &package.source]).args([clone]).run(control.cancel)?;
    if !cloned.succeeded() {
        let error = cloned.to_error(&format!("git clone {}", redact::urls(&package.source)));
        return Err(Error::new(
            Code::GitFailed,
            error.message,
            "check the address, and that `git clone` works for it without a question",
        ));
    }

    let wanted = package.git_ref.as_deref().unwrap_or("HEAD");
    for name in [wanted.to_owned(), format!("origin/{wanted}")] {
        let flags = ["rev-parse", "--quiet", "--verify", "--end-of-options"];
        let found = git(clone).args(flags).args([format!("{name}^{{commit}}")]).run(control.cancel)?;
        if found.succeeded() {
            let commit = String::from_utf8_lossy(&found.stdout).trim().to_owned();
            git(clone).args(["checkout", "--quiet", "--detach", &commit]).read_stdout(control.cancel)?;
            return Ok(commit);
        }
    }
    let message = format!("{} has no commit called `{wanted}`", redact::urls(&package.source));
    let hint = if package.git_ref.is_some() {
        "give --ref a branch, a tag or a commit that it has"
    } else {
        "commit its files first"
    };
    Err(Error::new(Code::Usage, message, hint))
}

struct Copier<'a> {
    source: &'a Path,
    copy: &'a Path,
    file_hashes: BTreeMap<PathBuf, String>,
    bytes: u64,
    control: TaskControl<'a>,
}

impl Copier<'_> {
    fn copy_folder(&mut self, inner: &Path) -> Result<()> {
        let target = self.copy.join(inner);
        fs::create_dir_all(&target).map_err(|cause| Error::io("create", &target, &cause))?;
        for path in paths::sorted_children(&self.source.join(inner))? {
            self.control.cancel.check()?;
            let inner = inner.join(path.file_name().unwrap_or_default());
            // The copy itself is in the source if that is the folder above chime's own.
            if path.ends_with(".git") || self.copy.starts_with(&path) {
                continue;
            }
            if path.is_symlink() {
                self.copy_link(&path, inner)?;
            } else if path.is_dir() {
                self.copy_folder(&inner)?;
            } else if path.is_file() {
                self.copy_file(&path, inner)?;
            }
        }
        Ok(())
    }

    /// Copies a link that stays in the package. Any other could show a model one of the user's files.
    fn copy_link(&mut self, path: &Path, inner: PathBuf) -> Result<()> {
        let target = paths::resolve_symlinks(path);
        let Ok(target_in_package) = target.strip_prefix(self.source) else {
            self.control.events.warn(&format!("{} is left out: it leads out of the package", inner.display()));
            return Ok(());
        };
        let relative: PathBuf = inner
            .components()
            .skip(1)
            .map(|_| Component::ParentDir)
            .chain([Component::CurDir])
            .chain(target_in_package.components())
            .collect();
        symlink(&relative, self.copy.join(&inner)).map_err(|cause| Error::io("copy", path, &cause))?;
        self.file_hashes.insert(inner, format!("link {}", relative.display()));
        Ok(())
    }

    fn copy_file(&mut self, path: &Path, inner: PathBuf) -> Result<()> {
        let copy_error = |cause| Error::io("copy", path, &cause);
        let metadata = path.metadata().map_err(copy_error)?;
        self.bytes += metadata.len();
        if self.bytes > MAX_BYTES || self.file_hashes.len() >= MAX_FILES {
            let message = "the package has over 256 MiB or 20,000 files";
            return Err(Error::new(
                Code::TooManyFiles,
                message,
                "name the folder that holds its extensions with --path",
            ));
        }

        let content = fs::read(path).map_err(copy_error)?;
        let mode = if metadata.permissions().mode() & 0o100 == 0 { 0o644 } else { 0o755 };
        let target = self.copy.join(&inner);
        fs::write(&target, &content)
            .and_then(|()| fs::set_permissions(&target, fs::Permissions::from_mode(mode)))
            .map_err(copy_error)?;
        self.file_hashes.insert(inner, format!("{mode:o} {}", words::sha256_hex(&content)));
        Ok(())
    }
}
