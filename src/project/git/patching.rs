//! Applies a diff in the user's repository through a scratch index, so that their index, files and hooks take no part.

use std::{
    ffi::OsStr,
    fs,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    time::Duration,
};

use bstr::ByteSlice;
use tempfile::TempDir;

use crate::{
    error::{Code, Error, Result},
    sys::{cancel::Cancel, process::Process, words},
};

const GIT_TIMEOUT: Duration = Duration::from_secs(600);
const SETTINGS: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "core.sparseCheckout=false",
    "apply.ignoreWhitespace=no",
];
const FALLBACK_IDENTITY: [&str; 4] = ["-c", "user.name=chime", "-c", "user.email=chime@localhost"];
/// The most commits in which a diff is looked for.
const MAX_SEARCHED_COMMITS: &str = "--max-count=1000";

/// A diff, and the repository that it is for.
pub struct Patching<'a> {
    root: &'a Path,
    diff: &'a str,
    scratch: TempDir,
    cancel: &'a Cancel,
}

/// The files that a diff touches, as they are before and after it.
pub struct Versions {
    pub files: Vec<PathBuf>,
    /// The folders that hold each version. A file that does not exist in a version is missing there.
    pub before: PathBuf,
    pub after: PathBuf,
}

impl<'a> Patching<'a> {
    pub fn new(root: &'a Path, diff: &'a str, cancel: &'a Cancel) -> Result<Self> {
        if !super::is_repository(root) {
            let message = format!("there is no repository at {} any more", root.display());
            return Err(Error::new(
                Code::MissingProject,
                message,
                "put it back, or print the diff with `chime ledger apply`",
            ));
        }
        let scratch =
            tempfile::tempdir().map_err(|cause| Error::io("create a folder in", &tempfile::env::temp_dir(), &cause))?;
        Ok(Self { root, diff, scratch, cancel })
    }

    /// Returns a folder that is deleted along with this value.
    pub fn scratch_folder(&self) -> &Path {
        self.scratch.path()
    }

