//! Checks what a commit or a push would publish, before chime suggests one.
//!
//! A published credential cannot be recalled, while withholding a suggestion costs little. So, unlike the doctor's
//! finding, this check reads every file, includes tests, and reports what it could not read.

use std::{
    collections::{BTreeSet, HashSet},
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::Path,
};

use bstr::{BString, ByteSlice};

use super::{
    file_kind::{is_env_file, is_template},
    names::{HARMLESS_WORDS, PUBLISHED_WORDS},
    private_keys, suspect,
};
use crate::{
    config::{AssignedValue, parse_assignment},
    error::Result,
    project::files,
    project::git::{self, Id, MAX_SUBMODULE_DEPTH, Object, Repo},
    sys::{
        text,
        words::{self, abbreviated_list},
    },
};

/// The most that one check reads in total, which keeps the doctor fast.
const MAX_TOTAL_BYTES: u64 = 64 << 20;
/// The strings that show that a file or a value is encrypted.
const ENCRYPTION_MARKERS: [&str; 6] =
    ["\0GITCRYPT", "$ANSIBLE_VAULT", "ENC[", "BEGIN PGP MESSAGE", "age-encryption.org", "encrypted:"];

/// The words that mark a variable as a secret.
const SECRET_WORDS: &[&str] =
    &["secret", "token", "password", "passwd", "pass", "pwd", "pw", "key", "apikey", "credentials", "pat", "auth"];

/// The result of checking a commit or a push for secrets.
#[derive(Default)]
pub struct Exposure {
    /// The files that look as if they hold a credential.
    pub suspects: Vec<String>,
    /// The files that were unreadable, or did not fit in the read limit.
    pub unchecked: Vec<String>,
    read_bytes: u64,
}

impl Exposure {
    /// Checks what `git commit` would commit from the current index, except the `excluded` files.
    pub fn of_staged(repo: &Repo, excluded: &[BString]) -> Result<Self> {
        let index = repo.index()?;
        let mut staged = Vec::new();
        for change in &repo.changes()?.tracked {
            if change.is_staged
                && !excluded.contains(&change.path)
                && let Some(file) = index.file(&change.path)
                && file.is_regular()
            {
                staged.push((&change.path, file.id()));
            }
        }

        let ids: Vec<Id> = staged.iter().map(|(_, id)| *id).collect();
        let mut objects = Vec::new();
        for ((path, id), size) in staged.into_iter().zip(repo.blob_sizes(&ids)?) {
            // A blob that a partial clone lacks cannot fit in the read limit, so it is reported as unchecked.
            objects.push(Object { id, path: Some(path.clone()), size: size.unwrap_or(u64::MAX) });
        }

        let mut exposure = Self::default();
        exposure.add_objects(repo, objects, Some("HEAD"))?;
        Ok(exposure)
    }

    /// Checks the staged and unstaged changes, except to the `excluded` files, and the `untracked` files.
    pub fn of_all_changes(repo: &Repo, untracked: &[BString], excluded: &[BString]) -> Result<Self> {
        let mut exposure = Self::of_staged(repo, excluded)?;
        let changes =
            repo.changes()?.tracked.iter().filter(|change| change.is_unstaged && !excluded.contains(&change.path));
        for path in changes.map(|change| &change.path).chain(untracked) {
            exposure.add_file(repo, path)?;
        }
        Ok(exposure)
    }

    /// Checks what pushing `tips` would send to `remote`, or to a new remote if it is `None`. Includes the commits of
    /// submodules, which would be pushed too.
    pub fn of_push(repo: &Repo, tips: &[Id], remote: Option<&[u8]>) -> Result<Self> {
        let mut exposure = Self::default();
        exposure.add_push(repo, tips, remote, 0)?;
        Ok(exposure)
    }

    /// Returns a sentence that says why `action`, such as "Pushing", is not suggested. Returns `None` if it is safe.
    pub fn refusal_reason(&self, action: &str) -> Option<String> {
        let list = |paths: &[String]| {
            let unique: BTreeSet<&String> = paths.iter().collect();
            abbreviated_list(&unique.into_iter().collect::<Vec<_>>())
        };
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
        let submodules = repo.submodules()?;
        if depth >= MAX_SUBMODULE_DEPTH {
            return Ok(());
        }
        for path in submodules {
            let submodule = repo.open_related(path)?;
            let remote = submodule.push_remote();
            let remote = remote.as_ref().map(|name| name.as_slice());
            self.add_push(&submodule, &submodule.branch_tips()?, remote, depth + 1)?;
        }
        Ok(())
    }

    /// Counts `bytes` towards the read limit if they fit, and returns whether they do.
    fn try_reserve(&mut self, bytes: u64) -> bool {
        let fits = self.read_bytes.saturating_add(bytes) <= MAX_TOTAL_BYTES;
        if fits {
            self.read_bytes += bytes;
        }
        fits
    }

