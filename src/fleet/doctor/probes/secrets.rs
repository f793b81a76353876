//! Finds tracked private keys and environment files that hold secrets, for the `secrets` rule.

use std::collections::HashSet;

use bstr::{BString, ByteSlice};

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    project::{
        git::{Repo, TrackedFile},
        secrets::{self, Secret},
    },
    sys::words::abbreviated_list,
};

pub fn tracked_secrets(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let unstaged_paths: HashSet<&BString> =
        repo.changes()?.tracked.iter().filter(|change| change.is_unstaged).map(|change| &change.path).collect();
    let may_differ_on_disk = |file: TrackedFile| {
        file.is_hidden() || unstaged_paths.contains(&BString::from(input.files.repo_path(file.path)))
    };
    // The file on disk is quicker to read than git's blob, but it rules out a key only if the two are the same.
    let may_hold_bare_key = |file: TrackedFile| {
        secrets::may_be_bare_key(file.path, file.recorded_size())
            && (secrets::find_on_disk(input.files.path(), file.path).is_some() || may_differ_on_disk(file))
    };

    let mut problems: Vec<Problem> = Vec::new();
    for file in input.files.tracked("")?.filter(|file| file.is_regular()) {
        let path = file.path;
        if !secrets::has_secret_like_name(path) && !may_hold_bare_key(file) {
            continue;
        }
        // A conflicted file is in the index several times, and is reported once.
        if problems.last().is_some_and(|last| last.path.as_deref() == Some(&path.to_str_lossy())) {
            continue;
        }

        let title = match secrets::find_in_blob(repo, path, file.id())? {
            Some(Secret::PrivateKey) => format!("{path} is tracked, and holds a private key"),
            Some(Secret::Values(names)) => {
                format!("{path} is tracked, with a real-looking {}", abbreviated_list(&names))
            }
            None => continue,
        };
        let advice = "Replace the secret: it stays in history, and in every clone. Then stop tracking the file, \
                      which stays on disk.";
        let script = input.untrack_and_ignore(path)?;
        problems.push(Problem::new(title, advice).with_path(path).with_fix(script));
    }
    Ok(problems)
}
