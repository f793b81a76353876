//! Finds the processes that have a file open. Locks cannot tell, because a running VM takes none that `flock` sees.

use std::{fs, os::unix::fs::MetadataExt, path::Path};

use super::task_control::TaskControl;
use crate::error::{Error, Result};

/// A process or a loop device that has a file open.
#[derive(Clone, Debug)]
pub struct Holder {
    /// A description to show to the user.
    pub description: String,
    pub may_write: bool,
}

/// Returns everything that has the file open. The caller must not have it open itself.
pub fn find(path: &Path, control: TaskControl) -> Result<Vec<Holder>> {
    if cfg!(target_os = "macos") {
        return find_with_lsof(path, "/usr/sbin/lsof", control);
    }
    let is_open = is_open_anywhere(path);
    if is_open == Some(false) {
        return Ok(Vec::new());
    }

    let file = path.metadata().map_err(|cause| Error::io("read", path, &cause))?;
    let mut holders: Vec<Holder> = entries("/proc").filter_map(|process| process_holder(&process, &file)).collect();
    holders.extend(entries("/sys/block").filter_map(|device| loop_device_holder(&device, &file)));
    if holders.is_empty() && is_open == Some(true) {
        holders.push(Holder { description: "a process of another user or container".to_owned(), may_write: true });
    }
    Ok(holders)
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn is_same_file(path: &Path, file: &fs::Metadata) -> bool {
    path.metadata().is_ok_and(|other| other.dev() == file.dev() && other.ino() == file.ino())
}

/// Describes an entry of `/proc`, if it is a process that has `file` open.
fn process_holder(process: &fs::DirEntry, file: &fs::Metadata) -> Option<Holder> {
    let pid: u32 = process.file_name().to_str()?.parse().ok()?;
    let links: Vec<fs::Metadata> = entries(process.path().join("fd"))
        .filter(|descriptor| is_same_file(&descriptor.path(), file))
        .filter_map(|descriptor| descriptor.metadata().ok())
        .collect();
    if links.is_empty() {
        return None;
    }
    // The mode of a descriptor's link says how the file was opened.
    let may_write = links.iter().any(|link| link.mode() & 0o200 != 0);
    let program = fs::read_to_string(process.path().join("comm")).ok()?;
    Some(Holder { description: format!("{} (process {pid})", program.trim()), may_write })
}

/// Describes an entry of `/sys/block`, if it is a loop device that is backed by `file`.
fn loop_device_holder(device: &fs::DirEntry, file: &fs::Metadata) -> Option<Holder> {
    let backing_file = fs::read_to_string(device.path().join("loop/backing_file")).ok()?;
    if !is_same_file(Path::new(backing_file.trim_end_matches('\n')), file) {
        return None;
    }
    Some(Holder { description: format!("/dev/{}", device.file_name().display()), may_write: true })
}

/// Returns whether any process has the file open, or `None` if that cannot be told.
///
/// Linux grants a write lease only on a file that nobody else has open, so this sees holders that `/proc` hides.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn is_open_anywhere(path: &Path) -> Option<bool> {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;
    let file = fs::File::open(path).ok()?;
    // SAFETY: the descriptor is open, and both commands take a plain number. Closing the file ends the lease.
    let granted = unsafe {
        // Opening a leased file signals the lease holder. The default signal would end chime, and `SIGURG` does not.
        libc::fcntl(file.as_raw_fd(), F_SETSIG, libc::SIGURG) == 0
            && libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_WRLCK) == 0
    };
    if granted {
        return Some(false);
    }
    let is_busy = std::io::Error::last_os_error().kind() == std::io::ErrorKind::WouldBlock;
    is_busy.then_some(true)
}

#[cfg(not(target_os = "linux"))]
fn is_open_anywhere(_: &Path) -> Option<bool> {
    None
}

fn find_with_lsof(path: &Path, lsof: &str, control: TaskControl) -> Result<Vec<Holder>> {
    let process = control.process(lsof).args(["-w", "-Fpca", "--"]).args([path]);
    let command_line = process.command_line();
    let output = process.run(control.cancel)?;
    // lsof exits with 1 both if it finds nobody and if it fails, but only a failure writes to stderr.
    if !matches!(output.exit_code(), Some(0 | 1)) || !output.stderr_tail.is_empty() {
        return Err(output.to_error(&command_line));
    }
    let stdout = String::from_utf8_lossy(&output.stdout);
    Ok(format!("\n{stdout}").split("\np").skip(1).map(parse_lsof_record).collect())
}

/// Parses lsof's lines for one process: its id, then fields marked `c` for the command and `a` for an access mode.
fn parse_lsof_record(record: &str) -> Holder {
    let fields = |mark: char| record.lines().skip(1).filter_map(move |line| line.strip_prefix(mark));
    let pid = record.lines().next().unwrap_or("");
    let program = fields('c').next().unwrap_or("a program");
    Holder { description: format!("{program} (process {pid})"), may_write: fields('a').any(|access| access != "r") }
}

/// Returns the process id in a pid file, if that process is alive.
pub fn live_pid_in(pid_file: &Path) -> Option<u32> {
    let id: u32 = fs::read_to_string(pid_file).ok()?.trim().parse().ok()?;
    let pid = rustix::process::Pid::from_raw(id.try_into().ok()?)?;
    let is_alive = rustix::process::test_kill_process(pid) != Err(rustix::io::Errno::SRCH);
    is_alive.then_some(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs lsof"]
    fn lsof_names_the_holder() {
        let (file, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
        let own_write_access = || {
            let suffix = format!("(process {})", std::process::id());
            let holders = find_with_lsof(&path, "lsof", TaskControl::detached()).unwrap();
            holders.iter().find(|holder| holder.description.ends_with(&suffix)).map(|holder| holder.may_write)
        };
        assert_eq!(own_write_access(), Some(true));
        drop(file);
        assert_eq!(own_write_access(), None);
        let _reader = fs::File::open(&path).unwrap();
        assert_eq!(own_write_access(), Some(false));
        assert!(find_with_lsof(&path.with_extension("gone"), "lsof", TaskControl::detached()).is_err());
    }
}
