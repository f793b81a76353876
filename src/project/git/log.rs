//! Lists the recent commits of the local branches, with their authors.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use bstr::ByteSlice;

use super::Repo;
use crate::{
    error::Result,
    sys::{clock::Time, env},
};

pub struct LogEntry {
    pub id: String,
    /// A local branch that has the commit, or `HEAD` if only a detached `HEAD` does.
    pub branch: String,
    pub authored_at: Time,
    /// The author's name and address, after `.mailmap`.
    pub author: String,
    pub email: String,
    /// The address as the commit has it.
    pub written_email: String,
    pub subject: String,
}

impl Repo<'_> {
    /// Returns the commits, apart from merges, that were written since `since` and that touch the folder `prefix`.
    pub fn recent_commits(&self, since: Time, prefix: &[u8]) -> Result<Vec<LogEntry>> {
        let max_age = format!("--max-age={}", since.unix_seconds());
        #[rustfmt::skip]
        let mut args = [
            "--literal-pathspecs", "-c", "log.follow=false", "log", "--branches", "--no-merges", "--source", "-z",
            "--encoding=UTF-8", "--format=%H%x00%S%x00%at%x00%aN%x00%aE%x00%ae%x00%s", &max_age,
        ].map(OsStr::new).to_vec();
        if self.branch().is_none() && self.head().is_some() {
            args.push(OsStr::new("HEAD"));
        }
        args.push(OsStr::new("--"));
        if !prefix.is_empty() {
            args.push(OsStr::from_bytes(prefix));
        }

        let listing = self.program.run(&args)?;
        let fields: Vec<String> = listing.split_str("\0").map(|field| field.to_str_lossy().into_owned()).collect();
        let to_entry = |record: &[String; 7]| {
            let [id, branch, seconds, author, email, written_email, subject] = record.clone();
            let authored_at = Time::from_unix(seconds.parse().unwrap_or(0));
            LogEntry { id, branch, authored_at, author, email, written_email, subject }
        };
        // Git filters by the time of the commit, which a rebase renews.
        Ok(fields.as_chunks().0.iter().map(to_entry).filter(|entry| entry.authored_at >= since).collect())
    }

    /// Returns the names and addresses under which the user writes commits in this repository.
    pub fn user_identities(&self) -> Vec<String> {
        let keys = ["user.email", "user.name", "author.email", "author.name"];
        let configured = keys.iter().flat_map(|key| self.config.all(key.as_bytes())).map(ToString::to_string);
        let from_environment = ["GIT_AUTHOR_EMAIL", "GIT_AUTHOR_NAME", "EMAIL"].into_iter().filter_map(env::text);
        configured.chain(from_environment).filter(|identity| !identity.is_empty()).collect()
    }
}
