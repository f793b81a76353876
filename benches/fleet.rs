//! Times chime beside a shell loop over git, on generated repositories. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod rig;

use std::{fs, io::Result, thread, time::Duration};

use rig::{Bench, CHIME};

const FLEET: usize = 120;
const LARGE_FLEET: usize = 1200;
/// The number of files in each kind of repository. The mean is 833, so 120 repositories hold about 100,000.
const SIZES: [usize; 6] = [60, 150, 300, 600, 1200, 2690];
const FILES_PER_FOLDER: usize = 12;
/// The baseline: `git status` in every repository of the folder `$0`, eight at a time.
const GIT_LOOP: &str =
    r#"printf '%s\0' "$0"/* | xargs -0 -P8 -I{} git -C {} --no-optional-locks status --porcelain=v2 --branch"#;

impl Bench {
    /// Creates a repository with this many source files and 20 commits, for the fleet to clone.
    fn build_origin(&self, files: usize) -> Result<()> {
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
    fn build_fleet(&self, folder: &str, repositories: usize) -> Result<()> {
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

fn main() -> Result<()> {
    let bench = Bench::new()?;
    let [chime, git] = bench.medians(101, [&[CHIME, "--version"], &["git", "--version"]])?;
    println!("--version: chime {chime:.2} ms, git {git:.2} ms, ratio {:.2}", chime / git);

    for files in SIZES {
        bench.build_origin(files)?;
    }
    bench.build_fleet("fleet", FLEET)?;
    let chime_on = |command, folder| [CHIME, command, "--json", "--root", folder];
    let [shell, status, doctor] = bench
        .medians(21, [&["sh", "-c", GIT_LOOP, "fleet"], &chime_on("status", "fleet"), &chime_on("doctor", "fleet")])?;
    println!("{FLEET} repositories: xargs loop {shell:.0} ms");
    println!("  status {status:.0} ms, {:.2} times as fast", shell / status);
    println!("  doctor {doctor:.0} ms, {:.2} times as fast", shell / doctor);

    if std::env::args().any(|word| word == "--quick") {
        return Ok(());
    }
    bench.build_fleet("large", LARGE_FLEET)?;
    println!("{LARGE_FLEET} repositories:");
    for command in ["status", "doctor"] {
        let [small, large] = bench.medians(5, [&chime_on(command, "fleet"), &chime_on(command, "large")])?;
        let peak = bench.peak_memory(&chime_on(command, "large"));
        println!("  {command} {large:.0} ms, {:.1} times as long as {FLEET}, peak memory {peak}", large / small);
    }
    Ok(())
}
