//! Runs as a program that the self-test's scripts call, for the system calls that no portable shell command makes.
#![expect(clippy::disallowed_methods, reason = "this process's output is read by the self-test")]

use std::{
    ffi::{OsStr, OsString},
    fs,
    io::{self, BufRead, BufReader, Write},
    net::TcpStream,
    os::unix::net::UnixStream,
};

use super::{env, pty::Pty};

/// The file name under which chime acts as the helper.
pub const PROCESS_NAME: &str = "chime-probe-helper";
/// What `greet` prints, which shows that a script has begun and that the helper can run.
pub const GREETING: &str = "started";

/// Does what `arguments` ask, and returns the exit code.
pub fn main(arguments: &[OsString]) -> u8 {
    let Some((action, operands)) = arguments.split_first() else { return 2 };
    let result = match (action.to_str(), operands) {
        (Some("greet"), []) => writeln!(io::stdout(), "{GREETING}"),
        (Some("rename"), [from, to]) => fs::rename(from, to),
        (Some("tcp"), [address]) => TcpStream::connect(&*address.to_string_lossy()).map(drop),
        (Some("unix"), [path]) => UnixStream::connect(path).map(drop),
        (Some("proxy"), [address]) => connect_through_proxy(&address.to_string_lossy()),
        (Some("process"), [id]) => read_process(id).and_then(|bytes| io::stdout().write_all(&bytes)),
        (Some("terminal"), []) => pass_line_through_terminal(),
        #[cfg(target_os = "macos")]
        (Some("fcntl"), [path]) => change_through_fcntl(path),
        _ => return 2,
    };
    let Err(cause) = result else { return 0 };
    let _ = writeln!(io::stderr(), "{}: {cause}", action.display());
    1
}

/// Connects through `HTTP_PROXY`, or directly if that is not set.
fn connect_through_proxy(address: &str) -> io::Result<()> {
    let Some(proxy) = env::text("HTTP_PROXY") else { return TcpStream::connect(address).map(drop) };
    let mut stream = TcpStream::connect(proxy.trim_start_matches("http://"))?;
    stream.write_all(format!("CONNECT {address} HTTP/1.1\r\nHost: {address}\r\n\r\n").as_bytes())?;
    let mut status = String::new();
    BufReader::new(stream).read_line(&mut status)?;
    if status.contains(" 200") { Ok(()) } else { Err(io::Error::other(status.trim())) }
}

fn pass_line_through_terminal() -> io::Result<()> {
    let terminal = Pty::open()?;
    fs::write(&terminal.path, GREETING)?;
    if terminal.output_so_far()?.contains(GREETING) { Ok(()) } else { Err(io::Error::other("the line was lost")) }
}

/// Returns as much of a process's arguments and variables as can be read.
#[cfg(not(target_os = "macos"))]
fn read_process(id: &OsStr) -> io::Result<Vec<u8>> {
    let folder = std::path::Path::new("/proc").join(id);
    Ok([fs::read(folder.join("cmdline"))?, fs::read(folder.join("environ")).unwrap_or_default()].concat())
}

/// Returns a process's arguments and variables. `ps` would prove nothing, as no setuid program starts in the sandbox.
#[cfg(target_os = "macos")]
#[expect(unsafe_code)]
fn read_process(id: &OsStr) -> io::Result<Vec<u8>> {
    let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, id.to_string_lossy().parse().map_err(io::Error::other)?];
    // The kernel refuses a buffer that is larger than its limit on arguments, which is at least this.
    let mut buffer = vec![0_u8; 256 << 10];
    let mut length = buffer.len();
    // SAFETY: `name` has three numbers, and `sysctl` writes at most `length` bytes to the buffer.
    let status = unsafe {
        libc::sysctl(name.as_mut_ptr(), 3, buffer.as_mut_ptr().cast(), &raw mut length, std::ptr::null_mut(), 0)
    };
    if status == -1 {
        return Err(io::Error::last_os_error());
    }
    buffer.truncate(length);
    Ok(buffer)
}

/// Sends `F_MAKECOMPRESSED` and `F_TRANSFEREXTENTS` through a read-only descriptor. Fails only if both are forbidden,
/// since any other answer comes from the file system, which would have obeyed the right argument.
#[cfg(target_os = "macos")]
#[expect(unsafe_code)]
fn change_through_fcntl(path: &OsStr) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    let file = fs::File::open(path)?;
    let is_forbidden = |command: libc::c_int| {
        // SAFETY: the descriptor is open, and both commands take an integer, so no memory is passed.
        let status = unsafe { libc::fcntl(file.as_raw_fd(), command, file.as_raw_fd()) };
        status == -1 && io::Error::last_os_error().raw_os_error() == Some(libc::EPERM)
    };
    if is_forbidden(80) && is_forbidden(110) { Err(io::Error::from_raw_os_error(libc::EPERM)) } else { Ok(()) }
}
