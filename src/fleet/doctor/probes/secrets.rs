//! `secrets`.

use std::collections::HashSet;

use bstr::{BString, ByteSlice};

use super::ProbeInput;
use crate::{
    error::Result,
    fleet::doctor::{Finding, FindingId},
    project::{
        git::{Repo, TrackedFile},
        secrets::{self, Secret},
    },
    sys::words::some_of,
};

pub fn find(subject: &ProbeInput, repo: &Repo) -> Result<Vec<Finding>> {
    let mut findings: Vec<Finding> = Vec::new();
    let changed: HashSet<&BString> =
        repo.changes()?.tracked.iter().filter(|it| it.is_unstaged).map(|it| &it.path).collect();
    // The disk is quicker to read than git's copy, and can stand for it only where the two are the same.
    let differs_on_disk =
        |file: TrackedFile| file.is_hidden() || changed.contains(&BString::from(subject.folder.in_repo(file.path)));
    for file in subject.folder.tracked("")?.filter(|file| file.is_regular()) {
        let is_suspect = secrets::is_named_like_one(file.path)
            || (secrets::may_be_bare_key(file.path, file.recorded_size())
                && (secrets::on_disk(subject.folder.path(), file.path).is_some() || differs_on_disk(file)));
        if !is_suspect || findings.last().is_some_and(|last| last.path.as_deref() == Some(&file.path.to_str_lossy())) {
            continue;
        }
        let path = file.path;
        let title = match secrets::in_blob(repo, path, file.id())? {
            Some(Secret::PrivateKey) => format!("{path} is tracked, and holds a private key"),
            Some(Secret::Values(names)) => format!("{path} is tracked, with a real-looking {}", some_of(&names)),
            None => continue,
        };
        let advice = "Replace the secret: it stays in history, and in every clone. Then stop tracking the file, \
                      which stays on disk.";
        findings
            .push(Finding::new(FindingId::Secrets, title, advice).at(path).fixed_by(subject.untrack_and_ignore(path)?));
    }
    Ok(findings)
}
