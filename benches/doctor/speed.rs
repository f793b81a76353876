//! Times the doctor with a warm cache, with none, and over the history.

use std::{io::Result, thread, time::Duration};

use super::{Bench, CHIME, Repository};

const FLEET: usize = 120;
const GIT_LOOP: &str =
    r#"printf '%s\0' fleet/* | xargs -0 -P8 -I{} git -C {} --no-optional-locks status --porcelain=v2 --branch"#;
const WITHOUT_CACHE: &str = "rm -rf .chime/cache && exec \"$@\"";

pub fn measure_fleet(bench: &Bench, repositories: &[Repository]) -> Result<()> {
    for number in 0..FLEET {
        let origin = repositories[number % repositories.len()].path.to_string_lossy();
        bench.run(&["git", "clone", "-q", &origin, &format!("fleet/{number}")])?;
    }
    // Git does not trust the times of files as new as its index, and would read them all in every run of the loop.
    thread::sleep(Duration::from_millis(1100));
    bench.run(&["sh", "-c", "for clone in fleet/*; do git -C $clone status; done"])?;

    let doctor = [CHIME, "doctor", "--json", "--root", "fleet"];
    let [shell, warm] = bench.medians(21, [&["sh", "-c", GIT_LOOP], &doctor])?;
    println!("warm: xargs loop {shell:.0} ms, doctor {warm:.0} ms, {:.2} times as long", warm / shell);

    let cold = |flags: &[&'static str]| [&["sh", "-c", WITHOUT_CACHE, "sh"], &doctor[..], flags].concat();
    let ripsecrets = ["sh", "-c", "ripsecrets fleet; [ $? -le 1 ]"];
    let [peer, secrets, all] =
        bench.medians(1, [&ripsecrets, &cold(&["--only", "secrets,credentials"]), &cold(&[])])?;
    println!(
        "cold: ripsecrets {peer:.0} ms, the scan {secrets:.0} ms ({:.2}), every rule {all:.0} ms ({:.2})",
        secrets / peer,
        all / peer
    );
    Ok(())
}

pub fn measure_history(bench: &Bench, repositories: &[Repository]) -> Result<()> {
    let (mut git_total, mut chime_total, mut worst) = (0.0, 0.0, 0.0_f64);
    for repository in repositories.iter().filter(|repository| repository.kind == "well-kept") {
        let path = repository.path.to_string_lossy();
        if bench
            .output_in(&repository.path, &["git", "rev-list", "--all", "--objects", "--missing=print"])?
            .contains("\n?")
        {
            println!("  {}: skipped, because its clone lacks objects", repository.repository);
            continue;
        }
        let git = ["git", "-C", &path, "cat-file", "--batch-all-objects", "--batch"];
        let history = [
            "sh",
            "-c",
            "rm -rf .chime/cache; \"$@\"; [ $? -le 1 ]",
            "sh",
            CHIME,
            "doctor",
            "--history",
            "--json",
            &path,
        ];
        let [git, chime] = bench.medians(1, [&git, &history])?;
        println!(
            "  {}: git {git:.0} ms, --history {chime:.0} ms, {}",
            repository.repository,
            bench.peak_memory(&history)
        );
        (git_total, chime_total, worst) = (git_total + git, chime_total + chime, worst.max(chime / git));
    }
    println!("history: {:.2} times as long as git in all, and {worst:.2} at worst", chime_total / git_total);
    Ok(())
}
