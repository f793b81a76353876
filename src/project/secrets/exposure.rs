//! Checks what a commit or a push would carry, before any advice suggests one.
//!
//! A published credential cannot be called back, and a withheld command costs little. So, unlike the doctor's finding,
//! this reads every file, spares no tests, and counts what it could not read.

use std::{collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

use bstr::{BString, ByteSlice};

use super::{
    HARMLESS_WORDS, SECRET_WORDS, assignments, file_name, holds_private_key, in_content, is_env, is_template, suspect,
};
use crate::{
    error::Result,
    project::git::{Id, MAX_SUBMODULE_DEPTH, Object, Repo},
    sys::{
        text,
        words::{self, some_of},
    },
};

/// The most that one check reads, so that the doctor stays quick.
const MAX_BYTES: u64 = 64 << 20;
const CIPHER_MARKS: [&str; 6] =
    ["\0GITCRYPT", "$ANSIBLE_VAULT", "ENC[", "BEGIN PGP MESSAGE", "age-encryption.org", "encrypted:"];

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
        exposure.add_objects(repo, files.into_iter().zip(sizes).map(object).collect(), Some("HEAD"))?;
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
                "{action} would include files that are unreadable, or past the 64 MiB that chime checks for secrets: {}.",
                list(&self.unchecked)
            ))
        } else {
            None
        }
    }

    fn add_push(&mut self, repo: &Repo, tips: &[Id], remote: Option<&[u8]>, depth: usize) -> Result<()> {
        if !tips.is_empty() {
            let base = remote.and_then(|remote| repo.pushed_base(remote));
            self.add_objects(repo, repo.objects_to_push(tips, remote)?, base.as_deref())?;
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

    /// What a file already has at the revision `base` is not exposed again.
    fn add_objects(&mut self, repo: &Repo, objects: Vec<Object>, base: Option<&str>) -> Result<()> {
        let label = |object: &Object| {
            object
                .path
                .as_ref()
                .map_or_else(|| format!("the message of {}", crate::project::git::short(object.id)), BString::to_string)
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
                Some(sent) if adds_suspect(repo, path, &sent, base)? => self.suspects.push(label(object)),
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
                if adds_suspect(repo, path, &content, Some("HEAD"))?
                    && repo.filtered(path)?.is_none_or(|stored| is_suspect(path, &stored))
                {
                    self.suspects.push(path.to_string());
                }
            }
            None => self.unchecked.push(path.to_string()),
        }
        Ok(())
    }
}

/// Whether the file looks as if it holds a secret, in lines that its version at the revision `base` lacks.
fn adds_suspect(repo: &Repo, path: &[u8], content: &[u8], base: Option<&str>) -> Result<bool> {
    if !is_suspect(path, content) {
        return Ok(false);
    }
    let Some(earlier) = base.map(|base| repo.file_at(base, path)).transpose()?.flatten() else { return Ok(true) };
    let (earlier, now) = (text::decode(&earlier).text, text::decode(content).text);
    let known: HashSet<&str> = earlier.lines().collect();
    let added: Vec<&str> = now.lines().filter(|line| !known.contains(line)).collect();
    // A new key has the old one's first line, without which it is not recognised.
    Ok(holds_private_key(&now) || is_suspect(path, added.join("\n").as_bytes()))
}

fn is_suspect(path: &[u8], content: &[u8]) -> bool {
    let name = file_name(path).to_str_lossy();
    let text = text::decode(content).text;
    let is_kept_for_secrets = match &*name {
        ".npmrc" | ".yarnrc.yml" => text.lines().any(|line| is_registry_login(&line.to_lowercase())),
        // These are as often harmless as not, and their content tells.
        _ if is_env(&name) => !is_template(&name) && assignments(&text).any(|(key, value)| sets_secret(key, value)),
        _ if name.ends_with(".pem") => false,
        "config.json" => text.contains(r#""auths""#) && text.contains(r#""auth""#),
        _ => suspect::is_name(&name) && !text.trim().is_empty() && !CIPHER_MARKS.iter().any(|mark| text.contains(mark)),
    };
    is_kept_for_secrets
        || is_kubernetes_secret(&text)
        || in_content(path, content).is_some()
        || suspect::is_in(&name, &text)
}

/// A password need not look random to be one.
fn sets_secret(key: &str, value: &str) -> bool {
    let has = |list: &[&str]| words::split(key).any(|word| list.contains(&word.as_str()));
    let is_literal =
        !value.is_empty() && !value.starts_with('$') && !CIPHER_MARKS.iter().any(|mark| value.starts_with(mark));
    (has(SECRET_WORDS) || has(&["pw", "pat", "auth"])) && !has(HARMLESS_WORDS) && is_literal
}

fn is_kubernetes_secret(text: &str) -> bool {
    let has_line = |wanted: &[&str]| text.lines().any(|line| wanted.contains(&line.trim_end()));
    has_line(&["kind: Secret"]) && has_line(&["data:", "stringData:"]) && !text.contains("{{") && !text.contains("ENC[")
}

fn is_registry_login(line: &str) -> bool {
    ["_auth", "_password", "npmauthtoken", "npmauthident"].iter().any(|key| line.contains(key)) && !line.contains("${")
}
