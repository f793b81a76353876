//! Times `chime colima compact --disk` beside `qemu-img`. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

#[expect(dead_code, reason = "each run here needs a fresh file, which `medians` does not allow for")]
mod rig;

use std::{io::Result, os::unix::fs::MetadataExt};

use rig::{Bench, CHIME};

const ROUNDS: usize = 7;
const COMPACT: [&str; 6] = [CHIME, "colima", "compact", "--confirm", "--disk", "disk"];
const QEMU: &str = "qemu-img convert -f raw -O raw -S 4k disk copy && qemu-img compare -q -f raw -F raw disk copy";

/// An ext4 image, `master`, with files of random bytes and, at its end, allocated zeros.
fn make(bench: &Bench, logical_gib: u64, files_mib: u64, zeros_mib: u64) -> Result<()> {
    let (kib, zeros_at) = ((logical_gib << 20) - 1024, (logical_gib << 10) - zeros_mib);
    let script = format!(
        "set -e; PATH=$PATH:/usr/sbin; rm -rf tree master; mkdir tree
        head -c {files_mib}M /dev/urandom | split -b 2M - tree/
        truncate -s {logical_gib}G master; echo type=83 | sfdisk -q master
        mke2fs -q -t ext4 -b 4096 -E offset=1048576 -d tree master {kib}k; rm -r tree
        dd if=/dev/zero of=master bs=1M seek={zeros_at} count={zeros_mib} conv=notrunc,fsync status=none"
    );
    bench.run(&["sh", "-c", &script]).map(drop)
}

/// Milliseconds for chime, for qemu-img, and for qemu-img with the sync and the swap that chime's time includes.
fn medians(bench: &Bench) -> Result<[f64; 3]> {
    let durable = QEMU.replace("&&", "&& sync copy &&") + " && mv copy disk";
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for (words, times) in [&COMPACT[..], &["sh", "-c", QEMU], &["sh", "-c", &durable]].iter().zip(&mut times) {
            reset(bench)?;
            times.push(bench.run(words)?);
        }
    }
    Ok(times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64() * 1000.0
    }))
}

fn reset(bench: &Bench) -> Result<()> {
    bench.run(&["sh", "-c", "rm -f disk copy; cp master disk; sync"])?;
    let blocks = |name| bench.home.join(name).metadata().map(|file| file.blocks());
    assert!(blocks("disk")? > blocks("master")? / 10 * 9, "cp has turned the zeros into holes");
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::new()?;
    for (logical_gib, files_mib, zeros_mib) in [(100, 512, 3072), (100, 1024, 64), (10, 512, 3072), (100, 1024, 6144)] {
        make(&bench, logical_gib, files_mib, zeros_mib)?;
        let [chime, qemu, durable] = medians(&bench)?;
        reset(&bench)?;
        println!("{logical_gib} GiB, {files_mib} MiB of files, {zeros_mib} MiB of zeros");
        println!("  chime {chime:.0} ms, peak memory {}", bench.peak_memory(&COMPACT));
        println!("  qemu-img {qemu:.0} ms: chime is {:.2} times as fast", qemu / chime);
        println!("  qemu-img with sync and mv {durable:.0} ms: chime is {:.2} times as fast", durable / chime);
    }
    Ok(())
}
