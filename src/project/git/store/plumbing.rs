//! Answers queries with git's plumbing commands, which read every kind of repository.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::{BStr, BString, ByteSlice};

use super::{Commit, Head, Id, Node, Ref, Store};
use crate::{error::Result, project::git::program::GitProgram, sys::clock::Time};

impl GitProgram {
    /// Parses an object id that git printed.
    pub fn parse_id(&self, hex: &[u8]) -> Result<Id> {
        Id::from_hex(hex).map_err(|cause| self.parse_error("object id").with_source(cause))
    }

    /// Returns the id of the object that `revision` names, or `None` if there is none.
    pub fn rev_parse(&self, revision: &[u8]) -> Result<Option<Id>> {
        let args = [b"rev-parse".as_slice(), b"-q", b"--verify", b"--end-of-options", revision];
        self.query(&args.map(OsStr::from_bytes))?.map(|hex| self.parse_id(&hex)).transpose()
    }
}

impl Store for GitProgram {
    fn head(&self) -> Result<Head> {
        let name = self.query(&["symbolic-ref", "-q", "HEAD"])?;
        Ok(Head {
            branch: name.map(|name| name.strip_prefix(b"refs/heads/").unwrap_or(&name).into()),
            commit: self.rev_parse(b"HEAD")?.map(|id| self.commit(id)).transpose()?,
        })
    }

    fn resolve(&self, name: &BStr) -> Result<Option<Id>> {
        self.rev_parse(name)
    }

    fn symbolic_target(&self, name: &str) -> Result<Option<BString>> {
        Ok(self.query(&["symbolic-ref", "-q", name])?.map(BString::from))
    }

    fn merge_base(&self, one: Id, other: Id) -> Result<Option<Id>> {
        self.query(&["merge-base", &one.to_string(), &other.to_string()])?.map(|hex| self.parse_id(&hex)).transpose()
    }

    fn refs(&self, prefix: &str) -> Result<Vec<Ref>> {
        let format = "--format=%(if)%(*objectname)%(then)%(*objectname)%(else)%(objectname)%(end) %(refname)";
        let parse = |line: &[u8]| {
            let (target, name) =
                line.split_once_str(format!(" {prefix}").as_str()).ok_or_else(|| self.parse_error("references"))?;
            Ok(Ref { name: name.into(), target: self.parse_id(target)? })
        };
        self.run(&["for-each-ref", format, prefix])?.lines().map(parse).collect()
    }

    fn commit(&self, id: Id) -> Result<Commit> {
        let format = "--format=%x00%T%x00%ct%x00%an%x00%s";
        let record = self.run(&["rev-list", "-1", "--encoding=UTF-8", format, &id.to_string(), "--"])?;
        let [_, tree, seconds, author, subject] = record.splitn_str(5, "\0").collect::<Vec<_>>()[..] else {
            return Err(self.parse_error("commit"));
        };
        Ok(Commit {
            id,
            tree: self.parse_id(tree)?,
            subject: subject.trim().to_str_lossy().into_owned(),
            author: author.to_str_lossy().into_owned(),
            committed_at: Time::from_unix(seconds.to_str_lossy().parse().unwrap_or(0)),
        })
    }

    fn graph(&self, tips: &[Id], hidden: &[Id]) -> Result<Vec<Node>> {
        let lines = tips.iter().map(|id| format!("{id}\n")).chain(hidden.iter().map(|id| format!("^{id}\n")));
        let listing =
            self.run_with_input(&["rev-list", "--parents", "--stdin"], lines.collect::<String>().as_bytes())?;
        let parse = |line: &[u8]| {
            let mut ids = line.split_str(" ").map(|hex| self.parse_id(hex));
            let id = ids.next().ok_or_else(|| self.parse_error("history"))??;
            Ok(Node { id, parents: ids.collect::<Result<_>>()? })
        };
        listing.lines().map(parse).collect()
    }

    fn find_newest(&self, tip: Id, depth: usize, wanted: &dyn Fn(Id) -> bool) -> Result<Option<Id>> {
        let listing = self.run(&["rev-list", &format!("--max-count={depth}"), &tip.to_string(), "--"])?;
        Ok(listing.lines().filter_map(|hex| Id::from_hex(hex).ok()).find(|id| wanted(*id)))
    }

    fn stashes(&self) -> Result<usize> {
        if self.rev_parse(b"refs/stash")?.is_none() {
            return Ok(0);
        }
        Ok(self.run(&["rev-list", "--walk-reflogs", "refs/stash", "--"])?.lines().count())
    }

    fn sizes(&self, blobs: &[Id]) -> Result<Vec<Option<u64>>> {
        let request: String = blobs.iter().map(|id| format!("{id}\n")).collect();
        let listing = self.run_with_input(&["cat-file", "--batch-check=%(objectsize)"], request.as_bytes())?;
        Ok(listing.lines().map(|line| line.to_str_lossy().parse().ok()).collect())
    }

    fn blob(&self, id: Id) -> Result<Vec<u8>> {
        self.run(&["cat-file", "blob", &id.to_string()])
    }
}
