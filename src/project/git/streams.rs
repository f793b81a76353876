//! Reads blobs and the history as streams, so that memory does not grow with their size.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Read, Seek},
    path::PathBuf,
    thread,
};

use bstr::{BStr, BString, ByteSlice};

use super::{Id, Repo};
use crate::{
    error::{Error, Result},
    sys::{env, paths},
};

/// A regular file that a commit or the index adds or changes.
pub struct ChangedFile {
    pub path: BString,
    pub blob: Id,
    /// The file's earlier path and content, if it is not new.
    pub previous: Option<(BString, Id)>,
}

/// The output of `git log` for the whole history.
pub struct VersionList(File);

/// A callback that gets a blob's id and content. It need not read all of the content.
pub trait VisitBlob: FnMut(Id, &mut dyn Read) -> io::Result<()> + Send {}
impl<F: FnMut(Id, &mut dyn Read) -> io::Result<()> + Send> VisitBlob for F {}

impl Repo<'_> {
    /// Calls `visit` for each of `blobs`, in order. Fails if one is missing.
    pub fn read_blobs(&self, blobs: impl IntoIterator<Item = Id>, visit: impl VisitBlob) -> Result<()> {
        let request: String = blobs.into_iter().map(|id| format!("{id}\n")).collect();
        if request.is_empty() {
            return Ok(());
        }
        let args = ["--no-replace-objects", "cat-file", "--batch", "--buffer"];
        self.program.stream(&args, request.as_bytes(), |output| visit_batch(output, visit))
    }

    /// Calls `visit` once for each blob in the repository, in the order that is quickest to read.
    pub fn read_all_blobs(&self, visit: impl VisitBlob) -> Result<()> {
        let args = ["--no-replace-objects", "cat-file", "--batch", "--buffer", "--batch-all-objects", "--unordered"];
        self.program.stream(&args, b"", |output| visit_batch(output, visit))
    }

    /// Lists the versions of all files into a temporary file, while `meanwhile` runs. Both keep a core busy for about
    /// as long, and the list can be too large for memory.
    pub fn list_versions<T>(&self, meanwhile: impl FnOnce() -> Result<T>) -> Result<(VersionList, T)> {
        #[rustfmt::skip]
        let args = [
            "-c", "core.packedGitLimit=32m", "-c", "core.deltaBaseCacheLimit=16m",
            "--no-replace-objects", "log", "--all", "--date-order", "--root", "-c", "--raw", "-z", "--no-abbrev",
            "--no-renames", "--no-color", "--encoding=UTF-8", "-O/dev/null", "--format=%H", "--stdin",
        ];
        let (program, stashes) = (&self.program, self.stashes_as_input()?);
        let mut file =
            tempfile::tempfile().map_err(|cause| Error::io("create", "a temporary file".as_ref(), &cause))?;
        let save = |output: &mut dyn io::BufRead| io::copy(output, &mut file).and_then(|_| file.rewind());
        let (listed, result) = thread::scope(|scope| {
            let listing = scope.spawn(|| program.stream(&args, stashes.as_bytes(), save));
            let result = meanwhile();
            (listing.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload)), result)
        });
        listed?;
        Ok((VersionList(file), result?))
    }

    /// Calls `visit` with the commit, the path and the blob of each version of a file that any reference reaches. A
    /// commit comes before its parents. The files of a tree or a blob that a reference names directly come last, with
    /// no commit.
    pub fn for_each_version(&self, list: VersionList, mut visit: impl FnMut(Option<Id>, &BStr, Id)) -> Result<()> {
        let mut commit = None;
        let mut fields = io::BufRead::split(io::BufReader::new(list.0), 0);
        let mut next_field =
            || fields.next().transpose().map_err(|cause| Error::io("read", "a temporary file".as_ref(), &cause));
        while let Some(field) = next_field()? {
            let field = field.trim_ascii();
            if !field.starts_with(b":") {
                commit = Id::from_hex(field).ok().or(commit);
            } else if let Some(path) = next_field()?
                && let Some((_, blob)) = parse_raw(field)
            {
                visit(commit, path.as_bstr(), blob);
            }
        }

        let references = self.program.run(&["for-each-ref", "--format=%(objecttype) %(*objecttype) %(refname)"])?;
        for line in references.to_str_lossy().lines() {
            let Some((types, name)) = line.rsplit_once(' ').filter(|(types, _)| !types.contains("commit")) else {
                continue;
            };
            for object in self.program.run(&["rev-list", "--objects", "--no-walk", name])?.lines() {
                let (id, path) = object.split_once_str(" ").unwrap_or((object, b""));
                let path = if path.is_empty() && types.contains("blob") { name.as_bytes() } else { path };
                visit(None, path.as_bstr(), self.program.parse_id(id)?);
            }
        }
        Ok(())
    }

    /// Returns the commits that no remote-tracking branch has, or `None` if there is no such branch.
    pub fn commits_on_no_remote(&self) -> Result<Option<HashSet<Id>>> {
        if self.with_store(|store| store.refs("refs/remotes/"))?.is_empty() {
            return Ok(None);
        }
        let listing = self.program.run_with_input(
            &["rev-list", "--all", "--stdin", "--not", "--remotes"],
            self.stashes_as_input()?.as_bytes(),
        )?;
        listing.lines().map(|hex| self.program.parse_id(hex)).collect::<Result<_>>().map(Some)
    }

    /// Returns those of `wanted` that are in the repository. Asking a partial clone for one that it lacks would fail.
    pub fn present_among(&self, wanted: HashSet<Id>) -> Result<HashSet<Id>> {
        let args = ["cat-file", "--batch-check=%(objectname)", "--batch-all-objects", "--unordered"];
        self.program.stream(&args, b"", |output| {
            let mut present = HashSet::new();
            for line in io::BufRead::split(output, b'\n') {
                present.extend(Id::from_hex(&line?).ok().filter(|id| wanted.contains(id)));
            }
            Ok(present)
        })
    }

    /// Returns the commit of each stash, one on each line. `--all` reaches only the newest.
    fn stashes_as_input(&self) -> Result<String> {
        let stashes = if self.stashes()? > 1 { self.stash_commits()? } else { Vec::new() };
        Ok(stashes.iter().map(|id| format!("{id}\n")).collect())
    }

    /// Returns whether the clone's history is cut off.
    pub fn is_shallow(&self) -> bool {
        self.layout.common_dir.join("shallow").exists()
    }

    /// Returns the files that the next commit would add or change.
    pub fn staged_files(&self) -> Result<Vec<ChangedFile>> {
        let args =
            ["diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-color", "--no-relative", "--diff-filter=dux"];
        // Finding renames reads old blobs, which a partial clone may lack.
        let args = [&args[..], &[if self.is_partial_clone() { "--no-renames" } else { "--find-renames" }]].concat();
        let listing = match self.index_of_hook() {
            Some(index) => self.program.run_with_index(&index, &args)?,
            None => self.program.run(&args)?,
        };

        let mut changed = Vec::new();
        let mut fields = listing.split_str("\0");
        while let (Some(record), Some(old_path)) = (fields.next(), fields.next()) {
            let is_rename = record.fields().last().is_some_and(|status| status.starts_with(b"R"));
            let path = if is_rename { fields.next().unwrap_or_default() } else { old_path };
            if let Some((old_blob, blob)) = parse_raw(record) {
                changed.push(ChangedFile {
                    path: path.into(),
                    blob,
                    previous: old_blob.map(|id| (old_path.into(), id)),
                });
            }
        }
        Ok(changed)
    }

    /// Returns the index that git has told a hook to use, if it is this repository's. `git commit -a` and
    /// `git commit PATH` commit from a temporary one.
    fn index_of_hook(&self) -> Option<PathBuf> {
        let index = paths::canonical_or_same(&self.root().join(env::value("GIT_INDEX_FILE")?));
        (index.parent() == Some(&paths::canonical_or_same(&self.layout.git_dir))).then_some(index)
    }
}

