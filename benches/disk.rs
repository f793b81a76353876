//! Times `chime colima compact --disk` beside `qemu-img`. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

#[expect(dead_code, reason = "each run here needs a fresh file, which `medians` does not allow for")]
mod rig;

use std::{io::Result, time::Duration};

use rig::{Bench, CHIME, median_ms};

const ROUNDS: usize = 5;
const COMPACT: [&str; 6] = [CHIME, "colima", "compact", "--confirm", "--disk", "disk"];
const CONVERT: &str = "qemu-img convert -f raw -O raw -S 4k disk copy";
const COMPARE: &str = "qemu-img compare -q -f raw -F raw disk copy";

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    copy_and_compare_ms: u64,
}

/// An ext4 image with files of random bytes and, in its free space, allocated zeros.
struct DiskImage {
    logical_gib: u64,
    files_mib: u64,
    zeros_mib: u64,
}

impl DiskImage {
    /// Creates the file `master`, from which `reset` makes the disk for each run.
    fn create(&self, bench: &Bench) -> Result<()> {
        let Self { logical_gib, files_mib, .. } = self;
        // The file system starts 1 MiB into the image.
        let file_system_kib = (logical_gib << 20) - 1024;
        let script = format!(
            "set -e; PATH=$PATH:/usr/sbin; rm -f master; mkdir tree
            head -c {files_mib}M /dev/urandom | split -b 2M - tree/
            truncate -s {logical_gib}G master; echo type=83 | sfdisk -q master
            mke2fs -q -t ext4 -b 4096 -E offset=1048576 -d tree master {file_system_kib}k; rm -r tree"
        );
        bench.run(&["sh", "-c", &script])?;
        Ok(())
    }

    /// Makes a fresh `disk` from `master`. The zeros are written each time, because `cp` would turn them into holes.
    fn reset(&self, bench: &Bench) -> Result<()> {
        let count = self.zeros_mib;
        let offset = (self.logical_gib << 10) - self.zeros_mib;
        let zeros = format!("dd if=/dev/zero of=disk bs=1M seek={offset} count={count} conv=notrunc status=none");
        bench.run(&["sh", "-c", &format!("rm -f disk copy && cp master disk && {zeros} && sync")])?;
        Ok(())
    }

    /// Returns four median times in milliseconds: chime's and qemu-img's to copy and compare, then chime's and
    /// qemu-img's for the whole job, which includes the sync and the swap.
    fn medians(&self, bench: &Bench) -> Result<[f64; 4]> {
        let time = |script: &str| {
            self.reset(bench)?;
            bench.run(&["sh", "-c", script])
        };
        let mut times = [const { Vec::new() }; 4];
        for _ in 0..ROUNDS {
            let whole = time(&format!("'{}' --json > report", COMPACT.join("' '")))?;
            let report: Report = serde_json::from_slice(&std::fs::read(bench.home.join("report"))?)?;
            let round = [
                Duration::from_millis(report.copy_and_compare_ms),
                time(&format!("{CONVERT} && {COMPARE}"))?,
                whole,
                time(&format!("{CONVERT} && sync copy && {COMPARE} && mv copy disk"))?,
            ];
            for (times, time) in times.iter_mut().zip(round) {
                times.push(time);
            }
        }
        Ok(times.map(median_ms))
    }
}

fn main() -> Result<()> {
    let bench = Bench::new()?;
    for (logical_gib, files_mib, zeros_mib) in [(100, 512, 3072), (10, 512, 3072), (100, 1024, 6144), (100, 1024, 64)] {
        let image = DiskImage { logical_gib, files_mib, zeros_mib };
        image.create(&bench)?;
        let [chime, qemu, chime_whole, qemu_whole] = image.medians(&bench)?;
        image.reset(&bench)?;
        println!(
            "{logical_gib} GiB, {files_mib} MiB of files, {zeros_mib} MiB of zeros: peak memory {}",
            bench.peak_memory(&COMPACT)
        );
        for (job, chime, qemu) in [("copy and compare", chime, qemu), ("whole job", chime_whole, qemu_whole)] {
            println!("  {job}: chime {chime:.0} ms, qemu-img {qemu:.0} ms, {:.2} times as fast", qemu / chime);
        }
    }
    Ok(())
}
