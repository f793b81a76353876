//! Sets libgit2's process-wide options, and merges text with it.

use std::sync::Once;

use git2::{ConfigLevel, MergeFileInput};

/// Configures libgit2 on the first call. Call this before each use of libgit2.
///
/// chime asks git for the user's settings once, so libgit2 is told not to parse them again for every repository.
/// Without those settings libgit2 also trusts no repository of another owner, which leaves that decision to git.
#[expect(unsafe_code)]
pub fn init() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Git itself does not verify an object's hash on each read.
        git2::opts::strict_hash_verification(false);
        for level in [ConfigLevel::System, ConfigLevel::XDG, ConfigLevel::Global] {
            // SAFETY: this changes a global of libgit2, which is sound while no other thread is
            // inside the library. Every caller comes through this `Once` first.
            let _ = unsafe { git2::opts::set_search_path(level, "") };
        }
    });
}

/// Merges the changes that two sides made to `base`. Returns `None` if they conflict, or if any of the three is binary.
pub fn merge_texts(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    // libgit2 would split a binary or UTF-16 file at each byte that looks like a line ending.
    if [base, ours, theirs].iter().any(|bytes| bytes.contains(&0)) {
        return None;
    }
    init();
    let [base, ours, theirs] = [base, ours, theirs].map(|content| {
        let mut input = MergeFileInput::new();
        input.content(content);
        input
    });
    let merged = git2::merge_file(&base, &ours, &theirs, None).ok()?;
    merged.is_automergeable().then(|| merged.content().to_vec())
}
