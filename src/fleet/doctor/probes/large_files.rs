//! `large-files`.

use bstr::ByteSlice;

use super::ProbeInput;
use crate::{
    error::Result,
    fleet::doctor::{Finding, FindingId},
    project::{files, git::Repo},
};

const LIMIT: u64 = 5 << 20;

pub fn find(subject: &ProbeInput, repo: &Repo) -> Result<Vec<Finding>> {
    let mut files: Vec<_> = subject
        .folder
        .tracked("")?
        .filter(|file| file.is_regular() && file.recorded_size().is_none_or(|size| size > LIMIT))
        .collect();
    files.dedup_by_key(|file| file.path);
    // The blob decides: a file in Git LFS is large on disk and small in git.
    let sizes = repo.blob_sizes(&files.iter().map(|file| file.id()).collect::<Vec<_>>())?;
    let large =
        files.iter().zip(sizes).filter_map(|(file, size)| Some((file.path, size.filter(|size| *size > LIMIT)?)));
    let findings = large.filter(|(path, _)| !files::is_test_data(&path.to_str_lossy()) && !path.contains_str(".yarn/")).map(|(path, size)| {
        let title = format!("{path} is {:.1} MiB", size as f64 / f64::from(1 << 20));
        let advice = "Stop tracking it; the file stays on disk and in history. If others need it, use `git lfs track` instead.";
        Ok(Finding::new(FindingId::LargeFiles, title, advice).at(path).fixed_by(subject.untrack_and_ignore(path)?))
    });
    findings.collect()
}
