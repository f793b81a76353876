//! Finds tracked build output and installed dependencies, for the `artifacts` rule.
//!
//! A folder with a common name, such as `dist`, is output only beside the manifest of the toolchain that writes it.

use std::path::Path;

use bstr::{BStr, ByteSlice};

use super::{ProbeInput, Problem};
use crate::{
    error::Result,
    project::{
        files::{self, ProjectFiles},
        git::Repo,
    },
    sys::words::count,
};

/// The endings of hand-written files, which no bundler leaves in its output.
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

const BUNDLE_ENDINGS: &[&str] = &[".js", ".mjs", ".cjs", ".css", ".html", ".map"];

/// Reports each tracked output folder, and each tracked `.pyc` file outside those folders.
pub fn tracked_output(input: &ProbeInput, _repo: &Repo) -> Result<Vec<Problem>> {
    let files = input.files;
    let mut output_dirs: Vec<&BStr> = Vec::new();
    let mut action_files: Vec<String> = Vec::new();
    let mut bytecode_files: Vec<&BStr> = Vec::new();

    let mut previous_dir: &[u8] = b"";
    for file in files.tracked("")? {
        if output_dirs.last().is_some_and(|output_dir| is_inside(file.path, output_dir)) {
            continue;
        }
        let (dir, name) = file.path.rsplit_once_str("/").unwrap_or((b"", file.path));
        // A `node_modules` that is a symbolic link is tracked as a file.
        let link_end = (name == b"node_modules" && !file.is_submodule()).then_some(file.path.len());
        let mut candidates = new_dir_ends(dir, previous_dir).chain(link_end).map(|end| &file.path[..end]);
        let output_dir = candidates.find(|path| is_output(files, &path.to_str_lossy()));
        previous_dir = dir;

        if let Some(path) = output_dir {
            output_dirs.push(path);
        } else if matches!(name, b"action.yml" | b"action.yaml") {
            action_files.push(file.path.to_string());
        } else if name.ends_with(b".pyc") && !files::is_test_data(&file.path.to_str_lossy()) {
            bytecode_files.push(file.path);
        }
    }

    output_dirs.retain(|path| !action_files.iter().any(|action| is_run_by_action(files, action, &path.to_str_lossy())));
    output_dirs.into_iter().chain(bytecode_files).map(|path| describe(input, path)).collect()
}

fn is_inside(path: &[u8], dir: &[u8]) -> bool {
    path.strip_prefix(dir).is_some_and(|rest| rest.starts_with(b"/"))
}

/// Returns the offset in `dir` at which each of its folders ends, skipping the folders that `previous_dir` shares.
///
/// Tracked paths are sorted, so the shared folders have been examined already.
fn new_dir_ends(dir: &[u8], previous_dir: &[u8]) -> impl Iterator<Item = usize> {
    let shared_len = dir.iter().zip(previous_dir).take_while(|(left, right)| left == right).count();
    let previous_ends_there = matches!(previous_dir.get(shared_len), None | Some(b'/'));
    let first_new = if previous_ends_there { shared_len + 1 } else { shared_len.max(1) };
    (first_new..=dir.len()).filter(move |end| matches!(dir.get(*end), None | Some(b'/')))
}

fn describe(input: &ProbeInput, path: &BStr) -> Result<Problem> {
    let title = match input.files.tracked([path.as_bytes(), b"/"].concat())?.count() {
        0 => format!("{path} is tracked, and is generated"),
        file_count => format!("{path}/ is tracked, and is generated ({})", count(file_count, "file")),
    };
    let advice = "Stop tracking it, then commit; the files stay on disk. If people run it straight from the \
                  repository, accept this finding instead.";
    let script = input.script().untrack(path, input.is_edited_after_staging(path)?).ignore([path]);
    Ok(Problem::new(title, advice).with_path(path).with_fix(script))
}

/// Returns whether the folder at `path` is generated, and is neither test data nor vendored on purpose.
fn is_output(files: &ProjectFiles, path: &str) -> bool {
    let (parent, name) = files::split(path);
    let candidate = CandidateDir { files, path, parent, name };
    candidate.is_generated() && !files::is_test_data(parent) && !candidate.is_vendored()
}

/// A tracked folder that may be build output.
struct CandidateDir<'a> {
    files: &'a ProjectFiles<'a>,
    path: &'a str,
    parent: &'a str,
    name: &'a str,
}

