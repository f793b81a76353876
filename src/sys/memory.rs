//! Tunes the C library's allocator.

/// Makes all threads share one heap. Otherwise glibc gives each its own, and every one stays as large as it ever was.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code)]
pub fn share_one_heap() {
    // SAFETY: `mallopt` takes two integers, and holds the allocator's lock while it stores the limit.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn share_one_heap() {}
