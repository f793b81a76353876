//! Reads content as git would store or push it. A link, a filter or the index can make that differ from what is on
//! disk.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::PathBuf};

use bstr::{BString, ByteSlice};

use super::{Id, Repo};
use crate::{
    error::{Error, Result},
    sys::text,
};

/// A git object that holds text: a version of a file, or a commit or tag with its message.
pub struct Object {
    pub id: Id,
    /// The file's path, or `None` for a commit or a tag.
    pub path: Option<BString>,
    pub size: u64,
}

impl Repo<'_> {
    /// Returns a file's content after its clean filter, such as git-crypt's. Returns `None` if git would store the file
    /// as it is.
    ///
    /// Git LFS does not count as a filter, since a push still sends the file's content.
    pub fn filtered_content(&self, path: &[u8]) -> Result<Option<Vec<u8>>> {
        let mut keys = self.config.entries.iter().map(|entry| &entry.key);
        if !keys.any(|key| key.starts_with(b"filter.") && !key.starts_with(b"filter.lfs.")) {
            return Ok(None);
        }

        let path = OsStr::from_bytes(path);
        let attribute =
            self.program.run(&["check-attr".as_ref(), "-z".as_ref(), "filter".as_ref(), "--".as_ref(), path])?;
        if matches!(attribute.split_str("\0").nth(2), None | Some(b"unspecified" | b"unset" | b"set" | b"lfs")) {
            return Ok(None);
        }

        // Git shows a filter's output only by writing an object, which must not go into the repository.
        let scratch =
            tempfile::tempdir().map_err(|cause| Error::io("make a folder in", &tempfile::env::temp_dir(), &cause))?;
        let args = ["hash-object".as_ref(), "-w".as_ref(), "--".as_ref(), path];
        let id = self.program.run_with_objects_in(scratch.path(), &args)?;
        let args = ["cat-file".as_ref(), "blob".as_ref(), OsStr::from_bytes(id.trim())];
        self.program.run_with_objects_in(scratch.path(), &args).map(Some)
    }

    /// Returns whether git may store a file with other content than it has on disk, apart from its line endings.
    pub fn may_filter_content(&self) -> Result<bool> {
        let user_file = self.config.user_file("core.attributesfile", "attributes", self.root());
        let tracked = self.index()?.files(b"").filter(|file| file.path.ends_with(b".gitattributes"));
        let mut attribute_files = tracked
            .map(|file| self.root().join(OsStr::from_bytes(file.path)))
            .chain([self.layout.common_dir.join("info/attributes"), self.root().join(".gitattributes")])
            .chain(user_file);
        Ok(attribute_files.any(|path| {
            let attributes = text::read_regular_file(&path, text::MAX_FILE_BYTES).unwrap_or_default();
            attributes.contains_str("filter=") || attributes.contains_str("working-tree-encoding")
        }))
    }

    /// Reads a file as it was at a revision. Returns `None` if the revision has no such file, or it cannot be read.
    pub fn file_at(&self, revision: &str, path: &[u8]) -> Result<Option<Vec<u8>>> {
        let name = [revision.as_bytes(), b":", path].concat();
        let args = ["rev-parse".as_ref(), "--verify".as_ref(), "--quiet".as_ref(), OsStr::from_bytes(&name)];
        let Some(id) = self.program.query(&args)? else { return Ok(None) };
        Ok(self.blob(self.program.parse_id(id.trim())?, text::MAX_FILE_BYTES).unwrap_or_default())
    }

    /// Returns the tracking reference of the current branch on `remote`, or else that of the remote's default branch.
    pub fn pushed_base(&self, remote: &[u8]) -> Option<String> {
        let branches = self.branch().map(|branch| branch.to_string()).into_iter().chain(["HEAD".to_owned()]);
        let mut names = branches.map(|branch| format!("refs/remotes/{}/{branch}", remote.to_str_lossy()));
        names.find(|name| matches!(self.program.query(&["rev-parse", "--verify", "--quiet", name]), Ok(Some(_))))
    }

    /// Returns the file in which Git LFS keeps the real content, if `blob` is an LFS pointer. A push sends that file.
    pub fn lfs_file(&self, blob: &[u8]) -> Option<PathBuf> {
        let mut fields = blob.strip_prefix(b"version https://git-lfs.github.com/spec/")?.lines();
        let hash = fields.find_map(|field| field.strip_prefix(b"oid sha256:"))?.to_str().ok()?;
        let is_hash = hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| self.layout.common_dir.join("lfs/objects").join(&hash[..2]).join(&hash[2..4]).join(hash))
    }

    /// Lists the commits, tags and file versions that pushing `tips` to `remote` would send. With no remote, lists
    /// everything that `tips` reach.
    pub fn objects_to_push(&self, tips: &[Id], remote: Option<&[u8]>) -> Result<Vec<Object>> {
        let mut revisions: String = tips.iter().map(|tip| format!("{tip}\n")).collect();
        // With this setting, a push also sends the tags on its commits, each with its message.
        if self.config.flag("push.followtags") == Some(true) {
            revisions += &self.tags_reachable_from(&revisions)?;
        }

        let remote_refs = remote.map(|remote| format!("--remotes={}", remote.to_str_lossy()));
        let mut args = vec!["rev-list", "--objects", "--missing=allow-any", "--stdin"];
        if let Some(remote_refs) = &remote_refs {
            args.extend(["--not", remote_refs]);
        }
        let listing = self.program.run_with_input(&args, revisions.as_bytes())?;
        let descriptions = self.program.run_with_input(
            &["cat-file", "--batch-check=%(objecttype) %(objectname) %(objectsize) %(rest)"],
            &listing,
        )?;

        let mut objects = Vec::new();
        for line in descriptions.lines() {
            if let [kind @ (b"blob" | b"commit" | b"tag"), id, size, path] =
                line.splitn_str(4, " ").collect::<Vec<_>>()[..]
            {
                let size = size
                    .to_str_lossy()
                    .parse::<u64>()
                    .map_err(|cause| self.program.parse_error("object size").with_source(cause))?;
                objects.push(Object {
                    id: self.program.parse_id(id)?,
                    path: (kind == b"blob").then(|| path.into()),
                    size,
                });
            }
        }
        Ok(objects)
    }

    /// Returns the tags that are reachable from `tips`. Both the input and the output have one id on each line.
    fn tags_reachable_from(&self, tips: &str) -> Result<String> {
        let merged: Vec<String> = tips.lines().map(|tip| format!("--merged={tip}")).collect();
        let mut args = vec!["for-each-ref", "--format=%(objectname)", "refs/tags/"];
        args.extend(merged.iter().map(String::as_str));
        Ok(self.program.run(&args)?.to_str_lossy().into_owned())
    }

    /// Reads the content of each object, in order.
    pub fn contents(&self, objects: &[Object]) -> Result<Vec<Vec<u8>>> {
        if objects.is_empty() {
            return Ok(Vec::new());
        }
        let request: String = objects.iter().map(|object| format!("{}\n", object.id)).collect();
        let output = self.program.run_with_input(&["cat-file", "--batch"], request.as_bytes())?;

        let mut rest = output.as_slice();
        let content = |object: &Object| {
            let (_header, body) = rest.split_once_str("\n")?;
            let (content, after) = body.split_at_checked(usize::try_from(object.size).ok()?)?;
            rest = after.strip_prefix(b"\n")?;
            Some(content.to_vec())
        };
        objects.iter().map(content).collect::<Option<_>>().ok_or_else(|| self.program.parse_error("objects"))
    }

    /// Returns the commits at the tips of the local branches, and at `HEAD`.
    pub fn branch_tips(&self) -> Result<Vec<Id>> {
        let branches = self.with_store(|store| store.refs("refs/heads/"))?;
        Ok(branches.iter().map(|branch| branch.target).chain(self.head().map(|head| head.id)).collect())
    }

    /// Returns the commit of each stash, newest first.
    pub fn stash_commits(&self) -> Result<Vec<Id>> {
        let listing = self.program.run(&["rev-list", "--walk-reflogs", "refs/stash", "--"])?;
        listing.lines().map(|hex| self.program.parse_id(hex)).collect()
    }
}
