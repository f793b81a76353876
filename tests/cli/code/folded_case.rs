//! A disk that ignores case, as a Mac's does. exFAT stands in for it.

use super::rig::{read, results, shell, tree, turn, write};
use crate::{chat::fake::Fake, colima::keep_mounts_private};

/// The home's `app` is on such a disk until this is dropped.
struct Disk(Fake);

impl Disk {
    fn with(script: &str) -> Self {
        let fake = Fake::playing([]);
        keep_mounts_private(&fake);
        let format = "truncate -s 16M image; mkfs.exfat image > /dev/null; mkdir app";
        fake.sh(".", &format!("{format}; mount -t exfat-fuse -o loop image app > /dev/null 2>&1"));
        let disk = Self(fake);
        disk.0.sh("app", script);
        disk
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.0.shell("umount app");
    }
}

#[test]
#[ignore = "needs root, FUSE and exFAT"]
fn a_change_of_case_is_undone_and_redone() {
    let rename = |from: &str, to: &str| format!("mv {from} aside; mv aside {to}");
    for change in [
        rename("Readme.md", "README.md"),
        rename("Readme.md", "readme.md") + "; echo new > readme.md",
        rename("src", "SRC"),
        rename("src", "Src") + "; echo new > Src/a.txt; echo made > Src/b.txt",
        "rm Readme.md; mkdir README.md; echo made > README.md/inner".to_owned(),
    ] {
        let Disk(fake) = &Disk::with("put Readme.md; put src/a.txt");
        let before = tree(fake);
        turn(fake, "--mode yolo", &[&[shell(&change)]], 0);
        let after = tree(fake);
        assert_ne!(before, after);
        for (command, wanted) in [("undo", &before), ("redo", &after), ("undo", &before)] {
            let run = fake.chime(&format!("-C app {command}"));
            assert_eq!((run.code, run.stderr.as_str(), &tree(fake)), (0, "", wanted), "{command}: {change}");
        }
    }
}

#[test]
#[ignore = "needs root, FUSE and exFAT"]
fn a_credential_is_hidden_in_any_case() {
    let Disk(fake) = &Disk::with("put keys/id_rsa sesame; ln -s app/keys ../.ssh");
    turn(fake, "", &[&[read("KEYS/ID_RSA"), write("Keys/new", "x")]], 5);
    assert!(results(fake).iter().all(|result| result["error"]["message"].as_str().unwrap().contains("hidden")));
}
