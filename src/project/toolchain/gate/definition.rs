//! Which of a project's files say what its gate does, as opposed to those that it judges.

use std::{
    collections::{BTreeMap, BTreeSet},
    os::unix::fs::PermissionsExt,
    path::{Component, Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;
use serde::Deserialize;

use super::recipes;
use crate::sys::text;

const MAX_DEPTH: usize = 8;
const MAX_SCRIPT_BYTES: u64 = 1 << 20;
const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "ksh", ".", "source"];
const SHELL_OPTIONS: &[&str] = &["pipefail", "errexit", "nounset", "xtrace"];
const INTERPRETERS: &[&str] = &["python", "node", "ruby", "perl", "php", "deno", "tsx", "ts-node", "pwsh"];
/// With one of these an interpreter examines the file that follows, or runs something else.
const NOT_RUNNING: &[&str] =
    &["-m", "-c", "-n", "-e", "-l", "--eval", "--check", "--test", "check", "lint", "fmt", "test"];
/// The word after one of these is not the script.
const OPTIONS_WITH_VALUE: &[(&str, &[&str])] = &[
    ("python", &["-W", "-X"]),
    ("node", &["-r", "--require", "--import", "--loader", "--experimental-loader"]),
    ("ruby", &["-I", "-r"]),
    ("perl", &["-I"]),
];
/// Words that only lead up to a program.
const PREAMBLE: &[&str] = &[
    "env", "exec", "command", "time", "nice", "timeout", "if", "then", "else", "do", "!", "npx", "uv", "poetry",
    "bundle", "run",
];
const MAKEFILES: &[&str] = &["GNUmakefile", "makefile", "Makefile"];
const JUSTFILES: &[&str] = &["justfile", "Justfile", ".justfile"];
const NODE_RUNNERS: &[&str] = &["npm", "pnpm", "yarn", "bun"];
/// Each program's own files, in whichever folder.
const OWN_FILES: &[(&[&str], &[&str])] = &[
    (&["make", "gmake"], MAKEFILES),
    (&["just"], JUSTFILES),
    (NODE_RUNNERS, &[".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", ".pnpmfile.cjs", "pnpm-workspace.yaml"]),
    (&["cargo"], &[".cargo/config", ".cargo/config.toml", "rust-toolchain", "rust-toolchain.toml"]),
    (&["tox"], &["tox.ini", "tox.toml"]),
    (&["nox"], &["noxfile.py"]),
    (&["rake"], &["Rakefile", "rakefile"]),
    (&["task"], &["Taskfile.yml", "Taskfile.yaml"]),
];

/// Such as `"$(dirname "$0")"/` or `${ROOT}/`, which becomes `SOMEWHERE`.
static VARIABLE_FOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:\$\([^()\n]*\)|\$\{[^{}\n]*\}|\$\w+)"?/"#).expect("a test uses it"));
const SOMEWHERE: &str = "somewhere?";

#[derive(Default)]
pub struct Definition {
    root: PathBuf,
    /// From the root.
    scripts: BTreeSet<PathBuf>,
    /// The one that the gate's own words name.
    pub own_script: Option<PathBuf>,
    names: BTreeSet<&'static str>,
    /// A file of such a name would stand in for a target of make's, or for Python's module.
    missing: BTreeSet<PathBuf>,
    /// Scripts in a folder that a variable names.
    endings: BTreeSet<PathBuf>,
    uses_package_scripts: bool,
    followed: BTreeSet<(PathBuf, String)>,
}

/// What reads a script.
#[derive(Clone, Copy)]
enum Reader {
    Shell,
    Interpreter,
    /// Its first line says, and without one it is the shell.
    Named,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    scripts: BTreeMap<String, String>,
}

impl Definition {
    /// `dir` is where the gate runs, in `root`. Scripts that call scripts are followed as far as their text tells.
    pub fn of(command: &[String], dir: &Path, root: &Path) -> Self {
        let mut definition = Self { root: root.to_owned(), ..Self::default() };
        definition.command(&Vec::from_iter(command.iter().map(String::as_str)), dir, 0);
        definition
    }

    /// For the command that sets a clone up.
    pub fn add(&mut self, command: &[String], dir: &Path) {
        self.command(&Vec::from_iter(command.iter().map(String::as_str)), dir, 1);
    }

    pub fn includes(&self, file: &Path) -> bool {
        file.iter().any(|name| name.as_encoded_bytes().to_ascii_lowercase().starts_with(b".chime"))
            || self.scripts.iter().any(|script| script.starts_with(file))
            || self.missing.iter().any(|name| file.starts_with(name))
            || self.endings.iter().any(|ending| file.ends_with(ending))
            || self.names.iter().any(|name| file.ends_with(name))
            || self.names.contains("Makefile") && file.extension().is_some_and(|ending| ending == "mk")
    }

