//! Finds tracked files over 5 MiB, for the `large-files` rule.

use bstr::ByteSlice;

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    project::{files, git::Repo},
};

const MIB: u64 = 1 << 20;
const MAX_FILE_BYTES: u64 = 5 * MIB;

pub fn tracked_large_files(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let mut candidates: Vec<_> = input
        .files
        .tracked("")?
        .filter(|file| file.is_regular() && file.recorded_size().is_none_or(|size| size > MAX_FILE_BYTES))
        .collect();
    candidates.dedup_by_key(|file| file.path);

    // The size of the blob decides, because a file in Git LFS is large on disk and small in git.
    let blob_ids: Vec<_> = candidates.iter().map(|file| file.id()).collect();
    let blob_sizes = repo.blob_sizes(&blob_ids)?;

    let mut problems = Vec::new();
    for (file, size) in candidates.iter().zip(blob_sizes) {
        let Some(size) = size else { continue };
        let path = file.path;
        if size <= MAX_FILE_BYTES || files::is_test_data(&path.to_str_lossy()) || path.contains_str(".yarn/") {
            continue;
        }
        let title = format!("{path} is {:.1} MiB", size as f64 / MIB as f64);
        let advice =
            "Stop tracking it; the file stays on disk and in history. If others need it, use `git lfs track` instead.";
        let script = input.untrack_and_ignore(path)?;
        problems.push(Problem::new(title, advice).with_path(path).with_fix(script));
    }
    Ok(problems)
}
