//! Measures what the doctor finds in real repositories, and how fast, beside ripsecrets, detect-secrets and git.
//! `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod planted;
#[path = "../rig/mod.rs"]
mod rig;
mod speed;

use std::{
    collections::BTreeSet,
    io::{Error, Result},
    path::{Path, PathBuf},
    process::Stdio,
};

use rig::{Bench, CHIME};
use serde::Deserialize;
use serde_json::Value;

/// One line of `labels.jsonl`.
#[derive(Deserialize)]
struct Repository {
    repository: String,
    commit: String,
    kind: String,
    problems: Vec<Problem>,
    #[serde(skip)]
    path: PathBuf,
}

/// A labelled problem, or one of the doctor's findings.
#[derive(Deserialize)]
struct Problem {
    id: String,
    path: Option<String>,
    severity: Option<String>,
}

#[derive(Clone, Copy, Debug)]
enum Scanner {
    Chime,
    Ripsecrets,
    DetectSecrets,
}

const SCANNERS: [Scanner; 3] = [Scanner::Chime, Scanner::Ripsecrets, Scanner::DetectSecrets];

impl Problem {
    fn is_about_credentials(&self) -> bool {
        self.id == "secrets" || self.id == "credentials"
    }

    /// Returns whether `finding` reports this labelled problem. One finding may stand for several files of its kind.
    fn is_reported_by(&self, finding: &Self) -> bool {
        if self.is_about_credentials() {
            return finding.is_about_credentials() && finding.path == self.path;
        }
        let name = |path: &String| path.trim_end_matches('/').rsplit(['/', '.']).next().map(str::to_owned);
        let is_same_place = match (&self.path, &finding.path) {
            (Some(labelled), Some(found)) => {
                Path::new(found).starts_with(labelled)
                    || Path::new(labelled).starts_with(found)
                    || name(labelled) == name(found)
            }
            _ => true,
        };
        finding.id == self.id && is_same_place
    }
}

impl Bench {
    fn output_in(&self, folder: &Path, words: &[&str]) -> Result<String> {
        let output = self.command(words).current_dir(folder).stdout(Stdio::piped()).output();
        let output = output.map_err(|cause| Error::other(format!("cannot run {}: {cause}", words[0])))?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn findings(&self, folder: &Path) -> Result<Vec<Problem>> {
        let mut report: Value = serde_json::from_str(&self.output_in(folder, &[CHIME, "doctor", "--ci", "--json"])?)?;
        Ok(serde_json::from_value(report["projects"][0]["findings"].take())?)
    }

    /// Returns the files in which a scanner reports anything.
    fn flagged_files(&self, scanner: Scanner, folder: &Path) -> Result<BTreeSet<String>> {
        Ok(match scanner {
            Scanner::Chime => self
                .findings(folder)?
                .into_iter()
                .filter(Problem::is_about_credentials)
                .filter_map(|found| found.path)
                .collect(),
            Scanner::Ripsecrets => {
                let output = self.output_in(folder, &["ripsecrets"])?;
                output.lines().filter_map(|line| Some(line.strip_prefix("./")?.split(':').next()?.to_owned())).collect()
            }
            Scanner::DetectSecrets => {
                // By default it would send what it finds to the issuers, to see whether that works.
                let report: Value =
                    serde_json::from_str(&self.output_in(folder, &["detect-secrets", "scan", "--no-verify"])?)?;
                report["results"].as_object().into_iter().flatten().map(|(path, _)| path.clone()).collect()
            }
        })
    }

    fn measure_findings(&self, repositories: &[Repository]) -> Result<()> {
        let (mut labelled, mut found) = (0, 0);
        for Repository { repository, kind, problems, path, .. } in repositories {
            let findings = self.findings(path)?;
            for costly in
                findings.iter().filter(|finding| kind == "well-kept" && finding.severity.as_deref() != Some("note"))
            {
                println!("  costly in {repository}: {} {}", costly.id, costly.path.as_deref().unwrap_or_default());
            }
            for problem in problems {
                labelled += 1;
                if findings.iter().any(|finding| problem.is_reported_by(finding)) {
                    found += 1;
                } else {
                    println!(
                        "  missed in {repository}: {} {}",
                        problem.id,
                        problem.path.as_deref().unwrap_or_default()
                    );
                }
            }
        }
        println!("{found} of {labelled} labelled problems found");
        Ok(())
    }

    fn measure_scanners(&self, repositories: &[Repository]) -> Result<()> {
        let (folder, planted) = planted::build(self)?;
        for scanner in SCANNERS {
            let found = self.flagged_files(scanner, &folder)?;
            let (mut in_well_kept, mut outside_tests, mut in_amateur) = (0, 0, 0);
            for Repository { kind, problems, path, .. } in repositories {
                let mut flagged = self.flagged_files(scanner, path)?;
                flagged.retain(|file| {
                    !problems
                        .iter()
                        .any(|problem| problem.is_about_credentials() && problem.path.as_ref() == Some(file))
                });
                let is_test = |file: &&String| {
                    ["test", "spec", "fixture", "example", "sample"]
                        .iter()
                        .any(|word| file.to_lowercase().contains(word))
                };
                outside_tests += flagged.len() - flagged.iter().filter(is_test).count();
                *(if kind == "well-kept" { &mut in_well_kept } else { &mut in_amateur }) += flagged.len();
            }
            println!(
                "{scanner:?}: {} of {} planted; other files flagged: {in_well_kept} well-kept, {in_amateur} amateur, {outside_tests} outside tests",
                found.intersection(&planted).count(),
                planted.len()
            );
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let Some(root) = std::env::var_os("REPOSITORIES") else {
        println!("set REPOSITORIES to a folder with a clone, called OWNER+NAME, of each repository in labels.jsonl");
        return Ok(());
    };
    let bench = Bench::new()?;
    let mut repositories = Vec::new();
    for line in include_str!("labels.jsonl").lines() {
        let mut repository: Repository = serde_json::from_str(line)?;
        repository.path = Path::new(&root).join(repository.repository.replace('/', "+")).canonicalize()?;
        let head = bench.output_in(&repository.path, &["git", "rev-parse", "HEAD"])?;
        assert!(head.starts_with(&repository.commit), "{} is not at {}", repository.repository, repository.commit);
        repositories.push(repository);
    }

    let wants = |part: &str| {
        !std::env::args().any(|word| word.starts_with("--only="))
            || std::env::args().any(|word| word == format!("--only={part}"))
    };
    if wants("findings") {
        bench.measure_findings(&repositories)?;
    }
    if wants("scanners") {
        bench.measure_scanners(&repositories)?;
    }
    if wants("speed") {
        speed::measure_fleet(&bench, &repositories)?;
    }
    if wants("history") {
        speed::measure_history(&bench, &repositories)?;
    }
    Ok(())
}
