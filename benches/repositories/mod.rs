//! Generates the repositories of a fleet.

use std::{fs, io::Result, thread, time::Duration};

use crate::rig::Bench;

/// The number of files in each kind of repository. The mean is 833, so 120 repositories hold about 100,000.
pub const SIZES: [usize; 6] = [60, 150, 300, 600, 1200, 2690];
const FILES_PER_FOLDER: usize = 12;

impl Bench {
    /// Creates a repository with this many source files and 20 commits, for the fleet to clone.
    pub fn build_origin(&self, files: usize) -> Result<()> {
        let name = format!("origins/{files}");
        let root = self.home.join(&name);
        for number in 0..files {
            let folder = number / FILES_PER_FOLDER;
            let dir = root.join(format!("src/area{}/part{folder}", folder / FILES_PER_FOLDER));
            fs::create_dir_all(&dir)?;
            fs::write(dir.join(format!("module_{number}.js")), format!("export const value = {number};\n"))?;
        }
        let manifest = r#"{"version": "1.0.0", "scripts": {"lint": "eslint ."}, "dependencies": {"left": "1"}}"#;
        for (file, text) in [
            ("package.json", manifest),
            ("package-lock.json", "{}"),
            (".gitignore", "node_modules\n*.log\n"),
            ("README.md", "# Bench\n"),
            ("LICENSE", "MIT\n"),
        ] {
            fs::write(root.join(file), text)?;
        }

        let commit = "git -c user.name=Bench -c user.email=bench@example.com commit -q --allow-empty -m";
        let script = format!(
            "cd {name} && git init -qb main && git add . && for n in $(seq 20); do {commit} $n; done && git gc -q"
        );
        self.run(&["sh", "-c", &script])?;
        Ok(())
    }

    /// Fills a folder with clones, each with an ignored folder. Every tenth clone has a changed file and a new one.
    pub fn build_fleet(&self, folder: &str, repositories: usize) -> Result<()> {
        let name = |number: usize| format!("{folder}/repo{number:04}");
        for number in 0..repositories {
            // The shift spreads the dirty clones over every size.
            let origin = format!("origins/{}", SIZES[(number + number / 30) % SIZES.len()]);
            self.run(&["git", "clone", "-q", &origin, &name(number)])?;
            let root = self.home.join(name(number));
            fs::create_dir_all(root.join("node_modules/left"))?;
            if number % 10 == 0 {
                fs::write(root.join("README.md"), "# Changed\n")?;
                fs::write(root.join("notes.txt"), "new\n")?;
            }
        }

        // Git does not trust the times of files as new as its index, and would read them all in every run of the loop.
        thread::sleep(Duration::from_millis(1100));
        for number in 0..repositories {
            self.run(&["git", "-C", &name(number), "status", "--short"])?;
        }
        Ok(())
    }
}