    fn git<'p>(&self, args: &[&str]) -> Process<'p> {
        Process::new("git", self.root, GIT_TIMEOUT)
            .args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]))
            .args(args)
            .env("GIT_INDEX_FILE", self.scratch.path().join("index"))
            .env("GIT_LITERAL_PATHSPECS", "1")
            .without_prompts()
    }

    fn line(&self, args: &[&str]) -> Result<String> {
        self.git(args).read_stdout(self.cancel).map(|text| text.trim().to_owned())
    }

    fn apply(&self, flags: &[&str]) -> Process<'a> {
        self.git(&["apply", "--whitespace=nowarn"]).args(flags).stdin_bytes(self.diff.as_bytes())
    }

    /// Returns the id of the commit that `revision` names, if there is one.
    pub fn commit_of(&self, revision: &str) -> Result<Option<String>> {
        let process =
            self.git(&["rev-parse", "--quiet", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        let command_line = process.command_line();
        let output = process.run(self.cancel)?;
        match output.exit_code() {
            Some(0) => Ok(Some(output.stdout.trim().to_str_lossy().into_owned())),
            Some(1) => Ok(None),
            _ => Err(output.to_error(&command_line)),
        }
    }

    /// Returns the tree of `commit` with the diff merged into it, or `None` if they conflict.
    pub fn tree_on(&self, commit: &str) -> Result<Option<String>> {
        self.line(&["read-tree", commit])?;
        if !self.apply(&["--cached"]).run(self.cancel)?.succeeded()
            && !self.apply(&["--cached", "--3way"]).run(self.cancel)?.succeeded()
        {
            return Ok(None);
        }
        self.line(&["write-tree"]).map(Some)
    }

    pub fn changed_files(&self, from: &str, to: &str) -> Result<Vec<PathBuf>> {
        self.files_in_diff(from, to, "ADMT")
    }

    /// Lists the files that differ between two trees in one of the ways in `filter`, which is git's `--diff-filter`.
    fn files_in_diff(&self, from: &str, to: &str, filter: &str) -> Result<Vec<PathBuf>> {
        let filter = format!("--diff-filter={filter}");
        let process = self.git(&["diff-tree", "-r", "-z", "--name-only", "--no-renames", &filter, from, to]);
        let command_line = process.command_line();
        let output = process.run(self.cancel)?;
        if !output.succeeded() {
            return Err(output.to_error(&command_line));
        }
        Ok(output
            .stdout
            .split_str("\0")
            .filter(|name| !name.is_empty())
            .map(|name| OsStr::from_bytes(name).into())
            .collect())
    }

    /// Writes the files that differ between two trees as a checkout would, with the user's line endings and filters.
    pub fn check_out_versions(&self, from: &str, to: &str) -> Result<Versions> {
        let check_out = |tree: &str, filter: &str, name: &str| -> Result<PathBuf> {
            let folder = self.scratch.path().join(name);
            fs::create_dir(&folder).map_err(|cause| Error::io("create", &folder, &cause))?;
            let files = self.files_in_diff(from, to, filter)?;
            let list: Vec<u8> = files.iter().flat_map(|file| [file.as_os_str().as_bytes(), b"\0"].concat()).collect();
            self.line(&["read-tree", tree])?;
            let checkout = self.git(&["checkout-index", "-z", "--stdin", "--prefix"]).args([folder.join("")]);
            checkout.stdin_bytes(&list).read_stdout(self.cancel)?;
            Ok(folder)
        };
        let (before, after) = (check_out(from, "DMT", "before")?, check_out(to, "AMT", "after")?);
        Ok(Versions { files: self.changed_files(from, to)?, before, after })
    }

    /// Returns whether the working tree has the diff's changes. A diff that would apply once more does not count.
    pub fn is_in_working_tree(&self) -> Result<bool> {
        let applies = |flags| Ok::<_, Error>(self.apply(flags).run(self.cancel)?.succeeded());
        Ok(applies(&["--check", "--reverse"])? && !applies(&["--check"])?)
    }

    /// Returns whether the commits from `base` to HEAD gave each file the very content that the diff gives it.
    pub fn was_committed_since(&self, base: &str) -> Result<bool> {
        let wanted = self.new_contents();
        if wanted.is_empty() || self.commit_of(base)?.is_none() || self.commit_of("HEAD")?.is_none() {
            return Ok(false);
        }
        let flags = ["--format=", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature", MAX_SEARCHED_COMMITS];
        let log = self
            .git(&["-c", "core.quotePath=true", "log"])
            .args(flags)
            .args([&format!("{base}..HEAD"), "--"])
            .read_stdout(self.cancel)?;
        let committed: Vec<(&str, &str)> =
            log.lines().filter_map(|line| Some((line.split(' ').nth(3)?, line.split_once('\t')?.1))).collect();
        let is_committed = |(header, prefix): &(&str, &str)| {
            let names = |path: &str| {
                header.ends_with(&path.strip_prefix('"').map_or(format!(" b/{path}"), |rest| format!(" \"b/{rest}")))
            };
            committed.iter().any(|(id, path)| id.starts_with(prefix) && names(path))
        };
        Ok(wanted.iter().all(is_committed))
    }

    /// Returns the header of each file whose content the diff changes, with the start of the new content's id.
    fn new_contents(&self) -> Vec<(&str, &str)> {
        let mut header = "";
        let mut contents = Vec::new();
        for line in self.diff.lines() {
            if line.starts_with("diff --git ") {
                header = line;
            } else if let Some((_, rest)) = line.strip_prefix("index ").and_then(|ids| ids.split_once("..")) {
                contents.push((header, rest.split(' ').next().unwrap_or(rest)));
            }
        }
        contents
    }

    /// Returns whether the diff adds no line, so that any older tree may look as if it had been applied.
    pub fn only_removes(&self) -> bool {
        !self
            .diff
            .lines()
            .any(|line| (line.starts_with('+') && !line.starts_with("+++ ")) || line.starts_with("new file"))
    }

    pub fn is_in_head(&self, commit: &str) -> Result<bool> {
        Ok(self.git(&["merge-base", "--is-ancestor", commit, "HEAD"]).run(self.cancel)?.succeeded())
    }

    pub fn message_of(&self, commit: &str) -> Result<String> {
        self.line(&["cat-file", "commit", commit])
    }

    /// Commits `tree` on top of `parent`, and returns the commit's id. Fails if the branch exists already.
    pub fn commit_to_new_branch(&self, tree: &str, parent: &str, branch: &str, message: &str) -> Result<String> {
        let reference = format!("refs/heads/{branch}");
        if branch.starts_with('-')
            || branch == "HEAD"
            || !self.git(&["check-ref-format", &reference]).run(self.cancel)?.succeeded()
        {
            return Err(Error::new(
                Code::Usage,
                format!("`{}` is no name for a branch", words::first_line(branch, 80)),
                "choose one like fix/retry",
            ));
        }
        let has_identity = self.git(&["var", "GIT_COMMITTER_IDENT"]).run(self.cancel)?.succeeded();
        let commit = self
            .git(if has_identity { &[] } else { &FALLBACK_IDENTITY })
            .args(["commit-tree", "--no-gpg-sign", "-p", parent, tree])
            .stdin_bytes(message.as_bytes())
            .read_stdout(self.cancel)?;
        // The empty old value makes git refuse to move a branch that exists.
        self.line(&["update-ref", "--no-deref", "-m", "chime: created", &reference, commit.trim(), ""])?;
        Ok(commit.trim().to_owned())
    }

    /// Returns the names of the branches of `remote` that held `commit` at the last fetch.
    pub fn remote_branches_with(&self, commit: &str, remote: &str) -> Result<Vec<String>> {
        let prefix = format!("refs/remotes/{remote}/");
        let refs = self.line(&["for-each-ref", "--format=%(refname)", "--contains", commit, &prefix])?;
        Ok(refs
            .lines()
            .filter_map(|name| name.strip_prefix(&prefix))
            .filter(|name| *name != "HEAD")
            .map(str::to_owned)
            .collect())
    }
}