    /// Only its `scripts` define the gate. The rest of it may be what a task is about.
    pub fn includes_scripts_of(&self, file: &Path) -> bool {
        self.uses_package_scripts && file.ends_with("package.json")
    }

    fn command(&mut self, words: &[&str], dir: &Path, depth: usize) {
        let is_preamble = |word: &&str| {
            PREAMBLE.contains(word) || word.contains('=') || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        };
        let words = &words[words.iter().position(|word| !is_preamble(word)).unwrap_or(words.len())..];
        let Some((first, rest)) = words.split_first().filter(|_| depth < MAX_DEPTH) else { return };
        let program = first.rsplit('/').next().unwrap_or(first);
        let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let rest = plain_arguments(unversioned, rest);
        let operands = || rest.iter().copied().filter(|word| !word.starts_with('-') && *word != "run");
        let after = |flags: &[&str]| rest.windows(2).find(|pair| flags.contains(&pair[0])).map(|pair| pair[1]);
        self.names.extend(OWN_FILES.iter().filter(|(programs, _)| programs.contains(&program)).flat_map(|it| it.1));
        // A file that is no program is in quoted code or a list, which only looks like a command.
        if first.contains('/') && (depth == 0 || self.may_be_program(&dir.join(first))) {
            self.script(&dir.join(first), Reader::Named, dir, depth);
        }
        let is_shell = SHELLS.contains(&program);
        let flags = || rest.iter().take_while(|word| word.starts_with('-') || NOT_RUNNING.contains(word));
        if is_shell && let Some(at) = flags().position(|flag| !flag.starts_with("--") && flag.ends_with('c')) {
            self.shell(&rest[at + 1..].join(" "), dir, depth + 1);
        } else if is_shell || INTERPRETERS.contains(&unversioned) {
            after(&["-m"]).into_iter().for_each(|name| self.python_module(&dir.join(name.replace('.', "/"))));
            let reader = if is_shell { Reader::Shell } else { Reader::Interpreter };
            let only_examines = flags().any(|flag| NOT_RUNNING.contains(flag) && (!is_shell || *flag == "-n"));
            operands().take(usize::from(!only_examines)).for_each(|it| self.script(&dir.join(it), reader, dir, depth));
        } else if matches!(program, "make" | "gmake" | "just") {
            let dir = dir.join(after(&["-C", "--directory"]).unwrap_or_default());
            let named = after(&["-f", "--file", "--justfile"]).map(|file| dir.join(file));
            self.scripts.extend(named.as_ref().and_then(|file| self.inner(file)));
            let usual = if program == "just" { JUSTFILES } else { MAKEFILES };
            let file = named.or_else(|| usual.iter().map(|name| dir.join(name)).find(|file| file.is_file()));
            self.recipes(
                &file.and_then(|file| self.read(&file)).unwrap_or_default(),
                operands().collect(),
                &dir,
                depth,
            );
        } else if NODE_RUNNERS.contains(&program) {
            self.uses_package_scripts = true;
            let manifest = self.read(&dir.join("package.json")).and_then(|text| serde_json::from_str(&text).ok());
            let Manifest { scripts } = manifest.unwrap_or_default();
            for name in operands().flat_map(|name| ["pre", "", "post"].map(|stage| format!("{stage}{name}"))) {
                if let Some(body) = scripts.get(&name).filter(|_| self.followed.insert((dir.to_owned(), name.clone())))
                {
                    self.shell(body, dir, depth + 1);
                }
            }
        }
    }

    /// Its mode alone does not tell, since the gate or `setup` may `chmod` it first.
    fn may_be_program(&self, path: &Path) -> bool {
        path.metadata().ok().is_none_or(|it| it.permissions().mode() & 0o111 != 0)
            || path.extension().is_some_and(|it| it == "sh")
            || self.read(path).is_some_and(|text| text.starts_with("#!"))
    }

    fn recipes(&mut self, text: &str, targets: Vec<&str>, dir: &Path, depth: usize) {
        let recipes = recipes::parse(text);
        let mut targets = targets;
        if !targets.iter().any(|target| recipes.contains_key(*target)) {
            let starts = text.lines().filter_map(|line| line.split([':', ' ']).next());
            targets = starts.filter(|name| recipes.contains_key(*name)).take(1).collect();
        }
        while let Some(target) = targets.pop() {
            if let Some(recipe) = recipes.get(target).filter(|_| self.followed.insert((dir.into(), target.into()))) {
                // make would find it up to date, and run nothing.
                let is_phony =
                    |line: &str| line.starts_with(".PHONY") && line.split([' ', '\t', ':']).any(|it| it == target);
                if !text.lines().any(is_phony) {
                    self.keep_missing(&dir.join(target));
                }
                targets.extend(recipe.prerequisites.iter().map(String::as_str));
                for line in &recipe.lines {
                    self.shell(&line.trim_start_matches(['@', '-', '+']).replace("$(MAKE)", "make"), dir, depth + 1);
                }
            }
        }
    }

