//! Judges `index search` by the queries in `queries.jsonl`. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

use std::{env, error::Error, path::Path, process::Command};

use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Labelled {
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

/// Its home is kept from run to run, as the vectors take minutes.
fn chime(repository: &Path, words: &[&str]) -> Result<Vec<u8>> {
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("relevance");
    let mut command = Command::new(env!("CARGO_BIN_EXE_chime"));
    let output =
        command.env("CHIME_HOME", home).current_dir(repository).args(["--json", "index"]).args(words).output()?;
    assert!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

/// hit@5 and NDCG@10, over the hits as they are listed. A right file counts only the first time.
fn judge(hits: &[Hit], right: &[String]) -> [f64; 2] {
    let ranks = || right.iter().filter_map(|file| hits.iter().position(|hit| hit.path == *file));
    let gain = |rank: usize| (rank as f64 + 2.0).log2().recip();
    [f64::from(ranks().any(|rank| rank < 5)), ranks().map(gain).sum::<f64>() / (0..right.len()).map(gain).sum::<f64>()]
}

fn main() -> Result<()> {
    let Some(folder) = env::var_os("REPOSITORIES") else {
        println!("relevance: SKIPPED; set REPOSITORIES to a folder with ripgrep, hono, httpx and fzf");
        return Ok(());
    };
    let all = include_str!("queries.jsonl")
        .lines()
        .map(serde_json::from_str)
        .collect::<serde_json::Result<Vec<Labelled>>>()?;
    for names in [["ripgrep", "hono"], ["httpx", "fzf"]] {
        names.iter().try_for_each(|name| chime(&Path::new(&folder).join(name), &["build"]).map(drop))?;
        let queries = Vec::from_iter(all.iter().filter(|it| names.contains(&it.repository.as_str())));
        println!("{}, {} queries", names.join(" and "), queries.len());
        for ranking in ["keywords", "vectors", "both"] {
            let (mut hit, mut ndcg) = (0.0, 0.0);
            for Labelled { repository, query, files } in &queries {
                let words = ["search", query, "--limit", "10", "--ranking", ranking];
                let report: Report = serde_json::from_slice(&chime(&Path::new(&folder).join(repository), &words)?)?;
                let [is_hit, gain] = judge(&report.hits, files).map(|score| score / queries.len() as f64);
                (hit, ndcg) = (hit + is_hit, ndcg + gain);
            }
            println!("  {ranking:8}  hit@5 {hit:.2}  NDCG@10 {ndcg:.2}");
        }
    }
    Ok(())
}
