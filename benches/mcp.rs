//! Times one call and many calls over MCP, beside the command itself. `docs/performance.md` has the method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod rig;

use rig::{Bench, CHIME};
use serde_json::json;

fn main() -> std::io::Result<()> {
    let bench = Bench::new()?;
    bench.run(&[CHIME, "mcp", "add", "me", "--", CHIME, "mcp", "serve"])?;
    for count in [1000, 10_000] {
        let calls = json!(vec![json!({"tool": "projects_list"}); count]);
        std::fs::write(bench.home.join(count.to_string()), calls.to_string())?;
    }

    let batch = |file| [CHIME, "mcp", "batch", "me", file];
    let single_call = [CHIME, "mcp", "call", "me", "projects_list"];
    let [direct, single, thousand, ten_thousand] =
        bench.medians(11, [&[CHIME, "projects"], &single_call, &batch("1000"), &batch("10000")])?;
    println!("the command {direct:.1} ms, through a new server {single:.1} ms");
    println!(
        "1,000 calls {thousand:.0} ms, 10,000 calls {ten_thousand:.0} ms, peak memory {}",
        bench.peak_memory(&batch("10000"))
    );
    Ok(())
}
