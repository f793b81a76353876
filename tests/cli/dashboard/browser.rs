//! Fills a home with real work whose every text is hostile, and has `tests/browser/dashboard.cjs` drive Chromium on it.

use serde_json::json;

use crate::{
    chat::fake::{Fake, say},
    mcp::fixtures::add_stub,
    unattended::fixtures::*,
    world::SeededRng,
};

const HOSTILE: &str = r#"<img src=x onerror=alert(1)>"></pre></svg><script>alert(2)</script>{{7*7}}"#;
const LETTERS: &[u8] = b"abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ0123456789";
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn full_home(token: &str) -> Fake {
    let fake = project_with_gate(&format!("start; save '{HOSTILE} {token}'; git branch '<b>x</b>'"), json!(["true"]));
    fake.run_script(
        "lib",
        "healthy; put '<i>.log'; git add -f .; save; put new.txt; put Cargo.toml; put target/CACHEDIR.TAG",
    );
    fake.register(json!([{"name": "app", "path": "app", "check": ["true"]}, {"name": "lib", "path": "lib"}]));
    fake.shell("CHIME_NOW=2026-03-02T12:00:00Z chime doctor --all --record");
    add_stub(&fake);
    for line in ["mcp tools stub", "ontology", "trust set T2"] {
        fake.json(line, 0);
    }

    for name in ["one", "two", "three", "four", "five"] {
        let task = format!("Write {name} {HOSTILE}");
        let change = format!("printf '%s\\n' 'fn main() {{}}' '// {HOSTILE}' > {name}.rs");
        script_subagent(&fake, &format!("Write {name}"), &[&[shell(&change)]], &format!("{HOSTILE} {token}"));
        fake.lane(WITNESS, [say(&format!("{HOSTILE}\nVERDICT: APPROVE"))]);
        fake.json(&format!("run '{task}' --project app --max-cost off"), 0);
    }
    fake.json("review apply P5", 0);
    fake.with_fallback(|_| say(HOSTILE));
    fake.chime(&format!("run 'Park this {HOSTILE}' --project app --max-cost off"));
    fake.chime(&format!("-C app agents run scout '{HOSTILE}' --max-cost off"));
    for name in ["first", "second"] {
        fake.json(&format!("mutations propose 'The {name} {HOSTILE}' --research --reason '{HOSTILE}'"), 0);
    }
    fake
}

#[test]
#[ignore = "needs bubblewrap, Chromium and .ci/browser"]
fn every_view_and_action_works_in_chromium() {
    let mut rng = SeededRng(24);
    let token = format!("ghp_{}", (0..36).map(|_| rng.pick(LETTERS) as char).collect::<String>());
    let fake = full_home(&token);
    let mut node = fake.command(&format!("{ROOT}/target/node22/bin/node"));
    node.arg(format!("{ROOT}/tests/browser/dashboard.cjs"))
        .env("NODE_PATH", format!("{ROOT}/target/browser/node_modules"));
    node.env("HOSTILE", HOSTILE)
        .env("HIDDEN", token)
        .envs(std::env::var("SCREENSHOTS").map(|folder| ("SCREENSHOTS", folder)));
    let run = fake.run(&mut node);
    assert!(run.code == 0, "{}{}", run.stdout, run.stderr);
}
