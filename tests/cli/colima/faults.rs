//! Crashes, a full host and a VM that does not come back. The faults come from outside: strace, and the stand-in.

use std::collections::BTreeSet;

use serde_json::json;

use super::rig::{JUNK_BYTES, MIB, Rig, command_after, keep_mounts_private, killed_at_sync, said};

const BOTH_DISKS: [&str; 3] = ["datadisk", "datadisk.chime-old", "in_use_by"];

/// Colima's home is a tmpfs of this size.
fn on_small_host(size: &str) -> Rig {
    let rig = Rig::stopped("default");
    keep_mounts_private(&rig);
    rig.sh(
        ".",
        &format!("mv .colima was; mkdir .colima; mount -t tmpfs -o size={size} tmpfs .colima; cp -a was/. .colima"),
    );
    rig.boot().bloat()
}

#[test]
#[ignore = "needs root and the rig"]
fn a_kill_at_any_step_is_settled_with_nothing_lost() {
    let rig = Rig::bloated();
    let (contents, mut seen) = (rig.contents(), BTreeSet::new());
    for nth in 1.. {
        let run = killed_at_sync(&rig, nth, "colima compact --confirm");
        if run.code != 137 {
            assert_eq!(run.code, 0, "{}", run.snapshot());
            break;
        }
        let phase = rig.journal().map(|journal| journal["phase"].as_str().unwrap().to_owned());
        assert_eq!(rig.json("colima status", 0)["recoveryPending"], phase.is_some());
        if !rig.home.join(".colima/_lima/colima/ha.pid").exists() {
            rig.script(&format!("e2fsck -fn '{}?offset=1048576'", rig.disk.display()));
        }
        let report = rig.json("colima recover", 0);
        assert_eq!(report["recoveries"][0]["phase"], json!(phase), "{nth}");
        rig.assert_settled(&contents);
        seen.extend(
            phase.map(|phase| {
                format!("{phase}{}", if report["recoveries"][0]["swapped"] == true { " copy" } else { "" })
            }),
        );
        // So that each run takes the same steps.
        rig.add_junk();
    }
    let all = ["copying", "filling", "finishing copy", "starting copy", "stopping", "swapping", "swapping copy"];
    assert_eq!(Vec::from_iter(seen), all);
    rig.assert_settled(&contents);
    rig.assert_passes_fsck();
}

#[test]
#[ignore = "needs root and the rig"]
fn the_next_run_waits_for_the_step_that_a_kill_left_running_and_settles_it() {
    let rig = Rig::bloated();
    let contents = rig.contents();
    for (moment, phase) in
        [("before ssh -- sudo dd*", "filling"), ("before stop", "stopping"), ("before start*", "starting")]
    {
        rig.add_junk();
        rig.on(moment, "rm ~/vm/hook; kill -9 $CHIME_PID; sleep 1");
        assert_eq!(rig.shell("chime colima compact --confirm; exit $?").code, 137);
        if phase == "filling" {
            said(&rig.json("colima clean", 3), "recovery-pending");
        }
        assert_eq!(rig.compact(0)["recovery"]["phase"], phase);
        rig.assert_settled(&contents);
        assert!(rig.physical_bytes() < 60 * MIB);
    }
}

#[test]
#[ignore = "needs root and the rig"]
fn ctrl_c_puts_things_back() {
    let rig = Rig::bloated();
    let (contents, inode) = (rig.contents(), rig.inode());
    for moment in ["before ssh -- sudo dd*", "before stop"] {
        rig.on(moment, "kill -INT $CHIME_PID");
        assert!(said(&rig.compact(130), "interrupted").contains("the original disk is in place"));
        rig.assert_settled(&contents);
        assert_eq!(rig.inode(), inode);
    }
    rig.on("before start*", "kill -INT $CHIME_PID");
    assert_eq!(rig.compact(0)["outcome"], "compacted");
}

