//! Finds the folders that macOS gives each user for temporary files and caches. Its own tools use them, and not `TMPDIR`.

use std::path::PathBuf;

pub struct UserFolders {
    pub temporary: PathBuf,
    pub cache: PathBuf,
}

#[cfg(target_os = "macos")]
pub fn find() -> Option<UserFolders> {
    let temporary = folder(libc::_CS_DARWIN_USER_TEMP_DIR)?;
    Some(UserFolders { temporary, cache: folder(libc::_CS_DARWIN_USER_CACHE_DIR)? })
}

#[cfg(not(target_os = "macos"))]
pub fn find() -> Option<UserFolders> {
    None
}

#[cfg(target_os = "macos")]
#[expect(unsafe_code)]
fn folder(name: libc::c_int) -> Option<PathBuf> {
    let mut buffer = [0_u8; libc::PATH_MAX as usize];
    // SAFETY: `confstr` writes at most the given length to the buffer, which outlives the call.
    let length = unsafe { libc::confstr(name, buffer.as_mut_ptr().cast(), buffer.len()) };
    // The length counts the final NUL, and is zero after a failure.
    let path = std::str::from_utf8(buffer.get(..length.checked_sub(1)?)?).ok()?;
    std::path::Path::new(path).canonicalize().ok()
}