    fn python_module(&mut self, place: &Path) {
        let file = place.with_extension("py");
        [place, &file].into_iter().for_each(|path| self.keep_missing(path));
        let own = [file, place.join("__main__.py")].into_iter().filter(|it| it.is_file());
        self.scripts.extend(Vec::from_iter(own.filter_map(|it| self.inner(&it))));
    }

    fn keep_missing(&mut self, path: &Path) {
        self.missing.extend(self.inner(path).filter(|_| !path.exists()));
    }

    fn shell(&mut self, text: &str, dir: &Path, depth: usize) {
        let (mut dir, text) = (dir.to_owned(), VARIABLE_FOLDER.replace_all(text, format!("{SOMEWHERE}/")));
        let lines = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with('#')));
        for command in lines.join("\n").replace("\\\n", " ").split(['\n', ';', '&', '|', '(', ')', '`']) {
            let words = Vec::from_iter(command.split_whitespace().map(|word| word.trim_matches(['"', '\''])));
            match words[..] {
                ["cd", folder] if dir.join(folder).is_dir() => dir.push(folder),
                _ => self.command(&words, &dir, depth),
            }
        }
    }

    fn script(&mut self, path: &Path, reader: Reader, dir: &Path, depth: usize) {
        if path.iter().any(|part| part == SOMEWHERE) {
            let after = path.iter().skip_while(|part| *part != SOMEWHERE).skip(1);
            let ending = PathBuf::from_iter(after.skip_while(|part| *part == ".."));
            let beside = self.scripts.iter().filter_map(|script| Some(self.root.join(script.parent()?)));
            let likely = Vec::from_iter(beside.chain([dir.to_owned()]).map(|folder| folder.join(&ending)));
            likely.iter().filter(|path| path.is_file()).for_each(|path| self.script(path, reader, dir, depth + 1));
            return self.endings.extend(ending.file_name().is_some().then_some(ending));
        }
        let Some(inner) = self.inner(path).filter(|_| !path.is_dir()) else { return };
        if depth == 0 {
            self.own_script = Some(inner.clone());
        }
        self.scripts.extend(path.canonicalize().ok().and_then(|real| self.inner(&real)).filter(|real| *real != inner));
        if self.scripts.insert(inner)
            && let Some(text) = self.read(path)
        {
            let first = text.lines().next().unwrap_or_default();
            let is_shell = match reader {
                Reader::Shell => true,
                Reader::Interpreter => false,
                Reader::Named => !first.starts_with("#!") || first.split_whitespace().any(|it| it.ends_with("sh")),
            };
            if is_shell {
                self.shell(&text, dir, depth + 1);
            }
        }
    }

    fn inner(&self, path: &Path) -> Option<PathBuf> {
        let mut plain = PathBuf::new();
        for part in path.components() {
            if part != Component::ParentDir || !plain.pop() {
                plain.push(part);
            }
        }
        plain.strip_prefix(&self.root).ok().map(Path::to_owned)
    }

    fn read(&self, path: &Path) -> Option<String> {
        let bytes = self.inner(path).and_then(|_| text::read_regular(path, MAX_SCRIPT_BYTES).ok())?;
        Some(text::decode(&bytes).text.into_owned())
    }
}

/// Without the values of options, and with an interpreter's bundle such as `-um` cut to the flag that decides.
fn plain_arguments<'a>(program: &str, words: &[&'a str]) -> Vec<&'a str> {
    let with_value = OPTIONS_WITH_VALUE.iter().find(|it| it.0 == program).map_or(&[][..], |it| it.1);
    let is_value = |at: usize| SHELL_OPTIONS.contains(&words[at]) || at > 0 && with_value.contains(&words[at - 1]);
    let unbundled = |word: &'a str| {
        let is_bundle = INTERPRETERS.contains(&program) && word.len() <= 4 && word.rfind('-') == Some(0);
        ["-c", "-e", "-m"].into_iter().find(|flag| is_bundle && word.ends_with(&flag[1..])).unwrap_or(word)
    };
    (0..words.len()).filter(|at| !is_value(*at)).map(|at| unbundled(words[at])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_gate_runs_defines_it_and_what_it_examines_does_not() {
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
        for (name, text) in all.map(|name| (name, "")).into_iter().filter(|it| it.0 != "GNUmakefile").chain(files) {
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
            let definition = Definition::of(&Vec::from_iter(command.iter().map(ToString::to_string)), &root, &root);
            let included = Vec::from_iter(all.into_iter().filter(|file| definition.includes(Path::new(file))));
            assert_eq!(included.join(" "), wanted, "{command:?}");
            assert!(definition.includes(Path::new("web/.chime.json")));
        }
    }
}
