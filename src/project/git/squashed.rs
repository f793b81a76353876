//! Recognises a branch that was squashed or rebased into the default branch, which git cannot see in the history.
//!
//! A branch counts if, for each file that it changes, a later commit of the default branch has exactly its version, or
//! exactly the merge of its version with other people's changes. Git's patch ids are not used, because they ignore
//! whitespace, and would hide a later commit that only indents a line.

use std::{
    collections::{HashMap, HashSet},
    io::{self, BufRead},
};

use bstr::{BString, ByteSlice};

use super::{Commit, Id, Repo, store::Node};
use crate::{error::Result, sys::libgit};

/// The most commits of the default branch that are read.
const MAX_COMMITS: &str = "--max-count=20000";
/// The most changes to one file, after a branch began, that are tried as a merge of that branch.
const MAX_MERGES: usize = 50;
const MAX_MERGED_FILE_BYTES: u64 = 1 << 20;
/// The most paths that are given to git as a filter. With more, matching them costs more than it saves.
const MAX_PATH_FILTERS: usize = 200;

/// One version of a file. A file that does not exist has the null id.
#[derive(Clone, PartialEq)]
struct Version {
    mode: BString,
    blob: Id,
}

/// A change to one file.
struct Change {
    path: BString,
    before: Version,
    after: Version,
}

/// A commit, with what it changes.
struct Diff {
    commit: Id,
    changes: Vec<Change>,
}

/// A branch that may have been squashed.
struct Candidate {
    tip: Id,
    /// The newest commit that it shares with the default branch.
    base: Id,
    /// What the branch changes as a whole.
    changes: Vec<Change>,
    /// The branch's own commits.
    commits: Vec<Id>,
    /// The changes that those commits make one by one, by path.
    steps: HashMap<BString, Vec<Change>>,
}

/// What the default branch did to the files that any candidate touches.
struct History {
    /// The commits along the first parents, oldest first.
    commits: Vec<Id>,
    positions: HashMap<Id, usize>,
    /// The changes to each file, oldest first, each with the position of its commit.
    changes: HashMap<BString, Vec<(usize, Change)>>,
}

impl History {
    /// Returns the changes to `path` from the commit at `position` on.
    fn changes_from(&self, position: usize, path: &BString) -> Vec<&Change> {
        let all = self.changes.get(path).map_or(&[][..], Vec::as_slice);
        all[all.partition_point(|(at, _)| *at < position)..].iter().map(|(_, change)| change).collect()
    }
}