#[test]
#[ignore = "needs root and the rig"]
fn a_host_without_room_for_the_fill_has_no_downtime() {
    let rig = on_small_host("260M");
    let (contents, before) = (rig.contents(), rig.physical_bytes());
    assert!(said(&rig.compact(3), "no-room").contains("the VM was not stopped: zero-filling"));
    rig.script("head -c $(($(df --output=avail .colima | tail -1) - 16000))K /dev/zero > .colima/hog");
    assert_eq!(rig.json("colima compact", 5)["blockers"][0]["code"], "no-room");
    assert!(said(&rig.compact(3), "no-room").contains("free at least"));
    assert!(!rig.was_called("stop") && rig.physical_bytes() < before + MIB);
    rig.assert_settled(&contents);
}

#[test]
#[ignore = "needs root and the rig"]
fn a_host_that_fills_up_meanwhile_loses_nothing() {
    let rig = on_small_host("500M");
    let (contents, inode) = (rig.contents(), rig.inode());
    let leave =
        |kib: u64| format!("head -c $(($(df --output=avail ~/.colima | tail -1) - {kib}))K /dev/zero > ~/.colima/hog");
    // The reserve is 25 MiB, so the copy gets a part of the way.
    for (moment, kib, step) in
        [("after ssh -- sudo dd*", 30_000, "follows the zero-fill"), ("after stop", 30_000, "the rest of the copy")]
    {
        rig.on(moment, &leave(kib));
        let message = said(&rig.compact(3), "no-room");
        assert!(
            message.contains(step) && message.contains("the original disk is in place, and the VM is running"),
            "{message}"
        );
        rig.assert_settled(&contents);
        rig.sh(".", "rm .colima/hog");
        rig.add_junk();
    }
    rig.on("after stop", &leave(0));
    let message = said(&rig.compact(3), "no-room");
    assert!(message.contains("a safe start") && message.contains("is whole"), "{message}");
    rig.script(&format!("rm vm/hook .colima/hog; {}", command_after(&message, "then run")));
    rig.assert_settled(&contents);
    assert_eq!(rig.inode(), inode);
    rig.assert_passes_fsck();
}

#[test]
#[ignore = "needs root and the rig"]
fn a_vm_that_fails_to_start_keeps_both_disks_until_it_does() {
    let rig = Rig::bloated();
    let contents = rig.contents();
    rig.on("before start*", "echo 'no hypervisor' >&2; false");
    let message = said(&rig.compact(3), "program-failed");
    assert!(message.contains("no hypervisor") && message.contains("datadisk.chime-old"), "{message}");
    rig.script(&format!("cmp '{0}' '{0}.chime-old'", rig.disk.display()));
    said(&rig.json("colima recover", 3), "program-failed");
    assert!(rig.chime("colima status").stdout.contains("chime colima recover"));

    rig.sh(".", "rm vm/hook; : > .colima/_store/colima.json; : > vm/calls");
    let message = said(&rig.json("colima recover", 3), "store-unformatted");
    assert!(!rig.was_called("start"));
    rig.script(&format!("{}; touch vm/no-mount", command_after(&message, "do not start")));
    said(&rig.json("colima recover", 3), "disk-not-mounted");
    assert_eq!(rig.beside_the_disk(), BOTH_DISKS);

    rig.script("colima stop; rm vm/no-mount");
    assert_eq!(rig.json("colima recover", 0)["recoveries"][0]["restartedContainers"], json!(["db"]));
    rig.assert_settled(&contents);
}

