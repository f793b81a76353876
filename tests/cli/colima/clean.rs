//! Tests `chime colima clean`, which prunes and trims without stopping the VM.

use serde_json::{Value, json};

use super::fixtures::{ColimaFixture, JUNK_BYTES, MIB, expect_error};

/// Blanks the figures that depend on the host's disk, because other tests write to it at the same time.
fn without_host_figures(mut report: Value) -> Value {
    report["hostFreeBytes"].take();
    report["disk"]["physicalBytes"].take();
    report["reclaimable"].take();
    report["offline"].take();
    report
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn clean_removes_only_dangling_images_and_cache_and_measures_the_host() {
    let colima = ColimaFixture::running();
    colima.script(
        r"image 1M spare:1; up done -v other:/other; engine stop done
        put build/Dockerfile 'FROM scratch
        COPY blob /'
        head -c 6M /dev/urandom > build/blob
        DOCKER_BUILDKIT=1 vm/old-docker -H unix://$HOME/.colima/default/docker.sock build -q -t built build; engine rmi built",
    );
    let contents = colima.contents();
    let dangling = colima.script("image 4M");
    colima.add_junk();

    let plan = without_host_figures(colima.json("colima preview", 0));
    assert_eq!(plan["removes"]["danglingImages"][0]["id"], dangling.trim());
    assert!(plan["removes"]["buildCacheBytes"].as_u64().unwrap() >= 6 * MIB);
    assert_eq!(without_host_figures(colima.json("colima clean --dry-run", 0)), plan);
    let deep = without_host_figures(colima.json("colima preview --deep", 0));
    assert_eq!(without_host_figures(colima.json("colima compact --dry-run", 0)), deep);
    assert!(!colima.was_called("ssh -- sudo fstrim"));
    assert!(!colima.home.join(".chime").exists());

    let before = colima.physical_bytes();
    let report = colima.json("colima clean", 0);
    assert_eq!(report["removedImages"], plan["removes"]["danglingImages"]);
    assert!(report["removedBuildCacheBytes"].as_u64().unwrap() >= 6 * MIB);
    let freed = report["freedBytes"].as_u64().unwrap();
    assert!(freed > JUNK_BYTES, "{report:#}");
    assert!(freed.abs_diff(before - colima.physical_bytes()) < MIB, "{report:#}");
    colima.assert_clean_with_contents(&contents);
    assert!(!colima.was_called("stop"));
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_trim_that_frees_nothing_or_fails_is_reported() {
    let colima = ColimaFixture::bloated();
    let report = colima.json("colima clean", 0);
    assert_eq!(report["freedBytes"], 0);
    assert!(report["notes"][0].as_str().unwrap().contains("chime colima compact"));
    colima.set_hook("before ssh -- sudo fstrim*", "echo 'the discard operation is not supported' >&2; false");
    let report = colima.json("colima clean", 3);
    assert!(expect_error(&report, "program-failed").contains("not supported"));
    assert_eq!(report["trimmed"], false);
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn other_runtimes_keep_their_images_and_incus_is_not_trimmed() {
    let colima = ColimaFixture::running();
    colima.script("image 1M");
    let contents = colima.contents();
    for (runtime, is_trimmed) in [("incus", false), ("containerd", true), ("docker+k3s", true)] {
        colima.write("vm/runtime", runtime);
        let report = colima.json("colima clean", 0);
        assert_eq!(report["trimmed"], json!(is_trimmed));
        assert_eq!(report["skipped"], json!(!is_trimmed));
        assert_eq!(colima.contents(), contents);
        assert_eq!(colima.was_called("ssh -- sudo fstrim"), is_trimmed);
    }
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_vm_without_a_data_disk_is_trimmed_and_never_stopped() {
    let colima = ColimaFixture::bloated();
    colima.run_script(".colima/_lima", "mv _disks/colima/datadisk colima/diffdisk; ln -s diffdisk colima/disk");
    assert_eq!(colima.json("colima status", 0)["disk"]["kind"], "root");
    assert!(expect_error(&colima.compact(3), "unsupported-disk").contains("only trims"));
    colima.run_script(".", "rm vm/no-discard");
    assert!(colima.json("colima clean", 0)["freedBytes"].as_u64().unwrap() > JUNK_BYTES / 2);
    assert!(!colima.was_called("stop"));
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn images_are_pruned_even_if_docker_cannot_report_its_disk_usage() {
    let colima = ColimaFixture::running();
    colima.script("image 1M; rm -f bin/docker");
    colima.write("bin/docker", "#!/bin/sh\n[ \"$3\" != system ] || { echo 'Error: no such snapshot' >&2; exit 1; }\nexec ~/vm/old-docker \"$@\"\n");
    let run = colima.shell("chmod +x bin/docker; chime colima clean");
    assert_eq!(run.code, 0, "{}", run.snapshot());
    assert!(run.stdout.contains("1 dangling image"), "{}", run.snapshot());
    assert!(run.stderr.contains("no such snapshot"), "{}", run.snapshot());
}