impl CandidateDir<'_> {
    fn is_generated(&self) -> bool {
        match self.name {
            "node_modules" | "__pycache__" | ".pytest_cache" | ".mypy_cache" => true,
            "venv" | ".venv" | "env" => self.holds("pyvenv.cfg"),
            "target" => self.is_beside("Cargo.toml") && !self.holds("mod.rs") && !self.holds("Cargo.toml"),
            ".next" | ".nuxt" | ".svelte-kit" => self.is_beside("package.json"),
            "coverage" => self.holds("lcov") || self.holds("clover.xml") || self.holds("coverage-final.json"),
            "dist" => self.is_js_bundle() || self.is_python_dist(),
            "build" => self.is_js_bundle() || self.is_python_build(),
            "out" => self.is_js_bundle(),
            "bundle" => files::split(self.parent).1 == "vendor" && self.holds("ruby/"),
            name => name.ends_with(".egg-info"),
        }
    }

    /// Returns whether the folder is part of third-party code that is meant to be committed. Ruby's `vendor/bundle` is
    /// not, since it holds installed gems.
    fn is_vendored(&self) -> bool {
        self.name != "bundle" && self.parent.split('/').any(|part| matches!(part, ".yarn" | "third_party" | "vendor"))
    }

    fn is_js_bundle(&self) -> bool {
        // An agent's plugin is installed straight from its repository, so its bundle must be tracked.
        if !self.is_beside("package.json") || self.is_beside(".claude-plugin/plugin.json") {
            return false;
        }
        if !self.has_file_ending(BUNDLE_ENDINGS) {
            return false;
        }
        !self.has_file(is_source) || self.has_file_ending(&[".map", ".min.js"])
    }

    fn is_python_dist(&self) -> bool {
        self.is_beside_python_manifest() && self.has_file_ending(&[".whl", ".tar.gz"])
    }

    fn is_python_build(&self) -> bool {
        self.is_beside_python_manifest() && (self.holds("lib/") || self.holds("lib.") || self.holds("bdist."))
    }

    fn is_beside_python_manifest(&self) -> bool {
        self.is_beside("pyproject.toml") || self.is_beside("setup.py")
    }

    fn is_beside(&self, manifest: &str) -> bool {
        let manifest_path = files::join(self.parent, manifest);
        self.files.is_tracked(&manifest_path) || self.files.is_on_disk(&manifest_path)
    }

    /// Returns whether a tracked path inside the folder starts with `prefix`.
    fn holds(&self, prefix: &str) -> bool {
        self.files.tracked(format!("{}/{prefix}", self.path)).is_ok_and(|mut tracked| tracked.next().is_some())
    }

    fn has_file_ending(&self, endings: &[&str]) -> bool {
        self.has_file(|file| endings.iter().any(|ending| file.ends_with(ending)))
    }

    /// Returns whether a tracked file matches. `is_match` gets the path inside the folder, with a leading slash.
    fn has_file(&self, is_match: impl Fn(&str) -> bool) -> bool {
        let Ok(mut tracked) = self.files.tracked(format!("{}/", self.path)) else { return false };
        tracked.any(|file| is_match(&format!("/{}", file.path)))
    }
}

fn is_source(file: &str) -> bool {
    let is_type_declaration = file.ends_with(".d.ts") || file.ends_with(".d.mts");
    let is_bundler_config = ["/webpack.", "/rollup.", "/gulpfile."].iter().any(|name| file.starts_with(name));
    is_bundler_config || (!is_type_declaration && SOURCE_ENDINGS.iter().any(|ending| file.ends_with(ending)))
}

/// Returns whether a GitHub action needs `output_dir`. GitHub runs an action straight from its repository, with no
/// build and no install, so that folder must be tracked.
fn is_run_by_action(files: &ProjectFiles, action_file: &str, output_dir: &str) -> bool {
    let (action_dir, _) = files::split(action_file);
    let (parent, name) = files::split(output_dir);
    if !Path::new(action_dir).starts_with(parent) && !Path::new(parent).starts_with(action_dir) {
        return false;
    }

    let Some(action) = files.read(action_file) else { return false };
    if name == "node_modules" {
        action_dir == parent && action.contains("node") && !action.contains("dist/")
    } else {
        action.contains(&format!("{name}/"))
    }
}
