//! Finds the files that define what a project's gate does, as opposed to the files that the gate checks.

use std::{
    collections::{BTreeMap, BTreeSet},
    os::unix::fs::PermissionsExt,
    path::{Component, Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;
use serde::Deserialize;

use super::{command_line::CommandLine, recipes};
use crate::sys::text;

/// The longest chain of calls that is followed.
const MAX_DEPTH: usize = 8;
const MAX_SCRIPT_BYTES: u64 = 1 << 20;
const MAKEFILES: &[&str] = &["GNUmakefile", "makefile", "Makefile"];
const JUSTFILES: &[&str] = &["justfile", "Justfile", ".justfile"];
const NODE_RUNNERS: &[&str] = &["npm", "pnpm", "yarn", "bun"];
/// The names of the files that configure each program, in any folder.
const CONFIG_FILES: &[(&[&str], &[&str])] = &[
    (&["make", "gmake"], MAKEFILES),
    (&["just"], JUSTFILES),
    (NODE_RUNNERS, &[".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", ".pnpmfile.cjs", "pnpm-workspace.yaml"]),
    (&["cargo"], &[".cargo/config", ".cargo/config.toml", "rust-toolchain", "rust-toolchain.toml"]),
    (&["tox"], &["tox.ini", "tox.toml"]),
    (&["nox"], &["noxfile.py"]),
    (&["rake"], &["Rakefile", "rakefile"]),
    (&["task"], &["Taskfile.yml", "Taskfile.yaml"]),
];

/// A pattern for a folder that a shell expansion names, such as `"$(dirname "$0")"/` or `${ROOT}/`.
static VARIABLE_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:\$\([^()\n]*\)|\$\{[^{}\n]*\}|\$\w+)"?/"#).expect("a test uses it"));
/// The path component that replaces a match of `VARIABLE_FOLDER`.
const UNKNOWN_FOLDER: &str = "somewhere?";

/// The set of files that define a gate.
#[derive(Default)]
pub struct GateDefinition {
    root: PathBuf,
    /// The scripts that the gate runs, relative to the root.
    scripts: BTreeSet<PathBuf>,
    /// The script that the gate's command names directly.
    pub entry_script: Option<PathBuf>,
    /// The names of the configuration files of the programs that the gate runs.
    config_names: BTreeSet<&'static str>,
    /// The paths that do not exist, but where a new file would shadow a make target or a Python module.
    missing: BTreeSet<PathBuf>,
    /// The path suffixes of scripts whose folder is named by a variable.
    script_suffixes: BTreeSet<PathBuf>,
    uses_package_scripts: bool,
    /// The file and name of each package script or recipe that has been followed.
    followed: BTreeSet<(PathBuf, String)>,
}

/// The program that runs a script.
#[derive(Clone, Copy)]
enum Runner {
    Shell,
    Interpreter,
    /// The program that the script's `#!` line names, or the shell if it has none.
    Shebang,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    scripts: BTreeMap<String, String>,
}

impl GateDefinition {
    /// Finds the files that define `command`, which runs in `dir` inside `root`. Follows calls from script to script as
    /// far as their text shows them.
    pub fn of(command: &[String], dir: &Path, root: &Path) -> Self {
        let mut definition = Self { root: root.to_owned(), ..Self::default() };
        let words: Vec<&str> = command.iter().map(String::as_str).collect();
        definition.follow_command(&words, dir, 0);
        definition
    }

    /// Adds the files that define another command, such as the one that sets up a clone.
    pub fn add(&mut self, command: &[String], dir: &Path) {
        let words: Vec<&str> = command.iter().map(String::as_str).collect();
        // Only a command at depth 0 is the gate's own.
        self.follow_command(&words, dir, 1);
    }

    /// Returns whether changing `file`, which is relative to the root, could change what the gate does.
    pub fn includes(&self, file: &Path) -> bool {
        file.iter().any(|name| name.as_encoded_bytes().to_ascii_lowercase().starts_with(b".chime"))
            || self.scripts.iter().any(|script| script.starts_with(file))
            || self.missing.iter().any(|name| file.starts_with(name))
            || self.script_suffixes.iter().any(|suffix| file.ends_with(suffix))
            || self.config_names.iter().any(|name| file.ends_with(name))
            || (self.config_names.contains("Makefile") && file.extension().is_some_and(|extension| extension == "mk"))
    }

    /// Returns whether `file` is a `package.json` whose `scripts` define the gate. Its other keys do not, and a task
    /// may need to change them.
    pub fn includes_scripts_of(&self, file: &Path) -> bool {
        self.uses_package_scripts && file.ends_with("package.json")
    }

    /// Records the files that one command runs or is configured by. `depth` counts the calls that led to it.
    fn follow_command(&mut self, words: &[&str], dir: &Path, depth: usize) {
        if depth >= MAX_DEPTH {
            return;
        }
        let Some(command) = CommandLine::parse(words) else { return };

        for (programs, names) in CONFIG_FILES {
            if programs.contains(&command.program) {
                self.config_names.extend(*names);
            }
        }
        // Inside a script, a path that is not a program comes from quoted code or a list, which only looks like a
        // command.
        if command.path.contains('/') && (depth == 0 || self.may_be_program(&dir.join(command.path))) {
            self.follow_script(&dir.join(command.path), Runner::Shebang, dir, depth);
        }

        if let Some(code) = command.inline_shell_code() {
            self.follow_shell_code(&code, dir, depth + 1);
        } else if command.is_shell() || command.is_interpreter() {
            self.follow_interpreter(&command, dir, depth);
        } else if matches!(command.program, "make" | "gmake" | "just") {
            self.follow_make(&command, dir, depth);
        } else if NODE_RUNNERS.contains(&command.program) {
            self.follow_package_scripts(&command, dir, depth);
        }
    }

    /// Follows the script or Python module that a shell or an interpreter is told to run.
    fn follow_interpreter(&mut self, command: &CommandLine, dir: &Path, depth: usize) {
        if let Some(module) = command.value_of(&["-m"]) {
            self.add_python_module(&dir.join(module.replace('.', "/")));
        }
        if let Some(script) = command.script() {
            let runner = if command.is_shell() { Runner::Shell } else { Runner::Interpreter };
            self.follow_script(&dir.join(script), runner, dir, depth);
        }
    }

    /// Follows a call of `make` or `just` into its file of recipes.
    fn follow_make(&mut self, command: &CommandLine, dir: &Path, depth: usize) {
        let dir = dir.join(command.value_of(&["-C", "--directory"]).unwrap_or_default());
        let named_file = command.value_of(&["-f", "--file", "--justfile"]).map(|file| dir.join(file));
        self.scripts.extend(named_file.as_ref().and_then(|file| self.relative_to_root(file)));

        let default_names = if command.program == "just" { JUSTFILES } else { MAKEFILES };
        let file = named_file.or_else(|| default_names.iter().map(|name| dir.join(name)).find(|file| file.is_file()));
        if let Some(file) = file {
            self.follow_recipes(&file, command.operands().collect(), &dir, depth);
        }
    }

    /// Follows the scripts of `package.json` that a command names, with their `pre` and `post` scripts.
    fn follow_package_scripts(&mut self, command: &CommandLine, dir: &Path, depth: usize) {
        self.uses_package_scripts = true;
        let manifest_path = dir.join("package.json");
        let manifest = self.read(&manifest_path).and_then(|text| serde_json::from_str(&text).ok());
        let Manifest { scripts } = manifest.unwrap_or_default();
        for name in command.operands().flat_map(|name| ["pre", "", "post"].map(|stage| format!("{stage}{name}"))) {
            if let Some(body) = scripts.get(&name)
                && self.followed.insert((manifest_path.clone(), name))
            {
                self.follow_shell_code(body, dir, depth + 1);
            }
        }
    }

    /// Returns whether the file could be run. Its mode alone does not decide, since the gate or `setup` may `chmod` it
    /// first.
    fn may_be_program(&self, path: &Path) -> bool {
        path.metadata().ok().is_none_or(|metadata| metadata.permissions().mode() & 0o111 != 0)
            || path.extension().is_some_and(|extension| extension == "sh")
            || self.read(path).is_some_and(|text| text.starts_with("#!"))
    }

    /// Follows `targets` and their prerequisites in a Makefile or justfile. If none of them has a recipe, follows the
    /// first target in the file.
    fn follow_recipes(&mut self, file: &Path, requested: Vec<&str>, dir: &Path, depth: usize) {
        let text = self.read(file).unwrap_or_default();
        let recipes = recipes::parse(&text);
        let mut targets = requested;
        if !targets.iter().any(|target| recipes.contains_key(*target)) {
            let first_words = text.lines().filter_map(|line| line.split([':', ' ']).next());
            targets = first_words.filter(|name| recipes.contains_key(*name)).take(1).collect();
        }

        while let Some(target) = targets.pop() {
            let Some(recipe) = recipes.get(target) else { continue };
            // `make -C` can run one Makefile in several folders, so the key has the folder too.
            if !self.followed.insert((dir.join(file.file_name().unwrap_or_default()), target.into())) {
                continue;
            }
            // If a file were named after a target that is not phony, make would find it up to date and run nothing.
            let declares_phony =
                |line: &str| line.starts_with(".PHONY") && line.split([' ', '\t', ':']).any(|word| word == target);
            if !text.lines().any(declares_phony) {
                self.add_if_missing(&dir.join(target));
            }
            targets.extend(recipe.prerequisites.iter().map(String::as_str));
            for line in &recipe.lines {
                let code = line.trim_start_matches(['@', '-', '+']).replace("$(MAKE)", "make");
                self.follow_shell_code(&code, dir, depth + 1);
            }
        }
    }

    /// Records the files that `python -m` would run for the module at `module_path`, which has no extension.
    fn add_python_module(&mut self, module_path: &Path) {
        let module_file = module_path.with_extension("py");
        self.add_if_missing(module_path);
        self.add_if_missing(&module_file);
        for file in [module_file, module_path.join("__main__.py")] {
            if file.is_file() {
                self.scripts.extend(self.relative_to_root(&file));
            }
        }
    }

    fn add_if_missing(&mut self, path: &Path) {
        if let Some(relative) = self.relative_to_root(path)
            && !path.exists()
        {
            self.missing.insert(relative);
        }
    }

    /// Follows each command in shell code, and keeps track of `cd`.
    fn follow_shell_code(&mut self, code: &str, dir: &Path, depth: usize) {
        let code = VARIABLE_FOLDER.replace_all(code, format!("{UNKNOWN_FOLDER}/"));
        let lines: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
        let code = lines.join("\n").replace("\\\n", " ");

        const SEPARATORS: [char; 7] = ['\n', ';', '&', '|', '(', ')', '`'];
        let mut dir = dir.to_owned();
        // A `cd` lasts only until the end of its subshell.
        let mut outer_dirs = Vec::new();
        for piece in code.split_inclusive(SEPARATORS) {
            let command = piece.trim_end_matches(SEPARATORS);
            let words: Vec<&str> = command.split_whitespace().map(|word| word.trim_matches(['"', '\''])).collect();
            match words[..] {
                ["cd", folder] if dir.join(folder).is_dir() => dir.push(folder),
                _ => self.follow_command(&words, &dir, depth),
            }
            if piece.ends_with('(') {
                outer_dirs.push(dir.clone());
            } else if piece.ends_with(')')
                && let Some(outer) = outer_dirs.pop()
            {
                dir = outer;
            }
        }
    }

    /// Records a script, and the file behind it if it is a link. Follows the script's commands if a shell runs it.
    fn follow_script(&mut self, path: &Path, runner: Runner, dir: &Path, depth: usize) {
        if path.iter().any(|part| part == UNKNOWN_FOLDER) {
            return self.follow_script_in_unknown_folder(path, runner, dir, depth);
        }
        let Some(relative) = self.relative_to_root(path) else { return };
        if path.is_dir() {
            return;
        }

        if depth == 0 {
            self.entry_script = Some(relative.clone());
        }
        if let Some(target) = path.canonicalize().ok().and_then(|real| self.relative_to_root(&real))
            && target != relative
        {
            self.scripts.insert(target);
        }
        if self.scripts.insert(relative)
            && let Some(text) = self.read(path)
        {
            let first_line = text.lines().next().unwrap_or_default();
            let is_shell = match runner {
                Runner::Shell => true,
                Runner::Interpreter => false,
                Runner::Shebang => {
                    !first_line.starts_with("#!") || first_line.split_whitespace().any(|word| word.ends_with("sh"))
                }
            };
            if is_shell {
                self.follow_shell_code(&text, dir, depth + 1);
            }
        }
    }

    /// Records the known end of a script's path, and looks for the script beside the known scripts and in `dir`.
    fn follow_script_in_unknown_folder(&mut self, path: &Path, runner: Runner, dir: &Path, depth: usize) {
        let after_variable = path.iter().skip_while(|part| *part != UNKNOWN_FOLDER).skip(1);
        let suffix: PathBuf = after_variable.skip_while(|part| *part == "..").collect();

        let script_folders = self.scripts.iter().filter_map(|script| Some(self.root.join(script.parent()?)));
        let candidates: Vec<PathBuf> =
            script_folders.chain([dir.to_owned()]).map(|folder| folder.join(&suffix)).collect();
        for candidate in candidates {
            if candidate.is_file() {
                self.follow_script(&candidate, runner, dir, depth + 1);
            }
        }
        if suffix.file_name().is_some() {
            self.script_suffixes.insert(suffix);
        }
    }

    /// Returns `path` relative to the root, with `..` resolved textually. Returns `None` if it is outside the root.
    fn relative_to_root(&self, path: &Path) -> Option<PathBuf> {
        let mut normalised = PathBuf::new();
        for part in path.components() {
            if part != Component::ParentDir || !normalised.pop() {
                normalised.push(part);
            }
        }
        normalised.strip_prefix(&self.root).ok().map(Path::to_owned)
    }

    /// Reads a text file, unless it is outside the root, unreadable or too large.
    fn read(&self, path: &Path) -> Option<String> {
        self.relative_to_root(path)?;
        let bytes = text::read_regular_file(path, MAX_SCRIPT_BYTES).ok()?;
        Some(text::decode(&bytes).text.into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn includes_the_files_a_gate_runs_but_not_those_it_checks() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let files = [
            (
                "Makefile",
                "all: check\ncheck: lint\n\t@python3 -u ci/b.py app.py\nlint:\n\tcd ci && ./a.sh\nrun:\n\tpython3 app.py\n",
            ),
            (
                "package.json",
                r#"{"scripts": {"check": "npm run lint", "prelint": "node ci/c.js", "lint": "x", "start": "node app.js"}}"#,
            ),
            ("ci/a.sh", "#!/bin/sh\n# ./old.sh\nset -e\nCI=1 bash -e ../ci/d.sh\n"),
            ("ci/b.py", "open('./app.py'); run('ci/old.sh')\n"),
            ("ci/c.js", "require('./app.js')\n"),
            ("ci/d.sh", "files=(./app.py)\nsh -n \\\r\n  ci/old.sh\n"),
        ];
        let all =
            ["Makefile", "GNUmakefile", "ci/a.sh", "ci/b.py", "ci/c.js", "ci/d.sh", "ci/old.sh", "app.py", "app.js"];
        std::fs::create_dir(root.join("ci")).unwrap();
        for (name, text) in
            all.map(|name| (name, "")).into_iter().filter(|(name, _)| *name != "GNUmakefile").chain(files)
        {
            std::fs::write(root.join(name), text).unwrap();
            let mode = if name.ends_with(".sh") { 0o755 } else { 0o644 };
            std::fs::set_permissions(root.join(name), PermissionsExt::from_mode(mode)).unwrap();
        }
        for (command, wanted) in [
            (&["make"][..], "Makefile GNUmakefile ci/a.sh ci/b.py ci/d.sh"),
            (&["make", "lint"], "Makefile GNUmakefile ci/a.sh ci/d.sh"),
            (&["npm", "run", "check"], "ci/c.js"),
            (&["ci/a.sh"], "ci/a.sh"),
            (&["bash", "-euo", "pipefail", "ci/d.sh"], "ci/d.sh"),
            (&["timeout", "60", "./ci/d.sh"], "ci/d.sh"),
            (&["sh", "-c", "\"$(dirname \"$0\")/d.sh\" && node ${ROOT}/../ci/c.js"], "ci/c.js ci/d.sh"),
            (&["sh", "-ec", "test -f app.py && python3.12 'ci/b.py'"], "ci/b.py"),
            (&["uv", "run", "python", "ci/b.py"], "ci/b.py"),
            (&["python3", "-m", "py_compile", "app.py"], ""),
            (&["python3", "-X", "dev", "-um", "py_compile", "app.py"], ""),
            (&["python3", "-W", "error", "ci/b.py"], "ci/b.py"),
            (&["python3", "-m", "ci.b", "app.py"], "ci/b.py"),
            (&["sh", "-c", "node -e \"require('./app.js')\""], ""),
            (&["node", "--import", "tsx", "ci/c.js"], "ci/c.js"),
            (&["ruby", "-wc", "app.py"], ""),
            (&["node", "--check", "app.js"], ""),
            (&["sh", "-n", "ci/a.sh"], ""),
            (&["grep", "-q", "x", "app.py"], ""),
        ] {
            let words: Vec<String> = command.iter().map(ToString::to_string).collect();
            let definition = GateDefinition::of(&words, &root, &root);
            let included: Vec<&str> = all.into_iter().filter(|file| definition.includes(Path::new(file))).collect();
            assert_eq!(included.join(" "), wanted, "{command:?}");
            assert!(definition.includes(Path::new("web/.chime.json")));
        }
    }
}
