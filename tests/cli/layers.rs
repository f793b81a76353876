//! Holds the layout of `src/`: each area may import only the areas below it.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// The areas from the top down.
const AREAS: [&str; 17] = [
    "cli",
    "commands",
    "dashboard",
    "unattended",
    "agent",
    "fleet",
    "search",
    "mcp",
    "llm",
    "workspace",
    "exchange",
    "colima",
    "project",
    "capability",
    "config",
    "sys",
    "error",
];

/// Below `agent`, engines take data in and give data out. Only these files and folders, which check a caller's
/// permissions or render a report, may import `capability`.
const MAY_IMPORT_CAPABILITY: &[&str] = &[
    "fleet/checks/sandboxed.rs",
    "fleet/peers.rs",
    "fleet/rows.rs",
    "fleet/selection.rs",
    "mcp/client/handle",
    "mcp/server",
    "search/web/guard.rs",
    "workspace/command.rs",
    "workspace/diff.rs",
    "workspace/file_edit",
    "workspace/lines.rs",
    "workspace/permissions.rs",
    "workspace/undo.rs",
];

struct SourceFile {
    /// The path from `src/`.
    path: PathBuf,
    text: String,
}

impl SourceFile {
    fn area(&self) -> &str {
        let first = self.path.iter().next().unwrap().to_str().unwrap();
        first.trim_end_matches(".rs")
    }
}

fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(&root).standard_filters(false).build() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            files.push(SourceFile { path: path.strip_prefix(&root).unwrap().to_owned(), text });
        }
    }
    files
}

fn rank(area: &str) -> usize {
    AREAS.iter().position(|known| *known == area).unwrap_or_else(|| panic!("`{area}` is not one of the areas"))
}

fn leading_name(text: &str) -> &str {
    let text = text.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    &text[..end]
}

/// Returns the first name of each path that starts with `crate::`, including those in a `{…}` group.
fn imported_areas(source: &str) -> Vec<&str> {
    let mut areas = Vec::new();
    for path in source.split("crate::").skip(1) {
        areas.push(leading_name(path));
        let mut depth = 0;
        for (offset, character) in path.char_indices() {
            match character {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
            if depth == 1 && matches!(character, '{' | ',') {
                areas.push(leading_name(&path[offset + 1..]));
            }
        }
    }
    areas.retain(|area| !area.is_empty());
    areas
}

#[test]
fn imports_are_found_in_groups_and_in_code() {
    assert_eq!(imported_areas("use crate::{a::{b, c}, d}; crate::e::f(g, h)"), ["a", "d", "e"]);
}

#[test]
fn an_area_imports_only_areas_below_it() {
    for file in source_files().iter().filter(|file| file.area() != "main") {
        let own_rank = rank(file.area());
        for area in imported_areas(&file.text) {
            assert!(rank(area) >= own_rank, "{} imports {area}, which is above it", file.path.display());
        }
    }
}

#[test]
fn no_relative_import_leaves_its_area() {
    for file in source_files() {
        let is_folder_module = file.path.ends_with("mod.rs");
        let depth = file.path.iter().count() - usize::from(is_folder_module);
        let code = file.text.split("#[cfg(test)]").next().unwrap();
        assert!(!code.contains(&"super::".repeat(depth)), "{} must name other areas by `crate::`", file.path.display());
    }
}

#[test]
fn engines_do_not_import_capability() {
    let engine_areas = &AREAS[rank("agent") + 1..rank("capability")];
    for file in source_files().iter().filter(|file| engine_areas.contains(&file.area())) {
        let is_allowed = MAY_IMPORT_CAPABILITY.iter().any(|allowed| file.path.starts_with(allowed));
        let imports_capability = imported_areas(&file.text).contains(&"capability");
        assert!(is_allowed || !imports_capability, "{} imports capability", file.path.display());
    }
}
