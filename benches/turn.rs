//! Times one turn with one tool call against an instant server, beside one `curl`. `docs/performance.md` has the
//! method.
#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "a benchmark runs programs and prints")]

mod model;
mod rig;

use rig::{Bench, CHIME};
use serde_json::json;

fn main() -> std::io::Result<()> {
    let bench = Bench::new()?;
    let url = model::start(&bench.home, |_| vec![("projects_list", json!({}))])?;
    let ask = [CHIME, "ask", "list my projects"];
    let [curl, turn] = bench.medians(51, [&["curl", "-s", "-d", "{}", &url], &ask])?;
    println!("curl {curl:.1} ms");
    println!("a turn {turn:.1} ms, {:.1} times as long, peak memory {}", turn / curl, bench.peak_memory(&ask));
    Ok(())
}
