//! Tests how a compaction survives crashes, a full host disk and a VM that does not restart. The failures are
//! injected from outside chime, by strace, a small tmpfs and the hooks of the fake `colima`.

use std::collections::BTreeSet;

use serde_json::json;

use super::fixtures::{
    ColimaFixture, JUNK_BYTES, MIB, command_after, expect_error, keep_mounts_private, killed_at_sync,
};

const BOTH_DISKS: [&str; 3] = ["datadisk", "datadisk.chime-old", "in_use_by"];

/// Creates a running VM with deleted data on its disk. Colima's home is a tmpfs of the given size.
fn on_small_host(size: &str) -> ColimaFixture {
    let colima = ColimaFixture::stopped("default");
    keep_mounts_private(&colima);
    colima.run_script(
        ".",
        &format!("mv .colima was; mkdir .colima; mount -t tmpfs -o size={size} tmpfs .colima; cp -a was/. .colima"),
    );
    colima.boot().bloat()
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn recover_loses_nothing_after_a_kill_at_any_step() {
    let colima = ColimaFixture::bloated();
    let contents = colima.contents();
    let mut seen_phases = BTreeSet::new();
    for nth in 1.. {
        let run = killed_at_sync(&colima, nth, "colima compact --confirm");
        if run.code != 137 {
            assert_eq!(run.code, 0, "{}", run.snapshot());
            break;
        }
        let phase = colima.journal().map(|journal| journal["phase"].as_str().unwrap().to_owned());
        assert_eq!(colima.json("colima status", 0)["recoveryPending"], phase.is_some());
        if !colima.home.join(".colima/_lima/colima/ha.pid").exists() {
            colima.script(&format!("e2fsck -fn '{}?offset=1048576'", colima.disk.display()));
        }
        let report = colima.json("colima recover", 0);
        assert_eq!(report["recoveries"][0]["phase"], json!(phase), "{nth}");
        colima.assert_clean_with_contents(&contents);
        if let Some(phase) = phase {
            let suffix = if report["recoveries"][0]["swapped"] == true { " copy" } else { "" };
            seen_phases.insert(format!("{phase}{suffix}"));
        }

        // Fresh junk makes the next run take the same steps as this one.
        colima.add_junk();
    }

    let all_phases = ["copying", "filling", "finishing copy", "starting copy", "stopping", "swapping", "swapping copy"];
    assert_eq!(seen_phases, BTreeSet::from(all_phases.map(String::from)));
    colima.assert_clean_with_contents(&contents);
    colima.assert_passes_fsck();
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn the_next_run_waits_for_a_step_that_outlived_a_kill_and_then_recovers() {
    let colima = ColimaFixture::bloated();
    let contents = colima.contents();
    for (hook_pattern, phase) in
        [("before ssh -- sudo dd*", "filling"), ("before stop", "stopping"), ("before start*", "starting")]
    {
        colima.add_junk();
        colima.set_hook(hook_pattern, "rm ~/vm/hook; kill -9 $CHIME_PID; sleep 1");
        assert_eq!(colima.shell("chime colima compact --confirm; exit $?").code, 137);
        if phase == "filling" {
            expect_error(&colima.json("colima clean", 3), "recovery-pending");
        }
        assert_eq!(colima.compact(0)["recovery"]["phase"], phase);
        colima.assert_clean_with_contents(&contents);
        assert!(colima.physical_bytes() < 60 * MIB);
    }
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn ctrl_c_keeps_the_original_disk_unless_the_swap_is_done() {
    let colima = ColimaFixture::bloated();
    let contents = colima.contents();
    let inode = colima.inode();
    for hook_pattern in ["before ssh -- sudo dd*", "before stop"] {
        colima.set_hook(hook_pattern, "kill -INT $CHIME_PID");
        assert!(expect_error(&colima.compact(130), "interrupted").contains("the original disk is in place"));
        colima.assert_clean_with_contents(&contents);
        assert_eq!(colima.inode(), inode);
    }
    colima.set_hook("before start*", "kill -INT $CHIME_PID");
    assert_eq!(colima.compact(0)["outcome"], "compacted");
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn the_vm_is_not_stopped_if_the_host_has_no_room_for_the_zero_fill() {
    let colima = on_small_host("260M");
    let contents = colima.contents();
    let before = colima.physical_bytes();
    assert!(expect_error(&colima.compact(3), "no-room").contains("the VM was not stopped: zero-filling"));
    colima.script("head -c $(($(df --output=avail .colima | tail -1) - 16000))K /dev/zero > .colima/hog");
    assert_eq!(colima.json("colima compact", 5)["blockers"][0]["code"], "no-room");
    assert!(expect_error(&colima.compact(3), "no-room").contains("free at least"));
    assert!(!colima.was_called("stop"));
    assert!(colima.physical_bytes() < before + MIB);
    colima.assert_clean_with_contents(&contents);
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn nothing_is_lost_if_the_host_fills_up_during_a_compaction() {
    let colima = on_small_host("500M");
    let contents = colima.contents();
    let inode = colima.inode();
    let fill_host_leaving =
        |kib: u64| format!("head -c $(($(df --output=avail ~/.colima | tail -1) - {kib}))K /dev/zero > ~/.colima/hog");
    // chime keeps 25 MiB in reserve, so with 30,000 KiB free the copy starts but cannot finish.
    for (hook_pattern, kib, step) in
        [("after ssh -- sudo dd*", 30_000, "follows the zero-fill"), ("after stop", 30_000, "the rest of the copy")]
    {
        colima.set_hook(hook_pattern, &fill_host_leaving(kib));
        let message = expect_error(&colima.compact(3), "no-room");
        assert!(message.contains(step), "{message}");
        assert!(message.contains("the original disk is in place, and the VM is running"), "{message}");
        colima.assert_clean_with_contents(&contents);
        colima.run_script(".", "rm .colima/hog");
        colima.add_junk();
    }
    colima.set_hook("after stop", &fill_host_leaving(0));
    let message = expect_error(&colima.compact(3), "no-room");
    assert!(message.contains("a safe start"), "{message}");
    assert!(message.contains("is whole"), "{message}");
    colima.script(&format!("rm vm/hook .colima/hog; {}", command_after(&message, "then run")));
    colima.assert_clean_with_contents(&contents);
    assert_eq!(colima.inode(), inode);
    colima.assert_passes_fsck();
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn both_disks_are_kept_until_the_vm_starts_again() {
    let colima = ColimaFixture::bloated();
    let contents = colima.contents();
    colima.set_hook("before start*", "echo 'no hypervisor' >&2; false");
    let message = expect_error(&colima.compact(3), "program-failed");
    assert!(message.contains("no hypervisor"), "{message}");
    assert!(message.contains("datadisk.chime-old"), "{message}");
    colima.script(&format!("cmp '{0}' '{0}.chime-old'", colima.disk.display()));
    expect_error(&colima.json("colima recover", 3), "program-failed");
    assert!(colima.chime("colima status").stdout.contains("chime colima recover"));

    colima.run_script(".", "rm vm/hook; : > .colima/_store/colima.json; : > vm/calls");
    let message = expect_error(&colima.json("colima recover", 3), "store-unformatted");
    assert!(!colima.was_called("start"));
    colima.script(&format!("{}; touch vm/no-mount", command_after(&message, "do not start")));
    expect_error(&colima.json("colima recover", 3), "disk-not-mounted");
    assert_eq!(colima.disk_folder_entries(), BOTH_DISKS);

    colima.script("colima stop; rm vm/no-mount");
    assert_eq!(colima.json("colima recover", 0)["recoveries"][0]["restartedContainers"], json!(["db"]));
    colima.assert_clean_with_contents(&contents);
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn data_missing_after_the_restart_keeps_the_old_disk_and_the_printed_rollback_restores_it() {
    let colima = ColimaFixture::bloated();
    colima.script("up gone; image 1M spare:1; engine volume create loose");
    let contents = colima.contents();
    let losses = [
        ("engine rm gone", "container gone is missing"),
        ("engine rmi spare:1", "image spare:1 is missing"),
        ("engine volume rm loose", "volume loose is missing"),
        ("rm ~/vm/m/docker/volumes/data/_data/a", "volumes take 6.0 MiB, not 9.0 MiB"),
    ];
    for (remove, expected) in losses {
        colima.set_hook("after start*", &format!("rm ~/vm/hook; {remove}"));
        let message = expect_error(&colima.compact(3), "inventory-differs");
        assert!(message.contains(expected), "{message}");
        expect_error(&colima.json("colima recover", 3), "inventory-differs");
        assert!(colima.disk.with_added_extension("chime-old").exists());
        assert!(colima.script("engine ps -q").is_empty());
        colima.script(command_after(&message, "To go back"));
        assert_eq!(colima.contents(), contents);
        assert!(colima.physical_bytes() > JUNK_BYTES);
    }
    assert!(colima.chime("colima status").stdout.contains("datadisk.chime-aside-4 takes"));
    colima.script(&format!("rm '{}'.chime-aside-[1-4]", colima.disk.display()));
    colima.set_hook("after start*", "engine rm gone");
    let run = colima.shell(command_after(&expect_error(&colima.compact(3), "inventory-differs"), "To give up"));
    assert_eq!(run.code, 1, "{}", run.snapshot());
    assert!(run.stdout.contains("container gone is missing"), "{}", run.snapshot());
    assert_eq!(colima.script("engine ps --format '{{.Names}}'"), "db\n");
    colima.assert_clean_with_contents(&colima.contents());
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn recover_does_not_recreate_a_deleted_vm() {
    let colima = ColimaFixture::bloated();
    colima.set_hook("before start*", "false");
    colima.compact(3);
    colima.run_script(".", "rm -r vm/hook .colima/_lima/colima; : > vm/calls");
    assert!(expect_error(&colima.json("colima recover", 3), "vm-not-running").contains("missing"));
    assert!(!colima.was_called("start"));
    assert_eq!(colima.disk_folder_entries(), BOTH_DISKS[..2]);
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_container_that_fails_to_start_keeps_the_old_disk_and_suggests_no_rollback() {
    let colima = ColimaFixture::bloated();
    colima.script("mkdir shared; up bound --mount type=bind,src=$HOME/shared,dst=/shared; rmdir shared");
    let contents = colima.contents();
    let report = colima.compact(3);
    let message = expect_error(&report, "inventory-differs");
    assert!(message.contains("container bound did not start"), "{message}");
    assert!(!message.contains("To go back"), "{message}");
    assert_eq!(report["restartedContainers"], json!(["db"]));
    assert_eq!(colima.disk_folder_entries(), BOTH_DISKS);
    colima.script("mkdir shared; chime colima recover");
    colima.assert_clean_with_contents(&contents);
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_missing_disk_keeps_its_journal_and_recover_unlocks_a_disk_whose_journal_was_deleted() {
    let colima = ColimaFixture::bloated();
    colima
        .shell("strace -o /dev/null -e trace=linkat -e inject=linkat:signal=KILL chime colima compact --confirm; true");
    colima.run_script(".", "mv .colima/_lima/_disks away");
    let message = expect_error(&colima.json("colima recover", 3), "recovery-pending");
    colima.run_script(".", "mv away .colima/_lima/_disks");
    let report = colima.json(&format!("colima compact --confirm --disk '{}'", colima.disk.display()), 3);
    assert!(expect_error(&report, "disk-in-use").contains("colima recover"));
    colima.run_script(".", command_after(&message, "gone for good"));
    assert!(colima.chime("colima status").stdout.contains("chime colima recover"));
    colima.script("chime colima recover; colima start");
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_guest_that_became_read_only_on_a_full_host_is_reported() {
    let colima = on_small_host("500M");
    let contents = colima.contents();
    colima.set_hook("before ssh -- sudo dd*", "rm ~/vm/hook; cat /dev/zero > ~/.colima/hog; true");
    let report = colima.compact(3);
    assert!(report["error"]["message"].as_str().unwrap().contains("has 0 B free"), "{report:#}");
    // Whether ext4 turns read-only depends on which write failed, so the test restarts the VM and fakes that state.

    colima.script("rm .colima/hog; colima stop; colima start; chime colima recover || true; engine start db");
    colima.assert_clean_with_contents(&contents);
    colima.set_hook("before ssh -- sudo findmnt -n -o OPTIONS*", "printf emergency_ro,");
    assert!(expect_error(&colima.json("colima status", 3), "unclean-filesystem").contains("read-only"));
}
