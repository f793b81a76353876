//! Tests `chime colima compact --disk`, which compacts a disk image without Colima.

use std::{fs, os::unix::fs::MetadataExt};

use serde_json::{Value, json};

use super::fixtures::{LOGICAL_BYTES, MIB, expect_error, keep_mounts_private, killed_at_sync, with_shell_functions};
use crate::world::{World, column};

/// Creates the image `vm/disk`, which holds 8 MiB of files and has zeros in place of all its holes. The file `was` has
/// the same bytes, for comparison.
fn with_disk(partition_table: &str) -> World {
    let world = World::new();
    script(
        &world,
        &format!(
            "mkdir tree vm; head -c 8M /dev/urandom > tree/keep; ext4 was {partition_table} tree; cp --sparse=never was vm/disk"
        ),
    );
    world
}

fn script(world: &World, script: &str) -> String {
    world.run_script(".", &with_shell_functions(script))
}

fn compact(world: &World, file: &str, code: i32) -> Value {
    world.json(&format!("colima compact --confirm --disk {file}"), code)
}

/// Asserts that the disk has its original bytes, and that chime has left no temporary file or journal.
#[track_caller]
fn assert_disk_intact(world: &World) {
    assert_eq!(script(world, "cmp was vm/disk; ls -A vm; ls .chime/colima | grep -v lock || true"), "disk\n");
}

#[test]
fn a_file_that_is_not_a_disk_image_is_bad_input() {
    let world = World::new();
    world.run_script(".", "put notes; : > empty; mkfifo pipe; head -c 70000 /dev/urandom > noise");
    let before = world.fingerprint();
    for file in ["notes", "empty", "pipe", "noise", ".", "missing", "/dev/zero"] {
        expect_error(&compact(&world, file, 2), "bad-file");
    }
    assert_eq!(world.error_code("colima compact --disk notes --profile work", 2), "usage");
    assert_eq!(world.fingerprint(), before);
}

#[test]
#[ignore = "needs root, e2fsprogs and fdisk"]
fn a_raw_disk_shrinks_and_keeps_its_bytes_owner_mode_and_links() {
    for partition_table in ["dos", "gpt"] {
        let world = with_disk(partition_table);
        script(&world, "chown 12:34 vm/disk; chmod 640 vm/disk; ln -s vm/disk link");
        let disk = world.home.join("vm/disk");
        rustix::fs::setxattr(&disk, "user.backup", b"never", rustix::fs::XattrFlags::empty()).unwrap();
        let before = world.fingerprint();
        let plan = world.json("colima compact --disk link", 5);
        assert!(plan["reclaimable"]["totalBytes"].as_u64().unwrap() > 300 * MIB);
        assert_eq!(plan["blockers"], json!([]));
        assert_eq!(world.fingerprint(), before);

        let report = compact(&world, "link", 0);
        let metadata = disk.metadata().unwrap();
        let physical_bytes = metadata.blocks() * 512;
        assert!(report["physicalBytesBefore"].as_u64().unwrap() >= LOGICAL_BYTES);
        assert!(physical_bytes < 10 * MIB);
        assert_eq!(report["outcome"], "compacted");
        assert_eq!(report["physicalBytesAfter"], physical_bytes);
        assert_eq!(metadata.mode() & 0o7777, 0o640);
        assert_eq!(metadata.uid(), 12);
        assert_eq!(metadata.gid(), 34);
        assert_eq!(rustix::fs::getxattr(&disk, "user.backup", &mut [0_u8; 9]), Ok(5));

        script(
            &world,
            "test -L link; e2fsck -fn 'link?offset=1048576'; debugfs -R 'cat keep' 'link?offset=1048576' | cmp - tree/keep",
        );
        assert_eq!(compact(&world, "link", 0)["outcome"], "already-compact");
        assert_disk_intact(&world);
    }
}

#[test]
#[ignore = "needs root, e2fsprogs and fdisk"]
fn a_disk_in_use_or_unclean_is_refused() {
    let world = with_disk("gpt");
    let refusal = |code: &str| {
        assert_eq!(column(&world.json("colima preview --disk vm/disk", 0)["blockers"], "code"), [code]);
        expect_error(&compact(&world, "vm/disk", 3), code)
    };
    let reader = fs::File::open(world.home.join("vm/disk")).unwrap();
    assert!(refusal("disk-in-use").contains(&format!("(process {})", std::process::id())));
    drop(reader);

    keep_mounts_private(&world);
    script(&world, "mkdir m; mount -o loop,offset=1048576 vm/disk m; cp vm/disk crashed");
    let while_mounted = world.chime("colima compact --confirm --disk vm/disk --json");
    script(&world, "umount m; mv crashed vm/disk");
    assert!(expect_error(&while_mounted.report(3), "disk-in-use").contains("/dev/loop"));
    assert!(refusal("unclean-filesystem").contains("not unmounted cleanly"));

    script(&world, "mkdir -p _disks/a; cp was _disks/a/datadisk; ln -s ~/gone _disks/a/in_use_by");
    assert!(expect_error(&compact(&world, "_disks/a/datadisk", 3), "disk-in-use").contains("limactl disk unlock a"));
    assert_eq!(script(&world, "ls _disks/a"), "datadisk\nin_use_by\n");
}

#[test]
#[ignore = "needs e2fsprogs, fdisk and strace"]
fn a_kill_at_any_step_leaves_the_disk_intact() {
    let world = with_disk("dos");
    let mut swaps = Vec::new();
    for nth in 1.. {
        if killed_at_sync(&world, nth, "colima compact --confirm --disk vm/disk").code != 137 {
            break;
        }
        script(&world, "cmp was vm/disk");
        swaps.extend(world.json("colima recover", 0)["recoveries"][0]["swapped"].as_bool());
        assert_disk_intact(&world);
        script(&world, "head -c 9M /dev/zero | dd of=vm/disk bs=1M seek=200 conv=notrunc");
    }
    swaps.dedup();
    assert_eq!(swaps, [false, true]);
}

