//! Times `chime ledger list` beside `sha256sum` on the same files. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod rig;

use std::{fs, io::Result};

use rig::{Bench, CHIME};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const ENTRIES: usize = 10_000;

/// Seals an entry, writes it to the folder, and returns its id. The entry must be plain ASCII.
fn seal(bench: &Bench, folder: &str, mut entry: Value) -> Result<String> {
    let mut canonical = entry.clone();
    canonical.sort_all_objects();
    let hex: String = Sha256::digest(canonical.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    let id = format!("ldg-{}", &hex[..16]);

    entry["id"] = id.as_str().into();
    entry["digest"] = format!("sha256:{hex}").into();
    fs::write(bench.home.join(format!("{folder}/{id}.json")), format!("{entry:#}\n"))?;
    Ok(id)
}

/// Fills a new folder with entries. Half are proposals with a short diff, and half are their reviews.
fn fill(bench: &Bench, folder: &str, entries: usize) -> Result<()> {
    fs::create_dir(bench.home.join(folder))?;
    let created_at = "2026-03-04T05:06:07.089Z";
    for number in 0..entries / 2 {
        let diff = format!(
            "--- a/src/upload.rs\n+++ b/src/upload.rs\n@@ -1 +1 @@\n-const N: u32 = 0;\n+const N: u32 = {number};\n"
        );
        let proposal = json!({
            "kind": "proposal", "schemaVersion": 1, "from": "claude", "to": "codex",
            "title": format!("Raise limit {number}"), "rationale": "The mirror throttles bursts",
            "targetFiles": ["src/upload.rs"], "suggestedDiff": diff, "createdAt": created_at,
        });
        let proposal_id = seal(bench, folder, proposal)?;

        let review = json!({
            "kind": "review", "schemaVersion": 1, "from": "codex", "to": "claude", "target": proposal_id,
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

    let mut paths = Vec::new();
    for file in bench.home.join("small").read_dir()? {
        paths.push(format!("small/{}", file?.file_name().display()));
    }
    let mut sha256sum = vec!["sha256sum"];
    sha256sum.extend(paths.iter().map(String::as_str));

    let list = |folder| [CHIME, "ledger", "list", folder, "--json"];
    let list_as_text = [CHIME, "ledger", "list", "small"];
    let [hashing, json, text, large] =
        bench.medians(21, [&sha256sum, &list("small"), &list_as_text, &list("large")])?;
    println!("{ENTRIES} entries: sha256sum {hashing:.0} ms");
    println!("  list --json {json:.0} ms, {:.2} times as fast", hashing / json);
    println!("  list {text:.0} ms, {:.2} times as fast", hashing / text);
    println!(
        "ten times as many: {large:.0} ms, {:.1} times as long, peak memory {}",
        large / json,
        bench.peak_memory(&list("large"))
    );
    Ok(())
}
