//! Tests each reason for which `chime colima compact` refuses to stop the VM or to copy its disk.

use super::fixtures::{ColimaFixture, expect_error};
use crate::world::column;

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn each_blocker_is_reported_and_the_vm_keeps_running() {
    let colima = ColimaFixture::bloated();
    let contents = colima.contents();
    let inode = colima.inode();
    colima.run_script(
        ".",
        "cp .colima/_store/colima.json store; cp .colima/default/colima.yaml yaml; ln -s .colima/_lima/_disks/colima d",
    );
    let restore_store = "cp store .colima/_store/colima.json";
    let restore_yaml = "cp yaml .colima/default/colima.yaml";
    let cases = [
        ("up brief --rm -v /anonymous", "auto-remove-container", "brief", "engine rm -fv brief"),
        ("echo docker+k3s > vm/runtime", "unsupported-runtime", "k3s", "rm vm/runtime"),
        ("echo containerd > vm/runtime", "unsupported-runtime", "containerd", "rm vm/runtime"),
        ("echo incus > vm/runtime", "unsupported-runtime", "incus", "rm vm/runtime"),
        ("rm .colima/_store/colima.json", "store-unformatted", "may format", restore_store),
        (": > .colima/_store/colima.json", "store-unformatted", "may format", restore_store),
        ("sed -i s/true/false/ .colima/_store/colima.json", "store-unformatted", "may format", restore_store),
        ("sed -i 's/cpu: 2/cpu: 4/' .colima/default/colima.yaml", "config-changed", "was changed", restore_yaml),
        (r"printf 'disk: 200 # more\r\n' > .colima/default/colima.yaml", "config-changed", "was changed", restore_yaml),
        (
            "sed -i s/100/200/ .colima/default/colima.yaml; touch .colima/_lima/colima/colima.yaml",
            "config-changed",
            "larger disk",
            restore_yaml,
        ),
        ("echo Krunkit > vm/driver", "unsupported-runtime", "krunkit", "rm vm/driver"),
        ("rm .colima/default/colima.yaml", "config-changed", "cannot be read", restore_yaml),
        ("put d/datadisk.chime-old", "leftover-file", "chime-old", "rm d/datadisk.chime-old"),
        ("ln d/datadisk twin", "unsupported-disk", "hard links", "rm twin"),
        (
            "mv d/datadisk real; yes shdw | head -c 200M > d/datadisk",
            "unsupported-disk",
            "neither",
            "mv real d/datadisk",
        ),
        ("mv d/datadisk real; ext4 d/datadisk", "disk-not-mounted", "which is not in", "mv real d/datadisk"),
        ("echo Broken > vm/status", "vm-not-running", "broken", "rm vm/status"),
    ];
    for (setup, code, cause, undo) in cases {
        colima.script(setup);
        assert_eq!(column(&colima.json("colima compact", 5)["blockers"], "code"), [code], "{setup}");
        assert!(expect_error(&colima.compact(3), code).contains(cause), "{setup}");
        colima.script(undo);
    }
    // A needless `colima start` rewrites the file like this, and changes nothing.
    colima
        .script(r#"printf '# New\nruntime: "docker"\ncpu: 2\ndisk: 60\nnewer: true\n' > .colima/default/colima.yaml"#);
    assert!(column(&colima.json("colima compact", 5)["blockers"], "code").is_empty());
    assert!(!colima.was_called("stop"));
    assert!(!colima.was_called("ssh -- sudo dd"));
    assert_eq!(colima.inode(), inode);
    colima.assert_clean_with_contents(&contents);
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn an_auto_remove_container_started_during_the_fill_aborts_the_compaction() {
    let colima = ColimaFixture::bloated();
    colima.set_hook("after ssh -- sudo dd*", "rm ~/vm/hook; up late --rm");
    assert!(expect_error(&colima.compact(3), "auto-remove-container").contains("late"));
    assert!(!colima.was_called("stop"));
    assert_eq!(colima.script("engine ps --format '{{.Names}}' | sort"), "db\nlate\n");
    colima.assert_clean_with_contents(&colima.contents());
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_disk_that_is_not_provably_idle_after_the_stop_is_not_copied() {
    let colima = ColimaFixture::bloated();
    let contents = colima.contents();
    let inode = colima.inode();
    let disk = colima.disk.display();
    let cases = [
        // In this case `colima stop` exits with 0 but stops nothing.
        (
            "before stop",
            "echo Broken > ~/vm/status".to_owned(),
            "vm-not-running",
            "broken after `colima stop`",
            "rm vm/status",
        ),
        (
            "after stop",
            format!("sleep 99 < '{disk}' > /dev/null 2>&1 & echo $! > ~/pid"),
            "disk-in-use",
            "open in sleep",
            "kill $(cat pid)",
        ),
        (
            "after stop",
            format!("sleep 99 >> '{disk}' 2>&1 & echo $! > ~/pid"),
            "disk-in-use",
            "open for writing",
            "kill $(cat pid)",
        ),
        (
            "after stop",
            "echo 1 > ~/.colima/_lima/colima/vz.pid".to_owned(),
            "disk-in-use",
            "process 1,",
            "rm .colima/_lima/colima/vz.pid",
        ),
        (
            "after stop",
            format!("ln -s /other \"$(dirname '{disk}')/in_use_by\""),
            "program-failed",
            "locks the disk for /other",
            "rm .colima/_lima/_disks/colima/in_use_by",
        ),
        (
            "after stop",
            format!("debugfs -w -R 'feature needs_recovery' '{disk}?offset=1048576'"),
            "unclean-filesystem",
            "not unmounted cleanly",
            "true",
        ),
    ];
    for (hook_pattern, setup, code, cause, undo) in cases {
        colima.set_hook(hook_pattern, &setup);
        let report = colima.compact(3);
        assert!(expect_error(&report, code).contains(cause), "{report:#}");
        colima.script(&format!("rm vm/hook; {undo}; chime colima recover"));
        colima.assert_clean_with_contents(&contents);
        assert_eq!(colima.inode(), inode);
    }
}

/// A concurrent test's sandbox copies the mounts of the test program. `unshare` simulates that here.
#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn an_unclean_stop_is_detected_while_another_test_has_a_sandbox() {
    let colima = ColimaFixture::bloated();
    colima.script("nsenter -t $PPID -m unshare -m sh -c 'echo $$ > ~/pid; exec sleep 99' > /dev/null 2>&1 &");
    colima.await_text("pid");
    let setup = format!("debugfs -w -R 'feature needs_recovery' '{}?offset=1048576'", colima.disk.display());
    colima.set_hook("after stop", &format!("{setup}; kill $(cat ~/pid)"));
    assert!(expect_error(&colima.compact(3), "unclean-filesystem").contains("not unmounted cleanly"));
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_file_system_with_recorded_errors_is_refused() {
    let colima = ColimaFixture::bloated();
    colima.script(&format!(
        "colima stop; debugfs -w -R 'ssv state 3' '{}?offset=1048576'; colima start; : > vm/calls",
        colima.disk.display()
    ));
    assert!(expect_error(&colima.compact(3), "unclean-filesystem").contains("e2fsck"));
    assert!(!colima.was_called("stop"));
}