#[test]
#[ignore = "needs e2fsprogs, fdisk and strace"]
fn an_io_error_or_a_concurrent_write_leaves_the_original_disk() {
    let world = with_disk("gpt");
    let compact_under_strace = |injection: &str| {
        format!("strace -f -o /dev/null {injection} chime colima compact --confirm --disk vm/disk --json")
    };
    let injections = [
        ("-e trace=pwrite64 -e inject=pwrite64:error=ENOSPC", "no-room"),
        ("-e trace=pwrite64 -e inject=pwrite64:error=EIO", "io"),
        // The write reports success but stores nothing.
        ("-e trace=pwrite64 -e inject=pwrite64:retval=4096:when=1", "copy-differs"),
        ("-e trace=linkat -e inject=linkat:error=EPERM", "io"),
    ];
    for (injection, code) in injections {
        assert!(
            expect_error(&world.shell(&compact_under_strace(injection)).report(3), code)
                .contains("the original disk is in place")
        );
        assert_disk_intact(&world);
    }

    // Another program appends to the disk while chime is delayed at the swap.
    let slow = compact_under_strace("-e trace=linkat -e inject=linkat:delay_exit=2s");
    let write =
        "until [ -e vm/disk.chime-old ]; do kill -0 $! || exit 9; sleep 0.02; done; echo late | tee -a was >> vm/disk";
    expect_error(&world.shell(&format!("{slow} & {write}; wait $!")).report(3), "disk-changed");
    assert_disk_intact(&world);
}

#[test]
#[ignore = "needs e2fsprogs, fdisk and qemu-img"]
fn qcow2_goes_through_qemu_img_and_keeps_its_backing_file() {
    let world = with_disk("gpt");
    script(
        &world,
        "mv vm/disk vm/base; qemu-img create -q -f qcow2 -o cluster_size=128k -b base -F raw 'vm/a,b:c'
        qemu-io -c 'write -P 0 200M 40M' -c 'write -P 7 250M 1M' \"$PWD/vm/a,b:c\"; cp 'vm/a,b:c' vm/twin",
    );
    let without_qemu =
        world.shell(&format!("PATH=/nowhere {} colima compact --confirm --disk vm/twin --json", crate::world::CHIME));
    assert!(expect_error(&without_qemu.report(4), "missing-program").contains("brew install qemu"));

    let report = compact(&world, "vm/a,b:c", 0);
    assert!(report["freedBytes"].as_u64().unwrap() > 39 * MIB, "{report:#}");
    assert_eq!(report["logicalBytes"], LOGICAL_BYTES, "{report:#}");
    let info =
        script(&world, r#"qemu-img compare -q vm/twin "$PWD/vm/a,b:c"; qemu-img info --output=json "$PWD/vm/a,b:c""#);
    let info: Value = serde_json::from_str(&info).unwrap();
    assert_eq!(info["backing-filename"], "base");
    assert_eq!(info["cluster-size"], 131_072);

    script(&world, "qemu-img snapshot -c saved vm/twin");
    assert!(expect_error(&compact(&world, "vm/twin", 3), "unsupported-disk").contains("snapshots"));
    script(
        &world,
        "debugfs -w -R 'feature needs_recovery' 'was?offset=1048576'; qemu-img convert -O qcow2 was crashed",
    );
    expect_error(&compact(&world, "crashed", 3), "unclean-filesystem");
}

#[test]
fn a_journal_that_cannot_be_read_is_kept() {
    let world = World::new();
    for (text, reason) in [("{\"version\": 1, \"pha", "line 1"), ("", "empty"), (r#"{"version": 2}"#, "upgrade chime")]
    {
        world.write(".chime/colima/colima.json", text);
        assert!(expect_error(&world.json("colima recover", 2), "bad-file").contains(reason));
        assert_eq!(world.read(".chime/colima/colima.json"), text);
    }
}

#[test]
#[ignore = "needs e2fsprogs, fdisk and strace"]
fn no_data_is_lost_when_the_file_system_misreports_holes() {
    let world = with_disk("gpt");
    for wrong_result in ["error=ENXIO", "retval=0", "retval=4096", "error=ENXIO:when=2+2"] {
        script(&world, "cp --sparse=never was vm/disk; fallocate -p -o 512K -l 256K vm/disk");
        let line = format!(
            "strace -f -o /dev/null -e trace=lseek -e inject=lseek:{wrong_result} chime colima compact --confirm --disk vm/disk"
        );
        assert!(matches!(world.shell(&line).code, 0 | 3));
        assert_disk_intact(&world);
    }
}

#[test]
fn xfs_and_btrfs_are_recognised_and_an_overlong_file_name_is_refused() {
    let world = World::new();
    let long_name = "n".repeat(250);
    for (name, offset, magic) in [("xfs", 0, "XFSB"), ("btrfs", 0x10040, "_BHRfS_M"), (&long_name, 0, "XFSB")] {
        let mut bytes = vec![0; 4 << 20];
        bytes[offset..offset + magic.len()].copy_from_slice(magic.as_bytes());
        world.write(name, &bytes);
        compact(&world, name, if name == long_name { 3 } else { 0 });
        assert_eq!(fs::read(world.home.join(name)).unwrap(), bytes);
    }
    assert_eq!(world.json("colima recover", 0)["recoveries"], json!([]));
}
