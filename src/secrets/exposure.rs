//! Checks what a commit or a push would carry, before any advice suggests one.
//!
//! A published credential cannot be called back, and a withheld command costs little. So, unlike the doctor's finding,
//! this reads every file, spares no tests, and counts what it could not read.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use bstr::{BString, ByteSlice};

use super::{file_name, in_content, is_env, suspect};
use crate::{
    error::Result,
    git::{Id, MAX_SUBMODULE_DEPTH, Object, Repo},
    sys::{text, words::some_of},
};

/// The most that one check reads, so that the doctor stays quick.
const MAX_BYTES: u64 = 64 << 20;
const CIPHER_MARKS: [&str; 5] = ["\0GITCRYPT", "$ANSIBLE_VAULT", "ENC[", "BEGIN PGP MESSAGE", "age-encryption.org"];

#[derive(Default)]
pub struct Exposure {
    /// The files that look as if they hold a credential.
    pub suspects: Vec<String>,
    /// The files that could not be read, or that were too much to read.
    pub unchecked: Vec<String>,
    read_bytes: u64,
}

impl Exposure {
    /// What `git commit` would take as the index stands, but for the files that are `set_aside`.
    pub fn of_staged(repo: &Repo, set_aside: &[BString]) -> Result<Self> {
        let index = repo.index()?;
        let staged =
            repo.changes()?.tracked.iter().filter(|change| change.is_staged && !set_aside.contains(&change.path));
        let files: Vec<_> = staged
            .filter_map(|change| Some((&change.path, index.file(&change.path).filter(|it| it.is_regular())?.id())))
            .collect();
        let sizes = repo.blob_sizes(&files.iter().map(|(_, id)| *id).collect::<Vec<_>>())?;
        let object = |((path, id), size): ((&BString, Id), Option<u64>)| Object {
            id,
            path: Some(path.clone()),
            size: size.unwrap_or(u64::MAX),
        };
        let mut exposure = Self::default();
        exposure.add_objects(repo, files.into_iter().zip(sizes).map(object).collect())?;
        Ok(exposure)
    }

    /// The same together with every change in the work tree, and these untracked files.
    pub fn of_all_changes(repo: &Repo, untracked: &[BString], set_aside: &[BString]) -> Result<Self> {
        let mut exposure = Self::of_staged(repo, set_aside)?;
        let changes =
            repo.changes()?.tracked.iter().filter(|change| change.is_unstaged && !set_aside.contains(&change.path));
        for path in changes.map(|change| &change.path).chain(untracked) {
            exposure.add_file(repo, path)?;
        }
        Ok(exposure)
    }

    /// What pushing `tips` would send to `remote`, or to a new one. The submodules' commits would go with it.
    pub fn of_push(repo: &Repo, tips: &[Id], remote: Option<&[u8]>) -> Result<Self> {
        let mut exposure = Self::default();
        exposure.add_push(repo, tips, remote, 0)?;
        Ok(exposure)
    }

    /// A sentence that says why `action`, such as "Pushing", is not suggested. `None` if it is safe.
    pub fn objection(&self, action: &str) -> Option<String> {
        let list = |paths: &[String]| some_of(&Vec::from_iter(std::collections::BTreeSet::from_iter(paths)));
        if !self.suspects.is_empty() {
            Some(format!("{action} would expose what looks like a secret in {}.", list(&self.suspects)))
        } else if !self.unchecked.is_empty() {
            Some(format!(
                "{action} would include files that chime could not check for secrets: {}.",
                list(&self.unchecked)
            ))
        } else {
            None
        }
    }

    fn add_push(&mut self, repo: &Repo, tips: &[Id], remote: Option<&[u8]>, depth: usize) -> Result<()> {
        if !tips.is_empty() {
            self.add_objects(repo, repo.objects_to_push(tips, remote)?)?;
        }
        for path in repo.submodules()?.into_iter().filter(|_| depth < MAX_SUBMODULE_DEPTH) {
            let submodule = repo.open_related(path)?;
            let remote = submodule.push_remote();
            self.add_push(&submodule, &submodule.branch_tips()?, remote.as_ref().map(|it| it.as_slice()), depth + 1)?;
        }
        Ok(())
    }

    /// Whether this much more may be read.
    fn admits(&mut self, bytes: u64) -> bool {
        let fits = self.read_bytes.saturating_add(bytes) <= MAX_BYTES;
        self.read_bytes += if fits { bytes } else { 0 };
        fits
    }

    /// `None` if the file cannot be read, or is too much to read.
    fn read(&mut self, file: &Path) -> Option<Vec<u8>> {
        self.admits(file.metadata().ok()?.len()).then(|| text::read_regular(file, MAX_BYTES).ok())?
    }

    fn add_objects(&mut self, repo: &Repo, objects: Vec<Object>) -> Result<()> {
        let label = |object: &Object| {
            object
                .path
                .as_ref()
                .map_or_else(|| format!("the message of {}", crate::git::short(object.id)), BString::to_string)
        };
        let (admitted, too_much): (Vec<Object>, Vec<Object>) = objects.into_iter().partition(|it| self.admits(it.size));
        self.unchecked.extend(too_much.iter().map(label));
        for (object, content) in admitted.iter().zip(repo.contents(&admitted)?) {
            let sent = match repo.lfs_file(&content).filter(|file| file.exists()) {
                Some(file) => self.read(&file),
                None => Some(content),
            };
            let path = object.path.as_ref().map_or(&b"message.md"[..], |path| path.as_slice());
            match sent {
                Some(sent) if is_suspect(path, &sent) => self.suspects.push(label(object)),
                Some(_) => {}
                None => self.unchecked.push(label(object)),
            }
        }
        Ok(())
    }

    fn add_file(&mut self, repo: &Repo, path: &BString) -> Result<()> {
        let file = repo.root().join(OsStr::from_bytes(path));
        // Of a link git stores only where it points, and of a deleted file nothing.
        if !file.symlink_metadata().is_ok_and(|file| file.is_file()) {
            return Ok(());
        }
        match self.read(&file) {
            Some(content) => {
                if is_suspect(path, &content) && repo.filtered(path)?.is_none_or(|stored| is_suspect(path, &stored)) {
                    self.suspects.push(path.to_string());
                }
            }
            None => self.unchecked.push(path.to_string()),
        }
        Ok(())
    }
}

fn is_suspect(path: &[u8], content: &[u8]) -> bool {
    let name = file_name(path).to_str_lossy();
    let text = text::decode(content).text;
    let is_kept_for_secrets = match &*name {
        ".npmrc" | ".yarnrc.yml" => text.lines().any(|line| is_registry_login(&line.to_lowercase())),
        // These are as often harmless as not, and their content tells.
        _ if is_env(&name) || name.ends_with(".pem") => false,
        _ => suspect::is_name(&name) && !text.trim().is_empty() && !CIPHER_MARKS.iter().any(|mark| text.contains(mark)),
    };
    is_kept_for_secrets || in_content(path, content).is_some() || suspect::is_in(&name, &text)
}

fn is_registry_login(line: &str) -> bool {
    ["_auth", "_password", "npmauthtoken", "npmauthident"].iter().any(|key| line.contains(key)) && !line.contains("${")
}
