//! Runs git in a private clone, and lists what the user's own repository has not committed.
//!
//! In the clone, git reads none of the user's settings. A `.gitattributes` that a model wrote therefore cannot trigger
//! one of the user's filters or diff drivers.

use std::{
    ffi::{OsStr, OsString},
    fs,
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::{Path, PathBuf},
    time::Duration,
};

use super::program::GitProgram;
use crate::{
    error::{Error, Result},
    sys::{cancel::Cancel, process::Process},
};

const GIT_TIMEOUT: Duration = Duration::from_secs(1800);
/// A second index, in which diffs and trees are built without changing the clone's own.
const SCRATCH_INDEX: &str = ".git/draft-index";

/// A private clone in which git runs without hooks, and without the system's or the user's settings.
pub struct IsolatedRepo<'a> {
    pub root: &'a Path,
    pub cancel: &'a Cancel,
}

impl IsolatedRepo<'_> {
    fn git<'p>(&self, args: &[&str]) -> Process<'p> {
        let git = Process::new("git", self.root, GIT_TIMEOUT).args(["-c", "core.hooksPath=/dev/null"]).args(args);
        // Git 2.31 ignores `GIT_CONFIG_GLOBAL`, and finds the user's settings through the home folder.
        let git = git.without_env(&["HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"]);
        let git = git.without_env(&["GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_LITERAL_PATHSPECS"]);
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_NO_LAZY_FETCH", "1")
    }

    fn git_with_scratch_index<'p>(&self, args: &[&str]) -> Process<'p> {
        self.git(args).env("GIT_INDEX_FILE", self.root.join(SCRATCH_INDEX))
    }

    /// Runs a process and returns its stdout. Fails if the process does.
    fn stdout_of(&self, process: Process) -> Result<Vec<u8>> {
        let command_line = process.command_line();
        let output = process.run(self.cancel)?;
        if output.succeeded() { Ok(output.stdout) } else { Err(output.to_error(&command_line)) }
    }

    /// Writes a file in `.git/info`.
    fn write_info_file(&self, name: &str, text: &[u8]) -> Result<()> {
        let path = self.root.join(".git/info").join(name);
        fs::write(&path, text).map_err(|cause| Error::io("write", &path, &cause))
    }

    /// Returns the id of the commit at `HEAD`.
    pub fn head(&self) -> Result<String> {
        self.git(&["rev-parse", "--verify", "HEAD"]).read_stdout(self.cancel).map(|id| id.trim().to_owned())
    }

    /// Makes the tracked files match `tree`, and leaves untracked files alone.
    pub fn check_out(&self, tree: &str) -> Result<()> {
        self.stdout_of(self.git(&["read-tree", "--reset", "-u", tree]))?;
        Ok(())
    }

    /// Makes git ignore these patterns, by adding them to `info/exclude`.
    pub fn exclude(&self, patterns: &[&str]) -> Result<()> {
        let existing = fs::read(self.root.join(".git/info/exclude")).unwrap_or_default();
        self.write_info_file("exclude", &[&existing, &b"\n"[..], patterns.join("\n").as_bytes(), b"\n"].concat())
    }

    /// Returns the patch from `HEAD` to the current content of `files`. The files in `binary_files` get binary hunks,
    /// and all others text hunks.
    pub fn diff(&self, files: &[&Path], binary_files: &[&Path]) -> Result<Vec<u8>> {
        self.stdout_of(self.git_with_scratch_index(&["read-tree", "HEAD"]))?;

        // Files that are gone or behind a link are removed first, since a folder may have taken a file's place.
        let is_present = |file: &&Path| {
            let is_dir = |path: &Path| self.root.join(path).symlink_metadata().map(|metadata| metadata.is_dir()).ok();
            is_dir(file) == Some(false) && file.ancestors().skip(1).all(|folder| is_dir(folder) == Some(true))
        };
        let (present, gone): (Vec<&Path>, Vec<&Path>) = files.iter().partition(|file| is_present(file));
        self.stdout_of(
            self.git_with_scratch_index(&["update-index", "--force-remove", "-z", "--stdin"])
                .stdin_bytes(&nul_terminated(&gone)),
        )?;
        self.stdout_of(
            self.git_with_scratch_index(&["update-index", "--add", "-z", "--stdin"])
                .stdin_bytes(&nul_terminated(&present)),
        )?;

        let diff_with = |attribute: &str, magic: &str| {
            self.write_info_file("attributes", format!("* {attribute}\n").as_bytes())?;
            let pathspecs =
                binary_files.iter().map(|file| [OsStr::new(magic), file.as_os_str()].into_iter().collect::<OsString>());
            self.stdout_of(
                self.git_with_scratch_index(&["diff-index", "--cached", "--patch", "--binary", "HEAD", "--"])
                    .args(pathspecs),
            )
        };
        // Without `!diff`, a model could hide a change from its reviewers by marking the file as binary.
        let text = diff_with("!diff", ":(exclude,literal)")?;
        let binary = if binary_files.is_empty() { Vec::new() } else { diff_with("-diff", ":(literal)")? };
        self.write_info_file("attributes", b"")?;
        Ok([text, binary].concat())
    }

    /// Applies a patch to `HEAD`, except to the `unpatched` files, and returns the id of the resulting tree.
    pub fn patched_tree(&self, patch: &str, unpatched: &[&Path]) -> Result<String> {
        self.stdout_of(self.git_with_scratch_index(&["read-tree", "HEAD"]))?;
        self.stdout_of(
            self.git_with_scratch_index(&["apply", "--cached", "--whitespace=nowarn"]).stdin_bytes(patch.as_bytes()),
        )?;
        if !unpatched.is_empty() {
            let reset = ["--literal-pathspecs", "reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD"];
            self.stdout_of(self.git_with_scratch_index(&reset).stdin_bytes(&nul_terminated(unpatched)))?;
        }
        self.git_with_scratch_index(&["write-tree"]).read_stdout(self.cancel).map(|id| id.trim().to_owned())
    }

    /// Returns the id of a tree that is `HEAD` with `files` as they are in `work_tree`, where some may be deleted.
    pub fn tree_with(&self, files: &[&Path], work_tree: &Path) -> Result<String> {
        self.stdout_of(self.git_with_scratch_index(&["read-tree", "HEAD"]))?;
        let update = self.git_with_scratch_index(&["update-index", "--add", "--remove", "--replace", "-z", "--stdin"]);
        let update = update.env("GIT_DIR", self.root.join(".git")).env("GIT_WORK_TREE", work_tree);
        self.stdout_of(update.stdin_bytes(&nul_terminated(files)))?;
        self.git_with_scratch_index(&["write-tree"]).read_stdout(self.cancel).map(|id| id.trim().to_owned())
    }

    /// Returns the patch from `HEAD` to `tree`.
    pub fn diff_to(&self, tree: &str) -> Result<Vec<u8>> {
        self.stdout_of(self.git(&["diff-tree", "--patch", "HEAD", tree]))
    }

    /// Reads a file from a tree. Returns `None` if the tree has no such file.
    pub fn read_file(&self, tree: &str, file: &Path) -> Result<Option<Vec<u8>>> {
        let name: OsString = [OsStr::new(tree), OsStr::new(":"), file.as_os_str()].into_iter().collect();
        let output = self.git(&["cat-file", "blob"]).args([name]).run(self.cancel)?;
        Ok(output.succeeded().then_some(output.stdout))
    }
}

