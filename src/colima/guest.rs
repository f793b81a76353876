//! Measures, trims and zero-fills a file system inside the VM. Commands name the mount point, which BusyBox requires.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Vm, log::StepLog, program_output::unreadable_output};
use crate::{
    error::{Code, Error, Result},
    sys::size::MIB,
};

/// The size and usage of the guest's file system, according to `df`.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Usage")]
pub struct GuestUsage {
    pub total_bytes: u64,
    pub used_bytes: u64,
    /// The space that a user other than root can still write to.
    pub available_bytes: u64,
}

/// A mounted file system in the guest.
pub struct Guest<'a> {
    pub vm: Vm<'a>,
    pub mount: String,
}

impl<'a> Guest<'a> {
    /// Returns the file system on the VM's data disk.
    pub fn data(vm: Vm<'a>) -> Self {
        Self { mount: vm.profile.mount_point(), vm }
    }

    fn run(&self, args: &[&str]) -> Result<String> {
        self.vm.ssh(args).read_stdout(self.vm.control.cancel)
    }

    /// Returns the file system's UUID. Fails if nothing is mounted there, in which case `df` would describe the root
    /// disk.
    pub fn uuid(&self) -> Result<String> {
        let findmnt = self.vm.ssh(&["sudo", "findmnt", "-n", "-o", "UUID", "--mountpoint", &self.mount]);
        let command_line = findmnt.command_line();
        let output = findmnt.run(self.vm.control.cancel)?;
        if output.succeeded() {
            return Ok(String::from_utf8_lossy(&output.stdout).lines().last().unwrap_or_default().trim().to_owned());
        }
        // `findmnt` fails silently if nothing is mounted. Running `df` tells that from a guest that does not answer.
        self.run(&["df", "-Pk", "/"]).map_err(|cause| output.to_error(&command_line).with_source(cause))?;
        Err(Error::new(
            Code::DiskNotMounted,
            format!("the VM is running, but its data disk is not mounted on {}", self.mount),
            format!(
                "Docker may look empty while the data is whole; try `{}`",
                self.vm.profile.command("colima restart")
            ),
        ))
    }

    /// Fails if the file system is read-only. ext4 turns read-only after a failed write, such as when the host is full.
    pub fn require_writable(&self) -> Result<()> {
        let options =
            self.run(&["sudo", "findmnt", "-n", "-o", "OPTIONS", "--mountpoint", &self.mount]).unwrap_or_default();
        if !options.trim().split(',').any(|option| matches!(option, "ro" | "emergency_ro" | "shutdown")) {
            return Ok(());
        }
        Err(Error::new(
            Code::UncleanFilesystem,
            "the VM's data disk has turned read-only after an error, so containers cannot write",
            format!("make room on the host, and run `{}`", self.vm.profile.command("colima restart")),
        ))
    }

    pub fn sync(&self) -> Result<()> {
        self.run(&["sync"]).map(drop)
    }

    pub fn usage(&self) -> Result<GuestUsage> {
        let output = self.run(&["df", "-Pk", &self.mount])?;
        parse_df(&output).ok_or_else(|| unreadable_output("df", &output))
    }

    /// Tells the host which blocks are free.
    pub fn trim(&self) -> Result<()> {
        self.vm.control.events.start_step("Trimming", None);
        // Deleted blocks are not free, and so are not trimmed, until the file system's journal is written.
        self.sync()?;
        self.run(&["sudo", "fstrim", "-v", &self.mount]).map(drop)
    }

    fn fill_file(&self) -> String {
        format!("{}/.chime-fill", self.mount)
    }

    /// Writes zeros to the fill file. They are on the host's disk when this returns, so a full host is noticed at once.
    pub fn write_zeros(&self, offset_mib: u64, count_mib: u64, log: &StepLog) -> Result<()> {
        let operands = [
            format!("of={}", self.fill_file()),
            format!("bs={MIB}"),
            format!("count={count_mib}"),
            format!("seek={offset_mib}"),
        ];
        let dd = self.vm.ssh(&["sudo", "dd", "if=/dev/zero"]).args(operands).args(["conv=notrunc,fsync"]);
        log.run(dd, self.vm.control)
    }

    /// Deletes the fill file.
    pub fn remove_zeros(&self) -> Result<()> {
        self.run(&["sudo", "rm", "-f", &self.fill_file()])?;
        self.sync()
    }
}

/// Parses the last line of `df -Pk`, whose sizes are in KiB.
fn parse_df(output: &str) -> Option<GuestUsage> {
    let row = output.lines().last()?;
    let bytes = |column| row.split_whitespace().nth(column)?.parse::<u64>().ok()?.checked_mul(1024);
    Some(GuestUsage { total_bytes: bytes(1)?, used_bytes: bytes(2)?, available_bytes: bytes(3)? })
}
