//! The file system inside the VM. Each command names its mount point, as BusyBox needs.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Vm, log::Log, vm::unreadable};
use crate::{
    error::{Code, Error, Result},
    sys::size::MIB,
};

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub total_bytes: u64,
    pub used_bytes: u64,
    /// What someone other than root may still write.
    pub available_bytes: u64,
}

pub struct Guest<'a> {
    pub vm: Vm<'a>,
    pub mount: String,
}

impl<'a> Guest<'a> {
    pub fn data(vm: Vm<'a>) -> Self {
        Self { mount: vm.profile.mount_point(), vm }
    }

    fn run(&self, words: &[&str]) -> Result<String> {
        self.vm.ssh(words).text(self.vm.work.cancel)
    }

    /// Fails if nothing is mounted there, in which case `df` would describe the root disk.
    pub fn uuid(&self) -> Result<String> {
        let findmnt = self.vm.ssh(&["sudo", "findmnt", "-n", "-o", "UUID", "--mountpoint", &self.mount]);
        let line = findmnt.command_line();
        let output = findmnt.run(self.vm.work.cancel)?;
        if output.succeeded() {
            return Ok(String::from_utf8_lossy(&output.stdout).lines().last().unwrap_or_default().trim().to_owned());
        }
        // It fails without a word where nothing is mounted, so see whether the guest answers at all.
        self.run(&["df", "-Pk", "/"]).map_err(|_| output.failure(&line))?;
        Err(Error::new(
            Code::DiskNotMounted,
            format!("the VM is running, but its data disk is not mounted on {}", self.mount),
            format!(
                "Docker may look empty while the data is whole; try `{}`",
                self.vm.profile.command("colima restart")
            ),
        ))
    }

    /// ext4 turns read-only when a write fails, as it does when the host is full.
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

    pub fn usage(&self) -> Result<Usage> {
        let said = self.run(&["df", "-Pk", &self.mount])?;
        let bytes =
            |column| said.lines().last()?.split_whitespace().nth(column)?.parse::<u64>().ok()?.checked_mul(1024);
        let usage = || Some(Usage { total_bytes: bytes(1)?, used_bytes: bytes(2)?, available_bytes: bytes(3)? });
        usage().ok_or_else(|| unreadable("df", &said))
    }

    /// Deleted blocks are not free, and so not trimmed, until the journal is written.
    pub fn trim(&self) -> Result<()> {
        self.vm.work.events.step("Trimming", None);
        self.sync().and_then(|()| self.run(&["sudo", "fstrim", "-v", &self.mount])).map(drop)
    }

    fn fill_file(&self) -> String {
        format!("{}/.chime-fill", self.mount)
    }

    /// The zeros are on the host's disk when this returns, so a full host is seen at once.
    pub fn write_zeros(&self, offset_mib: u64, count_mib: u64, log: &Log) -> Result<()> {
        let settings = [
            format!("of={}", self.fill_file()),
            format!("bs={MIB}"),
            format!("count={count_mib}"),
            format!("seek={offset_mib}"),
        ];
        let dd = self.vm.ssh(&["sudo", "dd", "if=/dev/zero"]).args(settings).args(["conv=notrunc,fsync"]);
        log.run(dd, self.vm.work)
    }

    pub fn remove_zeros(&self) -> Result<()> {
        self.run(&["sudo", "rm", "-f", &self.fill_file()]).and_then(|_| self.sync())
    }
}