/// Parses a record of git's raw format, which is the modes, the ids and a status. Returns the blobs before and after,
/// if the result is a regular file. A merge has one mode and one id more for each further parent.
fn parse_raw(record: &[u8]) -> Option<(Option<Id>, Id)> {
    let fields: Vec<&[u8]> = record.trim_start_with(|c| c == ':').fields().collect();
    let (modes, ids) = fields[..fields.len().checked_sub(1)?].split_at(fields.len() / 2);
    let blob = |mode: &&[u8], id: &&[u8]| Id::from_hex(id).ok().filter(|_| mode.starts_with(b"100"));
    Some((blob(modes.first()?, ids.first()?), blob(modes.last()?, ids.last()?)?))
}

/// Reads the output of `git cat-file --batch`, and passes its blobs to `visit`.
fn visit_batch(output: &mut dyn io::BufRead, mut visit: impl VisitBlob) -> io::Result<()> {
    let mut header = String::new();
    while output.read_line(&mut header)? > 0 {
        let bad_header = || io::Error::other(format!("git answered `{}`", header.trim()));
        let [id, kind, size] = header.split_whitespace().collect::<Vec<_>>()[..] else { return Err(bad_header()) };
        let id = Id::from_hex(id.as_bytes()).map_err(|_| bad_header())?;
        let mut content = output.take(size.parse().map_err(|_| bad_header())?);
        if kind == "blob" {
            visit(id, &mut content)?;
        }
        // A line break follows each object.
        content.set_limit(content.limit() + 1);
        io::copy(&mut content, &mut io::sink())?;
        header.clear();
    }
    Ok(())
}