    /// Reads a file. Returns `None` if it is unreadable or does not fit in the read limit.
    fn read(&mut self, file: &Path) -> Option<Vec<u8>> {
        let size = file.metadata().ok()?.len();
        if !self.try_reserve(size) {
            return None;
        }
        text::read_regular_file(file, MAX_TOTAL_BYTES).ok()
    }

    /// Checks git objects. Lines that a file already has at the revision `base` are not a new exposure.
    fn add_objects(&mut self, repo: &Repo, objects: Vec<Object>, base: Option<&str>) -> Result<()> {
        let label = |object: &Object| match &object.path {
            Some(path) => path.to_string(),
            None => format!("the message of {}", git::short_id(object.id)),
        };
        let (readable, too_large): (Vec<Object>, Vec<Object>) =
            objects.into_iter().partition(|object| self.try_reserve(object.size));
        self.unchecked.extend(too_large.iter().map(label));

        for (object, content) in readable.iter().zip(repo.contents(&readable)?) {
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

    /// Checks a file in the work tree.
    fn add_file(&mut self, repo: &Repo, path: &BString) -> Result<()> {
        let file = repo.root().join(OsStr::from_bytes(path));
        // Git stores no content for a link or a deleted file.
        if !file.symlink_metadata().is_ok_and(|file| file.is_file()) {
            return Ok(());
        }
        let Some(content) = self.read(&file) else {
            self.unchecked.push(path.to_string());
            return Ok(());
        };
        if adds_suspect(repo, path, &content, Some("HEAD"))?
            && repo.filtered_content(path)?.is_none_or(|stored| is_suspect(path, &stored))
        {
            self.suspects.push(path.to_string());
        }
        Ok(())
    }
}

/// Returns whether the file seems to hold a secret in lines that its version at the revision `base` lacks.
fn adds_suspect(repo: &Repo, path: &[u8], content: &[u8], base: Option<&str>) -> Result<bool> {
    if !is_suspect(path, content) {
        return Ok(false);
    }
    let Some(base) = base else { return Ok(true) };
    let Some(earlier) = repo.file_at(base, path)? else { return Ok(true) };

    let earlier = text::decode(&earlier).text;
    let current = text::decode(content).text;
    let known: HashSet<&str> = earlier.lines().collect();
    let added: Vec<&str> = current.lines().filter(|line| !known.contains(line)).collect();
    // A replaced key has the same header as the old one, so the added lines alone would not be recognised as a key.
    Ok(!private_keys::find(current.as_bytes()).is_empty() || is_suspect(path, added.join("\n").as_bytes()))
}

/// Returns whether the file seems to hold a secret, by its name or its content.
fn is_suspect(path: &[u8], content: &[u8]) -> bool {
    let path = path.to_str_lossy();
    let name = files::split(&path).1;
    let text = text::decode(content).text;
    let is_credentials_file = match name {
        ".npmrc" | ".yarnrc.yml" => text.lines().any(|line| is_registry_login(&line.to_lowercase())),
        // `.env` and `.pem` files are often harmless, so their content decides.
        _ if is_env_file(name) => !is_template(name) && text.lines().any(sets_secret),
        _ if name.ends_with(".pem") => false,
        "config.json" => text.contains(r#""auths""#) && text.contains(r#""auth""#),
        _ => {
            suspect::is_secret_name(name)
                && !text.trim().is_empty()
                && !ENCRYPTION_MARKERS.iter().any(|marker| text.contains(marker))
        }
    };
    is_credentials_file || is_kubernetes_secret(&text) || suspect::contains_secret(&path, &text)
}

/// Returns whether a line of a `.env` file sets a variable with a secret's name to a literal value. The value need not
/// look random, since many passwords do not.
fn sets_secret(line: &str) -> bool {
    let Some((key, value)) = parse_assignment(line) else { return false };
    let value = match value {
        AssignedValue::Quoted(value) | AssignedValue::Unclosed(value) => value,
        AssignedValue::Bare(rest) => rest.split(" #").next().unwrap_or_default().trim_end(),
    };
    let has = |list: &[&str]| words::split(key).any(|word| list.contains(&word.as_str()));
    let is_literal = !value.is_empty()
        && !value.starts_with('$')
        && !ENCRYPTION_MARKERS.iter().any(|marker| value.starts_with(marker));
    has(SECRET_WORDS)
        && !has(HARMLESS_WORDS)
        && !has(PUBLISHED_WORDS)
        && is_literal
        && !super::is_allowed(line.as_bytes(), 0)
}

/// Returns whether the text is a Kubernetes Secret with data that is neither templated nor encrypted.
fn is_kubernetes_secret(text: &str) -> bool {
    let has_line = |wanted: &[&str]| text.lines().any(|line| wanted.contains(&line.trim_end()));
    has_line(&["kind: Secret"]) && has_line(&["data:", "stringData:"]) && !text.contains("{{") && !text.contains("ENC[")
}

/// Returns whether a lower-case line of npm's or Yarn's settings holds a literal credential.
fn is_registry_login(line: &str) -> bool {
    ["_auth", "_password", "npmauthtoken", "npmauthident"].iter().any(|key| line.contains(key)) && !line.contains("${")
}