impl Repo<'_> {
    /// Returns those of `tips` that were squashed or rebased into any of `targets`.
    pub fn squashed_among(&self, tips: &[Id], targets: &[Id]) -> Result<HashSet<Id>> {
        let mut squashed = HashSet::new();
        for target in targets.iter().collect::<HashSet<_>>() {
            let remaining: Vec<Id> = tips.iter().copied().filter(|tip| !squashed.contains(tip)).collect();
            let candidates = self.candidates(&remaining, *target)?;
            if candidates.is_empty() {
                continue;
            }
            let history = self.history(*target, &candidates)?;
            for candidate in candidates {
                if self.is_contained(&candidate, &history)? && !self.ends_where_it_was(&candidate)? {
                    squashed.insert(candidate.tip);
                }
            }
        }
        Ok(squashed)
    }

    /// Returns the branches that have diverged from `target`, with what each changes.
    fn candidates(&self, tips: &[Id], target: Id) -> Result<Vec<Candidate>> {
        let mut diverged: Vec<(Id, Id, Vec<Node>)> = Vec::new();
        let mut request = String::new();
        for &tip in tips {
            let Some(base) = self.merge_base(tip, target)?.filter(|base| ![tip, target].contains(base)) else {
                continue;
            };
            let commits = self.with_store(|store| store.graph(&[tip], &[target]))?;
            // A commit with no parent, such as a stash's untracked files, may hold what no other commit shows.
            if commits.iter().any(|commit| commit.parents.is_empty()) {
                continue;
            }
            request += &format!("{tip} {base}\n");
            request.extend(commits.iter().map(|commit| format!("{} {}\n", commit.id, commit.parents[0])));
            diverged.push((tip, base, commits));
        }
        if diverged.is_empty() {
            return Ok(Vec::new());
        }

        let args = ["diff-tree", "--stdin", "--always", "-r", "-z", "--no-renames", "--ignore-submodules=none"];
        let mut diffs = self.program.stream(&args, request.as_bytes(), read_diffs)?.into_iter();
        let mut candidates = Vec::new();
        for (tip, base, commits) in diverged {
            let changes = diffs.next().ok_or_else(|| self.program.parse_error("diff"))?.changes;
            let mut steps: HashMap<BString, Vec<Change>> = HashMap::new();
            for (commit, diff) in commits.iter().zip(diffs.by_ref()) {
                // The changes of a merge are those of other commits.
                for change in diff.changes.into_iter().filter(|_| commit.parents.len() == 1) {
                    steps.entry(change.path.clone()).or_default().push(change);
                }
            }
            if !changes.is_empty() {
                let commits = commits.iter().map(|commit| commit.id).collect();
                candidates.push(Candidate { tip, base, changes, commits, steps });
            }
        }
        Ok(candidates)
    }

    /// Reads the history of `target` since the oldest candidate began.
    fn history(&self, target: Id, candidates: &[Candidate]) -> Result<History> {
        let mut oldest = i64::MAX;
        let mut paths: HashSet<&BString> = HashSet::new();
        for candidate in candidates {
            oldest = oldest.min(self.commit(candidate.base)?.committed_at.unix_seconds());
            paths.extend(candidate.changes.iter().map(|change| &change.path).chain(candidate.steps.keys()));
        }
        let range = ["--first-parent", MAX_COMMITS, &format!("--max-age={oldest}"), &target.to_string()];
        let listing = self.program.run(&[&["rev-list", "--reverse"], &range[..], &["--"]].concat())?;
        let commits: Vec<Id> = listing.fields().map(|hex| self.program.parse_id(hex)).collect::<Result<_>>()?;
        let positions: HashMap<Id, usize> = commits.iter().copied().zip(0..).collect();

        let mut filters = BString::default();
        if paths.len() <= MAX_PATH_FILTERS && !paths.iter().any(|path| path.contains(&b'\n')) {
            filters.extend(b"--\n");
            filters.extend(paths.iter().flat_map(|path| path.iter().chain(b"\n")));
        }
        #[rustfmt::skip]
        let log = [
            "--literal-pathspecs", "-c", "log.follow=false", "log", "--diff-merges=first-parent", "--raw", "-z",
            "--no-abbrev", "--no-renames", "--no-color", "--ignore-submodules=none", "--encoding=UTF-8", "-O/dev/null",
            "--format=%H", "--stdin",
        ];
        let mut changes: HashMap<BString, Vec<(usize, Change)>> = HashMap::new();
        for diff in self.program.stream(&[&log[..], &range].concat(), &filters, read_diffs)?.into_iter().rev() {
            let Some(&position) = positions.get(&diff.commit) else { continue };
            for change in diff.changes.into_iter().filter(|change| paths.contains(&change.path)) {
                changes.entry(change.path.clone()).or_default().push((position, change));
            }
        }
        Ok(History { commits, positions, changes })
    }

    /// Returns the position of the first commit in `history` that `base` does not have.
    fn position_after(&self, base: Id, history: &History) -> Result<usize> {
        if let Some(position) = history.positions.get(&base) {
            return Ok(position + 1);
        }
        let lacking: HashSet<Id> = match history.commits.last() {
            Some(&target) => {
                self.with_store(|store| store.graph(&[target], &[base]))?.iter().map(|node| node.id).collect()
            }
            None => HashSet::new(),
        };
        Ok(history.commits.partition_point(|commit| !lacking.contains(commit)))
    }

    fn is_contained(&self, candidate: &Candidate, history: &History) -> Result<bool> {
        if !candidate.changes.iter().all(|change| history.changes.contains_key(&change.path)) {
            return Ok(false);
        }
        let start = self.position_after(candidate.base, history)?;
        let mut is_reverted = true;
        for change in &candidate.changes {
            let later = history.changes_from(start, &change.path);
            if !later.iter().any(|other| other.after == change.after) && !self.was_merged(change, &later)? {
                return Ok(false);
            }
            is_reverted &= later.last().is_some_and(|last| last.after == change.before);
        }

        // If the newest of the branch's versions that the default branch took is not the branch's last, the branch went
        // back to an earlier version after it was merged.
        let changed: HashMap<&BString, &Change> =
            candidate.changes.iter().map(|change| (&change.path, change)).collect();
        let went_back = candidate.steps.iter().any(|(path, steps)| {
            let later = history.changes_from(start, path);
            let newest_taken = later.iter().rfind(|other| steps.iter().any(|step| step.after == other.after));
            let last_version =
                changed.get(path).map(|change| &change.after).or(later.first().map(|first| &first.before));
            newest_taken.is_some_and(|taken| Some(&taken.after) != last_version)
        });
        Ok(!is_reverted && !went_back)
    }

    /// Returns whether the branch's last commits cancel out or change nothing. No file then shows whether they came
    /// before the merge or after it.
    fn ends_where_it_was(&self, candidate: &Candidate) -> Result<bool> {
        let last_tree = self.commit(candidate.tip)?.tree;
        for &commit in candidate.commits.iter().filter(|commit| **commit != candidate.tip) {
            if self.commit(commit)?.tree == last_tree {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns whether merging `change` into the file as it was before one of the `later` changes gives exactly the
    /// file after that one, or after a later one.
    fn was_merged(&self, change: &Change, later: &[&Change]) -> Result<bool> {
        let read = |version: &Version| {
            let is_file = version.mode.starts_with(b"100") && version.mode == change.after.mode;
            if is_file { self.blob(version.blob, MAX_MERGED_FILE_BYTES) } else { Ok(None) }
        };
        let (Some(base), Some(theirs)) = (read(&change.before)?, read(&change.after)?) else { return Ok(false) };

        let mut expected: HashSet<Vec<u8>> = HashSet::new();
        for other in later.iter().take(MAX_MERGES) {
            if let Some(ours) = read(&other.before)? {
                expected.extend(libgit::merge_texts(&base, &ours, &theirs).filter(|merged| *merged != ours));
            }
            if read(&other.after)?.is_some_and(|after| expected.contains(&after)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn commit(&self, id: Id) -> Result<Commit> {
        self.with_store(|store| store.commit(id))
    }
}

/// Reads git's raw diffs, each of which follows the id of its commit.
fn read_diffs(output: &mut dyn BufRead) -> io::Result<Vec<Diff>> {
    let mut diffs: Vec<Diff> = Vec::new();
    let mut fields = output.split(0);
    while let Some(field) = fields.next().transpose()? {
        let bad_field = || io::Error::other(field.to_str_lossy().into_owned());
        let parse_id = |hex: &[u8]| Id::from_hex(hex).map_err(|_| bad_field());
        let Some(record) = field.trim_ascii().strip_prefix(b":") else {
            diffs.push(Diff { commit: parse_id(field.trim_ascii())?, changes: Vec::new() });
            continue;
        };
        let [old_mode, new_mode, old_blob, new_blob, _] = record.fields().collect::<Vec<_>>()[..] else {
            return Err(bad_field());
        };
        diffs.last_mut().ok_or_else(bad_field)?.changes.push(Change {
            path: fields.next().ok_or_else(bad_field)??.into(),
            before: Version { mode: old_mode.into(), blob: parse_id(old_blob)? },
            after: Version { mode: new_mode.into(), blob: parse_id(new_blob)? },
        });
    }
    Ok(diffs)
}
