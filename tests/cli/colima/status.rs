//! Tests `chime colima status`, and how the Colima commands find a profile and its disk.

use serde_json::json;

use super::fixtures::{ColimaFixture, JUNK_BYTES, LOGICAL_BYTES, MIB, expect_error};
use crate::world::{CHIME, World, column};

#[test]
fn without_colima_each_command_says_how_to_install_it() {
    let world = World::new();
    for verb in ["status", "preview", "clean", "compact", "compact --confirm"] {
        let report = world.shell(&format!("PATH=/nowhere {CHIME} colima {verb} --json")).report(4);
        assert!(expect_error(&report, "missing-program").contains("brew install colima"));
    }
    assert_eq!(world.shell(&format!("PATH=/nowhere {CHIME} colima recover --json")).report(0)["recoveries"], json!([]));
    assert_eq!(world.home.read_dir().unwrap().count(), 0);
}

#[test]
fn a_stopped_vm_is_measured_and_never_started() {
    let colima = ColimaFixture::stopped("default");
    colima.run_script(
        ".",
        &format!("head -c 2097152 /dev/urandom | dd of='{}' conv=notrunc 2> /dev/null", colima.disk.display()),
    );
    colima.write("vm/quiet", "");
    let before = colima.fingerprint();
    let report = colima.json("colima status", 0);
    assert_eq!(report["state"], "stopped");
    assert_eq!(report["guest"], json!(null));
    assert_eq!(report["recoveryPending"], false);
    assert_eq!(report["disk"]["logicalBytes"], LOGICAL_BYTES);
    assert_eq!(report["disk"]["physicalBytes"], colima.physical_bytes());
    colima.json("colima --fail-above 1M", 1);
    colima.json(&format!("colima status --fail-above {}", colima.physical_bytes()), 0);
    assert_eq!(colima.error_code("colima status --fail-above lots", 2), "usage");
    assert_eq!(colima.json("colima clean", 0)["skipped"], true);
    assert_eq!(colima.chime("colima clean").stdout, "Skipped profile default: the VM is stopped.\n");
    assert_eq!(column(&colima.json("colima compact", 5)["blockers"], "code"), ["vm-not-running"]);
    assert_eq!(colima.fingerprint(), before);
    assert!(expect_error(&colima.compact(3), "vm-not-running").contains("`colima start`"));
    assert!(!colima.home.join(".colima/_lima/colima/ha.pid").exists());
}

#[test]
fn profile_names_are_resolved_as_colima_resolves_them() {
    let colima = ColimaFixture::stopped("work");
    for line in
        ["chime colima --profile work", "chime colima -p colima-work", "COLIMA_PROFILE=work chime colima status"]
    {
        let report = colima.shell(&format!("{line} --json")).report(0);
        assert_eq!(report["profile"], "work");
        assert_eq!(report["disk"]["path"], json!(colima.disk));
    }
    assert!(expect_error(&colima.json("colima status", 4), "no-vm").contains("work"));
    assert!(expect_error(&colima.json("colima clean -p wrok", 2), "unknown-profile").contains("did you mean `work`"));
    for name in ["../work", "-x", "a b"] {
        assert_eq!(colima.error_code(&format!("colima status '--profile={name}'"), 2), "usage");
    }
}

#[test]
fn colima_home_and_lima_home_are_respected() {
    let colima = ColimaFixture::stopped("default");
    colima.run_script(".", "cp -R .colima moved; cp -R .colima/_lima lima; put .lima/colima/diffdisk");
    let status = |variables: &str| colima.shell(&format!("{variables} chime colima status --json")).report(0);
    let disk_in = |home: &str| json!(colima.home.join(home).join("_disks/colima/datadisk"));
    assert_eq!(status("COLIMA_HOME=moved")["disk"]["path"], disk_in("moved/_lima"));
    assert_eq!(status("COLIMA_HOME=/not/there")["disk"]["path"], disk_in(".colima/_lima"));
    let report = status("LIMA_HOME=$HOME/lima");
    assert_eq!(report["disk"]["path"], disk_in("lima"));
    let others = [colima.disk.clone(), colima.home.join(".lima/colima/diffdisk")];
    assert_eq!(column(&report["otherDisks"], "path"), others.each_ref().map(|path| path.to_str().unwrap()));
}

#[test]
fn a_stale_lock_and_a_deleted_vm_are_reported_and_left_alone() {
    let colima = ColimaFixture::stopped("default");
    colima.run_script(".", "ln -s ~/.colima/_lima/colima .colima/_lima/_disks/colima/in_use_by");
    assert!(colima.json("colima status", 0)["notes"][0].as_str().unwrap().contains("limactl disk unlock colima"));
    colima.run_script(".", "rm -r .colima/_lima/colima");
    assert_eq!(colima.json("colima status", 0)["state"], "missing");
    expect_error(&colima.compact(3), "vm-not-running");
    assert_eq!(colima.disk_folder_entries(), ["datadisk", "in_use_by"]);
}

#[test]
fn a_model_may_preview_but_needs_consent_to_clean_or_compact() {
    let colima = ColimaFixture::stopped("default");
    let call =
        |tool: &str, arguments: &str, code| colima.json(&format!("tool call {tool} --arguments '{arguments}'"), code);
    call("colima_preview", r#"{"deep": true}"#, 0);
    call("colima_clean", r#"{"dryRun": true}"#, 0);
    assert!(expect_error(&call("colima_clean", "{}", 5), "needs-consent").contains("prune the dangling images"));
    assert!(expect_error(&call("colima_compact", "{}", 5), "needs-consent").contains("chime colima compact --confirm"));
    call("colima_compact", r#"{"confirm": true}"#, 2);
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn status_queries_only_the_docker_engine_of_the_vm() {
    let colima = ColimaFixture::stopped("work").boot();
    colima.add_junk();
    colima.script("image 8M; image 5M spare:1; docker context create far --docker host=unix://$HOME/far.sock; docker context use far");
    let report = colima
        .shell("DOCKER_HOST=unix://$HOME/far.sock DOCKER_CONTEXT=far chime colima status -p work --json")
        .report(0);
    assert_eq!(column(&report["docker"], "kind"), ["images", "containers", "volumes", "build-cache"]);
    let figure = |pointer: &str| report.pointer(pointer).unwrap().as_u64().unwrap();
    assert_eq!(figure("/docker/0/count"), 3);
    assert_eq!(figure("/docker/1/activeCount"), 1);
    let expected = [
        ("/docker/2/sizeBytes", 9 * MIB, MIB),
        ("/reclaimable/danglingImagesBytes", 8 * MIB, MIB),
        ("/reclaimable/unusedImagesBytes", 5 * MIB, MIB),
        ("/guest/usedBytes", 24 * MIB, 2 * MIB),
        ("/reclaimable/deletedBytes", JUNK_BYTES, JUNK_BYTES / 2),
    ];
    for (pointer, bytes, tolerance) in expected {
        assert!(figure(pointer).abs_diff(bytes) < tolerance, "{pointer}: {report:#}");
    }
    colima.run_script(".", "ln -sf ../vm/old-docker bin/docker");
    assert_eq!(colima.json("colima status -p work", 0)["docker"], report["docker"]);

    colima.set_hook("before ssh*", "echo 'connection refused' >&2; false");
    let report = colima.json("colima status -p work --fail-above 1", 3);
    assert!(expect_error(&report, "program-failed").contains("connection refused"));
    assert!(report["disk"]["physicalBytes"].is_u64());
}
