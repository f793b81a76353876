//! Process-wide set-up of libgit2.

use std::sync::Once;

use git2::ConfigLevel;

/// Must run before each use of libgit2.
///
/// git itself is asked for the person's settings, once, so libgit2 need not parse them again for
/// every repository. It then also trusts no other owner's repository, and leaves that call to git.
#[expect(unsafe_code)]
pub fn prepare() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Git does not hash an object again on each read either.
        git2::opts::strict_hash_verification(false);
        for level in [ConfigLevel::System, ConfigLevel::XDG, ConfigLevel::Global] {
            // SAFETY: this changes a global of libgit2, which is sound while no other thread is
            // inside the library. Every user comes through this `Once` first.
            let _ = unsafe { git2::opts::set_search_path(level, "") };
        }
    });
}
