//! Scores the results of `index search` for the queries in `queries.jsonl`, or in the file that `QUERIES` names.
//! `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

use std::{collections::BTreeSet, env, error::Error, fs, path::Path, process::Command};

use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A query, and the files that answer it.
#[derive(Deserialize)]
struct LabelledQuery {
    repository: String,
    query: String,
    files: Vec<String>,
}

#[derive(Deserialize)]
struct Report {
    hits: Vec<Hit>,
}

#[derive(Deserialize)]
struct Hit {
    path: String,
}

/// Runs `chime index` in a repository and returns its stdout. The home is kept between runs, because embedding
/// takes minutes.
fn chime_index(repository: &Path, words: &[&str]) -> Result<Vec<u8>> {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("relevance");
    let mut command = Command::new(env!("CARGO_BIN_EXE_chime"));
    let output = command
        .env("CHIME_HOME", home)
        .args(["--json", "index"])
        .args(words)
        .arg("--project")
        .arg(repository)
        .output()?;
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

/// Returns hit@5 and NDCG@10 for the hits in their listed order. A relevant file counts only at its first hit.
fn score(hits: &[Hit], relevant: &[String]) -> (f64, f64) {
    let ranks: Vec<usize> = relevant.iter().filter_map(|file| hits.iter().position(|hit| hit.path == *file)).collect();
    let is_in_top_five = ranks.iter().any(|&rank| rank < 5);

    let gain_at = |rank: usize| (rank as f64 + 2.0).log2().recip();
    let gain: f64 = ranks.into_iter().map(gain_at).sum();
    let ideal_gain: f64 = (0..relevant.len()).map(gain_at).sum();
    (f64::from(is_in_top_five), gain / ideal_gain)
}

fn main() -> Result<()> {
    let Some(folder) = env::var_os("REPOSITORIES") else {
        println!("relevance: SKIPPED; set REPOSITORIES to a folder with ripgrep, hono, httpx and fzf");
        return Ok(());
    };
    let folder = Path::new(&folder);
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/queries.jsonl");
    let lines = fs::read_to_string(env::var_os("QUERIES").unwrap_or(own.into()))?;
    let queries: Vec<LabelledQuery> = lines.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
    let names: BTreeSet<&str> = queries.iter().map(|query| query.repository.as_str()).collect();
    for name in &names {
        chime_index(&folder.join(name), &["build"])?;
    }
    println!("{} repositories, {} queries", names.len(), queries.len());

    for ranking in ["keywords", "vectors", "both"] {
        let mut mean_hit = 0.0;
        let mut mean_ndcg = 0.0;
        for LabelledQuery { repository, query, files } in &queries {
            let words = ["search", query, "--limit", "10", "--ranking", ranking];
            let report: Report = serde_json::from_slice(&chime_index(&folder.join(repository), &words)?)?;
            let (hit, ndcg) = score(&report.hits, files);
            mean_hit += hit / queries.len() as f64;
            mean_ndcg += ndcg / queries.len() as f64;
        }
        println!("  {ranking:8}  hit@5 {mean_hit:.2}  NDCG@10 {mean_ndcg:.3}");
    }
    Ok(())
}
