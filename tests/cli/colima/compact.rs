//! Tests `chime colima compact` on a running VM.

use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use super::fixtures::{ColimaFixture, JUNK_BYTES, MIB, command_after, expect_error};
use crate::world::column;

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_full_compaction_keeps_every_container_image_and_volume() {
    let colima = ColimaFixture::stopped("work").boot().bloat();
    colima.script(&format!(
        "up web --restart unless-stopped --tmpfs /scratch -v /anonymous -e PASSWORD=hunter2
        engine exec web sh -c 'echo layer > /own; echo kept > /anonymous/file'
        up nap; engine pause nap
        up off --restart always; engine stop off
        engine create --name fresh base:1 sleep 1
        image 1M spare:1
        docker context create far --docker host=unix://$HOME/far.sock; docker context use far
        chmod 640 '{0}'; chown 12:34 '{0}'",
        colima.disk.display()
    ));
    let contents = colima.contents();
    let inode = colima.inode();

    let plan = colima.json("colima compact -p work", 5);
    assert_eq!(plan["blockers"], json!([]));
    assert_eq!(plan["offline"]["restarts"], json!(["db", "nap", "web"]));
    assert_eq!(plan["keeps"]["unusedImages"][0]["tags"], json!(["spare:1"]));
    let warnings = plan["warnings"].to_string();
    assert!(warnings.contains("nap is paused"));
    assert!(warnings.contains("web loses what is in its tmpfs: /scratch"));
    assert!(!colima.home.join(".chime").exists());
    assert!(!colima.was_called("ssh -- sudo fstrim"));

    let refusal = expect_error(&plan, "needs-consent");
    let suggested_command = command_after(&refusal, "| run");
    let report = colima.shell(&format!("{suggested_command} --json")).report(0);
    assert_eq!(report["outcome"], "compacted");
    assert_eq!(report["zeroFilled"], true);
    assert_eq!(report["restartedContainers"], json!(["db", "web", "nap"]));
    assert!(report["physicalBytesBefore"].as_u64().unwrap() > JUNK_BYTES, "{report:#}");
    assert!(colima.physical_bytes() < 60 * MIB, "{report:#}");
    assert!(report["physicalBytesAfter"].as_u64().unwrap().abs_diff(colima.physical_bytes()) < 4 * MIB);
    colima.assert_clean_with_contents(&contents);
    let disk = colima.disk.metadata().unwrap();
    assert_eq!(disk.mode() & 0o7777, 0o640);
    assert_eq!(disk.uid(), 12);
    assert_eq!(disk.gid(), 34);
    assert_ne!(disk.ino(), inode);
    assert_eq!(
        colima.script("engine exec web busybox cat /own; docker context inspect -f '{{.Name}}'"),
        "layer\nfar\n"
    );

    let folder = ".chime/colima-compact/20260304T120000Z";
    assert_eq!(report["manifests"], json!(colima.home.join(folder)));
    let manifest: Value = serde_json::from_str(&colima.read(&format!("{folder}/manifest.json"))).unwrap();
    assert_eq!(column(&manifest["inventory"]["containers"], "name"), ["db", "fresh", "nap", "off", "web"]);
    assert_eq!(colima.shell("grep -r hunter2 .chime").code, 1);

    assert_eq!(colima.compact(0)["outcome"], "trimmed");
    colima.assert_passes_fsck();
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn the_vm_keeps_running_if_a_trim_is_enough_and_tagged_images_are_removed_only_on_request() {
    let colima = ColimaFixture::running();
    colima.script("up brief --rm");
    let contents = colima.contents();
    colima.script("image 1M spare:1; engine tag spare:1 spare:latest");
    colima.add_junk();
    let report = colima.compact(0);
    assert_eq!(report["outcome"], "trimmed");
    assert_eq!(report["downtimeMs"], json!(null));
    assert_eq!(report["removedImages"], json!([]));
    assert!(report["freedBytes"].as_u64().unwrap() > JUNK_BYTES / 2);

    let plan = colima.json("colima compact --unused-images", 5);
    let tool_report = colima.json(r#"tool call colima_compact --arguments '{"unusedImages": true}'"#, 5);
    assert!(expect_error(&tool_report, "needs-consent").contains("delete the images spare:1, spare:latest"));
    assert_eq!(
        colima.json("colima compact --unused-images --confirm", 0)["removedImages"],
        plan["removes"]["unusedImages"]
    );
    colima.assert_clean_with_contents(&contents);
    assert!(!colima.was_called("stop"));
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn free_space_that_is_already_zeros_is_not_filled_even_if_the_trim_fails() {
    let colima = ColimaFixture::running();
    colima.script("head -c 150M /dev/zero > vm/m/zeros; sync -f vm/m; rm vm/m/zeros");
    colima.set_hook("before ssh -- sudo fstrim*", "echo 'not supported' >&2; false");
    let contents = colima.contents();
    let report = colima.compact(0);
    assert_eq!(report["outcome"], "compacted");
    assert_eq!(report["zeroFilled"], false);
    assert!(report["notes"].to_string().contains("not supported"));
    colima.assert_clean_with_contents(&contents);
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_compaction_locks_out_a_second_chime_and_colima_start() {
    let colima = ColimaFixture::bloated();
    let contents = colima.contents();
    colima.set_hook(
        "before stop",
        "rm ~/vm/hook; cd; chime colima clean --json > clean; chime colima status --json > status",
    );
    // strace delays chime at the swap, while the VM is stopped.
    let slow = "strace -o /dev/null -e trace=linkat -e inject=linkat:delay_enter=3s chime colima compact --confirm";
    let start =
        "until grep -qs swapping .chime/colima/colima.json; do kill -0 $! || exit 9; sleep 0.05; done; ! colima start";
    let run = colima.shell(&format!("{slow} & {start} && wait $!"));
    assert_eq!(run.code, 0, "{}", run.snapshot());
    assert!(run.stderr.contains("in use by instance chime-compacts-colima"), "{}", run.snapshot());
    assert!(colima.read("clean").contains("another chime is at work"));
    assert!(colima.read("status").contains("under way"));
    assert!(colima.read("status").contains(r#""recoveryPending": false"#));
    colima.assert_clean_with_contents(&contents);
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn a_disk_that_was_once_completely_full_is_compacted_in_one_run() {
    let colima = ColimaFixture::bloated();
    colima.script("yes > vm/m/junk || sync -f vm/m; rm vm/m/junk");
    assert_eq!(colima.compact(0)["outcome"], "compacted");
    assert!(colima.physical_bytes() < 42 * MIB, "{}", colima.physical_bytes());
}

#[test]
#[ignore = "needs root and the Docker engine of .ci/rig"]
fn containers_that_delete_files_exit_or_use_a_tmpfs_do_not_fail_the_compaction() {
    let colima = ColimaFixture::bloated();
    colima.script(
        "run() { name=$1 script=$2; shift 2; engine run -d --name $name --network none --stop-timeout 0 \"$@\" base:1 sh -c \"$script\"; }
        run tidy 'busybox rm -f /c/*; sleep 9999' --restart always -v cache:/c
        run once 'test -e /pid && exit 1; echo > /pid; sleep 9999'
        engine volume create -o type=tmpfs -o device=tmpfs memory; up uses -v memory:/m
        head -c 30M /dev/zero > vm/m/docker/volumes/cache/_data/file",
    );
    assert!(colima.json("colima compact", 5)["warnings"].to_string().contains("volume memory is a tmpfs"));
    let run = colima.chime("colima compact --confirm");
    assert_eq!(run.code, 0, "{}", run.snapshot());
    assert!(run.stderr.contains("once was restarted, and has exited"), "{}", run.snapshot());
}
