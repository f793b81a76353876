//! Finds the credentials in every version of every file that a repository's references reach.
//!
//! Reading all blobs in the order of their packs is several times as fast as reading them by commit, but gives no
//! paths. So the first pass only notes which blobs have a token or a key. The second walks the commits to learn where
//! those blobs were, and which others were settings. The third scans just these, now that their paths are known.

use std::collections::{HashMap, HashSet};

use bstr::{BString, ByteSlice};

use super::{Confidence, FileKind, Hit, find_known_forms, scan_window};
use crate::{
    error::Result,
    project::{
        files,
        git::{Id, Repo, VersionList},
    },
    sys::text_windows,
};

/// The words in the name of a file in which an application keeps its passwords.
#[rustfmt::skip]
const SETTINGS_WORDS: &[&str] = &[
    "config", "settings", "application", "secret", "credential", "database", "compose", "dockerfile", "constants",
];

/// A credential, at the commit that first had it.
pub struct Leak {
    pub path: String,
    pub hit: Hit,
    /// The commit, or `None` if only a tag of a tree or a blob has the credential.
    pub commit: Option<Id>,
    /// Whether a remote-tracking branch reaches any commit that has the credential.
    pub is_pushed: bool,
}

/// Where one version of one file first appears.
#[derive(Clone, Copy)]
struct Origin {
    commit: Option<Id>,
    /// The version's place in the log, in which a higher number is older.
    position: usize,
    is_pushed: bool,
}

/// Returns each distinct credential of each file under `prefix`, which is empty or ends in a slash. The paths are
/// relative to it.
pub fn find(repo: &Repo, prefix: &[u8]) -> Result<Vec<Leak>> {
    let (list, with_known_forms) = repo.list_versions(|| blobs_with_known_forms(repo))?;
    let versions = versions_to_scan(repo, list, prefix, &with_known_forms)?;

    let mut oldest: HashMap<(&BString, u64), (Hit, Origin)> = HashMap::new();
    let mut pending = versions.iter();
    repo.read_blobs(versions.iter().map(|((blob, _), _)| *blob), |_, content| {
        let Some(((_, path), origin)) = pending.next() else { return Ok(()) };
        let file = FileKind::of(&path.to_str_lossy());
        let mut hits = Vec::new();
        text_windows::read(content, |window| scan_window(&file, &window, &mut hits))?;
        for hit in hits {
            let (first_hit, first) = oldest.entry((path, hit.fingerprint)).or_insert((hit.clone(), *origin));
            let is_pushed = first.is_pushed || origin.is_pushed;
            if origin.position > first.position {
                (*first_hit, *first) = (hit, *origin);
            }
            first.is_pushed = is_pushed;
        }
        Ok(())
    })?;

    let to_leak = |((path, _), (hit, origin)): ((&BString, u64), (Hit, Origin))| Leak {
        path: path.to_string(),
        hit,
        commit: origin.commit,
        is_pushed: origin.is_pushed,
    };
    let mut leaks: Vec<Leak> = oldest.into_iter().map(to_leak).collect();
    leaks.sort_by_key(|leak| (leak.path.clone(), leak.hit.line, leak.commit, leak.hit.fingerprint));
    Ok(leaks)
}

fn blobs_with_known_forms(repo: &Repo) -> Result<HashSet<Id>> {
    let mut blobs = HashSet::new();
    repo.read_all_blobs(|blob, content| {
        text_windows::read(content, |window| {
            if find_known_forms(window.text).iter().any(|found| found.confidence > Confidence::Spared) {
                blobs.insert(blob);
            }
        })?;
        Ok(())
    })?;
    Ok(blobs)
}

/// Returns the blob and the path of each version that may hold a credential, with the place where it first appears.
fn versions_to_scan(
    repo: &Repo,
    list: VersionList,
    prefix: &[u8],
    with_known_forms: &HashSet<Id>,
) -> Result<Vec<((Id, BString), Origin)>> {
    let unpushed = repo.commits_on_no_remote()?;
    let mut versions: HashMap<(Id, BString), Origin> = HashMap::new();
    let mut position = 0;
    repo.for_each_version(list, |commit, path, blob| {
        position += 1;
        let Some(path) = path.strip_prefix(prefix) else { return };
        let file = FileKind::of(&path.to_str_lossy());
        let is_settings = || commit.is_some() && (file.holds_credentials() || has_settings_name(&path.to_str_lossy()));
        if file.is_test_data || !(with_known_forms.contains(&blob) || is_settings()) {
            return;
        }
        let is_pushed = commit.zip(unpushed.as_ref()).is_some_and(|(commit, unpushed)| !unpushed.contains(&commit));
        let origin = versions.entry((blob, path.into())).or_insert(Origin { commit, position, is_pushed });
        if commit.is_some() {
            *origin = Origin { commit, position, is_pushed: is_pushed || origin.is_pushed };
        }
    })?;

    let mut versions: Vec<_> = versions.into_iter().collect();
    versions.sort_by_key(|(_, origin)| origin.position);
    if repo.is_partial_clone() {
        let present = repo.present_among(versions.iter().map(|((blob, _), _)| *blob).collect())?;
        versions.retain(|((blob, _), _)| present.contains(blob));
    }
    Ok(versions)
}

fn has_settings_name(path: &str) -> bool {
    let name = files::split(path).1.to_ascii_lowercase();
    SETTINGS_WORDS.iter().any(|word| name.contains(word))
}
