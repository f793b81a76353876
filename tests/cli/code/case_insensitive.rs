//! Tests undo and hidden paths on a case-insensitive file system, such as a Mac's. The tests use exFAT.

use super::fixtures::{read, reports, shell, tree, turn, write};
use crate::{chat::fake::Fake, colima::keep_mounts_private};

/// A test environment whose `app` folder is an exFAT mount. Dropping it unmounts the folder.
struct ExfatProject(Fake);

impl ExfatProject {
    fn new(script: &str) -> Self {
        let fake = Fake::with_script([]);
        keep_mounts_private(&fake);
        let format = "truncate -s 16M image; mkfs.exfat image > /dev/null; mkdir app";
        fake.run_script(".", &format!("{format}; mount -t exfat-fuse -o loop image app > /dev/null 2>&1"));
        let project = Self(fake);
        project.0.run_script("app", script);
        project
    }
}

impl Drop for ExfatProject {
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
        let project = ExfatProject::new("put Readme.md; put src/a.txt");
        let fake = &project.0;
        let before = tree(fake);
        turn(fake, "--mode yolo", &[&[shell(&change)]], 0);
        let after = tree(fake);
        assert_ne!(before, after);
        for (command, expected) in [("undo", &before), ("redo", &after), ("undo", &before)] {
            let run = fake.chime(&format!("-C app {command}"));
            assert_eq!(run.code, 0, "{command}: {change}");
            assert_eq!(run.stderr, "", "{command}: {change}");
            assert_eq!(tree(fake), *expected, "{command}: {change}");
        }
    }
}

#[test]
#[ignore = "needs root, FUSE and exFAT"]
fn a_credential_is_hidden_whatever_the_case_of_its_path() {
    let project = ExfatProject::new("put keys/id_rsa sesame; ln -s app/keys ../.ssh");
    let fake = &project.0;
    turn(fake, "", &[&[read("KEYS/ID_RSA"), write("Keys/new", "x")]], 5);
    assert!(reports(fake).iter().all(|result| result["error"]["message"].as_str().unwrap().contains("hidden")));
}
