//! Each module may import only those after it.

use std::{fs, path::Path};

const ORDER: &[&str] = &[
    "cli",
    "commands",
    "serve",
    "cycle",
    "mind",
    "jobs",
    "agent",
    "capability",
    "edit",
    "sandbox",
    "snapshot",
    "mcp",
    "web",
    "index",
    "embed",
    "llm",
    "spend",
    "colima",
    "disk",
    "schedule",
    "ledger",
    "handoff",
    "notes",
    "fulltext",
    "doctor",
    "review",
    "risk",
    "health",
    "checks",
    "script",
    "strays",
    "secrets",
    "projects",
    "toolchain",
    "folder",
    "git",
    "config",
    "sys",
    "error",
];
const CAPABILITY_MAY_IMPORT: &[&str] = &["capability", "config", "sys", "error"];

fn sources(path: &Path) -> Vec<String> {
    match path.read_dir() {
        Ok(children) => children.flat_map(|child| sources(&child.unwrap().path())).collect(),
        Err(_) => vec![fs::read_to_string(path).unwrap()],
    }
}

/// The first name of each path that starts at `crate::`, grouped or not.
fn imports(source: &str) -> Vec<String> {
    let name =
        |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect::<String>();
    let mut found = Vec::new();
    for rest in source.split("crate::").skip(1) {
        found.push(name(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => found.push(name(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    found.retain(|name| !name.is_empty());
    found
}

#[test]
fn modules_import_only_later_ones() {
    assert_eq!(imports("use crate::{a::{b, c}, d}; crate::e::f(g, h)"), ["a", "d", "e"]);
    for child in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap() {
        let path = child.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "main" {
            continue;
        }
        let rank = ORDER.iter().position(|name| *name == module).unwrap_or_else(|| panic!("{module} is not in ORDER"));
        let allowed = if module == "capability" { CAPABILITY_MAY_IMPORT } else { &ORDER[rank..] };
        for import in sources(&path).iter().flat_map(|source| imports(source)) {
            assert!(allowed.contains(&import.as_str()), "{module} imports {import}");
        }
    }
}
