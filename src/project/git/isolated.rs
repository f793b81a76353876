//! Git in a private clone. It obeys none of the person's settings, so no filter or diff driver of theirs can be set off
//! by a `.gitattributes` that a model wrote.

use std::{
    ffi::{OsStr, OsString},
    fs,
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::{Path, PathBuf},
    time::Duration,
};

use super::program::Program;
use crate::{
    error::{Error, Result},
    sys::{cancel::Cancel, process::Process},
};

const TIMEOUT: Duration = Duration::from_secs(1800);
const DRAFT_INDEX: &str = ".git/draft-index";

pub struct IsolatedRepo<'a> {
    pub root: &'a Path,
    pub cancel: &'a Cancel,
}

impl IsolatedRepo<'_> {
    fn git<'p>(&self, words: &[&str]) -> Process<'p> {
        let git = Process::new("git", self.root, TIMEOUT).args(["-c", "core.hooksPath=/dev/null"]).args(words);
        // Git 2.31 has no GIT_CONFIG_GLOBAL, and finds that file by the home folder.
        let git = git.without_env(&["HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"]);
        let git = git.without_env(&["GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF", "GIT_LITERAL_PATHSPECS"]);
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_NO_LAZY_FETCH", "1")
    }

    fn in_draft<'p>(&self, words: &[&str]) -> Process<'p> {
        self.git(words).env("GIT_INDEX_FILE", self.root.join(DRAFT_INDEX))
    }

    fn bytes(&self, process: Process) -> Result<Vec<u8>> {
        let line = process.command_line();
        let output = process.run(self.cancel)?;
        if output.succeeded() { Ok(output.stdout) } else { Err(output.failure(&line)) }
    }

    fn write(&self, name: &str, text: &[u8]) -> Result<()> {
        let path = self.root.join(".git/info").join(name);
        fs::write(&path, text).map_err(|cause| Error::io("write", &path, &cause))
    }

    pub fn head(&self) -> Result<String> {
        self.git(&["rev-parse", "--verify", "HEAD"]).text(self.cancel).map(|id| id.trim().to_owned())
    }

    /// Makes the tracked files those of this tree, and leaves the others.
    pub fn check_out(&self, tree: &str) -> Result<()> {
        self.bytes(self.git(&["read-tree", "--reset", "-u", tree])).map(drop)
    }

    /// As `.gitignore` would.
    pub fn exclude(&self, patterns: &[&str]) -> Result<()> {
        let earlier = fs::read(self.root.join(".git/info/exclude")).unwrap_or_default();
        self.write("exclude", &[&earlier, &b"\n"[..], patterns.join("\n").as_bytes(), b"\n"].concat())
    }

    /// From HEAD to these files as they are now. Those that are `opaque` go in as binary hunks.
    pub fn diff(&self, files: &[&Path], opaque: &[&Path]) -> Result<Vec<u8>> {
        self.bytes(self.in_draft(&["read-tree", "HEAD"]))?;
        // What has gone, or lies behind a link now, goes first, since a folder may have taken a file's place.
        let is_there = |file: &&Path| {
            let kind = |path: &Path| self.root.join(path).symlink_metadata().map(|it| it.is_dir()).ok();
            kind(file) == Some(false) && file.ancestors().skip(1).all(|folder| kind(folder) == Some(true))
        };
        let (present, gone): (Vec<&Path>, Vec<&Path>) = files.iter().partition(|file| is_there(file));
        self.bytes(self.in_draft(&["update-index", "--force-remove", "-z", "--stdin"]).input(&listed(&gone)))?;
        self.bytes(self.in_draft(&["update-index", "--add", "-z", "--stdin"]).input(&listed(&present)))?;
        let part = |attribute: &str, magic: &str| {
            self.write("attributes", format!("* {attribute}\n").as_bytes())?;
            let specs = opaque.iter().map(|file| OsString::from_iter([OsStr::new(magic), file.as_os_str()]));
            self.bytes(self.in_draft(&["diff-index", "--cached", "--patch", "--binary", "HEAD", "--"]).args(specs))
        };
        // Without `!diff` a model could hide a change from its reviewers by calling the file binary.
        let text = part("!diff", ":(exclude,literal)")?;
        let binary = if opaque.is_empty() { Vec::new() } else { part("-diff", ":(literal)")? };
        self.write("attributes", b"").map(|()| [text, binary].concat())
    }

    /// The tree that HEAD and this patch give, but that the `kept` files are HEAD's.
    pub fn patched(&self, patch: &str, kept: &[&Path]) -> Result<String> {
        self.bytes(self.in_draft(&["read-tree", "HEAD"]))?;
        self.bytes(self.in_draft(&["apply", "--cached", "--whitespace=nowarn"]).input(patch.as_bytes()))?;
        if !kept.is_empty() {
            let reset = ["--literal-pathspecs", "reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", "HEAD"];
            self.bytes(self.in_draft(&reset).input(&listed(kept)))?;
        }
        self.in_draft(&["write-tree"]).text(self.cancel).map(|id| id.trim().to_owned())
    }

    /// `None` if that tree has no such file.
    pub fn file(&self, tree: &str, file: &Path) -> Result<Option<Vec<u8>>> {
        let name = OsString::from_iter([tree.as_ref(), ":".as_ref(), file.as_os_str()]);
        let output = self.git(&["cat-file", "blob"]).args([name]).run(self.cancel)?;
        Ok(output.succeeded().then_some(output.stdout))
    }
}

fn listed(files: &[&Path]) -> Vec<u8> {
    files.iter().flat_map(|file| [file.as_os_str().as_bytes(), b"\0"]).collect::<Vec<_>>().concat()
}

/// What git does not track in the person's work tree, ignored or not. A folder stands for all that is in it.
pub struct Untracked {
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

pub fn untracked(root: &Path, cancel: &Cancel) -> Result<Untracked> {
    let listing = Program::new(root, cancel).run(&["ls-files", "--others", "--directory", "-z"])?;
    Ok(Untracked {
        folders: names(&listing).filter_map(|name| name.strip_suffix(b"/")).map(path).collect(),
        files: names(&listing).filter(|name| !name.ends_with(b"/")).map(path).collect(),
    })
}

/// The files that the person has added since HEAD, and not committed.
pub fn newly_staged(root: &Path, cancel: &Cancel) -> Result<Vec<PathBuf>> {
    let arguments = ["diff-index", "--cached", "--diff-filter=A", "--name-only", "-z", "HEAD", "--"];
    Ok(names(&Program::new(root, cancel).run(&arguments)?).map(path).collect())
}

/// Of the person's repository.
pub fn is_in_head(root: &Path, file: &Path, cancel: &Cancel) -> Result<bool> {
    let arguments = ["ls-tree".as_ref(), "HEAD".as_ref(), "--".as_ref(), file];
    Program::new(root, cancel).run(&arguments).map(|listing| !listing.is_empty())
}

fn names(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split(|byte| *byte == 0).filter(|name| !name.is_empty())
}

fn path(name: &[u8]) -> PathBuf {
    OsString::from_vec(name.to_vec()).into()
}
