//! Who has a file open. File locks cannot tell: a running VM does not take the kind that `flock` sees.

use std::{fs, os::unix::fs::MetadataExt, path::Path};

use super::task_control::TaskControl;
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub struct Holder {
    /// For a person.
    pub name: String,
    pub may_write: bool,
}

/// The caller must not have the file open itself.
pub fn of(path: &Path, work: TaskControl) -> Result<Vec<Holder>> {
    if cfg!(target_os = "macos") {
        return by_lsof(path, "/usr/sbin/lsof", work);
    }
    let is_open = is_open_anywhere(path);
    if is_open == Some(false) {
        return Ok(Vec::new());
    }
    let file = path.metadata().map_err(|cause| Error::io("read", path, &cause))?;
    let is_it = |other: &Path| other.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (file.dev(), file.ino()));
    let mut holders = [processes(&is_it), loop_devices(&is_it)].concat();
    if holders.is_empty() && is_open == Some(true) {
        holders.push(Holder { name: "a process of another user or container".to_owned(), may_write: true });
    }
    Ok(holders)
}

fn children(folder: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn processes(is_it: &dyn Fn(&Path) -> bool) -> Vec<Holder> {
    let holder = |process: fs::DirEntry| {
        let id: u32 = process.file_name().to_str()?.parse().ok()?;
        let descriptors = children(process.path().join("fd")).filter(|descriptor| is_it(&descriptor.path()));
        // The link's own mode says how the file was opened.
        let may_write =
            descriptors.filter_map(|link| link.metadata().ok()).map(|link| link.mode() & 0o200 != 0).max()?;
        let program = fs::read_to_string(process.path().join("comm")).ok()?;
        Some(Holder { name: format!("{} (process {id})", program.trim()), may_write })
    };
    children("/proc").filter_map(holder).collect()
}

fn loop_devices(is_it: &dyn Fn(&Path) -> bool) -> Vec<Holder> {
    let holder = |device: fs::DirEntry| {
        let backing = fs::read_to_string(device.path().join("loop/backing_file")).ok()?;
        let name = format!("/dev/{}", device.file_name().display());
        is_it(Path::new(backing.trim_end_matches('\n'))).then_some(Holder { name, may_write: true })
    };
    children("/sys/block").filter_map(holder).collect()
}

/// Linux grants a write lease only on a file that nobody else has open, and so sees holders that `/proc` hides.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn is_open_anywhere(path: &Path) -> Option<bool> {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;
    let file = fs::File::open(path).ok()?;
    // SAFETY: the descriptor is open, and both commands take a plain number. Closing the file ends the lease.
    let granted = unsafe {
        // Someone who opens the file meanwhile causes a signal, and the default one would end chime.
        libc::fcntl(file.as_raw_fd(), F_SETSIG, libc::SIGURG) == 0
            && libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_WRLCK) == 0
    };
    let is_busy = || std::io::Error::last_os_error().kind() == std::io::ErrorKind::WouldBlock;
    if granted { Some(false) } else { is_busy().then_some(true) }
}

#[cfg(not(target_os = "linux"))]
fn is_open_anywhere(_: &Path) -> Option<bool> {
    None
}

fn by_lsof(path: &Path, lsof: &str, work: TaskControl) -> Result<Vec<Holder>> {
    let process = work.program(lsof).args(["-w", "-Fpca", "--"]).args([path]);
    let line = process.command_line();
    let output = process.run(work.cancel)?;
    // Exit 1 means both "nobody" and "failed", and only a failure says anything.
    if !matches!(output.status.and_then(|status| status.code()), Some(0 | 1)) || !output.tail.is_empty() {
        return Err(output.failure(&line));
    }
    let text = String::from_utf8_lossy(&output.stdout);
    let holder = |record: &str| {
        let field = |mark: char| record.lines().skip(1).filter_map(move |line| line.strip_prefix(mark));
        let name =
            format!("{} (process {})", field('c').next().unwrap_or("a program"), record.lines().next().unwrap_or(""));
        Holder { name, may_write: field('a').any(|access| access != "r") }
    };
    Ok(format!("\n{text}").split("\np").skip(1).map(holder).collect())
}

/// The process that a pid file names, if it is alive.
pub fn named_by(pid_file: &Path) -> Option<u32> {
    let id: u32 = fs::read_to_string(pid_file).ok()?.trim().parse().ok()?;
    let pid = rustix::process::Pid::from_raw(id.try_into().ok()?)?;
    (rustix::process::test_kill_process(pid) != Err(rustix::io::Errno::SRCH)).then_some(id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::task_control::TaskControl;

    #[test]
    #[ignore = "needs lsof"]
    fn lsof_names_the_holder() {
        let (file, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
        let we_may_write = || {
            let us = format!("(process {})", std::process::id());
            by_lsof(&path, "lsof", TaskControl::unheard())
                .unwrap()
                .iter()
                .find(|it| it.name.ends_with(&us))
                .map(|it| it.may_write)
        };
        assert_eq!(we_may_write(), Some(true));
        drop(file);
        assert_eq!(we_may_write(), None);
        let _reader = fs::File::open(&path).unwrap();
        assert_eq!(we_may_write(), Some(false));
        assert!(by_lsof(&path.with_extension("gone"), "lsof", TaskControl::unheard()).is_err());
    }
}