/// Joins paths with a NUL after each, as `-z` expects.
fn nul_terminated(files: &[&Path]) -> Vec<u8> {
    files.iter().flat_map(|file| [file.as_os_str().as_bytes(), b"\0"]).collect::<Vec<_>>().concat()
}

/// The paths that git does not track, whether or not they are ignored. A folder stands for everything in it.
pub struct Untracked {
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

/// Lists the untracked paths of the user's work tree.
pub fn untracked(root: &Path, cancel: &Cancel) -> Result<Untracked> {
    let listing = GitProgram::new(root, cancel).run(&["ls-files", "--others", "--directory", "-z"])?;
    Ok(Untracked {
        folders: split_nul(&listing).filter_map(|name| name.strip_suffix(b"/")).map(to_path).collect(),
        files: split_nul(&listing).filter(|name| !name.ends_with(b"/")).map(to_path).collect(),
    })
}

/// Lists the files in which the user's work tree differs from `HEAD`, with the untracked ones that are not ignored.
pub fn uncommitted_files(root: &Path, cancel: &Cancel) -> Result<Vec<PathBuf>> {
    let arguments = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules"];
    let listing = GitProgram::new(root, cancel).run(&arguments)?;
    // A record has two letters and a space before its path. A nested repository ends with a slash.
    let files = split_nul(&listing).filter_map(|record| record.get(3..)).filter(|name| !name.ends_with(b"/"));
    Ok(files.map(to_path).collect())
}

/// Lists the new files that the user has staged and not committed.
pub fn newly_staged(root: &Path, cancel: &Cancel) -> Result<Vec<PathBuf>> {
    let arguments = ["diff-index", "--cached", "--diff-filter=A", "--name-only", "-z", "HEAD", "--"];
    Ok(split_nul(&GitProgram::new(root, cancel).run(&arguments)?).map(to_path).collect())
}

/// Returns whether `HEAD` of the user's repository has this file.
pub fn is_in_head(root: &Path, file: &Path, cancel: &Cancel) -> Result<bool> {
    let arguments = ["ls-tree".as_ref(), "HEAD".as_ref(), "--".as_ref(), file];
    GitProgram::new(root, cancel).run(&arguments).map(|listing| !listing.is_empty())
}

fn split_nul(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split(|byte| *byte == 0).filter(|name| !name.is_empty())
}

fn to_path(name: &[u8]) -> PathBuf {
    OsString::from_vec(name.to_vec()).into()
}
