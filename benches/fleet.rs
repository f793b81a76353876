//! Times chime beside a shell loop over git, on generated repositories. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod repositories;
mod rig;

use std::io::Result;

use repositories::SIZES;
use rig::{Bench, CHIME};

const FLEET: usize = 120;
const LARGE_FLEET: usize = 1200;
/// The baseline: `git status` in every repository of the folder `$0`, eight at a time.
const GIT_LOOP: &str =
    r#"printf '%s\0' "$0"/* | xargs -0 -P8 -I{} git -C {} --no-optional-locks status --porcelain=v2 --branch"#;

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
