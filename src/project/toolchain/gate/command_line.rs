//! Splits one command of a gate into its program and arguments, and finds the script or shell code that it runs.

const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "ksh", ".", "source"];
/// The values of a shell's `-o`, which must not be mistaken for the script.
const SHELL_OPTIONS: &[&str] = &["pipefail", "errexit", "nounset", "xtrace"];
const INTERPRETERS: &[&str] = &["python", "node", "ruby", "perl", "php", "deno", "tsx", "ts-node", "pwsh"];
/// The flags and subcommands with which an interpreter only examines the file that follows, or runs something else.
const NO_SCRIPT_FLAGS: &[&str] =
    &["-m", "-c", "-n", "-e", "-l", "--eval", "--check", "--test", "check", "lint", "fmt", "test"];
/// The options of each interpreter that take a value, which must not be mistaken for the script.
const OPTIONS_WITH_VALUE: &[(&str, &[&str])] = &[
    ("python", &["-W", "-X"]),
    ("node", &["-r", "--require", "--import", "--loader", "--experimental-loader"]),
    ("ruby", &["-I", "-r"]),
    ("perl", &["-I"]),
];
/// The wrappers and keywords that can come before the real program.
const PREAMBLE: &[&str] = &[
    "env", "exec", "command", "time", "nice", "timeout", "if", "then", "else", "do", "!", "npx", "uv", "poetry",
    "bundle", "run",
];

/// A command without its wrappers, such as `env` or `timeout 60`.
pub(super) struct CommandLine<'a> {
    /// The program as written, which may be a path.
    pub path: &'a str,
    /// The program's file name.
    pub program: &'a str,
    /// The arguments, as `simplify_arguments` returns them.
    arguments: Vec<&'a str>,
}

impl<'a> CommandLine<'a> {
    /// Parses a command's words. Returns `None` if they name no program.
    pub fn parse(words: &[&'a str]) -> Option<Self> {
        let is_preamble = |word: &str| {
            PREAMBLE.contains(&word) || word.contains('=') || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        };
        let start = words.iter().position(|word| !is_preamble(word))?;
        let path = words[start];
        let program = path.rsplit('/').next().unwrap_or(path);
        Some(Self { path, program, arguments: simplify_arguments(without_version(program), &words[start + 1..]) })
    }

    pub fn is_shell(&self) -> bool {
        SHELLS.contains(&self.program)
    }

    pub fn is_interpreter(&self) -> bool {
        INTERPRETERS.contains(&without_version(self.program))
    }

    /// Returns the arguments other than flags and the subcommand `run`.
    pub fn operands(&self) -> impl Iterator<Item = &'a str> {
        self.arguments.iter().copied().filter(|word| !word.starts_with('-') && *word != "run")
    }

    /// Returns the argument that follows the first use of any of `flags`.
    pub fn value_of(&self, flags: &[&str]) -> Option<&'a str> {
        self.arguments.windows(2).find(|pair| flags.contains(&pair[0])).map(|pair| pair[1])
    }

    /// Returns the code that a shell is given with `-c`.
    pub fn inline_shell_code(&self) -> Option<String> {
        if !self.is_shell() {
            return None;
        }
        let position = self.leading_flags().position(|flag| !flag.starts_with("--") && flag.ends_with('c'))?;
        Some(self.arguments[position + 1..].join(" "))
    }

    /// Returns the script that a shell or an interpreter runs. Returns `None` if it only examines the file, as with
    /// `sh -n`, or runs something else.
    pub fn script(&self) -> Option<&'a str> {
        let runs_no_script = |flag: &str| NO_SCRIPT_FLAGS.contains(&flag) && (!self.is_shell() || flag == "-n");
        if self.leading_flags().any(runs_no_script) {
            return None;
        }
        self.operands().next()
    }

    /// Returns the flags, and subcommands such as `check`, that come before the first other argument.
    fn leading_flags(&self) -> impl Iterator<Item = &'a str> {
        self.arguments.iter().copied().take_while(|word| word.starts_with('-') || NO_SCRIPT_FLAGS.contains(word))
    }
}

/// Removes the version from a name such as `python3.12`.
fn without_version(program: &str) -> &str {
    program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// Removes the values of options, and reduces an interpreter's combined flags, such as `-um`, to the flag that decides
/// what runs.
fn simplify_arguments<'a>(program: &str, words: &[&'a str]) -> Vec<&'a str> {
    let options_with_value = match OPTIONS_WITH_VALUE.iter().find(|(name, _)| *name == program) {
        Some((_, options)) => *options,
        None => &[],
    };

    let mut arguments = Vec::new();
    for (index, &word) in words.iter().enumerate() {
        let is_option_value =
            SHELL_OPTIONS.contains(&word) || (index > 0 && options_with_value.contains(&words[index - 1]));
        if is_option_value {
            continue;
        }
        let is_combined = INTERPRETERS.contains(&program) && word.len() <= 4 && word.rfind('-') == Some(0);
        let deciding_flag = ["-c", "-e", "-m"].into_iter().find(|flag| is_combined && word.ends_with(&flag[1..]));
        arguments.push(deciding_flag.unwrap_or(word));
    }
    arguments
}
