//! Times `chime ledger list` beside `sha256sum` on the same files. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod rig;

use std::{fs, io::Result};

use rig::{Bench, CHIME};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const ENTRIES: usize = 10_000;

/// Writes an entry of plain ASCII, and gives its id.
fn seal(bench: &Bench, folder: &str, mut entry: Value) -> Result<String> {
    let mut canonical = entry.clone();
    canonical.sort_all_objects();
    let hex: String = Sha256::digest(canonical.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    let id = format!("ldg-{}", &hex[..16]);
    (entry["id"], entry["digest"]) = (id.as_str().into(), format!("sha256:{hex}").into());
    fs::write(bench.home.join(format!("{folder}/{id}.json")), format!("{entry:#}\n")).map(|()| id)
}

/// Half are proposals with a short diff, and half are their reviews.
fn fill(bench: &Bench, folder: &str, entries: usize) -> Result<()> {
    fs::create_dir(bench.home.join(folder))?;
    let created_at = "2026-03-04T05:06:07.089Z";
    for number in 0..entries / 2 {
        let proposal = json!({
            "kind": "proposal", "schemaVersion": 1, "from": "claude", "to": "codex", "title": format!("Raise limit {number}"),
            "rationale": "The mirror throttles bursts", "targetFiles": ["src/upload.rs"],
            "suggestedDiff": format!("--- a/src/upload.rs\n+++ b/src/upload.rs\n@@ -1 +1 @@\n-const N: u32 = 0;\n+const N: u32 = {number};\n"),
            "createdAt": created_at,
        });
        let review = json!({
            "kind": "review", "schemaVersion": 1, "from": "codex", "to": "claude", "target": seal(bench, folder, proposal)?,
            "verdict": "APPROVED", "findings": ["It is small"], "createdAt": created_at,
        });
        seal(bench, folder, review)?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let bench = Bench::new()?;
    fill(&bench, "small", ENTRIES)?;
    fill(&bench, "large", 10 * ENTRIES)?;
    let names = bench.home.join("small").read_dir()?.map(|file| Ok(format!("small/{}", file?.file_name().display())));
    let names: Vec<String> = names.collect::<Result<_>>()?;
    let hash: Vec<&str> = std::iter::once("sha256sum").chain(names.iter().map(String::as_str)).collect();
    let list = |folder| [CHIME, "ledger", "list", folder, "--json"];
    let [peer, json, text, large] = bench.medians(21, [&hash, &list("small"), &list("small")[..4], &list("large")])?;
    println!("{ENTRIES} entries: sha256sum {peer:.0} ms");
    println!("  list --json {json:.0} ms, {:.2} times as fast", peer / json);
    println!("  list {text:.0} ms, {:.2} times as fast", peer / text);
    println!(
        "ten times as many: {large:.0} ms, {:.1} times as long, peak memory {}",
        large / json,
        bench.peak_memory(&list("large"))
    );
    Ok(())
}
