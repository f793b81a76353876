//! `artifacts`: tracked build output, which is a folder beside the manifest of the toolchain that writes it.

use bstr::{BStr, ByteSlice};

use super::ProbeInput;
use crate::{
    error::Result,
    fleet::doctor::{Finding, FindingId},
    project::files::{self, ProjectFiles},
    sys::words::count,
};

/// Files that a person writes, and that no bundler leaves in its output.
const SOURCE_ENDINGS: &[&str] = &[
    ".ts",
    ".tsx",
    ".mts",
    ".jsx",
    ".vue",
    ".scss",
    ".sh",
    ".py",
    ".go",
    ".rs",
    ".rb",
    ".ps1",
    ".plist",
    ".icns",
    ".nsh",
    ".yml",
    ".yaml",
    ".toml",
    ".md",
    ".service",
    "Dockerfile",
    "Makefile",
    ".config.js",
    ".conf.js",
    "/build.js",
    "/build.mjs",
];

pub fn find(subject: &ProbeInput) -> Result<Vec<Finding>> {
    let folder = subject.folder;
    let (mut output, mut actions, mut bytecode): (Vec<&BStr>, Vec<String>, Vec<&BStr>) = Default::default();
    let mut last_dir: &[u8] = b"";
    for file in folder.tracked("")? {
        let (dir, name) = file.path.rsplit_once_str("/").unwrap_or((b"", file.path));
        if output
            .last()
            .is_some_and(|found| file.path.strip_prefix(found.as_bytes()).is_some_and(|rest| rest.starts_with(b"/")))
        {
            continue;
        }
        // Paths are sorted, so only the folders that the last path lacked are new.
        let known = dir.iter().zip(last_dir).take_while(|(a, b)| a == b).count();
        let is_new = |end: &usize| *end > known || (*end == known && !matches!(last_dir.get(known), None | Some(b'/')));
        let ends = (known..=dir.len()).filter(|end| *end > 0 && file.path[*end] == b'/').filter(is_new);
        let link = (name == b"node_modules" && !file.is_submodule()).then_some(file.path.len());
        let found = ends.chain(link).map(|end| &file.path[..end]).find(|path| is_output(folder, &path.to_str_lossy()));
        last_dir = dir;
        match found {
            Some(path) => output.push(path),
            None if matches!(name, b"action.yml" | b"action.yaml") => actions.push(file.path.to_string()),
            None if name.ends_with(b".pyc") && !files::is_test_data(&file.path.to_str_lossy()) => {
                bytecode.push(file.path)
            }
            None => {}
        }
    }
    output.retain(|path| !actions.iter().any(|action| is_run_by(folder, action, &path.to_str_lossy())));
    output.into_iter().chain(bytecode).map(|path| finding(subject, path)).collect()
}

fn finding(subject: &ProbeInput, path: &BStr) -> Result<Finding> {
    let title = match subject.folder.tracked([path.as_bytes(), b"/"].concat())?.count() {
        0 => format!("{path} is tracked, and is generated"),
        files => format!("{path}/ is tracked, and is generated ({})", count(files, "file")),
    };
    let advice = "Stop tracking it, then commit; the files stay on disk. If people run it straight from the \
                  repository, accept this finding instead.";
    Ok(Finding::new(FindingId::Artifacts, title, advice)
        .at(path)
        .fixed_by(subject.script().untrack(path, subject.is_restaged(path)?).ignore([path])))
}

fn is_output(folder: &ProjectFiles, path: &str) -> bool {
    let (dir, name) = files::split(path);
    let beside = |manifest: &str| {
        folder.is_tracked(files::join(dir, manifest)) || folder.is_on_disk(&files::join(dir, manifest))
    };
    let holds = |start: &str| folder.tracked(format!("{path}/{start}")).is_ok_and(|mut files| files.next().is_some());
    let any_file = |is_telling: &dyn Fn(&str) -> bool| {
        folder
            .tracked(format!("{path}/"))
            .is_ok_and(|mut files| files.any(|file| is_telling(&format!("/{}", file.path))))
    };
    let is_python = || beside("pyproject.toml") || beside("setup.py");
    let is_bundle = || {
        beside("package.json")
            // An agent's plugin is installed straight from its repository.
            && !beside(".claude-plugin/plugin.json")
            && any_file(&|file| {
                [".js", ".mjs", ".cjs", ".css", ".html", ".map"].iter().any(|ending| file.ends_with(ending))
            })
            && (!any_file(&is_source) || any_file(&|file| file.ends_with(".map") || file.ends_with(".min.js")))
    };
    let is_generated = match name {
        "node_modules" | "__pycache__" | ".pytest_cache" | ".mypy_cache" => true,
        "venv" | ".venv" | "env" => holds("pyvenv.cfg"),
        "target" => beside("Cargo.toml") && !holds("mod.rs") && !holds("Cargo.toml"),
        ".next" | ".nuxt" | ".svelte-kit" => beside("package.json"),
        "coverage" => holds("lcov") || holds("clover.xml") || holds("coverage-final.json"),
        "dist" => is_bundle() || (is_python() && any_file(&|file| file.ends_with(".whl") || file.ends_with(".tar.gz"))),
        "build" => is_bundle() || (is_python() && (holds("lib/") || holds("lib.") || holds("bdist."))),
        "out" => is_bundle(),
        "bundle" => files::split(dir).1 == "vendor" && holds("ruby/"),
        _ => name.ends_with(".egg-info"),
    };
    let is_vendored =
        || dir.split('/').any(|part| matches!(part, ".yarn" | "third_party" | "vendor")) && name != "bundle";
    is_generated && !files::is_test_data(dir) && !is_vendored()
}

fn is_source(file: &str) -> bool {
    let is_declaration = file.ends_with(".d.ts") || file.ends_with(".d.mts");
    let is_bundler_config = ["/webpack.", "/rollup.", "/gulpfile."].iter().any(|name| file.starts_with(name));
    is_bundler_config || (!is_declaration && SOURCE_ENDINGS.iter().any(|ending| file.ends_with(ending)))
}

/// GitHub runs an action straight from its repository, with no build and no install.
fn is_run_by(folder: &ProjectFiles, action: &str, output: &str) -> bool {
    let ((action_dir, _), (dir, name)) = (files::split(action), files::split(output));
    let is_related = [(action_dir, dir), (dir, action_dir)]
        .iter()
        .any(|(inner, outer)| std::path::Path::new(inner).starts_with(outer));
    let needs_it = |text: String| match name {
        "node_modules" => action_dir == dir && text.contains("node") && !text.contains("dist/"),
        _ => text.contains(&format!("{name}/")),
    };
    is_related && folder.read(action).is_some_and(needs_it)
}