#[test]
#[ignore = "needs root and the rig"]
fn a_loss_after_the_start_keeps_the_old_disk_and_the_printed_rollback_restores_all() {
    let rig = Rig::bloated();
    rig.script("up gone; image 1M spare:1; engine volume create loose");
    let contents = rig.contents();
    let losses = [
        ("engine rm gone", "container gone is missing"),
        ("engine rmi spare:1", "image spare:1 is missing"),
        ("engine volume rm loose", "volume loose is missing"),
        ("rm ~/vm/m/docker/volumes/data/_data/a", "volumes take 6.0 MiB, not 9.0 MiB"),
    ];
    for (lose, loss) in losses {
        rig.on("after start*", &format!("rm ~/vm/hook; {lose}"));
        let message = said(&rig.compact(3), "inventory-differs");
        assert!(message.contains(loss), "{message}");
        said(&rig.json("colima recover", 3), "inventory-differs");
        assert!(rig.disk.with_added_extension("chime-old").exists() && rig.script("engine ps -q").is_empty());
        rig.script(command_after(&message, "To go back"));
        assert!(rig.contents() == contents && rig.physical_bytes() > JUNK_BYTES);
    }
    assert!(rig.chime("colima status").stdout.contains("datadisk.chime-aside-4 takes"));
    rig.script(&format!("rm '{}'.chime-aside-[1-4]", rig.disk.display()));
    rig.on("after start*", "engine rm gone");
    let run = rig.shell(command_after(&said(&rig.compact(3), "inventory-differs"), "To give up"));
    assert!(run.code == 1 && run.stdout.contains("container gone is missing"), "{}", run.snapshot());
    assert_eq!(rig.script("engine ps --format '{{.Names}}'"), "db\n");
    rig.assert_settled(&rig.contents());
}

#[test]
#[ignore = "needs root and the rig"]
fn a_vm_that_was_deleted_meanwhile_is_not_made_anew() {
    let rig = Rig::bloated();
    rig.on("before start*", "false");
    rig.compact(3);
    rig.sh(".", "rm -r vm/hook .colima/_lima/colima; : > vm/calls");
    assert!(said(&rig.json("colima recover", 3), "vm-not-running").contains("missing"));
    assert!(!rig.was_called("start") && rig.beside_the_disk() == BOTH_DISKS[..2]);
}

#[test]
#[ignore = "needs root and the rig"]
fn a_container_that_will_not_start_keeps_the_old_disk_and_is_no_reason_to_go_back() {
    let rig = Rig::bloated();
    rig.script("mkdir shared; up bound --mount type=bind,src=$HOME/shared,dst=/shared; rmdir shared");
    let (contents, report) = (rig.contents(), rig.compact(3));
    let message = said(&report, "inventory-differs");
    assert!(message.contains("container bound did not start") && !message.contains("To go back"), "{message}");
    assert!(report["restartedContainers"] == json!(["db"]) && rig.beside_the_disk() == BOTH_DISKS);
    rig.script("mkdir shared; chime colima recover");
    rig.assert_settled(&contents);
}

#[test]
#[ignore = "needs root and the rig"]
fn a_disk_that_is_away_keeps_its_journal_and_a_deleted_journal_leaves_no_lock() {
    let rig = Rig::bloated();
    rig.shell("strace -o /dev/null -e trace=linkat -e inject=linkat:signal=KILL chime colima compact --confirm; true");
    rig.sh(".", "mv .colima/_lima/_disks away");
    let message = said(&rig.json("colima recover", 3), "recovery-pending");
    rig.sh(".", "mv away .colima/_lima/_disks");
    assert!(
        said(&rig.json(&format!("colima compact --confirm --disk '{}'", rig.disk.display()), 3), "disk-in-use")
            .contains("colima recover")
    );
    rig.sh(".", command_after(&message, "gone for good"));
    assert!(rig.chime("colima status").stdout.contains("chime colima recover"));
    rig.script("chime colima recover; colima start");
}

#[test]
#[ignore = "needs root and the rig"]
fn a_guest_that_a_full_host_has_turned_read_only_is_reported() {
    let rig = on_small_host("500M");
    let contents = rig.contents();
    rig.on("before ssh -- sudo dd*", "rm ~/vm/hook; cat /dev/zero > ~/.colima/hog; true");
    let report = rig.compact(3);
    assert!(report["error"]["message"].as_str().unwrap().contains("has 0 B free"), "{report:#}");
    // Whether ext4 gives up depends on which write failed.
    rig.script("rm .colima/hog; colima stop; colima start; chime colima recover || true; engine start db");
    rig.assert_settled(&contents);
    rig.on("before ssh -- sudo findmnt -n -o OPTIONS*", "printf emergency_ro,");
    assert!(said(&rig.json("colima status", 3), "unclean-filesystem").contains("read-only"));
}
