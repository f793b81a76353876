//! Finds tracked files that do not belong in a repository, for the `litter` and `tracked-ignored` rules.

use std::collections::BTreeMap;

use bstr::{BStr, ByteSlice};

use super::{ProbeInput, Problem, contents::is_own};
use crate::{
    error::Result,
    fleet::stray_files,
    project::{
        files,
        git::{IgnoreRules, Repo},
        toolchain::table::name_matches,
    },
    sys::words::count,
};

/// The names of litter, as they are written in a `.gitignore`. A final slash marks a folder.
#[rustfmt::skip]
const LITTER: &[&str] = &[
    ".DS_Store", "._*", "__MACOSX/", "Thumbs.db", "ehthumbs.db", "desktop.ini", "Desktop.ini", "*.swp", "*.swo", "*~",
    ".#*", "*.orig", "*.rej", "*.bak", "npm-debug.log*", "yarn-error.log", "hs_err_pid*", "nohup.out", "*.stackdump",
    ".idea/", "*.iml", ".vs/", "*.suo", "*.user", "xcuserdata/", ".classpath", ".project", ".settings/", ".metadata/",
    "local.properties", ".ipynb_checkpoints/", ".Rhistory", ".byebug_history",
];
/// The starts of the paths in `.idea` that teams share on purpose.
#[rustfmt::skip]
const SHARED_IDEA_FILES: &[&str] = &[
    "codeStyle", "inspectionProfiles", "runConfigurations", "copyright", "dictionaries", "scopes", "icon", ".gitignore",
    "vcs.xml", "externalDependencies.xml", "fileTemplates", "encodings.xml",
];
/// The files that keep an ignored folder in the repository on purpose.
const FOLDER_KEEPERS: &[&str] = &[".gitkeep", ".keep", ".gitignore", ".empty", ".placeholder"];
/// The most paths that one fix names.
const MAX_PATHS_IN_FIX: usize = 200;

/// The tracked files that one pattern of `LITTER` matches.
#[derive(Default)]
struct Litter<'a> {
    /// The files, and the folders in place of what they hold.
    paths: Vec<&'a BStr>,
    files: Vec<&'a BStr>,
}

/// Reports each kind of litter once, with a fix for all files of that kind.
pub fn tracked_litter(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let mut by_pattern: BTreeMap<&str, Litter> = BTreeMap::new();
    let mut shares_idea_files = false;
    let dir_of = |path: &BStr| path.rfind_byte(b'/').unwrap_or(0);
    for files_in_dir in input.judged_paths(repo)?.chunk_by(|left, right| left[..dir_of(left)] == right[..dir_of(right)])
    {
        let dir = &files_in_dir[0][..dir_of(files_in_dir[0])];
        let folder = litter_folder(dir);
        for &file in files_in_dir {
            let by_name = || litter_file(files::split(&file.to_str_lossy()).1).map(|pattern| (pattern, file.len()));
            let Some((pattern, end)) = folder.or_else(by_name) else { continue };
            let path = &file[..end];
            if pattern == ".idea/" && SHARED_IDEA_FILES.iter().any(|start| file[end + 1..].starts_with_str(start)) {
                shares_idea_files = true;
            } else if is_own(&path[..dir_of(path)]) {
                let litter = by_pattern.entry(pattern).or_default();
                litter.files.push(file);
                if litter.paths.last() != Some(&path) {
                    litter.paths.push(path);
                }
            }
        }
    }

    let mut problems = Vec::new();
    for (pattern, Litter { paths, files }) in by_pattern {
        let others = if paths.len() > 1 { format!(", with {} more like it", paths.len() - 1) } else { String::new() };
        let fix = if pattern == ".idea/" && shares_idea_files {
            input.untrack_all(&files, None)?.map(|script| script.ignore(&files))
        } else {
            input.untrack_all(&paths[..paths.len().min(MAX_PATHS_IN_FIX)], Some(pattern))?
        };
        let title = format!("{} is left by an editor or the system{others}", paths[0]);
        let problem = Problem::new(title, "Stop tracking such files; they stay on disk.");
        problems.push(problem.with_path(paths[0]).with_optional_fix(fix));
    }
    Ok(problems)
}

/// Returns the pattern of the outermost folder of `dir` that is litter, and where that folder's name ends.
fn litter_folder(dir: &[u8]) -> Option<(&'static str, usize)> {
    stray_files::path_prefixes(dir).find_map(|folder| {
        let name = folder.rsplit_str("/").next()?;
        let pattern =
            LITTER.iter().find(|pattern| pattern.strip_suffix('/').is_some_and(|known| known.as_bytes() == name))?;
        Some((*pattern, folder.len()))
    })
}

fn litter_file(name: &str) -> Option<&'static str> {
    // Cargo writes this file into the crates that it vendors.
    LITTER.iter().copied().find(|pattern| name_matches(pattern, name)).filter(|_| name != "Cargo.toml.orig")
}

/// Reports the tracked files that the repository's own ignore files match, once for each outermost ignored path.
pub fn tracked_ignored(input: &ProbeInput, repo: &Repo) -> Result<Vec<Problem>> {
    let prefix = input.files.repo_path("");
    let paths: Vec<&[u8]> =
        repo.index()?.files(b"").filter(|file| !file.is_submodule()).map(|file| file.path.as_bytes()).collect();
    let mut ignored = Vec::new();
    collect_ignored(&IgnoreRules::of_other_tool(repo.root(), ".gitignore"), 0, &paths, &mut ignored);

    let mut problems = Vec::new();
    for (ignored_path, files_in_it) in ignored {
        let Some(path) = ignored_path.strip_prefix(&prefix[..]).map(BStr::new) else { continue };
        let is_keeper = |file: &&BStr| FOLDER_KEEPERS.iter().any(|name| file.ends_with_str(name));
        let in_project = files_in_it.iter().map(|file| BStr::new(&file[prefix.len()..]));
        let strays: Vec<&BStr> = in_project.filter(|file| !is_keeper(file) && is_own(file)).collect();
        if strays.is_empty() {
            continue;
        }
        let is_whole = strays.len() == files_in_it.len();
        let to_untrack = if is_whole { &[path][..] } else { &strays[..strays.len().min(MAX_PATHS_IN_FIX)] };

        let title = if files_in_it[0] == ignored_path {
            format!("{path} is tracked, though .gitignore matches it")
        } else {
            format!("{path}/ is tracked, though .gitignore matches it ({})", count(files_in_it.len(), "file"))
        };
        let advice = "Stop tracking it; it stays on disk. If it belongs in the repository, narrow the pattern instead.";
        problems
            .push(Problem::new(title, advice).with_path(path).with_optional_fix(input.untrack_all(to_untrack, None)?));
    }
    Ok(problems)
}

/// Adds each outermost ignored path among `paths` to `ignored`, with the files at or under it. The paths are sorted,
/// and all start with the `folder_length` bytes of the folder that `rules` are for.
fn collect_ignored<'a, 'p>(
    rules: &IgnoreRules,
    folder_length: usize,
    mut paths: &'a [&'p [u8]],
    ignored: &mut Vec<(&'p [u8], &'a [&'p [u8]])>,
) {
    while let Some(&first) = paths.first() {
        let slash = first[folder_length..].find_byte(b'/').map(|at| folder_length + at);
        let child = &first[..slash.unwrap_or(first.len())];
        let length = match slash {
            Some(slash) => paths.partition_point(|path| path.starts_with(&first[..=slash])),
            None => paths.partition_point(|path| *path == first),
        };
        let (inside, rest) = paths.split_at(length.max(1));
        if rules.ignores_child(child, slash.is_some()) == Some(true) {
            ignored.push((child, inside));
        } else if let Some(slash) = slash {
            collect_ignored(&rules.inside(&first[..=slash]), slash + 1, inside, ignored);
        }
        paths = rest;
    }
}
